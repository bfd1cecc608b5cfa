//! Encodes text attributes as SGR escape sequences.

use std::io::Write;

use qbide_machine::graphics::{Palette, Rgb};
use qbide_machine::text::{Cell, DEFAULT_ATTRIBUTE};

pub const RESET: &[u8] = b"\x1B[0m";
const BLINK: u8 = 0x80;

/// Appends formatted text to a buffer, which cannot fail.
pub fn write_formatted(out: &mut Vec<u8>, text: std::fmt::Arguments) {
    let _ = out.write_fmt(text);
}

/// Writes the SGR parameters for `color`, or for the nearest in the cube of a 256-colour terminal.
/// `base_code` is 38 for the foreground and 48 for the background.
pub fn write_color_parameters(base_code: u8, color: Rgb, true_color: bool, out: &mut Vec<u8>) {
    if true_color {
        let [red, green, blue] = color;
        write_formatted(out, format_args!("{base_code};2;{red};{green};{blue}"));
    } else {
        let [red, green, blue] = color.map(|level| level.saturating_sub(35) / 40);
        write_formatted(out, format_args!("{base_code};5;{}", 16 + 36 * red + 6 * green + blue));
    }
}

/// The SGR code of one of the PC's 16 colours, as an offset from the code of black.
fn to_ansi_offset(color: u8) -> u8 {
    [0, 4, 2, 6, 1, 5, 3, 7][usize::from(color & 7)] + if color & 8 == 0 { 0 } else { 60 }
}

/// For text among other commands' output: the terminal's default colours replace grey on black.
pub fn write_inline_attribute(attribute: u8, out: &mut Vec<u8>) {
    out.extend(b"\x1B[0");
    if attribute & !BLINK != DEFAULT_ATTRIBUTE {
        write_formatted(out, format_args!(";{}", 30 + to_ansi_offset(attribute & 15)));
    }
    if attribute & 0x70 != 0 {
        write_formatted(out, format_args!(";{}", 40 + to_ansi_offset(attribute >> 4 & 7)));
    }
    out.extend(if attribute & BLINK == 0 { &b"m"[..] } else { b";5m" });
}

/// `row` without its trailing empty cells.
pub fn trim_row(row: &[Cell]) -> &[Cell] {
    &row[..row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}

/// The colours of full-screen mode, where black must be black whatever the terminal's theme.
#[derive(PartialEq, Eq)]
pub struct Style {
    pub colors: Vec<Rgb>,
    pub blinks: bool,
    pub true_color: bool,
}

impl Style {
    pub fn write_attribute(&self, attribute: u8, out: &mut Vec<u8>) {
        let blinking = self.blinks && attribute & BLINK != 0;
        out.extend(if blinking { &b"\x1B[0;5"[..] } else { b"\x1B[0" });
        self.write_color(30, attribute & 15, out);
        self.write_color(40, attribute >> 4 & if self.blinks { 7 } else { 15 }, out);
        out.push(b'm');
    }

    fn write_color(&self, base_code: u8, index: u8, out: &mut Vec<u8>) {
        static STANDARD: std::sync::LazyLock<Vec<Rgb>> =
            std::sync::LazyLock::new(|| Palette::new(None).colors());
        let color = self.colors.get(usize::from(index)).copied().unwrap_or_default();
        match STANDARD.iter().position(|&standard| standard == color).filter(|_| !self.true_color) {
            Some(index) => {
                write_formatted(out, format_args!(";{}", base_code + to_ansi_offset(index as u8)))
            }
            None => {
                out.push(b';');
                write_color_parameters(base_code + 8, color, self.true_color, out);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn capture_escapes(write: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        write(&mut out);
        String::from_utf8(out).unwrap().replace('\x1B', "")
    }

    #[test]
    fn inline_text_keeps_the_terminals_own_colours() {
        let shown = [0x07, 0x0E, 0x97]
            .map(|attribute| capture_escapes(|out| write_inline_attribute(attribute, out)));
        assert_eq!(shown, ["[0m", "[0;93m", "[0;37;44;5m"]);
    }

    #[test]
    fn a_screen_follows_the_palette() {
        let mut style =
            Style { colors: Palette::new(None).colors(), blinks: false, true_color: false };
        assert_eq!(capture_escapes(|out| style.write_attribute(0x96, out)), "[0;33;104m");
        style.colors[6] = [255, 0, 0];
        assert_eq!(capture_escapes(|out| style.write_attribute(0x06, out)), "[0;38;5;196;40m");
        style.true_color = true;
        assert_eq!(
            capture_escapes(|out| style.write_attribute(0x16, out)),
            "[0;38;2;255;0;0;48;2;0;0;170m"
        );
    }
}
