//! Sampled sound, and the position of its playback as a function of time.
//!
//! A position is the index of a sample on the program's clock, as [`Synth::time_to_position`] gives
//! it. The program's queries and the mixer therefore agree, with or without a sound server.
//!
//! [`Synth::time_to_position`]: super::Synth::time_to_position

use std::sync::{Arc, Mutex, PoisonError};

use super::{SAMPLE_RATE, StereoFrame};

/// A longer clip counts as music.
const MAX_EFFECT_SECONDS: f64 = 5.0;

pub type SampleBlocks = Box<dyn Iterator<Item = Vec<i16>> + Send>;

pub struct Clip {
    pub sample_rate: u32,
    pub channel_count: usize,
    pub frame_count: u64,
    samples: Mutex<LazySamples>,
}

/// Blocks are decoded when they are first played, by the thread that mixes.
struct LazySamples {
    decoded: Vec<i16>,
    /// Dropped at its end, with the file that it holds.
    remaining: Option<SampleBlocks>,
}

impl LazySamples {
    fn get_frame(&mut self, index: u64, channel_count: usize) -> StereoFrame {
        let start = index as usize * channel_count;
        while self.decoded.len() < start + channel_count {
            match self.remaining.as_mut().and_then(Iterator::next) {
                Some(block) => self.decoded.extend(block),
                None => {
                    self.remaining = None;
                    return [0.0; 2];
                }
            }
        }
        let right = start + usize::from(channel_count > 1);
        [start, right].map(|index| f32::from(self.decoded[index]) / 32768.0)
    }
}

impl Clip {
    /// `blocks` holds interleaved samples. Only the first two channels are played.
    pub fn new(
        sample_rate: u32,
        channel_count: usize,
        frame_count: u64,
        blocks: SampleBlocks,
    ) -> Self {
        let samples = Mutex::new(LazySamples { decoded: Vec::new(), remaining: Some(blocks) });
        Self { sample_rate, channel_count, frame_count, samples }
    }

    pub fn decode_all(&self) -> impl Iterator<Item = StereoFrame> {
        let mut samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        (0..self.frame_count).map(move |index| samples.get_frame(index, self.channel_count))
    }
}

/// One playback of a clip.
pub struct Track {
    pub clip: Arc<Clip>,
    /// The frame that plays at `start_position`, or at which the track is paused.
    start_frame: f64,
    /// Absent while it is paused or stopped.
    start_position: Option<u64>,
    is_looping: bool,
    /// The frame at which playback stops early.
    limit_frame: Option<f64>,
}

impl Track {
    pub fn new(clip: Arc<Clip>) -> Self {
        Self { clip, start_frame: 0.0, start_position: None, is_looping: false, limit_frame: None }
    }

    fn get_length(&self) -> f64 {
        self.clip.frame_count as f64
    }

    fn seconds_to_frame(&self, seconds: f64) -> f64 {
        seconds * f64::from(self.clip.sample_rate)
    }

    fn get_end_frame(&self) -> f64 {
        self.limit_frame.unwrap_or(if self.is_looping { f64::INFINITY } else { self.get_length() })
    }

    /// The frame at `position`, which grows past the clip's length in a loop.
    fn get_unwrapped_frame(&self, position: u64) -> f64 {
        let elapsed = self.start_position.map_or(0, |start| position.saturating_sub(start));
        self.start_frame + self.seconds_to_frame(elapsed as f64 / f64::from(SAMPLE_RATE))
    }

    fn get_frame(&self, position: u64) -> f64 {
        let frame = self.get_unwrapped_frame(position);
        let frame = frame.min(self.get_end_frame().max(self.start_frame));
        if self.is_looping { frame % self.get_length() } else { frame }
    }

    pub fn is_playing(&self, position: u64) -> bool {
        self.start_position.is_some() && self.get_unwrapped_frame(position) < self.get_end_frame()
    }

    /// Whether it loops, or is longer than a sound effect.
    pub(super) fn is_music(&self) -> bool {
        self.is_looping || self.get_duration() > MAX_EFFECT_SECONDS
    }

    /// Whether it neither plays nor has played to its end.
    pub fn is_paused(&self, position: u64) -> bool {
        !self.is_playing(position) && self.get_frame(position) < self.get_length()
    }

    pub fn get_seconds(&self, position: u64) -> f64 {
        self.get_frame(position) / f64::from(self.clip.sample_rate)
    }

    pub fn get_duration(&self) -> f64 {
        self.get_length() / f64::from(self.clip.sample_rate)
    }

    /// Continues a paused track or a loop, and restarts any other.
    pub fn play(&mut self, position: u64, is_looping: bool) {
        let is_in_loop = self.is_looping && self.is_playing(position);
        if is_in_loop && is_looping && self.limit_frame.is_none() {
            return;
        }
        let continues = is_in_loop || self.is_paused(position);
        self.start_frame = if continues { self.get_frame(position) } else { 0.0 };
        (self.start_position, self.is_looping, self.limit_frame) =
            (Some(position), is_looping, None);
    }

    pub fn pause(&mut self, position: u64) {
        (self.start_frame, self.start_position) = (self.get_frame(position), None);
    }

    pub fn stop(&mut self) {
        (self.start_frame, self.start_position, self.limit_frame) = (0.0, None, None);
    }

    /// A time past the end pauses the track. A negative one is ignored.
    pub fn seek(&mut self, position: u64, seconds: f64) {
        if seconds >= self.get_duration() {
            self.pause(position);
        } else if seconds >= 0.0 {
            self.start_position = self.is_playing(position).then_some(position);
            (self.start_frame, self.limit_frame) = (self.seconds_to_frame(seconds), None);
        }
    }

    /// Stops playback `seconds` into the clip. A time outside the clip is ignored.
    pub fn set_limit(&mut self, seconds: f64) {
        if (0.0..self.get_duration()).contains(&seconds) {
            self.limit_frame = Some(self.seconds_to_frame(seconds));
        }
    }

    /// Calls `add` with each audible position of `positions` and its frame, which is interpolated
    /// linearly between two of the clip's.
    pub(super) fn render(
        &self,
        positions: std::ops::Range<u64>,
        mut add: impl FnMut(u64, StereoFrame),
    ) {
        let Some(start) = self.start_position else { return };
        let Clip { channel_count, frame_count, ref samples, .. } = *self.clip;
        let mut samples = samples.lock().unwrap_or_else(PoisonError::into_inner);
        for position in positions.start.max(start)..positions.end {
            let frame = self.get_unwrapped_frame(position);
            if frame >= self.get_end_frame() {
                return;
            }
            let index = frame as u64 % frame_count;
            let next = if index + 1 < frame_count {
                index + 1
            } else if self.is_looping {
                0
            } else {
                index
            };
            let [first, second] =
                [index, next].map(|index| samples.get_frame(index, channel_count));
            let weight = frame.fract() as f32;
            add(position, [0, 1].map(|it| first[it] + (second[it] - first[it]) * weight));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: u64 = SAMPLE_RATE as u64;

    /// Two seconds at 4 frames a second.
    fn build_track() -> Track {
        let blocks = [vec![0, 8192, 16384], vec![0; 5]];
        Track::new(Arc::new(Clip::new(4, 1, 8, Box::new(blocks.into_iter()))))
    }

    #[test]
    fn a_paused_track_continues_and_an_ended_one_restarts() {
        let mut track = build_track();
        track.play(SECOND, false);
        track.pause(2 * SECOND);
        assert_eq!((track.is_paused(9 * SECOND), track.get_seconds(9 * SECOND)), (true, 1.0));
        track.play(9 * SECOND, false);
        assert!(track.is_playing(10 * SECOND - 1));
        assert!(!track.is_playing(10 * SECOND) && !track.is_paused(10 * SECOND));
        track.play(20 * SECOND, true);
        track.play(21 * SECOND, true);
        assert_eq!(track.get_seconds(25 * SECOND), 1.0);
    }

    #[test]
    fn frames_are_interpolated_at_the_output_rate() {
        let mut track = build_track();
        track.play(0, false);
        let mut frames = Vec::new();
        track.render(SECOND / 2..SECOND / 2 + 1, |_, frame| frames.push(frame));
        track.render(SECOND / 20..SECOND / 20 + 1, |_, frame| frames.push(frame));
        track.render(2 * SECOND..3 * SECOND, |_, frame| frames.push(frame));
        assert_eq!(frames, [[0.5; 2], [0.05; 2]]);
    }
}
