//! The machine code between generated code and the functions that it calls: the image's function
//! table, register-preserving wrappers, the jump to a C function, and jump stubs.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Adds `$function` to the image's function table as `qb_$name`. `qbide_abi::parse_function_table`
/// reads the row. The smallest image that has the function, and any marker of `export_functions!`,
/// precede the semicolon. Only the base section is retained without a linker script.
macro_rules! add_to_function_table {
    ($image:ident uses_codecs; $name:expr, $function:ident) => {
        $crate::sys::trampolines::add_to_function_table!(in ".qb_entries.codecs, \"a\"", $name, $function);
    };
    (graphics $(without_runtime)?; $name:expr, $function:ident) => {
        $crate::sys::trampolines::add_to_function_table!(in ".qb_entries.graphics, \"a\"", $name, $function);
    };
    (base $(without_runtime)?; $name:expr, $function:ident) => {
        $crate::sys::trampolines::add_to_function_table!(in ".qb_entries, \"aR\"", $name, $function);
    };
    (in $section:literal, $name:expr, $function:ident) => {
        #[cfg(feature = "image")]
        std::arch::global_asm!(
            concat!(".pushsection ", $section),
            ".long {function} - .",
            concat!(".asciz \"qb_", $name, "\""),
            ".popsection",
            function = sym $function,
        );
    };
}

/// Defines `$wrapper`, which calls the shim of the runtime function `$name`, returns nothing and
/// preserves every register, so that a loop which seldom calls it need not spill.
///
/// With `pass_call_site`, the shim's arguments are the caller's return address and frame pointer.
macro_rules! define_preserving_wrapper {
    ($wrapper:ident = $name:ident, pass_call_site) => {
        $crate::sys::trampolines::define_preserving_wrapper!(
            $wrapper = $name, "mov rdi, [rbp + 8]; mov rsi, [rbp]"
        );
    };
    ($wrapper:ident = $name:ident $(, $setup:literal)?) => {
        /// # Safety
        /// As for the shim that it wraps.
        #[doc(hidden)]
        #[unsafe(naked)]
        #[cfg_attr(feature = "image", unsafe(export_name = concat!("qb_", stringify!($name), "_preserving")))]
        pub unsafe extern "C" fn $wrapper() {
            std::arch::naked_asm!(
                "push rbp; mov rbp, rsp",
                ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11; push \\register; .endr",
                "sub rsp, 264",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movups [rsp + 16 * \\n], xmm\\n; .endr",
                $($setup,)?
                "call {shim}",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movups xmm\\n, [rsp + 16 * \\n]; .endr",
                "add rsp, 264",
                ".irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax; pop \\register; .endr",
                "pop rbp; ret",
                shim = sym $name::shim,
            )
        }

        $crate::sys::trampolines::add_to_function_table!(
            base; concat!(stringify!($name), "_preserving"),
            $wrapper
        );
    };
}

pub(crate) use add_to_function_table;
pub(crate) use define_preserving_wrapper;

static C_CALL_TARGET: AtomicUsize = AtomicUsize::new(0);

#[inline(always)]
pub fn set_c_call_target(address: usize) {
    C_CALL_TARGET.store(address, Relaxed);
}

pub fn get_c_call_target() -> usize {
    C_CALL_TARGET.load(Relaxed)
}

/// Jumps to the C call target with the arguments unchanged. A variadic function such as `printf`
/// reads from `al` how many vector registers may hold arguments.
///
/// # Safety
/// The target has been set, and the arguments are those that it takes.
#[unsafe(naked)]
#[cfg_attr(feature = "image", unsafe(export_name = "qb_CALL_C"))]
pub unsafe extern "C" fn call_c_function() {
    std::arch::naked_asm!("mov al, 8", "jmp [rip + {target}]", target = sym C_CALL_TARGET)
}

/// Encodes `jmp [rip + displacement]` at `address`, through the pointer at `slot`. It changes no
/// register. No runtime function is shorter than this, because each sets up a frame.
pub fn encode_jump_stub(address: usize, slot: usize) -> [u8; 6] {
    let mut stub = [0xFF, 0x25, 0, 0, 0, 0];
    let displacement = slot.wrapping_sub(address.wrapping_add(stub.len())) as u32;
    stub[2..].copy_from_slice(&displacement.to_le_bytes());
    stub
}
