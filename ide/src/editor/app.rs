//! The event loop: it passes events to the controller, performs the model's effects, and draws.
//!
//! It runs on one thread, which waits only for the next event, for a file that is being read or
//! saved, and with a timeout for a window to open or a debuggee to terminate. Input is handled before
//! anything is drawn, but a frame is at most [`FRAME_INTERVAL`] late.

use std::io::{self, IsTerminal, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow, bail};
use crossterm::event::{Event as Input, MouseEventKind};
use qbide_compiler_core::dialect::Dialect;

use super::frame::compose_frame;
use super::model::{Clock, Editor, Effect, Event, RunEvent, Timer};
use super::workers::clipboard::copy_to_system_clipboard;
use super::workers::compiler::Compiler;
use super::workers::debuggee::DebuggeeWorker;
use super::workers::disk::Disk;
use super::workers::recovery::{RecoveryWriter, find_orphans};
use super::workers::terminal::{self, Modes, Terminal};
use super::workers::{input, signals};
use crate::printable::printable;
use crate::project::Watcher;

/// The shortest time between two frames of a running program, and the longest that a flood of
/// input goes undrawn.
const FRAME_INTERVAL: Duration = Duration::from_millis(16);
/// A file that was written this recently may have changed between being read and being watched.
const MAX_READ_AGE: Duration = Duration::from_secs(10);

/// What the command line asks of the IDE.
pub struct Launch {
    pub files: Vec<PathBuf>,
    pub dialect: Option<Dialect>,
}

struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }
}

struct EventLoop {
    editor: Editor,
    disk: Rc<Disk>,
    compiler: Compiler,
    watcher: Watcher,
    recovery: RecoveryWriter,
    debuggee: DebuggeeWorker,
    sender: Sender<Event>,
    events: Receiver<Event>,
    /// Last, so that the terminal is restored after the workers have stopped.
    terminal: Terminal,
}

/// Runs the IDE until the user exits or a signal ends it.
pub fn run(Launch { files, dialect }: Launch) -> Result<()> {
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        let file = files.first().map(|file| format!(" {}", file.display())).unwrap_or_default();
        bail!("the IDE needs a terminal; to run a program without one, use `qbide run{file}`");
    }
    let disk = Rc::new(Disk::from_environment());
    let editor = Editor::new(disk.clone(), Rc::new(SystemClock), files, dialect)?;
    let mut event_loop = EventLoop::new(editor, disk)?;
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| event_loop.run()));
    let has_unsaved_text = event_loop.shut_down();
    let advice = if has_unsaved_text { "; the next start offers your unsaved text" } else { "" };
    match outcome {
        Ok(outcome) if !terminal::has_panicked() => {
            outcome.map_err(|error| anyhow!("{error:#}{advice}"))
        }
        // A panic on any thread, even one that was caught, gives Rust's exit status for a panic.
        _ => {
            let _ = writeln!(io::stderr(), "{}{advice}", printable(&terminal::last_panic()));
            panic::resume_unwind(Box::new(()))
        }
    }
}

impl EventLoop {
    fn new(editor: Editor, disk: Rc<Disk>) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        signals::forward_signals(sender.clone())?;
        let watcher_sender = sender.clone();
        Ok(Self {
            terminal: Terminal::enter()?,
            compiler: Compiler::start(&sender),
            watcher: Watcher::new(move || drop(watcher_sender.send(Event::Disk))),
            recovery: RecoveryWriter::start(disk.get_recovery_directory(), sender.clone()),
            debuggee: DebuggeeWorker::new(sender.clone()),
            editor,
            disk,
            sender,
            events,
        })
    }

    fn run(&mut self) -> Result<()> {
        self.editor.initialize(self.terminal.area(), find_orphans(&self.disk));
        // Nothing that can wait comes before the first paint.
        self.draw()?;
        input::forward_input(self.sender.clone());
        self.update(Editor::sync_state);
        let mut dirty_since = None;
        while !self.editor.is_quitting {
            let event = self.receive_event(dirty_since.is_none());
            // A click is aimed at what the screen shows, so the screen must first catch up.
            let must_draw = event.as_ref().is_none_or(is_pointer_action);
            if dirty_since.is_some_and(|it: Instant| must_draw || it.elapsed() > FRAME_INTERVAL) {
                self.draw()?;
                self.update(|_| {});
                dirty_since = None;
            }
            let Some(event) = event else { continue };
            let needs_frame = self.needs_frame(&event);
            match event {
                Event::Terminate(reason) => bail!(reason),
                Event::Input(Input::Resize(columns, rows)) => {
                    self.update(Editor::hide_picture);
                    self.terminal.resize(columns, rows);
                    let screen = self.terminal.area();
                    self.update(|editor| editor.resize(screen));
                }
                event => {
                    self.debuggee.acknowledge(&event);
                    self.update(|editor| editor.handle_event(event));
                }
            }
            if needs_frame {
                self.update(Editor::sync_state);
                dirty_since.get_or_insert_with(Instant::now);
            }
        }
        Ok(())
    }

    fn receive_event(&mut self, may_sleep: bool) -> Option<Event> {
        if let Some(input) = self.editor.take_queued_input() {
            return Some(Event::Input(input));
        }
        // A key is painted first: a timer's work comes before a frame only once it is overdue.
        let lateness = if may_sleep { Duration::ZERO } else { FRAME_INTERVAL };
        if let Some(timer) = self.editor.timers.take_expired(lateness) {
            return Some(Event::Timer(timer));
        }
        match self.editor.timers.get_time_until_next() {
            _ if !may_sleep => self.events.try_recv().ok(),
            Some(timeout) => self.events.recv_timeout(timeout).ok(),
            None => self.events.recv().ok(),
        }
    }

    /// A program's first output is drawn at once, and what follows it on a timer, so that one that
    /// prints without pause leaves time for input.
    fn needs_frame(&mut self, event: &Event) -> bool {
        let editor = &mut self.editor;
        let is_output = matches!(event, Event::Run(_, event) if RunEvent::is_output(event));
        let is_throttled = editor.timers.is_set(Timer::Frame);
        let is_due = matches!(event, Event::Timer(Timer::Frame))
            && editor.run.as_ref().is_some_and(|run| run.needs_redraw());
        if is_output || is_due {
            editor.timers.set(Timer::Frame, FRAME_INTERVAL);
        }
        let is_deferred = is_output && is_throttled && !editor.debugger.shows_immediate_output();
        !is_deferred && !matches!(event, Event::Disk | Event::Timer(Timer::Recovery))
    }

    /// Applies `change` and performs its effects. A panic in either must not cost the user's text.
    fn update(&mut self, change: impl FnOnce(&mut Editor)) {
        let apply = || {
            change(&mut self.editor);
            while let Some(effect) = self.editor.take_effect() {
                self.perform(effect);
            }
        };
        if panic::catch_unwind(AssertUnwindSafe(apply)).is_err() && self.editor.notices.is_empty() {
            self.editor.notify_message(format!(
                "{}\n\nYour text is as you see it. Save it, and start qbide again.",
                terminal::last_panic()
            ));
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::File(effect) => self.disk.perform(effect, &mut self.editor),
            Effect::Compiler(task) => self.compiler.submit(task),
            Effect::Debuggee(effect) => self.debuggee.perform(effect),
            Effect::Watch(paths) => {
                if self.watcher.set_paths(paths, SystemTime::now() - MAX_READ_AGE) {
                    self.editor.handle_event(Event::Disk);
                }
                if let Some(failure) = self.watcher.take_failure() {
                    self.editor.set_status(failure);
                }
            }
            Effect::CheckWatched(then) => then(&mut self.editor, self.watcher.take_changed()),
            Effect::StoreRecovery(snapshot) => self.recovery.store(snapshot),
            Effect::Copy(text) => self.terminal.pending.extend(copy_to_system_clipboard(text)),
            Effect::WriteTerminal(bytes) => self.terminal.pending.extend(bytes),
            Effect::ProbeTerminal => input::probe_terminal(),
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Self { editor, terminal, .. } = self;
        let frame = compose_frame(editor, terminal.frame());
        terminal.pending.extend(frame.prologue);
        let modes = Modes {
            block_cursor: editor.keyboard.overwrite,
            game: editor.full_screen_program_has_keyboard(),
        };
        Ok(terminal.present(frame.cursor, modes, editor.settings.theme.depth, &frame.overlay)?)
    }

    /// Stores or removes the last recovery copies, ends the run and restores the terminal. Returns
    /// whether unsaved text remains.
    fn shut_down(mut self) -> bool {
        self.update(Editor::store_recovery);
        self.update(Editor::terminate_run);
        !self.editor.stored_versions.is_empty()
    }
}

/// Whether `event` is a click, a drag or a turn of the wheel.
fn is_pointer_action(event: &Event) -> bool {
    matches!(event, Event::Input(Input::Mouse(mouse)) if mouse.kind != MouseEventKind::Moved)
}
