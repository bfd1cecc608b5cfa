//! Anonymous mappings and page protection.
//!
//! A write-xor-execute policy (`PR_SET_MDWE`, systemd's `MemoryDenyWriteExecute=`, SELinux's
//! `execmem` rule) refuses an `mprotect` that adds `PROT_EXEC`. Each allows a new read-only
//! executable mapping of a file, so [`protect_pages`] falls back to a `memfd` copy.

use std::ops::Range;
use std::ptr;

use rustix::fs::{MemfdFlags, memfd_create};
pub use rustix::io::Errno;
use rustix::io::{self, Result};
use rustix::mm::{
    MapFlags, MprotectFlags, MsyncFlags, ProtFlags, mmap, mmap_anonymous, mprotect, msync, munmap,
};

const PAGE_SIZE: usize = 4096;
const READ_WRITE: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);

/// Each of these also allows reading.
#[derive(Clone, Copy)]
pub enum Protection {
    ReadOnly,
    Writable,
    Executable,
}

/// Zero-filled, initially writable pages that are unmapped on drop.
pub struct Mapping {
    start: *mut u8,
    size: usize,
}

impl Mapping {
    pub fn new(size: usize) -> Result<Self> {
        // SAFETY: the kernel chooses an unused address.
        let start = unsafe { mmap_anonymous(ptr::null_mut(), size, READ_WRITE, MapFlags::PRIVATE) };
        Ok(Self { start: start?.cast(), size })
    }

    pub fn as_ptr(&self) -> *mut u8 {
        self.start
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this value owns the pages, and hands out only raw pointers to them.
        _ = unsafe { munmap(self.start.cast(), self.size) };
    }
}

/// Reserves `size` bytes for the life of the process, of which the first `guard_size` are
/// inaccessible. A page costs memory only once it is touched.
pub fn reserve_with_guard(size: usize, guard_size: usize) -> Result<*mut u8> {
    let flags = MapFlags::PRIVATE | MapFlags::NORESERVE;
    // SAFETY: the kernel chooses an unused address, and the guard lies within the new mapping.
    unsafe {
        let start = mmap_anonymous(ptr::null_mut(), size, READ_WRITE, flags)?;
        mprotect(start, guard_size.min(size), MprotectFlags::empty())?;
        Ok(start.cast())
    }
}

/// The smallest page-aligned range that contains `addresses`.
pub fn align_to_pages(addresses: Range<usize>) -> Range<usize> {
    addresses.start / PAGE_SIZE * PAGE_SIZE..addresses.end.next_multiple_of(PAGE_SIZE)
}

/// Sets the protection of every page that overlaps `addresses`. Async-signal-safe.
///
/// # Safety
/// The pages are readable, and any access that `protection` forbids has a fault handler.
pub unsafe fn protect_pages(addresses: Range<usize>, protection: Protection) -> Result<()> {
    let pages = align_to_pages(addresses);
    let flags = match protection {
        Protection::ReadOnly => MprotectFlags::READ,
        Protection::Writable => MprotectFlags::READ | MprotectFlags::WRITE,
        Protection::Executable => MprotectFlags::READ | MprotectFlags::EXEC,
    };
    // SAFETY: guaranteed by the caller.
    unsafe {
        match (mprotect(pages.start as *mut _, pages.len(), flags), protection) {
            (Err(Errno::ACCESS | Errno::PERM), Protection::Executable) => remap_executable(pages),
            (result, _) => result,
        }
    }
}

/// # Safety
/// `pages` is page-aligned and readable, and nothing writes to it until it is made writable again.
unsafe fn remap_executable(pages: Range<usize>) -> Result<()> {
    let (start, length) = (pages.start as *mut u8, pages.len());
    let file = memfd_create(c"qbide-code", MemfdFlags::CLOEXEC)?;
    // SAFETY: the pages are readable.
    let mut unwritten = unsafe { std::slice::from_raw_parts(start, length) };
    while !unwritten.is_empty() {
        unwritten = &unwritten[io::retry_on_intr(|| io::write(&file, unwritten))?..];
    }
    let (protection, flags) =
        (ProtFlags::READ | ProtFlags::EXEC, MapFlags::PRIVATE | MapFlags::FIXED);
    // SAFETY: the new mapping atomically replaces the pages with a copy of them.
    unsafe { mmap(start.cast(), length, protection, flags, &file, 0) }.map(drop)
}

/// Whether every page of `addresses` is mapped.
pub fn is_mapped(addresses: Range<usize>) -> bool {
    let start = addresses.start / PAGE_SIZE * PAGE_SIZE;
    // SAFETY: an asynchronous `msync` only checks the range.
    unsafe { msync(ptr::without_provenance_mut(start), addresses.end - start, MsyncFlags::ASYNC) }
        .is_ok()
}
