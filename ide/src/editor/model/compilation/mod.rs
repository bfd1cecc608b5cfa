//! The program being edited: its sources, its background analysis and build, and their results.

mod completion;
mod diagnostics;
mod messages;
mod problems;
mod program;
mod semantics;
mod sources;

pub use completion::*;
pub use diagnostics::*;
pub use messages::*;
pub use problems::*;
pub use program::*;
pub use semantics::*;
