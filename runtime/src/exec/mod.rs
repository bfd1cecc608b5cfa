//! Execution of generated code: its stacks, dispatch between regions, errors, events and signals.
//!
//! An error handler or an event trap is module code that runs on top of the live frames, so RESUME
//! can continue inside the procedure that failed. Two invariants follow for every Rust frame that
//! generated code runs on top of:
//!
//! - It owns nothing, because frames are discarded by a non-local jump and not by unwinding.
//! - It does not borrow the runtime. See [`instance`].

pub mod arrays;
pub mod debuggee;
pub mod dispatcher;
pub mod errors;
pub mod exit;
mod faults;
pub mod instance;
pub mod loader;
pub mod native;
mod page_fault_safepoint;
pub mod program;
mod signals;
mod state;
pub mod temporary_records;
mod traceback;
pub mod typed_value;
