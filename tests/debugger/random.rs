//! However a random program is paused, stepped and edited, it does what it does when left alone.
//!
//! `QBIDE_SEEDS=0..10000 cargo test --release --test debugger random` tries more of them.

use qbide::debugger::{BreakpointSet, Command, ResumeMode, Start};

use crate::common::{Sandbox, finish};
use crate::programs;
use crate::session::{Session, create_breakpoint_set};

/// After this many pauses, the program is given its text without the STOPs.
const MAX_PAUSES: usize = 12;

fn get_seeds() -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("QBIDE_SEEDS") else { return 0..60 };
    let (first, end) = text.split_once("..").expect("QBIDE_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Puts `word` before some of the assignments that start a line.
fn mark_lines(source: &str, seed: u64, word: &str) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let odds = random.u32(2..40);
    let lines = source.lines().map(|line| {
        let assigns = line.trim_start().split(' ').nth(1) == Some("=");
        if assigns && random.u32(..odds) == 0 {
            format!("{word}: {line}\n")
        } else {
            format!("{line}\n")
        }
    });
    lines.collect()
}

/// The output, and whether an error ended it.
fn run_under_debugger(source: &str, seed: u64) -> (String, bool) {
    let mut random = fastrand::Rng::with_seed(seed);
    let session = Session::run(&mark_lines(source, seed, "STOP"));
    let mut halt = session.wait_for_stop();
    for pauses in 0.. {
        if !halt.starts_with("Stop ") && !halt.starts_with("Step ") {
            break;
        }
        if pauses == MAX_PAUSES {
            let lines = session
                .replace(&mark_lines(source, seed, "IF 0 THEN STOP\n").replace("\n: ", "\n"));
            assert!(lines.starts_with(|it: char| it.is_ascii_digit()), "seed {seed}: {lines}");
        }
        let paces =
            [ResumeMode::Run, ResumeMode::StepInto, ResumeMode::StepOver, ResumeMode::StepOut];
        halt =
            session.resume(paces[if pauses < MAX_PAUSES { random.usize(..4) } else { 0 }].clone());
    }
    (session.read_output(), !halt.starts_with("Normal"))
}

#[test]
fn debugging_changes_nothing() {
    let sandbox = Sandbox::new();
    let differs = |&seed: &u64| {
        let source = programs::generate(seed);
        let alone =
            finish(sandbox.write("a.bas", &source).qbide().args(["run", "a.bas"]).spawn().unwrap());
        let differs = run_under_debugger(&source, seed)
            != (String::from_utf8_lossy(&alone.stdout).into(), !alone.status.success());
        if differs {
            let path = format!("{}/debugged-{seed}.bas", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(path, mark_lines(&source, seed, "STOP")).unwrap();
        }
        differs
    };
    assert_eq!(Vec::from_iter(get_seeds().filter(differs).take(10)), [0; 0]);
}

/// A watchpoint that never turns true has all of a program run as pieces.
#[test]
fn the_built_code_comes_to_a_breakpoint_when_pieces_do() {
    for seed in get_seeds().step_by(3) {
        let source = programs::generate(seed);
        let line = fastrand::Rng::with_seed(seed).u32(1..=source.lines().count() as u32);
        let [built, pieces] = [vec![], vec!["0".to_owned()]].map(|watchpoints| {
            let start = |it: &_| {
                Start::Run(BreakpointSet { watchpoints, ..create_breakpoint_set(it, line, None) })
            };
            let session = Session::start(&source, start);
            let first = (session.wait_for_stop(), session.read_output());
            session.send(Command::SetBreakpoints(BreakpointSet::default()));
            (first, session.resume(ResumeMode::Run), session.read_output())
        });
        assert_eq!(built, pieces, "seed {seed}, line {line} of\n{source}");
    }
}
