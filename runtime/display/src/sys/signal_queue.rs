//! Signals delivered to a thread through a pipe, for the IDE, the REPL and `--watch`.
//!
//! signal-hook's iterator refuses the fault signals, and cannot tell who sent one.

use std::ffi::{c_int, c_void};
use std::io;
use std::os::fd::OwnedFd;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use super::signals::{self, FAULT_SIGNALS};
use super::tty;

/// A child in an orphaned process group never stops.
const CHILD_STOP_TIMEOUT: Duration = Duration::from_secs(1);

static WRITER: OnceLock<OwnedFd> = OnceLock::new();

pub struct SignalQueue(OwnedFd);

impl SignalQueue {
    /// Catches the fatal signals and `others`, except for those that are ignored. A real fault
    /// is not queued: it restores the terminal and stays fatal. A process has one queue.
    pub fn open(others: &[c_int]) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        WRITER.set(writer.into()).map_err(|_| io::Error::other("the signal queue is open"))?;
        let all = signals::list_termination_signals().chain(FAULT_SIGNALS);
        for signal in all.chain(others.iter().copied()).filter(|&it| !signals::is_ignored(it)) {
            let flags = libc::SA_RESTART | libc::SA_ONSTACK;
            // SAFETY: the handler is async-signal-safe.
            unsafe { signals::set_handler(signal, on_signal, flags, signals::make_full_set()) };
        }
        Ok(Self(reader.into()))
    }

    /// The next signal, or `None` after `timeout`.
    pub fn receive(&self, timeout: Option<Duration>) -> Option<c_int> {
        let (timeout, mut signal) = (timeout.and_then(|it| Timespec::try_from(it).ok()), [0]);
        let mut files = [PollFd::new(&self.0, PollFlags::IN)];
        (retry_on_intr(|| poll(&mut files, timeout.as_ref())) == Ok(1)
            && rustix::io::read(&self.0, &mut signal) == Ok(1))
        .then_some(signal[0].into())
    }
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: this is a handler.
    if FAULT_SIGNALS.contains(&signal) && !unsafe { signals::is_external(info) } {
        tty::suspend();
        signals::raise_default(signal);
    }
    // rustix makes the system call itself, which leaves `errno` alone.
    let _ = WRITER.get().map(|writer| rustix::io::write(writer, &[signal as u8]));
}

/// Handles SIGTSTP: stops `child`, then this process, and continues `child` afterwards. The shell
/// takes the terminal as soon as this process stops, so `child` must have restored it by then.
pub fn suspend_with_child(child: Option<Pid>) {
    let signal_child = |signal| child.is_some_and(|child| kill_process(child, signal).is_ok());
    if let Some(child) = child.filter(|_| signal_child(Signal::TSTP)) {
        let changes = WaitIdOptions::STOPPED | WaitIdOptions::EXITED;
        let options = changes | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let deadline = Instant::now() + CHILD_STOP_TIMEOUT;
        while matches!(waitid(WaitId::Pid(child), options), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
    signals::raise_default(libc::SIGTSTP);
    signal_child(Signal::CONT);
}
