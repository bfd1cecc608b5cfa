//! One key with its modifiers, in a single form however the terminal reported it.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

const MODIFIERS: [(&str, KeyModifiers); 3] =
    [("Ctrl", KeyModifiers::CONTROL), ("Alt", KeyModifiers::ALT), ("Shift", KeyModifiers::SHIFT)];

/// The first name of a key is the one shown.
const NAMES: &[(&str, KeyCode)] = &[
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PgUp", KeyCode::PageUp),
    ("PageUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("PageDown", KeyCode::PageDown),
    ("Ins", KeyCode::Insert),
    ("Insert", KeyCode::Insert),
    ("Del", KeyCode::Delete),
    ("Delete", KeyCode::Delete),
    ("Backspace", KeyCode::Backspace),
    ("Enter", KeyCode::Enter),
    ("Tab", KeyCode::Tab),
    ("Esc", KeyCode::Esc),
    ("Break", KeyCode::Pause),
    ("Space", KeyCode::Char(' ')),
    ("Plus", KeyCode::Char('+')),
    ("Minus", KeyCode::Char('-')),
];

impl Key {
    pub fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        let modifiers =
            modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT | KeyModifiers::SHIFT);
        let (shifted, unshifted) =
            (modifiers | KeyModifiers::SHIFT, modifiers - KeyModifiers::SHIFT);
        let (code, modifiers) = match code {
            KeyCode::BackTab => (KeyCode::Tab, shifted),
            KeyCode::Char(_) if unshifted.is_empty() => (code, unshifted),
            KeyCode::Char(c @ 'A'..='Z') => (KeyCode::Char(c.to_ascii_lowercase()), shifted),
            // A classic terminal sends one byte for Ctrl with either character of these pairs.
            KeyCode::Char('4') if modifiers == KeyModifiers::CONTROL => {
                (KeyCode::Char('\\'), modifiers)
            }
            KeyCode::Char('5') if modifiers == KeyModifiers::CONTROL => {
                (KeyCode::Char(']'), modifiers)
            }
            KeyCode::Char('7') if modifiers == KeyModifiers::CONTROL => {
                (KeyCode::Char('/'), modifiers)
            }
            _ => (code, modifiers),
        };
        Self { code, modifiers }
    }

    /// The character that this key types, if it types one.
    pub fn typed(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers.is_empty())
    }

    /// The letter held with Alt, in lower case.
    pub fn with_alt(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT)
    }

    pub fn shift(self) -> bool {
        self.modifiers.contains(KeyModifiers::SHIFT)
    }

    pub fn control(self) -> bool {
        self.modifiers.contains(KeyModifiers::CONTROL)
    }

    /// The key, if no modifier but Shift is held.
    pub fn plain(self) -> Option<KeyCode> {
        self.without_shift().modifiers.is_empty().then_some(self.code)
    }

    pub fn without_shift(self) -> Self {
        Self { modifiers: self.modifiers - KeyModifiers::SHIFT, ..self }
    }

    /// As the second key of a chord, where Ctrl may still be held and case does not matter.
    pub fn as_second(self) -> Self {
        match self.code {
            KeyCode::Char(c) => {
                Self::new(KeyCode::Char(c.to_ascii_lowercase()), KeyModifiers::NONE)
            }
            _ => self,
        }
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        Self::new(event.code, event.modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
            table
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(name))
                .map(|(_, value)| *value)
        }
        let parse = || {
            let mut parts = text.rsplit('+');
            let name = parts.next()?.to_lowercase();
            let function = name.strip_prefix('f').and_then(|number| number.parse().ok());
            let code = find(NAMES, &name)
                .or(function.filter(|number| (1..=24).contains(number)).map(KeyCode::F))
                .or(name.parse().ok().map(KeyCode::Char))?;
            let held = parts
                .try_fold(KeyModifiers::NONE, |held, part| Some(held | find(&MODIFIERS, part)?))?;
            Some(Self::new(code, held))
        };
        parse().ok_or_else(|| {
            format!("`{text}` is not a key; keys look like `ctrl+s`, `shift+f5`, `alt+pgup`")
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in MODIFIERS.iter().filter(|(_, modifier)| self.modifiers.contains(*modifier))
        {
            write!(f, "{name}+")?;
        }
        match (NAMES.iter().find(|(_, code)| *code == self.code), self.code) {
            (Some((name, _)), _) => f.write_str(name),
            (None, KeyCode::Char(c)) => write!(f, "{}", c.to_uppercase()),
            (None, other) => write!(f, "{other}"),
        }
    }
}
