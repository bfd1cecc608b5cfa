//! What terminals send besides plain keys: replies, other layouts and encodings, and signals.

use std::path::Path;
use std::time::Duration;

use rustix::process::Signal;

use crate::common::Sandbox;
use crate::session::{Launch, Session, open_source};

const QUERY_END: &str = "\x1b[c";

#[test]
fn a_late_reply_is_not_typed() {
    let source = "SCREEN 13: PSET (0, 0)\n";
    let (sandbox, ide) = open_source(source);
    ide.send_keys("{f5}").wait_for_output(QUERY_END).watch(Duration::from_millis(800));
    ide.send_keys("{esc}").wait_for_top_lines(source.trim_end());
    for piece in ["\x1b_Gi=31", ";OK\x1b\\\x1bP>|kitty(0.26.5)\x1b", "\\\x1b[6;20;9t\x1b[?62;c"] {
        ide.send(piece).watch(Duration::from_millis(30));
    }
    ide.send_keys("{ctrl+end}'x").wait_for_text("'x");
    assert_eq!(
        ide.save_and_read(&sandbox, "a.bas").trim_ascii_end(),
        format!("{source}'x").as_bytes()
    );
}

#[test]
fn keys_typed_during_the_query_are_kept() {
    let (_sandbox, ide) = open_source("SCREEN 12: LINE INPUT a$: PRINT \"got \"; a$: SLEEP");
    ide.send_keys("{f5}")
        .wait_for_output(QUERY_END)
        .send("abc\x1b[?62;cdef\r")
        .wait_for_text("got abcdef");
}

#[test]
fn a_late_reply_switches_to_pixels() {
    let (_sandbox, ide) = open_source("SCREEN 12: PRINT \"Drawn\"; 1: SLEEP");
    ide.send_keys("{f5}")
        .wait_for_text("Drawn 1")
        .send("\x1b_Gi=31;OK\x1b\\\x1b[?62;c")
        .wait_for_output("\x1b_Ga=T");
}

#[test]
fn shortcuts_work_in_a_russian_layout() {
    let (sandbox, ide) = open_source("");
    ide.wait_for_output("\x1b[>5u")
        .send_keys("'ы")
        .send("\x1b[1099::115;5u")
        .wait_for_text("Saved ");
    assert!(std::fs::read_to_string(sandbox.path("a.bas")).unwrap().starts_with("'ы"));
    // Alt and the key in F's position.
    ide.send("\x1b[1072::102;3u").wait_for_text("Exit");
}

#[test]
fn a_game_gets_scan_codes_and_ctrl_c_in_a_russian_layout() {
    let (_sandbox, ide) = open_source(
        "CLS: LOCATE 24, 1: PRINT \"Go\"; 1;: DO: LOOP UNTIL INP(96) = 17\n\
         PRINT \"Up\"; 2;: DO: p = INP(96): LOOP",
    );
    ide.send_keys("{f5}").wait_for_text("Go 1").wait_for_output("\x1b[>31u");
    ide.send("\x1b[98;1:3u\x1b[1094::119;;1094u").wait_for_text("Up 2");
    ide.send("\x1b[1089::99;5u").wait_for_text("Paused");
}

#[test]
fn xterms_shift_f3_finds_the_previous_match() {
    let (_sandbox, ide) = open_source("'ab\n'ab\n'ab\n");
    ide.send_keys("{ctrl+f}ab\n")
        .wait_for_cursor(1, 4)
        .send_keys("{f3}")
        .wait_for_cursor(2, 4)
        .send("\x1b[1;2R")
        .wait_for_cursor(1, 4);
}

#[test]
fn control_h_is_backspace_where_it_is_the_erase_character() {
    let arguments = ["-c", "stty erase ^H; exec \"$0\" a.bas", env!("CARGO_BIN_EXE_qbide")];
    let launch = Launch { program: Path::new("/bin/sh"), args: &arguments, ..Launch::default() };
    Session::start(&Sandbox::new(), launch).send("'abx\x08c").wait_for_top_lines("'abc");
}

#[test]
fn any_fatal_signal_keeps_unsaved_text() {
    for signal in [Signal::USR1, Signal::ALARM, Signal::XCPU, Signal::ABORT, Signal::SEGV] {
        let sandbox = Sandbox::new();
        let ide = Session::start(&sandbox, Launch { args: &[], ..Launch::default() });
        ide.send_keys("'unsaved").wait_for_text("'unsaved").signal(signal);
        assert_eq!(ide.wait_for_exit().code(), Some(1), "{signal:?}");
        Session::start(&sandbox, Launch::default())
            .wait_for_text("Recover")
            .click("< Recover")
            .wait_for_top_lines("'unsaved");
    }
}
