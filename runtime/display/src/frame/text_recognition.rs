//! Finds printed text in a frame that has no record of it, so that block characters keep it legible.
//!
//! A cell of the text grid is a character if it has two colours, of which one forms an ASCII glyph
//! of the built-in font.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use qbide_machine::graphics::font;

use super::pixels::COLOR_MASK;
use super::{DEFAULT_GLYPH_HEIGHT, Frame, TextCell};

/// The character for each pattern of 8 by 16 bits, with the top left pixel in the highest. The
/// underscore is left out, since any horizontal line can look like one.
static CHARACTERS: LazyLock<HashMap<u128, char>> = LazyLock::new(|| {
    let get_pattern = |code| {
        font::glyph(code, DEFAULT_GLYPH_HEIGHT).iter().fold(0, |it, &row| it << 8 | u128::from(row))
    };
    (b'!'..=b'~')
        .filter(|&code| code != b'_')
        .map(|code| (get_pattern(code), code.into()))
        .collect()
});

impl Frame {
    /// `pixels` are the frame's, in true colour.
    pub(super) fn find_text_cells(&self, pixels: &[u32]) -> Cow<'_, [TextCell]> {
        if self.native_size.is_none() || !self.text_cells.is_empty() {
            return Cow::Borrowed(&self.text_cells);
        }
        let (columns, rows) = (self.width / font::WIDTH, self.height / self.glyph_height);
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        cells.filter_map(|(row, column)| self.read_cell(pixels, row, column)).collect()
    }

    fn read_cell(&self, pixels: &[u32], row: usize, column: usize) -> Option<TextCell> {
        let mut lines = self.cell_pixel_ranges(row, column).peekable();
        // No glyph covers the top right pixel.
        let background = pixels[lines.peek()?.end - 1] & COLOR_MASK;
        let (mut color, mut pattern) = (None, 0u128);
        for pixel in lines.flat_map(|line| &pixels[line]).map(|pixel| pixel & COLOR_MASK) {
            if pixel != background && *color.get_or_insert(pixel) != pixel {
                return None;
            }
            pattern = pattern << 1 | u128::from(pixel != background);
        }
        let (color, character) = (color?, *CHARACTERS.get(&pattern)?);
        Some(TextCell { row: row as u16, column: column as u16, character, color, background })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Pixels;
    use crate::frame::tests::make_machine;

    #[test]
    fn text_is_read_from_its_pixels() {
        let mut machine = make_machine(12);
        machine.write(b"Score: 10");
        let pixels = Frame::capture(&machine).render_all().into_owned();
        let frame = Frame::new((640, 480), Pixels::TrueColor(pixels.clone()));
        let frame = Frame { native_size: Some((640, 480)), ..frame };
        let text: String = frame.find_text_cells(&pixels).iter().map(|it| it.character).collect();
        assert_eq!(text, "Score:10");
    }
}
