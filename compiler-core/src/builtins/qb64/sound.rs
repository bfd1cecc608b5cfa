//! QB64's synthesizer, sound files and raw sound.

use qbide_abi::functions::qb64::sound;

use super::memory::block;
use crate::builtins::{Builtin, QB64, function, statement};

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    statement("SOUND {WAIT:control=0|RESUME:control=1}", &[&sound::CONTROL_SYNTHESIZER]).only(QB64),
    statement("SOUND frequency, ticks, [volume], [pan], [waveform], [duty_cycle], [voice] [WAIT:control=0|RESUME:control=1]", &[&sound::SYNTHESIZE]).only(QB64),
    statement("PLAY tune$, [second$], [third$], [fourth$]", &[&sound::PLAY_VOICES]).only(QB64),
    function("PLAY([voice])", &[&sound::GET_VOICE_SECONDS]).only(QB64),
    statement("_WAVE voice, cycle(), [frame_count]", &[&sound::DEFINE_WAVEFORM]),
    function("_SNDOPEN(path$, [capabilities$])", &[&sound::OPEN_SOUND]),
    statement("_SNDPLAYFILE path$, [ignored], [volume]", &[&sound::PLAY_SOUND_FILE]),
    function("_SNDNEW(frame_count, [channel_count], [bit_count], [sample_rate])", &[&sound::CREATE_SOUND]),
    block("_MEMSOUND(handle, [channel])", &sound::LEND_SOUND),
    function("_SNDCOPY(handle)", &[&sound::COPY_SOUND]),
    statement("_SNDCLOSE handle", &[&sound::CLOSE_SOUND]),
    statement("_SNDPLAY handle", &[&sound::PLAY_SOUND]),
    statement("_SNDLOOP handle :is_looping", &[&sound::PLAY_SOUND]),
    statement("_SNDPLAYCOPY handle, [volume], [x], [y], [z]", &[&sound::PLAY_SOUND_COPY]),
    statement("_SNDPAUSE handle", &[&sound::PAUSE_SOUND]),
    statement("_SNDSTOP handle", &[&sound::STOP_SOUND]),
    statement("_SNDSETPOS handle, seconds", &[&sound::SEEK_SOUND]),
    statement("_SNDLIMIT handle, seconds", &[&sound::LIMIT_SOUND]),
    statement("_SNDVOL handle, volume", &[&sound::SET_SOUND_VOLUME]),
    statement("_SNDBAL handle, [x], [y], [z], [ignored]", &[&sound::SET_SOUND_BALANCE]),
    function("_SNDPLAYING(handle)", &[&sound::IS_SOUND_PLAYING]),
    function("_SNDPAUSED(handle)", &[&sound::IS_SOUND_PAUSED]),
    function("_SNDGETPOS(handle)", &[&sound::GET_SOUND_POSITION]),
    function("_SNDLEN(handle)", &[&sound::GET_SOUND_DURATION]),
    function("_SNDRATE", &[&sound::GET_SAMPLE_RATE]),
    function("_SNDOPENRAW", &[&sound::OPEN_RAW_STREAM]),
    statement("_SNDRAW left, [right], [handle]", &[&sound::QUEUE_RAW_FRAME]),
    statement("_SNDRAWBATCH samples(), [channel_count], [handle], [frame_count]", &[&sound::QUEUE_RAW_BATCH]),
    statement("_SNDRAWDONE [handle]", &[&sound::FINISH_RAW_STREAM]),
    function("_SNDRAWLEN([handle])", &[&sound::GET_RAW_SECONDS]),
];
