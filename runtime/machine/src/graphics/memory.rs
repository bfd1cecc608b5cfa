//! Video memory as PEEK, POKE and BLOAD see it in a graphics mode. Pixels are kept a byte each, so
//! each access packs or unpacks one byte of memory.

use super::mode::{BANK_BYTES, Layout, Mode};
use super::vga::{
    ACCESS_MODE, BIT_MASK, COLOR_CARE, COLOR_COMPARE, ENABLE_SET_RESET, MAP_MASK, READ_MAP, ROTATE,
    Registers, SET_RESET,
};
use super::{Graphics, packing};

/// The pixels that one address maps to.
enum PixelSpan {
    /// A run of pixels from an index, packed into one byte.
    Packed { index: usize, bits: usize },
    /// One bit each of eight from an index.
    Bits { index: usize, bit: usize },
    /// Eight from an index, a bit in each plane.
    Planes(usize),
    /// Four from an index, one in each plane.
    Unchained(usize),
}

impl Graphics {
    /// The pixel at `address`, in the mode with one byte per pixel. This is the fast path of PEEK
    /// and POKE.
    #[inline(always)]
    pub fn linear_pixel(&mut self, address: usize) -> Option<&mut u8> {
        let is_linear = self.highest_color() == u8::MAX && self.registers.is_chained();
        let offset = address.wrapping_sub(0xA0000);
        self.pixels.get_mut(offset).filter(|_| is_linear && offset < 0x10000)
    }

    fn decode_address(&self, address: usize) -> Option<PixelSpan> {
        let mode = self.mode?;
        let offset_in = |start: usize, size| address.checked_sub(start).filter(|&at| at < size);
        Some(match mode.layout {
            Layout::Interleaved { banks } => {
                let offset = offset_in(0xB8000, 0x8000)?;
                let index = |offset| self.interleaved_index(mode, banks, offset);
                match mode.has_paired_planes() {
                    true => PixelSpan::Bits { index: index(offset & !1), bit: offset & 1 },
                    false => PixelSpan::Packed { index: index(offset), bits: mode.bits },
                }
            }
            Layout::Planar => PixelSpan::Planes(offset_in(0xA0000, 0x10000)? * 8),
            Layout::Linear if self.registers.is_chained() => {
                PixelSpan::Packed { index: offset_in(0xA0000, 0x10000)?, bits: 8 }
            }
            Layout::Linear => PixelSpan::Unchained(offset_in(0xA0000, 0x10000)? * 4),
        })
    }

    fn interleaved_index(&self, mode: &Mode, banks: usize, offset: usize) -> usize {
        let (bank, offset) = (offset / BANK_BYTES, offset % BANK_BYTES);
        let pixel = offset * 8 / mode.bits;
        let y = pixel / mode.width * banks + bank % banks;
        (self.visible_page + bank / banks) * mode.page_pixels()
            + y * mode.width
            + pixel % mode.width
    }

    /// `None` if the address is not in the current mode's memory.
    #[inline]
    pub fn peek(&mut self, address: usize) -> Option<u8> {
        match self.decode_address(address)? {
            PixelSpan::Packed { index, bits } => {
                let mut byte = [0];
                packing::pack(&self.pixels[index..][..8 / bits], 1, bits, &mut byte);
                return Some(byte[0]);
            }
            PixelSpan::Bits { index, bit } => {
                let mut pair = [0; 2];
                packing::pack(&self.pixels[index..][..8], 2, 1, &mut pair);
                return Some(pair[bit]);
            }
            PixelSpan::Planes(index) => {
                packing::pack(&self.pixels[index..][..8], 4, 1, &mut self.registers.latches);
            }
            PixelSpan::Unchained(index) => {
                self.registers.latches.copy_from_slice(&self.pixels[index..][..4])
            }
        }
        Some(self.registers.read())
    }

    /// Returns whether the address is in the current mode's memory.
    #[inline]
    pub fn poke(&mut self, address: usize, value: u8) -> bool {
        match self.decode_address(address) {
            None => return false,
            Some(PixelSpan::Packed { index, bits: 8 }) => self.pixels[index] = value,
            Some(PixelSpan::Packed { index, bits }) => {
                packing::unpack(&[value], 1, bits, &mut self.pixels[index..][..8 / bits]);
            }
            Some(PixelSpan::Bits { index, bit }) => {
                let (pixels, mut pair) = (&mut self.pixels[index..][..8], [0; 2]);
                packing::pack(pixels, 2, 1, &mut pair);
                pair[bit] = value;
                packing::unpack(&pair, 2, 1, pixels);
            }
            Some(PixelSpan::Planes(index)) => {
                let (pixels, mut planes) = (&mut self.pixels[index..][..8], [0; 4]);
                packing::pack(pixels, 4, 1, &mut planes);
                self.registers.write(value, &mut planes);
                let used = self.mode.map_or(4, |mode| mode.bits);
                packing::unpack(&planes[..used], used, 1, pixels);
            }
            Some(PixelSpan::Unchained(index)) => {
                self.registers.write(value, &mut self.pixels[index..][..4])
            }
        }
        true
    }
}

/// All ones if a register has the bit of a plane, else 0.
fn plane_bit(register: u8, plane: usize) -> u8 {
    (register >> plane & 1) * 0xFF
}

impl Registers {
    /// The result of a read, from the latches: one plane, or a colour comparison.
    fn read(&self) -> u8 {
        let controller = &self.controller;
        if controller[ACCESS_MODE] & 8 == 0 {
            return self.latches[usize::from(controller[READ_MAP] & 3)];
        }
        !(0..4).fold(0, |differ, plane| {
            let expected = plane_bit(controller[COLOR_COMPARE], plane);
            differ | (self.latches[plane] ^ expected) & plane_bit(controller[COLOR_CARE], plane)
        })
    }

    /// Writes a byte to each enabled plane, in whichever of the four write modes is selected.
    fn write(&self, value: u8, planes: &mut [u8]) {
        let controller = &self.controller;
        let rotated = value.rotate_right((controller[ROTATE] & 7).into());
        for (plane, byte) in planes.iter_mut().enumerate() {
            let (latch, mask) = (self.latches[plane], controller[BIT_MASK]);
            let forced = plane_bit(controller[SET_RESET], plane);
            let (data, mask) = match controller[ACCESS_MODE] & 3 {
                0 if plane_bit(controller[ENABLE_SET_RESET], plane) != 0 => (forced, mask),
                0 => (rotated, mask),
                1 => (latch, 0),
                2 => (plane_bit(value, plane), mask),
                _ => (forced, mask & rotated),
            };
            let data = [data, data & latch, data | latch, data ^ latch]
                [usize::from(controller[ROTATE] >> 3 & 3)];
            if plane_bit(self.sequencer[MAP_MASK], plane) != 0 {
                *byte = data & mask | latch & !mask;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(number: i32, ports: &[(u16, u8)]) -> Graphics {
        let mut graphics = Graphics::default();
        graphics.set_mode(Mode::from_screen(number));
        ports.iter().for_each(|&(port, value)| assert!(graphics.port_out(port, value)));
        graphics
    }

    #[test]
    fn odd_rows_of_a_cga_mode_are_in_the_second_bank() {
        let mut graphics = screen(1, &[]);
        graphics.poke(0xB8000 + 0x2000 + 81, 0b0001_1011);
        assert_eq!(graphics.visible().pixels[3 * 320 + 4..][..4], [0, 1, 2, 3]);
        assert_eq!(graphics.peek(0xB8000 + 0x2000 + 81), Some(0b0001_1011));
        assert_eq!(graphics.peek(0xA0000), None);
    }

    #[test]
    fn two_bytes_of_screen_6_share_eight_pixels() {
        let mut graphics = screen(6, &[]);
        graphics.poke(0xB8000 + 0x2000 + 2, 0b1010_0000);
        graphics.poke(0xB8000 + 0x2000 + 3, 0b0110_0000);
        assert_eq!(graphics.visible().pixels[640 + 8..][..4], [1, 2, 3, 0]);
        assert_eq!(graphics.peek(0xB8000 + 0x2000 + 2), Some(0b1010_0000));
    }

    #[test]
    fn the_map_mask_and_read_map_choose_planes() {
        let mut graphics = screen(12, &[(0x3C4, 2), (0x3C5, 0b0110), (0x3CE, 4)]);
        graphics.poke(0xA0000 + 80, 0x80);
        assert_eq!(graphics.visible().pixels[640..][..2], [6, 0]);
        let planes = [0, 1, 2, 3].map(|plane| {
            graphics.port_out(0x3CF, plane);
            graphics.peek(0xA0000 + 80).unwrap()
        });
        assert_eq!(planes, [0, 0x80, 0x80, 0]);
    }

    #[test]
    fn mode_x_has_four_pixels_to_an_address_and_pages() {
        let unchain = [(0x3C4, 4), (0x3C5, 6), (0x3C4, 2), (0x3C5, 0b1010)];
        let mut graphics = screen(13, &[&unchain[..], &[(0x3D4, 0x0C), (0x3D5, 0x40)]].concat());
        graphics.poke(0xA4001, 99);
        assert_eq!(graphics.visible().pixels[4..8], [0, 99, 0, 99]);
    }

    #[test]
    fn no_address_or_register_value_is_out_of_range() {
        for number in 1..=13 {
            let mut graphics = screen(number, &[]);
            let last = graphics.mode.unwrap().pages - 1;
            graphics.select_pages(last, last);
            for address in [0xA0000, 0xAFFFF, 0xB8000, 0xB9FFF, 0xBFFFF] {
                graphics.poke(address, 0xFF);
                graphics.peek(address);
            }
            for value in [0, 0xFF] {
                for register in 0..32 {
                    graphics.port_out(0x3D4, register);
                    graphics.port_out(0x3D5, value);
                }
                let frame = graphics.visible();
                assert_eq!(frame.pixels.len(), frame.width * frame.height);
            }
        }
    }
}
