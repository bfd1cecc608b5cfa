//! The running executable: its mapped segments, and the C functions that are linked into it.

use std::ffi::{CStr, c_char};

/// Returns the executable's load address, if it has exactly `code` at the link-time `address`.
pub fn find_load_address(address: usize, code: &[u8]) -> Option<usize> {
    // SAFETY: the kernel gives the address and the number of the mapped program headers.
    let headers = unsafe {
        let first = libc::getauxval(libc::AT_PHDR) as *const libc::Elf64_Phdr;
        std::slice::from_raw_parts(first, libc::getauxval(libc::AT_PHNUM) as usize)
    };
    let table_header = headers.iter().find(|header| header.p_type == libc::PT_PHDR)?;
    let base = headers.as_ptr().addr() - table_header.p_vaddr as usize;
    let end = address.checked_add(code.len())?;
    headers.iter().filter(|header| header.p_type == libc::PT_LOAD).find(|header| {
        let start = header.p_vaddr as usize;
        start <= address && end <= start + header.p_filesz as usize
    })?;
    // SAFETY: the range lies within a mapped segment.
    let mapped = unsafe { std::slice::from_raw_parts((base + address) as *const u8, code.len()) };
    (mapped == code).then_some(base)
}

/// A row of the table in which a program's object file lists its CDECL functions.
#[repr(C)]
struct LinkedFunction {
    /// Null in the last row.
    name: *const c_char,
    address: usize,
}

unsafe extern "C" {
    static qb_linked: LinkedFunction;
}

// The object file's table overrides this empty one, unless qbide does the linking.
std::arch::global_asm!(
    ".pushsection .rodata.qb_linked, \"a\"",
    ".weak qb_linked",
    ".balign 8",
    "qb_linked: .quad 0, 0",
    ".popsection",
);

/// Returns the address of the C function `name`, if `cc` linked it in. A linear search.
pub fn find_linked_function(name: &[u8]) -> Option<usize> {
    let mut row = &raw const qb_linked;
    // SAFETY: the compiler wrote the table, and terminated each name with a NUL.
    unsafe {
        while !(*row).name.is_null() {
            if CStr::from_ptr((*row).name).to_bytes() == name {
                return Some((*row).address);
            }
            row = row.add(1);
        }
    }
    None
}
