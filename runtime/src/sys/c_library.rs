//! The process state that the runtime shares with C code: `stdout`, exit handlers and threads.

unsafe extern "C" {
    static mut stdout: *mut libc::FILE;
    fn __fpending(file: *mut libc::FILE) -> usize;
}

/// Flushes C's `stdout`. Takes no lock if its buffer is empty.
#[inline]
pub fn flush_stdout() {
    // SAFETY: the C library keeps `stdout` pointing to a stream.
    unsafe {
        if __fpending(stdout) > 0 {
            libc::fflush(stdout);
        }
    }
}

pub fn register_exit_handler(handler: extern "C" fn()) {
    // SAFETY: a function lives as long as the process.
    unsafe { libc::atexit(handler) };
}

/// Terminates the process without running exit handlers. Async-signal-safe.
pub fn exit_immediately(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// Async-signal-safe.
pub fn is_main_thread() -> bool {
    // SAFETY: neither call has a precondition.
    unsafe { libc::gettid() == libc::getpid() }
}
