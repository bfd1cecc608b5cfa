//! A snapshot of the screen as pixels, and the back ends that show one in a terminal.
//!
//! A [`Frame`] owns its data, so it can be sent to another thread or to the IDE. Each back end
//! compares it with the previous frame and sends only what changed.

mod blocks;
mod capabilities;
mod capture;
mod cells;
mod layout;
mod overlay;
mod painter;
mod pixels;
mod quantize;
mod scaling;
mod sixel;
mod text_layout;
mod text_recognition;

use std::ops::Range;

use qbide_machine::graphics::font;
use serde::{Deserialize, Serialize};

pub use self::blocks::{Block, render_blocks};
pub use self::capabilities::{TerminalCapabilities, has_x_display};
pub use self::layout::Area;
pub use self::painter::Painter;
use self::pixels::COLOR_MASK;
pub use self::pixels::{Pixels, unpack_color};
pub use self::scaling::Scaling;

/// A frame with no native size fills a monitor of this aspect ratio, whatever the shape of its
/// pixels.
pub const ASPECT_RATIO: (usize, usize) = (4, 3);
const DEFAULT_GLYPH_HEIGHT: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    pub pixels: Pixels,
    /// The size at which to show it, if its pixels are square.
    pub native_size: Option<(usize, usize)>,
    glyph_height: usize,
    /// The printed characters that drawing has not covered, in reading order.
    text_cells: Vec<TextCell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct TextCell {
    row: u16,
    column: u16,
    character: char,
    color: u32,
    /// The colour of the cell's other pixels.
    background: u32,
}

impl Frame {
    pub fn new((width, height): (usize, usize), pixels: Pixels) -> Self {
        let (glyph_height, text_cells) = (DEFAULT_GLYPH_HEIGHT, Vec::new());
        Self { width, height, pixels, native_size: None, glyph_height, text_cells }
    }

    /// The range of pixels for each scan line of a cell. It is clipped, since a program may have
    /// made the screen too small.
    fn cell_pixel_ranges(
        &self,
        row: usize,
        column: usize,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        let (left, top, width) = (column * font::WIDTH, row * self.glyph_height, self.width);
        let lines = if left + font::WIDTH <= width {
            top..self.height.min(top + self.glyph_height)
        } else {
            0..0
        };
        lines.map(move |y| y * width + left..y * width + left + font::WIDTH)
    }

    pub fn is_blank(&self) -> bool {
        match &self.pixels {
            Pixels::Indexed { indices, .. } => indices.iter().all(|&index| index == 0),
            Pixels::TrueColor(pixels) => pixels.iter().all(|pixel| pixel & COLOR_MASK == 0),
        }
    }

    /// Whether `rows` have the same colours as in `other`.
    fn has_equal_rows(&self, other: &Self, rows: Range<usize>) -> bool {
        if (self.width, self.height) != (other.width, other.height) {
            return false;
        }
        let range = rows.start * self.width..rows.end * self.width;
        match (&self.pixels, &other.pixels) {
            (Pixels::TrueColor(pixels), Pixels::TrueColor(others)) => {
                pixels[range.clone()] == others[range]
            }
            (
                Pixels::Indexed { indices, colors },
                Pixels::Indexed { indices: other_indices, colors: other_colors },
            ) => {
                let is_unchanged =
                    |&index: &u8| colors[usize::from(index)] == other_colors[usize::from(index)];
                colors.len() == other_colors.len()
                    && indices[range.clone()] == other_indices[range.clone()]
                    && (colors == other_colors || indices[range].iter().all(is_unchanged))
            }
            _ => false,
        }
    }

    /// Encodes the frame unscaled, with the aspect ratio of its pixels as metadata.
    pub fn to_png(&self) -> Vec<u8> {
        let (xppu, yppu) =
            ((self.width * ASPECT_RATIO.1) as u32, (self.height * ASPECT_RATIO.0) as u32);
        let shape = png::PixelDimensions { xppu, yppu, unit: png::Unit::Unspecified };
        self.pixels.encode_png(self.width, self.native_size.is_none().then_some(shape))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use qbide_abi::manifest::Manifest;
    use qbide_machine::Machine;
    use qbide_machine::graphics::{Mode, Rect};

    use super::*;

    pub fn make_machine(screen: i32) -> Machine {
        let mut machine = Machine::new(&Manifest::default());
        machine.set_video_mode(Mode::from_screen(screen));
        machine
    }

    #[test]
    fn text_that_is_drawn_over_is_no_longer_read() {
        let mut machine = make_machine(12);
        machine.write(b"Hi, you");
        machine.graphics.canvas().fill(Rect::from_corners((16, 0), (39, 15)), 4);
        let letters = Frame::capture(&machine).text_cells;
        assert_eq!(letters.iter().map(|text_cell| text_cell.character).collect::<String>(), "Hiou");
    }

    #[test]
    fn a_change_of_palette_touches_only_the_rows_that_use_it() {
        let mut machine = make_machine(13);
        machine.graphics.canvas().plot((5, 100), 9);
        let before = Frame::capture(&machine);
        machine.graphics.palette.set(9, 63);
        let after = Frame::capture(&machine);
        assert!(after.has_equal_rows(&before, 0..100) && !after.has_equal_rows(&before, 100..101));
    }

    #[test]
    fn a_png_holds_true_colour_without_its_top_byte() {
        let frame = Frame::new((2, 1), Pixels::TrueColor(vec![0x0001_0203, 0x8004_0506]));
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(frame.to_png())).read_info().unwrap();
        let mut bytes = [0; 6];
        reader.next_frame(&mut bytes).unwrap();
        assert_eq!(bytes, [1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn a_png_holds_the_text_screen_in_its_colours() {
        let mut machine = make_machine(0);
        machine.text.attribute = 0x1E;
        machine.write(b"A");
        let file = std::io::Cursor::new(Frame::capture(&machine).to_png());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; 640 * 400];
        reader.next_frame(&mut pixels).unwrap();
        assert_eq!(reader.info().size(), (640, 400));
        assert_eq!(pixels[8 * 640..][..9], [1, 14, 14, 14, 14, 14, 14, 14, 0]);
    }
}
