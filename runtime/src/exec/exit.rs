//! The end of a program. A debuggee does not exit: it stops with its variables intact.

use qbide_abi::debugger::StopReason;

use super::instance::with_runtime;
use super::{debuggee, errors};
use crate::console::ExitReason;

/// END, STOP, SYSTEM, or the end of module code. Only the low byte of `status` is kept, as in DOS.
pub fn end_program(status: Option<i32>, is_system: bool) -> ! {
    let status = status.unwrap_or(0) as u8;
    with_runtime(|runtime| runtime.console.finish_program(is_system));
    if !debuggee::is_attached() {
        exit_process(ExitReason::Normal(status));
    }
    match with_runtime(|runtime| runtime.console.files.close_all()) {
        Ok(()) => debuggee::stop_at_end(Some(StopReason::Ended { status, is_system })),
        Err(error) => errors::fail_fatally(&error),
    }
}

/// Flushes the files, restores the terminal and exits.
pub(super) fn exit_process(reason: ExitReason) -> ! {
    with_runtime(|runtime| runtime.console.exit(reason))
}
