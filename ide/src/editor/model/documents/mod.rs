//! The open documents, their files on disk and their recovery copies.

mod breakpoints;
mod disk;
mod document;
mod formatting;
mod recovery;
mod storage;
mod workspace;

pub use breakpoints::*;
pub use document::*;
pub use formatting::*;
pub use recovery::*;
pub use storage::*;
pub use workspace::*;
