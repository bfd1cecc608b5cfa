//! The statements of the interpreted dialects only: CHAIN with its options, and editor commands.

use std::collections::BTreeMap;

use super::{Keyword, ParseErrorKind, Parser, STATEMENT, TokenKind};
use crate::builtins::{self, Role};
use crate::syntax::ast::{Block, Chain, Command, Function, Header, Lines, Parameter, StmtKind};
use crate::syntax::leading_number;

/// The Color Computer's graphics, whose words mean something else on a PC.
const PC_GRAPHICS: [&str; 9] =
    ["CIRCLE", "COLOR", "DRAW", "LINE", "PAINT", "PCOPY", "PRESET", "PSET", "SCREEN"];

/// Each LIST is compiled with its own copy of the text.
const MAX_LISTED_BYTES: usize = 1 << 20;

impl<'a> Parser<'a> {
    /// The parse function for the rest of a statement, where it differs from QuickBASIC's.
    pub(super) fn interpreted_rule(
        &self,
        keyword: Keyword,
    ) -> Option<fn(&mut Self) -> StmtKind<'a>> {
        Some(match keyword {
            Keyword::CHAIN => Self::chain,
            Keyword::LIST | Keyword::LLIST => Self::listing,
            // These look for the end of the statement before they act.
            Keyword::WEND => |p| {
                p.expect_end();
                StmtKind::Block(Block::Wend)
            },
            Keyword::END => |p| p.builtin(Keyword::END),
            Keyword::LOAD => Self::load,
            Keyword::NEW => |p| p.command(Command::New),
            Keyword::SAVE | Keyword::CSAVE => |p| p.skip_arguments(|_| Command::Save),
            Keyword::AUTO
            | Keyword::CLOAD
            | Keyword::CONT
            | Keyword::DEL
            | Keyword::DELETE
            | Keyword::EDIT
            | Keyword::MERGE
            | Keyword::RENUM => |p| p.skip_arguments(Command::Editing),
            _ if self.is_hardware(keyword) => |p| p.skip_arguments(Command::Hardware),
            _ => return None,
        })
    }

    fn is_hardware(&self, keyword: Keyword) -> bool {
        let second = self.peek_at(1);
        let is_drawing = match keyword {
            _ if !self.config.undelimited_keywords => false,
            Keyword::GET | Keyword::PUT => second == TokenKind::Open,
            _ => PC_GRAPHICS.contains(&keyword.text()) && second != Keyword::INPUT.into(),
        };
        let mut rows = builtins::starting_with(keyword).filter(|it| it.is_in(self.config.dialect));
        is_drawing || !keyword.is_grammar() && !rows.any(|row| row.role != Role::Procedure)
    }

    fn command(&mut self, command: Command<'a>) -> StmtKind<'a> {
        StmtKind::Command(self.alloc(command))
    }

    /// A command whose arguments are skipped, since they have no effect.
    fn skip_arguments(&mut self, command: fn(Keyword) -> Command<'a>) -> StmtKind<'a> {
        let Some(keyword) = self.first_keyword() else {
            return self.broken(STATEMENT);
        };
        self.skip_statement();
        self.command(command(keyword))
    }

    /// `= expression`, after the header of a DEF FN.
    pub(super) fn function_body(&mut self, header: Header<'a>) -> StmtKind<'a> {
        let is_array = |parameter: &Parameter| parameter.declared.bounds.is_some();
        if header.parameters.is_some_and(|list| list.is_empty() || list.iter().any(is_array)) {
            self.fail(ParseErrorKind::Other(
                "the parentheses of a DEF FN hold one or more plain variables",
                "write DEF FNA(X, Y) = expression, or DEF FNA = expression",
            ));
        }
        if self.failure.is_some() {
            return StmtKind::Broken;
        }
        self.expect(TokenKind::Equal, "=");
        let body = self.expression();
        self.expect_end();
        let parse_error = self.failure.take().map(|failure| self.alloc(self.make_error(failure)));
        self.skip_statement();
        StmtKind::Function(self.alloc(Function { header, body, parse_error }))
    }

    /// `LOAD file [, R]`
    fn load(&mut self) -> StmtKind<'a> {
        let file = self.expression();
        let run = self.eat(TokenKind::Comma);
        if run && !self.eat_word("R") {
            self.fail(ParseErrorKind::Missing("R"));
        }
        self.command(Command::Load { file, run })
    }

    /// `{LIST|LLIST} [lines] [, file]`
    fn listing(&mut self) -> StmtKind<'a> {
        let printer = self.tokens[self.start].kind == Keyword::LLIST.into();
        let Lines { first, last } = self.lines();
        if self.peek() == TokenKind::Comma {
            return self.skip_arguments(Command::Editing);
        }
        let (numbers, lines) = *self.listed.get_or_init(|| {
            let numbered = self.text.lines().filter_map(|it| Some((leading_number(it)?.0, it)));
            let sorted: BTreeMap<_, _> = numbered.collect();
            let numbers = self.arena.alloc_slice_fill_iter(sorted.keys().copied());
            (numbers, self.arena.alloc_slice_fill_iter(sorted.into_values()))
        });
        let start = numbers.partition_point(|&number| number < first);
        let end = numbers.partition_point(|&number| number <= last).max(start);
        let lines = &lines[start..end];
        if self.listed_size <= MAX_LISTED_BYTES {
            self.listed_size += lines.iter().map(|line| line.len()).sum::<usize>();
        }
        if self.listed_size > MAX_LISTED_BYTES {
            let detail = "a program's LIST statements may show 1 MB in all";
            return self.broken(ParseErrorKind::Other(detail, "list fewer lines"));
        }
        self.command(Command::List { printer, lines })
    }

    /// `[first] [- [last]]`
    fn lines(&mut self) -> Lines {
        let first = self.line_in_range();
        let last = if self.eat(TokenKind::Minus) { self.line_in_range() } else { first };
        Lines { first: first.unwrap_or(0), last: last.unwrap_or(u32::MAX) }
    }

    fn line_in_range(&mut self) -> Option<u32> {
        let number = (self.peek() == TokenKind::Number).then(|| self.bump())?;
        Some(leading_number(self.text_of(number))?.0)
    }

    /// `CHAIN [MERGE] file [, [line] [, [ALL] [, DELETE lines]]]`
    fn chain(&mut self) -> StmtKind<'a> {
        let merge = self.eat(Keyword::MERGE);
        let file = self.expression();
        let has_line =
            self.eat(TokenKind::Comma) && !self.at_end() && self.peek() != TokenKind::Comma;
        let line = has_line.then(|| self.expression());
        let all = self.eat(TokenKind::Comma) && self.eat_word("ALL");
        self.eat(TokenKind::Comma);
        let deleted = self.eat(Keyword::DELETE).then(|| self.lines());
        StmtKind::Chain(self.alloc(Chain { merge, file, line, all, deleted }))
    }
}
