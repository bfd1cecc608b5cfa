//! Each benchmark program that has a `.out` file prints it, so that no time is taken of a wrong
//! result. `tests/benchmarks/run.py` does the timing.

pub mod common;

use std::fs;
use std::path::Path;

use common::{Sandbox, finish};

#[test]
fn benchmark_programs_print_their_expected_output() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/benchmarks");
    let outputs: Vec<_> = ["programs", "qb64"]
        .into_iter()
        .flat_map(|directory| fs::read_dir(root.join(directory)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "out"))
        .collect();
    assert!(!outputs.is_empty());
    for output in outputs {
        let source = output.with_extension("bas");
        let sandbox = Sandbox::new();
        let outcome = finish(sandbox.qbide().arg("run").arg(&source).spawn().unwrap());
        let name = source.display();
        assert!(outcome.status.success(), "{name}: {}", outcome.stderr);
        let printed = String::from_utf8_lossy(&outcome.stdout);
        assert_eq!(printed, fs::read_to_string(output).unwrap(), "{name}");
    }
}
