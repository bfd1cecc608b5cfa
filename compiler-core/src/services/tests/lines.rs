use super::ask;
use crate::dialect::Dialect::{self, Coco, Gw, Qb45};
use crate::services::{
    expression_at, find_block_terminator, format, format_as_listed, format_line, highlight,
    statement_at,
};

#[track_caller]
fn check_colours(line: &str, expected: &str) {
    check_colours_in(Qb45, line, expected);
}

#[track_caller]
fn check_colours_in(dialect: Dialect, line: &str, expected: &str) {
    let shown =
        highlight(line, dialect).into_iter().map(|(at, kind)| format!("{kind:?}({})", &line[at]));
    assert_eq!(shown.collect::<Vec<_>>().join(" "), expected);
}

#[track_caller]
fn check_tidy(typed: &str, expected: &str) {
    check_tidy_in(Qb45, typed, expected);
}

#[track_caller]
fn check_tidy_in(dialect: Dialect, typed: &str, expected: &str) {
    assert_eq!(format_line(typed, dialect, None), expected);
    assert_eq!(format_line(expected, dialect, None), expected, "the second time");
}

#[test]
fn every_kind_of_token_has_its_colour() {
    check_colours(
        r#"10 print len(a$)+1;"x" 'c"#,
        r#"Label(10) Keyword(print) Function(len) Name(a$) Operator(+) Number(1) String("x") Comment('c)"#,
    );
    check_colours("DATA a, 1", "Keyword(DATA) String( a, 1)");
    check_colours("'$DYNAMIC", "Metacommand('$DYNAMIC)");
}

#[test]
fn labels_are_coloured_where_jumps_name_them() {
    check_colours("top: GOTO top", "Label(top) Keyword(GOTO) Label(top)");
    check_colours("IF a THEN 50", "Keyword(IF) Name(a) Keyword(THEN) Label(50)");
}

#[test]
fn a_word_is_a_statement_or_a_function_by_its_place() {
    check_colours("MID$(a$)=MID$", "Keyword(MID$) Name(a$) Operator(=) Function(MID$)");
}

#[test]
fn keywords_get_capitals_and_operators_get_spaces() {
    check_tidy("  for i=1to n step-2:next", "  FOR i = 1 TO n STEP -2: NEXT");
    check_tidy(
        "if a=>b or c< >-d then?a;b,c else 90",
        "IF a >= b OR c <> -d THEN PRINT a; b, c ELSE 90",
    );
    check_tidy("x=len ( a$ )*-1e-3+&hff", "x = LEN(a$) * -1E-3 + &HFF");
    check_tidy("defint a - z", "DEFINT A-Z");
    check_tidy("endif", "END IF");
}

#[test]
fn statements_keep_their_own_punctuation() {
    check_tidy("line(1,2) - (a-1,4),,bf", "LINE (1, 2)-(a - 1, 4), , BF");
    check_tidy("line - step(1,2),a-1", "LINE -STEP(1, 2), a - 1");
    check_tidy("print#1,tab (3);a", "PRINT #1, TAB(3); a");
    check_tidy("on timer (1) gosub a", "ON TIMER(1) GOSUB a");
    check_tidy("view screen(1,1)-(2,2)", "VIEW SCREEN (1, 1)-(2, 2)");
    check_tidy("cls :print a;:beep:end", "CLS : PRINT a; : BEEP: END");
    check_tidy("name as string*8", "name AS STRING * 8");
    check_tidy("locate,,0", "LOCATE , , 0");
    check_tidy("get #1,n-1,r", "GET #1, n - 1, r");
    check_tidy("crew(2).age=crew(1).age", "crew(2).age = crew(1).age");
    check_tidy("Move (x),-1", "Move (x), -1");
}

#[test]
fn a_missing_quote_and_semicolon_are_supplied() {
    check_tidy(r#"?"n ="n"done"#, r#"PRINT "n ="; n; "done""#);
}

#[test]
fn strings_comments_data_and_alignment_are_left_alone() {
    check_tidy("a$=\"if  x\"\t  ' if  x", "a$ = \"if  x\"\t  ' if  x");
    check_tidy("data  if ,x  :rem if  x", "DATA  if ,x  : REM if  x");
    check_tidy("10    x    as integer", "10    x    AS INTEGER");
    check_tidy("print   é", "print   é");
}

#[test]
fn a_name_gets_the_capitals_that_it_has_elsewhere() {
    let tidied = ask("HighScore = 1\nprint highscore‸", |view, line, _| {
        format_line(line, Qb45, Some(view))
    });
    assert_eq!(tidied, "PRINT HighScore");
}

#[test]
fn capitals_that_tell_two_things_apart_are_kept() {
    let text = "TYPE Ball\n    Size AS LONG\nEND TYPE\nDIM ball AS Ball\nball.";
    assert_eq!(format(&format!("{text}size=1\n"), Qb45), format!("{text}Size = 1\n"));
}

#[test]
fn an_opening_line_knows_its_closer() {
    assert_eq!(find_block_terminator("sub Greet (a$)"), Some("END SUB"));
    assert_eq!(find_block_terminator("FUNCTION F: F = 1: END FUNCTION"), None);
    assert_eq!(find_block_terminator("DECLARE SUB Greet ()"), None);
}

#[test]
fn each_dialect_has_its_own_keywords() {
    check_tidy_in(Dialect::Basic64, "delay 1: sort = 2", "DELAY 1: sort = 2");
    check_tidy("delay 1", "delay 1");
    check_colours_in(
        Gw,
        "loop:list 10-20",
        "Name(loop) Keyword(list) Label(10) Operator(-) Label(20)",
    );
    check_colours_in(Coco, "IFATHEN20", "Keyword(IF) Name(A) Keyword(THEN) Label(20)");
    check_tidy_in(Gw, "10 do=usr1(type):go to 20", "10 do = USR1(type): GOTO 20");
    check_tidy_in(
        Gw,
        "10 open f$ for output as#1:list 1-5",
        "10 OPEN f$ FOR OUTPUT AS #1: LIST 1-5",
    );
    check_tidy_in(Coco, "10FORI=1TON:PRINT@I,A$", "10 FOR I = 1 TO N: PRINT @I, A$");
    check_tidy(r#"declare sub a lib "b" (lib)"#, r#"DECLARE SUB a LIB "b" (lib)"#);
}

#[test]
fn a_listed_line_keeps_its_spacing() {
    assert_eq!(
        format_as_listed(r#"10 if a then?b;"c" :rem d"#, Gw),
        r#"10 IF A THEN PRINT B;"c" :REM d"#
    );
}

/// `marked` has the cursor, and brackets around what is found.
#[track_caller]
fn check_extent(find: fn(&str, Dialect, usize) -> std::ops::Range<usize>, marked: &str) {
    let unmarked = marked.replace(['«', '»'], "");
    let line = unmarked.replace('‸', "");
    let found = find(&line, Qb45, unmarked.find('‸').unwrap());
    let [before, within, after] = [&line[..found.start], &line[found.clone()], &line[found.end..]];
    assert_eq!(format!("{before}«{within}»{after}"), marked.replace('‸', ""));
}

#[test]
fn a_statement_is_found_without_its_label_or_comment() {
    check_extent(statement_at, "‸10 top: «a = 1»: b = 2");
    check_extent(statement_at, "a = 1:‸ «IF a THEN» b = 2");
    check_extent(statement_at, "IF a THEN b = 2 ELSE «PRINT ‸\":\"» ' note");
    check_extent(statement_at, "«‸CASE ELSE»: a = 1");
    check_extent(statement_at, "«»10 ‸' note");
}

#[test]
fn an_expression_is_a_name_with_what_leads_to_it() {
    check_extent(expression_at, "a = «he‸ro(i + 1)».pos.x");
    check_extent(expression_at, "a = «hero(i).p‸os».x + 1");
    check_extent(expression_at, "a = hero(«i‸»).pos");
    check_extent(expression_at, "«»PRI‸NT 1");
}

#[test]
fn a_qb64_file_keeps_the_case_of_most_of_its_keywords() {
    let check = |typed: &str, expected: &str| {
        assert_eq!(format(typed, Dialect::Qb64), expected);
        assert_eq!(format(expected, Dialect::Qb64), expected, "the second time");
    };
    check(
        "$Console\nDim n As _Byte\nif _iif(n,_true,0) then ?ltrim$(\"a\"):rem x\nendif",
        "$Console\nDim n As _Byte\nIf _IIf(n, _TRUE, 0) Then Print LTrim$(\"a\"): Rem x\nEnd If",
    );
    check("DIM n AS _Byte\nselect everycase n", "DIM n AS _BYTE\nSELECT EVERYCASE n");
    assert_eq!(format_line("Print 1+_uptime", Dialect::Qb64, None), "Print 1 + _uptime");
    assert_eq!(format("Print 1", Qb45), "PRINT 1");
}

#[test]
fn qb64_has_colours_for_directives_and_constants() {
    check_colours_in(Dialect::Qb64, " $IF WIN THEN", "Metacommand($IF WIN THEN)");
    check_colours_in(Dialect::Qb64, "x=_TRUE", "Name(x) Operator(=) Keyword(_TRUE)");
}

#[test]
fn qb64_completes_directives_and_constants() {
    let complete = |marked| {
        let items = ask(marked, |view, line, position| view.complete(line, position).items);
        items.into_iter().map(|item| item.text).collect::<Vec<_>>()
    };
    assert_eq!(complete("$CONSOLE\n$screen‸"), ["$SCREENHIDE", "$SCREENSHOW"]);
    assert_eq!(complete("$CONSOLE\nx = _KEY_PAGE‸"), ["_KEY_PAGEDOWN", "_KEY_PAGEUP"]);
    assert_eq!(complete("$Console\nPrint\nPrint _freet‸"), ["_FreeTimer"]);
}
