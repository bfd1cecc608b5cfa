//! Resolving breakpoints and watchpoints to steps.
//!
//! A condition is compiled to a guard, which the debuggee runs itself before the statement. So a
//! false condition costs no round trip; a watchpoint costs one guard at every statement.

use std::collections::BTreeMap;

use anyhow::Result;
use qbide_abi::debugger::DebuggerCommand;

use super::engine::Engine;
use super::{Location, PauseReason};

/// The triggers at each step, watchpoints excepted.
#[derive(Default)]
pub struct ResolvedBreakpoints(BTreeMap<usize, Vec<Trigger>>);

#[derive(Clone)]
enum Trigger {
    Always(PauseReason),
    Conditional(String),
}

pub enum GuardKind {
    Breakpoint,
    Watchpoint(usize),
}

/// What must happen before a statement runs.
pub enum StatementChecks {
    Pause(PauseReason),
    /// With each guard's code offset.
    Guards(Vec<(u32, GuardKind)>),
}

impl Engine<'_, '_, '_> {
    pub(super) fn resolve_breakpoints(&mut self) {
        let (mut resolved, breakpoint_set) =
            (BTreeMap::<_, Vec<_>>::new(), &self.state.breakpoint_set);
        for breakpoint in &breakpoint_set.breakpoints {
            let start =
                Location { file: breakpoint.file.clone(), line: breakpoint.line, column: 1 };
            let Some(step) = self.find_statement(&start) else { continue };
            let trigger = breakpoint
                .condition
                .clone()
                .map_or(Trigger::Always(PauseReason::Breakpoint), Trigger::Conditional);
            resolved.entry(step).or_default().push(trigger);
        }
        for step in self.version.handlers().filter(|_| breakpoint_set.on_errors) {
            resolved.entry(step).or_default().push(Trigger::Always(PauseReason::Trapped));
        }
        self.state.watchpoint_values.resize(breakpoint_set.watchpoints.len(), false);
        self.resolved = ResolvedBreakpoints(resolved);
    }

    fn find_run_to_step(&self) -> Option<usize> {
        self.version.find_node(self.state.run_to_target?)
    }

    /// Compiles a fragment from `step` to the next statement that may pause. Returns its offset.
    pub(super) fn compile_until_breakpoint(&mut self, step: usize) -> Result<u32> {
        let (resolved, target) = (&self.resolved.0, self.find_run_to_step());
        let is_watching = !self.state.breakpoint_set.watchpoints.is_empty();
        Ok(self.version.compile_fragment(step, |version, index| {
            resolved.contains_key(&index)
                || target == Some(index)
                || is_watching && version.starts_statement(index)
        })?)
    }

    /// Why the program pauses at `step` whatever its variables hold.
    pub(super) fn find_unconditional_reason(&self, step: usize) -> Option<PauseReason> {
        let always =
            self.resolved.0.get(&step).into_iter().flatten().find_map(|trigger| match trigger {
                Trigger::Always(reason) => Some(reason.clone()),
                Trigger::Conditional(_) => None,
            });
        always.or((self.find_run_to_step() == Some(step)).then_some(PauseReason::Step))
    }

    /// Single-stepping runs no guards, so their conditions are evaluated where it pauses.
    pub(super) fn find_reason_after_step(&mut self) -> Result<PauseReason> {
        let mut reason = PauseReason::Step;
        for (index, condition) in self.state.breakpoint_set.watchpoints.clone().iter().enumerate() {
            let Some(is_true) = self.evaluate_condition(condition)? else { continue };
            if !std::mem::replace(&mut self.state.watchpoint_values[index], is_true) && is_true {
                reason = PauseReason::Watchpoint(index);
            }
            self.version.process.commands.push(DebuggerCommand::InvalidateDispatchEntries);
        }
        let triggers = self.find_next_step().and_then(|step| self.resolved.0.get(&step)).cloned();
        for trigger in triggers.into_iter().flatten() {
            if matches!(&trigger, Trigger::Conditional(condition) if self.evaluate_condition(condition)? == Some(true))
            {
                reason = PauseReason::Breakpoint;
            }
        }
        Ok(reason)
    }

    pub(super) fn plan_checks(&mut self, step: usize) -> Result<StatementChecks> {
        if let Some(reason) = self.find_unconditional_reason(step) {
            return Ok(StatementChecks::Pause(reason));
        }
        let (scope, mut guards) = (self.version.procedure(step), Vec::new());
        for trigger in self.resolved.0.get(&step).into_iter().flatten() {
            let Trigger::Conditional(condition) = trigger else { continue };
            match self.version.compile_condition(scope, condition, true)? {
                Ok(code) => guards.push((code, GuardKind::Breakpoint)),
                Err(reason) => {
                    return Ok(StatementChecks::Pause(PauseReason::BadCondition(reason)));
                }
            }
        }
        let is_statement = self.version.starts_statement(step);
        for (index, condition) in
            self.state.breakpoint_set.watchpoints.iter().enumerate().filter(|_| is_statement)
        {
            // One that is true is watched until it is false again.
            let code = self.version.compile_condition(
                scope,
                condition,
                !self.state.watchpoint_values[index],
            )?;
            guards.extend(code.ok().map(|code| (code, GuardKind::Watchpoint(index))));
        }
        Ok(StatementChecks::Guards(guards))
    }
}
