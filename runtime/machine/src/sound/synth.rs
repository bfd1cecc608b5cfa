//! Turns the speaker's changes into samples of square waves and noise.

use std::collections::VecDeque;
use std::time::Duration;

use super::{CHANNELS, FULL_VOLUME, Tone, ToneChange, Wave};

pub const SAMPLE_RATE: u32 = 44_100;

/// Of one voice at full volume. Square waves are harsh, so this is far below the limit.
const AMPLITUDE: f32 = 5000.0;
/// Programs make a musical rest by playing an inaudible frequency.
const MAX_AUDIBLE_HERTZ: f32 = 18_000.0;

#[derive(Default)]
struct Voice {
    /// Each tone to come, with the sample at which it starts.
    scheduled_tones: VecDeque<(u64, Tone)>,
    /// Cycles in a sample.
    rate: f32,
    level: f32,
    /// From 0 to 1.
    phase: f32,
    wave: Wave,
    /// The 15-bit linear-feedback shift register of the noise generator.
    shift_register: u16,
}

impl Voice {
    fn next_sample(&mut self, position: u64) -> f32 {
        while let Some((_, tone)) = self.scheduled_tones.pop_front_if(|next| next.0 <= position) {
            let is_audible = tone.hertz > 0.0 && tone.hertz < MAX_AUDIBLE_HERTZ && tone.volume > 0;
            // Each step of volume is two decibels.
            let level = AMPLITUDE * 10f32.powf(-0.1 * f32::from(FULL_VOLUME - tone.volume));
            self.level = if is_audible { level } else { 0.0 };
            self.rate = tone.hertz / SAMPLE_RATE as f32;
            (self.wave, self.shift_register) = (tone.wave, 1);
        }
        if self.level == 0.0 {
            return 0.0;
        }
        if self.wave != Wave::Square {
            return self.next_noise_sample();
        }
        // The wave's mean over the sample, from its integral: that reduces aliasing.
        let integral = |phase: f32| 0.5 - (phase - 0.5).abs();
        let before = integral(self.phase);
        self.phase = (self.phase + self.rate).fract();
        self.level * (integral(self.phase) - before) / self.rate
    }

    fn next_noise_sample(&mut self) -> f32 {
        self.phase += self.rate;
        if self.phase >= 1.0 {
            self.phase = self.phase.fract();
            let tapped = if self.wave == Wave::WhiteNoise { self.shift_register >> 1 } else { 0 };
            self.shift_register =
                self.shift_register >> 1 | ((self.shift_register ^ tapped) & 1) << 14;
        }
        f32::from(self.shift_register & 1) * self.level
    }
}

#[derive(Default)]
pub struct Synth {
    voices: [Voice; CHANNELS],
    /// The next sample, counted from the start of the program's clock.
    pub position: u64,
}

impl Synth {
    /// The index of the sample at `time`.
    pub fn time_to_position(time: Duration) -> u64 {
        (time.as_secs_f64() * f64::from(SAMPLE_RATE)).round() as u64
    }

    pub fn schedule(&mut self, changes: &[ToneChange]) {
        for change in changes {
            let (schedule, start) = (
                &mut self.voices[change.voice].scheduled_tones,
                Self::time_to_position(change.time),
            );
            schedule.truncate(schedule.partition_point(|planned| planned.0 < start));
            schedule.push_back((start, change.tone));
        }
    }

    pub fn next_sample(&mut self) -> i16 {
        let sum: f32 = self.voices.iter_mut().map(|voice| voice.next_sample(self.position)).sum();
        self.position += 1;
        sum as i16
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::{Note, Speaker};

    /// How many of the first second's samples are not silent.
    fn count_audible_samples(speaker: &mut Speaker) -> usize {
        let mut synth = Synth::default();
        synth.schedule(&speaker.take_changes());
        (0..SAMPLE_RATE).map(|_| synth.next_sample()).filter(|&sample| sample != 0).count()
    }

    #[test]
    fn stopping_cancels_scheduled_tones() {
        let mut speaker = Speaker::default();
        (0..4).for_each(|_| _ = speaker.queue_note(0, Note::BEEP, Duration::ZERO));
        speaker.stop(Duration::from_millis(100));
        assert!((4300..=4410).contains(&count_audible_samples(&mut speaker)));
    }

    #[test]
    fn a_tone_too_high_to_hear_is_a_rest() {
        let mut speaker = Speaker::default();
        speaker.queue_note(
            0,
            Note { tone: Tone::at_full_volume(32767.0), ..Note::BEEP },
            Duration::ZERO,
        );
        assert_eq!(count_audible_samples(&mut speaker), 0);
    }
}
