//! Peephole rules for integer instructions and addresses: algebraic identities, canonical operand
//! order, and folding of constant offsets.
//!
//! Value numbering applies them to each instruction that it emits. Each is a pattern match of
//! bounded depth, and may consult ranges.

use super::gvn::ValueNumbering;
use crate::mir::{
    Binary, Comparison, MAX_EXACT_SINGLE, Op, OperandBounds, Range, Test, Ty, Unary, Value, Width,
};
use crate::opt::analysis::induction::strip_single_rounding;
use crate::opt::analysis::interval_arithmetic::{count_significant_bits, is_power_of_two};

/// How deep into an address constant offsets are looked for.
const MAX_ADDRESS_DEPTH: u32 = 5;

impl ValueNumbering<'_> {
    pub fn simplify_instruction(&mut self, op: Op, ty: Ty, args: &[Value]) -> Option<Value> {
        let is_float = |&value: &Value| self.f.ty(value) != Ty::Int;
        match op {
            Op::Load(..) | Op::Store(..) => self.fold_address_offset(op, ty, args),
            Op::Select => self.simplify_select(args[0], args[1], args[2]),
            _ if !op.is_pure() => None,
            _ if args.first().is_some_and(is_float) => self.simplify_float_op(op, ty, args),
            Op::Unary(Unary::AsSingle { .. }) => self.is_exact_single(args[0]).then_some(args[0]),
            Op::Unary(Unary::Copy) => Some(args[0]),
            Op::Unary(Unary::Abs) => (self.range(args[0]).low >= 0.0).then_some(args[0]),
            Op::Binary(binary) => self
                .simplify_binary(binary, args[0], args[1])
                .or_else(|| self.simplify_wrapping_op(op, ty, args)),
            Op::Test(Test::Compare(comparison)) => {
                self.simplify_comparison(comparison, args[0], args[1])
            }
            Op::Test(Test::Within(low, high)) => self.simplify_range_check(args[0], low, high),
            Op::Test(Test::Fits(op @ (Binary::Add | Binary::Subtract))) => {
                let constant = self.f.as_int(args[1])?;
                Some(match if op == Binary::Add { constant } else { constant.checked_neg()? } {
                    added @ 0.. => {
                        self.emit_compare_imm(Comparison::LessOrEqual, args[0], i64::MAX - added)
                    }
                    added => {
                        self.emit_compare_imm(Comparison::GreaterOrEqual, args[0], i64::MIN - added)
                    }
                })
            }
            _ => self.simplify_wrapping_op(op, ty, args),
        }
    }

    pub fn emit_binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.emit(Op::Binary(op), self.f.ty(a), &[a, b])
    }

    pub fn emit_binary_imm(&mut self, op: Binary, a: Value, constant: i64) -> Value {
        let constant = self.f.int(constant);
        self.emit_binary(op, a, constant)
    }

    pub fn emit_compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        self.emit(Op::Test(Test::Compare(comparison)), Ty::Int, &[a, b])
    }

    pub fn emit_compare_imm(&mut self, comparison: Comparison, a: Value, constant: i64) -> Value {
        let constant = self.f.int(constant);
        self.emit_compare(comparison, a, constant)
    }

    fn is_exact_single(&self, integer: Value) -> bool {
        self.range(integer).is_integral_within(MAX_EXACT_SINGLE)
    }

    /// `value` without its rounding to a SINGLE, if a later check has shown that to be exact.
    pub fn strip_exact_rounding(&self, value: Value) -> Value {
        Some(strip_single_rounding(self.f, value))
            .filter(|&it| self.is_exact_single(it))
            .unwrap_or(value)
    }

    fn simplify_select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if let Some(flag) = self.range(condition).as_constant() {
            return Some(if flag == 0.0 { no } else { yes });
        }
        if let (Op::Test(_), Some(1), Some(0)) | (Op::Test(_), Some(0), Some(1)) =
            (self.f.op(condition), self.f.as_int(yes), self.f.as_int(no))
        {
            return Some(self.emit_binary(Binary::Xor, condition, no));
        }
        let [inner, yes, _] = self.f.match_op(yes, Op::Select)?;
        (inner == condition).then(|| self.emit(Op::Select, self.f.ty(yes), &[condition, yes, no]))
    }

    fn simplify_binary(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        use Binary::{Add, And, Min, Multiply, Or, Quotient, Remainder, ShiftRight, Subtract, Xor};
        let (left, right) = (self.range(a), self.range(b));
        Some(match (op, self.f.as_int(b)) {
            (Add | Multiply | And | Or | Xor, None) if self.f.as_int(a).is_some() => {
                self.emit_binary(op, b, a)
            }
            (Add | Or | Xor | ShiftRight, Some(0))
            | (Multiply | Quotient(_), Some(1))
            | (And, Some(-1)) => a,
            (Subtract, Some(constant)) => self.emit_binary_imm(Add, a, constant.wrapping_neg()),
            (Add, Some(constant)) => match self.f.split_offset(a) {
                (_, 0) => return None,
                (base, offset) => self.emit_binary_imm(Add, base, offset.wrapping_add(constant)),
            },
            (Subtract, None) => return self.simplify_subtraction(a, b),
            (And, Some(mask))
                if mask & mask.wrapping_add(1) == 0
                    && Range::integral(0.0, right.low).contains_range(left) =>
            {
                a
            }
            (And, Some(mask))
                if let Some(inner) = self.strip_wrap(a, 64 - mask.leading_zeros()) =>
            {
                self.emit_binary(And, inner, b)
            }
            (Min, _) if left.high <= right.low => a,
            (Min, _) if right.high <= left.low => b,
            (Binary::Max, _) if left.high <= right.low => b,
            (Binary::Max, _) if right.high <= left.low => a,
            (Remainder(_), _) if left.low >= 0.0 && left.high < right.low => a,
            (Remainder(_), Some(divisor)) if left.low >= 0.0 && is_power_of_two(right) => {
                self.emit_binary_imm(And, a, divisor - 1)
            }
            (Quotient(_), Some(divisor)) if left.low >= 0.0 && is_power_of_two(right) => {
                self.emit_binary_imm(ShiftRight, a, divisor.trailing_zeros().into())
            }
            (Quotient(before) | Remainder(before), _) => {
                let both = left.join(right);
                let may_be_negative = before.may_be_negative && both.low < 0.0;
                let operands = OperandBounds {
                    bits: count_significant_bits(both).min(before.bits),
                    may_be_negative,
                };
                let refined =
                    if op == Quotient(before) { Quotient(operands) } else { Remainder(operands) };
                return (refined != op).then(|| self.emit_binary(refined, a, b));
            }
            _ => return None,
        })
    }

    /// `a - (a \ m) * m`, and differences in which a term cancels.
    fn simplify_subtraction(&mut self, a: Value, b: Value) -> Option<Value> {
        let ((left, plus), (right, minus)) = (self.f.split_offset(a), self.f.split_offset(b));
        if left == right {
            return Some(self.f.int(plus.wrapping_sub(minus)));
        }
        let [x, y] = self.f.match_op(b, Op::Binary(Binary::Multiply))?;
        [(x, y), (y, x)].into_iter().find_map(|(quotient, m)| {
            let [dividend, divisor] = self.f.match_op(quotient, self.f.op(quotient))?;
            let shifted = self.f.as_int(divisor).and_then(|by| 1_i64.checked_shl(by as u32));
            match self.f.op(quotient) {
                _ if dividend != a => None,
                Op::Binary(Binary::Quotient(it)) if divisor == m => {
                    Some(self.emit_binary(Binary::Remainder(it), a, m))
                }
                Op::Binary(Binary::ShiftRight) if shifted == self.f.as_int(m) => {
                    Some(self.emit_binary_imm(Binary::And, a, shifted?.wrapping_sub(1)))
                }
                _ => None,
            }
        })
    }

    fn simplify_comparison(&mut self, comparison: Comparison, a: Value, b: Value) -> Option<Value> {
        let ((left, plus), (right, more)) = (self.f.split_offset(a), self.f.split_offset(b));
        if a == b || left == right && [a, b, left].iter().all(|&it| self.range(it).is_finite()) {
            return Some(self.f.int(comparison.holds(plus.cmp(&more)).into()));
        }
        let Some(constant) = self.f.as_int(b) else {
            return self.f.as_int(a).map(|_| self.emit_compare(comparison.swapped(), b, a));
        };
        // Rounding takes no integer across a smaller one.
        if strip_single_rounding(self.f, a) != a && self.range(b).magnitude() < MAX_EXACT_SINGLE {
            return Some(self.emit_compare(comparison, strip_single_rounding(self.f, a), b));
        }
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            return None;
        }
        let operands = self.f.values[a].args.clone();
        Some(match (self.f.op(a), constant) {
            (Op::Test(_), 0 | 1) if (comparison == Comparison::Equal) == (constant == 1) => a,
            (Op::Unary(Unary::Negate), _) => {
                self.emit_compare_imm(comparison, operands[0], constant.wrapping_neg())
            }
            (Op::Binary(Binary::Remainder(_)), 0) if is_power_of_two(self.range(operands[1])) => {
                let low_bits =
                    self.emit_binary_imm(Binary::And, operands[0], self.f.as_int(operands[1])? - 1);
                self.emit_compare(comparison, low_bits, b)
            }
            _ => return None,
        })
    }

    /// An overflow check stays on the sum, which is computed anyway. A bounds check moves to the
    /// sum's base, since the addressing mode absorbs the constant.
    fn simplify_range_check(&mut self, value: Value, low: i32, high: i32) -> Option<Value> {
        let (bounds, range) = (Range::integral(low.into(), high.into()), self.range(value));
        if strip_single_rounding(self.f, value) != value && bounds.magnitude() < MAX_EXACT_SINGLE {
            let test = Op::Test(Test::Within(low, high));
            return Some(self.emit(test, Ty::Int, &[strip_single_rounding(self.f, value)]));
        }
        let (base, offset) = self.f.split_offset(value);
        let is_type = [Width::I16, Width::I32].map(Range::of_width).contains(&bounds);
        let moved = |bound: i32| i32::try_from(i64::from(bound).checked_sub(offset)?).ok();
        let is_one_sided = range.low >= bounds.low || range.high <= bounds.high;
        match moved(low).zip(moved(high)).filter(|_| offset != 0 && !is_type) {
            Some((low, high)) => {
                Some(self.emit(Op::Test(Test::Within(low, high)), Ty::Int, &[base]))
            }
            None if !is_one_sided => None,
            None if range.low >= bounds.low => {
                Some(self.emit_compare_imm(Comparison::LessOrEqual, value, high.into()))
            }
            None => Some(self.emit_compare_imm(Comparison::GreaterOrEqual, value, low.into())),
        }
    }

    /// Neighbouring elements then share one address.
    fn fold_address_offset(&mut self, op: Op, ty: Ty, args: &[Value]) -> Option<Value> {
        let (base, extra) = self.split_address(args[0], MAX_ADDRESS_DEPTH);
        let with_extra = |offset: i32| {
            i32::try_from(extra.checked_add(offset.into())?).ok().filter(|_| base != args[0])
        };
        Some(match op {
            Op::Load(access, offset) => {
                self.emit(Op::Load(access, with_extra(offset)?), ty, &[base])
            }
            Op::Store(access, offset) => {
                self.emit(Op::Store(access, with_extra(offset)?), ty, &[base, args[1]])
            }
            _ => return None,
        })
    }

    fn split_address(&mut self, value: Value, depth: u32) -> (Value, i64) {
        let op = self.f.op(value);
        let Some([a, b]) = self.f.match_op(value, op).filter(|_| depth > 0) else {
            let stripped = self.strip_exact_rounding(value);
            return if stripped == value {
                (value, 0)
            } else {
                self.split_address(stripped, depth)
            };
        };
        let ((left, plus), (right, more)) = match (op, self.f.as_int(b)) {
            (Op::Binary(Binary::Add), Some(constant)) => {
                let (base, offset) = self.split_address(a, depth - 1);
                return (base, offset.wrapping_add(constant));
            }
            (Op::Binary(Binary::Multiply), Some(factor)) => {
                let (base, offset) = self.split_address(a, depth - 1);
                let product =
                    if base == a { value } else { self.emit_binary(Binary::Multiply, base, b) };
                return (product, offset.wrapping_mul(factor));
            }
            (Op::Binary(Binary::Add), None) => {
                (self.split_address(a, depth - 1), self.split_address(b, depth - 1))
            }
            _ => return (value, 0),
        };
        let sum = if (left, right) == (a, b) {
            value
        } else {
            self.emit_binary(Binary::Add, left, right)
        };
        (sum, plus.wrapping_add(more))
    }
}
