//! The graphics statements: their defaults, their checks and their errors.

mod draw;
pub mod images;
pub mod screen;
pub mod shapes;
pub mod sprites;
pub mod view;

pub use draw::draw;
use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::{Mode, Point, World};
pub use screen::{clear_viewport, set_color};

use super::Runtime;

/// A point argument, in world coordinates.
#[derive(Clone, Copy)]
pub struct PointArgument {
    /// STEP: `position` is relative to the last point.
    pub is_relative: bool,
    pub position: World,
}

impl PointArgument {
    #[inline]
    pub fn new(step: bool, x: f32, y: f32) -> Self {
        Self { is_relative: step, position: (x, y) }
    }

    /// Makes this the last point, and returns its screen coordinates.
    #[inline]
    fn resolve(self, runtime: &mut Runtime) -> Result<Point> {
        runtime.console.machine.graphics.view.move_last_point(self.is_relative, self.position)
    }
}

#[inline]
pub fn require_mode(runtime: &Runtime) -> Result<&'static Mode> {
    runtime.console.machine.graphics.mode().ok_or_else(|| {
        BasicError::ILLEGAL_FUNCTION_CALL.because("graphics need a mode such as SCREEN 12 first")
    })
}

/// The attribute for a colour argument: its low byte, clamped to the mode's maximum.
#[inline]
fn to_attribute(runtime: &Runtime, color: i32) -> u8 {
    (color as u8).min(runtime.console.machine.graphics.highest_color())
}

/// The attribute to draw with, which also becomes the colour of DRAW.
#[inline]
fn select_pen(runtime: &mut Runtime, color: Option<i32>) -> u8 {
    let pen = to_attribute(runtime, color.unwrap_or(runtime.console.machine.text.attribute.into()));
    runtime.console.machine.graphics.pen = pen;
    pen
}
