//! `_IIF`, `_ANDALSO`, `_ORELSE` and `_NEGATE`, which evaluate only the operands that they need.

use crate::hir::{Comparison, Expr, ExprKind, Op, Type};
use crate::sema::Checker;
use crate::sema::expr::fold;
use crate::sema::types::{INVALID, integer_constant, load};
use crate::syntax::Keyword;
use crate::syntax::ast;

/// A value, with the operations that must run before it is evaluated.
struct Branch {
    ops: Vec<Op>,
    value: Expr,
}

impl<'a> Checker<'a> {
    fn check_branch(&mut self, check: impl FnOnce(&mut Self) -> Expr) -> Branch {
        let op_count = self.hir.op_count();
        let value = check(self);
        Branch { ops: self.hir.split_off_ops(op_count), value }
    }

    pub(super) fn check_iif(
        &mut self,
        condition: &ast::Expr<'a>,
        if_true: &ast::Expr<'a>,
        if_false: &ast::Expr<'a>,
    ) -> Expr {
        let condition = self.check_number(condition);
        let first = self.check_branch(|checker| match checker.check_expr(if_true) {
            Expr { ty: ty @ Type::Record(_), .. } => {
                checker.report_type_mismatch(Type::String, ty, if_true.span)
            }
            value => value,
        });
        let second = self.check_branch(|checker| match first.value.ty {
            Type::Num(_) => checker.check_number(if_false),
            Type::String => checker.check_string(if_false),
            _ => checker.check_muted(std::slice::from_ref(if_false)),
        });
        if !matches!((first.value.ty, second.value.ty), (Type::Num(_), Type::Num(_))) {
            return self.select_branch(condition, [first, second]);
        }
        let ty = self.exprs.common_type(first.value.ty, second.value.ty);
        let convert = |Branch { ops, value }| Branch { ops, value: self.exprs.convert(value, ty) };
        let branches = [first, second].map(convert);
        self.select_branch(condition, branches)
    }

    /// The result is -1 or 0. A long chain becomes a balanced tree, so that its depth is small.
    pub fn check_logical_operator(
        &mut self,
        operator: Keyword,
        operands: &[ast::Expr<'a>],
    ) -> Expr {
        let ty = self.exprs.integer_type();
        if let [operand] = operands {
            let value = self.check_integer(operand);
            return match (operator, &value.kind) {
                (_, ExprKind::Invalid) => INVALID,
                (Keyword::_NEGATE, _) => {
                    self.exprs.compare(Comparison::Equal, value, integer_constant(0))
                }
                (_, ExprKind::Compare(..)) => value,
                _ => self.exprs.compare(Comparison::NotEqual, value, integer_constant(0)),
            };
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let condition = self.check_logical_operator(operator, left);
        let rest = self.check_branch(|checker| {
            let value = checker.check_logical_operator(operator, right);
            checker.exprs.convert(value, ty)
        });
        let is_or = operator == Keyword::_ORELSE;
        let value = self.exprs.convert(integer_constant(-i64::from(is_or)), ty);
        let decided = Branch { ops: Vec::new(), value };
        self.select_branch(condition, if is_or { [decided, rest] } else { [rest, decided] })
    }

    /// The first of `branches` if `condition` is not 0, and otherwise the second. Both have one type.
    fn select_branch(&mut self, condition: Expr, [first, second]: [Branch; 2]) -> Expr {
        let ty = first.value.ty;
        if [condition.ty, ty, second.value.ty].contains(&Type::Invalid) {
            return INVALID;
        }
        if let Some(constant) = fold::as_integer(&condition) {
            let selected = if constant == 0 { second } else { first };
            self.hir.emit_all(selected.ops);
            return selected.value;
        }
        if first.ops.is_empty() && second.ops.is_empty() {
            let operands = Box::new([condition, first.value, second.value]);
            return Expr { kind: ExprKind::Conditional(operands), ty };
        }
        let (otherwise, end) = (self.hir.new_label(), self.hir.new_label());
        let result = self.new_temporary(ty);
        self.hir.emit(Op::Branch { condition, when: false, target: otherwise });
        self.hir.emit_all(first.ops);
        self.hir.emit(Op::Assign { place: result.clone(), value: first.value });
        self.hir.emit_all([Op::Goto(end), Op::Label(otherwise)].into_iter().chain(second.ops));
        self.hir.emit(Op::Assign { place: result.clone(), value: second.value });
        self.hir.emit(Op::Label(end));
        load(result)
    }
}
