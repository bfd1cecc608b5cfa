//! Compile-time errors and warnings, as data. The command line, the IDE and the language server
//! each render them.

mod code;

use std::fmt::Display;

pub use self::code::DiagnosticCode;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Prevents a build.
    Error,
    /// A warning that `run` and `build` show too: the program will not do what it seems to say.
    Caution,
    /// Shown by `check` and the IDE.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: DiagnosticCode,
    /// The code's message with its argument substituted, for display only.
    pub message: String,
    pub span: Span,
    /// The specific problem, shown beside the marked `span`.
    pub detail: Option<String>,
    /// Related spans that explain it.
    pub labels: Vec<Label>,
    /// How to fix it.
    pub hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: DiagnosticCode, span: Span) -> Self {
        let message = code.message().into();
        Self { severity, code, message, span, detail: None, labels: vec![], hint: None }
    }

    pub fn error(code: DiagnosticCode, span: Span) -> Self {
        Self::new(Severity::Error, code, span)
    }

    /// Substitutes `argument` for the placeholder in the code's message.
    pub(crate) fn argument(self, argument: impl Display) -> Self {
        Self { message: self.code.message().replace("{}", &argument.to_string()), ..self }
    }

    pub fn detail(self, text: impl Into<String>) -> Self {
        Self { detail: Some(text.into()), ..self }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn hint(self, text: impl Into<String>) -> Self {
        Self { hint: Some(text.into()), ..self }
    }

    /// Adds a "did you mean" hint, if there is a `suggestion`.
    pub(crate) fn suggest(self, suggestion: Option<&str>) -> Self {
        self.override_hint(suggestion.map(|suggestion| format!("did you mean `{suggestion}`?")))
    }

    /// Appends `text` to the hint.
    pub(crate) fn add_hint(&mut self, text: &str) {
        let hint = self.hint.get_or_insert_default();
        if !hint.is_empty() {
            *hint += if hint.ends_with('?') { " " } else { "; " };
        }
        *hint += text;
    }

    /// Replaces the hint, if `hint` is present.
    pub(crate) fn override_hint(self, hint: Option<impl Into<String>>) -> Self {
        Self { hint: hint.map(Into::into).or(self.hint), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Limits on the cost of a spelling suggestion.
pub(crate) const MAX_SUGGESTION_WORDS: usize = 2000;
const MAX_WORD_LENGTH: usize = 64;

/// The word in `known` with the smallest edit distance to `word`, ignoring case, if it is close.
pub fn find_closest_word<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_ascii_uppercase();
    let allowed = ((word.len() + 1) / 4).clamp(1, 3);
    let known =
        known.into_iter().take(if word.len() > MAX_WORD_LENGTH { 0 } else { MAX_SUGGESTION_WORDS });
    let near = known.filter(|other| other.len().abs_diff(word.len()) <= allowed);
    let scored =
        near.map(|other| (strsim::osa_distance(&word, &other.to_ascii_uppercase()), other));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, other)| other)
}
