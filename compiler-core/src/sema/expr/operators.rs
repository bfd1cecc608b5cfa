//! Unary operators and operator chains: operand types and evaluation order.

use super::builder::operators::wider_type;
use super::{contains_call, fold};
use crate::hir::{BinaryOp, Expr, ExprKind, NumType, Type};
use crate::sema::types::{INVALID, as_number};
use crate::sema::{Checker, lints};
use crate::source::Span;
use crate::syntax::ast::{self, Link, MAX_NESTED_OPERATORS, Operation, Operator, Scalar};

/// The precision of `+`, `-` and `*` on a SINGLE and a LONG, or on constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    OfOperands,
    /// QuickBASIC kept intermediate results in 80 bits, so assigning `total& + INT(x!)` to a LONG
    /// lost no digits. For other targets the result is rounded to a SINGLE anyway.
    Double,
}

impl<'a> Checker<'a> {
    /// Checks the right side of an assignment to a place of type `ty`.
    pub fn check_assigned_value(&mut self, expr: &ast::Expr<'a>, ty: Type) -> Expr {
        let keeps_precision = is_long(ty)
            && !self.config.is_interpreted()
            && !self.exprs.wraps()
            && !self.config.defers_single_rounding;
        self.check_expr_with_precision(
            expr,
            if keeps_precision { Precision::Double } else { Precision::OfOperands },
        )
    }

    fn check_expr_with_precision(&mut self, expr: &ast::Expr<'a>, precision: Precision) -> Expr {
        match expr.kind {
            _ if self.is_stepwise() => self.check_expr(expr),
            ast::ExprKind::Group(inner) => self.check_expr_with_precision(inner, precision),
            ast::ExprKind::Operation(operation) => self.check_operation(operation, precision),
            _ => self.check_expr(expr),
        }
    }

    pub fn check_negation(&mut self, operand: &ast::Expr<'a>) -> Expr {
        if self.passes_string(operand) {
            return self.check_expr(operand);
        }
        let value = self.check_number(operand);
        if self.exprs.wraps() {
            return self.exprs.negate_wrapping(self.retype_literal(value, operand));
        }
        let value = self.exprs.widen_for_negation(value);
        let (ty, folded) = (value.ty, fold::negate(&value).and_then(Result::ok));
        Expr { kind: folded.unwrap_or_else(|| ExprKind::Negate(Box::new(value))), ty }
    }

    pub fn check_not(&mut self, operand: &ast::Expr<'a>) -> Expr {
        if self.exprs.wraps() {
            let value = self.check_number(operand);
            return self.exprs.complement_wrapping(self.retype_literal(value, operand));
        }
        let value = match self.config.is_interpreted() {
            true => self.check_short_integer(operand),
            false => self.check_integer(operand),
        };
        let (ty, folded) = (value.ty, fold::as_integer(&value).map(|it| ExprKind::Integer(!it)));
        Expr { kind: folded.unwrap_or_else(|| ExprKind::Not(Box::new(value))), ty }
    }

    pub fn check_operation(&mut self, operation: &Operation<'a>, precision: Precision) -> Expr {
        let Operation { first, links } = operation;
        lints::lint_chained_comparison(links, &mut self.diagnostics);
        let (mut left, mut left_span) =
            (self.check_expr_with_precision(first, precision), first.span);
        for (count, link) in links.iter().enumerate() {
            if count % MAX_NESTED_OPERATORS == 0 && count > 0 && left.ty != Type::String {
                left = self.spill(left);
            }
            let op_count = self.hir.op_count();
            let mut right = self.check_expr_with_precision(&link.operand, precision);
            let is_wide = |value: &Expr| as_number(value.ty).is_some_and(|ty| ty.bit_count() == 64);
            if self.exprs.wraps() && !is_wide(&left) && !is_wide(&right) {
                right = self.retype_literal(right, &link.operand);
                if count == 0 {
                    left = self.retype_literal(left, first);
                }
            }
            left = self.spill_before(left, op_count);
            left = match (link.operator, left.ty, right.ty) {
                (_, Type::Invalid, _) | (_, _, Type::Invalid) => INVALID,
                (Operator::Binary(op), Type::Num(_), Type::Num(_)) => {
                    if precision == Precision::Double && would_lose_digits(op, &left, &right) {
                        left = self.exprs.convert(left, Type::Num(NumType::F64));
                    }
                    self.exprs.binary(op, left, right)
                }
                (Operator::Binary(BinaryOp::Add), Type::String, Type::String) => {
                    self.exprs.concatenate(left, right)
                }
                (Operator::Compare(comparison), Type::Num(_), Type::Num(_))
                | (Operator::Compare(comparison), Type::String, Type::String) => {
                    self.exprs.compare(comparison, left, right)
                }
                (_, left, right) => self.report_operand_mismatch(link, left, left_span, right),
            };
            left = self.finish_step(left);
            left_span = left_span.to(link.operand.span);
        }
        left
    }

    /// QB64 hands a 32-bit literal or named constant to C as plain decimal digits, so in an
    /// operation it is signed, with 64 bits if its magnitude needs them.
    fn retype_literal(&self, value: Expr, expr: &ast::Expr) -> Expr {
        if let ast::ExprKind::Group(inner) = expr.kind {
            return self.retype_literal(value, inner);
        }
        let is_literal = matches!(expr.kind, ast::ExprKind::Number(_) | ast::ExprKind::Path(_));
        let ty = match (fold::as_integer(&value), value.ty) {
            (
                Some(number),
                Type::Num(NumType::I32 | NumType::U32 | NumType::UnsignedBit(..=32)),
            ) if is_literal => {
                if i32::try_from(number.abs()).is_ok() {
                    NumType::I32
                } else {
                    NumType::I64
                }
            }
            _ => return value,
        };
        self.exprs.convert(value, Type::Num(ty))
    }

    /// Preserves evaluation order: spills `value` ahead of the operations from index `op_count` on,
    /// if it has side effects.
    fn spill_before(&mut self, value: Expr, op_count: usize) -> Expr {
        if self.hir.op_count() == op_count
            || self.deferred_errors.has_failed()
            || !contains_call(&value)
        {
            return value;
        }
        let later = self.hir.split_off_ops(op_count);
        let spilled = self.spill(value);
        self.hir.emit_all(later);
        spilled
    }

    fn report_operand_mismatch(
        &mut self,
        link: &Link,
        left: Type,
        left_span: Span,
        right: Type,
    ) -> Expr {
        let number = self.exprs.scalar_type(Scalar::Single);
        let takes_strings =
            matches!(link.operator, Operator::Compare(_) | Operator::Binary(BinaryOp::Add));
        let error = match left {
            Type::Num(_) => self.type_mismatch_error(number, right, link.operand.span),
            Type::String if takes_strings => {
                self.type_mismatch_error(left, right, link.operand.span)
            }
            _ => self.type_mismatch_error(number, left, left_span),
        };
        let operator = self.sources.text(link.span);
        let needs = if takes_strings { "two numbers or two strings" } else { "two numbers" };
        let error = error.label(link.span, format!("`{operator}` needs {needs}"));
        let is_mixed =
            matches!((left, right), (Type::String, Type::Num(_)) | (Type::Num(_), Type::String));
        let hint = match link.operator {
            Operator::Binary(BinaryOp::And | BinaryOp::Or) => {
                "each side is a whole comparison, as in a$ = \"y\" OR a$ = \"Y\""
            }
            _ => "VAL(text$) gives the number in a string, and STR$(number) a number as a string",
        };
        self.report(if is_mixed { error.hint(hint) } else { error });
        INVALID
    }
}

fn would_lose_digits(op: BinaryOp, left: &Expr, right: &Expr) -> bool {
    let are_constant = fold::is_constant(left) && fold::is_constant(right);
    op.is_sum_or_product()
        && wider_type(left.ty, right.ty) == Type::Num(NumType::F32)
        && (is_long(left.ty) || is_long(right.ty) || are_constant)
}

/// Whether `ty` is an integer type with more significant bits than a SINGLE.
fn is_long(ty: Type) -> bool {
    matches!(ty, Type::Num(NumType::I32 | NumType::I64))
}
