//! Collects diagnostics, suppresses cascading ones, and bounds their number.
//!
//! The limits also bound the time spent on text that is not BASIC: once one is exceeded the sink
//! is aborted, and the checker skips all remaining statements.

use crate::diagnostic::{Diagnostic, DiagnosticCode};

const MAX_ERRORS: usize = 200;
const MAX_WARNINGS: usize = 200;
const MAX_SUPPRESSED: usize = 1000;

#[derive(Default)]
pub struct DiagnosticSink {
    diagnostics: Vec<Diagnostic>,
    error_count: usize,
    /// The part of `error_count` that the program raises at run time.
    deferred_count: usize,
    suppressed_count: usize,
    /// The current statement already has an error, such as a parse error.
    is_muted: bool,
    /// A source file could not be read, so an unresolved name may be declared in it.
    is_incomplete: bool,
    is_aborted: bool,
}

impl DiagnosticSink {
    /// Starts with the diagnostics from loading the source files.
    pub fn new(load_diagnostics: &[Diagnostic]) -> Self {
        let mut sink = Self::default();
        load_diagnostics.iter().for_each(|diagnostic| sink.add(diagnostic.clone()));
        sink.is_incomplete = sink.has_errors();
        sink
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if !self.is_suppressing() {
            return self.add_unsuppressed(diagnostic);
        }
        self.suppressed_count += 1;
        self.is_aborted |= self.suppressed_count > MAX_SUPPRESSED && self.has_fatal_errors();
    }

    /// Adds a diagnostic even while muted: the one error of a statement that failed to parse.
    pub fn add_unsuppressed(&mut self, diagnostic: Diagnostic) {
        if self.is_aborted || !diagnostic.is_error() && !self.accepts_warnings() {
            return;
        }
        if diagnostic.is_error() && self.is_full() {
            let error = Diagnostic::error(DiagnosticCode::TooManyErrors, diagnostic.span);
            return self.abort(error.detail(format!("checking stopped here, after {MAX_ERRORS}")));
        }
        self.error_count += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    /// Adds an error that is raised at run time, and so does not prevent the program from running.
    pub fn add_deferred(&mut self, error: Diagnostic) {
        // A DEF FN body is checked at every call site, which produces duplicates.
        if !self.is_full() && !self.diagnostics.contains(&error) {
            self.error_count += 1;
            self.deferred_count += 1;
            self.diagnostics.push(error);
        }
    }

    /// Adds the error for an exceeded limit, and ends checking.
    pub fn abort(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.is_aborted, true) {
            self.error_count += 1;
            self.diagnostics.push(error);
        }
    }

    /// Returns the previous value.
    pub fn set_muted(&mut self, is_muted: bool) -> bool {
        std::mem::replace(&mut self.is_muted, is_muted)
    }

    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    pub fn is_aborted(&self) -> bool {
        self.is_aborted
    }

    /// Whether [`Self::add`] discards its argument.
    pub fn is_suppressing(&self) -> bool {
        self.is_muted || self.is_incomplete || self.is_aborted
    }

    pub fn is_full(&self) -> bool {
        self.error_count >= MAX_ERRORS
    }

    pub fn accepts_warnings(&self) -> bool {
        self.diagnostics.len() - self.error_count < MAX_WARNINGS
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn has_fatal_errors(&self) -> bool {
        self.error_count > self.deferred_count
    }

    pub fn contains(&self, code: DiagnosticCode) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == code)
    }

    /// Sorts by position, and removes the duplicates from a file that several modules include.
    pub fn into_sorted(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics;
        diagnostics.sort_by_key(|diagnostic| (diagnostic.span, !diagnostic.is_error()));
        diagnostics.dedup();
        diagnostics
    }
}
