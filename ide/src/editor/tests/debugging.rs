//! The debugger's timeouts, with the test in the role of the debuggee.

use rustix::process::Signal;

use super::harness::*;
use crate::debugger::{Command, Event, Frame, Location, Pause, PauseReason};
use crate::editor::model::{DebuggeeEffect, RunEvent};

const SOURCE: &str = "a = 1\nb = 2\nc = 3\n";

fn pause_at(sandbox: &Sandbox, line: u32, reason: PauseReason) -> RunEvent {
    let location = Some(Location { file: sandbox.path("a.bas"), line, column: 1 });
    let frames = vec![Frame { name: "a.bas".into(), location }];
    RunEvent::Debugger(Event::Paused(Pause { reason, frames }))
}

fn take_signals(ide: &Harness) -> Vec<Signal> {
    let get_signal = |effect| match effect {
        DebuggeeEffect::Signal(signal) => Some(signal),
        _ => None,
    };
    ide.take_debuggee_effects().into_iter().filter_map(get_signal).collect()
}

fn count_resumes(ide: &Harness) -> usize {
    let is_resume = |it: &_| matches!(it, DebuggeeEffect::Send(Command::Resume(_)));
    ide.take_debuggee_effects().into_iter().filter(is_resume).count()
}

#[test]
fn a_program_that_ignores_a_pause_is_interrupted_and_then_can_be_killed() {
    let (_sandbox, ide) = open_source(SOURCE);
    assert_eq!(take_signals(ide.send_keys("{f5}{ctrl+c}").advance_clock(499)), []);
    assert_eq!(take_signals(ide.advance_clock(1)), [Signal::INT]);
    assert_eq!(
        take_signals(ide.assert_text("does not answer").send_keys("{ctrl+c}")),
        [Signal::KILL]
    );
}

#[test]
fn input_waits_for_a_short_step_and_goes_to_a_long_one() {
    let (sandbox, ide) = open_source(SOURCE);
    ide.send_keys("{f8}").send_run_event(pause_at(&sandbox, 1, PauseReason::Step));
    assert_eq!(count_resumes(ide.send_keys("{f8 2}7").advance_clock(900)), 1);
    assert_eq!(count_resumes(ide.send_run_event(pause_at(&sandbox, 2, PauseReason::Step))), 1);
    let is_typed = |it: &DebuggeeEffect| matches!(it, DebuggeeEffect::Type(bytes) if bytes == b"7");
    assert!(!ide.advance_clock(999).take_debuggee_effects().iter().any(is_typed));
    assert!(ide.advance_clock(1).take_debuggee_effects().iter().any(is_typed));
}

#[test]
fn a_trace_takes_ten_steps_a_second() {
    let (sandbox, ide) = open_source(SOURCE);
    ide.send_keys("{alt+d}t{f5}");
    for line in 1..=3 {
        ide.send_run_event(pause_at(&sandbox, line, PauseReason::Step));
        assert_eq!(count_resumes(ide.advance_clock(99)), 0);
        assert_eq!(count_resumes(ide.advance_clock(1)), 1);
    }
}

#[test]
fn keys_for_a_program_are_dropped_for_a_second_after_it_pauses() {
    let (sandbox, ide) = open_source(SOURCE);
    ide.send_keys("{f5}x").send_run_event(pause_at(&sandbox, 2, PauseReason::Breakpoint));
    ide.advance_clock(900).send_keys("x").advance_clock(300).send_keys("y");
    ide.assert_top_lines("a = 1\nyb = 2");
}

#[test]
fn a_pause_moves_the_cursor_only_once_typing_has_stopped() {
    for (idle_ms, line) in [(1900, 2), (2100, 4)] {
        let (sandbox, ide) = open_source(SOURCE);
        ide.send_keys("{f5}{f6}'one\n").advance_clock(idle_ms);
        ide.send_run_event(pause_at(&sandbox, 3, PauseReason::Breakpoint)).assert_cursor(line, 1);
    }
}

#[test]
fn a_failed_launch_is_reported() {
    let (_sandbox, ide) = open_source(SOURCE);
    ide.send_keys("{f5}").send_run_event(RunEvent::LaunchFailed(anyhow::anyhow!("no terminal")));
    ide.assert_text("could not be started: no terminal")
        .send_keys("\n'")
        .assert_top_lines("'a = 1");
}
