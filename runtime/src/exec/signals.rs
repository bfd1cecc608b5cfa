//! The signal handlers: failed checks (SIGILL), the page-fault safepoint (SIGSEGV), the tick timer
//! (SIGALRM), and an orderly exit for every other fatal signal.
//!
//! Generated loops poll neither for Ctrl+C nor for ticks. A handler that interrupts generated code
//! uses the runtime at once, because nothing borrows it or holds a lock then. One that interrupts
//! anything else touches only atomics and arms the [`page_fault_safepoint`]. A termination signal
//! is then also redelivered periodically, in case a blocking call has yet to notice it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use qbide_display::sys::signals::{
    FAULT_SIGNALS, get_termination_signal, has_default_action, list_termination_signals,
    record_termination_signal, run_blocked,
};
use qbide_display::sys::tty;

use super::exit::exit_process;
use super::instance::with_runtime;
use super::program::try_current_program;
use super::state::exec_state;
use super::{debuggee, errors, native, page_fault_safepoint};
use crate::console::ExitReason;
use crate::sys::signal_context::{SignalContext, SignalInfo};
use crate::sys::signals::{
    Handler, HandlerMode, SIGILL, SIGINT, SIGPIPE, SIGSEGV, SIGXFSZ, Signal, ignore_signal,
    repeat_signal, set_handler,
};
use crate::sys::{c_library, tick_timer};
use crate::value::request_poll;

const REDELIVERY_PERIOD: Duration = Duration::from_millis(1);
/// After this many, the runtime is assumed to be blocked, as on a pipe that nobody reads.
const MAX_REDELIVERIES: u32 = 3000;

fn is_in_generated_code(context: SignalContext) -> bool {
    try_current_program()
        .is_some_and(|program| program.find_code_offset(context.instruction_pointer()).is_some())
}

fn install_handler(signal: Signal, handler: Handler, mode: HandlerMode) {
    // SAFETY: this module's handlers use the runtime only where nothing borrows it.
    unsafe { set_handler(signal, handler, mode) };
}

pub fn install_handlers() {
    // An ON ERROR handler runs inside this one, and may itself fail.
    install_handler(SIGILL, handle_illegal_instruction, HandlerMode::Reentrant);
    install_handler(SIGSEGV, handle_segmentation_fault, HandlerMode::Interrupting);
    // A file that exceeds its size limit is then "Disk full".
    ignore_signal(SIGXFSZ);
    // Rust parents leave SIGPIPE ignored. Any other signal that is ignored or handled stays so.
    install_handler(SIGPIPE, handle_termination, HandlerMode::Exclusive);
    for signal in list_termination_signals().filter(|&signal| has_default_action(signal)) {
        install_handler(signal, handle_termination, HandlerMode::Exclusive);
    }
    for signal in FAULT_SIGNALS.into_iter().filter(|&signal| has_default_action(signal)) {
        install_handler(signal, handle_crash, HandlerMode::Exclusive);
    }
}

/// A debugger pauses the program with SIGINT, even if its own parent ignored that signal.
pub fn install_break_handler() {
    install_handler(SIGINT, handle_termination, HandlerMode::Exclusive);
}

pub fn register_tick_handler() {
    // SAFETY: the handler uses the runtime only if it interrupts generated code.
    unsafe { tick_timer::register_handler(handle_tick) };
}

extern "C" fn handle_tick(signal: Signal, info: SignalInfo, context: SignalContext) {
    if info.is_from_kill() || get_termination_signal() == Some(signal) {
        return handle_termination(signal, info, context);
    }
    if !tick_timer::acknowledge_tick() {
        return;
    }
    if is_in_generated_code(context) {
        with_runtime(|runtime| runtime.console.handle_tick());
    } else {
        request_poll();
        page_fault_safepoint::arm();
        tick_timer::defer_tick();
    }
}

extern "C" fn handle_illegal_instruction(signal: Signal, info: SignalInfo, context: SignalContext) {
    if info.is_external() || !errors::handle_trap(context) {
        handle_crash(signal, info, context);
    }
}

extern "C" fn handle_segmentation_fault(signal: Signal, info: SignalInfo, context: SignalContext) {
    let instruction_pointer = context.instruction_pointer();
    if info.is_external() {
        handle_termination(signal, info, context);
    } else if page_fault_safepoint::is_safepoint_fault(info.fault_address(), instruction_pointer) {
        page_fault_safepoint::service_pending();
    } else {
        terminate_after_crash(signal);
    }
}

/// A fault signal that another process sent is a termination request.
extern "C" fn handle_crash(signal: Signal, info: SignalInfo, context: SignalContext) {
    if info.is_external() {
        handle_termination(signal, info, context);
    } else {
        run_blocked(|| terminate_after_crash(signal));
    }
}

/// Leaves the blocked `signal` pending, so that it is fatal once it is unblocked.
fn terminate_after_crash(signal: Signal) {
    native::report_crash(signal);
    tty::suspend();
}

extern "C" fn handle_termination(signal: Signal, _: SignalInfo, context: SignalContext) {
    if signal == SIGINT && debuggee::request_break() {
        return;
    }
    let recorded = record_termination_signal(signal);
    let first_signal = recorded.err().unwrap_or(signal);
    if is_in_generated_code(context) {
        exit_process(ExitReason::Interrupted(first_signal));
    }
    page_fault_safepoint::arm();
    if recorded.is_ok() {
        repeat_signal(first_signal, REDELIVERY_PERIOD);
    } else if exec_state().redelivery_count.fetch_add(1, Relaxed) > MAX_REDELIVERIES {
        tty::suspend();
        c_library::exit_immediately(128 + first_signal);
    }
}
