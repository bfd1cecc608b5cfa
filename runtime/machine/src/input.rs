//! Input events, in the one form that the terminal, the window and the IDE all report.

use serde::{Deserialize, Serialize};
pub use terminput::{KeyCode, KeyModifiers, ModifierDirection, ModifierKeyCode};

use crate::keys;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Key {
        key: Key,
        stroke: Stroke,
    },
    /// The pointer, from 0 to 1 across and down the screen. Buttons: 1 left, 2 right, 4 middle.
    Mouse {
        x: f32,
        y: f32,
        buttons: u8,
    },
    /// Steps of the mouse's wheel. They are negative for left and up.
    Wheel {
        right: i8,
        down: i8,
    },
    /// The program's window has opened or changed.
    Window(WindowStatus),
    /// The user closed the program's window.
    Closed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WindowStatus {
    /// The window's identifier on the X server.
    pub handle: u32,
    pub position: (i32, i32),
    pub size: (usize, usize),
    /// How often the size has changed other than at the program's request.
    pub user_resize_count: u32,
    pub lacks_focus: bool,
    pub is_iconified: bool,
    /// Whether Caps Lock and Num Lock are on.
    pub locks: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    /// A character is as typed, with Shift and Caps Lock applied.
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
    /// The make code at port 60h; 0 if the PC has no such key.
    pub scan_code: u8,
}

impl Key {
    pub fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        Self { code, modifiers, scan_code: keys::get_scan_code(code) }
    }

    /// For a character that a US keyboard lacks, takes the scan code of `base_key`, the US key in
    /// the same position. A shortcut takes its character too: Ctrl+ы is Ctrl+S.
    pub fn with_base_key(self, base_key: char) -> Self {
        let base = Self::new(KeyCode::Char(base_key), self.modifiers);
        match self.code {
            KeyCode::Char(character) if character.is_ascii() => self,
            KeyCode::Char(_) if self.is_shortcut() => base,
            KeyCode::Char(_) => Self { code: self.code, ..base },
            _ => self,
        }
    }

    /// Whether Ctrl or Alt is held.
    pub fn is_shortcut(self) -> bool {
        self.modifiers.intersects(KeyModifiers::CTRL | KeyModifiers::ALT)
    }
}

impl From<KeyCode> for Key {
    fn from(code: KeyCode) -> Self {
        Self::new(code, KeyModifiers::NONE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    /// Pressed or repeating; an `Up` will follow.
    Down,
    Up,
    /// Pressed, on a terminal that never reports releases.
    Tap,
}
