//! Executes a line of the Immediate window: in the paused program, in the one that has ended, or in
//! a debuggee that is started idle for the purpose.

use anyhow::Result;
use crossterm::event::{KeyCode, KeyModifiers};
use qbide_abi::error::format_with_detail;
use qbide_compiler_core::source::SourceFile;

use crate::debugger::{Command, Event, Outcome, Start, Value};
use crate::driver::Job;
use crate::editor::config::Key;
use crate::editor::model::{
    Built, CompilerTask, DebugState, Editor, Effect, ImmediateResult, OutputMode, Pane, RunState,
    format_error,
};

/// What the editor's commands do in the window's field, so that any keymap works there.
const EDITING_KEYS: &[(&str, KeyCode)] = &[
    ("edit.new-line", KeyCode::Enter),
    ("edit.backspace", KeyCode::Backspace),
    ("edit.clear", KeyCode::Delete),
    ("cursor.left", KeyCode::Left),
    ("cursor.right", KeyCode::Right),
    ("cursor.up", KeyCode::Up),
    ("cursor.down", KeyCode::Down),
];

impl Editor {
    /// Returns whether it consumed `key` in the Immediate window.
    pub fn handle_immediate_key(&mut self, key: Key) -> bool {
        let id = self.find_bound_command(key).map_or("", |command| command.id);
        let plain = EDITING_KEYS.iter().find(|(command, _)| *command == id);
        let key = plain.map_or(key, |&(_, code)| Key::new(code, KeyModifiers::NONE));
        let window = &mut self.debugger.immediate;
        match key.plain() {
            Some(KeyCode::Enter) if window.enter() => self.prepare_for_line(),
            Some(KeyCode::Enter) => {}
            _ if id == "edit.paste" => window.field.insert(&self.clipboard.text),
            _ => return window.handle_key(key),
        }
        true
    }

    fn prepare_for_line(&mut self) {
        match self.run.as_ref().filter(|run| run.accepts_requests()) {
            Some(run) if run.main == self.program.main => self.try_patch(Self::execute_line),
            Some(run) if run.is_paused() => self.execute_line(),
            _ => self.when_analysed(|editor| match editor.program.has_errors() {
                true => editor.request_placeholder(),
                false => editor.when_built(|editor| editor.start_for_line(editor.get_build())),
            }),
        }
    }

    /// Builds an empty program in the same dialect, because the user's program has errors.
    fn request_placeholder(&mut self) {
        let (Ok(job), Some(checked)) = (self.create_job(), &self.program.checked) else { return };
        let empty = SourceFile::from_text("", "", checked.analysis.encoding);
        let job = Job {
            buffers: vec![(job.main.clone(), empty)],
            dialect: Some(checked.analysis.dialect),
            fixed_modules: Some(Vec::new()),
            ..job
        };
        self.emit(Effect::Compiler(CompilerTask::BuildPlaceholder(
            self.program.origin(),
            job.into(),
        )));
        self.input_queue.awaits_debuggee = true;
    }

    pub fn on_placeholder_built(&mut self, built: Result<Built>) {
        self.stop_waiting();
        match built {
            Ok(built) => self.start_for_line(built),
            Err(error) => self.alert(format_error(&error)),
        }
    }

    fn start_for_line(&mut self, built: Built) {
        self.start(built, Start::Idle);
        self.execute_line();
    }

    fn execute_line(&mut self) {
        self.sync_breakpoints();
        let (frame, text) = (self.debugger.frame(), self.debugger.immediate.last_line().to_owned());
        let Some(run) = self.run.as_mut().filter(|run| run.accepts_requests()) else { return };
        run.is_executing = true;
        run.connection.request(Command::Execute { frame, text }, |editor, answer| {
            if let Event::Executed(outcome) = answer {
                editor.on_executed(outcome);
            }
        });
        self.debugger.state = DebugState::Immediate;
        self.start_output_focus_timer();
    }

    fn on_executed(&mut self, outcome: Outcome) {
        let Some(run) = &mut self.run else { return };
        run.is_executing = false;
        let error = match outcome {
            // RUN must not seem to have run the program that a placeholder is there for.
            Outcome::Resumed if run.state == RunState::Unstarted && self.program.has_errors() => {
                self.terminate_run();
                return self.show_errors();
            }
            Outcome::Resumed => {
                run.enter(RunState::Running, self.timers.now());
                self.debugger.state = DebugState::Free;
                self.clear_failure();
                if self.panes.focus != Pane::Output {
                    self.start_output_focus_timer();
                }
                return;
            }
            Outcome::Refused { message, detail, .. } => {
                self.return_to_immediate();
                return self.try_as_expression(format_with_detail(&message, detail.as_deref()));
            }
            Outcome::Done => None,
            Outcome::Interrupted => Some("Break".to_owned()),
            Outcome::Failed(failure) => Some(failure.format_summary()),
        };
        self.debugger.immediate.answer(error.map(ImmediateResult::Error));
        self.invalidate_values();
        self.return_to_immediate();
    }

    /// A line that has had the whole screen keeps it until a key is pressed.
    fn return_to_immediate(&mut self) {
        self.stop_waiting();
        self.keyboard.program_keys.clear();
        if self.panes.focus == Pane::Output && !self.output_fills_screen() {
            self.focus(Pane::Immediate);
        }
    }

    /// A line that is no statement may be an expression, whose value is then its answer.
    fn try_as_expression(&mut self, refusal: String) {
        let line = self.debugger.immediate.last_line().to_owned();
        self.evaluate(&line, |editor, row| {
            editor.debugger.immediate.answer(Some(match row.value {
                Value::Error(_) => ImmediateResult::Error(refusal),
                _ => ImmediateResult::Value(row),
            }))
        });
    }

    /// The program has printed or drawn. If an Immediate line made it, that must be seen.
    pub fn reveal_output(&mut self) {
        self.shorten_output_focus_timer();
        if !self.debugger.shows_immediate_output() || self.panes.focus != Pane::Immediate {
            return;
        }
        let fits = self.panel_shows_pause();
        match &mut self.run {
            Some(run) if fits => run.shown = OutputMode::Panel,
            Some(_) if self.abilities.is_some() => self.focus_output(),
            _ => {}
        }
    }
}
