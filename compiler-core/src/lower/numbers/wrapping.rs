//! Lowering of integer arithmetic that wraps, and of the intrinsics that only QB64 has.
//!
//! The low bits of a sum or a product depend only on the low bits of its operands, so a tree of
//! such operations is computed in 64 bits and wrapped once, at its root.

use qbide_abi::tables::Fault;

use super::number_type;
use crate::dialect::Arithmetic;
use crate::hir::{BinaryOp, Expr, ExprKind, Intrinsic, NumType};
use crate::lower::Lowerer;
use crate::mir::{Binary, Comparison, Op, OperandBounds, Test, Ty, Unary, Value, Width};

impl Lowerer<'_> {
    pub(in crate::lower) fn wraps_integers(&self) -> bool {
        self.dialect().arithmetic == Arithmetic::Wrapping
    }

    /// The value of the integer type `ty` that has the low bits of `value`.
    pub(in crate::lower) fn emit_wrap(&mut self, value: Value, ty: NumType) -> Value {
        let bit_count = ty.bit_count();
        match self.builder.as_int(value) {
            Some(constant) => self.builder.int(ty.wrap(constant)),
            None if bit_count == 64 => value,
            None if bit_count == 8 * ty.size() => {
                self.builder.unary(Unary::Wrap(Width::from(ty)), value)
            }
            None => {
                let bias = if ty.is_unsigned() { 0 } else { 1 << (bit_count - 1) };
                let biased = self.builder.add_imm(value, bias);
                let mask = (u64::MAX >> (64 - bit_count)) as i64;
                let low_bits = self.builder.binary_imm(Binary::And, biased, mask);
                self.builder.add_imm(low_bits, -bias)
            }
        }
    }

    /// Returns `None`, without evaluating anything, if `expr` can neither wrap nor overflow.
    pub(super) fn try_lower_wrapping(&mut self, expr: &Expr) -> Option<Value> {
        let ty = number_type(expr.ty);
        let value = match &expr.kind {
            ExprKind::Convert(operand)
                if number_type(operand.ty).is_integer() && ty.contains(number_type(operand.ty)) =>
            {
                return Some(self.lower_integer(operand));
            }
            ExprKind::Binary(op @ (BinaryOp::IntegerDivide | BinaryOp::Modulo), left, right) => {
                let (left, right) = (self.lower_integer(left), self.lower_integer(right));
                return Some(self.emit_wrapping_division(*op, left, right, ty));
            }
            ExprKind::Not(operand) if ty.is_unsigned() => {
                let value = self.lower_low_bits(operand);
                self.emit_not(value)
            }
            ExprKind::Binary(op, ..) if op.is_sum_or_product() => self.lower_low_bits(expr),
            ExprKind::Convert(_) | ExprKind::Negate(_) => self.lower_low_bits(expr),
            _ => return None,
        };
        Some(self.emit_wrap(value, ty))
    }

    /// An integer that equals `expr` in the bits of its type.
    fn lower_low_bits(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Convert(operand) => match number_type(operand.ty) {
                from if !from.is_integer() => {
                    let value = self.lower_number(operand);
                    self.builder.emit(Op::Unary(Unary::RoundWrapping), Ty::Int, &[value])
                }
                from if from.bit_count() < number_type(expr.ty).bit_count() => {
                    self.lower_integer(operand)
                }
                _ => self.lower_low_bits(operand),
            },
            ExprKind::Negate(operand) => {
                let value = self.lower_low_bits(operand);
                self.builder.unary(Unary::Negate, value)
            }
            ExprKind::Binary(op, left, right) if op.is_sum_or_product() => {
                let (left, right) = (self.lower_low_bits(left), self.lower_low_bits(right));
                self.builder.binary(super::select_sum_or_product(*op), left, right)
            }
            _ => self.lower_integer(expr),
        }
    }

    fn emit_wrapping_division(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        ty: NumType,
    ) -> Value {
        self.require_divisor(right);
        let binary = match (op == BinaryOp::Modulo, ty.is_unsigned_64()) {
            (true, true) => Binary::UnsignedRemainder,
            (true, false) => Binary::Remainder(OperandBounds::ANY),
            (false, true) => Binary::UnsignedQuotient,
            (false, false) => Binary::Quotient(OperandBounds::ANY),
        };
        let divide = |this: &mut Self| this.builder.binary(binary, left, right);
        // The one quotient that wraps is the lowest value's by -1, and in 64 bits it would trap.
        let may_wrap = self.builder.as_int(right).is_none_or(|divisor| divisor == -1);
        if op == BinaryOp::Modulo || ty.is_unsigned() || !may_wrap {
            return divide(self);
        }
        if ty.bit_count() < 64 {
            let quotient = divide(self);
            return self.emit_wrap(quotient, ty);
        }
        let is_plain = self.builder.compare_imm(Comparison::NotEqual, right, -1);
        let negate = |this: &mut Self| this.builder.unary(Unary::Negate, left);
        self.emit_fast_and_slow_paths(&[is_plain], divide, negate)
    }

    /// Compares two numbers of type `ty`, giving 1 or 0.
    pub(in crate::lower) fn emit_comparison(
        &mut self,
        comparison: Comparison,
        [left, right]: [Value; 2],
        ty: NumType,
    ) -> Value {
        match comparison {
            Comparison::Less if ty.is_unsigned_64() => {
                self.builder.test(Test::UnsignedLess, &[left, right])
            }
            Comparison::Greater if ty.is_unsigned_64() => {
                self.emit_comparison(Comparison::Less, [right, left], ty)
            }
            Comparison::LessOrEqual | Comparison::GreaterOrEqual if ty.is_unsigned_64() => {
                let fails = self.emit_comparison(comparison.negated(), [left, right], ty);
                self.builder.binary_imm(Binary::Xor, fails, 1)
            }
            _ => self.builder.compare(comparison, left, right),
        }
    }

    /// Returns `None`, without evaluating anything, for an intrinsic that every dialect has.
    pub(in crate::lower) fn try_lower_qb64_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[Expr],
        ty: NumType,
    ) -> Option<Value> {
        Some(match (intrinsic, operands) {
            (Intrinsic::CheckedConvert, [operand]) => self.lower_checked_conversion(operand, ty),
            (Intrinsic::Min | Intrinsic::Max, [left, right]) => {
                let pair = [left, right].map(|operand| self.lower_number(operand));
                self.emit_extremum(intrinsic, pair, ty)
            }
            (Intrinsic::Clamp, [value, first, second]) => {
                let [value, limits @ ..] = [value, first, second].map(|it| self.lower_number(it));
                let [low, high] =
                    [Intrinsic::Min, Intrinsic::Max].map(|it| self.emit_extremum(it, limits, ty));
                let raised = self.emit_extremum(Intrinsic::Max, [value, low], ty);
                self.emit_extremum(Intrinsic::Min, [raised, high], ty)
            }
            (Intrinsic::ShiftLeft | Intrinsic::ShiftRight, [value, count]) => {
                let [value, count] = [value, count].map(|operand| self.lower_integer(operand));
                let is_left = intrinsic == Intrinsic::ShiftLeft;
                let op = if is_left { Binary::ShiftLeft } else { Binary::UnsignedShiftRight };
                self.builder.binary(op, value, count)
            }
            (Intrinsic::RotateLeft, [value, count]) => {
                let [value, count] = [value, count].map(|operand| self.lower_integer(operand));
                self.emit_left_rotation(value, count, ty)
            }
            _ => return None,
        })
    }

    fn lower_checked_conversion(&mut self, operand: &Expr, ty: NumType) -> Value {
        let (from, value) = (number_type(operand.ty), self.lower_number(operand));
        if !ty.is_integer() {
            let rounded = self.emit_to_float(value, Ty::F32);
            self.require_fits(rounded, NumType::F32);
            return value;
        }
        if from.is_unsigned_64() {
            let fault = if ty == NumType::I16 { Fault::OverflowI16 } else { Fault::OverflowI32 };
            self.require_within(value, 0, i32::MAX, fault);
        }
        let integer = if from.is_integer() { value } else { self.emit_round(value) };
        self.require_fits(integer, ty)
    }

    /// As in C++, the result is the first operand unless the second is strictly beyond it.
    fn emit_extremum(
        &mut self,
        which: Intrinsic,
        [first, second]: [Value; 2],
        ty: NumType,
    ) -> Value {
        let is_min = which == Intrinsic::Min;
        if ty.is_integer() && !ty.is_unsigned_64() {
            return self.builder.binary(
                if is_min { Binary::Min } else { Binary::Max },
                first,
                second,
            );
        }
        let comparison = if is_min { Comparison::Less } else { Comparison::Greater };
        let is_beyond = self.emit_comparison(comparison, [second, first], ty);
        self.builder.emit(Op::Select, self.builder.ty(first), &[is_beyond, second, first])
    }

    /// `ty` is unsigned, and its number of bits is a power of two.
    fn emit_left_rotation(&mut self, value: Value, count: Value, ty: NumType) -> Value {
        let opposite = self.builder.unary(Unary::Negate, count);
        let shifts = [(Binary::ShiftLeft, count), (Binary::UnsignedShiftRight, opposite)];
        let [high, low] = shifts.map(|(op, count)| {
            let count = self.builder.binary_imm(Binary::And, count, i64::from(ty.bit_count()) - 1);
            self.builder.binary(op, value, count)
        });
        let rotated = self.builder.binary(Binary::Or, high, low);
        self.emit_wrap(rotated, ty)
    }
}
