//! Parse errors. They are `Copy` and allocate nothing, since the parser creates and drops them
//! while it backtracks over alternative forms. The text is formatted only when one is reported.

use qbide_abi::BasicError;

use super::parser::ends_statement;
use super::{Keyword, TokenKind, foreign_word};
use crate::builtins::Builtin;
use crate::builtins::form::without_bindings;
use crate::diagnostic::{Diagnostic, DiagnosticCode, find_closest_word};
use crate::dialect::Dialect;
use crate::source::Span;

pub const GIVE_RESULT: &str = "a FUNCTION gives its result by assigning to its own name";
pub const STATEMENT: ParseErrorKind = ParseErrorKind::Expected("a statement");
pub const END: ParseErrorKind = ParseErrorKind::Expected("the end of the statement");
pub const OPERAND: ParseErrorKind = ParseErrorKind::Expected("an expression");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    /// A description, such as "an expression".
    Expected(&'static str),
    /// That exact keyword or punctuation.
    Missing(&'static str),
    /// One of the alternatives of a choice, in the notation of a built-in's form.
    OneOf(&'static str),
    /// A name was expected, so a keyword here is a misused reserved word.
    ExpectedName(&'static str),
    /// The detail and the hint.
    Other(&'static str, &'static str),
    /// In an interpreted dialect, the statement starts with a name but is not an assignment.
    UnknownStatement,
    /// In an interpreted dialect, what was expected where anything else is error 5.
    Illegal(&'static str),
    /// In an interpreted dialect, the operand of RESTORE is not a line number.
    NoLine,
    TooComplex,
}

#[derive(Clone, Copy, Debug)]
pub struct ParseError<'a> {
    pub problem: ParseErrorKind,
    pub found: TokenKind,
    /// The token before `found`.
    pub after: TokenKind,
    pub text: &'a str,
    pub span: Span,
    /// The built-in whose form matched the longest prefix.
    pub usage: Option<&'static Builtin>,
    pub dialect: Dialect,
    /// The error follows a complete statement, which an interpreter executed first.
    pub is_trailing: bool,
}

impl<'a> ParseError<'a> {
    pub fn new(
        problem: ParseErrorKind,
        found: TokenKind,
        text: &'a str,
        span: Span,
        dialect: Dialect,
    ) -> Self {
        let after = TokenKind::Newline;
        Self { problem, found, after, text, span, usage: None, dialect, is_trailing: false }
    }

    /// The error that an interpreter raised when execution reached it.
    pub fn runtime_error(&self) -> BasicError {
        match self.problem {
            OPERAND if ends_statement(self.found) => BasicError::MISSING_OPERAND,
            ParseErrorKind::Illegal(_) => BasicError::ILLEGAL_FUNCTION_CALL,
            ParseErrorKind::NoLine => BasicError::LABEL_NOT_DEFINED,
            ParseErrorKind::TooComplex => BasicError::OUT_OF_MEMORY,
            _ => BasicError::SYNTAX_ERROR,
        }
    }

    pub fn to_diagnostic(self) -> Diagnostic {
        let is_complex = self.problem == ParseErrorKind::TooComplex;
        let code = if is_complex {
            DiagnosticCode::ExpressionTooComplex
        } else {
            DiagnosticCode::SyntaxError
        };
        match self.describe_foreign_word() {
            Some(detail) => {
                Diagnostic::error(DiagnosticCode::SyntaxError, self.span).detail(detail)
            }
            None => Diagnostic::error(code, self.span)
                .detail(self.format_detail())
                .override_hint(self.format_hint()),
        }
    }

    fn describe_foreign_word(&self) -> Option<String> {
        let is_word = self.found == TokenKind::Name || self.text.starts_with(['$', '#']);
        let config = self.dialect.config();
        let is_native = config.syntax.has_directives && self.text.starts_with(['$', '_']);
        (is_word && !config.is_interpreted() && !is_native).then(|| foreign_word(self.text))?
    }

    pub fn format_detail(&self) -> String {
        match (self.problem, self.found) {
            (ParseErrorKind::TooComplex, _) => "this is nested too deeply".into(),
            (ParseErrorKind::UnknownStatement, _) => {
                format!("`{:.40}` is not a statement", self.text)
            }
            (ParseErrorKind::Other(detail, _), _) => detail.into(),
            (ParseErrorKind::ExpectedName(_), TokenKind::Keyword(keyword)) => {
                format!("`{}` is a reserved word, so it cannot be a name", keyword.text())
            }
            (ParseErrorKind::ExpectedName(_), TokenKind::Name) if self.text.starts_with('_') => {
                format!("`{:.40}` is not a keyword, and no name starts with one _", self.text)
            }
            (ParseErrorKind::OneOf(choice), _) => self.format_expected(&format!(
                "one of {}",
                without_bindings(choice).replace('|', ", ")
            )),
            (ParseErrorKind::Illegal(expected), _) => self.format_expected(expected),
            (ParseErrorKind::NoLine, _) => self.format_expected("a line number"),
            (ParseErrorKind::Missing(expected), _) => {
                self.format_expected(&format!("`{expected}`"))
            }
            (ParseErrorKind::Expected(expected) | ParseErrorKind::ExpectedName(expected), _) => {
                self.format_expected(expected)
            }
        }
    }

    fn format_expected(&self, expected: &str) -> String {
        let found = match self.found {
            TokenKind::Newline => "the end of the line".into(),
            TokenKind::String => "a string".into(),
            _ if self.text.starts_with(char::is_control) => self.text.escape_default().to_string(),
            _ => format!("`{:.40}`", self.text),
        };
        format!("expected {expected}, found {found}")
    }

    fn format_hint(&self) -> Option<String> {
        let advice = match (self.problem, self.found) {
            (ParseErrorKind::TooComplex, _) => {
                Some("compute a part of it in a statement of its own".into())
            }
            (ParseErrorKind::Other(_, hint), _) => Some(hint.into()),
            (ParseErrorKind::UnknownStatement, _) => {
                Some(format!("to assign to it, write {:.40} = value", self.text))
            }
            (ParseErrorKind::ExpectedName(_), TokenKind::Keyword(_)) => {
                Some(format!("choose another name, such as `my{}`", self.text.to_lowercase()))
            }
            _ => self.foreign_syntax_hint().map(Into::into),
        };
        let usage = || self.usage.map(|builtin| format!("write it as {}", builtin.signature()));
        self.suggest_keyword()
            .map(|word| format!("did you mean `{word}`?"))
            .or(advice)
            .or_else(usage)
    }

    /// The keyword of which the offending word is probably a misspelling.
    fn suggest_keyword(&self) -> Option<&'static str> {
        match (self.problem, self.found) {
            (ParseErrorKind::TooComplex | ParseErrorKind::Other(..), _) => None,
            (ParseErrorKind::UnknownStatement, _) if self.text.len() > 2 => {
                Keyword::nearest_statement_of(self.dialect, self.text).map(Keyword::text)
            }
            (ParseErrorKind::Missing(word), TokenKind::Name) => {
                find_closest_word(self.text, [word])
            }
            (_, TokenKind::Name) if self.text.len() > 3 => {
                find_closest_word(self.text, Keyword::of(self.dialect).map(Keyword::text))
            }
            _ => None,
        }
    }

    /// The hint for syntax from another language, or for a word processor's punctuation.
    fn foreign_syntax_hint(&self) -> Option<&'static str> {
        use TokenKind::{Close, Number, Star};
        let is_excess = self.problem == END && self.usage.is_none();
        Some(match self.text {
            "*" if self.after == Star => "a power is written x ^ y",
            ";" if is_excess => "a statement does not end in a semicolon",
            "(" if is_excess && matches!(self.after, Number | Close) => "write * to multiply",
            "," if is_excess && self.after == Number => "a number has no commas in it",
            "#" if self.after == Keyword::READ.into() => "INPUT # reads from a file",
            word if self.after == Keyword::AS.into() && word.eq_ignore_ascii_case("INT") => {
                "did you mean `INTEGER`?"
            }
            "“" | "”" | "„" => "a string stands between plain quotes: \"text\"",
            "\x1B" => "this is a terminal's escape code, such as one for a colour; remove it",
            "/" | "#" if self.problem == STATEMENT => {
                "a comment starts with a plain apostrophe or REM"
            }
            "‘" | "’" => {
                "a comment starts with a plain apostrophe, and a string with a plain quote"
            }
            "!" => "write NOT, or <> for \"is not equal\"",
            "&" => "strings are joined with +, and conditions with AND",
            "|" => "conditions are joined with OR",
            "%" => "the remainder of a division is MOD",
            "=" if self.usage.is_none() => "BASIC has no == or +=; write a = b, or n = n + 1",
            "{" | "}" => "BASIC has no braces; a block ends with a word, such as END IF",
            _ => return None,
        })
    }
}
