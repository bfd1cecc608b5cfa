//! Unbuffered reads of the terminal, and waits for a descriptor to become readable.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFlags, Timespec};
use rustix::io::Errno;
use rustix::stdio::stdin;

use super::output::is_ready;

/// Makes one `read` call on standard input and returns the filled part of `buffer`, which is empty
/// if the call was interrupted or would block. Fails when the terminal has hung up.
pub fn read_input(buffer: &mut [u8]) -> io::Result<&[u8]> {
    match rustix::io::read(stdin(), &mut *buffer) {
        Ok(0) => Err(Errno::IO.into()),
        Err(Errno::AGAIN | Errno::INTR) => Ok(&[]),
        count => Ok(&buffer[..count?]),
    }
}

/// Returns whether `file` became readable, or was closed, within `timeout`. A signal ends the wait.
pub fn is_readable(file: impl AsFd, timeout: Option<Duration>) -> bool {
    is_ready(file, PollFlags::IN, timeout.and_then(|it| Timespec::try_from(it).ok()).as_ref())
}

/// Returns whether standard input became readable by `deadline`. A signal does not end the wait.
pub fn wait_for_input(deadline: Instant) -> bool {
    loop {
        let remaining = deadline.saturating_duration_since(Instant::now());
        let has_input = is_readable(stdin(), Some(remaining));
        if has_input || remaining.is_zero() {
            return has_input;
        }
    }
}
