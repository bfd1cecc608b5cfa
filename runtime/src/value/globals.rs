//! The state that generated code and every layer of the runtime share.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use qbide_abi::layout::VmContext;

use super::Scratch;

/// A static that only the program's thread accesses.
pub(crate) struct MainThreadOnly<T>(pub T);

// SAFETY: the runtime's other threads access none of these.
unsafe impl<T> Sync for MainThreadOnly<T> {}

static SCRATCH: MainThreadOnly<Scratch> = MainThreadOnly(Scratch::new());
static VM_CONTEXT: AtomicPtr<VmContext> = AtomicPtr::new(ptr::null_mut());

/// # Safety
/// `context` must stay valid until the next call, and any thread's `request_poll` has returned.
pub(crate) unsafe fn set_vm_context(context: *mut VmContext) {
    VM_CONTEXT.store(context, Relaxed);
}

pub(crate) fn has_vm_context() -> bool {
    !VM_CONTEXT.load(Relaxed).is_null()
}

#[inline(always)]
pub(crate) fn vm_context() -> &'static VmContext {
    // SAFETY: the program's data lasts as long as the process, and every field is a cell.
    unsafe { VM_CONTEXT.load(Relaxed).as_ref() }.expect("the program has started")
}

#[inline(always)]
pub(crate) fn scratch() -> &'static Scratch {
    &SCRATCH.0
}

/// Makes the next event poll call the runtime. Any thread or signal handler may call this.
pub fn request_poll() {
    let context = VM_CONTEXT.load(Relaxed);
    if !context.is_null() {
        // SAFETY: the data lasts as long as the process, and only the atomic word is touched.
        unsafe { (*context).poll.store(1, Relaxed) };
    }
}

fn try_vm_context() -> Option<&'static VmContext> {
    has_vm_context().then(vm_context)
}

/// Sets [`VmContext::has_no_key`]. Whatever puts a key in the buffer must clear it.
#[inline]
pub(crate) fn set_has_no_key(has_no_key: bool) {
    if let Some(context) = try_vm_context() {
        context.has_no_key.store(has_no_key.into(), Relaxed);
    }
}

/// Returns [`VmContext::statement_cost`], and resets it.
#[inline]
pub(crate) fn take_statement_cost() -> u64 {
    try_vm_context().map_or(0, |context| context.statement_cost.take())
}
