//! One debuggee, with synchronous wrappers of the commands.

use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::os::fd::AsFd;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use qbide::debugger::{
    Breakpoint, BreakpointSet, Build, Command, Debuggee, Event, ExitReason, Frame, Location,
    Outcome, Pause, PauseReason, ResumeMode, Row, Snapshot, SpawnOptions, Start, Streams, Value,
};
use qbide::driver::Job;
use qbide_abi::error::format_with_detail;
use qbide_abi::settings::Settings;
use qbide_compiler_core::backend::Backend;
use qbide_compiler_core::dialect::Dialect;
use qbide_host::launch;

use crate::common::{Sandbox, TIMEOUT};

const MAIN: &str = "main.bas";

pub struct Session {
    pub debuggee: Debuggee,
    sandbox: Sandbox,
    pub input: Option<PipeWriter>,
    events: Receiver<Event>,
    /// How much of the output has been looked at.
    read: usize,
}

impl Session {
    pub fn run(source: &str) -> Self {
        Self::start(source, |_| Start::Run(BreakpointSet::default()))
    }

    /// Paused before its first statement.
    pub fn start_paused(source: &str) -> Self {
        let session = Self::start(source, |_| Start::Paused(BreakpointSet::default()));
        session.wait_for_stop();
        session
    }

    pub fn start(source: &str, start: impl FnOnce(&Sandbox) -> Start) -> Self {
        Self::start_in(None, source, start)
    }

    pub fn start_in(
        dialect: Option<Dialect>,
        source: &str,
        start: impl FnOnce(&Sandbox) -> Start,
    ) -> Self {
        let sandbox = Sandbox::new();
        let job = Job { dialect, ..create_job(&sandbox, source) };
        let checked = job.analyze(false).unwrap();
        let start = start(&sandbox);
        let breakpoints =
            if let Start::Run(stops) = &start { stops.breakpoints.clone() } else { Vec::new() };
        let snapshot = Snapshot::of(&job, &checked).with_breakpoints(breakpoints);
        let build = Build::new(&mut Backend::default(), snapshot, checked.program().unwrap());
        let mut launcher = job.launcher(build.executable(), &Settings::default(), &[]).unwrap();
        launcher.env.push((launch::COMPILER, env!("CARGO_BIN_EXE_qbide").into()));
        let ((stdin, input), stderr) = (io::pipe().unwrap(), io::stderr());
        let stdout = File::create(sandbox.path("../output")).unwrap();
        let command = sandbox.qbide();
        let variables = command.get_envs().filter_map(|(name, it)| Some((name.into(), it?.into())));
        let options = SpawnOptions {
            streams: Streams::Redirected([stdin.as_fd(), stdout.as_fd(), stderr.as_fd()]),
            directory: command.get_current_dir(),
            environment: Some(variables.collect()),
        };
        let (sender, events) = mpsc::channel();
        let on_event = move |event| drop(sender.send(event));
        let debuggee = Debuggee::spawn(build, start, &launcher, options, on_event).unwrap();
        Self { debuggee, sandbox, input: Some(input), events, read: 0 }
    }

    pub fn send(&self, command: Command) {
        self.debuggee.send(command);
    }

    pub fn receive_event(&self) -> Event {
        let mut events = std::iter::repeat_with(|| self.events.recv_timeout(TIMEOUT).unwrap());
        events.find(|event| !matches!(event, Event::Message(_))).unwrap()
    }

    /// Waits for a pause or the end, and says why and where: `Step 3 < 9`, with the callers' lines.
    pub fn wait_for_stop(&self) -> String {
        match self.receive_event() {
            Event::Paused(Pause { reason, frames }) => {
                let reason = match reason {
                    PauseReason::Error(report) => report.format_summary(),
                    PauseReason::Stop(_) => "Stop".into(),
                    other => format!("{other:?}"),
                };
                format!("{reason} {}", format_lines(&frames))
            }
            Event::Ended(ExitReason::Failed(report)) => {
                format!("Failed: {}", report.format_summary())
            }
            Event::Ended(ending) => format!("{ending:?}"),
            other => panic!("{other:?}"),
        }
    }

    pub fn resume(&self, mode: ResumeMode) -> String {
        self.send(Command::Resume(mode));
        self.wait_for_stop()
    }

    /// What it has printed since this was last asked, with single spaces between the words.
    pub fn take_output(&mut self) -> String {
        let all = self.read_output();
        let fresh = &all[std::mem::replace(&mut self.read, all.len())..];
        Vec::from_iter(fresh.split_whitespace()).join(" ")
    }

    pub fn read_output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.sandbox.path("../output")).unwrap()).into()
    }

    pub fn wait_for_file(&self, name: &str) {
        let started = Instant::now();
        while !self.sandbox.path(name).exists() {
            assert!(started.elapsed() < TIMEOUT, "the program has not made {name}");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn get_location(&self, line: u32) -> Location {
        Location { file: self.sandbox.path(MAIN), line, column: 1 }
    }

    pub fn break_at(&self, line: u32, condition: Option<&str>) {
        self.send(Command::SetBreakpoints(create_breakpoint_set(&self.sandbox, line, condition)));
    }

    /// The outcome's name, or the message of what went wrong.
    pub fn execute(&self, frame: usize, text: &str) -> String {
        self.send(Command::Execute { frame, text: text.into() });
        match self.receive_event() {
            Event::Executed(Outcome::Refused { message, detail, .. }) => {
                format_with_detail(&message, detail.as_deref())
            }
            Event::Executed(Outcome::Failed(report)) => report.format_summary(),
            Event::Executed(outcome) => format!("{outcome:?}"),
            other => panic!("{other:?}"),
        }
    }

    pub fn evaluate(&self, frame: usize, texts: &[&str]) -> Vec<String> {
        self.send(Command::Evaluate { frame, texts: texts.iter().map(|&it| it.into()).collect() });
        self.receive_rows().0.iter().map(format_row).collect()
    }

    pub fn receive_rows(&self) -> (Vec<Row>, usize) {
        match self.receive_event() {
            Event::Values { rows, total } => (rows, total),
            other => panic!("{other:?}"),
        }
    }

    /// The lines of the frames afterwards, or the refusal.
    pub fn relocate(&self, command: Command) -> String {
        self.send(command);
        match self.receive_event() {
            Event::Relocated(moved) => {
                moved.map_or_else(|refusal| refusal.message, |frames| format_lines(&frames))
            }
            other => panic!("{other:?}"),
        }
    }

    pub fn replace(&self, source: &str) -> String {
        self.relocate(Command::Replace(create_job(&self.sandbox, source).into()))
    }
}

fn create_job(sandbox: &Sandbox, source: &str) -> Job {
    Job::new(&sandbox.write(MAIN, source).path(MAIN), None).unwrap()
}

pub fn create_breakpoint_set(
    sandbox: &Sandbox,
    line: u32,
    condition: Option<&str>,
) -> BreakpointSet {
    let breakpoint =
        Breakpoint { file: sandbox.path(MAIN), line, condition: condition.map(Into::into) };
    BreakpointSet { breakpoints: vec![breakpoint], ..BreakpointSet::default() }
}

fn format_lines(frames: &[Frame]) -> String {
    let line =
        |frame: &Frame| frame.location.as_ref().map_or("typed".into(), |at| at.line.to_string());
    Vec::from_iter(frames.iter().map(line)).join(" < ")
}

pub fn format_row(row: &Row) -> String {
    match &row.value {
        Value::Number(text) | Value::String { start: text, .. } | Value::Error(text) => {
            text.clone()
        }
        Value::Aggregate(count) => format!("{count} parts"),
    }
}
