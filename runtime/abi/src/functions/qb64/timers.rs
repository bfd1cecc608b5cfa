//! QB64's runtime functions for timers and other event traps.

use crate::function::prelude::*;

declare_functions! {
    qb64_timer_functions:
    State ROUNDED_TIMER(accuracy: f64) -> Result<f64>;
    State UPTIME() -> f64;
    /// `GetTicks` of QB64's own runtime: `UPTIME` in milliseconds.
    State GET_TICKS() -> i64;
    /// The value that `UPTIME` will have after `seconds`.
    State COMPUTE_DEADLINE(seconds: f64) -> Result<f64>;
    /// Returns true if an event trap is due before `deadline`, which is a value of `UPTIME`.
    State WAIT_FOR_EVENT(deadline: f64) -> bool;
    State ALLOCATE_TIMER() -> Result<i32>;
    State FREE_TIMER(timer: i32) -> Result<()>;
    State SET_TIMER_HANDLER(timer: Option<i32>, seconds: f64, label: Option<Label>) -> Result<()>;
    State SET_TIMER_STATE(timer: Option<i32>, state: i32) -> Result<()>;
    State SET_BUTTON_HANDLER(button: i32, device: Option<i32>, label: Option<Label>) -> Result<()>;
    State SET_BUTTON_STATE(button: i32, device: Option<i32>, state: i32) -> Result<()>;
    State READ_CONTROLLER(selector: i32, device: Option<i32>) -> Result<i32>;
    /// Stores the argument of the SUB of the trap that was last given a handler.
    State SET_TRAP_ARGUMENT(argument: i64) -> ();
    /// That of the innermost running trap.
    State TRAP_ARGUMENT() -> i64;
}
