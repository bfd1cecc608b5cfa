//! Programs on a terminal: what the user sees and types, and how the terminal is left.

#[path = "../common/mod.rs"]
pub mod common;
mod job_control;
mod keyboard;
mod lines;
mod pictures;
mod qb64;
mod screen;
mod signals;

use common::Sandbox;
use common::terminal::Terminal;

/// The folder lasts as long as the sandbox.
fn run_sized(source: &str, columns: u16, rows: u16) -> (Terminal, Sandbox) {
    let sandbox = Sandbox::new();
    sandbox.write("test.bas", source);
    (Terminal::start(sandbox.qbide().args(["run", "test.bas"]), columns, rows), sandbox)
}

fn run(source: &str) -> (Terminal, Sandbox) {
    run_sized(source, 80, 25)
}
