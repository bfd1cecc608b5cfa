//! A line, and which kind of statement each of its parts is.

use super::{END, Keyword, ParseErrorKind, Parser, STATEMENT, TokenKind};
use crate::builtins::{self, Role};
use crate::syntax::ast::{Block, Call, Jump, ModuleItem, ProcKind, StmtKind};

impl<'a> Parser<'a> {
    /// `[number] [label:] [statement] [: statement]...`
    pub(super) fn line(&mut self) {
        self.labels();
        loop {
            self.start = self.at;
            match self.peek() {
                TokenKind::Newline => break,
                TokenKind::Colon => self.at += 1,
                TokenKind::Directive => self.directive(),
                TokenKind::Keyword(Keyword::IF | Keyword::ELSEIF) => self.if_then(),
                TokenKind::Keyword(Keyword::ELSE) => self.else_part(),
                TokenKind::Keyword(Keyword::DATA) if self.hides_data() => self.skip_statement(),
                _ => self.finish(Self::statement),
            }
        }
        while self.one_line_ifs.pop().is_some() {
            self.push(StmtKind::Block(Block::EndIf { one_line: true }));
        }
        if let Some(comment) = self.comment.filter(|token| token.kind == TokenKind::Metacommand) {
            self.metacommand(comment);
        }
    }

    /// An interpreter's READ looked for DATA only at the start of a line and after a colon.
    fn hides_data(&self) -> bool {
        let before = self.tokens[..self.at].last().map(|token| token.kind);
        self.config.is_interpreted() && matches!(before, Some(TokenKind::Keyword(_)))
    }

    /// Parses a statement that must be followed by its end.
    pub(super) fn finish(&mut self, rule: impl FnOnce(&mut Self) -> StmtKind<'a>) {
        let kind = rule(self);
        if !self.at_end() {
            self.fail_after(END);
        }
        self.push(kind);
    }

    fn labels(&mut self) {
        if self.peek() == TokenKind::Number {
            self.start = self.at;
            let number = self.label();
            self.push(StmtKind::Label(number));
        }
        if self.peek_at(1) == TokenKind::Colon && self.at_label() {
            self.start = self.at;
            let label = self.label();
            self.push(StmtKind::Label(label));
        }
    }

    fn statement(&mut self) -> StmtKind<'a> {
        match self.peek() {
            _ if self.is_in_library => self.library_member(),
            TokenKind::Name if self.config.is_interpreted() && !self.may_start_assignment() => {
                self.broken(ParseErrorKind::UnknownStatement)
            }
            TokenKind::Name if self.config.is_interpreted() => self.assignment(),
            _ if self.at_field() => self.fields(),
            TokenKind::Name if self.at_assignment() && !self.at_comparison_argument() => {
                self.assignment()
            }
            TokenKind::Name if self.eat_go_to() => self.jump(|p| Jump::Goto(p.label())),
            TokenKind::Name => self.call(false),
            TokenKind::Keyword(keyword) => self.keyword_statement(keyword),
            _ => self.broken(STATEMENT),
        }
    }

    pub(super) fn broken(&mut self, problem: ParseErrorKind) -> StmtKind<'a> {
        self.fail(problem);
        StmtKind::Broken
    }

    fn keyword_statement(&mut self, keyword: Keyword) -> StmtKind<'a> {
        let assigned = self.peek_at(1) == TokenKind::Equal;
        let kind = if let Some(rule) = self.rule(keyword).filter(|_| !assigned) {
            self.at += 1;
            rule(self)
        } else {
            self.builtin(keyword)
        };
        if self.failure.is_none() {
            return kind;
        }
        let reached = std::mem::replace(&mut self.at, self.start);
        if assigned && !keyword.text().ends_with('$') || self.misuses_keyword(keyword) {
            self.failure = None;
            return self.broken(ParseErrorKind::ExpectedName("a variable"));
        }
        self.at = reached;
        kind
    }

    /// Whether a word that starts no statement stands where an array would be assigned to.
    fn misuses_keyword(&self, keyword: Keyword) -> bool {
        let is_statement = builtins::starting_with(keyword).any(|row| row.role == Role::Statement);
        !is_statement && self.at_assignment()
    }

    /// The hand-written rule for what follows a keyword; the table of built-ins has the others.
    fn rule(&self, keyword: Keyword) -> Option<fn(&mut Self) -> StmtKind<'a>> {
        if let Some(rule) =
            self.config.is_interpreted().then(|| self.interpreted_rule(keyword)).flatten()
        {
            return Some(rule);
        }
        let second = self.peek_at(1);
        Some(match keyword {
            Keyword::LET => Self::assignment,
            Keyword::CALL | Keyword::CALLS => |p| p.call(true),
            Keyword::PRINT => |p| p.print(Keyword::PRINT),
            Keyword::LPRINT => |p| p.print(Keyword::LPRINT),
            Keyword::WRITE => |p| p.print(Keyword::WRITE),
            Keyword::INPUT => |p| p.input(false),
            Keyword::LINE if second == Keyword::INPUT.into() => |p| p.input(true),
            Keyword::DATA => Self::data,
            Keyword::SELECT => Self::select,
            Keyword::CASE => Self::case,
            Keyword::FOR => Self::for_loop,
            Keyword::NEXT => Self::next,
            Keyword::WHILE => |p| StmtKind::Block(Block::While(p.boxed_expression())),
            Keyword::WEND => |_| StmtKind::Block(Block::Wend),
            Keyword::DO => |p| StmtKind::Block(Block::Do(p.loop_test())),
            Keyword::LOOP => |p| StmtKind::Block(Block::Loop(p.loop_test())),
            Keyword::END => Self::end,
            Keyword::ENDIF => |_| StmtKind::Block(Block::EndIf { one_line: false }),
            Keyword::GOTO => |p| p.jump(|p| Jump::Goto(p.destination())),
            Keyword::GOSUB => |p| p.jump(|p| Jump::Gosub(p.destination())),
            Keyword::RETURN => |p| p.jump(Self::return_to),
            Keyword::RESUME => |p| p.jump(Self::resume),
            Keyword::EXIT => Self::exit,
            Keyword::ON => Self::on,
            Keyword::STATIC if self.at_static_procedure() => Self::static_procedure,
            Keyword::DIM | Keyword::REDIM | Keyword::STATIC | Keyword::SHARED | Keyword::COMMON => {
                Self::declaration
            }
            Keyword::CONST => Self::constants,
            Keyword::OPTION => Self::option,
            _ if keyword == Keyword::_DEFINE || keyword.default_type().is_some() => {
                Self::default_type
            }
            Keyword::TYPE => Self::type_header,
            Keyword::DECLARE => Self::prototype,
            Keyword::SUB => |p| p.procedure(ProcKind::Sub),
            Keyword::FUNCTION => |p| p.procedure(ProcKind::Function),
            Keyword::DEF if second == TokenKind::Name && !self.is_word_at(1, "SEG") => Self::def_fn,
            _ => return None,
        })
    }

    fn is_word_at(&self, ahead: usize, word: &str) -> bool {
        self.text_of(self.tokens[self.at + ahead]).eq_ignore_ascii_case(word)
    }

    /// Whether `word [(...)] [.field [(...)]]... =` is ahead.
    pub(super) fn at_assignment(&self) -> bool {
        let skip_subscripts =
            |ahead| self.after_parentheses(ahead).map_or(ahead, |(after, _)| after);
        let mut after = skip_subscripts(1);
        while self.is_field_dot(after) {
            after = skip_subscripts(after + 2);
        }
        self.peek_at(after) == TokenKind::Equal
    }

    /// Whether an assignment is ahead, or an element whose subscripts are never closed.
    fn may_start_assignment(&self) -> bool {
        self.at_assignment()
            || self.peek_at(1) == TokenKind::Open && self.after_parentheses(1).is_none()
    }

    /// Whether `name (...) = ...,` is ahead: a call whose first argument is a comparison. Without
    /// the blank after the name it is more likely a faulty assignment.
    fn at_comparison_argument(&self) -> bool {
        if self.peek_at(1) != TokenKind::Open
            || self.tokens[self.at].end == self.tokens[self.at + 1].start
        {
            return false;
        }
        let mut ahead = 1;
        loop {
            match self.peek_at(ahead) {
                TokenKind::Comma => return true,
                kind if super::ends_statement(kind) => return false,
                _ => ahead = self.after_parentheses(ahead).map_or(ahead + 1, |(after, _)| after),
            }
        }
    }

    /// How far ahead the parentheses that open `ahead` tokens on end, and whether they hold a list.
    pub(super) fn after_parentheses(&self, ahead: usize) -> Option<(usize, bool)> {
        let (mut depth, mut is_list) = (0, self.peek_at(ahead + 1) == TokenKind::Close);
        for next in ahead.. {
            match self.peek_at(next) {
                TokenKind::Open => depth += 1,
                _ if depth == 0 => break,
                TokenKind::Close if depth == 1 => return Some((next + 1, is_list)),
                TokenKind::Close => depth -= 1,
                TokenKind::Comma => is_list |= depth == 1,
                kind if super::ends_statement(kind) => break,
                _ => {}
            }
        }
        None
    }

    /// `[LET] variable = expression`
    fn assignment(&mut self) -> StmtKind<'a> {
        let target = self.variable();
        self.expect(TokenKind::Equal, "=");
        StmtKind::Assign(self.alloc(target), self.boxed_expression())
    }

    /// `CALL name [(arguments)]` or `name [arguments]`
    fn call(&mut self, explicit: bool) -> StmtKind<'a> {
        let name = self.name("the name of a SUB");
        self.has_quickbasic_words |= builtins::library_procedure(name.word.0).is_some();
        let is_enclosed = explicit || self.after_parentheses(0).is_some_and(|(_, is_list)| is_list);
        let arguments = match () {
            _ if is_enclosed => self.parenthesized(Self::argument).unwrap_or_default(),
            _ if self.at_end() => &[],
            _ => self.list(Self::argument),
        };
        if explicit && arguments.is_empty() && !self.at_end() {
            let hint = "write CALL Name(a, b), or without CALL, Name a, b";
            self.fail(ParseErrorKind::Other("after CALL, arguments stand in parentheses", hint));
        }
        StmtKind::Call(self.alloc(Call { name, arguments, explicit }))
    }

    /// `DATA text`
    fn data(&mut self) -> StmtKind<'a> {
        let items = (self.peek() == TokenKind::Data).then(|| self.bump());
        StmtKind::ModuleItem(ModuleItem::Data(items.map_or("", |token| self.text_of(token))))
    }
}
