//! The bytes of a line that a debugger marks or watches. An empty range means that there are none.

use std::ops::Range;

use super::line;
use crate::dialect::Dialect;
use crate::syntax::{Keyword, Token, TokenKind};

/// The statement that holds a column or follows it. That of an IF ends after THEN.
pub fn statement_at(text: &str, dialect: Dialect, column: usize) -> Range<usize> {
    let mut tokens = line::tokens(text, dialect);
    tokens.retain(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Metacommand));
    let code = match line::unnumbered(&tokens) {
        [name, colon, rest @ ..]
            if (name.kind, colon.kind) == (TokenKind::Name, TokenKind::Colon)
                && name.start as usize != column =>
        {
            rest
        }
        code => code,
    };
    let are_joined = |a: &Token, b: &Token| {
        let is_else = b.kind == Keyword::ELSE.into() && a.kind != Keyword::CASE.into();
        !line::ends_statement(a.kind) && b.kind != TokenKind::Colon && !is_else
    };
    let statements = code.chunk_by(are_joined).filter(|it| it[0].kind != TokenKind::Colon);
    statements.map(extent).find(|range| column < range.end).unwrap_or_default()
}

/// The name at a column with its subscripts, and the element that it is a field of.
pub fn expression_at(text: &str, dialect: Dialect, column: usize) -> Range<usize> {
    let tokens = line::tokens(text, dialect);
    let holds = |token: &Token| (token.range().start..=token.range().end).contains(&column);
    let Some(at) = tokens.iter().position(|it| it.kind == TokenKind::Name && holds(it)) else {
        return 0..0;
    };
    let first = match &tokens[..at] {
        [element @ .., dot] if dot.kind == TokenKind::Dot => {
            line::find_subscripted_names(element).first().copied().unwrap_or(*dot)
        }
        _ => tokens[at],
    };
    let (name, mut depth) = (tokens[at].range(), 0);
    let after_subscripts = tokens[at + 1..].iter().find(|token| {
        depth += line::nesting(token.kind);
        depth <= 0
    });
    let is_element = tokens.get(at + 1).is_some_and(|next| next.kind == TokenKind::Open);
    let end = match after_subscripts.filter(|_| is_element) {
        Some(close) => close.range().end,
        // After subscripts, a dot can only start another field.
        None if first != tokens[at] => {
            text[column..name.end].find('.').map_or(name.end, |dot| column + dot)
        }
        None => name.end,
    };
    first.range().start..end
}

fn extent(tokens: &[Token]) -> Range<usize> {
    tokens[0].range().start..tokens[tokens.len() - 1].range().end
}
