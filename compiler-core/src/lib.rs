//! BASIC text in, ELF bytes out. This crate does no I/O.

#![forbid(unsafe_code)]

mod analysis;
pub mod backend;
pub mod builtins;
mod codegen;
pub mod diagnostic;
pub mod dialect;
mod frontend;
pub mod hir;
pub mod jit;
mod layout;
pub mod link;
mod load;
mod lower;
mod mir;
mod opt;
mod sema;
pub mod services;
pub mod source;
pub mod symbols;
pub mod syntax;

pub use frontend::{Analysis, Request, analyze};
pub use sema::session;
