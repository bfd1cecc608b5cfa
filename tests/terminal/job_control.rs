//! Suspending and resuming under a shell with job control.

use rustix::process::{Signal, kill_process, kill_process_group};

use crate::common::Sandbox;
use crate::common::terminal::Terminal;

const PROGRAM: &str = "CLS: PRINT \"Title\": k$ = INPUT$(1): END ASC(k$)";

/// Runs `script`, in which `$0` is qbide, in a shell that never changes the terminal's modes.
fn start_shell(source: &str, script: &str) -> (Terminal, Sandbox) {
    let sandbox = Sandbox::new();
    let mut command = sandbox.write("test.bas", source).command("/bin/sh");
    (Terminal::start(command.args(["-mc", script, env!("CARGO_BIN_EXE_qbide")]), 80, 25), sandbox)
}

/// The shell waits for Enter between the suspension of `arguments` and `fg`.
fn start_job(source: &str, arguments: &str) -> (Terminal, Sandbox) {
    start_shell(source, &format!("\"$0\" {arguments}; echo suspended; read line; fg >/dev/null"))
}

/// Checks that the shell has the terminal as it left it, and that `fg` repaints `text`.
#[track_caller]
fn check_resume(terminal: &mut Terminal, text: &str) {
    terminal.wait_for("suspended");
    assert!(!terminal.is_raw());
    assert!(!terminal.screen().alternate_screen() && !terminal.screen().hide_cursor());
    terminal.send("\r").wait_until(|it| it.screen().alternate_screen() && it.text().contains(text));
}

#[test]
fn a_stop_signal_suspends_a_program() {
    for signal in [Signal::TSTP, Signal::TTIN, Signal::TTOU] {
        let (mut terminal, _sandbox) = start_job(PROGRAM, "run test.bas");
        kill_process_group(terminal.wait_for("Title").get_foreground_job(), signal).unwrap();
        check_resume(&mut terminal, "Title");
        assert_eq!(terminal.send("A").finish().code(), Some(65));
    }
}

#[test]
fn ctrl_z_suspends_a_program_whether_or_not_its_input_is_redirected() {
    for arguments in ["run test.bas", "run test.bas </dev/null"] {
        let source = "CLS: PRINT \"Title\": DO: n = n + 0: LOOP";
        let (mut terminal, _sandbox) = start_job(source, arguments);
        check_resume(terminal.wait_for("Title").send("\x1A"), "Title");
        assert_eq!(terminal.send("\x03").finish().code(), Some(130));
    }
}

#[test]
fn a_program_takes_the_terminal_again_after_sigstop() {
    let script =
        "\"$0\" run test.bas; stty sane; printf '\\033[2Jsuspended'; read line; fg >/dev/null";
    let (mut terminal, _sandbox) = start_shell(PROGRAM, script);
    kill_process_group(terminal.wait_for("Title").get_foreground_job(), Signal::STOP).unwrap();
    terminal.wait_for("suspended").send("\r").wait_for("Title");
    assert_eq!(terminal.send("A").finish().code(), Some(65));
}

#[test]
fn a_program_with_the_screen_stops_again_in_the_background() {
    let script =
        "\"$0\" run test.bas; bg >/dev/null; wait %1; echo suspended; read line; fg >/dev/null";
    let (mut terminal, _sandbox) = start_shell(PROGRAM, script);
    check_resume(terminal.wait_for("Title").send("\x1A"), "Title");
    assert_eq!(terminal.send("A").finish().code(), Some(65));
}

#[test]
fn a_suspended_job_can_be_terminated() {
    for arguments in ["run test.bas", "test.bas"] {
        let script = format!("\"$0\" {arguments}; kill %1; bg >/dev/null; wait %1; echo status $?");
        let (mut terminal, _sandbox) = start_shell(PROGRAM, &script);
        kill_process_group(terminal.wait_for("Title").get_foreground_job(), Signal::TSTP).unwrap();
        terminal.finish();
        let expected = if arguments == "test.bas" { "status 1" } else { "status 143" };
        assert!(terminal.text().ends_with(expected), "{}", terminal.text());
    }
}

#[test]
fn the_ide_suspends_and_resumes() {
    let (mut terminal, _sandbox) = start_job("'Title", "test.bas");
    kill_process(terminal.wait_for("'Title").get_foreground_job(), Signal::TSTP).unwrap();
    check_resume(&mut terminal, "'Title");
    assert!(terminal.send("\x1Bfx").finish().success());
}

#[test]
fn signals_to_a_parent_reach_the_child_that_has_the_terminal() {
    for (arguments, text) in [("repl", "Ok"), ("run --watch test.bas", "Title")] {
        let (mut terminal, _sandbox) = start_job(PROGRAM, arguments);
        let parent = terminal.wait_for(text).get_foreground_job();
        kill_process(parent, Signal::TSTP).unwrap();
        check_resume(&mut terminal, text);
        kill_process(parent, Signal::USR1).unwrap();
        assert_eq!(terminal.finish().code(), Some(128 + Signal::USR1.as_raw()), "{arguments}");
    }
}

#[test]
fn ctrl_z_suspends_a_parent_and_its_child_once() {
    for (arguments, text) in [("repl", "Ok"), ("run --watch test.bas", "Title")] {
        let (mut terminal, _sandbox) = start_job("CLS: INPUT \"Title\"; a$", arguments);
        check_resume(terminal.wait_for(text).send("\x1A"), text);
        let parent = terminal.send("typed").wait_for("typed").get_foreground_job();
        assert!(terminal.is_raw());
        kill_process(parent, Signal::TERM).unwrap();
        assert_eq!(terminal.finish().code(), Some(143), "{arguments}");
    }
}
