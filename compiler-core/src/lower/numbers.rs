//! Lowering of numeric expressions, and of integer arithmetic.
//!
//! Integers are computed in 64 bits and then checked against the range of their type, or wrapped.

mod wrapping;

use std::mem::offset_of;

use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;

use super::Lowerer;
use super::floats::Float;
use super::places::Operand;
use crate::analysis::as_integer;
use crate::dialect::Rounding;
use crate::hir::{BinaryOp, Expr, ExprKind, Intrinsic, NumType, Type};
use crate::mir::{Binary, Comparison, Op, OperandBounds, Test, Ty, Unary, Value, Width};

pub fn number_type(ty: Type) -> NumType {
    if let Type::Num(number) = ty { number } else { unreachable!("{ty:?} is not a number") }
}

pub fn register_type(ty: Type) -> Ty {
    Width::from(number_type(ty)).ty()
}

/// `op` is `+`, `-` or `*`.
pub fn select_sum_or_product(op: BinaryOp) -> Binary {
    match op {
        BinaryOp::Add => Binary::Add,
        BinaryOp::Subtract => Binary::Subtract,
        _ => Binary::Multiply,
    }
}

impl Lowerer<'_> {
    pub(super) fn lower_number(&mut self, expr: &Expr) -> Value {
        if register_type(expr.ty) == Ty::Int {
            return self.lower_integer(expr);
        }
        match self.lower_float(expr) {
            Float { value, may_overflow: true } => {
                self.check_float_overflow(value, number_type(expr.ty))
            }
            Float { value, .. } => value,
        }
    }

    /// Any value that is too large fails the check on its bounds, so it needs no other.
    pub(super) fn lower_subscript(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Convert(operand) if register_type(operand.ty) != Ty::Int => {
                self.try_lower_as_integer(operand).unwrap_or_else(|| {
                    let value = self.lower_float(operand).value;
                    self.emit_round(value)
                })
            }
            _ => self.lower_integer(expr),
        }
    }

    fn emit_round(&mut self, value: Value) -> Value {
        let rounding = match self.dialect().rounding {
            Rounding::HalfAwayFromZero => Unary::RoundAway,
            // The checker has already applied `Floor`.
            Rounding::HalfToEven | Rounding::Floor => Unary::Round,
        };
        self.builder.emit(Op::Unary(rounding), Ty::Int, &[value])
    }

    pub(super) fn emit_to_float(&mut self, value: Value, ty: Ty) -> Value {
        if self.builder.ty(value) == ty {
            value
        } else {
            self.builder.emit(Op::Unary(Unary::ToFloat), ty, &[value])
        }
    }

    /// A variable or a call.
    pub(super) fn lower_numeric_operand(&mut self, expr: &Expr) -> Value {
        match self.lower_expr(expr) {
            Some(Operand::Number(value)) => value,
            _ => unreachable!("{expr:?} is not a number"),
        }
    }

    pub(super) fn lower_integer(&mut self, expr: &Expr) -> Value {
        let ty = number_type(expr.ty);
        if self.wraps_integers()
            && let Some(value) = self.try_lower_wrapping(expr)
        {
            return value;
        }
        match &expr.kind {
            ExprKind::Integer(value) => self.builder.int(*value),
            ExprKind::Convert(operand) => self.lower_integer_conversion(operand, ty),
            ExprKind::Negate(operand) => {
                let (zero, value) = (self.builder.int(0), self.lower_integer(operand));
                self.emit_checked(Binary::Subtract, zero, value, ty)
            }
            ExprKind::Not(operand) => {
                let value = self.lower_integer(operand);
                self.emit_not(value)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.lower_integer(left), self.lower_integer(right));
                self.emit_integer_operation(*op, left, right, ty)
            }
            ExprKind::Compare(..) => {
                let flag = self.lower_flag(expr);
                self.builder.unary(Unary::Negate, flag)
            }
            ExprKind::Intrinsic(intrinsic, operands) => {
                self.lower_integer_intrinsic(*intrinsic, operands, ty)
            }
            ExprKind::Bound { upper, array, dimension } => {
                let bound = self.lower_array_bound(*array, dimension, *upper);
                self.record_unspillable_read();
                self.require_fits(bound, ty)
            }
            _ => self.lower_numeric_operand(expr),
        }
    }

    fn emit_not(&mut self, value: Value) -> Value {
        self.builder.binary_imm(Binary::Xor, value, -1)
    }

    fn emit_checked(&mut self, op: Binary, left: Value, right: Value, ty: NumType) -> Value {
        let result = self.emit_without_wrapping(op, left, right, ty);
        self.emit_narrowing(result, ty)
    }

    /// Wraps or checks `value`, which was computed in a wider type than `ty`.
    pub(super) fn emit_narrowing(&mut self, value: Value, ty: NumType) -> Value {
        match ty.is_integer() {
            true if self.wraps_integers() => self.emit_wrap(value, ty),
            false if self.allows_infinity() => value,
            _ => self.require_fits(value, ty),
        }
    }

    /// A 64-bit operation has no wider type, and so is checked before it is computed, unless the
    /// dialect wraps.
    pub(super) fn emit_without_wrapping(
        &mut self,
        op: Binary,
        left: Value,
        right: Value,
        ty: NumType,
    ) -> Value {
        if ty == NumType::I64 && !self.wraps_integers() {
            let fits = self.builder.test(Test::Fits(op), &[left, right]);
            self.require(fits, Fault::OverflowI64);
        }
        self.builder.binary(op, left, right)
    }

    fn emit_integer_operation(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        ty: NumType,
    ) -> Value {
        match op {
            BinaryOp::IntegerDivide | BinaryOp::Modulo if self.saturates_division_by(right) => self
                .emit_saturating_division(left, right, |this| {
                    this.emit_trapping_operation(op, left, right, ty)
                }),
            _ => self.emit_trapping_operation(op, left, right, ty),
        }
    }

    fn emit_trapping_operation(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        ty: NumType,
    ) -> Value {
        match op {
            BinaryOp::Add => self.emit_checked(Binary::Add, left, right, ty),
            BinaryOp::Subtract => self.emit_checked(Binary::Subtract, left, right, ty),
            BinaryOp::Multiply => self.emit_checked(Binary::Multiply, left, right, ty),
            BinaryOp::IntegerDivide => {
                self.require_divisor(right);
                // The one quotient that overflows is the lowest value's by -1, which is its negation.
                if self.builder.as_int(right).is_none_or(|divisor| divisor == -1) {
                    let is_plain = self.builder.compare_imm(Comparison::NotEqual, right, -1);
                    self.emit_cold_unless(is_plain, |this| {
                        _ = this.emit_checked(Binary::Multiply, left, right, ty)
                    });
                }
                self.builder.binary(Binary::Quotient(OperandBounds::ANY), left, right)
            }
            BinaryOp::Modulo => {
                self.require_divisor(right);
                self.builder.binary(Binary::Remainder(OperandBounds::ANY), left, right)
            }
            BinaryOp::And => self.builder.binary(Binary::And, left, right),
            BinaryOp::Or => self.builder.binary(Binary::Or, left, right),
            BinaryOp::Xor => self.builder.binary(Binary::Xor, left, right),
            BinaryOp::Eqv | BinaryOp::Imp => {
                let left = self.emit_not(left);
                self.builder.binary(
                    if op == BinaryOp::Eqv { Binary::Xor } else { Binary::Or },
                    left,
                    right,
                )
            }
            BinaryOp::Divide | BinaryOp::Power => unreachable!("{op:?} takes floats"),
        }
    }

    pub(super) fn may_be_zero(&mut self, value: Value) -> bool {
        !self.builder.is_constant(value)
            || value == self.builder.number(0.0, self.builder.ty(value))
    }

    pub(super) fn require_divisor(&mut self, divisor: Value) {
        if !self.saturates_floats() && self.may_be_zero(divisor) {
            let is_not_zero = self.builder.compare_imm(Comparison::NotEqual, divisor, 0);
            self.require(is_not_zero, Fault::DivisionByZero);
        }
    }

    fn lower_integer_conversion(&mut self, operand: &Expr, ty: NumType) -> Value {
        if register_type(operand.ty) == Ty::Int {
            let value = self.lower_integer(operand);
            return if number_type(operand.ty) <= ty {
                value
            } else {
                self.require_fits(value, ty)
            };
        }
        if let Some(value) =
            (ty == NumType::I16).then(|| self.try_lower_as_integer(operand)).flatten()
        {
            return self.require_fits(value, ty);
        }
        let value = self.lower_float(operand).value;
        let rounded = self.emit_round(value);
        if ty != NumType::I64 {
            return self.require_fits(rounded, ty);
        }
        let is_small = self.builder.test(Test::Within(i32::MIN, i32::MAX), &[rounded]);
        let large = |this: &mut Self| {
            let (integral, ty) =
                (this.builder.unary(Unary::Nearest, value), this.builder.ty(value));
            let lowest = i64::MIN as f64;
            for (comparison, limit) in
                [(Comparison::GreaterOrEqual, lowest), (Comparison::Less, -lowest)]
            {
                let limit = this.builder.number(limit, ty);
                let fits = this.builder.compare(comparison, integral, limit);
                this.require(fits, Fault::OverflowI64);
            }
            this.builder.emit(Op::Unary(Unary::Saturate), Ty::Int, &[integral])
        };
        self.emit_fast_and_slow_paths(&[is_small], |_| rounded, large)
    }

    pub(super) fn lower_integer_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[Expr],
        ty: NumType,
    ) -> Value {
        if let Some(value) = self.try_lower_qb64_intrinsic(intrinsic, operands, ty) {
            return value;
        }
        let value = match (intrinsic, operands) {
            (Intrinsic::Int | Intrinsic::Fix, [operand]) => return self.lower_integer(operand),
            (Intrinsic::Abs, [operand]) => {
                let (zero, value) = (self.builder.int(0), self.lower_integer(operand));
                if !self.wraps_integers() {
                    self.emit_checked(Binary::Subtract, zero, value, ty);
                    return self.builder.unary(Unary::Abs, value);
                }
                let magnitude = self.builder.unary(Unary::Abs, value);
                return self.emit_wrap(magnitude, ty);
            }
            (Intrinsic::Within, [operand, low, high]) => {
                let [low, high] = [low, high].map(|it| as_integer(it).unwrap_or_default() as i32);
                let value = self.lower_integer(operand);
                self.require_within(value, low, high, Fault::BadArgument);
                return value;
            }
            (Intrinsic::Sgn, [operand]) => return self.lower_sgn(operand),
            (Intrinsic::Asc, [string]) => return self.lower_asc(string),
            (Intrinsic::Len, [string]) => {
                let string = self.lower_string(string);
                self.emit_length(string)
            }
            (Intrinsic::Instr, [start, string, pattern]) => {
                self.lower_instr(start, string, pattern)
            }
            (Intrinsic::Err, []) => self.load_error_state(offset_of!(VmContext, err)),
            (Intrinsic::Erl, []) => self.load_error_state(offset_of!(VmContext, erl)),
            _ => unreachable!("{intrinsic:?} is not an integer"),
        };
        // Every length, position and line number fits in 32 bits.
        if ty == NumType::I16 { self.require_fits(value, ty) } else { value }
    }

    fn load_error_state(&mut self, word: usize) -> Value {
        self.record_unspillable_read();
        self.load_context(word)
    }

    fn lower_sgn(&mut self, operand: &Expr) -> Value {
        let value = self.lower_number(operand);
        if number_type(operand.ty).is_unsigned() {
            return self.builder.compare_imm(Comparison::NotEqual, value, 0);
        }
        let [above, below] = [Comparison::Greater, Comparison::Less]
            .map(|it| self.builder.compare_imm(it, value, 0));
        self.builder.binary(Binary::Subtract, above, below)
    }
}
