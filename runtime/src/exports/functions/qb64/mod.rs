//! The runtime functions that only QB64 uses, by subject.

pub mod diagnostics;
pub mod fonts;
pub mod images;
pub mod input;
pub mod memory;
pub mod numbers;
pub mod records;
pub mod sound;
pub mod system;
pub mod text;
pub mod timers;
pub mod window;
