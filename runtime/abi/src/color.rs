//! QB64's 32-bit colours, which the compiler folds and the runtime computes alike.

/// The position of each channel in a colour.
pub const ALPHA_SHIFT: u32 = 24;
pub const RED_SHIFT: u32 = 16;
pub const GREEN_SHIFT: u32 = 8;
pub const BLUE_SHIFT: u32 = 0;
pub const MAX_LEVEL: i32 = 255;

/// Each level is clamped to the range from 0 to 255.
#[inline]
pub fn make_argb(red: i32, green: i32, blue: i32, alpha: i32) -> u32 {
    u32::from_be_bytes([alpha, red, green, blue].map(|level| level.clamp(0, MAX_LEVEL) as u8))
}

/// The red, green, blue and alpha that the arguments of `_RGB32` stand for: a grey or three
/// primaries, and then perhaps an alpha. An alpha that is left out is `opaque`.
pub fn expand_levels<T: Copy>(levels: &[T], opaque: T) -> [T; 4] {
    match *levels {
        [] => [opaque; 4],
        [grey] => [grey, grey, grey, opaque],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, opaque],
        [red, green, blue, alpha, ..] => [red, green, blue, alpha],
    }
}

#[inline]
pub fn get_level(color: u32, shift: u32) -> i32 {
    (color >> shift) as i32 & MAX_LEVEL
}

/// `hue` is in degrees, and the others are percentages. Each is clamped to its range.
pub fn convert_from_hsb(hue: f64, saturation: f64, brightness: f64, alpha: f64) -> u32 {
    let [saturation, brightness, alpha] =
        [saturation, brightness, alpha].map(|percentage| percentage.clamp(0.0, 100.0) / 100.0);
    let sector = hue.clamp(0.0, 360.0) / 60.0 % 6.0;
    let dim = |share: f64| brightness * (1.0 - saturation * share);
    let (low, falling, rising) = (dim(1.0), dim(sector.fract()), dim(1.0 - sector.fract()));
    // The same cycle for each primary, a third of a turn apart.
    let cycle = [brightness, falling, low, low, rising, brightness];
    let to_level = |fraction: f64| (fraction * 255.0).round() as i32;
    let [red, green, blue] = [0, 4, 2].map(|lead| to_level(cycle[(sector as usize + lead) % 6]));
    make_argb(red, green, blue, to_level(alpha))
}

/// The hue in degrees, and the saturation and the brightness as percentages.
pub fn convert_to_hsb(color: u32) -> [f64; 3] {
    let [red, green, blue] = [RED_SHIFT, GREEN_SHIFT, BLUE_SHIFT]
        .map(|shift| f64::from(get_level(color, shift)) / 255.0);
    let brightness = red.max(green).max(blue);
    let chroma = brightness - red.min(green).min(blue);
    if chroma == 0.0 {
        return [0.0, 0.0, brightness * 100.0];
    }
    let sector = if red == brightness {
        ((green - blue) / chroma).rem_euclid(6.0)
    } else if green == brightness {
        2.0 + (blue - red) / chroma
    } else {
        4.0 + (red - green) / chroma
    };
    [sector * 60.0, chroma / brightness * 100.0, brightness * 100.0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_survives_the_conversion_to_hsb_and_back() {
        for color in (0..0x0100_0000).step_by(4099).map(|rgb: u32| rgb | 0xFF00_0000) {
            let [hue, saturation, brightness] = convert_to_hsb(color);
            assert_eq!(convert_from_hsb(hue, saturation, brightness, 100.0), color);
        }
        assert_eq!(convert_from_hsb(120.0, 100.0, 50.0, 0.0), 0x00_8000);
    }
}
