//! The notes of QB64's synthesizer, which have a waveform, an envelope and a stereo position.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use super::{SAMPLE_RATE, StereoFrame};

/// A note of this pitch or higher is a rest.
const MAX_AUDIBLE_HERTZ: f32 = 20_000.0;
/// The number of octaves that pink noise sums.
const PINK_OCTAVE_COUNT: u32 = 8;
/// The number of frames over which brown noise moves from one random level to the next.
const BROWN_STEP: u64 = 128;
/// The rate at which shift-register noise changes, in multiples of the note's pitch.
const SHIFT_RATE: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waveform {
    Square,
    Sawtooth,
    Triangle,
    Sine,
    WhiteNoise,
    PinkNoise,
    BrownNoise,
    ShiftRegisterNoise,
    Pulse,
    Custom,
}

impl Waveform {
    /// In the order of their numbers, from 1.
    pub const ALL: [Self; 10] = [
        Self::Square,
        Self::Sawtooth,
        Self::Triangle,
        Self::Sine,
        Self::WhiteNoise,
        Self::PinkNoise,
        Self::BrownNoise,
        Self::ShiftRegisterNoise,
        Self::Pulse,
        Self::Custom,
    ];
}

/// Each number is from 0 to 1, except `pan`, which is from -1.
#[derive(Clone, Debug)]
pub struct Instrument {
    pub waveform: Waveform,
    pub volume: f32,
    pub pan: f32,
    pub duty_cycle: f32,
    /// One cycle of [`Waveform::Custom`], which is a sine without it.
    pub custom_cycle: Option<Arc<[i8]>>,
    /// This, `decay` and `release` are fractions of the note's length.
    pub attack: f32,
    pub decay: f32,
    pub sustain_level: f32,
    pub release: f32,
}

impl Default for Instrument {
    fn default() -> Self {
        Self {
            waveform: Waveform::Square,
            volume: 0.5,
            pan: 0.0,
            duty_cycle: 0.5,
            custom_cycle: None,
            attack: 0.0,
            decay: 0.0,
            sustain_level: 1.0,
            release: 0.0,
        }
    }
}

/// A number from -1 to 1 that is a hash of `index`.
fn get_noise(index: u64) -> f32 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(index + 1))) >> 32) as i32 as f32 / i32::MAX as f32
}

impl Instrument {
    /// The envelope's level at a `fraction` of the note's length.
    fn get_envelope_level(&self, fraction: f32) -> f32 {
        let scale = (self.attack + self.decay + self.release).max(1.0);
        let [attack, decay, release] = [self.attack, self.decay, self.release].map(|it| it / scale);
        match fraction {
            _ if fraction < attack => fraction / attack,
            _ if fraction < attack + decay => {
                1.0 - (1.0 - self.sustain_level) * (fraction - attack) / decay
            }
            _ if fraction > 1.0 - release => self.sustain_level * (1.0 - fraction) / release,
            _ => self.sustain_level,
        }
    }

    /// `cycles` is the number of cycles since the clock's start, so that notes join in phase.
    fn get_level(&self, position: u64, cycles: f64) -> f32 {
        let phase = cycles.fract() as f32;
        let get_pulse = |duty_cycle| if phase < duty_cycle { 1.0 } else { -1.0 };
        match (self.waveform, &self.custom_cycle) {
            (Waveform::Square, _) => get_pulse(0.5),
            (Waveform::Pulse, _) => get_pulse(self.duty_cycle),
            (Waveform::Sawtooth, _) => 2.0 * phase - 1.0,
            (Waveform::Triangle, _) => 4.0 * (phase - 0.5).abs() - 1.0,
            (Waveform::Custom, Some(cycle)) => {
                f32::from(cycle[(phase * cycle.len() as f32) as usize % cycle.len()]) / 128.0
            }
            (Waveform::Sine | Waveform::Custom, _) => (phase * TAU).sin(),
            (Waveform::WhiteNoise, _) => get_noise(position),
            (Waveform::PinkNoise, _) => {
                let get_octave = |octave| get_noise((position >> octave) * 8 + u64::from(octave));
                (0..PINK_OCTAVE_COUNT).map(get_octave).sum::<f32>() / PINK_OCTAVE_COUNT as f32
            }
            (Waveform::BrownNoise, _) => {
                let [first, second] = [0, 1].map(|step| get_noise(position / BROWN_STEP + step));
                first + (second - first) * (position % BROWN_STEP) as f32 / BROWN_STEP as f32
            }
            (Waveform::ShiftRegisterNoise, _) => get_noise((cycles * SHIFT_RATE) as u64).signum(),
        }
    }
}

pub struct SynthesizedNote {
    pub positions: Range<u64>,
    pub hertz: f32,
    pub instrument: Instrument,
}

impl SynthesizedNote {
    /// Calls `add` with each position of `positions` at which the note sounds, and its frame.
    pub(super) fn render(&self, positions: Range<u64>, mut add: impl FnMut(u64, StereoFrame)) {
        if !(self.hertz > 0.0 && self.hertz < MAX_AUDIBLE_HERTZ) {
            return;
        }
        let (Range { start, end }, instrument) = (self.positions.clone(), &self.instrument);
        // Panning keeps the power constant.
        let (right, left) = ((instrument.pan + 1.0) * TAU / 8.0).sin_cos();
        for position in positions.start.max(start)..positions.end.min(end) {
            let cycles = position as f64 * f64::from(self.hertz) / f64::from(SAMPLE_RATE);
            let fraction = (position - start) as f32 / (end - start) as f32;
            let level = instrument.volume * instrument.get_envelope_level(fraction);
            add(
                position,
                [left, right].map(|gain| gain * level * instrument.get_level(position, cycles)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_envelope_rises_decays_and_is_released() {
        let instrument = Instrument {
            attack: 0.25,
            decay: 0.25,
            sustain_level: 0.5,
            release: 0.25,
            ..Instrument::default()
        };
        let levels = [0.125, 0.25, 0.375, 0.625, 0.875].map(|it| instrument.get_envelope_level(it));
        assert_eq!(levels, [0.5, 1.0, 0.75, 0.5, 0.25]);
    }
}
