//! Where QuickBASIC put spaces between the tokens of a statement.

use super::line;
use crate::builtins::{self, Role};
use crate::syntax::{Keyword, Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    None,
    One,
    /// One space if any was typed: `Move (x)` and `score(x)` differ only in what the name is.
    OneIfAny,
    /// As typed, but at least one space: people line these up.
    Aligned,
}

pub fn is_operator(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Plus | Minus | Star | Slash | Backslash | Caret)
        || matches!(kind, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

/// The gap before `next`, given the tokens of its statement that precede it and how many
/// parentheses those leave open.
pub fn gap(before: &[Token], next: TokenKind, depth: i32) -> Gap {
    use TokenKind as T;
    let Some((last, earlier)) = before.split_last() else { return Gap::Aligned };
    let head = before[0].kind.keyword();
    match (last.kind, next) {
        (_, T::Comment | T::Metacommand | T::Continuation | T::Keyword(Keyword::AS)) => {
            Gap::Aligned
        }
        (_, T::Data) | (T::Data, _) => Gap::None,
        // A name and a colon that touch may be a label.
        (T::Name, T::Colon) if earlier.is_empty() => Gap::OneIfAny,
        // QuickBASIC wrote `CLS : ` but `BEEP: `; either stays as it is.
        (T::Keyword(_), T::Colon) => Gap::OneIfAny,
        (T::Comma | T::Semicolon, T::Comma | T::Semicolon | T::Colon) => Gap::One,
        (T::Keyword(_), T::Comma | T::Semicolon) if earlier.is_empty() => Gap::One,
        (_, T::Comma | T::Semicolon | T::Colon | T::Close | T::Dot) => Gap::None,
        (T::Open | T::Hash | T::Dot | T::At, _) => Gap::None,
        (T::Minus, _) | (_, T::Minus) if head.is_some_and(line::takes_lines) => Gap::OneIfAny,
        (T::Name, T::Open) => Gap::OneIfAny,
        (T::Keyword(keyword), T::Open) => before_parenthesis(keyword, head, earlier.is_empty()),
        (T::Minus, _) | (_, T::Minus) if head.is_some_and(takes_letters) => Gap::None,
        (T::Close, T::Minus) if depth == 0 && joins_points(before) => Gap::None,
        (T::Minus, _) if depth == 0 && joins_points(earlier) => Gap::None,
        (T::Plus | T::Minus, _) if earlier.last().is_none_or(|token| !ends_value(token.kind)) => {
            if earlier.is_empty() {
                Gap::OneIfAny
            } else {
                Gap::None
            }
        }
        // `Move -1` passes a negative number; nothing is subtracted from a SUB.
        (T::Plus | T::Minus, _) if is_lone_name(earlier) => Gap::OneIfAny,
        _ => Gap::One,
    }
}

fn is_lone_name(tokens: &[Token]) -> bool {
    matches!(tokens, [Token { kind: TokenKind::Name, .. }])
}

/// Whether a `-` after this token subtracts.
pub fn ends_value(kind: TokenKind) -> bool {
    match kind {
        TokenKind::Name | TokenKind::Number | TokenKind::String | TokenKind::Close => true,
        TokenKind::Keyword(keyword) => line::has_role(keyword, Role::Function),
        _ => false,
    }
}

/// `LEN(a$)` and `ON TIMER(1)`, but `IF (a)` and `VIEW SCREEN (1, 1)`: as a form of the statement
/// has it, else touching only in a function.
fn before_parenthesis(keyword: Keyword, head: Option<Keyword>, is_head: bool) -> Gap {
    let rows = head.into_iter().flat_map(builtins::starting_with);
    let mut written = rows.filter(|row| row.role == Role::Statement).filter_map(|row| {
        let form = row.signature();
        match form.split_once(keyword.text())?.1.trim_start_matches(['[', ']']).as_bytes() {
            [b'(', ..] => Some(Gap::None),
            [b' ', b'(', ..] => Some(Gap::One),
            _ => None,
        }
    });
    let is_function = !is_head && line::has_role(keyword, Role::Function);
    match keyword {
        Keyword::STEP => Gap::OneIfAny,
        Keyword::TAB | Keyword::SPC => Gap::None,
        _ => written.next().unwrap_or(if is_function { Gap::None } else { Gap::One }),
    }
}

pub fn takes_letters(keyword: Keyword) -> bool {
    keyword.default_type().is_some()
}

/// Whether a `-` after these tokens is the one in `LINE (1, 2)-(3, 4)`: the statement has such a
/// form, and only keywords and at most one point precede it. A later argument of `_PUTIMAGE` or
/// `_MAPTRIANGLE` may start with a point too.
fn joins_points(before: &[Token]) -> bool {
    let ends_with_point = before.last().is_some_and(|last| last.kind == TokenKind::Close);
    let words = if ends_with_point { line::before_parentheses(before) } else { Some(before) };
    if let Some(words @ [Token { kind: TokenKind::Keyword(head), .. }, .., last]) = words
        && head.has_underscore()
        && matches!(last.kind, TokenKind::Comma | TokenKind::Minus | TokenKind::Keyword(_))
        && !ends_value(last.kind)
    {
        let mut depth = 0;
        return before[words.len()..].iter().any(|token| {
            depth += line::nesting(token.kind);
            depth == 1 && token.kind == TokenKind::Comma
        });
    }
    let Some(words @ [Token { kind: TokenKind::Keyword(head), .. }, ..]) = words else {
        return false;
    };
    words.iter().all(|word| matches!(word.kind, TokenKind::Keyword(_)))
        && builtins::starting_with(*head).any(|builtin| builtin.signature().contains('-'))
}
