//! What a program asks of its window. It is plain data, so that it can be set before the window
//! opens, and be sent to an IDE that owns the window.

use serde::{Deserialize, Serialize};

use crate::frame::{ASPECT_RATIO, Frame, Scaling};

/// The width and height of [`WindowOptions::icon`].
pub const ICON_SIZE: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WindowOptions {
    /// It has no control character. Without one, the title is the program's name.
    pub title: Option<String>,
    /// ARGB pixels, row by row.
    pub icon: Option<Vec<u32>>,
    pub is_hidden: bool,
    /// The program adapts its screen to the size that the user gives the window.
    pub is_resizable: bool,
    /// The filter that scales the frame to a window, if the program has selected one.
    pub resize_filter: Option<Filter>,
    pub full_screen: FullScreen,
    pub full_screen_filter: Filter,
    pub min_size: Option<(i32, i32)>,
    pub max_size: Option<(i32, i32)>,
    pub pointer_shape: PointerShape,
    pub is_pointer_hidden: bool,
    pub position: OneShot<Position>,
    /// From 0 to 1 across and down the frame.
    pub pointer_position: OneShot<(f32, f32)>,
    pub iconify: OneShot<()>,
    /// The program asks which keys are held, so a display that reports releases is preferred.
    pub needs_key_releases: bool,
    /// The program decides whether to end when the window is closed.
    pub traps_close: bool,
}

/// A request that is carried out once each time it is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneShot<T> {
    count: u32,
    value: Option<T>,
}

impl<T> Default for OneShot<T> {
    fn default() -> Self {
        Self { count: 0, value: None }
    }
}

impl<T: Copy> OneShot<T> {
    pub fn request(&mut self, value: T) {
        *self = Self { count: self.count.wrapping_add(1), value: Some(value) };
    }

    pub fn get_latest(&self) -> Option<T> {
        self.value
    }

    /// The request that has been made since the state was `earlier`.
    pub(super) fn get_new(&self, earlier: &Self) -> Option<T> {
        self.value.filter(|_| self.count != earlier.count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Position {
    Centered,
    At(i32, i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter {
    #[default]
    Nearest,
    Smooth,
}

/// The discriminant is the value of `_FULLSCREEN`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FullScreen {
    #[default]
    Off,
    Stretch,
    SquarePixels,
}

/// The discriminant is the glyph's number in the X cursor font.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PointerShape {
    #[default]
    Arrow = 68,
    Hand = 60,
    Text = 152,
    Crosshair = 34,
    Vertical = 116,
    Horizontal = 108,
    BottomLeft = 12,
    BottomRight = 14,
    Wait = 150,
    Forbidden = 24,
    Move = 52,
}

/// Where a frame is in its window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Placement {
    pub left: usize,
    pub top: usize,
    pub scaling: Scaling,
}

impl WindowOptions {
    /// For a window of `width` by `height`.
    pub(super) fn place_frame(&self, frame: &Frame, (width, height): (usize, usize)) -> Placement {
        let filter = match self.full_screen {
            FullScreen::Off => self.resize_filter,
            _ => Some(self.full_screen_filter),
        };
        let size = match frame.native_size {
            None => {
                let unit = (width / ASPECT_RATIO.0).min(height / ASPECT_RATIO.1).max(1);
                (unit * ASPECT_RATIO.0, unit * ASPECT_RATIO.1)
            }
            Some(size) if self.is_resizable && filter.is_none() => {
                return Placement { left: 0, top: 0, scaling: frame.select_scaling(size) };
            }
            Some(_) if self.full_screen == FullScreen::Stretch => (width, height),
            Some(size) => fit_size(size, (width, height)),
        };
        let scaling = frame.select_scaling(size);
        let is_smooth = scaling.is_smooth || filter == Some(Filter::Smooth);
        Placement {
            left: width.saturating_sub(size.0) / 2,
            top: height.saturating_sub(size.1) / 2,
            scaling: Scaling { is_smooth, ..scaling },
        }
    }
}

/// The largest size with the aspect ratio of `size` that is within `bounds`.
pub fn fit_size(size: (usize, usize), bounds: (usize, usize)) -> (usize, usize) {
    let width = bounds.0.min(size.0 * bounds.1 / size.1);
    let height = bounds.1.min(size.1 * bounds.0 / size.0);
    (width.max(1), height.max(1))
}

impl Placement {
    /// Maps the centre of a window's pixel to coordinates from 0 to 1 within the frame.
    pub fn normalize_position(self, (x, y): (i16, i16)) -> (f32, f32) {
        let normalize = |coordinate: i16, start: usize, length: usize| {
            ((f32::from(coordinate) + 0.5 - start as f32) / length.max(1) as f32).clamp(0.0, 1.0)
        };
        (normalize(x, self.left, self.scaling.width), normalize(y, self.top, self.scaling.height))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Pixels;

    #[test]
    fn the_options_place_a_frame() {
        let classic = Frame::new((20, 10), Pixels::TrueColor(vec![0; 200]));
        let mut square = classic.clone();
        square.native_size = Some((20, 10));
        let place = |options: WindowOptions, frame| {
            let Placement { left, top, scaling } = options.place_frame(frame, (100, 60));
            [left, top, scaling.width, scaling.height]
        };
        let default = WindowOptions::default;
        assert_eq!(place(default(), &classic), [10, 0, 80, 60]);
        assert_eq!(place(default(), &square), [0, 5, 100, 50]);
        assert_eq!(
            place(WindowOptions { is_resizable: true, ..default() }, &square),
            [0, 0, 20, 10]
        );
        let stretched = WindowOptions { full_screen: FullScreen::Stretch, ..default() };
        assert_eq!(place(stretched, &square), [0, 0, 100, 60]);
    }
}
