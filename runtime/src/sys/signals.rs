//! Installing signal handlers and generating signals. What the IDE needs too is in
//! [`qbide_display::sys::signals`].

use std::ffi::c_int;
use std::os::fd::RawFd;
use std::time::Duration;
use std::{mem, ptr};

pub use libc::{
    SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGIO, SIGPIPE, SIGSEGV, SIGUSR1, SIGXFSZ,
};
use qbide_display::sys::signals::{self as raw, list_termination_signals, make_set};

use super::signal_context::{SignalContext, SignalInfo};

pub type Signal = c_int;
pub type Handler = extern "C" fn(Signal, SignalInfo<'_>, SignalContext<'_>);

/// What a handler blocks while it runs, and what happens to a system call that it interrupts.
#[derive(Clone, Copy)]
pub enum HandlerMode {
    /// Blocks nothing, so the handler can be re-entered. System calls fail with `EINTR`.
    Reentrant,
    /// Blocks its own signal. System calls fail with `EINTR`.
    Interrupting,
    /// Also blocks SIGPIPE and every termination signal.
    Exclusive,
    /// Blocks its own signal. System calls restart.
    Restarting,
}

/// # Safety
/// `handler` must be sound wherever `signal` can interrupt the process.
pub unsafe fn set_handler(signal: Signal, handler: Handler, mode: HandlerMode) {
    let (flags, mask) = match mode {
        HandlerMode::Reentrant => (libc::SA_NODEFER, make_set([])),
        HandlerMode::Interrupting => (0, make_set([])),
        HandlerMode::Exclusive => (0, make_set(list_termination_signals().chain([SIGPIPE]))),
        HandlerMode::Restarting => (libc::SA_RESTART, make_set([])),
    };
    // SAFETY: the two types are ABI-compatible, as both wrappers are transparent pointers.
    unsafe {
        raw::set_handler(signal, mem::transmute::<Handler, raw::Handler>(handler), flags, mask)
    }
}

pub fn ignore_signal(signal: Signal) {
    // SAFETY: no handler is installed.
    unsafe { libc::signal(signal, libc::SIG_IGN) };
}

/// Async-signal-safe.
pub fn restore_default_action(signal: Signal) {
    // SAFETY: no handler is installed.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

/// Sends `signal` to this thread. Async-signal-safe.
pub fn raise_signal(signal: Signal) {
    // SAFETY: `raise` has no preconditions.
    unsafe { libc::raise(signal) };
}

/// Sends `signal` to this process once per `period`, until it exits. Async-signal-safe.
pub fn repeat_signal(signal: Signal, period: Duration) {
    let period = to_timespec(period);
    let schedule = libc::itimerspec { it_interval: period, it_value: period };
    // SAFETY: with SIGEV_SIGNAL both calls are plain system calls, on valid arguments.
    unsafe {
        let (mut event, mut timer): (libc::sigevent, _) = (mem::zeroed(), ptr::null_mut());
        (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, signal);
        if libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer) == 0 {
            libc::timer_settime(timer, 0, &schedule, ptr::null_mut());
        }
    }
}

pub(super) fn to_timespec(duration: Duration) -> libc::timespec {
    libc::timespec { tv_sec: duration.as_secs() as i64, tv_nsec: duration.subsec_nanos().into() }
}

/// Requests SIGIO for each event on `socket`. An invalid descriptor is ignored.
pub fn enable_io_signal(socket: RawFd) {
    // SAFETY: neither command accesses memory.
    unsafe {
        libc::fcntl(socket, libc::F_SETOWN, libc::getpid());
        libc::fcntl(socket, libc::F_SETFL, libc::O_ASYNC);
    }
}

/// Whether the peer of `socket` has closed it. Async-signal-safe, and leaves `errno` unchanged.
pub fn is_disconnected(socket: RawFd) -> bool {
    let mut request = libc::pollfd { fd: socket, events: libc::POLLRDHUP, revents: 0 };
    // SAFETY: the array has one element.
    unsafe { libc::poll(&mut request, 1, 0) > 0 }
}
