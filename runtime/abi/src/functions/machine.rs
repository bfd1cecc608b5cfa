//! The clock, the keyboard and event traps.

use crate::function::prelude::*;

declare_functions! {
    machine_functions:
    /// Follows a FOR loop that has no body.
    State EMPTY_LOOP(turns: i64) -> ();
    State TIMER() -> f32;
    State TIMER_PRECISE() -> f64;
    State TIMER_COCO() -> f32;
    State SET_TIMER(count: i64) -> Result<()>;
    State DELAY(seconds: f64) -> ();
    State DATE() -> String;
    State TIME() -> String;
    State SET_DATE(text: &[u8]) -> Result<()>;
    State SET_TIME(text: &[u8]) -> Result<()>;
    State SLEEP(seconds: Option<f64>) -> ();

    State INKEY() -> Vec<u8>;
    State STICK(axis: i32) -> Result<i32>;
    State STRIG(button: i32) -> Result<i32>;
    State PEN(what: i32) -> Result<i32>;

    State ON_TIMER(seconds: f64, label: Option<Label>) -> Result<()>;
    State ON_PLAY(notes: i32, label: Option<Label>) -> Result<()>;
    State ON_KEY(number: i32, label: Option<Label>) -> Result<()>;
    State ON_STRIG(button: i32, label: Option<Label>) -> Result<()>;
    State ON_COM(port: i32, label: Option<Label>) -> Result<()>;
    State ON_PEN(label: Option<Label>) -> ();
    State ON_UEVENT(label: Option<Label>) -> ();

    State SWITCH_TIMER(state: i32) -> ();
    State SWITCH_PLAY(state: i32) -> ();
    State SWITCH_KEY(number: i32, state: i32) -> Result<()>;
    State SWITCH_STRIG(button: Option<i32>, state: i32) -> Result<()>;
    State SWITCH_COM(port: i32, state: i32) -> Result<()>;
    State SWITCH_PEN(state: i32) -> ();
    State SWITCH_UEVENT(state: i32) -> ();
    State SET_UEVENT() -> ();
}
