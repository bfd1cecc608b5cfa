//! Forwards keys and the mouse to a running program, and drops keys meant for one that has just
//! stopped.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEventKind};
use qbide_host::channel::ToProgram;
use qbide_machine::input;
use qbide_machine::input::{Input, Stroke};
use ratatui::layout::Position;

use crate::editor::config::Key;
use crate::editor::model::{Context, DebugState, Editor, Kind, Pane, Target};

/// Keys that follow each other sooner than this count as auto-repeat or type-ahead.
const KEY_REPEAT_TIMEOUT: Duration = Duration::from_millis(250);

impl Editor {
    /// Whether `key` was meant for a program that has just paused or ended. A text key is, and so
    /// is any that the program was being sent.
    pub fn is_stray_program_key(&mut self, key: Key) -> bool {
        let now = self.now();
        let is_held = self
            .keyboard
            .last_program_key_time
            .take()
            .is_some_and(|last| now - last < KEY_REPEAT_TIMEOUT);
        let (Some(run), program_keys) = (&self.run, &self.keyboard.program_keys) else {
            return false;
        };
        let is_for_ide =
            self.find_bound_command(key).is_some_and(|command| command.kind == Kind::Global);
        let is_program_key = program_keys.contains(&key) && !is_for_ide;
        let is_for_program = match run.is_paused() {
            true => is_program_key || !program_keys.is_empty() && self.is_text_key(key),
            false => is_program_key && run.is_full_screen() && is_held,
        };
        let is_late = is_for_program && (is_held || run.has_recently_stopped(now));
        self.keyboard.last_program_key_time = is_late.then_some(now);
        is_late
    }

    pub fn forward_key_to_program(&mut self, event: KeyEvent) {
        let is_release = event.kind == KeyEventKind::Release;
        let may_be_bound = !is_release
            && !matches!(event.code, KeyCode::Modifier(_))
            && !std::mem::take(&mut self.keyboard.literal);
        if may_be_bound && self.intercept_program_key(event.into()) {
            return;
        }
        self.keyboard.reports_releases |= is_release;
        let event = terminput_crossterm::to_terminput_key(event);
        let (Some(run), Ok(event)) = (&mut self.run, event) else { return };
        let mut key = input::Key::new(event.code, event.modifiers);
        let layout_scan_code = self.keyboard.scan_codes.get(&event.code).copied().flatten();
        key.scan_code = layout_scan_code.unwrap_or(key.scan_code);
        // The pseudo-terminal can carry neither a release nor a scan code.
        if run.is_full_screen() && (self.keyboard.reports_releases || layout_scan_code.is_some()) {
            let stroke = match is_release {
                true => Stroke::Up,
                false if self.keyboard.reports_releases => Stroke::Down,
                false => Stroke::Tap,
            };
            run.forward(ToProgram::Input(Input::Key { key, stroke }));
        } else if !is_release {
            let mut bytes = [0; 16];
            let event = terminput::Event::Key(event.kind(terminput::KeyEventKind::Press));
            let length = event.encode(&mut bytes, terminput::Encoding::Xterm).unwrap_or(0);
            run.write_input(&bytes[..length]);
        }
    }

    /// Returns whether the IDE has consumed `key` instead of the program.
    fn intercept_program_key(&mut self, key: Key) -> bool {
        self.message = None;
        let keymap = &self.settings.keymap;
        let command = match self.keyboard.prefix.take() {
            None if keymap.starts_chord(Context::Running, key) => {
                self.keyboard.prefix = Some(key);
                return true;
            }
            None => keymap.command(Context::Running, key, None),
            Some(first) => keymap.command(Context::Running, first, Some(key)),
        };
        if let Some(command) = command {
            self.execute(command);
            return true;
        }
        self.keyboard.last_program_key_time = Some(self.timers.now());
        let is_step = self.debugger.state == DebugState::Stepping
            && self.find_bound_command(key).is_some_and(|command| command.id.starts_with("debug."));
        if !is_step && !self.keyboard.program_keys.contains(&key) {
            self.keyboard.program_keys.push(key);
        }
        is_step
    }

    /// Whether the event went to a program that uses the screen.
    pub fn forward_mouse_to_program(&mut self, kind: MouseEventKind, at: Position) -> bool {
        let is_over = matches!(self.target_at(at), Some((_, Target::Body(Pane::Output))));
        if !self.full_screen_program_has_keyboard()
            || self.mouse.drag_target.is_some()
            || !is_over && self.mouse.buttons == 0
        {
            return false;
        }
        let bit = |button| match button {
            MouseButton::Left => 1,
            MouseButton::Right => 2,
            MouseButton::Middle => 4,
        };
        let mut wheel = None;
        match kind {
            MouseEventKind::Down(button) => self.mouse.buttons |= bit(button),
            MouseEventKind::Up(button) => self.mouse.buttons &= !bit(button),
            MouseEventKind::ScrollUp => wheel = Some((0, -1)),
            MouseEventKind::ScrollDown => wheel = Some((0, 1)),
            MouseEventKind::ScrollLeft => wheel = Some((-1, 0)),
            MouseEventKind::ScrollRight => wheel = Some((1, 0)),
            MouseEventKind::Drag(_) | MouseEventKind::Moved => {}
        }
        if let Some((area, run)) = self.output_area().zip(self.run.as_mut())
            && let Some((x, y)) = run.get_fraction_at(area, at)
        {
            let pointer = Input::Mouse { x, y, buttons: self.mouse.buttons };
            let input = wheel.map_or(pointer, |(right, down)| Input::Wheel { right, down });
            run.forward(ToProgram::Input(input));
        }
        true
    }
}
