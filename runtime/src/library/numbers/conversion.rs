//! Numeric conversion by dialect: rounding, and GW-BASIC's saturation, which prints a message for
//! an overflow or a division by zero and continues with the largest representable number.

use qbide_abi::decimal::Number;
use qbide_abi::dialect::{FloatOverflow, Rounding};
use qbide_abi::mbf::LARGEST;
use qbide_abi::numeral::FromNumber;
use qbide_abi::{BasicError, Result, numeral};

use crate::library::Runtime;

fn is_saturating(runtime: &Runtime) -> bool {
    runtime.dialect().float_overflow == FloatOverflow::Saturate
}

/// Prints the message of `error`. Fails with it instead if the program has an error handler, or its
/// dialect does not saturate.
#[cold]
pub fn report_float_error(runtime: &mut Runtime, error: BasicError) -> Result<()> {
    if runtime.library.error_handler.is_some() || !is_saturating(runtime) {
        return Err(error);
    }
    runtime.console.print(error.message().as_bytes())?;
    runtime.console.newline()
}

/// The saturated result of a calculation that failed with `error`, with the sign of `sign`.
#[cold]
pub fn saturate<T: From<f32>>(runtime: &mut Runtime, error: BasicError, sign: f64) -> Result<T> {
    if error.number == BasicError::ILLEGAL_FUNCTION_CALL.number {
        return Err(error);
    }
    report_float_error(runtime, error).map(|()| LARGEST.copysign(sign as f32).into())
}

/// A number with the sign of `base ^ exponent`.
pub fn get_sign_of_power(base: f64, exponent: f64) -> f64 {
    if exponent % 2.0 == 0.0 { 1.0 } else { base }
}

/// Converts a number that was parsed from text to the type of its variable.
#[inline]
pub fn convert_number<T: FromNumber>(runtime: &mut Runtime, number: Number) -> Result<T> {
    let Number::Double(value) = number else { return T::from_number(number) };
    T::from_number(Number::Double(match runtime.dialect().rounding {
        Rounding::HalfAwayFromZero if T::IS_INTEGER => value.round(),
        Rounding::Floor if T::IS_INTEGER => value.floor(),
        _ if value.abs() > 1.000_001 * f64::from(LARGEST) && is_saturating(runtime) => {
            saturate(runtime, BasicError::OVERFLOW, value)?
        }
        _ => value,
    }))
}

/// GW-BASIC's VAL, which returns 0 if one of three cursor control codes follows the number.
#[inline]
pub fn parse_val(runtime: &mut Runtime, text: &[u8]) -> Result<f64> {
    match numeral::parse_with_terminator(text, runtime.dialect().numeral_syntax()) {
        (_, Some(28 | 29 | 31)) => Ok(0.0),
        (number, _) => convert_number(runtime, number),
    }
}
