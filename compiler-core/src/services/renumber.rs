//! RENUM: new numbers for the lines, and for every reference to one.
//!
//! It works on tokens, so a line with a mistake is mended too. Nothing else in the text changes.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use super::line;
use crate::dialect::Dialect;
use crate::source::LAST_LINE;
use crate::syntax::{Keyword, Token, TokenKind, leading_number};

/// RENUM's arguments, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Renumbering {
    /// The first new number.
    pub first: u16,
    /// Lines with lower numbers than this keep them.
    pub from: u16,
    pub step: u16,
}

impl Default for Renumbering {
    fn default() -> Self {
        Self { first: 10, from: 0, step: 10 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renumbered {
    /// Each line is where it was.
    pub text: String,
    pub undefined: Vec<Undefined>,
}

/// A reference to a line that is not there. It is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undefined {
    pub number: u32,
    /// The physical line that holds it, from 0.
    pub line: usize,
    /// The number that that line had.
    pub in_line: Option<u32>,
}

/// The text with new line numbers, or why it cannot have them.
pub fn renumber(text: &str, dialect: Dialect, how: Renumbering) -> Result<Renumbered, String> {
    let lines: Vec<_> = text.split('\n').map(|text| (text, line::tokens(text, dialect))).collect();
    let own_numbers: Vec<_> = own_numbers(&lines).collect();
    let numbers = new_numbers(own_numbers.iter().flatten().map(|it| it.0).collect(), dialect, how)?;
    let mut renumbered = Renumbered { text: String::new(), undefined: Vec::new() };
    for (index, ((text, tokens), own)) in lines.iter().zip(own_numbers).enumerate() {
        let in_line = own.as_ref().map(|&(number, _)| number);
        let references = line_references(tokens).into_iter();
        let references = references.filter_map(|at| referred(text, tokens, at));
        let mut copied = 0;
        for (number, digits) in own.into_iter().chain(references) {
            match numbers.get(&number) {
                Some(&new) if new == number => {}
                Some(new) => {
                    renumbered.text.extend([&text[copied..digits.start], &new.to_string()]);
                    copied = digits.end;
                }
                None => renumbered.undefined.push(Undefined { number, line: index, in_line }),
            }
        }
        renumbered.text.extend([&text[copied..], "\n"]);
    }
    renumbered.text.pop();
    Ok(renumbered)
}

type Digits = (u32, Range<usize>);

/// A line that continues another has no number, whatever it starts with.
fn own_numbers(lines: &[(&str, Vec<Token>)]) -> impl Iterator<Item = Option<Digits>> {
    lines.iter().scan(false, |is_continued, (text, tokens)| {
        let first = tokens.first().filter(|it| !*is_continued && it.kind == TokenKind::Number);
        *is_continued = tokens.last().is_some_and(|it| it.kind == TokenKind::Continuation);
        Some(first.and_then(|&token| whole_number(text, token)))
    })
}

/// A number that has only digits, and the blanks that an interpreter allows among them.
fn whole_number(text: &str, token: Token) -> Option<Digits> {
    let digits = text[token.range()].replace(' ', "");
    let (number, _) = leading_number(&digits).filter(|(_, all)| all.len() == digits.len())?;
    Some((number, token.range()))
}

/// The new number of every line, by its old one.
fn new_numbers(
    mut old: Vec<u32>,
    dialect: Dialect,
    how: Renumbering,
) -> Result<BTreeMap<u32, u32>, String> {
    let [first, from, step] = [how.first, how.from, how.step].map(u32::from);
    if dialect.config().is_interpreted() {
        old.sort_unstable();
    }
    let (kept, moved): (Vec<_>, Vec<_>) = old.into_iter().partition(|&number| number < from);
    if step == 0 {
        return Err("The step cannot be 0".into());
    }
    if let Some(last) = kept.iter().max().filter(|&&last| last >= first && !moved.is_empty()) {
        return Err(format!("Line {last} keeps its number, so the new ones must be above it"));
    }
    let mut numbers: BTreeMap<_, _> = kept.into_iter().map(|number| (number, number)).collect();
    let mut unused = (first..=LAST_LINE).step_by(step as usize);
    for number in moved {
        if let Entry::Vacant(entry) = numbers.entry(number) {
            entry.insert(
                unused.next().ok_or_else(|| format!("The numbers would pass {LAST_LINE}"))?,
            );
        }
    }
    Ok(numbers)
}

/// The line that the token at an index names. After ON ERROR GOTO, RESUME and ERL, 0 names none.
fn referred(text: &str, tokens: &[Token], index: usize) -> Option<Digits> {
    let is_any = |token: &Token| {
        matches!(token.kind, TokenKind::Keyword(Keyword::ERROR | Keyword::RESUME | Keyword::ERL))
    };
    let has_special_zero = tokens[index.saturating_sub(2)..index].iter().any(is_any);
    whole_number(text, tokens[index]).filter(|&(number, _)| number > 0 || !has_special_zero)
}

/// What makes the next number that of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Nothing,
    /// As after GOTO.
    List,
    /// As after LIST.
    Ranges,
    /// After ERL, a comparison and then a line.
    Comparison,
    One,
}

/// The indexes of the numbers that name lines among a line's tokens, in order.
pub(super) fn line_references(tokens: &[Token]) -> Vec<usize> {
    use TokenKind as T;
    let (mut due, mut found) = (Due::Nothing, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == T::Number && matches!(due, Due::List | Due::Ranges | Due::One) {
            found.push(index);
        }
        due = match (token.kind, due) {
            (T::Keyword(Keyword::ERL), _) => Due::Comparison,
            (T::Keyword(Keyword::THEN | Keyword::ELSE | Keyword::RUN), _) => Due::One,
            (T::Keyword(keyword), _) if line::takes_label(keyword) => Due::List,
            (T::Keyword(keyword), _) if line::takes_lines(keyword) => Due::Ranges,
            (T::Keyword(Keyword::TO), _) if is_go_to(&tokens[..index]) => Due::List,
            (T::Number | T::Name | T::Comma, Due::List) | (T::Number | T::Minus, Due::Ranges) => {
                due
            }
            (T::Equal | T::NotEqual | T::Less | T::Greater, Due::Comparison) => Due::One,
            (T::LessOrEqual | T::GreaterOrEqual, Due::Comparison) => Due::One,
            _ => Due::Nothing,
        };
    }
    found
}

/// Whether the TO after these tokens is that of QuickBASIC's `GO TO`: only there does it follow a
/// name that starts a statement or follows a value.
fn is_go_to(before: &[Token]) -> bool {
    let [.., earlier, name] = before else { return before.len() == 1 };
    name.kind == TokenKind::Name
        && name.range().len() == "GO".len()
        && (line::ends_statement(earlier.kind)
            || matches!(earlier.kind, TokenKind::Name | TokenKind::Number | TokenKind::Close))
}
