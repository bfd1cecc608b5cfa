//! The PC's bitmap fonts: 256 glyphs, 8 pixels wide and 8, 14 or 16 high.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use ibm437::{CHARS_PER_ROW, IBM437_8X8_BOLD_DATA, IBM437_9X14_REGULAR_DATA, char_offset_impl};
use qbide_abi::manifest::{CodePage, Strings};
use yore::code_pages::CP437G;

use super::composed_glyphs::compose_glyph;
use crate::charset::{Charset, Glyph};
use crate::text::Cell;

pub const WIDTH: usize = 8;
const MAX_HEIGHT: usize = 16;

static SMALL: LazyLock<Vec<u8>> = LazyLock::new(|| from_sheet(IBM437_8X8_BOLD_DATA, 8, 8));
static MEDIUM: LazyLock<Vec<u8>> = LazyLock::new(|| from_sheet(IBM437_9X14_REGULAR_DATA, 9, 14));
static LARGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let characters = (0..=u8::MAX).map(|code| CP437G.decode_byte(code));
    MEDIUM.chunks(14).zip(characters).flat_map(|(rows, it)| pad_to_16_rows(rows, it)).collect()
});

/// Lines, blocks and shades continue through the two added rows, so that neighbours still join.
fn pad_to_16_rows(rows: &[u8], character: char) -> Vec<u8> {
    let edge = |row: usize| if ('─'..='▓').contains(&character) { rows[row] } else { 0 };
    [&[edge(1)], rows, &[edge(12)]].concat()
}

/// Every glyph in order of code, a byte to a row with the leftmost pixel in the top bit.
pub fn table(height: usize) -> &'static [u8] {
    match height {
        14 => &MEDIUM,
        16 => &LARGE,
        _ => &SMALL,
    }
}

/// The rows of one glyph.
pub fn glyph(code: u8, height: usize) -> &'static [u8] {
    &table(height)[usize::from(code) * height..][..height]
}

/// The rows of `character`, if code page 437 has it.
pub(super) fn get_rom_rows(character: char, height: usize) -> Option<&'static [u8]> {
    CP437G.encode_char(character).map(|code| glyph(code, height))
}

/// The rows of any character: those of `?` if it is in none of the code pages.
fn make_rows(character: char, height: usize) -> Vec<u8> {
    let rows = match height {
        16 => compose_glyph(character, 14).map(|rows| pad_to_16_rows(&rows, character)),
        _ => compose_glyph(character, height),
    };
    rows.unwrap_or_else(|| glyph(b'?', height).into())
}

/// The glyphs that replace the ROM's: the code page's, as DOS loaded them, and the program's.
#[derive(Clone, Default)]
pub struct LoadedGlyphs {
    page: CodePage,
    /// The upper 128 glyphs of `page` for the heights 8, 14 and 16, each made on first use.
    page_tables: [OnceLock<Vec<u8>>; 3],
    program_glyphs: Vec<Option<[u8; MAX_HEIGHT]>>,
}

impl LoadedGlyphs {
    pub fn new(page: CodePage) -> Self {
        Self { page, ..Self::default() }
    }

    /// Pads `rows` with blank ones, and drops those beyond [`MAX_HEIGHT`].
    pub fn insert(&mut self, code: u8, rows: &[u8]) {
        self.program_glyphs.resize(256, None);
        self.program_glyphs[usize::from(code)] =
            Some(std::array::from_fn(|row| rows.get(row).copied().unwrap_or(0)));
    }

    pub fn remove_program_glyphs(&mut self) {
        self.program_glyphs.clear();
    }

    /// The rows of the program's glyph for `code`, or else of the code page's.
    #[inline]
    pub fn get_rows(&self, code: u8, height: usize) -> &[u8] {
        match self.program_glyphs.get(usize::from(code)) {
            Some(Some(rows)) => &rows[..height],
            _ => self.get_page_rows(code, height),
        }
    }

    /// The rows that a cell displays, whose character need not be in the code page.
    #[inline]
    pub fn get_cell_rows(&self, cell: Cell, height: usize) -> Cow<'_, [u8]> {
        match cell.glyph() {
            Glyph::Other(character) => make_rows(character, height).into(),
            _ => self.get_rows(cell.byte(), height).into(),
        }
    }

    /// The same, but ignoring the program's glyphs.
    pub fn get_default_rows(&self, cell: Cell, height: usize) -> Cow<'_, [u8]> {
        match cell.glyph() {
            Glyph::Other(character) => make_rows(character, height).into(),
            _ => self.get_page_rows(cell.byte(), height).into(),
        }
    }

    #[inline]
    fn get_page_rows(&self, code: u8, height: usize) -> &[u8] {
        if code.is_ascii() || self.page == CodePage::Cp437 {
            return glyph(code, height);
        }
        let table = self.page_tables[usize::from(height > 8) + usize::from(height > 14)]
            .get_or_init(|| {
                let charset = Charset::new(self.page, Strings::default());
                let characters =
                    (0x80..=u8::MAX).map(|code| charset.to_display_character(Glyph::Byte(code)));
                characters.flat_map(|character| make_rows(character, height)).collect()
            });
        &table[usize::from(code - 0x80) * height..][..height]
    }
}

/// Which pixels of a row of a glyph are set, from the left.
pub fn unpack_row(row: u8) -> [bool; WIDTH] {
    std::array::from_fn(|x| row << x & 0x80 != 0)
}

/// Extracts the glyphs from a 1-bit sprite sheet, which is not in code order.
fn from_sheet(sheet: &[u8], width: usize, height: usize) -> Vec<u8> {
    let rows = |code| {
        let sheet_index = char_offset_impl(CP437G.decode_byte(code));
        (0..height).map(move |row| {
            let line = sheet_index / CHARS_PER_ROW * height + row;
            let bit = (line * CHARS_PER_ROW + sheet_index % CHARS_PER_ROW) * width;
            let pair = [sheet[bit / 8], sheet.get(bit / 8 + 1).copied().unwrap_or(0)];
            (u16::from_be_bytes(pair) << (bit % 8) >> 8) as u8
        })
    };
    (0..=u8::MAX).flat_map(rows).collect()
}

#[cfg(test)]
mod tests {
    use std::iter::repeat;

    use super::*;

    #[test]
    fn every_code_has_a_glyph_of_its_own() {
        for height in [8, 14, 16] {
            let stand_ins = (0..=255).filter(|&code| glyph(code, height) == glyph(b'?', height));
            assert_eq!(stand_ins.collect::<Vec<_>>(), b"?");
            assert!(glyph(219, height).iter().all(|&row| row == 0xFF));
            assert!([0, 32, 255].iter().all(|&code| glyph(code, height) == vec![0; height]));
        }
        assert_eq!(glyph(b'A', 8), [0x30, 0x78, 0xCC, 0xCC, 0xFC, 0xCC, 0xCC, 0]);
    }

    #[test]
    fn every_character_of_each_code_page_has_a_glyph() {
        for page in [CodePage::Cp850, CodePage::Cp852, CodePage::Cp866, CodePage::Cp1252] {
            let glyphs = LoadedGlyphs::new(page);
            for (height, code) in [8, 14, 16].into_iter().flat_map(|it| repeat(it).zip(128..=255)) {
                assert_ne!(glyphs.get_rows(code, height), glyph(b'?', height), "{page:?} {code}");
            }
        }
    }

    #[test]
    fn a_code_page_changes_letters_and_keeps_lines() {
        let cyrillic = LoadedGlyphs::new(CodePage::Cp866);
        assert_eq!(cyrillic.get_rows(0x80, 16), glyph(b'A', 16));
        assert_eq!(cyrillic.get_rows(0xB3, 16), glyph(0xB3, 16));
        let cell = Cell::new(Glyph::Other('Я'), 7);
        assert_eq!(LoadedGlyphs::default().get_cell_rows(cell, 8), cyrillic.get_rows(0x9F, 8));
    }

    #[test]
    fn an_accent_is_added_above_its_letter() {
        let (accented, plain) = (make_rows('ś', 14), glyph(b's', 14));
        assert_eq!(accented[..5], [0, 0, 0x06, 0x0C, 0]);
        assert_eq!(accented[5..], plain[5..]);
    }
}
