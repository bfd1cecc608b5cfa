//! Errors as a notebook shows them: the classic message, and the lines of the cells.

use jupyter_protocol::ReplyError;
use qbide_abi::error::{Report, format_with_detail};
use qbide_compiler_core::Analysis;
use qbide_compiler_core::diagnostic::Diagnostic;
use qbide_compiler_core::source::FileId;

use super::program::{Origin, Program};
use crate::debugger::Frame;
use crate::printable::printable;

pub type Failure = Box<ReplyError>;

/// The reply for an error. `lines` follow its message and detail in the traceback.
pub fn failure(
    message: &str,
    detail: Option<&str>,
    lines: impl IntoIterator<Item = String>,
) -> Failure {
    let lines = [format_with_detail(message, detail)].into_iter().chain(lines);
    let traceback = lines.map(|line| printable(&line).into_owned()).collect();
    Box::new(ReplyError {
        ename: message.into(),
        evalue: detail.unwrap_or_default().into(),
        traceback,
    })
}

impl Program {
    /// The first mistake, and the others below it.
    pub fn mistakes(&self, analysis: &Analysis) -> Option<Failure> {
        let explain = |error: &Diagnostic| {
            let (file, line) = (error.span.file, analysis.sources.position(error.span).line);
            let place = match file {
                FileId::MAIN => self.place(line),
                _ => Some(format!("  {}, line {line}", analysis.sources[file].name)),
            };
            let message = format_with_detail(&error.message, error.detail.as_deref());
            [Some(message), place, error.hint.as_deref().map(hint)]
        };
        let errors = analysis.diagnostics.iter().filter(|it| it.is_error());
        let first = errors.clone().next()?;
        let lines = errors.flat_map(explain).flatten().skip(1);
        Some(failure(&first.message, first.detail.as_deref(), lines))
    }

    /// `main` is the name of the program's own file.
    pub fn fault(&self, report: &Report, main: &str) -> Failure {
        let places = report.frames.iter().filter_map(|frame| match frame.file == main {
            true => self.place(frame.line),
            false => Some(format!("  {frame}")),
        });
        failure(
            &report.message,
            report.detail.as_deref(),
            places.chain(report.hint.as_deref().map(hint)),
        )
    }

    pub fn interruption(&self, frames: &[Frame], main: &str) -> Failure {
        let own = frames
            .iter()
            .filter_map(|it| it.location.as_ref())
            .filter(|it| it.file.ends_with(main));
        failure("Break", None, own.filter_map(|it| self.place(it.line)).take(Report::INNER_FRAMES))
    }

    fn place(&self, line: u32) -> Option<String> {
        let Origin { cell, line } = self.origin(line)?;
        let code = cell.code.lines().nth(*line).unwrap_or_default().trim();
        Some(format!("  In [{}], line {}: {code}", cell.number, line + 1))
    }
}

fn hint(text: &str) -> String {
    format!("  hint: {text}")
}
