//! Dividing a file at its procedures, for the one-procedure view and for navigation.
//!
//! It lexes lines and needs no analysis, so it is right at every keystroke. A section runs from the
//! comments above one procedure to those above the next, so every line is in exactly one.
//! Cost: the first token or two of each line of the section.

use std::ops::RangeInclusive;

use super::line;
use crate::dialect::Dialect;
use crate::syntax::{Keyword, Token, TokenKind, lex};

/// Procedures are written alike in every dialect that has them.
const DIALECT: Dialect = Dialect::Qb45;

/// The tokens of a line, without spaces or its line number.
fn lex_code(text: &str) -> impl Iterator<Item = Token> {
    let tokens = lex(text, DIALECT).filter(|token| token.kind != TokenKind::Space);
    tokens.skip_while(|token| token.kind == TokenKind::Number)
}

/// The line that ends the procedure or TYPE which `text` opens and does not close.
pub fn find_block_terminator(text: &str) -> Option<&'static str> {
    let mut kinds = lex_code(text).map(|token| token.kind);
    let terminator = match kinds.next()?.keyword()? {
        Keyword::SUB => "END SUB",
        Keyword::FUNCTION => "END FUNCTION",
        Keyword::TYPE => "END TYPE",
        _ => return None,
    };
    let is_open = kinds.next()? == TokenKind::Name
        && kinds.last() != Some(TokenKind::Continuation)
        && !contains_terminator(text, terminator);
    is_open.then_some(terminator)
}

fn contains_terminator(text: &str, terminator: &str) -> bool {
    let expected = line::tokens(terminator, DIALECT);
    line::tokens(text, DIALECT)
        .windows(expected.len())
        .any(|found| found.iter().map(|it| it.kind).eq(expected.iter().map(|it| it.kind)))
}

/// Whether the block that line `index` opens has its `terminator` before another block opens.
pub fn is_block_closed(lines: &[String], index: usize, terminator: &str) -> bool {
    let mut body = lines[index + 1..].iter().take_while(|it| find_block_terminator(it).is_none());
    body.any(|text| contains_terminator(text, terminator))
}

/// The name on a SUB or FUNCTION line, with its type suffix.
pub fn find_procedure_name(header: &str) -> &str {
    let name = lex_code(header).find(|token| token.kind == TokenKind::Name);
    name.map_or("", |token| &header[token.range()])
}

/// Whether the SUB or FUNCTION on line `index` is in a DECLARE LIBRARY block, and so has no body.
pub fn is_library_prototype(lines: &[String], index: usize) -> bool {
    let is_opener = |text: &&String| match lex_code(text).next().map(|token| token.kind) {
        None | Some(TokenKind::Comment | TokenKind::Metacommand | TokenKind::Unknown) => false,
        Some(_) => !is_procedure_header(text),
    };
    lines[..index].iter().rfind(is_opener).is_some_and(|text| {
        let mut kinds = lex_code(text).map(|token| token.kind);
        kinds.next() == Some(Keyword::DECLARE.into()) && kinds.next() == Some(TokenKind::Name)
    })
}

fn is_procedure_header(text: &str) -> bool {
    find_block_terminator(text).is_some_and(|terminator| terminator != "END TYPE")
}

/// Whether a line belongs to the procedure below it. QuickBASIC puts a DEFtype above each.
fn is_preamble(text: &str) -> bool {
    lex(text, DIALECT).find(|it| it.kind != TokenKind::Space).is_some_and(|token| {
        match token.kind {
            TokenKind::Keyword(keyword) => keyword.default_type().is_some(),
            kind => matches!(kind, TokenKind::Comment | TokenKind::Metacommand),
        }
    })
}

/// The lines of the section that holds line `index`, and its SUB or FUNCTION line if it has one.
pub fn find_section(lines: &[String], index: usize) -> (RangeInclusive<usize>, Option<usize>) {
    let find_start = |header: usize| {
        header - lines[..header].iter().rev().take_while(|text| is_preamble(text)).count()
    };
    let is_header = |&index: &usize| {
        lines.get(index).is_some_and(|it| is_procedure_header(it))
            && !is_library_prototype(lines, index)
    };
    let below = index + lines[index..].iter().take_while(|text| is_preamble(text)).count();
    let anchor = if is_header(&below) { below } else { index };
    let header = (0..=anchor).rfind(is_header);
    let end = (anchor + 1..lines.len()).find(is_header).map_or(lines.len(), find_start);
    (header.map_or(0, find_start)..=end - 1, header)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_lines(text: &str) -> Vec<String> {
        text.split('\n').map(String::from).collect()
    }

    #[test]
    fn every_line_is_in_one_section_and_comments_go_with_their_procedure() {
        let lines = split_lines(
            "subtotal = 1\n\n' About A\nSUB A\n' within\nEND SUB\nfunction B$\nEND FUNCTION\n",
        );
        let sections: Vec<_> = (0..9).map(|index| find_section(&lines, index)).collect();
        assert_eq!(sections[..2], vec![(0..=1, None); 2]);
        assert_eq!(sections[2..6], vec![(2..=5, Some(3)); 4]);
        assert_eq!(sections[6..], vec![(6..=8, Some(6)); 3]);
        assert_eq!(find_procedure_name(&lines[6]), "B$");
    }

    #[test]
    fn a_library_prototype_starts_no_section() {
        let lines = split_lines("DECLARE LIBRARY\nSUB a\n' b\nSUB b\nEND DECLARE\nSUB C\nEND SUB");
        assert_eq!(find_section(&lines, 3), (0..=4, None));
    }

    #[test]
    fn a_terminator_in_a_string_or_a_comment_closes_nothing() {
        let is_closed = |text| is_block_closed(&split_lines(text), 0, "END SUB");
        assert!(is_closed("SUB A\nBEEP: end  sub"));
        assert!(!is_closed("SUB A\nPRINT \"END SUB\" ' END SUB\nSUB B\nEND SUB"));
    }
}
