//! The REPL's debuggee, behind a synchronous interface: each call blocks until its reply.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use qbide_abi::BasicError;
use qbide_abi::error::Report;
use qbide_compiler_core::Analysis;
use qbide_compiler_core::diagnostic::Diagnostic;
use qbide_compiler_core::jit::HANDLER;
use qbide_compiler_core::services::direct_mode::{HostAction, parse_string_literal};
use qbide_display::sys::terminal;
use qbide_host::channel::{FromProgram, ToProgram};
use qbide_host::console_protocol::{CommandInput, InitialText, Reply, Request, ScreenSize};
use rustix::process::Signal;
use rustix::stdio::stdin;
use rustix::termios::{Termios, tcgetattr};

use super::runnable::Runnable;
use super::{Done, Halt, signals};
use crate::debugger::{
    Command, Debuggee, Event, ExitReason, Frame, Location, Outcome, Pause, PauseReason, ResumeMode,
    SessionLauncher, Streams, Value,
};
use crate::driver::Job;

/// So many lines of the greatest length still fit in one message.
const LINES_PER_MESSAGE: usize = 128;

pub struct Session {
    debuggee: Debuggee,
    events: Receiver<Event>,
    /// How the terminal was before the debuggee changed it.
    terminal_modes: Option<Termios>,
    program: Option<Runnable>,
    can_continue: bool,
    /// It has become another program, and will end with that.
    has_chained: bool,
}

impl Session {
    pub fn start(launcher: &SessionLauncher, size: ScreenSize) -> anyhow::Result<Self> {
        let (terminal_modes, (sender, events)) = (tcgetattr(stdin()).ok(), mpsc::channel());
        let debuggee =
            launcher.spawn_debuggee(Streams::Inherited, move |it| drop(sender.send(it)))?;
        signals::set_debuggee(Some(debuggee.process().clone()));
        let session = Self {
            debuggee,
            events,
            terminal_modes,
            program: None,
            can_continue: false,
            has_chained: false,
        };
        session.send_request(Request::OpenPrompt(size));
        Ok(session)
    }

    fn send_request(&self, request: Request) {
        self.debuggee.send(Command::Forward(ToProgram::Console(request)));
    }

    /// The first event that `select` accepts.
    fn wait_for_event<T>(&mut self, select: impl Fn(Event) -> Option<T>) -> Done<T> {
        loop {
            match self.events.recv().unwrap_or(Event::Closed(None)) {
                Event::Closed(cause) => return Err(self.reap(cause)),
                Event::Chained => self.has_chained = true,
                event => match select(event) {
                    Some(answer) => return Ok(answer),
                    None => continue,
                },
            }
        }
    }

    fn reap(&mut self, cause: Option<String>) -> Halt {
        if cause.is_some() {
            self.debuggee.process().signal(Signal::KILL);
        }
        let status = self.debuggee.process().wait();
        signals::set_debuggee(None);
        if status.signal().is_some() {
            self.terminal_modes.iter().for_each(terminal::restore);
        }
        if let Some(exit_status) = signals::get_exit_status() {
            return Halt::Exit(exit_status);
        }
        match cause {
            None if is_hangup(status) => Halt::Exit(status.code().unwrap_or(1) as u8),
            None if self.has_chained => Halt::Lost(None),
            cause => Halt::Lost(Some(cause.unwrap_or(status.to_string()))),
        }
    }

    /// Ends the debuggee, which restores the terminal.
    pub fn quit(&mut self) {
        if self.debuggee.process().wait_timeout(Duration::ZERO).is_none() {
            self.debuggee.send(Command::Quit);
            let _ = self.wait_for_event(|_| None::<()>);
        }
    }

    /// Where CHDIR has taken it.
    pub fn get_directory(&self) -> PathBuf {
        std::fs::read_link(format!("/proc/{}/cwd", self.debuggee.process().id()))
            .unwrap_or_default()
    }

    pub fn print(&self, text: &str) {
        split_into_batches(text)
            .into_iter()
            .for_each(|lines| self.send_request(Request::Print(lines)));
    }

    pub fn lprint(&mut self, text: &str) -> Done {
        split_into_batches(text).into_iter().try_for_each(|lines| {
            match self.send_and_wait(Request::Lprint(lines))? {
                Reply::Printed(Some(failure)) => Err(Halt::Failed(failure, None)),
                _ => Ok(()),
            }
        })
    }

    pub fn read(&mut self, offer: InitialText) -> Done<CommandInput> {
        let reply = self.send_and_wait(Request::ReadCommand(offer))?;
        Ok(if let Reply::Command(typed) = reply { typed } else { CommandInput::EndOfInput })
    }

    fn send_and_wait(&mut self, request: Request) -> Done<Reply> {
        self.send_request(request);
        self.wait_for_event(|event| match event {
            Event::Message(FromProgram::Console(reply)) => Some(reply),
            _ => None,
        })
    }

    /// The value of a string expression.
    pub fn evaluate_string(&mut self, expression: &str) -> Done<String> {
        if let Some(text) = parse_string_literal(expression) {
            return Ok(text.into());
        }
        self.debuggee.send(Command::Evaluate { frame: 0, texts: vec![expression.into()] });
        let value = self.wait_for_event(|event| match event {
            Event::Values { mut rows, .. } => Some(rows.pop()?.value),
            _ => None,
        });
        match value? {
            Value::String { start, length } if start.len() >= length => Ok(start),
            Value::String { .. } => Err(BasicError::BAD_FILE_NAME.into()),
            Value::Error(reason) => Err(Halt::Failed(reason, None)),
            Value::Number(_) | Value::Aggregate(_) => Err(BasicError::TYPE_MISMATCH.into()),
        }
    }

    /// Clears the variables, and the point to continue at.
    pub fn clear(&mut self) -> Done {
        self.unwind();
        self.execute("CLEAR")
    }

    fn unwind(&mut self) {
        self.can_continue = false;
        self.debuggee.send(Command::Unwind);
    }

    pub fn replace(&mut self, program: Runnable, launcher: &SessionLauncher) -> Done {
        let job = launcher.create_job(program.source.clone());
        self.debuggee.send(Command::Replace(Box::new(job.clone())));
        let moved =
            self.wait_for_event(
                |event| if let Event::Relocated(it) = event { Some(it) } else { None },
            )?;
        moved.map_err(|it| {
            find_first_error(&job, &program).unwrap_or(Halt::Failed(it.message, None))
        })?;
        self.program = Some(program);
        Ok(())
    }

    pub fn execute(&mut self, text: &str) -> Done {
        self.debuggee.send(Command::Execute { frame: 0, text: text.into() });
        match self
            .wait_for_event(|event| if let Event::Executed(it) = event { Some(it) } else { None })?
        {
            Outcome::Done => Ok(()),
            Outcome::Refused { message, .. } => Err(Halt::Failed(message, None)),
            Outcome::Failed(report) => Err(self.convert_report(&report)),
            Outcome::Interrupted => Err(Halt::Break(None)),
            Outcome::Resumed => self.wait_for_halt(),
        }
    }

    pub fn check_paused(&self) -> Done {
        if self.can_continue { Ok(()) } else { Err(BasicError::CANNOT_CONTINUE.into()) }
    }

    pub fn resume(&mut self) -> Done {
        self.debuggee.send(Command::Resume(ResumeMode::Run));
        self.wait_for_halt()
    }

    fn wait_for_halt(&mut self) -> Done {
        let halt = self.wait_for_event(|event| match event {
            Event::Paused(pause) => Some(Ok(pause)),
            Event::Ended(ending) => Some(Err(ending)),
            _ => None,
        })?;
        self.can_continue = halt.is_ok();
        Err(match halt {
            Ok(Pause { reason: PauseReason::Error(report), .. })
            | Err(ExitReason::Failed(report)) => self.convert_report(&report),
            Ok(Pause { reason: PauseReason::Stop(at), frames }) => {
                self.handle_stop(at.as_ref(), &frames)?
            }
            Ok(Pause { frames, .. }) => Halt::Break(
                self.get_line_number(frames.first().and_then(|it| it.location.as_ref())),
            ),
            Err(ExitReason::Normal(_)) => Halt::Ended,
            Err(ExitReason::System(status)) => Halt::Exit(status),
        })
    }

    fn handle_stop(&mut self, at: Option<&Location>, frames: &[Frame]) -> Done<Halt> {
        let line = self.get_line_number(at);
        match self.program.as_ref().zip(at).and_then(|(program, at)| program.find_action(at)) {
            None => Ok(Halt::Break(line)),
            Some(HostAction::Command(command)) => Ok(Halt::Command(command.clone(), line)),
            Some(HostAction::End) => {
                // Or else the next GOTO would go on inside the handler, where nothing is trapped.
                if frames.iter().any(|frame| frame.name == HANDLER) {
                    self.unwind();
                }
                self.execute("CLOSE").map(|()| Halt::Ended)
            }
        }
    }

    fn get_line_number(&self, location: Option<&Location>) -> Option<u16> {
        self.program.as_ref()?.find_line_number(location?.line)
    }

    fn convert_report(&self, report: &Report) -> Halt {
        let line = report.frames.first().and_then(|frame| frame.label.as_ref()?.parse().ok());
        Halt::Failed(report.message.clone(), line)
    }
}

/// Whether the terminal, or the reader of standard output, has gone.
fn is_hangup(status: ExitStatus) -> bool {
    [libc::SIGHUP, libc::SIGPIPE].map(|signal| Some(128 + signal)).contains(&status.code())
}

fn split_into_batches(text: &str) -> Vec<Vec<String>> {
    let lines: Vec<_> = text.lines().map(String::from).collect();
    lines.chunks(LINES_PER_MESSAGE).map(<[_]>::to_vec).collect()
}

fn find_first_error(job: &Job, program: &Runnable) -> Option<Halt> {
    let Analysis { diagnostics, sources, .. } = job.analyze(false).ok()?.analysis;
    let error = diagnostics.into_iter().find(Diagnostic::is_error)?;
    Some(Halt::Failed(error.message, program.find_line_number(sources.position(error.span).line)))
}
