//! The debugger: runs a program in a child process and JIT-compiles code into it.
//!
//! The IDE, the REPL and the Jupyter kernel are its clients. A client sends [`Command`]s to a
//! [`Debuggee`] and receives [`Event`]s, and is never blocked by the process. The engine, on a
//! thread of its own, makes every decision; the process only reports where it is and obeys.
//!
//! Cost: four threads for each debuggee. The source is checked again only when the engine first
//! needs the compiler, so a run that never pauses does not pay for that.

mod breakpoints;
mod build;
mod connection;
mod debuggee;
mod engine;
mod execution;
mod immediate;
mod inspection;
mod messages;
mod process;
mod session;

pub use self::build::{Build, Snapshot};
pub use self::debuggee::{Debuggee, SpawnOptions, Start};
pub use self::messages::{
    Breakpoint, BreakpointSet, Command, Event, ExitReason, Frame, Location, Outcome, Pause,
    PauseReason, Refusal, ResumeMode, Row, Value,
};
pub use self::process::Process;
pub use self::session::SessionLauncher;
pub use crate::sys::Streams;
