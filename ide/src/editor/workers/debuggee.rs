//! Runs a [`Debuggee`] on a pseudo-terminal of its own, with its optional window.
//!
//! Threads read its output and write its input, so that a program that floods its terminal, or
//! never reads it, cannot stall the editor. Its exit is reported only after its output.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use pty_process::blocking::Pty;
use qbide_display::window::Window;
use ratatui::layout::Size;

use crate::atomic::get_parent_directory;
use crate::debugger::{self, Debuggee, SpawnOptions, Streams};
use crate::editor::model::{
    DebuggeeEffect, Event, LaunchRequest, OutputScreen, RunEvent, to_terminal_size,
};

/// How long the exit waits for the last output, which a process that SHELL left may hold open.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(500);
/// How many of the program's messages may await the editor before the program has to wait.
const MAX_UNREAD_MESSAGES: usize = 32;

/// Sends the events of one run.
#[derive(Clone)]
struct Reporter {
    run_id: u32,
    events: Sender<Event>,
}

impl Reporter {
    fn report(&self, event: RunEvent) {
        let _ = self.events.send(Event::Run(self.run_id, event));
    }
}

struct Session {
    /// One token for each message that the editor has not yet handled. It is dropped first, to
    /// release a thread that waits for capacity.
    unread_messages: Receiver<()>,
    debuggee: Debuggee,
    reporter: Reporter,
    pty: Arc<Pty>,
    input: Sender<Vec<u8>>,
    window: Option<Window>,
}

pub struct DebuggeeWorker {
    events: Sender<Event>,
    session: Option<Session>,
}

impl DebuggeeWorker {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, session: None }
    }

    pub fn perform(&mut self, effect: DebuggeeEffect) {
        match (effect, &mut self.session) {
            (DebuggeeEffect::Launch(request), session) => {
                let reporter = Reporter { run_id: request.run_id, events: self.events.clone() };
                let launched = launch(*request, reporter.clone());
                *session = launched.map_err(|it| reporter.report(RunEvent::LaunchFailed(it))).ok();
            }
            (DebuggeeEffect::Terminate, session) => *session = None,
            (_, None) => {}
            (DebuggeeEffect::Send(command), Some(session)) => session.debuggee.send(command),
            (DebuggeeEffect::Signal(signal), Some(session)) => {
                session.debuggee.process().signal_group(signal)
            }
            (DebuggeeEffect::Type(bytes), Some(session)) => _ = session.input.send(bytes),
            (DebuggeeEffect::Resize(size), Some(session)) => _ = resize_pty(&session.pty, size),
            (DebuggeeEffect::OpenWindow, Some(session)) => session.open_window(),
            (DebuggeeEffect::ShowInWindow(picture, options), Some(session)) => {
                if let Some(window) = &session.window {
                    window.show(picture, *options);
                }
            }
            (DebuggeeEffect::CloseWindow, Some(session)) => session.window = None,
        }
    }

    /// Lets the program send another message, if `event` is one of its messages.
    pub fn acknowledge(&self, event: &Event) {
        if let Event::Run(id, RunEvent::Debugger(debugger::Event::Message(_))) = event
            && let Some(session) = self.session.as_ref().filter(|it| it.reporter.run_id == *id)
        {
            let _ = session.unread_messages.try_recv();
        }
    }
}

impl Session {
    fn open_window(&mut self) {
        let reporter = self.reporter.clone();
        match Window::open(move |input| reporter.report(RunEvent::Window(input))) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.reporter.report(RunEvent::WindowFailed(error.to_string())),
        }
    }
}

fn launch(request: LaunchRequest, reporter: Reporter) -> Result<Session> {
    let LaunchRequest { build, start, settings, arguments, size, screen, .. } = request;
    let mut launcher = build.job().launcher(build.executable(), &settings, &[])?;
    launcher.args = arguments.unwrap_or(launcher.args);
    launcher.env.extend([("TERM", "xterm-256color".into()), ("COLORTERM", "truecolor".into())]);
    let (pty, pts) = pty_process::blocking::open()?;
    resize_pty(&pty, size)?;

    let (message_tokens, unread_messages) = mpsc::sync_channel(MAX_UNREAD_MESSAGES);
    // The readers of the channel and of the terminal each send once, when they reach the end.
    let (channel_drained, drained) = mpsc::channel();
    let (output_drained, debugger_reporter) = (channel_drained.clone(), reporter.clone());
    let on_event = move |event| {
        let is_last = matches!(event, debugger::Event::Closed(_));
        if matches!(event, debugger::Event::Message(_)) {
            let _ = message_tokens.send(());
        }
        debugger_reporter.report(RunEvent::Debugger(event));
        if is_last {
            let _ = channel_drained.send(());
        }
    };
    let directory = get_parent_directory(&build.job().main).to_owned();
    let streams = Streams::Terminal(pts.as_fd());
    let options = SpawnOptions { streams, directory: Some(&directory), environment: None };
    let debuggee = Debuggee::spawn(build, start, &launcher, options, on_event)?;

    let pty = Arc::new(pty);
    let (output_pty, output_reporter) = (Arc::clone(&pty), reporter.clone());
    thread::spawn(move || {
        read_output(&output_pty, &screen, &output_reporter);
        let _ = output_drained.send(());
    });
    let (input_pty, (input, typed)) = (Arc::clone(&pty), mpsc::channel::<Vec<u8>>());
    thread::spawn(move || typed.iter().try_for_each(|bytes| (&*input_pty).write_all(&bytes)));
    let (process, exit_reporter) = (Arc::clone(debuggee.process()), reporter.clone());
    thread::spawn(move || {
        let status = process.wait();
        let _ = (0..2).try_for_each(|_| drained.recv_timeout(DRAIN_TIMEOUT));
        exit_reporter.report(RunEvent::Exited(status));
    });
    Ok(Session { unread_messages, debuggee, reporter, pty, input, window: None })
}

fn resize_pty(pty: &Pty, size: Size) -> pty_process::Result<()> {
    let (rows, columns) = to_terminal_size(size);
    pty.resize(pty_process::Size::new(rows.get(), columns.get()))
}

/// Reads until the last process has closed the terminal, which `read` reports as an error.
fn read_output(mut pty: &Pty, screen: &OutputScreen, reporter: &Reporter) {
    let mut bytes = [0; 4096];
    loop {
        match pty.read(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return,
            Ok(length) if screen.process(&bytes[..length]) => reporter.report(RunEvent::Printed),
            Ok(_) => {}
        }
    }
}
