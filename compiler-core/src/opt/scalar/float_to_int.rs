//! Float-to-int: replaces float arithmetic by integer arithmetic where the results are exact.
//!
//! Old programs count and index with SINGLEs. Such a float becomes the conversion of an integer,
//! and an operation on two conversions becomes the conversion of an integer operation, so most
//! conversions end up dead. These are O(1) rewrite rules that value numbering applies, each guarded
//! by ranges. They do not preserve the sign of a zero.

use super::gvn::ValueNumbering;
use crate::mir::{
    Binary, Comparison, MAX_EXACT_SINGLE, MAX_LOOP_LIMIT, Op, OperandBounds, Range, Test, Ty,
    Unary, Value,
};
use crate::opt::analysis::interval_arithmetic::{
    self, MAX_ROUNDABLE, MAX_SINGLE_COUNTER, exact_limit, is_exact_modulo, is_power_of_two,
};

/// Whether a float phi with this `range` should become an integer phi.
pub fn prefers_integer(range: Range, ty: Ty) -> bool {
    ty != Ty::Int && range.is_integral_within(exact_limit(ty).max(MAX_SINGLE_COUNTER))
}

impl ValueNumbering<'_> {
    pub fn emit_to_float(&mut self, integer: Value, ty: Ty) -> Value {
        self.emit(Op::Unary(Unary::ToFloat), ty, &[integer])
    }

    pub fn emit_round(&mut self, float: Value) -> Value {
        self.emit(Op::Unary(Unary::Round), Ty::Int, &[float])
    }

    /// The integer of a float that is known to be integral.
    pub fn emit_exact_integer(&mut self, float: Value) -> Value {
        self.try_integer_quotient(float, false).unwrap_or_else(|| self.emit_round(float))
    }

    /// Whether the integer of `float` is available, or is one conversion from an INT or FIX.
    fn has_integer(&self, float: Value) -> bool {
        match self.f.op(float) {
            Op::Constant(_) | Op::Unary(Unary::Floor | Unary::Truncate) => {
                self.range(float).is_integral_within(MAX_ROUNDABLE)
            }
            _ => self.match_exact_conversion(float).is_some(),
        }
    }

    /// The integer that a float was converted from with no rounding.
    fn match_exact_conversion(&self, float: Value) -> Option<Value> {
        let [integer] = self
            .f
            .match_op(float, Op::Unary(Unary::ToFloat))
            .filter(|&[it]| self.f.ty(it) == Ty::Int)?;
        let range = self.range(integer);
        let was_single = matches!(self.f.op(integer), Op::Unary(Unary::AsSingle { .. }))
            || self.replaced_floats[integer].is_some_and(|it| self.f.ty(it) == Ty::F32);
        let limit = if was_single { MAX_ROUNDABLE } else { exact_limit(self.f.ty(float)) };
        range.is_integral_within(limit).then_some(integer)
    }

    fn try_emit_integers<const N: usize>(&mut self, floats: [Value; N]) -> Option<[Value; N]> {
        floats
            .iter()
            .all(|&float| self.has_integer(float))
            .then(|| floats.map(|float| self.emit_round(float)))
    }

    /// A simpler form of an operation on floats.
    pub fn simplify_float_op(&mut self, op: Op, ty: Ty, args: &[Value]) -> Option<Value> {
        let integer = match (op, args) {
            (Op::Unary(Unary::RoundAway), &[x]) if self.range(x).is_integral => {
                return Some(self.emit_round(x));
            }
            (Op::Unary(Unary::RoundWrapping), &[x]) => {
                return (self.range(x).magnitude() <= MAX_ROUNDABLE).then(|| self.emit_round(x));
            }
            // This sum only clears the sign of a zero.
            (Op::Binary(Binary::Add), &[x, zero])
                if self.f.as_float(zero) == Some(0.0) && !self.range(x).contains(0.0) =>
            {
                return Some(x);
            }
            (Op::Unary(Unary::Round | Unary::Saturate), &[x]) => {
                return self.match_exact_conversion(x);
            }
            (Op::Unary(Unary::Floor | Unary::Truncate | Unary::Nearest), &[x])
                if self.range(x).is_integral =>
            {
                return Some(x);
            }
            (Op::Unary(op @ (Unary::Floor | Unary::Truncate)), &[x]) => {
                self.try_integer_quotient(x, op == Unary::Floor)?
            }
            (Op::Unary(Unary::ToFloat), &[x]) => {
                let integer = self.match_exact_conversion(x)?;
                self.emit_rounding_to(integer, ty)
            }
            (Op::Unary(Unary::Negate | Unary::Abs), &[x]) => {
                let integer = self.match_exact_conversion(x)?;
                let result = self.emit(op, Ty::Int, &[integer]);
                self.emit_rounding_to(result, ty)
            }
            (Op::Test(Test::Compare(comparison)), &[a, b]) => {
                if matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                    && let Some(rest) = self
                        .try_divisibility_test(a, b)
                        .or_else(|| self.try_divisibility_test(b, a))
                {
                    return Some(self.emit_compare_imm(comparison, rest, 0));
                }
                let Some([a, b]) = self.try_emit_integers([a, b]) else {
                    return self
                        .compare_with_invariant_limit(comparison, a, b)
                        .or_else(|| self.compare_with_invariant_limit(comparison.swapped(), b, a));
                };
                return Some(self.emit_compare(comparison, a, b));
            }
            (Op::Binary(Binary::FloorModulo), &[x, m]) => self.try_integer_modulo(x, m)?,
            (Op::Binary(op @ (Binary::Add | Binary::Subtract | Binary::Multiply)), &[a, b]) => {
                if let Some(m) = self.match_modulus(a, b).filter(|_| op == Binary::Subtract) {
                    return Some(self.emit_binary(Binary::FloorModulo, a, m));
                }
                self.try_integer_arithmetic(op, a, b)?
            }
            _ => return None,
        };
        Some(self.emit_to_float(integer, ty))
    }

    /// Compares a counter with a loop-invariant float, whose conversion can then be hoisted.
    fn compare_with_invariant_limit(
        &mut self,
        comparison: Comparison,
        counter: Value,
        limit: Value,
    ) -> Option<Value> {
        let is_suited = self.range(counter).magnitude() < MAX_LOOP_LIMIT
            && self.is_invariant(limit)
            && !self.is_invariant(counter);
        let (counter, is_finite) = (
            self.match_exact_conversion(counter).filter(|_| is_suited)?,
            self.range(limit).is_finite(),
        );
        let rounds_up = match comparison {
            Comparison::LessOrEqual => false,
            Comparison::GreaterOrEqual => true,
            Comparison::Less | Comparison::Greater if is_finite => comparison == Comparison::Less,
            _ => return None,
        };
        let flip = |this: &mut Self, value| {
            if rounds_up {
                this.emit(Op::Unary(Unary::Negate), this.f.ty(value), &[value])
            } else {
                value
            }
        };
        let limit = flip(self, limit);
        let limit = self.emit(Op::Unary(Unary::Limit), Ty::Int, &[limit]);
        let limit = flip(self, limit);
        Some(self.emit_compare(comparison, counter, limit))
    }

    fn emit_rounding_to(&mut self, integer: Value, ty: Ty) -> Value {
        let rounding =
            Unary::AsSingle { may_be_negative: self.range(integer).low < -MAX_EXACT_SINGLE };
        if ty == Ty::F32 { self.emit(Op::Unary(rounding), Ty::Int, &[integer]) } else { integer }
    }

    /// Emulating a SINGLE's rounding is slow, so it must be unlikely. An operand that can reach
    /// 2^24 is taken for a counter with no known limit, but a product of bounded operands is
    /// expected to exceed 2^24.
    fn try_integer_arithmetic(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let (ty, ranges) = (self.f.ty(a), [a, b].map(|it| self.range(it)));
        let exact = interval_arithmetic::evaluate_binary(op, ranges[0], ranges[1], Ty::Int, false)
            .magnitude();
        let is_open_ended =
            op != Binary::Multiply || ranges.iter().any(|it| it.magnitude() >= MAX_EXACT_SINGLE);
        if exact > if is_open_ended { MAX_ROUNDABLE } else { exact_limit(ty) } {
            return None;
        }
        let [a, b] = self.try_emit_integers([a, b])?;
        let result = self.emit_binary(op, a, b);
        Some(self.emit_rounding_to(result, ty))
    }

    /// `m`, if `multiple` is `INT(x / m) * m`.
    fn match_modulus(&self, x: Value, multiple: Value) -> Option<Value> {
        let [a, b] = self.f.match_op(multiple, Op::Binary(Binary::Multiply))?;
        [(a, b), (b, a)].into_iter().find_map(|(floor, m)| {
            let [quotient] = self.f.match_op(floor, Op::Unary(Unary::Floor))?;
            (self.f.match_op(quotient, Op::Binary(Binary::Divide))? == [x, m]).then_some(m)
        })
    }

    /// The remainder of the division `quotient`, if `integral_part` is INT or FIX of it.
    fn try_divisibility_test(&mut self, quotient: Value, integral_part: Value) -> Option<Value> {
        let operands @ [a, b] = self.f.match_op(quotient, Op::Binary(Binary::Divide))?;
        let [a, b] = self.try_emit_integers(operands).filter(|_| self.divides_exactly(a, b))?;
        // Where a SINGLE expression is not rounded at each step, INT takes the DOUBLE quotient.
        let [wide_a, wide_b] = [a, b].map(|integer| self.emit_to_float(integer, Ty::F64));
        let wide_quotient = self.emit_binary(Binary::Divide, wide_a, wide_b);
        let ty = self.f.ty(quotient);
        let is_its_integral_part = [Unary::Floor, Unary::Truncate].into_iter().any(|op| {
            let wide_part = self.emit(Op::Unary(op), Ty::F64, &[wide_quotient]);
            self.emit(Op::Unary(op), ty, &[quotient]) == integral_part
                || ty == Ty::F32 && self.emit_to_float(wide_part, ty) == integral_part
        });
        is_its_integral_part.then(|| self.emit_binary(Binary::Remainder(OperandBounds::ANY), a, b))
    }

    /// Whether the rounded quotient `a / b` has the integral part of the exact one, and is integral
    /// only if that is.
    fn divides_exactly(&self, a: Value, b: Value) -> bool {
        let both = self.range(a).join(self.range(b));
        self.range(b).low >= 1.0 && both.is_integral_within(exact_limit(self.f.ty(a)))
    }

    fn try_integer_modulo(&mut self, x: Value, m: Value) -> Option<Value> {
        let (dividend, divisor) = (self.range(x), self.range(m));
        let is_mask = is_power_of_two(divisor);
        if !is_exact_modulo(dividend, divisor, self.f.ty(x)) || !is_mask && dividend.low < 0.0 {
            return None;
        }
        let [x, m] = self.try_emit_integers([x, m])?;
        Some(match is_mask {
            true => self.emit_binary_imm(Binary::And, x, divisor.low as i64 - 1),
            false => self.emit_binary(Binary::Remainder(OperandBounds::ANY), x, m),
        })
    }

    /// INT or FIX of a quotient.
    fn try_integer_quotient(&mut self, quotient: Value, floors: bool) -> Option<Value> {
        let [a, b] = self.f.match_op(quotient, Op::Binary(Binary::Divide))?;
        let (ty, dividend, divisor) = (self.f.ty(a), self.range(a), self.range(b));
        let is_shift = floors && is_power_of_two(divisor) && divisor.high <= MAX_ROUNDABLE;
        if !is_shift && (!self.divides_exactly(a, b) || floors && dividend.low < 0.0) {
            return None;
        }
        let [a, b] = self.try_emit_integers([a, b])?;
        let result = match is_shift {
            true => self.emit_binary_imm(
                Binary::ShiftRight,
                a,
                (divisor.low as u64).trailing_zeros().into(),
            ),
            false => self.emit_binary(Binary::Quotient(OperandBounds::ANY), a, b),
        };
        Some(self.emit_rounding_to(result, ty))
    }
}
