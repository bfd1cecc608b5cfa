//! BEEP, SOUND and PLAY, and the Tandy 1000's NOISE.

pub mod handles;
mod sample_buffer;
pub mod synthesizer;

use std::time::Duration;

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::TIMER_TICK;
use qbide_machine::sound::{FULL_VOLUME, NOISE, Note, PlayState, Tone, VOICES};

use super::Runtime;
use super::macro_language::MacroScanner;

/// The capacity of the background queue, in notes.
const QUEUE_CAPACITY: usize = 32;
/// With `sustains_short_tones`, a SOUND of fewer ticks than this lasts until the next.
const SUSTAIN_THRESHOLD: f32 = 1.0 / 44.0;
/// The Tandy plays anything lower at this pitch.
const MIN_TANDY_HERTZ: i32 = 110;
const MAX_OCTAVE: i32 = 6;
/// The number that `N` gives the A of 440 hertz, which is in octave 2.
const CONCERT_A: i32 = 34;
/// The synthesizer has one more octave, and `N` numbers its notes from an octave lower.
const SYNTHESIZER_CONCERT_A: i32 = 45;
/// The semitones from C to each of the notes A to G.
const SCALE: [i32; 7] = [9, 11, 0, 2, 4, 5, 7];

pub fn play_and_wait(runtime: &mut Runtime, note: Note) {
    enqueue_note(runtime, 0, note);
    wait_for_notes(runtime, 0);
}

/// The volume and the voice are the Tandy 1000's.
pub fn play_tone(
    runtime: &mut Runtime,
    hertz: i32,
    ticks: f32,
    volume: Option<i32>,
    voice: Option<i32>,
) -> Result<()> {
    if ticks == 0.0 {
        runtime.console.service_pending();
        let now = runtime.console.now();
        runtime.console.machine.speaker.stop(now);
        runtime.console.audio.consume_changes(&mut runtime.console.machine.speaker, now);
        return Ok(());
    }
    let has_tandy_sound = runtime.dialect().has_tandy_extensions;
    runtime.console.machine.is_tandy |= has_tandy_sound && volume.or(voice).is_some();
    // Only the Tandy took a frequency below the PC's lowest.
    let is_tandy = runtime.console.machine.is_tandy || has_tandy_sound && (1..37).contains(&hertz);
    let hertz: u16 = match hertz {
        0 => 0,
        ..MIN_TANDY_HERTZ if is_tandy => MIN_TANDY_HERTZ as u16,
        _ => check_range("a frequency", hertz, 37..=32767)?,
    };
    let tone = Tone { volume: check_volume(volume)?, ..Tone::at_full_volume(hertz.into()) };
    let voice = check_range("a voice", voice.unwrap_or(0), 0..=VOICES as i64 - 1)?;
    play_for_ticks(runtime, voice, tone, ticks)
}

pub fn play_noise(runtime: &mut Runtime, source: i32, volume: i32, ticks: f32) -> Result<()> {
    runtime.console.machine.is_tandy = true;
    let source = check_range("a source of noise", source, 0..=7)?;
    let tone = runtime.console.machine.speaker.make_noise_tone(source, check_volume(Some(volume))?);
    play_for_ticks(runtime, NOISE, tone, ticks)
}

/// -1 selects the default volume.
fn check_volume(volume: Option<i32>) -> Result<u8> {
    let volume = volume.filter(|&volume| volume != -1);
    volume.map_or(Ok(FULL_VOLUME), |volume| check_range("a volume", volume, 0..=FULL_VOLUME.into()))
}

/// With `max_pending_notes` above 0 this returns as soon as the tone starts, which is how the
/// Tandy's voices make a chord.
fn play_for_ticks(runtime: &mut Runtime, voice: usize, tone: Tone, ticks: f32) -> Result<()> {
    if !(0.0..=65535.0).contains(&ticks) {
        let reason = format_args!("a duration cannot be {ticks}");
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    let rules = &runtime.dialect().sound;
    if rules.sustains_short_tones && 0.0 < ticks && ticks < SUSTAIN_THRESHOLD {
        runtime.console.service_pending();
        let now = runtime.console.now();
        runtime.console.machine.speaker.sustain_tone(voice, tone, now);
        runtime.console.audio.consume_changes(&mut runtime.console.machine.speaker, now);
        return Ok(());
    }
    enqueue_note(
        runtime,
        voice,
        Note { tone, length: TIMER_TICK.mul_f64(ticks.into()), gap: Duration::ZERO },
    );
    finish_statement(runtime, rules.max_pending_notes);
    Ok(())
}

/// Plays each of `tunes` in the voice of its index.
pub fn play(runtime: &mut Runtime, tunes: &[Option<&[u8]>]) -> Result<()> {
    let has_synthesizer = runtime.dialect().sound.has_synthesizer;
    let (now, variables) =
        (runtime.console.now(), std::mem::take(&mut runtime.library.named_variables.sent));
    runtime.console.machine.is_tandy |=
        runtime.dialect().has_tandy_extensions && tunes[1..].iter().any(Option::is_some);
    let tunes = tunes.iter().copied().enumerate();
    let mut players: Vec<_> = tunes
        .filter_map(|(voice, tune)| {
            Some(Player {
                script: MacroScanner::new("PLAY", tune?, &variables),
                voice,
                end_time: now,
            })
        })
        .collect();
    // The voice that is furthest behind goes next, so that none waits for another's full queue.
    while let Some(next) = (0..players.len()).min_by_key(|&index| players[index].end_time) {
        let player = &mut players[next];
        match player.next_note(runtime)? {
            Some(note) if has_synthesizer => {
                player.end_time += note.length + note.gap;
                synthesizer::enqueue_note(runtime, player.voice, note, player.script.eat(b','));
            }
            Some(note) => {
                player.end_time += note.length + note.gap;
                enqueue_note(runtime, player.voice, note);
            }
            None => drop(players.remove(next)),
        }
    }
    if has_synthesizer {
        synthesizer::finish_statement(runtime);
    } else {
        finish_statement(runtime, 0);
    }
    Ok(())
}

/// PLAY(n), whose argument is a voice on the Tandy and otherwise means nothing.
pub fn count_queued_notes(runtime: &mut Runtime, voice: i32) -> i32 {
    let now = poll_clock(runtime);
    let voice =
        Some(voice as usize).filter(|&voice| runtime.console.machine.is_tandy && voice < VOICES);
    runtime.console.machine.speaker.count_voice_notes(voice.unwrap_or(0), now) as i32
}

/// The time, for a function that a loop may call until a sound has ended.
fn poll_clock(runtime: &mut Runtime) -> Duration {
    runtime.console.service_pending();
    runtime.console.now()
}

fn enqueue_note(runtime: &mut Runtime, voice: usize, note: Note) {
    runtime.console.service_pending();
    wait_for_notes(runtime, QUEUE_CAPACITY);
    let now = runtime.console.now();
    runtime.console.machine.speaker.queue_note(voice, note, now);
    runtime.console.audio.consume_changes(&mut runtime.console.machine.speaker, now);
}

fn finish_statement(runtime: &mut Runtime, max_pending: usize) {
    if !runtime.console.machine.speaker.background {
        wait_for_notes(runtime, max_pending);
    }
}

/// Blocks until no voice has more than `max_pending` notes queued.
fn wait_for_notes(runtime: &mut Runtime, max_pending: usize) {
    let time = runtime.console.machine.speaker.get_drain_time(max_pending);
    if time > runtime.console.now() {
        runtime.console.wait_until(time);
    }
}

/// One voice of a PLAY statement.
struct Player<'a> {
    script: MacroScanner<'a>,
    voice: usize,
    /// The time at which its queued notes end.
    end_time: Duration,
}

impl Player<'_> {
    fn next_note(&mut self, runtime: &mut Runtime) -> Result<Option<Note>> {
        let has_synthesizer = runtime.dialect().sound.has_synthesizer;
        let number_offset = if has_synthesizer { CONCERT_A - SYNTHESIZER_CONCERT_A } else { 0 };
        while let Some(letter) = self.script.next_command(runtime)? {
            let mut style = runtime.console.machine.speaker.play_states[self.voice];
            let (number, length) = match letter {
                b'A'..=b'G' => {
                    let number = style.octave * 12 + self.parse_semitone(letter) + 1;
                    (Some(number), self.parse_length(runtime)?.unwrap_or(style.length))
                }
                b'N' => (
                    Some(self.script.parse_number(runtime, 0..=84)?)
                        .filter(|&number| number > 0)
                        .map(|number| number + number_offset),
                    style.length,
                ),
                b'P' | b'R' if has_synthesizer => {
                    (None, self.parse_length(runtime)?.unwrap_or(style.length))
                }
                b'P' => match self.script.parse_number(runtime, 0..=64)? {
                    0 => continue,
                    length => (None, length),
                },
                _ => {
                    self.change_style(runtime, letter, &mut style)?;
                    runtime.console.machine.speaker.play_states[self.voice] = style;
                    continue;
                }
            };
            return Ok(Some(self.build_note(style, number, length)));
        }
        Ok(None)
    }

    fn parse_semitone(&mut self, letter: u8) -> i32 {
        let sharp = self.script.eat(b'#') || self.script.eat(b'+');
        let flat = !sharp && self.script.eat(b'-');
        SCALE[usize::from(letter - b'A')] + i32::from(sharp) - i32::from(flat)
    }

    /// The optional length after a note. 0 counts as absent.
    fn parse_length(&mut self, runtime: &mut Runtime) -> Result<Option<i32>> {
        Ok(self.script.parse_optional_number(runtime, 0..=64)?.filter(|&length| length > 0))
    }

    /// Reads the dots after a note or a rest: each adds half as much as the one before.
    fn build_note(&mut self, style: PlayState, number: Option<i32>, length: i32) -> Note {
        let mut added = Duration::from_secs(240) / (style.tempo * length) as u32;
        let mut duration = added;
        while self.script.eat(b'.') {
            added /= 2;
            duration += added;
        }
        let hertz =
            number.map_or(0.0, |number| 440.0 * ((number - CONCERT_A) as f32 / 12.0).exp2());
        let gap = duration * style.gap / 8;
        Note {
            tone: Tone { volume: style.volume, ..Tone::at_full_volume(hertz) },
            length: duration - gap,
            gap,
        }
    }

    fn change_style(
        &mut self,
        runtime: &mut Runtime,
        letter: u8,
        style: &mut PlayState,
    ) -> Result<()> {
        let (script, has_synthesizer) = (&mut self.script, runtime.dialect().sound.has_synthesizer);
        match letter {
            _ if has_synthesizer
                && synthesizer::change_instrument(runtime, script, self.voice, letter)? => {}
            b'T' if has_synthesizer => {
                let tempo = Some(script.parse_number(runtime, 0..=i32::MAX)?);
                style.tempo = tempo
                    .filter(|it| (32..=255).contains(it))
                    .unwrap_or(PlayState::default().tempo);
            }
            b'O' => {
                style.octave =
                    script.parse_number(runtime, 0..=MAX_OCTAVE + i32::from(has_synthesizer))?
            }
            b'>' => style.octave = (style.octave + 1).min(MAX_OCTAVE),
            b'<' => style.octave = (style.octave - 1).max(0),
            b'L' => style.length = script.parse_number(runtime, 1..=64)?,
            b'T' => style.tempo = script.parse_number(runtime, 32..=255)?,
            b'V' => {
                style.volume =
                    check_volume(Some(script.parse_number(runtime, -1..=FULL_VOLUME.into())?))?
            }
            b'M' => match script.next_letter() {
                Some(b'L') => style.gap = 0,
                Some(b'N') => style.gap = 1,
                Some(b'S') => style.gap = 2,
                Some(b'F') => runtime.console.machine.speaker.background = false,
                Some(b'B') => runtime.console.machine.speaker.background = true,
                _ => return Err(script.get_error("is not MB, MF, ML, MN or MS")),
            },
            _ => return Err(script.get_error("is not a command")),
        }
        Ok(())
    }
}
