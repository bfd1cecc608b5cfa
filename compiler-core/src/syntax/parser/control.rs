//! The words that open and close blocks, and jumps.

use super::expression::comparison;
use super::{Keyword, ParseErrorKind, Parser, TokenKind};
use crate::hir::Comparison;
use crate::syntax::GIVE_RESULT;
use crate::syntax::ast::{
    Block, CaseTest, Expr, ExprKind, For, Jump, LoopTest, ModuleItem, Name, ProcKind, Scalar,
    StmtKind, Word,
};

const PROCEDURES: [ProcKind; 3] = [ProcKind::Sub, ProcKind::Function, ProcKind::DefFn];

impl<'a> Parser<'a> {
    /// `IF condition {THEN [number]|GOTO label}` or `ELSEIF condition THEN`
    pub(super) fn if_then(&mut self) {
        let is_first = self.bump().kind == Keyword::IF.into();
        let condition = self.boxed_expression();
        if self.config.is_interpreted() {
            self.eat(TokenKind::Comma);
        }
        if self.config.undelimited_keywords {
            // The TRS-80 needs no THEN.
            self.eat(Keyword::THEN);
        } else if !(is_first && self.peek() == Keyword::GOTO.into()) {
            self.expect_keyword(Keyword::THEN);
        }
        // A broken condition still tells, by what follows its THEN, which kind of IF this is.
        let parse_error = self.failure.take().map(|failure| self.alloc(self.make_error(failure)));
        let has_then = parse_error.is_none() || self.skip_past_then();
        let is_remark = self.comment.is_some_and(|token| !self.text_of(token).starts_with('\''));
        let one_line = self.config.is_interpreted()
            || has_then && (self.peek() != TokenKind::Newline || is_remark);
        let block =
            if is_first { Block::If { condition, one_line } } else { Block::ElseIf(condition) };
        self.push_at(StmtKind::Block(block), self.span_from(self.start), parse_error);
        if is_first && one_line {
            self.one_line_ifs.push(false);
            self.bare_line_number();
        }
    }

    fn skip_past_then(&mut self) -> bool {
        while self.peek() != TokenKind::Newline && !(self.config.is_interpreted() && self.at_end())
        {
            if self.bump().kind == Keyword::THEN.into() {
                return true;
            }
        }
        false
    }

    /// `ELSE [number]`, which belongs to the nearest IF on the line that has none.
    pub(super) fn else_part(&mut self) {
        while self.one_line_ifs.pop_if(|has_else| *has_else).is_some() {
            self.push(StmtKind::Block(Block::EndIf { one_line: true }));
        }
        self.at += 1;
        if self.config.is_interpreted() && self.one_line_ifs.is_empty() {
            return self.stray_else();
        }
        let one_line = self.one_line_ifs.last_mut().map(|has_else| *has_else = true).is_some();
        self.push(StmtKind::Block(Block::Else { one_line }));
        self.bare_line_number();
    }

    /// An interpreter that reaches an ELSE skips the rest of the line.
    fn stray_else(&mut self) {
        let never = Expr { kind: ExprKind::Number("0"), span: self.span_from(self.start) };
        self.push(StmtKind::Block(Block::If { condition: self.alloc(never), one_line: true }));
        self.one_line_ifs.push(true);
        self.bare_line_number();
    }

    fn bare_line_number(&mut self) {
        if self.peek() == TokenKind::Number {
            self.start = self.at;
            self.finish(|p| p.jump(|p| Jump::Goto(p.destination())));
        }
    }

    /// `SELECT CASE expression`
    pub(super) fn select(&mut self) -> StmtKind<'a> {
        if self.config.syntax.has_extended_blocks && self.eat_word("EVERYCASE") {
            return StmtKind::Block(Block::SelectEvery(self.boxed_expression()));
        }
        self.expect_keyword(Keyword::CASE);
        StmtKind::Block(Block::Select(self.boxed_expression()))
    }

    /// `CASE {ELSE|test [, test]...}`
    pub(super) fn case(&mut self) -> StmtKind<'a> {
        let tests = if self.eat(Keyword::ELSE) { &[] } else { self.list(Self::case_test) };
        StmtKind::Block(Block::Case(tests))
    }

    /// `[IS] comparison expression` or `expression [TO expression]`
    fn case_test(&mut self) -> CaseTest<'a> {
        let has_is = self.eat(Keyword::IS);
        if let Some(comparison) = comparison(self.peek()) {
            self.at += 1;
            return CaseTest::Is(comparison, self.expression());
        }
        if has_is {
            self.fail(ParseErrorKind::Expected("a comparison, such as `>`"));
        }
        let first = self.expression();
        if self.eat(Keyword::TO) {
            CaseTest::Range(first, self.expression())
        } else {
            CaseTest::Is(Comparison::Equal, first)
        }
    }

    /// `FOR counter = start TO end [STEP step]`
    pub(super) fn for_loop(&mut self) -> StmtKind<'a> {
        let counter = self.variable();
        if self.peek() == Keyword::AS.into() {
            let hint = "DIM the counter above the loop, or give it a suffix";
            self.fail(ParseErrorKind::Other("AS in a FOR is FreeBASIC's form", hint));
        }
        self.expect(TokenKind::Equal, "=");
        let start = self.expression();
        self.expect_keyword(Keyword::TO);
        let end = self.expression();
        let step = self.eat(Keyword::STEP).then(|| self.expression());
        StmtKind::Block(Block::For(self.alloc(For { counter, start, end, step })))
    }

    /// `NEXT [counter [, counter]...]`, as a statement for each counter.
    pub(super) fn next(&mut self) -> StmtKind<'a> {
        if self.at_end() {
            return StmtKind::Block(Block::Next(None));
        }
        loop {
            let counter = self.variable();
            let next = StmtKind::Block(Block::Next(Some(self.alloc(counter))));
            if self.peek() != TokenKind::Comma {
                return next;
            }
            self.push(next);
            self.at += 1;
            self.start = self.at;
        }
    }

    /// `[{WHILE|UNTIL} condition]`
    pub(super) fn loop_test(&mut self) -> Option<LoopTest<'a>> {
        let until = self.eat(Keyword::UNTIL);
        (until || self.eat(Keyword::WHILE))
            .then(|| LoopTest { until, condition: self.boxed_expression() })
    }

    /// `END {IF|SELECT|TYPE|SUB|FUNCTION|DEF}`, or the END that stops the program.
    pub(super) fn end(&mut self) -> StmtKind<'a> {
        let wrong = |hint| ParseErrorKind::Other("a loop does not end with END", hint);
        let (kind, problem) = match self.peek_keyword() {
            Some(Keyword::IF) => (StmtKind::Block(Block::EndIf { one_line: false }), None),
            Some(Keyword::SELECT) => (StmtKind::Block(Block::EndSelect), None),
            Some(Keyword::TYPE) => (StmtKind::ModuleItem(ModuleItem::EndType), None),
            Some(Keyword::FOR) => (StmtKind::Block(Block::Next(None)), Some(wrong("write NEXT"))),
            Some(Keyword::WHILE) => (StmtKind::Block(Block::Wend), Some(wrong("write WEND"))),
            Some(Keyword::DO) => (StmtKind::Block(Block::Loop(None)), Some(wrong("write LOOP"))),
            _ => {
                let closed = self.procedure_kind().map(ModuleItem::EndProcedure);
                return closed.map_or_else(|| self.builtin(Keyword::END), StmtKind::ModuleItem);
            }
        };
        problem.inspect(|&problem| self.fail(problem));
        self.at += 1;
        kind
    }

    fn procedure_kind(&mut self) -> Option<ProcKind> {
        PROCEDURES.into_iter().find(|kind| self.eat(kind.keyword()))
    }

    pub(super) fn jump(&mut self, rule: impl FnOnce(&mut Self) -> Jump<'a>) -> StmtKind<'a> {
        let jump = rule(self);
        StmtKind::Jump(self.alloc(jump))
    }

    /// `EXIT {FOR|DO|SUB|FUNCTION|DEF}`
    pub(super) fn exit(&mut self) -> StmtKind<'a> {
        let jump = match self.procedure_kind() {
            Some(kind) => Jump::ExitProcedure(kind),
            None if self.eat(Keyword::FOR) => Jump::ExitFor,
            None if self.eat(Keyword::DO) => Jump::ExitDo,
            None if self.config.syntax.has_extended_blocks && !self.at_end() => {
                return self.builtin(Keyword::EXIT);
            }
            None if self.peek() == Keyword::WHILE.into() => {
                let hint = "write the loop as DO WHILE ... LOOP, and leave it with EXIT DO";
                return self.broken(ParseErrorKind::Other("QuickBASIC has no EXIT WHILE", hint));
            }
            None => return self.broken(ParseErrorKind::Expected("FOR, DO, SUB, FUNCTION or DEF")),
        };
        self.jump(|_| jump)
    }

    /// `RETURN [label]`
    pub(super) fn return_to(&mut self) -> Jump<'a> {
        let label = (!self.at_end()).then(|| self.destination());
        if !self.config.is_interpreted() && (self.failure.is_some() || !self.at_end()) {
            self.failure = None;
            let problem =
                ParseErrorKind::Other("RETURN ends a GOSUB, and takes no value", GIVE_RESULT);
            self.fail_at(self.start + 1, problem);
        }
        Jump::Return(label)
    }

    /// `RESUME [NEXT|label]`
    pub(super) fn resume(&mut self) -> Jump<'a> {
        if self.eat(Keyword::NEXT) { Jump::ResumeNext } else { Jump::Resume(self.optional_label()) }
    }

    /// `ON ERROR GOTO label`, an event trap, or `ON selector {GOTO|GOSUB} [label] [, [label]]...`
    pub(super) fn on(&mut self) -> StmtKind<'a> {
        if self.peek() == Keyword::LOCAL.into() {
            let hint = "write ON ERROR GOTO, with the handler in the module's own code";
            return self
                .broken(ParseErrorKind::Other("ON LOCAL ERROR needs QuickBASIC 7 (PDS)", hint));
        }
        if self.eat(Keyword::ERROR) {
            if self.peek() == Keyword::RESUME.into() {
                let hint = "write ON ERROR GOTO a handler that holds only RESUME NEXT";
                self.fail(ParseErrorKind::Other(
                    "QuickBASIC 4.5 has no ON ERROR RESUME NEXT",
                    hint,
                ));
            }
            self.expect_keyword(Keyword::GOTO);
            if matches!(self.peek_keyword(), Some(Keyword::_NEWHANDLER | Keyword::_LASTHANDLER)) {
                return self.builtin(Keyword::ON);
            }
            return self.jump(|p| Jump::OnError(p.label()));
        }
        let trap = self.peek_keyword().map(|_| self.builtin(Keyword::ON));
        let failure = self.failure.take();
        // To an interpreter, ON TIMER and its kin always start a trap.
        let is_trap =
            self.config.is_interpreted() && failure.is_some_and(|it| it.at > self.start + 1);
        if let Some(trap) = trap.filter(|_| failure.is_none() || is_trap) {
            self.failure = failure;
            return trap;
        }
        self.at = self.start + 1;
        let jump = self.jump(Self::computed_jump);
        self.keep_farthest(failure);
        jump
    }

    fn computed_jump(&mut self) -> Jump<'a> {
        let selector = self.expression();
        let gosub = self.eat(Keyword::GOSUB);
        if !gosub && !self.eat_go_to() {
            self.expect_keyword(Keyword::GOTO);
        }
        if self.at_end() {
            self.fail(ParseErrorKind::Expected("a label or line number"));
        }
        let targets = self.list(|p| p.optional_label().filter(|label| !label.word.0.is_empty()));
        Jump::On { selector, targets, gosub }
    }

    /// `GO TO`, in two words.
    pub(super) fn eat_go_to(&mut self) -> bool {
        self.peek_at(1) == Keyword::TO.into() && self.eat_word("GO") && self.eat(Keyword::TO)
    }

    pub(super) fn at_label(&self) -> bool {
        let text = self.text_of(self.tokens[self.at]);
        self.peek() == TokenKind::Name
            && !self.config.is_interpreted()
            && Scalar::split(text).1.is_none()
            && !self.at_reserved_name()
    }

    pub(super) fn label(&mut self) -> Name<'a> {
        if self.peek() == TokenKind::Number {
            return self.line_label();
        }
        if self.at_label() {
            return self.take_name();
        }
        let is_interpreted = self.config.is_interpreted();
        self.missing_name(if is_interpreted { "a line number" } else { "a label or line number" })
    }

    fn line_label(&mut self) -> Name<'a> {
        let number = self.take_name();
        let mut digits = number.word.0;
        if self.config.is_interpreted() && !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            digits = self.without_blanks(digits);
            digits = digits.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        }
        Name { word: line_number(digits), suffix: None, ..number }
    }

    /// The label of a jump that is always taken. An interpreter never read what follows it.
    pub(super) fn destination(&mut self) -> Name<'a> {
        let label = self.label();
        if self.config.is_interpreted() {
            self.skip_statement();
        }
        label
    }

    pub(super) fn optional_label(&mut self) -> Option<Name<'a>> {
        (!self.at_end() && self.peek() != TokenKind::Comma).then(|| self.label())
    }
}

/// Line 010 is line 10.
pub fn line_number(digits: &str) -> Word<'_> {
    let first = digits.bytes().position(|byte| byte != b'0');
    Word(first.map_or("0", |first| &digits[first..]))
}
