//! A program under the debugger: its process, its side channel and its engine thread.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{env, io, thread};

use anyhow::anyhow;
use qbide_abi::debugger;
use qbide_host::channel;
use rustix::process::Signal;

use super::connection::{Connection, Disconnected, Message};
use super::{BreakpointSet, Build, Command, Event, Process, engine};
use crate::driver::Launcher;
use crate::sys::{SpawnRequest, Streams};

/// Checking and lowering recurse through expressions.
const ENGINE_STACK_SIZE: usize = 32 << 20;
/// How long a dropped debuggee has to flush its files.
const TERMINATION_TIMEOUT: Duration = Duration::from_millis(300);

pub enum Start {
    Run(BreakpointSet),
    /// Before its first statement.
    Paused(BreakpointSet),
    /// As if it had ended. The first event is [`Event::Ended`].
    Idle,
}

/// By default, the debuggee inherits each of these.
#[derive(Default)]
pub struct SpawnOptions<'a> {
    pub streams: Streams<'a>,
    pub directory: Option<&'a Path>,
    /// The variables that the launcher's are added to.
    pub environment: Option<BTreeMap<OsString, OsString>>,
}

/// Dropping it terminates and reaps the process.
pub struct Debuggee {
    process: Arc<Process>,
    messages: Sender<Message>,
    channel: UnixStream,
}

impl Debuggee {
    /// `launcher` must hold the executable of `build`. `on_event` is called on other threads.
    pub fn spawn(
        build: Build,
        start: Start,
        launcher: &Launcher,
        options: SpawnOptions,
        on_event: impl Fn(Event) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let (channel, child_channel) = UnixStream::pair()?;
        let runs_immediately = matches!(&start, Start::Run(set) if build.has_traps_for(set));
        let mut environment = options.environment.unwrap_or_else(|| env::vars_os().collect());
        let protocol_variables = [
            (channel::VARIABLE, child_channel.as_raw_fd().to_string().into()),
            (
                debugger::VARIABLE,
                if runs_immediately { debugger::RUN } else { debugger::HOLD }.into(),
            ),
        ];
        let variables = launcher.env.iter().cloned().chain(protocol_variables);
        environment.extend(variables.map(|(name, value)| (name.into(), value)));
        let process = Process::spawn(SpawnRequest {
            program: &launcher.program(),
            arguments: [&launcher.arg0].into_iter().chain(&launcher.args).map(|it| &**it).collect(),
            environment,
            directory: options.directory.unwrap_or(Path::new(".")),
            streams: options.streams,
            inherited_fd: child_channel.as_fd(),
        })?;

        let (messages, inbox) = std::sync::mpsc::channel();
        // From here on, an error drops `debuggee`, which ends the process.
        let debuggee = Self { process: Arc::clone(&process), messages: messages.clone(), channel };
        let mut connection =
            Connection::open(&debuggee.channel, process, (messages, inbox), Arc::new(on_event))?;
        thread::Builder::new().stack_size(ENGINE_STACK_SIZE).spawn(move || {
            let run = AssertUnwindSafe(|| engine::run_engine(&mut connection, &build, start));
            let result = panic::catch_unwind(run)
                .unwrap_or_else(|_| Err(anyhow!("the debugger has failed")));
            let cause = result.err().filter(|error| !error.is::<Disconnected>());
            connection.emit(Event::Closed(cause.map(|error| format!("{error:#}"))));
        })?;
        Ok(debuggee)
    }

    pub fn send(&self, command: Command) {
        let _ = self.messages.send(Message::Command(command));
    }

    pub fn process(&self) -> &Arc<Process> {
        &self.process
    }
}

impl Drop for Debuggee {
    fn drop(&mut self) {
        let _ = self.channel.shutdown(Shutdown::Both);
        self.process.signal_group(Signal::TERM);
        if self.process.wait_timeout(TERMINATION_TIMEOUT).is_none() {
            self.process.signal_group(Signal::KILL);
            self.process.wait();
        }
    }
}
