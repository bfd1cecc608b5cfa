//! Draws a dialog over a frame.

use qbide_machine::Machine;
use qbide_machine::graphics::font;

use super::{Frame, Pixels, TextCell};
use crate::dialog::Dialog;

/// A smaller frame is enlarged to at least this size, so that a dialog fits.
const MIN_SIZE: (usize, usize) = (320, 160);
/// No frame is enlarged to more than this on a side.
const MAX_ENLARGED_SIDE: usize = 2048;

impl Frame {
    /// The columns and rows of text that [`Self::with_dialog`] lays a dialog out in.
    pub fn get_dialog_grid(&self) -> (usize, usize) {
        let (width, height) = self.get_size_for_dialog();
        (width / font::WIDTH, height / self.glyph_height)
    }

    /// The column and the row of that grid at (`x`, `y`), from 0 to 1 across and down the frame.
    pub fn locate_dialog_cell(&self, (x, y): (f32, f32)) -> (usize, usize) {
        let (width, height) = self.get_size_for_dialog();
        (
            (x * width as f32) as usize / font::WIDTH,
            (y * height as f32) as usize / self.glyph_height,
        )
    }

    fn get_size_for_dialog(&self) -> (usize, usize) {
        let factor = MIN_SIZE.0.div_ceil(self.width).max(MIN_SIZE.1.div_ceil(self.height));
        let enlarge = |side: usize| (side * factor).min(MAX_ENLARGED_SIDE).max(side);
        (enlarge(self.width), enlarge(self.height))
    }

    /// A true-colour copy with `dialog` on it, in the font of `machine`.
    pub fn with_dialog(&self, dialog: &Dialog, machine: &Machine) -> Self {
        let size = self.get_size_for_dialog();
        let mut pixels = self.render_rows(self.select_scaling(size), 0..size.1).into_owned();
        let is_enlarged = size != (self.width, self.height);
        let mut frame = Self {
            native_size: self.native_size.map(|it| if is_enlarged { size } else { it }),
            glyph_height: self.glyph_height,
            text_cells: if is_enlarged { vec![] } else { self.find_text_cells(&pixels).into() },
            ..Self::new(size, Pixels::TrueColor(Vec::new()))
        };
        let layout = dialog.lay_out(self.get_dialog_grid());
        frame.text_cells.retain(|it| !layout.contains(it.row.into(), it.column.into()));
        for (row, column, cell) in layout.list_cells() {
            let [color, background] = [0, 4].map(|shift| get_color(cell.attribute() >> shift));
            let glyph = machine.graphics.loaded_glyphs.get_default_rows(cell, frame.glyph_height);
            for (line, &bits) in frame.cell_pixel_ranges(row, column).zip(glyph.iter()) {
                let colors = font::unpack_row(bits).map(|set| if set { color } else { background });
                pixels[line].copy_from_slice(&colors);
            }
            let character = machine.charset.to_display_character(cell.glyph());
            let text_cell =
                TextCell { row: row as u16, column: column as u16, character, color, background };
            frame
                .text_cells
                .extend((character != ' ' && !layout.is_border(row, column)).then_some(text_cell));
        }
        frame.text_cells.sort_unstable_by_key(|it| (it.row, it.column));
        Self { pixels: Pixels::TrueColor(pixels), ..frame }
    }
}

/// The standard colour for the low four bits of `attribute`.
fn get_color(attribute: u8) -> u32 {
    let has_bit = |bit: u8| u32::from(attribute >> bit & 1);
    (has_bit(2) << 16 | has_bit(1) << 8 | has_bit(0)) * 0xAA + has_bit(3) * 0x55_5555
}
