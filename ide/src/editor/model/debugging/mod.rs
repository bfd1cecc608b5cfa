//! A run of the program, and the debugger's windows and state machine.

mod connection;
mod events;
mod execution;
mod frames;
mod hot_reload;
mod immediate;
mod immediate_window;
mod output;
mod pictures;
mod run;
mod tree;
mod values;
mod watches;

pub use connection::*;
pub use execution::*;
pub use immediate_window::*;
pub use output::*;
pub use pictures::*;
pub use run::*;
pub use tree::*;
pub use watches::*;
