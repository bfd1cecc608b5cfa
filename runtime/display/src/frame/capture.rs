//! Takes a frame from the machine's screen.

use qbide_machine::Machine;
use qbide_machine::graphics::{VisiblePixels, font};
use qbide_machine::screen::ScreenPixels;
use qbide_machine::text::Cell;

use super::pixels::pack_color;
use super::{Frame, Pixels, TextCell};

impl Frame {
    pub fn capture(machine: &Machine) -> Self {
        let mut frame = match machine.compose_screen() {
            None => Self::capture_adapter(machine),
            Some(screen) => Self::new(
                (screen.width, screen.height),
                match screen.pixels {
                    ScreenPixels::Indexed { pixels, colors } => {
                        Pixels::Indexed { indices: pixels, colors }
                    }
                    ScreenPixels::Argb(pixels) => Pixels::TrueColor(pixels),
                },
            ),
        };
        if machine.dialect.config().window.has_square_pixels {
            frame.native_size = Some((frame.width, frame.height));
        }
        frame
    }

    /// The text screen or a mode of the video adapter.
    fn capture_adapter(machine: &Machine) -> Self {
        let (graphics, text) = (&machine.graphics, &machine.text);
        let (VisiblePixels { width, height, pixels }, glyph_height) = match graphics.mode() {
            Some(_) => (graphics.visible(), graphics.glyph_height()),
            None => render_text(machine),
        };
        let pixels = Pixels::Indexed { indices: pixels, colors: graphics.palette.colors() };
        let mut frame = Self { glyph_height, ..Self::new((width, height), pixels) };
        for (row, cells) in text.visible_rows().iter().enumerate() {
            for (column, &cell) in cells.iter().enumerate() {
                let text_cell = frame.recognize_text_cell(machine, row, column, cell);
                frame.text_cells.extend(text_cell);
            }
        }
        if let Some((row, column)) = text.cursor() {
            let lines = frame.cell_pixel_ranges(row, column).skip(glyph_height - 2);
            if let Pixels::Indexed { indices, colors } = &mut frame.pixels {
                let color = text.attribute & (colors.len() - 1) as u8;
                lines.for_each(|line| indices[line].fill(color));
            }
        }
        frame
    }

    /// The character that was printed in a cell, unless drawing has since covered it.
    fn recognize_text_cell(
        &self,
        machine: &Machine,
        row: usize,
        column: usize,
        cell: Cell,
    ) -> Option<TextCell> {
        let Pixels::Indexed { indices, colors } = &self.pixels else { return None };
        if matches!(cell.byte(), 0 | b' ' | 255) {
            return None;
        }
        let color = cell.attribute() & (colors.len() - 1) as u8;
        let (mut set_count, mut mismatch_count, mut background) = (0, 0, 0);
        let glyph = machine.graphics.loaded_glyphs.get_default_rows(cell, self.glyph_height);
        for (line, &bits) in self.cell_pixel_ranges(row, column).zip(glyph.iter()) {
            for (&pixel, set) in indices[line].iter().zip(font::unpack_row(bits)) {
                set_count += usize::from(set);
                mismatch_count += usize::from(set != (pixel == color));
                background = if pixel == color { background } else { pixel };
            }
        }
        let character = machine.charset.to_display_character(cell.glyph());
        let [color, background] = [color, background].map(|it| pack_color(colors[usize::from(it)]));
        let text_cell =
            TextCell { row: row as u16, column: column as u16, character, color, background };
        // Block and shade characters count as graphics, not as text.
        (mismatch_count * 2 < set_count && !('▀'..='▓').contains(&character)).then_some(text_cell)
    }
}

/// Also returns the height of a glyph.
fn render_text(machine: &Machine) -> (VisiblePixels, usize) {
    let (columns, rows) = machine.text.size();
    let glyph_height = if rows > 30 { 8 } else { 16 };
    let background = if machine.text.blinks { 7 } else { 15 };
    let glyphs = &machine.graphics.loaded_glyphs;
    let (width, height) = (columns * font::WIDTH, rows * glyph_height);
    let mut pixels = Vec::with_capacity(width * height);
    for cells in machine.text.visible_rows() {
        let bitmaps: Vec<_> =
            cells.iter().map(|&cell| glyphs.get_cell_rows(cell, glyph_height)).collect();
        for line in 0..glyph_height {
            pixels.extend(cells.iter().zip(&bitmaps).flat_map(|(cell, bitmap)| {
                let colors = [cell.attribute() >> 4 & background, cell.attribute() & 15];
                font::unpack_row(bitmap[line]).map(|set| colors[usize::from(set)])
            }));
        }
    }
    (VisiblePixels { width, height, pixels }, glyph_height)
}
