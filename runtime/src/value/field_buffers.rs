//! The record buffers of RANDOM files, and the FIELD variables that alias them.
//!
//! SWAP can move an alias into a variable that is not registered here, so a buffer is never freed:
//! it goes to a free list for the next RANDOM file. Releasing a buffer takes time linear in the
//! number of FIELD variables.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{RawBytes, Str, StringVariable};

const MIN_BLOCK_SIZE: usize = 128;

/// The sole owner of a leaked block, whose first `length` bytes are the record.
pub struct RecordBuffer {
    block: RawBytes,
    length: usize,
}

impl RecordBuffer {
    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the block is never freed and has one owner. `StringVariable::new` requires that
        // no FIELD variable is read while this borrow is in use.
        unsafe { RawBytes { length: self.length, ..self.block }.as_slice() }
    }
}

#[derive(Default)]
pub struct FieldBuffers {
    /// Every live variable that FIELD was given.
    variables: BTreeSet<*mut Str>,
    free_blocks: Vec<RawBytes>,
    /// The blocks of closed files, by file number. See [`Self::reserve`].
    reserved_blocks: BTreeMap<usize, RawBytes>,
}

impl FieldBuffers {
    /// A zeroed record of `length` bytes.
    pub fn allocate(&mut self, file_number: usize, length: usize) -> RecordBuffer {
        let fits = |block: &RawBytes| block.length >= length;
        let reused = self.reserved_blocks.remove(&file_number).filter(fits).or_else(|| {
            Some(self.free_blocks.swap_remove(self.free_blocks.iter().position(fits)?))
        });
        let block = reused.unwrap_or_else(|| {
            let block = vec![0; length.next_power_of_two().max(MIN_BLOCK_SIZE)].leak();
            RawBytes { start: block.as_mut_ptr(), length: block.len() }
        });
        let mut buffer = RecordBuffer { block, length };
        buffer.bytes().fill(0);
        buffer
    }

    /// Makes `variable` an alias of the bytes of `buffer` in `range`.
    pub fn bind(&mut self, variable: StringVariable, buffer: &RecordBuffer, range: Range<usize>) {
        assert!(range.start <= range.end && range.end <= buffer.length);
        let start = buffer.block.start.wrapping_add(range.start);
        // SAFETY: the variable is live, and the bytes are part of a block, which is never freed.
        unsafe { (*variable.as_ptr()).set_borrowed(RawBytes { start, length: range.len() }) };
        self.variables.insert(variable.as_ptr());
    }

    /// Keeps `buffer` for the next file with `file_number`, so that its fields outlive CLOSE.
    pub fn reserve(&mut self, file_number: usize, buffer: RecordBuffer) {
        self.reserved_blocks.insert(file_number, buffer.block);
    }

    /// Empties the variables that still alias `buffer`, and puts it on the free list.
    pub fn release(&mut self, mut buffer: RecordBuffer) {
        let bytes = buffer.bytes().as_mut_ptr_range();
        self.variables.retain(|&variable| {
            // SAFETY: a variable is invalidated before it is freed, and CLOSE is passed none.
            let variable = unsafe { &mut *variable };
            let is_alias = bytes.contains(&variable.as_raw_bytes().start);
            if is_alias {
                *variable = Str::new();
            }
            !is_alias
        });
        self.free_blocks.push(buffer.block);
    }

    /// Unregisters the variables at these host addresses.
    #[inline]
    pub fn invalidate(&mut self, addresses: &Range<usize>) {
        if !self.variables.is_empty() && !addresses.is_empty() {
            let range = addresses.start as *mut Str..addresses.end as *mut Str;
            self.variables.extract_if(range, |_| true).for_each(drop);
        }
    }
}
