//! An open file with a single buffer for reading, writing and seeking.
//!
//! The buffer caches a contiguous range of the file. Read-ahead grows while access is sequential.
//! Once seeks have cost as much as reading the whole file, it is loaded whole, after which its
//! records cost no system call. `BufReader` and `BufWriter` were rejected because each seek empties
//! them.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

use super::dirty_ranges::DirtyRanges;
use crate::sys::io::retry_on_interrupt;

/// Ctrl-Z, with which DOS ended a text file.
pub const END_OF_TEXT: u8 = 0x1A;

const MIN_READ_AHEAD: usize = 512;
const BUFFER_SIZE: usize = 64 << 10;
/// The largest file that is loaded whole.
const MAX_LOADED_SIZE: usize = 32 << 20;
/// The cost of a seek outside the buffer, as the bytes that could be read in that time.
const SEEK_COST: u64 = 8 << 10;
/// How far past its end a write may start and still extend the buffer, as after a short record.
const MAX_WRITE_GAP: usize = 4 << 10;

pub struct Disk {
    file: File,
    /// Not a pipe or a device.
    is_regular: bool,
    /// Reading ends at [`END_OF_TEXT`].
    is_text: bool,
    /// Other descriptors use the file too, so nothing is cached between statements.
    is_shared: bool,
    /// The file's bytes from `start` on.
    buffer: Vec<u8>,
    start: u64,
    /// The position relative to `start`: within the buffer, or up to [`MAX_WRITE_GAP`] past its
    /// end.
    cursor: usize,
    /// How long the buffer may grow.
    max_buffer_size: usize,
    dirty: DirtyRanges,
    read_ahead: usize,
    /// The total [`SEEK_COST`] since the file was last loaded whole.
    total_seek_cost: u64,
    /// The file's length when last queried, extended by later writes.
    length: u64,
}

impl Disk {
    pub fn new(file: File, metadata: &std::fs::Metadata, is_text: bool) -> Self {
        Self {
            file,
            is_regular: metadata.is_file(),
            is_text,
            is_shared: false,
            buffer: Vec::new(),
            start: 0,
            cursor: 0,
            max_buffer_size: BUFFER_SIZE,
            dirty: DirtyRanges::default(),
            read_ahead: MIN_READ_AHEAD * 8,
            total_seek_cost: 0,
            length: metadata.len(),
        }
    }

    /// Standard error, unbuffered and unseekable even if it is redirected to a file.
    pub fn standard_error() -> io::Result<Self> {
        let file = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let metadata = file.metadata()?;
        Ok(Self { is_regular: false, is_shared: true, ..Self::new(file, &metadata, false) })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Continues at the same position in `copy`, which has the same contents.
    pub fn replace_file(&mut self, copy: File) {
        self.file = copy;
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    pub fn mark_shared(&mut self) -> io::Result<()> {
        self.is_shared = self.is_regular;
        self.synchronize()
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.start + self.cursor as u64
    }

    /// Growth by another process is detected once the position reaches the cached length.
    pub fn length(&mut self) -> io::Result<u64> {
        self.length = self.length.max(self.get_dirty_end());
        if self.is_regular && (self.is_shared || self.position() >= self.length) {
            self.length = self.file.metadata()?.len().max(self.get_dirty_end());
        }
        Ok(self.length)
    }

    fn get_dirty_end(&self) -> u64 {
        let extent = self.dirty.extent();
        if extent.is_empty() { 0 } else { self.start + extent.end as u64 }
    }

    #[inline(always)]
    pub fn seek(&mut self, position: u64) -> io::Result<()> {
        match position
            .checked_sub(self.start)
            .filter(|&cursor| cursor <= (self.buffer.len() + MAX_WRITE_GAP) as u64)
        {
            Some(cursor) => self.cursor = cursor as usize,
            None => self.seek_outside_buffer(position)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn seek_outside_buffer(&mut self, position: u64) -> io::Result<()> {
        self.reset_buffer(position)?;
        self.read_ahead = MIN_READ_AHEAD;
        self.total_seek_cost += SEEK_COST;
        let is_worth_loading =
            self.total_seek_cost >= self.length && self.length <= MAX_LOADED_SIZE as u64;
        if is_worth_loading && position <= self.length && self.is_regular && !self.is_shared {
            (self.start, self.total_seek_cost, self.max_buffer_size) = (0, 0, MAX_LOADED_SIZE);
            let loaded = self.read_more(self.length as usize);
            match self.buffer.len() as u64 >= position {
                true => self.cursor = position as usize,
                false => self.reset_buffer(position)?,
            }
            loaded?;
        }
        Ok(())
    }

    /// Flushes the buffer and discards it, since another process may change the file.
    pub fn synchronize(&mut self) -> io::Result<()> {
        self.flush()?;
        if self.is_regular && !self.buffer.is_empty() {
            self.reset_buffer(self.position())?;
            self.read_ahead = MIN_READ_AHEAD;
        }
        if self.is_regular && !self.is_shared {
            self.length = self.file.metadata()?.len();
        }
        Ok(())
    }

    fn reset_buffer(&mut self, position: u64) -> io::Result<()> {
        self.flush()?;
        self.buffer.clear();
        (self.start, self.cursor, self.max_buffer_size) = (position, 0, BUFFER_SIZE);
        Ok(())
    }

    /// Extends the buffer by up to `count` bytes of the file.
    fn read_more(&mut self, count: usize) -> io::Result<()> {
        let old_length = self.buffer.len();
        self.buffer.resize(old_length + count, 0);
        let unfilled = &mut self.buffer[old_length..];
        let read = retry_on_interrupt(|| match self.is_regular {
            true => self.file.read_at(unfilled, self.start + old_length as u64),
            false => self.file.read(unfilled),
        });
        let new = &unfilled[..*read.as_ref().unwrap_or(&0)];
        let end = if self.is_text { memchr::memchr(END_OF_TEXT, new) } else { None };
        let count = end.unwrap_or(new.len());
        self.buffer.truncate(old_length + count);
        read.map(drop)
    }

    #[inline(never)]
    fn refill(&mut self) -> io::Result<()> {
        if self.cursor > self.buffer.len() || self.cursor + self.read_ahead > self.max_buffer_size {
            self.reset_buffer(self.position())?;
        }
        self.read_more(self.read_ahead)?;
        self.read_ahead = (self.read_ahead * 4).min(BUFFER_SIZE);
        Ok(())
    }

    /// Fills as much of `destination` as the file allows, and returns the byte count.
    #[inline(always)]
    pub fn read_fully(&mut self, destination: &mut [u8]) -> io::Result<usize> {
        let Some(bytes) = self.take_buffered(destination.len()) else {
            return self.read_in_parts(destination);
        };
        destination.copy_from_slice(bytes);
        Ok(destination.len())
    }

    /// The next `count` bytes, if they are in the buffer already.
    #[inline(always)]
    pub fn take_buffered(&mut self, count: usize) -> Option<&[u8]> {
        let bytes = self.buffer.get(self.cursor..)?.get(..count)?;
        self.cursor += count;
        Some(bytes)
    }

    /// The first `count` bytes of a record of `size` bytes at `offset`, or at the position, if the
    /// whole record is buffered. Advances past the record. With `marks_dirty`, the bytes will be
    /// written back.
    #[inline(always)]
    pub fn take_buffered_record(
        &mut self,
        offset: Option<u64>,
        (count, size): (usize, usize),
        marks_dirty: bool,
    ) -> Option<&mut [u8]> {
        let cursor = offset.map_or(self.cursor, |offset| offset.wrapping_sub(self.start) as usize);
        let bytes = self.buffer.get_mut(cursor..)?.get_mut(..size)?.get_mut(..count)?;
        if self.is_shared {
            return None;
        }
        if marks_dirty {
            self.dirty.add(cursor..cursor + count);
        }
        self.cursor = cursor + size;
        Some(bytes)
    }

    #[inline(never)]
    fn read_in_parts(&mut self, mut destination: &mut [u8]) -> io::Result<usize> {
        let requested_count = destination.len();
        while !destination.is_empty() {
            match self.read(destination)? {
                0 => break,
                count => destination = &mut destination[count..],
            }
        }
        Ok(requested_count - destination.len())
    }

    #[inline(always)]
    pub fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.cursor + bytes.len() > self.max_buffer_size || self.is_shared {
            return self.write_in_parts(bytes);
        }
        if self.cursor > self.buffer.len() {
            self.extend_to_cursor()?;
        }
        self.store(bytes);
        Ok(())
    }

    /// Extends the buffer to the position: with the file's bytes, and past its end with zeros.
    #[inline(never)]
    fn extend_to_cursor(&mut self) -> io::Result<()> {
        if self.start + (self.buffer.len() as u64) < self.length {
            self.read_more(self.cursor - self.buffer.len() + self.read_ahead)?;
        }
        self.buffer.resize(self.buffer.len().max(self.cursor), 0);
        Ok(())
    }

    #[inline(always)]
    fn store(&mut self, bytes: &[u8]) {
        let end = self.cursor + bytes.len();
        if end > self.buffer.len() {
            self.buffer.truncate(self.cursor);
            self.buffer.extend_from_slice(bytes);
        } else {
            self.buffer[self.cursor..end].copy_from_slice(bytes);
        }
        self.dirty.add(self.cursor..end);
        self.cursor = end;
    }

    #[inline(never)]
    fn write_in_parts(&mut self, bytes: &[u8]) -> io::Result<()> {
        for part in bytes.chunks(BUFFER_SIZE) {
            self.reset_buffer(self.position())?;
            self.store(part);
        }
        if self.is_shared { self.flush() } else { Ok(()) }
    }

    /// Bytes that could not be written stay dirty.
    pub fn flush(&mut self) -> io::Result<()> {
        self.length = self.length.max(self.get_dirty_end());
        if self.dirty.may_have_gaps() {
            let current = self.read_stored_bytes(self.dirty.extent());
            self.dirty.fill_gaps(&mut self.buffer, &current);
        }
        let pending = &mut self.dirty.last_run;
        while pending.start < pending.end {
            let bytes = &self.buffer[pending.clone()];
            let written = retry_on_interrupt(|| match self.is_regular {
                true => self.file.write_at(bytes, self.start + pending.start as u64),
                false => self.file.write(bytes),
            })?;
            if written == 0 {
                return Err(ErrorKind::WriteZero.into());
            }
            pending.start += written;
        }
        Ok(())
    }

    /// The file's current bytes for `range` of the buffer, as far as they can be read.
    fn read_stored_bytes(&self, range: Range<usize>) -> Vec<u8> {
        let mut bytes = vec![0; range.len()];
        let count =
            retry_on_interrupt(|| self.file.read_at(&mut bytes, self.start + range.start as u64));
        bytes.truncate(count.unwrap_or(0));
        bytes
    }
}

impl Read for Disk {
    #[inline]
    fn read(&mut self, destination: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(destination)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Disk {
    #[inline(always)]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.cursor >= self.buffer.len() {
            self.refill()?;
        }
        Ok(&self.buffer[self.cursor..])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.cursor += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_disk(content: &[u8], is_text: bool) -> Disk {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(content).unwrap();
        let metadata = file.metadata().unwrap();
        Disk::new(file, &metadata, is_text)
    }

    #[test]
    fn random_reads_writes_and_seeks_match_an_in_memory_model() {
        let (mut disk, mut model) = (create_disk(b"", false), io::Cursor::new(Vec::new()));
        let mut state = 1u64;
        let mut get_random_below = |bound: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) % bound
        };
        for step in 0..3000u32 {
            let bound = if get_random_below(40) == 0 { 150_000 } else { 700 };
            let mut bytes = vec![step as u8; 1 + get_random_below(bound) as usize];
            match get_random_below(5) {
                0 => {
                    model.set_position(get_random_below(
                        model.get_ref().len().min(400_000) as u64 + 500,
                    ));
                    disk.seek(model.position()).unwrap();
                }
                1 => {
                    model.write_all(&bytes).unwrap();
                    disk.write_bytes(&bytes).unwrap();
                }
                3 => {
                    model.set_position(model.position() + get_random_below(300));
                    disk.seek(model.position()).unwrap();
                }
                2 => assert_eq!(disk.length().unwrap(), model.get_ref().len() as u64),
                _ => {
                    let mut expected = bytes.clone();
                    let count = model.read(&mut expected).unwrap();
                    assert_eq!(disk.read_fully(&mut bytes).unwrap(), count);
                    assert!(bytes == expected, "at step {step}");
                }
            }
        }
        disk.flush().unwrap();
        let mut written = vec![0; model.get_ref().len()];
        disk.file().read_exact_at(&mut written, 0).unwrap();
        assert!(written == *model.get_ref());
    }

    #[test]
    fn a_flush_preserves_external_writes_between_two_records() {
        let (mut disk, mut all) = (create_disk(b"aabbcc", false), [0; 6]);
        disk.read_fully(&mut all).unwrap();
        disk.file().write_all_at(b"BB", 2).unwrap();
        disk.seek(4).and_then(|()| disk.write_bytes(b"33")).unwrap();
        disk.take_buffered_record(Some(0), (2, 2), true).unwrap().fill(b'1');
        disk.flush().unwrap();
        disk.file().read_exact_at(&mut all, 0).unwrap();
        assert_eq!(&all, b"11BB33");
    }

    #[test]
    fn a_text_file_ends_at_ctrl_z() {
        let mut text = Vec::new();
        create_disk(b"kept\x1Astale", true).read_to_end(&mut text).unwrap();
        assert_eq!(text, b"kept");
    }
}
