//! QB64's string functions, compression, hashes and encodings.

use qbide_abi::Result;

use crate::exports::shim::export_functions;
use crate::library::strings::{encodings, search, text};
use crate::value::View;

qbide_abi::qb64_text_functions!(export_functions {
    SPACE_CLIPPED = |count: i64| crate::library::strings::text::repeat_space(count.max(0));
    REPEAT_CODE_CLIPPED = |count: i64, code: i32| crate::library::strings::text::repeat_code(count.max(0), code & 0xFF);
    REPEAT_FIRST_CLIPPED = |runtime, count: i64, string| crate::library::strings::text::repeat_first(runtime, count.max(0), string);
    TRIM_BOTH = |text| text::trim_end(text::trim_start(text));
    FIND_LAST = search::find_last;
    ORDER_STRINGS = |left: &[u8], right| left.cmp(right) as i32;
    ORDER_STRINGS_IGNORING_CASE = search::compare_ignoring_case;
    #[uses_codecs]
    DEFLATE = encodings::deflate;
    #[uses_codecs]
    INFLATE = encodings::inflate;
    ADLER32 = adler2::adler32_slice;
    CRC32 = crc32fast::hash;
    MD5 = encodings::format_md5;
    ENCODE_BASE64 = encodings::encode_base64;
    DECODE_BASE64 = encodings::decode_base64;
    ENCODE_URL = encodings::encode_url;
    DECODE_URL = encodings::decode_url;
});
