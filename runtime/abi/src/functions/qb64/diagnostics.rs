//! QB64's runtime functions for error handlers, assertions and logging.

use crate::function::prelude::*;

declare_functions! {
    qb64_diagnostic_functions:
    State PUSH_ERROR_HANDLER() -> ();
    State POP_ERROR_HANDLER() -> ();
    State ERROR_LINE() -> i32;
    State INCLUDED_ERROR_LINE() -> i32;
    State INCLUDED_ERROR_FILE() -> String;
    State ERROR_MESSAGE(number: Option<i32>) -> String;
    State FAIL_ASSERTION(message: Option<&[u8]>) -> Result<()>;
    State LOG_MESSAGE(message: &[u8], level: i32) -> ();
    State MIN_LOG_LEVEL() -> i32;
}
