//! QB64's string functions, compression, hashes and encodings.

use qbide_abi::functions::qb64::text;

use crate::builtins::{Builtin, function};

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("SPACE$(count)", &[&text::SPACE_CLIPPED]).only(crate::builtins::QB64),
    function(
        "STRING$(count, code/string$)",
        &[&text::REPEAT_CODE_CLIPPED, &text::REPEAT_FIRST_CLIPPED],
    )
    .only(crate::builtins::QB64),
    function("_TRIM$(text$)", &[&text::TRIM_BOTH]),
    function("_INSTRREV([start,] text$, pattern$)", &[&text::FIND_LAST]),
    function("_STRCMP(left$, right$)", &[&text::ORDER_STRINGS]),
    function("_STRICMP(left$, right$)", &[&text::ORDER_STRINGS_IGNORING_CASE]),
    function("_DEFLATE$(text$, [level])", &[&text::DEFLATE]),
    function("_INFLATE$(text$, [size])", &[&text::INFLATE]),
    function("_ADLER32(text$)", &[&text::ADLER32]),
    function("_CRC32(text$)", &[&text::CRC32]),
    function("_MD5$(text$)", &[&text::MD5]),
    function("_BASE64ENCODE$(text$)", &[&text::ENCODE_BASE64]),
    function("_BASE64DECODE$(text$)", &[&text::DECODE_BASE64]),
    function("_ENCODEURL$(url$)", &[&text::ENCODE_URL]),
    function("_DECODEURL$(url$)", &[&text::DECODE_URL]),
];
