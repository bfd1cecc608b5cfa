//! The contract between qbide's compiler and its runtime.
//!
//! It is all of the runtime that the compiler may depend on. It makes no system call and uses no
//! C library of its own. Constant folding calls the same arithmetic as compiled programs do, so a
//! folded value equals the run-time result.

#![forbid(unsafe_code)]

pub mod arithmetic;
pub mod color;
pub mod data;
pub mod debugger;
pub mod decimal;
pub mod dialect;
pub mod error;
mod function;
pub mod functions;
pub mod layout;
pub mod macro_language;
pub mod manifest;
pub mod mbf;
pub mod numeral;
pub mod palette;
pub mod settings;
pub mod tables;
pub mod type_descriptor;

pub use error::{BasicError, Result};
pub use function::{
    Effects, FUNCTION_TABLE_SECTION, Kind, Parameter, RuntimeFunction, parse_function_table,
};
