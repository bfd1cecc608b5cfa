//! What each iteration of a loop reports to the throttle.

use crate::exports::shim::export_functions;
use crate::library::Runtime;

qbide_abi::throttle_functions!(export_functions {
    WAIT_ITERATION = |runtime: &mut Runtime, is_for_input| runtime.console.pace_wait(is_for_input);
    COUNTED_WAIT_ITERATION = |runtime: &mut Runtime| runtime.console.pace_counted_wait();
    FRAME_ITERATION = |runtime: &mut Runtime, is_game, is_counted| runtime.console.pace_frame(is_game, is_counted);
    COMPUTATION_ITERATION = |runtime: &mut Runtime| runtime.console.service_pending();
});
