//! Text and the ways to move through it and change it. Knows nothing of BASIC, files or the screen.

mod buffer;
pub mod cells;
mod edit;
mod history;
mod journal;
pub mod motion;
mod search;

pub use buffer::Buffer;
pub use edit::{Edit, Pos, Selection, TextRange};
pub use history::{History, Intent};
pub use journal::Journal;
pub use search::Search;

/// `1 error`, `2 errors`
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
