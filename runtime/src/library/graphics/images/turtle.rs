//! The moves of DRAW on an image, where every number may have a fraction.

use qbide_abi::Result;
use qbide_machine::images::{Heading, Stroke, round_coordinate};

use super::view::get_drawable;
use crate::library::Runtime;
use crate::library::graphics::draw::{Motion, Pen, Setting};

pub struct ImagePen {
    /// In pixels. It is more precise than the last point, which is a SINGLE.
    position: (f64, f64),
    aspect: f64,
}

impl ImagePen {
    pub fn new(runtime: &mut Runtime) -> Result<Self> {
        let image = get_drawable(runtime)?;
        let position = image.view.to_position(image.view.last);
        Ok(Self { position, aspect: image.get_format().get_aspect() })
    }
}

fn to_pixel((x, y): (f64, f64)) -> (i32, i32) {
    (round_coordinate(x.round_ties_even() as f32), round_coordinate(y.round_ties_even() as f32))
}

/// A negative colour has the same bits as an unsigned one.
fn to_color(number: f64) -> Option<u32> {
    Some(number as i64 as u32)
}

impl Pen for ImagePen {
    const HAS_REAL_NUMBERS: bool = true;

    fn apply_setting(&mut self, runtime: &mut Runtime, setting: Setting) -> Result<()> {
        let image = get_drawable(runtime)?;
        match setting {
            Setting::Color(color) => _ = image.select_pen(to_color(color)),
            Setting::Scale(quarters) => image.style.heading.scale = quarters / 4.0,
            Setting::Angle(degrees) => image.style.heading.angle = degrees,
        }
        Ok(())
    }

    fn paint(&mut self, runtime: &mut Runtime, fill: f64, border: f64) -> Result<()> {
        let image = get_drawable(runtime)?;
        let (border, fill) = (image.select_pen(to_color(border)), image.select_pen(to_color(fill)));
        let machine = &mut runtime.console.machine;
        let mut canvas = machine.get_canvas(machine.images.destination)?;
        let pixel_count = canvas.paint(to_pixel(self.position), fill, border);
        runtime.console.add_cost(pixel_count);
        Ok(())
    }

    fn execute_motion(&mut self, runtime: &mut Runtime, motion: Motion) -> Result<()> {
        let (image, start) = (get_drawable(runtime)?, self.position);
        let mut end = motion.target;
        if motion.is_relative {
            let Heading { scale, angle } = image.style.heading;
            let ((sin, cos), (x, y)) = (angle.to_radians().sin_cos(), motion.target);
            end = (
                start.0 + (x * cos + y * sin / self.aspect) * scale,
                start.1 + (y * cos - x * sin * self.aspect) * scale,
            );
        }
        if !motion.keeps_position {
            (self.position, image.view.last) = (end, image.view.to_world(end));
        }
        if !motion.skips_drawing {
            let color = image.style.pen;
            let machine = &mut runtime.console.machine;
            let mut canvas = machine.get_canvas(machine.images.destination)?;
            canvas.draw_line(to_pixel(start), to_pixel(end), color, Stroke::PLAIN);
            runtime.console.add_cost(1);
        }
        Ok(())
    }
}
