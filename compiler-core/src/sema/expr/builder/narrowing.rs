//! Rounding of a SINGLE expression that was evaluated as a DOUBLE.
//!
//! A DOUBLE has more than twice the digits of a SINGLE, so one `+`, `-`, `*` or `/` of two SINGLEs
//! that is then rounded equals the operation on SINGLEs, which needs no conversions.

use super::ExprBuilder;
use crate::hir::{BinaryOp, Expr, ExprKind, Intrinsic, NumType, Type};

const SINGLE: Type = Type::Num(NumType::F32);

/// Whether a SINGLE holds every value of `value`, which is a `WideF32`.
fn is_exact_single(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Float(number) => f64::from(*number as f32) == *number,
        ExprKind::Convert(inner) => {
            matches!(inner.ty, Type::Num(ty) if ty == NumType::F32 || ty.bit_count() <= 16)
        }
        ExprKind::Negate(inner) => is_exact_single(inner),
        _ => false,
    }
}

impl ExprBuilder {
    /// Rounds `value`, a `WideF32` that is not a constant.
    pub(super) fn narrow_to_single(&self, value: Expr) -> Expr {
        let narrow = |operand: Box<Expr>| Box::new(self.convert(*operand, SINGLE));
        let is_exact = is_exact_single(&value);
        let kind = match value.kind {
            ExprKind::Convert(inner) if is_exact => return self.convert(*inner, SINGLE),
            ExprKind::Negate(inner) => ExprKind::Negate(narrow(inner)),
            ExprKind::Intrinsic(Intrinsic::Abs, operands) => {
                let operands = operands.into_iter().map(|it| self.convert(it, SINGLE));
                ExprKind::Intrinsic(Intrinsic::Abs, operands.collect())
            }
            // Only a dialect that checks overflow has a power of SINGLEs.
            ExprKind::Binary(op, left, right)
                if is_exact_single(&left)
                    && is_exact_single(&right)
                    && (op != BinaryOp::Power || !self.wraps()) =>
            {
                ExprKind::Binary(op, narrow(left), narrow(right))
            }
            _ => ExprKind::Convert(Box::new(value)),
        };
        Expr { kind, ty: SINGLE }
    }
}
