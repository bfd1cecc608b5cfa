//! The keyboard, the mouse and the numbered devices.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_display::window::PointerShape;
use qbide_machine::devices::Controller;

use crate::library::Runtime;

const MOUSE_BUTTON_COUNT: i64 = 8;
/// Added to the scan code of a key that is released.
const RELEASE_OFFSET: i32 = 128;
const POINTER_SHAPES: &[(&[&str], PointerShape)] = &[
    (&["DEFAULT", "ARROW"], PointerShape::Arrow),
    (&["LINK", "HELP", "POINTINGHAND"], PointerShape::Hand),
    (&["TEXT", "IBEAM"], PointerShape::Text),
    (&["CROSSHAIR"], PointerShape::Crosshair),
    (&["VERTICAL", "RESIZENS"], PointerShape::Vertical),
    (&["HORIZONTAL", "RESIZEEW"], PointerShape::Horizontal),
    (&["TOPLEFT_BOTTOMRIGHT", "RESIZENWSE"], PointerShape::BottomRight),
    (&["TOPRIGHT_BOTTOMLEFT", "RESIZENESW"], PointerShape::BottomLeft),
    (&["WAIT"], PointerShape::Wait),
    (&["NOTALLOWED"], PointerShape::Forbidden),
    (&["CYCLE", "MOVE", "RESIZEALL"], PointerShape::Move),
];

/// `_KEYHIT`
#[inline]
pub fn take_key_hit(runtime: &mut Runtime) -> i32 {
    let devices = runtime.console.poll_key_events(|devices| devices.key_hits.is_empty());
    devices.key_hits.pop_front().unwrap_or(0)
}

/// `_KEYDOWN`
#[inline]
pub fn is_key_down(runtime: &mut Runtime, code: i32) -> Result<bool> {
    let code = check_range("a key's code", code, 1..=i32::MAX.into())?;
    Ok(runtime.console.poll_held_keys().is_key_down(code))
}

/// `_KEYCLEAR`. `buffer` is 1 for INKEY$, 2 for `_KEYHIT` and 3 for port 60h.
pub fn clear_keys(runtime: &mut Runtime, buffer: Option<i32>) -> Result<()> {
    let buffer = buffer.map(|it| check_range::<u8>("a keyboard buffer", it, 1..=3)).transpose()?;
    let is_selected = |number| buffer.is_none_or(|buffer| buffer == number);
    let console = &mut runtime.console;
    console.read_pending_input();
    if is_selected(1) {
        console.machine.keyboard.buffer.clear();
    }
    if is_selected(2) {
        console.desktop.devices.key_hits.clear();
        console.desktop.devices.scan_codes.clear();
    }
    if is_selected(3) {
        console.machine.keyboard.clear_port_queue();
    }
    Ok(())
}

/// `_CONSOLEINPUT`: 1 if `_CINP` has a key.
pub fn poll_console_input(runtime: &mut Runtime) -> i32 {
    let devices = runtime.console.poll_key_events(|devices| devices.scan_codes.is_empty());
    i32::from(!devices.scan_codes.is_empty())
}

/// `_CINP`. A release is negative, unless `is_signed` is false.
pub fn take_scan_code(runtime: &mut Runtime, is_signed: Option<bool>) -> i32 {
    poll_console_input(runtime);
    match runtime.console.desktop.devices.scan_codes.pop_front().unwrap_or(0) {
        code @ ..0 if is_signed == Some(false) => RELEASE_OFFSET - code,
        code => code,
    }
}

/// `bit` is the lock's in the BIOS's shift state.
pub fn is_lock_on(runtime: &mut Runtime, bit: i32) -> bool {
    runtime.console.read_lock_state() & bit as u8 != 0
}

/// With no `is_on`, toggles the lock. The desktop's own is not changed.
pub fn set_lock(runtime: &mut Runtime, bit: i32, is_on: Option<bool>) {
    let (state, bit) = (runtime.console.read_lock_state(), bit as u8);
    let is_on = is_on.unwrap_or(state & bit == 0);
    runtime.console.machine.keyboard.set_shift_state(if is_on {
        state | bit
    } else {
        state & !bit
    });
}

/// `_MOUSEX` and `_MOUSEY`: a pixel counted from 0, or on a text screen a cell counted from 1.
#[inline]
pub fn get_mouse_position(runtime: &Runtime) -> (f64, f64) {
    let (size, first) = runtime.console.get_mouse_grid();
    let (x, y) = runtime.console.desktop.devices.mouse.locate(size);
    ((x + first).into(), (y + first).into())
}

/// `_MOUSEBUTTON`
pub fn is_mouse_button_down(runtime: &mut Runtime, number: i32) -> Result<bool> {
    let number: u8 = check_range("a mouse button", number, 1..=MOUSE_BUTTON_COUNT)?;
    Ok(runtime.console.desktop.devices.mouse.buttons >> (number - 1) & 1 == 1)
}

/// `_MOUSEWHEEL`
pub fn get_mouse_wheel(runtime: &mut Runtime, is_horizontal: bool) -> f64 {
    let (right, down) = runtime.console.desktop.devices.mouse.wheel;
    f64::from(if is_horizontal { right } else { down })
}

/// `_MOUSEMOVE`
pub fn move_mouse(runtime: &mut Runtime, x: f64, y: f64) -> Result<()> {
    let position = runtime.console.normalize_mouse_position(x, y);
    if ![position.0, position.1].iter().all(|fraction| (0.0..=1.0).contains(fraction)) {
        let detail = format_args!("({x}, {y}) is not on the screen");
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(detail));
    }
    runtime.console.move_pointer(position);
    Ok(())
}

/// `_MOUSEHIDE`
pub fn hide_pointer(runtime: &mut Runtime, captures: bool) {
    let desktop = &mut runtime.console.desktop;
    (desktop.options.is_pointer_hidden, desktop.captures_pointer) = (true, captures);
}

/// `_MOUSESHOW`
pub fn show_pointer(runtime: &mut Runtime, style: Option<&[u8]>) -> Result<()> {
    let desktop = &mut runtime.console.desktop;
    if let Some(style) = style {
        let is_named = |name: &&str| style.eq_ignore_ascii_case(name.as_bytes());
        let found = POINTER_SHAPES.iter().find(|(names, _)| names.iter().any(is_named));
        let detail = || format!("there is no pointer style \"{}\"", String::from_utf8_lossy(style));
        desktop.options.pointer_shape =
            found.ok_or_else(|| BasicError::ILLEGAL_FUNCTION_CALL.because(detail()))?.1;
    }
    (desktop.options.is_pointer_hidden, desktop.captures_pointer) = (false, false);
    Ok(())
}

/// The index of device `number`, or else of the one that `_DEVICEINPUT` selected.
fn find_device(runtime: &Runtime, number: Option<i32>) -> Result<usize> {
    let controllers = &runtime.console.desktop.devices.controllers;
    let Some(number) = number else {
        let error =
            || BasicError::ILLEGAL_FUNCTION_CALL.because("_DEVICEINPUT has selected no device");
        return controllers.selected.ok_or_else(error);
    };
    to_index("a device's number", Some(number), controllers.all.len())
}

/// Converts a `number` from 1 to `count`, whose default is 1, to an index.
fn to_index(what: &str, number: Option<i32>, count: usize) -> Result<usize> {
    Ok(check_range::<usize>(what, number.unwrap_or(1), 1..=count as i64)? - 1)
}

pub fn get_device(runtime: &Runtime, number: Option<i32>) -> Result<&Controller> {
    Ok(&runtime.console.desktop.devices.controllers.all[find_device(runtime, number)?])
}

/// `_DEVICEINPUT`: -1 if device `number` had an event, or with no `number` the device that had.
pub fn take_device_event(runtime: &mut Runtime, number: Option<i32>) -> Result<i32> {
    let requested = number.map(|_| find_device(runtime, number)).transpose()?;
    if number != Some(1) {
        runtime.console.poll_mouse_events();
    }
    if number != Some(2) {
        runtime.console.poll_held_keys();
    }
    let controllers = &mut runtime.console.desktop.devices.controllers;
    controllers.selected = requested.or_else(|| controllers.find_oldest_event());
    Ok(match controllers.selected {
        Some(index) if controllers.all[index].take_event() => {
            requested.map_or(index as i32 + 1, |_| -1)
        }
        _ => 0,
    })
}

/// Whether button `number` is down after the current event, and whether it was before.
fn read_button(runtime: &Runtime, number: Option<i32>) -> Result<[bool; 2]> {
    let device = get_device(runtime, None)?;
    let index = to_index("a button's number", number, device.button_count)?;
    Ok([&device.current, &device.previous].map(|state| state.is_pressed(index)))
}

/// `_BUTTON`
pub fn is_button_down(runtime: &mut Runtime, number: Option<i32>) -> Result<bool> {
    Ok(read_button(runtime, number)?[0])
}

/// `_BUTTONCHANGE`: -1 for a press and 1 for a release.
pub fn get_button_change(runtime: &mut Runtime, number: Option<i32>) -> Result<i32> {
    let [is_down, was_down] = read_button(runtime, number)?;
    Ok(i32::from(was_down) - i32::from(is_down))
}

/// `_AXIS`
pub fn get_axis(runtime: &mut Runtime, number: Option<i32>) -> Result<f64> {
    let device = get_device(runtime, None)?;
    Ok(device.current.axes[to_index("an axis's number", number, device.axis_count)?].into())
}

/// `_WHEEL`
pub fn get_wheel(runtime: &mut Runtime, number: Option<i32>) -> Result<f64> {
    let device = get_device(runtime, None)?;
    Ok(device.current.wheels[to_index("a wheel's number", number, device.wheel_count)?].into())
}
