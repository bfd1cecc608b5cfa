//! BEEP, SOUND, NOISE and PLAY.

use qbide_abi::Result;
use qbide_machine::sound::Note;

use crate::exports::shim::export_functions;
use crate::library::console::coco;
use crate::library::{Runtime, sound};

qbide_abi::sound_functions!(export_functions {
    BEEP = |runtime| sound::play_and_wait(runtime, Note::BEEP);
    SOUND = sound::play_tone;
    SOUND_COCO = coco::play_tone;
    NOISE = sound::play_noise;
    CHOOSE_SPEAKER = |runtime: &mut Runtime| runtime.console.machine.is_tandy = true;
    PLAY = |runtime, first, second, third| sound::play(runtime, &[Some(first), second, third]);
    NOTES_WAITING = sound::count_queued_notes;
});
