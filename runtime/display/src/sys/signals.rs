//! Signal dispositions and masks, as a program, the IDE and the REPL all need them.

use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::{io, mem, ptr};

use libc::{SIG_DFL, SIG_IGN, sigset_t};
pub use libc::{SIGHUP, SIGINT};

pub type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// Fatal signals that a fault in this process raises, and that another process can also send.
pub const FAULT_SIGNALS: [c_int; 7] = {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP]
};

/// The catchable signals that stop a process by default.
pub const STOP_SIGNALS: [c_int; 3] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

/// The other catchable signals that terminate a process by default, according to signal(7), except
/// for SIGPIPE and SIGXFSZ, which report a failed write.
pub fn list_termination_signals() -> impl Iterator<Item = c_int> {
    use libc::{
        SIGALRM, SIGIO, SIGPROF, SIGPWR, SIGQUIT, SIGSTKFLT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM,
        SIGXCPU,
    };
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU]
        .into_iter()
        .chain([SIGIO, SIGPWR, SIGSTKFLT])
        .chain(libc::SIGRTMIN()..=libc::SIGRTMAX())
}

pub fn get_action(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros is a valid action, and a null new action changes nothing.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

/// `nohup` and a shell's `&` start a process with signals ignored, which must stay so.
pub fn is_ignored(signal: c_int) -> bool {
    get_action(signal).sa_sigaction == SIG_IGN
}

pub fn has_default_action(signal: c_int) -> bool {
    get_action(signal).sa_sigaction == SIG_DFL
}

/// # Safety
/// `handler` must be sound wherever `signal` can interrupt the process.
pub unsafe fn set_handler(signal: c_int, handler: Handler, flags: c_int, mask: sigset_t) {
    // SAFETY: the action is valid, and `handler` has the signature that SA_SIGINFO promises.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_flags, action.sa_mask) = (flags | libc::SA_SIGINFO, mask);
        action.sa_sigaction = handler as usize;
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

/// Whether the signal is neither a fault nor this process's own `abort` or `raise`.
///
/// # Safety
/// `info` is the second argument of a handler that is running.
pub unsafe fn is_external(info: *const libc::siginfo_t) -> bool {
    // SAFETY: by the caller's promise. The kernel sets `si_pid` for SI_TKILL.
    unsafe {
        let code = (*info).si_code;
        code <= 0 && !(code == libc::SI_TKILL && (*info).si_pid() == libc::getpid())
    }
}

pub fn make_set(signals: impl IntoIterator<Item = c_int>) -> sigset_t {
    // SAFETY: the set is initialised before it is added to.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        signals.into_iter().for_each(|signal| _ = libc::sigaddset(&mut set, signal));
        set
    }
}

pub fn make_full_set() -> sigset_t {
    let mut set = make_set([]);
    // SAFETY: the set is valid.
    unsafe { libc::sigfillset(&mut set) };
    set
}

/// Runs `body` with this thread's signal mask changed. `how` is SIG_BLOCK or SIG_UNBLOCK.
fn run_with_mask<T>(how: c_int, set: sigset_t, body: impl FnOnce() -> T) -> T {
    let mut previous = set;
    // SAFETY: both sets are valid.
    unsafe { libc::pthread_sigmask(how, &set, &mut previous) };
    let result = body();
    // SAFETY: as above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &previous, ptr::null_mut()) };
    result
}

/// Runs `body` with every signal blocked on this thread. A thread that it spawns inherits that.
pub fn run_blocked<T>(body: impl FnOnce() -> T) -> T {
    run_with_mask(libc::SIG_BLOCK, make_full_set(), body)
}

/// Takes the default action of `signal`, whatever its handler, so that the parent sees the real
/// cause. For a stop signal it returns when the process is continued. Async-signal-safe.
pub fn raise_default(signal: c_int) {
    let action = get_action(signal);
    // SAFETY: the action that is put back is the one that was installed.
    unsafe {
        libc::signal(signal, SIG_DFL);
        // Raised before it is unblocked, so that another pending instance cannot stop the process
        // a second time: SIGCONT discards both.
        libc::raise(signal);
        run_with_mask(libc::SIG_UNBLOCK, make_set([signal]), || ());
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

static TERMINATION_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Records the first request to terminate. Fails with the earlier signal, if there was one.
pub fn record_termination_signal(signal: c_int) -> Result<c_int, c_int> {
    TERMINATION_SIGNAL.compare_exchange(0, signal, Relaxed, Relaxed)
}

/// The signal that asks the program to end, if one has come. Every wait checks this.
pub fn get_termination_signal() -> Option<i32> {
    Some(TERMINATION_SIGNAL.load(Relaxed)).filter(|&signal| signal != 0)
}

/// Starts a thread with every signal blocked, so that the program's thread receives them all.
pub fn spawn<T: Send + 'static>(
    body: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    run_blocked(|| thread::Builder::new().spawn(body))
}
