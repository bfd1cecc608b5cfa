//! Leaves generated code at a check that has trapped, to continue in fragments.
//!
//! A fragment's frame is simply discarded. An AOT function may have a caller that is in the middle
//! of an expression, so the rest of the function runs on top of the signal handler, which then
//! emulates the function's epilogue.

use qbide_abi::arithmetic::wrap_integer;
use qbide_abi::debugger::{
    DebuggeeEvent, DebuggerCommand, DeoptFrame, Deoptimization, ResumePoint, ReturnType, Scope,
};
use qbide_abi::tables::LABEL_FINISHED;

use super::dispatch_frame::DispatchFrame;
use super::{command_loop, debuggee_state, dispatch_frame, frames};
use crate::exec::dispatcher::ActivationKind;
use crate::exec::instance::with_runtime;
use crate::exec::{arrays, dispatcher, errors};
use crate::sys::signal_context::{ReturnValue, SignalContext};
use crate::value::{Str, scratch, vm_context};

/// Returns only for AOT code, with `context` set to return from the function that trapped.
pub fn deoptimize(offset: u32, resume_point: ResumePoint, context: SignalContext) {
    let (state, frame) = (debuggee_state(), context.frame_pointer());
    // A breakpoint, or a check in a function that is to be repeated, may be the first trap.
    if !super::is_aot_code_invalid() {
        super::advance_epoch();
    }
    let event = DebuggeeEvent::Trapped { offset, frame, resume_point };
    match command_loop::report_and_wait(event) {
        DebuggerCommand::Resume { point, .. } => {
            let current = dispatch_frame::iter_dispatch_frames().next();
            // SAFETY: its fragment has trapped, and only the handler's frames are above that.
            unsafe { current.expect("a fragment runs in a dispatch frame").exit_fragment(point) }
        }
        DebuggerCommand::Deoptimize(plan) => {
            let active = &state.deoptimizations;
            active.borrow_mut().retain(|&(outer_frame, _)| outer_frame > frame);
            active.borrow_mut().push((frame, plan));
            let index = active.borrow().len() - 1;
            finish_bodies(index);
            let (_, plan) = active.borrow_mut().swap_remove(index);
            emulate_return(&plan, context);
            state.deoptimized_return_count.update(|count| count + 1);
        }
        command => unreachable!("{command:?} is not a reply to a trap"),
    }
}

/// Runs the outermost remaining body of deoptimization `index` to its end, after its inlined callees.
fn finish_bodies(index: usize) {
    let active = &debuggee_state().deoptimizations;
    let outermost = Some(&mut active.borrow_mut()[index].1.frames)
        .filter(|bodies| !bodies.is_empty())
        .map(|bodies| bodies.remove(0));
    let Some(DeoptFrame { scope, pushed, call_point, continuation, resume_point }) = outermost
    else {
        return;
    };
    let (checkpoint, gosub_top) = (dispatch_frame::save_checkpoint(), vm_context().gosub_top.get());
    let finish_body = |current: &DispatchFrame| {
        pushed.into_iter().for_each(|point| dispatcher::push_gosub(point.0));
        current.point.set(Some(call_point));
        finish_bodies(index);
        let aot_frame = active.borrow()[index].0;
        let label = continuation.map(|code| current.call_fragment(code, aot_frame));
        current.run_fragments(label.unwrap_or(resume_point.0))
    };
    let is_aot = matches!(scope, Scope::Aot { .. });
    let frame_index = frames::enter_scope(scope);
    let label = dispatch_frame::with_new_frame(ActivationKind::Program, frame_index, finish_body);
    if let Some(frame_index) = frame_index.filter(|_| is_aot) {
        frames::invalidate_locals(frame_index);
    }
    dispatcher::end_event_if_done(label);
    dispatch_frame::restore_checkpoint(checkpoint);
    vm_context().gosub_top.set(gosub_top);
}

/// Releases what the interrupted function owns, and makes `context` return from it.
fn emulate_return(plan: &Deoptimization, context: SignalContext) {
    let frame = context.frame_pointer();
    let result = plan.result.map(|(location, ty)| {
        // SAFETY: the compiler gives the location and the type of the function's result.
        unsafe { load_result(frames::resolve_location(location, frame), ty) }
    });
    with_runtime(|runtime| {
        arrays::release_locals_below(runtime, frame);
        runtime.invalidate(context.stack_pointer()..frame);
    });
    if let Some(strings) = plan.strings {
        vm_context().strings_top.set(frames::resolve_location(strings, frame).cast());
    }
    // SAFETY: `plan` describes the interrupted function. If that is a region, it returns a label.
    unsafe {
        context.set_return_value(result.unwrap_or(ReturnValue::Integer(LABEL_FINISHED as i64)));
        context.return_to_caller(&plan.saved);
    }
}

/// A string is copied to the scratch stack.
///
/// # Safety
/// `result` points to a value of type `ty`.
unsafe fn load_result(result: *mut u8, ty: ReturnType) -> ReturnValue {
    // SAFETY: guaranteed by the caller.
    unsafe {
        match ty {
            ReturnType::Integer { size, is_unsigned } => {
                let mut bytes = [0; size_of::<i64>()];
                result.cast::<u8>().copy_to_nonoverlapping(bytes.as_mut_ptr(), size.into());
                let value = i64::from_le_bytes(bytes);
                ReturnValue::Integer(wrap_integer(value, 8 * u32::from(size), is_unsigned))
            }
            ReturnType::F32 => ReturnValue::F32(result.cast::<f32>().read_unaligned()),
            ReturnType::F64 => ReturnValue::F64(result.cast::<f64>().read_unaligned()),
            ReturnType::String => {
                let text = scratch().copy((*result.cast::<Str>()).as_bytes());
                let text = text.unwrap_or_else(|error| errors::fail_fatally(&error));
                ReturnValue::Slice { address: text.as_ptr().addr(), length: text.len() }
            }
        }
    }
}
