//! PSET, PRESET, POINT, LINE, CIRCLE, PAINT, GET and PUT on images.

use std::f64::consts::TAU;

use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::{Point, Rect, SOLID, Tile};
use qbide_machine::images::{
    AnyCanvas, EllipticArc, ImageId, MAX_RADIUS, PutOptions, Stroke, round_coordinate,
};

use super::direct_access::publish_pixels;
use super::{get_machine, reject};
use crate::library::Runtime;
use crate::library::graphics::PointArgument;
use crate::value::vm_context;

/// A coordinate of PSET or POINT.
pub trait Coordinate: Copy {
    fn to_pixel(self) -> i32;
    fn to_single(self) -> f32;
}

impl Coordinate for i32 {
    #[inline(always)]
    fn to_pixel(self) -> i32 {
        self
    }

    #[inline(always)]
    fn to_single(self) -> f32 {
        self as f32
    }
}

impl Coordinate for f32 {
    #[inline(always)]
    fn to_pixel(self) -> i32 {
        round_coordinate(self)
    }

    #[inline(always)]
    fn to_single(self) -> f32 {
        self
    }
}

/// Makes `point` the last point of an image, and returns its pixel.
#[inline(always)]
pub(super) fn resolve_point(runtime: &mut Runtime, id: ImageId, point: PointArgument) -> Point {
    get_machine(runtime).images[id].view.move_last_point(point.is_relative, point.position)
}

/// The destination's canvas, the pixel of `point`, and the colour to draw with.
#[inline]
fn prepare_drawing(
    runtime: &mut Runtime,
    point: PointArgument,
    color: Option<u32>,
) -> Result<(AnyCanvas<'_>, Point, u32)> {
    let id = get_machine(runtime).images.destination;
    let pixel = resolve_point(runtime, id, point);
    let color = runtime.console.machine.images[id].select_pen(color);
    Ok((runtime.console.machine.get_canvas(id)?, pixel, color))
}

#[inline(always)]
pub fn plot<T: Coordinate>(
    runtime: &mut Runtime,
    step: bool,
    x: T,
    y: T,
    color: Option<u32>,
) -> Result<()> {
    #[inline(never)]
    fn plot_anywhere(
        runtime: &mut Runtime,
        point: PointArgument,
        color: Option<u32>,
    ) -> Result<()> {
        let (mut canvas, pixel, color) = prepare_drawing(runtime, point, color)?;
        canvas.plot(pixel, color);
        Ok(())
    }

    runtime.console.add_cost(1);
    let point = PointArgument::new(step, x.to_single(), y.to_single());
    let pixel = (x.to_pixel().into(), y.to_pixel().into());
    let (context, machine) = (vm_context(), &mut runtime.console.machine);
    if !step && machine.try_plot(pixel, point.position, color) {
        context.plotted_point.take();
        let id = machine.images.destination;
        publish_pixels(&context.destination_pixels, machine, id);
        return Ok(());
    }
    plot_anywhere(runtime, point, color)
}

/// PRESET.
pub fn unplot(runtime: &mut Runtime, step: bool, x: f32, y: f32, color: Option<u32>) -> Result<()> {
    let images = &get_machine(runtime).images;
    let background = images[images.destination].style.background;
    plot(runtime, step, x, y, color.or(Some(background)))
}

/// The colour of a pixel of the source, or -1 if it is out of view.
#[inline(always)]
pub fn read_pixel<T: Coordinate>(runtime: &mut Runtime, x: T, y: T) -> Result<i64> {
    #[inline(never)]
    fn read_anywhere(runtime: &mut Runtime, x: f32, y: f32) -> Result<i64> {
        let machine = get_machine(runtime);
        let id = machine.images.source;
        let pixel = machine.images[id].view.to_pixel((x, y));
        let color = machine.get_canvas(id)?.get_color(pixel);
        Ok(color.map_or(-1, |color| machine.images[id].mask_color(color).into()))
    }

    let machine = &mut runtime.console.machine;
    let Some(color) = machine.try_read_pixel((x.to_pixel().into(), y.to_pixel().into())) else {
        return read_anywhere(runtime, x.to_single(), y.to_single());
    };
    let id = machine.images.source;
    publish_pixels(&vm_context().source_pixels, machine, id);
    Ok(color.into())
}

/// LINE. `figure` is 1 for B, 2 for BF and 3 for _SEAMLESS.
#[inline]
pub fn draw_line(
    runtime: &mut Runtime,
    from: Option<PointArgument>,
    to: PointArgument,
    color: Option<u32>,
    figure: Option<i32>,
    style: Option<i32>,
) -> Result<()> {
    let id = get_machine(runtime).images.destination;
    let from = resolve_point(runtime, id, from.unwrap_or(PointArgument::new(true, 0.0, 0.0)));
    let (mut canvas, to, color) = prepare_drawing(runtime, to, color)?;
    let pattern = style.map_or(SOLID, |style| style as u16);
    let (stroke, area) =
        (Stroke { pattern, is_seamless: figure == Some(3) }, Rect::from_corners(from, to));
    match figure {
        Some(1) => canvas.draw_box(from, to, color, stroke),
        Some(2) => canvas.fill(area, color),
        _ => canvas.draw_line(from, to, color, stroke),
    }
    let visible = area.intersection(canvas.get_clip()).unwrap_or_default();
    let length = (visible.width() + visible.height()) as usize;
    runtime.console.add_cost(if figure == Some(2) { visible.area() } else { length });
    Ok(())
}

/// The arguments of CIRCLE, in world coordinates.
pub struct EllipseArguments {
    pub is_step: bool,
    pub center: (f64, f64),
    pub radius: f64,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub aspect: Option<f64>,
    pub is_seamless: bool,
}

pub fn draw_ellipse(
    runtime: &mut Runtime,
    arguments: EllipseArguments,
    color: Option<u32>,
) -> Result<()> {
    let (start, end) = (arguments.start.unwrap_or(0.0), arguments.end.unwrap_or(TAU));
    // Programs write a full circle with a value of pi that may be rounded up.
    if start.abs().max(end.abs()) > TAU + 0.001 {
        return reject("an arc's angle is more than a whole turn in radians");
    }
    let machine = get_machine(runtime);
    let id = machine.images.destination;
    let image = &mut machine.images[id];
    let origin = if arguments.is_step { image.view.last } else { (0.0, 0.0) };
    let (x, y) =
        (f64::from(origin.0) + arguments.center.0, f64::from(origin.1) + arguments.center.1);
    image.view.last = (x as f32, y as f32);
    let center = image.view.to_position((x, y));
    let radius = (image.view.to_position((x + arguments.radius, y)).0 - center.0).abs();
    if radius > MAX_RADIUS {
        let reason = format_args!("a radius is at most {MAX_RADIUS} pixels");
        return Err(BasicError::OVERFLOW.because(reason));
    }
    let aspect = arguments.aspect.unwrap_or_else(|| image.get_format().get_aspect());
    let arc =
        EllipticArc { center, radius, aspect, start, end, is_seamless: arguments.is_seamless };
    let color = image.select_pen(color);
    machine.get_canvas(id)?.draw_ellipse(&arc, color);
    runtime.console.add_cost(6 * radius as usize);
    Ok(())
}

pub fn paint(
    runtime: &mut Runtime,
    seed: PointArgument,
    color: Option<u32>,
    border: Option<u32>,
) -> Result<()> {
    let images = &get_machine(runtime).images;
    let border = border.map(|border| images[images.destination].mask_color(border));
    let (mut canvas, seed, color) = prepare_drawing(runtime, seed, color)?;
    let pixel_count = canvas.paint(seed, color, border.unwrap_or(color));
    runtime.console.add_cost(pixel_count);
    Ok(())
}

pub fn paint_tiles(
    runtime: &mut Runtime,
    seed: PointArgument,
    tile: &[u8],
    border: Option<u32>,
    background: Option<&[u8]>,
) -> Result<()> {
    let images = &get_machine(runtime).images;
    let mode = images[images.destination].get_format().get_mode();
    let (canvas, seed, border) = prepare_drawing(runtime, seed, border)?;
    let (AnyCanvas::Indexed(mut canvas), Some(mode)) = (canvas, mode) else {
        return reject("a tile needs an image with a palette");
    };
    let Some(tile) = Tile::new(mode, tile, background.unwrap_or_default()) else {
        return reject("the tile is empty, or too like its background");
    };
    let pixel_count = canvas.paint_tiles(seed, &tile, border as u8);
    runtime.console.add_cost(pixel_count);
    Ok(())
}

/// GET, from the source.
pub fn get_sprite(
    runtime: &mut Runtime,
    corners: [PointArgument; 2],
    array: &mut [u8],
    outside: Option<u32>,
) -> Result<()> {
    let id = get_machine(runtime).images.source;
    let [first, second] = corners.map(|corner| resolve_point(runtime, id, corner));
    let area = Rect::from_corners(first, second);
    runtime.console.machine.get_sprite(id, area, array, outside)?;
    runtime.console.add_cost(area.area());
    Ok(())
}

/// PUT, which moves the last point only with STEP.
pub fn put_sprite(
    runtime: &mut Runtime,
    corner: PointArgument,
    array: &[u8],
    options: PutOptions,
) -> Result<()> {
    let machine = get_machine(runtime);
    let id = machine.images.destination;
    let view = &mut machine.images[id].view;
    let corner = if corner.is_relative {
        view.move_last_point(true, corner.position)
    } else {
        view.to_pixel(corner.position)
    };
    let pixel_count = machine.put_sprite(id, corner, array, options)?;
    runtime.console.add_cost(pixel_count);
    Ok(())
}
