//! Scales frames: by nearest neighbour, bilinearly, or within a palette.

use std::borrow::Cow;
use std::ops::Range;

use qbide_machine::graphics::Rgb;

use super::pixels::make_lookup_table;
use super::{Frame, Pixels};

/// The size of a scaled copy of a frame, and its filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scaling {
    pub width: usize,
    pub height: usize,
    /// Bilinear, and not nearest neighbour.
    pub is_smooth: bool,
}

impl Frame {
    /// The scaling to `width` by `height`. True colour is smoothed where it shrinks, which keeps thin
    /// lines.
    pub fn select_scaling(&self, (width, height): (usize, usize)) -> Scaling {
        let shrinks = width < self.width || height < self.height;
        Scaling { width, height, is_smooth: shrinks && matches!(self.pixels, Pixels::TrueColor(_)) }
    }

    /// Whether `rows` of a scaled copy are the same as in one of `other`.
    pub fn has_equal_scaled_rows(
        &self,
        other: &Self,
        scaling: Scaling,
        rows: &Range<usize>,
    ) -> bool {
        let margin = usize::from(scaling.is_smooth);
        let start = (rows.start * self.height / scaling.height).saturating_sub(margin);
        let end = (rows.end * self.height).div_ceil(scaling.height) + margin;
        self.has_equal_rows(other, start..end.min(self.height))
    }

    /// Returns `rows` of a scaled copy in true colour.
    pub fn render_rows(&self, scaling: Scaling, rows: Range<usize>) -> Cow<'_, [u32]> {
        let is_unscaled = (scaling.width, scaling.height) == (self.width, self.height);
        let range = rows.start * self.width..rows.end * self.width;
        match &self.pixels {
            Pixels::TrueColor(pixels) if is_unscaled => pixels[range].into(),
            Pixels::TrueColor(pixels) => self.scale_rows(pixels, scaling, rows, |it| it).into(),
            Pixels::Indexed { indices, colors } => {
                let table = make_lookup_table(colors);
                let get_color = |index: u8| table[usize::from(index)];
                if is_unscaled {
                    return indices[range].iter().copied().map(get_color).collect();
                }
                self.scale_rows(indices, scaling, rows, get_color).into()
            }
        }
    }

    /// The whole frame in true colour.
    pub fn render_all(&self) -> Cow<'_, [u32]> {
        self.render_rows(self.select_scaling((self.width, self.height)), 0..self.height)
    }

    /// A true-colour copy of `size`, which is shown in the same shape.
    pub fn resize(&self, size: (usize, usize)) -> Self {
        let pixels = self.render_rows(self.select_scaling(size), 0..size.1).into_owned();
        Self { native_size: self.native_size, ..Self::new(size, Pixels::TrueColor(pixels)) }
    }

    fn scale_rows<T: Copy>(
        &self,
        source: &[T],
        scaling: Scaling,
        rows: Range<usize>,
        get_color: impl Fn(T) -> u32,
    ) -> Vec<u32> {
        if !scaling.is_smooth {
            return self.sample_rows(source, (scaling.width, scaling.height), rows, get_color);
        }
        let columns: Vec<_> =
            (0..scaling.width).map(|x| locate_sample(x, scaling.width, self.width)).collect();
        let (mut scaled, mut line) = (Vec::with_capacity(scaling.width * rows.len()), Vec::new());
        for y in rows {
            let (first, second, weight) = locate_sample(y, scaling.height, self.height);
            let [above, below] = [first, second].map(|y| &source[y * self.width..][..self.width]);
            let pairs = above.iter().zip(below);
            line.clear();
            line.extend(pairs.map(|(&a, &b)| mix_colors(get_color(a), get_color(b), weight)));
            scaled.extend(columns.iter().map(|&(a, b, it)| mix_colors(line[a], line[b], it)));
        }
        scaled
    }

    /// Returns `rows` of a nearest-neighbour copy of `source`, with each pixel mapped by
    /// `convert_pixel`.
    fn sample_rows<T: Copy, U: Copy>(
        &self,
        source: &[T],
        (width, height): (usize, usize),
        rows: Range<usize>,
        convert_pixel: impl Fn(T) -> U,
    ) -> Vec<U> {
        let source_columns: Vec<_> = (0..width).map(|x| x * self.width / width).collect();
        let (mut scaled, mut before) = (Vec::with_capacity(width * rows.len()), None);
        for y in rows.map(|y| y * self.height / height) {
            if before.replace(y) == Some(y) {
                scaled.extend_from_within(scaled.len() - width..);
            } else {
                let row = &source[y * self.width..][..self.width];
                scaled.extend(source_columns.iter().map(|&x| convert_pixel(row[x])));
            }
        }
        scaled
    }

    /// Returns `rows` of a scaled copy in the frame's own format. A smaller indexed copy would lose
    /// thin lines and the strokes of letters, so neighbours are blended if that takes at most
    /// `max_colors`.
    pub(super) fn resample_rows(
        &self,
        scaling: Scaling,
        rows: Range<usize>,
        max_colors: usize,
    ) -> Pixels {
        let Pixels::Indexed { indices, colors } = &self.pixels else {
            return Pixels::TrueColor(self.render_rows(scaling, rows).into_owned());
        };
        let (Scaling { width, height, .. }, count) = (scaling, colors.len());
        if (width >= self.width && height >= self.height) || count * count > max_colors {
            let indices = self.sample_rows(indices, (width, height), rows, |index| index);
            return Pixels::Indexed { indices, colors: colors.clone() };
        }
        let double_rows = 2 * rows.start..2 * rows.end;
        let double = self.sample_rows(indices, (2 * width, 2 * height), double_rows, |index| index);
        let blend = |(above, below): (&[u8], &[u8])| {
            let mut four = [above[0], above[1], below[0], below[1]];
            four.sort_unstable();
            let (dominant, other) = (four[2], if four[2] == four[3] { four[0] } else { four[3] });
            dominant * count as u8 + other
        };
        let indices = double.chunks(4 * width).flat_map(|pair| {
            pair[..2 * width].chunks(2).zip(pair[2 * width..].chunks(2)).map(blend)
        });
        let mix = |index: usize| -> Rgb {
            let (dominant, other) = (colors[index / count], colors[index % count]);
            [0, 1, 2].map(|primary| dominant[primary] / 3 * 2 + other[primary] / 3)
        };
        Pixels::Indexed {
            indices: indices.collect(),
            colors: (0..count * count).map(mix).collect(),
        }
    }
}

/// The two source pixels around the centre of pixel `index` of a line of length `scaled`, and the
/// second one's weight out of 256. The source line has `count` pixels.
fn locate_sample(index: usize, scaled: usize, count: usize) -> (usize, usize, u32) {
    let position = ((2 * index + 1) * count * 128 / scaled).saturating_sub(128);
    (position / 256, (position / 256 + 1).min(count - 1), (position % 256) as u32)
}

/// `weight` is that of `second`, out of 256.
#[inline(always)]
fn mix_colors(first: u32, second: u32, weight: u32) -> u32 {
    let mix = |mask: u32| ((first & mask) * (256 - weight) + (second & mask) * weight) >> 8 & mask;
    mix(0xFF_00FF) | mix(0xFF00)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::tests::make_machine;

    #[test]
    fn shrinking_keeps_a_lone_pixel() {
        let mut machine = make_machine(12);
        machine.graphics.canvas().plot((101, 101), 9);
        let frame = Frame::capture(&machine);
        let pixels = frame.resample_rows(frame.select_scaling((400, 300)), 0..300, 256);
        assert!(Frame::new((400, 300), pixels).render_all().iter().any(|pixel| pixel & 255 >= 85));
    }

    #[test]
    fn each_filter_enlarges_two_pixels() {
        let frame = Frame::new((2, 1), Pixels::TrueColor(vec![0, 0xFF00_0080]));
        let enlarge =
            |is_smooth| frame.render_rows(Scaling { width: 4, height: 3, is_smooth }, 2..3);
        assert_eq!(*enlarge(false), [0, 0, 0xFF00_0080, 0xFF00_0080]);
        assert_eq!(*enlarge(true), [0, 0x20, 0x60, 0x80]);
    }
}
