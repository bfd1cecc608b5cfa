//! Instruction selection for arithmetic and tests.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use qbide_abi::layout::VmContext;
use smallvec::SmallVec;

use super::translate::{Translator, memory_type, register_type};
use crate::mir::{
    Binary, Comparison, MAX_EXACT_SINGLE, MAX_LOOP_LIMIT, Op, OperandBounds, Test, Ty, Unary,
    Value, Width,
};

/// Adding this to a small `f64` leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// A comparison of two integers.
type Relation = (IntCC, ir::Value, ir::Value);

impl Translator<'_> {
    pub fn emit_unary(&mut self, op: Unary, operand: Value, ty: Ty) -> ir::Value {
        let (from, x) = (self.f.ty(operand), self.emit_value(operand));
        let out = &mut self.out;
        match (op, from) {
            (Unary::Negate, Ty::Int) => out.ins().ineg(x),
            (Unary::Negate, Ty::Vector(_)) => out.ins().fneg(x),
            (Unary::Negate, _) => {
                let sign = self.emit_float(-0.0, ty);
                self.out.ins().bxor(x, sign)
            }
            (Unary::Abs, Ty::Int) => out.ins().iabs(x),
            (Unary::Abs, Ty::Vector(_)) => out.ins().fabs(x),
            (Unary::Abs, _) => {
                let sign = 1 << (register_type(ty).bits() - 1);
                let all_but_sign = self.emit_float_bits(sign - 1, ty);
                self.out.ins().band(x, all_but_sign)
            }
            (Unary::Limit, _) => self.emit_limit(x, from),
            (Unary::Floor, _) => out.ins().floor(x),
            (Unary::Truncate, _) => out.ins().trunc(x),
            (Unary::Nearest, _) => out.ins().nearest(x),
            (Unary::Sqrt, _) => out.ins().sqrt(x),
            (Unary::ToFloat, Ty::Int) => out.ins().fcvt_from_sint(register_type(ty), x),
            (Unary::ToFloat, Ty::F32) => out.ins().fpromote(types::F64, x),
            (Unary::ToFloat, _) => out.ins().fdemote(types::F32, x),
            (Unary::UnsignedToFloat, _) => out.ins().fcvt_from_uint(register_type(ty), x),
            (Unary::Wrap(width), _) => {
                let low_bits = out.ins().ireduce(memory_type(width), x);
                match width.is_unsigned() {
                    true => out.ins().uextend(types::I64, low_bits),
                    false => out.ins().sextend(types::I64, low_bits),
                }
            }
            (Unary::RoundWrapping, _) => self.emit_wrapping_round(x, from),
            (Unary::Saturate, _) => out.ins().fcvt_to_sint_sat(types::I64, x),
            (Unary::Round, _) => self.emit_round(x, from),
            (Unary::RoundAway, _) => self.emit_round_away(x, from),
            (Unary::AsSingle { may_be_negative }, _) => {
                self.emit_single_rounding(x, may_be_negative)
            }
            (Unary::Copy, _) => {
                // The casts keep Cranelift from folding the sum into its neighbours.
                let x = out.ins().bitcast(types::I64, MemFlagsData::new(), x);
                let sum = out.ins().iadd_imm_s(x, 0);
                out.ins().bitcast(types::I64, MemFlagsData::new(), sum)
            }
            (Unary::Lane(index), _) => out.ins().extractlane(x, index),
            (Unary::PromoteHalf { is_high }, _) => {
                let x = if is_high { self.emit_half_swap(x) } else { x };
                self.out.ins().fvpromote_low(x)
            }
            (Unary::DemoteToHalf { is_high }, _) => {
                let low = out.ins().fvdemote(x);
                if is_high { self.emit_half_swap(low) } else { low }
            }
            (Unary::Splat, _) => {
                let (vector, is_wider) =
                    (register_type(ty), Width::widest(ty) != Width::widest(from));
                let lane = if is_wider { out.ins().ireduce(vector.lane_type(), x) } else { x };
                out.ins().splat(vector, lane)
            }
        }
    }

    /// Exchanges the halves of a vector of SINGLEs.
    fn emit_half_swap(&mut self, x: ir::Value) -> ir::Value {
        let flags = MemFlagsData::new().with_endianness(ir::Endianness::Little);
        let indices = Vec::from_iter((8..16).chain(0..8_u8));
        let mask = self.out.func.dfg.immediates.push(indices.into());
        let bytes = self.out.ins().bitcast(types::I8X16, flags, x);
        let swapped = self.out.ins().shuffle(bytes, bytes, mask);
        self.out.ins().bitcast(types::F32X4, flags, swapped)
    }

    /// Cranelift's own conversions put a taken branch on the usual path.
    fn emit_round(&mut self, x: ir::Value, ty: Ty) -> ir::Value {
        let x = if ty == Ty::F32 { self.out.ins().fpromote(types::F64, x) } else { x };
        let rounder = self.out.ins().f64const(ROUNDER);
        let sum = self.out.ins().fadd(x, rounder);
        let bits = self.out.ins().bitcast(types::I64, MemFlagsData::new(), sum);
        let zero = self.out.ins().iconst(types::I64, ROUNDER.to_bits() as i64);
        self.out.ins().isub(bits, zero)
    }

    /// The fast conversion is exact for any result within 32 bits, and a cold block does the rest.
    fn emit_wrapping_round(&mut self, x: ir::Value, ty: Ty) -> ir::Value {
        let rounded = self.emit_round(x, ty);
        let (code, a, b) = self.emit_range_test(rounded, i32::MIN, i32::MAX);
        let is_small = self.out.ins().icmp(code, a, b);
        let [large, join] = [(); 2].map(|()| self.out.func.dfg.make_block());
        self.out.ins().brif(is_small, join, &[rounded.into()], large, &[]);
        self.start_block(large, true);
        let out = &mut self.out;
        let x = if ty == Ty::F32 { out.ins().fpromote(types::F64, x) } else { x };
        let [sign_bit, modulus] = [63, 64].map(|bits| out.ins().f64const(2_f64.powi(bits)));
        let is_signed = out.ins().fcmp(FloatCC::LessThan, x, sign_bit);
        let reduced = out.ins().fsub(x, modulus);
        let signed = out.ins().select(is_signed, x, reduced);
        let integral = out.ins().nearest(signed);
        let converted = out.ins().fcvt_to_sint_sat(types::I64, integral);
        let fits = out.ins().fcmp(FloatCC::LessThan, x, modulus);
        let lowest = out.ins().iconst(types::I64, i64::MIN);
        let result = out.ins().select(fits, converted, lowest);
        out.ins().jump(join, &[result.into()]);
        self.start_block(join, false);
        self.out.func.dfg.append_block_param(join, types::I64)
    }

    fn emit_round_away(&mut self, x: ir::Value, ty: Ty) -> ir::Value {
        let out = &mut self.out;
        let untied = if ty == Ty::F32 {
            // A DOUBLE has the precision to move a SINGLE off a tie without changing any other
            // rounding.
            let (x, nudge) =
                (out.ins().fpromote(types::F64, x), out.ins().f64const(1_f64.next_up()));
            out.ins().fmul(x, nudge)
        } else {
            let half = out.ins().f64const(0.5_f64.next_down());
            let half = out.ins().fcopysign(half, x);
            let sum = out.ins().fadd(x, half);
            out.ins().trunc(sum)
        };
        self.emit_round(untied, Ty::F64)
    }

    fn emit_limit(&mut self, x: ir::Value, ty: Ty) -> ir::Value {
        // These two forms of select are single instructions, and the first takes a NaN to its bound.
        let (lowest, highest) =
            (self.emit_float(-MAX_LOOP_LIMIT, ty), self.emit_float(MAX_LOOP_LIMIT, ty));
        let is_above = self.out.ins().fcmp(FloatCC::LessThan, lowest, x);
        let x = self.out.ins().select(is_above, x, lowest);
        let is_below = self.out.ins().fcmp(FloatCC::LessThan, x, highest);
        let x = self.out.ins().select(is_below, x, highest);
        let x = self.out.ins().floor(x);
        self.emit_round(x, ty)
    }

    /// A branch, unlike a select, adds nothing to the latency of a loop's counter.
    fn emit_single_rounding(&mut self, x: ir::Value, may_be_negative: bool) -> ir::Value {
        let limit = MAX_EXACT_SINGLE as i32;
        let (code, a, b) = match may_be_negative {
            true => self.emit_range_test(x, -limit, limit),
            false => (
                IntCC::SignedLessThanOrEqual,
                x,
                self.out.ins().iconst(types::I64, i64::from(limit)),
            ),
        };
        let is_exact = self.out.ins().icmp(code, a, b);
        let [rare, join] = [(); 2].map(|()| self.out.func.dfg.make_block());
        self.out.ins().brif(is_exact, join, &[x.into()], rare, &[]);
        self.start_block(rare, true);
        let single = self.out.ins().fcvt_from_sint(types::F32, x);
        let rounded = self.out.ins().fcvt_to_sint_sat(types::I64, single);
        self.out.ins().jump(join, &[rounded.into()]);
        self.start_block(join, false);
        self.out.func.dfg.append_block_param(join, types::I64)
    }

    pub fn emit_binary(&mut self, op: Binary, left: Value, right: Value) -> ir::Value {
        // A constant on the right costs no instruction and no register.
        if matches!(op, Binary::Add | Binary::Multiply)
            && self.f.as_float(left).is_some()
            && !self.f.is_constant(right)
        {
            return self.emit_binary(op, right, left);
        }
        if op == Binary::Xor
            && matches!(self.f.op(left), Op::Test(_))
            && self.f.as_int(right) == Some(1)
        {
            let fails = self.emit_condition(left, false);
            return self.out.ins().uextend(types::I64, fails);
        }
        let (constant, is_int) =
            (self.f.as_int(right), Width::widest(self.f.ty(left)).ty() == Ty::Int);
        let (a, b) = (self.emit_value(left), self.emit_value(right));
        let out = &mut self.out;
        match op {
            Binary::Add if is_int => out.ins().iadd(a, b),
            Binary::Add => out.ins().fadd(a, b),
            Binary::Subtract if is_int => out.ins().isub(a, b),
            Binary::Subtract => out.ins().fsub(a, b),
            Binary::Multiply => match constant {
                Some(factor) if factor.count_ones() == 1 => {
                    out.ins().ishl_imm_s(a, i64::from(factor.trailing_zeros()))
                }
                _ if is_int => out.ins().imul(a, b),
                _ => out.ins().fmul(a, b),
            },
            Binary::Divide => self.emit_float_division(a, b, right),
            Binary::FloorModulo => {
                let quotient = self.emit_float_division(a, b, right);
                let quotient = self.out.ins().floor(quotient);
                let multiple = self.out.ins().fmul(quotient, b);
                self.out.ins().fsub(a, multiple)
            }
            Binary::Quotient(operands) => match constant {
                Some(divisor @ 2..) => self.emit_division_by_constant(a, divisor, operands),
                _ => self.emit_integer_division(a, b, operands, false),
            },
            Binary::Remainder(operands) => match constant {
                Some(divisor @ 2..) => {
                    let quotient = self.emit_division_by_constant(a, divisor, operands);
                    let multiple = self.out.ins().imul(quotient, b);
                    self.out.ins().isub(a, multiple)
                }
                _ => self.emit_integer_division(a, b, operands, true),
            },
            Binary::And => out.ins().band(a, b),
            Binary::Or => out.ins().bor(a, b),
            Binary::Xor => out.ins().bxor(a, b),
            Binary::ShiftRight => out.ins().sshr(a, b),
            Binary::ShiftLeft => out.ins().ishl(a, b),
            Binary::UnsignedShiftRight => out.ins().ushr(a, b),
            Binary::UnsignedQuotient => out.ins().udiv(a, b),
            Binary::UnsignedRemainder => out.ins().urem(a, b),
            Binary::Min => out.ins().smin(a, b),
            Binary::Max => out.ins().smax(a, b),
        }
    }

    /// The lesser or greater of two floats is one instruction, if it is written with `<`.
    pub fn emit_select(&mut self, condition: Value, yes: Value, no: Value) -> ir::Value {
        let (a, b) = (self.emit_value(yes), self.emit_value(no));
        let flag = match self.f.match_float_less_than(condition) {
            Some(pair) if pair == [yes, no] => self.out.ins().fcmp(FloatCC::LessThan, a, b),
            Some(pair) if pair == [no, yes] => self.out.ins().fcmp(FloatCC::LessThan, b, a),
            _ => self.emit_condition(condition, true),
        };
        if let ty @ Ty::Vector(_) = self.f.ty(yes) {
            let mask = self.out.ins().bitcast(register_type(ty), MemFlagsData::new(), flag);
            return self.out.ins().bitselect(mask, a, b);
        }
        self.out.ins().select(flag, a, b)
    }

    /// Granlund and Montgomery's method. For small operands the product fits in one register.
    fn emit_division_by_constant(
        &mut self,
        x: ir::Value,
        divisor: i64,
        operands: OperandBounds,
    ) -> ir::Value {
        let out = &mut self.out;
        let divisor_bits = (divisor as u64).next_power_of_two().ilog2();
        let sign = operands.may_be_negative.then(|| out.ins().sshr_imm_s(x, 63));
        let bits = if operands.bits < 32 { operands.bits.into() } else { 63 };
        let factor = out
            .ins()
            .iconst(types::I64, ((1_u128 << (bits + divisor_bits)) / divisor as u128 + 1) as i64);
        let (product, shift) = match sign {
            _ if bits < 32 => (out.ins().imul(x, factor), bits + divisor_bits),
            None => (out.ins().umulhi(x, factor), divisor_bits - 1),
            Some(_) => {
                let high = out.ins().smulhi(x, factor);
                (out.ins().iadd(high, x), divisor_bits - 1)
            }
        };
        let quotient = out.ins().sshr_imm_s(product, i64::from(shift));
        sign.map_or(quotient, |sign| out.ins().isub(quotient, sign))
    }

    /// Dividing by a power of two is multiplying by another.
    fn emit_float_division(&mut self, a: ir::Value, b: ir::Value, divisor: Value) -> ir::Value {
        let is_exact = |&it: &f64| (2.0..1e30).contains(&it) && it.to_bits() << 12 == 0;
        match self.f.as_float(divisor).filter(is_exact) {
            Some(power) => {
                let inverse = self.emit_float(1.0 / power, self.f.ty(divisor));
                self.out.ins().fmul(a, inverse)
            }
            None => self.out.ins().fdiv(a, b),
        }
    }

    fn emit_integer_division(
        &mut self,
        a: ir::Value,
        b: ir::Value,
        operands: OperandBounds,
        remainder: bool,
    ) -> ir::Value {
        let (out, is_signed) = (&mut self.out, operands.may_be_negative);
        let is_narrow = operands.bits <= if is_signed { 30 } else { 32 };
        let [a, b] = [a, b].map(|x| if is_narrow { out.ins().ireduce(types::I32, x) } else { x });
        let result = match (is_signed, remainder) {
            (true, true) => out.ins().srem(a, b),
            (true, false) => out.ins().sdiv(a, b),
            (false, true) => out.ins().urem(a, b),
            (false, false) => out.ins().udiv(a, b),
        };
        match (is_narrow, is_signed) {
            (true, true) => out.ins().sextend(types::I64, result),
            (true, false) => out.ins().uextend(types::I64, result),
            (false, _) => result,
        }
    }

    /// Returns a flag that is set if the outcome of `test` equals `holds`.
    pub fn emit_test(&mut self, test: Test, operands: &[Value], holds: bool) -> ir::Value {
        let values: SmallVec<_, 2> =
            operands.iter().map(|&operand| self.emit_value(operand)).collect();
        let is_float = operands.first().is_some_and(|&first| self.f.ty(first) != Ty::Int);
        let (code, a, b) = match test {
            Test::Compare(comparison) if is_float => {
                let code = condition_codes(comparison).1;
                return self.out.ins().fcmp(
                    if holds { code } else { code.complement() },
                    values[0],
                    values[1],
                );
            }
            Test::Compare(comparison) => (condition_codes(comparison).0, values[0], values[1]),
            Test::Within(low, high) => self.emit_range_test(values[0], low, high),
            Test::Below | Test::UnsignedLess => (IntCC::UnsignedLessThan, values[0], values[1]),
            Test::Finite | Test::WithinMbf => {
                let ty = self.f.ty(operands[0]);
                let ceiling = test.max_passing_float(ty).expect("it is a test for overflow");
                match ty {
                    Ty::Vector(width) => {
                        self.emit_vector_magnitude_test(values[0], ceiling, width.ty())
                    }
                    _ => self.emit_magnitude_test(values[0], ceiling, ty),
                }
            }
            Test::Fits(op) => {
                let (_, overflows) = match op {
                    Binary::Add => self.out.ins().sadd_overflow(values[0], values[1]),
                    Binary::Subtract => self.out.ins().ssub_overflow(values[0], values[1]),
                    _ => self.out.ins().smul_overflow(values[0], values[1]),
                };
                (IntCC::Equal, overflows, self.out.ins().iconst(types::I8, 0))
            }
            Test::HasStackSpace => {
                let frame = self.out.ins().get_frame_pointer(types::I64);
                (
                    IntCC::UnsignedGreaterThan,
                    frame,
                    self.load_context(offset_of!(VmContext, stack_limit)),
                )
            }
        };
        self.out.ins().icmp(if holds { code } else { code.complement() }, a, b)
    }

    /// Doubling the bits drops the sign, and the rest are in the order of the magnitudes.
    fn emit_magnitude_test(&mut self, x: ir::Value, ceiling: f64, ty: Ty) -> Relation {
        let (int, limit) = match ty {
            Ty::F32 => (types::I32, i64::from((ceiling as f32).to_bits() << 1)),
            _ => (types::I64, (ceiling.to_bits() << 1) as i64),
        };
        let bits = self.out.ins().bitcast(int, MemFlagsData::new(), x);
        let doubled = self.out.ins().iadd(bits, bits);
        (IntCC::UnsignedLessThanOrEqual, doubled, self.out.ins().iconst(int, limit))
    }

    fn emit_vector_magnitude_test(&mut self, x: ir::Value, ceiling: f64, lane: Ty) -> Relation {
        let (all_but_sign, ceiling) = match lane {
            Ty::F32 => (i32::MAX.to_le_bytes().repeat(4), (ceiling as f32).to_le_bytes().repeat(4)),
            _ => (i64::MAX.to_le_bytes().repeat(2), ceiling.to_le_bytes().repeat(2)),
        };
        let [all_but_sign, ceiling] = [all_but_sign, ceiling].map(|bytes| {
            let dfg = &mut self.out.func.dfg;
            let (vector, constant) = (dfg.value_type(x), dfg.constants.insert(bytes.into()));
            self.out.ins().vconst(vector, constant)
        });
        let size = self.out.ins().band(x, all_but_sign);
        let are_bad = self.out.ins().fcmp(FloatCC::UnorderedOrGreaterThan, size, ceiling);
        let bits = self.out.ins().vhigh_bits(types::I32, are_bad);
        (IntCC::Equal, bits, self.out.ins().iconst(types::I32, 0))
    }

    fn emit_range_test(&mut self, x: ir::Value, low: i32, high: i32) -> Relation {
        let out = &mut self.out;
        let narrow = match (low, high) {
            (i32::MIN, i32::MAX) => types::I32,
            (-0x8000, 0x7FFF) => types::I16,
            _ => {
                let lowest = out.ins().iconst(types::I64, i64::from(low));
                let above = if low == 0 { x } else { out.ins().isub(x, lowest) };
                let span = out.ins().iconst(types::I64, i64::from(high) - i64::from(low));
                return (IntCC::UnsignedLessThanOrEqual, above, span);
            }
        };
        let reduced = out.ins().ireduce(narrow, x);
        (IntCC::Equal, out.ins().sextend(types::I64, reduced), x)
    }
}

fn condition_codes(comparison: Comparison) -> (IntCC, FloatCC) {
    match comparison {
        Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
        Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
        Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Comparison::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Comparison::GreaterOrEqual => {
            (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual)
        }
    }
}
