//! A qb64 program's window: its size and properties, held keys, the mouse and the clipboard.

use crate::common::terminal::Terminal;
use crate::x_server::XServer;
use crate::{ChildGuard, read_text, wait_until};

const OPEN_SCREEN: &str = "SCREEN _NEWIMAGE(501, 303, 32): CLS , _RGB32(18, 52, 86)\n";

fn start_program(server: &XServer, source: &str) -> ChildGuard {
    let source = format!("{OPEN_SCREEN}{source}");
    let program = ChildGuard::spawn(&mut server.create_run_command(&source, &[]));
    server.wait_for_color("123456");
    program
}

fn read_output(program: ChildGuard) -> String {
    String::from_utf8_lossy(&program.wait_for_exit().stdout).into_owned()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_window_has_the_screens_size_and_shows_only_presented_frames() {
    let server = XServer::start(24);
    let program = start_program(
        &server,
        "_TITLE \"Meteors\": _SCREENMOVE 30, 40: _DISPLAY: CLS , _RGB32(1, 2, 3)\n\
         DO: _LIMIT 60: LOOP UNTIL _KEYHIT = 32\nEND",
    );
    let get_geometry = || server.run_client("xdotool search --name Meteors getwindowgeometry");
    wait_until("the position", || get_geometry().contains("30,40"));
    assert!(get_geometry().contains("501x303"));
    server.wait_for_color("123456");
    server.run_client("xdotool key space");
    // END shows the live screen, and waits although a key has been pressed.
    server.wait_for_color("010203");
    wait_until("the title", || {
        server.run_client("xdotool search --class qbide getwindowname").contains("ended")
    });
    server.run_client("xdotool key space");
    assert!(program.wait_for_exit().status.success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_are_held_and_the_mouse_is_exact() {
    let server = XServer::start(24);
    let program = start_program(
        &server,
        "DO: _LIMIT 60: LOOP UNTIL _KEYDOWN(19712) AND _KEYDOWN(99) AND _KEYDOWN(100306)\n\
         WHILE _MOUSEINPUT: wheel = wheel + _MOUSEWHEEL: WEND\n\
         PRINT _MOUSEX; _MOUSEY; _MOUSEBUTTON(2); wheel: SYSTEM",
    );
    server.run_client("xdotool mousemove 500 7 click 5 click 5 mousedown 3 keydown Right+ctrl+c");
    assert_eq!(read_output(program), " 500  7 -1  2 \n");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_resizable_program_learns_the_new_size() {
    let server = XServer::start(24);
    let source = "$RESIZE:ON\nDO: _LIMIT 60: LOOP UNTIL _RESIZE\n\
                  PRINT _RESIZEWIDTH; _RESIZEHEIGHT; _DESKTOPWIDTH: SYSTEM";
    let program = start_program(&server, source);
    server.run_client("xdotool search --class qbide windowsize 400 200");
    assert_eq!(read_output(program), " 400  200  640 \n");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn one_program_pastes_what_another_has_copied() {
    let server = XServer::start(24);
    let _owner = start_program(&server, "_CLIPBOARD$ = \"high score\": SLEEP");
    let mut reader = server.create_run_command("$CONSOLE:ONLY\nPRINT _CLIPBOARD$", &[]);
    wait_until("the text", || read_output(ChildGuard::spawn(&mut reader)) == "high score\n");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_program_that_needs_key_releases_leaves_a_terminal_that_reports_none() {
    let source = "SCREEN 13: LINE (0, 0)-(99, 99), 4, BF\nDO: LOOP UNTIL INP(&H60) = 144\n\
                  OPEN \"done\" FOR OUTPUT AS 1: PRINT #1, \"q\": CLOSE";
    let server = XServer::start(24);
    let mut terminal = Terminal::start(&server.create_run_command(source, &[]), 80, 25);
    terminal.wait_until(|terminal| terminal.has_written("\x1B[c")).send("\x1B[?63;4c");
    terminal.wait_for("in a window");
    server.wait_for_window();
    server.run_client("xdotool key q");
    assert!(terminal.finish().success());
    assert_eq!(read_text(&server.sandbox, "done").trim(), "q");
}
