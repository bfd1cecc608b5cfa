//! A program that uses the screen gets it, and gives it back however it ends.

use vt100::Color;

use crate::{run, run_sized};

const BUSY: &str = "CLS: COLOR 15, 4: LOCATE 3, 5: PRINT \"Busy\";\nDO: n = n + 0: LOOP";

#[test]
fn the_screen_is_painted_while_the_program_computes() {
    let (mut terminal, _folder) = run(BUSY);
    let screen = terminal.wait_for("Busy").screen();
    assert!(screen.alternate_screen() && screen.hide_cursor());
    assert_eq!(screen.cell(2, 4).unwrap().bgcolor(), Color::Idx(1));
}

#[test]
fn an_error_is_reported_below_what_the_program_left() {
    let (mut terminal, _folder) = run("PRINT \"one\": LOCATE 3, 2: PRINT \"three\": LOCATE 26, 1");
    assert_eq!(terminal.finish().code(), Some(1));
    let expected = "one\n\n three\nerror 5: Illegal function call: row 26 is off the screen";
    assert!(terminal.text().starts_with(expected), "{}", terminal.text());
}

#[test]
fn rows_that_scrolled_away_come_back_at_the_end() {
    let (mut terminal, _folder) = run_sized("CLS: FOR n = 1 TO 40: PRINT n: NEXT", 80, 50);
    terminal.finish();
    let expected: Vec<_> = (1..=40).map(|number| format!(" {number}")).collect();
    assert_eq!(terminal.text(), expected.join("\n"));
}

#[test]
fn both_the_top_and_the_bottom_row_show_in_24() {
    let source = "CLS: PRINT \"Title\": LOCATE 25, 1: PRINT \"Status\"; : k$ = INPUT$(1)";
    let (mut terminal, _folder) = run_sized(source, 80, 24);
    let expected = |rows: usize| format!("Title{}Status", "\n".repeat(rows - 1));
    terminal.wait_for(&expected(24)).resize(90, 30).wait_for(&expected(25));
    assert!(terminal.send(" ").finish().success());
}

#[test]
fn a_tiny_terminal_follows_the_cursor() {
    let (mut terminal, _folder) = run_sized("CLS: LOCATE 20, 60: INPUT \"Age\"; a", 12, 3);
    assert!(terminal.wait_for("Age?").send("7\r").finish().success());
}

#[test]
fn only_the_visible_page_shows() {
    let source = "CLS: PRINT \"front\": SCREEN , , 1, 0: CLS: PRINT \"back\"\n\
                  k$ = INPUT$(1): PCOPY 1, 0: k$ = INPUT$(1)";
    let (mut terminal, _folder) = run(source);
    assert_eq!(terminal.wait_for("front").text(), "front");
    assert!(terminal.send(" ").wait_for("back").send(" ").finish().success());
}

#[test]
fn a_command_prints_on_the_screen() {
    let (mut terminal, _folder) = run("CLS: PRINT \"a\": SHELL \"echo b\": INPUT \"c\", n");
    assert!(terminal.wait_for("a\nb\nc").screen().alternate_screen());
    assert!(terminal.send("1\r").finish().success());
}
