//! Circles, ellipses and arcs, made as Microsoft's BASICs made them: an ellipse is a circle with
//! one axis scaled in 256ths, so its outline never has a gap for PAINT to leak through.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use super::canvas::{Canvas, Point, Rect, SOLID};

pub struct Ellipse {
    pub centre: Point,
    /// The longer one.
    pub radius: i32,
    /// Height over width, in pixels.
    pub aspect: f32,
    /// In radians, anticlockwise from the right. A negative one is joined to the centre.
    pub start: Option<f32>,
    pub end: Option<f32>,
}

impl Ellipse {
    /// What offsets across and down are multiplied by, in 256ths.
    fn scales(&self) -> (i32, i32) {
        // Only the low byte counts, which is what gives negative aspects their odd shapes.
        let fraction = |ratio: f32| match (ratio * 256.0).round() as i32 {
            0 => 0,
            scale => (scale.wrapping_sub(1) & 0xFF) + 1,
        };
        if self.aspect > 1.0 {
            (fraction(1.0 / self.aspect), 256)
        } else {
            (256, fraction(self.aspect))
        }
    }

    fn points_per_octant(&self) -> i32 {
        (self.radius as f32 * FRAC_1_SQRT_2).round() as i32
    }

    /// The index of the outline's point at `angle`.
    fn angle_to_point_index(&self, angle: f32) -> i32 {
        let octant = (angle.abs() / FRAC_PI_4) as i32;
        // Each octant is counted from the axis that it touches.
        let axis = (octant + 1) & !1;
        let rise = self.radius as f32 * (angle.abs() - axis as f32 * FRAC_PI_4).sin();
        axis * self.points_per_octant() + rise.round() as i32
    }

    /// Calls `visit` with the index and the coordinates of every point of the full outline.
    #[inline]
    fn trace(&self, mut visit: impl FnMut(i32, Point)) {
        let ((scale_x, scale_y), (x, y)) = (self.scales(), self.centre);
        let scaled = |offset: i32, scale: i32| (offset * scale + 128) >> 8;
        let quarter = 2 * self.points_per_octant();
        // The iteration is in half pixels.
        let (mut far, mut near, mut error) = (2 * self.radius, 0, 0);
        loop {
            if near % 2 == 0 {
                let (long, step) = ((far + 1) / 2, near / 2);
                let (long_x, long_y) = (scaled(long, scale_x), scaled(long, scale_y));
                let (step_x, step_y) = (scaled(step, scale_x), scaled(step, scale_y));
                visit(step, (x + long_x, y - step_y));
                visit(quarter - step, (x + step_x, y - long_y));
                visit(quarter + step, (x - step_x, y - long_y));
                visit(2 * quarter - step, (x - long_x, y - step_y));
                visit(2 * quarter + step, (x - long_x, y + step_y));
                visit(3 * quarter - step, (x - step_x, y + long_y));
                visit(3 * quarter + step, (x + step_x, y + long_y));
                visit(4 * quarter - step, (x + long_x, y + step_y));
                if near >= far {
                    return;
                }
            }
            error += 2 * near + 1;
            if error >= 0 {
                error -= 2 * far - 1;
                far -= 1;
            }
            near += 1;
        }
    }
}

impl Canvas<'_> {
    pub fn ellipse(&mut self, shape: &Ellipse, color: u8) {
        let ((x, y), reach) = (shape.centre, shape.radius);
        let bounds = Rect::from_corners((x - reach, y - reach), (x + reach, y + reach));
        if bounds.intersection(self.clip).is_none() {
            return;
        }
        if shape.start.is_none() && shape.end.is_none() {
            return shape.trace(|_, point| self.plot(point, color));
        }
        let first = shape.start.map_or(0, |angle| shape.angle_to_point_index(angle));
        let last = shape.end.map_or(i32::MAX, |angle| shape.angle_to_point_index(angle));
        let mut tips = [(u32::MAX, shape.centre); 2];
        shape.trace(|point_index, point| {
            let (after_first, before_last) = (point_index >= first, point_index <= last);
            if if first <= last { after_first && before_last } else { after_first || before_last } {
                self.plot(point, color);
            }
            for (tip, target_index) in tips.iter_mut().zip([first, last]) {
                *tip = (*tip).min((point_index.abs_diff(target_index), point));
            }
        });
        for (angle, (_, tip)) in [shape.start, shape.end].into_iter().zip(tips) {
            if angle.is_some_and(|angle| angle < 0.0) {
                self.line(shape.centre, tip, color, SOLID);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};

    use super::*;
    use crate::graphics::canvas::tests::render_to_text;

    fn draw(aspect: f32, start: Option<f32>, end: Option<f32>) -> Vec<String> {
        let shape = Ellipse { centre: (3, 3), radius: 3, aspect, start, end };
        render_to_text(7, 7, |canvas| canvas.ellipse(&shape, 1))
    }

    #[test]
    fn the_aspect_shortens_one_axis() {
        let height = |rows: Vec<String>| rows.iter().filter(|row| row.contains('1')).count();
        assert_eq!(height(draw(1.0, None, None)), 7);
        assert_eq!(height(draw(0.34, None, None)), 3);
        assert!(draw(3.0, None, None).iter().all(|row| row.starts_with("..") && row.contains('1')));
    }

    #[test]
    fn negative_angles_make_a_wedge() {
        let rows = draw(1.0, Some(-FRAC_PI_2), Some(-PI));
        assert_eq!(rows[..5], ["..11...", ".1.1...", "1..1...", "1111...", "......."]);
    }
}
