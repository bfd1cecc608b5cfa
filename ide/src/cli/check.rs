//! `qbide check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use qbide_compiler_core::diagnostic::{Diagnostic, Severity};
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source::{Sources, Span};
use serde::Serialize;

use super::{report, target};
use crate::driver::Checked;

#[derive(clap::Args)]
pub struct Check {
    /// Each is a program of its own [default: the project's main file]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to show what is found
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people, on standard error
    Text,
    /// One array of objects, on standard output
    Json,
}

impl Check {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let mut files = self.files;
        if files.is_empty() {
            files.push(target::job(None, dialect)?.main);
        }
        let check = |file: &Path| target::job(Some(file), dialect)?.analyze(false);
        match self.format {
            Format::Text => Ok(super::for_each(&files, |file| Ok(show(&check(file)?)))),
            Format::Json => {
                write_json(files.iter().flat_map(|file| findings(file, check(file))).collect())
            }
        }
    }
}

/// Says whether all is well.
fn show(checked: &Checked) -> bool {
    report::diagnostics(&checked.analysis, Severity::Warning);
    !checked.has_errors()
}

fn write_json(findings: Vec<Finding>) -> Result<ExitCode> {
    report::output((serde_json::to_string_pretty(&findings)? + "\n").as_bytes())?;
    let has_errors = findings.iter().any(|finding| finding.severity == ERROR);
    Ok(if has_errors { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

const ERROR: &str = "error";

#[derive(Default, Serialize)]
struct Finding {
    #[serde(flatten)]
    place: Place,
    severity: &'static str,
    /// Absent if the file cannot be read.
    code: Option<&'static str>,
    message: String,
    detail: Option<String>,
    hint: Option<String>,
    related: Vec<Related>,
}

#[derive(Serialize)]
struct Related {
    #[serde(flatten)]
    place: Place,
    message: String,
}

/// A file that cannot be read has no line.
#[derive(Default, Serialize)]
struct Place {
    file: String,
    line: Option<u32>,
    column: Option<u32>,
    end_line: Option<u32>,
    end_column: Option<u32>,
}

impl Place {
    fn of(span: Span, sources: &Sources) -> Self {
        let file = &sources[span.file];
        let [start, end] = [span.start, span.end].map(|offset| file.position(offset));
        let [line, column, end_line, end_column] =
            [start.line, start.column, end.line, end.column].map(Some);
        Self { file: file.name.clone(), line, column, end_line, end_column }
    }
}

fn findings(file: &Path, checked: Result<Checked>) -> Vec<Finding> {
    match checked {
        Ok(Checked { analysis, .. }) => {
            analysis.diagnostics.into_iter().map(|it| finding(it, &analysis.sources)).collect()
        }
        Err(why) => {
            let place = Place { file: file.display().to_string(), ..Place::default() };
            let message = format!("{why:#}");
            vec![Finding { place, severity: ERROR, message, ..Finding::default() }]
        }
    }
}

fn finding(diagnostic: Diagnostic, sources: &Sources) -> Finding {
    let severity = if diagnostic.is_error() { ERROR } else { "warning" };
    let Diagnostic { code, message, span, detail, labels, hint, .. } = diagnostic;
    let labels = labels.into_iter();
    let related = labels.map(|it| Related { place: Place::of(it.span, sources), message: it.text });
    Finding {
        place: Place::of(span, sources),
        severity,
        code: Some(code.id()),
        message,
        detail,
        hint,
        related: related.collect(),
    }
}
