//! One image: its pixels, and the drawing state that QB64 keeps for each.

use std::ops::Range;

use qbide_abi::{BasicError, Result};

use super::hardware::DepthBuffer;
use super::viewport::Viewport;
use crate::graphics::kernels::OPAQUE;
use crate::graphics::{Mode, Palette};
use crate::text::{DEFAULT_ATTRIBUTE, TextScreen};

/// The limits of an image's size. A cell of a text image counts as 64 pixels.
pub const MAX_SIDE: usize = 1 << 20;
pub const MAX_AREA: usize = 1 << 28;
const PIXELS_PER_CELL: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    /// The colours, the font and the aspect ratio of a video mode, at any size.
    Video(&'static Mode),
    /// 256 colours, with square pixels.
    Indexed,
    Argb,
}

impl Format {
    /// From the mode argument of `_NEWIMAGE`.
    pub fn from_number(number: i32) -> Option<Self> {
        match number {
            0 => Some(Self::Text),
            32 => Some(Self::Argb),
            256 => Some(Self::Indexed),
            _ => Mode::from_screen(number).filter(|mode| !mode.is_tandy()).map(Self::Video),
        }
    }

    /// The video mode with the same palette and the same layout of sprites and tiles.
    pub fn get_mode(self) -> Option<&'static Mode> {
        match self {
            Self::Video(mode) => Some(mode),
            Self::Indexed => Mode::from_screen(13),
            Self::Text | Self::Argb => None,
        }
    }

    /// The bits of a colour that count.
    pub fn get_color_mask(self) -> u32 {
        match self {
            Self::Text => 15,
            Self::Video(mode) => mode.max_color().into(),
            Self::Indexed => 255,
            Self::Argb => u32::MAX,
        }
    }

    /// The foreground and the background.
    pub fn get_default_colors(self) -> (u32, u32) {
        match self {
            Self::Text => (DEFAULT_ATTRIBUTE.into(), 0),
            Self::Argb => (u32::MAX, OPAQUE),
            Self::Video(_) | Self::Indexed => (self.get_color_mask().min(15), 0),
        }
    }

    pub fn get_default_font(self) -> i32 {
        if let Self::Video(mode) = self { (mode.height / mode.rows) as i32 } else { 16 }
    }

    /// How many pixels down are as long as one across.
    pub fn get_aspect(self) -> f64 {
        match self {
            Self::Video(mode) => 4.0 * (mode.height as f64 / mode.width as f64) / 3.0,
            Self::Text | Self::Indexed | Self::Argb => 1.0,
        }
    }

    pub fn get_default_palette(self) -> Palette {
        Palette::new(self.get_mode()).flatten()
    }
}

#[derive(Clone, Debug, Default)]
pub enum Pixels {
    /// A text image has only its cells.
    #[default]
    None,
    /// The first page of the video adapter, which PEEK and POKE can reach.
    Adapter,
    Indexed(Vec<u8>),
    Argb(Vec<u32>),
}

/// Which pixels of a character's cell are drawn. The numbers are those of `_PRINTMODE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintMode {
    KeepBackground = 1,
    OnlyBackground = 2,
    FillBackground = 3,
}

/// The state that DRAW keeps between statements.
#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub scale: f64,
    /// In degrees, anticlockwise.
    pub angle: f64,
}

impl Default for Heading {
    fn default() -> Self {
        Self { scale: 1.0, angle: 0.0 }
    }
}

/// What `_COPYIMAGE` copies, besides the contents.
#[derive(Clone, Debug)]
pub struct Style {
    pub foreground: u32,
    pub background: u32,
    /// The colour last drawn with, which DRAW continues with.
    pub pen: u32,
    pub blends: bool,
    /// The index, or in a text image the cell, that `_PUTIMAGE` skips.
    pub clear_color: Option<u16>,
    pub(super) font: i32,
    pub print_mode: PrintMode,
    pub heading: Heading,
}

impl Style {
    pub(super) fn new(format: Format) -> Self {
        let (foreground, background) = format.get_default_colors();
        Self {
            foreground,
            background,
            pen: foreground,
            blends: format == Format::Argb,
            clear_color: None,
            font: format.get_default_font(),
            print_mode: PrintMode::FillBackground,
            heading: Heading::default(),
        }
    }

    pub fn get_font(&self) -> i32 {
        self.font
    }
}

/// The runtime's accounts of the program's memory.
#[derive(Clone, Copy)]
pub struct MemoryHooks {
    /// Returns whether that many bytes are available.
    pub reserve: fn(usize) -> bool,
    pub release: fn(usize),
    /// Ends the `_MEM` blocks at these addresses, which are about to be freed.
    pub revoke: fn(Range<usize>),
}

impl Default for MemoryHooks {
    fn default() -> Self {
        Self { reserve: |_| true, release: drop, revoke: drop }
    }
}

/// Bytes that count against the budget until this is dropped.
pub struct Reservation {
    byte_count: usize,
    release: fn(usize),
}

impl MemoryHooks {
    fn try_reserve(self, byte_count: usize) -> Result<Reservation> {
        (self.reserve)(byte_count)
            .then(|| Reservation { byte_count, release: self.release })
            .ok_or(BasicError::OUT_OF_MEMORY)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        (self.release)(self.byte_count);
    }
}

pub struct Image {
    pub(super) format: Format,
    /// In cells, for a text image.
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Pixels,
    pub(super) color_mask: u32,
    pub view: Viewport,
    pub style: Style,
    /// `None` in a 32-bit image, and in a page of the screen, which uses the adapter's.
    pub(super) palette: Option<Box<Palette>>,
    /// The cursor, and the characters that were printed. See [`super::Images::text_owner`].
    pub(super) text: TextScreen,
    /// Only a hardware image has one.
    pub(super) depth_buffer: Option<DepthBuffer>,
    /// `_MEMIMAGE` has exposed the address of the pixels.
    pub(super) is_exposed: bool,
    pub(super) _reservation: Reservation,
}

impl Image {
    /// A blank image, with a text grid of one cell. Both sides are at least 1.
    pub(super) fn new(
        format: Format,
        (width, height): (usize, usize),
        hooks: MemoryHooks,
    ) -> Result<Self> {
        let area = width.saturating_mul(height);
        let max_area = if format == Format::Text { MAX_AREA / PIXELS_PER_CELL } else { MAX_AREA };
        if width.max(height) > MAX_SIDE || area > max_area {
            let reason = format_args!("an image of {width} by {height} is too large");
            return Err(BasicError::OUT_OF_MEMORY.because(reason));
        }
        let pixel_size = if format.get_mode().is_some() { 1 } else { 4 };
        let reservation = hooks.try_reserve(area * pixel_size + size_of::<Self>())?;
        Ok(Self {
            format,
            width,
            height,
            pixels: match format {
                Format::Text => Pixels::None,
                Format::Video(_) | Format::Indexed => Pixels::Indexed(vec![0; area]),
                Format::Argb => Pixels::Argb(vec![0; area]),
            },
            color_mask: format.get_color_mask(),
            view: Viewport::new(width, height),
            style: Style::new(format),
            palette: (format != Format::Argb).then(|| Box::new(format.get_default_palette())),
            text: TextScreen::new(1, 1, 1),
            depth_buffer: None,
            is_exposed: false,
            _reservation: reservation,
        })
    }

    pub fn get_format(&self) -> Format {
        self.format
    }

    /// In cells, for a text image.
    #[inline]
    pub fn get_size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    #[inline]
    pub fn is_text(&self) -> bool {
        matches!(self.format, Format::Text)
    }

    #[inline]
    pub fn is_hardware(&self) -> bool {
        self.depth_buffer.is_some()
    }

    /// The pixels of a 32-bit image.
    pub fn get_argb_pixels(&mut self) -> Option<&mut [u32]> {
        if let Pixels::Argb(pixels) = &mut self.pixels { Some(pixels) } else { None }
    }

    #[inline]
    pub fn mask_color(&self, color: u32) -> u32 {
        color & self.color_mask
    }

    /// The colour to draw with, which also becomes the colour of DRAW.
    #[inline]
    pub fn select_pen(&mut self, color: Option<u32>) -> u32 {
        self.style.pen = self.mask_color(color.unwrap_or(self.style.foreground));
        self.style.pen
    }
}
