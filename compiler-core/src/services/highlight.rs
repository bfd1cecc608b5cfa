//! Syntax colouring. A line's colours depend on that line alone.

use std::ops::Range;

use super::line;
use super::renumber::line_references;
use crate::builtins::Role;
use crate::dialect::Dialect;
use crate::syntax::{Keyword, Token, TokenKind, is_opengl_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Keyword,
    /// A built-in function.
    Function,
    Name,
    Number,
    /// A string, or the items of a DATA statement.
    String,
    Comment,
    Metacommand,
    Operator,
    /// A label or a line number, where it stands or where a jump names it.
    Label,
}

/// The coloured ranges of a line's bytes, in order. Spaces and punctuation are left out.
pub fn highlight(text: &str, dialect: Dialect) -> Vec<(Range<usize>, Highlight)> {
    let tokens = line::tokens(text, dialect);
    let numbers = line_references(&tokens);
    let mut spans = Vec::with_capacity(tokens.len());
    let (mut starts_statement, mut in_labels) = (true, false);
    for (index, token) in tokens.iter().enumerate() {
        let is_label = in_labels || index == 0 && starts_with_label(&tokens, dialect);
        let highlight = match token.kind {
            TokenKind::Name | TokenKind::Number if is_label => Some(Highlight::Label),
            TokenKind::Number if numbers.binary_search(&index).is_ok() => Some(Highlight::Label),
            TokenKind::Name if line::is_lib(text, &tokens[..=index]) => Some(Highlight::Keyword),
            TokenKind::Name if is_reserved_name(&text[token.range()], dialect) => {
                Some(Highlight::Keyword)
            }
            TokenKind::Keyword(keyword) => Some(of_keyword(keyword, starts_statement)),
            kind => of_kind(kind),
        };
        spans.extend(highlight.map(|highlight| (token.range(), highlight)));
        starts_statement = line::ends_statement(token.kind) || index == 0 && is_label;
        in_labels = match token.kind {
            TokenKind::Keyword(keyword) => line::takes_label(keyword),
            TokenKind::Name | TokenKind::Number | TokenKind::Comma => in_labels,
            _ => false,
        };
    }
    spans
}

/// Whether a word that lexes as a name is a constant of QB64, an OpenGL name or EVERYCASE.
fn is_reserved_name(name: &str, dialect: Dialect) -> bool {
    dialect.config().syntax.has_extended_blocks
        && (line::is_constant(name, dialect)
            || is_opengl_name(name)
            || name.eq_ignore_ascii_case("EVERYCASE"))
}

fn starts_with_label(tokens: &[Token], dialect: Dialect) -> bool {
    match tokens {
        [first, ..] if first.kind == TokenKind::Number => true,
        [_, second, ..] => second.kind == TokenKind::Colon && !dialect.config().is_interpreted(),
        _ => false,
    }
}

/// A word such as TIMER or MID$ is a statement at the start of one, and otherwise a function.
fn of_keyword(keyword: Keyword, starts_statement: bool) -> Highlight {
    let is_function = line::has_role(keyword, Role::Function)
        && !(starts_statement && line::has_role(keyword, Role::Statement));
    if is_function { Highlight::Function } else { Highlight::Keyword }
}

fn of_kind(kind: TokenKind) -> Option<Highlight> {
    match kind {
        TokenKind::Name => Some(Highlight::Name),
        TokenKind::Number => Some(Highlight::Number),
        TokenKind::String | TokenKind::Data => Some(Highlight::String),
        TokenKind::Comment => Some(Highlight::Comment),
        TokenKind::Metacommand | TokenKind::Directive => Some(Highlight::Metacommand),
        _ => super::spacing::is_operator(kind).then_some(Highlight::Operator),
    }
}
