//! `qbide repl`, in a pipe and on a terminal. The messages are those that PC-BASIC gives.

#[path = "../common/mod.rs"]
pub mod common;
mod files;
mod pipe;
mod screen;

use common::{Sandbox, finish};

/// What the prompt prints for `typed`, without its Oks.
fn run_repl(sandbox: &Sandbox, arguments: &[&str], typed: &str) -> String {
    let mut command = sandbox.qbide();
    let outcome =
        finish(command.arg("repl").args(arguments).stdin(sandbox.input(typed)).spawn().unwrap());
    assert!(outcome.status.success() && outcome.stderr.is_empty(), "{}", outcome.stderr);
    let printed = String::from_utf8(outcome.stdout).unwrap();
    printed.split_inclusive('\n').filter(|&line| line != "Ok\n").collect()
}

#[track_caller]
fn check(typed: &str, expected: &str) {
    assert_eq!(run_repl(&Sandbox::new(), &[], typed), expected);
}
