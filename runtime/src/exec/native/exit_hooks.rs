//! Flushes files and restores the terminal when C code ends the process, by `exit` or by a crash.

use std::io::Write;

use qbide_display::sys::signals::has_default_action;

use super::{leave_c, native_state};
use crate::console::ExitReason;
use crate::exec::instance::try_with_runtime;
use crate::sys::signal_context::{SignalContext, SignalInfo};
use crate::sys::signals::{self, HandlerMode, SIGABRT, SIGBUS, SIGFPE, Signal};
use crate::sys::{c_library, trampolines};

/// Under a BASIC `main` these have handlers already, as has SIGSEGV, and they call [`report_crash`].
const CRASH_SIGNALS: [Signal; 3] = [SIGABRT, SIGBUS, SIGFPE];

pub fn install() {
    c_library::register_exit_handler(handle_exit);
    // A C program that uses the runtime keeps its own handlers.
    for signal in CRASH_SIGNALS.into_iter().filter(|&signal| has_default_action(signal)) {
        // SAFETY: the handler uses the runtime only if C code was running.
        unsafe { signals::set_handler(signal, handle_crash, HandlerMode::Restarting) };
    }
}

/// Does nothing and returns false unless C code was running, on the program's thread.
fn shut_down(reason: &ExitReason) -> bool {
    if !c_library::is_main_thread() || !leave_c() {
        return false;
    }
    // The runtime is borrowed if a signal handler exits between `begin_call` and the call itself.
    let closed = try_with_runtime(|runtime| {
        // The exit status is already decided, so errors are ignored.
        _ = runtime.console.files.flush();
        _ = runtime.console.close_console(reason);
    });
    closed.is_some()
}

extern "C" fn handle_exit() {
    shut_down(&ExitReason::Normal(0));
}

extern "C" fn handle_crash(signal: Signal, _: SignalInfo, _: SignalContext) {
    report_crash(signal);
}

/// Names the C function that crashed, if one did, and raises `signal` with its default action.
pub fn report_crash(signal: Signal) {
    // Memory may be corrupt, so a second fault must be fatal.
    signals::restore_default_action(signal);
    if shut_down(&ExitReason::Interrupted(signal)) {
        let (functions, target) =
            (native_state().functions.borrow(), trampolines::get_c_call_target());
        if let Some(function) = functions.values().find(|function| function.address == target) {
            _ = writeln!(
                std::io::stderr(),
                "error: the C function `{}` crashed\n  hint: check its DECLARE, above all for a missing BYVAL",
                function.name.escape_ascii()
            );
        }
    }
    signals::raise_signal(signal);
}
