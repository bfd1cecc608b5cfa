//! The layout of static variables in the program's data section.
//!
//! Offsets are part of the machine code, so a variable keeps its offset from one build to the next,
//! keyed by its name and size. Adding a variable then invalidates no cached function. It is a bump
//! allocator that is reset when too much is wasted.

use std::hash::{BuildHasher, Hash};

use qbide_abi::layout::VmContext;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::mir::AliasSet;

/// How many bytes the variables of earlier builds may waste before all offsets are reassigned.
const MAX_WASTED_BYTES: u32 = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Allocation {
    pub offset: u32,
    pub alias_set: AliasSet,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    name: u64,
    size: u32,
    is_array: bool,
}

#[derive(Default)]
pub struct DataLayout {
    /// Variables with no name, or the same one, are told apart by their order.
    allocations: FxHashMap<(Key, u32), Allocation>,
    key_counts: FxHashMap<Key, u32>,
    /// The size of the data after the `VmContext`.
    size: u32,
    in_use: u32,
    scalar_count: usize,
    array_count: usize,
}

impl DataLayout {
    pub fn start_build(&mut self) {
        if self.size - self.in_use > MAX_WASTED_BYTES {
            *self = Self::default();
        }
        self.key_counts.clear();
        self.in_use = 0;
    }

    pub fn allocate(&mut self, name: impl Hash, size: u32, is_array: bool) -> Allocation {
        let size = size.next_multiple_of(8);
        let key = Key { name: FxBuildHasher.hash_one(name), size, is_array };
        let ordinal = *self.key_counts.entry(key).and_modify(|count| *count += 1).or_default();
        self.in_use += size;
        let offset = self.data_size();
        *self.allocations.entry((key, ordinal)).or_insert_with(|| {
            self.size += size;
            let (count, alias_set): (_, fn(_) -> _) = match is_array {
                true => (&mut self.array_count, AliasSet::static_array),
                false => (&mut self.scalar_count, AliasSet::static_scalar),
            };
            *count += 1;
            Allocation { offset, alias_set: alias_set(*count) }
        })
    }

    pub fn data_size(&self) -> u32 {
        size_of::<VmContext>() as u32 + self.size
    }
}
