//! QB64's constants, its short-circuit operators, and the words that its lexer leaves as names.

use bumpalo::collections::Vec as ArenaVec;

use super::expression::Precedence;
use super::{Keyword, Parser, TokenKind, ends_statement};
use crate::builtins::{self, Role};
use crate::syntax::ast::{Expr, ExprKind, Scalar, Word};
use crate::syntax::constants::{self, ConstantValue};

/// These keywords are newer than `$NOPREFIX`, so a program that has it may use them as names.
const ALWAYS_PREFIXED: [&str; 15] = [
    "_ARRAYCOPY",
    "_CAST",
    "_CLAMP",
    "_DYNAMIC",
    "_FILEDATETIME$",
    "_FILELEN",
    "_GETATTR",
    "_GL",
    "_IIF",
    "_MAX",
    "_MIN",
    "_RETAIN",
    "_STATIC",
    "_UPTIME",
    "_WAVE",
];

/// How far before its AS the keyword of an OPEN is looked for, which bounds the cost of a long line.
const MAX_OPEN_TOKENS: usize = 256;

/// Whether `name` is one of OpenGL's several hundred functions and constants.
pub fn is_opengl_name(name: &str) -> bool {
    name.get(..3).map(Word) == Some(Word("_GL"))
}

impl<'a> Parser<'a> {
    /// Makes keywords of the line's OpenGL names, and after `$NOPREFIX` of those that lack their `_`.
    /// Makes names of the keywords that QB64 does not reserve where they stand.
    pub(super) fn resolve_qb64_words(&mut self) {
        let mut previous = if self.is_expression { TokenKind::Open } else { TokenKind::Newline };
        for index in 0..self.tokens.len() {
            let (kind, text) = (self.tokens[index].kind, self.text_of(self.tokens[index]));
            let starts_statement = ends_statement(previous)
                || matches!(previous, TokenKind::Number | TokenKind::Keyword(Keyword::THEN));
            self.tokens[index].kind = match kind {
                TokenKind::Keyword(Keyword::_GL) if previous == Keyword::SUB.into() => {
                    TokenKind::Name
                }
                TokenKind::Keyword(keyword)
                    if self.is_used_as_name(keyword, index, starts_statement) =>
                {
                    TokenKind::Name
                }
                TokenKind::Name if is_opengl_name(text) => Keyword::_GL.into(),
                _ if !self.omits_prefixes || previous == TokenKind::Dot => kind,
                TokenKind::Name => find_prefixed_keyword(text).map_or(kind, Into::into),
                // WIDTH and EXIT are statements, and `_WIDTH` and `_EXIT` are functions.
                TokenKind::Keyword(_) if !starts_statement => {
                    find_prefixed_keyword(text).map_or(kind, Into::into)
                }
                _ => kind,
            };
            previous = kind;
        }
        self.unwrap_builtin_calls();
    }

    /// A TYPE may have the name of any built-in, a SUB that of a function, and a variable WIDTH.
    fn is_used_as_name(&mut self, keyword: Keyword, index: usize, starts_statement: bool) -> bool {
        let previous = index.checked_sub(1).map(|previous| self.tokens[previous].kind);
        // A parameter of a C function, which no statement names.
        let head = self.tokens[0].kind.keyword();
        if matches!(head, Some(Keyword::DECLARE | Keyword::FUNCTION | Keyword::SUB))
            && self.tokens[index + 1].kind == Keyword::AS.into()
            && matches!(
                previous,
                Some(TokenKind::Open | TokenKind::Comma | TokenKind::Keyword(Keyword::BYVAL))
            )
        {
            return !keyword.has_underscore();
        }
        if keyword.has_underscore() || keyword.is_grammar() {
            return false;
        }
        let dialect = self.config.dialect;
        let has_role = |role| {
            builtins::starting_with(keyword).any(|row| row.role == role && row.is_in(dialect))
        };
        let earlier = &self.tokens[..index];
        match previous.and_then(TokenKind::keyword) {
            Some(Keyword::TYPE) => return true,
            Some(Keyword::AS) => {
                let statement = earlier.iter().rev().take_while(|it| !ends_statement(it.kind));
                let mut keywords =
                    statement.take(MAX_OPEN_TOKENS).filter_map(|it| it.kind.keyword());
                return !keywords.any(Keyword::has_file_as);
            }
            Some(Keyword::SUB | Keyword::CALL) => return !has_role(Role::Statement),
            _ => {}
        }
        if has_role(Role::Function) {
            // The call of a SUB that has a function's name.
            return starts_statement
                && (previous != Some(TokenKind::Number) || index == 1)
                && !has_role(Role::Statement)
                && !self.is_assigned_at(index);
        }
        keyword.text() == "WIDTH"
            && !self.omits_prefixes
            && (!starts_statement || self.is_assigned_at(index))
    }

    fn is_assigned_at(&mut self, index: usize) -> bool {
        let at = std::mem::replace(&mut self.at, index);
        let is_assigned = self.at_assignment();
        self.at = at;
        is_assigned
    }

    /// Makes `CALL statement(arguments)` into `statement arguments`.
    fn unwrap_builtin_calls(&mut self) {
        if !self.tokens.iter().any(|token| token.kind == Keyword::CALL.into()) {
            return;
        }
        let mut tokens = Vec::with_capacity(self.tokens.len());
        for statement in self.tokens.split_inclusive(|token| ends_statement(token.kind)) {
            let call = statement.iter().position(|token| token.kind == Keyword::CALL.into());
            let (before, rest) = statement.split_at(call.unwrap_or_default());
            tokens.extend(before);
            match rest {
                [_, name, open, arguments @ .., close, end]
                    if call.is_some()
                        && name.kind.keyword().is_some()
                        && (open.kind, close.kind) == (TokenKind::Open, TokenKind::Close) =>
                {
                    tokens.extend([name].into_iter().chain(arguments).chain([end]));
                }
                [_, name, end] if call.is_some() && name.kind.keyword().is_some() => {
                    tokens.extend([name, end]);
                }
                _ => tokens.extend(rest),
            }
        }
        self.tokens = tokens;
    }

    /// Takes a built-in constant, and gives its literal.
    pub(super) fn constant(&mut self) -> Option<Expr<'a>> {
        let token = self.tokens[self.at];
        if !self.at_reserved_name() || !Keyword::_BIT.is_in(self.config.dialect) {
            return None;
        }
        let (name, _) = Scalar::split(self.text_of(token));
        let (value, span) = (constants::find_constant(name)?, self.span_of(token));
        self.at += 1;
        let make_number = |literal| Expr { kind: ExprKind::Number(literal), span };
        let kind = match value {
            ConstantValue::String(text) => ExprKind::String(text),
            ConstantValue::Number(literal) => match literal.strip_prefix('-') {
                Some(magnitude) => ExprKind::Negate(self.alloc(make_number(magnitude))),
                None => ExprKind::Number(literal),
            },
        };
        Some(Expr { kind, span })
    }

    /// `first [{_ANDALSO|_ORELSE} operand]...`, which are the loosest operators.
    pub(super) fn short_circuit(&mut self, first: Expr<'a>) -> Expr<'a> {
        let next_operand = |p: &mut Self| p.tighter_than(Precedence::ShortCircuit);
        let first = self.logical_chain(Keyword::_ANDALSO, first, next_operand);
        self.logical_chain(Keyword::_ORELSE, first, |p| {
            let first = next_operand(p);
            p.logical_chain(Keyword::_ANDALSO, first, next_operand)
        })
    }

    /// `first [operator operand]...`, as a call of `operator`.
    fn logical_chain(
        &mut self,
        operator: Keyword,
        first: Expr<'a>,
        operand: impl Fn(&mut Self) -> Expr<'a>,
    ) -> Expr<'a> {
        if self.peek() != operator.into() {
            return first;
        }
        let (mut operands, mut span) = (ArenaVec::new_in(self.arena), first.span);
        operands.push(first);
        while self.eat(operator) {
            let next = operand(self);
            span = span.to(next.span);
            operands.push(next);
        }
        // The checker makes a balanced tree of the operands.
        self.height += 2 * operands.len().ilog2() as usize + 2;
        Expr { kind: ExprKind::Builtin(operator, operands.into_bump_slice()), span }
    }
}

/// The keyword `_word`, unless it only occurs inside statements, where `word` is matched as it is.
fn find_prefixed_keyword(word: &str) -> Option<Keyword> {
    let keyword = Keyword::find(&format!("_{word}"))?;
    let is_reserved = keyword.is_grammar() || builtins::starting_with(keyword).next().is_some();
    (is_reserved && !ALWAYS_PREFIXED.contains(&keyword.text())).then_some(keyword)
}
