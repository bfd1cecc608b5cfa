//! The interpreter of DRAW's macro language, and its moves in a video mode.

use std::ops::RangeInclusive;

use qbide_abi::Result;
use qbide_machine::graphics::{SOLID, round_to_pixel};

use super::images::turtle::ImagePen;
use super::shapes::{LineShape, draw_shape, flood_fill};
use super::{require_mode, to_attribute};
use crate::library::Runtime;
use crate::library::macro_language::MacroScanner;

const INTEGER_RANGE: RangeInclusive<i32> = -32768..=32767;

pub enum Setting {
    Color(f64),
    /// In quarters.
    Scale(f64),
    /// In degrees, anticlockwise.
    Angle(f64),
}

#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// An offset that is yet to be scaled and rotated if `is_relative`, and otherwise a pixel.
    pub target: (f64, f64),
    pub is_relative: bool,
    /// The prefixes `B` and `N`.
    pub skips_drawing: bool,
    pub keeps_position: bool,
}

/// What the commands act on.
pub trait Pen {
    /// Otherwise each number is whole, and within the range that QuickBASIC allowed it.
    const HAS_REAL_NUMBERS: bool;

    fn apply_setting(&mut self, runtime: &mut Runtime, setting: Setting) -> Result<()>;
    fn paint(&mut self, runtime: &mut Runtime, fill: f64, border: f64) -> Result<()>;
    fn execute_motion(&mut self, runtime: &mut Runtime, motion: Motion) -> Result<()>;
}

pub fn draw(runtime: &mut Runtime, commands: &[u8]) -> Result<()> {
    let variables = std::mem::take(&mut runtime.library.named_variables.sent);
    let script = MacroScanner::new("DRAW", commands, &variables);
    let motion = Motion::default();
    if runtime.console.machine.images.is_enabled() {
        let pen = ImagePen::new(runtime)?;
        return Interpreter { runtime, script, pen, motion }.run();
    }
    let pen = ModePen { aspect: require_mode(runtime)?.aspect().into() };
    Interpreter { runtime, script, pen, motion }.run()
}

struct Interpreter<'a, P> {
    runtime: &'a mut Runtime,
    script: MacroScanner<'a>,
    pen: P,
    /// The prefixes of the next move.
    motion: Motion,
}

impl<P: Pen> Interpreter<'_, P> {
    fn run(mut self) -> Result<()> {
        while let Some(letter) = self.script.next_command(self.runtime)? {
            self.execute_command(letter)?;
        }
        Ok(())
    }

    fn execute_command(&mut self, letter: u8) -> Result<()> {
        let setting = match letter {
            b'U' => return self.move_in_direction(0.0, -1.0),
            b'D' => return self.move_in_direction(0.0, 1.0),
            b'L' => return self.move_in_direction(-1.0, 0.0),
            b'R' => return self.move_in_direction(1.0, 0.0),
            b'E' => return self.move_in_direction(1.0, -1.0),
            b'F' => return self.move_in_direction(1.0, 1.0),
            b'G' => return self.move_in_direction(-1.0, 1.0),
            b'H' => return self.move_in_direction(-1.0, -1.0),
            b'M' => {
                let is_relative = matches!(self.script.peek(), Some(b'+' | b'-'));
                let target = self.parse_pair(INTEGER_RANGE)?;
                return self.execute_move(target, is_relative);
            }
            b'P' => {
                let (fill, border) = self.parse_pair(0..=9999)?;
                return self.pen.paint(self.runtime, fill, border);
            }
            b'B' | b'N' => {
                self.motion.skips_drawing |= letter == b'B';
                self.motion.keeps_position |= letter == b'N';
                return Ok(());
            }
            b'C' => Setting::Color(self.parse_number(-99_999..=99_999)?),
            b'S' => Setting::Scale(self.parse_number(0..=255)?),
            b'A' => {
                Setting::Angle(90.0 * f64::from(self.script.parse_number(self.runtime, 0..=3)?))
            }
            b'T' if self.script.eat(b'A') => {
                Setting::Angle(self.parse_optional_number(-360..=360)?.unwrap_or(0.0))
            }
            _ => return Err(self.script.get_error("is not a command")),
        };
        self.pen.apply_setting(self.runtime, setting)
    }

    fn parse_optional_number(&mut self, range: RangeInclusive<i32>) -> Result<Option<f64>> {
        if P::HAS_REAL_NUMBERS {
            return self.script.parse_optional_real(self.runtime);
        }
        Ok(self.script.parse_optional_number(self.runtime, range)?.map(f64::from))
    }

    fn parse_number(&mut self, range: RangeInclusive<i32>) -> Result<f64> {
        self.parse_optional_number(range)?.ok_or_else(|| self.script.get_error("needs a number"))
    }

    fn parse_pair(&mut self, range: RangeInclusive<i32>) -> Result<(f64, f64)> {
        let first = self.parse_number(range.clone())?;
        if !self.script.eat(b',') {
            return Err(self.script.get_error("needs two numbers"));
        }
        Ok((first, self.parse_number(range)?))
    }

    fn move_in_direction(&mut self, delta_x: f64, delta_y: f64) -> Result<()> {
        let count = self.parse_optional_number(INTEGER_RANGE)?.unwrap_or(1.0);
        self.execute_move((delta_x * count, delta_y * count), true)
    }

    fn execute_move(&mut self, target: (f64, f64), is_relative: bool) -> Result<()> {
        let motion = Motion { target, is_relative, ..std::mem::take(&mut self.motion) };
        self.pen.execute_motion(self.runtime, motion)
    }
}

/// Draws in the current video mode.
struct ModePen {
    aspect: f64,
}

impl ModePen {
    /// Rotation corrects for the aspect ratio, so a figure keeps its shape although pixels are not
    /// square.
    fn add_offset(&self, runtime: &Runtime, (delta_x, delta_y): (f64, f64)) -> (f64, f64) {
        let graphics = &runtime.console.machine.graphics;
        let (turtle, last) = (graphics.turtle, graphics.view.last);
        let scale = if turtle.scale == 0 { 1.0 } else { f64::from(turtle.scale) / 4.0 };
        let is_subpixel = runtime.dialect().screen.has_subpixel_draw;
        let scaled = |count: f64| if is_subpixel { count * scale } else { (count * scale).trunc() };
        let (delta_x, delta_y) = (scaled(delta_x), scaled(delta_y));
        let (sin, cos) = f64::from(turtle.angle).to_radians().sin_cos();
        // Fractions of a pixel carry over, unless another statement has moved the last point.
        let (x, y) = if is_subpixel && round_position(turtle.position) == Ok(last) {
            turtle.position
        } else {
            (last.0.into(), last.1.into())
        };
        (
            x + delta_x * cos + delta_y * sin / self.aspect,
            y + delta_y * cos - delta_x * sin * self.aspect,
        )
    }
}

impl Pen for ModePen {
    const HAS_REAL_NUMBERS: bool = false;

    fn apply_setting(&mut self, runtime: &mut Runtime, setting: Setting) -> Result<()> {
        match setting {
            Setting::Color(color) => {
                runtime.console.machine.graphics.pen = to_attribute(runtime, color as i32);
            }
            Setting::Scale(scale) => runtime.console.machine.graphics.turtle.scale = scale as i32,
            Setting::Angle(angle) => runtime.console.machine.graphics.turtle.angle = angle as i32,
        }
        Ok(())
    }

    fn paint(&mut self, runtime: &mut Runtime, fill: f64, border: f64) -> Result<()> {
        let [fill, border] = [fill, border].map(|color| to_attribute(runtime, color as i32));
        let graphics = &mut runtime.console.machine.graphics;
        graphics.pen = fill;
        let seed = graphics.view.to_screen(graphics.view.last);
        flood_fill(runtime, seed, fill, border);
        Ok(())
    }

    fn execute_motion(&mut self, runtime: &mut Runtime, motion: Motion) -> Result<()> {
        let position = if motion.is_relative {
            self.add_offset(runtime, motion.target)
        } else {
            motion.target
        };
        let (graphics, end) = (&mut runtime.console.machine.graphics, round_position(position)?);
        let (from, to) =
            (graphics.view.to_screen(graphics.view.last), graphics.view.to_screen(end));
        if !motion.keeps_position {
            (graphics.view.last, graphics.turtle.position) = (end, position);
        }
        if !motion.skips_drawing {
            let color = graphics.pen;
            draw_shape(runtime, (from, to), color, LineShape::Line, SOLID);
        }
        Ok(())
    }
}

/// Rounds halves up, so that a figure has the same pixels wherever it is drawn.
fn round_position((x, y): (f64, f64)) -> Result<(i32, i32)> {
    let nearest = |value: f64| round_to_pixel((value + 0.500_001).floor() as f32);
    Ok((nearest(x)?, nearest(y)?))
}
