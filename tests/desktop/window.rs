//! When a window opens, and what happens when it cannot.

use rustix::process::Signal;

use crate::common::Sandbox;
use crate::common::terminal::Terminal;
use crate::x_server::XServer;
use crate::{ChildGuard, build_program, run_command};

const DRAW_RED: &str = "SCREEN 13: PALETTE 1, 63: LINE (0, 0)-(319, 199), 1, BF\n";
const WAIT_FOR_Q: &str = "DO: LOOP UNTIL INKEY$ = \"q\"\n";

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_program_with_no_terminal_draws_in_a_window_at_any_depth() {
    for depth in [24, 16, 30] {
        let server = XServer::start(depth);
        let source = format!("{DRAW_RED}{WAIT_FOR_Q}PRINT \"done\"");
        let mut command = build_program(&server.sandbox, &source);
        let program = ChildGuard::spawn(command.env("DISPLAY", &server.display));
        server.wait_for_color("FF0000");
        server.run_client("xdotool key q");
        let outcome = program.wait_for_exit();
        assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(0), &b"done\n"[..]));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_of_a_program_that_only_draws_waits_for_a_key() {
    let server = XServer::start(24);
    let program = ChildGuard::spawn(&mut server.create_run_command(DRAW_RED, &[]));
    server.wait_for_color("FF0000");
    server.run_client("xdotool key space");
    assert!(program.wait_for_exit().status.success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_text_program_reads_from_the_window_and_still_prints_to_a_pipe() {
    let server = XServer::start(24);
    let input = "INPUT \"Name\"; n$: PRINT \"Hello \"; n$";
    for (source, options) in
        [(input, &["--display", "window"][..]), (&format!("CLS: {input}"), &[])]
    {
        let program = ChildGuard::spawn(&mut server.create_run_command(source, options));
        server.wait_for_window();
        server.run_client("xdotool key A x BackSpace l Return");
        assert_eq!(String::from_utf8_lossy(&program.wait_for_exit().stdout), "Name? Hello Al\n");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_text_program_on_a_terminal_is_shown_in_the_window_too() {
    let server = XServer::start(24);
    let source = "COLOR 15, 4: CLS: PRINT \"ready\"";
    let mut terminal =
        Terminal::start(&server.create_run_command(source, &["--display", "window"]), 80, 25);
    terminal.wait_for("ready");
    server.wait_for_color("AA0000");
    server.run_client("xdotool key space");
    assert!(terminal.finish().success());
}

#[test]
#[ignore = "needs Xvfb"]
fn batch_runs_do_not_contact_the_x_server() {
    let mut server = XServer::start(24);
    // Any attempt to connect now times out, with a message.
    server.send_signal(Signal::STOP);
    for (source, options) in [
        ("CLS: LOCATE 2, 2: PRINT 1", &[][..]),
        ("PRINT INKEY$", &[]),
        (DRAW_RED, &["--screenshot", "a.png"]),
        (DRAW_RED, &["--stop-after", "1", "--display", "window"]),
        (DRAW_RED, &["--keys", "q"]),
        (DRAW_RED, &["--record-sound", "a.wav"]),
    ] {
        let outcome =
            ChildGuard::spawn(&mut server.create_run_command(source, options)).wait_for_exit();
        assert!(outcome.status.success(), "{options:?}: {}", outcome.stderr);
        assert!(!outcome.stderr.contains("window"), "{options:?}: {}", outcome.stderr);
    }
}

#[test]
fn a_requested_window_that_cannot_open_is_explained() {
    let sandbox = Sandbox::new();
    let mut command = build_program(&sandbox, "PRINT \"text\"");
    command.env("QBIDE_DISPLAY", "window");
    let mut terminal = Terminal::start(&command, 80, 25);
    terminal.wait_for("warning: cannot open a window: DISPLAY is not set").wait_for("text");
    assert!(terminal.finish().success());

    let outcome = ChildGuard::spawn(&mut command).wait_for_exit();
    let expected = "error: cannot open a window: DISPLAY is not set\n";
    assert_eq!((outcome.status.code(), &*outcome.stderr), (Some(1), expected));
    assert_eq!(run_command(command.env_remove("QBIDE_DISPLAY")), "text\n");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stopped_x_server_blocks_neither_a_program_nor_the_ide() {
    let mut server = XServer::start(24);
    server.send_signal(Signal::STOP);
    let source = format!("{DRAW_RED}{WAIT_FOR_Q}");
    let mut command = server.create_run_command(&source, &["--display", "window"]);
    let stderr = ChildGuard::spawn(&mut command).wait_for_exit().stderr;
    assert!(stderr.contains("the X server did not reply"), "{stderr}");

    let mut command = server.sandbox.write("basic.toml", "[run]\ndisplay = 'window'\n").qbide();
    let mut ide = Terminal::start(command.arg("a.bas").env("DISPLAY", &server.display), 120, 40);
    ide.wait_for("SCREEN 13").send("\x1B[15~").wait_for("did not reply");
    ide.signal(Signal::TERM).finish();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_program_ends_when_another_client_destroys_its_window() {
    let server = XServer::start(24);
    let program =
        ChildGuard::spawn(&mut server.create_run_command(WAIT_FOR_Q, &["--display", "window"]));
    server.wait_for_window();
    server.run_client("xdotool search --class qbide windowclose");
    assert_eq!(program.wait_for_exit().status.code(), Some(130));
}
