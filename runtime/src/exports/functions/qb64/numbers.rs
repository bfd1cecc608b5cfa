//! QB64's runtime functions for the numeric types, and the mathematical and bit functions.

use qbide_abi::Result;
use qbide_abi::arithmetic::{self, MathFunction};
use qbide_abi::data::ItemType;
use qbide_abi::decimal::Number::Unsigned;
use qbide_abi::decimal::NumberText;

use crate::exec::debuggee::watches;
use crate::exports::shim::export_functions;
use crate::library::console::{input, print};
use crate::library::data;
use crate::library::numbers::qb64_text;
use crate::library::strings::packed;
use crate::library::strings::using::Value;
use crate::value::View;

qbide_abi::qb64_number_functions!(export_functions {
    POWER_UNBOUNDED = arithmetic::power_unbounded;
    ELEMENTARY = |function: i32, number| MathFunction::ALL[function as usize].evaluate(number);
    ATAN2 = f64::atan2;
    HYPOT = f64::hypot;
    REVERSE_BYTE_ORDER = |number: i64, bit_count: i32| ((number as u64).swap_bytes() >> (64 - bit_count)) as i64;

    PRINT_UNSIGNED = |runtime, file, value| print::print_number(runtime, file, Unsigned(value));
    WRITE_UNSIGNED = |runtime, file, value, last| print::write_number(runtime, file, Unsigned(value), last);
    USING_UNSIGNED =
        |runtime, file, offset, format, value| print::print_using(runtime, file, offset, format, Value::Number(Unsigned(value)));
    WATCH_UNSIGNED = |runtime, value| watches::record_number(runtime, Unsigned(value));
    STR_UNSIGNED = |number| Unsigned(number).text();
    INPUT_SIZED =
        |runtime, file, code: i32| ItemType::decode(code as u8).convert_integer(input::read_unconverted(runtime, file)?);
    READ_SIZED = |runtime, code: i32| data::read_sized_integer(runtime, ItemType::decode(code as u8));

    VAL_UNBOUNDED = |string| qb64_text::parse_number(string).as_double();
    VAL_ROUNDED = qb64_text::parse_rounded;
    VAL_TRUNCATED = qb64_text::parse_truncated;
    TOSTR = qb64_text::format_general;
    RADIX_INTEGER = qb64_text::format_in_radix;
    RADIX_FLOAT =
        |number, width, digit_bits| qb64_text::format_in_radix(arithmetic::to_integer(number)?, width, digit_bits);
    PACK_SIZED_INTEGER = |number, size: i32| packed::pack(number, 8 * size as u32);
    PACK_PADDED_DOUBLE = packed::pack_padded;
    UNPACK_SIZED_INTEGER = packed::unpack_unsigned;
});
