//! The loop in which a suspended debuggee executes the debugger's commands.
//!
//! Generated code runs on top of these functions and may discard their frames, so at those points
//! they own nothing and do not borrow the runtime.

use std::sync::atomic::Ordering::Relaxed;

use qbide_abi::Result;
use qbide_abi::debugger::{
    DebuggeeEvent, DebuggerCommand, Declarations, DispatchKind, ProgramPoint, Scope, StopEvent,
    StopReason,
};
use qbide_abi::manifest::Manifest;
use qbide_abi::tables::LABEL_EVENT_DONE;
use qbide_host::channel::{FromProgram, ToProgram};
use qbide_host::console_protocol::{Reply, Request};
use qbide_machine::charset::Charset;

use super::dispatch_frame::DispatchFrame;
use super::{
    NOT_STEPPING, debuggee_state, dispatch_frame, fragments, frames, pins, representation, to_label,
};
use crate::console::ExitReason;
use crate::exec::dispatcher::ActivationKind;
use crate::exec::exit::exit_process;
use crate::exec::instance::with_runtime;
use crate::exec::{dispatcher, errors, program};
use crate::library::Runtime;
use crate::library::console::print;
use crate::library::files::PRINTER;
use crate::value::vm_context;

pub(super) fn send_event(event: DebuggeeEvent) {
    with_runtime(|runtime| runtime.console.send_to_host(&FromProgram::Debugger(event)));
}

/// Serves console requests until a debugger command arrives.
fn receive_command(runtime: &mut Runtime) -> DebuggerCommand {
    loop {
        match runtime.console.receive_host_message() {
            ToProgram::Debugger(command) => return command,
            ToProgram::Console(Request::Lprint(lines)) => {
                let failure = print_to_printer(runtime, lines).err().map(|error| error.to_string());
                runtime.console.send_reply(Reply::Printed(failure));
            }
            ToProgram::Console(request) => runtime.console.handle_request(request),
            ToProgram::Input(_) | ToProgram::Speed(_) => {}
        }
    }
}

fn print_to_printer(runtime: &mut Runtime, lines: Vec<String>) -> Result<()> {
    for line in lines {
        let text = runtime.console.machine.charset.encode_text(line.into());
        print::print_line(runtime, Some(PRINTER), &text)?;
    }
    runtime.console.files.flush()
}

/// Sends `event` and executes commands. Returns the first one that runs generated code.
pub(super) fn report_and_wait(event: DebuggeeEvent) -> DebuggerCommand {
    send_event(event);
    loop {
        match with_runtime(receive_command) {
            DebuggerCommand::Load { offset, bytes, sites } => {
                fragments::load_fragment(offset, &bytes, sites)
            }
            DebuggerCommand::Declare(declarations) => apply_declarations(declarations),
            DebuggerCommand::SetDispatchEntry(point, entry) => {
                fragments::set_dispatch_entry(point, entry)
            }
            DebuggerCommand::InvalidateDispatchEntries => {
                fragments::clear_dispatch_entries();
                super::advance_epoch();
            }
            DebuggerCommand::ClearBreak => _ = super::take_break(),
            DebuggerCommand::Pin => pins::pin_reachable_blocks(),
            DebuggerCommand::FlushAndBacktrace => {
                with_runtime(|runtime| runtime.console.prepare_for_suspend());
                super::advance_epoch();
                send_event(DebuggeeEvent::Stack(dispatch_frame::capture_backtrace()));
            }
            DebuggerCommand::AbortImmediate => {
                if let Some(immediate) = dispatcher::iter_activations().find(|it| it.is_immediate())
                {
                    immediate.jump_to(None);
                }
            }
            DebuggerCommand::AbortAll => super::stop_at_end(debuggee_state().stop_reason.take()),
            DebuggerCommand::Quit => exit_process(ExitReason::Normal(0)),
            command @ DebuggerCommand::Resume { .. } => {
                // A watch or an immediate statement also resumes, while the program stays paused.
                if !dispatcher::iter_activations().any(|it| it.is_immediate()) {
                    with_runtime(|runtime| runtime.console.audio.set_music_muted(false));
                }
                return command;
            }
            command @ (DebuggerCommand::Deoptimize(_) | DebuggerCommand::RunImmediate { .. }) => {
                return command;
            }
        }
    }
}

/// Suspends at the program point of `current`, which the debugger may change. Returns the offset of
/// the fragment to continue in, or `None` if the point is to be dispatched again.
pub(super) fn suspend(current: &DispatchFrame, mut reason: Option<StopReason>) -> Option<u32> {
    loop {
        debuggee_state().is_attention_requested.store(false, Relaxed);
        let event = StopEvent {
            point: current.point.get().unwrap_or(ProgramPoint::ENDED),
            procedure: current.frame_index.map(frames::get_procedure),
            call_depth: current.call_depth(),
            immediate_depth: dispatch_frame::iter_dispatch_frames()
                .filter(|frame| frame.kind() == DispatchKind::Immediate)
                .count(),
            reason: reason.take(),
        };
        match report_and_wait(DebuggeeEvent::Stopped(event)) {
            DebuggerCommand::Resume { point, code, step_depth } => {
                current.point.set(Some(point));
                debuggee_state().step_depth.set(step_depth);
                current.record_epoch();
                // The fragment would not notice a signal that arrived before the epoch was recorded.
                return code.filter(|_| !super::is_pause_requested());
            }
            DebuggerCommand::RunImmediate { point, scope, is_watch } => {
                reason = Some(run_immediate(current, point, scope, is_watch));
            }
            command => unreachable!("{command:?} is not a reply to a stop event"),
        }
    }
}

fn run_immediate(
    current: &DispatchFrame,
    point: ProgramPoint,
    scope: Scope,
    is_watch: bool,
) -> StopReason {
    let state = debuggee_state();
    let (checkpoint, gosub_top, was_in_handler) =
        (dispatch_frame::save_checkpoint(), vm_context().gosub_top.get(), errors::is_in_handler());
    // Module code needs no frame, but a RETURN in it may lead back into the current procedure.
    let frame = frames::enter_scope(scope).or(current.frame_index);
    let step_depth = state.step_depth.replace(NOT_STEPPING);
    let last_label =
        dispatcher::run_module(ActivationKind::Immediate { frame, is_watch }, to_label(point));
    state.step_depth.set(step_depth);
    dispatch_frame::restore_checkpoint(checkpoint);
    let jump_target = last_label.filter(|&label| label > LABEL_EVENT_DONE).map(ProgramPoint);
    match jump_target {
        Some(target) => current.point.set(Some(target)),
        None => vm_context().gosub_top.set(gosub_top),
    }
    if !was_in_handler && errors::is_in_handler() {
        errors::leave_handler();
    }
    StopReason::ImmediateFinished {
        values: state.watch_values.take(),
        has_jumped: jump_target.is_some(),
    }
}

fn apply_declarations(declarations: Declarations) {
    declarations.conversions.into_iter().for_each(representation::convert_to_canonical);
    program::declare_statics(declarations.arrays, declarations.variables);
    frames::declare_slots(declarations.slots);
    if let Some(bytes) = declarations.manifest {
        let manifest = postcard::from_bytes(bytes.into_vec().leak());
        let manifest = manifest.expect("the compiler encoded this table");
        with_runtime(|runtime| replace_manifest(runtime, manifest));
    }
}

/// READ continues after as many items of the new DATA as it has consumed of the old.
fn replace_manifest(runtime: &mut Runtime, manifest: Manifest<'static>) {
    let item_ends = |data| memchr::memchr2_iter(b',', b'\n', data).map(|index| index + 1);
    let consumed =
        item_ends(&runtime.manifest.data).take_while(|&end| end <= runtime.library.data_offset);
    let next = [0].into_iter().chain(item_ends(&manifest.data)).nth(consumed.count());
    runtime.library.data_offset = next.unwrap_or(manifest.data.len());
    runtime.console.machine.charset = Charset::new(manifest.code_page, manifest.strings);
    runtime.manifest = manifest;
}
