//! Inspection of watches and variables.
//!
//! The engine never reads the debuggee's memory: it compiles the expressions and has the debuggee
//! evaluate them. A batch costs one round trip, plus one for each expression that fails.

use std::ops::Range;

use anyhow::Result;
use qbide_abi::debugger::{DebuggeeEvent, DebuggerCommand, StopEvent, StopReason, WatchValue};
use qbide_compiler_core::jit::WatchItem;

use super::breakpoints::StatementChecks;
use super::connection::Message;
use super::engine::Engine;
use super::{Event, Row, Value};

/// A value, or why it could not be evaluated.
type Evaluation = Result<WatchValue, String>;

/// The fields or elements of a subject, or the variables of a scope.
enum Children {
    Listed(Vec<WatchItem>),
    Elements(WatchItem, Vec<(i64, i64)>),
}

fn count_elements(bounds: &[(i64, i64)]) -> usize {
    let counts = bounds.iter().map(|(lower, upper)| (upper - lower + 1) as usize);
    counts.reduce(usize::saturating_mul).unwrap_or(0)
}

impl Engine<'_, '_, '_> {
    pub(super) fn evaluate(&mut self, frame: usize, texts: &[String]) -> Result<()> {
        let procedure = self.get_scope(frame).0;
        let subjects =
            Vec::from_iter(texts.iter().map(|text| self.version.parse_watch(procedure, text)));
        let mut found =
            self.read_rows(frame, &Vec::from_iter(subjects.iter().flatten().cloned()))?.into_iter();
        let rows = texts.iter().zip(subjects).filter_map(|(text, subject)| match subject {
            Ok(_) => found.next(),
            Err(reason) => {
                Some(Row { name: text.clone(), ty: String::new(), value: Value::Error(reason) })
            }
        });
        self.connection.emit(Event::Values { rows: rows.collect(), total: texts.len() });
        Ok(())
    }

    pub(super) fn expand(
        &mut self,
        frame: usize,
        text: Option<&str>,
        path: &[usize],
        range: Range<usize>,
    ) -> Result<()> {
        let procedure = self.get_scope(frame).0;
        let mut children = match text {
            None => Children::Listed(self.version.list_variables(procedure)),
            Some(text) => {
                let subject = self.version.parse_watch(procedure, text).ok();
                self.list_children(frame, subject)?
            }
        };
        for &index in path {
            children = self.list_children(frame, self.get_child(&children, index))?;
        }
        let subjects = Vec::from_iter(range.map_while(|index| self.get_child(&children, index)));
        let total = match &children {
            Children::Listed(all) => all.len(),
            Children::Elements(_, bounds) => count_elements(bounds),
        };
        let rows = self.read_rows(frame, &subjects)?;
        self.connection.emit(Event::Values { rows, total });
        Ok(())
    }

    /// Whether a condition is true in the innermost frame, if it can be evaluated there.
    pub(super) fn evaluate_condition(&mut self, condition: &str) -> Result<Option<bool>> {
        let Ok(subject) =
            self.version.parse_watch(self.get_scope(0).0, &format!("({condition}) <> 0"))
        else {
            return Ok(None);
        };
        Ok(self
            .evaluate_subjects(0, &[subject])?
            .remove(0)
            .ok()
            .map(|values| values != WatchValue::Integer(0)))
    }

    fn get_child(&self, children: &Children, index: usize) -> Option<WatchItem> {
        match children {
            Children::Listed(all) => all.get(index).cloned(),
            Children::Elements(array, bounds) => self.version.element(array, bounds, index),
        }
    }

    fn list_children(&mut self, frame: usize, subject: Option<WatchItem>) -> Result<Children> {
        let Some(subject) = subject else { return Ok(Children::Listed(Vec::new())) };
        Ok(match self.evaluate_subjects(frame, std::slice::from_ref(&subject))?.pop() {
            Some(Ok(WatchValue::Bounds(bounds))) => Children::Elements(subject, bounds),
            _ => Children::Listed(self.version.fields(&subject).unwrap_or_default()),
        })
    }

    fn read_rows(&mut self, frame: usize, subjects: &[WatchItem]) -> Result<Vec<Row>> {
        let results = self.evaluate_subjects(frame, subjects)?;
        Ok(subjects
            .iter()
            .zip(results)
            .map(|(subject, result)| self.build_row(subject, result))
            .collect())
    }

    fn build_row(&self, subject: &WatchItem, result: Evaluation) -> Row {
        let mut ty = subject.ty.clone();
        let value = match (result, self.version.fields(subject)) {
            (Err(reason), _) => Value::Error(reason),
            (Ok(_), Some(fields)) => Value::Aggregate(fields.len()),
            (Ok(WatchValue::Integer(integer)), _) => Value::Number(integer.to_string()),
            (Ok(WatchValue::Float(text)), _) => Value::Number(text),
            (Ok(WatchValue::Text { start, length }), _) => Value::String { start, length },
            (Ok(WatchValue::Bounds(bounds)), _) => {
                let each = Vec::from_iter(
                    bounds.iter().map(|(lower, upper)| format!("{lower} TO {upper}")),
                );
                ty = format!("{ty} ({})", each.join(", "));
                Value::Aggregate(count_elements(&bounds))
            }
        };
        Row { name: subject.name.clone(), ty, value }
    }

    /// A subject that fails ends the evaluation, which then restarts at the next.
    fn evaluate_subjects(
        &mut self,
        frame: usize,
        subjects: &[WatchItem],
    ) -> Result<Vec<Evaluation>> {
        let mut results = Vec::new();
        let step_depth = std::mem::replace(&mut self.state.step_depth, i64::MIN);
        while results.len() < subjects.len() && self.connection.is_suspended {
            let (procedure, scope) = self.get_scope(frame);
            let step = self.version.add_watch_nodes(procedure, subjects) + results.len();
            self.version.process.commands.push(DebuggerCommand::ClearBreak);
            self.resume_with(DebuggerCommand::RunImmediate {
                point: self.version.program_point(step),
                scope,
                is_watch: true,
            });
            let (values, failure) = self.finish_evaluation()?;
            results.extend(values.into_iter().map(Ok));
            let Some(StopReason::Error(report)) = failure else { break };
            results.push(Err(report.format_summary()));
        }
        results.resize(subjects.len(), Err("Break".into()));
        self.state.step_depth = step_depth;
        Ok(results)
    }

    /// Runs an evaluation past every breakpoint. Returns its values, and what interrupted it.
    fn finish_evaluation(&mut self) -> Result<(Vec<WatchValue>, Option<StopReason>)> {
        let mut failure = None;
        loop {
            match self.connection.receive_reply()? {
                DebuggeeEvent::Trapped { offset, frame, resume_point } => {
                    self.handle_trap(offset, frame, resume_point)?
                }
                DebuggeeEvent::Stopped(StopEvent {
                    reason: Some(StopReason::ImmediateFinished { values, .. }),
                    ..
                }) => {
                    self.connection.is_suspended = true;
                    return Ok((values, failure));
                }
                DebuggeeEvent::Stopped(stop)
                    if stop.immediate_depth > self.state.immediates.len() =>
                {
                    failure = self.continue_evaluation(stop)?;
                }
                // A function that it called has ended the program, or started one.
                other => {
                    self.connection.push_front(Message::Debuggee(other));
                    return Ok(Default::default());
                }
            }
        }
    }

    fn continue_evaluation(&mut self, stop: StopEvent) -> Result<Option<StopReason>> {
        let step =
            self.find_step(&stop).filter(|_| matches!(stop.reason, None | Some(StopReason::Stop)));
        let Some(step) = step else {
            self.resume_with(DebuggerCommand::AbortImmediate);
            return Ok(stop.reason);
        };
        match self.plan_checks(step)? {
            StatementChecks::Guards(guards) => {
                self.install_dispatch_entry(step, stop.point, &guards)?
            }
            StatementChecks::Pause(_) => self.run_one_statement(step)?,
        }
        Ok(None)
    }
}
