//! The debuggee that runs the cells, and its standard streams.

use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::Result;
use qbide_host::channel::ToProgram;
use qbide_host::console_protocol::Request;
use rustix::process::Signal;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use super::output::Output;
use crate::debugger::{Command, Debuggee, Event, SessionLauncher, Streams};

/// How long the debuggee has to flush its files.
const QUIT_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Session {
    pub debuggee: Debuggee,
    pub events: UnboundedReceiver<Event>,
    /// Standard output and standard error.
    pub output: Output,
    input: PipeWriter,
}

impl Session {
    pub async fn start(launcher: &SessionLauncher) -> Result<Self> {
        let ((stdin, input), (output, stdout)) = (io::pipe()?, io::pipe()?);
        let (sender, mut events) = mpsc::unbounded_channel();
        let streams = Streams::Redirected([stdin.as_fd(), stdout.as_fd(), stdout.as_fd()]);
        let debuggee = launcher.spawn_debuggee(streams, move |event| drop(sender.send(event)))?;
        debuggee.send(Command::Forward(ToProgram::Console(Request::OpenNotebook)));
        events.recv().await;
        Ok(Self { debuggee, events, output: Output::new(output)?, input })
    }

    /// The program is reading, so this does not block for long. If it has died, an event follows.
    pub fn write_input(&mut self, text: &str) {
        let _ = self.input.write_all(text.as_bytes());
    }

    /// As Ctrl+C would, so that a SHELL command stops too.
    pub fn interrupt(&self) {
        self.debuggee.process().signal_group(Signal::INT);
    }

    pub async fn quit(mut self) {
        self.debuggee.send(Command::Quit);
        let closed =
            async { while !matches!(self.events.recv().await, Some(Event::Closed(_)) | None) {} };
        let _ = tokio::time::timeout(QUIT_TIMEOUT, closed).await;
    }

    /// Kills the process unless it has exited, and returns its status.
    pub fn kill(self) -> ExitStatus {
        self.debuggee.process().signal(Signal::KILL);
        self.debuggee.process().wait()
    }
}
