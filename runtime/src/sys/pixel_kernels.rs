//! The loops over 32-bit pixels in AVX2, eight pixels at a time.
//!
//! They give the same results as the portable ones. The last pixels of a span use masked loads and
//! stores, so a short span costs one iteration.

use std::arch::x86_64::*;

use qbide_machine::graphics::kernels::{
    FRACTION_BITS, Kernels, OPAQUE, PORTABLE, Stamp, Texture, TextureAxis,
};

const LANE_COUNT: usize = 8;

/// The fastest kernels that this processor can run.
pub fn select_kernels() -> &'static Kernels {
    static AVX2: Kernels = Kernels {
        // SAFETY: this table is returned only if the processor has AVX2.
        fill: |span, color| unsafe { fill(span, color) },
        // SAFETY: as above.
        blend_color: |span, color| unsafe { blend_color(span, color) },
        // SAFETY: as above.
        blend_row: |span, colors| unsafe { blend_row(span, colors) },
        // SAFETY: as above.
        gather: |output, indexes, row| unsafe { gather(output, indexes, row) },
        // SAFETY: as above.
        sample: |output, texture, path| unsafe { sample(output, texture, path) },
        // SAFETY: as above.
        stamp: |output, glyph| unsafe { stamp(output, glyph) },
    };
    if is_x86_feature_detected!("avx2") { &AVX2 } else { &PORTABLE }
}

/// The first `count` lanes are set.
#[inline]
#[target_feature(enable = "avx2")]
fn make_mask(count: usize) -> __m256i {
    _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))
}

/// Up to eight values. The other lanes are 0.
#[inline]
#[target_feature(enable = "avx2")]
fn load(values: &[u32]) -> __m256i {
    // SAFETY: only lanes within the slice are read.
    unsafe {
        if values.len() >= LANE_COUNT {
            _mm256_loadu_si256(values.as_ptr().cast())
        } else {
            _mm256_maskload_epi32(values.as_ptr().cast(), make_mask(values.len()))
        }
    }
}

/// Stores as many lanes as `values` has room for.
#[inline]
#[target_feature(enable = "avx2")]
fn store(values: &mut [u32], lanes: __m256i) {
    // SAFETY: only lanes within the slice are written.
    unsafe {
        if values.len() >= LANE_COUNT {
            _mm256_storeu_si256(values.as_mut_ptr().cast(), lanes);
        } else {
            _mm256_maskstore_epi32(values.as_mut_ptr().cast(), make_mask(values.len()), lanes);
        }
    }
}

/// Runs `$body` for each group of up to eight pixels of `$span`, with as many of `$input`. It is a
/// macro so that the body is compiled twice: once where the groups are known to be full.
macro_rules! for_each_group {
    ($group:ident in $span:expr $(, $values:ident in $input:expr)? => $body:block) => {{
        let (groups, rest) = $span.as_chunks_mut::<LANE_COUNT>();
        let group_count = groups.len();
        for (_index, $group) in groups.iter_mut().enumerate() {
            $(let $values = &$input[_index * LANE_COUNT..][..LANE_COUNT];)?
            $body
        }
        if !rest.is_empty() {
            let (_index, $group) = (group_count, rest);
            $(let $values = &$input[_index * LANE_COUNT..][..$group.len()];)?
            $body
        }
    }};
}

/// What blending needs of eight colours, in 16-bit lanes for the even and for the odd bytes.
#[derive(Clone, Copy)]
struct Overlay {
    /// Each level times its alpha, plus the bias that rounds.
    products: [__m256i; 2],
    /// 255 less the alpha.
    transparency: __m256i,
}

#[inline]
#[target_feature(enable = "avx2")]
fn split_bytes(pixels: __m256i) -> [__m256i; 2] {
    [_mm256_and_si256(pixels, _mm256_set1_epi16(255)), _mm256_srli_epi16::<8>(pixels)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn prepare_overlay(colors: __m256i) -> Overlay {
    let alpha = _mm256_srli_epi32::<24>(colors);
    let alpha = _mm256_or_si256(alpha, _mm256_slli_epi32::<16>(alpha));
    let [even, odd] = split_bytes(_mm256_or_si256(colors, _mm256_set1_epi32(OPAQUE as i32)));
    let bias = _mm256_set1_epi16(128);
    Overlay {
        products: [
            _mm256_add_epi16(_mm256_mullo_epi16(even, alpha), bias),
            _mm256_add_epi16(_mm256_mullo_epi16(odd, alpha), bias),
        ],
        transparency: _mm256_xor_si256(alpha, _mm256_set1_epi16(255)),
    }
}

/// The high half of a product with 257 is the quotient by 255.
#[inline]
#[target_feature(enable = "avx2")]
fn apply_overlay(pixels: __m256i, Overlay { products, transparency }: Overlay) -> __m256i {
    let ([even, odd], reciprocal) = (split_bytes(pixels), _mm256_set1_epi16(257));
    let even = _mm256_add_epi16(_mm256_mullo_epi16(even, transparency), products[0]);
    let odd = _mm256_add_epi16(_mm256_mullo_epi16(odd, transparency), products[1]);
    let odd = _mm256_slli_epi16::<8>(_mm256_mulhi_epu16(odd, reciprocal));
    _mm256_or_si256(_mm256_mulhi_epu16(even, reciprocal), odd)
}

/// Blends, with QB64's rule for an alpha of 127 or 128.
#[inline]
#[target_feature(enable = "avx2")]
fn blend(pixels: __m256i, colors: __m256i) -> __m256i {
    let mixed = apply_overlay(pixels, prepare_overlay(colors));
    let rounded_alpha =
        _mm256_srli_epi32::<25>(_mm256_add_epi32(colors, _mm256_set1_epi32(1 << 24)));
    let is_half = _mm256_srli_epi32::<8>(_mm256_cmpeq_epi32(rounded_alpha, _mm256_set1_epi32(64)));
    let even_bits = _mm256_set1_epi8(-2);
    let halves =
        _mm256_avg_epu8(_mm256_and_si256(pixels, even_bits), _mm256_and_si256(colors, even_bits));
    _mm256_blendv_epi8(mixed, halves, is_half)
}

#[target_feature(enable = "avx2")]
fn fill(span: &mut [u32], color: u32) {
    let colors = _mm256_set1_epi32(color as i32);
    for_each_group!(group in span => { store(group, colors) });
}

#[target_feature(enable = "avx2")]
fn blend_color(span: &mut [u32], color: u32) {
    let colors = _mm256_set1_epi32(color as i32);
    if matches!(color >> 24, 127 | 128) {
        return for_each_group!(group in span => {
            let mixed = blend(load(group), colors);
            store(group, mixed);
        });
    }
    let overlay = prepare_overlay(colors);
    for_each_group!(group in span => {
        let mixed = apply_overlay(load(group), overlay);
        store(group, mixed);
    });
}

#[target_feature(enable = "avx2")]
fn blend_row(span: &mut [u32], row: &[u32]) {
    let alpha_bits = _mm256_set1_epi32(OPAQUE as i32);
    for_each_group!(group in span, values in row => {
        let colors = load(values);
        if _mm256_testc_si256(colors, alpha_bits) != 0 {
            store(group, colors);
        } else if _mm256_testz_si256(colors, alpha_bits) == 0 {
            let mixed = blend(load(group), colors);
            store(group, mixed);
        }
    });
}

/// The values at `indexes`, each of which is clamped to the slice.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up(values: &[u32], indexes: __m256i) -> __m256i {
    let last_index = i32::try_from(values.len().strict_sub(1)).unwrap_or(i32::MAX);
    let indexes = _mm256_min_epu32(indexes, _mm256_set1_epi32(last_index));
    // SAFETY: each index is from 0 to the last of the slice.
    unsafe { _mm256_i32gather_epi32::<4>(values.as_ptr().cast(), indexes) }
}

#[target_feature(enable = "avx2")]
fn gather(output: &mut [u32], indexes: &[u32], row: &[u32]) {
    for_each_group!(group in output, values in indexes => {
        let (first, last) = (values[0], values[values.len() - 1]);
        let start = first.min(last);
        // A row that is enlarged or mirrored needs only a permutation of neighbouring pixels.
        let pixels = if first.abs_diff(last) < LANE_COUNT as u32 {
            let offsets = _mm256_sub_epi32(load(values), _mm256_set1_epi32(start as i32));
            _mm256_permutevar8x32_epi32(load(&row[start as usize..]), offsets)
        } else {
            look_up(row, load(values))
        };
        store(group, pixels);
    });
}

/// Eight consecutive positions of a [`TextureAxis`].
struct AxisLanes {
    positions: __m256i,
    step: __m256i,
    period: __m256i,
}

impl AxisLanes {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(mut axis: TextureAxis) -> Self {
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|_| axis.advance() as i32);
        let distance = axis.position.wrapping_sub(a as u32);
        Self {
            positions: _mm256_setr_epi32(a, b, c, d, e, f, g, h),
            step: _mm256_set1_epi32(distance.min(distance.wrapping_add(axis.period)) as i32),
            period: _mm256_set1_epi32(axis.period as i32),
        }
    }

    /// Returns the whole parts of the positions before the step.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn advance(&mut self) -> __m256i {
        let whole = _mm256_srli_epi32::<{ FRACTION_BITS as i32 }>(self.positions);
        let next = _mm256_add_epi32(self.positions, self.step);
        self.positions = _mm256_min_epu32(next, _mm256_sub_epi32(next, self.period));
        whole
    }
}

#[target_feature(enable = "avx2")]
fn sample(output: &mut [u32], texture: Texture<u32>, [u, v]: [TextureAxis; 2]) {
    let (mut u, mut v, width) =
        (AxisLanes::new(u), AxisLanes::new(v), _mm256_set1_epi32(texture.width as i32));
    for_each_group!(group in output => {
        // Both factors fit in 15 bits.
        let indexes = _mm256_add_epi32(_mm256_madd_epi16(v.advance(), width), u.advance());
        store(group, look_up(texture.pixels, indexes));
    });
}

#[target_feature(enable = "avx2")]
fn stamp(output: &mut [u32], Stamp { rows, stride, masks: [clear, set] }: Stamp) {
    let (clear_kept, clear_added) =
        (_mm256_set1_epi32(clear.0 as i32), _mm256_set1_epi32(clear.1 as i32));
    let (set_kept, set_added) = (_mm256_set1_epi32(set.0 as i32), _mm256_set1_epi32(set.1 as i32));
    let columns = _mm256_setr_epi32(128, 64, 32, 16, 8, 4, 2, 1);
    for (index, &bits) in rows.iter().enumerate() {
        let row = &mut output[index * stride..][..LANE_COUNT];
        let is_set =
            _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(bits.into()), columns), columns);
        let kept = _mm256_and_si256(load(row), _mm256_blendv_epi8(clear_kept, set_kept, is_set));
        store(row, _mm256_or_si256(kept, _mm256_blendv_epi8(clear_added, set_added, is_set)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that both sets of kernels make the same of `span`.
    fn compare_kernels(span: &[u32], run: impl Fn(&Kernels, &mut [u32])) {
        let (mut expected, mut actual) = (span.to_vec(), span.to_vec());
        run(&PORTABLE, &mut expected);
        run(select_kernels(), &mut actual);
        assert_eq!(actual, expected);
    }

    #[test]
    fn the_selected_kernels_agree_with_the_portable_ones() {
        let noise: Vec<u32> = (0..600u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect();
        for alpha in 0..=255 {
            let (length, color) = (alpha % 41, noise[alpha] >> 8 | (alpha as u32) << 24);
            let span = &noise[alpha..][..length + 1];
            let mixed_row = &noise[alpha + 300..][..span.len()];
            let uniform_row: Vec<_> = mixed_row.iter().map(|it| it >> 8 | color & OPAQUE).collect();
            let mut indexes: Vec<_> =
                mixed_row.iter().map(|it| 599 - it % (alpha as u32 + 1)).collect();
            indexes.sort_by_key(|&index| if alpha % 2 == 0 { index } else { !index });
            let glyph =
                Stamp { rows: &[alpha as u8, 0x5A], stride: 11, masks: [(!0, 0), (0, color)] };
            compare_kernels(&noise[..19], |kernels, span| (kernels.stamp)(span, glyph));
            let texture = Texture { pixels: &noise, width: 30, height: 20 };
            let path = [
                TextureAxis::new(-70_000, (alpha as i64 - 128) * 9_000, 30),
                TextureAxis::new(color.into(), alpha as i64 * 700, 20),
            ];
            compare_kernels(span, |kernels, span| (kernels.fill)(span, color));
            compare_kernels(span, |kernels, span| (kernels.blend_color)(span, color));
            compare_kernels(span, |kernels, span| (kernels.blend_row)(span, mixed_row));
            compare_kernels(span, |kernels, span| (kernels.blend_row)(span, &uniform_row));
            compare_kernels(span, |kernels, span| (kernels.gather)(span, &indexes, &noise));
            compare_kernels(span, |kernels, span| (kernels.sample)(span, texture, path));
        }
    }
}
