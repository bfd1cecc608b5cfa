//! One activation of a body's dispatch loop, which runs it fragment by fragment.
//!
//! Dispatch frames live on the machine stack, as a linked list. Between two fragments the loop
//! tests for a stop, looks the program point up in a hash table and runs its guards. It contacts
//! the debugger only to stop, or when the point has no code.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use qbide_abi::debugger::{DispatchKind, ProgramPoint, StackEntry, StopReason};
use qbide_abi::tables::{LABEL_EVENT_DONE, LABEL_FINISHED};

use super::fragments::DispatchTarget;
use super::{command_loop, debuggee_state, fragments, frames};
use crate::exec::dispatcher::ActivationKind;
use crate::exec::program::current_program;
use crate::exec::traceback;
use crate::sys::stack::{self, JumpBuffer};
use crate::value::vm_context;

/// How many calls and GOSUBs a backtrace reports.
const MAX_BACKTRACE_LENGTH: usize = 500;
/// More words than one deoptimization pushes on the GOSUB stack.
const DEOPTIMIZATION_DEPTH: i64 = 1 << 20;

pub struct DispatchFrame {
    outer: *const DispatchFrame,
    activation_kind: ActivationKind,
    /// The index of its locals in the [`frames`] stack. Module code has none.
    pub(super) frame_index: Option<usize>,
    /// `None` while it runs AOT code.
    pub(super) point: Cell<Option<ProgramPoint>>,
    gosub_base: *mut usize,
    /// How many handlers and immediate statements it runs in. They push no GOSUB marker.
    unmarked_depth: i64,
    /// It runs for a watch or a guard, and so has neither guards nor an error handler.
    is_evaluating: Cell<bool>,
    /// The epoch when its fragment was selected.
    epoch: Cell<u64>,
    jump_buffer: JumpBuffer,
    /// The result of its fragment.
    next_label: Cell<usize>,
}

/// The dispatch frames and the frames of locals that are live at one time.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    innermost: *const DispatchFrame,
    frame_count: usize,
}

pub fn save_checkpoint() -> Checkpoint {
    let innermost = debuggee_state().innermost_dispatch_frame.get();
    Checkpoint { innermost, frame_count: frames::count_frames() }
}

/// Releases everything that began after `checkpoint`, which has ended or been discarded.
pub fn restore_checkpoint(checkpoint: Checkpoint) {
    debuggee_state().innermost_dispatch_frame.set(checkpoint.innermost);
    frames::truncate_frames(checkpoint.frame_count);
}

pub fn clear() {
    restore_checkpoint(Checkpoint { innermost: ptr::null(), frame_count: 0 });
}

/// Iterates from the innermost dispatch frame outwards.
pub(super) fn iter_dispatch_frames() -> impl Iterator<Item = &'static DispatchFrame> {
    // SAFETY: each is unlinked before it returns, or by `restore_checkpoint` right after a jump.
    let follow = |link: *const DispatchFrame| unsafe { link.as_ref() };
    let innermost = follow(debuggee_state().innermost_dispatch_frame.get());
    std::iter::successors(innermost, move |frame| follow(frame.outer))
}

/// Whether the running code is an immediate statement, or was called by a watch or a guard.
pub fn is_handler_disabled() -> bool {
    iter_dispatch_frames().next().is_some_and(|frame| {
        frame.is_evaluating.get() || frame.point.get().is_some_and(ProgramPoint::is_immediate)
    })
}

/// Runs `body` with a new innermost dispatch frame.
pub fn with_new_frame<T>(
    activation_kind: ActivationKind,
    frame_index: Option<usize>,
    body: impl FnOnce(&DispatchFrame) -> T,
) -> T {
    let is_unmarked =
        matches!(activation_kind, ActivationKind::Handler(_) | ActivationKind::Immediate { .. });
    let is_watch = matches!(activation_kind, ActivationKind::Immediate { is_watch: true, .. });
    let innermost = &debuggee_state().innermost_dispatch_frame;
    let outer = iter_dispatch_frames().next();
    let frame = DispatchFrame {
        outer: innermost.get(),
        activation_kind,
        frame_index,
        point: Cell::new(None),
        gosub_base: vm_context().gosub_top.get(),
        unmarked_depth: outer.map_or(0, |outer| outer.unmarked_depth) + i64::from(is_unmarked),
        is_evaluating: Cell::new(is_watch || outer.is_some_and(|outer| outer.is_evaluating.get())),
        epoch: Cell::new(0),
        jump_buffer: JumpBuffer::default(),
        next_label: Cell::new(0),
    };
    innermost.set(&frame);
    let result = body(&frame);
    innermost.set(frame.outer);
    result
}

impl DispatchFrame {
    /// Runs from `label` until the body ends, or an immediate statement jumps into the program.
    pub fn run_fragments(&self, mut label: usize) -> usize {
        while label > LABEL_EVENT_DONE {
            let point = ProgramPoint(label);
            let has_returned = || vm_context().gosub_top.get() <= self.gosub_base;
            if self.kind() == DispatchKind::Immediate && !point.is_immediate() && has_returned() {
                break;
            }
            self.point.set(Some(point));
            let code = self
                .select_fragment(point)
                .map_or_else(|reason| command_loop::suspend(self, reason), Some);
            label = match code {
                Some(code) => self.call_fragment(code, 0),
                None => self.point.get().map_or(label, |point| point.0),
            };
        }
        label
    }

    pub(super) fn kind(&self) -> DispatchKind {
        match self.activation_kind {
            ActivationKind::Program => DispatchKind::Body,
            ActivationKind::Event => DispatchKind::Event,
            ActivationKind::Handler(_) => DispatchKind::Handler,
            ActivationKind::Immediate { .. } => DispatchKind::Immediate,
        }
    }

    /// Increases with each active call, GOSUB and handler. Only comparisons of it are meaningful.
    pub(super) fn call_depth(&self) -> i64 {
        let gosub_depth = (vm_context().gosub_top.get().addr() / size_of::<usize>()) as i64;
        let return_count = debuggee_state().deoptimized_return_count.get();
        gosub_depth + self.unmarked_depth - return_count * DEOPTIMIZATION_DEPTH
    }

    /// Any later advance of the epoch makes the next fragment exit at its first safepoint.
    pub(super) fn record_epoch(&self) {
        self.epoch.set(vm_context().epoch.load(Relaxed));
    }

    /// Runs the guards of `point` and returns the offset of its fragment. `Err` means that the
    /// debuggee must suspend.
    fn select_fragment(&self, point: ProgramPoint) -> Result<u32, Option<StopReason>> {
        let (state, procedure) = (debuggee_state(), self.frame_index.map(frames::get_procedure));
        let mut guard_index = if self.is_evaluating.get() { usize::MAX } else { 0 };
        loop {
            self.record_epoch();
            let reason = state.stop_reason.take();
            let reason = reason.or_else(|| super::is_breaking().then_some(StopReason::Break));
            if reason.is_some()
                || super::is_pause_requested()
                || self.call_depth() <= state.step_depth.get()
            {
                return Err(reason);
            }
            match fragments::find_target(point, procedure, guard_index).ok_or(None)? {
                DispatchTarget::Fragment(code) => return Ok(code),
                DispatchTarget::Guard(code) => self.run_guard(code, guard_index)?,
            }
            guard_index += 1;
        }
    }

    fn run_guard(&self, code: u32, index: usize) -> Result<(), Option<StopReason>> {
        self.is_evaluating.set(true);
        let has_finished = self.call_fragment(code, 0) == LABEL_FINISHED;
        self.is_evaluating.set(false);
        match debuggee_state().stop_reason.take() {
            Some(StopReason::Error(report)) => Err(Some(StopReason::Guard(index, Some(report)))),
            Some(StopReason::Stop) => Err(Some(StopReason::Guard(index, None))),
            _ if has_finished => Ok(()),
            reason => Err(reason),
        }
    }

    /// Calls the fragment at offset `code`, and returns the next label. A continuation, which
    /// completes an operation of AOT code, needs that code's frame pointer as `aot_frame`.
    pub(super) fn call_fragment(&self, code: u32, aot_frame: usize) -> usize {
        let (slots, context) =
            (self.frame_index.map_or(ptr::null(), frames::get_slots), vm_context());
        let (scratch_top, strings_top) = (context.scratch_top.get(), context.strings_top.get());
        // SAFETY: the debugger has loaded a fragment there, for a frame of this procedure.
        let fragment: extern "C" fn(*const *mut u8, u64, usize) -> usize =
            unsafe { std::mem::transmute(current_program().code + code as usize) };
        self.jump_buffer.run(|| self.next_label.set(fragment(slots, self.epoch.get(), aot_frame)));
        context.scratch_top.set(scratch_top);
        context.strings_top.set(strings_top);
        self.next_label.get()
    }

    /// Discards the running fragment, as if it had returned `point`.
    ///
    /// # Safety
    /// This frame's fragment is running, and the stack frames above it own nothing.
    pub(super) unsafe fn exit_fragment(&self, point: ProgramPoint) -> ! {
        self.next_label.set(point.0);
        // SAFETY: guaranteed by the caller.
        unsafe { self.jump_buffer.jump() }
    }

    fn to_stack_entry(&self, gosub_top: *mut usize) -> StackEntry {
        let count = (gosub_top.addr().saturating_sub(self.gosub_base.addr())) / size_of::<usize>();
        // SAFETY: these words are on the GOSUB stack.
        let words = unsafe { std::slice::from_raw_parts(self.gosub_base, count) };
        let labels = words.iter().rev().copied().filter(|&word| word > LABEL_EVENT_DONE);
        StackEntry::DispatchFrame {
            kind: self.kind(),
            point: self.point.get(),
            frame: self.frame_index,
            gosubs: labels.take(MAX_BACKTRACE_LENGTH).map(ProgramPoint).collect(),
        }
    }
}

/// The live functions and dispatch frames, innermost first.
pub(super) fn capture_backtrace() -> Vec<StackEntry> {
    let to_code_entry = |(address, frame)| {
        Some(StackEntry::Code { offset: traceback::find_site(address)?.offset, frame })
    };
    // SAFETY: the walk starts at this frame. Generated code and the runtime keep frame pointers.
    let mut calls = unsafe { stack::walk_frames(stack::read_frame_pointer()) }.peekable();
    let (mut entries, mut gosub_top) = (Vec::new(), vm_context().gosub_top.get());
    for dispatch_frame in iter_dispatch_frames() {
        let boundary = ptr::from_ref(dispatch_frame).addr();
        let inner_calls = std::iter::from_fn(|| calls.next_if(|&(_, frame)| frame < boundary));
        entries.extend(inner_calls.filter_map(to_code_entry).take(MAX_BACKTRACE_LENGTH));
        if entries.len() >= MAX_BACKTRACE_LENGTH {
            break;
        }
        entries.push(dispatch_frame.to_stack_entry(gosub_top));
        // A deoptimized body may have returned from GOSUBs that predate its dispatch frame.
        gosub_top = gosub_top.min(dispatch_frame.gosub_base);
        // A check that has trapped leaves no return address on the stack.
        if let ActivationKind::Handler(check) = dispatch_frame.activation_kind
            && !check.is_resumable
        {
            let address = current_program().code + check.location.offset as usize;
            entries.extend(to_code_entry((address, check.frame_pointer)));
        }
    }
    entries
}
