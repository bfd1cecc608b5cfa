//! The debuggee's side of the debugger: pausing, deoptimization and JIT-compiled fragments.
//!
//! A debuggable program starts in AOT code, which stores every assignment and tests one word, the
//! epoch, at its safepoints. From the first pause on the epoch is not 0, and AOT code is invalid:
//! each of its functions traps at its next safepoint, and [`deoptimization`] finishes it in
//! fragments that the debugger compiles on demand. A fragment keeps every variable in memory, and
//! exits at its next safepoint whenever the epoch advances.
//!
//! Patching AOT code in place was rejected: it is optimised with whole-program facts, which one
//! assignment in the Immediate window can invalidate.

mod command_loop;
pub(super) mod deoptimization;
pub(super) mod dispatch_frame;
mod fragments;
pub mod frames;
mod pins;
mod representation;
pub mod watches;

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};

use qbide_abi::debugger::{
    ATTENTION, Addresses, DebuggeeEvent, Deoptimization, HOLD, ProgramPoint, StopReason, VARIABLE,
    WatchValue,
};
use qbide_abi::layout::Label;
use qbide_host::channel;

use self::dispatch_frame::DispatchFrame;
use self::fragments::FragmentTable;
pub(super) use self::fragments::{find_fragment_sites, get_jit_code_range};
use self::frames::FrameStack;
use super::dispatcher;
use super::program::current_program;
use super::signals::install_break_handler;
use super::state::exec_state;
pub(super) use crate::console::break_request::{BREAK, is_attached, request_break};
use crate::console::break_request::{advance_epoch, is_breaking, set_attached, take_break};
use crate::sys::signal_context::{SignalContext, SignalInfo};
use crate::sys::signals::{self, HandlerMode, SIGIO, SIGPIPE, SIGUSR1, Signal};
use crate::value::vm_context;

const _: () = assert!(ATTENTION == SIGUSR1);

/// The step depth at which no program point stops.
const NOT_STEPPING: i64 = i64::MIN;

pub(super) struct DebuggeeState {
    /// The descriptor of the socket to the debugger.
    channel: AtomicI32,
    is_attention_requested: AtomicBool,
    /// Why the debuggee is to stop at the next program point.
    stop_reason: Cell<Option<StopReason>>,
    /// The debuggee stops at each program point whose call depth is at most this.
    step_depth: Cell<i64>,
    innermost_dispatch_frame: Cell<*const DispatchFrame>,
    /// The deoptimizations in progress, each with its frame pointer. A non-local jump may discard
    /// them, so no stack frame owns them.
    deoptimizations: RefCell<Vec<(usize, Deoptimization)>>,
    /// How many AOT functions have returned through deoptimization. Their callers have no marker on
    /// the GOSUB stack, so this count lowers the call depth instead.
    deoptimized_return_count: Cell<i64>,
    fragments: FragmentTable,
    frames: RefCell<FrameStack>,
    /// The results of the watch evaluation that is running.
    watch_values: RefCell<Vec<WatchValue>>,
}

impl DebuggeeState {
    pub const fn new() -> Self {
        Self {
            channel: AtomicI32::new(-1),
            is_attention_requested: AtomicBool::new(false),
            stop_reason: Cell::new(None),
            step_depth: Cell::new(NOT_STEPPING),
            innermost_dispatch_frame: Cell::new(ptr::null()),
            deoptimizations: RefCell::new(Vec::new()),
            deoptimized_return_count: Cell::new(0),
            fragments: FragmentTable::new(),
            frames: RefCell::new(FrameStack::new()),
            watch_values: RefCell::new(Vec::new()),
        }
    }
}

#[inline(always)]
fn debuggee_state() -> &'static DebuggeeState {
    &exec_state().debuggee
}

/// Whether the debuggee has paused, after which it runs only fragments.
pub(super) fn is_aot_code_invalid() -> bool {
    vm_context().epoch.load(Relaxed) != 0
}

/// Whether a break or [`ATTENTION`] has arrived and is not yet reported.
fn is_pause_requested() -> bool {
    is_breaking() || debuggee_state().is_attention_requested.load(Relaxed)
}

/// Makes the debuggee stop at its next program point.
pub(super) fn request_stop(reason: StopReason) {
    debuggee_state().stop_reason.set(Some(reason));
    advance_epoch();
}

/// Called by a guard, with the value of its condition.
pub fn stop_if(condition: bool) {
    if condition {
        debuggee_state().stop_reason.set(Some(StopReason::Stop));
    }
}

/// Discards every frame, and stops at [`ProgramPoint::ENDED`] with the variables intact.
pub(super) fn stop_at_end(reason: Option<StopReason>) -> ! {
    debuggee_state().stop_reason.set(reason);
    advance_epoch();
    dispatcher::jump_to_top_level(to_label(ProgramPoint::ENDED))
}

fn to_label(point: ProgramPoint) -> Label {
    let record = ptr::NonNull::new(point.0 as *mut _);
    Label(record.expect("a program point is not 0"))
}

/// Connects the first program of the process to its debugger, if it has one. A program that CHAIN
/// or RUN starts detaches instead.
pub(super) fn attach(is_first_program: bool, start_address: usize) {
    if set_attached(false) {
        fragments::clear_dispatch_entries();
        return command_loop::send_event(DebuggeeEvent::Replaced);
    }
    let program = current_program();
    let Some(start_mode) =
        std::env::var_os(VARIABLE).filter(|_| is_first_program && program.tables.is_debuggable)
    else {
        return;
    };
    set_attached(true);
    install_break_handler();
    install_channel_handlers();
    command_loop::send_event(DebuggeeEvent::Hello(Addresses {
        process: std::process::id(),
        code: program.code,
        data: program.data_pointer::<u8>(0).addr(),
        labels: program.entry_label().0.addr().get(),
        start: start_address,
    }));
    if start_mode == HOLD {
        request_attention();
    }
}

/// The channel raises SIGIO, so that a program which only computes still ends with its debugger.
fn install_channel_handlers() {
    let descriptor = std::env::var(channel::VARIABLE).ok().and_then(|number| number.parse().ok());
    let descriptor = descriptor.unwrap_or(-1);
    debuggee_state().channel.store(descriptor, Relaxed);
    // SAFETY: both handlers are async-signal-safe.
    unsafe {
        signals::set_handler(ATTENTION, handle_attention, HandlerMode::Restarting);
        signals::set_handler(SIGIO, handle_channel_event, HandlerMode::Restarting);
    }
    signals::enable_io_signal(descriptor);
}

fn request_attention() {
    debuggee_state().is_attention_requested.store(true, Relaxed);
    advance_epoch();
}

extern "C" fn handle_attention(_: Signal, _: SignalInfo, _: SignalContext) {
    request_attention();
}

extern "C" fn handle_channel_event(_: Signal, _: SignalInfo, _: SignalContext) {
    if signals::is_disconnected(debuggee_state().channel.load(Relaxed)) {
        signals::raise_signal(SIGPIPE);
    }
}
