//! The frame rate and the window.

use std::ops::RangeInclusive;
use std::time::Duration;

use qbide_abi::{BasicError, Result};
use qbide_display::window::{Filter, FullScreen, ICON_SIZE, Position};

use crate::console::AllowedFullScreen;
use crate::library::Runtime;
use crate::library::graphics::images::get_machine;

/// In frames a second.
const LIMIT_RANGE: RangeInclusive<f64> = 1.0 / 60.0..=f64::INFINITY;
const FPS_RANGE: RangeInclusive<f64> = 1.0..=f64::INFINITY;
/// The X protocol has 16 bits for a coordinate.
const MAX_COORDINATE: i32 = i16::MAX as i32;

fn check_number(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
    let error =
        || BasicError::ILLEGAL_FUNCTION_CALL.because(format_args!("{what} cannot be {value}"));
    Some(value).filter(|value| range.contains(value)).ok_or_else(error)
}

/// `_LIMIT`: the time, in seconds on the program's clock, until which it waits.
pub fn schedule_frame(runtime: &mut Runtime, rate: f64) -> Result<f64> {
    let period = Duration::from_secs_f64(1.0 / check_number("a frame rate", rate, LIMIT_RANGE)?);
    Ok(runtime.console.schedule_frame(period).as_secs_f64())
}

/// `_FPS`. No `rate` is `_AUTO`.
pub fn set_refresh_rate(runtime: &mut Runtime, rate: Option<f64>) -> Result<()> {
    let rate = check_number("a frame rate", rate.unwrap_or(f64::INFINITY), FPS_RANGE)?;
    runtime.console.desktop.min_frame_period = Duration::from_secs_f64(1.0 / rate);
    Ok(())
}

/// `_ICON`. With no image, the window has the desktop's default icon.
pub fn set_icon(runtime: &mut Runtime, image: Option<i32>, small_image: Option<i32>) -> Result<()> {
    let machine = get_machine(runtime);
    let source = image.or(small_image).map(|handle| machine.copy_image_argb(handle)).transpose()?;
    runtime.console.desktop.options.icon = source.map(|(width, height, pixels)| {
        let get_pixel = |index: usize| {
            pixels[index / ICON_SIZE * height / ICON_SIZE * width
                + index % ICON_SIZE * width / ICON_SIZE]
        };
        (0..ICON_SIZE * ICON_SIZE).map(get_pixel).collect()
    });
    Ok(())
}

fn select_filter(is_smooth: bool) -> Filter {
    if is_smooth { Filter::Smooth } else { Filter::Nearest }
}

/// `mode` is the value of the function `_FULLSCREEN`.
fn select_full_screen(mode: i32) -> FullScreen {
    match mode {
        0 => FullScreen::Off,
        1 => FullScreen::Stretch,
        _ => FullScreen::SquarePixels,
    }
}

/// The statement `_RESIZE`.
pub fn set_resizing(runtime: &mut Runtime, is_on: Option<bool>, is_smooth: Option<bool>) {
    let options = &mut runtime.console.desktop.options;
    options.is_resizable = is_on.unwrap_or(options.is_resizable);
    options.resize_filter = is_smooth.map(select_filter);
}

/// The function `_RESIZE`.
pub fn take_resize_event(runtime: &mut Runtime) -> bool {
    runtime.console.service_pending();
    let desktop = &mut runtime.console.desktop;
    let count = desktop.status.user_resize_count;
    let is_new = std::mem::replace(&mut desktop.seen_resize_count, count) != count;
    is_new && desktop.options.is_resizable && desktop.options.full_screen == FullScreen::Off
}

/// The window's width and height, or with no window the screen's.
pub fn get_window_size(runtime: &Runtime) -> (usize, usize) {
    let (desktop, machine) = (&runtime.console.desktop, &runtime.console.machine);
    let is_known = desktop.status.user_resize_count > 0;
    if is_known { desktop.status.size } else { machine.get_screen_size() }
}

/// `_SCALEDWIDTH` and `_SCALEDHEIGHT`
pub fn get_scaled_size(runtime: &Runtime) -> (usize, usize) {
    let desktop = &runtime.console.desktop;
    let fills_desktop = desktop.has_window() && desktop.options.full_screen != FullScreen::Off;
    if fills_desktop { desktop.status.size } else { get_window_size(runtime) }
}

/// `_FULLSCREEN`
pub fn set_full_screen(runtime: &mut Runtime, mode: Option<i32>, is_smooth: bool) {
    let options = &mut runtime.console.desktop.options;
    options.full_screen = mode.map_or(FullScreen::Stretch, select_full_screen);
    options.full_screen_filter = select_filter(is_smooth);
}

/// `_ALLOWFULLSCREEN`
pub fn allow_full_screen(runtime: &mut Runtime, mode: Option<i32>, is_smooth: bool) {
    let mode = Some(mode.map_or(FullScreen::SquarePixels, select_full_screen));
    let (mode, filter) = (mode.filter(|&it| it != FullScreen::Off), select_filter(is_smooth));
    runtime.console.desktop.allowed_full_screen = AllowedFullScreen { mode, filter };
}

/// `_SCREENMOVE x, y`
pub fn move_window(runtime: &mut Runtime, x: i32, y: i32) {
    let [x, y] = [x, y].map(|coordinate| coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE));
    let desktop = &mut runtime.console.desktop;
    desktop.options.position.request(Position::At(x, y));
    // The window reports its position later, and the program may ask at once.
    desktop.status.position = (x, y);
}

/// `_WINDOWSIZELIMIT`. On a text screen the sizes are in cells. With neither, both are removed.
pub fn limit_window_size(runtime: &mut Runtime, min: Option<(i32, i32)>, max: Option<(i32, i32)>) {
    let cell = runtime.console.machine.get_screen_cell_size().unwrap_or((1, 1));
    let scale =
        |count: i32, unit: usize| count.saturating_mul(unit as i32).clamp(1, MAX_COORDINATE);
    let [min, max] =
        [min, max].map(|size| size.map(|it| (scale(it.0, cell.0), scale(it.1, cell.1))));
    let options = &mut runtime.console.desktop.options;
    (options.min_size, options.max_size) = match (min, max) {
        (None, None) => (None, None),
        _ => (min.or(options.min_size), max.or(options.max_size)),
    };
}

/// `_EXIT`
pub fn take_exit_request(runtime: &mut Runtime) -> i32 {
    let console = &mut runtime.console;
    console.desktop.options.traps_close = true;
    console.service_pending();
    console.play_due_steps();
    std::mem::take(&mut console.desktop.exit_request)
}
