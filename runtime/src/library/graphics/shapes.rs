//! PSET, PRESET, POINT, LINE, CIRCLE and PAINT.

use std::f32::consts::TAU;

use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::{Ellipse, Point, Rect, SOLID, Tile, View};

use super::{PointArgument, require_mode, select_pen, to_attribute};
use crate::library::Runtime;

/// A coordinate of PSET or POINT, which are the inner loop of most programs that draw.
pub trait Coordinate: Copy {
    /// The exact pixel for a coordinate on the screen; for any other, some value off the screen.
    fn to_pixel(self, view: &View) -> i64;
    fn to_single(self) -> f32;
}

impl Coordinate for i64 {
    #[inline(always)]
    fn to_pixel(self, _: &View) -> i64 {
        self
    }

    fn to_single(self) -> f32 {
        self as f32
    }
}

impl Coordinate for f32 {
    #[inline(always)]
    fn to_pixel(self, view: &View) -> i64 {
        view.round_coordinate(self)
    }

    fn to_single(self) -> f32 {
        self
    }
}

#[inline(always)]
pub fn pset<T: Coordinate>(
    runtime: &mut Runtime,
    step: bool,
    x: T,
    y: T,
    color: Option<i32>,
) -> Result<()> {
    runtime.console.add_cost(1);
    let attribute = select_pen(runtime, color);
    let graphics = &mut runtime.console.machine.graphics;
    let (column, row) = (x.to_pixel(&graphics.view), y.to_pixel(&graphics.view));
    match graphics.get_pixel_fast(column, row) {
        Some(pixel) if !step => *pixel = attribute,
        _ => {
            return plot(
                runtime,
                PointArgument::new(step, x.to_single(), y.to_single()),
                attribute,
            );
        }
    }
    graphics.view.last = (column as i32, row as i32);
    Ok(())
}

#[inline(never)]
fn plot(runtime: &mut Runtime, point_argument: PointArgument, attribute: u8) -> Result<()> {
    require_mode(runtime)?;
    let point = point_argument.resolve(runtime)?;
    runtime.console.machine.graphics.canvas().plot(point, attribute);
    Ok(())
}

pub fn preset(runtime: &mut Runtime, step: bool, x: f32, y: f32, color: Option<i32>) -> Result<()> {
    pset(runtime, step, x, y, color.or(Some(0)))
}

/// The colour of a pixel, or -1 if it is out of view.
#[inline(always)]
pub fn get_pixel<T: Coordinate>(runtime: &mut Runtime, x: T, y: T) -> Result<i32> {
    let graphics = &mut runtime.console.machine.graphics;
    match graphics.get_pixel_fast(x.to_pixel(&graphics.view), y.to_pixel(&graphics.view)) {
        Some(&mut color) => Ok(color.into()),
        None => read_pixel(runtime, x.to_single(), y.to_single()),
    }
}

#[inline(never)]
fn read_pixel(runtime: &mut Runtime, x: f32, y: f32) -> Result<i32> {
    require_mode(runtime)?;
    let graphics = &mut runtime.console.machine.graphics;
    let point = graphics.view.to_screen(graphics.view.to_physical((x, y))?);
    Ok(graphics.canvas().color_at(point).map_or(-1, i32::from))
}

/// What LINE draws between its two points.
#[derive(Clone, Copy)]
pub enum LineShape {
    Line,
    Box,
    FilledBox,
}

pub fn draw_line(
    runtime: &mut Runtime,
    from: Option<PointArgument>,
    to: PointArgument,
    color: Option<i32>,
    figure: LineShape,
    style: Option<i64>,
) -> Result<()> {
    require_mode(runtime)?;
    let view = &runtime.console.machine.graphics.view;
    let last = view.to_screen(view.last);
    let from = from.map_or(Ok(last), |from| from.resolve(runtime))?;
    let (to, attribute) = (to.resolve(runtime)?, select_pen(runtime, color));
    draw_shape(runtime, (from, to), attribute, figure, style.map_or(SOLID, |style| style as u16));
    Ok(())
}

pub(super) fn draw_shape(
    runtime: &mut Runtime,
    (from, to): (Point, Point),
    attribute: u8,
    figure: LineShape,
    style: u16,
) {
    let bounds = Rect::from_corners(from, to);
    let visible_bounds =
        bounds.intersection(runtime.console.machine.graphics.view.clip()).unwrap_or_default();
    runtime.console.add_cost(match figure {
        LineShape::Line | LineShape::Box => {
            (visible_bounds.width() + visible_bounds.height()) as usize
        }
        LineShape::FilledBox => visible_bounds.area(),
    });
    let mut canvas = runtime.console.machine.graphics.canvas();
    match figure {
        LineShape::Line => canvas.line(from, to, attribute, style),
        LineShape::Box => canvas.outline(from, to, attribute, style),
        LineShape::FilledBox => canvas.fill(bounds, attribute),
    }
}

pub fn draw_circle(
    runtime: &mut Runtime,
    centre: PointArgument,
    radius: f32,
    color: Option<i32>,
    [start, end]: [Option<f32>; 2],
    aspect: Option<f32>,
) -> Result<()> {
    let aspect = aspect.unwrap_or(require_mode(runtime)?.aspect());
    let (centre, attribute) = (centre.resolve(runtime)?, select_pen(runtime, color));
    for angle in [start, end].into_iter().flatten() {
        // Programs write a full circle with a value of pi that may be rounded up.
        if angle.abs() > TAU + 0.001 {
            let reason =
                format_args!("an arc's angle is {angle}, more than a whole turn in radians");
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
    }
    if radius < 0.0 && !runtime.dialect().screen.accepts_negative_radius {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("a radius cannot be negative"));
    }
    let radius = runtime.console.machine.graphics.view.to_pixel_length(radius)?.abs();
    runtime.console.add_cost(6 * radius as usize);
    runtime
        .console
        .machine
        .graphics
        .canvas()
        .ellipse(&Ellipse { centre, radius, aspect, start, end }, attribute);
    Ok(())
}

pub fn paint(
    runtime: &mut Runtime,
    seed: PointArgument,
    color: Option<i32>,
    border: Option<i32>,
) -> Result<()> {
    require_mode(runtime)?;
    let (seed, attribute) = (seed.resolve(runtime)?, select_pen(runtime, color));
    flood_fill(
        runtime,
        seed,
        attribute,
        border.map_or(attribute, |border| to_attribute(runtime, border)),
    );
    Ok(())
}

pub(super) fn flood_fill(runtime: &mut Runtime, seed: Point, attribute: u8, border: u8) {
    runtime.console.add_cost(1);
    let pixel_count = runtime.console.machine.graphics.canvas().paint(seed, attribute, border);
    runtime.console.add_cost(pixel_count);
}

pub fn paint_tiles(
    runtime: &mut Runtime,
    seed: PointArgument,
    tile: &[u8],
    border: Option<i32>,
    background: Option<&[u8]>,
) -> Result<()> {
    let tile = Tile::new(require_mode(runtime)?, tile, background.unwrap_or_default()).ok_or_else(
        || {
            BasicError::ILLEGAL_FUNCTION_CALL
                .because("the tile is empty, or too like its background")
        },
    )?;
    let (seed, border) = (seed.resolve(runtime)?, select_pen(runtime, border));
    runtime.console.add_cost(1);
    let pixel_count = runtime.console.machine.graphics.canvas().paint_tiles(seed, &tile, border);
    runtime.console.add_cost(pixel_count);
    Ok(())
}
