//! VIEW, WINDOW, PMAP, and POINT with one argument.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::{Point, Rect, SOLID, World, round_to_pixel};

use super::{require_mode, to_attribute};
use crate::library::Runtime;

pub fn set_view(
    runtime: &mut Runtime,
    absolute: bool,
    [first, second]: [Point; 2],
    fill: Option<i32>,
    border: Option<i32>,
) -> Result<()> {
    require_mode(runtime)?;
    let [fill, border] = [fill, border].map(|color| Some(to_attribute(runtime, color?)));
    let center_offset = runtime.dialect().screen.centers_view_upwards.into();
    let (graphics, port) =
        (&mut runtime.console.machine.graphics, Rect::from_corners(first, second));
    let screen = graphics.view.screen();
    if !screen.encloses(port) || port.width() == 1 || port.height() == 1 {
        let reason = format_args!("a view is a box within {screen}, and {port} is not");
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    graphics.set_viewport(Some(port), !absolute);
    graphics.view.shift_last_point((center_offset, center_offset));
    let mut canvas = graphics.unclipped_canvas();
    if let Some(fill) = fill {
        canvas.fill(port, fill);
    }
    if let Some(border) = border {
        canvas.outline(
            (port.left - 1, port.top - 1),
            (port.right + 1, port.bottom + 1),
            border,
            SOLID,
        );
    }
    Ok(())
}

pub fn reset_view(runtime: &mut Runtime) -> Result<()> {
    require_mode(runtime)?;
    runtime.console.machine.graphics.set_viewport(None, false);
    Ok(())
}

pub fn set_window(runtime: &mut Runtime, is_y_down: bool, corners: [World; 2]) -> Result<()> {
    require_mode(runtime)?;
    runtime.console.machine.graphics.set_window(Some(orient_window(is_y_down, corners)?));
    Ok(())
}

/// The top left and the bottom right corner of a window with any two opposite corners.
pub(super) fn orient_window(
    is_y_down: bool,
    [(x1, y1), (x2, y2)]: [World; 2],
) -> Result<(World, World)> {
    if x1 == x2 || y1 == y2 {
        return Err(
            BasicError::ILLEGAL_FUNCTION_CALL.because("a window needs a width and a height")
        );
    }
    let (top, bottom) = if is_y_down == (y1 < y2) { (y1, y2) } else { (y2, y1) };
    Ok(((x1.min(x2), top), (x1.max(x2), bottom)))
}

pub fn reset_window(runtime: &mut Runtime) -> Result<()> {
    require_mode(runtime)?;
    runtime.console.machine.graphics.set_window(None);
    Ok(())
}

pub fn map_coordinate(runtime: &mut Runtime, coordinate: f32, mapping: i32) -> Result<f32> {
    let (view, mapping) = (
        &runtime.console.machine.graphics.view,
        check_range("PMAP's second argument", mapping, 0..=3)?,
    );
    let last_point = view.last_world();
    let pixel = || round_to_pixel(coordinate);
    if let Err(error) = require_mode(runtime) {
        return match mapping {
            _ if !runtime.dialect().screen.pmap_accepts_text_mode => Err(error),
            0 | 1 => Ok(0.0),
            _ => pixel().map(|_| 0.0),
        };
    }
    Ok(match mapping {
        0 => view.to_physical((coordinate, last_point.1))?.0 as f32,
        1 => view.to_physical((last_point.0, coordinate))?.1 as f32,
        2 => view.to_world((pixel()?, 0)).0,
        _ => view.to_world((0, pixel()?)).1,
    })
}

/// POINT with one argument.
pub fn get_last_point(runtime: &mut Runtime, selector: i32) -> Result<f32> {
    let view = &runtime.console.machine.graphics.view;
    let ((x, y), world) = (view.last, view.last_world());
    Ok([x as f32, y as f32, world.0, world.1]
        [check_range::<usize>("POINT's argument", selector, 0..=3)?])
}
