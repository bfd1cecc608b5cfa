//! The codes of `_KEYHIT` and `_KEYDOWN`, and the keys that are held.

use super::{Devices, push_bounded};
use crate::charset::Charset;
use crate::input::{Key, KeyCode, KeyModifiers, ModifierDirection, ModifierKeyCode, Stroke};

/// Added to the code point of a character that the code page lacks.
const UNICODE_FLAG: i32 = 1 << 30;
const PAUSE: i32 = 100_019;
const NUM_LOCK: i32 = 100_300;
const CAPS_LOCK: i32 = 100_301;
const SCROLL_LOCK: i32 = 100_302;
/// The code of each left modifier key. That of the right one is one less.
const MODIFIERS: [(ModifierKeyCode, KeyModifiers, i32); 4] = [
    (ModifierKeyCode::Shift, KeyModifiers::SHIFT, 100_304),
    (ModifierKeyCode::Control, KeyModifiers::CTRL, 100_306),
    (ModifierKeyCode::Alt, KeyModifiers::ALT, 100_308),
    (ModifierKeyCode::Super, KeyModifiers::SUPER, 100_310),
];
/// F11 has this extended code, and not its scan code.
const F11_CODE: i32 = 133;

#[derive(Clone, Copy)]
pub(super) struct HeldKey {
    key: Key,
    code: i32,
    /// No release will be reported.
    is_tapped: bool,
}

impl HeldKey {
    /// Whether `other` is the same physical key, although Shift may have changed its character.
    fn is_same_key(self, other: Key) -> bool {
        let are_characters =
            matches!((self.key.code, other.code), (KeyCode::Char(_), KeyCode::Char(_)));
        self.key.code == other.code
            || (are_characters && other.scan_code != 0 && self.key.scan_code == other.scan_code)
    }

    /// A terminal that reports no releases reports modifiers only with another key.
    fn implies_modifier(self, code: i32) -> bool {
        self.is_tapped
            && MODIFIERS.iter().any(|it| it.2 == code && self.key.modifiers.contains(it.1))
    }
}

impl Devices {
    pub fn handle_key(&mut self, key: Key, stroke: Stroke, charset: Charset) {
        if stroke == Stroke::Up {
            return self.release_keys(|held| held.is_same_key(key));
        }
        let Some(code) = get_code(key, charset) else { return };
        // A key that repeats with another character is held as that one.
        self.release_keys(|held| held.is_same_key(key) && held.code != code);
        self.held_keys.retain(|held| held.code != code);
        self.held_keys.push(HeldKey { key, code, is_tapped: stroke == Stroke::Tap });
        self.queue_key(key, code, true);
    }

    fn queue_key(&mut self, key: Key, code: i32, is_down: bool) {
        let sign = if is_down { 1 } else { -1 };
        push_bounded(&mut self.key_hits, sign * code);
        if key.scan_code != 0 {
            push_bounded(&mut self.scan_codes, sign * i32::from(key.scan_code));
            self.controllers.set_key(key, is_down);
        }
    }

    fn release_keys(&mut self, mut predicate: impl FnMut(HeldKey) -> bool) {
        while let Some(index) = self.held_keys.iter().position(|&held| predicate(held)) {
            let HeldKey { key, code, .. } = self.held_keys.remove(index);
            self.queue_key(key, code, false);
        }
    }

    pub fn release_all_keys(&mut self) {
        self.release_keys(|_| true);
    }

    /// Whether a key is held whose release has to be guessed.
    #[inline]
    pub fn has_tapped_key(&self) -> bool {
        self.held_keys.iter().any(|held| held.is_tapped)
    }

    /// Releases each such key for whose scan code `is_held` is false.
    pub fn release_tapped_keys(&mut self, mut is_held: impl FnMut(u8) -> bool) {
        self.release_keys(|held| held.is_tapped && !is_held(held.key.scan_code));
    }

    /// `_KEYDOWN`
    #[inline]
    pub fn is_key_down(&self, code: i32) -> bool {
        self.held_keys.iter().any(|held| held.code == code || held.implies_modifier(code))
    }
}

/// `None` for a key that QB64 does not report.
fn get_code(key: Key, charset: Charset) -> Option<i32> {
    Some(match key.code {
        KeyCode::Char(character) => {
            charset.encode(character).map_or(character as i32 | UNICODE_FLAG, i32::from)
        }
        KeyCode::Backspace => 8,
        KeyCode::Tab => 9,
        KeyCode::Enter => 13,
        KeyCode::Esc => 27,
        KeyCode::F(number @ 11..=12) => (F11_CODE + i32::from(number - 11)) << 8,
        KeyCode::Pause => PAUSE,
        KeyCode::NumLock => NUM_LOCK,
        KeyCode::CapsLock => CAPS_LOCK,
        KeyCode::ScrollLock => SCROLL_LOCK,
        KeyCode::Modifier(modifier, side) => {
            let left = MODIFIERS.iter().find(|row| row.0 == modifier)?.2;
            left - i32::from(side == ModifierDirection::Right)
        }
        _ if key.scan_code == 0 => return None,
        _ => i32::from(key.scan_code) << 8,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_devices(strokes: &[(KeyCode, Stroke)]) -> Devices {
        let mut devices = Devices::default();
        for &(code, stroke) in strokes {
            devices.handle_key(code.into(), stroke, Charset::default());
        }
        devices
    }

    #[test]
    fn keys_have_the_codes_of_qb64() {
        let right_control = KeyCode::Modifier(ModifierKeyCode::Control, ModifierDirection::Right);
        let codes = [
            KeyCode::Up,
            KeyCode::F(1),
            KeyCode::F(12),
            right_control,
            KeyCode::Char('é'),
            KeyCode::Char('€'),
        ];
        let devices = make_devices(&codes.map(|code| (code, Stroke::Down)));
        assert_eq!(devices.key_hits, [18432, 15104, 34304, 100_305, 130, 0x4000_20AC]);
    }

    #[test]
    fn a_release_with_shift_ends_the_press_without_it() {
        let strokes = [(KeyCode::Char('a'), Stroke::Down), (KeyCode::Char('A'), Stroke::Up)];
        let devices = make_devices(&strokes);
        assert!(!devices.is_key_down(97));
        assert_eq!(devices.key_hits, [97, -97]);
    }

    #[test]
    fn a_tapped_shortcut_holds_its_modifier_until_it_is_released() {
        let mut devices = Devices::default();
        devices.handle_key(
            Key::new(KeyCode::Char('s'), KeyModifiers::CTRL),
            Stroke::Tap,
            Charset::default(),
        );
        assert!(devices.is_key_down(115) && devices.is_key_down(100_306));
        devices.release_tapped_keys(|_| false);
        assert!(!devices.is_key_down(115) && !devices.is_key_down(100_306));
    }
}
