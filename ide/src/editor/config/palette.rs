//! Fits a theme's colours to what the terminal can show.

use std::env;

use ratatui::style::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// `NO_COLOR` is set, or the terminal has none.
    None,
    Sixteen,
    Indexed,
    True,
}

/// The VGA's sixteen colours, in the order of a terminal's.
const VGA: [(&str, [u8; 3]); 16] = [
    ("black", [0x00, 0x00, 0x00]),
    ("red", [0xAA, 0x00, 0x00]),
    ("green", [0x00, 0xAA, 0x00]),
    ("brown", [0xAA, 0x55, 0x00]),
    ("blue", [0x00, 0x00, 0xAA]),
    ("magenta", [0xAA, 0x00, 0xAA]),
    ("cyan", [0x00, 0xAA, 0xAA]),
    ("gray", [0xAA, 0xAA, 0xAA]),
    ("dark-gray", [0x55, 0x55, 0x55]),
    ("light-red", [0xFF, 0x55, 0x55]),
    ("light-green", [0x55, 0xFF, 0x55]),
    ("yellow", [0xFF, 0xFF, 0x55]),
    ("light-blue", [0x55, 0x55, 0xFF]),
    ("light-magenta", [0xFF, 0x55, 0xFF]),
    ("light-cyan", [0x55, 0xFF, 0xFF]),
    ("white", [0xFF, 0xFF, 0xFF]),
];

impl Depth {
    pub fn of_terminal() -> Self {
        let variable = |name| env::var(name).unwrap_or_default();
        let term = variable("TERM");
        if !variable("NO_COLOR").is_empty() || matches!(term.as_str(), "dumb" | "vt100" | "vt220") {
            Self::None
        } else if matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit")
            || ["direct", "kitty", "ghostty", "alacritty", "foot", "wezterm"]
                .iter()
                .any(|name| term.contains(name))
        {
            Self::True
        } else if term.contains("256") || term == "xterm" && !variable("XTERM_VERSION").is_empty() {
            Self::Indexed
        } else {
            Self::Sixteen
        }
    }

    /// The nearest that the terminal has to a colour that a running program asked for.
    pub fn fit(self, color: Color) -> Color {
        match (self, color) {
            (Self::None, _) => Color::Reset,
            (Self::Sixteen, Color::Rgb(red, green, blue)) => {
                Color::Indexed(nearest_ansi([red, green, blue]))
            }
            (Self::Sixteen, Color::Indexed(index @ 16..)) => {
                Color::Indexed(nearest_ansi(indexed(index)))
            }
            (Self::Indexed, Color::Rgb(red, green, blue)) => {
                Color::Indexed(nearest_indexed([red, green, blue]))
            }
            _ => color,
        }
    }
}

/// A colour of a theme.
#[derive(Clone, Copy, Debug)]
pub struct Shade {
    rgb: [u8; 3],
    /// What stands for it on a terminal with sixteen colours.
    ansi: u8,
}

impl Shade {
    fn of(rgb: [u8; 3]) -> Self {
        Self { rgb, ansi: nearest_ansi(rgb) }
    }

    /// Reads a VGA colour's name, `#RRGGBB`, or `#RRGGBB or NAME` to choose its stand-in.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((exact, build_placeholder)) = text.split_once(" or ") {
            return Some(Self {
                rgb: Self::parse(exact)?.rgb,
                ansi: Self::parse(build_placeholder)?.ansi,
            });
        }
        match text.strip_prefix('#') {
            Some(hex) if hex.len() == 6 => {
                let [_, rgb @ ..] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
                Some(Self::of(rgb))
            }
            _ => VGA.iter().find(|(name, _)| *name == text).map(|(_, rgb)| Self::of(*rgb)),
        }
    }

    pub fn at(self, depth: Depth) -> Color {
        let [red, green, blue] = self.rgb;
        match depth {
            Depth::None => Color::Reset,
            Depth::Sixteen => Color::Indexed(self.ansi),
            Depth::Indexed => Color::Indexed(nearest_indexed(self.rgb)),
            Depth::True => Color::Rgb(red, green, blue),
        }
    }
}

fn nearest_ansi(rgb: [u8; 3]) -> u8 {
    nearest(rgb, 0..16)
}

/// The first sixteen are left out: every terminal paints them its own way. It runs for every cell
/// of a running program, so it tries only the nearest of the colour cube and the nearest gray.
fn nearest_indexed(rgb: [u8; 3]) -> u8 {
    let [red, green, blue] =
        rgb.map(|level| if level < 48 { 0 } else { ((level - 36) / 40).max(1) });
    let mean = rgb.map(u16::from).iter().sum::<u16>() / 3;
    let gray = (mean.saturating_sub(3) / 10).min(23) as u8;
    nearest(rgb, [16 + 36 * red + 6 * green + blue, 232 + gray])
}

fn nearest(to: [u8; 3], among: impl IntoIterator<Item = u8>) -> u8 {
    among.into_iter().min_by_key(|&index| distance(indexed(index), to)).unwrap_or(0)
}

fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    square(0) + square(1) + square(2)
}

/// One of xterm's 256 colours.
fn indexed(index: u8) -> [u8; 3] {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match index {
        0..16 => VGA[usize::from(index)].1,
        16..232 => [36, 6, 1].map(|weight| level((index - 16) / weight % 6)),
        232.. => [8 + 10 * (index - 232); 3],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_finds_a_colour_as_near_as_any() {
        let mut random = fastrand::Rng::with_seed(1);
        for rgb in (0..2000)
            .map(|_| [(); 3].map(|()| random.u8(..)))
            .chain((0..=255).map(|gray| [gray; 3]))
        {
            let [quick, best] = [nearest_indexed(rgb), nearest(rgb, 16..=255)].map(indexed);
            assert_eq!(distance(quick, rgb), distance(best, rgb), "{rgb:?}");
        }
    }
}
