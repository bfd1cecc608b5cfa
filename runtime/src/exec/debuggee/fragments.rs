//! The JIT code that the debugger has loaded, and the dispatch entry of each program point.
//!
//! Fragments are appended to space that the compiler reserved after the program's data, and are
//! never freed, because a suspended call may return into any of them.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use qbide_abi::debugger::{DispatchEntry, ProgramPoint};
use qbide_abi::tables::Sites;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::debuggee_state;
use crate::exec::program::current_program;
use crate::sys::memory::{Protection, protect_pages};
use crate::sys::tick_timer;

pub(super) struct FragmentTable {
    /// Signal handlers read these two addresses.
    code_start: AtomicUsize,
    code_end: AtomicUsize,
    /// The offset and the site table of each fragment, sorted by offset.
    sites: RefCell<Vec<(u32, &'static Sites)>>,
    dispatch_entries: RefCell<FxHashMap<ProgramPoint, DispatchEntry>>,
}

impl FragmentTable {
    pub const fn new() -> Self {
        Self {
            code_start: AtomicUsize::new(0),
            code_end: AtomicUsize::new(0),
            sites: RefCell::new(Vec::new()),
            dispatch_entries: RefCell::new(FxHashMap::with_hasher(FxBuildHasher)),
        }
    }
}

/// The offset of the code to run next at a program point.
pub(super) enum DispatchTarget {
    Guard(u32),
    Fragment(u32),
}

fn fragment_table() -> &'static FragmentTable {
    &debuggee_state().fragments
}

/// JIT code shares its pages with nothing else. Async-signal-safe.
pub fn get_jit_code_range() -> Range<usize> {
    fragment_table().code_start.load(Relaxed)..fragment_table().code_end.load(Relaxed)
}

/// If the code cannot be made executable, the page-fault safepoint reports that when it runs.
pub(super) fn load_fragment(offset: u32, code: &[u8], sites: Sites) {
    let (table, start) = (fragment_table(), current_program().code + offset as usize);
    let end = start + code.len();
    // A tick would arm the page-fault safepoint on these pages while they are written.
    tick_timer::run_paused(|| {
        // SAFETY: the range is mapped and unused, and its pages hold only code, which is not running.
        unsafe {
            _ = protect_pages(start..end, Protection::Writable);
            (start as *mut u8).copy_from_nonoverlapping(code.as_ptr(), code.len());
            _ = protect_pages(start..end, Protection::Executable);
        }
        _ = table.code_start.compare_exchange(0, start, Relaxed, Relaxed);
        table.code_end.store(end, Relaxed);
    });
    table.sites.borrow_mut().push((offset, Box::leak(Box::new(sites))));
}

/// The site table of the fragment that contains `offset`, unless that is in AOT code.
pub fn find_fragment_sites(offset: u32) -> Option<&'static Sites> {
    let sites = fragment_table().sites.borrow();
    let fragment = sites[..sites.partition_point(|&(start, _)| start <= offset)].last();
    fragment.filter(|_| super::is_attached()).map(|&(_, sites)| sites)
}

pub(super) fn set_dispatch_entry(point: ProgramPoint, entry: DispatchEntry) {
    fragment_table().dispatch_entries.borrow_mut().insert(point, entry);
}

pub(super) fn clear_dispatch_entries() {
    fragment_table().dispatch_entries.borrow_mut().clear();
}

/// The guard of `point` at `guard_index`, or its fragment after the last guard. Returning one at a
/// time leaves the table unborrowed while they run.
pub(super) fn find_target(
    point: ProgramPoint,
    procedure: Option<u32>,
    guard_index: usize,
) -> Option<DispatchTarget> {
    let entries = fragment_table().dispatch_entries.borrow();
    let entry =
        entries.get(&point).filter(|it| it.procedure.is_none() || it.procedure == procedure)?;
    let guard = entry.guards.get(guard_index).copied();
    Some(guard.map_or(DispatchTarget::Fragment(entry.code), DispatchTarget::Guard))
}
