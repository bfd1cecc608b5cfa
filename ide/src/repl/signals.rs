//! Forwards the REPL's signals to its debuggee, which has the terminal and must restore it before
//! the shell sees the REPL stop or exit.

use std::ffi::c_int;
use std::sync::{Arc, Mutex, OnceLock};
use std::{io, thread};

use qbide_display::sys::signal_queue::{SignalQueue, suspend_with_child};
use rustix::process::Signal;

use crate::debugger::Process;

static DEBUGGEE: Mutex<Option<Arc<Process>>> = Mutex::new(None);
static FATAL_SIGNAL: OnceLock<c_int> = OnceLock::new();

/// From now on a fatal signal ends the debuggee, and [`get_exit_status`] reports it.
pub fn start_forwarding() -> io::Result<()> {
    let queue = SignalQueue::open(&[libc::SIGTSTP])?;
    thread::spawn(move || {
        while let Some(signal) = queue.receive(None) {
            match signal {
                // Ctrl+C and Ctrl+\ reach both processes, and are meant for the debuggee.
                libc::SIGINT | libc::SIGQUIT => {}
                libc::SIGTSTP => suspend_with_child(get_debuggee().map(|it| it.id())),
                _ => {
                    FATAL_SIGNAL.get_or_init(|| signal);
                    terminate_debuggee();
                }
            }
        }
    });
    Ok(())
}

pub fn set_debuggee(process: Option<Arc<Process>>) {
    *DEBUGGEE.lock().unwrap() = process;
    if FATAL_SIGNAL.get().is_some() {
        terminate_debuggee();
    }
}

fn get_debuggee() -> Option<Arc<Process>> {
    DEBUGGEE.lock().unwrap().clone()
}

/// The status to exit with once the debuggee has ended, if a fatal signal was received.
pub fn get_exit_status() -> Option<u8> {
    FATAL_SIGNAL.get().map(|&signal| 128 + signal as u8)
}

/// SIGPIPE is the one signal that a program handles even if it was ignored at start.
fn terminate_debuggee() {
    get_debuggee().inspect(|process| process.signal(Signal::PIPE));
}
