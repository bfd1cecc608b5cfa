//! The JIT compiler behind the debugger, the Immediate window and edit and continue.
//!
//! A [`Process`] is the state of the debuggee, and lasts as long as it does. A [`Version`] is one
//! revision of its source: it compiles fragments on demand, also for immediate statements and
//! watches. Both only queue [commands](qbide_abi::debugger::DebuggerCommand); sending them, and
//! deciding where to pause, are for the caller.

mod aot_debug_info;
mod call_stack;
mod edit;
mod immediate;
mod process;
mod statements;
mod storage;
mod version;
mod watch;

pub use self::aot_debug_info::AotDebugInfo;
pub use self::call_stack::{Call, HANDLER};
pub use self::edit::{Edit, Refusal};
pub use self::process::{JIT_CAPACITY, Process};
pub use self::version::{OutOfAddressSpace, Storage, Version};
pub use self::watch::WatchItem;

/// An error in an immediate statement or a watch, as one line.
pub fn format_error(error: &crate::diagnostic::Diagnostic) -> String {
    let parts = [Some(&error.message), error.detail.as_ref()];
    Vec::from_iter(parts.into_iter().flatten().map(String::as_str)).join(": ")
}
