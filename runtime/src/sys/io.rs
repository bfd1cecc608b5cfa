//! Blocking I/O that a termination signal can cancel.

use std::io::{self, ErrorKind};

use qbide_display::sys::signals::get_termination_signal;

/// Retries `call` after `EINTR`, unless a termination signal has arrived.
pub fn retry_on_interrupt<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error)
                if error.kind() == ErrorKind::Interrupted && get_termination_signal().is_none() => {
            }
            result => return result,
        }
    }
}
