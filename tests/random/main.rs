//! Random programs must do the same with the optimiser off and on: output, errors and status.
//!
//! `QBIDE_SEEDS=0..100000 cargo test --release --test random` tries more of them, and
//! `QBIDE_RANDOM_DIALECT=qb64` keeps to one dialect.
//! A program that differs is left in Cargo's temporary directory for tests.

#[path = "../common/mod.rs"]
pub mod common;
mod expressions;
mod programs;
mod statements;

use std::ops::Range;

use common::{Sandbox, finish};

const SEEDS: Range<u64> = 0..150;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("QBIDE_SEEDS") else { return SEEDS };
    let (first, end) = text.split_once("..").expect("QBIDE_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// What is wrong with a seed's program, if anything.
fn fault(sandbox: &Sandbox, source: &str) -> Option<String> {
    sandbox.write("random.bas", source);
    let [plain, optimised] = [&["--no-optimize"][..], &[]].map(|flags| {
        let outcome =
            finish(sandbox.qbide().args(["run", "random.bas"]).args(flags).spawn().unwrap());
        (
            outcome.status.code(),
            String::from_utf8_lossy(&outcome.stdout).into_owned(),
            outcome.stderr,
        )
    });
    // An interpreted dialect compiles a syntax error with a warning, and stops when it gets there.
    let has_syntax_error = plain.2.contains("Syntax error, if it is reached");
    if !matches!(plain.0, Some(0 | 1)) || !plain.1.starts_with("start") || has_syntax_error {
        return Some(format!("it does not run: {:?} {}", plain.0, plain.2));
    }
    (plain != optimised)
        .then(|| format!("optimised, it ends with {:?} {:.300}", optimised.0, optimised.2))
}

#[test]
fn the_optimiser_changes_nothing() {
    let sandbox = Sandbox::new();
    let faults = seeds().filter_map(|seed| {
        let source = programs::generate(seed);
        let fault = fault(&sandbox, &source)?;
        let path = format!("{}/random-{seed}.bas", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, source).unwrap();
        Some(format!("{path}: {fault}"))
    });
    let faults: Vec<_> = faults.take(10).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
