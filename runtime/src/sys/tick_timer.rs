//! A one-shot SIGALRM timer, rearmed about 60 times a second, that keeps the screen, the keyboard
//! and event traps serviced while a program computes.
//!
//! Generated loops do not poll. The `exec` layer registers the handler, which either services the
//! console at once or marks the tick as overdue. A thread was rejected because every PRINT and PSET
//! would then have to take a lock. A program that never calls [`start`] makes no system call here.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Once, OnceLock};
use std::time::Duration;
use std::{mem, ptr};

use rustix::time::{ClockId, clock_gettime};

use super::signals::{self, Handler, HandlerMode, to_timespec};

const PERIOD: Duration = Duration::from_millis(16);

static HANDLER: OnceLock<Handler> = OnceLock::new();
static IS_RUNNING: AtomicBool = AtomicBool::new(false);
static IS_ARMED: AtomicBool = AtomicBool::new(false);
static IS_PAUSED: AtomicBool = AtomicBool::new(false);
static IS_OVERDUE: AtomicBool = AtomicBool::new(false);
/// The timer that [`switch_to_cpu_time`] created.
static CPU_TIMER: OnceLock<usize> = OnceLock::new();

/// Sets the handler that [`start`] installs. It must call [`acknowledge_tick`] for each expiry.
///
/// # Safety
/// `handler` must be sound wherever SIGALRM can interrupt the process.
pub unsafe fn register_handler(handler: Handler) {
    _ = HANDLER.set(handler);
}

/// Starts the timer, unless it is running or has no handler.
pub fn start() {
    static START: Once = Once::new();
    START.call_once(|| {
        let Some(&handler) = HANDLER.get() else { return };
        // SAFETY: guaranteed by the caller of `register_handler`.
        unsafe { signals::set_handler(libc::SIGALRM, handler, HandlerMode::Restarting) };
        IS_RUNNING.store(true, Relaxed);
        arm();
    });
}

#[inline(always)]
pub fn is_running() -> bool {
    IS_RUNNING.load(Relaxed)
}

/// Makes the timer count only this thread's CPU time. C code does not call [`run_paused`], so a
/// wall-clock timer would interrupt its `usleep` or `poll`.
pub fn switch_to_cpu_time() {
    // SAFETY: the arguments are valid, and a time of zero disarms the wall-clock timer.
    unsafe {
        let (mut event, mut timer): (libc::sigevent, _) = (mem::zeroed(), ptr::null_mut());
        (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, libc::SIGALRM);
        event.sigev_notify_thread_id = libc::gettid();
        if libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut timer) == 0 {
            CPU_TIMER.get_or_init(|| timer.expose_provenance());
            libc::setitimer(libc::ITIMER_REAL, &mem::zeroed(), ptr::null_mut());
        }
    }
    if is_running() {
        arm();
    }
}

/// A value that changes with each tick of the kernel's clock. It costs no system call.
#[inline]
pub fn read_coarse_clock() -> i64 {
    let time = clock_gettime(ClockId::MonotonicCoarse);
    time.tv_sec << 32 | time.tv_nsec
}

/// Records that the timer has expired. Returns false during [`run_paused`], when the tick is dropped.
pub fn acknowledge_tick() -> bool {
    IS_ARMED.store(false, Relaxed);
    !IS_PAUSED.load(Relaxed)
}

/// Marks the tick as overdue and rearms the timer. Async-signal-safe.
pub fn defer_tick() {
    IS_OVERDUE.store(true, Relaxed);
    arm();
}

/// Whether a tick was deferred and has not been serviced since.
#[inline(always)]
pub fn is_overdue() -> bool {
    IS_OVERDUE.load(Relaxed)
}

/// Records that a tick has been serviced, and rearms the timer.
pub fn finish_tick() {
    if is_running() {
        arm();
    }
    IS_OVERDUE.store(false, Relaxed);
}

/// Runs a call that may block. The timer is not rearmed meanwhile, so an idle program stays asleep.
pub fn run_paused<T>(call: impl FnOnce() -> T) -> T {
    IS_PAUSED.store(true, Relaxed);
    let result = call();
    IS_PAUSED.store(false, Relaxed);
    if is_running() && !IS_ARMED.load(Relaxed) {
        arm();
    }
    result
}

fn arm() {
    IS_ARMED.store(true, Relaxed);
    if let Some(&timer) = CPU_TIMER.get() {
        let [it_interval, it_value] = [Duration::ZERO, PERIOD].map(to_timespec);
        let one_shot = libc::itimerspec { it_interval, it_value };
        // SAFETY: the timer exists, and the handler is installed.
        unsafe { libc::timer_settime(timer as libc::timer_t, 0, &one_shot, ptr::null_mut()) };
        return;
    }
    let [it_interval, it_value] =
        [0, PERIOD.subsec_micros().into()].map(|tv_usec| libc::timeval { tv_sec: 0, tv_usec });
    let one_shot = libc::itimerval { it_interval, it_value };
    // SAFETY: the argument is valid, and the handler is installed.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &one_shot, ptr::null_mut()) };
}
