//! What the checker says of small programs. What programs do is tested in `tests/programs`.

mod interpreted;
mod random;
mod session;

use crate::diagnostic::Severity;
use crate::dialect::Dialect;
use crate::source::{Encoding, FileId, Includes, SourceFile};
use crate::symbols::SymbolKind;
use crate::{Analysis, Request, analyze};

/// Files by name.
struct Folder<'a>(&'a [(&'a str, &'a str)]);

impl Includes for Folder<'_> {
    fn read(&self, name: &str, _from: &SourceFile) -> Result<SourceFile, String> {
        let found = self.0.iter().find(|file| file.0 == name).ok_or("there is none")?;
        Ok(SourceFile::from_text(name, found.1, Encoding::Utf8))
    }
}

fn analysis_in(folder: &[(&str, &str)], text: &str) -> Analysis {
    let request = Request::new(SourceFile::from_text("main.bas", text, Encoding::Utf8));
    analyze(Request { symbols: true, ..request }, &Folder(folder))
}

fn analysis(text: &str) -> Analysis {
    analysis_in(&[], text)
}

/// Each diagnostic on a line: where it is, its message, and all its other words.
fn said(analysis: &Analysis) -> Vec<String> {
    let lines = analysis.diagnostics.iter().map(|diagnostic| {
        let at = analysis.sources.position(diagnostic.span);
        let labels = diagnostic.labels.iter().map(|label| &label.text);
        let words = diagnostic.detail.iter().chain(labels).chain(&diagnostic.hint);
        let words: String = words.flat_map(|words| [" | ", words]).collect();
        format!("{}:{} {}{words}", at.line, at.column, diagnostic.message)
    });
    lines.collect()
}

/// The program earns one diagnostic, which holds each of the pieces between `…`, the first at
/// its start.
#[track_caller]
fn check(text: &str, expected: &str) {
    let said = said(&analysis(text));
    let (start, rest) = expected.split_once('…').unwrap_or((expected, ""));
    let agrees =
        |line: &str| line.starts_with(start) && rest.split('…').all(|it| line.contains(it));
    assert!(matches!(&said[..], [line] if agrees(line)), "{said:#?}");
}

#[track_caller]
fn check_quiet(text: &str) {
    assert_eq!(said(&analysis(text)), [""; 0]);
}

#[test]
fn a_syntax_error_says_what_was_expected() {
    check("PRINT (1 +", "1:11 Syntax error | expected an expression, found the end of the line");
    check("IF 1 THNE PRINT", "1:6 Syntax error…did you mean `THEN`?");
    check("LINE (1, 2)-(3)", "1:15 Syntax error…write it as LINE");
    check("PRINT “hi”", "1:7 Syntax error…plain quotes");
    check("IF 1 == 2 THEN END", "1:7 Syntax error…no ==");
    check("INPUT \"a\" + b$; c", "1:11 Syntax error…PRINT it first");
    check("CALL A 1\nSUB A (n)\nEND SUB", "1:8 Syntax error…in parentheses");
    check("FUNCTION F\nRETURN 1 + 2\nEND FUNCTION", "2:8 Syntax error…its own name");
    check("FUNCTION F\nRETURN 1\nEND FUNCTION", "2:1 Illegal in procedure…its own name");
    check("WHILE 1\nEND WHILE", "2:5 Syntax error…write WEND");
    check("DO WHILE 1\nLOOP UNTIL 1", "2:12 Syntax error…at the top or at the bottom");
}

#[test]
fn a_habit_of_another_language_gets_advice() {
    check("PRINT 2 ** 3", "1:10 Syntax error…x ^ y");
    check("x = 5;", "1:6 Syntax error…semicolon");
    check("x = 2(3 + 4)", "1:6 Syntax error…* to multiply");
    check("x = 1,000", "1:6 Syntax error…no commas");
    check("score++", "1:1 Syntax error…score = score + 1");
    check("my score = 5", "1:1 Syntax error…no spaces");
    check("DO\nBREAK\nLOOP", "2:1 Syntax error…EXIT DO");
    check("IF 1 THEN\nELIF 2 THEN\nEND IF", "2:1 Syntax error…ELSEIF");
    check("x = INPUT(\"Age\")", "1:5 Syntax error | INPUT is a statement");
    check("PRINT RANDOM(10)", "1:7 Syntax error…`RND`");
    check("PRINT TIMER()", "1:12 Syntax error…no arguments");
    check("OPEN \"a\" FOR WRITE AS 1", "1:14 Syntax error…INPUT, OUTPUT, RANDOM, APPEND, BINARY");
    check("OPEN a.txt FOR INPUT AS 1", "1:6 Type mismatch…\"a.txt\"");
    check("READ #1, a", "1:6 Syntax error…INPUT #");
    check("IF a$ = \"y\" OR \"Y\" THEN END", "1:16 Type mismatch…whole comparison");
    check("a$ = INKEY", "1:6 Type mismatch…`INKEY$`");
    check("PRINT TRIM$(\"a\")", "1:7 Function not defined…LTRIM$(RTRIM$(");
    check("DIM n AS INT", "1:10 Syntax error…`INTEGER`");
    check("DIM b AS BOOLEAN", "1:10 Type not defined…an INTEGER holds");
    check("GOTO start\nstart\nPRINT", "2:1 Syntax error…ends in a colon");
    check("DELAY 1", "1:1 Syntax error…basic64…SLEEP");
}

#[test]
fn every_error_is_found_in_one_pass() {
    let said = said(&analysis("PRINT 1 +\nx% = \"a\": GOSUB nowhere\nFOR i = 1 TO 2"));
    let places: Vec<_> = said.iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(places, ["1:10", "2:6", "2:17", "3:1"]);
}

#[test]
fn a_reserved_word_is_named_as_one() {
    for text in ["color = 3", "DIM len AS INTEGER", "FOR step = 1 TO 2: NEXT", "val(1) = 2"] {
        check(text, "1:…is a reserved word");
    }
    check("DIM list(5), s AS STRING: s = \"\"", "1:5 Syntax error | `LIST` is a reserved word");
    check("SUB Draw\nEND SUB", "1:5 Syntax error | `DRAW` is a reserved word");
    check("PRINT 1 + name", "1:11 Syntax error | `NAME` is a reserved word");
}

#[test]
fn a_word_of_another_basic_is_named_as_one() {
    let pin = |line| format!("'$DIALECT: qb45\n{line}");
    check(&pin("_LIMIT 60"), "2:1 Syntax error | `_LIMIT`…QB64 keyword");
    check(&pin("c = _RGB(1, 2, 3)"), "2:5 Syntax error | `_RGB`…QB64 keyword");
    check(&pin("DIM n AS _INTEGER64"), "2:10 Syntax error…QB64");
    check(&pin("$CONSOLE"), "2:1 Syntax error…metacommand…QB64");
    check("$INCLUDE 'a.bi'", "1:1 Syntax error…in a comment");
    check("SCREENRES 640, 480", "1:1 Syntax error…FreeBASIC keyword");
    check("IF 1 ANDALSO 2 THEN END", "1:6 Syntax error…FreeBASIC keyword");
    check("DIM b AS UBYTE", "1:10 Type not defined…FreeBASIC");
    check("DIM AS INTEGER n", "1:5 Syntax error…FreeBASIC");
}

#[test]
fn a_slip_gets_the_nearest_word() {
    check("PRNT \"a\"; 1", "1:1 Syntax error…did you mean `PRINT`?");
    check("Great\nSUB Greet\nEND SUB", "1:1 Subprogram not defined…did you mean `Greet`?");
    check("again:\nGOTO agian", "2:6 Label not defined…did you mean `again`?");
    check("PRINT UCASE(\"a\")", "1:7 Function not defined…did you mean `UCASE$`?");
    check("DIM n AS INTGER", "1:10 Type not defined…did you mean `INTEGER`?");
    let record = "TYPE P\nspeed AS LONG\nEND TYPE\nDIM p AS P\np.sped = 1";
    check(record, "5:3 Element not defined…did you mean `speed`?");
    check("'$DIALECT: basic46", "1:1 Unknown dialect…did you mean `basic64`?");
}

#[test]
fn a_block_that_is_not_closed_is_marked_at_its_opener() {
    check("FOR i = 1 TO 2\nIF i THEN\nNEXT", "2:1 Block IF without END IF");
    check("FOR i = 1 TO 2\nFOR j = 1 TO 2\nNEXT i", "2:1 FOR without NEXT");
    check("SUB A\nWHILE 1\nEND SUB", "2:1 WHILE without WEND");
    check("SELECT CASE 1\nCASE 1\nDO\nCASE 2\nEND SELECT", "3:1 DO without LOOP");
    check("SELECT CASE 1\nCASE 1", "1:1 SELECT without END SELECT");
    check("SUB A\nSUB B\nEND SUB", "1:1 SUB without END SUB");
    check("TYPE T\nx AS LONG\nPRINT", "1:1 TYPE without END TYPE");
    check("IF 1 THEN\nELSE IF 2 THEN\nEND IF", "1:1 Block IF without END IF…`ELSEIF`");
}

#[test]
fn a_misplaced_or_misspelt_block_word_earns_one_message() {
    check("FOR i = 1 TO 2\nIF i THEN\nNEXT\nEND IF", "2:1 Block IF without END IF");
    check("FOR i = 1 TO 2\nFOR j = 1 TO 2\nNEXT i\nNEXT j", "2:1 FOR without NEXT");
    check("FOR i = 1 TO 2\nNEXT j", "2:6 NEXT without FOR");
    check("WHILE 1\nLOOP", "2:1 LOOP without DO");
    check("IF 1 THEN PRINT\nEND IF", "2:1 END IF without block IF");
    check("IF 1 THEN PRINT\nELSE\nPRINT\nEND IF", "2:1 ELSE without IF");
    check("FOR i = 1 TO 2\nIF i THEN NEXT", "2:11 NEXT without FOR…one-line IF");
    check("FRO i = 1 TO 2\nNEXT", "1:1 Syntax error…`FOR`");
    check("FOR i = 1 TO 2\nNXET", "2:1 Syntax error…`NEXT`");
    check("IF 1 + THEN\nPRINT\nELSE\nEND IF", "1:8 Syntax error");
    check("IF 1\nPRINT", "1:5 Syntax error | expected `THEN`");
    check("FUNCTION F\nEND SUB", "2:1 END SUB without SUB…write END FUNCTION");
    check("EXIT FOR", "1:1 EXIT FOR not within FOR...NEXT");
}

#[test]
fn types_must_agree() {
    check("total = \"a\"", "1:9 Type mismatch…total$");
    check("PRINT \"a\" + 1", "1:13 Type mismatch…STR$");
    check("PRINT \"a\" * 2", "1:7 Type mismatch…`*` needs two numbers");
    check("LOCATE \"a\", 1", "1:8 Type mismatch…write it as LOCATE");
    check("SWAP a%, b&", "1:10 Type mismatch…this is LONG");
    check("SELECT CASE 1\nCASE \"a\"\nEND SELECT", "2:6 Type mismatch");
    check("FOR a$ = 1 TO 2: NEXT", "1:5 Type mismatch");
    check("PRINT LEN(1 + 2)", "1:11 Variable required");
    check("GET #1, , 5", "1:11 Variable required");
    check("PRINT 40000%", "1:7 Overflow");
}

#[test]
fn calls_must_fit_their_procedures() {
    let show = "\nSUB Show (n%)\nEND SUB";
    check(&format!("Show 1, 2{show}"), "1:1 Argument-count mismatch…this takes 1 argument");
    check(&format!("Show x{show}"), "1:6 Parameter type mismatch…(x) passes a copy");
    check(&format!("Show a%(){show}"), "1:6 Parameter type mismatch…an array of INTEGER");
    check(&format!("DECLARE SUB Show (n){show}"), "1:19 Parameter type mismatch");
    check(&format!("DECLARE SUB Show (){show}"), "1:9 Argument-count mismatch");
    check(&format!("{show}{show}"), "4:5 Duplicate definition");
    check("F\nFUNCTION F\nEND FUNCTION", "1:1 Syntax error | `F` is a FUNCTION");
    check("PRINT MID$(\"a\")", "1:7 Argument-count mismatch…write it as MID$(");
    check(&format!("PRINT Show(1){show}"), "1:7 Duplicate definition | `Show` is a SUB");
    check("PRINT F$(1)\nFUNCTION F% (n)\nEND FUNCTION", "1:7 Duplicate definition…is INTEGER");
    check("PRINT FNa(1)", "1:7 Function not defined");
}

#[test]
fn a_missing_procedure_is_an_error_unless_it_is_a_librarys() {
    let own = analysis("DECLARE SUB Gone ()\nGone\nGone");
    assert_eq!(own.diagnostics.iter().map(|it| it.severity).collect::<Vec<_>>(), [Severity::Error]);
    let library = analysis("DECLARE SUB Blit (BYVAL n%)\nBlit 1");
    assert!(library.program.is_some() && said(&library)[0].contains("error 73"));
    check_quiet("DECLARE SUB Unused ()");
}

#[test]
fn declarations_are_checked() {
    check("DIM a AS LONG, a AS LONG", "1:16 Duplicate definition");
    check("DIM a AS LONG: a$ = \"\"", "1:16 Duplicate definition…has only that type");
    check("a(1) = 1: DIM a(20)", "1:15 Array already dimensioned…above the first use");
    check("DIM a(2): REDIM a(3)", "1:17 Array already dimensioned…$DYNAMIC");
    check("DIM a(2): a(1, 1) = 0", "1:11 Wrong number of dimensions");
    check("PRINT UBOUND(a)", "1:14 Array not defined");
    check("CONST A = b", "1:11 Invalid constant");
    check("CONST A = 200 * 200", "1:11 Overflow…makes a LONG…basic64");
    check("CONST A = 1 / 0", "1:11 Division by zero");
    check("TYPE T\ns AS STRING\nEND TYPE", "2:1 Fixed-length string required");
    check("n AS INTEGER", "1:1 Illegal outside of TYPE block…DIM n AS");
    check("SUB A\nDIM SHARED n\nEND SUB", "2:1 Illegal in procedure");
    check("10 END\nSUB A\nRETURN 10\nEND SUB", "3:1 Illegal in procedure");
    check("SHARED n", "1:1 Illegal outside of SUB");
    check("10 PRINT\n010 PRINT\nEND", "2:1 Duplicate label");
    check("top:\nSUB A\nGOTO top\nEND SUB", "3:6 Label not defined | a jump cannot");
}

#[test]
fn includes_are_read_in_place() {
    let folder = [
        ("a.bi", "'$INCLUDE: 'b.bi'"),
        ("b.bi", "CONST N = 1\nDIM unused"),
        ("c.bi", "'$INCLUDE: 'c.bi'"),
    ];
    assert_eq!(said(&analysis_in(&folder, "'$INCLUDE: 'a.bi'\nPRINT N")), [""; 0]);
    assert!(said(&analysis_in(&folder, "'$INCLUDE: 'c.bi'"))[0].contains("cycle"));
    check("'$INCLUDE: 'gone.bi'\nDIM a AS Gone\nGone", "1:1 File not found | gone.bi");
    check_quiet("REM $INCLUDE: 'C:\\QB45\\qb.bi'\nDIM r AS RegType\nCALL INTERRUPT(&H33, r, r)");
}

#[test]
fn the_command_line_overrides_the_dialect_line_which_overrides_the_project() {
    let chosen = |dialect, text: &str| {
        let request = Request::new(SourceFile::from_text("a.bas", text, Encoding::Utf8));
        let request = Request { dialect, project_dialect: Some(Dialect::Qb45), ..request };
        analyze(request, &Folder(&[])).dialect
    };
    assert_eq!(chosen(None, "'$DIALECT: GW-BASIC"), Dialect::Gw);
    assert_eq!(chosen(None, "CLS ' $dialect: BASIC64"), Dialect::Basic64);
    assert_eq!(chosen(None, "PRINT \"'$DIALECT: basic64\""), Dialect::Qb45);
    assert_eq!(chosen(Some(Dialect::Qb45), "'$DIALECT: basic64"), Dialect::Qb45);
}

#[test]
fn strings_hold_the_code_page_if_the_program_uses_the_pcs_characters() {
    let is_code_page = |text| analysis(text).encoding != Encoding::Utf8;
    assert!(
        ["? \"╔é\"", "? CHR$(219)", "? STRING$(2, n)", "DATA █"].map(is_code_page) == [true; 4]
    );
    let plain =
        ["? \"é\"", "? CHR$(65)", "? \"╔ж\"", "? STRING$(2, \"-\")", "'$DIALECT: basic64\n? \"╔\""];
    assert!(plain.map(is_code_page) == [false; 5]);
}

#[test]
fn warnings_point_at_likely_slips() {
    check("total = 1: PRINT total; totl", "1:25 Variable never assigned…did you mean `total`?");
    check("count = 1: PRINT cuont", "1:18 Variable never assigned…did you mean `count`?");
    check("PRINT ROUND(2.5)", "1:7 Variable never assigned | there is no function…CINT");
    check("IF 1 < RND < 5 THEN END", "1:12 Comparisons in a row");
    check("FOR i = 10 TO 1: NEXT", "1:9 Loop never runs…STEP -1");
    check("PRINT INT(RND(6))", "1:15 RND is below 1…RND * 6");
    check("DIM spare AS LONG", "1:5 Variable never used");
    check("IF RND THEN\nELSE\nELSEIF RND THEN\nEND IF", "3:1 Unreachable code…belongs last");
    check("SELECT CASE RND\nCASE ELSE\nCASE 1\nEND SELECT", "3:1 Unreachable code");
    check("spare = 1", "1:1 Variable never used");
    check("END\nPRINT 1\nPRINT 2", "2:1 Unreachable code");
    check("n = 1\nShow\nSUB Show\nPRINT n\nEND SUB", "4:7 Variable is not shared…SHARED n…basic64");
}

#[test]
fn a_run_is_told_only_of_the_slips_that_are_sure() {
    let is_told = |text| analysis(text).diagnostics[0].severity == Severity::Caution;
    let sure = ["? MAX(1, 2)", "? TRUE", "? PI", "'$DIALECT: basic64\ncount = 1: ? cuont"];
    assert_eq!(sure.map(is_told), [true; 4]);
    assert_eq!(
        ["? FALSE", "count = 1: ? cuont", "DIM a(3): ? a(1)", "10 ? A(1)"].map(is_told),
        [false; 4]
    );
}

#[test]
fn warnings_are_quiet_on_common_habits() {
    check_quiet("k$ = INPUT$(1): INPUT a$: READ skip: FOR i = 1 TO 9: NEXT");
    check_quiet("GOSUB work\nEND\nDATA 1\nwork: PRINT\nRETURN\nEND");
    check_quiet("IF TIMER THEN END\nIF TIMER THEN\nEND\nELSE\nPRINT\nEND IF");
    check_quiet("Fill n: PRINT n\nSUB Fill (n)\nn = 1\nEND SUB");
    check_quiet("i = 1: PRINT i\nSUB A\nFOR i = 1 TO 2: PRINT i: NEXT\nEND SUB");
    check_quiet("COMMON a, b(): PRINT a");
}

#[test]
fn symbols_tell_scopes_suffixes_and_fields_apart() {
    let text =
        "TYPE P\nx AS LONG\nEND TYPE\nDIM hero AS P\nhero.x = x + x%\nSUB A (x)\n? x +\nEND SUB";
    let symbols = analysis(text).symbols;
    let at = |piece: &str| {
        let offset = text.find(piece).unwrap() as u32;
        let symbol = &symbols.all[symbols.at(FileId::MAIN, offset).unwrap().1];
        (symbol.kind, symbol.description(), symbol.references.len(), symbol.parent.is_some())
    };
    assert_eq!(at("hero."), (SymbolKind::Variable, "hero AS P", 2, false));
    assert_eq!(at("x = "), (SymbolKind::Field, "x AS LONG", 2, true));
    assert_eq!(at("x%"), (SymbolKind::Variable, "x% AS INTEGER", 1, false));
    assert_eq!(at("x +\n"), (SymbolKind::Variable, "x AS SINGLE", 2, true));
    assert_eq!(at("A ("), (SymbolKind::Sub, "SUB A (x)", 1, false));
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let many = 100_000;
    check(&format!("? {}1{}", "(".repeat(many), ")".repeat(many)), "1:…Expression too complex");
    check(&format!("? {}1", "-".repeat(many)), "1:…Expression too complex");
    check(&"DO\n".repeat(many), "2001:1 Blocks nested too deeply");
    check(&format!("DIM a({}1)", "1,".repeat(60)), "1:5 Too many dimensions");
    check("SUB A\nDIM s AS STRING * 2000000\nEND SUB", "2:1 Out of memory");
    let repeated = format!("CONST A$ = \"{}\"\n{}", "a".repeat(many), "? A$\n".repeat(1000));
    check(&repeated, "673:1 Out of memory…string constants");
    let flood = said(&analysis(&"GOTO nowhere\n".repeat(many)));
    assert!(flood.len() == 201 && flood[200].contains("Too many errors"));
}

#[test]
fn long_input_is_accepted() {
    let labels: String = (0..20_000).map(|n| format!("l{n}:\n")).collect();
    check_quiet(&labels);
    check_quiet("TYPE Big\ns AS STRING * 2000000\nEND TYPE\nSUB S (a AS Big)\nEND SUB");
    check_quiet(&format!("x = 1\nIF x THEN\n{}END IF", "ELSEIF x THEN\n".repeat(10_000)));
    check_quiet(&format!("x = 1: ? x{}", " + x".repeat(20_000)));
    check_quiet(&format!("s$ = \"a\"{}", " + s$".repeat(20_000)));
}
