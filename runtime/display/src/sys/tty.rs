//! What this process has changed in its terminal, recorded so that a signal handler can undo it.
//!
//! A stop signal restores the terminal before the process stops. SIGCONT in the foreground applies
//! the changes again and raises SIGWINCH, for a repaint. In the background the terminal stays
//! [suspended](is_suspended): it belongs to another job.
//!
//! The handlers do all of this themselves. Deferring it to the main loop was rejected, because a
//! process that is blocked on a pipe or in C code would then never stop.

use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, Once, PoisonError};

use rustix::event::{PollFlags, Timespec};
use rustix::io::Errno;
use rustix::stdio::{stdin, stdout};
use rustix::termios::{self, OptionalActions, Termios};

use super::output::{is_ready, write_all};
use super::signals;

/// A terminal whose output is stopped must not keep a dying process alive.
const RESTORE_TIMEOUT: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

struct Changes {
    /// The original attributes, and this process's own.
    attributes: Option<(Termios, Termios)>,
    enter_sequence: Vec<u8>,
    leave_sequence: Vec<u8>,
}

static CHANGES: Mutex<Changes> = Mutex::new(Changes {
    attributes: None,
    enter_sequence: Vec::new(),
    leave_sequence: Vec::new(),
});
static IS_SUSPENDED: AtomicBool = AtomicBool::new(false);
static NEEDS_REPAINT: AtomicBool = AtomicBool::new(false);

/// Signals are blocked meanwhile, so a handler never waits for a lock that its own thread holds.
fn lock_changes<T>(body: impl FnOnce(&mut Changes) -> T) -> T {
    signals::run_blocked(|| body(&mut CHANGES.lock().unwrap_or_else(PoisonError::into_inner)))
}

impl Changes {
    fn is_empty(&self) -> bool {
        self.attributes.is_none() && self.leave_sequence.is_empty()
    }

    /// False if a shell has set its own attributes since.
    fn are_attributes_intact(&self) -> bool {
        self.attributes.as_ref().is_none_or(|(_, own)| {
            termios::tcgetattr(stdin()).is_ok_and(|current| current.local_modes == own.local_modes)
        })
    }

    fn restore_attributes(&self) {
        if let Some((original, _)) = &self.attributes
            && (!is_in_background() || self.are_attributes_intact())
        {
            apply_attributes(original);
        }
    }

    fn suspend(&self) {
        if self.is_empty() || IS_SUSPENDED.swap(true, SeqCst) {
            return;
        }
        if !self.leave_sequence.is_empty()
            && is_ready(stdout(), PollFlags::OUT, Some(&RESTORE_TIMEOUT))
        {
            let _ = rustix::io::write(stdout(), &self.leave_sequence);
        }
        self.restore_attributes();
    }

    fn resume(&self) {
        if is_in_background() || !IS_SUSPENDED.swap(false, SeqCst) {
            return;
        }
        self.attributes.iter().for_each(|(_, own)| apply_attributes(own));
        if !self.enter_sequence.is_empty() {
            let _ = rustix::io::write(stdout(), &self.enter_sequence);
        }
        request_repaint();
    }
}

/// Whether another job has the terminal.
pub fn is_in_background() -> bool {
    let foreground = termios::tcgetpgrp(stdin()).or_else(|_| termios::tcgetpgrp(stdout()));
    foreground.is_ok_and(|group| group != rustix::process::getpgrp())
}

/// Whether the changes are undone for now, so that the terminal must be neither read nor painted.
pub fn is_suspended() -> bool {
    IS_SUSPENDED.load(SeqCst)
}

/// Whether the screen's contents were lost since the last call.
pub fn take_repaint_request() -> bool {
    NEEDS_REPAINT.swap(false, SeqCst)
}

fn request_repaint() {
    NEEDS_REPAINT.store(true, SeqCst);
    // Unlike `raise`, this reaches a thread that does not block the signal.
    let _ =
        rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::WINCH);
}

/// Keeps a background job stopped until it is in the foreground, and then resumes. Returns false
/// if `is_terminating` holds when it is continued, as after `kill %1`, or if it cannot get there.
pub fn wait_for_foreground(is_terminating: impl Fn() -> bool) -> bool {
    install_handlers();
    while is_in_background() {
        if is_terminating() {
            return false;
        }
        // This raises SIGTTOU. It succeeds if that is ignored, and fails with EIO in an orphaned
        // process group.
        match termios::tcdrain(if termios::isatty(stdin()) { stdin() } else { stdout() }) {
            Ok(()) => break,
            Err(Errno::INTR) => {}
            Err(_) => return false,
        }
    }
    resume();
    !is_suspended()
}

/// Applies `own` to standard input until [`reset_attributes`].
pub fn set_attributes(original: Termios, own: Termios) {
    install_handlers();
    lock_changes(|changes| {
        if !is_suspended() {
            apply_attributes(&own);
        }
        changes.attributes = Some((original, own));
    });
}

pub fn reset_attributes() {
    lock_changes(|changes| {
        if !is_suspended() {
            changes.restore_attributes();
        }
        changes.attributes = None;
        IS_SUSPENDED.fetch_and(!changes.is_empty(), SeqCst);
    });
}

/// Records the escape sequences that set and reset the modes in use. The caller writes them.
pub fn record_modes(enter_sequence: Vec<u8>, leave_sequence: Vec<u8>) {
    install_handlers();
    lock_changes(|changes| {
        (changes.enter_sequence, changes.leave_sequence) = (enter_sequence, leave_sequence);
        IS_SUSPENDED.fetch_and(!changes.is_empty(), SeqCst);
    });
}

/// Writes `bytes` with no suspension in the middle, or drops them while suspended.
pub fn write(bytes: &[u8]) -> qbide_abi::Result<()> {
    lock_changes(|_| if is_suspended() { Ok(()) } else { write_all(bytes) })
}

/// Undoes the changes, until [`resume`]. A signal handler may call this.
pub fn suspend() {
    lock_changes(|changes| changes.suspend());
}

/// Applies the changes again, unless the process is in the background.
pub fn resume() {
    lock_changes(|changes| changes.resume());
}

/// Undoes the changes and stops the whole job, as Ctrl+Z does. Returns when it is continued.
pub fn stop_process_group() {
    suspend();
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
    // SIGTSTP may be ignored, and then no handler has done this.
    resume();
}

pub(super) fn apply_attributes(attributes: &Termios) {
    // This fails only when the terminal has hung up.
    let _ =
        rustix::io::retry_on_intr(|| termios::tcsetattr(stdin(), OptionalActions::Now, attributes));
}

fn install_handlers() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let signals = signals::STOP_SIGNALS.into_iter().chain([libc::SIGCONT]);
        for signal in signals.filter(|&signal| signals::has_default_action(signal)) {
            // Without SA_RESTART, `wait_for_foreground` regains control after each SIGTTOU.
            let flags = if signal == libc::SIGTTOU { 0 } else { libc::SA_RESTART };
            let mask = signals::make_full_set();
            // SAFETY: the handler only makes system calls, under a lock that its thread cannot hold.
            unsafe { signals::set_handler(signal, on_job_control, flags, mask) };
        }
    });
}

extern "C" fn on_job_control(signal: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the pointer is to this thread's `errno`.
    let errno = unsafe { *libc::__errno_location() };
    if signal == libc::SIGCONT {
        // SIGSTOP cannot be caught, so the shell may have had the terminal without a handler
        // running.
        lock_changes(|changes| {
            if is_in_background() || !changes.are_attributes_intact() {
                changes.suspend();
            }
        });
    } else {
        suspend();
        // The kernel discards this in an orphaned process group, and then no SIGCONT follows.
        signals::raise_default(signal);
    }
    resume();
    request_repaint();
    // SAFETY: as above.
    unsafe { *libc::__errno_location() = errno };
}
