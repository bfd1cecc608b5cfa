//! The platform layer: Linux system calls, signal contexts and x86-64 assembly.
//!
//! No other layer names `libc`, `rustix` or a register, and this one imports no other layer.

pub mod allocator;
pub mod c_library;
pub mod calendar;
pub mod dynamic_library;
pub mod executable;
pub mod file_locks;
pub mod fs;
#[cfg(feature = "image")]
mod image;
pub mod io;
pub mod line_settings;
pub mod memory;
pub mod pixel_kernels;
pub mod poll;
pub mod serial;
pub mod signal_context;
pub mod signals;
pub mod socket;
pub mod stack;
pub mod stdio;
pub mod tick_timer;
pub mod trampolines;
