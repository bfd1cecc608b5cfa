//! The IDE's state, and the transitions that commands and events share.
//!
//! The model starts no thread, never blocks and changes nothing outside itself: it queues
//! [`Effect`]s, and their results come back as [`Event`]s or callbacks. It reads the time from an
//! injected [`Clock`], and files through an injected, read-only [`FileReader`].

mod command;
mod compilation;
mod debugging;
mod documents;
mod editor;
mod effect;
mod event;
mod file_reader;
mod input;
mod keymap;
mod settings;
mod timers;
mod windows;

pub use command::*;
pub use compilation::*;
pub use debugging::*;
pub use documents::*;
pub use editor::*;
pub use effect::*;
pub use event::*;
pub use file_reader::*;
pub use input::*;
pub use keymap::*;
pub use settings::*;
pub use timers::*;
pub use windows::*;
