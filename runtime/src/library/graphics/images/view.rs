//! VIEW, WINDOW, PMAP, and POINT with one argument, on the destination.

use qbide_abi::Result;
use qbide_abi::error::check_range;
use qbide_machine::graphics::{Point, Rect, World};
use qbide_machine::images::{Heading, Image, Stroke, round_coordinate};

use super::direct_access::withdraw_pixels;
use super::{get_machine, reject};
use crate::library::Runtime;
use crate::library::graphics::view::orient_window;

/// The destination, if it has pixels.
pub(super) fn get_drawable(runtime: &mut Runtime) -> Result<&mut Image> {
    let machine = get_machine(runtime);
    let id = machine.images.destination;
    machine.get_canvas(id)?;
    Ok(&mut machine.images[id])
}

pub fn set_view(
    runtime: &mut Runtime,
    is_absolute: bool,
    corners: Option<(Point, Point)>,
    fill: Option<u32>,
    border: Option<u32>,
) -> Result<()> {
    let machine = get_machine(runtime);
    let id = machine.images.destination;
    let image = &mut machine.images[id];
    if image.is_text() && corners.is_none() {
        return Ok(());
    }
    let bounds = image.view.get_bounds();
    let port = corners.map_or(bounds, |(first, second)| Rect::from_corners(first, second));
    let [fill, border] = [fill, border].map(|color| color.map(|color| image.mask_color(color)));
    let mut canvas = machine.get_canvas(id)?.with_clip(bounds);
    if !bounds.encloses(port) {
        return reject(format_args!("a view is a box within {bounds}, and {port} is not"));
    }
    fill.inspect(|&color| canvas.fill(port, color));
    if let Some(color) = border {
        // Only the top left corner is drawn twice.
        let (left, top, right, bottom) =
            (port.left - 1, port.top - 1, port.right + 1, port.bottom + 1);
        for (from, to) in [
            ((left, top), (port.right, top)),
            ((left, bottom), (port.right, bottom)),
            ((left, top), (left, port.bottom)),
            ((right, top), (right, bottom)),
        ] {
            canvas.draw_line(from, to, color, Stroke::PLAIN);
        }
    }
    withdraw_pixels();
    machine.images[id].view.set_port(port, !is_absolute);
    machine.images[id].style.heading = Heading::default();
    Ok(())
}

pub fn set_window(
    runtime: &mut Runtime,
    is_y_down: bool,
    corners: Option<(World, World)>,
) -> Result<()> {
    let corners = corners.map(|(first, second)| orient_window(is_y_down, [first, second]));
    withdraw_pixels();
    get_drawable(runtime)?.view.set_window(corners.transpose()?);
    Ok(())
}

/// PMAP.
pub fn map_coordinate(runtime: &mut Runtime, coordinate: f32, mapping: i32) -> Result<f32> {
    let mapping: usize = check_range("PMAP's second argument", mapping, 0..=3)?;
    let scaling = get_drawable(runtime)?.view.get_scalings()[mapping % 2];
    Ok(match mapping {
        0 | 1 => round_coordinate(scaling.apply(coordinate)) as f32,
        _ => scaling.invert(round_coordinate(coordinate).into()),
    })
}

/// POINT with one argument.
pub fn get_last_point(runtime: &mut Runtime, selector: i32) -> Result<f32> {
    let index: usize = check_range("POINT's argument", selector, 0..=3)?;
    let coordinate = <[f32; 2]>::from(get_drawable(runtime)?.view.last)[index % 2];
    if index < 2 { map_coordinate(runtime, coordinate, selector) } else { Ok(coordinate) }
}
