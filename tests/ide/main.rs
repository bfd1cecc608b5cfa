//! The IDE, end to end: the real program on a pseudo-terminal.
//!
//! These tests need a terminal, a debuggee, inotify or signals. The others are in `ide/src/editor/tests`.

mod colors;
#[path = "../common/mod.rs"]
pub mod common;
mod edit_and_continue;
mod external_changes;
mod files;
mod help;
mod immediate;
mod inspection;
mod line_numbers;
mod monkey;
mod pausing;
mod pointer_and_clipboard;
mod process_failures;
mod running;
mod safety;
mod semantics;
pub mod session;
mod terminal_input;
