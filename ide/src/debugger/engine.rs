//! The engine's main loop, which runs once for each version of the source.
//!
//! An [`Engine`] borrows the compiler's session for one version. A hot reload ends it and starts
//! another; only [`State`] and the debuggee's memory survive. Invariant: every command that has a
//! reply gets exactly one, in order.

use std::sync::Arc;

use anyhow::{Result, bail};
use qbide_abi::debugger::{DebuggeeEvent, DebuggerCommand, ProgramPoint, StopEvent, StopReason};
use qbide_compiler_core::hir::SourceLocation;
use qbide_compiler_core::jit::{Call, Edit, Process, Storage, Version};

use super::breakpoints::ResolvedBreakpoints;
use super::connection::{Connection, Message};
use super::immediate::ImmediateStatement;
use super::{
    BreakpointSet, Build, Command, Event, ExitReason, Frame, Location, Outcome, Refusal, Row,
    Snapshot, Start, Value,
};
use crate::driver::Job;

const RUNNING_MESSAGE: &str = "the program is running";

/// What survives a hot reload.
pub struct State {
    pub breakpoint_set: BreakpointSet,
    /// For each watchpoint, whether it was true when it was last evaluated.
    pub watchpoint_values: Vec<bool>,
    /// The program pauses at the next statement whose call depth is at most this.
    pub step_depth: i64,
    /// The statement that Run to Cursor pauses at.
    pub run_to_target: Option<ProgramPoint>,
    pub position: StopPosition,
    /// The immediate statements in progress, the innermost last.
    pub immediates: Vec<ImmediateStatement>,
    /// The STOP statement that the program is about to pause after.
    pub stop_statement: Option<Location>,
}

/// Where the program is suspended.
#[derive(Clone, Copy, Default)]
pub struct StopPosition {
    /// None after its end.
    pub point: Option<ProgramPoint>,
    pub call_depth: i64,
}

pub struct Engine<'d, 'v, 's> {
    pub connection: &'d mut Connection,
    pub state: &'d mut State,
    pub snapshot: &'d Snapshot,
    pub version: Version<'v, 's>,
    pub resolved: ResolvedBreakpoints,
    /// While it is paused.
    pub calls: Vec<Call>,
}

enum VersionEnd {
    Edited(Arc<Snapshot>, Edit),
    Chained,
}

/// Returns only by an error: `Disconnected` if nothing is wrong.
pub fn run_engine(connection: &mut Connection, build: &Build, start: Start) -> Result<()> {
    let mut process = Process::new(Arc::clone(&build.built), connection.receive_handshake()?);
    let (step_depth, breakpoint_set) = match start {
        Start::Run(breakpoint_set) => (i64::MIN, breakpoint_set),
        Start::Paused(breakpoint_set) => (i64::MAX, breakpoint_set),
        Start::Idle => {
            connection.receive_reply()?;
            connection.send_orders([DebuggerCommand::AbortAll]);
            connection.receive_reply()?;
            emit_end(connection, None)?;
            (i64::MIN, BreakpointSet::default())
        }
    };
    let (watchpoint_values, immediates) = Default::default();
    let mut state = State {
        breakpoint_set,
        watchpoint_values,
        step_depth,
        run_to_target: None,
        position: StopPosition::default(),
        immediates,
        stop_statement: None,
    };
    let (mut snapshot, mut is_edited) = (Arc::clone(&build.snapshot), false);
    let mut has_chained = run_without_compiler(connection, &mut state)?;
    while !has_chained {
        let next = snapshot.job.with_session(|session| {
            let storage = Storage::default();
            let version = Version::new(&mut process, session, &storage)?;
            let (resolved, calls) = Default::default();
            let (state, snapshot) = (&mut state, &*snapshot);
            Engine { connection, state, snapshot, version, resolved, calls }.run_version(is_edited)
        });
        match next?? {
            VersionEnd::Edited(edited, edit) => {
                process.apply_edit(edit);
                (snapshot, is_edited) = (edited, true);
            }
            VersionEnd::Chained => has_chained = true,
        }
    }
    connection.is_suspended = false;
    connection.emit(Event::Chained);
    loop {
        if let Message::Command(command) = connection.receive_message()? {
            refuse_command(
                connection,
                &command,
                "a program that has been chained to cannot be paused",
            );
        }
    }
}

/// Most runs are never inspected, and need no second check of their source. Returns true if the
/// program has chained to another, and false as soon as the compiler is needed.
fn run_without_compiler(connection: &mut Connection, state: &mut State) -> Result<bool> {
    loop {
        match connection.receive_message()? {
            Message::Debuggee(DebuggeeEvent::Replaced) => return Ok(true),
            Message::Debuggee(DebuggeeEvent::Stopped(StopEvent {
                point: ProgramPoint::ENDED,
                reason: cause,
                ..
            })) => {
                emit_end(connection, cause)?;
            }
            Message::Command(Command::SetBreakpoints(breakpoint_set))
                if connection.is_suspended || breakpoint_set == state.breakpoint_set =>
            {
                state.breakpoint_set = breakpoint_set;
            }
            other => {
                connection.push_front(other);
                return Ok(false);
            }
        }
    }
}

/// Suspends the debuggee, flushes its output and returns its stack.
pub fn flush_and_backtrace(
    connection: &mut Connection,
) -> Result<Vec<qbide_abi::debugger::StackEntry>> {
    connection.send_orders([DebuggerCommand::FlushAndBacktrace]);
    connection.is_suspended = true;
    match connection.receive_reply()? {
        DebuggeeEvent::Stack(entries) => Ok(entries),
        other => bail!("the program has sent an unexpected {other:?}"),
    }
}

pub fn emit_end(connection: &mut Connection, cause: Option<StopReason>) -> Result<()> {
    flush_and_backtrace(connection)?;
    connection.emit(Event::Ended(match cause {
        Some(StopReason::Ended { status, is_system: true }) => ExitReason::System(status),
        Some(StopReason::Ended { status, .. }) => ExitReason::Normal(status),
        Some(StopReason::Error(report)) => ExitReason::Failed(report),
        _ => ExitReason::Normal(0),
    }));
    Ok(())
}

/// Gives a command that cannot be executed its reply.
pub fn refuse_command(connection: &Connection, command: &Command, reason: &str) {
    let row = |name: &String| Row {
        name: name.clone(),
        ty: String::new(),
        value: Value::Error(reason.into()),
    };
    connection.emit(match command {
        Command::SetNextStatement(_) | Command::Replace(_) => {
            Event::Relocated(Err(Refusal::new(reason, None)))
        }
        Command::Execute { .. } => Event::Executed(Outcome::Refused {
            message: reason.into(),
            detail: None,
            line: 1,
            column: 1,
        }),
        Command::Evaluate { texts, .. } => {
            Event::Values { rows: texts.iter().map(row).collect(), total: texts.len() }
        }
        Command::Expand { .. } => Event::Values { rows: Vec::new(), total: 0 },
        _ => return,
    });
}

impl Engine<'_, '_, '_> {
    fn run_version(mut self, is_edited: bool) -> Result<VersionEnd> {
        self.resolve_breakpoints();
        if is_edited {
            self.version.process.commands.push(DebuggerCommand::Pin);
            self.refresh_stack()?;
            self.connection.emit(Event::Relocated(Ok(self.get_frames())));
        }
        loop {
            match self.connection.receive_message()? {
                Message::Debuggee(DebuggeeEvent::Replaced) => return Ok(VersionEnd::Chained),
                Message::Debuggee(event) => self.handle_event(event)?,
                Message::Command(Command::Replace(job)) if self.connection.is_suspended => {
                    match self.plan_reload(&job) {
                        Ok(next) => return Ok(next),
                        Err(refusal) => self.connection.emit(Event::Relocated(Err(refusal))),
                    }
                }
                Message::Command(command) => self.execute_command(command)?,
                Message::Closed(error) => return Err(error.into()),
            }
        }
    }

    fn execute_command(&mut self, command: Command) -> Result<()> {
        match command {
            Command::SetBreakpoints(breakpoint_set) => {
                if breakpoint_set.watchpoints != self.state.breakpoint_set.watchpoints {
                    self.state.watchpoint_values.clear();
                }
                if std::mem::replace(&mut self.state.breakpoint_set, breakpoint_set)
                    != self.state.breakpoint_set
                {
                    self.resolve_breakpoints();
                    self.version.process.commands.push(DebuggerCommand::InvalidateDispatchEntries);
                    if !self.connection.is_suspended {
                        self.connection.request_safepoint();
                    }
                }
            }
            command if !self.connection.is_suspended => {
                refuse_command(self.connection, &command, RUNNING_MESSAGE)
            }
            Command::Resume(mode) => self.resume(&mode)?,
            Command::SetNextStatement(location) => {
                let moved = self.set_next_statement(&location)?;
                self.connection.emit(Event::Relocated(moved.map(|()| self.get_frames())));
            }
            Command::Execute { frame, text } => self.execute(frame, &text)?,
            Command::Evaluate { frame, texts } => self.evaluate(frame, &texts)?,
            Command::Expand { frame, text, path, range } => {
                self.expand(frame, text.as_deref(), &path, range)?
            }
            Command::Unwind => {
                self.resume_with(DebuggerCommand::AbortAll);
                let stop = self.connection.receive_reply()?;
                self.handle_event(stop)?;
            }
            Command::Replace(_) | Command::Pause | Command::Forward(_) | Command::Quit => {
                unreachable!("{command:?} is handled by the caller")
            }
        }
        Ok(())
    }

    /// Sends the orders that the compiler has queued, and then `order`, which resumes the debuggee.
    pub fn resume_with(&mut self, order: DebuggerCommand) {
        self.connection.send_orders(self.version.process.commands.drain(..).chain([order]));
        self.connection.is_suspended = false;
    }

    /// The step that the paused program stands at.
    pub fn find_next_step(&self) -> Option<usize> {
        Some(self.version.skip_labels(self.version.find_node(self.state.position.point?)?))
    }

    /// Suspends the debuggee, and reads its stack into `calls`.
    pub fn refresh_stack(&mut self) -> Result<()> {
        self.connection.send_orders(self.version.process.commands.drain(..));
        let entries = flush_and_backtrace(self.connection)?;
        self.calls = self
            .find_next_step()
            .map(|next| self.version.build_call_stack(next, entries))
            .unwrap_or_default();
        Ok(())
    }

    pub fn get_frames(&self) -> Vec<Frame> {
        self.calls
            .iter()
            .map(|call| Frame { name: call.name.clone(), location: self.locate(call.node) })
            .collect()
    }

    pub fn locate(&self, step: usize) -> Option<Location> {
        let origin = self.version.origin(step)?;
        to_location(self.snapshot, self.version.file(origin), origin)
    }

    /// The first statement at or after a location.
    pub fn find_statement(&self, Location { file, line, column }: &Location) -> Option<usize> {
        self.version.find_statement(self.snapshot.find_name(file)?, *line, *column)
    }

    fn set_next_statement(&mut self, location: &Location) -> Result<Result<(), Refusal>> {
        let refused = |reason: &str| Ok(Err(Refusal::new(reason, Some(location.clone()))));
        let Some(step) = self.find_statement(location) else {
            return refused("there is no statement here");
        };
        if self.version.procedure(step)
            != self.find_next_step().and_then(|next| self.version.procedure(next))
        {
            return refused("the next statement must be in the procedure that is running");
        }
        self.state.position.point = Some(self.version.program_point(step));
        self.refresh_stack().map(Ok)
    }

    fn plan_reload(&self, job: &Job) -> Result<VersionEnd, Refusal> {
        let refusal = |error: anyhow::Error| Refusal::new(format!("{error:#}"), None);
        let checked = job.analyze(false).map_err(refusal)?;
        let (program, snapshot) =
            (checked.program().map_err(refusal)?, Snapshot::of(job, &checked));
        match self.version.map_edit(program, &self.calls) {
            Ok(edit) => Ok(VersionEnd::Edited(snapshot.into(), edit)),
            Err(refusal) => {
                let locate = |it: SourceLocation| {
                    to_location(&snapshot, &program.files[it.file as usize], it)
                };
                let location = refusal.origin.and_then(locate);
                Err(Refusal {
                    message: refusal.reason,
                    location,
                    is_new_program: refusal.is_new_program,
                })
            }
        }
    }
}

fn to_location(
    snapshot: &Snapshot,
    file: &str,
    SourceLocation { line, column, .. }: SourceLocation,
) -> Option<Location> {
    Some(Location { file: snapshot.find_path(file)?.into(), line, column })
}
