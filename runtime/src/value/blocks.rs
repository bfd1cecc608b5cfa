//! The memory blocks behind `_MEM`.
//!
//! A `_MEM` record is plain data that a program can forge, so only its key is used, and only to look
//! up a table that the program cannot reach. A key is an index and a serial number, so a stale one
//! matches no entry. Generated code checks an access against the table itself.
//!
//! Whatever frees or moves lent memory calls [`revoke`] first. That is O(log n), and one test in a
//! program that has no block.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::ptr;

use qbide_abi::functions::qb64::memory::type_flags;
use qbide_abi::layout::{BlockEntry, MemRecord};
use qbide_abi::{BasicError, Result};

use super::globals::{MainThreadOnly, vm_context};
use super::heap;
use super::raw_bytes::RawBytes;
use super::string::{Str, move_bytes};

const INDEX_BITS: u32 = 24;
/// What `_MEMFREE` leaves in its record. No entry has it, since serial numbers start at 1.
const FREED_KEY: u64 = 1;
/// The fields of a block from `_MEMNEW` or from an offset and a size.
const UNTYPED: Attributes =
    Attributes { type_code: type_flags::UNTYPED, element_size: 1, image: -1, sound: 0 };

/// The fields of a `_MEM` record that only describe its block.
#[derive(Clone, Copy)]
pub struct Attributes {
    pub type_code: i64,
    pub element_size: i64,
    pub image: i32,
    pub sound: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Ownership {
    /// The memory of a variable, an image or a sound. One entry serves every `_MEM` of that range,
    /// so that a program need not free them.
    #[default]
    Lent,
    /// From `_MEMNEW`.
    Owned,
    /// From an offset and a size.
    View,
}

/// The part of an entry that generated code does not read.
#[derive(Clone, Copy, Default)]
struct Origin {
    ownership: Ownership,
    /// The address of the string variable whose text the block is in. Otherwise the block's start.
    anchor: usize,
}

struct BlockTable {
    /// Its length is 0 or a power of two. A vacant entry is all zeros.
    entries: Vec<BlockEntry>,
    origins: Vec<Origin>,
    vacant_indexes: Vec<usize>,
    /// The address, the size and the index of each block, under its start and under its anchor.
    by_address: BTreeSet<(usize, usize, usize)>,
    last_serial: u64,
}

static TABLE: MainThreadOnly<RefCell<BlockTable>> = MainThreadOnly(RefCell::new(BlockTable {
    entries: Vec::new(),
    origins: Vec::new(),
    vacant_indexes: Vec::new(),
    by_address: BTreeSet::new(),
    last_serial: 0,
}));

impl BlockTable {
    fn publish(&self) {
        static VACANT: BlockEntry = BlockEntry { key: 0, start: 0, size: 0 };
        vm_context().block_table.set(if self.entries.is_empty() {
            &VACANT
        } else {
            self.entries.as_ptr()
        });
        vm_context().block_mask.set(self.entries.len().saturating_sub(1));
    }

    fn find_index(&self, key: u64) -> Option<usize> {
        let index = (key % (1 << INDEX_BITS)) as usize;
        self.entries.get(index).filter(|entry| key != 0 && entry.key == key).map(|_| index)
    }

    fn grow(&mut self) -> Result<()> {
        let (old_count, count) = (self.entries.len(), (2 * self.entries.len()).max(16));
        if count > 1 << INDEX_BITS {
            return Err(BasicError::OUT_OF_MEMORY.because(format_args!("{old_count} blocks exist")));
        }
        self.entries.resize(count, BlockEntry::default());
        self.origins.resize(count, Origin::default());
        self.vacant_indexes.extend((old_count..count).rev());
        self.publish();
        Ok(())
    }

    fn insert(&mut self, start: usize, size: usize, origin: Origin) -> Result<BlockEntry> {
        if self.vacant_indexes.is_empty() {
            self.grow()?;
        }
        let index = self.vacant_indexes.pop().expect("the table has grown");
        self.last_serial += 1;
        let key = self.last_serial << INDEX_BITS | index as u64;
        (self.entries[index], self.origins[index]) = (BlockEntry { key, start, size }, origin);
        self.by_address.extend([(start, size, index), (origin.anchor, size, index)]);
        Ok(self.entries[index])
    }

    fn find_or_insert_lent(&mut self, bytes: RawBytes, anchor: usize) -> Result<BlockEntry> {
        let (start, size) = (bytes.start.expose_provenance(), bytes.length);
        let mut same_range = self.by_address.range((start, size, 0)..(start, size, usize::MAX));
        let is_same = |index: usize| {
            let origin = self.origins[index];
            origin.ownership == Ownership::Lent && origin.anchor == anchor
        };
        match same_range.find(|&&(.., index)| is_same(index)) {
            Some(&(.., index)) => Ok(self.entries[index]),
            None => self.insert(start, size, Origin { ownership: Ownership::Lent, anchor }),
        }
    }

    fn remove(&mut self, index: usize) -> (BlockEntry, Ownership) {
        let (entry, origin) = (std::mem::take(&mut self.entries[index]), self.origins[index]);
        for address in [entry.start, origin.anchor] {
            self.by_address.remove(&(address, entry.size, index));
        }
        self.vacant_indexes.push(index);
        (entry, origin.ownership)
    }

    /// The index of a block that contains `addresses`.
    fn find_enclosing(&self, addresses: &Range<usize>) -> Option<usize> {
        let candidates = self.by_address.range(..=(addresses.start, usize::MAX, usize::MAX));
        candidates.rev().map(|&(.., index)| index).find(|&index| {
            let BlockEntry { start, size, .. } = self.entries[index];
            start <= addresses.start && addresses.end <= start + size
        })
    }
}

/// Makes the table visible to a program that is starting.
pub(crate) fn publish_table() {
    TABLE.0.borrow().publish();
}

fn write_record(block: &mut [u8], entry: BlockEntry, attributes: Attributes) {
    let Attributes { type_code, element_size, image, sound } = attributes;
    let BlockEntry { key, start: offset, size } = entry;
    let record =
        MemRecord { offset, size, key, reserved: 0, type_code, element_size, image, sound };
    assert_eq!(block.len(), size_of::<MemRecord>());
    // SAFETY: `block` has the size of a record.
    unsafe { block.as_mut_ptr().cast::<MemRecord>().write_unaligned(record) };
}

/// Makes `block`, which is a `_MEM` record, refer to `bytes`.
///
/// # Safety
/// Any bytes are valid for that memory, and it stays live until [`revoke`] covers it. No reference
/// to it is in use while generated code or a function of this module runs.
pub unsafe fn lend(block: &mut [u8], bytes: RawBytes, attributes: Attributes) -> Result<()> {
    let entry = TABLE.0.borrow_mut().find_or_insert_lent(bytes, bytes.start.addr())?;
    write_record(block, entry, attributes);
    Ok(())
}

/// Lets [`create_view`] reach `bytes`.
///
/// # Safety
/// As for [`lend`].
pub unsafe fn expose(bytes: RawBytes) -> Result<()> {
    TABLE.0.borrow_mut().find_or_insert_lent(bytes, bytes.start.addr()).map(drop)
}

/// Lets [`create_view`] reach the text of `variable`, until its buffer moves. Returns its address.
///
/// # Safety
/// [`revoke`] covers `variable` itself before its buffer is given to another variable.
pub unsafe fn expose_string(variable: &Str) -> Result<usize> {
    let (text, anchor) = (variable.as_raw_bytes(), ptr::from_ref(variable).addr());
    if text.length > 0 {
        heap::set_release_observer(revoke);
        TABLE.0.borrow_mut().find_or_insert_lent(text, anchor)?;
    }
    Ok(text.start.addr())
}

/// `_MEMNEW`. If the memory is not available, the block is empty.
pub fn allocate(block: &mut [u8], size: usize) -> Result<()> {
    let allocated = heap::allocate_zeroed(size.max(1)).map(|start| (start, size));
    let allocated = allocated.or_else(|| Some((heap::allocate_zeroed(1)?, 0)));
    let (start, size) = allocated.ok_or(BasicError::OUT_OF_MEMORY)?;
    let anchor = start.as_ptr().expose_provenance();
    let origin = Origin { ownership: Ownership::Owned, anchor };
    let inserted = TABLE.0.borrow_mut().insert(anchor, size, origin);
    // SAFETY: the memory was allocated above, and no entry refers to it.
    let entry = inserted.inspect_err(|_| unsafe { heap::free(start.as_ptr(), size.max(1)) })?;
    write_record(block, entry, UNTYPED);
    Ok(())
}

/// `_MEM(offset, size)`, within another block or in memory for which `is_foreign` returns true.
///
/// # Safety
/// Memory that `is_foreign` accepts stays live for as long as the program accesses it.
pub unsafe fn create_view(
    block: &mut [u8],
    offset: i64,
    size: i64,
    is_foreign: impl FnOnce(Range<usize>) -> bool,
) -> Result<()> {
    let size = usize::try_from(size).map_err(|_| BasicError::INVALID_SIZE)?;
    let (start, mut table) = (offset as usize, TABLE.0.borrow_mut());
    let addresses = start..start.checked_add(size).ok_or(BasicError::MEMORY_OUT_OF_RANGE)?;
    let (start, anchor) = match table.find_enclosing(&addresses) {
        // An empty block may be at any address, and `revoke` must find it.
        _ if size == 0 => (0, 0),
        Some(index) => (start, table.origins[index].anchor),
        None if is_foreign(addresses) => (start, start),
        None => {
            return Err(BasicError::MEMORY_OUT_OF_RANGE
                .because("the range is not inside a block, or a variable that _OFFSET has named"));
        }
    };
    let entry = table.insert(start, size, Origin { ownership: Ownership::View, anchor })?;
    write_record(block, entry, UNTYPED);
    Ok(())
}

/// `_MEMFREE`. Other records that refer to lent memory stay valid, as in QB64.
pub fn free(block: &mut [u8]) -> Result<()> {
    let key = block[MemRecord::KEY as usize..].first_chunk_mut().expect("`block` is a record");
    let mut table = TABLE.0.borrow_mut();
    let index = match u64::from_le_bytes(*key) {
        0 => return Err(BasicError::MEMORY_NOT_INITIALIZED),
        key => table.find_index(key).ok_or(BasicError::MEMORY_ALREADY_FREED)?,
    };
    *key = FREED_KEY.to_le_bytes();
    let BlockEntry { start, size, .. } = table.entries[index];
    match table.origins[index].ownership {
        Ownership::Lent => {}
        Ownership::View => _ = table.remove(index),
        Ownership::Owned => {
            drop(table);
            revoke(start..start + size.max(1));
        }
    }
    Ok(())
}

/// Ends every block that starts within `addresses`.
#[inline]
pub fn revoke(addresses: Range<usize>) {
    if !TABLE.0.borrow().by_address.is_empty() {
        remove_blocks(addresses);
    }
}

#[inline(never)]
fn remove_blocks(addresses: Range<usize>) {
    loop {
        let mut table = TABLE.0.borrow_mut();
        let mut inside = table.by_address.range((addresses.start, 0, 0)..(addresses.end, 0, 0));
        let Some(&(.., index)) = inside.next() else { return };
        let (entry, ownership) = table.remove(index);
        // The heap may call `revoke`.
        drop(table);
        if ownership == Ownership::Owned {
            // SAFETY: `allocate` made it with that size, and its entry is gone.
            unsafe { heap::free(ptr::with_exposed_provenance_mut(entry.start), entry.size.max(1)) };
        }
    }
}

pub fn exists(key: i64) -> bool {
    TABLE.0.borrow().find_index(key as u64).is_some()
}

/// Why an access is rejected, from the most fundamental reason on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Violation {
    NotInitialized,
    Freed,
    NegativeSize,
    OutOfRange,
}

impl From<Violation> for BasicError {
    #[cold]
    fn from(violation: Violation) -> Self {
        match violation {
            Violation::NotInitialized => Self::MEMORY_NOT_INITIALIZED,
            Violation::Freed => Self::MEMORY_FREED,
            Violation::NegativeSize => Self::INVALID_SIZE,
            Violation::OutOfRange => Self::MEMORY_OUT_OF_RANGE,
        }
    }
}

/// The address of `size` bytes at `offset`, if they are inside the block that has `key`.
#[inline]
fn resolve(key: i64, offset: i64, size: i64) -> std::result::Result<*mut u8, Violation> {
    let table = TABLE.0.borrow();
    let missing = if key == 0 { Violation::NotInitialized } else { Violation::Freed };
    let entry = table.entries[table.find_index(key as u64).ok_or(missing)?];
    let size = usize::try_from(size).map_err(|_| Violation::NegativeSize)?;
    let remaining = entry.size.checked_sub((offset as usize).wrapping_sub(entry.start));
    match remaining.is_some_and(|remaining| size <= remaining) {
        true => Ok(ptr::with_exposed_provenance_mut(offset as usize)),
        false => Err(Violation::OutOfRange),
    }
}

/// The error of an access that generated code has rejected.
pub fn explain_rejection(key: i64, offset: i64, size: i64) -> BasicError {
    resolve(key, offset, size).err().map_or(BasicError::INTERNAL_ERROR, BasicError::from)
}

/// # Safety
/// `target` is live plain data.
pub unsafe fn read(key: i64, offset: i64, target: RawBytes) -> Result<()> {
    let source = resolve(key, offset, target.length as i64)?;
    // SAFETY: the block is live and has that many bytes. The copy allows overlap.
    unsafe { move_bytes(source, target.start, target.length) };
    Ok(())
}

/// # Safety
/// `source` is live.
pub unsafe fn write(key: i64, offset: i64, source: RawBytes) -> Result<()> {
    let target = resolve(key, offset, source.length as i64)?;
    // SAFETY: the block is live and has that many bytes. The copy allows overlap.
    unsafe { move_bytes(source.start, target, source.length) };
    Ok(())
}

/// Repeats `pattern` over `size` bytes.
///
/// # Safety
/// `pattern` is live.
pub unsafe fn fill(key: i64, offset: i64, size: i64, pattern: RawBytes) -> Result<()> {
    let (target, size) = (resolve(key, offset, size)?, size as usize);
    if pattern.length == 0 {
        return Err(BasicError::INVALID_SIZE.because("the pattern is empty"));
    }
    let mut filled = pattern.length.min(size);
    // SAFETY: the block is live and has `size` bytes. Only the first copy can overlap.
    unsafe {
        move_bytes(pattern.start, target, filled);
        while filled < size {
            let count = filled.min(size - filled);
            target.add(filled).copy_from_nonoverlapping(target, count);
            filled += count;
        }
    }
    Ok(())
}

/// `_MEMCOPY`. `source` and `target` are each a key and an offset.
pub fn copy(source: (i64, i64), target: (i64, i64), size: i64) -> Result<()> {
    let [source, target] = [source, target].map(|(key, offset)| resolve(key, offset, size));
    let (Ok(from), Ok(to)) = (source, target) else {
        return Err(build_copy_error(source.err(), target.err()));
    };
    // SAFETY: both blocks are live and have that many bytes. The copy allows overlap.
    unsafe { move_bytes(from, to, size as usize) };
    Ok(())
}

/// At least one of `source` and `target` is present.
#[cold]
fn build_copy_error(source: Option<Violation>, target: Option<Violation>) -> BasicError {
    let first = source.into_iter().chain(target).min();
    let [in_source, in_target, in_both] = match first {
        Some(Violation::NotInitialized) => [
            BasicError::SOURCE_NOT_INITIALIZED,
            BasicError::DESTINATION_NOT_INITIALIZED,
            BasicError::BOTH_NOT_INITIALIZED,
        ],
        Some(Violation::Freed) => {
            [BasicError::SOURCE_FREED, BasicError::DESTINATION_FREED, BasicError::BOTH_FREED]
        }
        Some(Violation::NegativeSize) | None => return BasicError::INVALID_SIZE,
        Some(Violation::OutOfRange) => [
            BasicError::SOURCE_OUT_OF_RANGE,
            BasicError::DESTINATION_OUT_OF_RANGE,
            BasicError::BOTH_OUT_OF_RANGE,
        ],
    };
    match (source == first, target == first) {
        (true, true) => in_both,
        (true, false) => in_source,
        (false, _) => in_target,
    }
}
