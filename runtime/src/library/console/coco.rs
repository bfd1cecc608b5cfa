//! The Color Computer's and the TRS-80's variants of PRINT @, CLS, INPUT, TIMER and SOUND.

use std::time::Duration;

use qbide_abi::Result;
use qbide_abi::error::check_range;
use qbide_machine::sound::{Note, Tone};

use super::{input, print};
use crate::library::data::Item;
use crate::library::{Runtime, sound};

/// The PC attribute nearest to each colour of CLS: black, green, yellow, blue, red, buff, cyan,
/// magenta and orange.
const COLORS: [u8; 9] = [0, 2, 14, 1, 4, 15, 3, 5, 6];

/// TIMER counts video frames.
const FRAME_DURATION: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// PRINT @. `position` is a zero-based cell index in row-major order.
pub fn print_at(runtime: &mut Runtime, position: i32) -> Result<()> {
    let (columns, rows) = runtime.console.machine.text.size();
    let position: usize = check_range("a position", position, 0..=(columns * rows) as i64 - 1)?;
    let (row, column) = (position / columns, position % columns);
    runtime.console.use_screen();
    runtime.console.throttle.add_cursor_cost();
    runtime.console.machine.text.move_to(row, column);
    Ok(())
}

/// CLS. A non-zero `color` fills the screen with block characters, which text then overwrites.
pub fn clear_screen(runtime: &mut Runtime, color: Option<i32>) -> Result<()> {
    let color = color.map(|color| check_range::<usize>("a colour", color, 0..=8)).transpose()?;
    runtime.clear_screen(None)?;
    if let Some(color @ 1..) = color {
        runtime.console.machine.fill_with_blocks(COLORS[color]);
    }
    Ok(())
}

/// Makes `line` hold `count` items, by prompting for more or by dropping the extra ones.
pub fn adjust_item_count(
    runtime: &mut Runtime,
    mut line: Vec<u8>,
    count: usize,
) -> Result<Vec<u8>> {
    let mut start = 0;
    for remaining_count in (0..count).rev() {
        let Some(item) = Item::first(&line[start..], false) else { break };
        let end = start + item.end;
        if remaining_count == 0 && end < line.len() {
            line.truncate(end);
            print::print_line(runtime, None, b"?EXTRA IGNORED")?;
        } else if remaining_count > 0 && end == line.len() {
            runtime.console.print(b"?? ")?;
            line.push(b',');
            line.extend(input::read_line(runtime, false)?);
        }
        start = end + 1;
    }
    Ok(line)
}

fn get_frame_count(runtime: &mut Runtime) -> i64 {
    (runtime.console.poll_clock().as_nanos() / FRAME_DURATION.as_nanos()) as i64
}

pub fn read_timer(runtime: &mut Runtime) -> f32 {
    ((get_frame_count(runtime) - runtime.library.timer_origin) as u16).into()
}

pub fn set_timer(runtime: &mut Runtime, count: i64) -> Result<()> {
    runtime.library.timer_origin =
        get_frame_count(runtime) - check_range::<i64>("TIMER", count, 0..=0xFFFF)?;
    Ok(())
}

/// SOUND. The period decreases linearly with `tone`: 89 is middle C, and 176 the C above.
pub fn play_tone(runtime: &mut Runtime, tone: i32, length: i32) -> Result<()> {
    let tone: u8 = check_range("a tone", tone, 1..=255)?;
    let length = 4 * FRAME_DURATION * check_range::<u32>("a duration", length, 1..=255)?;
    let tone = Tone::at_full_volume(45_520.0 / (263.0 - f32::from(tone)));
    sound::play_and_wait(runtime, Note { tone, length, gap: Duration::ZERO });
    Ok(())
}
