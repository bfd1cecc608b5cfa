use super::ask;
use crate::services::Position;

const PROGRAM: &str = "total = 1\nShow total\nSUB Show (total)\nPRINT total\nEND SUB\n";

fn at(marked_line: &str) -> String {
    PROGRAM.replace(&marked_line.replace('‸', ""), marked_line)
}

#[track_caller]
fn check_rename(marked: &str, name: &str, expected: Result<&str, &str>) {
    let renamed = ask(marked, |view, _, at| view.rename(at, name)).map(|edits| {
        let mut lines: Vec<_> = marked.replace('‸', "").split('\n').map(String::from).collect();
        for edit in edits.iter().rev() {
            let (start, end) = (edit.location.start, edit.location.end);
            lines[start.line].replace_range(start.column..end.column, &edit.text);
        }
        lines.join("\n")
    });
    assert_eq!(renamed.as_deref().map_err(String::as_str), expected);
}

#[test]
fn a_member_array_is_renamed_but_a_c_function_and_a_block_field_are_not() {
    let source = "TYPE T\nv(1) _DYNAMIC AS LONG\nEND TYPE\nDIM a(1) AS T, b AS T\n\
        REDIM a(0).v(2), b.v(3)\nPRINT a(0).v‸(1); UBOUND(b.v)";
    check_rename(source, "w", Ok(&source.replace('‸', "").replace('v', "w")));
    let library = "DECLARE LIBRARY\nFUNCTION ra‸nd&\nEND DECLARE\nPRINT rand";
    check_rename(library, "roll", Err("This is also its name in C: give it an ALIAS first"));
    let block = "DIM block AS _MEM\nPRINT block.SI‸ZE";
    check_rename(block, "length", Err("There is no name here to rename"));
}

#[test]
fn a_name_leads_to_the_definition_in_its_scope() {
    let definition = |line| ask(&at(line), |view, _, at| view.definition(at).map(|it| it.start));
    assert_eq!(definition("PRINT total‸"), Some(Position { line: 2, column: 10 }));
    assert_eq!(definition("Show to‸tal"), Some(Position { line: 0, column: 0 }));
    assert_eq!(definition("‸Show total"), Some(Position { line: 2, column: 4 }));
    assert_eq!(definition("PR‸INT total"), None);
}

#[test]
fn references_leave_out_other_variables_of_that_name() {
    let found = ask(&at("Show t‸otal"), |view, _, at| view.references(at));
    assert_eq!(found.iter().map(|it| it.start.line).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn a_name_is_described_also_from_after_its_suffix() {
    let description = ask("n% = 1: PRINT n%‸", |view, _, at| view.describe(at));
    assert!(description.unwrap().starts_with("n%"));
}

#[test]
fn the_outline_survives_broken_code() {
    let items = ask("‸top:\nSUB A\nPRINT (\nEND SUB\nSUB B\n", |view, _, _| view.outline());
    let shown: Vec<_> = items.iter().map(|item| (&*item.name, item.first_line)).collect();
    assert_eq!(shown, [("top", 0), ("A", 1), ("B", 4)]);
}

#[test]
fn renaming_changes_one_symbol_everywhere() {
    check_rename("a‸$ = \"a\": a = 1: PRINT A$ ' a$", "b", Ok("b$ = \"a\": a = 1: PRINT b$ ' a$"));
    check_rename("a‸: GOTO a", "top", Ok("top: GOTO top"));
    let function = "DECLARE FUNCTION F% ()\nPRINT F‸%\nFUNCTION F%\nF = 1\nEND FUNCTION";
    check_rename(
        function,
        "G",
        Ok(&function.replace("F‸%", "F%").replace("F%", "G%").replace("F =", "G =")),
    );
    let record = "TYPE T\nx AS LONG\nEND TYPE\nDIM p AS T, q(1) AS T\np.x‸ = q(1).x + x";
    let renamed = "TYPE T\ny AS LONG\nEND TYPE\nDIM p AS T, q(1) AS T\np.y = q(1).y + x";
    check_rename(record, "y", Ok(renamed));
}

#[test]
fn a_name_that_would_change_the_meaning_is_refused() {
    check_rename("a‸ = 1\nb = 2", "B", Err("b is already in use, at a.bas:2"));
    check_rename("a‸ = 1", "print", Err("PRINT is a reserved word"));
    check_rename("a‸ = 1", "b$", Err("Renaming keeps the type: leave out the suffix"));
    check_rename("a‸ = 1", "FNb", Err("Only the name of a DEF FN function starts with FN"));
    check_rename("DEFINT I-N\na‸ = 1", "k", Err("k would get another type from its first letter"));
    check_rename("DEFINT I-N\nDIM a‸ AS LONG", "k", Ok("DEFINT I-N\nDIM k AS LONG"));
}

#[test]
fn a_name_that_is_looked_up_as_text_is_not_renamed() {
    let renames = |marked| ask(marked, |view, _, at| view.rename(at, "other").is_ok());
    assert!(!renames("DECLARE SUB Fl‸ash CDECL ()"));
    assert!(renames("DECLARE SUB Fl‸ash CDECL ALIAS \"flash\" ()"));
    assert!(!renames("10 ‸N=3:DRAW \"U=N;\""));
    assert!(!renames("10 ‸N=3\n20 COMMON N"));
    assert!(renames("10 ‸N=3:PRINT \"N=\";N:COMMON M"));
}
