//! Lines and ellipses with QB64's choice of pixels, which is not that of Microsoft's BASICs: a line
//! is clipped first and then stepped in single precision, and an ellipse is a rotated vector.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::viewport::round_coordinate;
use crate::graphics::{Canvas, Pixel, Point, Rect, SOLID};

/// The time to draw an ellipse grows with its radius, however little of it is visible.
pub const MAX_RADIUS: f64 = 1e7;

#[derive(Clone, Copy)]
pub struct Stroke {
    /// Which of every 16 pixels are drawn, from the top bit.
    pub pattern: u16,
    /// Consecutive pixels share an edge, so that neighbouring lines leave no holes.
    pub is_seamless: bool,
}

impl Stroke {
    pub const PLAIN: Self = Self { pattern: SOLID, is_seamless: false };
}

pub struct EllipticArc {
    /// In pixels, with its fraction.
    pub center: (f64, f64),
    /// The longer one. It is not negative.
    pub radius: f64,
    pub aspect: f64,
    /// In radians, anticlockwise from the right. A negative one is joined to the centre.
    pub start: f64,
    pub end: f64,
    /// Ellipses of consecutive radii leave no holes between them.
    pub is_seamless: bool,
}

/// The angles from `low` to `high`, or all but those between them.
#[derive(Clone, Copy)]
struct AngleRange {
    low: f64,
    high: f64,
    is_inverted: bool,
}

impl AngleRange {
    #[inline]
    fn contains(self, angle: f64) -> bool {
        if self.is_inverted {
            angle <= self.low || angle >= self.high
        } else {
            angle >= self.low && angle <= self.high
        }
    }
}

impl EllipticArc {
    /// What the radius is multiplied by, across and down.
    fn get_scales(&self) -> (f64, f64) {
        match self.aspect {
            1.0.. => (1.0 / self.aspect, 1.0),
            0.0.. => (1.0, self.aspect),
            ..=-1.0 => (1.0, 1.0),
            _ => (1.0, 1.0 + self.aspect),
        }
    }

    fn get_semi_axes(&self) -> (f64, f64) {
        (self.radius / self.aspect.max(1.0), self.radius * self.get_scales().1)
    }
}

/// The first point within `clip` on the way from `from` to `to`.
#[inline]
fn find_entry(from: Point, to: Point, clip: Rect) -> Option<Point> {
    if clip.contains(from) {
        return Some(from);
    }
    Rect::from_corners(from, to).intersection(clip)?;
    // The point on the nearer wall of one axis. Each pair has that axis first.
    let cross = |from: Point, to: Point, walls: Point, limits: Point| {
        let wall = from.0.clamp(walls.0, walls.1);
        let slope = f64::from(to.1 - from.1) / f64::from(to.0 - from.0).abs();
        let other = f64::from(from.1) + f64::from(wall - from.0).abs() * slope;
        let is_inside = other >= f64::from(limits.0) && other <= f64::from(limits.1);
        (wall != from.0 && is_inside).then(|| (wall, round_coordinate(other as f32)))
    };
    let (across, down) = ((clip.left, clip.right), (clip.top, clip.bottom));
    cross(from, to, across, down)
        .or_else(|| cross(transpose(from), transpose(to), down, across).map(transpose))
}

#[inline(always)]
fn transpose((x, y): Point) -> Point {
    (y, x)
}

impl<P: Pixel> Canvas<'_, P> {
    pub(super) fn trace_line(&mut self, from: Point, to: Point, color: P, stroke: Stroke) {
        if stroke.pattern == SOLID && (from.1 == to.1 || from.0 == to.0) {
            return self.fill(Rect::from_corners(from, to), color);
        }
        let Some(first) = find_entry(from, to, self.clip) else { return };
        let Some(last) = find_entry(to, first, self.clip) else { return };
        let skipped = from.0.abs_diff(first.0).max(from.1.abs_diff(first.1));
        let stroke = Stroke { pattern: stroke.pattern.rotate_left(skipped), ..stroke };
        if first.0.abs_diff(last.0) > first.1.abs_diff(last.1) {
            step_line(first, last, stroke, |point| self.plot(point, color));
        } else {
            let (first, last) = (transpose(first), transpose(last));
            step_line(first, last, stroke, |point| self.plot(transpose(point), color));
        }
    }

    pub(super) fn trace_ellipse(&mut self, arc: &EllipticArc, color: P) {
        let ((x, y), (semi_x, semi_y), clip) = (arc.center, arc.get_semi_axes(), self.clip);
        let overlaps = |center: f64, semi_axis: f64, low: i32, high: i32| {
            center + semi_axis + 0.5 >= f64::from(low) && center - semi_axis - 0.5 <= high.into()
        };
        if !overlaps(x, semi_x, clip.left, clip.right)
            || !overlaps(y, semi_y, clip.top, clip.bottom)
        {
            return;
        }
        let center = (x.round() as i32, y.round() as i32);
        let (start, end) = (arc.start.abs(), arc.end.abs());
        let range =
            AngleRange { low: start.min(end), high: start.max(end), is_inverted: end < start };
        let to_offset =
            |(sin, cos): (f64, f64)| ((cos * semi_x + 0.5) as i32, (sin * semi_y - 0.5) as i32);
        for angle in [arc.start, arc.end].into_iter().filter(|&angle| angle < 0.0) {
            let (across, up) = to_offset(angle.abs().sin_cos());
            self.trace_line(center, (center.0 + across, center.1 - up), color, Stroke::PLAIN);
        }
        if arc.is_seamless && semi_x > 0.0 && semi_y > 0.0 {
            return self.fill_ring(center, arc, range, color);
        }

        // A point of the first quadrant is plotted, in all four, when the next would leave a gap.
        let step_count = (TAU * arc.radius / 4.0 + 0.5) as u32;
        let increment = FRAC_PI_2 / f64::from(step_count);
        let (step_sin, step_cos) = increment.sin_cos();
        let is_whole = start == 0.0 && end >= TAU;
        let mut plot_quadrants = |(across, down): Point, angles: [f64; 4]| {
            let offsets = [(across, down), (-across, down), (-across, -down), (across, -down)];
            for ((across, down), angle) in offsets.into_iter().zip(angles) {
                if is_whole || range.contains(angle) {
                    self.plot((center.0 + across, center.1 + down), color);
                }
            }
        };
        let (mut sin, mut cos, mut angles) = (0.0, 1.0, [0.0, PI, PI, TAU]);
        let mut plotted = to_offset((sin, cos));
        let mut candidate = plotted;
        plot_quadrants(plotted, angles);
        for _ in 0..step_count {
            (sin, cos) = (sin * step_cos - cos * step_sin, cos * step_cos + sin * step_sin);
            let [first, second, third, fourth] = angles;
            angles = [first + increment, second - increment, third + increment, fourth - increment];
            let next = to_offset((sin, cos));
            if next.0.abs_diff(plotted.0).max(next.1.abs_diff(plotted.1)) > 1 {
                plot_quadrants(candidate, angles);
                plotted = candidate;
            }
            candidate = next;
        }
        plot_quadrants(candidate, angles);
    }

    /// Plots each pixel whose distance from `center` rounds to the radius.
    fn fill_ring(&mut self, center: Point, arc: &EllipticArc, range: AngleRange, color: P) {
        let ((scale_x, scale_y), clip) = (arc.get_scales(), self.clip);
        let (inner, outer) = ((arc.radius - 0.5).max(0.0).powi(2), (arc.radius + 0.5).powi(2));
        let is_whole = arc.start == 0.0 && arc.end.abs() >= TAU;
        let reach = ((arc.radius + 0.5) * scale_y) as i32 + 1;
        for y in clip.top.max(center.1 - reach)..=clip.bottom.min(center.1 + reach) {
            let up = f64::from(center.1 - y) / scale_y;
            let first = (((inner - up * up).max(0.0).sqrt() * scale_x) as i32 - 1).max(0);
            let get_square = |offset: i32| (f64::from(offset) / scale_x).powi(2) + up * up;
            let offsets = (first..).take_while(|&offset| get_square(offset) < outer);
            for offset in offsets.filter(|&offset| get_square(offset) >= inner) {
                for offset in [offset, -offset].into_iter().take(if offset == 0 { 1 } else { 2 }) {
                    let get_angle = || up.atan2(f64::from(offset) / scale_x).rem_euclid(TAU);
                    if is_whole || range.contains(get_angle()) {
                        self.plot((center.0 + offset, y), color);
                    }
                }
            }
        }
    }
}

/// Visits the pixels of a line whose first axis is the major one.
#[inline(always)]
fn step_line(first: Point, last: Point, stroke: Stroke, mut plot: impl FnMut(Point)) {
    let (length, direction) = (first.0.abs_diff(last.0), (last.0 - first.0).signum());
    let slope = (last.1 - first.1) as f32 / length.max(1) as f32;
    let (mut major, mut minor) = (first.0, first.1 as f32);
    for step in 0..length + 1 {
        if stroke.pattern.rotate_left(step) & 0x8000 != 0 {
            let pixel = (minor + 0.5) as i32;
            plot((major, pixel));
            if stroke.is_seamless && step < length && round_coordinate(minor + slope) != pixel {
                // The corner that the ideal line passes through.
                let is_early = round_coordinate(minor + slope * 0.5) != pixel;
                let next = round_coordinate(minor + slope);
                plot(if is_early { (major, next) } else { (major + direction, pixel) });
            }
        }
        major += direction;
        minor += slope;
    }
}
