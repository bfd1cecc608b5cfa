//! The colours that the VGA starts with, and the search of a palette. QB64's CONST needs both.

use crate::color::make_argb;

pub type Rgb = [u8; 3];

/// The 16 standard colours, as numbers among the EGA's 64.
pub const STANDARD: [u8; 16] = [0, 1, 2, 3, 4, 5, 20, 7, 56, 57, 58, 59, 60, 61, 62, 63];

/// From six bits to eight.
pub fn widen_level(level: u8) -> u8 {
    level << 2 | level >> 4
}

/// From levels of six bits.
pub fn to_argb(levels: Rgb) -> u32 {
    let [red, green, blue] = levels.map(widen_level);
    make_argb(red.into(), green.into(), blue.into(), 255)
}

/// As [`to_argb`], with each level the nearest of 256, as in the palettes that QB64 starts with.
pub fn to_nearest_argb(levels: Rgb) -> u32 {
    let [red, green, blue] = levels.map(|level| (i32::from(level) * 255 + 31) / 63);
    make_argb(red, green, blue, 255)
}

pub fn ega_levels(color: u8) -> Rgb {
    [2, 1, 0].map(|bit| (color >> bit & 1) * 42 + (color >> (bit + 3) & 1) * 21)
}

/// The VGA's own 256: the standard colours, greys, then nine wheels of 24 hues, in three
/// brightnesses of three saturations.
pub fn vga_levels(index: u8) -> Rgb {
    const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
    const WHEELS: [[u8; 5]; 9] = [
        [0, 16, 31, 47, 63],
        [31, 39, 47, 55, 63],
        [45, 49, 54, 58, 63],
        [0, 7, 14, 21, 28],
        [14, 17, 21, 24, 28],
        [20, 22, 24, 26, 28],
        [0, 4, 8, 12, 16],
        [8, 10, 12, 14, 16],
        [11, 12, 13, 15, 16],
    ];
    match usize::from(index) {
        index @ 0..16 => ega_levels(STANDARD[index]),
        index @ 16..32 => [GREYS[index - 16]; 3],
        index @ 32..248 => {
            let (levels, hue) = (WHEELS[(index - 32) / 24], (index - 32) % 24);
            // Each primary rises for 4 hues, stays for 8, falls for 4 and is off for 8.
            [0, 16, 8]
                .map(|lead| (hue + lead) % 24)
                .map(|at| levels[at.min(4).min(16 - at.min(16))])
        }
        _ => [0; 3],
    }
}

/// The first index with the least sum of differences in red, green and blue.
pub fn find_nearest_entry(entries: &[u32], color: u32) -> u32 {
    let get_distance = |entry: u32| -> u32 {
        [0, 8, 16].iter().map(|shift| (entry >> shift & 255).abs_diff(color >> shift & 255)).sum()
    };
    let keys = entries.iter().zip(0..).map(|(&entry, index)| get_distance(entry) << 8 | index);
    keys.min().unwrap_or(0) & 255
}
