//! The string and conversion functions that are not compiled inline.
//!
//! Those that depend on the dialect or on the program's encoding are given the runtime.

use qbide_abi::decimal::{Number, NumberText};
use qbide_abi::{Result, mbf};

use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::numbers::conversion;
use crate::library::strings::{packed, text};
use crate::value::{View, scratch};

qbide_abi::text_functions!(export_functions {
    UCASE = |string| text::map_bytes(string, u8::to_ascii_uppercase);
    LCASE = |string| text::map_bytes(string, u8::to_ascii_lowercase);
    LTRIM = text::trim_start;
    RTRIM = text::trim_end;
    SPACE = text::repeat_space;
    REPEAT_CODE = text::repeat_code;
    REPEAT_FIRST = text::repeat_first;
    LSET = |_, target, source| text::justify(target, source, false);
    RSET = |_, target, source| text::justify(target, source, true);
    OVERWRITE_WITH_ITSELF = |_, target, start, count| text::overwrite_with_itself(target, start, count);

    STR_INTEGER = |number| Number::Integer(number).text();
    STR_SINGLE = |number| Number::Single(number).text();
    STR_DOUBLE = |number| Number::Double(number).text();
    STR_SINGLE_CLASSIC = |runtime: &mut Runtime, number| Number::Single(number).format_in(runtime.manifest.dialect);
    STR_DOUBLE_CLASSIC = |runtime: &mut Runtime, number| Number::Double(number).format_in(runtime.manifest.dialect);
    VAL = text::val;
    VAL_GW = conversion::parse_val;
    HEX_INTEGER = text::format_integer_in_radix::<4>;
    HEX_LONG = text::format_long_in_radix::<4>;
    HEX_DOUBLE = text::format_float_in_radix::<4>;
    OCT_INTEGER = text::format_integer_in_radix::<3>;
    OCT_LONG = text::format_long_in_radix::<3>;
    OCT_DOUBLE = text::format_float_in_radix::<3>;

    MKI = |runtime: &mut Runtime, number: i32| packed::pack(number.into(), runtime.integer_bits());
    MKL = |runtime: &mut Runtime, number| packed::pack(number, 2 * runtime.integer_bits());
    MKS = |number| packed::pack_float(number, f32::to_le_bytes);
    MKD = |number| packed::pack_float(number, f64::to_le_bytes);
    MKS_MBF = |number: f32| scratch().copy(&mbf::encode::<4>(number.into())?);
    MKD_MBF = |number| scratch().copy(&mbf::encode::<8>(number)?);
    CVI = |runtime: &mut Runtime, string| packed::unpack(string, runtime.integer_bits()).map(|number| number as i32);
    CVL = |runtime: &mut Runtime, string| packed::unpack(string, 2 * runtime.integer_bits());
    CVS = |string| packed::get_first_bytes(string).map(f32::from_le_bytes);
    CVD = |string| packed::get_first_bytes(string).map(f64::from_le_bytes);
    CVS_MBF = |string| packed::get_first_bytes::<4>(string).map(|bytes| mbf::decode(bytes) as f32);
    CVD_MBF = |string| packed::get_first_bytes::<8>(string).map(mbf::decode);
});
