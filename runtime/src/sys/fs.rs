//! The file system calls that `std::fs` lacks.

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::OFlags;

/// The bytes that an unprivileged process may still use on the file system of `directory`, or 0
/// if that cannot be determined.
pub fn get_free_space(directory: &Path) -> u64 {
    rustix::fs::statvfs(directory).map_or(0, |it| it.f_bavail.saturating_mul(it.f_frsize))
}

/// Clears `O_APPEND`, and the other status flags, so that writes go to the offset that they name.
pub fn clear_append_flag(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(file, OFlags::empty())?)
}
