//! Sends frames to a terminal, by its image protocol or as block characters.
//!
//! An image is split into a few bands of whole cell rows, and a band is sent only when it has
//! changed. Each band has a fixed position, so that a terminal replaces it instead of accumulating
//! images.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use qbide_abi::settings::Display;

use super::{Area, Block, Frame, cells, render_blocks, sixel};
use crate::screen::move_to;

/// xterm stores at most 16 images.
const MAX_BANDS: usize = 12;
/// xterm clips sixel images at this width.
const MAX_SIXEL_WIDTH: usize = 1000;
/// The approximate minimum and maximum width in pixels sent to a terminal that scales images.
const SENT_WIDTHS: (usize, usize) = (640, 1400);
/// A pixel is an 8-bit palette index.
const MAX_COLORS: usize = 256;
const KITTY_CHUNK: usize = 4096;
/// A terminal that supports synchronized output displays everything between these at once.
const BEGIN_SYNCHRONIZED_UPDATE: &[u8] = b"\x1B[?2026h";
const END_SYNCHRONIZED_UPDATE: &[u8] = b"\x1B[?2026l";

type ImageIds = [usize; MAX_BANDS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Protocol {
    Kitty,
    Sixel,
    Iterm2,
}

impl Protocol {
    /// The part of an area that a frame covers.
    fn get_image_area(self, area: Area) -> Area {
        // An image on the last row would make the terminal scroll.
        let above_last = Area { rows: area.rows.saturating_sub(1), ..area };
        match self {
            Self::Kitty => area.fit_to_aspect_ratio(),
            Self::Iterm2 => above_last.fit_to_aspect_ratio(),
            Self::Sixel => above_last.fit_to_width(MAX_SIXEL_WIDTH),
        }
    }

    /// How many pixels are sent for a cell: its own, or a whole multiple or fraction of them.
    fn get_sent_cell_size(self, image_area: Area) -> (usize, usize) {
        let (width, height) = image_area.cell_size();
        if self == Self::Sixel {
            return (width, height);
        }
        let pixel_width = image_area.columns * width;
        let scale = |size: usize| {
            (size * SENT_WIDTHS.0.div_ceil(pixel_width))
                .div_ceil(pixel_width.div_ceil(SENT_WIDTHS.1))
        };
        (scale(width), scale(height))
    }

    fn get_max_colors(self, area: Area) -> usize {
        let register_count = area.sixel_register_count.filter(|_| self == Self::Sixel);
        register_count.unwrap_or(MAX_COLORS).min(MAX_COLORS)
    }

    fn paint(
        self,
        frame: &Frame,
        shown: Option<&Frame>,
        image_area: Area,
        ids: &mut ImageIds,
        out: &mut Vec<u8>,
    ) {
        let (cell_width, cell_height) = self.get_sent_cell_size(image_area);
        let (width, height) = (image_area.columns * cell_width, image_area.rows * cell_height);
        let scaling = frame.select_scaling((width, height));
        let max_colors = self.get_max_colors(image_area);
        for (id, band) in ids.iter_mut().zip(split_into_bands(image_area)) {
            let top = (band.row - image_area.row) * cell_height;
            let rows = top..top + band.rows * cell_height;
            if shown.is_some_and(|shown| frame.has_equal_scaled_rows(shown, scaling, &rows)) {
                continue;
            }
            move_to(band.row, band.column, out);
            let pixels = frame.resample_rows(scaling, rows, max_colors);
            let png = || pixels.encode_png(width, None);
            match self {
                Self::Sixel => {
                    let (indices, colors) = pixels.into_indexed(max_colors);
                    sixel::encode(width, &indices, &colors, out);
                }
                Self::Kitty => {
                    // An image goes blank while it is being replaced, so the band's other id covers
                    // it first.
                    send_to_kitty(&png(), *id ^ 1, band, out);
                    delete_from_kitty(*id, out);
                    *id ^= 1;
                }
                Self::Iterm2 => send_to_iterm2(&png(), band, out),
            }
        }
    }
}

pub struct Painter {
    /// With none, frames go as block characters.
    protocol: Option<Protocol>,
    true_color: bool,
    /// What the terminal shows, and in which area.
    shown: Option<(Frame, Area)>,
    blocks: Vec<Block>,
    ids: ImageIds,
}

impl Painter {
    /// A display that is not a terminal's gets block characters.
    pub fn new(display: Display, true_color: bool) -> Self {
        let protocol = match display {
            Display::Kitty => Some(Protocol::Kitty),
            Display::Sixel => Some(Protocol::Sixel),
            Display::Iterm2 => Some(Protocol::Iterm2),
            Display::Auto | Display::Cells | Display::Window => None,
        };
        Self { protocol, true_color, shown: None, blocks: Vec::new(), ids: make_image_ids() }
    }

    pub fn sends_pixels(&self) -> bool {
        self.protocol.is_some()
    }

    /// The part of an area that a frame of the area's aspect ratio covers.
    pub fn get_image_area(&self, area: Area) -> Area {
        self.protocol.map_or(area.fit_to_aspect_ratio(), |protocol| protocol.get_image_area(area))
    }

    /// Appends the escape sequences for what has changed. They leave the cursor and the colours
    /// unspecified.
    pub fn paint(&mut self, frame: &Frame, area: Area, out: &mut Vec<u8>) {
        let area = area.with_shape_of(frame);
        if self.shown.as_ref().is_some_and(|shown| shown.1 != area) {
            self.erase(out);
        }
        let max_colors = self.protocol.map_or(MAX_COLORS, |protocol| protocol.get_max_colors(area));
        let frame = &*frame.quantize(max_colors);
        let (image_area, shown) =
            (self.get_image_area(area), self.shown.as_ref().map(|shown| &shown.0));
        if image_area.is_empty() || shown == Some(frame) {
            return;
        }
        out.extend(BEGIN_SYNCHRONIZED_UPDATE);
        if let Some(protocol) = self.protocol {
            protocol.paint(frame, shown, image_area, &mut self.ids, out);
        } else {
            let shown = std::mem::replace(&mut self.blocks, render_blocks(frame, area));
            cells::paint(&self.blocks, &shown, area, self.true_color, out);
        }
        out.extend(END_SYNCHRONIZED_UPDATE);
        self.shown = Some((frame.clone(), area));
    }

    /// Invalidates the frame, so that the next is sent in full. The caller overwrites its cells,
    /// which removes it from any terminal but kitty, for which this appends delete commands.
    pub fn erase(&mut self, out: &mut Vec<u8>) {
        self.blocks.clear();
        if self.shown.take().is_some() && self.protocol == Some(Protocol::Kitty) {
            self.ids.iter().for_each(|&id| delete_from_kitty(id, out));
        }
    }
}

/// kitty's id for each band; the odd number after each is its second buffer. They differ from those
/// of an earlier run, whose frame may still be in view.
fn make_image_ids() -> ImageIds {
    std::array::from_fn(|band| 2 * (std::process::id() as usize * MAX_BANDS + band))
}

fn delete_from_kitty(id: usize, out: &mut Vec<u8>) {
    out.extend(format!("\x1B_Ga=d,d=I,i={id},q=2\x1B\\").bytes());
}

fn split_into_bands(image_area: Area) -> impl Iterator<Item = Area> {
    let (rows, end) = (image_area.rows.div_ceil(MAX_BANDS), image_area.row + image_area.rows);
    (image_area.row..end).step_by(rows).map(move |row| Area {
        row,
        rows: rows.min(end - row),
        ..image_area
    })
}

/// Asks for no reply, which the program would read as keys.
fn send_to_kitty(png: &[u8], id: usize, Area { columns, rows, .. }: Area, out: &mut Vec<u8>) {
    let text = BASE64_STANDARD.encode(png);
    let mut keys = format!("a=T,f=100,i={id},p=1,c={columns},r={rows},C=1,");
    let chunks = text.as_bytes().chunks(KITTY_CHUNK);
    for (remaining_count, chunk) in (0..chunks.len()).rev().zip(chunks) {
        out.extend(
            format!("\x1B_G{}q=2,m={};", std::mem::take(&mut keys), remaining_count.min(1)).bytes(),
        );
        out.extend(chunk);
        out.extend(b"\x1B\\");
    }
}

fn send_to_iterm2(png: &[u8], Area { columns, rows, .. }: Area, out: &mut Vec<u8>) {
    let keys =
        format!("inline=1;size={};width={columns};height={rows};preserveAspectRatio=0", png.len());
    out.extend(format!("\x1B]1337;File={keys}:{}\x07", BASE64_STANDARD.encode(png)).bytes());
}

#[cfg(test)]
mod tests {
    use memchr::memmem;

    use super::*;
    use crate::frame::tests::make_machine;

    #[test]
    fn only_a_band_that_changed_is_sent_again() {
        let area = Area { columns: 80, rows: 25, ..Area::default() };
        for (display, start) in
            [(Display::Kitty, "a=T"), (Display::Sixel, "\x1BP"), (Display::Iterm2, "File=")]
        {
            let (mut machine, mut painter) = (make_machine(13), Painter::new(display, true));
            let mut images = |frame: Frame| {
                let mut out = Vec::new();
                painter.paint(&frame, area, &mut out);
                memmem::find_iter(&out, start).count()
            };
            assert!((2..=MAX_BANDS).contains(&images(Frame::capture(&machine))));
            assert_eq!(images(Frame::capture(&machine)), 0);
            machine.graphics.canvas().plot((319, 199), 4);
            assert_eq!(images(Frame::capture(&machine)), 1);
        }
    }

    #[test]
    fn true_colour_is_sent_by_every_protocol() {
        let area = Area { columns: 80, rows: 25, ..Area::default() };
        let gradient = (0..801 * 333).map(|index| index * 61).collect();
        let frame = Frame::new((801, 333), crate::frame::Pixels::TrueColor(gradient));
        let frame = Frame { native_size: Some((801, 333)), ..frame };
        for (display, start) in [
            (Display::Kitty, "a=T"),
            (Display::Sixel, "#255;2;"),
            (Display::Iterm2, "File="),
            (Display::Cells, "[48;2;"),
        ] {
            let mut out = Vec::new();
            Painter::new(display, true).paint(&frame, area, &mut out);
            assert!(memmem::find(&out, start.as_bytes()).is_some(), "{display}");
        }
    }

    #[test]
    fn kitty_gets_a_long_image_in_chunks() {
        let mut out = Vec::new();
        send_to_kitty(&[0; 3075], 7, Area { columns: 4, rows: 2, ..Area::default() }, &mut out);
        let first =
            format!("\x1B_Ga=T,f=100,i=7,p=1,c=4,r=2,C=1,q=2,m=1;{}\x1B\\", "A".repeat(4096));
        assert_eq!(str::from_utf8(&out), Ok(&*(first + "\x1B_Gq=2,m=0;AAAA\x1B\\")));
    }
}
