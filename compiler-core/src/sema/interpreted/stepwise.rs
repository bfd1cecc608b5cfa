//! Step-by-step checking of a statement that is known to fail.
//!
//! An interpreter evaluated from the left and stopped at the first failure, so a run-time error or
//! a side effect may precede the error that the checker finds. In this mode every value is stored
//! in a temporary as soon as it is complete. The order of the operations is then the order of
//! evaluation, and the first error cuts off the rest. Other statements keep their expression trees.

use qbide_abi::BasicError;
use rustc_hash::FxHashMap;

use crate::builtins::{Meaning, Special, SpecialStatement};
use crate::hir::{Comparison, Expr, ExprKind, Intrinsic, Op, Resume};
use crate::sema::Checker;
use crate::sema::expr::builder::interpreted::SHORT;
use crate::sema::types::integer_constant;
use crate::source::Span;
use crate::syntax::ast::{self, ActualValue, BuiltinCall, Jump, Stmt, StmtKind};

/// The value of each expression by its text range, so that checking it again evaluates nothing.
pub type EvaluatedExpressions = FxHashMap<(u32, u32), Expr>;

impl<'a> Checker<'a> {
    pub fn is_stepwise(&self) -> bool {
        self.interpreted.evaluated.is_some()
    }

    /// Runs `check` step by step. Its diagnostics are muted, since they were reported already.
    pub(super) fn run_stepwise(&mut self, check: impl FnOnce(&mut Self)) {
        let was_muted = self.diagnostics.set_muted(true);
        self.interpreted.evaluated = Some(EvaluatedExpressions::default());
        check(self);
        self.interpreted.evaluated = None;
        self.diagnostics.set_muted(was_muted);
    }

    /// Runs `check` on text that the statement may evaluate more than once.
    pub(super) fn with_separate_evaluation(
        &mut self,
        check: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let outer = self.interpreted.evaluated.as_mut().map(std::mem::take);
        let value = check(self);
        self.interpreted.evaluated = outer;
        value
    }

    /// In a statement that is checked step by step, evaluates `value` now.
    pub fn finish_step(&mut self, value: Expr) -> Expr {
        if !self.is_stepwise() {
            return value;
        }
        let value = self.spill(value);
        self.deferred_errors.commit(&self.hir);
        value
    }

    pub fn check_expr_stepwise(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let key = (expr.span.start, expr.span.end);
        if let Some(value) = self.interpreted.evaluated.as_ref().and_then(|it| it.get(&key)) {
            return value.clone();
        }
        let value = self.check_expr_by_kind(expr);
        // A unary plus is a group too.
        if let ast::ExprKind::Group(inner) = expr.kind
            && !self.sources.text(expr.span).starts_with('+')
        {
            self.require_closed(Some(inner), expr.span);
        }
        let value = self.finish_step(value);
        self.interpreted.evaluated.iter_mut().for_each(|it| drop(it.insert(key, value.clone())));
        value
    }

    /// Raises the parse error if the text at `span` ends with `last_operand`, and so lacks its `)`.
    pub(super) fn require_closed(&mut self, last_operand: Option<&ast::Expr>, span: Span) {
        if last_operand.is_some_and(|last| last.span.end >= span.end) {
            self.raise_parse_error();
        }
    }

    /// Makes the checks that precede the action of `statement`, in the interpreter's order. The
    /// statement's own checker then finds its operands evaluated.
    pub(super) fn check_preconditions(&mut self, statement: &'a Stmt<'a>) {
        match statement.kind {
            StmtKind::Builtin(call) => self.check_builtin_preconditions(call),
            _ if !self.is_stepwise() => {}
            StmtKind::Assign(target, _) => self.evaluate_element(target),
            StmtKind::Jump(Jump::Resume(_) | Jump::ResumeNext) => self.require_active_error(),
            _ => {}
        }
    }

    fn check_builtin_preconditions(&mut self, call: &BuiltinCall<'a>) {
        let call = self.select_alternative(call);
        let builtin = call.row.builtin;
        let operands = call.actuals.iter().filter_map(|actual| match actual.value {
            ActualValue::Expr(expr) => Some((actual.slot, expr)),
            ActualValue::Label(_) | ActualValue::Setting(_) => None,
        });
        if self.is_stepwise() {
            if builtin.requires_graphics() {
                self.require_graphics_mode();
            }
            let is_list = !matches!(
                builtin.meaning,
                Meaning::Entries(_)
                    | Meaning::Special(Special::Statement(SpecialStatement::Overwrite))
            );
            // A statement such as READ or CLOSE acts on each operand before it reads the next.
            if !is_list {
                self.evaluate_operands(builtin, operands.clone(), Self::require_complete_statement);
            }
        }
        for (slot, expr) in operands.clone() {
            let is_absent = |name| !operands.clone().any(|(other, _)| other.is_named(name));
            match builtin.meaning {
                _ if builtin.get_prerequisite(slot).is_some_and(is_absent) => {
                    self.raise(&BasicError::ILLEGAL_FUNCTION_CALL);
                }
                Meaning::Special(Special::Statement(SpecialStatement::Swap))
                    if slot.is_named("second") =>
                {
                    self.require_existing_variable(&expr);
                }
                _ if slot.is_array => self.check_array_exists(builtin, &expr),
                Meaning::Special(Special::Statement(SpecialStatement::Clear)) => {
                    let size = self.check_expr(&expr);
                    self.check_interpreted_operand(builtin, slot, size, expr.span);
                }
                _ => {}
            }
        }
    }

    /// Checks the subscripts of `target` against the bounds of its array.
    fn evaluate_element(&mut self, target: &ast::Expr<'a>) {
        if let ast::ExprKind::Path(path) = target.kind
            && path.subscripts.is_some()
            && path.name.after_fn().is_none()
        {
            self.check_expr(target);
        }
    }

    /// Outside a handler ERR is 0, and any RESUME is error 20.
    fn require_active_error(&mut self) {
        let number = Expr { kind: ExprKind::Intrinsic(Intrinsic::Err, Vec::new()), ty: SHORT };
        let condition = self.exprs.compare(Comparison::NotEqual, number, integer_constant(0));
        let target = self.hir.new_label();
        let branch = Op::Branch { condition, when: true, target };
        self.hir.emit_all([branch, Op::Resume(Resume::Next), Op::Label(target)]);
        self.deferred_errors.commit(&self.hir);
    }
}
