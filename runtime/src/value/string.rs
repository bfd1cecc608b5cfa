//! A variable-length string variable.
//!
//! Each variable owns one buffer and keeps it when its text shrinks, so that a loop which assigns
//! and appends does not allocate. Expressions never own text: they are views of a variable, of a
//! literal or of the statement's [`Scratch`](super::Scratch). Reference counts were rejected
//! because they cost a count, and clean-up code, on every path.
//!
//! Dropping the start of a long text only advances the descriptor, so that `s$ = MID$(s$, 2)` takes
//! constant time. The word before such a text holds its offset in the buffer.

use std::mem::offset_of;
use std::ptr;

use qbide_abi::layout::{MAX_STRING_LENGTH, StringDescriptor};
use qbide_abi::{BasicError, Result};

use super::{RawBytes, heap};

/// The size of a buffer is even. An odd capacity marks a text that has been advanced.
const MIN_CAPACITY: usize = 24;
/// A shorter text is moved and not advanced.
const MIN_ADVANCED_LENGTH: usize = 256;
const OFFSET_SIZE: usize = size_of::<usize>();

/// Fails if `length` exceeds the maximum of every dialect.
#[inline]
pub fn check_length(length: usize) -> Result<usize> {
    #[cold]
    fn build_length_error() -> BasicError {
        BasicError::OUT_OF_STRING_SPACE
            .because(format_args!("a string holds at most {MAX_STRING_LENGTH} bytes"))
    }
    if length > MAX_STRING_LENGTH { Err(build_length_error()) } else { Ok(length) }
}

/// All zeros is the empty string. With a capacity of 0 and a length, the text is borrowed.
#[derive(Debug)]
#[repr(C)]
pub struct Str {
    pub(crate) start: *mut u8,
    pub(crate) length: usize,
    pub(crate) capacity: usize,
}

// Generated code accesses a `Str` as a `StringDescriptor`.
const _: () = assert!(
    size_of::<Str>() == size_of::<StringDescriptor>()
        && offset_of!(Str, start) == StringDescriptor::START as usize
        && offset_of!(Str, length) == StringDescriptor::LENGTH as usize
        && offset_of!(Str, capacity) == StringDescriptor::CAPACITY as usize
);

impl Str {
    pub const fn new() -> Self {
        Self { start: ptr::null_mut(), length: 0, capacity: 0 }
    }

    pub fn as_raw_bytes(&self) -> RawBytes {
        RawBytes { start: self.start, length: self.length }
    }

    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: the variable's text is live, and borrowed with it.
        unsafe { self.as_raw_bytes().as_text() }
    }

    pub fn as_bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the variable's text is live, and borrowed with it.
        unsafe { self.as_raw_bytes().as_slice() }
    }

    pub fn set(&mut self, text: &[u8]) -> Result<()> {
        // SAFETY: the slice is live.
        unsafe { self.splice(0, RawBytes { start: text.as_ptr().cast_mut(), length: text.len() }) }
    }

    /// Makes the variable a view of other memory, as FIELD does, until it is next assigned.
    ///
    /// # Safety
    /// `bytes` must stay allocated for as long as the process runs.
    pub unsafe fn set_borrowed(&mut self, bytes: RawBytes) {
        *self = Self { start: bytes.start, length: bytes.length, capacity: 0 };
    }

    /// Keeps the first `keep` bytes and appends `text`.
    ///
    /// # Safety
    /// `keep` is at most the length, and `text` is live. It may be part of this variable.
    #[inline]
    pub(crate) unsafe fn splice(&mut self, keep: usize, text: RawBytes) -> Result<()> {
        let length = keep + text.length;
        let mut source = text.start;
        if length > self.capacity {
            source = self.grow(keep, length, source)?;
        } else if text.length >= MIN_ADVANCED_LENGTH && keep == 0 && self.try_advance(text) {
            return Ok(());
        }
        // SAFETY: the buffer now holds `length` bytes, and the copy allows overlap.
        unsafe { move_bytes(source, self.start.wrapping_add(keep), text.length) };
        self.length = length;
        Ok(())
    }

    /// The start and the size of the buffer, which must be owned.
    fn locate_buffer(&self) -> (*mut u8, usize) {
        if self.capacity.is_multiple_of(2) {
            return (self.start, self.capacity);
        }
        // SAFETY: `try_advance` wrote this word, inside the buffer.
        let offset = unsafe { self.start.sub(OFFSET_SIZE).cast::<usize>().read_unaligned() };
        (self.start.wrapping_sub(offset), (offset + self.capacity).next_multiple_of(2))
    }

    /// Makes `text` the variable's text without moving it, if it is a later part of that text.
    #[inline(never)]
    fn try_advance(&mut self, text: RawBytes) -> bool {
        let dropped_count = text.start.addr().wrapping_sub(self.start.addr());
        if !(1..self.length).contains(&dropped_count) {
            return false;
        }
        let (buffer, size) = self.locate_buffer();
        let offset = (text.start.addr() - buffer.addr()).max(OFFSET_SIZE);
        let capacity = (size - offset - 1) | 1;
        if capacity < text.length {
            return false;
        }
        // SAFETY: the buffer holds the word before `offset`, and `capacity` bytes from there on.
        unsafe {
            let start = buffer.add(offset);
            if start != text.start {
                ptr::copy(text.start, start, text.length);
            }
            start.sub(OFFSET_SIZE).cast::<usize>().write_unaligned(offset);
            (self.start, self.length, self.capacity) = (start, text.length, capacity);
        }
        true
    }

    /// Inserts `text` at the start.
    #[inline]
    pub(crate) fn prepend(&mut self, text: &[u8]) -> Result<()> {
        let (kept, length) = (self.length, self.length + text.len());
        if length > self.capacity {
            self.grow(kept, length, ptr::null_mut())?;
        }
        // SAFETY: the buffer now holds `length` bytes, and the first copy allows overlap.
        unsafe {
            move_bytes(self.start, self.start.wrapping_add(text.len()), kept);
            move_bytes(text.as_ptr(), self.start, text.len());
        }
        self.length = length;
        Ok(())
    }

    /// Makes the variable own its buffer, with capacity for one more byte.
    pub(crate) fn reserve_byte(&mut self) -> Result<()> {
        self.grow(self.length, self.length + 1, ptr::null_mut()).map(drop)
    }

    /// Grows the buffer geometrically to at least `length` bytes, and returns `source`, relocated if
    /// it points into the buffer.
    #[inline(never)]
    fn grow(&mut self, keep: usize, length: usize, source: *mut u8) -> Result<*mut u8> {
        let length = check_length(length)?;
        let mut source = source;
        if !self.capacity.is_multiple_of(2) {
            let ((buffer, size), offset) =
                (self.locate_buffer(), source.addr().wrapping_sub(self.start.addr()));
            // SAFETY: the text moves to the start of its own buffer.
            unsafe { ptr::copy(self.start, buffer, self.length) };
            source = if offset < self.length { buffer.wrapping_add(offset) } else { source };
            (self.start, self.capacity) = (buffer, size);
            if length <= size / 2 {
                return Ok(source);
            }
        }
        let capacity = length
            .next_multiple_of(2)
            .max(self.capacity * 2)
            .clamp(MIN_CAPACITY, MAX_STRING_LENGTH);
        let owned = if self.capacity == 0 { ptr::null_mut() } else { self.start };
        let offset = source.addr().wrapping_sub(owned.addr());
        // SAFETY: a buffer with a capacity came from the heap with that size.
        let block = unsafe { heap::reallocate(owned, self.capacity, capacity) };
        let start = block.ok_or(BasicError::OUT_OF_STRING_SPACE)?.as_ptr();
        if self.capacity == 0 && keep > 0 {
            // SAFETY: the borrowed text is live and holds `keep` bytes, as does the new buffer.
            unsafe { ptr::copy_nonoverlapping(self.start, start, keep) };
        }
        let source = if offset < self.capacity { start.wrapping_add(offset) } else { source };
        (self.start, self.capacity) = (start, capacity);
        Ok(source)
    }
}

impl Default for Str {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Str {
    fn drop(&mut self) {
        if self.capacity > 0 {
            let (buffer, size) = self.locate_buffer();
            // SAFETY: the buffer came from the heap with that size.
            unsafe { heap::free(buffer, size) }
        }
    }
}

/// `memmove`, without the call for the short text that most BASIC strings are.
///
/// # Safety
/// Both ranges must be live, unless `count` is 0.
#[inline(always)]
pub(super) unsafe fn move_bytes(from: *const u8, to: *mut u8, count: usize) {
    /// Two moves that may overlap cover any count from one `T` to two.
    #[inline(always)]
    unsafe fn move_head_and_tail<T>(from: *const u8, to: *mut u8, count: usize) {
        let last = count - size_of::<T>();
        // SAFETY: both ends lie inside the ranges, and both are read before either is written.
        unsafe {
            let ends = [0, last].map(|offset| from.add(offset).cast::<T>().read_unaligned());
            let [head, tail] = ends;
            to.cast::<T>().write_unaligned(head);
            to.add(last).cast::<T>().write_unaligned(tail);
        }
    }

    // SAFETY: guaranteed by the caller.
    unsafe {
        match count {
            33.. => ptr::copy(from, to, count),
            17.. => move_head_and_tail::<u128>(from, to, count),
            8.. => move_head_and_tail::<u64>(from, to, count),
            4.. => move_head_and_tail::<u32>(from, to, count),
            1.. => {
                let offsets = [0, count / 2, count - 1];
                let bytes = offsets.map(|offset| from.add(offset).read());
                offsets
                    .into_iter()
                    .zip(bytes)
                    .for_each(|(offset, byte)| to.add(offset).write(byte));
            }
            0 => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appending_a_string_to_itself_survives_reallocation() {
        let mut text = Str::new();
        text.set(b"abc").unwrap();
        for _ in 0..12 {
            // SAFETY: the source is the variable's own live text.
            unsafe { text.splice(text.length, text.as_raw_bytes()).unwrap() };
        }
        assert_eq!(text.as_bytes(), b"abc".repeat(1 << 12));
    }

    #[test]
    fn a_queue_that_is_consumed_from_its_start_keeps_its_text_and_stays_small() {
        let mut expected = Vec::from_iter((0..1000).map(|index| index as u8));
        let mut queue = Str::new();
        queue.set(&expected).unwrap();
        for step in 0..5000 {
            let (RawBytes { start, length }, count) = (queue.as_raw_bytes(), step % 12);
            let rest = RawBytes { start: start.wrapping_add(count), length: length - count };
            // SAFETY: `rest` is part of the live text.
            unsafe { queue.splice(0, rest) }.unwrap();
            let head = RawBytes { start: queue.start, length: count };
            // SAFETY: so is `head`.
            unsafe { queue.splice(rest.length, head) }.unwrap();
            expected.drain(..count);
            expected.extend_from_within(..count);
            assert_eq!(queue.as_bytes(), expected);
        }
        assert!(queue.locate_buffer().1 < 4100);
    }

    #[test]
    fn set_copies_every_short_length() {
        let alphabet: Vec<u8> = (b'A'..=b'z').collect();
        let mut text = Str::new();
        for length in 0..alphabet.len() {
            text.set(&alphabet[length / 2..length]).unwrap();
            assert_eq!(text.as_bytes(), &alphabet[length / 2..length]);
        }
    }
}
