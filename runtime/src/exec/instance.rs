//! The process's one [`Runtime`], and the rule for borrowing it.
//!
//! A borrow lasts for one closure, which must neither borrow again, nor run generated code, nor
//! jump out. It may exit the process. So the runtime is unborrowed whenever generated code is
//! running, which is what lets a signal handler use it then.
//!
//! [`with_runtime`] checks the rule with a flag. The shims use [`with_runtime_unchecked`], which
//! costs nothing: their closures call the `library` layer, which cannot import this module.

use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;

use qbide_abi::layout::VmContext;
use qbide_abi::manifest::Manifest;

use super::signals;
use crate::library::Runtime;
use crate::library::process::system::enter_start_directory;
use crate::value::{MainThreadOnly, has_vm_context, set_vm_context};

/// Not part of `ExecState`, so that it is all zeros and takes no space in the executable.
static INSTANCE: MainThreadOnly<Instance> = MainThreadOnly(Instance {
    runtime: UnsafeCell::new(MaybeUninit::uninit()),
    is_available: Cell::new(false),
});

struct Instance {
    runtime: UnsafeCell<MaybeUninit<Runtime>>,
    /// `runtime` is initialised, and no checked borrow is active.
    is_available: Cell<bool>,
}

/// Creates the runtime for the first program, and reinitializes it for each later one.
///
/// # Safety
/// `context` is the zeroed data of a program whose code has not run yet. The runtime is unborrowed.
pub(super) unsafe fn install(context: *mut VmContext, manifest: Manifest<'static>) {
    let is_first = !has_vm_context();
    // SAFETY: guaranteed by the caller.
    unsafe { set_vm_context(context) };
    if !is_first {
        return with_runtime(|runtime| runtime.reinitialize(manifest));
    }
    // The console may start the tick timer as it is created.
    signals::register_tick_handler();
    // SAFETY: nothing can borrow the runtime before it is available.
    unsafe { (*INSTANCE.0.runtime.get()).write(Runtime::new(manifest)) };
    INSTANCE.0.is_available.set(true);
    with_runtime(enter_start_directory);
}

/// # Panics
/// If no program has started, or the runtime is already borrowed.
#[inline]
pub(crate) fn with_runtime<T>(body: impl FnOnce(&mut Runtime) -> T) -> T {
    try_with_runtime(body).expect("the runtime is initialised and not borrowed")
}

/// Returns `None` where [`with_runtime`] would panic.
#[inline]
pub(super) fn try_with_runtime<T>(body: impl FnOnce(&mut Runtime) -> T) -> Option<T> {
    INSTANCE.0.is_available.replace(false).then(|| {
        // SAFETY: the flag excludes other checked borrows, and an unchecked one never calls this.
        let result = unsafe { with_runtime_unchecked(body) };
        INSTANCE.0.is_available.set(true);
        result
    })
}

/// # Safety
/// The runtime is initialised and unborrowed, and `body` does not borrow it again.
#[inline(always)]
pub(crate) unsafe fn with_runtime_unchecked<T>(body: impl FnOnce(&mut Runtime) -> T) -> T {
    // SAFETY: guaranteed by the caller.
    body(unsafe { (*INSTANCE.0.runtime.get()).assume_init_mut() })
}
