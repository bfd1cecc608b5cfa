//! A fatal signal restores the terminal and flushes files, unless it was ignored at start.

use std::fs;

use rustix::process::Signal;

use crate::common::Sandbox;
use crate::common::terminal::Terminal;
use crate::run;

const FATAL_SIGNALS: [Signal; 20] = [
    Signal::HUP,
    Signal::INT,
    Signal::QUIT,
    Signal::ILL,
    Signal::TRAP,
    Signal::ABORT,
    Signal::BUS,
    Signal::FPE,
    Signal::USR1,
    Signal::SEGV,
    Signal::USR2,
    Signal::PIPE,
    Signal::ALARM,
    Signal::TERM,
    Signal::XCPU,
    Signal::VTALARM,
    Signal::PROF,
    Signal::IO,
    Signal::POWER,
    Signal::SYS,
];

fn check_fatal_signal(signal: Signal, last_statement: &str) {
    let (mut terminal, sandbox) = run(&format!(
        "CLS: OPEN \"log\" FOR OUTPUT AS 1: PRINT #1, \"kept\";: PRINT \"Busy\"\n{last_statement}"
    ));
    let status = terminal.wait_for("Busy").signal(signal).finish();
    assert_eq!(status.code(), Some(128 + signal.as_raw()), "{signal:?}");
    assert_eq!(fs::read(sandbox.path("log")).unwrap(), b"kept", "{signal:?}");
}

#[test]
fn each_fatal_signal_ends_a_computing_program_in_order() {
    FATAL_SIGNALS.into_iter().for_each(|signal| check_fatal_signal(signal, "DO: n = n + 0: LOOP"));
}

#[test]
fn each_fatal_signal_ends_a_waiting_program_in_order() {
    FATAL_SIGNALS.into_iter().for_each(|signal| check_fatal_signal(signal, "INPUT n"));
}

#[test]
fn a_real_time_signal_ends_a_program_in_order() {
    // SAFETY: libc reserves only the real-time signals below SIGRTMIN.
    check_fatal_signal(unsafe { Signal::from_raw_unchecked(libc::SIGRTMIN()) }, "INPUT n");
}

#[test]
fn signals_that_are_ignored_at_start_stay_ignored() {
    for (arguments, ready, keys) in
        [("run test.bas", "Number?", "1\r"), ("test.bas", "INPUT", "\x1Bfx")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("test.bas", "CLS: INPUT \"Number\"; n");
        let script = format!("trap '' HUP USR1; exec \"$0\" {arguments}");
        let mut command = sandbox.command("/bin/sh");
        let mut terminal =
            Terminal::start(command.args(["-c", &script, env!("CARGO_BIN_EXE_qbide")]), 80, 25);
        terminal.wait_for(ready).signal(Signal::HUP).signal(Signal::USR1);
        terminal.watch(std::time::Duration::from_millis(200));
        assert!(terminal.send(keys).finish().success(), "{arguments}");
    }
}
