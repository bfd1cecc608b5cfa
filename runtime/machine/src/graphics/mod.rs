//! The video adapter: graphics modes, their pages of pixels, and the palette.
//!
//! Every mode keeps a byte to a pixel, so drawing is the same in all of them; the original layouts
//! exist only where a program can see them. Nothing is allocated until a graphics mode is set.

mod canvas;
mod circle;
mod composed_glyphs;
pub mod font;
pub mod kernels;
mod memory;
mod mode;
pub(crate) mod packing;
mod paint;
mod palette;
mod pixel;
mod retrace;
pub mod sprite;
mod vga;
mod view;

pub use canvas::{Canvas, Point, Rect, SOLID};
pub use circle::Ellipse;
pub use mode::{Gamut, Layout, Mode};
pub use paint::Tile;
pub use palette::{Palette, Rgb, STANDARD};
pub use pixel::Pixel;
pub use retrace::{is_retracing, next_retrace_edge};
use vga::{Raster, Registers};
pub use view::{View, World, round_to_pixel};

use crate::text::Cell;

/// What 256 KB of video memory holds in a 16-colour mode, and more than any other mode needs.
const MAX_PIXELS: usize = 0x80000;

/// The state that DRAW keeps between statements.
#[derive(Clone, Copy, Debug)]
pub struct Turtle {
    /// In quarters.
    pub scale: i32,
    /// In degrees, anticlockwise.
    pub angle: i32,
    /// Where DRAW stopped, before that was rounded to a pixel.
    pub position: (f64, f64),
}

impl Default for Turtle {
    fn default() -> Self {
        Self { scale: 4, angle: 0, position: (0.0, 0.0) }
    }
}

/// The pixels that integer coordinates address without transformation. It is empty in text mode and
/// under WINDOW, so a bounds check is all that PSET and POINT need.
#[derive(Clone, Copy, Debug, Default)]
struct FastPath {
    width: u64,
    height: u64,
    start: usize,
    stride: usize,
    highest_color: u8,
}

/// What the monitor shows, a byte to a pixel.
pub struct VisiblePixels {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

pub struct Graphics {
    mode: Option<&'static Mode>,
    pixels: Vec<u8>,
    fast_path: FastPath,
    active_page: usize,
    visible_page: usize,
    glyph_height: usize,
    pub loaded_glyphs: font::LoadedGlyphs,
    registers: Registers,
    pub palette: Palette,
    pub view: View,
    /// The colour last drawn with, which DRAW continues with.
    pub pen: u8,
    pub turtle: Turtle,
}

impl Default for Graphics {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Graphics {
    fn new(mode: Option<&'static Mode>) -> Self {
        Self {
            mode,
            pixels: mode.map_or_else(Vec::new, |_| vec![0; MAX_PIXELS]),
            fast_path: FastPath::default(),
            active_page: 0,
            visible_page: 0,
            glyph_height: mode.map_or(16, |mode| mode.height / mode.rows),
            loaded_glyphs: font::LoadedGlyphs::default(),
            registers: Registers::new(mode),
            palette: Palette::new(mode),
            view: mode.map_or_else(View::default, |mode| View::new(mode.width, mode.height)),
            pen: mode.map_or(0, Mode::foreground),
            turtle: Turtle::default(),
        }
    }

    /// `None` on the text screen.
    #[inline]
    pub fn mode(&self) -> Option<&'static Mode> {
        self.mode
    }

    /// Resets the adapter, with blank pages and the mode's default palette.
    pub fn set_mode(&mut self, mode: Option<&'static Mode>) {
        let loaded_glyphs = std::mem::take(&mut self.loaded_glyphs);
        *self = Self { loaded_glyphs, ..Self::new(mode) };
        self.loaded_glyphs.remove_program_glyphs();
        self.update_fast_path();
    }

    /// Both pages must be the mode's.
    pub fn select_pages(&mut self, active: usize, visible: usize) {
        (self.active_page, self.visible_page) = (active, visible);
        self.registers.set_start_address(self.page_start(visible) / 8);
        self.update_fast_path();
    }

    pub fn copy_page(&mut self, from: usize, to: usize) {
        let size = self.mode.map_or(0, |mode| mode.width * mode.height);
        let (from, to) = (self.page_start(from), self.page_start(to));
        self.pixels.copy_within(from..from + size, to);
    }

    /// Clips drawing to part of the screen, whose corner becomes (0, 0) if `relative`.
    pub fn set_viewport(&mut self, port: Option<Rect>, relative: bool) {
        self.view.set_port(port, relative);
        self.update_fast_path();
    }

    /// Takes the world coordinates of the viewport's top left and bottom right pixels.
    pub fn set_window(&mut self, corners: Option<(World, World)>) {
        self.view.set_window(corners);
        self.update_fast_path();
    }

    fn page_start(&self, page: usize) -> usize {
        self.mode.map_or(0, |mode| page * mode.page_pixels())
    }

    fn update_fast_path(&mut self) {
        let Some(mode) = self.mode else { return };
        let (clip, plain) = (self.view.clip(), self.view.is_identity());
        self.fast_path = FastPath {
            width: if plain { clip.width() as u64 } else { 0 },
            height: clip.height() as u64,
            start: self.page_start(self.active_page)
                + clip.top as usize * mode.width
                + clip.left as usize,
            stride: mode.width,
            highest_color: mode.max_color(),
        };
    }

    /// The pixel at a program's coordinates, if the fast path covers it.
    #[inline(always)]
    pub fn get_pixel_fast(&mut self, x: i64, y: i64) -> Option<&mut u8> {
        let FastPath { width, height, start, stride, .. } = self.fast_path;
        let inside = (x as u64) < width && (y as u64) < height;
        inside.then(|| self.pixels.get_mut(start + y as usize * stride + x as usize))?
    }

    /// 0 on the text screen.
    #[inline(always)]
    pub fn highest_color(&self) -> u8 {
        self.fast_path.highest_color
    }

    /// The active page, in a graphics mode.
    #[inline]
    pub fn canvas(&mut self) -> Canvas<'_> {
        let (start, clip) = (self.page_start(self.active_page), self.view.clip());
        Canvas {
            pixels: &mut self.pixels[start..],
            stride: self.fast_path.stride,
            clip,
            blends: false,
        }
    }

    /// The same, whatever VIEW says.
    pub fn unclipped_canvas(&mut self) -> Canvas<'_> {
        Canvas { clip: self.view.screen(), ..self.canvas() }
    }

    /// All of video memory, which starts with the first page.
    #[inline]
    pub(crate) fn get_buffer(&self) -> &[u8] {
        &self.pixels
    }

    #[inline]
    pub(crate) fn get_buffer_mut(&mut self) -> &mut Vec<u8> {
        &mut self.pixels
    }

    /// What the monitor shows; nothing on the text screen.
    pub fn visible(&self) -> VisiblePixels {
        let Some(mode) = self.mode else {
            return VisiblePixels { width: 0, height: 0, pixels: vec![] };
        };
        let Raster { width, height, start, stride, split, size } = match mode.layout {
            Layout::Planar | Layout::Linear => self.registers.raster(mode),
            Layout::Interleaved { .. } => Raster {
                width: mode.width,
                height: mode.height,
                start: self.page_start(self.visible_page),
                stride: mode.width,
                split: mode.height,
                size: MAX_PIXELS,
            },
        };
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            let from = if y < split { start + y * stride } else { (y - split) * stride } % size;
            let before_wrap = width.min(size - from);
            pixels.extend_from_slice(&self.pixels[from..][..before_wrap]);
            pixels.extend_from_slice(&self.pixels[..width - before_wrap]);
        }
        VisiblePixels { width, height, pixels }
    }

    pub fn glyph_height(&self) -> usize {
        self.glyph_height
    }

    /// Takes a height that [`Mode::glyph_height`] gave.
    pub fn set_glyph_height(&mut self, height: usize) {
        self.glyph_height = height;
    }

    /// The pixels of some rows of text, counted from 0, on the active page.
    fn text_rows(&mut self, top: usize, bottom: usize) -> &mut [u8] {
        let range = self.get_text_range(top, bottom);
        &mut self.pixels[range]
    }

    fn get_text_range(&self, top: usize, bottom: usize) -> std::ops::Range<usize> {
        let (start, row) =
            (self.page_start(self.active_page), self.fast_path.stride * self.glyph_height);
        start + top * row..start + (bottom + 1) * row
    }

    /// Draws a character on a blank background. This and the next two do nothing on the text
    /// screen.
    pub fn draw_glyph(&mut self, row: usize, column: usize, cell: Cell) {
        let Some(mode) = self.mode else { return };
        let (color, lines) =
            (cell.attribute().min(mode.max_color()), self.get_text_range(row, row));
        let glyph = self.loaded_glyphs.get_cell_rows(cell, self.glyph_height);
        for (line, &bits) in self.pixels[lines].chunks_mut(mode.width).zip(&*glyph) {
            let pixels = font::unpack_row(bits).map(|set| u8::from(set) * color);
            line[column * font::WIDTH..][..font::WIDTH].copy_from_slice(&pixels);
        }
    }

    /// Moves rows of text up by one, and blanks the last.
    pub fn scroll_text(&mut self, top: usize, bottom: usize) {
        let row = self.text_rows(top, top).len();
        self.text_rows(top, bottom).copy_within(row.., 0);
        self.clear_text(bottom, bottom);
    }

    pub fn clear_text(&mut self, top: usize, bottom: usize) {
        self.text_rows(top, bottom).fill(0);
    }
}
