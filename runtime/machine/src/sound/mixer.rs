//! Mixes QB64's sounds in stereo: clips, streams of raw samples, and synthesized notes.
//!
//! The program changes the mixer as of its own clock. The output renders it slightly later.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::{CHANNELS, SAMPLE_RATE, StereoFrame, SynthesizedNote, Track};

/// What ended this many frames ago is dropped: no output lags further behind the program's clock.
const RETAINED_FRAME_COUNT: u64 = SAMPLE_RATE as u64 / 4;

/// Raw frames at the output's rate, each of which plays when those before it have.
#[derive(Default)]
pub struct RawStream {
    frames: VecDeque<StereoFrame>,
    /// The position after the last of `frames`.
    end_position: u64,
}

impl RawStream {
    pub fn count_queued_frames(&self, position: u64) -> u64 {
        self.end_position.saturating_sub(position)
    }

    pub fn extend(&mut self, position: u64, frames: impl Iterator<Item = StereoFrame>) {
        let gap = position.saturating_sub(self.end_position).min(RETAINED_FRAME_COUNT);
        self.frames.resize(self.frames.len() + gap as usize, [0.0; 2]);
        let retained = self.count_queued_frames(position) + RETAINED_FRAME_COUNT;
        self.frames.drain(..self.frames.len().saturating_sub(retained as usize));
        let previous_length = self.frames.len();
        self.frames.extend(frames);
        self.end_position =
            self.end_position.max(position) + (self.frames.len() - previous_length) as u64;
    }

    fn render(&self, positions: Range<u64>, mut add: impl FnMut(u64, StereoFrame)) {
        let first = positions.start.max(self.end_position.saturating_sub(self.frames.len() as u64));
        for position in first..positions.end.min(self.end_position) {
            add(position, self.frames[self.frames.len() - (self.end_position - position) as usize]);
        }
    }
}

pub enum Source {
    Clip(Track),
    Raw(RawStream),
}

pub struct Channel {
    pub source: Source,
    pub volume: f32,
    /// From -1, at which both sides of the source play on the left, to 1.
    pub pan: f32,
}

impl Channel {
    pub fn new(source: Source) -> Self {
        Self { source, volume: 1.0, pan: 0.0 }
    }

    fn is_playing(&self, position: u64) -> bool {
        match &self.source {
            Source::Clip(track) => track.is_playing(position),
            Source::Raw(stream) => stream.count_queued_frames(position) > 0,
        }
    }

    fn is_music(&self) -> bool {
        matches!(&self.source, Source::Clip(track) if track.is_music())
    }

    fn render(&self, positions: Range<u64>, mut add: impl FnMut(u64, StereoFrame)) {
        let (to_left, to_right) = ((-self.pan).max(0.0), self.pan.max(0.0));
        let add = |position, [left, right]: StereoFrame| {
            let moved = left * to_right - right * to_left;
            add(position, [left - moved, right + moved].map(|sample| sample * self.volume));
        };
        match &self.source {
            Source::Clip(track) => track.render(positions, add),
            Source::Raw(stream) => stream.render(positions, add),
        }
    }
}

#[derive(Default)]
pub struct Mixer {
    /// By handle.
    pub channels: BTreeMap<i32, Channel>,
    /// Channels without a handle, which are dropped when they end.
    detached_channels: VecDeque<Channel>,
    /// For each voice, in the order of their starts.
    notes: [VecDeque<SynthesizedNote>; CHANNELS],
    /// Loops and long clips are not rendered, though their positions advance.
    pub is_music_muted: bool,
}

impl Mixer {
    /// Beyond this many, the oldest is cut short.
    pub const MAX_DETACHED_COUNT: usize = 256;

    /// Lets `channel` play to its end.
    pub fn add_detached(&mut self, channel: Channel, position: u64) {
        let oldest_audible = position.saturating_sub(RETAINED_FRAME_COUNT);
        self.detached_channels.push_back(channel);
        self.detached_channels.retain(|channel| channel.is_playing(oldest_audible));
        if self.detached_channels.len() > Self::MAX_DETACHED_COUNT {
            self.detached_channels.pop_front();
        }
    }

    pub fn add_note(&mut self, voice: usize, note: SynthesizedNote, position: u64) {
        let notes = &mut self.notes[voice];
        while notes.pop_front_if(|it| it.positions.end + RETAINED_FRAME_COUNT < position).is_some()
        {
        }
        notes.push_back(note);
    }

    /// Adds the frames from `position` on to `output`.
    pub fn render(&self, position: u64, output: &mut [StereoFrame]) {
        let positions = position..position + output.len() as u64;
        let mut add = |target: u64, frame: StereoFrame| {
            let sum = &mut output[(target - position) as usize];
            *sum = [sum[0] + frame[0], sum[1] + frame[1]];
        };
        for channel in self.channels.values().chain(&self.detached_channels) {
            if !(self.is_music_muted && channel.is_music()) {
                channel.render(positions.clone(), &mut add);
            }
        }
        for notes in &self.notes {
            for note in notes.iter().take_while(|note| note.positions.start < positions.end) {
                note.render(positions.clone(), &mut add);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_frames_play_in_order_after_a_gap_and_are_panned() {
        let mut stream = RawStream::default();
        stream.extend(1, [[0.5, 0.25], [0.25, 0.0]].into_iter());
        stream.extend(2, [[1.0, 0.0]].into_iter());
        stream.extend(5, [[0.0, 1.0]].into_iter());
        assert_eq!(stream.count_queued_frames(5), 1);
        let mut mixer = Mixer::default();
        mixer.add_detached(Channel { pan: -1.0, volume: 2.0, source: Source::Raw(stream) }, 5);
        let mut output = [[0.0; 2]; 7];
        mixer.render(0, &mut output);
        assert_eq!(output.map(|[left, _]| left), [0.0, 1.5, 0.5, 2.0, 0.0, 2.0, 0.0]);
        assert_eq!(output.map(|[_, right]| right), [0.0; 7]);
    }

    #[test]
    fn a_stream_drops_what_has_been_played() {
        let mut stream = RawStream::default();
        (0..100_000).for_each(|position| stream.extend(position, [[0.0; 2]].into_iter()));
        assert_eq!(stream.frames.len() as u64, RETAINED_FRAME_COUNT + 1);
    }
}
