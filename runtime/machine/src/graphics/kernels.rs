//! The inner loops over 32-bit ARGB pixels.
//!
//! The loops here are portable, and define the results. A runtime whose processor has wider vectors
//! installs its own [`Kernels`], which must give the same pixels.

use std::sync::OnceLock;

/// The fraction bits of a texture coordinate.
pub const FRACTION_BITS: u32 = 16;
/// Twice a side of a texture, in fixed point, fits in 32 bits.
pub const MAX_TEXTURE_SIDE: usize = 32767;
pub const OPAQUE: u32 = 0xFF00_0000;

/// The pixels of an image, row by row.
#[derive(Clone, Copy)]
pub struct Texture<'a, P> {
    pub pixels: &'a [P],
    pub width: usize,
    pub height: usize,
}

impl<'a, P> Texture<'a, P> {
    #[inline]
    pub fn get_row(&self, y: usize) -> &'a [P] {
        &self.pixels[y * self.width..][..self.width]
    }
}

/// One coordinate of a straight path through a repeating texture, in fixed point.
#[derive(Clone, Copy, Debug)]
pub struct TextureAxis {
    /// This and `step` are below `period`.
    pub position: u32,
    pub step: u32,
    pub period: u32,
}

impl TextureAxis {
    /// `side` is from 1 to [`MAX_TEXTURE_SIDE`].
    #[inline]
    pub fn new(position: i64, step: i64, side: usize) -> Self {
        let period = (side as i64) << FRACTION_BITS;
        // The comparisons avoid most divisions.
        let reduce = |value: i64| match value {
            0.. if value < period => value as u32,
            ..0 if value >= -period => (value + period) as u32,
            _ => value.rem_euclid(period) as u32,
        };
        Self { position: reduce(position), step: reduce(step), period: period as u32 }
    }

    /// Returns the position before the step.
    #[inline(always)]
    pub fn advance(&mut self) -> u32 {
        let next = self.position + self.step;
        std::mem::replace(&mut self.position, next.min(next.wrapping_sub(self.period)))
    }
}

/// A glyph of eight columns, to be stored without blending.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    /// A byte to a row, with the leftmost pixel in the top bit.
    pub rows: &'a [u8],
    /// From one row of the output to the next.
    pub stride: usize,
    /// For a clear and for a set bit: the bits of a pixel to keep, and those to add.
    pub masks: [(u32, u32); 2],
}

/// In each, the first argument is the output, and a slice beside it is as long.
pub struct Kernels {
    pub fill: fn(&mut [u32], u32),
    pub blend_color: fn(&mut [u32], u32),
    pub blend_row: fn(&mut [u32], &[u32]),
    /// Copies the pixels at these indexes of a row, which are in ascending or descending order.
    pub gather: fn(&mut [u32], &[u32], &[u32]),
    pub sample: fn(&mut [u32], Texture<u32>, [TextureAxis; 2]),
    pub stamp: fn(&mut [u32], Stamp),
}

pub static PORTABLE: Kernels = Kernels {
    fill: <[u32]>::fill,
    blend_color: |span, color| span.iter_mut().for_each(|pixel| *pixel = blend(*pixel, color)),
    blend_row: |span, colors| {
        span.iter_mut().zip(colors).for_each(|(pixel, &color)| *pixel = blend(*pixel, color));
    },
    gather,
    sample,
    stamp,
};

static INSTALLED: OnceLock<&Kernels> = OnceLock::new();

/// Only the first call has an effect.
pub fn install_kernels(select: fn() -> &'static Kernels) {
    INSTALLED.get_or_init(select);
}

#[inline]
pub fn get_kernels() -> &'static Kernels {
    INSTALLED.get().copied().unwrap_or(&PORTABLE)
}

/// `first` moved towards `second` by `weight` 255ths, rounded to the nearest in each channel.
#[inline(always)]
pub fn interpolate(first: u32, second: u32, weight: u32) -> u32 {
    const LANES: u32 = 0x00FF_00FF;
    let mix = |shift: u32| {
        let sum = (first >> shift & LANES) * (255 - weight) + (second >> shift & LANES) * weight;
        let sum = sum + 0x0080_0080;
        (sum + (sum >> 8 & LANES)) >> 8 & LANES
    };
    mix(0) | mix(8) << 8
}

/// `color` drawn over `pixel`. As in QB64, an alpha of 127 or 128 adds the halves of the two.
#[inline(always)]
pub fn blend(pixel: u32, color: u32) -> u32 {
    let alpha = color >> 24;
    let mixed = interpolate(pixel, color | OPAQUE, alpha);
    let halves = (pixel >> 1 & 0x7F_7F7F) + (color >> 1 & 0x7F_7F7F);
    if matches!(alpha, 127 | 128) { mixed & OPAQUE | halves } else { mixed }
}

pub fn gather<P: Copy>(output: &mut [P], indexes: &[u32], row: &[P]) {
    for (pixel, &index) in output.iter_mut().zip(indexes) {
        *pixel = row[index as usize];
    }
}

pub fn sample<P: Copy>(output: &mut [P], texture: Texture<P>, [mut u, mut v]: [TextureAxis; 2]) {
    for pixel in output {
        let (x, y) = (u.advance() >> FRACTION_BITS, v.advance() >> FRACTION_BITS);
        *pixel = texture.pixels[y as usize * texture.width + x as usize];
    }
}

pub fn stamp<P: Copy + Into<u32> + TryFrom<u32>>(output: &mut [P], stamp: Stamp) {
    for (row, &bits) in output.chunks_mut(stamp.stride).zip(stamp.rows) {
        for (pixel, shift) in row[..8].iter_mut().zip((0..8).rev()) {
            let (kept, added) = stamp.masks[usize::from(bits >> shift & 1)];
            *pixel = P::try_from((*pixel).into() & kept | added).unwrap_or(*pixel);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interpolation_rounds_to_the_nearest_level() {
        for weight in 0..=255 {
            for (first, second) in (0..=255).flat_map(|level| [(level, 201), (77, level)]) {
                let exact = f64::from(first * (255 - weight) + second * weight) / 255.0;
                let mixed = interpolate(first * 0x0101_0101, second * 0x0101_0101, weight);
                assert_eq!(mixed, exact.round() as u32 * 0x0101_0101);
            }
        }
    }

    #[test]
    fn alpha_accumulates_and_a_half_truncates() {
        assert_eq!(blend(0x9900_0000, 0x9900_0000), 0xD600_0000);
        assert_eq!(blend(0xFF01_FF03, 0x8001_FF00), 0xFF00_FE01);
        assert_eq!(blend(0x1234_5678, 0x00FF_FFFF), 0x1234_5678);
    }
}
