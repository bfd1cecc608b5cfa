//! QB64's runtime functions for timers and other event traps.

use qbide_abi::Result;
use qbide_abi::layout::Label;

use crate::exports::shim::export_functions;
use crate::library::process::timers;
use crate::library::{Runtime, events};

qbide_abi::qb64_timer_functions!(export_functions {
    ROUNDED_TIMER = timers::read_rounded_timer;
    UPTIME = |runtime: &mut Runtime| runtime.console.poll_clock().as_secs_f64();
    GET_TICKS = |runtime: &mut Runtime| runtime.console.poll_clock().as_millis() as i64;
    COMPUTE_DEADLINE = timers::compute_deadline;
    WAIT_FOR_EVENT = timers::wait_for_event;
    ALLOCATE_TIMER = timers::allocate_timer;
    FREE_TIMER = timers::free_timer;
    SET_TIMER_HANDLER = timers::set_timer_handler;
    SET_TIMER_STATE = timers::set_timer_state;
    SET_BUTTON_HANDLER = timers::set_button_handler;
    SET_BUTTON_STATE = timers::set_button_state;
    READ_CONTROLLER = |runtime, selector, _device| events::read_idle_device(runtime, selector, 1023);
    SET_TRAP_ARGUMENT = |runtime: &mut Runtime, argument| runtime.console.machine.events.set_argument(argument);
    TRAP_ARGUMENT = |runtime: &mut Runtime| runtime.console.machine.events.get_running_argument();
});
