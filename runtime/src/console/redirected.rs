//! Standard input as a byte stream, used when keys cannot be read from a terminal. Reads are
//! buffered, and made only when they would not block.

use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

use qbide_display::sys::input::is_readable;

use crate::sys::stdio::{count_pending_stdin_bytes, read_stdin, stdin};

struct RawStdin {
    /// Nothing is read past the end of a line, so that a later process can read the rest.
    by_line: bool,
}

impl Read for RawStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.by_line {
            return read_stdin(buffer);
        }
        let ready = count_pending_stdin_bytes().clamp(1, buffer.len());
        let mut count = 0;
        while count < ready
            && !buffer[..count].ends_with(b"\n")
            && read_stdin(&mut buffer[count..=count])? > 0
        {
            count += 1;
        }
        Ok(count)
    }
}

pub(super) struct RedirectedInput {
    reader: BufReader<RawStdin>,
    has_begun: bool,
    has_ended: bool,
}

impl Default for RedirectedInput {
    fn default() -> Self {
        let reader = BufReader::with_capacity(64 << 10, RawStdin { by_line: false });
        Self { reader, has_begun: false, has_ended: false }
    }
}

impl RedirectedInput {
    pub fn read_by_line(&mut self) {
        self.reader.get_mut().by_line = true;
    }

    /// The bytes that have been read and not yet consumed.
    pub fn get_buffer(&self) -> &[u8] {
        self.reader.buffer()
    }

    pub fn consume(&mut self, byte_count: usize) {
        self.reader.consume(byte_count);
    }

    /// Whether any byte has ever arrived.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn needs_data(&self) -> bool {
        self.reader.buffer().is_empty() && !self.has_ended
    }

    /// Refills an empty buffer if that would not block. A read error counts as the end of input.
    pub fn fill_buffer(&mut self) {
        if self.needs_data() && is_readable(stdin(), Some(Duration::ZERO)) {
            self.has_ended = self.reader.fill_buf().unwrap_or_default().is_empty();
            self.has_begun |= !self.has_ended;
        }
    }
}
