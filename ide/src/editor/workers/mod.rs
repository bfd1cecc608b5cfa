//! The editor's threads and I/O. Each worker performs one kind of effect, or produces events.

pub mod clipboard;
pub mod compiler;
pub mod debuggee;
pub mod disk;
pub mod input;
mod recent;
pub mod recovery;
mod settings;
pub mod signals;
pub mod terminal;
