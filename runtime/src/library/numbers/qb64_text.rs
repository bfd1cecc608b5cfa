//! QB64's VAL, _TOSTR$, HEX$, OCT$ and _BIN$.

use qbide_abi::Result;
use qbide_abi::arithmetic::{round_wrapping, wrap_integer};
use qbide_abi::decimal::{self, Number, NumberText};
use qbide_abi::error::check_range;
use qbide_abi::numeral::{self, Syntax};

use crate::library::strings::text::write_digits;
use crate::value::{View, scratch};

#[inline]
pub fn parse_number(text: &[u8]) -> Number {
    numeral::parse_prefix(text, Syntax::Extended)
}

/// The bits of the nearest integer.
#[inline]
pub fn parse_rounded(text: &[u8]) -> i64 {
    match parse_number(text) {
        Number::Integer(value) => value,
        Number::Unsigned(value) => value as i64,
        float => round_wrapping(float.as_double()),
    }
}

/// VAL with an integer type. A decimal number saturates, and as an unsigned one loses its sign.
pub fn parse_truncated(text: &[u8], is_unsigned: bool) -> i64 {
    match parse_number(text) {
        Number::Integer(value) if is_unsigned => value.wrapping_abs(),
        Number::Integer(value) => value,
        Number::Unsigned(value) if is_unsigned || text.trim_ascii_start().starts_with(b"&") => {
            value as i64
        }
        other if is_unsigned => other.as_double().abs() as u64 as i64,
        other => other.as_double() as i64,
    }
}

/// _TOSTR$ of a float whose exponent starts with `letter`.
pub fn format_general(value: f64, digit_count: Option<i32>, letter: i32) -> Result<NumberText> {
    let max_count = if letter == i32::from(b'E') { 7 } else { 16 };
    let count: i32 =
        check_range("the number of digits", digit_count.unwrap_or(max_count), 0..=i64::MAX)?;
    Ok(decimal::format_general(value, count.clamp(1, max_count), letter as u8))
}

/// A negative `value` shows its two's complement in `width` bits, or in the first of 16, 32 and 64
/// bits that holds it.
pub fn format_in_radix(value: i64, width: i32, digit_bits: i32) -> Result<View> {
    let holds_value = |&width: &u32| wrap_integer(value, width, false) == value;
    let width = [width as u32, 16, 32].into_iter().find(holds_value).unwrap_or(64);
    scratch().copy(&write_digits::<64>(wrap_integer(value, width, true) as u64, digit_bits as u32))
}
