//! Built-in statements in the interpreted dialects, parsed by their forms without backtracking.
//!
//! An interpreter evaluated operands as it read them, so a statement that fails to parse keeps its
//! row and the operands before the error. Each required operand after the error is `Missing`.

use bumpalo::collections::Vec as ArenaVec;
use qbide_abi::BasicError;

use super::builtin::Attempt;
use super::{
    END, Failure, Keyword, OPERAND, ParseErrorKind, Parser, STATEMENT, TokenKind, ends_statement,
};
use crate::builtins::evaluation::{TrailingComma, TrailingText};
use crate::builtins::form::{Piece, Slot};
use crate::builtins::{self, Builtin, Row};
use crate::syntax::ast::{Actual, ActualValue, BuiltinCall, Expr, ExprKind, StmtKind};

/// How far one row matches the statement.
struct RowMatch<'a> {
    call: BuiltinCall<'a>,
    end: usize,
    failure: Option<Failure>,
}

impl RowMatch<'_> {
    /// The row with the greatest rank is the one that the interpreter would have followed.
    fn get_rank(&self) -> impl Ord + use<> {
        let is_device = |actual: &Actual| {
            matches!(actual.value, ActualValue::Expr(Expr { kind: ExprKind::String(_), .. }))
                && actual.slot.is_named("device")
        };
        (
            self.call.actuals.first().is_some_and(is_device),
            self.end,
            self.failure.is_none(),
            self.failure.is_some_and(|failure| failure.problem == OPERAND),
            self.call.row.builtin.requires_graphics(),
        )
    }
}

impl<'a> Parser<'a> {
    /// Parses the statement from its start, by the first of the rows that match the most tokens.
    pub(super) fn parse_interpreted_builtin(&mut self, keyword: Keyword) -> StmtKind<'a> {
        let mut best: Option<RowMatch<'a>> = None;
        for row in builtins::rows(keyword).iter().rev() {
            let builtin = row.builtin;
            let is_added = |slot: &Slot| !slot.optional && builtin.is_later_addition(slot);
            if !self.is_statement_form(builtin) || row.form().arguments().any(is_added) {
                continue;
            }
            let mut found = self.match_row(row);
            match &best {
                Some(later) if later.get_rank() > found.get_rank() => continue,
                Some(later) if later.get_rank() == found.get_rank() => {
                    let takes_text = found.call.actuals.iter().any(|it| it.slot.is_text());
                    found.call.alternative = takes_text.then(|| self.alloc(later.call));
                }
                _ => {}
            }
            best = Some(found);
        }
        let Some(RowMatch { call, end, failure }) = best else {
            self.at = self.start;
            return self.broken(STATEMENT);
        };
        (self.at, self.failure) = (end, failure);
        let builtin = call.row.builtin;
        if !self.at_end() {
            self.reject_trailing_text(&call);
        }
        self.failure.iter_mut().for_each(|failure| failure.usage = Some(builtin));
        StmtKind::Builtin(self.alloc(call))
    }

    fn match_row(&mut self, row: &'static Row) -> RowMatch<'a> {
        self.at = self.start;
        let builtin = row.builtin;
        let mut attempt = Attempt { actuals: ArenaVec::new_in(self.arena), farthest: None };
        self.match_pieces(builtin, &row.form().pieces, &mut attempt);
        match builtin.get_bare_keyword_error().filter(|_| self.at == self.start + 1) {
            Some(error) if error == BasicError::MISSING_OPERAND => self.fail(OPERAND),
            Some(_) => self.fail(ParseErrorKind::Illegal("an operand")),
            None => {}
        }
        if builtin.get_trailing_comma() == TrailingComma::Accepted {
            self.eat(TokenKind::Comma);
        }
        let call =
            BuiltinCall { row, actuals: attempt.actuals.into_bump_slice(), alternative: None };
        RowMatch { call, end: self.at, failure: self.failure.take() }
    }

    fn reject_trailing_text(&mut self, call: &BuiltinCall) {
        let is_comma = |index: usize| self.tokens[index].kind == TokenKind::Comma;
        let has_comma = is_comma(self.at - 1) || is_comma(self.at);
        let length =
            self.tokens[self.at..].iter().take_while(|it| !ends_statement(it.kind)).count();
        let builtin = call.row.builtin;
        match builtin.get_trailing_text(call.actuals.len(), has_comma) {
            // These read a list of any length, and count it afterwards.
            TrailingText::IllegalFunctionCall
                if is_comma(self.at + length - 1)
                    && builtin.get_trailing_comma() == TrailingComma::MissingOperand =>
            {
                self.at += length;
                self.fail(OPERAND);
            }
            TrailingText::SyntaxErrorAfterwards => self.fail_after(END),
            TrailingText::SyntaxError => self.fail(END),
            TrailingText::IllegalFunctionCall => {
                self.fail(ParseErrorKind::Illegal("the end of the statement"))
            }
            TrailingText::UndefinedLine => self.fail(ParseErrorKind::NoLine),
        }
    }

    fn match_pieces(
        &mut self,
        builtin: &Builtin,
        pieces: &'static [Piece],
        attempt: &mut Attempt<'a>,
    ) {
        // The token index and the piece index of the last optional comma that was present.
        let (mut after_comma, mut is_list_closed) = (None, false);
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Comma if pieces[index..].iter().any(|it| matches!(it, Piece::Value(_))) => {
                    self.expect(TokenKind::Comma, ",");
                }
                Piece::Comma if self.eat(TokenKind::Comma) => after_comma = Some((self.at, index)),
                Piece::Comma => is_list_closed = true,
                Piece::Choice { .. } if is_list_closed => {}
                Piece::Choice { repeats, .. } => {
                    let is_orphan = *repeats && attempt.actuals.is_empty();
                    while !is_orphan && self.match_choice(builtin, piece, attempt) && *repeats {}
                }
                Piece::Value(slot) => {
                    let operand = self.parse_operand(builtin, slot);
                    attempt.actuals.push(Actual { slot, value: ActualValue::Expr(operand) });
                }
                Piece::Word("AS")
                    if builtin.name() == "FIELD" && self.peek() != Keyword::AS.into() =>
                {
                    self.fail(ParseErrorKind::Illegal("`AS`"));
                }
                Piece::Setting(slot, _) if builtin.is_later_addition(slot) => {
                    self.fail_at(self.at - 1, ParseErrorKind::Missing("("));
                }
                _ => self.sequence(std::slice::from_ref(piece), attempt),
            }
        }
        let is_open_ended = self.peek() == TokenKind::Comma
            && builtin.get_trailing_text(attempt.actuals.len(), true)
                == TrailingText::IllegalFunctionCall;
        let is_dangling = |&(position, _): &_| position == self.at && !is_open_ended;
        if let Some((_, index)) = after_comma.filter(is_dangling) {
            self.reject_trailing_comma(builtin, pieces.get(index + 1));
        }
    }

    /// `omitted` is the piece that should have followed the comma.
    fn reject_trailing_comma(&mut self, builtin: &Builtin, omitted: Option<&'static Piece>) {
        let words = match omitted {
            Some(Piece::Choice { text, branches, .. }) => {
                matches!(branches[0][..], [Piece::Word(_), ..]).then_some(*text)
            }
            _ => None,
        };
        match builtin.get_trailing_comma() {
            TrailingComma::Accepted => {}
            TrailingComma::IllegalFunctionCall => self.fail(ParseErrorKind::Illegal("an operand")),
            TrailingComma::SyntaxError => self.fail(ParseErrorKind::Expected("a number")),
            TrailingComma::MissingOperand => {
                self.fail(words.map_or(OPERAND, ParseErrorKind::OneOf))
            }
        }
    }

    fn parse_operand(&mut self, builtin: &Builtin, slot: &Slot) -> Expr<'a> {
        if builtin.is_later_addition(slot) {
            self.fail(END);
        } else if builtin.takes_variable(slot) {
            return self.variable();
        } else if self.at_end() && builtin.get_trailing_comma() == TrailingComma::SyntaxError {
            self.fail(ParseErrorKind::Expected("a number"));
        }
        self.expression()
    }

    /// Takes the first branch of `choice` that matches, or that has begun to read an operand.
    /// Returns whether one was taken.
    fn match_choice(
        &mut self,
        builtin: &Builtin,
        choice: &'static Piece,
        attempt: &mut Attempt<'a>,
    ) -> bool {
        use TokenKind::{Close, Comma, Semicolon};
        let (Piece::Choice { text, branches, optional, .. }, None) = (choice, self.failure) else {
            return false;
        };
        let (start, actual_count) = (self.at, attempt.actuals.len());
        let is_omitted = self.at_end()
            || matches!(self.peek(), Close | Comma | Semicolon | TokenKind::Keyword(Keyword::TO));
        for (index, branch) in branches.iter().enumerate() {
            self.match_pieces(builtin, branch, attempt);
            // Only an expression, which is parsed whatever it starts with, can fail so.
            let is_bad_operand = !is_omitted
                && self.failure.is_some_and(|failure| {
                    [OPERAND, ParseErrorKind::ExpectedName("an expression")]
                        .contains(&failure.problem)
                });
            let is_last = index + 1 == branches.len();
            if self.failure.is_none() || is_last && self.at > start || is_bad_operand {
                return true;
            }
            attempt.actuals.truncate(actual_count);
            (self.at, self.failure) = (start, None);
        }
        if !optional {
            self.fail(ParseErrorKind::OneOf(text));
        }
        false
    }

    /// Only some functions take `#` before a file number. VARPTR of a file is marked as a value.
    pub(super) fn interpreted_argument(&mut self, function: Keyword) -> Expr<'a> {
        let start = self.at;
        let previous = self.tokens[start - 1];
        if self.text_of(previous) == "[" {
            self.fail_at(start - 1, ParseErrorKind::Missing("("));
        }
        let has_hash = self.peek() == TokenKind::Hash;
        match (function.text(), previous.kind == TokenKind::Comma) {
            ("IOCTL$", false) | ("INPUT$", true) if has_hash => self.at += 1,
            ("VARPTR", false) if has_hash => {
                self.at += 1;
                let kind = ExprKind::ByValue(self.boxed_expression());
                return Expr { kind, span: self.span_from(start) };
            }
            ("VARPTR" | "VARPTR$", false) => return self.variable(),
            _ => {}
        }
        self.expression()
    }
}
