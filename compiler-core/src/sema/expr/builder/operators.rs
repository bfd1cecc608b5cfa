//! Binary operators, with QuickBASIC's rules for the type in which each is evaluated.

use super::ExprBuilder;
use super::wrapping::unify_types;
use crate::hir::{BinaryOp, Comparison, Expr, ExprKind, Intrinsic, NumType, Type};
use crate::sema::expr::fold;
use crate::sema::types::{is_integer, string_constant};
use crate::syntax::ast::Scalar;

/// Longer strings are concatenated at run time, so that constants cannot grow exponentially.
const MAX_FOLDED_LENGTH: usize = 1 << 16;

impl ExprBuilder {
    /// An arithmetic or logical operation on two numbers.
    pub fn binary(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        if self.wraps() {
            return self.apply_wrapping(op, left, right);
        }
        let (left, right) = self.narrow_val(left, right);
        let long = self.scalar_type(Scalar::Long);
        let ty = match op {
            _ if self.config.is_interpreted() => self.interpreted_result_type(op, &left, &right),
            _ if op.is_sum_or_product() => wider_type(left.ty, right.ty),
            BinaryOp::Divide | BinaryOp::Power => {
                wider_type(self.float_type(&left), self.float_type(&right))
            }
            _ => Some(wider_type(left.ty, right.ty)).filter(|&ty| is_integer(ty)).unwrap_or(long),
        };
        let is_deferred = ty == Type::Num(NumType::F32) && self.config.defers_single_rounding;
        let ty = if is_deferred { Type::Num(NumType::WideF32) } else { ty };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let folded = fold::binary(op, &left, &right).and_then(Result::ok);
        let folded = folded.filter(|kind| !self.exceeds_mbf_range(kind));
        let kind = folded.unwrap_or_else(|| ExprKind::Binary(op, Box::new(left), Box::new(right)));
        Expr { kind, ty }
    }

    /// A comparison of two numbers or of two strings.
    pub fn compare(&self, comparison: Comparison, left: Expr, right: Expr) -> Expr {
        let (mut left, mut right) = self.narrow_val(left, right);
        if self.config.defers_single_rounding {
            (left, right) = (self.round_to_declared(left), self.round_to_declared(right));
        }
        let ty = match (left.ty, right.ty) {
            (Type::Num(a), Type::Num(b)) if self.wraps() => {
                Type::Num(self.select_comparison_type(a, b))
            }
            (a, b) => self.common_type(a, b),
        };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let kind = fold::compare(comparison, &left, &right)
            .unwrap_or_else(|| ExprKind::Compare(comparison, Box::new(left), Box::new(right)));
        Expr { kind, ty: self.integer_type() }
    }

    /// The type to which `+` converts its operands.
    pub fn common_type(&self, left: Type, right: Type) -> Type {
        match (left, right) {
            (Type::Num(a), Type::Num(b)) if self.wraps() => Type::Num(unify_types(a, b)),
            _ => wider_type(left, right),
        }
    }

    /// The type of a comparison, and of a built-in that QuickBASIC gives an INTEGER result.
    pub fn integer_type(&self) -> Type {
        self.scalar_type(if self.wraps() { Scalar::Long } else { Scalar::Integer })
    }

    /// The type in which `/`, `^` and SQR take `value`. A LONG needs a DOUBLE to stay exact.
    pub fn float_type(&self, value: &Expr) -> Type {
        if self.config.is_interpreted() {
            return self.scalar_type(Scalar::Single);
        }
        let is_wide = value.ty == self.scalar_type(Scalar::Long) && !self.is_count(value);
        if is_wide {
            self.scalar_type(Scalar::Double)
        } else {
            wider_type(value.ty, Type::Num(NumType::F32))
        }
    }

    /// Whether `value` is a length or a bound: a LONG here, but an INTEGER in QuickBASIC.
    pub fn is_count(&self, value: &Expr) -> bool {
        let integer = self.scalar_type(Scalar::Integer);
        let is_small = |value: &Expr| match &value.kind {
            ExprKind::Integer(number) => fold::from_integer(*number, integer).is_ok(),
            ExprKind::Convert(inner) => inner.ty == integer,
            _ => false,
        };
        match &value.kind {
            _ if self.wraps() => false,
            _ if self.config.is_interpreted() => value.ty == self.scalar_type(Scalar::Long),
            ExprKind::Intrinsic(Intrinsic::Len | Intrinsic::Instr, _) | ExprKind::Bound { .. } => {
                true
            }
            ExprKind::Intrinsic(Intrinsic::Abs, arguments) => self.is_count(&arguments[0]),
            ExprKind::Negate(inner) | ExprKind::Not(inner) => self.is_count(inner),
            ExprKind::Binary(_, left, right) if is_small(left) => self.is_count(right),
            ExprKind::Binary(_, left, right) => {
                self.is_count(left) && (is_small(right) || self.is_count(right))
            }
            _ => false,
        }
    }

    pub fn concatenate(&self, left: Expr, right: Expr) -> Expr {
        let max_length = self.config.max_string_length.min(MAX_FOLDED_LENGTH);
        let mut parts = match (left.kind, &right.kind) {
            (ExprKind::String(a), ExprKind::String(b)) if a.len() + b.len() <= max_length => {
                let mut joined = a.into_vec();
                joined.extend_from_slice(b);
                return string_constant(joined);
            }
            (ExprKind::Concat(parts), _) => parts,
            (kind, _) => vec![Expr { kind, ty: Type::String }],
        };
        match right.kind {
            ExprKind::Concat(more) => parts.extend(more),
            _ => parts.push(right),
        }
        Expr { kind: ExprKind::Concat(parts), ty: Type::String }
    }
}

pub fn wider_type(left: Type, right: Type) -> Type {
    match (left, right) {
        (Type::Num(left), Type::Num(right)) => Type::Num(left.max(right)),
        _ => left,
    }
}
