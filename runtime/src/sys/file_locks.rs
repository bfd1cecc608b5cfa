//! DOS's share modes and record locks, on Linux's open file description (OFD) locks.
//!
//! A lock belongs to one OPEN, so two file numbers of one program exclude each other as two programs
//! do. The access that an OPEN uses and the access that it denies are recorded as markers: read
//! locks on sentinel bytes beyond the end of any file. No call blocks.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::fd::AsRawFd;

/// Greater than every file position.
pub const MAX_POSITION: u64 = 1 << 62;
const USE_MARKERS: u64 = MAX_POSITION;
const DENY_MARKERS: u64 = MAX_POSITION + 2;
/// The marker of an OPEN that excludes writers in other programs.
const SOLE_WRITER_MARKER: Range<u64> = MAX_POSITION + 4..MAX_POSITION + 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub read: bool,
    pub write: bool,
}

impl Access {
    /// The markers of this access, among the read byte at `first` and the write byte after it.
    fn select_markers(self, first: u64) -> Range<u64> {
        first + u64::from(!self.read)..first + 1 + u64::from(self.write)
    }
}

/// Returns the lock type that the kernel leaves in the request.
fn run_lock_command(file: &File, command: i32, kind: i32, bytes: Range<u64>) -> io::Result<i32> {
    if bytes.is_empty() {
        return Ok(libc::F_UNLCK);
    }
    let mut lock = libc::flock {
        l_type: kind as i16,
        l_whence: libc::SEEK_SET as i16,
        l_start: bytes.start as i64,
        l_len: (bytes.end - bytes.start) as i64,
        l_pid: 0,
    };
    // SAFETY: the descriptor is open, and both commands take a `flock`.
    match unsafe { libc::fcntl(file.as_raw_fd(), command, &mut lock) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(lock.l_type.into()),
    }
}

/// Fails if another OPEN holds any of the bytes. Succeeds on a file system without locks.
pub fn check_unlocked(file: &File, bytes: Range<u64>) -> io::Result<()> {
    match run_lock_command(file, libc::F_OFD_GETLK, libc::F_WRLCK, bytes) {
        Ok(libc::F_UNLCK) | Err(_) => Ok(()),
        Ok(_) => Err(ErrorKind::WouldBlock.into()),
    }
}

/// Fails if an earlier OPEN denies what this one uses, or uses what this one denies.
pub fn claim_share_mode(file: &File, uses: Access, denies: Access) -> io::Result<()> {
    for markers in [uses.select_markers(USE_MARKERS), denies.select_markers(DENY_MARKERS)] {
        // A write-only descriptor cannot take a read lock, and is usable without its markers.
        let _ = run_lock_command(file, libc::F_OFD_SETLK, libc::F_RDLCK, markers);
    }
    check_unlocked(file, uses.select_markers(DENY_MARKERS))?;
    check_unlocked(file, denies.select_markers(USE_MARKERS))
}

/// Makes later calls of [`check_no_sole_writer`] fail on other descriptors.
pub fn mark_sole_writer(file: &File) {
    // A write-only descriptor cannot take a read lock, and gets no marker.
    let _ = run_lock_command(file, libc::F_OFD_SETLK, libc::F_RDLCK, SOLE_WRITER_MARKER);
}

pub fn check_no_sole_writer(file: &File) -> io::Result<()> {
    check_unlocked(file, SOLE_WRITER_MARKER)
}

/// Fails if another OPEN has the file open for writing.
pub fn check_no_writer(file: &File) -> io::Result<()> {
    check_unlocked(file, Access { read: false, write: true }.select_markers(USE_MARKERS))
}

/// Only a writable descriptor can take an exclusive lock, so conflicts are also checked explicitly.
pub fn lock_range(file: &File, bytes: Range<u64>, is_writable: bool) -> io::Result<()> {
    check_unlocked(file, bytes.clone())?;
    let kind = if is_writable { libc::F_WRLCK } else { libc::F_RDLCK };
    run_lock_command(file, libc::F_OFD_SETLK, kind, bytes).map(drop)
}

pub fn unlock_range(file: &File, bytes: Range<u64>) -> io::Result<()> {
    run_lock_command(file, libc::F_OFD_SETLK, libc::F_UNLCK, bytes).map(drop)
}
