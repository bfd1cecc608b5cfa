//! Sums the speaker and the mixer into the frames that an output plays or records.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use qbide_machine::sound::{Mixer, Synth};

/// The program changes it while the playback thread renders it.
#[derive(Clone, Default)]
pub struct SharedMixer(Arc<Mutex<Mixer>>);

impl SharedMixer {
    pub fn lock(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Renderer {
    pub synth: Synth,
    mixer: SharedMixer,
}

impl Renderer {
    pub fn new(mixer: SharedMixer) -> Self {
        Self { synth: Synth::default(), mixer }
    }

    /// The next `frame_count` pairs of a left and a right sample.
    pub fn render_frames(&mut self, frame_count: usize) -> impl Iterator<Item = [i16; 2]> {
        let mut frames = vec![[0.0; 2]; frame_count];
        self.mixer.lock().render(self.synth.position, &mut frames);
        frames.into_iter().map(|frame| {
            let speaker_sample = f32::from(self.synth.next_sample());
            frame.map(|sample| (sample * 32768.0 + speaker_sample) as i16)
        })
    }
}
