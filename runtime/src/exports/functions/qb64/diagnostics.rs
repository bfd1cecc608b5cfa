//! QB64's runtime functions for error handlers, assertions and logging.

use qbide_abi::Result;

use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::process::diagnostics;

qbide_abi::qb64_diagnostic_functions!(export_functions {
    PUSH_ERROR_HANDLER = diagnostics::push_error_handler;
    POP_ERROR_HANDLER = diagnostics::pop_error_handler;
    ERROR_LINE = |runtime: &mut Runtime| runtime.errors.location.line as i32;
    INCLUDED_ERROR_LINE = diagnostics::get_included_error_line;
    INCLUDED_ERROR_FILE = diagnostics::get_included_error_file;
    ERROR_MESSAGE = diagnostics::get_error_message;
    FAIL_ASSERTION = diagnostics::fail_assertion;
    LOG_MESSAGE = diagnostics::log_message;
    MIN_LOG_LEVEL = diagnostics::get_min_log_level;
});
