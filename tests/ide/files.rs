//! Opening, saving and closing; several files; starting and leaving.

use std::fs;

use crate::common::{Sandbox, finish};
use crate::session::{Launch, Session, open_source};

#[test]
fn exit_asks_about_unsaved_text() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("CLS{alt+f}x")
        .wait_for_text("a.bas is not saved")
        .send_keys("{esc}")
        .wait_for_text_absent("not saved")
        .send_keys("{ctrl+q}y");
    assert!(ide.wait_for_exit().success());
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"CLS");

    let ide = Session::start(&sandbox, Launch::default());
    assert!(ide.send_keys("'{ctrl+q}n").wait_for_exit().success());
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"CLS");
    Session::start(&sandbox, Launch::default()).send_keys("!").wait_for_top_lines("!CLS");
}

#[test]
fn a_file_that_cannot_be_opened_gets_one_message() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/utf16.bas", b"\xFF\xFEC\0L\0S\0");
    for (file, why) in [
        ("folder", "it is a directory"),
        ("folder/utf16.bas", "UTF-16"),
        ("no/such.bas", "No such file"),
    ] {
        let ide = Session::spawn(&sandbox, Launch { args: &[file], ..Launch::default() });
        assert!(!ide.wait_for_exit().success());
        assert!(
            ide.written().contains(why) && ide.written().lines().count() == 1,
            "{}",
            ide.written()
        );
    }
    Session::start(&sandbox, Launch::default()).wait_for_text("a.bas is a new file");
}

#[test]
fn without_a_terminal_it_points_to_run() {
    let sandbox = Sandbox::new();
    let outcome = finish(sandbox.qbide().arg("a.bas").spawn().unwrap());
    assert!(
        !outcome.status.success() && outcome.stderr.contains("qbide run a.bas"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_tiny_terminal_says_so_and_loses_nothing() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("'kept{ctrl+o}")
        .wait_for_text("Open Program")
        .resize(30, 5)
        .wait_for_text("too small");
    ide.resize(1, 1)
        .resize(40, 10)
        .wait_for_text("Open Program")
        .send_keys("{esc}")
        .resize(200, 60)
        .wait_for_top_lines("'kept");
}
