//! The speaker: a queue of notes for each voice, and the ports that drive it directly.
//!
//! It produces no samples. It schedules by the program's clock and logs each [`ToneChange`] for an
//! audio back end, so a program runs the same with and without a sound server.

mod chip;
mod clip;
mod mixer;
mod oscillator;
mod synth;

use std::collections::VecDeque;
use std::time::Duration;

use chip::Chip;
pub use clip::{Clip, Track};
pub use mixer::{Channel, Mixer, RawStream, Source};
pub use oscillator::{Instrument, SynthesizedNote, Waveform};
pub use synth::{SAMPLE_RATE, Synth};

use crate::TIMER_HERTZ;

/// The PC has one, and the Tandy 1000 three.
pub const VOICES: usize = 3;
/// The Tandy's channel of noise comes after its voices.
pub const NOISE: usize = VOICES;
/// QB64 has this many voices.
pub const CHANNELS: usize = VOICES + 1;
pub const FULL_VOLUME: u8 = 15;

/// The left and the right sample, each from -1 to 1.
pub type StereoFrame = [f32; 2];

/// A note that comes this soon after the last one ended follows it with no gap.
const GAPLESS_TOLERANCE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wave {
    #[default]
    Square,
    /// One pulse in every fifteen cycles.
    PeriodicNoise,
    /// A random level in each cycle.
    WhiteNoise,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tone {
    pub wave: Wave,
    /// 0 is silence.
    pub hertz: f32,
    pub volume: u8,
}

impl Tone {
    pub const SILENCE: Self = Self { wave: Wave::Square, hertz: 0.0, volume: 0 };

    pub const fn at_full_volume(hertz: f32) -> Self {
        Self { wave: Wave::Square, hertz, volume: FULL_VOLUME }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub tone: Tone,
    pub length: Duration,
    /// The silence that separates it from the next note.
    pub gap: Duration,
}

/// Sets a voice's tone at `time`, and cancels what was scheduled for that voice from then on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToneChange {
    pub time: Duration,
    pub voice: usize,
    pub tone: Tone,
}

/// The state of a voice that PLAY keeps between statements.
#[derive(Clone, Copy, Debug)]
pub struct PlayState {
    pub octave: i32,
    /// 4 is a quarter note.
    pub length: i32,
    /// Quarter notes in a minute.
    pub tempo: i32,
    /// The eighths of each note that are silent.
    pub gap: u32,
    pub volume: u8,
}

impl Default for PlayState {
    fn default() -> Self {
        Self { octave: 4, length: 4, tempo: 120, gap: 1, volume: FULL_VOLUME }
    }
}

#[derive(Default)]
pub struct Speaker {
    /// For each voice, when each of its notes ends.
    queues: [VecDeque<Duration>; CHANNELS],
    changes: Vec<ToneChange>,
    pub play_states: [PlayState; CHANNELS],
    /// Whether the program continues while its music plays.
    pub background: bool,
    divisor: [u8; 2],
    /// Which byte of the divisor is written next.
    next_byte: usize,
    /// Port 61, whose two low bits connect the timer to the speaker.
    gate: u8,
    chip: Chip,
    /// The last pitch of the third voice, which noise can follow.
    third_hertz: f32,
}

impl Speaker {
    /// Adds a note after those that the voice already has. Returns the time of its start.
    pub fn queue_note(&mut self, voice: usize, note: Note, now: Duration) -> Duration {
        if voice == VOICES - 1 {
            self.third_hertz = note.tone.hertz;
        }
        let queue = &mut self.queues[voice];
        let start =
            queue.back().copied().filter(|&end| end + GAPLESS_TOLERANCE > now).unwrap_or(now);
        queue.drain(..queue.partition_point(|&end| end <= now));
        let end = start + note.length + note.gap;
        queue.push_back(end);
        self.changes.push(ToneChange { time: start, voice, tone: note.tone });
        self.changes.push(ToneChange { time: start + note.length, voice, tone: Tone::SILENCE });
        self.changes.push(ToneChange { time: end, voice, tone: Tone::SILENCE });
        start
    }

    /// Sounds a tone after the voice's notes, until it is given another.
    pub fn sustain_tone(&mut self, voice: usize, tone: Tone, now: Duration) {
        let time = self.queues[voice].back().map_or(now, |&end| end.max(now));
        self.changes.push(ToneChange { time, voice, tone });
    }

    /// The sound of one of NOISE's eight sources.
    pub fn make_noise_tone(&self, source: u8, volume: u8) -> Tone {
        chip::make_noise_tone(source, self.third_hertz, volume)
    }

    /// Queues a beep, unless a note is playing.
    pub fn beep(&mut self, now: Duration) {
        if self.get_drain_time(0) <= now {
            self.queue_note(0, Note::BEEP, now);
        }
    }

    /// Silences every voice and discards the queued notes.
    pub fn stop(&mut self, now: Duration) {
        for (voice, queue) in self.queues.iter_mut().enumerate() {
            queue.clear();
            self.changes.push(ToneChange { time: now, voice, tone: Tone::SILENCE });
        }
    }

    /// How many notes the first voice has yet to finish.
    pub fn count_queued_notes(&self, now: Duration) -> usize {
        self.count_voice_notes(0, now)
    }

    pub fn count_voice_notes(&self, voice: usize, now: Duration) -> usize {
        self.queues[voice].len() - self.queues[voice].partition_point(|&end| end <= now)
    }

    /// When the last queued note of `voice` ends.
    pub fn get_voice_end(&self, voice: usize) -> Duration {
        self.queues[voice].back().copied().unwrap_or_default()
    }

    /// When [`Self::count_queued_notes`] next changes.
    pub fn next_note_end(&self, now: Duration) -> Option<Duration> {
        self.queues[0].iter().copied().find(|&end| end > now)
    }

    /// When every voice will have at most `note_count` notes to finish.
    pub fn get_drain_time(&self, note_count: usize) -> Duration {
        let ends = self.queues.iter().filter_map(|queue| queue.iter().nth_back(note_count));
        ends.copied().max().unwrap_or_default()
    }

    pub fn take_changes(&mut self) -> Vec<ToneChange> {
        std::mem::take(&mut self.changes)
    }

    /// `None` if the port is not the speaker's.
    pub fn port_in(&self, port: u16) -> Option<u8> {
        (port == 0x61).then_some(self.gate)
    }

    /// Returns whether the write was meant for the speaker.
    pub fn port_out(&mut self, port: u16, value: u8, now: Duration) -> bool {
        let before = self.timer_tone();
        match port {
            0x42 => {
                self.divisor[self.next_byte] = value;
                self.next_byte ^= 1;
            }
            0x43 if value >> 6 == 2 => self.next_byte = 0,
            0x61 => self.gate = value,
            0xC0 => {
                let voice = self.chip.write(value);
                self.changes.push(ToneChange { time: now, voice, tone: self.chip.tone(voice) });
            }
            _ => return false,
        }
        if self.timer_tone() != before {
            self.queues[0].clear();
            self.changes.push(ToneChange { time: now, voice: 0, tone: self.timer_tone() });
        }
        true
    }

    fn timer_tone(&self) -> Tone {
        // A divisor of 0 counts as 65536.
        let divisor = f32::from(u16::from_le_bytes(self.divisor).wrapping_sub(1)) + 1.0;
        if self.gate & 3 == 3 { Tone::at_full_volume(TIMER_HERTZ / divisor) } else { Tone::SILENCE }
    }
}

impl Note {
    pub const BEEP: Self = Self {
        tone: Tone::at_full_volume(800.0),
        length: Duration::from_millis(250),
        gap: Duration::ZERO,
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time_at(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    #[test]
    fn notes_play_in_order() {
        let mut speaker = Speaker::default();
        (0..3).for_each(|_| _ = speaker.queue_note(0, Note::BEEP, time_at(100)));
        assert_eq!(
            [100, 349, 350, 850].map(|time| speaker.count_queued_notes(time_at(time))),
            [3, 3, 2, 0]
        );
        assert_eq!(
            [0, 2, 3].map(|note_count| speaker.get_drain_time(note_count)),
            [850, 350, 0].map(time_at)
        );
        assert_eq!(speaker.next_note_end(time_at(400)), Some(time_at(600)));
    }

    #[test]
    fn a_slightly_late_note_follows_without_a_gap() {
        let mut speaker = Speaker::default();
        speaker.queue_note(0, Note::BEEP, time_at(0));
        speaker.queue_note(0, Note::BEEP, time_at(251));
        assert_eq!(speaker.get_drain_time(0), time_at(500));
        speaker.queue_note(0, Note::BEEP, time_at(600));
        assert_eq!(speaker.get_drain_time(0), time_at(850));
    }

    #[test]
    fn the_timer_sounds_while_its_gate_is_open() {
        let mut speaker = Speaker::default();
        for (port, value) in [(0x43, 0xB6), (0x42, 0x98), (0x42, 0x0A), (0x61, 3), (0x61, 0)] {
            assert!(speaker.port_out(port, value, time_at(0)));
        }
        let heard = speaker.take_changes().into_iter().map(|change| change.tone.hertz.round());
        assert_eq!(heard.collect::<Vec<_>>(), [440.0, 0.0]);
    }
}
