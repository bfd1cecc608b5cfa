//! VIEW, WINDOW and the last point drawn: how a program's coordinates become pixels.
//!
//! World coordinates are those of WINDOW. Physical ones are pixels from the viewport's corner, or
//! from the screen's after VIEW SCREEN. The canvas takes screen coordinates.

use qbide_abi::{BasicError, Result};

use super::canvas::{Point, Rect};

/// A point in world coordinates.
pub type World = (f32, f32);

#[derive(Clone, Copy, Debug)]
struct Window {
    /// The world coordinates of the viewport's top left and bottom right pixels.
    first: World,
    last: World,
}

#[derive(Clone, Debug, Default)]
pub struct View {
    screen: Rect,
    /// Set by VIEW.
    port: Option<Rect>,
    /// Where physical (0, 0) is on the screen.
    origin: Point,
    window: Option<Window>,
    /// The last point, in physical coordinates.
    pub last: Point,
    /// The same before it was rounded, while there is a window. DRAW does not move it.
    last_world: World,
    /// What a coordinate is multiplied by before it is rounded.
    rounding_bias: f32,
    /// See `ScreenRules::clamps_window_points`.
    pub clamps_window_points: bool,
}

impl View {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let screen = Rect::from_corners((0, 0), (width as i32 - 1, height as i32 - 1));
        let mut view = Self { screen, rounding_bias: 1.0, ..Self::default() };
        view.center_last_point();
        view
    }

    /// As GW-BASIC does. Otherwise halves go to the even pixel.
    pub fn round_halves_away(&mut self) {
        self.rounding_bias = 1f32.next_up();
    }

    #[inline]
    pub fn round_coordinate(&self, coordinate: f32) -> i64 {
        nearest(coordinate * self.rounding_bias)
    }

    pub fn screen(&self) -> Rect {
        self.screen
    }

    pub fn port(&self) -> Option<Rect> {
        self.port
    }

    /// The part of the screen that can be drawn on.
    #[inline]
    pub fn clip(&self) -> Rect {
        self.port.unwrap_or(self.screen)
    }

    /// Whether a program's (0, 0) is the first pixel of the clip, and its unit a pixel.
    pub(super) fn is_identity(&self) -> bool {
        self.window.is_none() && self.origin == (self.clip().left, self.clip().top)
    }

    /// Whether world coordinates grow upwards.
    pub fn is_cartesian(&self) -> bool {
        self.window.is_some_and(|window| window.first.1 > window.last.1)
    }

    pub(super) fn set_port(&mut self, port: Option<Rect>, relative: bool) {
        self.port = port;
        self.origin = port.filter(|_| relative).map_or((0, 0), |port| (port.left, port.top));
        self.center_last_point();
    }

    /// Takes the world coordinates of the top left and bottom right pixels.
    pub(super) fn set_window(&mut self, corners: Option<(World, World)>) {
        self.window = corners.map(|(first, last)| Window { first, last });
        self.last_world = self.to_world(self.last);
    }

    /// Makes the middle of the viewport the last point.
    pub fn center_last_point(&mut self) {
        let (x, y) = match self.port {
            Some(port) => ((port.left + port.right) / 2, (port.top + port.bottom) / 2),
            None => (self.screen.width() / 2, self.screen.height() / 2),
        };
        self.last = (x - self.origin.0, y - self.origin.1);
        self.last_world = self.to_world(self.last);
    }

    /// Moves the last point by whole pixels.
    pub fn shift_last_point(&mut self, (x, y): Point) {
        self.last = (self.last.0 + x, self.last.1 + y);
        self.last_world = self.to_world(self.last);
    }

    pub fn last_world(&self) -> World {
        if self.window.is_some() { self.last_world } else { self.to_world(self.last) }
    }

    /// Moves the last point to `(x, y)`, or by it if `step`. Returns it in screen coordinates.
    #[inline]
    pub fn move_last_point(&mut self, step: bool, (x, y): World) -> Result<Point> {
        self.last = match (step, self.window) {
            (true, None) => (
                round_to_pixel(self.last.0 as f32 + self.round_coordinate(x) as f32)?,
                round_to_pixel(self.last.1 as f32 + self.round_coordinate(y) as f32)?,
            ),
            (false, None) => {
                (round_to_pixel(x * self.rounding_bias)?, round_to_pixel(y * self.rounding_bias)?)
            }
            (_, Some(_)) => {
                let from = if step { self.last_world } else { (0.0, 0.0) };
                self.last_world = (from.0 + x, from.1 + y);
                self.to_physical(self.last_world)?
            }
        };
        Ok(self.to_screen(self.last))
    }

    #[inline]
    pub fn to_screen(&self, (x, y): Point) -> Point {
        (x + self.origin.0, y + self.origin.1)
    }

    #[inline]
    pub fn to_physical(&self, (x, y): World) -> Result<Point> {
        let Some(window) = self.window else {
            return Ok((
                round_to_pixel(x * self.rounding_bias)?,
                round_to_pixel(y * self.rounding_bias)?,
            ));
        };
        let (scale, corner) = (self.scale(), self.corner());
        let (x, y) = ((x - window.first.0) * scale.0, (y - window.first.1) * scale.1);
        let limit = if self.clamps_window_points { i16::MAX.into() } else { f32::INFINITY };
        let round = |value: f32| round_to_pixel(value.clamp(-limit, limit));
        Ok((round(x + corner.0)?, round(y + corner.1)?))
    }

    pub fn to_world(&self, (x, y): Point) -> World {
        let (x, y) = (x as f32, y as f32);
        let Some(Window { first, last }) = self.window else { return (x, y) };
        let (clip, corner) = (self.clip(), self.corner());
        let along = |pixels: f32, count: i32, from: f32, to: f32| {
            (f64::from(from) + f64::from(pixels) * f64::from(to - from) / f64::from(count - 1))
                as f32
        };
        (
            along(x - corner.0, clip.width(), first.0, last.0),
            along(y - corner.1, clip.height(), first.1, last.1),
        )
    }

    /// A world distance across, in pixels.
    pub fn to_pixel_length(&self, distance: f32) -> Result<i32> {
        round_to_pixel(distance * self.scale().0 * self.rounding_bias)
    }

    /// Pixels to a world unit.
    fn scale(&self) -> (f32, f32) {
        let Some(Window { first, last }) = self.window else { return (1.0, 1.0) };
        let (across, down) = (self.clip().width() - 1, self.clip().height() - 1);
        (across as f32 / (last.0 - first.0), down as f32 / (last.1 - first.1))
    }

    /// The physical coordinates of the viewport's first pixel.
    fn corner(&self) -> (f32, f32) {
        ((self.clip().left - self.origin.0) as f32, (self.clip().top - self.origin.1) as f32)
    }
}

/// Rounds `value` half to even, if it is small enough to be a coordinate; any other gives a large
/// result. Adding `SHIFT` leaves no fraction bits, so the sum's mantissa is the integer.
#[inline]
fn nearest(value: f32) -> i64 {
    const SHIFT: f32 = 1.5 * (1 << 23) as f32;
    i64::from((value + SHIFT).to_bits()) - i64::from(SHIFT.to_bits())
}

/// Rounds a coordinate to an integer number of pixels.
#[inline]
pub fn round_to_pixel(value: f32) -> Result<i32> {
    i16::try_from(nearest(value)).map(i32::from).map_err(|_| make_overflow_error())
}

#[cold]
fn make_overflow_error() -> BasicError {
    BasicError::OVERFLOW.because("a point is more than 32767 pixels away")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_round_to_even_and_overflow_past_an_integer() {
        assert_eq!(
            [0.5, 1.5, -2.5, -0.6, 32767.4].map(round_to_pixel),
            [0, 2, -2, -1, 32767].map(Ok)
        );
        for far in [32767.5, -32769.0, -12_582_912.0, -25_165_824.0, 1e30, f32::NAN] {
            assert!(round_to_pixel(far).is_err(), "{far}");
        }
    }
}
