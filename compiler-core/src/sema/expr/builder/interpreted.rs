//! The numeric types of the interpreted dialects.
//!
//! They have no LONG, and an INTEGER result that overflows becomes a SINGLE. So `+`, `-` and `*` on
//! INTEGERs are SINGLE operations, or 32-bit ones where a bound on the magnitude proves them equal.

use qbide_abi::functions::text::{VAL, VAL_GW};
use qbide_abi::mbf::LARGEST;

use super::ExprBuilder;
use crate::dialect::{FloatOverflow, Rounding};
use crate::hir::{BinaryOp, Expr, ExprKind, Intrinsic, NumType, Type};
use crate::sema::types::is_integer;

pub const SHORT: Type = Type::Num(NumType::I16);
const WIDE: Type = Type::Num(NumType::I32);
pub const SINGLE: Type = Type::Num(NumType::F32);
pub const DOUBLE: Type = Type::Num(NumType::F64);
/// The exclusive upper limit of Microsoft Binary Format.
const MBF_LIMIT: f64 = (1_u128 << 127) as f64;
const LARGEST_PRINTED: f64 = 1.701_412e38_f32 as f64;
/// Up to this magnitude a SINGLE is exact and prints like an integer.
const MAX_EXACT_SINGLE: u64 = 9_999_999;

/// An upper bound on the absolute value of an integer expression.
fn magnitude(value: &Expr) -> u64 {
    match &value.kind {
        ExprKind::Integer(number) => number.unsigned_abs(),
        _ if value.ty == SHORT => 1 << 15,
        ExprKind::Intrinsic(Intrinsic::Len | Intrinsic::Instr | Intrinsic::Erl, _) => 1 << 16,
        ExprKind::Convert(inner) | ExprKind::Negate(inner) if is_integer(inner.ty) => {
            magnitude(inner)
        }
        ExprKind::Binary(op, left, right) => result_magnitude(*op, left, right),
        _ => 1 << 31,
    }
}

fn result_magnitude(op: BinaryOp, left: &Expr, right: &Expr) -> u64 {
    let (left, right) = (magnitude(left), magnitude(right));
    if op == BinaryOp::Multiply { left.saturating_mul(right) } else { left + right }
}

impl ExprBuilder {
    pub fn interpreted_result_type(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Type {
        let is_double = [left.ty, right.ty].contains(&DOUBLE);
        let is_whole = || {
            is_integer(left.ty)
                && is_integer(right.ty)
                && result_magnitude(op, left, right) <= MAX_EXACT_SINGLE
        };
        match op {
            BinaryOp::Power => SINGLE,
            _ if op.is_sum_or_product() && is_whole() => WIDE,
            _ if op.is_sum_or_product() || op == BinaryOp::Divide => {
                if is_double {
                    DOUBLE
                } else {
                    SINGLE
                }
            }
            _ => SHORT,
        }
    }

    /// Widens a 16-bit `value`, so that negating -32768 does not overflow.
    pub fn widen_for_negation(&self, value: Expr) -> Expr {
        if self.config.is_interpreted() && value.ty == SHORT {
            self.convert(value, WIDE)
        } else {
            value
        }
    }

    /// Whether a constant is beyond Microsoft Binary Format. It is not folded, and overflows at run
    /// time.
    pub fn exceeds_mbf_range(&self, kind: &ExprKind) -> bool {
        self.config.is_interpreted()
            && matches!(kind, ExprKind::Float(number) if number.abs() >= MBF_LIMIT)
    }

    /// Returns `literal` if it is in range. The largest SINGLE prints rounded up, and that text reads
    /// back as the same value.
    pub fn limit_literal(&self, literal: Expr) -> Option<Expr> {
        match literal {
            Expr { kind: ExprKind::Float(MBF_LIMIT..=LARGEST_PRINTED), ty: SINGLE } => {
                Some(Expr { kind: ExprKind::Float(LARGEST.into()), ty: SINGLE })
            }
            _ => (!self.exceeds_mbf_range(&literal.kind)).then_some(literal),
        }
    }

    /// What a literal that is out of range stands for: the largest number if the dialect saturates,
    /// or else a product that overflows at run time.
    pub fn make_overflowed_literal(&self, is_double: bool) -> Expr {
        let largest = match is_double {
            true => Expr { kind: ExprKind::Float(MBF_LIMIT.next_down()), ty: DOUBLE },
            false => Expr { kind: ExprKind::Float(LARGEST.into()), ty: SINGLE },
        };
        match self.config.float_overflow {
            FloatOverflow::Saturate => largest,
            _ => self.binary(BinaryOp::Multiply, largest.clone(), largest),
        }
    }

    /// Applies the dialect's rounding before a conversion to an integer, unless the back end will.
    pub fn round_for_conversion(&self, value: Expr) -> Expr {
        let is_floor = self.config.rounding == Rounding::Floor;
        let kind = match value.kind {
            ExprKind::Float(number) if is_floor => ExprKind::Float(number.floor()),
            ExprKind::Float(number) => ExprKind::Float(number.round()),
            _ if is_floor => {
                return Expr {
                    ty: value.ty,
                    kind: ExprKind::Intrinsic(Intrinsic::Int, vec![value]),
                };
            }
            kind => kind,
        };
        Expr { kind, ty: value.ty }
    }

    /// The interpreter typed the result of VAL by its text. Here it counts as SINGLE, unless the
    /// other operand or the assignment target is a DOUBLE.
    pub fn narrow_val(&self, left: Expr, right: Expr) -> (Expr, Expr) {
        let is_val = |value: &Expr| matches!(value.kind, ExprKind::Runtime(function, _) if [&VAL, &VAL_GW].contains(&function));
        let is_double = |value: &Expr| value.ty == DOUBLE && !is_val(value);
        if !self.config.is_interpreted()
            || self.assigns_double
            || is_double(&left)
            || is_double(&right)
        {
            return (left, right);
        }
        let narrow = |value| if is_val(&value) { self.convert(value, SINGLE) } else { value };
        (narrow(left), narrow(right))
    }
}
