//! QB64's SOUND and its additions to PLAY: four voices, each with an instrument.
//!
//! The speaker queues each note silently, which gives its time. The mixer sounds it.

use std::time::Duration;

use qbide_abi::error::check_range;
use qbide_abi::functions::qb64::sound::SoundControl;
use qbide_abi::{BasicError, Result};
use qbide_machine::TIMER_TICK;
use qbide_machine::sound::{CHANNELS, Instrument, Note, Synth, SynthesizedNote, Tone, Waveform};

use crate::library::Runtime;
use crate::library::macro_language::MacroScanner;

/// A statement blocks while a voice has this many notes queued.
const QUEUE_CAPACITY: usize = 16_384;
/// A foreground statement returns this long before its sound ends, so short effects do not block.
const FOREGROUND_LEAD: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Synthesizer {
    instruments: [Instrument; CHANNELS],
    /// The notes since SOUND WAIT, which SOUND RESUME starts together.
    held_notes: Option<Vec<VoiceNote>>,
}

struct VoiceNote {
    voice: usize,
    note: Note,
    is_in_chord: bool,
    instrument: Instrument,
}

fn check_voice(voice: i32) -> Result<usize> {
    check_range("a voice", voice, 0..=CHANNELS as i64 - 1)
}

fn check_float(name: &str, value: f32, minimum: f32, maximum: f32) -> Result<f32> {
    (minimum..=maximum).contains(&value).then_some(value).ok_or_else(|| {
        let reason = format_args!("{name} must be from {minimum} to {maximum}, not {value}");
        BasicError::ILLEGAL_FUNCTION_CALL.because(reason)
    })
}

/// A note that `is_in_chord` starts together with the next one.
pub(super) fn enqueue_note(runtime: &mut Runtime, voice: usize, note: Note, is_in_chord: bool) {
    let synthesizer = &mut runtime.library.sounds.synthesizer;
    let note =
        VoiceNote { voice, note, is_in_chord, instrument: synthesizer.instruments[voice].clone() };
    match &mut synthesizer.held_notes {
        Some(notes) if notes.len() < QUEUE_CAPACITY => notes.push(note),
        Some(_) => release_notes(runtime, [note]),
        None => {
            super::wait_for_notes(runtime, QUEUE_CAPACITY);
            let now = runtime.console.now();
            schedule_note(runtime, note, now);
        }
    }
}

fn release_notes(runtime: &mut Runtime, more_notes: impl IntoIterator<Item = VoiceNote>) {
    let now = runtime.console.now();
    let notes = runtime.library.sounds.synthesizer.held_notes.take().unwrap_or_default();
    notes.into_iter().chain(more_notes).for_each(|note| schedule_note(runtime, note, now));
}

fn schedule_note(runtime: &mut Runtime, note: VoiceNote, now: Duration) {
    let VoiceNote { voice, note, is_in_chord, instrument } = note;
    let length = if is_in_chord { Duration::ZERO } else { note.length + note.gap };
    let speaker = &mut runtime.console.machine.speaker;
    let start =
        speaker.queue_note(voice, Note { tone: Tone::SILENCE, length, gap: Duration::ZERO }, now);
    runtime.console.audio.consume_changes(speaker, now);
    let positions = Synth::time_to_position(start)..Synth::time_to_position(start + note.length);
    let note = SynthesizedNote { positions, hertz: note.tone.hertz, instrument };
    runtime.console.audio.edit_mixer(now).add_note(voice, note, Synth::time_to_position(now));
}

pub(super) fn finish_statement(runtime: &mut Runtime) {
    runtime.console.service_pending();
    let speaker = &runtime.console.machine.speaker;
    let time = speaker.get_drain_time(0).saturating_sub(FOREGROUND_LEAD);
    if !speaker.background && time > runtime.console.now() {
        runtime.console.wait_until(time);
    }
}

/// The optional arguments of SOUND, each of which stays in effect for the voice.
pub struct InstrumentChange {
    pub volume: Option<f32>,
    pub pan: Option<f32>,
    pub waveform: Option<i32>,
    pub duty_cycle: Option<f32>,
}

impl InstrumentChange {
    fn apply(&self, instrument: &mut Instrument) -> Result<()> {
        instrument.volume =
            check_float("a volume", self.volume.unwrap_or(instrument.volume), 0.0, 1.0)?;
        instrument.pan =
            check_float("a pan position", self.pan.unwrap_or(instrument.pan), -1.0, 1.0)?;
        if let Some(number) = self.waveform {
            let number: usize = check_range("a waveform", number, 1..=Waveform::ALL.len() as i64)?;
            instrument.waveform = Waveform::ALL[number - 1];
        }
        instrument.duty_cycle = self.duty_cycle.unwrap_or(instrument.duty_cycle);
        Ok(())
    }
}

/// SOUND. `control` is a [`SoundControl`].
pub fn play_tone(
    runtime: &mut Runtime,
    [hertz, ticks]: [f32; 2],
    change: &InstrumentChange,
    voice: Option<i32>,
    control: Option<i32>,
) -> Result<()> {
    if hertz != 0.0 {
        check_float("a frequency", hertz, 20.0, 32767.0)?;
    }
    let length = TIMER_TICK.mul_f64(check_float("a duration", ticks, 0.0, 65535.0)?.into());
    let voice = check_voice(voice.unwrap_or(0))?;
    change.apply(&mut runtime.library.sounds.synthesizer.instruments[voice])?;
    let control = control.map(|control| SoundControl::ALL[control as usize]);
    if control == Some(SoundControl::Wait) {
        control_playback(runtime, SoundControl::Wait);
    }
    if !length.is_zero() {
        let note = Note { tone: Tone::at_full_volume(hertz), length, gap: Duration::ZERO };
        enqueue_note(runtime, voice, note, false);
        finish_statement(runtime);
    }
    control.inspect(|&control| control_playback(runtime, control));
    Ok(())
}

pub fn control_playback(runtime: &mut Runtime, control: SoundControl) {
    match control {
        SoundControl::Wait => {
            _ = runtime.library.sounds.synthesizer.held_notes.get_or_insert_default()
        }
        SoundControl::Resume => release_notes(runtime, []),
    }
}

/// `_WAVE`. `cycle` holds signed bytes.
pub fn define_waveform(
    runtime: &mut Runtime,
    voice: i32,
    cycle: &[u8],
    frame_count: Option<i32>,
) -> Result<()> {
    let frame_count =
        frame_count.map_or(cycle.len(), |count| cycle.len().min(count as u32 as usize));
    check_range::<usize>("the length of a waveform", frame_count as i64, 2..=i64::MAX)?;
    let instrument = &mut runtime.library.sounds.synthesizer.instruments[check_voice(voice)?];
    instrument.custom_cycle = Some(cycle[..frame_count].iter().map(|&byte| byte as i8).collect());
    Ok(())
}

/// PLAY(voice). An invalid voice counts as 0.
pub fn get_remaining_seconds(runtime: &mut Runtime, voice: Option<i32>) -> f64 {
    let voice = check_voice(voice.unwrap_or(0)).unwrap_or(0);
    let now = super::poll_clock(runtime);
    runtime.console.machine.speaker.get_voice_end(voice).saturating_sub(now).as_secs_f64()
}

/// Executes the PLAY command `letter`. Returns false if it is not one that changes the instrument.
pub(super) fn change_instrument(
    runtime: &mut Runtime,
    script: &mut MacroScanner,
    voice: usize,
    letter: u8,
) -> Result<bool> {
    let mut instrument = runtime.library.sounds.synthesizer.instruments[voice].clone();
    // A percentage, or a sign alone to step from the `current` one.
    let mut parse_fraction = |current: Option<f32>| match current {
        Some(current) if script.eat(b'+') => Ok((current + 0.01).min(1.0)),
        Some(current) if script.eat(b'-') => Ok((current - 0.01).max(0.0)),
        _ => script.parse_number(runtime, 0..=100).map(|percentage| percentage as f32 / 100.0),
    };
    match letter {
        b'V' => instrument.volume = parse_fraction(Some(instrument.volume))?,
        b'S' => instrument.pan = parse_fraction(Some(instrument.pan.midpoint(1.0)))? * 2.0 - 1.0,
        b'Y' => instrument.duty_cycle = parse_fraction(None)?,
        b'/' => instrument.attack = parse_fraction(None)?,
        b'\\' => instrument.decay = parse_fraction(None)?,
        b'^' => instrument.sustain_level = parse_fraction(None)?,
        b'_' => instrument.release = parse_fraction(None)?,
        b'Q' => {
            let ramp = parse_fraction(None)? / 2.0;
            instrument = Instrument {
                attack: ramp,
                decay: 0.0,
                sustain_level: 1.0,
                release: ramp,
                ..instrument
            };
        }
        b'@' | b'W' => {
            let number = script.parse_number(runtime, 1..=Waveform::ALL.len() as i32)?;
            instrument.waveform = Waveform::ALL[number as usize - 1];
        }
        _ => return Ok(false),
    }
    runtime.library.sounds.synthesizer.instruments[voice] = instrument;
    Ok(true)
}
