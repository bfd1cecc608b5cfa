//! No lost text, and a terminal that is given back whole.

use std::fs::{self};
use std::path::Path;
use std::time::Duration;
use std::{env, thread};

use rustix::process::Signal;

use crate::common::{Sandbox, finish};
use crate::session::{Launch, Session, open_source, wait_until};

fn has_recovery_copy(sandbox: &Sandbox, text: &str) -> bool {
    let entries = |directory: &Path| {
        fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let mut copies = entries(&sandbox.path("../.local/state/qbide/recovery"))
        .flat_map(|directory| entries(&directory));
    copies.any(|copy| {
        !copy.file_name().unwrap().as_encoded_bytes().starts_with(b".")
            && fs::read(copy).is_ok_and(|copy| String::from_utf8_lossy(&copy).contains(text))
    })
}

#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_file() {
    let (sandbox, old) = (Sandbox::new(), "CLS\n".repeat(1000));
    let args = ["-c", "ulimit -f 1; exec \"$0\" a.bas", env!("CARGO_BIN_EXE_qbide")];
    let ide = Session::start(
        sandbox.write("a.bas", &old),
        Launch { program: Path::new("/bin/sh"), args: &args, ..Launch::default() },
    );
    ide.send_keys("'")
        .wait_for_text("No recovery copy")
        .send_keys("{esc}{ctrl+s}")
        .wait_for_text("Cannot save a.bas")
        .send_keys("{esc}")
        .wait_for_top_lines("'CLS");
    assert_eq!(fs::read_to_string(sandbox.path("a.bas")).unwrap(), old);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_binary_original_is_replaced_only_when_the_user_says_so() {
    let sandbox = Sandbox::new();
    finish(
        sandbox
            .write("text.bas", "10 CLS\n")
            .qbide()
            .args(["convert", "text.bas", "a.bas", "--to", "tokenized"])
            .spawn()
            .unwrap(),
    );
    let original = fs::read(sandbox.path("a.bas")).unwrap();
    let ide = Session::start(&sandbox, Launch::default());
    ide.wait_for_top_lines("10 CLS")
        .wait_for_text("tokenized")
        .send_keys("{ctrl+s}\n\n")
        .wait_for_text("Saved a-text.bas");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), original);
    ide.send_keys("{ctrl+o}a.bas\n{ctrl+s}r").wait_for_text("Saved a.bas");
    assert!(fs::read(sandbox.path("a.bas")).unwrap().starts_with(b"10 CLS"));
}

#[test]
fn the_next_start_after_a_kill_offers_the_unsaved_text() {
    let (sandbox, ide) = open_source("CLS\r\n");
    ide.send_keys("{down}'precious");
    wait_until("a recovery copy", || has_recovery_copy(&sandbox, "precious"));
    Session::start(&sandbox, Launch::default())
        .send_keys("{ctrl+g}")
        .wait_for_text("Go To")
        .wait_for_text_absent("Recover");
    // This is `kill -9`.
    drop(ide);

    let ide = Session::start(&sandbox, Launch::default());
    ide.wait_for_text("unsaved text in a.bas").send_keys("l{ctrl+q}");
    ide.wait_for_exit();
    let ide = Session::start(&sandbox, Launch { args: &[], ..Launch::default() });
    assert_eq!(ide.send_keys("r").save_and_read(&sandbox, "a.bas"), b"CLS\r\n'precious");
    wait_until("the copy to go", || !has_recovery_copy(&sandbox, "precious"));
}

#[test]
fn recovery_says_that_the_file_is_newer_and_the_save_asks() {
    let (sandbox, ide) = open_source("CLS\n");
    ide.send_keys("{down}'precious");
    wait_until("a recovery copy", || has_recovery_copy(&sandbox, "precious"));
    drop(ide);
    let ide = Session::start(sandbox.write("a.bas", "'theirs"), Launch::default());
    ide.wait_for_text("is newer").send_keys("{alt+r}{ctrl+s}").wait_for_text("lacks that change");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'theirs");
}

#[test]
fn all_that_is_kept_of_a_session_is_private() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("'secret");
    wait_until("a recovery copy", || has_recovery_copy(&sandbox, "secret"));
    let args = [
        "../.local/state/qbide",
        "-type",
        "f",
        "-perm",
        "/077",
        "-o",
        "-name",
        "qbide",
        "-perm",
        "/077",
    ];
    assert_eq!(finish(sandbox.command("find").args(args).spawn().unwrap()).stdout, b"");
}

/// Kills the IDE while it takes words and saves, once it has had time to copy the first of them.
fn kill_while_editing(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let body = "\nPRINT \"A long file takes time to write\"".repeat(2000);
    let (sandbox, ide) = open_source(format!("'{body}"));
    ide.send_keys("{end}first");
    wait_until("a recovery copy", || has_recovery_copy(&sandbox, "'first\n"));
    let typed = format!("'first{}", " word".repeat(20));
    for _ in 0..random.u8(..20) {
        ide.send_keys(if random.u8(..4) == 0 { " word{ctrl+s}" } else { " word" });
        thread::sleep(Duration::from_micros(1 << random.u8(..18)));
    }
    drop(ide);

    let first_line = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap();
        text.strip_suffix(&body).filter(|line| typed.starts_with(line)).map(str::to_owned)
    };
    let on_disk = first_line(fs::read(sandbox.path("a.bas")).unwrap());
    let is_saved = on_disk.as_ref().is_some_and(|line| line.ends_with("word"));
    assert!(is_saved || on_disk.as_deref() == Some("'"), "seed {seed}");
    let ide = Session::start(&sandbox, Launch::default());
    if ide.screen().contents().contains("newer") {
        // The kill came between a save and the removal of the recovery copy.
        return assert!(is_saved, "seed {seed}");
    }
    if ide.screen().contents().contains("Recover") {
        ide.send_keys("r");
    }
    let recovered = first_line(ide.save_and_read(&sandbox, "a.bas"));
    assert!(recovered.is_some_and(|line| line.starts_with("'first")), "seed {seed}");
}

/// `QBIDE_KILLS` says how many times.
#[test]
fn a_kill_at_any_moment_leaves_a_whole_file_and_the_unsaved_text() {
    (0..env::var("QBIDE_KILLS").map_or(3, |count| count.parse().unwrap()))
        .for_each(kill_while_editing);
}

#[test]
fn a_signal_restores_the_terminal_and_keeps_the_last_key() {
    for signal in [Signal::HUP, Signal::TERM, Signal::INT, Signal::QUIT] {
        let sandbox = Sandbox::new();
        let ide = Session::start(&sandbox, Launch { args: &[], ..Launch::default() });
        ide.send_keys("'never named").wait_for_text("'never named").signal(signal);
        assert!(!ide.wait_for_exit().success());
        Session::start(&sandbox, Launch::default())
            .send_keys("\n")
            .wait_for_top_lines("'never named");
    }
}

#[test]
fn an_abort_restores_the_terminal() {
    let (_sandbox, ide) = open_source("");
    ide.signal(Signal::ABORT);
    assert!(!ide.wait_for_exit().success());
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let (sandbox, name) = (Sandbox::new(), "\x1b]0;name\x07.bas");
    sandbox.write(name, "x = \"\x1b]0;text\x07\u{9b}2J\u{202e}\"\nGOTO \x1b\n");
    let ide = Session::start(&sandbox, Launch { args: &[name], ..Launch::default() });
    ide.wait_for_text("←]0;name•.bas")
        .wait_for_text("←]0;text•")
        .wait_for_text("errors")
        .send_keys("{ctrl+o}")
        .wait_for_text("Folders");
    check_only_text_is_written(&ide);
}

#[test]
fn nor_does_what_a_program_or_its_shell_prints() {
    let (_sandbox, ide) = open_source(
        r#"SHELL "printf 'a\342\200\256b\033]0;title\007\033]52;c;eA==\007\302\2332J'"
PRINT CHR$(27); "]0;title"; CHR$(7)"#,
    );
    check_only_text_is_written(ide.send_keys("{f5}").wait_for_text("exit status 0"));
}

#[track_caller]
fn check_only_text_is_written(ide: &Session) {
    for raw in ["\x1b]", "\x07", "\u{9b}", "\u{202e}"] {
        assert!(!ide.written().contains(raw), "{raw:?}");
    }
}
