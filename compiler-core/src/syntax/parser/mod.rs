//! The parser: any text gives a list of statements.
//!
//! It works a line at a time. After the first error in a statement every token reads as the end
//! of the line, so the rules need no error paths: they finish with what they have, and parsing
//! goes on at the next colon.

mod builtin;
mod console;
mod control;
mod declaration;
mod directive;
mod expression;
mod interpreted;
mod interpreted_builtin;
mod library;
mod line;
mod metacommand;
mod qb64;
mod type_name;

use std::cell::OnceCell;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
pub use control::line_number;
pub use directive::{DIRECTIVES, is_known_directive};
pub use metacommand::metacommands;
pub use qb64::is_opengl_name;

use super::ast::{Expr, Link, Name, Scalar, Stmt, StmtKind, Word};
use super::parse_error::{END, OPERAND, ParseError, ParseErrorKind, STATEMENT};
use super::{Keyword, Lexer, Token, TokenKind, lex};
use crate::builtins::Builtin;
use crate::dialect::{Dialect, DialectConfig};
use crate::source::{FileId, Position, Span};

/// The statements are in the order of the text.
pub fn parse<'a>(file: FileId, text: &'a str, arena: &'a Bump, dialect: Dialect) -> Vec<Stmt<'a>> {
    parse_noting(file, text, arena, dialect).statements
}

/// As [`parse`], for a file that is included after `$NOPREFIX`.
pub fn parse_without_prefixes<'a>(
    file: FileId,
    text: &'a str,
    arena: &'a Bump,
    dialect: Dialect,
) -> Vec<Stmt<'a>> {
    Parser { omits_prefixes: true, ..Parser::new(file, text, arena, dialect) }
        .parse_file()
        .statements
}

pub struct Parsed<'a> {
    pub statements: Vec<Stmt<'a>>,
    /// An interpreter reads without complaint something that QuickBASIC reads otherwise.
    pub has_quickbasic_words: bool,
}

pub fn parse_noting<'a>(
    file: FileId,
    text: &'a str,
    arena: &'a Bump,
    dialect: Dialect,
) -> Parsed<'a> {
    Parser::new(file, text, arena, dialect).parse_file()
}

/// A text that is one expression.
pub fn parse_expression<'a>(
    file: FileId,
    text: &'a str,
    arena: &'a Bump,
    dialect: Dialect,
) -> (Expr<'a>, Option<ParseError<'a>>) {
    let mut parser = Parser::new(file, text, arena, dialect);
    parser.is_expression = true;
    parser.lexer.start_in_expression();
    parser.read_line();
    let expression = parser.expression();
    if parser.peek() != TokenKind::Newline {
        parser.fail(ParseErrorKind::Expected("the end of the expression"));
    }
    (expression, parser.failure.map(|failure| parser.make_error(failure)))
}

struct Parser<'a> {
    file: FileId,
    text: &'a str,
    arena: &'a Bump,
    config: &'static DialectConfig,
    lexer: Lexer<'a>,
    /// Of this line and those joined to it, without spaces. The last is a `Newline`.
    tokens: Vec<Token>,
    comment: Option<Token>,
    at: usize,
    /// The first token of the statement.
    start: usize,
    failure: Option<Failure>,
    /// How many expressions are open, and how deep a tree the last one will be.
    nesting: usize,
    height: usize,
    /// Of the expressions that are open, innermost last.
    links: Vec<Link<'a>>,
    /// For each that is open, whether it has had its ELSE.
    one_line_ifs: Vec<bool>,
    /// The last offset whose position was asked for.
    located: (usize, Position),
    next_line: (usize, Position),
    statements: Vec<Stmt<'a>>,
    /// The text is one expression, so its first token starts no statement.
    is_expression: bool,
    /// A DECLARE LIBRARY block is open.
    is_in_library: bool,
    has_quickbasic_words: bool,
    /// After `$NOPREFIX`, QB64's keywords need no `_`.
    omits_prefixes: bool,
    /// For LIST: the file's line numbers in order, and the text of each line.
    listed: OnceCell<(&'a [u32], &'a [&'a str])>,
    /// What all the LISTs so far cost, in bytes.
    listed_size: usize,
}

#[derive(Clone, Copy)]
struct Failure {
    at: usize,
    problem: ParseErrorKind,
    usage: Option<&'static Builtin>,
    /// It comes after a whole statement.
    is_trailing: bool,
}

pub(super) fn ends_statement(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Newline | TokenKind::Colon | TokenKind::Keyword(Keyword::ELSE))
}

impl<'a> Parser<'a> {
    fn new(file: FileId, text: &'a str, arena: &'a Bump, dialect: Dialect) -> Self {
        Self {
            file,
            text,
            arena,
            config: dialect.config(),
            lexer: lex(text, dialect),
            tokens: Vec::new(),
            comment: None,
            at: 0,
            start: 0,
            failure: None,
            nesting: 0,
            height: 0,
            links: Vec::new(),
            one_line_ifs: Vec::new(),
            located: (0, Position { line: 1, column: 1 }),
            next_line: (0, Position { line: 1, column: 1 }),
            statements: Vec::new(),
            has_quickbasic_words: false,
            is_expression: false,
            is_in_library: false,
            omits_prefixes: false,
            listed: OnceCell::new(),
            listed_size: 0,
        }
    }

    fn parse_file(mut self) -> Parsed<'a> {
        self.statements.reserve(self.text.len() / 12);
        while self.read_line() {
            self.line();
        }
        let has_quickbasic_words = self.has_quickbasic_words || self.lexer.saw_quickbasic_word;
        Parsed { statements: self.statements, has_quickbasic_words }
    }

    fn read_line(&mut self) -> bool {
        self.tokens.clear();
        (self.at, self.comment) = (0, None);
        self.located = self.next_line;
        let (mut joined, mut any) = (false, false);
        while let Some(token) = self.lexer.next_past_spaces() {
            any = true;
            match token.kind {
                TokenKind::Space => {}
                TokenKind::Continuation => joined = true,
                TokenKind::Newline => {
                    self.next_line.0 = token.end as usize;
                    self.next_line.1.line += 1;
                    if !std::mem::take(&mut joined) {
                        break;
                    }
                }
                TokenKind::Comment | TokenKind::Metacommand => self.comment = Some(token),
                _ => self.tokens.push(token),
            }
        }
        let end = self.tokens.last().map_or(0, |last| last.end);
        self.tokens.push(Token { kind: TokenKind::Newline, start: end, end });
        if self.config.syntax.has_directives {
            self.resolve_qb64_words();
        }
        any
    }

    fn peek(&self) -> TokenKind {
        if self.failure.is_some() { TokenKind::Newline } else { self.tokens[self.at].kind }
    }

    fn peek_at(&self, ahead: usize) -> TokenKind {
        self.tokens.get(self.at + ahead).map_or(TokenKind::Newline, |token| token.kind)
    }

    fn peek_keyword(&self) -> Option<Keyword> {
        self.peek().keyword()
    }

    /// The keyword that the statement starts with.
    fn first_keyword(&self) -> Option<Keyword> {
        self.tokens[self.start].kind.keyword()
    }

    fn at_end(&self) -> bool {
        ends_statement(self.peek())
    }

    fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.range()]
    }

    fn span_of(&self, token: Token) -> Span {
        Span { file: self.file, start: token.start, end: token.end }
    }

    /// From a token to the last that was taken.
    fn span_from(&self, first: usize) -> Span {
        let start = self.tokens[first].start;
        let end = if self.at > first { self.tokens[self.at - 1].end } else { start };
        Span { file: self.file, start, end }
    }

    /// Takes the token that was peeked at, which is not the end of the line.
    fn bump(&mut self) -> Token {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    fn bump_if(&mut self, found: bool) -> bool {
        if found {
            self.at += 1;
        }
        found
    }

    fn eat(&mut self, kind: impl Into<TokenKind>) -> bool {
        self.bump_if(self.peek() == kind.into())
    }

    /// Takes a word, reserved or not.
    fn eat_word(&mut self, word: &str) -> bool {
        let is_ahead = |word: &str| match self.peek() {
            TokenKind::Keyword(keyword) => keyword.text() == word,
            TokenKind::Name => self.text_of(self.tokens[self.at]).eq_ignore_ascii_case(word),
            _ => false,
        };
        self.bump_if(
            is_ahead(word) || self.omits_prefixes && is_ahead(word.trim_start_matches('_')),
        )
    }

    fn expect(&mut self, kind: TokenKind, spelling: &'static str) {
        if !self.eat(kind) {
            self.fail(ParseErrorKind::Missing(spelling));
        }
    }

    fn expect_keyword(&mut self, keyword: Keyword) {
        if !self.eat(keyword) && !self.eat_word(keyword.text()) {
            self.fail(ParseErrorKind::Missing(keyword.text()));
        }
    }

    fn expect_end(&mut self) {
        if !self.at_end() {
            self.fail(END);
        }
    }

    fn skip_statement(&mut self) {
        while !self.at_end() {
            self.at += 1;
        }
    }

    fn fail(&mut self, problem: ParseErrorKind) {
        self.fail_at(self.at, problem);
    }

    fn fail_at(&mut self, at: usize, problem: ParseErrorKind) {
        self.failure.get_or_insert(Failure { at, problem, usage: None, is_trailing: false });
    }

    fn fail_after(&mut self, problem: ParseErrorKind) {
        self.failure.get_or_insert(Failure {
            at: self.at,
            problem,
            usage: None,
            is_trailing: true,
        });
    }

    fn alloc<T: Copy>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    /// `item [, item]...`
    fn list<T: Copy>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> &'a [T] {
        let first = item(self);
        if self.peek() != TokenKind::Comma {
            return std::slice::from_ref(self.alloc(first));
        }
        let mut items = ArenaVec::with_capacity_in(4, self.arena);
        items.push(first);
        while self.eat(TokenKind::Comma) {
            items.push(item(self));
        }
        items.into_bump_slice()
    }

    /// A list whose later items are kept though one is broken, so that their names are known.
    fn independent_list<T: Copy>(&mut self, item: impl Fn(&mut Self) -> T) -> &'a [T] {
        let mut first_failure = self.failure;
        let items = self.list(|p| {
            let (start, parsed) = (p.at, item(p));
            if let Some(failure) = p.failure.take() {
                first_failure.get_or_insert(failure);
                p.at = start;
                p.skip_item();
            }
            parsed
        });
        self.failure = first_failure;
        items
    }

    fn skip_item(&mut self) {
        let mut depth = 0_usize;
        while !self.at_end() && (depth > 0 || self.peek() != TokenKind::Comma) {
            match self.bump().kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// `[( [item [, item]...] )]`
    fn parenthesized<T: Copy>(&mut self, item: impl FnMut(&mut Self) -> T) -> Option<&'a [T]> {
        self.eat(TokenKind::Open).then(|| {
            let items = if self.peek() == TokenKind::Close { &[] } else { self.list(item) };
            self.expect(TokenKind::Close, ")");
            items
        })
    }

    fn name(&mut self, what: &'static str) -> Name<'a> {
        if self.peek() != TokenKind::Name || self.at_reserved_name() {
            return self.missing_name(what);
        }
        let name = self.take_name();
        let is_prefix = name.word == Word("FN") && self.config.syntax.reserves_fn_prefix;
        if !is_prefix || name.suffix.is_some() || self.peek() != TokenKind::Name {
            return name;
        }
        let rest = self.take_name();
        let word = Word(self.arena.alloc_str(&format!("FN{}", rest.word.0)));
        Name { word, span: name.span.to(rest.span), ..rest }
    }

    /// Whether the next word starts with an underscore that makes it QB64's own.
    fn at_reserved_name(&self) -> bool {
        let text = self.text_of(self.tokens[self.at]);
        let is_own = |text: &str| text.starts_with("__") || Word(text) == Word("_GL");
        text.starts_with('_') && !(self.config.syntax.has_underscore_names && is_own(text))
    }

    fn take_name(&mut self) -> Name<'a> {
        let token = self.bump();
        let (bare, suffix) = Scalar::split(self.text_of(token));
        let span = Span { end: token.start + bare.len() as u32, ..self.span_of(token) };
        Name { word: Word(bare), suffix, span }
    }

    fn missing_name(&mut self, what: &'static str) -> Name<'a> {
        self.fail(ParseErrorKind::ExpectedName(what));
        Name { word: Word(""), suffix: None, span: self.span_from(self.at) }
    }

    /// Ends a statement, or one of the parts that a statement is given to the checker in.
    fn push(&mut self, kind: StmtKind<'a>) {
        let parse_error = self.failure.take().map(|failure| {
            self.skip_statement();
            self.alloc(self.make_error(failure))
        });
        let span = self.span_from(self.start);
        self.push_at(kind, span, parse_error);
    }

    fn push_at(&mut self, kind: StmtKind<'a>, span: Span, parse_error: Option<&'a ParseError<'a>>) {
        let position = self.locate(span.start as usize);
        self.statements.push(Stmt { kind, span, position, parse_error });
    }

    /// Counts on from the last statement of the line, so that a long line is walked only once.
    fn locate(&mut self, offset: usize) -> Position {
        let (from, position) = &mut self.located;
        for &byte in &self.text.as_bytes()[*from..offset.max(*from)] {
            match byte {
                b'\n' => *position = Position { line: position.line + 1, column: 1 },
                // The later bytes of a character.
                0x80..0xC0 => {}
                _ => position.column += 1,
            }
        }
        *from = offset.max(*from);
        *position
    }

    fn make_error(&self, failure: Failure) -> ParseError<'a> {
        let mut token = self.tokens[failure.at];
        let next = self.tokens.get(failure.at + 1).filter(|next| next.start == token.end);
        if let Some(next) = next
            && failure.at == self.start
            && matches!(self.text_of(token), "$" | "#")
            && self.text_of(*next).starts_with(char::is_alphabetic)
        {
            token.end = next.end;
        }
        let Failure { problem, usage, is_trailing, .. } = failure;
        let after = self.tokens[..failure.at].last().map_or(TokenKind::Newline, |it| it.kind);
        ParseError { usage, is_trailing, after, ..self.make_error_at(token, problem) }
    }

    fn make_error_at(&self, token: Token, problem: ParseErrorKind) -> ParseError<'a> {
        let (text, span) = (self.text_of(token), self.span_of(token));
        ParseError::new(problem, token.kind, text, span, self.config.dialect)
    }
}
