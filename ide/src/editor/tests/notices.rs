//! Dialogs that open by themselves, saves that would overwrite a change, and inferred semantics.

use std::fs;
use std::time::{Duration, SystemTime};

use super::harness::*;

/// Stores the recovery copy that version 0.1.0 wrote for `a.bas`, as if at `time`.
fn write_old_recovery_copy(sandbox: &Sandbox, time: SystemTime) {
    let bytes = include_str!("recovery_copy_0.1.0");
    let path = "../state/recovery/dead/7";
    let file = sandbox.path("a.bas").canonicalize().unwrap();
    sandbox.write(path, bytes.replace("/tmp/old/a.bas", file.to_str().unwrap()));
    fs::File::open(sandbox.path(path)).unwrap().set_modified(time).unwrap();
}

#[test]
fn typing_passes_a_notice_and_the_save_asks() {
    let (sandbox, ide) = open_source("'");
    ide.send_keys("{end}mine").assert_text("a.bas*");
    sandbox.write("a.bas", "'theirs");
    ide.assert_text("a.bas has changed")
        .send_keys(" look\n'k{ctrl+s}")
        .assert_text("lacks that change");
    ide.send_keys("rest").assert_top_lines("'mine look\n'krest").assert_text("lacks that change");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'theirs");
    ide.click("< Replace >").assert_text("Saved a.bas");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'mine look\n'krest");
}

#[test]
fn every_save_asks_after_keep_mine() {
    for save in ["{ctrl+s}", "{alt+f}v", "{alt+f}a\n", "{ctrl+q}y", "{ctrl+w}y"] {
        let (sandbox, ide) = open_source("'");
        ide.send_keys("{end}mine").assert_text("a.bas*");
        sandbox.write("a.bas", "'theirs");
        ide.assert_text("a.bas has changed")
            .send_keys("{alt+k}")
            .send_keys(save)
            .assert_text("lacks that change");
        assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'theirs", "{save}");
    }
}

#[test]
fn a_save_asks_after_a_reload_is_undone() {
    let (sandbox, ide) = open_source("'old");
    sandbox.write("a.bas", "'theirs");
    ide.assert_top_lines("'theirs").send_keys("{ctrl+z}{ctrl+s}").assert_text("lacks that change");
    ide.send_keys("{esc}{ctrl+y}{end}!{ctrl+s}").assert_text("Saved a.bas");
}

#[test]
fn a_recovery_copy_of_the_first_release_is_offered() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "CLS\n");
    write_old_recovery_copy(&sandbox, SystemTime::now() + Duration::from_secs(60));
    let ide = Harness::start(&sandbox);
    ide.assert_text("unsaved text in a.bas").assert_text_absent("newer");
    assert_eq!(ide.send_keys("r").save_and_read(&sandbox, "a.bas"), "CLS\n'précieux".as_bytes());
}

#[test]
fn an_old_recovery_copy_says_that_the_file_is_newer() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "'theirs");
    write_old_recovery_copy(&sandbox, SystemTime::now() - Duration::from_secs(60));
    let ide = Harness::start(&sandbox);
    ide.assert_text("is newer").send_keys("\n").assert_top_lines("CLS\n'précieux");
    ide.send_keys("{ctrl+s}").assert_text("lacks that change");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'theirs");
}

#[test]
fn typing_ahead_of_the_recovery_notice_reaches_the_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "");
    write_old_recovery_copy(&sandbox, SystemTime::now());
    let ide = Harness::start(&sandbox);
    ide.send_keys("REM later\n").assert_top_lines("REM later").assert_text("Recover it?");
}

#[test]
fn a_declared_or_accepted_dialect_is_not_questioned() {
    let (_sandbox, ide) = open_source("10 CLS\n");
    ide.assert_text(" gw ")
        .send_keys("BEEP\n")
        .assert_text("has changed")
        .send_keys("{esc}CLS\n")
        .assert_text(" qb45 ");
    ide.assert_text_absent("has changed")
        .send_keys("'$DIALECT: basic64\n")
        .assert_text(" basic64 utf")
        .assert_text_absent("has changed");
}

/// Opens the notice that `a.bas` has changed, `idle_ms` after the user's last key.
fn change_file_after(idle_ms: u64) -> (Sandbox, Harness) {
    let (sandbox, ide) = open_source("'");
    ide.send_keys("{end}mine").advance_clock(idle_ms);
    sandbox.write("a.bas", "'theirs");
    ide.assert_text("a.bas has changed");
    (sandbox, ide)
}

#[test]
fn an_isolated_key_answers_a_notice() {
    let (_sandbox, ide) = change_file_after(3000);
    ide.send_keys("l").assert_top_lines("'theirs");
}

#[test]
fn a_key_that_may_be_typing_does_not_answer() {
    let (_sandbox, ide) = change_file_after(500);
    ide.send_keys("l").assert_top_lines("'minel").advance_clock(9000);
    ide.send_keys("\n").assert_cursor(2, 1).assert_text("has changed");

    let (_sandbox, ide) = change_file_after(3000);
    ide.send_keys("l").advance_clock(300).send_keys("o").assert_top_lines("'minelo");

    let (_sandbox, ide) = change_file_after(3000);
    ide.send_keys(" ").assert_cursor(1, 7).assert_text("has changed");
}

#[test]
fn f6_moves_to_the_buttons_of_a_notice() {
    let (_sandbox, ide) = change_file_after(0);
    ide.send_keys("{f6}{tab}\n").assert_top_lines("'theirs");
}

#[test]
fn a_notice_waits_behind_a_dialog_that_is_being_typed_in() {
    let (sandbox, ide) = open_source("'");
    ide.send_keys("{end}mine{ctrl+f}mi");
    sandbox.write("a.bas", "'theirs");
    ide.assert_text_absent("has changed").send_keys("lk\n").assert_text("not found: milk");
    ide.assert_text("has changed");
}

#[test]
fn answering_a_notice_about_another_file_leaves_the_view_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "'a").write("b.bas", "'b");
    let ide = Harness::start_with_files(&sandbox, &["a.bas", "b.bas"]);
    ide.send_keys("{end}!{ctrl+pgdn}");
    sandbox.write("a.bas", "'theirs");
    ide.assert_text("a.bas has changed").send_keys("{alt+l}{end}?").assert_top_lines("'b?");
    ide.send_keys("{ctrl+pgdn}").assert_top_lines("'theirs");
}

#[test]
fn a_save_question_applies_to_its_own_file_whichever_is_in_view() {
    let (sandbox, ide) = change_file_after(0);
    ide.send_keys("{ctrl+s}{ctrl+n}'new{alt+r}").assert_text("Saved a.bas");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'mine");
}
