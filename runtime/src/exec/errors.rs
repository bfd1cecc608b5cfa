//! Run-time errors: ON ERROR, RESUME, and the report of an unhandled error.
//!
//! A failed check is an illegal instruction, or a call of `RAISE` where RESUME can continue. Its
//! address identifies the fault and the statement, so the path without an error costs only a branch.

use qbide_abi::debugger::{ResumePoint, StopReason};
use qbide_abi::error::Report;
use qbide_abi::layout::Label;
use qbide_abi::tables::Fault;
use qbide_abi::{BasicError, Result};

use super::debuggee::{deoptimization, dispatch_frame};
use super::dispatcher::{Activation, ActivationKind};
use super::exit::{end_program, exit_process};
use super::instance::with_runtime;
use super::program::{STACK_RESERVE, current_program, try_current_program};
use super::state::exec_state;
use super::traceback::CodeSite;
use super::{debuggee, dispatcher, faults, traceback};
use crate::console::ExitReason;
use crate::library::process::diagnostics::ErrorLocation;
use crate::sys::signal_context::SignalContext;
use crate::value::vm_context;

/// A check that failed. Valid while the frames that led to it are live.
#[derive(Clone, Copy)]
pub(super) struct FailedCheck {
    pub fault: Fault,
    pub location: CodeSite,
    pub frame_pointer: usize,
    /// The generated code can continue after RESUME.
    pub is_resumable: bool,
}

/// Stores the error of a runtime function, for the check that follows its call.
pub fn set_pending(error: BasicError) {
    exec_state().pending_error.set(Some(error));
}

pub(super) fn is_in_handler() -> bool {
    exec_state().active_error.borrow().is_some()
}

fn find_active_handler() -> Option<(&'static Activation, FailedCheck)> {
    let handler = dispatcher::iter_activations().find_map(|activation| match activation.kind {
        ActivationKind::Handler(check) => Some((activation, check)),
        ActivationKind::Program | ActivationKind::Event | ActivationKind::Immediate { .. } => None,
    });
    handler.filter(|_| is_in_handler())
}

fn store_handler(label: Option<Label>) {
    with_runtime(|runtime| {
        runtime.library.error_handler = label;
        if label.is_none() {
            runtime.errors.saved_handlers.clear();
        }
    });
}

pub(super) fn leave_handler() {
    exec_state().active_error.take();
    vm_context().err.set(0);
    vm_context().stack_limit.set(current_program().stack_bottom + STACK_RESERVE);
}

pub(super) fn reset() {
    leave_handler();
    vm_context().erl.set(0);
    store_handler(None);
}

fn build_report(error: &BasicError, check: Option<FailedCheck>) -> Report {
    let dialect = try_current_program().map(|it| it.tables.manifest.dialect).unwrap_or_default();
    let (frames, frames_left_out) = check.map(traceback::build_traceback).unwrap_or_default();
    let hint = check.and_then(|it| faults::get_hint(it.fault, dialect)).map(String::from);
    Report { hint, frames, omitted_frame_count: frames_left_out, ..Report::new(error, dialect) }
}

/// Returns only in a debuggee, which stops, and retries the statement when it is resumed.
fn report_unhandled(error: &BasicError, check: FailedCheck) {
    let report = build_report(error, Some(check));
    if !debuggee::is_attached() {
        exit_process(ExitReason::Failed(report));
    }
    vm_context().resumes_next.set(0);
    debuggee::request_stop(if error.number == debuggee::BREAK.into() {
        StopReason::Break
    } else {
        StopReason::Error(report)
    });
}

/// Ends the program with an error that belongs to no statement, and that no handler can trap.
pub(super) fn fail_fatally(error: &BasicError) -> ! {
    let report = build_report(error, None);
    if debuggee::is_attached() {
        debuggee::stop_at_end(Some(StopReason::Error(report)))
    } else {
        exit_process(ExitReason::Failed(report))
    }
}

/// Raises the error of the resumable check at `address`. Returns after RESUME or RESUME NEXT.
pub fn raise_at(address: usize, frame_pointer: usize) {
    if let Some(location @ CodeSite { fault: Some(fault), .. }) = traceback::find_site(address) {
        raise(FailedCheck { fault, location, frame_pointer, is_resumable: true });
    }
}

/// Handles an illegal instruction, and returns false if it is not a check. For a check it returns
/// only in a debuggee, with `context` set to where execution continues.
pub(super) fn handle_trap(context: SignalContext) -> bool {
    let Some(location @ CodeSite { fault: Some(fault), .. }) =
        traceback::find_site(context.instruction_pointer())
    else {
        return false;
    };
    let frame_pointer = context.frame_pointer();
    match fault {
        Fault::Safepoint | Fault::Repeat | Fault::Resumed => {}
        Fault::Stop if debuggee::is_attached() => debuggee::request_stop(StopReason::Stop),
        Fault::Stop if faults::is_interpreted() => {
            exit_process(ExitReason::Stopped { line: location.site.number })
        }
        Fault::Stop => exit_process(ExitReason::Normal(0)),
        _ => raise(FailedCheck { fault, location, frame_pointer, is_resumable: false }),
    }
    let resume_point = match fault {
        Fault::Safepoint | Fault::Repeat => ResumePoint::Here,
        _ if fault == Fault::Stop || vm_context().resumes_next.get() != 0 => ResumePoint::Skip,
        _ => ResumePoint::Retry,
    };
    deoptimization::deoptimize(location.offset, resume_point, context);
    true
}

fn raise(check: FailedCheck) {
    let error = faults::build_error(check.fault, check.location);
    let (line_override, handler) = with_runtime(|runtime| {
        runtime.abandon_statement();
        let CodeSite { site, sites, .. } = check.location;
        let file = sites.files.get(site.file as usize).filter(|_| site.file > 0);
        runtime.errors.location =
            ErrorLocation { line: site.line, included_file: file.map(String::as_str) };
        (runtime.library.error_line.take(), runtime.library.error_handler)
    });
    let (context, stack_bottom) = (vm_context(), current_program().stack_bottom);
    let is_stack_exhausted = (&raw const error).addr() < stack_bottom + STACK_RESERVE / 4;
    let is_trappable =
        error.number != debuggee::BREAK.into() && !dispatch_frame::is_handler_disabled();
    if is_trappable {
        context.err.set(error.number.into());
        context.erl.set(line_override.map_or(check.location.site.number.into(), Into::into));
    }
    let Some(label) = handler.filter(|_| is_trappable && !is_in_handler() && !is_stack_exhausted)
    else {
        return report_unhandled(&error, check);
    };
    // The handler may need calls of its own to deal with "Out of stack space".
    context.stack_limit.set(stack_bottom + STACK_RESERVE * 3 / 4);
    exec_state().active_error.replace(Some(error));
    dispatcher::run_handler(check, label);
}

/// ON ERROR GOTO. Inside a handler, a `label` of `None` makes the active error unhandled.
pub fn set_handler(label: Option<Label>) {
    store_handler(label);
    if let (None, Some((activation, check))) = (label, find_active_handler()) {
        let error = exec_state().active_error.take().unwrap_or(BasicError::INTERNAL_ERROR);
        report_unhandled(&error, check);
        drop(error);
        leave_handler();
        activation.jump_to(None);
    }
}

/// The handler that RESUME ends. The interpreters never trapped "RESUME without error", so a
/// program that falls through into its handler ends.
fn require_active_handler() -> Result<(&'static Activation, FailedCheck)> {
    find_active_handler().ok_or_else(|| {
        if faults::is_interpreted() {
            store_handler(None);
        }
        BasicError::RESUME_WITHOUT_ERROR
    })
}

pub fn resume(is_next: bool) -> Result<()> {
    let (activation, check) = require_active_handler()?;
    if !check.is_resumable && !debuggee::is_aot_code_invalid() {
        return Err(BasicError::CANNOT_CONTINUE);
    }
    vm_context().resumes_next.set(is_next.into());
    leave_handler();
    activation.jump_to(None)
}

pub fn resume_at(label: Label) -> Result<()> {
    let (activation, _) = require_active_handler()?;
    leave_handler();
    activation.jump_to_outer(label)
}

/// Execution has reached the end of module code, which is an error inside a handler.
pub fn finish_module() -> Result<()> {
    if is_in_handler() {
        return Err(BasicError::NO_RESUME);
    }
    end_program(None, false)
}
