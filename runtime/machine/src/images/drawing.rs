//! The classic drawing statements on an image of either pixel format.

use qbide_abi::{BasicError, Result};

use super::outlines::{EllipticArc, Stroke};
use super::{ImageId, Pixels};
use crate::Machine;
use crate::graphics::{Canvas, Pixel, Point, Rect};

/// A canvas whose pixel format is known only at run time. It takes colours that are already masked.
pub enum AnyCanvas<'a> {
    Indexed(Canvas<'a, u8>),
    Argb(Canvas<'a, u32>),
}

/// Evaluates `$body` with the canvas, whichever its pixel format.
macro_rules! dispatch {
    ($any:expr, |$canvas:ident| $body:expr) => {
        match $any {
            $crate::images::AnyCanvas::Indexed($canvas) => $body,
            $crate::images::AnyCanvas::Argb($canvas) => $body,
        }
    };
}

pub(super) use dispatch;

impl AnyCanvas<'_> {
    /// `clip` lies within the image.
    pub fn with_clip(mut self, clip: Rect) -> Self {
        dispatch!(&mut self, |canvas| canvas.clip = clip);
        self
    }

    #[inline]
    pub fn get_clip(&self) -> Rect {
        dispatch!(self, |canvas| canvas.clip)
    }

    pub fn without_blending(mut self) -> Self {
        dispatch!(&mut self, |canvas| canvas.blends = false);
        self
    }

    pub fn get_color(&self, point: Point) -> Option<u32> {
        match self {
            Self::Indexed(canvas) => canvas.color_at(point).map(u32::from),
            Self::Argb(canvas) => canvas.color_at(point),
        }
    }

    pub fn plot(&mut self, point: Point, color: u32) {
        dispatch!(self, |canvas| canvas.plot(point, Pixel::from_color(color)));
    }

    #[inline]
    pub fn fill(&mut self, area: Rect, color: u32) {
        dispatch!(self, |canvas| canvas.fill(area, Pixel::from_color(color)));
    }

    #[inline]
    pub fn draw_line(&mut self, from: Point, to: Point, color: u32, stroke: Stroke) {
        dispatch!(self, |canvas| canvas.trace_line(from, to, Pixel::from_color(color), stroke));
    }

    /// Each side starts the pattern again, and each corner is drawn twice.
    pub fn draw_box(&mut self, (x1, y1): Point, (x2, y2): Point, color: u32, stroke: Stroke) {
        for &[from, to] in [(x1, y1), (x2, y1), (x2, y2), (x1, y2), (x1, y1)].array_windows() {
            self.draw_line(from, to, color, stroke);
        }
    }

    pub fn draw_ellipse(&mut self, arc: &EllipticArc, color: u32) {
        dispatch!(self, |canvas| canvas.trace_ellipse(arc, Pixel::from_color(color)));
    }

    /// Returns how many pixels were painted.
    pub fn paint(&mut self, seed: Point, color: u32, border: u32) -> usize {
        dispatch!(self, |canvas| {
            canvas.paint_region(seed, Pixel::from_color(color), Pixel::from_color(border))
        })
    }
}

#[cold]
pub(super) fn make_text_image_error() -> BasicError {
    BasicError::ILLEGAL_FUNCTION_CALL
        .because("graphics need pixels: use a mode such as SCREEN 12, or a 32-bit image")
}

impl Machine {
    /// The pixels of an image, clipped to its viewport. A text image has none.
    #[inline]
    pub fn get_canvas(&mut self, id: ImageId) -> Result<AnyCanvas<'_>> {
        let image = &mut self.images[id];
        let (stride, clip, blends) = (image.width, image.view.get_clip(), image.style.blends);
        let pixels = match &mut image.pixels {
            Pixels::Argb(pixels) => {
                return Ok(AnyCanvas::Argb(Canvas { pixels, stride, clip, blends }));
            }
            Pixels::Indexed(pixels) => pixels,
            Pixels::Adapter => self.graphics.get_buffer_mut(),
            Pixels::None => return Err(make_text_image_error()),
        };
        Ok(AnyCanvas::Indexed(Canvas { pixels, stride, clip, blends }))
    }

    /// PSET, if the pixel `(x, y)` is on a destination with no VIEW or WINDOW. `position` is the
    /// point before it was rounded.
    #[inline(always)]
    pub fn try_plot(
        &mut self,
        (x, y): (i64, i64),
        position: (f32, f32),
        color: Option<u32>,
    ) -> bool {
        let Some(image) = self.images.find_mut(self.images.destination) else { return false };
        if x as u64 >= image.view.plain_width || y as u64 >= image.height as u64 {
            return false;
        }
        let (index, color) = (y as usize * image.width + x as usize, image.select_pen(color));
        image.view.last = position;
        let is_drawn = match &mut image.pixels {
            Pixels::Argb(pixels) => {
                pixels.get_mut(index).map(|pixel| pixel.draw(color, image.style.blends))
            }
            Pixels::Indexed(pixels) => pixels.get_mut(index).map(|pixel| *pixel = color as u8),
            Pixels::Adapter => {
                self.graphics.get_buffer_mut().get_mut(index).map(|pixel| *pixel = color as u8)
            }
            Pixels::None => None,
        };
        is_drawn.is_some()
    }

    /// POINT, if the pixel `(x, y)` is on a source with no VIEW or WINDOW.
    #[inline(always)]
    pub fn try_read_pixel(&self, (x, y): (i64, i64)) -> Option<u32> {
        let image = self.images.find(self.images.source)?;
        if x as u64 >= image.view.plain_width || y as u64 >= image.height as u64 {
            return None;
        }
        let index = y as usize * image.width + x as usize;
        let pixels = match &image.pixels {
            Pixels::Argb(pixels) => return pixels.get(index).copied(),
            Pixels::Indexed(pixels) => pixels,
            Pixels::Adapter => self.graphics.get_buffer(),
            Pixels::None => return None,
        };
        pixels.get(index).map(|&pixel| image.mask_color(pixel.into()))
    }
}
