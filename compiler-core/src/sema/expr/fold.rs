//! Constant folding, with exactly the results and errors of run time.
//!
//! Each function returns `None` unless its operands are constants. An operation that fails is left
//! in the program, so that ON ERROR can trap it.

use qbide_abi::{BasicError, Result, arithmetic};

use crate::hir::{BinaryOp, Comparison, Expr, ExprKind, NumType, Type};

pub fn is_constant(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::String(_))
}

pub fn as_integer(value: &Expr) -> Option<i64> {
    if let ExprKind::Integer(number) = value.kind { Some(number) } else { None }
}

/// The lower and upper bounds of an array, if all are constants.
pub fn as_bounds(bounds: &[(Expr, Expr)]) -> Option<Vec<(i64, i64)>> {
    bounds.iter().map(|(lower, upper)| as_integer(lower).zip(as_integer(upper))).collect()
}

/// Converts an integer to the numeric type `ty`.
pub fn from_integer(value: i64, ty: Type) -> Result<ExprKind> {
    let fits = match ty {
        Type::Num(NumType::F32) => return Ok(ExprKind::Float((value as f32).into())),
        Type::Num(number) if !number.is_integer() => return Ok(ExprKind::Float(value as f64)),
        Type::Num(NumType::I16) => i16::try_from(value).is_ok(),
        Type::Num(NumType::I32) => i32::try_from(value).is_ok(),
        _ => true,
    };
    if fits { Ok(ExprKind::Integer(value)) } else { Err(BasicError::OVERFLOW) }
}

/// Converts a float to the numeric type `ty`.
pub fn from_float(value: f64, ty: Type) -> Result<ExprKind> {
    match ty {
        _ if !value.is_finite() => Err(BasicError::OVERFLOW),
        Type::Num(NumType::F32) => Ok(ExprKind::Float(arithmetic::to_single(value)?.into())),
        Type::Num(number) if !number.is_integer() => Ok(ExprKind::Float(value)),
        _ => from_integer(arithmetic::to_integer(value)?, ty),
    }
}

pub fn convert(value: &Expr, ty: Type) -> Option<Result<ExprKind>> {
    match value.kind {
        ExprKind::Integer(number) => Some(from_integer(number, ty)),
        ExprKind::Float(number) => Some(from_float(number, ty)),
        _ => None,
    }
}

pub fn negate(value: &Expr) -> Option<Result<ExprKind>> {
    match value.kind {
        ExprKind::Integer(number) => Some(fold_integers(BinaryOp::Subtract, 0, number, value.ty)),
        ExprKind::Float(number) => Some(Ok(ExprKind::Float(-number))),
        _ => None,
    }
}

pub fn binary(op: BinaryOp, left: &Expr, right: &Expr) -> Option<Result<ExprKind>> {
    match (&left.kind, &right.kind) {
        (&ExprKind::Integer(a), &ExprKind::Integer(b)) => Some(fold_integers(op, a, b, left.ty)),
        (&ExprKind::Float(a), &ExprKind::Float(b)) => Some(fold_floats(op, a, b, left.ty)),
        _ => None,
    }
}

fn fold_integers(op: BinaryOp, a: i64, b: i64, ty: Type) -> Result<ExprKind> {
    let result = match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::IntegerDivide | BinaryOp::Modulo if b == 0 => {
            return Err(BasicError::DIVISION_BY_ZERO);
        }
        BinaryOp::IntegerDivide => a.checked_div(b),
        BinaryOp::Modulo => Some(a.wrapping_rem(b)),
        _ => Some(apply_logical(op, a, b)),
    };
    from_integer(result.ok_or(BasicError::OVERFLOW)?, ty)
}

pub fn apply_logical(op: BinaryOp, a: i64, b: i64) -> i64 {
    match op {
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Eqv => !(a ^ b),
        BinaryOp::Imp => !a | b,
        _ => unreachable!("{op:?} is not a logical operator"),
    }
}

/// SINGLE operations are evaluated as DOUBLE, whose precision makes double rounding harmless.
fn fold_floats(op: BinaryOp, a: f64, b: f64, ty: Type) -> Result<ExprKind> {
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide if b == 0.0 => return Err(BasicError::DIVISION_BY_ZERO),
        BinaryOp::Divide => a / b,
        BinaryOp::Power if ty == Type::Num(NumType::F32) => {
            arithmetic::power_single(a as f32, b as f32)?.into()
        }
        BinaryOp::Power => arithmetic::power(a, b)?,
        _ => unreachable!("its operands are integers"),
    };
    from_float(result, ty)
}

pub fn compare(comparison: Comparison, left: &Expr, right: &Expr) -> Option<ExprKind> {
    let order = match (&left.kind, &right.kind) {
        (&ExprKind::Integer(a), &ExprKind::Integer(b)) => match left.ty {
            Type::Num(ty) if ty.is_unsigned() => (a as u64).cmp(&(b as u64)),
            _ => a.cmp(&b),
        },
        (ExprKind::Float(a), ExprKind::Float(b)) => a.partial_cmp(b)?,
        (ExprKind::String(a), ExprKind::String(b)) => a.cmp(b),
        _ => return None,
    };

    Some(ExprKind::Integer(-i64::from(comparison.holds(order))))
}

/// The error that prevented an operation on constants from folding, and the operation's type.
pub fn find_error(value: &Expr) -> Option<(BasicError, Type)> {
    let own = |outcome: Option<Result<ExprKind>>| Some((outcome?.err()?, value.ty));
    match &value.kind {
        ExprKind::Convert(inner) => own(convert(inner, value.ty)).or_else(|| find_error(inner)),
        ExprKind::Negate(inner) => own(negate(inner)).or_else(|| find_error(inner)),
        ExprKind::Not(inner) => find_error(inner),
        ExprKind::Binary(op, left, right) => {
            own(binary(*op, left, right)).or_else(|| find_error(left)).or_else(|| find_error(right))
        }
        _ => None,
    }
}
