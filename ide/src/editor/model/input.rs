//! The state of the keyboard, the mouse and the clipboard, and input that waits for a command.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use crossterm::event::Event as Input;
use qbide_machine::input::KeyCode;
use ratatui::layout::{Position, Rect};

use crate::editor::config::Key;
use crate::editor::model::{Command, Context, Editor, Kind, Pane, Run, Target};

/// How long after the last text key the user still counts as typing.
pub const TYPING_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Keyboard {
    /// The first key of a chord.
    pub prefix: Option<Key>,
    /// The next key means itself, whatever it is bound to.
    pub literal: bool,
    pub overwrite: bool,
    /// The scan codes of the characters that the layout has elsewhere than a US keyboard.
    pub scan_codes: HashMap<KeyCode, Option<u8>>,
    /// Shift is held with the command that is running, so a move selects.
    pub extending: bool,
    /// The terminal has reported a key's release, so it will report them all.
    pub reports_releases: bool,
    /// The keys that the program has been given.
    pub program_keys: Vec<Key>,
    /// When the last key came, if it was meant for the program.
    pub last_program_key_time: Option<Instant>,
    /// When the last key came that types or edits text.
    pub last_text_key_time: Option<Instant>,
}

#[derive(Default)]
pub struct Mouse {
    /// What the left button went down on, while it is down.
    pub drag_target: Option<(Rect, Target)>,
    /// The last press, and how many came in quick succession there.
    pub last: Option<(Instant, Position, u8)>,
    /// As a running program is told them.
    pub buttons: u8,
}

/// What was last cut or copied. It is kept here because a terminal does not give it back.
#[derive(Default)]
pub struct Clipboard {
    pub text: String,
    /// It was a whole line with nothing selected, so it is pasted above the cursor's line.
    pub is_line: bool,
}

/// Input that arrived while a command waited for the compiler or the debuggee.
#[derive(Default)]
pub struct InputQueue {
    pub events: VecDeque<Input>,
    pub awaits_debuggee: bool,
}

impl Editor {
    /// Whether input is queued instead of being handled.
    pub fn is_waiting(&self) -> bool {
        self.program.is_awaited() || self.input_queue.awaits_debuggee
    }

    pub fn take_queued_input(&mut self) -> Option<Input> {
        if self.is_waiting() { None } else { self.input_queue.events.pop_front() }
    }

    /// Drops the type-ahead for a program that will not read it, so that it cannot reach the source
    /// text.
    pub fn discard_program_input(&mut self) {
        let command = |input: &Input| self.find_bound_command(input.as_key_press_event()?.into());
        let is_for_ide = |input: &Input| {
            input.is_mouse() || command(input).is_some_and(|command| command.kind == Kind::Global)
        };
        let first_kept = self
            .input_queue
            .events
            .iter()
            .position(is_for_ide)
            .unwrap_or(self.input_queue.events.len());
        self.input_queue.events.drain(..first_kept);
    }

    /// The command bound to `key`. Shift is ignored for a motion, which it extends, and with Alt,
    /// where it may be Caps Lock.
    pub fn find_bound_command(&self, key: Key) -> Option<&'static Command> {
        let exact = |key| self.settings.keymap.command(Context::Editing, key, None);
        exact(key).or_else(|| {
            exact(key.without_shift())
                .filter(|command| command.kind == Kind::Motion || key.with_alt().is_some())
        })
    }

    /// Whether `key` would change the text if it reached the editor window.
    pub fn is_text_key(&self, key: Key) -> bool {
        self.find_bound_command(key).map_or(key.typed().is_some(), |command| {
            command.kind != Kind::Global && command.id.starts_with("edit.")
        })
    }

    pub fn program_has_keyboard(&self) -> bool {
        self.panes.focus == Pane::Output
            && self.active_run().is_some()
            && self.dialogs.is_empty()
            && self.menu.is_none()
    }

    pub fn full_screen_program_has_keyboard(&self) -> bool {
        self.program_has_keyboard() && self.active_run().is_some_and(Run::is_full_screen)
    }
}
