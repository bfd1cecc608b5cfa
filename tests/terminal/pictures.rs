//! Graphics in terminals that can and cannot show pixels.

use std::time::Duration;

use crate::common::Sandbox;
use crate::common::terminal::Terminal;
use crate::run;

const PROGRAM: &str = "SCREEN 12\nLINE (0, 40)-(319, 479), 4, BF\nINPUT \"Angle\"; a\nPRINT a * 2";

/// Answers the question about what the terminal can show.
fn answer<'a>(terminal: &'a mut Terminal, reply: &str) -> &'a mut Terminal {
    terminal.wait_until(|terminal| terminal.has_written("\x1B[c")).send(reply)
}

#[test]
fn a_plain_terminal_gets_blocks_and_legible_text_which_stay() {
    let (mut terminal, _sandbox) = run(PROGRAM);
    answer(&mut terminal, "\x1B[?62;22c").wait_for("Angle?");
    let color = |column| terminal.screen().cell(10, column).unwrap().bgcolor();
    assert_eq!([color(20), color(60)], [124, 16].map(vt100::Color::Idx));
    assert!(terminal.send("21\r").finish().success());
    assert!(terminal.text().contains("42"), "{}", terminal.text());
}

#[test]
fn a_terminal_that_never_answers_gets_blocks_and_loses_no_keys() {
    let (mut terminal, _sandbox) = run(PROGRAM);
    assert!(answer(&mut terminal, "21").wait_for("Angle? 21").send("\r").finish().success());
}

#[test]
fn each_protocol_is_found_and_its_answer_is_not_typed() {
    let terminals = [
        ("\x1B_Gi=31;OK\x1B\\\x1BP>|kitty(0.26.5)\x1B\\\x1B[6;20;9t\x1B[?62;c", "\x1B_Ga=T,f=100"),
        ("\x1B[?1;0;256S\x1B[6;13;6t\x1B[?63;4c", "\x1BP0;1q"),
        ("\x1BP>|iTerm2 3.5.0\x1B\\\x1B[?62;4c", "\x1B]1337;File=inline=1"),
    ];
    for (reply, image) in terminals {
        let (mut terminal, _sandbox) = run("SCREEN 13\nPSET (0, 0)\nEND ASC(INPUT$(1))");
        answer(&mut terminal, reply).wait_until(|terminal| terminal.has_written(image));
        assert_eq!(terminal.send("A").finish().code(), Some(65));
    }
}

#[test]
fn a_late_reply_in_pieces_is_not_typed() {
    let (mut terminal, _sandbox) = run("SCREEN 12\nLINE INPUT \"Name:\"; n$\nEND LEN(n$)");
    answer(&mut terminal, "a").wait_for("Name:a");
    for piece in ["\x1B_Gi=3", "1;OK\x1B", "\\\x1BP>|kit", "ty\x1B\\\x1B[?1;0;16S\x1B[?6", "2;c"] {
        terminal.send(piece).watch(Duration::from_millis(30));
    }
    assert_eq!(terminal.send("b\r").finish().code(), Some(2));
}

#[test]
fn a_reply_that_arrives_after_the_last_statement_does_not_reach_the_shell() {
    let sandbox = Sandbox::new();
    sandbox.write("test.bas", "SCREEN 13: PSET (0, 0)");
    let script = "\"$0\" run test.bas; echo ready; read line; exit ${#line}";
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_qbide")];
    let mut terminal = Terminal::start(sandbox.command("/bin/sh").args(arguments), 80, 25);
    answer(&mut terminal, "").watch(Duration::from_millis(800));
    assert_eq!(terminal.send("\x1B[?62;c").wait_for("ready").send("\r").finish().code(), Some(0));
}

#[test]
fn sixels_use_no_more_registers_than_the_terminal_has() {
    for mode in [12, 13] {
        let (mut terminal, _sandbox) = run(&format!(
            "SCREEN {mode}\nFOR x = 0 TO 255: LINE (x, 0)-(x, 99), x AND {}: NEXT",
            if mode == 12 { 15 } else { 255 }
        ));
        answer(&mut terminal, "\x1B[?1;3;0S\x1B[?1;0;16S\x1B[6;13;6t\x1B[?63;4c").finish();
        let output = String::from_utf8_lossy(&terminal.written);
        let definitions = output.split('#').filter_map(|command| command.split_once(";2;"));
        let registers = definitions.filter_map(|(register, _)| register.parse::<usize>().ok());
        assert_eq!(registers.max(), Some(15), "SCREEN {mode}");
    }
}

#[test]
fn a_multiplexer_is_not_queried() {
    for variable in ["ZELLIJ", "TMUX", "STY"] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.write("test.bas", PROGRAM).qbide();
        let mut terminal =
            Terminal::start(command.args(["run", "test.bas"]).env(variable, "0"), 80, 25);
        assert!(terminal.wait_for("Angle?").send("1\r").finish().success());
        assert!(!terminal.has_written("\x1B[c"), "{variable}");
    }
}
