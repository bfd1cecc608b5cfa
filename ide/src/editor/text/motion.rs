//! Steps through a text by characters and words.

use std::ops::Range;

use super::cells::combines;
use super::{Buffer, Pos};

/// Whether `c` can be part of a word. Type suffixes count, so that `name$` is one word.
pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '%' | '&' | '!' | '#') || combines(c)
}

/// The offset of the character before `column` in `line`, marks included.
pub fn previous(line: &str, column: usize) -> usize {
    line[..column].rfind(|c| !combines(c)).unwrap_or(0)
}

/// The offset of the character after the one at `column`.
pub fn next(line: &str, column: usize) -> usize {
    line[column..]
        .char_indices()
        .skip(1)
        .find(|&(_, c)| !combines(c))
        .map_or(line.len(), |(at, _)| column + at)
}

/// Where the word before `column` starts. A run of punctuation is a word too.
pub fn word_start(line: &str, column: usize) -> usize {
    let before = line[..column].trim_end();
    let in_word = before.ends_with(is_word);
    before.trim_end_matches(|c: char| !c.is_whitespace() && is_word(c) == in_word).len()
}

/// Where the word after the one at `column` starts.
pub fn next_word_start(line: &str, column: usize) -> usize {
    let in_word = line[column..].starts_with(is_word);
    let rest =
        line[column..].trim_start_matches(|c: char| !c.is_whitespace() && is_word(c) == in_word);
    line.len() - rest.trim_start().len()
}

/// The word that `column` is in or next to; empty if there is none.
pub fn word_at(line: &str, column: usize) -> Range<usize> {
    line[..column].trim_end_matches(is_word).len()
        ..line.len() - line[column..].trim_start_matches(is_word).len()
}

/// The blanks that `line` starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Takes a `step` back within the line, or else goes to the end of the line above.
pub fn back(buffer: &Buffer, pos: Pos, step: fn(&str, usize) -> usize) -> Pos {
    match pos {
        Pos { line: 1.., column: 0 } => buffer.line_end(pos.line - 1),
        _ => Pos::new(pos.line, step(buffer.line(pos.line), pos.column)),
    }
}

/// Takes a `step` forward within the line, or else goes to the start of the line below.
pub fn forward(buffer: &Buffer, pos: Pos, step: fn(&str, usize) -> usize) -> Pos {
    if pos == buffer.line_end(pos.line) {
        buffer.clamp(Pos::new(pos.line + 1, 0))
    } else {
        Pos::new(pos.line, step(buffer.line(pos.line), pos.column))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_include_their_type_suffix() {
        let line = "  name$ = LEFT$(a$, 2)";
        assert_eq!([0, 2, 8, 10].map(|column| next_word_start(line, column)), [2, 8, 10, 15]);
        assert_eq!([15, 10, 8, 2].map(|column| word_start(line, column)), [10, 8, 2, 0]);
        assert_eq!(&line[word_at(line, 12)], "LEFT$");
    }
}
