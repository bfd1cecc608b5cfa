//! The life cycle of one run: its launch, its state, and how its output is shown.
//!
//! There is at most one run. It outlives its process, so that its output can still be viewed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use qbide_abi::error;
use qbide_abi::settings::{Display, Speed};
use qbide_display::window::WindowOptions;
use qbide_host::channel::ToProgram;
use ratatui::layout::{Position, Rect, Size};
use rustix::process::Signal;

use crate::debugger::{Command, Location, Start};
use crate::editor::model::{
    Built, Connection, DebugState, DebuggeeEffect, Editor, Effect, LaunchRequest, OutputScreen,
    Pane, Pictures, Timer,
};
use crate::editor::widgets::Scroll;

const REACTION_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputMode {
    Hidden,
    /// Below the editor.
    Panel,
    Screen,
}

#[derive(Clone, PartialEq, Eq)]
pub enum RunState {
    /// It was started only for the Immediate window.
    Unstarted,
    Running,
    /// With a description of the cause, as `Ended` has of the exit.
    Paused(&'static str),
    Ended(String),
}

pub struct Run {
    /// It tells this run's events from those of earlier runs.
    pub id: u32,
    pub connection: Connection,
    pub screen: Arc<OutputScreen>,
    pub state: RunState,
    /// It is running a line of the Immediate window, whatever its state.
    pub is_executing: bool,
    pub main: PathBuf,
    pub shown: OutputMode,
    /// The text screen that the program addresses, once it does more than print lines.
    pub requested_size: Option<Size>,
    /// The user has edited the text that it runs. Those edits have greater versions.
    pub is_stale: bool,
    /// It has continued with edited text, so what it computed before may not match that text.
    pub is_patched: bool,
    pub version: u64,
    /// While it is in a graphics mode.
    pub pictures: Option<Pictures>,
    pub display: Display,
    /// The machine whose time it is being delayed to.
    pub throttled_to: Option<Speed>,
    /// What the program asks of its window.
    pub window_options: WindowOptions,
    compiled_in: Duration,
    /// When it entered its state, and how long it had run by then.
    since: Instant,
    ran: Duration,
    /// What its process has said that it is ending with.
    pub failure: Option<error::Report>,
    pub was_stopped: bool,
}

impl Run {
    pub fn name(&self) -> impl std::fmt::Display {
        self.main.file_name().unwrap_or_default().display()
    }

    /// The title that the program has set, or else its name.
    pub fn get_title(&self) -> String {
        let title = self.window_options.title.clone().filter(|title| !title.is_empty());
        title.unwrap_or_else(|| self.name().to_string())
    }

    pub fn is_running(&self) -> bool {
        self.state == RunState::Running || self.is_executing
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.state, RunState::Paused(_)) && !self.is_executing
    }

    /// Whether there is anything to interrupt. Even a watch can call a function that never ends.
    pub fn is_busy(&self) -> bool {
        self.is_running() || self.connection.has_pending_request()
    }

    pub fn accepts_requests(&self) -> bool {
        self.connection.is_open() && !self.is_running()
    }

    pub fn enter(&mut self, state: RunState, now: Instant) {
        let since = std::mem::replace(&mut self.since, now);
        if std::mem::replace(&mut self.state, state) == RunState::Running {
            self.ran += now - since;
        }
    }

    /// Whether it uses the screen, and so perhaps the mouse and key releases.
    pub fn is_full_screen(&self) -> bool {
        self.requested_size.is_some() || self.is_drawing()
    }

    /// Whether it has paused or ended so lately that its user may still be pressing its keys.
    pub fn has_recently_stopped(&self, now: Instant) -> bool {
        !self.is_running() && now - self.since < REACTION_TIMEOUT
    }

    pub fn needs_redraw(&self) -> bool {
        self.screen.is_dirty() || self.pictures.as_ref().is_some_and(Pictures::needs_redraw)
    }

    /// Calls `look` with its emulated screen, which is locked meanwhile.
    pub fn with_screen<T>(&self, look: impl FnOnce(&vt100::Screen) -> T) -> T {
        look(self.screen.lock().screen())
    }

    /// Moves through the lines that have scrolled away. Returns whether there are any.
    pub fn scroll(&self, scroll: Scroll) -> bool {
        let mut parser = self.screen.lock();
        let screen = parser.screen_mut();
        let last = screen.scrollback_len();
        screen.set_scrollback(last - scroll.apply(last - screen.scrollback(), last));
        last > 0
    }

    /// Sends `bytes` as terminal input, and scrolls to the latest output.
    pub fn write_input(&mut self, bytes: &[u8]) {
        self.screen.lock().screen_mut().set_scrollback(0);
        self.connection.emit(DebuggeeEffect::Type(bytes.to_vec()));
    }

    pub fn resize(&mut self, size: Size) {
        if self.screen.resize(size) {
            self.connection.emit(DebuggeeEffect::Resize(size));
        }
    }

    /// Sends the latest picture and the options to the window, if it is open.
    pub fn update_window(&mut self) {
        if let Some(picture) = self.pictures.as_ref().and_then(Pictures::get_for_window) {
            let options = self.window_options.clone().into();
            self.connection.emit(DebuggeeEffect::ShowInWindow(picture, options));
        }
    }

    /// The last picture can still be seen in the terminal.
    pub fn close_window(&mut self) {
        if let Some(pictures) = self.pictures.as_mut().filter(|it| it.has_window()) {
            pictures.fall_back_to_cells();
            self.connection.emit(DebuggeeEffect::CloseWindow);
        }
    }

    pub fn forward(&mut self, message: ToProgram) {
        self.connection.send(Command::Forward(message));
    }

    /// Sends SIGTERM, or SIGKILL if that has been sent before.
    pub fn stop(&mut self) {
        let was_asked = std::mem::replace(&mut self.was_stopped, true);
        self.connection.emit(DebuggeeEffect::Signal(if was_asked {
            Signal::KILL
        } else {
            Signal::TERM
        }));
    }

    pub fn kill(&mut self) {
        self.was_stopped = true;
        self.connection.emit(DebuggeeEffect::Signal(Signal::KILL));
    }

    /// Its state and its compile and run times, for a title.
    pub fn format_summary(&self) -> String {
        let compiled = format!("compiled in {}", format_duration(self.compiled_in));
        match &self.state {
            RunState::Unstarted => "not started".to_owned(),
            RunState::Running => match self.throttled_to {
                Some(machine) => format!(
                    "running, throttled to {} speed, {compiled}",
                    machine.to_string().to_uppercase()
                ),
                None => format!("running, {compiled}"),
            },
            RunState::Paused(reason) => (*reason).to_owned(),
            RunState::Ended(description) => {
                format!("{description}, {compiled}, ran {}", format_duration(self.ran))
            }
        }
    }

    pub fn is_drawing(&self) -> bool {
        self.pictures.is_some()
    }

    pub fn has_window(&self) -> bool {
        self.pictures.as_ref().is_some_and(Pictures::has_window)
    }

    /// Where a cell of `area` lies on the program's screen, from 0 to 1 across and down.
    pub fn get_fraction_at(&self, area: Rect, at: Position) -> Option<(f32, f32)> {
        if let Some(pictures) = &self.pictures {
            return pictures.get_fraction_at(at);
        }
        let size = self.requested_size?;
        let part = |offset: u16, whole: u16| {
            ((f32::from(offset) + 0.5) / f32::from(whole.max(1))).min(1.0)
        };
        Some((
            part(at.x.checked_sub(area.x)?, size.width),
            part(at.y.checked_sub(area.y)?, size.height),
        ))
    }
}

fn format_duration(time: Duration) -> String {
    match time.as_millis() {
        millis @ 0..1000 => format!("{} ms", millis.max(1)),
        _ => format!("{:.1} s", time.as_secs_f64()),
    }
}

impl Editor {
    pub fn active_run(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.is_running())
    }

    /// Builds the text as it stands, and runs it from the beginning.
    pub fn restart(&mut self) {
        self.when_built(Self::launch);
    }

    /// Runs the latest build, in place of any program that is running.
    pub fn launch(&mut self) {
        let built = self.get_build();
        let stops = self.collect_breakpoints(built.origin.version);
        let traces = self.debugger.options.traces;
        self.start(built, if traces { Start::Paused(stops) } else { Start::Run(stops) });
        if traces { self.begin_trace() } else { self.focus_output() }
    }

    /// Starts it, to pause at its first statement or else at `goal`.
    pub fn launch_paused(&mut self, goal: Option<Location>) {
        let built = self.get_build();
        let stops = self.collect_breakpoints(built.origin.version);
        self.start(built, Start::Paused(stops));
        self.debugger.state = goal.map_or(DebugState::Free, DebugState::Starting);
        self.input_queue.awaits_debuggee = true;
    }

    pub fn get_build(&self) -> Built {
        self.program.built.clone().expect("it is launched once it is built")
    }

    /// Replaces the last run by one of `built`.
    pub fn start(&mut self, built: Built, start: Start) {
        self.terminate_run();
        self.problems.expanded = false;
        self.show_diagnostics();
        self.panes.maximized = false;
        for document in &mut self.workspace.documents {
            document.journal.truncate_before(built.origin.version);
        }
        self.run = Some(self.request_launch(built, start));
    }

    /// Terminates the last run's process, and discards its output and its picture.
    pub fn terminate_run(&mut self) {
        self.enter_stopped_state(RunState::Unstarted);
        self.set_stack(None);
        self.run_error = None;
        self.debugger.watches.clear_values();
        self.timers.cancel(Timer::PauseTimeout);
        self.hide_picture();
        if self.run.take().is_some() {
            self.emit(Effect::Debuggee(DebuggeeEffect::Terminate));
        }
    }

    /// Erases the pixels of the run's picture from the terminal.
    pub fn hide_picture(&mut self) {
        if let Some(pictures) = self.run.as_mut().and_then(|run| run.pictures.as_mut()) {
            let escapes = pictures.hide();
            self.emit(Effect::WriteTerminal(escapes));
        }
    }

    fn request_launch(&mut self, Built { origin, build }: Built, start: Start) -> Run {
        let (main, mut settings) = (build.job().main.clone(), build.job().project.settings.clone());
        settings.speed = self.speed.or(settings.speed);
        let state =
            if matches!(start, Start::Idle) { RunState::Unstarted } else { RunState::Running };
        let (display, size) = (settings.display, self.new_panel_size());
        let (screen, since) = (Arc::new(OutputScreen::new(size)), self.now());
        self.run_count += 1;
        let request = LaunchRequest {
            run_id: self.run_count,
            build,
            start,
            settings,
            arguments: self.arguments.clone(),
            size,
            screen: Arc::clone(&screen),
        };
        self.emit(Effect::Debuggee(DebuggeeEffect::Launch(request.into())));
        Run {
            id: self.run_count,
            connection: Connection::default(),
            screen,
            state,
            is_executing: false,
            main,
            shown: OutputMode::Hidden,
            requested_size: None,
            throttled_to: None,
            is_stale: false,
            is_patched: false,
            version: origin.version,
            pictures: None,
            display,
            window_options: WindowOptions::default(),
            compiled_in: origin.took,
            since,
            ran: Duration::ZERO,
            failure: None,
            was_stopped: false,
        }
    }

    /// Records that the text has been edited since the run was given it.
    pub fn mark_run_stale(&mut self) {
        self.run.iter_mut().for_each(|run| run.is_stale = true);
        self.dismiss_run();
    }

    /// Hides the last run's error, and its output if it has ended. F4 still shows that.
    pub fn dismiss_run(&mut self) {
        let Some(run) = self.run.as_mut().filter(|run| !run.is_running()) else { return };
        if !run.is_paused() {
            run.shown = OutputMode::Hidden;
            run.close_window();
        }
        if self.panes.focus == Pane::Output {
            self.leave_output();
        }
        self.clear_failure();
    }
}
