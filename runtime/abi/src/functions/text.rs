//! The string and conversion functions that are not compiled in place.
//!
//! Those that depend on the dialect or on the program's encoding are given the runtime.

use crate::function::prelude::*;

declare_functions! {
    text_functions:
    Pure UCASE(string: &[u8]) -> Result<View>;
    Pure LCASE(string: &[u8]) -> Result<View>;
    Pure LTRIM(string: &[u8]) -> View;
    Pure RTRIM(string: &[u8]) -> View;
    Pure SPACE(count: i64) -> Result<View>;
    Pure REPEAT_CODE(count: i64, code: i32) -> Result<View>;
    State REPEAT_FIRST(count: i64, string: &[u8]) -> Result<View>;
    /// The target may be a FIELD variable, which shares its text with others.
    Memory LSET(target: &mut [u8], source: &[u8]) -> ();
    Memory RSET(target: &mut [u8], source: &[u8]) -> ();
    /// GW-BASIC's `MID$(a$, start, count) = a$`
    Memory OVERWRITE_WITH_ITSELF(target: &mut [u8], start: i64, count: Option<i64>) -> Result<()>;

    Pure STR_INTEGER(number: i64) -> NumberText;
    Pure STR_SINGLE(number: f32) -> NumberText;
    Pure STR_DOUBLE(number: f64) -> NumberText;
    State STR_SINGLE_CLASSIC(number: f32) -> NumberText;
    State STR_DOUBLE_CLASSIC(number: f64) -> NumberText;
    State VAL(string: &[u8]) -> Result<f64>;
    State VAL_GW(string: &[u8]) -> Result<f64>;
    State HEX_INTEGER(number: i32) -> NumberText;
    State HEX_LONG(number: i64) -> NumberText;
    State HEX_DOUBLE(number: f64) -> Result<NumberText>;
    State OCT_INTEGER(number: i32) -> NumberText;
    State OCT_LONG(number: i64) -> NumberText;
    State OCT_DOUBLE(number: f64) -> Result<NumberText>;

    State MKI(number: i32) -> Result<View>;
    State MKL(number: i64) -> Result<View>;
    Pure MKS(number: f32) -> Result<View>;
    Pure MKD(number: f64) -> Result<View>;
    Pure MKS_MBF(number: f32) -> Result<View>;
    Pure MKD_MBF(number: f64) -> Result<View>;
    State CVI(string: &[u8]) -> Result<i32>;
    State CVL(string: &[u8]) -> Result<i64>;
    Pure CVS(string: &[u8]) -> Result<f32>;
    Pure CVD(string: &[u8]) -> Result<f64>;
    Pure CVS_MBF(string: &[u8]) -> Result<f32>;
    Pure CVD_MBF(string: &[u8]) -> Result<f64>;
}
