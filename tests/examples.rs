//! Runs every sample, and every example of the help pages, with the real binary.

pub mod common;

use std::process::ExitCode;

use common::{Outcome, Sandbox, finish};
use libtest_mimic::{Arguments, Failed, Trial};
use qbide::help::{self, Example, Page};
use qbide::samples::{SAMPLES, Sample};
use qbide_compiler_core::source::{Encoding, NoIncludes, SourceFile};
use qbide_compiler_core::{Request, analyze, services};

/// Enough answers for any question that is asked. Esc ends what goes on for ever.
const KEYS: &str = r"7\r7\r7\r7\r7\r7\r7\r7\r\e";

fn main() -> ExitCode {
    let samples = SAMPLES
        .iter()
        .map(|sample| Trial::test(format!("sample::{}", sample.file), || test_sample(sample)));
    let pages = help::subjects().iter().flat_map(|subject| &subject.pages);
    let examples = pages.flat_map(|page| {
        page.examples.iter().zip(1..).map(move |(example, number)| {
            let test = if example.faulty { test_faulty } else { test_example };
            Trial::test(format!("help::{}::{number}", page.title), move || test(page, example))
        })
    });
    let (samples, examples) = (Vec::from_iter(samples), Vec::from_iter(examples));
    assert!(!samples.is_empty() && !examples.is_empty(), "no sample or no example was found");
    libtest_mimic::run(&Arguments::from_args(), samples.into_iter().chain(examples).collect())
        .exit_code()
}

fn qbide(code: &str, arguments: &[&str]) -> Outcome {
    let sandbox = Sandbox::new();
    finish(sandbox.write("a.bas", code).qbide().args(arguments).spawn().unwrap())
}

fn run(code: &str) -> Outcome {
    let outcome = qbide(code, &["run", "a.bas", "--keys", KEYS, "--stop-after", "10"]);
    let lines = outcome.stderr.split_inclusive('\n');
    let stderr = lines.filter(|line| !line.starts_with("note: --stop-after")).collect();
    Outcome { stderr, ..outcome }
}

/// Returns what the program printed.
fn test_correct(code: &str) -> Result<String, Failed> {
    let request = Request::new(SourceFile::from_text("", code, Encoding::Utf8));
    let dialect = analyze(request, &NoIncludes).dialect;
    let tidied = services::format(code, dialect);
    if let Some((_, line)) = code.lines().zip(tidied.lines()).find(|(old, new)| old != new) {
        return Err(format!("the formatter would write: {line}").into());
    }
    without_complaint(qbide(code, &["check", "a.bas"]))?;
    without_complaint(run(code))
}

fn without_complaint(Outcome { status, stdout, stderr }: Outcome) -> Result<String, Failed> {
    match status.success() && stderr.is_empty() {
        true => Ok(String::from_utf8_lossy(&stdout).into_owned()),
        false => Err(format!("{status}\n{stderr}").into()),
    }
}

fn test_sample(sample: &Sample) -> Result<(), Failed> {
    test_correct(sample.source).map(drop)
}

/// A page cannot show the spaces at the end of a line.
fn test_example(_: &Page, example: &Example) -> Result<(), Failed> {
    let printed = test_correct(&example.code)?;
    match &example.output {
        Some(shown) if !printed.lines().map(str::trim_end).eq(shown.lines()) => {
            Err(format!("it printed:\n{printed}").into())
        }
        _ => Ok(()),
    }
}

fn test_faulty(page: &Page, example: &Example) -> Result<(), Failed> {
    let messages = qbide(&example.code, &["check", "a.bas"]).stderr + &run(&example.code).stderr;
    let mut titles = messages.lines().filter_map(|line| {
        let (level, title) = line.split_once(": ")?;
        (level.starts_with("error") || level == "warning").then_some(title)
    });
    match titles.any(|title| title.split(": ").next().and_then(help::find) == Some(page)) {
        true => Ok(()),
        false => Err(format!("it gave:\n{messages}").into()),
    }
}
