//! Start-up, dispatch between regions, error handlers, event traps and the debuggee.

use qbide_abi::Result;
use qbide_abi::decimal::Number;
use qbide_abi::layout::Label;

use crate::exec::debuggee::{frames, watches};
use crate::exec::{debuggee, dispatcher, errors, program};
use crate::exports::shim::export_functions;
use crate::sys::trampolines::define_preserving_wrapper;
use crate::value::{Array, RawBytes, View};

qbide_abi::flow_functions!(export_functions {
    START = |data, code, labels, tables| {
        let start_address = START::shim as *const () as usize;
        // SAFETY: only a program's `main` calls this.
        unsafe { program::run(data as *mut _, code as usize, labels as *const _, tables, start_address) }
    };
    RUN_REGIONS = dispatcher::run_procedure;
    POLL = dispatcher::poll_events;
    RAISE = |return_address, frame| {
        errors::raise_at(return_address as usize - 1, frame as usize);
    };
    RETURN_TO = dispatcher::return_to;
    RESTART = dispatcher::restart;
    CLEAR_VARIABLES = program::clear_variables;
    ON_ERROR = errors::set_handler;
    RESUME = errors::resume;
    RESUME_AT = errors::resume_at;
    FINISH = errors::finish_module;
    CALL_JIT = frames::call_procedure;
    WATCH_INTEGER = |runtime, value| watches::record_number(runtime, Number::Integer(value));
    WATCH_SINGLE = |runtime, value| watches::record_number(runtime, Number::Single(value));
    WATCH_DOUBLE = |runtime, value| watches::record_number(runtime, Number::Double(value));
    WATCH_TEXT = watches::record_string;
    WATCH_BOUNDS = watches::record_bounds;
    STOP_IF = debuggee::stop_if;
});

define_preserving_wrapper!(poll_preserving = POLL);
define_preserving_wrapper!(raise_preserving = RAISE, pass_call_site);
