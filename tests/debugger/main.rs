//! The debugger's engine, driven without an interface: real processes, with pipes for a terminal.

#[path = "../common/mod.rs"]
pub mod common;
mod corpus;
mod execution;
mod hot_reload;
mod immediate;
mod inlined;
mod inspection;
mod random;
mod records;
mod session;

#[path = "../random/expressions.rs"]
mod expressions;
#[path = "../random/programs.rs"]
mod programs;
#[path = "../random/statements.rs"]
mod statements;
