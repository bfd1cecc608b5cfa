//! VIEW, WINDOW and the last point of an image, by QB64's rules.
//!
//! Unlike a [`View`](crate::graphics::View), this keeps the fraction of the last point, never
//! overflows, and fixes the scale of a window when WINDOW runs.

use crate::graphics::{Point, Rect, World};

/// Coordinates are clamped to this, so that the difference of two fits in an `i32`.
const MAX_COORDINATE: f32 = 1e9;

/// Rounds half to even. NaN is far off any image.
#[inline(always)]
#[allow(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
pub fn round_coordinate(value: f32) -> i32 {
    // Adding `SHIFT` leaves no fraction bits, so the low bits of the sum are the integer.
    const SHIFT: f64 = 1.5 * (1u64 << 52) as f64;
    (f64::from(value.max(-MAX_COORDINATE).min(MAX_COORDINATE)) + SHIFT).to_bits() as i32
}

/// Maps one world coordinate to pixels from the origin.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    pub scale: f32,
    pub offset: f32,
}

impl Scaling {
    const IDENTITY: Self = Self { scale: 1.0, offset: 0.0 };

    fn new((first, last): (f32, f32), first_pixel: i32, pixel_count: i32) -> Self {
        let scale = (pixel_count - 1) as f32 / (last - first);
        Self { scale, offset: first_pixel as f32 - first * scale }
    }

    #[inline(always)]
    pub fn apply(self, coordinate: f32) -> f32 {
        coordinate * self.scale + self.offset
    }

    pub fn invert(self, pixel: f64) -> f32 {
        ((pixel - f64::from(self.offset)) / f64::from(self.scale)) as f32
    }
}

#[derive(Clone, Debug)]
pub struct Viewport {
    bounds: Rect,
    clip: Rect,
    /// Where (0, 0) is, when there is no window.
    origin: Point,
    scalings: [Scaling; 2],
    /// The width of the image if no VIEW or WINDOW is in force, and otherwise 0.
    pub(super) plain_width: u64,
    /// In world coordinates.
    pub last: World,
}

impl Viewport {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let bounds = Rect::from_corners((0, 0), (width as i32 - 1, height as i32 - 1));
        Self {
            bounds,
            clip: bounds,
            origin: (0, 0),
            scalings: [Scaling::IDENTITY; 2],
            plain_width: width as u64,
            last: (width as f32 / 2.0, height as f32 / 2.0),
        }
    }

    pub fn get_bounds(&self) -> Rect {
        self.bounds
    }

    #[inline]
    pub fn get_clip(&self) -> Rect {
        self.clip
    }

    /// Whether no VIEW or WINDOW is in force.
    pub fn is_plain(&self) -> bool {
        self.plain_width != 0
    }

    /// Across, then down.
    pub fn get_scalings(&self) -> [Scaling; 2] {
        self.scalings
    }

    /// `port` lies within the bounds. Its corner becomes (0, 0) if `is_relative`.
    pub fn set_port(&mut self, port: Rect, is_relative: bool) {
        self.clip = port;
        self.origin = if is_relative { (port.left, port.top) } else { (0, 0) };
        self.update_plain_width();
    }

    /// Clips to the bounds alone, and returns the viewport to restore afterwards.
    pub(super) fn remove_clip(&mut self) -> Self {
        let saved = self.clone();
        self.clip = self.bounds;
        saved
    }

    /// Takes the world coordinates of the top left and bottom right pixels. Under VIEW SCREEN, a
    /// window whose y grows upwards spans the whole image.
    pub fn set_window(&mut self, corners: Option<(World, World)>) {
        let position = self.to_position(self.last);
        self.scalings = corners.map_or([Scaling::IDENTITY; 2], |(first, last)| {
            let is_relative = self.origin == (self.clip.left, self.clip.top);
            let area = if is_relative || first.1 < last.1 { self.clip } else { self.bounds };
            [
                Scaling::new((first.0, last.0), area.left - self.origin.0, area.width()),
                Scaling::new((first.1, last.1), area.top - self.origin.1, area.height()),
            ]
        });
        self.last = self.to_world(position);
        self.update_plain_width();
    }

    fn update_plain_width(&mut self) {
        let is_unscaled = self.scalings.iter().all(|axis| axis.scale == 1.0 && axis.offset == 0.0);
        let is_plain = is_unscaled && self.clip == self.bounds;
        self.plain_width = if is_plain { self.bounds.width() as u64 } else { 0 };
    }

    pub fn center_last_point(&mut self) {
        let center = |start: i32, length: i32| f64::from(start) + f64::from(length) / 2.0;
        let clip = self.clip;
        self.last =
            self.to_world((center(clip.left, clip.width()), center(clip.top, clip.height())));
    }

    /// Moves the last point to `(x, y)`, or by it if `is_step`. Returns its pixel.
    #[inline(always)]
    pub fn move_last_point(&mut self, is_step: bool, (x, y): World) -> Point {
        self.last = if is_step { (self.last.0 + x, self.last.1 + y) } else { (x, y) };
        self.to_pixel(self.last)
    }

    #[inline(always)]
    pub fn to_pixel(&self, (x, y): World) -> Point {
        (
            round_coordinate(self.scalings[0].apply(x)) + self.origin.0,
            round_coordinate(self.scalings[1].apply(y)) + self.origin.1,
        )
    }

    /// As [`Self::to_pixel`], without rounding.
    pub fn to_position<T: Into<f64>>(&self, (x, y): (T, T)) -> (f64, f64) {
        let apply = |value: T, axis: Scaling, origin: i32| {
            value.into() * f64::from(axis.scale) + f64::from(axis.offset) + f64::from(origin)
        };
        (apply(x, self.scalings[0], self.origin.0), apply(y, self.scalings[1], self.origin.1))
    }

    /// The inverse of [`Self::to_position`].
    pub fn to_world(&self, (x, y): (f64, f64)) -> World {
        (
            self.scalings[0].invert(x - f64::from(self.origin.0)),
            self.scalings[1].invert(y - f64::from(self.origin.1)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_round_to_even_and_saturate() {
        assert_eq!(
            [0.5, 1.5, -2.5, -0.6, 70000.5, 1e30, f32::NAN].map(round_coordinate),
            [0, 2, -2, -1, 70000, 1_000_000_000, -1_000_000_000]
        );
    }
}
