//! QB64's synthesizer, sound files and raw sound.

use qbide_abi::Result;
use qbide_abi::functions::qb64::sound::SoundControl;
use qbide_machine::sound::{SAMPLE_RATE, Track};

use crate::exports::shim::export_graphics_functions;
use crate::library::Runtime;
use crate::library::sound::synthesizer::InstrumentChange;
use crate::library::sound::{handles, play, synthesizer};
use crate::value::{RawBytes, blocks};

qbide_abi::qb64_sound_functions!(export_graphics_functions {
    SYNTHESIZE = |runtime, frequency, ticks, volume, pan, waveform, duty_cycle, voice, control| {
        let change = InstrumentChange { volume, pan, waveform, duty_cycle };
        synthesizer::play_tone(runtime, [frequency, ticks], &change, voice, control)
    };
    CONTROL_SYNTHESIZER = |runtime, control| synthesizer::control_playback(runtime, SoundControl::ALL[control as usize]);
    PLAY_VOICES = |runtime, tune, second, third, fourth| play(runtime, &[Some(tune), second, third, fourth]);
    GET_VOICE_SECONDS = synthesizer::get_remaining_seconds;
    DEFINE_WAVEFORM = synthesizer::define_waveform;
    #[uses_codecs]
    OPEN_SOUND = handles::open;
    #[uses_codecs]
    PLAY_SOUND_FILE = |runtime, path, _, volume| handles::play_file(runtime, path, volume);
    CREATE_SOUND = handles::create;
    LEND_SOUND = |runtime, block, handle, _| lend_samples(runtime, block, handle);
    COPY_SOUND = handles::copy;
    CLOSE_SOUND = handles::close;
    PLAY_SOUND = handles::play;
    PLAY_SOUND_COPY = |runtime, handle, volume, x, y, z| handles::play_copy(runtime, handle, volume, [x, y, z]);
    PAUSE_SOUND = |runtime, handle| handles::edit_track(runtime, handle, Track::pause);
    STOP_SOUND = |runtime, handle| handles::edit_track(runtime, handle, |track, _| track.stop());
    SEEK_SOUND = |runtime, handle, seconds| handles::edit_track(runtime, handle, |track, position| track.seek(position, seconds));
    LIMIT_SOUND = |runtime, handle, seconds| handles::edit_track(runtime, handle, |track, _| track.set_limit(seconds));
    SET_SOUND_VOLUME = handles::set_volume;
    SET_SOUND_BALANCE = |runtime, handle, x, y, z, _| handles::set_balance(runtime, handle, [x, y, z]);
    IS_SOUND_PLAYING = |runtime, handle| handles::query_track(runtime, handle, Track::is_playing);
    IS_SOUND_PAUSED = |runtime, handle| handles::query_track(runtime, handle, Track::is_paused);
    GET_SOUND_POSITION = |runtime, handle| handles::query_track(runtime, handle, Track::get_seconds);
    GET_SOUND_DURATION = |runtime, handle| handles::query_track(runtime, handle, |track, _| track.get_duration());
    GET_SAMPLE_RATE = || SAMPLE_RATE as i32;
    OPEN_RAW_STREAM = handles::open_stream;
    QUEUE_RAW_FRAME = handles::queue_frame;
    QUEUE_RAW_BATCH = handles::queue_batch;
    FINISH_RAW_STREAM = |_, _| ();
    GET_RAW_SECONDS = handles::get_queued_seconds;
});

/// As in QB64, a `handle` without samples gives an empty block and no error.
fn lend_samples(runtime: &mut Runtime, block: &mut [u8], handle: i32) -> Result<()> {
    let Some(buffer) = handles::get_sample_buffer(runtime, handle) else {
        block.fill(0);
        return Ok(());
    };
    let bytes = RawBytes { start: buffer.bytes.as_mut_ptr(), length: buffer.bytes.len() };
    // SAFETY: samples are plain data, and the buffer revokes its blocks when it is dropped.
    unsafe { blocks::lend(block, bytes, buffer.get_attributes(handle)) }
}
