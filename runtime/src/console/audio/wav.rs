//! Records sound in a WAV file, whose time is the program's clock.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;
use std::time::Duration;

use hound::{SampleFormat, WavSpec, WavWriter};
use qbide_machine::sound::{SAMPLE_RATE, Synth, ToneChange};

use super::renderer::Renderer;

/// A program whose waits are skipped could otherwise fill a disk in seconds.
const MAX_DURATION: Duration = Duration::from_secs(3600);
/// How many frames are rendered at once.
const BLOCK_FRAME_COUNT: u64 = 4096;

pub struct Recording {
    path: PathBuf,
    writer: hound::Result<WavWriter<BufWriter<File>>>,
    renderer: Renderer,
    limit: Duration,
}

impl Recording {
    pub fn new(
        path: PathBuf,
        renderer: Renderer,
        is_stereo: bool,
        limit: Option<Duration>,
    ) -> Self {
        let spec = WavSpec {
            channels: 1 + u16::from(is_stereo),
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let limit = limit.unwrap_or(MAX_DURATION).min(MAX_DURATION);
        Self { writer: WavWriter::create(&path, spec), path, renderer, limit }
    }

    pub fn add(&mut self, changes: &[ToneChange], now: Duration) {
        // A note that is joined to the previous one may start slightly before `now`.
        self.write_until(changes.iter().map(|change| change.time).fold(now, Duration::min));
        self.renderer.synth.schedule(changes);
    }

    pub fn finish(mut self, end: Duration) -> Result<(), String> {
        self.write_until(end);
        let written = self.writer.and_then(WavWriter::finalize);
        written.map_err(|error| format!("cannot write {}: {error}", self.path.display()))
    }

    fn write_until(&mut self, time: Duration) {
        let end = Synth::time_to_position(time.min(self.limit));
        while let Ok(writer) = &mut self.writer
            && let remaining_count @ 1.. = end.saturating_sub(self.renderer.synth.position)
        {
            let channel_count = usize::from(writer.spec().channels);
            let frames =
                self.renderer.render_frames(remaining_count.min(BLOCK_FRAME_COUNT) as usize);
            let mut samples = frames.flat_map(|frame| frame.into_iter().take(channel_count));
            if let Err(error) = samples.try_for_each(|sample| writer.write_sample(sample)) {
                self.writer = Err(error);
            }
        }
    }
}
