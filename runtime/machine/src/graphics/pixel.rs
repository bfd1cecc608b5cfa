//! The two pixel formats of the rasteriser: a palette index, and 32-bit ARGB.

use super::kernels::{self, OPAQUE, Stamp, Texture, TextureAxis, blend, get_kernels};

pub trait Pixel: Copy + Default + PartialEq + Into<u32> + TryFrom<u32> {
    /// Keeps the low bits that fit.
    fn from_color(color: u32) -> Self;
    /// Whether drawing this colour stores it unchanged.
    fn overwrites(self, blends: bool) -> bool;
    fn draw(&mut self, color: Self, blends: bool);
    fn draw_span(span: &mut [Self], color: Self, blends: bool);
    /// The index of the first pixel of `row` that equals `self`.
    fn find_in(self, row: &[Self]) -> Option<usize>;
    fn find_last_in(self, row: &[Self]) -> Option<usize>;

    fn gather(output: &mut [Self], indexes: &[u32], row: &[Self]) {
        kernels::gather(output, indexes, row);
    }

    fn sample(output: &mut [Self], texture: Texture<Self>, path: [TextureAxis; 2]) {
        kernels::sample(output, texture, path);
    }

    fn stamp(output: &mut [Self], stamp: Stamp) {
        kernels::stamp(output, stamp);
    }
}

impl Pixel for u8 {
    #[inline(always)]
    fn from_color(color: u32) -> Self {
        color as u8
    }

    #[inline(always)]
    fn overwrites(self, _: bool) -> bool {
        true
    }

    #[inline(always)]
    fn draw(&mut self, color: Self, _: bool) {
        *self = color;
    }

    #[inline(always)]
    fn draw_span(span: &mut [Self], color: Self, _: bool) {
        span.fill(color);
    }

    #[inline(always)]
    fn find_in(self, row: &[Self]) -> Option<usize> {
        memchr::memchr(self, row)
    }

    #[inline(always)]
    fn find_last_in(self, row: &[Self]) -> Option<usize> {
        memchr::memrchr(self, row)
    }
}

/// How many pixels a search compares without a branch, so that the comparison is vectorized.
const SEARCH_CHUNK: usize = 16;

#[inline(always)]
fn lacks_color(chunk: &[u32; SEARCH_CHUNK], color: u32) -> bool {
    chunk.iter().fold(true, |lacks, &pixel| lacks & (pixel != color))
}

impl Pixel for u32 {
    #[inline(always)]
    fn from_color(color: u32) -> Self {
        color
    }

    #[inline(always)]
    fn overwrites(self, blends: bool) -> bool {
        self >= OPAQUE || !blends
    }

    #[inline(always)]
    fn draw(&mut self, color: Self, blends: bool) {
        *self = if color.overwrites(blends) { color } else { blend(*self, color) };
    }

    #[inline]
    fn draw_span(span: &mut [Self], color: Self, blends: bool) {
        if color.overwrites(blends) {
            (get_kernels().fill)(span, color);
        } else if color & OPAQUE != 0 {
            (get_kernels().blend_color)(span, color);
        }
    }

    fn find_in(self, row: &[Self]) -> Option<usize> {
        let chunks = row.as_chunks().0.iter();
        let start = chunks.take_while(|chunk| lacks_color(chunk, self)).count() * SEARCH_CHUNK;
        row[start..].iter().position(|&pixel| pixel == self).map(|index| start + index)
    }

    fn find_last_in(self, row: &[Self]) -> Option<usize> {
        let chunks = row.as_rchunks().1.iter().rev();
        let skipped = chunks.take_while(|chunk| lacks_color(chunk, self)).count() * SEARCH_CHUNK;
        row[..row.len() - skipped].iter().rposition(|&pixel| pixel == self)
    }

    #[inline]
    fn gather(output: &mut [Self], indexes: &[u32], row: &[Self]) {
        (get_kernels().gather)(output, indexes, row);
    }

    #[inline]
    fn sample(output: &mut [Self], texture: Texture<Self>, path: [TextureAxis; 2]) {
        (get_kernels().sample)(output, texture, path);
    }

    #[inline]
    fn stamp(output: &mut [Self], stamp: Stamp) {
        (get_kernels().stamp)(output, stamp);
    }
}
