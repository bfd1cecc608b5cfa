//! Calls of C functions.

use crate::function::prelude::*;

declare_functions! {
    native_functions:
    /// Readies [`CALL_C`]. No other library and name have the same `key`.
    State ENTER_C(key: i64, library: Option<&[u8]>, name: &[u8]) -> Result<()>;
    State LEAVE_C() -> Result<()>;
    State C_TEXT(pointer: i64) -> Result<View>;
    /// Room for a number that is passed by address, and is no variable's.
    State C_TEMPORARY() -> Result<i64>;
}

/// Takes the C function's own arguments, and gives its result.
pub static CALL_C: RuntimeFunction = RuntimeFunction {
    symbol: "qb_CALL_C",
    effects: Effects::State,
    parameters: &[],
    result: None,
    can_fail: false,
};
