//! GET and PUT, between the screen and an array.

use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::sprite::Action;
use qbide_machine::graphics::{Rect, sprite};

use super::{PointArgument, require_mode};
use crate::library::Runtime;

pub fn get_image(
    runtime: &mut Runtime,
    from: PointArgument,
    to: PointArgument,
    image: &mut [u8],
) -> Result<()> {
    let mode = require_mode(runtime)?;
    let mut area = Rect::from_corners(from.resolve(runtime)?, to.resolve(runtime)?);
    if mode.has_paired_planes() {
        area.right += area.width();
    }
    check_visible(runtime, area)?;
    let needed = sprite::bytes_needed(mode, area);
    if image.len() < needed {
        let reason =
            format_args!("the image needs {needed} bytes, and the array has {}", image.len());
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    runtime.console.machine.graphics.canvas().get(mode, area, image);
    Ok(())
}

pub fn put_image(
    runtime: &mut Runtime,
    corner: PointArgument,
    image: &[u8],
    action: Action,
) -> Result<()> {
    let mode = require_mode(runtime)?;
    let (left, mut top) = corner.resolve(runtime)?;
    let Some((width @ 1.., height @ 1..)) = sprite::read_size(mode, image) else { return Ok(()) };
    // Where y grows upwards, the point is the image's lower left corner.
    if runtime.console.machine.graphics.view.is_cartesian() {
        top -= height - 1;
    }
    check_visible(runtime, Rect::from_corners((left, top), (left + width - 1, top + height - 1)))?;
    runtime.console.machine.graphics.canvas().put(mode, (left, top), image, action);
    Ok(())
}

/// Fails unless `area` is inside the viewport, and adds its pixels to the throttle's cost.
fn check_visible(runtime: &mut Runtime, area: Rect) -> Result<()> {
    let clip = runtime.console.machine.graphics.view.clip();
    if !clip.encloses(area) {
        let reason = format_args!("the image covers {area}, and the view only {clip}");
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    runtime.console.add_cost(area.area());
    Ok(())
}
