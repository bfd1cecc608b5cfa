//! The operations on Unix sockets that `std` lacks.

use std::ffi::c_int;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Takes the socket that the host passed to this process, and marks it close-on-exec. Only the
/// first call returns it; that call belongs to start-up, before the program opens any file.
pub fn take_inherited_channel() -> Option<UnixStream> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    let variable = std::env::var(qbide_host::channel::VARIABLE).ok()?;
    let number = variable.parse().ok().filter(|&number| number > 2)?;
    if IS_TAKEN.swap(true, Relaxed) {
        return None;
    }
    // SAFETY: `fcntl` fails unless the descriptor is open. The program has opened nothing yet, so
    // it was inherited and has no other owner.
    unsafe {
        let is_open = libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) == 0;
        is_open.then(|| UnixStream::from_raw_fd(number))
    }
}

/// Makes the kernel attach this user's credentials to each message. A failure is ignored.
pub fn enable_credential_passing(socket: &UnixStream) {
    let (enabled, size): (c_int, _) = (1, size_of::<c_int>() as libc::socklen_t);
    let value = (&raw const enabled).cast();
    // SAFETY: the descriptor is open, and `size` is the size of `enabled`.
    unsafe {
        libc::setsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PASSCRED, value, size)
    };
}
