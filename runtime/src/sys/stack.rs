//! Non-local jumps, stack switching and the frame-pointer chain.

use std::arch::{asm, naked_asm};
use std::cell::Cell;

/// `setjmp` and `longjmp` as a scoped call. Neither touches the signal mask.
#[derive(Default)]
pub struct JumpBuffer {
    stack_pointer: Cell<usize>,
}

impl JumpBuffer {
    /// Returns when `body` returns, or when something that it calls invokes [`Self::jump`].
    pub fn run<F: FnMut()>(&self, mut body: F) {
        let closure = (&raw mut body).cast();
        // SAFETY: `call_closure::<F>` is called with a live `F`, as a C function would call it.
        unsafe { save_and_call(self.stack_pointer.as_ptr(), call_closure::<F>, closure) }
    }

    /// # Safety
    /// [`Self::run`] is active, and the frames above it have nothing to drop.
    pub unsafe fn jump(&self) -> ! {
        // SAFETY: guaranteed by the caller.
        unsafe { restore_and_return(self.stack_pointer.get()) }
    }
}

/// Calls `body`, which must not return, on another stack.
///
/// # Safety
/// `top` is the 16-byte-aligned end of memory that is large enough and used for nothing else.
pub unsafe fn run_on_stack<F: FnMut()>(top: *mut u8, mut body: F) -> ! {
    // SAFETY: guaranteed by the caller; the old stack is left intact.
    unsafe { switch_and_call(top, call_closure::<F>, (&raw mut body).cast()) }
}

#[inline(always)]
pub fn read_frame_pointer() -> usize {
    let frame;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, rbp", out(reg) frame, options(nomem, nostack)) };
    frame
}

/// For each call that led to `frame`, innermost first: the address of the call instruction's last
/// byte, and the caller's frame pointer.
///
/// # Safety
/// `frame` stays live while the iterator is used. Every function from it down to
/// [`run_on_stack`] keeps a frame pointer.
pub unsafe fn walk_frames(frame: usize) -> impl Iterator<Item = (usize, usize)> {
    // SAFETY: a frame pointer is 0, or points to the caller's and to the return address.
    let read_record =
        |frame: usize| (frame != 0).then(|| unsafe { (frame as *const [usize; 2]).read() });
    let records =
        std::iter::successors(read_record(frame), move |&[caller, _]| read_record(caller));
    records.map(|[caller, return_address]| (return_address.wrapping_sub(1), caller))
}

type Callback = unsafe extern "C" fn(*mut ());

unsafe extern "C" fn call_closure<F: FnMut()>(closure: *mut ()) {
    // SAFETY: the pointer was made from a live `F`.
    unsafe { (*closure.cast::<F>())() }
}

#[unsafe(naked)]
unsafe extern "C" fn save_and_call(saved: *mut usize, callback: Callback, closure: *mut ()) {
    naked_asm!(
        "push rbp; mov rbp, rsp",
        "push rbx; push r12; push r13; push r14; push r15; push rax",
        "mov [rdi], rsp",
        "mov rdi, rdx; call rsi",
        "mov rdi, rsp; jmp {restore}",
        restore = sym restore_and_return,
    )
}

#[unsafe(naked)]
unsafe extern "C" fn restore_and_return(saved: usize) -> ! {
    naked_asm!(
        "mov rsp, rdi",
        "pop rax; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
        "ret"
    )
}

/// The frame pointer of 0 terminates [`walk_frames`].
#[unsafe(naked)]
unsafe extern "C" fn switch_and_call(top: *mut u8, callback: Callback, closure: *mut ()) -> ! {
    naked_asm!("mov rsp, rdi; xor ebp, ebp", "mov rdi, rdx; call rsi", "ud2")
}
