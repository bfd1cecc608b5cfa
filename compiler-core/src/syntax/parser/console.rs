//! PRINT, INPUT and their kin, whose punctuation has meanings of its own.

use bumpalo::collections::Vec as ArenaVec;

use super::{Keyword, OPERAND, ParseErrorKind, Parser, TokenKind};
use crate::dialect::Platform;
use crate::syntax::ast::{Expr, Input, Print, PrintItem, StmtKind};

impl<'a> Parser<'a> {
    /// `{PRINT|LPRINT|WRITE} [#file,] [item]...`; items need no separator between them.
    pub(super) fn print(&mut self, keyword: Keyword) -> StmtKind<'a> {
        let file = if keyword == Keyword::LPRINT { None } else { self.file_number() };
        if keyword == Keyword::WRITE && self.config.is_interpreted() {
            return self.interpreted_write(file);
        }
        let mut items = ArenaVec::new_in(self.arena);
        while !self.at_end() {
            items.push(match () {
                _ if self.eat(TokenKind::Comma) => PrintItem::Comma,
                _ if self.eat(TokenKind::Semicolon) => PrintItem::Semicolon,
                _ if keyword == Keyword::WRITE => PrintItem::Value(self.expression()),
                _ if self.eat(Keyword::TAB) => PrintItem::Tab(self.enclosed()),
                _ if self.eat(Keyword::SPC) => PrintItem::Spaces(self.enclosed()),
                _ if self.eat(TokenKind::At) => PrintItem::At(self.position()),
                _ if self.eat(Keyword::USING) => PrintItem::Using(self.format()),
                _ => PrintItem::Value(self.expression()),
            });
        }
        StmtKind::Print(self.alloc(Print { keyword, file, items: items.into_bump_slice() }))
    }

    /// `[value [{,|;} value]...]`
    fn interpreted_write(&mut self, file: Option<Expr<'a>>) -> StmtKind<'a> {
        let mut items = ArenaVec::new_in(self.arena);
        let mut is_due = !self.at_end();
        while is_due {
            items.push(PrintItem::Value(self.expression()));
            is_due = self.eat(TokenKind::Comma) || self.eat(TokenKind::Semicolon);
            if !is_due && !self.at_end() {
                self.fail(ParseErrorKind::Missing(","));
                is_due = true;
            }
        }
        let items = items.into_bump_slice();
        StmtKind::Print(self.alloc(Print { keyword: Keyword::WRITE, file, items }))
    }

    /// `[#file,]`
    fn file_number(&mut self) -> Option<Expr<'a>> {
        let file = self.eat(TokenKind::Hash).then(|| self.expression())?;
        if !self.at_end() || self.is_strict_about_print() {
            self.expect(TokenKind::Comma, ",");
        }
        Some(file)
    }

    /// `position [,]`
    fn position(&mut self) -> Expr<'a> {
        let position = self.expression();
        self.eat(TokenKind::Comma);
        position
    }

    /// `(expression)`
    fn enclosed(&mut self) -> Expr<'a> {
        self.expect(TokenKind::Open, "(");
        let inner = self.expression();
        self.expect(TokenKind::Close, ")");
        inner
    }

    /// `format;`
    fn format(&mut self) -> Expr<'a> {
        let format = self.expression();
        if self.is_strict_about_print() || !self.eat(TokenKind::Comma) {
            self.expect(TokenKind::Semicolon, ";");
        }
        if self.is_strict_about_print() && self.at_end() {
            self.fail(OPERAND);
        }
        format
    }

    /// GW-BASIC needs the comma after a file number, and a semicolon and a value after a format.
    fn is_strict_about_print(&self) -> bool {
        self.config.is_interpreted() && self.config.platform == Platform::IbmPc
    }

    /// `[LINE] INPUT {#file,|[;] ["prompt" {;|,}]} variable [, variable]...`
    pub(super) fn input(&mut self, whole_line: bool) -> StmtKind<'a> {
        self.at += usize::from(whole_line);
        let file = self.file_number();
        let stay = file.is_none() && self.eat(TokenKind::Semicolon);
        let prompt = (file.is_none() && self.peek() == TokenKind::String).then(|| self.string());
        let question_mark = prompt.is_none() || !self.eat(TokenKind::Comma);
        if prompt.is_some() && question_mark && !self.eat(TokenKind::Semicolon) {
            self.fail(if self.peek() == TokenKind::Plus {
                ParseErrorKind::Other(COMPUTED_PROMPT, PRINT_FIRST)
            } else {
                ParseErrorKind::Expected("`;` or `,` after the prompt")
            });
        }
        let targets = if whole_line {
            let target = self.variable();
            std::slice::from_ref(self.alloc(target))
        } else {
            self.list(Self::variable)
        };
        if file.is_none() && self.peek() == TokenKind::Semicolon {
            self.fail(ParseErrorKind::Other(COMPUTED_PROMPT, PRINT_FIRST));
        }
        StmtKind::Input(self.alloc(Input {
            whole_line,
            file,
            stay,
            prompt,
            question_mark,
            targets,
        }))
    }
}

const COMPUTED_PROMPT: &str = "a prompt is one string in quotes";
const PRINT_FIRST: &str = "to compute a prompt, PRINT it first, with a semicolon at the end";
