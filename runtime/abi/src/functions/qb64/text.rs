//! QB64's string functions, compression, hashes and encodings.

use crate::function::prelude::*;

declare_functions! {
    qb64_text_functions:
    /// In these three a negative count is 0.
    Pure SPACE_CLIPPED(count: i64) -> Result<View>;
    Pure REPEAT_CODE_CLIPPED(count: i64, code: i32) -> Result<View>;
    State REPEAT_FIRST_CLIPPED(count: i64, string: &[u8]) -> Result<View>;
    Pure TRIM_BOTH(text: &[u8]) -> View;
    Pure FIND_LAST(start: Option<i32>, text: &[u8], pattern: &[u8]) -> i32;
    Pure ORDER_STRINGS(left: &[u8], right: &[u8]) -> i32;
    Pure ORDER_STRINGS_IGNORING_CASE(left: &[u8], right: &[u8]) -> i32;
    Pure DEFLATE(text: &[u8], level: Option<i32>) -> Vec<u8>;
    Pure INFLATE(text: &[u8], size: Option<i64>) -> Result<Vec<u8>>;
    Pure ADLER32(text: &[u8]) -> u32;
    Pure CRC32(text: &[u8]) -> u32;
    Pure MD5(text: &[u8]) -> String;
    Pure ENCODE_BASE64(text: &[u8]) -> String;
    Pure DECODE_BASE64(text: &[u8]) -> Vec<u8>;
    Pure ENCODE_URL(url: &[u8]) -> Vec<u8>;
    Pure DECODE_URL(url: &[u8]) -> Vec<u8>;
}
