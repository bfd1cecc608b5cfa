//! Tones and tunes.

use crate::function::prelude::*;

declare_functions! {
    sound_functions:
    State BEEP() -> ();
    State SOUND(frequency: i32, ticks: f32, volume: Option<i32>, voice: Option<i32>) -> Result<()>;
    State SOUND_COCO(tone: i32, duration: i32) -> Result<()>;
    State NOISE(source: i32, volume: i32, ticks: f32) -> Result<()>;
    /// SOUND ON and BEEP ON chose between the Tandy's two speakers, which here are one.
    State CHOOSE_SPEAKER() -> ();
    State PLAY(tune: &[u8], second: Option<&[u8]>, third: Option<&[u8]>) -> Result<()>;
    State NOTES_WAITING(voice: i32) -> i32;
}
