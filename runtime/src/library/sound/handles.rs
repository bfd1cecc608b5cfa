//! QB64's sound handles: `_SNDOPEN` and its kin, and streams of raw samples.
//!
//! As in QB64, a statement ignores a handle that is not open, and a function then returns 0.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::iter;
use std::sync::{Arc, Weak};

use qbide_abi::{BasicError, Result};
use qbide_machine::sound::{
    Channel, Clip, RawStream, SAMPLE_RATE, Source, StereoFrame, Synth, Track,
};
use qbide_media::sound::open_sound;

use super::sample_buffer::{SampleBuffer, SampleFormat};
use super::synthesizer::Synthesizer;
use crate::library::Runtime;
use crate::library::files::whole_file;
use crate::value::get_free_bytes;

/// The result of a function that cannot make a sound.
const INVALID_HANDLE: i32 = 0;
const MAX_HANDLE_COUNT: usize = 16_384;
const MAX_FILE_SIZE: u64 = 256 << 20;
/// In samples of all channels: 50 minutes of CD audio.
const MAX_SAMPLE_COUNT: u64 = 1 << 28;
/// Ten minutes.
const MAX_QUEUED_FRAME_COUNT: u64 = 600 * SAMPLE_RATE as u64;

#[derive(Default)]
pub struct Sounds {
    pub(super) synthesizer: Synthesizer,
    last_handle: i32,
    /// The stream of `_SNDRAW` without a handle.
    default_stream: Option<i32>,
    /// By the digest of their files, so that opening a file again costs no memory.
    clips: HashMap<u64, Weak<Clip>>,
    /// By handle, the samples that the program can edit. They replace its clip when it is played.
    buffers: HashMap<i32, SampleBuffer>,
}

fn get_position(runtime: &Runtime) -> u64 {
    Synth::time_to_position(runtime.console.now())
}

fn add_channel(runtime: &mut Runtime, source: Option<Source>) -> i32 {
    let (sounds, mut mixer) = (&mut runtime.library.sounds, runtime.console.audio.inspect_mixer());
    match (source, sounds.last_handle.checked_add(1)) {
        (Some(source), Some(handle)) if mixer.channels.len() < MAX_HANDLE_COUNT => {
            mixer.channels.insert(handle, Channel::new(source));
            sounds.last_handle = handle;
            handle
        }
        _ => INVALID_HANDLE,
    }
}

fn load_clip(runtime: &mut Runtime, name: &[u8], is_in_memory: bool) -> Option<Arc<Clip>> {
    let file = match is_in_memory {
        true => name.to_vec(),
        false => whole_file::read_file(runtime, name, MAX_FILE_SIZE).ok()?,
    };
    let mut hasher = DefaultHasher::new();
    hasher.write(&file);
    let clips = &mut runtime.library.sounds.clips;
    if let Some(clip) = clips.get(&hasher.finish()).and_then(Weak::upgrade) {
        return Some(clip);
    }
    clips.retain(|_, clip| clip.strong_count() > 0);
    let stream = open_sound(file)?;
    let clip = Arc::new(Clip::new(
        stream.sample_rate,
        stream.channel_count,
        stream.frame_count,
        stream.blocks,
    ));
    let count_samples = |clip: &Clip| clip.frame_count.saturating_mul(clip.channel_count as u64);
    let held_count: u64 =
        clips.values().filter_map(Weak::upgrade).map(|clip| count_samples(&clip)).sum();
    let available_count = (get_free_bytes() / size_of::<i16>()) as u64;
    if count_samples(&clip) > MAX_SAMPLE_COUNT.min(available_count.saturating_sub(held_count)) {
        return None;
    }
    clips.insert(hasher.finish(), Arc::downgrade(&clip));
    Some(clip)
}

/// `_SNDOPEN`. With "memory" among the `capabilities`, `name` is the file's contents.
pub fn open(runtime: &mut Runtime, name: &[u8], capabilities: Option<&[u8]>) -> i32 {
    let capabilities = capabilities.unwrap_or_default().to_ascii_lowercase();
    let clip = load_clip(runtime, name, memchr::memmem::find(&capabilities, b"memory").is_some());
    add_channel(runtime, clip.map(|clip| Source::Clip(Track::new(clip))))
}

/// `_SNDNEW`
pub fn create(
    runtime: &mut Runtime,
    frame_count: i32,
    channel_count: Option<i32>,
    bit_count: Option<i32>,
    sample_rate: Option<i32>,
) -> i32 {
    let format = SampleFormat::from_bit_count(bit_count.unwrap_or(32));
    let buffer = match (
        frame_count,
        channel_count.unwrap_or(1),
        format,
        sample_rate.unwrap_or(SAMPLE_RATE as i32),
    ) {
        (1.., channel_count @ 1..=2, Some(format), sample_rate @ 1..)
            if frame_count as u64 <= MAX_SAMPLE_COUNT / channel_count as u64 =>
        {
            SampleBuffer::new(
                frame_count as usize,
                channel_count as usize,
                format,
                sample_rate as u32,
            )
        }
        _ => None,
    };
    let handle = add_channel(
        runtime,
        buffer.as_ref().map(|it| Source::Clip(Track::new(Arc::new(it.to_clip())))),
    );
    runtime
        .library
        .sounds
        .buffers
        .extend(buffer.filter(|_| handle != INVALID_HANDLE).map(|it| (handle, it)));
    handle
}

/// For `_MEMSOUND`.
pub fn get_sample_buffer(runtime: &mut Runtime, handle: i32) -> Option<&mut SampleBuffer> {
    if !runtime.library.sounds.buffers.contains_key(&handle) {
        let buffer = SampleBuffer::from_clip(&*get_clip(runtime, handle)?)?;
        runtime.library.sounds.buffers.insert(handle, buffer);
    }
    runtime.library.sounds.buffers.get_mut(&handle)
}

/// Makes the program's edits of the samples of `handle` audible.
fn update_clip(runtime: &mut Runtime, handle: i32) {
    if let Some(clip) = runtime.library.sounds.buffers.get(&handle).map(SampleBuffer::to_clip) {
        edit_track(runtime, handle, |track, _| track.clip = Arc::new(clip));
    }
}

fn get_clip(runtime: &mut Runtime, handle: i32) -> Option<Arc<Clip>> {
    update_clip(runtime, handle);
    query_track(runtime, handle, |track, _| Some(track.clip.clone()))
}

pub fn copy(runtime: &mut Runtime, handle: i32) -> i32 {
    let source = get_clip(runtime, handle).map(|clip| Source::Clip(Track::new(clip)));
    add_channel(runtime, source)
}

/// A sound that is playing plays to its end, and a loop goes on.
pub fn close(runtime: &mut Runtime, handle: i32) {
    runtime.library.sounds.buffers.remove(&handle);
    let now = runtime.console.now();
    let mut mixer = runtime.console.audio.edit_mixer(now);
    if let Some(channel) = mixer.channels.remove(&handle) {
        mixer.add_detached(channel, Synth::time_to_position(now));
    }
}

/// Calls `edit` with the channel of `handle` and the present position.
fn edit_channel<T>(
    runtime: &mut Runtime,
    handle: i32,
    edit: impl FnOnce(&mut Channel, u64) -> T,
) -> Option<T> {
    let now = runtime.console.now();
    let mut mixer = runtime.console.audio.edit_mixer(now);
    Some(edit(mixer.channels.get_mut(&handle)?, Synth::time_to_position(now)))
}

pub fn edit_track(runtime: &mut Runtime, handle: i32, edit: impl FnOnce(&mut Track, u64)) {
    edit_channel(runtime, handle, |channel, position| {
        if let Source::Clip(track) = &mut channel.source {
            edit(track, position);
        }
    });
}

pub fn query_track<T: Default>(
    runtime: &mut Runtime,
    handle: i32,
    query: impl FnOnce(&Track, u64) -> T,
) -> T {
    let position = Synth::time_to_position(super::poll_clock(runtime));
    match runtime.console.audio.inspect_mixer().channels.get(&handle).map(|it| &it.source) {
        Some(Source::Clip(track)) => query(track, position),
        _ => T::default(),
    }
}

pub fn play(runtime: &mut Runtime, handle: i32, is_looping: bool) {
    update_clip(runtime, handle);
    edit_track(runtime, handle, |track, position| track.play(position, is_looping));
}

pub fn set_volume(runtime: &mut Runtime, handle: i32, volume: f32) {
    edit_channel(runtime, handle, |channel, _| channel.volume = volume.max(0.0));
}

/// The pan position of a source at `[x, y, z]`. With `x` alone, that is the position.
fn get_pan([x, y, z]: [Option<f32>; 3]) -> Option<f32> {
    let distance = [x, y, z].into_iter().flatten().fold(0.0, f32::hypot);
    x.map(|x| x / distance.max(1.0)).filter(|pan| pan.is_finite())
}

pub fn set_balance(runtime: &mut Runtime, handle: i32, point: [Option<f32>; 3]) {
    edit_channel(runtime, handle, |channel, _| channel.pan = get_pan(point).unwrap_or(channel.pan));
}

fn play_once(
    runtime: &mut Runtime,
    clip: Option<Arc<Clip>>,
    volume: Option<f32>,
    pan: Option<f32>,
) {
    let (Some(clip), now) = (clip, runtime.console.now()) else { return };
    let (mut track, position) = (Track::new(clip), Synth::time_to_position(now));
    track.play(position, false);
    let (volume, pan) = (volume.unwrap_or(1.0).max(0.0), pan.unwrap_or(0.0));
    let channel = Channel { source: Source::Clip(track), volume, pan };
    runtime.console.audio.edit_mixer(now).add_detached(channel, position);
}

pub fn play_copy(runtime: &mut Runtime, handle: i32, volume: Option<f32>, point: [Option<f32>; 3]) {
    let clip = get_clip(runtime, handle);
    play_once(runtime, clip, volume, get_pan(point));
}

pub fn play_file(runtime: &mut Runtime, name: &[u8], volume: Option<f32>) {
    let clip = load_clip(runtime, name, false);
    play_once(runtime, clip, volume, None);
}

pub fn open_stream(runtime: &mut Runtime) -> i32 {
    add_channel(runtime, Some(Source::Raw(RawStream::default())))
}

fn queue_frames(
    runtime: &mut Runtime,
    handle: Option<i32>,
    frames: impl Iterator<Item = StereoFrame>,
) -> Result<()> {
    let handle = handle.or(runtime.library.sounds.default_stream).unwrap_or_else(|| {
        let handle = open_stream(runtime);
        *runtime.library.sounds.default_stream.insert(handle)
    });
    let result = edit_channel(runtime, handle, |channel, position| match &mut channel.source {
        Source::Raw(stream) if stream.count_queued_frames(position) > MAX_QUEUED_FRAME_COUNT => {
            let reason = "ten minutes of raw sound are queued; wait until _SNDRAWLEN is lower";
            Err(BasicError::OUT_OF_MEMORY.because(reason))
        }
        Source::Raw(stream) => {
            stream.extend(position, frames);
            Ok(())
        }
        Source::Clip(_) => Ok(()),
    });
    result.unwrap_or(Ok(()))
}

/// `_SNDRAW`
pub fn queue_frame(
    runtime: &mut Runtime,
    left: f32,
    right: Option<f32>,
    handle: Option<i32>,
) -> Result<()> {
    queue_frames(runtime, handle, iter::once([left, right.unwrap_or(left)]))
}

/// `_SNDRAWBATCH`. `samples` is the storage of an array of SINGLEs.
pub fn queue_batch(
    runtime: &mut Runtime,
    samples: &[u8],
    channel_count: Option<i32>,
    handle: Option<i32>,
    frame_count: Option<i32>,
) -> Result<()> {
    let channel_count @ 1..=2 = channel_count.unwrap_or(1) as usize else { return Ok(()) };
    let frames = samples.as_chunks().0.chunks_exact(channel_count);
    let frames = frames.map(|frame| [frame[0], frame[channel_count - 1]].map(f32::from_le_bytes));
    queue_frames(runtime, handle, frames.take(frame_count.unwrap_or(-1) as usize))
}

/// `_SNDRAWLEN`
pub fn get_queued_seconds(runtime: &mut Runtime, handle: Option<i32>) -> f64 {
    super::poll_clock(runtime);
    let handle = handle.or(runtime.library.sounds.default_stream).unwrap_or(INVALID_HANDLE);
    match runtime.console.audio.inspect_mixer().channels.get(&handle).map(|it| &it.source) {
        Some(Source::Raw(stream)) => {
            stream.count_queued_frames(get_position(runtime)) as f64 / f64::from(SAMPLE_RATE)
        }
        _ => 0.0,
    }
}
