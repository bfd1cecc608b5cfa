//! `poll` over several descriptors, and the eventfd by which other threads and SIGWINCH end it.

use std::ffi::c_int;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::time::Duration;

use arrayvec::ArrayVec;
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd};

static WAKE_FD: OnceLock<OwnedFd> = OnceLock::new();

/// Returns the tags of the `sources` that are readable or closed. Blocks until there is one,
/// `timeout` expires or a signal arrives. A source without a descriptor is skipped.
pub fn poll_readable<T: Copy, const N: usize>(
    sources: [(T, Option<BorrowedFd>); N],
    timeout: Option<Duration>,
) -> ArrayVec<T, N> {
    let present = || sources.into_iter().filter_map(|(tag, file)| Some((tag, file?)));
    let mut files: ArrayVec<_, N> =
        present().map(|(_, file)| PollFd::from_borrowed_fd(file, PollFlags::IN)).collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    let _ = rustix::event::poll(&mut files, timeout.as_ref());
    let ready = present().zip(files).filter(|(_, file)| !file.revents().is_empty());
    ready.map(|((tag, _), _)| tag).collect()
}

/// Creates the eventfd and makes SIGWINCH set it. Later calls change nothing.
pub fn open_wake_fd() {
    if let Ok(file) = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
        && WAKE_FD.set(file).is_ok()
    {
        // SAFETY: the handler only writes to a descriptor, which leaves `errno` alone.
        unsafe { libc::signal(libc::SIGWINCH, handle_resize as *const () as usize) };
    }
}

/// The eventfd, if it is open. It is readable from [`set_wake_fd`] until [`reset_wake_fd`].
pub fn get_wake_fd() -> Option<BorrowedFd<'static>> {
    WAKE_FD.get().map(AsFd::as_fd)
}

/// Async-signal-safe.
pub fn set_wake_fd() {
    let _ = get_wake_fd().map(|file| rustix::io::write(file, &1_u64.to_ne_bytes()));
}

pub fn reset_wake_fd() {
    let _ = get_wake_fd().map(|file| rustix::io::read(file, &mut [0; 8]));
}

extern "C" fn handle_resize(_: c_int) {
    set_wake_fd();
}
