//! The PC keyboard's scan codes, and their translation by the BIOS.

use terminput::{KeyCode, KeyModifiers, ModifierDirection, ModifierKeyCode};

pub const CONTROL: u8 = 29;
pub const LEFT_SHIFT: u8 = 42;
pub const RIGHT_SHIFT: u8 = 54;
pub const ALT: u8 = 56;
pub const CAPS_LOCK: u8 = 58;
pub const NUM_LOCK: u8 = 69;
pub const SCROLL_LOCK: u8 = 70;

/// The rows of a US keyboard: the first key's scan code, the characters, and those with Shift.
const ROWS: [(u8, &str, &str); 5] = [
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (57, " ", ""),
];

/// The make code at port 60h; 0 for a key that the PC lacks.
pub fn get_scan_code(code: KeyCode) -> u8 {
    match code {
        KeyCode::Char(character) => {
            let find = |&(first, plain, shifted): &(u8, &str, &str)| {
                Some(first + plain.find(character).or(shifted.find(character))? as u8)
            };
            ROWS.iter().find_map(find).unwrap_or(0)
        }
        KeyCode::Esc => 1,
        KeyCode::Backspace => 14,
        KeyCode::Tab => 15,
        KeyCode::Enter => 28,
        KeyCode::F(number @ 1..=10) => 58 + number,
        KeyCode::F(number @ 11..=12) => 76 + number,
        KeyCode::Home => 71,
        KeyCode::Up => 72,
        KeyCode::PageUp => 73,
        KeyCode::Left => 75,
        KeyCode::KeypadBegin => 76,
        KeyCode::Right => 77,
        KeyCode::End => 79,
        KeyCode::Down => 80,
        KeyCode::PageDown => 81,
        KeyCode::Insert => 82,
        KeyCode::Delete => 83,
        KeyCode::CapsLock => CAPS_LOCK,
        KeyCode::NumLock => NUM_LOCK,
        KeyCode::ScrollLock => SCROLL_LOCK,
        KeyCode::Modifier(ModifierKeyCode::Shift, ModifierDirection::Right) => RIGHT_SHIFT,
        KeyCode::Modifier(ModifierKeyCode::Shift, _) => LEFT_SHIFT,
        KeyCode::Modifier(ModifierKeyCode::Control, _) => CONTROL,
        KeyCode::Modifier(ModifierKeyCode::Alt, _) => ALT,
        _ => 0,
    }
}

/// What a key adds to the keyboard buffer.
#[derive(Debug, PartialEq, Eq)]
pub enum Translation {
    Character(char),
    /// The code that follows CHR$(0).
    Extended(u8),
    Nothing,
}

pub fn translate_key(code: KeyCode, modifiers: KeyModifiers, scan: u8) -> Translation {
    use Translation::{Character, Extended, Nothing};
    let held = [KeyModifiers::SHIFT, KeyModifiers::CTRL, KeyModifiers::ALT];
    let [shift, control, alt] = held.map(|modifier| modifiers.contains(modifier));
    let level = if alt {
        3
    } else if control {
        2
    } else {
        shift.into()
    };
    match code {
        KeyCode::F(1..=10) => Extended(scan + [0, 25, 35, 45][level]),
        KeyCode::F(11..=12) => Extended(scan + [46, 48, 50, 52][level]),
        KeyCode::Char(' ') => Character(' '),
        KeyCode::Char(_) if alt && (2..=13).contains(&scan) => Extended(scan + 118),
        KeyCode::Char(_) if alt && scan != 0 => Extended(scan),
        KeyCode::Char(character) if control => translate_control_key(character),
        KeyCode::Char(character) => Character(character),
        KeyCode::Esc => Character('\x1B'),
        KeyCode::Enter => Character(if control { '\n' } else { '\r' }),
        KeyCode::Backspace => Character(if control { '\x7F' } else { '\x08' }),
        KeyCode::Tab if shift => Extended(scan),
        KeyCode::Tab => Character('\t'),
        _ if !(71..=83).contains(&scan) => Nothing,
        _ if alt => Extended(scan + 80),
        _ if control => Extended(KEYPAD_WITH_CONTROL[usize::from(scan - 71)]),
        _ => Extended(scan),
    }
}

/// From Home (71) to Delete (83).
const KEYPAD_WITH_CONTROL: [u8; 13] =
    [119, 141, 132, 142, 115, 143, 116, 144, 117, 145, 118, 146, 147];

fn translate_control_key(character: char) -> Translation {
    match character.to_ascii_uppercase() {
        letter @ 'A'..='_' => Translation::Character((letter as u8 & 0x1F).into()),
        // A terminal sends the last four control codes as Ctrl+4 to Ctrl+7.
        digit @ '4'..='7' => Translation::Character((digit as u8 - b'4' + 0x1C).into()),
        '-' => Translation::Character('\x1F'),
        '2' | '@' => Translation::Extended(3),
        _ => Translation::Nothing,
    }
}

#[cfg(test)]
mod tests {
    use super::Translation::{Character, Extended};
    use super::*;

    #[test]
    fn keys_have_the_codes_that_the_bios_gives() {
        let (none, shift) = (KeyModifiers::NONE, KeyModifiers::SHIFT);
        let (control, alt) = (KeyModifiers::CTRL, KeyModifiers::ALT);
        for (code, modifiers, expected) in [
            (KeyCode::Up, none, Extended(72)),
            (KeyCode::Left, control, Extended(115)),
            (KeyCode::PageUp, control, Extended(132)),
            (KeyCode::F(1), none, Extended(59)),
            (KeyCode::F(1), shift, Extended(84)),
            (KeyCode::F(10), alt, Extended(113)),
            (KeyCode::F(12), none, Extended(134)),
            (KeyCode::Tab, shift, Extended(15)),
            (KeyCode::Char('x'), alt, Extended(45)),
            (KeyCode::Char('1'), alt, Extended(120)),
            (KeyCode::Char('a'), control, Character('\x01')),
            (KeyCode::Enter, none, Character('\r')),
            (KeyCode::CapsLock, none, Translation::Nothing),
        ] {
            assert_eq!(translate_key(code, modifiers, get_scan_code(code)), expected, "{code:?}");
        }
    }
}
