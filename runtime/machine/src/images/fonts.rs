//! The table of fonts: the built-in bitmaps, and the outline fonts that a program has loaded.
//!
//! Outlines are rasterised behind [`Typeface`], so that only a program that loads a font contains
//! the code for it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use qbide_abi::{BasicError, Result};

use crate::charset::{Charset, Glyph};
use crate::graphics::font;

const FIRST_LOADED_HANDLE: i32 = 32;
/// A font evicts its rasterised glyphs when they take more bytes than this.
const MAX_CACHE_SIZE: usize = 16 << 20;

/// A rasterised glyph. Distances are in pixels.
#[derive(Default)]
pub struct GlyphBitmap {
    pub width: usize,
    /// From the pen to the first column, and from the baseline up to the top of the first row.
    pub left: i32,
    pub top: i32,
    pub advance: i32,
    /// From 0 to 255, row by row.
    pub coverage: Vec<u8>,
}

/// An outline font at one size.
pub trait Typeface {
    fn rasterize(&self, character: char) -> GlyphBitmap;
    /// What is added to the advance between two characters.
    fn get_kerning(&self, left: char, right: char) -> i32;
}

/// A row of text. Distances are in pixels.
#[derive(Clone, Copy, Debug)]
pub struct LineBox {
    pub height: usize,
    /// From the top.
    pub baseline: i32,
}

pub struct OutlineFont {
    face: Box<dyn Typeface>,
    /// As high as the font's size, which may cut off accents and descenders.
    pub nominal_box: LineBox,
    /// From the ascender to the descender.
    pub full_box: LineBox,
    pub line_spacing: usize,
    /// 0 if the font is proportional.
    cell_width: usize,
    pub is_antialiased: bool,
    cache: RefCell<BTreeMap<char, Rc<GlyphBitmap>>>,
    cache_size: Cell<usize>,
}

impl OutlineFont {
    /// `ascent`, `descent` and `line_gap` are in pixels, and `descent` is negative.
    pub fn new(
        face: Box<dyn Typeface>,
        size: usize,
        [ascent, descent, line_gap]: [f32; 3],
        is_monospace: bool,
    ) -> Self {
        // The metrics come from the file, so they are limited to what is plausible.
        let to_pixels = |length: f32| (length.round() as usize).clamp(1, 4 * size);
        let line_spacing = to_pixels(ascent - descent + line_gap);
        let baseline = (ascent * size as f32 / line_spacing as f32).round().clamp(0.0, size as f32);
        let widest = face.rasterize('W');
        Self {
            cell_width: if is_monospace { widest.advance.max(1) as usize } else { 0 },
            face,
            nominal_box: LineBox { height: size, baseline: baseline as i32 },
            full_box: LineBox {
                height: to_pixels(ascent - descent),
                baseline: to_pixels(ascent.floor()) as i32,
            },
            line_spacing,
            is_antialiased: true,
            cache: RefCell::default(),
            cache_size: Cell::new(0),
        }
    }

    fn get_glyph(&self, character: char) -> Rc<GlyphBitmap> {
        let mut cache = self.cache.borrow_mut();
        if self.cache_size.get() > MAX_CACHE_SIZE {
            cache.clear();
            self.cache_size.set(0);
        }
        let rasterize = || {
            let glyph = self.face.rasterize(character);
            self.cache_size.update(|size| size + glyph.coverage.len() + size_of::<GlyphBitmap>());
            Rc::new(glyph)
        };
        cache.entry(character).or_insert_with(rasterize).clone()
    }

    /// Calls `visit` with each glyph and the position of its pen. Returns the width of `text`,
    /// which includes what its last glyph overhangs.
    pub fn lay_out(&self, text: &[char], mut visit: impl FnMut(i64, &GlyphBitmap)) -> i64 {
        let (mut pen, mut overhang, cell_width) = (0, 0, self.cell_width as i64);
        for (index, &character) in text.iter().enumerate() {
            let glyph = self.get_glyph(character);
            if cell_width > 0 {
                visit(pen + cell_width / 2 - i64::from(glyph.advance / 2), &glyph);
                pen += cell_width;
                continue;
            }
            if index > 0 {
                pen += i64::from(self.face.get_kerning(text[index - 1], character));
            }
            visit(pen, &glyph);
            pen += i64::from(glyph.advance);
            let ink_end = glyph.width as i32 + glyph.left.max(0);
            overhang = (ink_end - glyph.advance).max(0) - glyph.left.min(0);
        }
        (pen + i64::from(overhang)).max(0)
    }

    pub fn measure(&self, text: &[char]) -> i64 {
        self.lay_out(text, |_, _| ())
    }

    /// The position of each character of `text`, and of its end.
    pub fn locate_characters(&self, text: &[char]) -> Vec<i64> {
        if self.cell_width > 0 {
            return (0..=text.len()).map(|index| (index * self.cell_width) as i64).collect();
        }
        let (mut positions, mut end) = (Vec::new(), 0);
        self.lay_out(text, |pen, glyph| {
            positions.push(pen);
            end = pen + i64::from(glyph.advance);
        });
        positions.push(end);
        positions
    }

    /// The coverage of some `columns` and `rows` of the box of `text`, row by row.
    pub(super) fn render(
        &self,
        text: &[char],
        baseline: i32,
        columns: Range<i64>,
        rows: Range<i64>,
    ) -> Vec<u8> {
        let width = (columns.end - columns.start) as usize;
        let mut mask = vec![0; width * (rows.end - rows.start) as usize];
        self.lay_out(text, |pen, glyph| {
            let (left, top) = (pen + i64::from(glyph.left), i64::from(baseline - glyph.top));
            let (start, end) =
                (left.max(columns.start), columns.end.min(left + glyph.width as i64));
            if start >= end {
                return;
            }
            for (y, levels) in (top..).zip(glyph.coverage.chunks_exact(glyph.width)) {
                if rows.contains(&y) {
                    let offset =
                        (y - rows.start) as usize * width + (start - columns.start) as usize;
                    let levels = &levels[(start - left) as usize..(end - left) as usize];
                    for (pixel, &level) in mask[offset..].iter_mut().zip(levels) {
                        *pixel = level.max(*pixel);
                    }
                }
            }
        });
        mask
    }
}

#[derive(Default)]
pub struct Fonts {
    /// From [`FIRST_LOADED_HANDLE`].
    loaded: Vec<Option<OutlineFont>>,
    /// The characters that `_MAPUNICODE` has given to bytes.
    pub remapped_bytes: BTreeMap<u8, char>,
}

impl Fonts {
    /// Returns the handle.
    pub fn insert(&mut self, font: OutlineFont) -> i32 {
        let index = self.loaded.iter().position(Option::is_none).unwrap_or(self.loaded.len());
        self.loaded.resize_with(self.loaded.len().max(index + 1), || None);
        self.loaded[index] = Some(font);
        FIRST_LOADED_HANDLE + index as i32
    }

    /// `handle` is that of a loaded font that no image uses.
    pub(super) fn remove(&mut self, handle: i32) {
        self.loaded[(handle - FIRST_LOADED_HANDLE) as usize] = None;
    }

    /// `None` for a built-in font.
    #[inline]
    pub fn get_outline(&self, handle: i32) -> Option<&OutlineFont> {
        self.loaded.get(handle.wrapping_sub(FIRST_LOADED_HANDLE) as usize)?.as_ref()
    }

    /// A built-in font's handle is its height, plus 1 for double width.
    pub fn check_handle(&self, handle: i32) -> Result<i32> {
        if matches!(handle, 8 | 9 | 14..=17) || self.get_outline(handle).is_some() {
            return Ok(handle);
        }
        Err(BasicError::INVALID_HANDLE.because(format_args!("there is no font {handle}")))
    }

    /// The width is 0 if the font is proportional. `handle` is valid.
    #[inline]
    pub fn get_cell_size(&self, handle: i32) -> (usize, usize) {
        match self.get_outline(handle) {
            Some(font) => (font.cell_width, font.nominal_box.height),
            None => (font::WIDTH << (handle & 1), handle as usize & !1),
        }
    }

    /// The character that an outline font draws for `glyph`.
    pub fn to_character(&self, glyph: Glyph, charset: Charset) -> char {
        let remapped =
            if let Glyph::Byte(byte) = glyph { self.remapped_bytes.get(&byte) } else { None };
        remapped.copied().unwrap_or_else(|| charset.to_display_character(glyph))
    }

    /// The characters that an outline font draws for a string.
    pub fn decode_text(&self, text: &[u8], charset: Charset) -> Vec<char> {
        charset.glyphs(text).map(|glyph| self.to_character(glyph, charset)).collect()
    }
}
