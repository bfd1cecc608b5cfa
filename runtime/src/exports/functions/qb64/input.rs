//! The keyboard, the mouse and the numbered devices.

use qbide_abi::Result;

use crate::exports::shim::export_graphics_functions;
use crate::library::Runtime;
use crate::library::desktop::input;
use crate::value::View;

qbide_abi::qb64_input_functions!(export_graphics_functions {
    KEYHIT = input::take_key_hit;
    KEYDOWN = input::is_key_down;
    KEYCLEAR = input::clear_keys;
    CONSOLE_INPUT = input::poll_console_input;
    CINP = input::take_scan_code;
    IS_CAPS_LOCK_ON = |runtime| input::is_lock_on(runtime, 0x40);
    IS_NUM_LOCK_ON = |runtime| input::is_lock_on(runtime, 0x20);
    IS_SCROLL_LOCK_ON = |runtime| input::is_lock_on(runtime, 0x10);
    SET_LOCK = input::set_lock;

    MOUSEINPUT = |runtime: &mut Runtime| runtime.console.poll_mouse_events().take_mouse_event();
    MOUSE_X = |runtime: &mut Runtime| input::get_mouse_position(runtime).0;
    MOUSE_Y = |runtime: &mut Runtime| input::get_mouse_position(runtime).1;
    MOUSE_BUTTON = input::is_mouse_button_down;
    MOUSE_WHEEL = input::get_mouse_wheel;
    MOUSE_MOVEMENT_X = |runtime: &mut Runtime| f64::from(runtime.console.desktop.devices.mouse.movement.0);
    MOUSE_MOVEMENT_Y = |runtime: &mut Runtime| f64::from(runtime.console.desktop.devices.mouse.movement.1);
    MOUSE_MOVE = input::move_mouse;
    MOUSE_HIDE = input::hide_pointer;
    MOUSE_SHOW = input::show_pointer;
    IS_MOUSE_HIDDEN = |runtime: &mut Runtime| {
        runtime.console.desktop.options.is_pointer_hidden && !runtime.console.desktop.captures_pointer
    };
    IS_MOUSE_DISABLED = |runtime: &mut Runtime| runtime.console.desktop.captures_pointer;

    DEVICE_COUNT = |runtime: &mut Runtime| runtime.console.desktop.devices.controllers.all.len() as i32;
    DEVICE_NAME = |runtime: &mut Runtime, device| Ok(input::get_device(runtime, device)?.name.as_bytes());
    DEVICEINPUT = input::take_device_event;
    LAST_BUTTON = |runtime: &mut Runtime, device| Ok(input::get_device(runtime, device)?.button_count as i32);
    LAST_AXIS = |runtime: &mut Runtime, device| Ok(input::get_device(runtime, device)?.axis_count as i32);
    LAST_WHEEL = |runtime: &mut Runtime, device| Ok(input::get_device(runtime, device)?.wheel_count as i32);
    DEVICE_BUTTON = input::is_button_down;
    DEVICE_BUTTON_CHANGE = input::get_button_change;
    DEVICE_AXIS = input::get_axis;
    DEVICE_WHEEL = input::get_wheel;
});
