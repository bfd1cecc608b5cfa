use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::common::Sandbox;
use crate::outcome;

const COMMANDS: [&str; 4] = ["run", "build", "check", "fmt"];

#[test]
fn a_file_that_cannot_be_read_gets_one_line() {
    let sandbox = Sandbox::with(&[("folder/a", "")]);
    std::os::unix::fs::symlink("loop.bas", sandbox.path("loop.bas")).unwrap();
    for command in COMMANDS {
        for (file, why) in [("a.bas", "no such file"), ("folder", "folder"), ("loop.bas", "links")]
        {
            let outcome = sandbox.ask(&format!("{command} {file}"));
            outcome.fails_with(&[&format!("cannot read {file}: "), why]);
            assert_eq!(outcome.stderr.lines().count(), 1);
        }
    }
}

#[test]
fn an_endless_file_is_refused() {
    Sandbox::new().ask("check /dev/zero").fails_with(&["64 MB"]);
}

#[test]
fn with_no_file_and_no_project_a_command_asks_for_one() {
    let sandbox = Sandbox::new();
    sandbox.ask("run").fails_with(&["name a file"]);
    sandbox.write("basic.toml", "").ask("build").fails_with(&["set `main`"]);
}

#[test]
fn with_no_terminal_the_ide_points_to_run() {
    Sandbox::with(&[("a.bas", "CLS")]).ask("a.bas").fails_with(&["qbide run"]);
}

#[test]
fn a_misspelt_command_is_not_taken_for_a_new_file() {
    Sandbox::new().ask("biuld a.bas").fails_with(&["did you mean `qbide build`?"]);
}

#[test]
fn a_wrong_option_is_a_usage_error() {
    for arguments in
        ["run --dialect cobol", "run --stop-after soon", "build --emit pdf", "convert a.bas"]
    {
        assert_eq!(Sandbox::new().ask(arguments).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn control_characters_in_a_name_or_a_source_stay_text() {
    let (sandbox, name) = (Sandbox::new(), OsStr::from_bytes(b"\x1b[2J\xFF.bas"));
    let missing = outcome(sandbox.qbide().arg("check").arg(name));
    sandbox.write(name, "n = \"\x1b[2J\u{9b}\": GOTO \x07");
    let wrong = outcome(sandbox.qbide().arg("check").arg(name));
    for outcome in [missing, wrong] {
        outcome.fails_with(&["␛[2J"]);
        assert!(!outcome.stderr.contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::with(&[("a.bas", "DO: PRINT 1: LOOP"), ("b.bas", "NEXT")]);
    let closed = || std::io::pipe().unwrap().1;
    for arguments in [["run", "a.bas", "--no-optimize"], ["build", "a.bas", "--emit=mir"]] {
        assert_eq!(outcome(sandbox.qbide().args(arguments).stdout(closed())).stderr, "");
    }
    let checked = outcome(sandbox.qbide().args(["check", "b.bas"]).stderr(closed()));
    assert_eq!(checked.status.code(), Some(1));
}
