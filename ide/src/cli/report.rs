//! All that the commands write. Users' text stays text, and a closed pipe is not a failure.

use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result};
use qbide_compiler_core::Analysis;
use qbide_compiler_core::diagnostic::{Diagnostic, Severity};
use qbide_compiler_core::hir::Program;
use qbide_compiler_core::source::{SourceFile, Sources, Span};

use crate::printable::printable;

/// Marks that are fewer bytes apart than this share one excerpt.
const NEAR: u32 = 4096;

/// Writes a command's result to standard output.
pub fn output(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn line(text: &str) -> Result<()> {
    output(format!("{}\n", printable(text)).as_bytes())
}

pub fn failure(error: &anyhow::Error) {
    message(Level::ERROR, &format!("{error:#}"));
}

pub fn warning(text: &str) {
    message(Level::WARNING, text);
}

pub fn note(text: &str) {
    message(Level::NOTE, text);
}

/// Shows what `run` and `build` say of a program, and gives it if it may go ahead. With
/// `defer_errors` it may, if all its errors are an interpreter's, to be raised when reached.
pub fn program(analysis: &Analysis, defer_errors: bool) -> Option<&Program> {
    let errors = analysis.diagnostics.iter().filter(|it| it.is_error()).count();
    let goes_ahead = analysis.program.as_ref().filter(|_| defer_errors || errors == 0);
    if goes_ahead.is_some() && errors > 0 {
        deferred(analysis);
    } else {
        diagnostics(analysis, Severity::Caution);
    }
    if goes_ahead.is_none() && analysis.program.is_some() {
        note("`--defer-errors` builds it all the same, and raises each error when it is reached");
    }
    goes_ahead
}

/// A line for each, since an old program may run for years without reaching one.
fn deferred(analysis: &Analysis) {
    for diagnostic in analysis.diagnostics.iter().filter(|it| it.severity <= Severity::Caution) {
        let Diagnostic { message, detail, hint, span, .. } = diagnostic;
        let (file, at) = (&analysis.sources[span.file].name, analysis.sources.position(*span));
        let when = if diagnostic.is_error() { ", if it is reached" } else { "" };
        let more: String = detail.iter().chain(hint).map(|text| format!("; {text}")).collect();
        warning(&format!("{file}:{}:{}: {message}{when}{more}", at.line, at.column));
    }
}

/// Shows the diagnostics that are at least as grave as `least`.
pub fn diagnostics(analysis: &Analysis, least: Severity) {
    for diagnostic in analysis.diagnostics.iter().filter(|it| it.severity <= least) {
        show(explain(diagnostic, &analysis.sources), "\n\n");
    }
}

fn message(level: Level, text: &str) {
    show(Group::with_title(level.primary_title(printable(text))), "\n");
}

fn show(group: Group, end: &str) {
    let is_plain = !io::stderr().is_terminal()
        || env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|name| name == "dumb");
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    // If standard error has gone, there is nowhere left to say so.
    let _ = io::stderr().write_all((renderer.render(&[group]) + end).as_bytes());
}

struct Mark<'a> {
    kind: AnnotationKind,
    span: Span,
    text: Option<&'a str>,
}

fn explain<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Group<'a> {
    let (span, text) = (diagnostic.span, diagnostic.detail.as_deref());
    let labels = diagnostic.labels.iter().map(|label| Mark {
        kind: AnnotationKind::Context,
        span: label.span,
        text: Some(&label.text),
    });
    let mut marks: Vec<_> =
        labels.chain([Mark { kind: AnnotationKind::Primary, span, text }]).collect();
    marks.sort_by_key(|mark| mark.span);
    let are_near =
        |a: &Mark, b: &Mark| a.span.file == b.span.file && b.span.start - a.span.start < NEAR;
    let mut groups: Vec<_> = marks.chunk_by(are_near).collect();
    groups.sort_by_key(|group| group.iter().all(|mark| mark.kind != AnnotationKind::Primary));
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    level
        .primary_title(printable(&diagnostic.message))
        .elements(groups.iter().map(|group| snippet(&sources[group[0].span.file], group)))
        .elements(diagnostic.hint.iter().map(|hint| Level::HELP.message(printable(hint))))
}

/// Only the lines from the first mark to the last, so that the cost does not grow with the file.
fn snippet<'a>(file: &'a SourceFile, marks: &[Mark<'a>]) -> Snippet<'a, Annotation<'a>> {
    let line_of = |offset: Option<u32>| file.line_of(offset.unwrap_or_default());
    let first = line_of(marks.iter().map(|mark| mark.span.start).min());
    let last = line_of(marks.iter().map(|mark| mark.span.end).max());
    let start = file.line_range(first).start;
    let up_to = |end: usize| printable(&file.text()[start..end]);
    let annotations = marks.iter().map(|mark| {
        let range = mark.span.range();
        mark.kind
            .span(up_to(range.start).len()..up_to(range.end).len())
            .label(mark.text.map(printable))
    });
    Snippet::source(up_to(file.line_range(last).end))
        .path(printable(&file.name))
        .line_start(first as usize)
        .annotations(annotations)
}
