//! A qb64 program in a terminal: presented frames, the mouse, dialogs, the title and the clipboard.

use crate::run;

#[test]
fn only_presented_text_is_shown_and_a_dialog_leaves_it_intact() {
    let (mut terminal, _sandbox) =
        run("CLS: LOCATE 12, 36: PRINT \"presented\": _DISPLAY: CLS: PRINT \"pending\"\n\
         answer = _MESSAGEBOX(\"Quit\", \"Leave?\", \"yesnocancel\")\n\
         DO: _LIMIT 60: LOOP UNTIL _KEYHIT = 113\nSYSTEM answer");
    terminal.wait_for("< Yes > < No >");
    assert!(!terminal.text().contains("presented"), "{}", terminal.text());
    terminal.send("n").wait_for("presented");
    assert!(!terminal.text().contains("pending"), "{}", terminal.text());
    assert_eq!(terminal.send("q").finish().code(), Some(2));
}

#[test]
fn the_mouse_reports_cells_and_the_wheel() {
    let (mut terminal, _sandbox) = run("CLS: PRINT \"ready\"\nDO: _LIMIT 60\n\
         WHILE _MOUSEINPUT: wheel = wheel + _MOUSEWHEEL: WEND\n\
         LOOP UNTIL _MOUSEBUTTON(1)\nPRINT _MOUSEX; _MOUSEY; wheel");
    terminal.wait_until(|terminal| terminal.has_written("\x1B[?1003h")).wait_for("ready");
    terminal.send("\x1B[<64;5;5M\x1B[<0;30;7M").wait_for(" 30  7 -1");
}

#[test]
fn a_title_and_copied_text_cannot_control_the_terminal() {
    let (mut terminal, _sandbox) = run("CLS: text$ = \"a\" + CHR$(7) + CHR$(27) + \"[5n\"\n\
         _TITLE text$: _CLIPBOARD$ = text$: SLEEP");
    terminal.wait_until(|terminal| terminal.has_written("\x1B]2;a  [5n\x07"));
    assert!(terminal.has_written("\x1B]52;c;YQcbWzVu\x07"));
    assert!(terminal.send(" ").finish().success());
    assert!(terminal.has_written("\x1B[23;2t") && !terminal.has_written("\x1B[5n"));
}

#[test]
fn true_colour_and_its_text_are_shown_in_cells() {
    let (mut terminal, _sandbox) =
        run("SCREEN _NEWIMAGE(640, 384, 32): LINE (0, 99)-(639, 383), _RGB32(255, 0, 0), BF\n\
             PRINT \"Score 10\": SLEEP");
    terminal.wait_until(|terminal| terminal.has_written("\x1B[c")).send("\x1B[?62;22c");
    terminal.wait_for("Score 10");
    terminal.wait_until(|it| it.screen().cell(15, 2).unwrap().bgcolor() == vt100::Color::Idx(196));
}
