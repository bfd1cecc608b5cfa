//! The second and third arguments of an `SA_SIGINFO` handler, with x86-64 System V's registers.
//!
//! Only the kernel constructs these values, by calling a [`Handler`](super::signals::Handler).
//! Their lifetime keeps them from outliving that call.

use std::ffi::c_int;
use std::marker::PhantomData;

use libc::{REG_R12, REG_RAX, REG_RBP, REG_RBX, REG_RDX, REG_RIP, REG_RSP};
use qbide_display::sys::signals::is_external;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct SignalInfo<'handler>(&'handler libc::siginfo_t);

impl SignalInfo<'_> {
    /// Whether the signal is neither a fault nor this process's own `abort` or `raise`.
    pub fn is_external(self) -> bool {
        // SAFETY: the kernel passed it to a handler that is still running.
        unsafe { is_external(self.0) }
    }

    /// Whether `kill` sent the signal, as opposed to a timer.
    pub fn is_from_kill(self) -> bool {
        self.0.si_code == libc::SI_USER
    }

    /// The address whose access faulted. Meaningless for other signals.
    pub fn fault_address(self) -> usize {
        // SAFETY: the kernel initialises the whole union.
        unsafe { self.0.si_addr() }.addr()
    }
}

/// A function's result, by the registers that return it.
pub enum ReturnValue {
    Integer(i64),
    F32(f32),
    F64(f64),
    Slice { address: usize, length: usize },
}

/// The interrupted registers, which the kernel restores when the handler returns.
///
/// It holds a raw pointer because the kernel's structure is shorter than `ucontext_t`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct SignalContext<'handler>(*mut libc::ucontext_t, PhantomData<&'handler ()>);

impl SignalContext<'_> {
    pub fn instruction_pointer(self) -> usize {
        self.read_register(REG_RIP)
    }

    pub fn frame_pointer(self) -> usize {
        self.read_register(REG_RBP)
    }

    pub fn stack_pointer(self) -> usize {
        self.read_register(REG_RSP)
    }

    fn read_register(self, register: c_int) -> usize {
        // SAFETY: the handler is still running.
        unsafe { (*self.0).uc_mcontext.gregs[register as usize] as usize }
    }

    /// # Safety
    /// The code that runs after the handler expects `value` in `register`.
    unsafe fn write_register(self, register: c_int, value: usize) {
        // SAFETY: the handler is still running.
        unsafe { (*self.0).uc_mcontext.gregs[register as usize] = value as i64 };
    }

    /// # Safety
    /// [`Self::return_to_caller`] follows, and the caller expects a value of this type or none.
    pub unsafe fn set_return_value(self, value: ReturnValue) {
        // SAFETY: guaranteed by the caller. A signal frame always has its floating-point state.
        unsafe {
            let xmm0 = &raw mut (*(*self.0).uc_mcontext.fpregs)._xmm[0];
            match value {
                ReturnValue::Integer(integer) => self.write_register(REG_RAX, integer as usize),
                ReturnValue::F32(float) => xmm0.cast::<f32>().write_unaligned(float),
                ReturnValue::F64(float) => xmm0.cast::<f64>().write_unaligned(float),
                ReturnValue::Slice { address, length } => {
                    self.write_register(REG_RAX, address);
                    self.write_register(REG_RDX, length);
                }
            }
        }
    }

    /// Emulates the interrupted function's epilogue, so that the handler returns to its caller.
    /// `saved_registers` has the encoding number and the frame offset of each callee-saved
    /// register that its prologue stored.
    ///
    /// # Safety
    /// The function has completed its prologue, keeps a frame pointer and owns nothing more.
    pub unsafe fn return_to_caller(self, saved_registers: &[(u8, i32)]) {
        let frame = self.frame_pointer();
        let saved = saved_registers.iter().map(|&(number, offset)| match number {
            3 => (REG_RBX, offset),
            12..=15 => (REG_R12 + c_int::from(number - 12), offset),
            _ => unreachable!("register {number} is not callee-saved"),
        });
        // SAFETY: the prologue has stored each of these words in the frame.
        unsafe {
            for (register, offset) in saved.chain([(REG_RBP, 0), (REG_RIP, 8)]) {
                let slot = frame.wrapping_add_signed(offset as isize) as *const usize;
                self.write_register(register, slot.read());
            }
            self.write_register(REG_RSP, frame + 16);
        }
    }
}
