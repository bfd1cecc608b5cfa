//! Starting, jumping between regions, error handlers and event traps.

use crate::function::prelude::*;

declare_functions! {
    flow_functions:
    /// Runs the program. The arguments are the addresses of its data, its code and its labels,
    /// the first of which is where it starts, and its encoded [`Program`](crate::tables::Program).
    Reentrant START(data: i64, code: i64, labels: i64, program: View) -> ();
    /// Runs a procedure's regions, from `label` until it ends.
    Reentrant RUN_REGIONS(frame: i64, label: Label) -> Result<()>;
    Reentrant POLL() -> ();
    /// A check has failed where RESUME can go on. The arguments are its address and its frame.
    Reentrant RAISE(return_address: i64, frame: i64) -> ();
    /// RETURN with a label: pops one GOSUB, after which compiled code jumps.
    Reentrant RETURN_TO(label: Label) -> Result<()>;
    Reentrant RESTART(label: Label) -> ();
    Reentrant CLEAR_VARIABLES() -> ();
    Reentrant ON_ERROR(handler: Option<Label>) -> ();
    Reentrant RESUME(next: bool) -> Result<()>;
    Reentrant RESUME_AT(label: Label) -> Result<()>;
    /// Module code has run out of statements.
    Reentrant FINISH() -> Result<()>;
    /// A call in code that was added to a live program. The length of `given` counts addresses.
    Reentrant CALL_JIT(procedure: i64, start: Label, given: RawBytes) -> Result<()>;
    /// These give a watch's value to the debugger.
    State WATCH_INTEGER(value: i64) -> ();
    State WATCH_SINGLE(value: f32) -> ();
    State WATCH_DOUBLE(value: f64) -> ();
    State WATCH_TEXT(value: &[u8]) -> ();
    Reentrant WATCH_BOUNDS(array: Array) -> ();
    Reentrant STOP_IF(holds: bool) -> ();
}
