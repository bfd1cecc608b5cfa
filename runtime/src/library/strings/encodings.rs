//! QB64's compression, hashes, base 64 and URL encoding.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use md5::{Digest, Md5};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use qbide_abi::layout::MAX_STRING_LENGTH;
use qbide_abi::{BasicError, Result};

use crate::value::get_free_bytes;

const DEFAULT_LEVEL: u8 = 6;
const ZLIB_HEADER_SIZE: usize = 2;
const MAX_LEVEL: i32 = 10;

/// A negative `level` selects the default.
pub fn deflate(text: &[u8], level: Option<i32>) -> Vec<u8> {
    let level = level.and_then(|level| u8::try_from(level.min(MAX_LEVEL)).ok());
    let compressed = compress_to_vec_zlib(text, level.unwrap_or(DEFAULT_LEVEL));
    if compressed.len() + 1 < text.len() + ZLIB_HEADER_SIZE + size_of::<u32>() {
        return compressed;
    }
    // QB64's miniz stores text that does not shrink. miniz_oxide does so only beyond 32 bytes.
    [&compressed[..ZLIB_HEADER_SIZE], &compress_to_vec_zlib(text, 0)[ZLIB_HEADER_SIZE..]].concat()
}

/// With a `size`, the result has that length. Otherwise it is empty if `text` is not zlib data.
pub fn inflate(text: &[u8], size: Option<i64>) -> Result<Vec<u8>> {
    let max_size = MAX_STRING_LENGTH.min(get_free_bytes() / 2);
    let size = size.map(|size| size.max(0) as usize);
    let size_error = || BasicError::OUT_OF_MEMORY.because("the result of _INFLATE$ is too long");
    if size.is_some_and(|size| size > max_size) {
        return Err(size_error());
    }
    let mut output = match decompress_to_vec_zlib_with_limit(text, size.unwrap_or(max_size)) {
        Ok(output) => output,
        Err(error) if size.is_some() => error.output,
        Err(error) if error.status == TINFLStatus::HasMoreOutput => return Err(size_error()),
        Err(_) => Vec::new(),
    };
    output.resize(size.unwrap_or(output.len()), 0);
    Ok(output)
}

pub fn format_md5(text: &[u8]) -> String {
    format!("{:032X}", u128::from_be_bytes(Md5::digest(text).into()))
}

pub fn encode_base64(text: &[u8]) -> String {
    STANDARD.encode(text)
}

/// The result is empty if `text` is not base 64.
pub fn decode_base64(text: &[u8]) -> Vec<u8> {
    STANDARD_PAD_INDIFFERENT.decode(text).unwrap_or_default()
}

/// Keeps the delimiters of a URL where they are delimiters: `=` ends a query's key, and `&` its value.
pub fn encode_url(url: &[u8]) -> Vec<u8> {
    let (mut encoded, mut next_delimiter) = (Vec::new(), b'?');
    for &byte in url {
        if byte == next_delimiter {
            next_delimiter = if byte == b'=' { b'&' } else { b'=' };
        } else if !(byte.is_ascii_alphanumeric()
            || b"-._~".contains(&byte)
            || next_delimiter == b'?' && b"#/:@[]".contains(&byte))
        {
            encoded.extend(format!("%{byte:02X}").bytes());
            continue;
        }
        encoded.push(byte);
    }
    encoded
}

pub fn decode_url(url: &[u8]) -> Vec<u8> {
    percent_encoding::percent_decode(url).collect()
}
