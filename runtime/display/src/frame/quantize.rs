//! Colour quantisation, for a terminal with fewer sixel registers than a frame has colours.

use std::borrow::Cow;

use qbide_machine::graphics::Rgb;

use super::{Frame, Pixels, unpack_color};

/// True colours are first merged into bins of 5 bits a primary, or of 4 bits if that occupies more
/// than this many. Selecting a palette takes time in proportion.
const MAX_BIN_COUNT: usize = 1024;

impl Frame {
    /// An indexed frame with a palette of at most `max_colors` entries, which must be positive. It
    /// is exact if no more colours are in use. A true-colour frame is unchanged.
    pub(super) fn quantize(&self, max_colors: usize) -> Cow<'_, Self> {
        let Pixels::Indexed { indices, colors } = &self.pixels else { return Cow::Borrowed(self) };
        if colors.len() <= max_colors {
            return Cow::Borrowed(self);
        }
        let mut pixel_counts = [0; 256];
        indices.iter().for_each(|&index| pixel_counts[usize::from(index)] += 1);
        let (colors, new_indices) = reduce_palette(colors, &pixel_counts, max_colors);
        let indices = indices.iter().map(|&index| new_indices[usize::from(index)]).collect();
        Cow::Owned(Self {
            pixels: Pixels::Indexed { indices, colors },
            text_cells: vec![],
            ..*self
        })
    }
}

impl Pixels {
    /// The indices and their palette. True colour gets one of at most `max_colors` entries.
    pub(super) fn into_indexed(self, max_colors: usize) -> (Vec<u8>, Vec<Rgb>) {
        let pixels = match self {
            Self::Indexed { indices, colors } => return (indices, colors),
            Self::TrueColor(pixels) => pixels,
        };
        let mut histogram = Histogram::new(&pixels, 5);
        if histogram.sums.len() > MAX_BIN_COUNT {
            histogram = Histogram::new(&pixels, 4);
        }
        let get_mean = |&[sums @ .., count]: &[u64; 4]| sums.map(|sum| (sum / count) as u8);
        let means: Vec<Rgb> = histogram.sums.iter().map(get_mean).collect();
        let pixel_counts: Vec<_> = histogram.sums.iter().map(|sums| sums[3]).collect();
        let (colors, new_indices) = reduce_palette(&means, &pixel_counts, max_colors);
        (histogram.bins.iter().map(|&bin| new_indices[usize::from(bin)]).collect(), colors)
    }
}

struct Histogram {
    /// For each occupied bin, the sums of red, green and blue, and then its pixel count.
    sums: Vec<[u64; 4]>,
    /// The index in `sums` of each pixel.
    bins: Vec<u16>,
}

impl Histogram {
    /// Distinguishes the top `bits` of each primary, which are at most 5.
    fn new(pixels: &[u32], bits: u32) -> Self {
        let (mut sums, mut indices) = (Vec::new(), vec![None; 1 << (3 * bits)]);
        let add_pixel = |&pixel: &u32| {
            let color = unpack_color(pixel);
            let key =
                color.iter().fold(0, |key, level| key << bits | usize::from(level >> (8 - bits)));
            let bin = *indices[key].get_or_insert_with(|| {
                sums.push([0; 4]);
                (sums.len() - 1) as u16
            });
            let addends = [color[0], color[1], color[2], 1];
            sums[usize::from(bin)]
                .iter_mut()
                .zip(addends)
                .for_each(|(sum, it)| *sum += u64::from(it));
            bin
        };
        let bins = pixels.iter().map(add_pixel).collect();
        Self { sums, bins }
    }
}

/// Returns at most `max_colors` of `palette`, and the index of the nearest for each of its entries.
fn reduce_palette(palette: &[Rgb], pixel_counts: &[u64], max_colors: usize) -> (Vec<Rgb>, Vec<u8>) {
    let colors = select_colors(palette, pixel_counts, max_colors);
    let find_nearest = |&color: &Rgb| {
        (0..colors.len()).min_by_key(|&index| measure_distance(color, colors[index])).unwrap_or(0)
    };
    let new_indices = palette.iter().map(|color| find_nearest(color) as u8).collect();
    (colors, new_indices)
}

/// Repeatedly selects the colour whose pixels have the greatest total error. The result keeps the
/// order of `palette`, so that indices are stable from frame to frame.
fn select_colors(palette: &[Rgb], pixel_counts: &[u64], max_colors: usize) -> Vec<Rgb> {
    let mut errors = vec![measure_distance([0; 3], [255; 3]); palette.len()];
    let mut selected = Vec::new();
    while selected.len() < max_colors
        && let Some((1.., worst)) =
            (0..palette.len()).map(|index| (errors[index] * pixel_counts[index], index)).max()
    {
        selected.push(worst);
        for (error, &color) in errors.iter_mut().zip(palette) {
            *error = measure_distance(color, palette[worst]).min(*error);
        }
    }
    selected.sort_unstable();
    selected.into_iter().map(|index| palette[index]).collect()
}

/// The squared Euclidean distance.
fn measure_distance(first: Rgb, second: Rgb) -> u64 {
    first.into_iter().zip(second).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::tests::make_machine;

    #[test]
    fn colours_in_use_stay_exact_if_they_fit() {
        let mut machine = make_machine(13);
        machine.graphics.canvas().plot((1, 0), 200);
        machine.graphics.canvas().plot((2, 0), 40);
        let frame = Frame::capture(&machine);
        assert_eq!(frame.quantize(3).render_all(), frame.render_all());
        assert!(
            matches!(&frame.quantize(2).pixels, Pixels::Indexed { colors, .. } if colors.len() == 2)
        );
    }

    #[test]
    fn a_few_true_colours_stay_exact() {
        let pixels = Pixels::TrueColor(vec![0xFF12_3456, 0xFE_DCBA, 0x12_3456]);
        assert_eq!(
            pixels.into_indexed(16),
            (vec![0, 1, 0], vec![[0x12, 0x34, 0x56], [0xFE, 0xDC, 0xBA]])
        );
    }
}
