//! A bump allocator for the temporary strings of the active statements.
//!
//! It is a stack of chunks that double in size and are never freed. A statement that makes
//! temporaries first resets the top to its value at procedure entry, so nothing is freed
//! individually and an error leaks nothing.

use std::cell::{Cell, RefCell};
use std::ptr;

use qbide_abi::layout::MAX_STRING_LENGTH;
use qbide_abi::{BasicError, Result};

use super::string::move_bytes;
use super::{View, check_length, heap};

const FIRST_CHUNK_SIZE: usize = 64 << 10;

/// The top is an address inside one of the chunks, or null for the bottom of the stack.
pub struct Scratch {
    /// The word of the VM context that holds the top.
    top: Cell<*mut *mut u8>,
    current: Cell<Chunk>,
    chunks: RefCell<Vec<Chunk>>,
}

#[derive(Clone, Copy)]
struct Chunk {
    start: *mut u8,
    size: usize,
}

impl Chunk {
    fn capacity_above(self, top: *mut u8) -> Option<usize> {
        self.size.checked_sub(top.addr().wrapping_sub(self.start.addr()))
    }
}

impl Scratch {
    pub(crate) const fn new() -> Self {
        let empty = Chunk { start: ptr::null_mut(), size: 0 };
        Self {
            top: Cell::new(ptr::null_mut()),
            current: Cell::new(empty),
            chunks: RefCell::new(Vec::new()),
        }
    }

    /// Gives the stack its first chunk.
    ///
    /// # Safety
    /// `top` must stay valid, and only ever be set to a value that it held before.
    pub(crate) unsafe fn attach(&self, top: *mut *mut u8) -> Result<()> {
        self.top.set(top);
        let start = self.select_chunk(ptr::null_mut(), 0)?;
        // SAFETY: guaranteed by the caller.
        unsafe { top.write(start) };
        Ok(())
    }

    /// Allocates `length` bytes until the statement ends. They are not cleared.
    #[inline]
    pub fn allocate(&self, length: usize) -> Result<&'static mut [u8]> {
        // SAFETY: `attach` ran before any runtime function could.
        let mut start = unsafe { self.top.get().read() };
        if self.current.get().capacity_above(start).is_none_or(|capacity| capacity < length) {
            start = self.select_chunk(start, length)?;
        }
        // SAFETY: the chunk has that capacity, and nothing above the top is in use.
        unsafe {
            self.top.get().write(start.add(length));
            Ok(std::slice::from_raw_parts_mut(start, length))
        }
    }

    /// Concatenates `parts` into a temporary.
    #[inline]
    pub fn join<const N: usize>(&self, parts: [&[u8]; N]) -> Result<View> {
        let joined = self.allocate(parts.iter().map(|part| part.len()).sum())?;
        let mut end = joined.as_mut_ptr();
        for part in parts {
            // SAFETY: the allocation is the sum of the lengths.
            unsafe {
                move_bytes(part.as_ptr(), end, part.len());
                end = end.add(part.len());
            }
        }
        Ok(joined)
    }

    #[inline]
    pub fn copy(&self, text: &[u8]) -> Result<View> {
        self.join([text])
    }

    /// Finds the chunk that holds `top`, and returns the first address from there with `length` free bytes.
    #[cold]
    fn select_chunk(&self, top: *mut u8, length: usize) -> Result<*mut u8> {
        check_length(length)?;
        let mut chunks = self.chunks.borrow_mut();
        let index = chunks.iter().position(|chunk| chunk.capacity_above(top).is_some());
        if let Some(index) =
            index.filter(|&index| chunks[index].capacity_above(top) >= Some(length))
        {
            self.current.set(chunks[index]);
            return Ok(top);
        }
        let next_index = index.map_or(0, |index| index + 1);
        let chunk = match chunks[next_index..].iter().find(|chunk| chunk.size >= length) {
            Some(&chunk) => chunk,
            None => {
                let size = chunks.last().map_or(FIRST_CHUNK_SIZE, |last| last.size * 2).max(length);
                let size = size.min(MAX_STRING_LENGTH);
                let start =
                    heap::allocate_zeroed(size).ok_or(BasicError::OUT_OF_STRING_SPACE)?.as_ptr();
                chunks.push(Chunk { start, size });
                Chunk { start, size }
            }
        };
        self.current.set(chunk);
        Ok(chunk.start)
    }
}
