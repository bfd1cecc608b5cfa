//! Records the values that a watch evaluation reports to the debugger.

use qbide_abi::debugger::WatchValue;
use qbide_abi::decimal::Number;
use qbide_abi::layout::Dimension;

use super::debuggee_state;
use crate::library::Runtime;
use crate::library::strings::text::to_host;
use crate::value::Array;

/// How many bytes of a string are reported.
const MAX_PREFIX_LENGTH: usize = 4096;

fn record_value(value: WatchValue) {
    debuggee_state().watch_values.borrow_mut().push(value);
}

pub fn record_number(runtime: &mut Runtime, number: Number) {
    record_value(match number {
        Number::Integer(integer) => WatchValue::Integer(integer),
        float => WatchValue::Float(
            String::from_utf8_lossy(float.format_in(runtime.manifest.dialect).trim_ascii()).into(),
        ),
    });
}

pub fn record_string(runtime: &mut Runtime, text: &[u8]) {
    let prefix = &text[..text.len().min(MAX_PREFIX_LENGTH)];
    let start = to_host(runtime, prefix).to_string_lossy().into_owned();
    record_value(WatchValue::Text { start, length: text.len() });
}

pub fn record_bounds(array: Array) {
    record_dimensions(if array.is_dimensioned() { array.dimensions() } else { &[] });
}

pub fn record_dimensions(dimensions: &[Dimension]) {
    record_value(WatchValue::Bounds(dimensions.iter().map(|it| (it.lower, it.upper())).collect()));
}
