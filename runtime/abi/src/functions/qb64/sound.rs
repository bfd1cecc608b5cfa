//! QB64's synthesizer, sound files and raw sound.

use crate::function::prelude::*;

declare_functions! {
    qb64_sound_functions:
    /// `control` is a [`SoundControl`].
    State SYNTHESIZE(frequency: f32, ticks: f32, volume: Option<f32>, pan: Option<f32>, waveform: Option<i32>, duty_cycle: Option<f32>, voice: Option<i32>, control: Option<i32>) -> Result<()>;
    State CONTROL_SYNTHESIZER(control: i32) -> ();
    State PLAY_VOICES(tune: &[u8], second: Option<&[u8]>, third: Option<&[u8]>, fourth: Option<&[u8]>) -> Result<()>;
    State GET_VOICE_SECONDS(voice: Option<i32>) -> f64;
    State DEFINE_WAVEFORM(voice: i32, cycle: &mut [u8], frame_count: Option<i32>) -> Result<()>;
    State OPEN_SOUND(path: &[u8], capabilities: Option<&[u8]>) -> i32;
    State PLAY_SOUND_FILE(path: &[u8], ignored: Option<i32>, volume: Option<f32>) -> ();
    State CREATE_SOUND(frame_count: i32, channel_count: Option<i32>, bit_count: Option<i32>, sample_rate: Option<i32>) -> i32;
    State LEND_SOUND(block: &mut [u8], handle: i32, channel: Option<i32>) -> Result<()>;
    State COPY_SOUND(handle: i32) -> i32;
    State CLOSE_SOUND(handle: i32) -> ();
    State PLAY_SOUND(handle: i32, is_looping: bool) -> ();
    State PLAY_SOUND_COPY(handle: i32, volume: Option<f32>, x: Option<f32>, y: Option<f32>, z: Option<f32>) -> ();
    State PAUSE_SOUND(handle: i32) -> ();
    State STOP_SOUND(handle: i32) -> ();
    State SEEK_SOUND(handle: i32, seconds: f64) -> ();
    State LIMIT_SOUND(handle: i32, seconds: f64) -> ();
    State SET_SOUND_VOLUME(handle: i32, volume: f32) -> ();
    State SET_SOUND_BALANCE(handle: i32, x: Option<f32>, y: Option<f32>, z: Option<f32>, ignored: Option<i32>) -> ();
    State IS_SOUND_PLAYING(handle: i32) -> bool;
    State IS_SOUND_PAUSED(handle: i32) -> bool;
    State GET_SOUND_POSITION(handle: i32) -> f64;
    State GET_SOUND_DURATION(handle: i32) -> f64;
    Pure GET_SAMPLE_RATE() -> i32;
    State OPEN_RAW_STREAM() -> i32;
    State QUEUE_RAW_FRAME(left: f32, right: Option<f32>, handle: Option<i32>) -> Result<()>;
    State QUEUE_RAW_BATCH(samples: &mut [u8], channel_count: Option<i32>, handle: Option<i32>, frame_count: Option<i32>) -> Result<()>;
    /// Queued frames need no flush, in QB64 either.
    State FINISH_RAW_STREAM(handle: Option<i32>) -> ();
    State GET_RAW_SECONDS(handle: Option<i32>) -> f64;
}

/// The word that may end SOUND.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SoundControl {
    /// Holds back the notes that follow.
    Wait,
    /// Starts them together.
    Resume,
}

impl SoundControl {
    pub const ALL: [Self; 2] = [Self::Wait, Self::Resume];
}
