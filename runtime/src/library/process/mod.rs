//! The program as a process: its environment, clock, subprocesses, exit and CHAIN.

pub mod chain;
pub mod diagnostics;
pub mod environment;
pub mod named_variables;
pub mod shell;
pub mod system;
pub mod time;
pub mod timers;
