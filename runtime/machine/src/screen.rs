//! What a display needs to know of the screen, whether that is text, a video mode or an image.

use qbide_abi::Result;

use crate::Machine;
use crate::graphics::kernels::{OPAQUE, interpolate};
use crate::graphics::{Rgb, font};
use crate::images::{Format, ImageId, Pixels};
use crate::text::Cell;

/// Row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScreenPixels {
    Indexed {
        pixels: Vec<u8>,
        colors: Vec<Rgb>,
    },
    /// A display ignores the alpha.
    Argb(Vec<u32>),
}

/// A copy of the screen, with its hardware layers and the text cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComposedScreen {
    pub width: usize,
    pub height: usize,
    pub pixels: ScreenPixels,
}

impl Machine {
    /// `None` if [`Self::text`] and [`Self::graphics`] describe the whole screen.
    pub fn compose_screen(&self) -> Option<ComposedScreen> {
        let (id, has_layers) = (self.images.get_displayed(), self.images.layers.is_in_use());
        if self.has_classic_screen() && !has_layers {
            return None;
        }
        let (image, (width, height)) = (&self.images[id], self.get_screen_size());
        let is_indexed = image.get_format().get_mode().is_some() && !has_layers;
        let pixels = match is_indexed.then(|| self.copy_pixels(id)) {
            Some(Pixels::Indexed(mut pixels)) => {
                // `_MEMIMAGE` can store any byte.
                let mask = image.mask_color(u32::MAX) as u8;
                pixels.iter_mut().for_each(|pixel| *pixel &= mask);
                self.draw_cursor(&mut pixels, image.style.foreground as u8);
                ScreenPixels::Indexed { pixels, colors: self.graphics.palette.colors() }
            }
            _ => {
                let mut pixels = self.render_argb(id).ok()?.2;
                let color = match image.get_format() {
                    Format::Argb => image.style.foreground,
                    _ => self.graphics.palette.get_entries()
                        [image.mask_color(image.style.foreground) as usize],
                };
                self.draw_cursor(&mut pixels, color | OPAQUE);
                ScreenPixels::Argb(if has_layers { self.compose_layers(pixels) } else { pixels })
            }
        };
        Some(ComposedScreen { width, height, pixels })
    }

    /// Underlines the cursor's cell, if the cursor is visible.
    fn draw_cursor<P: Copy>(&self, pixels: &mut [P], color: P) {
        let Some((row, column)) = self.text.cursor() else { return };
        let font = self.images[self.images.get_displayed()].style.get_font();
        let (cell_width, cell_height) = self.images.fonts.get_cell_size(font);
        let length = if cell_width == 0 { cell_height / 2 } else { cell_width };
        let rows = pixels.chunks_mut(self.get_screen_size().0);
        for row in
            rows.take((row + 1) * cell_height).skip(((row + 1) * cell_height).saturating_sub(2))
        {
            row.iter_mut().skip(column * cell_width.max(1)).take(length).for_each(|it| *it = color);
        }
    }

    /// Whether characters alone cannot show the screen.
    pub fn is_graphics(&self) -> bool {
        self.text.has_pixels || self.images.layers.is_in_use()
    }

    /// In pixels.
    pub fn get_screen_size(&self) -> (usize, usize) {
        let (columns, rows) = self.text.size();
        match (self.get_screen_cell_size(), self.graphics.mode()) {
            (Some((width, height)), _) => (columns * width, rows * height),
            (None, Some(mode)) => (mode.width, mode.height),
            (None, None) => self.images[self.images.get_displayed()].get_size(),
        }
    }

    /// The size of a cell in pixels, if the screen is a text screen.
    pub fn get_screen_cell_size(&self) -> Option<(usize, usize)> {
        if self.text.has_pixels {
            None
        } else if self.images.is_enabled() {
            let font = self.images[self.images.get_displayed()].style.get_font();
            Some(self.images.fonts.get_cell_size(font))
        } else {
            Some((font::WIDTH, if self.text.size().1 > 30 { 8 } else { 16 }))
        }
    }

    /// Completes a frame, as `_DISPLAY` does.
    pub fn present(&mut self) {
        self.images.layers.present();
    }

    /// The width, the height and the pixels of an image.
    pub fn copy_image_argb(&self, handle: i32) -> Result<(usize, usize, Vec<u32>)> {
        self.render_argb(self.images.find_id(handle)?)
    }

    fn render_argb(&self, id: ImageId) -> Result<(usize, usize, Vec<u32>)> {
        let image = &self.images[id];
        let ((width, height), colors) = (image.get_size(), self.get_palette(id).get_entries());
        let get_color = |index: u8| colors[usize::from(index)] | OPAQUE;
        match self.copy_pixels(id) {
            Pixels::Argb(pixels) => Ok((width, height, pixels)),
            Pixels::Indexed(pixels) => {
                let clear_index = image.style.clear_color.map(|index| index as u8);
                let convert =
                    |index| get_color(index) ^ (OPAQUE * u32::from(Some(index) == clear_index));
                Ok((width, height, pixels.into_iter().map(convert).collect()))
            }
            Pixels::None | Pixels::Adapter => {
                let background_mask = if self.images.has_bright_backgrounds { 15 } else { 7 };
                let shade = |cell: Cell, coverage: u8| {
                    let background = get_color(cell.attribute() >> 4 & background_mask);
                    interpolate(background, get_color(cell.attribute() & 15), coverage.into())
                };
                let ((width, height), pixels) = self.render_cells(id, shade)?;
                Ok((width, height, pixels))
            }
        }
    }
}
