//! Buffered standard output. Large frames are written by a thread, so a slow terminal never blocks
//! the program.

use std::sync::Arc;
use std::thread::JoinHandle;

use qbide_abi::{BasicError, Result};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fd::AsFd;
use rustix::io::Errno;
use rustix::stdio::stdout;

use super::signals;

const CAPACITY: usize = 64 << 10;
/// A terminal that is writable at all accepts this much without a noticeable delay.
const MAX_SYNCHRONOUS_FRAME_BYTES: usize = 2 << 10;

#[derive(Default)]
pub struct Output {
    pub buffer: Vec<u8>,
    /// A write error that has not been reported to a statement.
    deferred_error: Option<BasicError>,
    /// The thread that is writing a large frame.
    writer: Option<JoinHandle<Result<()>>>,
}

impl Output {
    #[inline(always)]
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.buffer.len() + bytes.len() > CAPACITY {
            return self.write_through(bytes);
        }
        match *bytes {
            [byte] => self.buffer.push(byte),
            _ => self.buffer.extend_from_slice(bytes),
        }
        Ok(())
    }

    #[cold]
    fn write_through(&mut self, bytes: &[u8]) -> Result<()> {
        self.flush()?;
        if bytes.len() > CAPACITY { write_all(bytes) } else { self.write(bytes) }
    }

    #[inline]
    pub fn write_character(&mut self, character: char) -> Result<()> {
        self.write(character.encode_utf8(&mut [0; 4]).as_bytes())
    }

    /// What cannot be written is dropped, so that a failure is reported once.
    pub fn flush(&mut self) -> Result<()> {
        self.flush_deferring_error();
        self.deferred_error.take().map_or(Ok(()), Err)
    }

    /// Flushes, and stores a write error for the next [`Self::flush`] to report.
    pub fn flush_deferring_error(&mut self) {
        let earlier = self.writer.take().and_then(|writer| writer.join().ok()?.err());
        self.deferred_error = earlier.or(self.deferred_error.take());
        self.deferred_error = write_all(&self.buffer).err().or(self.deferred_error.take());
        self.buffer.clear();
    }

    /// Whether the reader has yet to read the last frame.
    pub fn is_congested(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished()) || !is_writable(stdout())
    }

    /// Writes a frame without waiting for a slow reader.
    pub fn flush_frame(&mut self) {
        if self.buffer.len() > MAX_SYNCHRONOUS_FRAME_BYTES {
            let frame: Arc<[u8]> = std::mem::take(&mut self.buffer).into();
            self.flush_deferring_error();
            let copy = frame.clone();
            match signals::spawn(move || write_all(&copy)) {
                Ok(writer) => return self.writer = Some(writer),
                Err(_) => self.buffer = frame.to_vec(),
            }
        }
        self.flush_deferring_error();
    }
}

pub(super) fn write_all(mut bytes: &[u8]) -> Result<()> {
    while !bytes.is_empty() {
        match rustix::io::write(stdout(), bytes) {
            Ok(count) => bytes = &bytes[count..],
            // The reader has closed the pipe, and SIGPIPE is ending the program.
            Err(Errno::PIPE) => break,
            Err(Errno::INTR) => {}
            Err(Errno::AGAIN) => drop(is_ready(stdout(), PollFlags::OUT, None)),
            Err(Errno::NOSPC | Errno::DQUOT | Errno::FBIG) => {
                return Err(BasicError::DISK_FULL.because("standard output"));
            }
            Err(error) => {
                let why = format_args!("standard output: {error}");
                return Err(BasicError::DEVICE_IO_ERROR.because(why));
            }
        }
    }
    Ok(())
}

pub fn is_writable(file: impl AsFd) -> bool {
    is_ready(file, PollFlags::OUT, Some(&Timespec::default()))
}

pub fn is_ready(file: impl AsFd, flags: PollFlags, timeout: Option<&Timespec>) -> bool {
    rustix::event::poll(&mut [PollFd::new(&file, flags)], timeout) == Ok(1)
}
