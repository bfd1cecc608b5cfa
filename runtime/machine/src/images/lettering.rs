//! Text drawn as pixels, in a built-in or an outline font.

use qbide_abi::{BasicError, Result};

use super::drawing::dispatch;
use super::fonts::LineBox;
use super::image::MAX_AREA;
use super::{AnyCanvas, ImageId, PrintMode, Style};
use crate::Machine;
use crate::charset::Glyph;
use crate::graphics::kernels::{OPAQUE, Stamp, get_kernels, interpolate};
use crate::graphics::{Canvas, Pixel, Point, Rect, font};
use crate::text::Cell;

/// Without antialiasing, a pixel with this coverage is drawn. It is under a half, since outlines
/// are not hinted and a thin stem may straddle two pixels.
const MIN_COVERAGE: u8 = 104;

/// The colours of the pixels of a glyph and of those around it, if they are drawn.
#[derive(Clone, Copy)]
struct Ink {
    foreground: Option<u32>,
    background: Option<u32>,
}

impl Ink {
    fn new(style: &Style) -> Self {
        Self {
            foreground: (style.print_mode != PrintMode::OnlyBackground).then_some(style.foreground),
            background: (style.print_mode != PrintMode::KeepBackground).then_some(style.background),
        }
    }

    /// The colour to blend onto a pixel that a glyph covers by `coverage` 255ths.
    #[inline]
    fn shade(self, coverage: u8) -> u32 {
        let fade = |color: u32, level: u8| {
            (u32::from(level) * ((color >> 24) + 1)) >> 8 << 24 | color & !OPAQUE
        };
        match (self.foreground, self.background) {
            (Some(color), None) => fade(color, coverage),
            (None, color) => fade(color.unwrap_or(0), !coverage),
            (Some(color), Some(_)) if coverage == u8::MAX => color,
            (Some(_), Some(color)) if coverage == 0 => color,
            (Some(foreground), Some(background)) => {
                // A background tints an edge in proportion to its alpha, so a transparent one
                // leaves no fringe.
                let weight = u32::from(!coverage);
                let tint = (weight * (background >> 24)).checked_div(foreground >> 24);
                interpolate(foreground, background, weight) & OPAQUE
                    | interpolate(foreground, background, tint.unwrap_or(255).min(255)) & !OPAQUE
            }
        }
    }
}

impl<P: Pixel> Canvas<'_, P> {
    /// Draws the foreground where `is_set` holds for an offset from the corner of `area`.
    #[inline(always)]
    fn draw_stencil(&mut self, area: Rect, ink: Ink, is_set: impl Fn(usize, usize) -> bool) {
        let Some(part) = area.intersection(self.clip) else { return };
        let (colors, blends) = ([ink.background, ink.foreground], self.blends);
        for y in part.top..=part.bottom {
            let span = self.span(y, part.left..part.right + 1);
            for (pixel, x) in span.iter_mut().zip((part.left - area.left) as usize..) {
                if let Some(color) = colors[usize::from(is_set(x, (y - area.top) as usize))] {
                    pixel.draw(P::from_color(color), blends);
                }
            }
        }
    }

    /// Draws a glyph of a built-in font, a byte to a row.
    fn draw_bitmap(&mut self, (left, top): Point, rows: &[u8], ink: Ink) {
        let corner = (left + font::WIDTH as i32 - 1, top + rows.len() as i32 - 1);
        let area = Rect::from_corners((left, top), corner);
        let to_masks = |color: Option<u32>| match color {
            Some(color) if P::from_color(color).overwrites(self.blends) => Some((0, color)),
            Some(color) if color & OPAQUE != 0 => None,
            _ => Some((!0, 0)),
        };
        match (to_masks(ink.background), to_masks(ink.foreground)) {
            (Some(clear), Some(set)) if self.clip.encloses(area) => {
                let (start, stride) = (top as usize * self.stride + left as usize, self.stride);
                P::stamp(&mut self.pixels[start..], Stamp { rows, stride, masks: [clear, set] });
            }
            _ => self.draw_stencil(area, ink, |x, y| rows[y] << x & 0x80 != 0),
        }
    }
}

/// How `_PRINTSTRING` and `_UPRINTSTRING` differ.
#[derive(Clone, Copy)]
pub struct Lettering {
    /// A valid handle.
    pub font: i32,
    /// The box of an outline font is high enough for every glyph.
    pub has_full_height: bool,
    pub max_width: i64,
}

impl Lettering {
    pub fn new(font: i32) -> Self {
        Self { font, has_full_height: false, max_width: i64::MAX }
    }
}

impl Machine {
    /// Draws a string with its top left corner at a pixel. Control characters are glyphs.
    pub fn draw_string(&mut self, id: ImageId, corner: Point, text: &[u8]) -> Result<()> {
        let (font, charset) = (self.images[id].style.font, self.charset);
        if self.images.fonts.get_outline(font).is_some() {
            let characters = self.images.fonts.decode_text(text, charset);
            return self.draw_outlines(id, corner, &characters, Lettering::new(font));
        }
        self.draw_bitmaps(id, corner, charset.glyphs(text), font)
    }

    /// Draws Unicode text. A built-in font has only the characters of the code pages.
    pub fn draw_characters(
        &mut self,
        id: ImageId,
        corner: Point,
        text: &[char],
        lettering: Lettering,
    ) -> Result<()> {
        if self.images.fonts.get_outline(lettering.font).is_some() {
            return self.draw_outlines(id, corner, text, lettering);
        }
        let charset = self.charset;
        let glyphs =
            text.iter().map(|&it| charset.encode(it).map_or(Glyph::Other(it), Glyph::Byte));
        let count = (lettering.max_width / font::WIDTH as i64) as usize;
        self.draw_bitmaps(id, corner, glyphs.take(count), lettering.font)
    }

    pub(super) fn draw_bitmaps(
        &mut self,
        id: ImageId,
        (left, top): Point,
        glyphs: impl Iterator<Item = Glyph>,
        font: i32,
    ) -> Result<()> {
        let (image, height) = (&self.images[id], self.images.fonts.get_cell_size(font).1);
        let (ink, right) = (Ink::new(&image.style), image.view.get_clip().right);
        for (x, glyph) in (left..=right).step_by(font::WIDTH).zip(glyphs) {
            let rows = &mut [0; 16][..height];
            rows.copy_from_slice(
                &self.graphics.loaded_glyphs.get_cell_rows(Cell::new(glyph, 0), height),
            );
            dispatch!(&mut self.get_canvas(id)?, |canvas| canvas.draw_bitmap((x, top), rows, ink));
        }
        Ok(())
    }

    pub(super) fn draw_outlines(
        &mut self,
        id: ImageId,
        (left, top): Point,
        text: &[char],
        lettering: Lettering,
    ) -> Result<()> {
        let Some(font) = self.images.fonts.get_outline(lettering.font) else { return Ok(()) };
        let (ink, clip) = (Ink::new(&self.images[id].style), self.images[id].view.get_clip());
        let LineBox { height, baseline } =
            if lettering.has_full_height { font.full_box } else { font.nominal_box };
        let width = font.measure(text).min(lettering.max_width);
        let right = (i64::from(left) + width - 1).min(clip.right.into()) as i32;
        let area = Rect { left, top, right, bottom: top + height as i32 - 1 };
        let Some(area) = area.intersection(clip) else { return Ok(()) };
        let to_range = |first: i32, last: i32, origin: i32| {
            i64::from(first - origin)..i64::from(last - origin) + 1
        };
        let (columns, rows) =
            (to_range(area.left, area.right, left), to_range(area.top, area.bottom, top));
        let (mask, is_antialiased) =
            (font.render(text, baseline, columns, rows), font.is_antialiased);
        let width = area.width() as usize;
        match &mut self.get_canvas(id)? {
            AnyCanvas::Argb(canvas) if is_antialiased && canvas.blends => {
                let mut colors = vec![0; width];
                for (y, levels) in (area.top..).zip(mask.chunks_exact(width)) {
                    colors
                        .iter_mut()
                        .zip(levels)
                        .for_each(|(color, &level)| *color = ink.shade(level));
                    (get_kernels().blend_row)(canvas.span(y, area.left..area.right + 1), &colors);
                }
            }
            canvas => dispatch!(canvas, |canvas| {
                canvas.draw_stencil(area, ink, |x, y| mask[y * width + x] >= MIN_COVERAGE)
            }),
        }
        Ok(())
    }

    /// The size and the pixels of a text image. `shade` gives the pixel that a cell's glyph covers
    /// by so many 255ths.
    pub(crate) fn render_cells<P>(
        &self,
        id: ImageId,
        shade: impl Fn(Cell, u8) -> P,
    ) -> Result<((usize, usize), Vec<P>)> {
        let (fonts, font, text) =
            (&self.images.fonts, self.images[id].style.font, self.get_text(id));
        let ((cell_width, cell_height), (columns, rows)) = (fonts.get_cell_size(font), text.size());
        let (width, height) = (columns * cell_width, rows * cell_height);
        if width.saturating_mul(height) > MAX_AREA {
            return Err(BasicError::OUT_OF_MEMORY.because("the text image has too many pixels"));
        }
        let render_glyph = |cell: &Cell| match fonts.get_outline(font) {
            Some(font) => {
                let character = [fonts.to_character(cell.glyph(), self.charset)];
                let (columns, rows) = (0..cell_width as i64, 0..cell_height as i64);
                font.render(&character, font.nominal_box.baseline, columns, rows)
            }
            None => {
                let rows = self.graphics.loaded_glyphs.get_cell_rows(*cell, cell_height);
                let get_level = |index: usize| {
                    let x = index % cell_width * font::WIDTH / cell_width;
                    (rows[index / cell_width] << x >> 7) * u8::MAX
                };
                (0..cell_width * cell_height).map(get_level).collect()
            }
        };
        let mut masks = std::collections::BTreeMap::new();
        let mut pixels = Vec::with_capacity(width * height);
        for cells in text.visible_rows() {
            let to_key =
                |cell: &Cell| (cell.byte(), fonts.to_character(cell.glyph(), self.charset));
            for cell in cells {
                masks.entry(to_key(cell)).or_insert_with(|| render_glyph(cell));
            }
            let row_masks: Vec<_> = cells.iter().map(|cell| &masks[&to_key(cell)]).collect();
            for y in 0..cell_height {
                for (&cell, mask) in cells.iter().zip(&row_masks) {
                    let levels = &mask[y * cell_width..][..cell_width];
                    pixels.extend(levels.iter().map(|&level| shade(cell, level)));
                }
            }
        }
        Ok(((width, height), pixels))
    }
}
