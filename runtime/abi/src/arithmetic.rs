//! The arithmetic that is not a machine instruction.
//!
//! The compiler folds constants with these same functions, so that a folded value equals the
//! run-time one. A result that is infinite or not a number is an error, except in the functions
//! that only QB64 has.

use crate::{BasicError, Result};

macro_rules! in_each_precision {
    ($($float:ident: $power:ident, $exp:ident, $log:ident;)*) => {$(
        /// `base ^ exponent`
        #[inline]
        pub fn $power(base: $float, exponent: $float) -> Result<$float> {
            let result = match exponent as u32 {
                _ if exponent == 2.0 => base * base,
                // With no shift operator, BASIC makes its bit masks this way.
                places @ ..63 if base == 2.0 && places as $float == exponent => (1_i64 << places) as $float,
                _ => base.powf(exponent),
            };
            if result.is_finite() { Ok(result) } else { Err(bad_power(base.into(), result.into())) }
        }

        #[inline]
        pub fn $exp(x: $float) -> Result<$float> {
            Some(x.exp()).filter(|result| result.is_finite()).ok_or(BasicError::OVERFLOW)
        }

        #[inline]
        pub fn $log(x: $float) -> Result<$float> {
            if x > 0.0 { Ok(x.ln()) } else { Err(bad_logarithm()) }
        }
    )*};
}

in_each_precision! {
    f32: power_single, exp_single, log_single;
    f64: power, exp, log;
}

#[cold]
fn bad_power(base: f64, result: f64) -> BasicError {
    if result.is_nan() {
        BasicError::ILLEGAL_FUNCTION_CALL.because("a negative number has no fractional power")
    } else if base == 0.0 {
        BasicError::DIVISION_BY_ZERO
    } else {
        BasicError::OVERFLOW
    }
}

#[cold]
fn bad_logarithm() -> BasicError {
    BasicError::ILLEGAL_FUNCTION_CALL.because("LOG needs a number above 0")
}

/// The nearest SINGLE.
#[inline]
pub fn to_single(value: f64) -> Result<f32> {
    Some(value as f32).filter(|single| single.is_finite()).ok_or(BasicError::OVERFLOW)
}

/// The nearest integer, with halves going to the even one.
pub fn to_integer(value: f64) -> Result<i64> {
    let rounded = value.round_ties_even();
    let limit = -(i64::MIN as f64);
    if (-limit..limit).contains(&rounded) { Ok(rounded as i64) } else { Err(BasicError::OVERFLOW) }
}

/// The integer of `bit_count` bits, from 1 to 64, that has the low bits of `value`.
#[inline]
pub fn wrap_integer(value: i64, bit_count: u32, is_unsigned: bool) -> i64 {
    let (shifted, unused_bits) = (value << (64 - bit_count), 64 - bit_count);
    if is_unsigned { (shifted as u64 >> unused_bits) as i64 } else { shifted >> unused_bits }
}

/// The bits of the nearest signed or unsigned 64-bit integer, or `i64::MIN` if there is none.
pub fn round_wrapping(value: f64) -> i64 {
    let rounded = value.round_ties_even();
    let is_in_range = (i64::MIN as f64..u64::MAX as f64).contains(&rounded);
    if is_in_range { rounded as i128 as i64 } else { i64::MIN }
}

/// `base ^ exponent`, which may be infinite.
#[inline]
pub fn power_unbounded(base: f64, exponent: f64) -> Result<f64> {
    power(base, exponent).or_else(|error| match base < 0.0 && exponent != exponent.floor() {
        true => Err(error),
        false => Ok(base.powf(exponent)),
    })
}

macro_rules! math_functions {
    ($x:ident; $($name:ident: $value:expr $(, unless $is_undefined:expr)?;)*) => {
        /// A function of one number. Those up to `Log` are QuickBASIC's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum MathFunction {
            $($name),*
        }

        impl MathFunction {
            /// Indexed by discriminant.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn evaluate(self, $x: f64) -> Result<f64> {
                Ok(match self {
                    $(Self::$name => {
                        $(if $is_undefined {
                            return Err(bad_argument($x));
                        })?
                        $value
                    })*
                })
            }
        }
    };
}

math_functions! {
    x;
    Sin: x.sin();
    Cos: x.cos();
    Tan: x.tan();
    Atn: x.atan();
    Exp: exp(x)?;
    Log: log(x)?;
    Asin: x.asin();
    Acos: x.acos();
    Sinh: x.sinh();
    Cosh: x.cosh();
    Tanh: x.tanh();
    Asinh: x.asinh();
    Acosh: x.acosh();
    Atanh: x.atanh();
    Sec: x.cos().recip();
    Csc: x.sin().recip(), unless x == 0.0;
    Cot: x.tan().recip(), unless x == 0.0;
    Sech: 2.0 / (x.exp() + (-x).exp());
    Csch: 2.0 / (x.exp() - (-x).exp()), unless x == 0.0;
    Coth: x.tanh().recip(), unless x == 0.0;
    Arcsec: x.recip().acos(), unless x.abs() < 1.0;
    Arccsc: x.recip().asin(), unless x.abs() < 1.0;
    Arccot: std::f64::consts::FRAC_PI_2 - x.atan();
}

#[cold]
fn bad_argument(number: f64) -> BasicError {
    BasicError::ILLEGAL_FUNCTION_CALL.because(format_args!("the function has no value at {number}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_that_has_no_value_names_the_reason() {
        let number = |base, exponent| power(base, exponent).unwrap_err().number;
        assert_eq!(number(-8.0, 0.5), 5);
        assert_eq!(number(10.0, 400.0), 6);
        assert_eq!(number(0.0, -1.0), 11);
        assert_eq!(power(-2.0, 3.0), Ok(-8.0));
        assert_eq!(power(0.0, 0.0), Ok(1.0));
        assert_eq!(
            [-1.0, 0.0, 62.0, 63.0].map(|it| power(2.0, it).unwrap().log2()),
            [-1.0, 0.0, 62.0, 63.0]
        );
        assert_eq!(power_single(1e20, 2.0), Err(BasicError::OVERFLOW));
    }
}
