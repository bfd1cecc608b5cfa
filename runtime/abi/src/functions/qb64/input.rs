//! The keyboard, the mouse and the numbered devices.

use crate::function::prelude::*;

declare_functions! {
    qb64_input_functions:
    State KEYHIT() -> i32;
    State KEYDOWN(code: i32) -> Result<bool>;
    State KEYCLEAR(buffer: Option<i32>) -> Result<()>;
    State CONSOLE_INPUT() -> i32;
    State CINP(signed: Option<bool>) -> i32;
    State IS_CAPS_LOCK_ON() -> bool;
    State IS_NUM_LOCK_ON() -> bool;
    State IS_SCROLL_LOCK_ON() -> bool;
    /// `bit` is the lock's in the BIOS's shift state. With no `on`, it is toggled.
    State SET_LOCK(bit: i32, on: Option<bool>) -> ();

    State MOUSEINPUT() -> bool;
    State MOUSE_X() -> f64;
    State MOUSE_Y() -> f64;
    State MOUSE_BUTTON(number: i32) -> Result<bool>;
    State MOUSE_WHEEL(horizontal: bool) -> f64;
    State MOUSE_MOVEMENT_X() -> f64;
    State MOUSE_MOVEMENT_Y() -> f64;
    State MOUSE_MOVE(x: f64, y: f64) -> Result<()>;
    State MOUSE_HIDE(captures: bool) -> ();
    State MOUSE_SHOW(style: Option<&[u8]>) -> Result<()>;
    State IS_MOUSE_HIDDEN() -> bool;
    State IS_MOUSE_DISABLED() -> bool;

    State DEVICE_COUNT() -> i32;
    State DEVICE_NAME(device: Option<i32>) -> Result<View>;
    State DEVICEINPUT(device: Option<i32>) -> Result<i32>;
    State LAST_BUTTON(device: Option<i32>) -> Result<i32>;
    State LAST_AXIS(device: Option<i32>) -> Result<i32>;
    State LAST_WHEEL(device: Option<i32>) -> Result<i32>;
    State DEVICE_BUTTON(number: Option<i32>) -> Result<bool>;
    State DEVICE_BUTTON_CHANGE(number: Option<i32>) -> Result<i32>;
    State DEVICE_AXIS(number: Option<i32>) -> Result<f64>;
    State DEVICE_WHEEL(number: Option<i32>) -> Result<f64>;
}
