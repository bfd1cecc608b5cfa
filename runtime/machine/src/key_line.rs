//! The bottom row's list of function key macros (KEY ON).

use crate::Machine;
use crate::charset::Glyph;
use crate::text::Cell;

/// Each key has its number, its label and a gap.
const KEY_WIDTH: usize = 8;

impl Machine {
    pub fn show_key_line(&mut self, shown: bool) {
        let rows = self.text.size().1;
        self.text.key_line = shown;
        self.clear_rows(rows - 1..rows);
        self.draw_key_line();
    }

    /// Does nothing while the line is hidden.
    pub fn draw_key_line(&mut self) {
        let ((columns, rows), normal) = (self.text.size(), self.text.attribute);
        let inverse = if !self.text.has_pixels && normal & 0x70 == 0 { 0x70 } else { normal };
        for key in 0..if self.text.key_line { (columns / KEY_WIDTH).min(10) } else { 0 } {
            let text = self.keyboard.macros()[key].clone();
            let mut label = self.charset.glyphs(&text).filter(|glyph| glyph.columns() == 1);
            let number = match key {
                9 if self.dialect.config().screen.shows_key_ten_in_full => &b"10"[..],
                _ => &b"1234567890"[key..=key],
            };
            let start = key * KEY_WIDTH;
            for (column, &digit) in (start..).zip(number) {
                self.set_cell(rows - 1, column, Cell::new(Glyph::Byte(digit), normal));
            }
            for column in start + number.len()..start + KEY_WIDTH - 1 {
                let glyph = match label.next() {
                    Some(Glyph::Byte(b'\r')) => Glyph::Byte(Glyph::ENTER),
                    glyph => glyph.unwrap_or(Glyph::Byte(b' ')),
                };
                self.set_cell(rows - 1, column, Cell::new(glyph, inverse));
            }
        }
    }
}
