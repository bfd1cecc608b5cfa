//! Lowering of SINGLE and DOUBLE arithmetic, with deferred overflow checks.

use qbide_abi::functions::maths;
use qbide_abi::functions::qb64::numbers;
use qbide_abi::tables::Fault;

use super::Lowerer;
use super::frame_allocator::WORD;
use super::numbers::{number_type, register_type};
use super::places::Location;
use crate::hir::{BinaryOp, Expr, ExprKind, Intrinsic, NumType};
use crate::mir::{
    AliasSet, Binary, Comparison, Effects, MAX_EXACT_DOUBLE, Op, Range, Symbol, Test, Ty, Unary,
    Value, Width,
};

/// An infinity propagates through sums and products, so a float is checked only where it is used
/// for something else.
#[derive(Clone, Copy)]
pub struct Float {
    pub value: Value,
    pub may_overflow: bool,
}

/// Whether an operation can overflow. Adding an integer cannot: rounding loses it long before.
fn can_overflow(op: BinaryOp, left: &Expr, right: &Expr) -> bool {
    let size = |operand: &Expr| match &operand.kind {
        ExprKind::Float(value) => value.abs(),
        ExprKind::Convert(inner) if register_type(inner.ty) == Ty::Int => i64::MAX as f64,
        _ => f64::INFINITY,
    };
    let smaller = size(left).min(size(right));
    match (op, &right.kind) {
        (BinaryOp::Add | BinaryOp::Subtract, _) => smaller > i64::MAX as f64,
        (BinaryOp::Multiply, _) => smaller > 1.0,
        (BinaryOp::Divide, ExprKind::Float(divisor)) => divisor.abs() < 1.0,
        _ => true,
    }
}

impl Lowerer<'_> {
    pub(super) fn lower_float(&mut self, expr: &Expr) -> Float {
        let ty = register_type(expr.ty);
        let safe = |value| Float { value, may_overflow: false };
        let (op, operand) = match &expr.kind {
            ExprKind::Float(value) => return safe(self.builder.number(*value, ty)),
            // The conversion keeps an infinity, so the check can wait.
            ExprKind::Convert(operand) if number_type(operand.ty) == NumType::WideF32 => {
                let Float { value, may_overflow } = self.lower_float(operand);
                let may_overflow = may_overflow || ty == Ty::F32;
                return Float { value: self.emit_to_float(value, ty), may_overflow };
            }
            ExprKind::Convert(operand) => {
                let value = self.lower_number(operand);
                if number_type(operand.ty).is_unsigned_64() {
                    return safe(self.builder.emit(
                        Op::Unary(Unary::UnsignedToFloat),
                        ty,
                        &[value],
                    ));
                }
                let may_overflow = (self.builder.ty(value), ty) == (Ty::F64, Ty::F32);
                return Float { value: self.emit_to_float(value, ty), may_overflow };
            }
            ExprKind::Binary(op, left, right) => {
                return self.lower_float_operation(*op, left, right);
            }
            ExprKind::Negate(operand) => (Unary::Negate, &**operand),
            ExprKind::Intrinsic(Intrinsic::Abs, operands) => (Unary::Abs, &operands[0]),
            ExprKind::Intrinsic(Intrinsic::Int, operands) => (Unary::Floor, &operands[0]),
            ExprKind::Intrinsic(Intrinsic::Fix, operands) => (Unary::Truncate, &operands[0]),
            ExprKind::Intrinsic(Intrinsic::Sqr, operands) => {
                let value = self.lower_number(&operands[0]);
                let has_root = self.builder.compare_imm(Comparison::GreaterOrEqual, value, 0);
                self.require(has_root, Fault::NegativeRoot);
                return safe(self.builder.unary(Unary::Sqrt, value));
            }
            ExprKind::Intrinsic(intrinsic, operands) => {
                let own_type = number_type(expr.ty);
                if let Some(value) = self.try_lower_qb64_intrinsic(*intrinsic, operands, own_type) {
                    return safe(value);
                }
                let value = self.lower_integer_intrinsic(*intrinsic, operands, NumType::I64);
                return safe(self.emit_to_float(value, ty));
            }
            _ => return safe(self.lower_numeric_operand(expr)),
        };
        let operand = self.lower_float(operand);
        Float { value: self.builder.unary(op, operand.value), ..operand }
    }

    /// Maps -0.0 to 0.0, and any other number to itself.
    ///
    /// BASIC has one zero, and the optimiser does not preserve its sign. So a float passes through
    /// here wherever its sign bit becomes observable: in a call of the runtime or of C, and in a
    /// store to memory that is also read as bytes. Arithmetic pays nothing.
    pub(super) fn canonicalize_zero(&mut self, value: Value) -> Value {
        let ty = self.builder.ty(value);
        let converted = self.builder.match_op(value, Op::Unary(Unary::ToFloat));
        if ty == Ty::Int || converted.is_some_and(|[source]| self.builder.ty(source) == Ty::Int) {
            return value;
        }
        if let Some(constant) = self.builder.as_float(value) {
            return self.builder.number(constant + 0.0, ty);
        }
        let zero = self.builder.number(0.0, ty);
        self.builder.binary(Binary::Add, value, zero)
    }

    fn lower_power(&mut self, base: &Expr, exponent: &Expr) -> Value {
        let mut operands = [base, exponent].map(|operand| self.lower_number(operand));
        let runtime_function = match register_type(base.ty) {
            _ if self.allows_infinity() => &numbers::POWER_UNBOUNDED,
            Ty::F32 if self.saturates_floats() => &maths::POWER_SINGLE_SOFT,
            Ty::F32 => &maths::POWER_SINGLE,
            _ => &maths::POWER_DOUBLE,
        };
        // After a division by zero these functions return a number with the sign of `base`.
        if [&maths::POWER_SINGLE_SOFT, &numbers::POWER_UNBOUNDED].contains(&runtime_function) {
            operands[0] = self.canonicalize_zero(operands[0]);
        }
        let call =
            |this: &mut Self| this.call_runtime(runtime_function, &operands, Effects::default()).0;
        match base.kind {
            ExprKind::Float(base) if base >= 2.0 && base.fract() == 0.0 && self.is_hot() => {
                self.emit_power_lookup(base, operands[1], call)
            }
            _ => call(self),
        }
    }

    /// BASIC has no shift, so programs take bits and digits apart with `2 ^ n` and `10 ^ n`. Those
    /// powers that a DOUBLE holds exactly come from a table.
    fn emit_power_lookup(
        &mut self,
        base: f64,
        exponent: Value,
        call: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let powers = std::iter::successors(Some(1.0), |power| Some(power * base));
        let powers = Vec::from_iter(powers.take_while(|&power| power <= MAX_EXACT_DOUBLE));
        let (ty, index) = (
            self.builder.ty(exponent),
            self.builder.emit(Op::Unary(Unary::Round), Ty::Int, &[exponent]),
        );
        let integral = self.emit_to_float(index, ty);
        let conditions = [
            self.builder.compare(Comparison::Equal, integral, exponent),
            self.builder.test(Test::Within(0, powers.len() as i32 - 1), &[index]),
        ];
        let look_up = |this: &mut Self| {
            let table = powers.iter().flat_map(|&power| (power as i64).to_le_bytes());
            let table = this.builder.symbol_address(Symbol::Literal(table.collect()));
            let skipped = this.builder.binary_imm(Binary::Multiply, index, WORD.into());
            let runtime_function = Location::indirect(
                this.builder.binary(Binary::Add, table, skipped),
                AliasSet::NONE,
            );
            let power = this.load_ranged(
                runtime_function,
                Width::I64,
                Range::integral(1.0, MAX_EXACT_DOUBLE),
            );
            this.emit_to_float(power, ty)
        };
        self.emit_fast_and_slow_paths(&conditions, look_up, call)
    }

    fn lower_float_operation(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Float {
        if op == BinaryOp::Power && !matches!(right.kind, ExprKind::Float(2.0)) {
            return Float { value: self.lower_power(left, right), may_overflow: false };
        }
        let may_overflow = can_overflow(op, left, right);
        let left = self.lower_float(left);
        let (op, right) = match op {
            BinaryOp::Add => (Binary::Add, self.lower_float(right)),
            BinaryOp::Subtract => (Binary::Subtract, self.lower_float(right)),
            BinaryOp::Multiply => (Binary::Multiply, self.lower_float(right)),
            BinaryOp::Power => (Binary::Multiply, left),
            // The sign of a zero divisor would show in that of the infinity.
            BinaryOp::Divide if self.allows_infinity() => {
                let divisor = self.lower_number(right);
                let value = self.canonicalize_zero(divisor);
                (Binary::Divide, Float { value, may_overflow: false })
            }
            BinaryOp::Divide => {
                let value = self.lower_number(right);
                self.require_divisor(value);
                (Binary::Divide, Float { value, may_overflow: false })
            }
            _ => unreachable!("{op:?} takes integers"),
        };
        let compute = |this: &mut Self| this.builder.binary(op, left.value, right.value);
        let value = match op == Binary::Divide && self.saturates_division_by(right.value) {
            true => self.emit_saturating_division(left.value, right.value, compute),
            false => compute(self),
        };
        Float { value, may_overflow: may_overflow || left.may_overflow || right.may_overflow }
    }
}
