//! How the X server encodes the pixels of an image.

use std::borrow::Cow;

use qbide_machine::graphics::Rgb;
use x11rb::protocol::xproto::{ImageOrder, Screen, Setup, VisualClass};

use crate::frame::unpack_color;

/// The masks of a frame's true-colour pixels.
const FRAME_MASKS: [u32; 3] = [0xFF_0000, 0xFF00, 0xFF];

pub struct PixelFormat {
    pub depth: u8,
    /// The bits of red, green and blue.
    masks: [u32; 3],
    bytes_per_pixel: usize,
    /// The length of a row is a multiple of this many bytes.
    row_alignment: usize,
    is_little_endian: bool,
}

impl PixelFormat {
    /// The format of the root window. `None` unless it is TrueColor with 16, 24 or 32 bits a pixel.
    pub fn from_screen(setup: &Setup, screen: &Screen) -> Option<Self> {
        let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let visual = visuals.find(|visual| visual.visual_id == screen.root_visual)?;
        let format = setup.pixmap_formats.iter().find(|it| it.depth == screen.root_depth)?;
        let is_supported = visual.class == VisualClass::TRUE_COLOR
            && matches!(format.bits_per_pixel, 16 | 24 | 32);
        is_supported.then(|| Self {
            depth: screen.root_depth,
            masks: [visual.red_mask, visual.green_mask, visual.blue_mask],
            bytes_per_pixel: usize::from(format.bits_per_pixel / 8),
            row_alignment: usize::from(format.scanline_pad / 8).max(1),
            is_little_endian: setup.image_byte_order == ImageOrder::LSB_FIRST,
        })
    }

    /// The pixel's bytes, padded to four.
    fn encode_color(&self, color: Rgb) -> [u8; 4] {
        let channels = self.masks.into_iter().zip(color).map(|(mask, intensity)| {
            // Repeating the byte scales it to a channel of any width.
            (u32::from(intensity) * 0x0101_0101).unbounded_shr(mask.leading_zeros()) & mask
        });
        let pixel = channels.fold(0, |pixel, channel| pixel | channel);
        if self.is_little_endian {
            pixel.to_le_bytes()
        } else {
            (pixel << (32 - 8 * self.bytes_per_pixel)).to_be_bytes()
        }
    }

    /// Encodes rows of `width` true-colour pixels. The usual format needs no conversion.
    pub fn encode_rows<'a>(&self, pixels: &'a [u32], width: usize) -> Cow<'a, [u8]> {
        let is_native = self.depth == 24 && self.masks == FRAME_MASKS && self.is_little_endian;
        let row_length = (width * self.bytes_per_pixel).next_multiple_of(self.row_alignment);
        if is_native && self.bytes_per_pixel == 4 && row_length == 4 * width {
            return Cow::Borrowed(bytemuck::cast_slice(pixels));
        }
        let mut bytes = vec![0; row_length * (pixels.len() / width)];
        for (encoded_row, row) in bytes.chunks_mut(row_length).zip(pixels.chunks(width)) {
            for (encoded, &pixel) in encoded_row.chunks_mut(self.bytes_per_pixel).zip(row) {
                encoded.copy_from_slice(
                    &self.encode_color(unpack_color(pixel))[..self.bytes_per_pixel],
                );
            }
        }
        Cow::Owned(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_color_follows_the_masks_and_the_byte_order() {
        let encode = |masks, bytes_per_pixel, is_little_endian| {
            let format = PixelFormat {
                depth: 0,
                masks,
                bytes_per_pixel,
                row_alignment: 2,
                is_little_endian,
            };
            format.encode_rows(&[0xFF_0055], 1).into_owned()
        };
        assert_eq!(encode([0xFF_0000, 0xFF00, 0xFF], 4, true), [0x55, 0, 0xFF, 0]);
        assert_eq!(encode([0xFF, 0xFF00, 0xFF_0000], 3, false), [0x55, 0, 0xFF, 0]);
        assert_eq!(encode([0xF800, 0x07E0, 0x1F], 2, false), [0xF8, 0x0A]);
        assert_eq!(encode([0x3FF0_0000, 0xF_FC00, 0x3FF], 4, false), [0x3F, 0xF0, 0x01, 0x55]);
    }
}
