//! Peephole rules for wrapping and unsigned integer instructions.
//!
//! Each rule removes such an instruction, or replaces it by a signed one, for which the other rules
//! and the range analysis are more precise.

use super::gvn::ValueNumbering;
use crate::mir::{Binary, Comparison, Op, OperandBounds, Range, Test, Ty, Unary, Value, Width};
use crate::opt::analysis::interval_arithmetic::is_power_of_two;

impl ValueNumbering<'_> {
    /// `args` are integers.
    pub fn simplify_wrapping_op(&mut self, op: Op, ty: Ty, args: &[Value]) -> Option<Value> {
        let is_natural = |value: &Value| self.range(*value).low >= 0.0;
        match (op, args) {
            (Op::Unary(Unary::Wrap(width)), &[x]) => self.simplify_wrap(width, x),
            (Op::Unary(Unary::UnsignedToFloat), &[x]) if is_natural(&x) => {
                Some(self.emit_to_float(x, ty))
            }
            (Op::Test(Test::UnsignedLess), &[a, b]) if args.iter().all(is_natural) => {
                Some(self.emit_compare(Comparison::Less, a, b))
            }
            (Op::Binary(Binary::ShiftLeft), &[a, count]) => {
                let factor = 1 << (self.f.as_int(count)? & 63);
                Some(self.emit_binary_imm(Binary::Multiply, a, factor))
            }
            (Op::Binary(Binary::UnsignedShiftRight), &[a, count]) if is_natural(&a) => {
                Some(self.emit_binary(Binary::ShiftRight, a, count))
            }
            (Op::Binary(op @ (Binary::UnsignedQuotient | Binary::UnsignedRemainder)), &[a, b]) => {
                self.simplify_unsigned_division(op == Binary::UnsignedQuotient, a, b)
            }
            _ => None,
        }
    }

    fn simplify_wrap(&mut self, width: Width, x: Value) -> Option<Value> {
        if Range::of_width(width).contains_range(self.range(x)) {
            return Some(x);
        }
        let inner = self.strip_wrap(x, 8 * width.bytes())?;
        Some(self.emit(Op::Unary(Unary::Wrap(width)), Ty::Int, &[inner]))
    }

    /// The operand of `value`, if that is a wrap which keeps the low `bit_count` bits.
    pub fn strip_wrap(&self, value: Value, bit_count: u32) -> Option<Value> {
        let Op::Unary(Unary::Wrap(width)) = self.f.op(value) else { return None };
        (8 * width.bytes() >= bit_count).then(|| self.f.values[value].args[0])
    }

    fn simplify_unsigned_division(
        &mut self,
        is_quotient: bool,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        if self.range(a).low >= 0.0 && self.range(b).low >= 0.0 {
            let signed = if is_quotient { Binary::Quotient } else { Binary::Remainder };
            return Some(self.emit_binary(signed(OperandBounds::ANY), a, b));
        }
        let divisor = self.f.as_int(b).filter(|_| is_power_of_two(self.range(b)))?;
        Some(match is_quotient {
            true => self.emit_binary_imm(Binary::UnsignedShiftRight, a, divisor.ilog2().into()),
            false => self.emit_binary_imm(Binary::And, a, divisor - 1),
        })
    }
}
