//! Expressions, by QuickBASIC's precedence.

use super::{Keyword, OPERAND, ParseErrorKind, Parser, TokenKind};
use crate::builtins::{self, Role, Row};
use crate::hir::{BinaryOp, Comparison};
use crate::syntax::ast::{
    Expr, ExprKind, Link, MAX_NESTED_OPERATORS, Name, Operation, Operator, Path,
};

/// These two keep every later walk of an expression well within a small stack.
const MAX_NESTING: usize = 100;
const MAX_HEIGHT: usize = 200;

/// What an exponent with no digits ends in.
const EXPONENT_MARKS: [char; 8] = ['D', 'E', 'F', 'd', 'e', 'f', '+', '-'];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Any,
    ShortCircuit,
    Imp,
    Eqv,
    Xor,
    Or,
    And,
    Comparison,
    Sum,
    Modulo,
    IntegerDivision,
    Product,
    Power,
}

pub(super) fn comparison(kind: TokenKind) -> Option<Comparison> {
    Some(match kind {
        TokenKind::Equal => Comparison::Equal,
        TokenKind::NotEqual => Comparison::NotEqual,
        TokenKind::Less => Comparison::Less,
        TokenKind::LessOrEqual => Comparison::LessOrEqual,
        TokenKind::Greater => Comparison::Greater,
        TokenKind::GreaterOrEqual => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

fn operator(kind: TokenKind) -> Option<(Operator, Precedence)> {
    let (op, precedence) = match kind {
        TokenKind::Caret => (BinaryOp::Power, Precedence::Power),
        TokenKind::Star => (BinaryOp::Multiply, Precedence::Product),
        TokenKind::Slash => (BinaryOp::Divide, Precedence::Product),
        TokenKind::Backslash => (BinaryOp::IntegerDivide, Precedence::IntegerDivision),
        TokenKind::Keyword(Keyword::MOD) => (BinaryOp::Modulo, Precedence::Modulo),
        TokenKind::Plus => (BinaryOp::Add, Precedence::Sum),
        TokenKind::Minus => (BinaryOp::Subtract, Precedence::Sum),
        TokenKind::Keyword(Keyword::AND) => (BinaryOp::And, Precedence::And),
        TokenKind::Keyword(Keyword::OR) => (BinaryOp::Or, Precedence::Or),
        TokenKind::Keyword(Keyword::XOR) => (BinaryOp::Xor, Precedence::Xor),
        TokenKind::Keyword(Keyword::EQV) => (BinaryOp::Eqv, Precedence::Eqv),
        TokenKind::Keyword(Keyword::IMP) => (BinaryOp::Imp, Precedence::Imp),
        _ => return Some((Operator::Compare(comparison(kind)?), Precedence::Comparison)),
    };
    Some((Operator::Binary(op), precedence))
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Expr<'a> {
        self.tighter_than(Precedence::Any)
    }

    pub(super) fn boxed_expression(&mut self) -> &'a Expr<'a> {
        let expression = self.expression();
        self.alloc(expression)
    }

    /// An expression that an `=` follows.
    pub(super) fn left_side(&mut self) -> Expr<'a> {
        if self.at_end() {
            self.fail(ParseErrorKind::Expected("a variable"));
        }
        self.tighter_than(Precedence::Comparison)
    }

    pub(super) fn tighter_than(&mut self, floor: Precedence) -> Expr<'a> {
        let first = self.operation(floor);
        let continues = matches!(self.peek_keyword(), Some(Keyword::_ANDALSO | Keyword::_ORELSE));
        if !continues || floor != Precedence::Any {
            return first;
        }
        self.nesting += 1;
        let chain = self.short_circuit(first);
        self.nesting -= 1;
        chain
    }

    #[inline(always)]
    fn operation(&mut self, floor: Precedence) -> Expr<'a> {
        let start = self.at;
        let siblings = if self.nesting == 0 { 0 } else { self.height };
        (self.nesting, self.height) = (self.nesting + 1, 0);
        if self.nesting > MAX_NESTING {
            self.fail(ParseErrorKind::TooComplex);
        }
        let mut first = self.operand();
        if self.peek() == TokenKind::Name {
            first = self.root(first);
        }
        let outer = self.links.len();
        while let Some((operator, precedence)) = operator(self.peek()).filter(|it| it.1 > floor) {
            self.at += 1;
            let span = self.span_from(self.at - 1);
            let operand = self.tighter_than(precedence);
            self.links.push(Link { operator, span, operand });
        }
        self.nesting -= 1;
        self.height =
            siblings.max(self.height + (self.links.len() - outer).clamp(1, MAX_NESTED_OPERATORS));
        if self.height > MAX_HEIGHT {
            self.fail_at(start, ParseErrorKind::TooComplex);
        }
        if self.links.len() == outer {
            return first;
        }
        let links = self.arena.alloc_slice_copy(&self.links[outer..]);
        self.links.truncate(outer);
        let kind = ExprKind::Operation(self.alloc(Operation { first, links }));
        Expr { kind, span: self.span_from(start) }
    }

    /// `radicand [ROOT degree]`, which QB64 has only in CONST, as `radicand ^ (1 / degree)`.
    fn root(&mut self, radicand: Expr<'a>) -> Expr<'a> {
        let is_allowed =
            self.config.syntax.has_directives && self.first_keyword() == Some(Keyword::CONST);
        if !is_allowed || !self.eat_word("ROOT") {
            return radicand;
        }
        let degree = self.tighter_than(Precedence::Power);
        let span = radicand.span.to(degree.span);
        let make_operation = |first, op, operand| {
            let link = self.alloc(Link { operator: Operator::Binary(op), span, operand });
            let operation = self.alloc(Operation { first, links: std::slice::from_ref(link) });
            Expr { kind: ExprKind::Operation(operation), span }
        };
        let one = Expr { kind: ExprKind::Number("1#"), span };
        make_operation(radicand, BinaryOp::Power, make_operation(one, BinaryOp::Divide, degree))
    }

    fn prefixed(&mut self, floor: Precedence) -> &'a Expr<'a> {
        self.at += 1;
        let operand = self.tighter_than(floor);
        self.alloc(operand)
    }

    fn operand(&mut self) -> Expr<'a> {
        let start = self.at;
        let kind = match self.peek() {
            TokenKind::Name => return self.constant().unwrap_or_else(|| self.variable()),
            TokenKind::Number => {
                let token = self.bump();
                ExprKind::Number(self.numeral(self.text_of(token)))
            }
            TokenKind::String => return self.string(),
            TokenKind::Minus => ExprKind::Negate(self.prefixed(Precedence::Product)),
            TokenKind::Plus => ExprKind::Group(self.prefixed(Precedence::Product)),
            TokenKind::Keyword(Keyword::NOT) => {
                let previous = self.tokens[..start].last_chunk().map(|pair| pair.map(|it| it.kind));
                let is_tight = self.config.syntax.has_tight_not_in_exponent
                    && previous == Some([TokenKind::Caret, TokenKind::Minus]);
                ExprKind::Not(self.prefixed(if is_tight {
                    Precedence::Product
                } else {
                    Precedence::And
                }))
            }
            TokenKind::Keyword(keyword @ Keyword::_NEGATE) => {
                ExprKind::Builtin(keyword, std::slice::from_ref(self.prefixed(Precedence::And)))
            }
            TokenKind::Open => {
                let inner = self.prefixed(Precedence::Any);
                self.expect(TokenKind::Close, ")");
                ExprKind::Group(inner)
            }
            TokenKind::Keyword(keyword) => self.function(keyword),
            _ => {
                self.fail(OPERAND);
                ExprKind::Missing
            }
        };
        Expr { kind, span: self.span_from(start) }
    }

    /// An interpreter's number may have blanks in it, and an exponent with no digits.
    fn numeral(&self, written: &'a str) -> &'a str {
        let may_be_cut = self.config.is_interpreted() || written.ends_with(EXPONENT_MARKS);
        if !may_be_cut || written.bytes().all(|byte| byte.is_ascii_digit()) {
            return written;
        }
        let plain = self.without_blanks(written);
        let is_cut = !plain.starts_with('&') && plain.ends_with(EXPONENT_MARKS);
        if is_cut { self.arena.alloc_str(&format!("{plain}0")) } else { plain }
    }

    pub(super) fn without_blanks(&self, number: &'a str) -> &'a str {
        if number.bytes().all(|byte| byte > b' ') {
            return number;
        }
        self.arena.alloc_str(&number.replace(|c| c <= ' ', ""))
    }

    pub(super) fn string(&mut self) -> Expr<'a> {
        Expr { kind: ExprKind::String(self.quoted()), span: self.span_from(self.at - 1) }
    }

    /// Takes a string, and gives what stands between its quotes.
    pub(super) fn quoted(&mut self) -> &'a str {
        let token = self.bump();
        let text = &self.text_of(token)[1..];
        let is_closed = text.bytes().rev().take_while(|&byte| byte == b'"').count() % 2 == 1;
        &text[..text.len() - usize::from(is_closed)]
    }

    pub(super) fn variable(&mut self) -> Expr<'a> {
        self.reference(false)
    }

    /// A name and its [`Self::path`].
    pub(super) fn reference(&mut self, stops_at_bounds: bool) -> Expr<'a> {
        let start = self.at;
        let name = self.name("a variable");
        let path = self.path(name, stops_at_bounds, 0);
        let kind = if name.word.0.is_empty() { ExprKind::Missing } else { ExprKind::Path(path) };
        Expr { kind, span: self.span_from(start) }
    }

    /// What follows `name` in `name [(arguments) [.field [(arguments)]]...]`, which is `depth` fields
    /// deep. With `stops_at_bounds`, the last parentheses are left.
    pub(super) fn path(
        &mut self,
        name: Name<'a>,
        stops_at_bounds: bool,
        depth: usize,
    ) -> &'a Path<'a> {
        let has_subscripts = match stops_at_bounds {
            true => self.at_member_subscripts(),
            false => depth == 0 || self.config.syntax.has_owning_records,
        };
        let subscripts = has_subscripts.then(|| self.parenthesized(Self::argument)).flatten();
        if depth > MAX_NESTING {
            self.fail(ParseErrorKind::TooComplex);
        }
        let field = self.bump_if(self.failure.is_none() && self.is_field_dot(0)).then(|| {
            let name = self.name("the name of a field");
            self.path(name, stops_at_bounds, depth + 1)
        });
        self.alloc(Path { name, subscripts, field })
    }

    /// Whether `(...).` is ahead.
    pub(super) fn at_member_subscripts(&self) -> bool {
        self.after_parentheses(0).is_some_and(|(after, _)| self.is_field_dot(after))
    }

    /// Whether the token `ahead` is the dot before a field. QB64 allows spaces around it.
    pub(super) fn is_field_dot(&self, ahead: usize) -> bool {
        match self.peek_at(ahead) {
            TokenKind::Number => {
                self.config.syntax.has_owning_records
                    && self.peek_at(ahead + 1) == TokenKind::Name
                    && self.text_of(self.tokens[self.at + ahead]) == "."
            }
            kind => kind == TokenKind::Dot,
        }
    }

    /// `[BYVAL|SEG] expression`
    pub(super) fn argument(&mut self) -> Expr<'a> {
        let start = self.at;
        if self.peek() == Keyword::BYVAL.into() {
            let kind = ExprKind::ByValue(self.prefixed(Precedence::Any));
            return Expr { kind, span: self.span_from(start) };
        }
        self.eat(Keyword::SEG);
        self.expression()
    }

    fn not_a_function(&self, keyword: Keyword) -> ParseErrorKind {
        let is_called = self.peek_at(1) == TokenKind::Open;
        match keyword {
            Keyword::INPUT if is_called => {
                ParseErrorKind::Other("INPUT is a statement", "write INPUT \"prompt\"; variable")
            }
            Keyword::RANDOM if is_called => {
                ParseErrorKind::Other("RANDOM is not a function", "did you mean `RND`?")
            }
            _ if keyword.is_connective() || self.text_of(self.tokens[self.at]) == "?" => OPERAND,
            _ => ParseErrorKind::ExpectedName("an expression"),
        }
    }

    /// `keyword [([#]argument [, [#]argument]...)]`
    fn function(&mut self, keyword: Keyword) -> ExprKind<'a> {
        let rows = builtins::rows(keyword).iter();
        let dialect = self.config.dialect;
        let is_function =
            |row: &&Row| row.builtin.role == Role::Function && row.builtin.is_in(dialect);
        let mut rows = rows.filter(is_function).peekable();
        if rows.peek().is_none() {
            self.fail(self.not_a_function(keyword));
            return ExprKind::Missing;
        }
        self.at += 1;
        if !rows.any(|row| row.form().arguments().next().is_some()) {
            match (self.peek(), self.peek_at(1)) {
                (TokenKind::Open, TokenKind::Close) if self.config.syntax.has_empty_arguments => {
                    self.at += 2;
                }
                (TokenKind::Open, TokenKind::Close) => self.fail(ParseErrorKind::Other(
                    "this function takes no arguments",
                    "leave the parentheses out",
                )),
                _ => {}
            }
            return ExprKind::Builtin(keyword, &[]);
        }
        let arguments = self.parenthesized(|p| {
            if p.config.is_interpreted() {
                return p.interpreted_argument(keyword);
            }
            if p.config.syntax.has_empty_arguments
                && matches!(p.peek(), TokenKind::Comma | TokenKind::Close)
            {
                return Expr { kind: ExprKind::Empty, span: p.span_of(p.tokens[p.at]) };
            }
            p.eat(TokenKind::Hash);
            p.type_argument().unwrap_or_else(|| p.expression())
        });
        ExprKind::Builtin(keyword, arguments.unwrap_or_default())
    }
}
