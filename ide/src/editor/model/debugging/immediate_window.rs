//! The input field of the Immediate window, and its history of lines and results.

use crossterm::event::KeyCode;

use crate::debugger::Row;
use crate::editor::config::Key;
use crate::editor::widgets::Field;

/// How many lines are kept.
const MAX_HISTORY_LINES: usize = 500;

pub enum ImmediateResult {
    /// Of a line that is an expression.
    Value(Row),
    Error(String),
}

pub struct HistoryEntry {
    pub line: String,
    pub answer: Option<ImmediateResult>,
}

#[derive(Default)]
pub struct Immediate {
    pub field: Field,
    /// The latest last.
    pub history: Vec<HistoryEntry>,
    /// The line of the history that is in the field, and what was being typed before.
    recalled: Option<(usize, Field)>,
}

impl Immediate {
    /// Moves the field's line to the history. Returns whether there was one.
    pub fn enter(&mut self) -> bool {
        let line = std::mem::take(&mut self.field).text().trim().to_owned();
        self.recalled = None;
        if line.is_empty() {
            return false;
        }
        self.history.drain(..(self.history.len() + 1).saturating_sub(MAX_HISTORY_LINES));
        self.history.push(HistoryEntry { line, answer: None });
        true
    }

    pub fn last_line(&self) -> &str {
        self.history.last().map_or("", |last| &last.line)
    }

    pub fn answer(&mut self, answer: Option<ImmediateResult>) {
        if let Some(last) = self.history.last_mut() {
            last.answer = answer;
        }
    }

    /// Returns whether it consumed `key`.
    pub fn handle_key(&mut self, key: Key) -> bool {
        match key.plain() {
            Some(KeyCode::Up) => self.recall(true),
            Some(KeyCode::Down) => self.recall(false),
            _ => return self.field.handle_key(key),
        }
        true
    }

    /// Puts the next line of the history that differs from the field's into the field.
    pub fn recall(&mut self, earlier: bool) {
        let count = self.history.len();
        let (at, draft) = self.recalled.take().unwrap_or_else(|| (count, self.field.clone()));
        let differs = |&index: &usize| self.history[index].line != self.field.text();
        let next = match earlier {
            true => (0..at).rfind(differs).or((at < count).then_some(at)),
            false => (at + 1..count).find(differs),
        };
        match next {
            Some(index) => {
                self.field = Field::default();
                self.field.insert(&self.history[index].line);
                self.recalled = Some((index, draft));
            }
            None => self.field = draft,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrows_go_through_the_history_and_back_to_the_draft() {
        let mut window = Immediate::default();
        for line in ["one", "two", "two", " "] {
            window.field.insert(line);
            window.enter();
        }
        window.field.insert("draft");
        let seen = [true, true, true, false, false, false].map(|earlier| {
            window.recall(earlier);
            window.field.text().to_owned()
        });
        assert_eq!(seen, ["two", "one", "one", "two", "draft", "draft"]);
    }
}
