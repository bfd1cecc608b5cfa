//! Jumps to lines that may not exist, which is an error only when the jump is taken.

use qbide_abi::BasicError;

use crate::hir::{Comparison, Expr, Op};
use crate::sema::Checker;
use crate::sema::types::integer_constant;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl<'a> Checker<'a> {
    pub fn check_interpreted_on(
        &mut self,
        syntax: &ast::Expr<'a>,
        lines: &[Option<Name<'a>>],
        gosub: bool,
    ) {
        let find = |line: &Option<Name<'a>>| self.symbols.module().find_label(line.as_ref()?.word);
        let targets: Vec<_> = lines.iter().map(find).collect();
        let (mut selector, has_junk) =
            (self.check_short_integer(syntax), self.has_trailing_junk(syntax));
        if has_junk || targets.contains(&None) {
            selector = self.require_byte(selector);
            selector = self.spill(selector);
        }
        if has_junk {
            self.raise_if_unlisted(&selector, lines.len());
        }
        for (number, (line, target)) in (1..).zip(lines.iter().zip(&targets)) {
            let skip =
                target.is_none().then(|| self.emit_jump_unless_equal(selector.clone(), number));
            self.with_error_scope(|checker| match line {
                Some(line) => drop(checker.resolve_label(line, None)),
                None => checker.raise(&BasicError::SYNTAX_ERROR),
            });
            self.hir.emit_all(skip.map(Op::Label));
        }
        let op = Op::On { selector, targets, gosub };
        if gosub {
            self.with_loop_stack_marker(|checker| checker.hir.emit(op))
        } else {
            self.hir.emit(op)
        }
    }

    /// Whether the parse error of an ON statement is more than a list that ends early.
    fn has_trailing_junk(&self, selector: &ast::Expr) -> bool {
        self.hir.parse_error().is_some_and(|parse_error| {
            let end = parse_error.span.start;
            let understood = Span { start: selector.span.end.min(end), end, ..parse_error.span };
            end < self.span().end || self.sources.text(understood).trim().is_empty()
        })
    }

    /// A selector that picks none of the lines makes the interpreter read on to the parse error.
    fn raise_if_unlisted(&mut self, selector: &Expr, listed: usize) {
        for (comparison, limit) in [(Comparison::Equal, 0), (Comparison::Greater, listed)] {
            let condition =
                self.exprs.compare(comparison, selector.clone(), integer_constant(limit as i64));
            self.raise_if(condition, &BasicError::SYNTAX_ERROR);
        }
    }

    /// RETURN pops its GOSUB before it looks up the line.
    pub fn check_return_to_undefined_line(&mut self, line: &Name<'a>) {
        let landing = self.hir.new_label();
        self.hir.emit_all([Op::Return(Some(landing)), Op::Label(landing)]);
        self.deferred_errors.commit(&self.hir);
        self.resolve_label(line, None);
    }
}
