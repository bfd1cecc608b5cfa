//! The trampoline that runs a body split into regions, the stack of module-code activations, and
//! the GOSUB stack.
//!
//! A region returns the label to continue at, and the dispatcher calls the region that contains
//! that label: one indirect call per transfer. The GOSUB stack holds return labels, separated by
//! markers, which are the values up to [`LABEL_EVENT_DONE`].

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use qbide_abi::layout::{Label, LabelRecord};
use qbide_abi::tables::LABEL_EVENT_DONE;
use qbide_abi::{BasicError, Result};

use super::debuggee::dispatch_frame::{self, DispatchFrame};
use super::errors::FailedCheck;
use super::instance::with_runtime;
use super::program::{STACK_RESERVE, current_program};
use super::state::exec_state;
use super::{arrays, debuggee, errors};
use crate::library::Runtime;
use crate::sys::stack::JumpBuffer;
use crate::value::{request_poll, vm_context};

/// Lies under the GOSUBs of each body, so that RETURN cannot leave it.
const BODY_MARKER: usize = 0;

/// Why module code is running.
#[derive(Clone, Copy)]
pub(super) enum ActivationKind {
    Program,
    Event,
    Handler(FailedCheck),
    /// An immediate statement or a watch evaluation, in one of the debuggee's frames.
    Immediate {
        frame: Option<usize>,
        is_watch: bool,
    },
}

/// One execution of module code. All but the first run on top of suspended frames.
pub(super) struct Activation {
    pub kind: ActivationKind,
    outer: *const Activation,
    jump_buffer: JumpBuffer,
    /// Where to continue after a jump, or `None` to end the activation.
    next_label: Cell<Option<Label>>,
    gosub_base: *mut usize,
    /// The number of local arrays when it began.
    local_array_count: usize,
}

/// Iterates from the innermost activation outwards.
pub(super) fn iter_activations() -> impl Iterator<Item = &'static Activation> {
    // SAFETY: an activation is unlinked before its stack frame is discarded.
    let follow = |link: *const Activation| unsafe { link.as_ref() };
    let innermost = follow(exec_state().innermost_activation.get());
    std::iter::successors(innermost, move |activation| follow(activation.outer))
}

/// Unlinks every activation, before their stack frames are discarded.
pub(super) fn clear_activations() {
    exec_state().innermost_activation.set(ptr::null());
    dispatch_frame::clear();
}

impl Activation {
    pub fn is_immediate(&self) -> bool {
        matches!(self.kind, ActivationKind::Immediate { .. })
    }

    fn is_event(&self) -> bool {
        matches!(self.kind, ActivationKind::Event)
    }

    /// Discards every frame above this activation, which then continues at `label`, or ends.
    pub fn jump_to(&self, label: Option<Label>) -> ! {
        with_runtime(|runtime| {
            arrays::release_locals(runtime, arrays::count_locals() - self.local_array_count);
            runtime.invalidate(current_program().stack_bottom..ptr::from_ref(self).addr());
            let discarded = iter_activations().take_while(|&inner| !ptr::eq(inner, self));
            discarded.filter(|inner| inner.is_event()).for_each(|_| runtime.finish_event());
        });
        self.next_label.set(label);
        // SAFETY: the activation is live, and the frames above it own nothing.
        unsafe { self.jump_buffer.jump() }
    }

    /// As [`Self::jump_to`], for the enclosing activation. The GOSUBs of its module code are kept.
    pub fn jump_to_outer(&self, label: Label) -> ! {
        // SAFETY: only the program's own activation has no outer one, and it is never `self` here.
        let outer = unsafe { &*self.outer };
        vm_context().gosub_top.set(outer.find_end_of_gosubs());
        outer.jump_to(Some(label))
    }

    /// Where the GOSUBs of its module code end, and those of a procedure or a trap may begin.
    fn find_end_of_gosubs(&self) -> *mut usize {
        let (mut end, top) = (self.gosub_base, vm_context().gosub_top.get());
        // SAFETY: these words are on the GOSUB stack.
        while end < top && unsafe { end.read() } > LABEL_EVENT_DONE {
            end = end.wrapping_add(1);
        }
        end.min(top)
    }
}

/// Runs module code from `label` in a new activation. Returns the label at which dispatch stopped,
/// or `None` if a jump ended the activation.
pub(super) fn run_module(kind: ActivationKind, label: Label) -> Option<usize> {
    let (context, innermost) = (vm_context(), &exec_state().innermost_activation);
    let (checkpoint, mut last_label) = (dispatch_frame::save_checkpoint(), None);
    let (scratch_top, strings_top) = (context.scratch_top.get(), context.strings_top.get());
    let activation = Activation {
        kind,
        outer: innermost.get(),
        jump_buffer: JumpBuffer::default(),
        next_label: Cell::new(Some(label)),
        gosub_base: context.gosub_top.get(),
        local_array_count: arrays::count_locals(),
    };
    while let Some(label) = activation.next_label.take() {
        innermost.set(&activation);
        activation.jump_buffer.run(|| last_label = Some(run_regions(kind, ptr::null_mut(), label)));
        dispatch_frame::restore_checkpoint(checkpoint);
        context.scratch_top.set(scratch_top);
        context.strings_top.set(strings_top);
    }
    innermost.set(activation.outer);
    last_label
}

/// `frame` is null for module code.
fn run_regions(kind: ActivationKind, frame: *mut u8, label: Label) -> usize {
    let (code, mut label) = (current_program().code, label.0.addr().get());
    let dispatch = |dispatch_frame: &DispatchFrame| {
        while label > LABEL_EVENT_DONE {
            // A procedure's regions are deoptimized instead, because that locates its locals.
            if frame.is_null() && debuggee::is_aot_code_invalid() {
                return dispatch_frame.run_fragments(label);
            }
            // SAFETY: generated code returns only labels of the body that owns this frame.
            label = unsafe {
                let record = *(label as *const LabelRecord);
                let region: extern "C" fn(*mut u8, usize) -> usize =
                    std::mem::transmute(code + record.region as usize);
                region(frame, record.entry as usize)
            };
        }
        label
    };
    let scope = if let ActivationKind::Immediate { frame, .. } = kind { frame } else { None };
    end_event_if_done(dispatch_frame::with_new_frame(kind, scope, dispatch))
}

/// Ends the innermost event trap if `label` is the result of its RETURN. Otherwise returns `label`.
pub(super) fn end_event_if_done(label: usize) -> usize {
    if label == LABEL_EVENT_DONE {
        match find_innermost_event() {
            Some(event) => event.jump_to(None),
            None => errors::fail_fatally(&BasicError::RETURN_WITHOUT_GOSUB),
        }
    }
    label
}

/// The stack address of the innermost error handler that `frame_pointer` runs in, if any.
pub(super) fn find_enclosing_handler(frame_pointer: usize) -> Option<usize> {
    let handlers = iter_activations().filter(|it| matches!(it.kind, ActivationKind::Handler(_)));
    handlers.map(|it| ptr::from_ref(it).addr()).find(|&address| address > frame_pointer)
}

fn find_innermost_event() -> Option<&'static Activation> {
    iter_activations().find(|activation| activation.is_event())
}

pub(super) fn run_program(label: Label) {
    run_module(ActivationKind::Program, label);
    errors::fail_fatally(&BasicError::INTERNAL_ERROR);
}

/// Runs `body` with `marker` on the GOSUB stack, and then pops it and everything above it.
fn with_gosub_marker(marker: usize, body: impl FnOnce()) {
    let top = vm_context().gosub_top.get();
    push_gosub(marker);
    body();
    vm_context().gosub_top.set(top);
}

/// Runs a procedure's `body` with its caller's GOSUBs hidden.
pub(super) fn with_own_gosubs(body: impl FnOnce()) {
    with_gosub_marker(BODY_MARKER, body);
}

/// Runs an error handler, which may RETURN from a GOSUB of module code. A procedure's GOSUB is
/// hidden from it, because that label can run only in the procedure's own frame.
pub(super) fn run_handler(check: FailedCheck, label: Label) {
    let top = vm_context().gosub_top.get();
    if iter_activations().next().is_some_and(|failed| failed.find_end_of_gosubs() < top) {
        push_gosub(BODY_MARKER);
    }
    run_module(ActivationKind::Handler(check), label);
    vm_context().gosub_top.set(top);
}

pub(super) fn check_gosub_capacity() -> Result<()> {
    if vm_context().gosub_top.get() >= vm_context().gosub_limit.get() {
        return Err(BasicError::OUT_OF_STACK_SPACE);
    }
    Ok(())
}

pub fn run_procedure(frame: i64, label: Label) -> Result<()> {
    check_gosub_capacity()?;
    with_own_gosubs(|| _ = run_regions(ActivationKind::Program, frame as *mut u8, label));
    Ok(())
}

/// Runs the trap routine of the next event that is due. An error handler is not interrupted.
pub fn poll_events() {
    if errors::is_in_handler() {
        return;
    }
    vm_context().poll.store(0, Relaxed);
    let Some(label) = with_runtime(Runtime::take_event_handler) else { return };
    // Another event may be due as well.
    request_poll();
    if (&raw const label).addr() < current_program().stack_bottom + STACK_RESERVE / 2 {
        errors::fail_fatally(&BasicError::OUT_OF_STACK_SPACE);
    }
    with_gosub_marker(LABEL_EVENT_DONE, || _ = run_module(ActivationKind::Event, label));
    with_runtime(Runtime::finish_event);
    request_poll();
}

pub(super) fn push_gosub(word: usize) {
    let top = vm_context().gosub_top.get();
    // SAFETY: the capacity beyond `gosub_limit` exceeds what traps and deoptimization push.
    unsafe { top.write(word) };
    vm_context().gosub_top.set(top.wrapping_add(1));
}

fn peek_gosub() -> usize {
    // SAFETY: the bottom word of the stack is a marker, and is never popped.
    unsafe { vm_context().gosub_top.get().sub(1).read() }
}

fn pop_gosub() {
    vm_context().gosub_top.set(vm_context().gosub_top.get().wrapping_sub(1));
}

/// `RETURN label`. Unless that ends an event trap, generated code jumps to `label` afterwards.
pub fn return_to(label: Label) -> Result<()> {
    match (peek_gosub(), find_innermost_event()) {
        (LABEL_EVENT_DONE, Some(event)) => event.jump_to_outer(label),
        (..=LABEL_EVENT_DONE, _) => return Err(BasicError::RETURN_WITHOUT_GOSUB),
        _ => pop_gosub(),
    }
    Ok(())
}

/// Pops every GOSUB of the running body.
pub(super) fn clear_gosubs() {
    while peek_gosub() > LABEL_EVENT_DONE {
        pop_gosub();
    }
}

/// The jump of RUN, which also resets error handling.
pub fn restart(label: Label) {
    errors::reset();
    jump_to_top_level(label);
}

/// Discards every procedure, handler and GOSUB, and continues at `label`.
pub(super) fn jump_to_top_level(label: Label) -> ! {
    let outermost = iter_activations().last().expect("the program is running");
    vm_context().gosub_top.set(outermost.gosub_base);
    errors::leave_handler();
    outermost.jump_to(Some(label))
}
