//! The platform layer of the terminal: its file descriptors, attributes and signals.

pub mod input;
pub mod output;
pub mod signal_queue;
pub mod signals;
pub mod terminal;
pub mod tty;
