//! Numbers read from text, as VAL, INPUT and READ take them.
//!
//! Blanks count for nothing anywhere in a numeral. The value is the nearest DOUBLE, or exact if
//! it is an integer.

use crate::arithmetic::{to_integer, to_single};
use crate::decimal::{Number, parse_scaled};
use crate::dialect::DialectConfig;
use crate::{BasicError, Result};

/// The numerals of a dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `&HFFFF` is -1 if `integer_bits` is 16.
    Classic { integer_bits: u8 },
    /// QB64's: `&H`, `&O` and `&B` digits are unsigned, and an exponent may start with F.
    Extended,
}

impl DialectConfig {
    #[inline]
    pub fn numeral_syntax(&self) -> Syntax {
        match self.has_sized_types {
            true => Syntax::Extended,
            false => Syntax::Classic { integer_bits: self.integer_bits as u8 },
        }
    }
}

/// The powers of ten that a DOUBLE holds exactly.
const EXACT_POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// A type that a number can be read into.
pub trait FromNumber: Sized {
    const IS_INTEGER: bool = false;

    fn from_number(number: Number) -> Result<Self>;
}

impl FromNumber for i64 {
    const IS_INTEGER: bool = true;

    #[inline]
    fn from_number(number: Number) -> Result<Self> {
        if let Number::Integer(value) = number { Ok(value) } else { to_integer(number.as_double()) }
    }
}

impl FromNumber for f32 {
    #[inline]
    fn from_number(number: Number) -> Result<Self> {
        to_single(number.as_double())
    }
}

impl FromNumber for f64 {
    #[inline]
    fn from_number(number: Number) -> Result<Self> {
        Some(number.as_double()).filter(|value| value.is_finite()).ok_or(BasicError::OVERFLOW)
    }
}

/// The number that `text` starts with, or 0.
#[inline]
pub fn parse_prefix(text: &[u8], syntax: Syntax) -> Number {
    parse_with_terminator(text, syntax).0
}

/// As [`leading`], with the byte that ends the number.
#[inline]
pub fn parse_with_terminator(text: &[u8], syntax: Syntax) -> (Number, Option<u8>) {
    let mut scanner = Scanner { text, offset: 0, syntax };
    (scanner.numeral(), scanner.peek())
}

/// The number that is all of `text`, but for a type suffix. Empty text is 0.
pub fn parse_exact(text: &[u8], syntax: Syntax) -> Option<Number> {
    let mut scanner = Scanner { text, offset: 0, syntax };
    let number = scanner.numeral();
    while syntax == Syntax::Extended && scanner.eat(b"~%&#").is_some() {}
    scanner.eat(b"%&!#");
    scanner.peek().is_none().then_some(number)
}

struct Scanner<'a> {
    text: &'a [u8],
    offset: usize,
    syntax: Syntax,
}

impl Scanner<'_> {
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.offset)? {
                b' ' | b'\t' | b'\n' => self.offset += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn eat(&mut self, any_of: &[u8]) -> Option<u8> {
        self.peek()
            .filter(|byte| any_of.iter().any(|one| one == byte))
            .inspect(|_| self.offset += 1)
    }

    /// Adds digits to `value`, which sticks at its maximum, and counts them.
    #[inline]
    fn digits(&mut self, radix: u32, value: &mut u64) -> usize {
        let mut count = 0;
        while let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix)) {
            *value = value.saturating_mul(radix.into()).saturating_add(digit.into());
            self.offset += 1;
            count += 1;
        }
        count
    }

    /// `[sign] (decimal | &H digits | &[O] digits)`
    fn numeral(&mut self) -> Number {
        let sign = if self.eat(b"+-") == Some(b'-') { -1 } else { 1 };
        match (self.eat(b"&"), self.syntax) {
            (None, _) => self.decimal(sign),
            (Some(_), Syntax::Classic { integer_bits }) => self.radix(sign, integer_bits.into()),
            (Some(_), Syntax::Extended) => self.unsigned_radix(sign),
        }
    }

    #[cold]
    fn unsigned_radix(&mut self, sign: i64) -> Number {
        let radix = match self.eat(b"HhOoBb").map(|letter| letter.to_ascii_uppercase()) {
            Some(b'H') => 16,
            Some(b'O') => 8,
            Some(_) => 2,
            None => return Number::Integer(0),
        };
        let mut bits = 0;
        self.digits(radix, &mut bits);
        if sign < 0 {
            Number::Integer((bits as i64).wrapping_neg())
        } else {
            Number::Unsigned(bits)
        }
    }

    /// The bits of the narrowest of INTEGER and LONG that holds them.
    #[cold]
    fn radix(&mut self, sign: i64, integer_bits: u32) -> Number {
        let radix = if matches!(self.eat(b"HhOo"), Some(b'H' | b'h')) { 16 } else { 8 };
        let mut bits = 0;
        self.digits(radix, &mut bits);
        let widths = [integer_bits, 2 * integer_bits];
        let long = usize::from(self.eat(b"&").is_some());
        match widths[long..].iter().map(|width| 64 - width).find(|&by| bits.leading_zeros() >= by) {
            Some(by) => Number::Integer((((bits as i64) << by) >> by).wrapping_mul(sign)),
            None => Number::Double(f64::INFINITY),
        }
    }

    /// `digits [. digits] [(E | D) [sign] digits]`
    #[inline]
    fn decimal(&mut self, sign: i64) -> Number {
        let (start, mut mantissa) = (self.offset, 0);
        let before = self.digits(10, &mut mantissa);
        let after = if self.eat(b".").is_some() { self.digits(10, &mut mantissa) } else { 0 };
        let digits = &self.text[start..self.offset];
        let exponent = if before + after > 0 { self.exponent() - after as i64 } else { 0 };
        if let (0, Ok(whole)) = (exponent, i64::try_from(mantissa)) {
            return Number::Integer(sign * whole);
        }
        if exponent == 0
            && self.syntax == Syntax::Extended
            && let Some(whole) = parse_large_integer(digits, sign)
        {
            return whole;
        }
        // One operation on two exact values is rounded correctly.
        let magnitude = match EXACT_POWERS.get(exponent.unsigned_abs() as usize) {
            Some(power) if mantissa < 1 << 53 && exponent < 0 => mantissa as f64 / power,
            Some(power) if mantissa < 1 << 53 => mantissa as f64 * power,
            _ => parse_scaled(digits, exponent),
        };
        Number::Double(sign as f64 * magnitude)
    }

    #[inline]
    fn exponent(&mut self) -> i64 {
        if self.eat(if self.syntax == Syntax::Extended { b"EeDdFf" } else { b"EeDd" }).is_none() {
            return 0;
        }
        let sign = if self.eat(b"+-") == Some(b'-') { -1 } else { 1 };
        let mut exponent = 0;
        self.digits(10, &mut exponent);
        sign * exponent.min(u32::MAX.into()) as i64
    }
}

/// The integer that `digits` spell, if it is `i64::MIN` or needs an unsigned 64-bit type.
#[cold]
fn parse_large_integer(digits: &[u8], sign: i64) -> Option<Number> {
    let mut values = digits.iter().filter_map(|&byte| char::from(byte).to_digit(10));
    let magnitude =
        values.try_fold(0_u64, |sum, digit| sum.checked_mul(10)?.checked_add(digit.into()))?;
    if sign > 0 {
        Some(Number::Unsigned(magnitude))
    } else {
        0_i64.checked_sub_unsigned(magnitude).map(Number::Integer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NARROW: Syntax = Syntax::Classic { integer_bits: 16 };

    #[test]
    fn a_leading_number_ends_at_the_first_thing_that_is_no_part_of_it() {
        for (text, expected) in [
            ("", 0.0),
            (" - 1 2\t3x", -123.0),
            ("1.5.9", 1.5),
            ("25d-2", 0.25),
            ("3E", 3.0),
            (".e5", 0.0),
            ("&HFFFF", -1.0),
            ("&hffff&", 65535.0),
            ("&H10000", 65536.0),
            ("&17", 15.0),
            ("0.1234567890123456789012345", 0.123_456_789_012_345_68),
            ("123456789012345678901234567890", 1.234_567_890_123_456_8e29),
            ("1e-99999999999999999999999", 0.0),
            ("1e999", f64::INFINITY),
        ] {
            assert_eq!(parse_prefix(text.as_bytes(), NARROW).as_double(), expected, "{text}");
        }
    }

    #[test]
    fn a_whole_number_may_have_a_suffix_and_nothing_else() {
        assert_eq!(
            parse_exact(b"9007199254740993& ", Syntax::Classic { integer_bits: 32 }),
            Some(Number::Integer(9_007_199_254_740_993))
        );
        assert_eq!(parse_exact(b"12x", NARROW), None);
        assert_eq!(parse_exact(b"east", NARROW), None);
    }
}
