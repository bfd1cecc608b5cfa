//! The numeric functions that are not compiled inline.

use qbide_abi::{BasicError, Result, arithmetic};

use crate::exec::errors::set_pending;
use crate::exports::shim::export_functions;
use crate::library::numbers::conversion::{get_sign_of_power, saturate};
use crate::library::numbers::{conversion, random};
use crate::sys::trampolines::define_preserving_wrapper;
use crate::value::vm_context;

qbide_abi::maths_functions!(export_functions {
    POWER_SINGLE = arithmetic::power_single;
    POWER_DOUBLE = arithmetic::power;
    EXP_SINGLE = arithmetic::exp_single;
    EXP_DOUBLE = arithmetic::exp;
    LOG_SINGLE = arithmetic::log_single;
    LOG_DOUBLE = arithmetic::log;
    SIN_SINGLE = f32::sin;
    SIN_DOUBLE = f64::sin;
    COS_SINGLE = f32::cos;
    COS_DOUBLE = f64::cos;
    TAN_SINGLE = f32::tan;
    TAN_DOUBLE = f64::tan;
    ATN_SINGLE = f32::atan;
    ATN_DOUBLE = f64::atan;

    REPORT_FLOAT_ERROR = |runtime, number| {
        let result = conversion::report_float_error(runtime, BasicError::numbered(number as u8));
        vm_context().has_failed.set(result.map_err(set_pending).is_err().into());
    };
    POWER_SINGLE_SOFT = |runtime, base: f32, exponent: f32| {
        arithmetic::power_single(base, exponent)
            .or_else(|error| saturate(runtime, error, get_sign_of_power(base.into(), exponent.into())))
    };
    POWER_DOUBLE_SOFT = |runtime, base, exponent| {
        arithmetic::power(base, exponent).or_else(|error| saturate(runtime, error, get_sign_of_power(base, exponent)))
    };
    EXP_SOFT = |runtime, number| arithmetic::exp_single(number).or_else(|error| saturate(runtime, error, 1.0));

    RND = random::rnd;
    RANDOMIZE_FROM_START = random::randomize_from_start;
    RANDOMIZE = random::randomize;
    RANDOMIZE_GW_INTEGER = random::randomize_with_integer;
    RANDOMIZE_GW_FLOAT = random::randomize_with_mbf;
    RANDOM = random::randomize_by_clock;
    RND_COCO = random::rnd_bounded;
});

define_preserving_wrapper!(float_notice_preserving = REPORT_FLOAT_ERROR);
