//! The typing and constant folding of a dialect whose expressions are those of C.
//!
//! Integers are promoted to 32 or 64 bits and wrap, and floats overflow to infinity. QB64 prints a
//! value by a second type, which it infers apart from C's. Where that differs observably, the pair
//! is one [`NumType`]: `WideF32` or `MixedU64`.

use qbide_abi::arithmetic;
use qbide_abi::functions::qb64::numbers;

use super::ExprBuilder;
use crate::dialect::Arithmetic;
use crate::hir::{BinaryOp, Expr, ExprKind, NumType, Type};
use crate::sema::expr::fold::apply_logical;
use crate::sema::types::{INVALID, as_number, is_integer};

/// C's integer promotion.
pub fn promote(ty: NumType) -> NumType {
    match ty {
        NumType::UnsignedBit(..=32) => NumType::U32,
        NumType::UnsignedBit(_) => NumType::U64,
        NumType::Bit(33..) => NumType::I64,
        _ => ty.max(NumType::I32),
    }
}

fn is_offset(ty: NumType) -> bool {
    matches!(ty, NumType::Offset | NumType::UnsignedOffset)
}

/// C's usual arithmetic conversions.
pub fn unify_types(left: NumType, right: NumType) -> NumType {
    let prints_unsigned = |ty: NumType| ty.to_declared().is_unsigned();
    match promote(left).max(promote(right)) {
        NumType::U64 if !(prints_unsigned(left) && prints_unsigned(right)) => NumType::MixedU64,
        widest => widest,
    }
}

/// The type of SQR, SIN and `^` of a number of type `ty`, which are computed as a DOUBLE.
pub fn select_math_type(ty: NumType) -> NumType {
    match ty.bit_count() {
        _ if !ty.is_integer() => ty.max(NumType::WideF32),
        ..=16 => NumType::WideF32,
        17..=32 => NumType::F64,
        _ => NumType::Float,
    }
}

/// The constant of the float type `ty` that is nearest to `value`.
pub fn make_float(value: f64, ty: NumType) -> Expr {
    let rounded = if ty == NumType::F32 { (value as f32).into() } else { value };
    Expr { kind: ExprKind::Float(rounded), ty: Type::Num(ty) }
}

/// The constant of the integer type `ty` that has the low bits of `value`.
pub fn make_integer(value: i64, ty: NumType) -> Expr {
    Expr { kind: ExprKind::Integer(ty.wrap(value)), ty: Type::Num(ty) }
}

/// Returns `None` for a division by zero.
fn fold_integers(op: BinaryOp, a: i64, b: i64, ty: NumType) -> Option<i64> {
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::IntegerDivide | BinaryOp::Modulo if b == 0 => return None,
        BinaryOp::IntegerDivide if ty.is_unsigned() => (a as u64 / b as u64) as i64,
        BinaryOp::Modulo if ty.is_unsigned() => (a as u64 % b as u64) as i64,
        BinaryOp::IntegerDivide => a.wrapping_div(b),
        BinaryOp::Modulo => a.wrapping_rem(b),
        _ => apply_logical(op, a, b),
    })
}

/// Returns `None` for a power that has no value. A zero has no sign, here as at run time.
fn fold_floats(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / (b + 0.0),
        _ => arithmetic::power_unbounded(a + 0.0, b).ok()?,
    })
}

impl ExprBuilder {
    pub fn wraps(&self) -> bool {
        self.config.arithmetic == Arithmetic::Wrapping
    }

    /// In a CONST, QB64 computes with its widest types.
    pub fn widen_constant(&self, value: Expr) -> Expr {
        let Some(ty) = as_number(value.ty).filter(|_| self.in_constant && self.wraps()) else {
            return value;
        };
        let widest = match ty {
            _ if !ty.is_integer() => NumType::Float,
            _ if ty.is_unsigned() => NumType::U64,
            _ => NumType::I64,
        };
        self.convert(value, Type::Num(widest))
    }

    pub(super) fn convert_wrapping(&self, mut value: Expr, from: NumType, to: NumType) -> Expr {
        // QB64 takes a float to a 16-bit integer by way of a SINGLE.
        if from > NumType::F32 && to.is_integer() && to.bit_count() <= 16 {
            value = self.convert(value, Type::Num(NumType::F32));
        }
        let kind = match value.kind {
            ExprKind::Integer(bits) if to.is_integer() => return make_integer(bits, to),
            ExprKind::Integer(bits) => {
                let exact: i128 =
                    if from.is_unsigned() { (bits as u64).into() } else { bits.into() };
                let rounded = if to == NumType::F32 { (exact as f32).into() } else { exact as f64 };
                return make_float(rounded, to);
            }
            ExprKind::Float(number) if to.is_integer() => {
                return make_integer(arithmetic::round_wrapping(number), to);
            }
            ExprKind::Float(number) => return make_float(number, to),
            // QB64's _FLOAT holds every 64-bit integer, so its VAL loses no digits of one.
            ExprKind::Runtime(function, arguments)
                if function == &numbers::VAL_UNBOUNDED && to.is_integer() =>
            {
                return self
                    .convert(self.runtime_call(&numbers::VAL_ROUNDED, arguments), Type::Num(to));
            }
            _ => ExprKind::Convert(Box::new(value)),
        };
        Expr { kind, ty: Type::Num(to) }
    }

    pub(super) fn apply_wrapping(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        let (left, right) = (self.widen_constant(left), self.widen_constant(right));
        let (Some(a), Some(b)) = (as_number(left.ty), as_number(right.ty)) else {
            return INVALID;
        };
        // The complement comes before the conversion to a common type.
        if matches!(op, BinaryOp::Eqv | BinaryOp::Imp) {
            let op = if op == BinaryOp::Eqv { BinaryOp::Xor } else { BinaryOp::Or };
            return self.apply_wrapping(op, self.complement_wrapping(left), right);
        }
        let offset = [a, b].into_iter().find(|&ty| is_offset(ty));
        let round = |ty: NumType| if ty.is_integer() { ty } else { NumType::I64 };
        let ty = match (op, unify_types(a, b)) {
            (BinaryOp::Power, _) => select_math_type(a).max(select_math_type(b)),
            (BinaryOp::Divide, ty) if ty.is_integer() => NumType::Float,
            (BinaryOp::Multiply | BinaryOp::Divide, ty) if offset.is_some() && !ty.is_integer() => {
                NumType::Float
            }
            (BinaryOp::Multiply | BinaryOp::Divide, ty) => ty,
            (BinaryOp::Add | BinaryOp::Subtract, ty) if offset.is_none() => ty,
            _ => unify_types(round(a), round(b)),
        };
        let (left, right) = (self.convert(left, Type::Num(ty)), self.convert(right, Type::Num(ty)));
        let folded = match (&left.kind, &right.kind) {
            (&ExprKind::Integer(a), &ExprKind::Integer(b)) => {
                fold_integers(op, a, b, ty).map(|result| make_integer(result, ty))
            }
            (&ExprKind::Float(a), &ExprKind::Float(b)) => {
                fold_floats(op, a, b).map(|result| make_float(result, ty))
            }
            _ => None,
        };
        let result = folded.unwrap_or_else(|| Expr {
            kind: ExprKind::Binary(op, Box::new(left), Box::new(right)),
            ty: Type::Num(ty),
        });
        match offset {
            Some(offset) if !ty.is_integer() => self.convert(result, Type::Num(offset)),
            _ => result,
        }
    }

    /// Two floats are compared in the narrower of their types.
    pub(super) fn select_comparison_type(&self, left: NumType, right: NumType) -> NumType {
        match left.min(right) {
            narrower if narrower.is_integer() => unify_types(left, right),
            narrower => narrower.to_declared(),
        }
    }

    /// A CASE of an integer `selector` rounds its `value`.
    pub fn convert_case_value(&self, selector: Type, value: Expr) -> Expr {
        let is_rounded =
            self.wraps() && is_integer(selector) && as_number(value.ty) >= Some(NumType::F32);
        if is_rounded { self.convert(value, Type::Num(NumType::I64)) } else { value }
    }

    /// Unary minus. The negation of a narrow signed constant keeps its type, as a literal does.
    pub fn negate_wrapping(&self, value: Expr) -> Expr {
        let Some(own_type) = as_number(value.ty) else { return value };
        let ty = promote(own_type);
        match value.kind {
            ExprKind::Integer(number @ 0..) if !own_type.is_unsigned() => {
                make_integer(-number, own_type)
            }
            ExprKind::Integer(number) => make_integer(number.wrapping_neg(), ty),
            ExprKind::Float(number) => make_float(-number, ty),
            _ => {
                let operand = Box::new(self.convert(value, Type::Num(ty)));
                Expr { kind: ExprKind::Negate(operand), ty: Type::Num(ty) }
            }
        }
    }

    /// NOT
    pub fn complement_wrapping(&self, value: Expr) -> Expr {
        let Some(ty) = as_number(value.ty) else { return value };
        let ty = if ty.is_integer() { promote(ty) } else { NumType::I64 };
        match self.convert(value, Type::Num(ty)) {
            Expr { kind: ExprKind::Integer(number), .. } => make_integer(!number, ty),
            operand => Expr { kind: ExprKind::Not(Box::new(operand)), ty: Type::Num(ty) },
        }
    }
}
