//! Keyboard navigation within the menu bar and an open menu.

use crossterm::event::KeyCode;

use crate::editor::commands::MENUS;
use crate::editor::config::Key;
use crate::editor::model::{Command, OpenMenu};
use crate::editor::widgets::access_letter;

impl OpenMenu {
    pub const BAR: Self = Self { menu: 0, row: None };

    pub fn dropped(menu: usize) -> Self {
        Self { menu, row: Some(0) }
    }

    /// The menu whose access letter this is.
    pub fn by_letter(letter: char) -> Option<Self> {
        let letter = Some(letter.to_ascii_lowercase());
        MENUS.iter().position(|menu| access_letter(menu.title) == letter).map(Self::dropped)
    }

    pub fn command(self) -> Option<&'static Command> {
        MENUS[self.menu].rows()[self.row?]
    }

    /// Moves as the key says, and returns the command that it chooses, if any.
    pub fn handle_key(&mut self, key: Key) -> Option<&'static Command> {
        let rows = MENUS[self.menu].rows();
        let sideways =
            |step| Self { menu: (self.menu + step) % MENUS.len(), row: self.row.and(Some(0)) };
        let onward = |row: usize, step: usize| {
            (1..).map(|n| (row + n * step) % rows.len()).find(|&row| rows[row].is_some())
        };
        let item = |letter: char| {
            let letter = Some(letter.to_ascii_lowercase());
            rows.iter().flatten().copied().find(|command| access_letter(command.title) == letter)
        };
        match (key.code, self.row) {
            (KeyCode::Left, _) => *self = sideways(MENUS.len() - 1),
            (KeyCode::Right | KeyCode::Tab, _) => *self = sideways(1),
            (KeyCode::Up | KeyCode::Down | KeyCode::Enter, None) | (KeyCode::Home, _) => {
                self.row = Some(0)
            }
            (KeyCode::End, _) => self.row = Some(rows.len() - 1),
            (KeyCode::Up, Some(row)) => self.row = onward(row, rows.len() - 1),
            (KeyCode::Down, Some(row)) => self.row = onward(row, 1),
            (KeyCode::Enter, Some(_)) => return self.command(),
            // Alt may still be held, as it often is for Alt+F, X.
            (KeyCode::Char(letter), Some(_)) if item(letter).is_some() => return item(letter),
            (KeyCode::Char(letter), row) if row.is_none() || key.with_alt().is_some() => {
                *self = Self::by_letter(letter).unwrap_or(*self);
            }
            _ => {}
        }
        None
    }
}
