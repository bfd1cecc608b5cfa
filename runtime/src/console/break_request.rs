//! Ctrl+C under a debugger, which suspends the program instead of ending it. Every function here is
//! async-signal-safe.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::value::vm_context;

/// The error number by which a runtime function reports that a break interrupted its wait.
pub const BREAK: u8 = 0;

static IS_ATTACHED: AtomicBool = AtomicBool::new(false);
static IS_BREAKING: AtomicBool = AtomicBool::new(false);

pub fn is_attached() -> bool {
    IS_ATTACHED.load(Relaxed)
}

/// Returns the previous state.
pub fn set_attached(is_attached: bool) -> bool {
    IS_ATTACHED.swap(is_attached, Relaxed)
}

/// Makes the running code trap at its next safepoint.
pub fn advance_epoch() {
    vm_context().epoch.fetch_add(1, Relaxed);
}

/// Returns whether a debugger is attached, and so whether the program will pause.
pub fn request_break() -> bool {
    if is_attached() {
        IS_BREAKING.store(true, Relaxed);
        advance_epoch();
    }
    is_attached()
}

/// Whether a wait should end early.
pub fn is_breaking() -> bool {
    IS_BREAKING.load(Relaxed)
}

pub fn take_break() -> bool {
    IS_BREAKING.swap(false, Relaxed)
}
