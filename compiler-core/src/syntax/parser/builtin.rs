//! Statements that are parsed by their form in the table of built-ins.

use bumpalo::collections::Vec as ArenaVec;

use super::{Failure, Keyword, OPERAND, ParseErrorKind, Parser, STATEMENT, TokenKind};
use crate::builtins::form::Piece;
use crate::builtins::{self, Builtin, Meaning, Role, Row};
use crate::syntax::ast::{Actual, ActualValue, BuiltinCall, StmtKind};

/// One try at a form.
pub(super) struct Attempt<'a> {
    pub actuals: ArenaVec<'a, Actual<'a>>,
    /// Of the branches that were given up, the one that got farthest: it says best what is wrong.
    pub farthest: Option<Failure>,
}

impl<'a> Parser<'a> {
    /// Parses the statement from its start, by the first of its keyword's rows that fits.
    pub(super) fn builtin(&mut self, keyword: Keyword) -> StmtKind<'a> {
        if self.config.is_interpreted() {
            return self.parse_interpreted_builtin(keyword);
        }
        self.first_fit(builtins::rows(keyword)).map(StmtKind::Builtin).unwrap_or_else(|failure| {
            (self.at, self.failure) = (self.start, failure);
            self.broken(STATEMENT)
        })
    }

    /// Whether `builtin` is a statement of this dialect that is parsed by its form.
    pub(super) fn is_statement_form(&self, builtin: &Builtin) -> bool {
        builtin.role == Role::Statement
            && builtin.is_in(self.config.dialect)
            && !matches!(builtin.meaning, Meaning::Grammar)
    }

    fn attempt(&mut self, row: &'static Row) -> Attempt<'a> {
        self.at = self.start;
        let mut attempt = Attempt { actuals: ArenaVec::new_in(self.arena), farthest: None };
        self.sequence(&row.form().pieces, &mut attempt);
        attempt
    }

    fn first_fit(&mut self, rows: &'static [Row]) -> Result<&'a BuiltinCall<'a>, Option<Failure>> {
        let mut farthest = None;
        for (index, row) in rows.iter().enumerate() {
            if !self.is_statement_form(row.builtin) {
                continue;
            }
            let attempt = self.attempt(row);
            self.expect_end();
            if let Some(failure) = farther(self.failure.take(), attempt.farthest) {
                let failure = Some(Failure { usage: Some(row.builtin), ..failure });
                farthest = farther(farthest.or(failure), failure);
                continue;
            }
            let (actuals, end) = (attempt.actuals.into_bump_slice(), self.at);
            let takes_text = actuals.iter().any(|actual| actual.slot.is_text());
            let alternative = takes_text.then(|| self.first_fit(&rows[index + 1..]).ok()).flatten();
            self.at = end;
            return Ok(self.alloc(BuiltinCall { row, actuals, alternative }));
        }
        Err(farthest)
    }

    /// If the statement has failed, blames an earlier attempt that got farther.
    pub(super) fn keep_farthest(&mut self, earlier: Option<Failure>) {
        self.failure = farther(self.failure, earlier);
    }

    pub(super) fn sequence(&mut self, pieces: &'static [Piece], attempt: &mut Attempt<'a>) {
        for (index, piece) in pieces.iter().enumerate() {
            let mut give = |slot, value| attempt.actuals.push(Actual { slot, value });
            match piece {
                _ if self.failure.is_some() => return,
                Piece::Word(word) if self.eat_word(word) => {}
                Piece::Word(word) => self.fail(ParseErrorKind::Missing(word)),
                Piece::Mark(mark) => self.expect(punctuation_kind(mark), mark),
                Piece::Comma if pieces[index..].iter().any(|it| matches!(it, Piece::Value(_))) => {
                    self.expect(TokenKind::Comma, ",");
                }
                Piece::Comma if self.at_end() || self.peek() == TokenKind::Close => {}
                Piece::Comma => self.expect(TokenKind::Comma, ","),
                Piece::Value(slot) => match pieces.get(index + 1) {
                    Some(Piece::Mark("=")) => {
                        give(slot, ActualValue::Expr(self.left_side()));
                    }
                    Some(Piece::Mark("(")) if slot.names.ends_with("_array") => {
                        give(slot, ActualValue::Expr(self.reference(true)));
                    }
                    _ if slot.is_named("type") => {
                        let ty = self.type_argument().unwrap_or_else(|| self.expression());
                        give(slot, ActualValue::Expr(ty));
                    }
                    _ => give(slot, ActualValue::Expr(self.expression())),
                },
                Piece::Label(slot) => give(slot, ActualValue::Label(self.label())),
                Piece::Setting(slot, number) => give(slot, ActualValue::Setting(*number)),
                Piece::Choice { text, branches, optional, repeats } => {
                    let is_taken = self.choice(branches, attempt);
                    while is_taken
                        && *repeats
                        && self.failure.is_none()
                        && self.choice(branches, attempt)
                    {}
                    if !is_taken && !optional {
                        self.failure = attempt.farthest;
                        if let Some(failure) = self.failure.as_mut().filter(|it| it.at == self.at) {
                            failure.problem = ParseErrorKind::OneOf(text);
                        }
                    }
                }
            }
        }
    }

    /// Takes the first branch that fits, if any does.
    fn choice(&mut self, branches: &'static [Vec<Piece>], attempt: &mut Attempt<'a>) -> bool {
        let (at, actuals) = (self.at, attempt.actuals.len());
        branches.iter().any(|branch| {
            self.sequence(branch, attempt);
            let Some(failure) = self.failure.take() else { return true };
            attempt.farthest = farther(attempt.farthest.or(Some(failure)), Some(failure));
            attempt.actuals.truncate(actuals);
            self.at = at;
            false
        })
    }
}

/// The token for a punctuation `mark` in a form.
fn punctuation_kind(mark: &str) -> TokenKind {
    match mark {
        "(" => TokenKind::Open,
        ")" => TokenKind::Close,
        "-" => TokenKind::Minus,
        "#" => TokenKind::Hash,
        "=" => TokenKind::Equal,
        ";" => TokenKind::Semicolon,
        _ => unreachable!("no form has the punctuation `{mark}`"),
    }
}

/// The first failure, unless the other got farther or says more of what is expected there. Without a
/// first there is none.
fn farther(first: Option<Failure>, other: Option<Failure>) -> Option<Failure> {
    let rank = |it: &Failure| {
        (it.at, it.problem == OPERAND, matches!(it.problem, ParseErrorKind::OneOf(_)))
    };
    first.map(|first| other.filter(|other| rank(other) > rank(&first)).unwrap_or(first))
}
