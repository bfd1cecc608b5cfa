//! The C allocator, which needs no layout to free a block, and the process's memory limit.
//!
//! Each function that allocates returns null on failure.

use std::hint::black_box;
use std::path::Path;

/// The bookkeeping bytes that `malloc` adds to each block.
pub const BLOCK_OVERHEAD: usize = 16;
/// glibc's thread cache holds freed blocks up to this size, for `malloc` but not for `calloc`.
const MAX_CACHED_SIZE: usize = 1024;

#[inline]
pub fn allocate_zeroed(size: usize) -> *mut u8 {
    if size > MAX_CACHED_SIZE {
        // SAFETY: `calloc` has no preconditions.
        return unsafe { libc::calloc(size, 1) }.cast();
    }
    // SAFETY: nor has `malloc`. Without `black_box`, LLVM folds it and the fill into `calloc`.
    let block = black_box(unsafe { libc::malloc(size) }).cast::<u8>();
    if !block.is_null() {
        // SAFETY: the block has `size` bytes.
        unsafe { block.write_bytes(0, size) };
    }
    block
}

/// # Safety
/// `block` is null or a live block from this module. On success it is not used again.
#[inline]
pub unsafe fn reallocate(block: *mut u8, size: usize) -> *mut u8 {
    // SAFETY: guaranteed by the caller.
    unsafe { libc::realloc(block.cast(), size) }.cast()
}

/// # Safety
/// `block` is a live block from this module, and is not used again.
#[inline]
pub unsafe fn free(block: *mut u8) {
    // SAFETY: guaranteed by the caller.
    unsafe { libc::free(block.cast()) }
}

/// The smaller of the physical memory and the cgroup's limit, in bytes.
pub fn read_memory_limit() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    let page_count = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    let physical = page_count.unsigned_abs() as usize * rustix::param::page_size();
    read_cgroup_limit().map_or(physical, |limit| limit.min(physical))
}

/// The lowest `memory.max` from this process's cgroup up to the root.
fn read_cgroup_limit() -> Option<usize> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let read_limit = |directory: &Path| {
        let file = Path::new("/sys/fs/cgroup").join(directory).join("memory.max");
        std::fs::read_to_string(file).ok()?.trim().parse().ok()
    };
    Path::new(group).ancestors().filter_map(read_limit).min()
}
