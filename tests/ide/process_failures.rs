//! A program's process that dies, hangs or talks nonsense, and one whose IDE dies.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::Sandbox;
use crate::session::{Session, open_source, wait_until};

/// Runs a program that ends in `rest`, and gives its process.
fn started(rest: &str) -> (Sandbox, Session, Pid) {
    let (sandbox, ide) =
        open_source(format!("SHELL \"echo $PPID > pid\": PRINT \"be\"; \"gun\"\n{rest}\n"));
    ide.send_keys("'unsaved\n{f5}").wait_for_text("begun");
    let pid = fs::read_to_string(sandbox.path("pid")).unwrap().trim().parse().unwrap();
    (sandbox, ide, Pid::from_raw(pid).unwrap())
}

fn is_gone(pid: Pid) -> bool {
    let status = fs::read_to_string(format!("/proc/{pid}/status"));
    status.ok().is_none_or(|status| status.contains("(zombie)"))
}

#[test]
fn the_death_of_a_paused_program_is_told_and_costs_no_text() {
    let (_sandbox, ide, pid) = started("STOP: PRINT");
    ide.wait_for_text(" Paused <");
    kill_process(pid, Signal::KILL).unwrap();
    ide.wait_for_text("died of SIGKILL")
        .wait_for_top_lines("'unsaved")
        .send_keys("{f6}PRINT 6 * 7\n")
        .wait_for_text(" 42");
}

#[test]
fn a_program_that_hangs_is_named_and_can_be_ended() {
    let (_sandbox, ide, pid) = started("STOP: PRINT");
    ide.wait_for_text(" Paused <");
    kill_process(pid, Signal::STOP).unwrap();
    ide.send_keys("{f8}")
        .wait_for_text("=Pause>")
        .send_keys("{ctrl+c}")
        .wait_for_text("does not answer");
    ide.send_keys("{ctrl+c}").wait_for_text("stopped").wait_for_top_lines("'unsaved");
}

#[test]
fn a_program_that_floods_its_channel_is_ended() {
    let flood =
        "DECLARE FUNCTION Send& LIB \"libc.so.6\" ALIAS \"write\" (BYVAL to1&, s$, BYVAL n&)
SLEEP: DO: FOR fd& = 3 TO 99: n& = Send&(fd&, STRING$(999, 255), 999): NEXT: LOOP";
    let (_sandbox, ide, pid) = started(flood);
    ide.send_keys(" ")
        .wait_for_text("has been ended")
        .send_keys("{esc}")
        .wait_for_top_lines("'unsaved");
    wait_until("the program to end", || is_gone(pid));
}

#[test]
fn no_program_outlives_a_killed_ide() {
    for (rest, state) in
        [("DO: LOOP", "running"), ("STOP: PRINT", "paused"), ("END", "exit status")]
    {
        let (_sandbox, ide, pid) = started(rest);
        ide.wait_for_text(state);
        drop(ide);
        wait_until("the program to end", || is_gone(pid));
    }
}

#[test]
fn what_a_paused_program_has_written_reaches_its_file() {
    let (sandbox, ide, _) =
        started("OPEN \"log\" FOR APPEND AS 1: PRINT #1, \"kept\";: STOP: PRINT");
    ide.wait_for_text(" Paused <").send_keys("{ctrl+q}n");
    ide.wait_for_exit();
    assert_eq!(fs::read_to_string(sandbox.path("log")).unwrap(), "kept");
}
