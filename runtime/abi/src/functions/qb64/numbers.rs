//! QB64's runtime functions for the numeric types, and the mathematical and bit functions.

use crate::function::prelude::*;

declare_functions! {
    qb64_number_functions:
    Pure POWER_UNBOUNDED(base: f64, exponent: f64) -> Result<f64>;
    /// `function` is an index into `MathFunction::ALL`.
    Pure ELEMENTARY(function: i32, number: f64) -> Result<f64>;
    Pure ATAN2(y: f64, x: f64) -> f64;
    Pure HYPOT(x: f64, y: f64) -> f64;
    /// Reverses the bytes in the low `bit_count` bits of `number`, and clears the other bits.
    Pure REVERSE_BYTE_ORDER(number: i64, bit_count: i32) -> i64;

    /// These are the counterparts of `PRINT_INTEGER` and the like.
    State PRINT_UNSIGNED(file: Option<i64>, value: u64) -> Result<()>;
    State WRITE_UNSIGNED(file: Option<i64>, value: u64, last: bool) -> Result<()>;
    State USING_UNSIGNED(file: Option<i64>, at: i64, format: &[u8], value: u64) -> Result<i64>;
    State WATCH_UNSIGNED(value: u64) -> ();
    Pure STR_UNSIGNED(number: u64) -> NumberText;
    /// `item_type` is an encoded `ItemType`, which the number must fit.
    State INPUT_SIZED(file: Option<i64>, item_type: i32) -> Result<i64>;
    State READ_SIZED(item_type: i32) -> Result<i64>;

    Pure VAL_UNBOUNDED(string: &[u8]) -> f64;
    /// The same number as an integer, with no digits lost.
    Pure VAL_ROUNDED(string: &[u8]) -> i64;
    Pure VAL_TRUNCATED(string: &[u8], is_unsigned: bool) -> i64;
    /// `letter` starts the exponent, and is E for a SINGLE.
    Pure TOSTR(number: f64, digits: Option<i32>, letter: i32) -> Result<NumberText>;
    /// A negative number shows at least `width` bits.
    Pure RADIX_INTEGER(number: i64, width: i32, digit_bits: i32) -> Result<View>;
    Pure RADIX_FLOAT(number: f64, width: i32, digit_bits: i32) -> Result<View>;
    /// `size` is in bytes.
    Pure PACK_SIZED_INTEGER(number: i64, size: i32) -> Result<View>;
    Pure PACK_PADDED_DOUBLE(number: f64, size: i32) -> Result<View>;
    Pure UNPACK_SIZED_INTEGER(string: &[u8], size: i32) -> Result<i64>;
}
