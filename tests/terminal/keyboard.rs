//! Keys and the mouse, as a terminal sends them.

use vt100::MouseProtocolMode;

use crate::run;

#[test]
fn inkey_gives_the_pcs_codes() {
    let source = "k$ = INKEY$: PRINT \"Go\"\nDO\nDO: k$ = INKEY$: LOOP WHILE k$ = \"\"\n\
                  PRINT LEN(k$); ASC(RIGHT$(k$, 1));\nLOOP UNTIL k$ = CHR$(27)";
    let (mut terminal, _folder) = run(source);
    terminal.wait_for("Go").send("a\x1B[A\x1BOP\x1B[1;5C\r\x7F\x1B").finish();
    assert_eq!(terminal.text(), "Go\n 1  97  2  72  2  59  2  116  1  13  1  8  1  27");
}

#[test]
fn a_key_ends_sleep_and_stays_to_be_read() {
    let (mut terminal, _folder) = run("PRINT \"Asleep\": SLEEP: PRINT INKEY$");
    terminal.wait_for("Asleep").send("x").finish();
    assert_eq!(terminal.text(), "Asleep\nx");
}

#[test]
fn a_trapped_key_breaks_into_a_loop() {
    let source = "ON KEY(2) GOSUB 9: KEY(2) ON: PRINT \"Go\"\nDO: LOOP\n9 PRINT \"F2\": END";
    let (mut terminal, _folder) = run(source);
    assert!(terminal.wait_for("Go").send("\x1BOQ").wait_for("F2").finish().success());
}

#[test]
fn port_60_sees_a_key_go_down_and_up() {
    let source = "p = INP(96): PRINT \"Go\": DO: LOOP UNTIL INP(96) = 30: PRINT \"down\"\n\
                  DO: LOOP UNTIL INP(96) = 158: PRINT \"up\"";
    // The second terminal speaks kitty's protocol, and has shown that it reports releases.
    for (press, release) in [("a", ""), ("\x1B[98;1:3u\x1B[97u", "\x1B[97;1:3u")] {
        let (mut terminal, _folder) = run(source);
        terminal.wait_for("Go").send(press).wait_for("down").send(release).wait_for("up").finish();
        assert!(terminal.written.ends_with(b"\x1B[<u"));
    }
}

#[test]
fn the_mouse_reports_the_cell_that_was_clicked() {
    let source = "'$INCLUDE: 'QB.BI'\nDIM r AS RegType: CALL INTERRUPT(&H33, r, r): PRINT \"Go\"\n\
                  DO: r.ax = 3: CALL INTERRUPT(&H33, r, r): LOOP UNTIL r.bx\n\
                  PRINT r.bx; r.cx; r.dx";
    let (mut terminal, _folder) = run(source);
    let mode = terminal.wait_for("Go").screen().mouse_protocol_mode();
    assert_eq!(mode, MouseProtocolMode::AnyMotion);
    terminal.send("\x1B[<2;11;6M\x1B[<2;11;6m").finish();
    assert_eq!(terminal.text(), "Go\n 2  80  40");
}

#[test]
fn a_russian_layout_has_scan_codes_text_and_ctrl_c() {
    let source = "p = INP(96): PRINT \"Go\": DO: LOOP UNTIL INP(96) = 17\n\
                  PRINT \"Typed \"; INKEY$; \".\": DO: p = INP(96): LOOP";
    let (mut terminal, _sandbox) = run(&format!("'$DIALECT: basic64\n{source}"));
    // A release, the key in W's position, and Ctrl with the key in C's.
    terminal.wait_for("Go").send("\x1B[98;1:3u\x1B[1094::119;;1094u").wait_for("Typed ц.");
    assert_eq!(terminal.send("\x1B[1089::99;5u").finish().code(), Some(130));
}

#[test]
fn ctrl_c_interrupts_with_caps_lock_on() {
    let (mut terminal, _sandbox) = run("p = INP(96): PRINT \"Go\": DO: p = INP(96): LOOP");
    assert_eq!(terminal.wait_for("Go").send("\x1B[99;69u").finish().code(), Some(130));
}
