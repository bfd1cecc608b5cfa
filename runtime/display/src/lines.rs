//! Prints on a terminal as a stream of lines, from wherever its cursor is, as an ordinary command
//! does.

use qbide_abi::Result;
use qbide_machine::charset::{Charset, Glyph};
use qbide_machine::text::{Cell, DEFAULT_ATTRIBUTE};

use crate::style;
use crate::sys::output::Output;

const ESCAPE: u8 = 27;

pub struct LinePrinter {
    /// The attribute that the terminal is printing in.
    attribute: u8,
}

impl Default for LinePrinter {
    fn default() -> Self {
        Self { attribute: DEFAULT_ATTRIBUTE }
    }
}

impl LinePrinter {
    pub fn set_attribute(&mut self, attribute: u8, out: &mut Output) {
        if std::mem::replace(&mut self.attribute, attribute) != attribute {
            style::write_inline_attribute(attribute, &mut out.buffer);
        }
    }

    /// Control characters show as their glyphs, as they do on the screen. With `passes_escape`, ESC
    /// is written unchanged, so the program can send its own control sequences.
    pub fn print(
        &mut self,
        text: &[u8],
        charset: Charset,
        passes_escape: bool,
        out: &mut Output,
    ) -> Result<()> {
        if text.iter().all(|byte| matches!(byte, b' '..=b'~')) {
            return out.write(text);
        }
        let (attribute, mut after_return) = (self.attribute, false);
        for glyph in charset.glyphs(text) {
            match glyph {
                Glyph::Byte(b'\n') if after_return => {}
                Glyph::Byte(b'\n' | b'\r') => {
                    self.newline(out)?;
                    self.set_attribute(attribute, out);
                }
                Glyph::Byte(b'\x07') => {}
                Glyph::Byte(b'\t') => out.write(b"\t")?,
                Glyph::Byte(ESCAPE) if passes_escape => out.write(&[ESCAPE])?,
                _ => out.write_character(charset.to_display_character(glyph))?,
            }
            after_return = glyph == Glyph::Byte(b'\r');
        }
        Ok(())
    }

    /// Resets the attribute first: a terminal fills a new row with the current background, and
    /// other commands may print on that row.
    pub fn newline(&mut self, out: &mut Output) -> Result<()> {
        self.set_attribute(DEFAULT_ATTRIBUTE, out);
        out.write(b"\n")
    }

    /// Prints a row of the screen as a line.
    pub fn print_row(&mut self, row: &[Cell], charset: Charset, out: &mut Output) -> Result<()> {
        for cell in style::trim_row(row).iter().filter(|cell| cell.glyph() != Glyph::Tail) {
            self.set_attribute(cell.attribute(), out);
            out.write_character(charset.to_display_character(cell.glyph()))?;
        }
        self.newline(out)
    }
}

/// Moves the cursor back one cell from `column` of a line that wraps at `width`.
pub fn move_cursor_back(column: usize, width: usize, out: &mut Output) {
    if column.is_multiple_of(width) {
        style::write_formatted(&mut out.buffer, format_args!("\x1B[A\x1B[{width}G"));
    } else {
        out.buffer.push(b'\x08');
    }
}

/// Forces the terminal's deferred wrap, if `column` is at the end of a row.
pub fn finish_row(column: usize, width: usize, out: &mut Output) {
    if column.is_multiple_of(width) {
        out.buffer.extend(b" \x08");
    }
}
