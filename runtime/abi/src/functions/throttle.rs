//! What each iteration of a loop reports to the throttle, by the class that the compiler gave it.

use crate::function::prelude::*;

declare_functions! {
    throttle_functions:
    /// `is_for_input` says that only the keyboard or the mouse can end the wait.
    State WAIT_ITERATION(is_for_input: bool) -> ();
    State COUNTED_WAIT_ITERATION() -> ();
    State FRAME_ITERATION(is_game: bool, is_counted: bool) -> ();
    /// Only in code that was compiled for a named machine.
    State COMPUTATION_ITERATION() -> ();
}
