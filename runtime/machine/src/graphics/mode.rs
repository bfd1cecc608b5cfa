//! The graphics modes of SCREEN, as a table.

/// How a mode's pixels appear in video memory, in GET's arrays and in PAINT's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// CGA and Tandy, at B800: a byte holds several pixels, and rows are interleaved across 8 KB
    /// banks.
    Interleaved { banks: usize },
    /// EGA and VGA, at A000: each bit of a pixel lies in a plane of its own.
    Planar,
    /// VGA, at A000: a byte is a pixel.
    Linear,
}

/// What the second argument of PALETTE means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gamut {
    /// One of the 16 colours of a 200-line monitor.
    Cga,
    /// One of 64: two bits each of red, green and blue.
    Ega,
    /// One of 9 pairs of off, on and bright.
    Mono,
    /// Six bits each of red, green and blue, a byte apart.
    Vga,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Mode {
    /// The number that SCREEN takes.
    pub screen: u8,
    /// The BIOS mode number.
    pub bios: u8,
    pub width: usize,
    pub height: usize,
    /// Of one pixel.
    pub bits: usize,
    pub layout: Layout,
    pub gamut: Gamut,
    pub pages: usize,
    /// Of text, until WIDTH asks for the smaller font.
    pub rows: usize,
}

macro_rules! modes {
    ($($screen:literal $bios:literal $width:literal x $height:literal $bits:literal
       $layout:expr, $gamut:ident $pages:literal $rows:literal;)*) => {
        &[$(Mode {
            screen: $screen, bios: $bios, width: $width, height: $height, bits: $bits,
            layout: $layout, gamut: Gamut::$gamut, pages: $pages, rows: $rows,
        }),*]
    };
}

const TWO_BANKS: Layout = Layout::Interleaved { banks: 2 };
const FOUR_BANKS: Layout = Layout::Interleaved { banks: 4 };

static MODES: &[Mode] = modes! {
    1 0x04 320 x 200 2 TWO_BANKS, Cga 4 25;
    2 0x06 640 x 200 1 TWO_BANKS, Cga 2 25;
    3 0x08 160 x 200 4 TWO_BANKS, Cga 4 25;
    4 0x05 320 x 200 2 TWO_BANKS, Cga 4 25;
    5 0x09 320 x 200 4 FOUR_BANKS, Cga 2 25;
    6 0x0A 640 x 200 2 FOUR_BANKS, Cga 2 25;
    7 0x0D 320 x 200 4 Layout::Planar, Cga 8 25;
    8 0x0E 640 x 200 4 Layout::Planar, Cga 4 25;
    9 0x10 640 x 350 4 Layout::Planar, Ega 2 25;
    10 0x0F 640 x 350 2 Layout::Planar, Mono 2 25;
    11 0x11 640 x 480 1 Layout::Planar, Vga 1 30;
    12 0x12 640 x 480 4 Layout::Planar, Vga 1 30;
    13 0x13 320 x 200 8 Layout::Linear, Vga 1 25;
};

/// The size of one bank of an interleaved mode.
pub(super) const BANK_BYTES: usize = 0x2000;

impl Mode {
    pub fn from_screen(number: i32) -> Option<&'static Self> {
        MODES.iter().find(|mode| i32::from(mode.screen) == number)
    }

    pub fn from_bios(number: u8) -> Option<&'static Self> {
        MODES.iter().find(|mode| mode.bios == number)
    }

    /// Only the Tandy 1000 and the PCjr have it.
    pub fn is_tandy(&self) -> bool {
        (3..=6).contains(&self.screen)
    }

    pub fn columns(&self) -> usize {
        self.width / 8
    }

    pub fn colors(&self) -> usize {
        1 << self.bits
    }

    pub fn max_color(&self) -> u8 {
        (self.colors() - 1) as u8
    }

    /// The colour of text and drawing until COLOR changes it.
    pub fn foreground(&self) -> u8 {
        self.max_color().min(15)
    }

    /// The height of a character when the screen has `rows` of them, if it can have that many.
    pub fn glyph_height(&self, rows: usize) -> Option<usize> {
        [self.height / self.rows, 8].into_iter().find(|height| self.height / height == rows)
    }

    /// How many pixels down are as long as one across, on a 4:3 monitor.
    pub fn aspect(&self) -> f32 {
        (4 * self.height) as f32 / (3 * self.width) as f32
    }

    /// The number of planes in a row of a GET array or a tile, and the bits of a pixel in each.
    pub(crate) fn planes(&self) -> (usize, usize) {
        if self.layout == Layout::Planar || self.has_paired_planes() {
            (self.bits, 1)
        } else {
            (1, self.bits)
        }
    }

    /// In SCREEN 6, eight pixels have their low bits in one byte and their high bits in the next.
    /// GET takes twice the width that it is asked for, and an array states half of its own.
    pub fn has_paired_planes(&self) -> bool {
        self.screen == 6
    }

    /// The stride from one page to the next. Pages lie as far apart as they did in video memory,
    /// and the bytes between them, which programs use as off-screen storage, are rows below the
    /// screen.
    pub(super) fn page_pixels(&self) -> usize {
        match self.layout {
            Layout::Interleaved { banks } => {
                BANK_BYTES.div_ceil(self.width * self.bits / 8) * banks * self.width
            }
            Layout::Planar | Layout::Linear => (self.width * self.height).next_power_of_two(),
        }
    }
}
