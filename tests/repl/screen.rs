//! The screen editor.

use crate::common::Sandbox;
use crate::common::terminal::Terminal;

const UP: &str = "\x1B[A";
const RIGHT: &str = "\x1B[C";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const F2: &str = "\x1BOQ";

/// The folder lasts as long as the sandbox.
fn start(arguments: &[&str], columns: u16, rows: u16) -> (Terminal, Sandbox) {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(sandbox.qbide().arg("repl").args(arguments), columns, rows);
    terminal.wait_for("Ok");
    (terminal, sandbox)
}

fn row(terminal: &Terminal, row: usize) -> String {
    terminal.text().lines().nth(row).unwrap_or_default().into()
}

#[test]
fn function_keys_are_listed_and_type_commands() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.wait_until(|it| row(it, 24).starts_with("1LIST   2RUN←   3LOAD\"  4SAVE\""));
    terminal.send(format!("10 PRINT 6*7\r{F2}")).wait_for("RUN\n 42\nOk");
    assert!(terminal.send("SYSTEM\r").finish().success());
    assert!(terminal.text().ends_with("RUN\n 42\nOk\nSYSTEM"), "{}", terminal.text());
}

#[test]
fn enter_on_a_listed_line_enters_it_again() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    let long = "x".repeat(100);
    terminal.send(format!("10 print len(\"{long}\")\rcls:list\r")).wait_for("\")\nOk");
    terminal
        .send(format!("{}2\r", UP.repeat(3)))
        .send("\x1B[Brun\r")
        .wait_for("run\n 100\n 100\nOk");
}

#[test]
fn a_syntax_error_offers_its_line_for_mending() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.send("10 PRONT 5\rRUN\r").wait_for("Syntax error in 10\nOk\n10 PRONT 5");
    terminal.send(format!("{RIGHT}{RIGHT}I\rRUN\r")).wait_for("RUN\n 5\nOk");
    terminal.send("EDIT 10\r\x1B[F+1\rRUN\r").wait_for("EDIT 10\n10 PRINT 5+1\nRUN\n 6\nOk");
}

#[test]
fn ctrl_c_breaks_a_loop_and_cont_goes_on() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.send("10 PRINT \"go\";1\r20 IF A=0 THEN 20\r30 PRINT A\rRUN\r").wait_for("go 1");
    terminal.send(CTRL_C).wait_for("Break in 20\nOk").send("A=9\rCONT\r").wait_for("CONT\n 9\nOk");
    terminal
        .send("PRINT \"go\";2:WHILE 1:WEND\r")
        .wait_for("go 2")
        .send(CTRL_C)
        .wait_for("Break\nOk");
}

#[test]
fn cont_asks_again_after_a_break_in_input() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.send("10 INPUT \"Age\";A:PRINT A+1\rRUN\r").wait_for("Age?").send(CTRL_C);
    terminal
        .wait_for("Break in 10\nOk")
        .send("CONT\r")
        .wait_for("CONT\nAge?")
        .send("8\r")
        .wait_for(" 9\nOk");
}

#[test]
fn ctrl_c_ends_auto_and_drops_a_half_typed_line() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.send("AUTO\rCLS\rEN").wait_for("10 CLS\n20 EN").send(CTRL_C).wait_for("20 EN\nOk");
    terminal.send("LIST\r").wait_for("LIST\n10 CLS\nOk");
}

#[test]
fn ctrl_d_asks_before_it_loses_lines() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.send(format!("10 END\r{CTRL_D}")).wait_for("not saved");
    assert!(terminal.send(CTRL_D).finish().success());
}

#[test]
fn the_screen_may_fill_the_terminal_and_follow_its_size() {
    let (mut terminal, _folder) = start(&["--full-size"], 120, 40);
    terminal.wait_until(|it| row(it, 39).starts_with("1LIST"));
    terminal.send("CLS:PRINT STRING$(110,45)\r").wait_until(|it| row(it, 0).len() == 110);
    terminal.resize(100, 30).send("\r").wait_until(|it| row(it, 29).starts_with("1LIST"));
    assert_eq!([0, 1].map(|number| row(&terminal, number).len()), [100, 10]);
}

#[test]
fn a_terminal_that_is_a_row_short_still_lists_the_keys() {
    let (mut terminal, _folder) = start(&[], 80, 24);
    terminal.send("FOR I=1 TO 30:PRINT I:NEXT\r").wait_for(" 30\nOk\n\n1LIST");
}

#[test]
fn a_long_paste_arrives_whole() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    let lines: String = (1..=3000).map(|n| format!("{n} A=A+1:REM {}\r", "x".repeat(30))).collect();
    terminal.send(lines).send("9999 PRINT A\rRUN\r").wait_for(" 3000\nOk");
}

#[test]
fn the_terminal_survives_a_crash() {
    let (mut terminal, _folder) = start(&[], 80, 25);
    terminal.send("10 END\rSHELL \"kill -9 $PPID\"\r").wait_for("variables are gone.\nOk");
    assert!(
        terminal.send("LIST\r").wait_for("LIST\n10 END\nOk").send("SYSTEM\r").finish().success()
    );
}
