//! The formats of PRINT USING, with a value of each type.
#![no_main]

use qbide_abi::decimal::Number;
use qbide_runtime::library::strings::using::{Format, Value};

libfuzzer_sys::fuzz_target!(|input: (u8, i64, f32, f64, &[u8], &[u8])| {
    let (selector, integer, single, double, string, text) = input;
    let (utf8, dialect) = (selector & 4 != 0, qbide_fuzz::select_dialect(selector));
    let (mut format, mut output) = (Format { text, offset: 0, utf8, dialect }, Vec::new());
    let numbers = [Number::Integer(integer), Number::Single(single), Number::Double(double)];
    for value in numbers.map(Value::Number).into_iter().chain([Value::Text(string)]) {
        let _ = format.append(&mut output, value);
    }
    format.finish(&mut output);
});
