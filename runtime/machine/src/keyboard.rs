//! The keyboard: the buffer that INKEY$ reads, the codes at port 60h and the shift state.
//!
//! Most terminals never report a release. A tapped key counts as held until its repeat would have
//! begun, and then until it stops repeating.

use std::collections::VecDeque;
use std::time::Duration;

use crate::charset::Charset;
use crate::input::{Key, KeyModifiers, Stroke};
use crate::keys;
use crate::keys::Translation;

/// Large enough for a paste. Auto-repeat fills no more than the PC's own buffer.
const MAX_KEYS: usize = 1 << 16;
const MAX_REPEATS: usize = 15;
const MAX_MACRO: usize = 15;
/// Longer than the gap between a terminal's repeats.
const TAP_RELEASE_DELAY: Duration = Duration::from_millis(120);
/// Longer than the usual desktops wait before the first repeat, which is 250 to 660 ms.
const MAX_REPEAT_DELAY: Duration = Duration::from_millis(700);
/// Shorter than the gap between two presses by hand.
const MAX_REPEAT_INTERVAL: Duration = Duration::from_millis(55);
/// Added to a repeat delay that has been measured.
const REPEAT_DELAY_MARGIN: Duration = Duration::from_millis(60);
/// How long a code stays at the port when another is waiting, so that a game sees each.
const PORT_HOLD_TIME: Duration = Duration::from_millis(15);
/// A program that has not read the port for this long misses codes, as it would on a PC.
const PORT_READ_TIMEOUT: Duration = Duration::from_millis(250);
const MAX_CODES: usize = 16;
const RELEASED: u8 = 0x80;

/// The bits of the shift state, at 0:417h.
const SHIFTS: u8 = 0x03;
const CONTROL: u8 = 0x04;
const ALT: u8 = 0x08;
const LOCKS: u8 = 0xF0;

/// The numbers that KEY and ON KEY give to F1 to F12.
pub const FUNCTION_KEYS: [u8; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 30, 31];
pub const FIRST_DEFINED_KEY: u8 = 15;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keystroke {
    /// What INKEY$ gives: a character, or CHR$(0) and a code.
    pub text: Vec<u8>,
    pub scan: u8,
}

#[derive(Clone, Copy, Debug)]
struct Tap {
    scan: u8,
    time: Duration,
    release_time: Duration,
    /// The time since the tap before, if the key was still held.
    gap: Option<Duration>,
}

#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    pub buffer: VecDeque<Keystroke>,
    /// Counts keys as they are pressed, so that SLEEP can detect a new one.
    pub press_count: u64,
    /// What F1 to F12 type.
    macros: [Vec<u8>; 12],
    /// The shift state and scan code of the keys that traps 15 to 25 watch.
    user_trap_keys: [(u8, u8); 11],
    shift_state: u8,
    /// The key that was tapped last, while it counts as held.
    tapped: Option<Tap>,
    /// How long a first tap counts as held, if that is known to be less than `MAX_REPEAT_DELAY`.
    repeat_delay: Option<Duration>,
    port: u8,
    port_changed: Duration,
    port_read_deadline: Duration,
    port_queue: VecDeque<u8>,
}

impl Keyboard {
    /// Updates the port's queue and the shift state.
    pub(super) fn record_stroke(&mut self, key: Key, scan: u8, stroke: Stroke, now: Duration) {
        let down = stroke != Stroke::Up;
        self.press_count += u64::from(down);
        if let Some(other) = self.tapped.take_if(|tap| tap.scan != scan || tap.release_time < now) {
            self.queue_scan_code(other.scan | RELEASED, other.release_time.min(now));
        }
        let previous = self.tapped.take();
        if stroke == Stroke::Tap {
            self.record_tap(scan, previous, now);
        }
        self.queue_scan_code(if down { scan } else { scan | RELEASED }, now);
        self.shift_state = next_shift_state(self.shift_state, key.modifiers, scan, down);
    }

    /// `previous` is the last tap of the same key, if it is still held. A long gap and then a short
    /// one are the start of a repeat, which measures the desktop's delay.
    fn record_tap(&mut self, scan: u8, previous: Option<Tap>, now: Duration) {
        let gap = previous.map(|previous| now.saturating_sub(previous.time));
        if let Some(delay) = previous.and_then(|previous| previous.gap)
            && delay > TAP_RELEASE_DELAY
            && gap < Some(MAX_REPEAT_INTERVAL)
        {
            self.repeat_delay = self.repeat_delay.max(Some(delay + REPEAT_DELAY_MARGIN));
        }
        let hold_time = match gap {
            Some(_) => TAP_RELEASE_DELAY,
            None => self.repeat_delay.unwrap_or(MAX_REPEAT_DELAY),
        };
        self.tapped = Some(Tap { scan, time: now, release_time: now + hold_time, gap });
    }

    /// For scripted keys, which are tapped and never held.
    pub fn disable_repeat(&mut self) {
        self.repeat_delay = Some(TAP_RELEASE_DELAY);
    }

    /// Whether the key with the code `scan` was tapped, and counts as held at `now`.
    pub fn is_tap_held(&self, scan: u8, now: Duration) -> bool {
        self.tapped.is_some_and(|tap| tap.scan == scan && now < tap.release_time)
    }

    fn queue_scan_code(&mut self, code: u8, when: Duration) {
        if code & !RELEASED == 0 || code == *self.port_queue.back().unwrap_or(&self.port) {
            return;
        }
        if when >= self.port_read_deadline || self.port_queue.len() == MAX_CODES {
            self.port_queue.clear();
        }
        self.port_queue.push_back(code);
    }

    fn release_tapped_key(&mut self, now: Duration) {
        if let Some(tap) = self.tapped.take_if(|tap| tap.release_time <= now) {
            self.queue_scan_code(tap.scan | RELEASED, tap.release_time);
            self.shift_state &= LOCKS;
        }
    }

    /// Port 60h: the last key to go down, or with 128 added, to come up.
    pub fn port(&mut self, now: Duration) -> u8 {
        self.release_tapped_key(now);
        self.port_read_deadline = now + PORT_READ_TIMEOUT;
        if now >= self.port_changed + PORT_HOLD_TIME
            && let Some(code) = self.port_queue.pop_front()
        {
            (self.port, self.port_changed) = (code, now);
        }
        self.port
    }

    pub fn clear_port_queue(&mut self) {
        self.port_queue.clear();
    }

    /// Whether a program that polls the port has yet to read the last key's release.
    pub fn is_port_busy(&self, now: Duration) -> bool {
        now < self.port_read_deadline && (self.tapped.is_some() || !self.port_queue.is_empty())
    }

    pub fn shift_state(&mut self, now: Duration) -> u8 {
        self.release_tapped_key(now);
        self.shift_state
    }

    /// Programs turn Caps Lock on this way, and then compare keys with capitals only.
    pub fn set_shift_state(&mut self, state: u8) {
        self.shift_state = state;
    }

    /// Translates `key` and appends the result to the buffer.
    pub(super) fn buffer_key(&mut self, key: Key, scan: u8, charset: Charset) {
        match keys::translate_key(key.code, key.modifiers, scan) {
            Translation::Nothing => {}
            Translation::Character(character) => {
                let caps_lock = self.shift_state & lock_bit(keys::CAPS_LOCK) != 0;
                let character = if caps_lock { character.to_ascii_uppercase() } else { character };
                self.push(&charset.encode_character(character), scan);
            }
            Translation::Extended(code) => match self.find_macro(code) {
                Some(text) => text.iter().for_each(|&byte| self.push(&[byte], 0)),
                None if self.count_repeats(code) < MAX_REPEATS => self.push(&[0, code], code),
                None => {}
            },
        }
    }

    pub fn push(&mut self, text: &[u8], scan: u8) {
        if !text.is_empty() && self.buffer.len() < MAX_KEYS {
            self.buffer.push_back(Keystroke { text: text.to_vec(), scan });
        }
    }

    fn count_repeats(&self, code: u8) -> usize {
        self.buffer.iter().rev().take_while(|key| key.text == [0, code]).count()
    }

    fn find_macro(&self, code: u8) -> Option<Vec<u8>> {
        let index = match code {
            59..=68 => code - 59,
            133..=134 => code - 123,
            _ => return None,
        };
        Some(self.macros[usize::from(index)].clone()).filter(|text| !text.is_empty())
    }

    pub fn macros(&self) -> &[Vec<u8>; 12] {
        &self.macros
    }

    /// Gives F1 to F10 the commands that they type in GW-BASIC.
    pub(super) fn define_commands(&mut self) {
        let commands =
            "LIST |RUN\r|LOAD\"|SAVE\"|CONT\r|,\"LPT1:\"\r|TRON\r|TROFF\r|KEY |SCREEN 0,0,0\r";
        self.macros.iter_mut().zip(commands.split('|')).for_each(|(to, text)| *to = text.into());
    }

    /// `KEY number, text`, or `None` if there is no such key or the text defines none.
    pub fn define_key(&mut self, number: u8, text: &[u8]) -> Option<()> {
        if let Some(index) = FUNCTION_KEYS.iter().position(|&key| key == number) {
            self.macros[index] = text[..text.len().min(MAX_MACRO)].to_vec();
        } else {
            let key =
                self.user_trap_keys.get_mut(usize::from(number.checked_sub(FIRST_DEFINED_KEY)?))?;
            *key = <[u8; 2]>::try_from(text).ok()?.into();
        }
        Some(())
    }

    /// The ON KEY numbers that match the key that has just been pressed. The lock keys are left out
    /// of the comparison, since a terminal does not report them.
    pub(super) fn trap_numbers(&self, scan: u8) -> impl Iterator<Item = u8> + use<> {
        let held = |state: u8| (state & SHIFTS != 0, state & (CONTROL | ALT));
        let now_held = held(self.shift_state);
        let fixed = match scan {
            59..=68 => Some(scan - 58),
            87..=88 => Some(scan - 57),
            _ => [72, 75, 77, 80].iter().position(|&arrow| arrow == scan).map(|at| 11 + at as u8),
        };
        let defined =
            (FIRST_DEFINED_KEY..).zip(self.user_trap_keys).filter(move |&(_, (state, code))| {
                code != 0 && code == scan && held(state) == now_held
            });
        fixed.into_iter().chain(defined.map(|(number, _)| number))
    }
}

fn lock_bit(scan: u8) -> u8 {
    match scan {
        keys::SCROLL_LOCK => 0x10,
        keys::NUM_LOCK => 0x20,
        keys::CAPS_LOCK => 0x40,
        _ => 0,
    }
}

/// A modifier key's own stroke sets its bit; any other key reports the state of all modifiers.
fn next_shift_state(state: u8, modifiers: KeyModifiers, scan: u8, down: bool) -> u8 {
    let own_bit = match scan {
        keys::RIGHT_SHIFT => 0x01,
        keys::LEFT_SHIFT => 0x02,
        keys::CONTROL => CONTROL,
        keys::ALT => ALT,
        _ => 0,
    };
    if own_bit != 0 {
        return if down { state | own_bit } else { state & !own_bit };
    }
    let either_shift = if state & SHIFTS == 0 { 0x02 } else { state & SHIFTS };
    let bit = |modifier, bit| if modifiers.contains(modifier) { bit } else { 0 };
    let locks = (state & LOCKS) ^ if down { lock_bit(scan) } else { 0 };
    locks
        | bit(KeyModifiers::SHIFT, either_shift)
        | bit(KeyModifiers::CTRL, CONTROL)
        | bit(KeyModifiers::ALT, ALT)
}

#[cfg(test)]
mod tests {
    use qbide_abi::manifest::Manifest;

    use super::*;
    use crate::Machine;
    use crate::input::{KeyCode, ModifierDirection, ModifierKeyCode};

    fn time_at(milliseconds: u64) -> Duration {
        Duration::from_secs(1) + Duration::from_millis(milliseconds)
    }

    fn make_keyboard(strokes: &[(KeyCode, Stroke, u64)]) -> Keyboard {
        let mut machine = Machine::new(&Manifest::default());
        machine.keyboard.define_key(2, b"run\r").unwrap();
        machine.keyboard.port(time_at(0));
        for &(code, stroke, time) in strokes {
            machine.handle_key(code.into(), stroke, time_at(time));
        }
        machine.keyboard
    }

    fn get_buffered_text(keyboard: &Keyboard) -> Vec<u8> {
        keyboard.buffer.iter().flat_map(|key| key.text.clone()).collect()
    }

    #[test]
    fn a_tapped_key_comes_up_when_it_stops_repeating() {
        let mut keyboard =
            make_keyboard(&[(KeyCode::Up, Stroke::Tap, 0), (KeyCode::Up, Stroke::Tap, 90)]);
        assert_eq!([100, 200, 220].map(|time| keyboard.port(time_at(time))), [72, 72, 200]);
    }

    #[test]
    fn a_tapped_key_is_held_until_its_repeat_would_have_begun() {
        let mut keyboard = make_keyboard(&[(KeyCode::Up, Stroke::Tap, 0)]);
        assert_eq!(
            [200, 440, 660, 710].map(|time| keyboard.port(time_at(time))),
            [72, 72, 72, 200]
        );
    }

    #[test]
    fn a_measured_repeat_delay_shortens_later_taps() {
        let keyboard =
            make_keyboard(&[0, 250, 280, 2000].map(|time| (KeyCode::Up, Stroke::Tap, time)));
        assert_eq!([2300, 2320].map(|time| keyboard.is_tap_held(72, time_at(time))), [true, false]);
    }

    #[test]
    fn the_port_shows_each_code_of_a_quick_press() {
        let mut keyboard =
            make_keyboard(&[(KeyCode::Esc, Stroke::Down, 0), (KeyCode::Esc, Stroke::Up, 1)]);
        assert_eq!([2, 3, 30].map(|time| keyboard.port(time_at(time))), [1, 1, 129]);
        assert_eq!(get_buffered_text(&keyboard), b"\x1B");
    }

    #[test]
    fn a_function_key_types_its_macro() {
        let keys = [KeyCode::F(1), KeyCode::F(2)].map(|code| (code, Stroke::Tap, 0));
        assert_eq!(get_buffered_text(&make_keyboard(&keys)), b"\0;run\r");
    }

    #[test]
    fn auto_repeat_is_bounded() {
        assert_eq!(
            make_keyboard(&[(KeyCode::Left, Stroke::Tap, 0); 100]).buffer.len(),
            MAX_REPEATS
        );
    }

    #[test]
    fn shift_keys_show_in_the_shift_state() {
        let shift = KeyCode::Modifier(ModifierKeyCode::Shift, ModifierDirection::Right);
        assert_eq!(make_keyboard(&[(shift, Stroke::Down, 0)]).shift_state(time_at(900)), 1);
        assert_eq!(
            make_keyboard(&[(shift, Stroke::Down, 0), (shift, Stroke::Up, 5)])
                .shift_state(time_at(9)),
            0
        );
    }
}
