//! What colour each attribute shows, in text and in graphics, as a VGA decides it: an attribute
//! picks one of 16 registers, which picks one of 256 levels of red, green and blue in the DAC.

pub use qbide_abi::palette::{Rgb, STANDARD};
use qbide_abi::palette::{ega_levels, to_argb, to_nearest_argb, vga_levels, widen_level};

use super::mode::{Gamut, Mode};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    gamut: Gamut,
    /// How many attributes there are.
    size: usize,
    pub(super) registers: [u8; 16],
    /// In ARGB. The VGA's six bits of a level are the top ones.
    dac: [u32; 256],
    /// Each attribute keeps the DAC entry of its own number, as in QB64.
    is_flat: bool,
}

impl Default for Palette {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Palette {
    /// The colours that a mode starts with; `None` is the text screen.
    pub fn new(mode: Option<&Mode>) -> Self {
        let (gamut, size) = mode.map_or((Gamut::Ega, 16), |mode| (mode.gamut, mode.colors()));
        let dac: [Rgb; 256] = std::array::from_fn(|index| match (gamut, index as u8) {
            (Gamut::Vga, 1) if size == 2 => [63; 3],
            (_, index) => get_default_levels(gamut, index),
        });
        let (registers, dac) = (std::array::from_fn(|i| i as u8), dac.map(to_argb));
        let mut palette = Self { gamut, size, registers, dac, is_flat: false };
        let colors: &[u8] = match (gamut, size) {
            (Gamut::Cga, 2) => &[0, 15],
            (Gamut::Cga, 4) => &[0, 11, 13, 15],
            (Gamut::Cga, _) => &std::array::from_fn::<_, 16, _>(|i| i as u8),
            (Gamut::Ega, _) => &STANDARD,
            (Gamut::Mono, _) => &[0, 4, 3, 8],
            (Gamut::Vga, _) => &[],
        };
        for (attribute, &color) in colors.iter().enumerate() {
            palette.set(attribute, color.into());
        }
        palette
    }

    /// How many attributes there are.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn gamut(&self) -> Gamut {
        self.gamut
    }

    /// Whether PALETTE can take this colour in the present mode.
    pub fn has_color(&self, color: i64) -> bool {
        match self.gamut {
            Gamut::Cga => (0..16).contains(&color),
            Gamut::Ega => (0..64).contains(&color),
            Gamut::Mono => (0..9).contains(&color),
            Gamut::Vga => color & !0x3F_3F3F == 0,
        }
    }

    /// Makes an attribute below [`Self::size`] show a colour that the palette has.
    pub fn set(&mut self, attribute: usize, color: i64) {
        let [low, green, blue, ..] = color.to_le_bytes();
        let register = match self.gamut {
            Gamut::Cga => low & 7 | (low & 8) << 1,
            Gamut::Ega => low,
            // A pair that would blink shows as the brighter of its two levels.
            Gamut::Mono => [0, 7, 63][usize::from((low / 3).max(low % 3))],
            Gamut::Vga => return self.dac[attribute] = to_argb([low, green, blue]),
        };
        if self.is_flat {
            self.dac[attribute] = to_argb(get_default_levels(self.gamut, register));
        } else {
            self.registers[attribute % 16] = register;
        }
    }

    /// The same colours, with each attribute in the DAC entry of its own number.
    pub fn flatten(&self) -> Self {
        let dac = std::array::from_fn(|index| match self.get_color(index) {
            color if self.is_flat => color,
            color => to_nearest_argb([16, 8, 0].map(|shift| (color >> shift) as u8 >> 2)),
        });
        Self { registers: std::array::from_fn(|i| i as u8), dac, is_flat: true, ..*self }
    }

    /// Restores the colours that `mode` starts with.
    pub fn reset(&mut self, mode: Option<&Mode>) {
        let palette = Self::new(mode);
        *self = if self.is_flat { palette.flatten() } else { palette };
    }

    /// The colour of each attribute of a flattened palette, in ARGB.
    pub fn get_entries(&self) -> &[u32; 256] {
        &self.dac
    }

    pub fn get_entries_mut(&mut self) -> &mut [u32; 256] {
        &mut self.dac
    }

    /// From 0 to 63. `primary` is 0 for red, 1 for green and 2 for blue.
    pub(super) fn get_level(&self, entry: usize, primary: usize) -> u8 {
        self.dac[entry].to_be_bytes()[primary + 1] >> 2
    }

    pub(super) fn set_level(&mut self, entry: usize, primary: usize, level: u8) {
        let mut bytes = self.dac[entry].to_be_bytes();
        bytes[primary + 1] = widen_level(level);
        self.dac[entry] = u32::from_be_bytes(bytes);
    }

    fn get_color(&self, attribute: usize) -> u32 {
        match self.registers.get(attribute) {
            Some(&register) if self.size < 256 => self.dac[usize::from(register)],
            _ => self.dac[attribute],
        }
    }

    /// Chooses the three drawing colours of a four-colour CGA mode.
    pub fn select_cga_palette(&mut self, cyan: bool, bright: bool) {
        for attribute in 1..4 {
            self.set(attribute, attribute as i64 * 2 + i64::from(cyan) + 8 * i64::from(bright));
        }
    }

    /// What each attribute shows, with levels from 0 to 255.
    pub fn colors(&self) -> Vec<Rgb> {
        let to_rgb = |[_, red, green, blue]: [u8; 4]| [red, green, blue];
        (0..self.size).map(|index| to_rgb(self.get_color(index).to_be_bytes())).collect()
    }
}

/// The levels that a DAC entry starts with.
fn get_default_levels(gamut: Gamut, entry: u8) -> Rgb {
    match (gamut, entry) {
        (Gamut::Vga, _) => vga_levels(entry),
        (_, 64..) => [0; 3],
        (Gamut::Cga, _) => vga_levels(entry & 7 | (entry & 16) >> 1),
        (Gamut::Ega | Gamut::Mono, _) => ega_levels(entry),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sixteen_colour_mode_starts_with_the_same_colours() {
        let text = Palette::default().colors();
        assert_eq!((text[6], text[14]), ([170, 85, 0], [255, 255, 85]));
        for screen in [7, 8, 9, 12, 13] {
            assert_eq!(Palette::new(Mode::from_screen(screen)).colors()[..16], text, "{screen}");
        }
    }

    #[test]
    fn the_first_wheel_goes_from_blue_through_red_to_green() {
        assert_eq!(
            [32, 33, 40, 48].map(vga_levels),
            [[0, 0, 63], [16, 0, 63], [63, 0, 0], [0, 63, 0]]
        );
    }
}
