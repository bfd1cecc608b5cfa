//! The type of a named action. The table of them is in `commands`.

use crate::editor::model::Editor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It works from any window.
    Global,
    /// It works on the editor's text, so it gives the editor the focus.
    Text,
    /// It moves the editor's cursor, and selects if Shift is held.
    Motion,
}

pub struct Command {
    pub id: &'static str,
    /// `&` precedes the access letter.
    pub title: &'static str,
    /// One line for the status line and the palette.
    pub about: &'static str,
    pub kind: Kind,
    pub run: fn(&mut Editor),
    pub enabled: fn(&Editor) -> bool,
    /// Whether its menu item has a bullet.
    pub is_on: fn(&Editor) -> bool,
}

impl Command {
    pub const fn when(self, enabled: fn(&Editor) -> bool) -> Self {
        Self { enabled, ..self }
    }

    pub const fn on_if(self, is_on: fn(&Editor) -> bool) -> Self {
        Self { is_on, ..self }
    }
}

impl Editor {
    pub fn execute(&mut self, command: &Command) {
        if command.kind != Kind::Global {
            self.focus_editor();
        }
        if (command.enabled)(self) {
            (command.run)(self);
        }
    }
}
