//! A program that only prints and reads is like any other command.

use vt100::Color;

use crate::common::Sandbox;
use crate::common::terminal::Terminal;
use crate::{run, run_sized};

#[test]
fn a_plain_program_writes_only_its_text() {
    let (mut terminal, _folder) = run("INPUT \"Name\"; n$: PRINT \"Hello, \"; n$");
    assert!(terminal.wait_for("Name?").send("Zoë\r").finish().success());
    assert_eq!(str::from_utf8(&terminal.written), Ok("Name? Zoë\r\nHello, Zoë\r\n"));
}

#[test]
fn a_wide_terminal_is_not_cut_at_column_80() {
    let (mut terminal, _folder) = run_sized("PRINT STRING$(70, 45); STRING$(30, 61)", 120, 5);
    terminal.finish();
    assert_eq!(terminal.text(), "-".repeat(70) + &"=".repeat(30));
}

#[test]
fn colours_need_no_screen_and_control_characters_are_glyphs() {
    let (mut terminal, _folder) = run("COLOR 14, 1: PRINT CHR$(27); \"[2J\"; CHR$(219); CHR$(1);");
    terminal.finish();
    assert_eq!(terminal.text(), "←[2J█☺");
    let cell = terminal.screen().cell(0, 0).unwrap();
    assert_eq!([cell.fgcolor(), cell.bgcolor()], [Color::Idx(11), Color::Idx(4)]);
}

#[test]
fn basic64_may_drive_the_terminal() {
    let (mut terminal, _folder) = run("'$DIALECT: basic64\nPRINT \"ab\"; CHR$(27); \"[Dc\"");
    terminal.finish();
    assert_eq!(terminal.text(), "ac");
}

#[test]
fn text_shows_while_the_program_computes() {
    let (mut terminal, _folder) = run("PRINT \"Working\";\nDO: x = SIN(x + 1): LOOP");
    assert_eq!(terminal.wait_for("Working").send("\x03").finish().code(), Some(130));
}

#[test]
fn a_character_may_be_printed_a_byte_at_a_time() {
    let source = "s$ = \"Яр漢\": FOR i = 1 TO LEN(s$): PRINT MID$(s$, i, 1); : NEXT: PRINT POS(0)";
    let (mut terminal, _folder) = run(source);
    terminal.finish();
    assert_eq!(terminal.text(), "Яр漢 5");
}

#[test]
fn a_line_is_edited_across_the_terminals_edge() {
    let (mut terminal, _folder) = run_sized("LINE INPUT \">\"; s$: PRINT LEN(s$)", 10, 5);
    terminal.wait_for(">").send("abcdefghijk\x7F\x1B[H12\x1B[3~\r").finish();
    assert_eq!(terminal.text(), ">12bcdefgh\nij\n 11");
}

#[test]
fn a_job_in_the_background_is_not_stopped_for_polling() {
    let sandbox = Sandbox::new();
    sandbox.write("test.bas", "k$ = INKEY$: SLEEP .01: PRINT \"done\"");
    let script = ["-mc", "\"$0\" run test.bas & wait $!", env!("CARGO_BIN_EXE_qbide")];
    let mut terminal = Terminal::start(sandbox.command("/bin/sh").args(script), 80, 25);
    assert!(terminal.wait_for("done").finish().success());
}

#[test]
fn ctrl_d_ends_the_input() {
    let (mut terminal, _folder) = run("INPUT a");
    assert_eq!(terminal.wait_for("?").send("\x04").finish().code(), Some(1));
    assert!(terminal.text().starts_with("?\nerror 62: Input past end"), "{}", terminal.text());
}
