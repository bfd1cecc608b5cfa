//! Handles a run's events: output and pictures, pauses, replies and its exit. Events of an earlier
//! run are dropped by their id.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use qbide_abi::error;
use qbide_display::frame::TerminalCapabilities;
use qbide_host::channel::{FromProgram, ToProgram};
use qbide_machine::input::{Input, Stroke};
use ratatui::layout::Size;
use signal_hook::low_level::signal_name;

use crate::debugger::{Event, ExitReason};
use crate::editor::model::{
    DebuggeeEffect, Editor, Effect, OutputMode, Pane, PauseState, Pictures, RunEvent, RunState,
    Timer, go_to_problem,
};

impl RunEvent {
    pub fn is_output(&self) -> bool {
        use FromProgram::{Frame, WindowOptions};
        matches!(self, Self::Printed | Self::Debugger(Event::Message(Frame(_) | WindowOptions(_))))
    }
}

impl Editor {
    pub fn on_run_event(&mut self, id: u32, event: RunEvent) {
        let Some(run) = self.run.as_mut().filter(|run| run.id == id) else { return };
        match event {
            RunEvent::LaunchFailed(error) => {
                self.terminate_run();
                self.discard_program_input();
                self.alert(format!("The program could not be started: {error:#}"));
            }
            RunEvent::WindowFailed(reason) => {
                run.close_window();
                self.set_status(reason);
                self.expand_output_if_needed();
            }
            RunEvent::Printed if run.is_drawing() => {}
            RunEvent::Printed => self.reveal_output(),
            RunEvent::Window(_) if !run.has_window() => {}
            RunEvent::Window(input @ Input::Closed)
                if run.is_running() && run.window_options.traps_close =>
            {
                run.forward(ToProgram::Input(input));
            }
            RunEvent::Window(input @ Input::Window(_)) => run.forward(ToProgram::Input(input)),
            RunEvent::Window(Input::Closed) if run.is_running() || run.is_paused() => {
                run.close_window();
                run.stop();
            }
            RunEvent::Window(input) if run.is_running() => run.forward(ToProgram::Input(input)),
            RunEvent::Window(
                Input::Mouse { .. } | Input::Wheel { .. } | Input::Key { stroke: Stroke::Up, .. },
            ) => {}
            RunEvent::Window(Input::Key { .. })
                if run.has_recently_stopped(self.timers.now()) || run.is_paused() => {}
            RunEvent::Window(_) => self.dismiss_run(),
            RunEvent::Debugger(event) => self.on_debugger_event(event),
            RunEvent::Exited(status) => self.on_process_exit(status),
        }
    }

    fn on_debugger_event(&mut self, event: Event) {
        let Some(run) = &mut self.run else { return };
        if !matches!(event, Event::Message(_)) {
            run.pictures.iter_mut().for_each(Pictures::show_latest);
            run.connection.pause_state = PauseState::Responsive;
            self.timers.cancel(Timer::PauseTimeout);
        }
        match event {
            Event::Message(message) => self.on_program_message(message),
            Event::Paused(pause) => self.on_paused(pause),
            Event::Ended(_) if run.state != RunState::Running => {}
            Event::Ended(ExitReason::Normal(code) | ExitReason::System(code)) => {
                self.on_ended(format!("exit status {code}"), None)
            }
            Event::Ended(ExitReason::Failed(failure)) => {
                self.on_ended(format!("error {}", failure.number), Some(failure))
            }
            Event::Relocated(_) | Event::Executed(_) | Event::Values { .. } => {
                if let Some(then) = run.connection.take_callback() {
                    then(self, event);
                }
            }
            Event::Chained | Event::Closed(None) => run.connection.close(),
            Event::Closed(Some(cause)) => {
                run.connection.close();
                run.kill();
                self.notify_message(format!(
                    "The program has been ended: {cause}.\nYour text is unharmed."
                ));
            }
        }
    }

    fn on_program_message(&mut self, message: FromProgram) {
        let Some(run) = &mut self.run else { return };
        match message {
            FromProgram::Failed(failure) => run.failure = Some(failure),
            FromProgram::ScreenRequired { columns, rows } => {
                run.close_window();
                self.hide_picture();
                let Some(run) = &mut self.run else { return };
                (run.requested_size, run.pictures) = (Some(Size::new(columns, rows)), None);
                self.expand_output_if_needed();
            }
            FromProgram::Frame(picture) => {
                let Some(pictures) = &mut run.pictures else {
                    run.pictures = Some(Pictures::new(picture, run.display, self.timers.now()));
                    if self.abilities.is_none() {
                        self.emit(Effect::ProbeTerminal);
                    }
                    return self.show_picture();
                };
                pictures.update(picture, self.timers.now());
                self.show_picture();
            }
            FromProgram::WindowOptions(options) => {
                run.window_options = *options;
                self.show_picture();
            }
            FromProgram::Copy(text) => self.emit(Effect::Copy(text)),
            FromProgram::Throttled(machine) => run.throttled_to = machine,
            FromProgram::Debugger(_) | FromProgram::Console(_) => {}
        }
    }

    fn show_picture(&mut self) {
        let (Some(abilities), Some(run)) = (self.abilities, &mut self.run) else { return };
        let Some(pictures) = &mut run.pictures else { return };
        let has_moved = pictures.select_display(abilities, run.window_options.needs_key_releases);
        if pictures.claim_window() {
            run.connection.emit(DebuggeeEffect::OpenWindow);
        }
        run.update_window();
        if has_moved {
            self.expand_output_if_needed();
        }
        self.reveal_output();
    }

    pub fn on_probed(&mut self, abilities: TerminalCapabilities) {
        self.abilities = Some(abilities);
        self.keyboard.reports_releases |= abilities.reports_key_releases;
        self.show_picture();
    }

    /// A program that a panel cannot hold gets the whole screen, unless the user has gone elsewhere
    /// or is following a trace.
    fn expand_output_if_needed(&mut self) {
        let is_watched = self.panes.focus == Pane::Output && !self.debugger.is_tracing();
        let needs_screen = is_watched && !self.panel_holds_run();
        if let Some(run) = self.run.as_mut().filter(|_| needs_screen) {
            run.shown = OutputMode::Screen;
        }
    }

    /// The process usually outlives its program, and then its end is of no interest.
    fn on_process_exit(&mut self, status: ExitStatus) {
        let Some(run) = &mut self.run else { return };
        let failure = run.failure.take();
        let was_in_use = run.is_busy() || run.is_paused();
        run.connection.close();
        run.is_executing = false;
        let signal = status.signal().filter(|_| !run.was_stopped);
        let signal = signal.map(|signal| signal_name(signal).unwrap_or("a signal"));
        let description = match signal {
            _ if run.was_stopped => "stopped".to_owned(),
            Some(signal) => format!("ended by {signal}"),
            None => format!("exit status {}", status.code().unwrap_or_default()),
        };
        if was_in_use {
            self.on_ended(description, failure);
        }
        self.stop_waiting();
        self.debugger.watches.clear_values();
        if let Some(signal) = signal.filter(|_| was_in_use) {
            self.set_status(format!("The program has died of {signal}; your text is unharmed"));
        }
    }

    fn on_ended(&mut self, description: String, failure: Option<error::Report>) {
        let was_awaited = self.input_queue.awaits_debuggee || self.debugger.is_tracing();
        self.enter_stopped_state(RunState::Ended(description));
        self.set_stack(None);
        self.clear_failure();
        self.announce_patch();
        if was_awaited {
            self.discard_program_input();
            self.focus_output();
        }
        if let Some(failure) = failure {
            self.show_failure(&failure);
            // Unless the text has changed, the error matters more than what the user turned to.
            if self.run.as_ref().is_some_and(|run| !run.is_stale)
                && (was_awaited || !self.is_typing())
            {
                go_to_problem(self);
            }
        }
    }
}
