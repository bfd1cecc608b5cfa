//! The qbide program: command line and IDE.

#![deny(unsafe_code)]

pub mod atomic;
pub mod cli;
pub mod debugger;
pub mod driver;
pub mod editor;
pub mod help;
#[cfg(feature = "kernel")]
mod kernel;
mod lsp;
pub mod printable;
pub mod project;
mod repl;
pub mod samples;
mod sys;
