//! Immediate statements: source that is compiled and run on top of a suspended program's stack.
//!
//! They nest, since one may pause in a call. Invariant: each emits exactly one [`Event::Executed`].

use anyhow::Result;
use qbide_abi::debugger::{DebuggerCommand, Scope, StopEvent, StopReason};
use qbide_compiler_core::hir::ProcId;

use super::engine::{Engine, StopPosition};
use super::{Event, Outcome, PauseReason};

pub struct ImmediateStatement {
    /// Where the program was suspended.
    position: StopPosition,
    outcome: Outcome,
    /// The client has been sent [`Outcome::Resumed`].
    is_reported: bool,
}

impl Engine<'_, '_, '_> {
    /// The procedure and the variables of a frame. After the end there are only the module's.
    pub(super) fn get_scope(&self, frame: usize) -> (Option<ProcId>, Scope) {
        let call = self.calls.get(frame);
        call.map_or((None, Scope::Module), |it| (self.version.procedure(it.node), it.scope.clone()))
    }

    pub(super) fn execute(&mut self, frame: usize, text: &str) -> Result<()> {
        let (procedure, scope) = self.get_scope(frame);
        let refusal = match self.version.add_immediate_statements(procedure, text)? {
            Ok(start) if frame > 0 && self.version.jumps_out(start) => {
                let message = "only the innermost frame can jump".into();
                Outcome::Refused { message, detail: None, line: 1, column: 1 }
            }
            Ok(start) => {
                let (position, outcome) = (self.state.position, Outcome::Done);
                self.state.immediates.push(ImmediateStatement {
                    position,
                    outcome,
                    is_reported: false,
                });
                self.state.step_depth = i64::MIN;
                self.version
                    .process
                    .commands
                    .extend([DebuggerCommand::ClearBreak, DebuggerCommand::Pin]);
                self.resume_with(DebuggerCommand::RunImmediate {
                    point: self.version.program_point(start),
                    scope,
                    is_watch: false,
                });
                return Ok(());
            }
            Err(error) => {
                let start = self.version.session.sources().position(error.span);
                Outcome::Refused {
                    message: error.message,
                    detail: error.detail,
                    line: start.line,
                    column: start.column,
                }
            }
        };
        self.connection.emit(Event::Executed(refusal));
        Ok(())
    }

    /// Reports that each unreported statement has resumed the program.
    pub(super) fn report_immediates_resumed(&mut self) {
        for statement in &mut self.state.immediates {
            if !std::mem::replace(&mut statement.is_reported, true) {
                self.connection.emit(Event::Executed(Outcome::Resumed));
            }
        }
    }

    pub(super) fn truncate_immediates(&mut self, length: usize) {
        if self.state.immediates.len() > length {
            self.report_immediates_resumed();
            self.state.immediates.truncate(length);
        }
    }

    /// Applies a stop event to the immediate statements. Returns whether that consumed it.
    pub(super) fn update_immediates(&mut self, stop: &mut StopEvent) -> Result<bool> {
        if let Some(StopReason::ImmediateFinished { has_jumped: false, .. }) = stop.reason {
            self.truncate_immediates(stop.immediate_depth + 1);
            return self.finish_immediate().map(|()| true);
        }
        self.truncate_immediates(stop.immediate_depth);
        let (has_no_code, is_typed) = (self.find_step(stop).is_none(), stop.point.is_immediate());
        let Some(statement) = self.state.immediates.last_mut() else { return Ok(false) };
        statement.outcome = match stop.reason.take() {
            Some(StopReason::Error(report)) if is_typed || !statement.is_reported => {
                Outcome::Failed(report)
            }
            Some(StopReason::Break | StopReason::Stop) if is_typed => Outcome::Interrupted,
            // An edit was made while it waited for a call.
            None if has_no_code => Outcome::Done,
            cause => {
                stop.reason = cause;
                return Ok(false);
            }
        };
        self.resume_with(DebuggerCommand::AbortImmediate);
        Ok(true)
    }

    fn finish_immediate(&mut self) -> Result<()> {
        let Some(ImmediateStatement { position, outcome, is_reported }) =
            self.state.immediates.pop()
        else {
            return Ok(());
        };
        self.state.position = position;
        if !is_reported {
            self.refresh_stack()?;
            self.connection.emit(Event::Executed(outcome));
            return Ok(());
        }
        let failure = if let Outcome::Failed(report) = outcome { Some(report) } else { None };
        if position.point.is_some() {
            return self.pause(failure.map_or(PauseReason::Step, PauseReason::Error));
        }
        self.calls.clear();
        super::engine::emit_end(self.connection, failure.map(StopReason::Error))
    }
}
