//! Arithmetic and logic instructions and their flags. An operation is identified by its number in
//! the opcode.

use super::registers::{AH, AL, AX, CARRY, DX, OVERFLOW, PARITY, Registers, SIGN, ZERO};

pub const ADD: u8 = 0;
const OR: u8 = 1;
const ADD_WITH_CARRY: u8 = 2;
const SUBTRACT_WITH_BORROW: u8 = 3;
pub const AND: u8 = 4;
pub const SUBTRACT: u8 = 5;
const XOR: u8 = 6;
pub const COMPARE: u8 = 7;

/// How many bits an operand has: 8 or 16.
pub type Width = u32;

fn sign_extend(value: impl Into<i64>, width: Width) -> i64 {
    value.into() << (64 - width) >> (64 - width)
}

fn mask(width: Width) -> i64 {
    (1 << width) - 1
}

impl Registers {
    fn set_result_flags(&mut self, result: i64, width: Width) -> u16 {
        let result = (result & mask(width)) as u16;
        self.set_flag(ZERO, result == 0);
        self.set_flag(SIGN, sign_extend(result, width) < 0);
        self.set_flag(PARITY, (result as u8).count_ones().is_multiple_of(2));
        result
    }

    /// A comparison returns its first operand.
    pub(super) fn calculate(&mut self, operation: u8, a: u16, b: u16, width: Width) -> u16 {
        let carry = i64::from(self.flag(CARRY));
        let apply = |a: i64, b: i64| match operation {
            ADD => a + b,
            OR => a | b,
            ADD_WITH_CARRY => a + b + carry,
            SUBTRACT_WITH_BORROW => a - b - carry,
            AND => a & b,
            XOR => a ^ b,
            _ => a - b,
        };
        let exact = apply(a.into(), i64::from(b) & mask(width));
        self.set_flag(CARRY, exact & !mask(width) != 0);
        self.set_flag(
            OVERFLOW,
            apply(sign_extend(a, width), sign_extend(b, width)) != sign_extend(exact, width),
        );
        let result = self.set_result_flags(exact, width);
        if operation == COMPARE { a } else { result }
    }

    /// INC and DEC, which leave the carry alone.
    pub(super) fn increment_or_decrement(&mut self, value: u16, down: bool, width: Width) -> u16 {
        let carry = self.flag(CARRY);
        let result = self.calculate(if down { SUBTRACT } else { ADD }, value, 1, width);
        self.set_flag(CARRY, carry);
        result
    }

    /// ROL, ROR, RCL, RCR, SHL, SHR, SAL and SAR.
    pub(super) fn shift(&mut self, operation: u8, mut value: u16, count: u8, width: Width) -> u16 {
        let (leftwards, top) = (operation.is_multiple_of(2), width - 1);
        for _ in 0..count % 32 {
            let (sign, leaving) = (value >> top, if leftwards { value >> top } else { value & 1 });
            let entering = match operation {
                0 | 1 => leaving,
                2 | 3 => self.flag(CARRY).into(),
                7 => sign,
                _ => 0,
            };
            value = if leftwards { value << 1 | entering } else { value >> 1 | entering << top };
            value &= mask(width) as u16;
            self.set_flag(CARRY, leaving == 1);
            self.set_flag(OVERFLOW, value >> top != sign);
            if operation >= 4 {
                self.set_result_flags(value.into(), width);
            }
        }
        value
    }

    /// MUL, IMUL, DIV and IDIV, which are 4 to 7. There is no result if a quotient does not fit.
    pub(super) fn multiply_or_divide(
        &mut self,
        operation: u8,
        by: u16,
        width: Width,
    ) -> Option<()> {
        let (low, high) = if width == 8 { (AL, AH) } else { (AX, DX) };
        let read = |value: i64, width| {
            if operation % 2 == 1 { sign_extend(value, width) } else { value & mask(width) }
        };
        let (by, fits) = (read(by.into(), width), |value| read(value, width) == value);
        let results = if operation < 6 {
            let product = read(self.get(low).into(), width) * by;
            self.set_flag(CARRY | OVERFLOW, !fits(product));
            [product, product >> width]
        } else {
            let both = i64::from(self.get(high)) << width | i64::from(self.get(low));
            let dividend = read(both, 2 * width);
            [dividend.checked_div(by).filter(|&quotient| fits(quotient))?, dividend % by]
        };
        self.set_all([low, high], results.map(|result| result as u16));
        Some(())
    }

    /// Whether the jump with these low four bits in its opcode is taken.
    pub(super) fn is_condition_met(&self, condition: u8) -> bool {
        let less = self.flag(SIGN) != self.flag(OVERFLOW);
        let met = match condition / 2 {
            6 => less,
            7 => less || self.flag(ZERO),
            other => {
                self.flag([OVERFLOW, CARRY, ZERO, CARRY | ZERO, SIGN, PARITY][usize::from(other)])
            }
        };
        met != (condition % 2 == 1)
    }
}
