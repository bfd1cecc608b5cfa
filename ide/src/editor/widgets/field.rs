//! One line of text that can be edited.

use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};

use super::Canvas;
use crate::editor::config::{Key, Role};
use crate::editor::text::{cells, motion};

#[derive(Clone, Default)]
pub struct Field {
    text: String,
    cursor: usize,
    /// All of it is selected, so typing replaces it.
    selected: bool,
}

impl Field {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), cursor: text.len(), selected: true }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn select_all(&mut self) {
        (self.cursor, self.selected) = (self.text.len(), true);
    }

    /// Takes the first line of `text`.
    pub fn insert(&mut self, text: &str) {
        let text = text.split(['\r', '\n']).next().unwrap_or_default();
        self.erase(self.cursor);
        self.text.insert_str(self.cursor, text);
        self.cursor += text.len();
    }

    /// Erases the selection, or else from the cursor to `other`.
    fn erase(&mut self, other: usize) {
        let range = if self.selected {
            0..self.text.len()
        } else {
            other.min(self.cursor)..other.max(self.cursor)
        };
        self.go_to(range.start);
        self.text.replace_range(range, "");
    }

    fn go_to(&mut self, column: usize) {
        (self.cursor, self.selected) = (column, false);
    }

    /// Returns whether it consumed `key`.
    pub fn handle_key(&mut self, key: Key) -> bool {
        let (back, forward) = match key.control() {
            true => (
                motion::word_start(&self.text, self.cursor),
                motion::next_word_start(&self.text, self.cursor),
            ),
            false => {
                (motion::previous(&self.text, self.cursor), motion::next(&self.text, self.cursor))
            }
        };
        match key.code {
            KeyCode::Char(c) if key.typed().is_some() => self.insert(c.encode_utf8(&mut [0; 4])),
            KeyCode::Char('a') if key.control() => self.select_all(),
            KeyCode::Left => self.go_to(back),
            KeyCode::Right => self.go_to(forward),
            KeyCode::Home => self.go_to(0),
            KeyCode::End => self.go_to(self.text.len()),
            KeyCode::Backspace => self.erase(back),
            KeyCode::Delete => self.erase(forward),
            _ => return false,
        }
        true
    }

    /// The first cell in view: text scrolls just enough to show the cursor.
    fn first_cell(&self, area: Rect) -> usize {
        (cells::cell_of(&self.text, self.cursor, 1) + 1).saturating_sub(area.width.max(1).into())
    }

    pub fn click(&mut self, area: Rect, x: u16) {
        let cell = self.first_cell(area) + usize::from(x.saturating_sub(area.x));
        self.go_to(cells::column_at(&self.text, cell, 1));
    }

    /// Selected text gets the second role.
    pub fn draw<T>(&self, canvas: &mut Canvas<T>, area: Rect, roles: [Role; 2], focused: bool) {
        let first = cells::column_at(&self.text, self.first_cell(area), 1);
        canvas.text(area, &self.text[first..], roles[usize::from(focused && self.selected)]);
        if focused && !area.is_empty() {
            let x = cells::width(&self.text[first..self.cursor]) as u16;
            canvas.cursor = Some(Position::new(area.x + x, area.y));
        }
    }
}
