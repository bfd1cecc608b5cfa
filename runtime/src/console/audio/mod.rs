//! Routes the speaker and the mixer to a sound server, to a WAV file, or nowhere.
//!
//! Nothing is opened until the first sound, and the program never blocks on a server.

mod config;
mod playback;
mod renderer;
mod server;
mod wav;

use std::cell::LazyCell;
use std::sync::MutexGuard;
use std::time::Duration;

use qbide_abi::settings::Settings;
use qbide_machine::sound::{Mixer, Speaker, ToneChange};

use self::playback::Playback;
use self::renderer::{Renderer, SharedMixer};
use self::wav::Recording;

/// How long queued notes may keep playing after the program has ended.
const MAX_DRAIN_TIME: Duration = Duration::from_secs(5);

enum Output {
    Silent,
    Live(Option<Playback>),
    Recorded(Box<Recording>),
}

pub struct Audio {
    output: Output,
    mixer: LazyCell<SharedMixer>,
}

impl Audio {
    /// `is_stereo` chooses the format of a recording.
    pub fn new(settings: &Settings, is_stereo: bool) -> Self {
        let mixer: LazyCell<SharedMixer> = LazyCell::default();
        let output = match (&settings.record_sound, settings.stop_after) {
            (Some(path), limit) => {
                let renderer = Renderer::new(mixer.clone());
                Output::Recorded(Box::new(Recording::new(path.clone(), renderer, is_stereo, limit)))
            }
            (None, Some(_)) => Output::Silent,
            (None, None) => Output::Live(None),
        };
        Self { output, mixer }
    }

    /// Moves the pending tone changes of `speaker` to the output.
    pub fn consume_changes(&mut self, speaker: &mut Speaker, now: Duration) {
        let changes = speaker.take_changes();
        if !changes.is_empty() {
            self.advance(changes, now);
        }
    }

    /// The mixer, to be read.
    pub fn inspect_mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock()
    }

    /// The mixer, to be changed as of `now`. A recording is first written up to that time.
    pub fn edit_mixer(&mut self, now: Duration) -> MutexGuard<'_, Mixer> {
        self.advance(Vec::new(), now);
        self.mixer.lock()
    }

    /// Mutes or unmutes the mixer's loops and long clips, if there is a mixer.
    pub fn set_music_muted(&self, is_muted: bool) {
        if let Some(mixer) = LazyCell::get(&self.mixer) {
            mixer.lock().is_music_muted = is_muted;
        }
    }

    fn advance(&mut self, changes: Vec<ToneChange>, now: Duration) {
        match &mut self.output {
            Output::Silent => {}
            Output::Live(playback) => {
                let start = || Playback::start(Renderer::new(self.mixer.clone()), now);
                playback.get_or_insert_with(start).play(changes, now);
            }
            Output::Recorded(recording) => recording.add(&changes, now),
        }
    }

    /// Plays the remaining notes. The error says why a recording was not written.
    pub fn finish(&mut self, speaker: &mut Speaker, now: Duration) -> Result<(), String> {
        self.consume_changes(speaker, now);
        let end = speaker.get_drain_time(0).max(now);
        match std::mem::replace(&mut self.output, Output::Silent) {
            Output::Silent | Output::Live(None) => {}
            Output::Live(Some(playback)) => playback.finish((end - now).min(MAX_DRAIN_TIME)),
            Output::Recorded(recording) => recording.finish(end)?,
        }
        Ok(())
    }
}
