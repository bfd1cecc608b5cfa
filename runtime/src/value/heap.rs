//! The heap for strings and arrays: the C allocator, with a budget and pinning.
//!
//! Linux overcommits memory and kills the process that then uses it. A program must get a trappable
//! error instead, so its budget is half of the machine's or the cgroup's memory.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::MainThreadOnly;
use crate::sys::allocator;

/// Up to this many bytes are granted without reading the budget, which costs system calls.
const MIN_BUDGET: usize = 32 << 20;

/// Only the program's thread allocates, so this is updated without a locked instruction.
static USED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// There are pins, or a release observer.
static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static RELEASE_OBSERVER: MainThreadOnly<Cell<Option<ReleaseObserver>>> =
    MainThreadOnly(Cell::new(None));
/// Sorted.
static PINNED_ADDRESSES: MainThreadOnly<RefCell<Vec<usize>>> =
    MainThreadOnly(RefCell::new(Vec::new()));

/// Until the next call, no block that contains one of `addresses` is moved or freed.
pub fn pin_blocks(mut addresses: Vec<usize>) {
    addresses.sort_unstable();
    PINNED_ADDRESSES.0.replace(addresses);
    IS_WATCHED.store(true, Relaxed);
}

type ReleaseObserver = fn(Range<usize>);

/// From now on, `observer` is given the addresses of each block before it is moved or freed.
pub fn set_release_observer(observer: ReleaseObserver) {
    RELEASE_OBSERVER.0.set(Some(observer));
    IS_WATCHED.store(true, Relaxed);
}

/// Tells the observer that `block` is being released, and returns whether it is pinned.
#[inline(always)]
fn announce_release(block: *mut u8, size: usize) -> bool {
    #[cold]
    fn announce(start: usize, size: usize) -> bool {
        if let Some(observer) = RELEASE_OBSERVER.0.get() {
            observer(start..start + size);
        }
        let pins = PINNED_ADDRESSES.0.borrow();
        pins.get(pins.partition_point(|&pin| pin < start)).is_some_and(|&pin| pin <= start + size)
    }
    IS_WATCHED.load(Relaxed) && announce(block.addr(), size)
}

fn get_budget() -> usize {
    static BUDGET: OnceLock<usize> = OnceLock::new();
    *BUDGET.get_or_init(|| allocator::read_memory_limit() / 2)
}

/// How many more bytes the program's strings and arrays may take.
pub fn get_free_bytes() -> usize {
    get_budget().saturating_sub(USED_BYTES.load(Relaxed))
}

fn add_overhead(size: usize) -> usize {
    if size == 0 { 0 } else { size.saturating_add(allocator::BLOCK_OVERHEAD) }
}

/// Runs `allocate` if the budget lets a block grow from `old_size` to `new_size`.
fn allocate_within_budget(
    old_size: usize,
    new_size: usize,
    allocate: impl FnOnce() -> *mut u8,
) -> Option<NonNull<u8>> {
    let other_blocks = USED_BYTES.load(Relaxed).saturating_sub(add_overhead(old_size));
    let used = other_blocks.checked_add(add_overhead(new_size))?;
    if used > MIN_BUDGET && used > get_budget() {
        return None;
    }
    let block = NonNull::new(allocate())?;
    USED_BYTES.store(used, Relaxed);
    Some(block)
}

/// Counts `size` bytes that are allocated elsewhere against the budget, if it has room for them.
pub fn reserve(size: usize) -> bool {
    allocate_within_budget(0, size, std::ptr::dangling_mut).is_some()
}

/// Returns `size` bytes to the budget.
pub fn release(size: usize) {
    USED_BYTES.store(USED_BYTES.load(Relaxed).saturating_sub(add_overhead(size)), Relaxed);
}

/// `size` is not 0.
pub fn allocate_zeroed(size: usize) -> Option<NonNull<u8>> {
    allocate_within_budget(0, size, || allocator::allocate_zeroed(size))
}

/// Resizes `block` to `new_size`, which is not 0. On failure the old block stays valid.
///
/// # Safety
/// `block` is null with an `old_size` of 0, or came from this module with that size.
pub unsafe fn reallocate(block: *mut u8, old_size: usize, new_size: usize) -> Option<NonNull<u8>> {
    // SAFETY: guaranteed by the caller.
    unsafe { reallocate_with_capacity(block, old_size, new_size, new_size) }
}

/// As [`reallocate`], but the capacity is rounded up by at most a quarter. A block that grows in
/// small steps is then copied O(log n) times.
///
/// # Safety
/// As for [`reallocate`].
pub unsafe fn reallocate_with_slack(
    block: *mut u8,
    old_size: usize,
    new_size: usize,
) -> Option<NonNull<u8>> {
    let capacity = new_size.checked_next_multiple_of(1 << new_size.ilog2().saturating_sub(2))?;
    // SAFETY: guaranteed by the caller.
    unsafe { reallocate_with_capacity(block, old_size, new_size, capacity) }
}

#[inline(always)]
unsafe fn reallocate_with_capacity(
    block: *mut u8,
    old_size: usize,
    new_size: usize,
    capacity: usize,
) -> Option<NonNull<u8>> {
    if !block.is_null() && announce_release(block, old_size) {
        let copy = allocate_zeroed(new_size)?;
        // SAFETY: both blocks hold that many bytes.
        unsafe { copy.as_ptr().copy_from(block, old_size.min(new_size)) };
        return Some(copy);
    }
    // SAFETY: guaranteed by the caller.
    allocate_within_budget(old_size, new_size, || unsafe { allocator::reallocate(block, capacity) })
}

/// # Safety
/// `block` came from this module with that `size`, and is not used again.
pub unsafe fn free(block: *mut u8, size: usize) {
    if announce_release(block, size) {
        return;
    }
    release(size);
    // SAFETY: guaranteed by the caller.
    unsafe { allocator::free(block) }
}
