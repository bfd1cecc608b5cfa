//! What only the executable image contains: its placeholder sections, the CPU check and a wrapper
//! for the unwinder.
//!
//! `image.ld` gives each of the three one-word sections its own segment. Linking a program only has
//! to grow them and to fill in the address of its `main`.

use std::ffi::{c_int, c_void};

std::arch::global_asm!(
    // This is the image's `main`. qbide overwrites it with a jump to the program's own.
    ".pushsection .qb_text, \"axR\"; ud2; .popsection",
    ".pushsection .qb_rodata, \"aR\"; .quad 0; .popsection",
    ".pushsection .qb_bss, \"awR\", @nobits; .skip 8; .popsection",
);

// The runtime and generated code need x86-64-v2. This constructor runs before either, and is in
// assembly because the compiler may use those instructions anywhere.
std::arch::global_asm!(
    ".pushsection .text.qb_check_cpu, \"ax\"",
    "2:",
    "push rbx; mov eax, 1; cpuid; pop rbx",
    "not ecx; test ecx, {required}; jnz 3f; ret",
    // write(2, message, length), then exit_group(1).
    "3: mov eax, 1; mov edi, 2; lea rsi, [rip + {message}]; mov edx, {length}; syscall",
    "mov eax, 231; mov edi, 1; syscall",
    ".popsection",
    ".pushsection .init_array.00000, \"awR\", @init_array; .balign 8; .quad 2b; .popsection",
    // CPUID.1:ECX has SSE3, SSSE3, CMPXCHG16B, SSE4.1, SSE4.2 and POPCNT.
    required = const 1 | 1 << 9 | 1 << 13 | 1 << 19 | 1 << 20 | 1 << 23,
    message = sym OLD_CPU_MESSAGE,
    length = const OLD_CPU_TEXT.len(),
);

const OLD_CPU_TEXT: &[u8] =
    b"error: this program needs an x86-64-v2 CPU (SSE4.2 and POPCNT), which this one is not\n  \
    hint: in a virtual machine, choose a newer CPU model, as QEMU's `-cpu host` does\n";
static OLD_CPU_MESSAGE: [u8; OLD_CPU_TEXT.len()] = *OLD_CPU_TEXT.first_chunk().unwrap();

/// The image's statically linked unwinder calls this in place of `_dl_find_object`, a direct
/// reference to which would stop programs from loading with a glibc older than 2.35. Without that
/// function, only the backtrace of a panic is lost.
///
/// # Safety
/// As for `_dl_find_object`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __wrap__dl_find_object(
    address: *mut c_void,
    result: *mut c_void,
) -> c_int {
    type FindObject = unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int;
    // SAFETY: the symbol is null or has that signature, and the caller's arguments suit it.
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"_dl_find_object".as_ptr());
        let find_object = std::mem::transmute::<*mut c_void, Option<FindObject>>(symbol);
        find_object.map_or(-1, |find_object| find_object(address, result))
    }
}
