//! The C API: the `BASIC_*` functions that `image/qbrt.h` declares and describes.
//!
//! Each that takes a string is unsafe because it trusts the pointer and the length. All may be
//! called only on the program's thread.

use qbide_abi::decimal::Number;
use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result, arithmetic};

use crate::exec::native::{self, retain_string};
use crate::library::Runtime;
use crate::library::console::{input, print};
use crate::library::numbers::random;
use crate::value::{RawBytes, text};

/// Records an error for BASIC to raise, and returns 0 or the empty string in its place.
fn unwrap_or_record<T: Default>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        native::record_callback_error(error);
        T::default()
    })
}

fn call_library<T: Default>(body: impl FnOnce(&mut Runtime) -> Result<T>) -> T {
    // SAFETY: C code is the caller of every function here, and `body` calls only the library.
    unwrap_or_record(unsafe { native::run_callback(body) })
}

/// Copies at most `count` bytes of `text`, after the first `skipped`.
fn copy_substring(text: &[u8], skipped: Result<usize>, count: i64) -> RawBytes {
    let substring = skipped.and_then(|skipped| {
        let rest = text.get(skipped..).unwrap_or_default();
        Ok(&rest[..rest.len().min(check_range("the count", count, 0..=i64::MAX)?)])
    });
    retain_string(unwrap_or_record(substring).to_vec())
}

fn check_position(start: i64) -> Result<usize> {
    check_range("the position", start, 1..=i64::MAX)
}

fn compute_square_root(x: f64) -> Result<f64> {
    if x >= 0.0 {
        return Ok(x.sqrt());
    }
    Err(BasicError::ILLEGAL_FUNCTION_CALL.because("SQR of a negative number"))
}

/// Takes one row for each function. Strings reach the body as slices.
macro_rules! define_c_functions {
    ($($name:ident([$($text:ident),*] $($argument:ident: $ty:ty),*) $(-> $result:ty)? = $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($text: RawBytes,)* $($argument: $ty),*) $(-> $result)? {
            // SAFETY: the header requires that many bytes at the pointer.
            $(let $text = unsafe { $text.as_text() };)*
            $body
        }
    )*};
}

define_c_functions! {
    BASIC_PrintString([string]) = call_library(|runtime| print::print_text(runtime, None, string));
    BASIC_PrintNumber([] number: f64) = call_library(|runtime| match number.is_finite() {
        true => print::print_number(runtime, None, Number::Double(number)),
        false => Err(BasicError::OVERFLOW),
    });
    BASIC_PrintNewline([]) = call_library(|runtime| print::newline(runtime, None));
    BASIC_InputLine([]) -> RawBytes = retain_string(call_library(|runtime| input::prompt_for_line(runtime, &[], false)));

    BASIC_Sqr([] x: f64) -> f64 = unwrap_or_record(compute_square_root(x));
    BASIC_Exp([] x: f64) -> f64 = unwrap_or_record(arithmetic::exp(x));
    BASIC_Log([] x: f64) -> f64 = unwrap_or_record(arithmetic::log(x));
    BASIC_Pow([] base: f64, exponent: f64) -> f64 = unwrap_or_record(arithmetic::power(base, exponent));
    BASIC_Sin([] x: f64) -> f64 = x.sin();
    BASIC_Cos([] x: f64) -> f64 = x.cos();
    BASIC_Tan([] x: f64) -> f64 = x.tan();
    BASIC_Atn([] x: f64) -> f64 = x.atan();
    BASIC_Abs([] x: f64) -> f64 = x.abs();
    BASIC_Int([] x: f64) -> f64 = x.floor();
    BASIC_Fix([] x: f64) -> f64 = x.trunc();
    BASIC_Sgn([] x: f64) -> f64 = f64::from(i8::from(x > 0.0) - i8::from(x < 0.0));
    BASIC_Rnd([]) -> f64 = call_library(|runtime| Ok(random::rnd(runtime, None).into()));

    BASIC_StrConcat([first, second]) -> RawBytes = retain_string([first, second].concat());
    BASIC_StrLeft([string] count: i64) -> RawBytes = copy_substring(string, Ok(0), count);
    BASIC_StrRight([string] count: i64) -> RawBytes =
        copy_substring(string, Ok(string.len().saturating_sub(count as usize)), count);
    BASIC_StrMid([string] start: i64, count: i64) -> RawBytes =
        copy_substring(string, check_position(start).map(|start| start - 1), count);
    BASIC_StrLen([string]) -> i64 = string.len() as i64;
    BASIC_StrInstr([string, pattern] start: i64) -> i64 =
        unwrap_or_record(check_position(start).map(|_| text::find(start, string, pattern)));
    BASIC_FreeStrings([]) = native::free_returned_strings();

    BASIC_Error([] number: i32) =
        unwrap_or_record(check_range("the error", number, 1..=255).and_then(|it| Err(BasicError::numbered(it))));
    BASIC_Err([]) -> i32 = native::take_callback_error().map_or(0, |error| error.number.into());
}
