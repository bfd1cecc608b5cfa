//! The SN76496 of the Tandy 1000 and the PCjr, as port C0h drives it.

use super::{CHANNELS, FULL_VOLUME, NOISE, Tone, Wave};

/// The clock that a voice's divisor divides.
const HERTZ: f32 = 3_579_545.0 / 32.0;

#[derive(Default)]
pub struct Chip {
    /// Ten bits for a voice. For the noise, its source.
    divisors: [u16; CHANNELS],
    volumes: [u8; CHANNELS],
    /// The last byte that named a register.
    latch: u8,
}

impl Chip {
    /// A byte with its top bit set latches a register and gives its low four bits; any other gives
    /// the high six. Returns the channel that has changed.
    pub fn write(&mut self, byte: u8) -> usize {
        let is_first = byte & 0x80 != 0;
        if is_first {
            self.latch = byte;
        }
        let channel = usize::from(self.latch >> 5 & 3);
        let divisor = &mut self.divisors[channel];
        if self.latch & 0x10 != 0 {
            self.volumes[channel] = FULL_VOLUME - (byte & 15);
        } else if is_first || channel == NOISE {
            *divisor = *divisor & !15 | u16::from(byte & 15);
        } else {
            *divisor = *divisor & 15 | u16::from(byte & 63) << 4;
        }
        channel
    }

    pub fn tone(&self, channel: usize) -> Tone {
        // A divisor of 0 counts as 1024.
        let hertz = |voice: usize| HERTZ / f32::from((self.divisors[voice] + 1023) % 1024 + 1);
        match channel {
            NOISE => {
                make_noise_tone(self.divisors[NOISE] as u8, hertz(NOISE - 1), self.volumes[NOISE])
            }
            _ => Tone { volume: self.volumes[channel], ..Tone::at_full_volume(hertz(channel)) },
        }
    }
}

/// Sources 0 to 3 are periodic noise and 4 to 7 white noise: high, middle, low, or at the pitch of
/// the third voice.
pub fn make_noise_tone(source: u8, third_hertz: f32, volume: u8) -> Tone {
    let hertz = if source & 3 == 3 { third_hertz } else { HERTZ / f32::from(16u8 << (source & 3)) };
    Tone {
        wave: if source & 4 == 0 { Wave::PeriodicNoise } else { Wave::WhiteNoise },
        hertz,
        volume,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_bytes_give_a_voice_its_pitch_and_volume() {
        let mut chip = Chip::default();
        assert_eq!([0xAE, 0x0F, 0xB3].map(|byte| chip.write(byte)), [1; 3]);
        assert_eq!((chip.tone(1).hertz.round(), chip.tone(1).volume), (440.0, 12));
        assert_eq!(chip.write(0xE5), NOISE);
        assert_eq!(
            (chip.tone(NOISE).wave, chip.tone(NOISE).hertz.round()),
            (Wave::WhiteNoise, 3496.0)
        );
    }
}
