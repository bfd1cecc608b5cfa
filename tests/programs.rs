//! Runs each `tests/programs/SUBJECT/NAME.bas` with the real binary, with the optimiser off and
//! on, as the test `SUBJECT::NAME`. A new test is only new files:
//!
//! | Beside `NAME.bas` | Holds |
//! |---|---|
//! | `NAME.out` | Standard output, exactly |
//! | `NAME.err` | The run must fail, and standard error must contain each of these lines |
//! | `NAME.in` | Standard input |
//! | `NAME.args` | More arguments for `qbide run NAME.bas`, one a line |
//! | `NAME/` | Files to put beside the program |
//!
//! A subject that is named after a dialect is compiled in it.

pub mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Outcome, Sandbox, finish};
use libtest_mimic::{Arguments, Failed, Trial};
use qbide_compiler_core::dialect;

fn main() -> std::process::ExitCode {
    let subjects = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs"));
    let trials = subjects
        .iter()
        .flat_map(|subject| entries(subject))
        .filter(|file| file.extension().is_some_and(|extension| extension == "bas"))
        .map(|file| {
            Trial::test(format!("{}::{}", subject(&file), stem(&file)), move || test(&file))
        });
    let trials = Vec::from_iter(trials);
    assert!(!trials.is_empty(), "no program was found in tests/programs");
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<_> = listing.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

fn subject(source: &Path) -> &str {
    stem(source.parent().unwrap())
}

fn test(source: &Path) -> Result<(), Failed> {
    let output = fs::read(source.with_extension("out")).ok();
    let errors = fs::read_to_string(source.with_extension("err")).ok();
    if output.is_none() && errors.is_none() {
        return Err("the program has neither a .out nor a .err file".into());
    }
    for (mode, flag) in [("off", Some("--no-optimize")), ("on", None)] {
        let outcome = run(source, flag);
        check_ending(&outcome, errors.as_deref())
            .and_then(|()| check_output(&outcome.stdout, output.as_deref().unwrap_or_default()))
            .map_err(|why| format!("with the optimiser {mode}: {why}\n{}", outcome.stderr))?;
    }
    Ok(())
}

fn run(source: &Path, flag: Option<&str>) -> Outcome {
    let sandbox = Sandbox::new();
    let name = source.file_name().unwrap();
    sandbox.write(name, fs::read(source).unwrap());
    copy_folder(&source.with_extension(""), Path::new(""), &sandbox);

    let mut qbide = sandbox.qbide();
    qbide.arg("run").arg(name).args(flag);
    if dialect::Dialect::from_name(subject(source)).is_some() {
        qbide.args(["--dialect", subject(source)]);
    }
    qbide.args(fs::read_to_string(source.with_extension("args")).unwrap_or_default().lines());
    qbide.stdin(sandbox.input(fs::read(source.with_extension("in")).unwrap_or_default()));
    finish(qbide.spawn().unwrap())
}

fn copy_folder(from: &Path, to: &Path, sandbox: &Sandbox) {
    for path in entries(from) {
        let copy = to.join(path.file_name().unwrap());
        if path.is_dir() {
            copy_folder(&path, &copy, sandbox);
        } else {
            sandbox.write(copy, fs::read(path).unwrap());
        }
    }
}

fn check_ending(outcome: &Outcome, errors: Option<&str>) -> Result<(), String> {
    match (outcome.status.code(), errors) {
        (Some(0), None) => Ok(()),
        (Some(1..), Some(errors)) => {
            let stderr = outcome.stderr.to_lowercase();
            let missing = errors.lines().find(|line| !stderr.contains(&line.trim().to_lowercase()));
            missing.map_or(Ok(()), |line| Err(format!("standard error lacks {line:?}")))
        }
        _ => Err(format!("it ended with {}", outcome.status)),
    }
}

fn check_output(got: &[u8], expected: &[u8]) -> Result<(), String> {
    let Some(at) = (0..got.len().max(expected.len())).find(|&at| got.get(at) != expected.get(at))
    else {
        return Ok(());
    };
    let row = got[..at].iter().filter(|&&byte| byte == b'\n').count();
    let show = |text: &[u8]| match text.split_inclusive(|&byte| byte == b'\n').nth(row) {
        Some(line) => format!("\"{}\"", line.escape_ascii()),
        None => "the end of the output".to_owned(),
    };
    Err(format!("line {} differs\nexpected {}\n     got {}", row + 1, show(expected), show(got)))
}
