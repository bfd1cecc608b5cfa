//! The numeric functions that are not compiled in place.

use crate::function::prelude::*;

declare_functions! {
    maths_functions:
    Pure POWER_SINGLE(base: f32, exponent: f32) -> Result<f32>;
    Pure POWER_DOUBLE(base: f64, exponent: f64) -> Result<f64>;
    Pure EXP_SINGLE(number: f32) -> Result<f32>;
    Pure EXP_DOUBLE(number: f64) -> Result<f64>;
    Pure LOG_SINGLE(number: f32) -> Result<f32>;
    Pure LOG_DOUBLE(number: f64) -> Result<f64>;
    Pure SIN_SINGLE(angle: f32) -> f32;
    Pure SIN_DOUBLE(angle: f64) -> f64;
    Pure COS_SINGLE(angle: f32) -> f32;
    Pure COS_DOUBLE(angle: f64) -> f64;
    Pure TAN_SINGLE(angle: f32) -> f32;
    Pure TAN_DOUBLE(angle: f64) -> f64;
    Pure ATN_SINGLE(number: f32) -> f32;
    Pure ATN_DOUBLE(number: f64) -> f64;

    /// GW-BASIC's overflow or division by zero. Unless this sets `has_failed`, the program goes on.
    State REPORT_FLOAT_ERROR(number: i32) -> ();
    State POWER_SINGLE_SOFT(base: f32, exponent: f32) -> Result<f32>;
    State POWER_DOUBLE_SOFT(base: f64, exponent: f64) -> Result<f64>;
    State EXP_SOFT(number: f32) -> Result<f32>;

    State RND(n: Option<f32>) -> f32;
    State RANDOMIZE_FROM_START(seed: f64) -> Result<()>;
    State RANDOMIZE(seed: Option<f64>) -> Result<()>;
    State RANDOMIZE_GW_INTEGER(seed: Option<i64>) -> Result<()>;
    State RANDOMIZE_GW_FLOAT(seed: Option<f64>) -> Result<()>;
    State RANDOM() -> ();
    State RND_COCO(n: f32) -> f32;
}
