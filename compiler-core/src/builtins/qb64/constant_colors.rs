//! `_RGB`, `_RED` and their kin in a CONST, where the last argument is a mode and not an image.

use qbide_abi::color::{MAX_LEVEL, get_level, make_argb};
use qbide_abi::palette::{find_nearest_entry, to_nearest_argb, vga_levels};

/// The palette that an image of `mode` starts with. It is empty for 32-bit colour.
fn get_default_palette(mode: i64) -> Option<Vec<u32>> {
    let entries = match mode {
        32 => Vec::new(),
        1 => vec![0, 3, 5, 7],
        2 | 11 => vec![0, 15],
        10 => vec![0, 7, 7, 15],
        0 | 7..=9 | 12 => (0..16).collect(),
        13 | 256 => (0..=u8::MAX).collect(),
        _ => return None,
    };
    Some(entries.into_iter().map(|entry| to_nearest_argb(vga_levels(entry))).collect())
}

/// The arguments are red, green, blue, perhaps alpha, and the mode.
pub(super) fn fold_match(arguments: &[Option<i64>]) -> Option<i64> {
    let &[Some(red), Some(green), Some(blue), alpha, Some(mode)] = arguments else { return None };
    let color =
        make_argb(red as i32, green as i32, blue as i32, alpha.map_or(MAX_LEVEL, |it| it as i32));
    let palette = get_default_palette(mode)?;
    Some(if palette.is_empty() { color } else { find_nearest_entry(&palette, color) }.into())
}

/// The arguments are a colour, the shift of a channel, and the mode.
pub(super) fn fold_image_level(arguments: &[Option<i64>]) -> Option<i64> {
    let &[Some(color), Some(shift), Some(mode)] = arguments else { return None };
    let palette = get_default_palette(mode)?;
    let entry = palette.get(color as usize).copied().unwrap_or(to_nearest_argb([0; 3]));
    Some(get_level(if palette.is_empty() { color as u32 } else { entry }, shift as u32).into())
}
