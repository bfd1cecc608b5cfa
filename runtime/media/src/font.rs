//! TrueType and OpenType fonts, rasterised without hinting.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use fontdue::{Font, FontSettings};

/// The size in pixels up to which the straight segments that stand for a curve are invisible.
const FLATTENING_SIZE: f32 = 96.0;
/// A glyph that is more than this many times the font's size is taken for damage, and is blank.
const MAX_GLYPH_SCALE: usize = 6;
const MAX_CACHED_FONTS: usize = 8;

thread_local! {
    /// The latest fonts, by a hash of their file and index. Parsing flattens every outline, and
    /// programs load one file at many sizes.
    static PARSED_FONTS: RefCell<Vec<(u64, Rc<Font>)>> = const { RefCell::new(Vec::new()) };
}

/// The file of the font that stands in for a missing one.
pub fn get_substitute(is_monospace: bool) -> &'static [u8] {
    if is_monospace { dejavu::sans_mono::regular() } else { dejavu::sans::regular() }
}

/// Distances are in pixels.
pub struct Glyph {
    pub width: usize,
    /// From the pen to the first column, and from the baseline up to the top of the first row.
    pub left: i32,
    pub top: i32,
    pub advance: i32,
    /// From 0 to 255, row by row.
    pub coverage: Vec<u8>,
}

pub struct ScaledFont {
    font: Rc<Font>,
    /// The pixels of an em.
    size: usize,
}

impl ScaledFont {
    /// `index` selects a font of a collection.
    pub fn parse(file: &[u8], index: u32, size: usize) -> Option<Self> {
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((file, index));
        let font = PARSED_FONTS.with_borrow_mut(|fonts| {
            if let Some((_, font)) = fonts.iter().find(|entry| entry.0 == key) {
                return Some(font.clone());
            }
            let settings = FontSettings {
                collection_index: index,
                scale: FLATTENING_SIZE,
                load_substitutions: false,
            };
            let font = Rc::new(Font::from_bytes(file, settings).ok()?);
            fonts.truncate(MAX_CACHED_FONTS - 1);
            fonts.insert(0, (key, font.clone()));
            Some(font)
        })?;
        Some(Self { font, size })
    }

    /// The ascent, the descent, which is negative, and the gap between lines.
    pub fn get_line_metrics(&self) -> [f32; 3] {
        let metrics = self.font.horizontal_line_metrics(self.size as f32);
        metrics.map_or([self.size as f32, 0.0, 0.0], |it| [it.ascent, it.descent, it.line_gap])
    }

    pub fn is_monospace(&self) -> bool {
        let get_advance = |character| self.font.metrics(character, self.size as f32).advance_width;
        get_advance('i') == get_advance('W')
    }

    pub fn rasterize(&self, character: char) -> Glyph {
        let (metrics, limit) =
            (self.font.metrics(character, self.size as f32), MAX_GLYPH_SCALE * self.size);
        let advance = (metrics.advance_width.round() as i32).clamp(0, limit as i32);
        let offset = metrics.xmin.unsigned_abs().max(metrics.ymin.unsigned_abs()) as usize;
        if metrics.width.max(metrics.height).max(offset) > limit {
            return Glyph { width: 0, left: 0, top: 0, advance, coverage: Vec::new() };
        }
        let (metrics, coverage) = self.font.rasterize(character, self.size as f32);
        let top = metrics.ymin + metrics.height as i32;
        Glyph { width: metrics.width, left: metrics.xmin, top, advance, coverage }
    }

    pub fn get_kerning(&self, left: char, right: char) -> i32 {
        self.font.horizontal_kern(left, right, self.size as f32).map_or(0, |it| it.round() as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_substitute_has_glyphs_and_a_truncated_file_is_refused() {
        let file = get_substitute(true);
        let font = ScaledFont::parse(file, 0, 20).unwrap();
        let glyph = font.rasterize('H');
        assert!(font.is_monospace() && glyph.coverage.contains(&255));
        assert_eq!((glyph.advance, glyph.top), (12, 15));
        assert!(ScaledFont::parse(&file[..200], 0, 20).is_none());
    }
}
