//! IF and SELECT CASE, lowered to conditional jumps.

use super::block_stack::{BlockKind, BlockState, OpenBlock};
use crate::diagnostic::DiagnosticCode;
use crate::hir::{Comparison, Expr, ExprKind, LabelId, Op, Type};
use crate::sema::types::INVALID;
use crate::sema::{Checker, lints};
use crate::syntax::ast::{self, Block, CaseTest, LoopTest};

impl<'a> Checker<'a> {
    pub fn check_block_statement(&mut self, block: Block<'a>) {
        let kind_of_if = |one_line| if one_line { BlockKind::OneLineIf } else { BlockKind::If };
        if matches!(block, Block::Next(_) | Block::Wend | Block::Loop(_)) {
            self.emit_continuation();
        }
        match block {
            Block::SelectEvery(selector) => self.check_select_every(selector),
            Block::If { condition, one_line } => self.check_if(condition, kind_of_if(one_line)),
            Block::ElseIf(condition) => self.check_else_if(condition),
            Block::Else { one_line } => {
                self.begin_branch(kind_of_if(one_line), DiagnosticCode::ElseWithoutIf, false);
                self.blocks.note_else(self.location().line);
            }
            Block::EndIf { one_line } => self.end_branches(kind_of_if(one_line)),
            Block::Select(selector) => self.check_select(selector, false),
            Block::Case(tests) => self.check_case(tests),
            Block::EndSelect => self.end_branches(BlockKind::Select),
            Block::For(header) => self.check_for(header),
            Block::Next(counter) => self.check_next(counter),
            Block::While(condition) => {
                self.open_loop(BlockKind::While, Some(LoopTest { until: false, condition }));
            }
            Block::Wend => self.close_loop(BlockKind::While, None),
            Block::Do(test) => self.open_loop(BlockKind::Do, test),
            Block::Loop(test) => self.close_loop(BlockKind::Do, test),
        }
    }

    /// Jumps to `target` if the truth of `condition` equals `when`.
    pub fn check_condition(&mut self, condition: &ast::Expr<'a>, when: bool, target: LabelId) {
        self.with_deferred_errors(&|checker| {
            let condition = checker.check_number(condition);
            checker.hir.emit(Op::Branch { condition, when, target });
        });
    }

    fn check_if(&mut self, condition: &ast::Expr<'a>, kind: BlockKind) {
        let (next, end) = (self.hir.new_label(), self.hir.new_label());
        if kind == BlockKind::If {
            self.blocks.note_block_if(self.location().line, self.span());
        }
        self.check_condition(condition, false, next);
        self.open_block(
            kind,
            end,
            BlockState::Branches { next: Some(next), selector: None, has_branch: true },
        );
        self.end_statement((kind == BlockKind::OneLineIf).then_some(end));
    }

    fn check_else_if(&mut self, condition: &ast::Expr<'a>) {
        let next = self.begin_branch(BlockKind::If, DiagnosticCode::ElseifWithoutIf, true);
        self.check_condition(condition, false, next);
    }

    /// Ends the previous branch. Returns the jump target for a failed test of the new one.
    fn begin_branch(
        &mut self,
        kind: BlockKind,
        unmatched: DiagnosticCode,
        is_tested: bool,
    ) -> LabelId {
        let label = self.hir.new_label();
        if let Some(&mut OpenBlock {
            end,
            has_matched,
            state: BlockState::Branches { ref mut next, ref mut has_branch, .. },
            ..
        }) = self.blocks.unwind_to(kind, unmatched, self.span(), &mut self.diagnostics)
        {
            let failed = std::mem::replace(next, is_tested.then_some(label));
            if std::mem::replace(has_branch, true) && has_matched.is_none() {
                if failed.is_none() {
                    lints::lint_branch_after_else(self.span(), &mut self.diagnostics);
                }
                self.hir.emit(Op::Goto(end));
                self.end_statement(None);
            }
            self.hir.emit_all(failed.map(Op::Label));
        }
        label
    }

    fn end_branches(&mut self, kind: BlockKind) {
        if let Some(OpenBlock { end, state: BlockState::Branches { next, .. }, .. }) =
            self.close_block(kind)
        {
            self.hir.emit_all(next.into_iter().chain([end]).map(Op::Label));
        }
    }

    pub fn check_select(&mut self, expr: &ast::Expr<'a>, rereads_variable: bool) {
        let value = match self.check_expr(expr) {
            Expr { ty: ty @ Type::Record(_), .. } => {
                self.report_type_mismatch(Type::String, ty, expr.span)
            }
            value => self.exprs.round_to_declared(value),
        };
        let is_variable =
            matches!(&value.kind, ExprKind::Load(place) if place.root.as_variable().is_some());
        let value = if rereads_variable && is_variable { value } else { self.spill(value) };
        let (selector, end) = (Some(Box::new(value)), self.hir.new_label());
        self.open_block(
            BlockKind::Select,
            end,
            BlockState::Branches { next: None, selector, has_branch: false },
        );
    }

    fn check_case(&mut self, tests: &[CaseTest<'a>]) {
        let next = self.begin_branch(
            BlockKind::Select,
            DiagnosticCode::CaseWithoutSelect,
            !tests.is_empty(),
        );
        let selector = match self.blocks.as_slice().last().map(|open| &open.state) {
            Some(BlockState::Branches { selector: Some(selector), .. }) => (**selector).clone(),
            _ => INVALID,
        };
        let Some((last, others)) = tests.split_last() else { return self.skip_if_matched() };
        let body = self.hir.new_label();
        for test in others {
            self.check_case_test(&selector, test, true, body);
        }
        self.check_case_test(&selector, last, false, next);
        if !others.is_empty() {
            self.hir.emit(Op::Label(body));
        }
        self.store_has_matched(true);
    }

    /// Jumps to `target` if the outcome of `test` equals `when`.
    fn check_case_test(
        &mut self,
        selector: &Expr,
        test: &CaseTest<'a>,
        when: bool,
        target: LabelId,
    ) {
        let skip = self.hir.new_label();
        let mut branch = |comparison, expr: &ast::Expr<'a>, when, target| {
            let condition = match (selector.ty, self.check_expr(expr)) {
                (Type::Num(_), value @ Expr { ty: Type::Num(_), .. })
                | (Type::String, value @ Expr { ty: Type::String, .. }) => {
                    let value = self.exprs.convert_case_value(selector.ty, value);
                    self.exprs.compare(comparison, selector.clone(), value)
                }
                (expected, value) => self.report_type_mismatch(expected, value.ty, expr.span),
            };
            self.hir.emit(Op::Branch { condition, when, target });
        };
        match test {
            CaseTest::Is(comparison, value) => branch(*comparison, value, when, target),
            CaseTest::Range(low, high) => {
                branch(Comparison::GreaterOrEqual, low, false, if when { skip } else { target });
                branch(Comparison::LessOrEqual, high, when, target);
                self.hir.emit_all(when.then_some(Op::Label(skip)));
            }
        }
    }
}
