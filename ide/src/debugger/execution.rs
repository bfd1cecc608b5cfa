//! Execution control: resuming, stepping, and handling the debuggee's stop events.
//!
//! At a program point that has no code, the debuggee reports a stop. The engine either pauses it or
//! compiles a fragment and installs a dispatch entry, so each point costs one round trip until the
//! entries are invalidated. Stepping is a limit on the call depth at which the debuggee reports.

use anyhow::{Result, bail};
use qbide_abi::BasicError;
use qbide_abi::debugger::{
    DebuggeeEvent, DebuggerCommand, DispatchEntry, ProgramPoint, ResumePoint, StopEvent, StopReason,
};
use qbide_abi::error::Report;

use super::breakpoints::{GuardKind, StatementChecks};
use super::engine::{Engine, StopPosition, emit_end};
use super::{Event, ExitReason, Pause, PauseReason, ResumeMode};

impl Engine<'_, '_, '_> {
    pub(super) fn handle_event(&mut self, event: DebuggeeEvent) -> Result<()> {
        match event {
            DebuggeeEvent::Trapped { offset, frame, resume_point } => {
                self.handle_trap(offset, frame, resume_point)
            }
            DebuggeeEvent::Stopped(stop) => self.handle_stop(stop),
            other => bail!("the program has sent an unexpected {other:?}"),
        }
    }

    pub(super) fn handle_trap(
        &mut self,
        offset: u32,
        frame: usize,
        resume_point: ResumePoint,
    ) -> Result<()> {
        let (order, step) = self
            .version
            .handle_trap(offset, frame, resume_point)?
            .unwrap_or((DebuggerCommand::AbortAll, None));
        self.state.stop_statement = step.and_then(|step| self.locate(step));
        self.resume_with(order);
        Ok(())
    }

    /// The step that the program has reached, if it is in the frame that the step needs.
    pub(super) fn find_step(&self, stop: &StopEvent) -> Option<usize> {
        let step = self.version.find_resume_node(stop.point)?;
        self.version
            .get_procedure_number(step)
            .is_none_or(|it| stop.procedure == Some(it))
            .then_some(step)
    }

    fn handle_stop(&mut self, mut stop: StopEvent) -> Result<()> {
        if self.update_immediates(&mut stop)? {
            return Ok(());
        }
        if stop.point == ProgramPoint::ENDED {
            (self.state.position, self.calls) = Default::default();
            self.state.step_depth = i64::MIN;
            self.connection.send_orders(self.version.process.commands.drain(..));
            return emit_end(self.connection, stop.reason);
        }
        let Some(step) = self.find_step(&stop) else { return self.abort_execution() };
        let reason = match stop.reason.take() {
            Some(StopReason::Break) => PauseReason::Break,
            Some(StopReason::Stop) => PauseReason::Stop(self.state.stop_statement.take()),
            Some(StopReason::Error(report)) => PauseReason::Error(report),
            cause => match self.resume_or_find_reason(step, &stop, cause)? {
                Some(reason) => reason,
                None => return Ok(()),
            },
        };
        self.state.position = StopPosition {
            point: Some(self.version.program_point(step)),
            call_depth: stop.call_depth,
        };
        self.pause(reason)
    }

    /// An edit has removed the code that the program was to continue in.
    fn abort_execution(&mut self) -> Result<()> {
        self.resume_with(DebuggerCommand::AbortAll);
        self.connection.receive_reply()?;
        self.truncate_immediates(0);
        (self.state.position, self.calls) = Default::default();
        let error =
            BasicError::CANNOT_CONTINUE.because("the code that comes next is no longer there");
        let report = Report::new(&error, Default::default());
        emit_end(self.connection, Some(StopReason::Error(report)))
    }

    pub(super) fn pause(&mut self, reason: PauseReason) -> Result<()> {
        self.report_immediates_resumed();
        if self.state.run_to_target.take().is_some() {
            self.version.process.commands.push(DebuggerCommand::InvalidateDispatchEntries);
        }
        self.refresh_stack()?;
        let reason =
            if let PauseReason::Step = reason { self.find_reason_after_step()? } else { reason };
        self.connection.emit(Event::Paused(Pause { reason, frames: self.get_frames() }));
        Ok(())
    }

    /// Resumes at `step`, or returns the reason to pause there.
    fn resume_or_find_reason(
        &mut self,
        step: usize,
        stop: &StopEvent,
        cause: Option<StopReason>,
    ) -> Result<Option<PauseReason>> {
        if stop.call_depth <= self.state.step_depth {
            let step = self.version.skip_labels(step);
            if self.version.starts_statement(step) {
                return Ok(Some(self.find_unconditional_reason(step).unwrap_or(PauseReason::Step)));
            }
            return self.run_one_statement(step).map(|()| None);
        }
        let guards = match self.plan_checks(step)? {
            StatementChecks::Pause(reason) => return Ok(Some(reason)),
            StatementChecks::Guards(guards) => guards,
        };
        if let Some(StopReason::Guard(index, failure)) = cause {
            match (guards.get(index), failure) {
                (Some((_, GuardKind::Breakpoint)), None) => {
                    return Ok(Some(PauseReason::Breakpoint));
                }
                (Some((_, GuardKind::Breakpoint)), Some(it)) => {
                    return Ok(Some(PauseReason::BadCondition(it.format_summary())));
                }
                (Some(&(_, GuardKind::Watchpoint(index))), None) => {
                    return Ok(self.toggle_watchpoint(index, stop.point));
                }
                _ => return self.run_one_statement(step).map(|()| None),
            }
        }
        self.install_dispatch_entry(step, stop.point, &guards)?;
        Ok(None)
    }

    /// A watchpoint has turned true, or false again.
    fn toggle_watchpoint(&mut self, index: usize, point: ProgramPoint) -> Option<PauseReason> {
        self.state.watchpoint_values[index] ^= true;
        self.version.process.commands.push(DebuggerCommand::InvalidateDispatchEntries);
        if !self.state.watchpoint_values[index] {
            self.resume_with(DebuggerCommand::Resume {
                point,
                code: None,
                step_depth: self.state.step_depth,
            });
        }
        self.state.watchpoint_values[index].then_some(PauseReason::Watchpoint(index))
    }

    pub(super) fn install_dispatch_entry(
        &mut self,
        step: usize,
        point: ProgramPoint,
        guards: &[(u32, GuardKind)],
    ) -> Result<()> {
        let guards = guards.iter().map(|&(code, _)| code).collect();
        let entry = DispatchEntry {
            guards,
            code: self.compile_until_breakpoint(step)?,
            procedure: self.version.get_procedure_number(step),
        };
        self.version.process.commands.push(DebuggerCommand::SetDispatchEntry(point, entry));
        self.resume_with(DebuggerCommand::Resume {
            point,
            code: None,
            step_depth: self.state.step_depth,
        });
        Ok(())
    }

    /// Runs from `step` to the next statement, ignoring any breakpoint at `step` itself.
    pub(super) fn run_one_statement(&mut self, step: usize) -> Result<()> {
        let code = Some(
            self.version
                .compile_fragment(step, |version, index| version.starts_statement(index))?,
        );
        self.resume_with(DebuggerCommand::Resume {
            point: self.version.program_point(step),
            code,
            step_depth: self.state.step_depth,
        });
        Ok(())
    }

    pub(super) fn resume(&mut self, mode: &ResumeMode) -> Result<()> {
        let Some(step) = self.find_next_step() else {
            self.connection.emit(Event::Ended(ExitReason::Normal(0)));
            return Ok(());
        };
        let call_depth = self.state.position.call_depth;
        self.state.step_depth = match mode {
            ResumeMode::Run | ResumeMode::RunTo(_) => i64::MIN,
            ResumeMode::StepInto => i64::MAX,
            ResumeMode::StepOver => call_depth,
            ResumeMode::StepOut => call_depth - 1,
        };
        if let ResumeMode::RunTo(location) = mode {
            self.state.run_to_target =
                self.find_statement(location).map(|step| self.version.program_point(step));
            self.version.process.commands.push(DebuggerCommand::InvalidateDispatchEntries);
        }
        self.version.process.commands.push(DebuggerCommand::ClearBreak);
        self.run_one_statement(step)
    }
}
