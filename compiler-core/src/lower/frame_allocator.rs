//! `FrameAllocator`: a bump allocator for the stack frame of one function and its string locals.
//!
//! Nothing is freed, so inlined calls and temporaries never share memory. String descriptors are
//! on a separate stack, which the runtime owns so that their buffers are reused between calls.

use qbide_abi::layout::StringDescriptor;

use crate::mir::{AliasSet, Value};

pub const WORD: u32 = 8;

pub struct FrameAllocator {
    frame_base: Value,
    strings_base: Value,
    frame_size: u32,
    string_count: u32,
    /// How many alias sets have been allocated.
    alias_set_count: usize,
}

impl FrameAllocator {
    pub fn new(frame_base: Value, strings_base: Value) -> Self {
        Self { frame_base, strings_base, frame_size: 0, string_count: 0, alias_set_count: 0 }
    }

    pub fn strings_base(&self) -> Value {
        self.strings_base
    }

    pub fn frame_size(&self) -> u32 {
        self.frame_size
    }

    pub fn string_count(&self) -> u32 {
        self.string_count
    }

    /// Returns the base and the offset of `size` bytes, aligned to a word.
    pub fn allocate_bytes(&mut self, size: u32) -> (Value, i32) {
        let offset = self.frame_size;
        self.frame_size += size.next_multiple_of(WORD);
        (self.frame_base, offset as i32)
    }

    /// Returns the base and the offset of a string descriptor.
    pub fn allocate_string(&mut self) -> (Value, i32) {
        let offset = self.string_count as usize * size_of::<StringDescriptor>();
        self.string_count += 1;
        (self.strings_base, offset as i32)
    }

    pub fn allocate_alias_set(&mut self) -> AliasSet {
        self.alias_set_count += 1;
        AliasSet::own_local(self.alias_set_count)
    }

    /// Undoes the last [`Self::allocate_alias_set`].
    pub fn release_alias_set(&mut self) {
        self.alias_set_count -= 1;
    }

    /// Makes later alias sets differ from those that `other` has allocated.
    pub fn skip_alias_sets(&mut self, other: &Self) {
        self.alias_set_count = other.alias_set_count;
    }
}
