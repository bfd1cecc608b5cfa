//! The standard streams as file descriptors, without the buffers and locks of `std::io`.

use std::io;
use std::os::fd::BorrowedFd;

use rustix::fs::{FileType, fstat};
pub use rustix::stdio::{stderr, stdin, stdout};

pub fn is_terminal(file: BorrowedFd) -> bool {
    rustix::termios::isatty(file)
}

/// Whether standard input is a file, a pipe or a socket. A desktop launcher gives `/dev/null`.
pub fn has_redirected_data() -> bool {
    fstat(stdin()).is_ok_and(|it| FileType::from_raw_mode(it.st_mode) != FileType::CharacterDevice)
}

/// Makes one `read` call on standard input, repeated if a signal interrupts it.
pub fn read_stdin(buffer: &mut [u8]) -> io::Result<usize> {
    Ok(rustix::io::retry_on_intr(|| rustix::io::read(stdin(), &mut *buffer))?)
}

/// How many bytes of standard input can be read without blocking; 0 if that is unknown.
pub fn count_pending_stdin_bytes() -> usize {
    rustix::io::ioctl_fionread(stdin()).unwrap_or(0) as usize
}
