//! The text grid of each image, which is what PRINT, LOCATE and INPUT act on.
//!
//! The teletype writes to [`Machine::text`], and calls this module for the pixels. That grid is the
//! displayed image's, except within [`Machine::with_destination_text`]. In a proportional font a
//! column is a pixel, and a character is its glyph followed by [`Glyph::Tail`] cells.

use std::ops::Range;

use qbide_abi::{BasicError, Result};

use super::drawing::dispatch;
use super::lettering::Lettering;
use super::{AnyCanvas, ImageId, PrintMode};
use crate::Machine;
use crate::charset::Glyph;
use crate::graphics::{Rect, font};
use crate::text::{Cell, TextScreen};

impl Machine {
    #[inline]
    pub fn get_text(&self, id: ImageId) -> &TextScreen {
        if id == self.images.text_owner { &self.text } else { &self.images[id].text }
    }

    #[inline]
    pub fn get_text_mut(&mut self, id: ImageId) -> &mut TextScreen {
        if id == self.images.text_owner { &mut self.text } else { &mut self.images[id].text }
    }

    /// The grid that text statements act on, in any dialect.
    #[inline]
    pub fn get_destination_text(&self) -> &TextScreen {
        self.get_text(self.images.destination)
    }

    #[inline]
    pub fn get_destination_text_mut(&mut self) -> &mut TextScreen {
        self.get_text_mut(self.images.destination)
    }

    /// Moves the grid of `id` into [`Self::text`].
    pub(super) fn select_text(&mut self, id: ImageId) {
        let previous = std::mem::replace(&mut self.images.text_owner, id);
        if previous != id {
            std::mem::swap(&mut self.text, &mut self.images[previous].text);
            std::mem::swap(&mut self.text, &mut self.images[id].text);
        }
    }

    /// Calls `body` while the teletype writes to the image `id`. It must not refresh a display.
    #[inline]
    pub fn with_text<T>(&mut self, id: ImageId, body: impl FnOnce(&mut Self) -> T) -> T {
        let previous = self.images.text_owner;
        self.select_text(id);
        let result = body(self);
        self.select_text(previous);
        result
    }

    #[inline]
    pub fn with_destination_text<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.with_text(self.images.destination, body)
    }

    /// Makes a blank grid that fits the size and the font of an image.
    pub(super) fn reset_grid(&mut self, id: ImageId) {
        let image = &self.images[id];
        let (cell_width, cell_height) = self.images.fonts.get_cell_size(image.style.font);
        let (has_pixels, (width, height)) = (!image.is_text(), image.get_size());
        let (columns, rows) = if has_pixels {
            ((width / cell_width.max(1)).max(1), (height / cell_height).max(1))
        } else {
            (width, height)
        };
        let text = self.get_text_mut(id);
        text.set_size(columns, rows, 1);
        (text.has_pixels, text.is_proportional) = (has_pixels, cell_width == 0);
        // A single row has to scroll.
        text.view = (rows == 1).then_some(0..1);
        self.update_attribute(id);
    }

    /// Derives the attribute of new cells from the colours of an image.
    pub fn update_attribute(&mut self, id: ImageId) {
        let (image, blinks) = (&self.images[id], !self.images.has_bright_backgrounds);
        let (foreground, background) = (image.style.foreground as u8, image.style.background as u8);
        let attribute = if image.is_text() {
            let background = background & if blinks { 7 } else { 15 };
            foreground & 15 | (foreground & 16) << 3 | background << 4
        } else {
            foreground
        };
        let text = self.get_text_mut(id);
        (text.attribute, text.blinks) = (attribute, blinks);
    }

    /// `_FONT`. On an image with pixels it moves the cursor to the top left.
    pub fn set_font(&mut self, id: ImageId, font: i32) -> Result<()> {
        let (cell_width, cell_height) =
            self.images.fonts.get_cell_size(self.images.fonts.check_handle(font)?);
        let is_builtin = self.images.fonts.get_outline(font).is_none();
        let reject = |reason| Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        if self.images[id].is_text() {
            if cell_width == 0 {
                return reject("a text screen needs a font that was loaded with \"MONOSPACE\"");
            }
            let ids = if self.images.is_page(id) { self.images.list_pages() } else { vec![id] };
            ids.into_iter().for_each(|id| self.images[id].style.font = font);
            return Ok(());
        }
        if is_builtin && font % 2 == 1 {
            return reject("a double-width font is only for a text screen");
        }
        self.images[id].style.font = font;
        if is_builtin && self.images[id].is_adapter() {
            self.graphics.set_glyph_height(cell_height);
        }
        self.reset_grid(id);
        Ok(())
    }

    pub fn free_font(&mut self, font: i32) -> Result<()> {
        if self.images.fonts.get_outline(font).is_none() {
            let reason = format_args!("{font} is not the handle of a loaded font");
            return Err(BasicError::INVALID_HANDLE.because(reason));
        }
        let mut images = self.images.slots.iter().flatten();
        if images.any(|image| image.style.font == font && !image.is_hardware()) {
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("an image still uses the font"));
        }
        self.images.fonts.remove(font);
        Ok(())
    }

    /// The pixels of some cells of the teletype's grid. Its last column reaches the image's edge.
    fn get_cell_area(&self, rows: Range<usize>, columns: Range<usize>) -> Rect {
        let image = &self.images[self.images.text_owner];
        let (width, height) = self.images.fonts.get_cell_size(image.style.font);
        let right =
            if columns.end < self.text.size().0 { columns.end * width.max(1) } else { image.width };
        Rect {
            left: (columns.start * width.max(1)) as i32,
            top: (rows.start * height) as i32,
            right: right as i32 - 1,
            bottom: (rows.end * height).min(image.height) as i32 - 1,
        }
    }

    /// The pixels under the teletype's grid. VIEW does not clip them.
    fn get_grid_canvas(&mut self) -> Option<AnyCanvas<'_>> {
        let bounds = self.images[self.images.text_owner].view.get_bounds();
        Some(self.get_canvas(self.images.text_owner).ok()?.with_clip(bounds))
    }

    /// Sets the pixels of some cells to the background colour.
    pub(crate) fn erase_cells(&mut self, rows: Range<usize>, columns: Range<usize>) {
        let area = self.get_cell_area(rows, columns);
        let background = self.images[self.images.text_owner].style.background;
        if let Some(canvas) = self.get_grid_canvas() {
            canvas.without_blending().fill(area, background);
        }
    }

    /// Moves the pixels of some rows of text up by one row.
    pub(crate) fn scroll_pixels(&mut self, rows: Range<usize>) {
        let columns = 0..self.text.size().0;
        let area = self.get_cell_area(rows.clone(), columns.clone());
        let row_height = self.get_cell_area(0..1, columns.clone()).height() as usize;
        if let Some(mut canvas) = self.get_grid_canvas() {
            dispatch!(&mut canvas, |canvas| {
                let (top, end) = (area.top as usize, area.bottom as usize + 1);
                let moved = (top + row_height) * canvas.stride..end * canvas.stride;
                canvas.pixels.copy_within(moved, top * canvas.stride);
            });
        }
        self.erase_cells(rows.end - 1..rows.end, columns);
    }

    /// Prints `glyph` on the destination for the line editor, hiding the character under it even
    /// where the background is transparent.
    pub fn overwrite_glyph(&mut self, glyph: Glyph) {
        self.images.is_editing_line = true;
        self.with_destination_text(|machine| machine.put_glyph(glyph));
        self.images.is_editing_line = false;
    }

    /// Draws the glyph of a cell of the teletype's grid.
    pub(crate) fn draw_cell(&mut self, row: usize, column: usize, cell: Cell) {
        let id = self.images.text_owner;
        if self.images.is_editing_line {
            let cells = &self.text.visible_row(row)[column + 1..];
            let tail_count = cells.iter().take_while(|it| it.glyph() == Glyph::Tail).count();
            self.erase_cells(row..row + 1, column..column + 1 + tail_count);
        }
        let area = self.get_cell_area(row..row + 1, column..column + 1);
        let image = &mut self.images[id];
        let (font, corner) = (image.style.font, (area.left, area.top));
        let view = image.view.remove_clip();
        // An image with a pixel grid has a canvas, so these cannot fail.
        let _ = if self.images.fonts.get_outline(font).is_some() {
            let character = self.images.fonts.to_character(cell.glyph(), self.charset);
            self.draw_outlines(id, corner, &[character], Lettering::new(font))
        } else {
            self.draw_bitmaps(id, corner, std::iter::once(cell.glyph()), font)
        };
        self.images[id].view = view;
    }

    /// The width of a string in pixels, or on a text image in cells.
    pub fn measure_string(&self, id: ImageId, text: &[u8]) -> i64 {
        let (image, fonts) = (&self.images[id], &self.images.fonts);
        match fonts.get_outline(image.style.font) {
            _ if image.is_text() => self.charset.count_columns(text) as i64,
            Some(font) => font.measure(&fonts.decode_text(text, self.charset)),
            None => 8 * self.charset.glyphs(text).count() as i64,
        }
    }

    pub(crate) fn measure_teletype_string(&self, text: &[u8]) -> usize {
        self.measure_string(self.images.text_owner, text) as usize
    }

    /// How many columns of a proportional grid `glyph` takes: at least 1, and at most all.
    pub(crate) fn measure_glyph(&self, glyph: Glyph) -> usize {
        let fonts = &self.images.fonts;
        let font = fonts.get_outline(self.images[self.images.text_owner].style.font);
        let width = font.map_or(1, |font| font.measure(&[fonts.to_character(glyph, self.charset)]));
        (width as usize).clamp(1, self.text.size().0)
    }

    /// Moves the cursor of a proportional grid to the next multiple of `interval` columns of the
    /// built-in font, or else to the next row.
    pub fn advance_to_stop(&mut self, interval: usize) {
        let stop = (self.text.column + 1).next_multiple_of(interval * font::WIDTH);
        self.advance_to_pixel(stop);
        if stop >= self.text.size().0 {
            self.newline();
        }
    }

    /// Moves the cursor of a proportional grid right, to `column` or to the end of the row.
    pub fn advance_to_pixel(&mut self, column: usize) {
        let (row, columns) = (self.text.row, self.text.column..column.min(self.text.size().0));
        if columns.is_empty() {
            return;
        }
        let style = &self.images[self.images.text_owner].style;
        let (background, print_mode) = (style.background, style.print_mode);
        let area = self.get_cell_area(row..row + 1, columns.clone());
        if print_mode != PrintMode::KeepBackground
            && let Some(mut canvas) = self.get_grid_canvas()
        {
            canvas.fill(area, background);
        }
        self.text.column = columns.end;
    }
}
