//! The features that know BASIC: formatting, diagnostics, completion, navigation and renaming.

use ratatui::style::Modifier;

use super::harness::*;

const PROGRAM: &str = "\
TYPE Ship
    fuel AS INTEGER
    name AS STRING * 8
END TYPE
DIM rocket AS Ship
Launch rocket, 3

SUB Launch (craft AS Ship, countdown)
    PRINT craft.fuel; countdown
END SUB

FUNCTION Twice (n)
    Twice = n * 2
END FUNCTION
";

#[test]
fn leaving_a_line_tidies_it_and_no_other() {
    let (sandbox, ide) = open_source("print 1+1\n");
    ide.send_keys("{down}GrandTotal=1e-3\n?grandtotal;\"left\n{up 3}");
    ide.assert_top_lines("print 1+1\nGrandTotal = 1E-3\nPRINT GrandTotal; \"left\"");
    assert!(ide.save_and_read(&sandbox, "a.bas").starts_with(b"print 1+1\n"));
}

#[test]
fn a_line_that_is_emptied_and_typed_again_is_tidied() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("x{backspace}cls\nbeep\n").assert_top_lines("CLS\nBEEP");
}

#[test]
fn removing_a_typed_line_leaves_its_neighbours_alone() {
    let (sandbox, ide) = open_source("cls\n\n\nbeep\n");
    ide.send_keys("{down}x{backspace 2}{down}y{ctrl+x}{down}");
    assert_eq!(ide.save_and_read(&sandbox, "a.bas"), b"cls\nbeep\n");
}

#[test]
fn undo_takes_the_tidying_back_and_it_stays_back() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("cls\n")
        .assert_top_lines("CLS")
        .send_keys("{ctrl+z}")
        .assert_top_lines("cls")
        .send_keys("{ctrl+y}")
        .assert_top_lines("CLS");
}

#[test]
fn tidying_can_be_turned_off() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("{alt+o}tprint 1+1\n");
    assert_eq!(ide.save_and_read(&sandbox, "a.bas"), b"print 1+1\n");
}

#[test]
fn the_whole_file_is_tidied_on_request() {
    let (_sandbox, ide) = open_source("print 1+1\nCLS\n");
    ide.send_keys("{alt+t}").assert_top_lines("PRINT 1 + 1\nCLS").assert_text("Tidied 1 line");
}

#[test]
fn a_sub_gets_its_end_once() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("sub Greet\nbeep{up}{end}\n")
        .assert_top_lines("SUB Greet\n\n    BEEP\nEND SUB\n");
    ide.send_keys("{alt+e}fArea\nArea = 1")
        .assert_text("FUNCTION Area")
        .assert_text("│    Area = 1")
        .assert_text("END FUNCTION");
}

#[test]
fn errors_appear_while_typing_and_go_when_mended() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("x = \"text\"")
        .assert_text("a.bas:1:5")
        .assert_text("Type mismatch")
        .assert_style("\"text\"", |cell| cell.modifier.contains(Modifier::UNDERLINED));
    ide.send_keys("{home}{right}$")
        .assert_text_absent("Type mismatch")
        .assert_style("\"text\"", |cell| !cell.modifier.contains(Modifier::UNDERLINED));
}

#[test]
fn completion_offers_keywords_names_and_fields() {
    let (_sandbox, ide) = open_source(PROGRAM);
    ide.send_keys("{down 6}rando")
        .assert_text("RANDOMIZE")
        .send_keys("{tab}: roc")
        .assert_text(" rocket  ")
        .send_keys("{tab}.");
    ide.assert_text(" name  ")
        .send_keys("{down}\n = Tw{ctrl+space}")
        .assert_text("RANDOMIZE: rocket.name = Twice");
}

#[test]
fn a_list_that_opened_by_itself_leaves_enter_alone() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("x = tim").assert_text("TIMER").send_keys("\ny").assert_top_lines("x = tim\ny");
}

#[test]
fn the_status_line_hints_at_the_arguments() {
    let (_sandbox, ide) = open_source(PROGRAM);
    ide.send_keys("{down 6}Launch rocket, ");
    assert!(ide.get_rows().last().unwrap().contains("countdown"));
}

#[test]
fn a_name_leads_to_its_definition_its_uses_and_back() {
    let (_sandbox, ide) = open_source(PROGRAM);
    ide.send_keys("{down 5}{f12}").assert_cursor(8, 5).send_keys("{alt+left}").assert_cursor(6, 1);
    ide.send_keys("{ctrl+right}{shift+f12}")
        .assert_text("2 Uses")
        .send_keys("{up}\n")
        .assert_cursor(5, 5);
}

#[test]
fn a_rename_reaches_an_included_file_and_refuses_a_clash() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.bas", "'$INCLUDE: 'b.bi'\nPRINT top; other ' top\n")
        .write("b.bi", "CONST top = 9\n");
    let ide = Harness::start(&sandbox);
    ide.send_keys("{down}{ctrl+right}{ctrl+e}other\n")
        .assert_text("already in use")
        .send_keys("\nlimit\n");
    ide.assert_text("PRINT limit; other ' top").send_keys("{alt+f}v").assert_text_absent(".bi*");
    assert_eq!(std::fs::read(sandbox.path("b.bi")).unwrap(), b"CONST limit = 9\n");
}

#[test]
fn f2_lists_the_procedures_and_one_can_be_shown_alone() {
    let (_sandbox, ide) = open_source(PROGRAM);
    ide.send_keys("{f2}").assert_text("SUBs").send_keys("twi\n").assert_cursor(12, 1);
    ide.send_keys("{alt+o}o")
        .assert_text("a.bas:Twice")
        .assert_text_absent("Launch")
        .send_keys("{up 5}")
        .assert_cursor(12, 1);
    ide.send_keys("{shift+f2}")
        .assert_top_lines("TYPE Ship")
        .assert_text_absent("SUB Launch")
        .send_keys("{shift+f2}")
        .assert_text("a.bas:Launch");
}

#[test]
fn an_end_line_that_is_typed_is_the_one_that_was_supplied() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("sub a\ncls\nend sub\nsub b\nend sub");
    assert_eq!(ide.save_and_read(&sandbox, "a.bas"), b"SUB a\n    CLS\nEND SUB\nSUB b\nEND SUB");
}

#[test]
fn a_hint_stands_below_its_own_error() {
    let (_sandbox, ide) = open_source("xCLS\nNEXT\n");
    let rows = ["a.bas:1:1", "did you mean", "a.bas:2:1"].map(|text| ide.find_text(text).1);
    assert!(rows.is_sorted(), "{rows:?}");
}

/// Renames `top` to `limit` in three files, from `a.bas`.
fn rename_in_three_files() -> (Sandbox, Harness) {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "'$INCLUDE: 'b.bi'\n'$INCLUDE: 'c.bi'\nPRINT top\n");
    sandbox.write("b.bi", "CONST top = 9\n").write("c.bi", "PRINT top\n");
    let ide = Harness::start(&sandbox);
    ide.send_keys("{down 2}{end}{ctrl+e}limit\n").assert_text("in 3 files");
    (sandbox, ide)
}

#[test]
fn a_rename_is_undone_and_redone_in_every_file() {
    let (_sandbox, ide) = rename_in_three_files();
    ide.send_keys("{ctrl+z}").assert_text("PRINT top").assert_text_absent("*");
    ide.send_keys("{ctrl+y}").assert_text("a.bas*").assert_text("b.bi*").assert_text("c.bi*");
}

#[test]
fn undoing_a_rename_reopens_a_file_that_was_saved_and_closed() {
    let (_sandbox, ide) = rename_in_three_files();
    ide.send_keys("{alt+l}b.bi\n{ctrl+w}y")
        .assert_text_absent("b.bi*")
        .send_keys("{ctrl+z}")
        .assert_text("Undone in 3 files");
    ide.send_keys("{alt+l}b.bi\n").assert_top_lines("CONST top = 9");
}

#[test]
fn undoing_a_rename_asks_if_another_file_has_later_edits() {
    let (_sandbox, ide) = rename_in_three_files();
    ide.send_keys("{alt+l}c.bi\n{down}'new{alt+l}a.bas\n{ctrl+z}").assert_text("changes to c.bi");
    ide.send_keys("\n")
        .assert_text("PRINT limit")
        .send_keys("{ctrl+z}o")
        .assert_text("Undone in 2 files");
    ide.send_keys("{alt+l}c.bi\n").assert_top_lines("PRINT limit\n'new");
}

#[test]
fn f5_lists_every_error_and_keys_and_clicks_go_through_them() {
    let (_sandbox, ide) = open_source("CLS\nx = \"a\"\n  GOTO nowhere\nNEXT\n");
    ide.send_keys("{f5}")
        .assert_text("3 errors")
        .assert_text("Label not defined")
        .assert_cursor(2, 5);
    ide.send_keys("{alt+n}")
        .assert_cursor(3, 8)
        .click("NEXT without FOR")
        .assert_cursor(4, 1)
        .send_keys("{f6}{up}")
        .assert_cursor(3, 8);
}
