//! QB64's mathematical and bit functions, whose result types depend on their arguments.
//!
//! Each folds constant arguments, so that a CONST can use it.

mod conversions;

use std::f64::consts::PI;

use qbide_abi::arithmetic::MathFunction;
use qbide_abi::functions::maths;
use qbide_abi::functions::qb64::numbers;

use super::builder::ExprBuilder;
use super::builder::wrapping::{make_float, make_integer, promote, select_math_type};
use super::fold;
use crate::builtins::NumericFunction;
use crate::hir::{BinaryOp, Comparison, Expr, ExprKind, Intrinsic, NumType, Type};
use crate::sema::Checker;
use crate::sema::types::{INVALID, integer_constant};
use crate::syntax::ast::{self, Operator};

/// A checked numeric argument.
struct Operand {
    value: Expr,
    ty: NumType,
    /// The type that QB64 infers for it, which has 64 bits for any integer operation.
    inferred_type: NumType,
}

fn is_arithmetic_operation(expr: &ast::Expr) -> bool {
    match expr.kind {
        ast::ExprKind::Group(inner) => is_arithmetic_operation(inner),
        ast::ExprKind::Negate(inner) => !matches!(inner.kind, ast::ExprKind::Number(_)),
        ast::ExprKind::Not(_) => true,
        ast::ExprKind::Operation(operation) => {
            operation.links.last().is_some_and(|link| matches!(link.operator, Operator::Binary(_)))
        }
        _ => false,
    }
}

fn make_intrinsic(intrinsic: Intrinsic, operands: impl Into<Vec<Expr>>, ty: NumType) -> Expr {
    Expr { kind: ExprKind::Intrinsic(intrinsic, operands.into()), ty: Type::Num(ty) }
}

fn as_float(value: &Expr) -> Option<f64> {
    if let ExprKind::Float(number) = value.kind { Some(number + 0.0) } else { None }
}

/// The type in which _MIN and its kin compare, with no promotion to 32 bits.
fn select_extremum_type(a: NumType, b: NumType) -> NumType {
    let (narrow, wide) =
        (a.to_declared().min(b.to_declared()), a.to_declared().max(b.to_declared()));
    if wide.is_integer() && narrow.bit_count() > wide.bit_count() { narrow } else { wide }
}

impl<'a> Checker<'a> {
    /// The caller has checked the number of `arguments`.
    pub fn check_numeric_function(
        &mut self,
        function: NumericFunction,
        arguments: &[ast::Expr<'a>],
    ) -> Expr {
        let value = match function {
            NumericFunction::Cast => self.check_cast(&arguments[0], &arguments[1]),
            NumericFunction::Pack => self.check_pack(&arguments[0], &arguments[1]),
            NumericFunction::Unpack(scalar) => self.check_unpack(scalar, arguments),
            NumericFunction::Val => self.check_val(&arguments[0], arguments.get(1)),
            _ => {
                let operands =
                    Vec::from_iter(arguments.iter().map(|it| self.check_numeric_operand(it)));
                let operands = operands.into_iter().collect::<Option<_>>();
                operands.map(|operands| self.exprs.apply_numeric_function(function, operands))
            }
        };
        value.unwrap_or(INVALID)
    }

    fn check_numeric_operand(&mut self, expr: &ast::Expr<'a>) -> Option<Operand> {
        let value = self.check_number(expr);
        let value = self.exprs.widen_constant(value);
        let Type::Num(ty) = value.ty else { return None };
        let is_widened = ty < NumType::I64 && is_arithmetic_operation(expr);
        Some(Operand { value, ty, inferred_type: if is_widened { NumType::I64 } else { ty } })
    }
}

impl ExprBuilder {
    fn convert_to(&self, value: Expr, ty: NumType) -> Expr {
        self.convert(value, Type::Num(ty))
    }

    fn apply_numeric_function(&self, function: NumericFunction, operands: Vec<Operand>) -> Expr {
        use NumericFunction as F;
        if let F::Extremum(intrinsic) = function {
            return self.apply_extremum(intrinsic, operands);
        }
        let mut operands = operands.into_iter();
        let Some(first) = operands.next() else { return make_float(PI, NumType::F64) };
        match (function, operands.next()) {
            (F::Unary(intrinsic @ (Intrinsic::Abs | Intrinsic::Sgn)), _) => {
                let ty = match first.inferred_type.to_declared() {
                    bits @ (NumType::Bit(_) | NumType::UnsignedBit(_)) => promote(bits),
                    ty => ty,
                };
                self.apply_unary(intrinsic, self.convert_to(first.value, ty), ty)
            }
            (F::Unary(intrinsic), _) => self.apply_unary(intrinsic, first.value, first.ty),
            (F::Elementary(function), _) => self.apply_elementary(function, first),
            (F::Pi, _) => {
                self.binary(BinaryOp::Multiply, first.value, make_float(PI, NumType::F64))
            }
            (F::InvertibleScale(bits), _) if self.is_in_constant() => {
                let divisor = make_float(f64::from_bits(bits), NumType::Float);
                self.binary(BinaryOp::Divide, first.value, divisor)
            }
            (F::Scale(bits) | F::InvertibleScale(bits), _) => {
                let factor = make_float(f64::from_bits(bits), NumType::Float);
                self.binary(BinaryOp::Multiply, first.value, factor)
            }
            (F::Ceil, _) => {
                let negated = self.negate_wrapping(self.convert_to(first.value, NumType::Float));
                self.negate_wrapping(self.apply_unary(Intrinsic::Int, negated, NumType::Float))
            }
            (F::Round, _) if first.ty.is_unsigned_64() => {
                self.convert_to(first.value, NumType::MixedU64)
            }
            (F::Round, _) => self.convert_to(first.value, NumType::I64),
            (F::Checked(scalar), _) => self.convert_checked(first, scalar),
            (F::Str, _) => self.format_number(first),
            (F::ToStr, digit_count) => self.format_general(first, digit_count),
            (F::Radix(digit_bits), _) => self.format_in_radix(first, digit_bits),
            (F::Atan2 | F::Hypot, Some(second)) => self.apply_planar(function, first, second),
            (F::Shift(intrinsic), Some(count)) => self.shift(intrinsic, first.value, count.value),
            (F::Rotate { is_left }, Some(count)) => self.rotate(first, count.value, is_left),
            (F::ReadBit, Some(bit)) => {
                let shifted = self.shift(Intrinsic::ShiftRight, first.value, bit.value);
                let lowest = self.binary(BinaryOp::And, shifted, integer_constant(1));
                let is_set = self.compare(Comparison::NotEqual, lowest, integer_constant(0));
                self.convert_to(is_set, NumType::I64)
            }
            (F::ChangeBit(op), Some(bit)) => {
                let mask = self.shift(Intrinsic::ShiftLeft, integer_constant(1), bit.value);
                let mask = if op == BinaryOp::And { self.complement_wrapping(mask) } else { mask };
                self.binary(op, self.convert_to(first.value, NumType::U64), mask)
            }
            _ => unreachable!("{function:?} has other arguments"),
        }
    }

    /// ABS, INT, FIX, SQR or SGN of `value`, which has the type `own_type`.
    fn apply_unary(&self, intrinsic: Intrinsic, value: Expr, own_type: NumType) -> Expr {
        let ty = match intrinsic {
            Intrinsic::Sqr => select_math_type(own_type),
            Intrinsic::Abs if own_type.is_unsigned() => return value,
            Intrinsic::Int | Intrinsic::Fix if own_type.is_integer() => return value,
            _ => own_type,
        };
        let value = self.convert_to(value, ty);
        let result_type = if intrinsic == Intrinsic::Sgn { NumType::I32 } else { ty };
        match (intrinsic, fold::as_integer(&value), as_float(&value)) {
            (Intrinsic::Abs, Some(number), _) => make_integer(number.wrapping_abs(), ty),
            (Intrinsic::Abs, _, Some(number)) => make_float(number.abs(), ty),
            (Intrinsic::Int, _, Some(number)) => make_float(number.floor(), ty),
            (Intrinsic::Fix, _, Some(number)) => make_float(number.trunc(), ty),
            (Intrinsic::Sqr, _, Some(number @ 0.0..)) => make_float(number.sqrt(), ty),
            (Intrinsic::Sgn, Some(number), _) => {
                let sign = if ty.is_unsigned() { (number != 0).into() } else { number.signum() };
                make_integer(sign, result_type)
            }
            (Intrinsic::Sgn, _, Some(number)) => {
                make_integer(i64::from(number > 0.0) - i64::from(number < 0.0), result_type)
            }
            _ => make_intrinsic(intrinsic, [value], result_type),
        }
    }

    /// For a SINGLE, C++ chooses a function of that precision, if it has one.
    fn apply_elementary(&self, function: MathFunction, operand: Operand) -> Expr {
        use MathFunction as M;
        let is_single = operand.ty == NumType::F32;
        let dedicated = match function {
            M::Sin => Some([&maths::SIN_DOUBLE, &maths::SIN_SINGLE][usize::from(is_single)]),
            M::Cos => Some([&maths::COS_DOUBLE, &maths::COS_SINGLE][usize::from(is_single)]),
            M::Tan => Some([&maths::TAN_DOUBLE, &maths::TAN_SINGLE][usize::from(is_single)]),
            M::Atn => Some([&maths::ATN_DOUBLE, &maths::ATN_SINGLE][usize::from(is_single)]),
            M::Exp => Some(&maths::EXP_DOUBLE),
            M::Log => Some(&maths::LOG_DOUBLE),
            _ => None,
        };
        let (value, ty) = match (dedicated, select_math_type(operand.ty)) {
            (Some(_), _) if is_single && function <= M::Atn => (operand.value, NumType::F32),
            (Some(_), ty) => (self.convert_to(operand.value, ty), ty),
            (None, _) => (self.convert_to(operand.value, NumType::F64), NumType::Float),
        };
        let folded = as_float(&value)
            .filter(|_| ty != NumType::F32)
            .and_then(|it| function.evaluate(it).ok());
        let result = match (folded, dedicated) {
            (Some(result), _) => make_float(result, NumType::F64),
            (None, Some(dedicated)) => self.runtime_call(dedicated, [value.into()]),
            (None, None) => {
                let index = integer_constant(function as i64);
                self.runtime_call(&numbers::ELEMENTARY, [index.into(), value.into()])
            }
        };
        let is_rounded = is_single && (M::Asin..=M::Atanh).contains(&function);
        self.convert_to(if is_rounded { self.convert_to(result, NumType::F32) } else { result }, ty)
    }

    /// _ATAN2 or _HYPOT.
    fn apply_planar(&self, function: NumericFunction, first: Operand, second: Operand) -> Expr {
        let are_single = first.ty == NumType::F32 && second.ty == NumType::F32;
        let (runtime_function, evaluate): (_, fn(f64, f64) -> f64) = match function {
            NumericFunction::Atan2 => (&numbers::ATAN2, f64::atan2),
            _ => (&numbers::HYPOT, f64::hypot),
        };
        let values = [first, second].map(|operand| self.convert_to(operand.value, NumType::F64));
        let result = match values.each_ref().map(as_float) {
            [Some(a), Some(b)] => make_float(evaluate(a, b), NumType::F64),
            _ => self.runtime_call(runtime_function, values.map(Into::into)),
        };
        let result = if are_single { self.convert_to(result, NumType::F32) } else { result };
        self.convert_to(result, NumType::Float)
    }

    fn apply_extremum(&self, intrinsic: Intrinsic, operands: Vec<Operand>) -> Expr {
        let types = operands.iter().map(|operand| operand.inferred_type);
        let ty = types.reduce(select_extremum_type).expect("it has two or three operands");
        let values = Vec::from_iter(operands.into_iter().map(|it| self.convert_to(it.value, ty)));
        if !values.iter().all(fold::is_constant) {
            return make_intrinsic(intrinsic, values, ty);
        }
        let select = |comparison, first: &Expr, second: &Expr| {
            let is_beyond =
                matches!(fold::compare(comparison, second, first), Some(ExprKind::Integer(-1)));
            if is_beyond { second.clone() } else { first.clone() }
        };
        let (min, max) = (Comparison::Less, Comparison::Greater);
        match &values[..] {
            [value, a, b] => {
                select(min, &select(max, value, &select(min, a, b)), &select(max, a, b))
            }
            _ => {
                select(if intrinsic == Intrinsic::Min { min } else { max }, &values[0], &values[1])
            }
        }
    }

    fn shift(&self, intrinsic: Intrinsic, value: Expr, count: Expr) -> Expr {
        let operands = [self.convert_to(value, NumType::U64), self.convert_to(count, NumType::I64)];
        let [Some(bits), Some(count)] = operands.each_ref().map(fold::as_integer) else {
            return make_intrinsic(intrinsic, operands, NumType::U64);
        };
        let shift =
            if intrinsic == Intrinsic::ShiftLeft { u64::wrapping_shl } else { u64::wrapping_shr };
        make_integer(shift(bits as u64, count as u32) as i64, NumType::U64)
    }

    fn rotate(&self, operand: Operand, count: Expr, is_left: bool) -> Expr {
        let ty = match operand.inferred_type.size() {
            _ if !operand.ty.is_integer() => NumType::U64,
            1 => NumType::U8,
            2 => NumType::U16,
            4 => NumType::U32,
            _ => NumType::U64,
        };
        let count = self.convert_to(count, NumType::I64);
        let count = if is_left { count } else { self.negate_wrapping(count) };
        let operands = [self.convert_to(operand.value, ty), count];
        let [Some(bits), Some(count)] = operands.each_ref().map(fold::as_integer) else {
            return make_intrinsic(Intrinsic::RotateLeft, operands, ty);
        };
        let shifted = u128::from(bits as u64) << (count as u32 % ty.bit_count());
        make_integer((shifted | shifted >> ty.bit_count()) as i64, ty)
    }
}
