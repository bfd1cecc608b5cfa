//! Keys in a window. Tests press X keycodes, so that only the layout decides what they mean.

use crate::x_server::XServer;
use crate::{ChildGuard, read_text, wait_until};

/// Appends each key's text to `keys.txt`.
const LOG_KEYS: &str = "DO\nk$ = INKEY$\nIF k$ <> \"\" THEN \
                        OPEN \"keys.txt\" FOR APPEND AS 1: PRINT #1, k$;: CLOSE\nLOOP";

fn start_program(layout_options: &str, source: &str) -> (XServer, ChildGuard) {
    let server = XServer::start(24);
    // The core keyboard takes the map of the test keyboard when that is first used.
    server.run_client("xdotool key 50");
    server.run_client(&format!("setxkbmap {layout_options}"));
    let options = ["--display", "window", "--dialect", "basic64"];
    let program = ChildGuard::spawn(&mut server.create_run_command(source, &options));
    server.wait_for_window();
    (server, program)
}

/// `expected` is the text of all keys since the program started.
#[track_caller]
fn check_keys(server: &XServer, xdotool_commands: &str, expected: &str) {
    server.run_client(&format!("xdotool {xdotool_commands}"));
    let read_keys = || read_text(&server.sandbox, "keys.txt");
    wait_until(expected, || read_keys().chars().count() >= expected.chars().count());
    assert_eq!(read_keys(), expected);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_held_key_stays_down_while_it_repeats() {
    let source = "DO: LOOP UNTIL INP(&H60) = 75\n\
                  DO\nIF INP(&H60) <> 75 THEN releases = releases + 1\n\
                  IF INKEY$ <> \"\" THEN repeats = repeats + 1\nLOOP UNTIL repeats = 100\n\
                  OPEN \"count.txt\" FOR OUTPUT AS 1: PRINT #1, releases: CLOSE\n\
                  DO: LOOP UNTIL INP(&H60) = 75 + 128";
    let (server, program) = start_program("us", source);
    server.run_client("xdotool keydown Left");
    wait_until("100 repeats", || !read_text(&server.sandbox, "count.txt").is_empty());
    server.run_client("xdotool keyup Left");
    assert!(program.wait_for_exit().status.success());
    assert_eq!(read_text(&server.sandbox, "count.txt").trim(), "0");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn dead_keys_altgr_and_caps_lock_follow_the_layout() {
    let (server, _program) = start_program("de", LOG_KEYS);
    // Acute, e; acute, Shift+e; circumflex, space; acute, x; acute twice.
    check_keys(&server, "key 21 26 21 keydown 50 key 26 keyup 50 key 49 65 21 53 21 21", "éÉ^´x´");
    // AltGr with q and e; Caps Lock with ö; Num Lock with keypad 4.
    check_keys(&server, "keydown 108 key 24 26 keyup 108 key 66 47 66 77 83", "éÉ^´x´@€Ö4");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_layout_that_is_loaded_while_running_takes_effect() {
    let (server, _program) = start_program("us", LOG_KEYS);
    check_keys(&server, "key 24", "q");
    server.run_client("setxkbmap fr");
    check_keys(&server, "key 24", "qa");
    server.run_client("setxkbmap ru");
    check_keys(&server, "key 24 keydown 37 key 39 keyup 37", "qaй\x13");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_second_layout_types_its_letters_and_keeps_scan_codes_and_ctrl_c() {
    // The key of W has scan code 17, and 145 once it is released.
    let source = format!("DO: LOOP UNTIL INP(&H60) = 145\n{LOG_KEYS}");
    let (server, program) = start_program("us,ru", &source);
    // xdotool selects the group that has a keysym while it presses the key.
    check_keys(&server, "key Cyrillic_tse", "ц");
    server.run_client("xdotool keydown 37 key Cyrillic_es keyup 37");
    assert_eq!(program.wait_for_exit().status.code(), Some(130));
}
