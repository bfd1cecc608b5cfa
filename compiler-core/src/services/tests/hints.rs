use super::ask;

const SHIP: &str = "TYPE Place\nx AS LONG\ny AS LONG\nEND TYPE\n\
                    TYPE Ship\nhome AS Place\nhull AS LONG\nEND TYPE\n\
                    DIM mine AS Ship, fleet(3) AS Ship\n";

#[track_caller]
fn check_items(marked: &str, expected: &[&str]) {
    let items = ask(marked, |view, line, at| view.complete(line, at).items);
    assert_eq!(items.iter().map(|item| &item.text).collect::<Vec<_>>(), expected);
}

#[test]
fn fields_follow_member_arrays_and_blocks() {
    let types = "TYPE Cell\nmark AS LONG\nEND TYPE\nTYPE Board\ncells(3) AS Cell\nEND TYPE\n\
        DIM one AS Board, all(2) AS Board, block AS _MEM\n";
    check_items(&format!("{types}PRINT one.cells(1).‸"), &["mark"]);
    check_items(&format!("{types}PRINT all(1).cells(2).m‸"), &["mark"]);
    check_items(&format!("{types}PRINT block.s‸"), &["SIZE", "SOUND"]);
}

/// `expected` has the active argument between angle brackets.
#[track_caller]
fn check_signature(marked: &str, expected: &str) {
    let shown = ask(marked, |view, line, at| view.signature(line, at)).map(|signature| {
        let mut text = signature.text;
        if let Some(active) = signature.active {
            text.insert(active.end, '>');
            text.insert(active.start, '<');
        }
        text
    });
    assert_eq!(shown.unwrap_or_default(), expected);
}

#[test]
fn names_come_before_keywords() {
    check_items("lowest = 1\nlo‸", &["lowest", "LOCATE", "LOCK", "LOOP", "LOCAL", "LONG"]);
}

#[test]
fn a_procedure_sees_its_own_names_and_the_shared_ones() {
    let text =
        "DIM SHARED qall\nqmain = 1\nSUB A\nqother = 1\nEND SUB\nSUB B (qown)\nPRINT q‸\nEND SUB";
    check_items(text, &["qown", "qall"]);
}

#[test]
fn a_dot_offers_the_fields() {
    check_items(&format!("{SHIP}PRINT mine.‸"), &["home", "hull"]);
    check_items(&format!("{SHIP}PRINT mine.home.‸"), &["x", "y"]);
    check_items(&format!("{SHIP}fleet(LEN(a$)).‸"), &["home", "hull"]);
    check_items(&format!("{SHIP}fleet(1).home.y‸"), &["y"]);
}

#[test]
fn the_word_before_narrows_the_choice() {
    check_items(&format!("{SHIP}DIM a AS s‸"), &["Ship", "SINGLE", "STRING"]);
    check_items("top: total = 1\nGOTO t‸", &["top"]);
    check_items("PRINT \"pr‸", &[]);
    check_items("' pr‸", &[]);
}

#[test]
fn the_hint_marks_the_argument_that_is_due() {
    let area = "\nFUNCTION Area (w, h)\nEND FUNCTION\nSUB Move (x, y)\nEND SUB";
    check_signature(&format!("PRINT Area(a(1, 2), ‸{area}"), "FUNCTION Area (w, <h>)");
    check_signature(&format!("Move Area(1, 2)‸{area}"), "SUB Move (<x>, y)");
    check_signature(&format!("CALL Move(1, (2‸{area}"), "SUB Move (x, <y>)");
}

#[test]
fn built_ins_have_hints_too() {
    check_signature("a$ = LEFT$(b$, ‸", "LEFT$(text$, <count>)");
    check_signature("IF a THEN SWAP b, ‸", "SWAP first, <second>");
    check_signature("SWAP‸", "");
    check_signature("a = 1 ' LEFT$(‸", "");
}
