//! Stops the program at its next instruction of generated code, by making that code non-executable.
//!
//! A signal handler can use the runtime only if it interrupted generated code. Resending the signal
//! is not enough: a tight loop around one runtime function is almost always inside that function.
//! Generated code has its own pages, so revoking their execute permission makes the function's
//! return fault. That costs two `mprotect` calls per code range and one SIGSEGV.

use std::ops::Range;

use qbide_abi::BasicError;
use qbide_abi::error::Report;
use qbide_display::sys::signals::get_termination_signal;

use super::exit::exit_process;
use super::instance::with_runtime;
use super::program::try_current_program;
use crate::console::ExitReason;
use crate::sys::memory::{Errno, Protection, align_to_pages, protect_pages};
use crate::sys::tick_timer;

fn iter_code_ranges() -> impl Iterator<Item = Range<usize>> {
    let ranges = try_current_program().into_iter().flat_map(|program| program.code_ranges());
    ranges.filter(|range| !range.is_empty())
}

fn protect_code(protection: Protection) -> Result<(), Errno> {
    // SAFETY: the pages hold only code and stay readable. The fault from running them is handled.
    iter_code_ranges().try_for_each(|code| unsafe { protect_pages(code, protection) })
}

/// Async-signal-safe.
pub fn arm() {
    _ = protect_code(Protection::ReadOnly);
}

/// Whether a SIGSEGV is the fetch of an instruction of generated code.
pub fn is_safepoint_fault(fault_address: usize, instruction_pointer: usize) -> bool {
    fault_address == instruction_pointer
        && iter_code_ranges().any(|code| align_to_pages(code).contains(&instruction_pointer))
}

/// Disarms the safepoint, and does the work that a signal handler deferred.
pub fn service_pending() {
    let disarmed = protect_code(Protection::Executable);
    if let Some(signal) = get_termination_signal() {
        exit_process(ExitReason::Interrupted(signal));
    }
    if let Err(cause) = disarmed {
        let dialect = with_runtime(|runtime| runtime.manifest.dialect);
        exit_process(ExitReason::Failed(Report::new(&build_protection_error(cause), dialect)));
    }
    if tick_timer::is_overdue() {
        with_runtime(|runtime| runtime.console.handle_tick());
    }
}

/// The error to report when code cannot be made executable.
pub fn build_protection_error(cause: Errno) -> BasicError {
    BasicError::FEATURE_UNAVAILABLE.because(format_args!(
        "the system's write-xor-execute policy prevents making the program's code executable: {cause}"
    ))
}
