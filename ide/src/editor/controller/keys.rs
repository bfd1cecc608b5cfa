//! Routes a key to the first that takes it: the running program, a notice, a dialog, a menu, the
//! focused pane, or the command that it is bound to.

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::editor::commands;
use crate::editor::config::Key;
use crate::editor::model::{
    Command, Context, Control, DebugState, Dialog, Editor, Kind, OpenMenu, Pane, Reaction,
    go_to_problem, refresh_completion,
};
use crate::editor::widgets::Scroll;

impl Editor {
    /// Queues `input` until the pending command has run. The break key cancels that command
    /// instead.
    pub fn queue_input(&mut self, input: Input) {
        let command = input
            .as_key_press_event()
            .and_then(|key| self.settings.keymap.command(Context::Running, key.into(), None));
        match command.filter(|command| matches!(command.id, "run.break" | "run.stop")) {
            None => self.input_queue.events.push_back(input),
            Some(command) if !self.program.is_awaited() => self.execute(command),
            Some(_) => {
                if self.program.is_building_for_run() {
                    self.discard_program_input();
                }
                self.program.stop_waiting();
                self.set_status("Stopped");
            }
        }
    }

    pub fn on_key(&mut self, event: KeyEvent) {
        if self.program_has_keyboard() {
            self.notices.disarm();
            return self.forward_key_to_program(event);
        }
        if event.kind == KeyEventKind::Release || matches!(event.code, KeyCode::Modifier(_)) {
            return;
        }
        // The key may take away what the mouse is dragging.
        self.mouse.drag_target = None;
        let key = Key::from(event);
        if self.is_stray_program_key(key) {
            return;
        }
        if !self.handle_notice_key(key) {
            self.dispatch_key(key);
        }
    }

    pub fn dispatch_key(&mut self, key: Key) {
        self.notices.disarm();
        if self.is_text_key(key) {
            self.keyboard.last_text_key_time = Some(self.timers.now());
        }
        self.keyboard.program_keys.clear();
        self.message = None;
        self.debugger.leave_state(DebugState::Immediate);
        if self.is_too_small() {
            // Nothing can be seen, so nothing may happen but leaving with nothing to lose.
            let is_exit = self
                .find_bound_command(key)
                .is_some_and(|command| matches!(command.id, "file.exit" | "edit.copy"));
            self.is_quitting =
                is_exit && !self.workspace.documents.iter().any(|document| document.is_modified());
        } else if let Some(dialog) = self.dialogs.pop() {
            self.handle_dialog_key(dialog, key);
        } else if let Some(menu) = self.menu.take() {
            self.handle_menu_key(menu, key);
        } else if std::mem::take(&mut self.keyboard.literal) {
            commands::type_literal(self, key);
        } else if let Some(first) = self.keyboard.prefix.take() {
            self.run_bound(
                self.settings.keymap.command(Context::Editing, first, Some(key)),
                Key::new(key.code, KeyModifiers::NONE),
            );
        } else if !self.handle_window_key(key) {
            self.handle_editing_key(key);
        }
    }

    fn handle_editing_key(&mut self, key: Key) {
        if self.settings.keymap.starts_chord(Context::Editing, key) {
            self.keyboard.prefix = Some(key);
        } else if let Some(command) = self.find_bound_command(key) {
            self.run_bound(Some(command), key);
        } else if let Some(character) = key.typed() {
            self.focus_editor();
            commands::type_character(self, character);
        } else if let Some(letter) = key.with_alt() {
            self.completion = None;
            self.menu = OpenMenu::by_letter(letter);
        }
    }

    fn run_bound(&mut self, command: Option<&'static Command>, key: Key) {
        let Some(command) = command else { return };
        let completion = self.completion.take().filter(|_| command.id == "edit.backspace");
        self.keyboard.extending = key.shift();
        self.execute(command);
        self.keyboard.extending = false;
        if completion.is_some() {
            self.completion = completion;
            refresh_completion(self);
        }
    }

    /// Returns whether the focused pane has consumed `key`.
    fn handle_window_key(&mut self, key: Key) -> bool {
        let is_enter = key.plain() == Some(KeyCode::Enter);
        match self.panes.focus {
            Pane::Upper | Pane::Lower => return commands::handle_completion_key(self, key),
            Pane::Help if is_enter => commands::follow_link(self),
            Pane::Help => return self.help.as_mut().is_some_and(|help| help.handle_key(key)),
            Pane::Errors if is_enter => go_to_problem(self),
            Pane::Errors if key.typed().is_some() || !self.problems.list.handle_key(key) => {
                return false;
            }
            Pane::Errors => {
                go_to_problem(self);
                self.focus(Pane::Errors);
            }
            Pane::Output => return self.handle_key_after_run(key),
            Pane::Immediate => return self.handle_immediate_key(key) || self.is_text_key(key),
            pane @ (Pane::Watches | Pane::Variables) => {
                return self.tree_mut(pane).handle_key(key)
                    || pane == Pane::Watches && commands::handle_watch_key(self, key)
                    || self.is_text_key(key);
            }
        }
        true
    }

    /// Dismisses a finished run, unless `key` scrolls it. Returns whether it consumed `key`: a
    /// global command still runs.
    fn handle_key_after_run(&mut self, key: Key) -> bool {
        let scroll = Scroll::of_key(key, self.output_page().unsigned_abs());
        let Some(run) = &self.run else { return false };
        let command = self.find_bound_command(key);
        let is_navigation =
            matches!(key.code, KeyCode::Left | KeyCode::Right | KeyCode::Up | KeyCode::Down);
        if is_navigation && run.is_full_screen() && run.has_recently_stopped(self.now())
            || scroll.is_some_and(|scroll| run.scroll(scroll))
        {
            return true;
        } else if command.is_some_and(|command| command.id.starts_with("view.")) {
            return false;
        }
        let summary = format!("{}: {}", run.name(), run.format_summary());
        if self.run_error.is_some()
            || run.is_paused()
            || self.panes.before_output == Pane::Immediate
        {
            self.leave_output();
        } else {
            self.dismiss_run();
            self.set_status(summary);
        }
        let means_more = command.map_or(key.with_alt().is_some(), |command| {
            command.kind == Kind::Global && command.id != "edit.cancel"
        });
        !means_more && !self.settings.keymap.starts_chord(Context::Editing, key)
    }

    fn handle_menu_key(&mut self, mut menu: OpenMenu, key: Key) {
        if key.code == KeyCode::Esc
            || self.find_bound_command(key).is_some_and(|command| command.id == "view.menu")
        {
            return;
        }
        match menu.handle_key(key).filter(|command| (command.enabled)(self)) {
            Some(command) => self.execute(command),
            None => self.menu = Some(menu),
        }
    }

    pub fn handle_dialog_key(&mut self, mut dialog: Dialog, key: Key) {
        let is_paste =
            self.find_bound_command(key).is_some_and(|command| command.id == "edit.paste");
        let reaction = match dialog.focused() {
            Some(Control::Field(field)) if is_paste => {
                field.insert(&self.clipboard.text);
                Reaction::Stay
            }
            _ => dialog.handle_key(key),
        };
        self.apply_reaction(dialog, reaction);
    }

    /// Does what a key or a click asked of a dialog, which has been taken off the stack.
    pub fn apply_reaction(&mut self, mut dialog: Dialog, reaction: Reaction) {
        let action = match reaction {
            Reaction::Stay => {
                if let Some(changed) = dialog.on_change {
                    changed(self, &mut dialog);
                }
                return self.dialogs.push(dialog);
            }
            Reaction::Press(button) => dialog.buttons[button].1.clone(),
            Reaction::Cancel => None,
        };
        if let Some(action) = action.or_else(|| dialog.on_cancel.clone()) {
            action(self, dialog);
        }
    }

    pub fn on_paste(&mut self, text: &str) {
        self.resolve_pending_key(true);
        self.notices.disarm();
        let program_has_keyboard = self.program_has_keyboard();
        if let Some(run) = self.run.as_mut().filter(|_| program_has_keyboard) {
            run.write_input(text.replace("\r\n", "\r").replace('\n', "\r").as_bytes());
        } else if let Some(mut dialog) = self.dialogs.pop() {
            if let Some(Control::Field(field)) = dialog.focused() {
                field.insert(text);
            }
            self.apply_reaction(dialog, Reaction::Stay);
        } else if self.panes.focus == Pane::Immediate && self.menu.is_none() {
            self.debugger.immediate.field.insert(text);
        } else if !self.is_too_small() {
            (self.menu, self.completion, self.message) = (None, None, None);
            self.focus_editor();
            commands::paste_text(self, text);
        }
    }
}
