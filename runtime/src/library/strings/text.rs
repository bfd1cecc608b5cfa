//! The string functions that the compiler does not inline.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use qbide_abi::decimal::{Number, NumberText};
use qbide_abi::error::check_range;
use qbide_abi::numeral::FromNumber;
use qbide_abi::{BasicError, Result, numeral};

use crate::library::Runtime;
use crate::library::numbers::conversion;
use crate::value::{View, scratch};

/// UCASE$ and LCASE$, which map only A to Z.
#[inline]
pub fn map_bytes(text: &[u8], map: impl Fn(&u8) -> u8) -> Result<View> {
    let result = scratch().allocate(text.len())?;
    result.iter_mut().zip(text).for_each(|(to, from)| *to = map(from));
    Ok(result)
}

/// Long runs of spaces are skipped in chunks of this size.
const BLANK_RUN: &[u8; 16] = &[b' '; 16];

#[inline]
pub fn trim_start(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = text.strip_prefix(BLANK_RUN) {
        text = rest;
    }
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}

#[inline]
pub fn trim_end(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = text.strip_suffix(BLANK_RUN) {
        text = rest;
    }
    &text[..text.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
}

/// A short run of each byte. Most results of STRING$ are a slice of one, and need no allocation.
static RUNS: [[u8; 32]; 256] = {
    let (mut runs, mut byte) = ([[0; 32]; 256], 0);
    while byte < runs.len() {
        runs[byte] = [byte as u8; 32];
        byte += 1;
    }
    runs
};

/// The source of spaces for SPACE$ and padding.
pub static BLANKS: [u8; 256] = [b' '; 256];

#[inline]
pub fn repeat_space(count: i64) -> Result<View> {
    BLANKS.get(..count as usize).map_or_else(|| allocate_run(count, b' '), Ok)
}

#[inline(always)]
pub fn repeat_code(count: i64, code: i32) -> Result<View> {
    let byte: u8 = check_range("a character code", code, 0..=255)?;
    RUNS[usize::from(byte)].get(..count as usize).map_or_else(|| allocate_run(count, byte), Ok)
}

#[inline(never)]
fn allocate_run(count: i64, byte: u8) -> Result<View> {
    let result = scratch().allocate(check_range("a length", count, 0..=i64::MAX)?)?;
    result.fill(byte);
    Ok(result)
}

/// STRING$ of the first character of `text`, which in UTF-8 may be several bytes.
#[inline]
pub fn repeat_first(runtime: &mut Runtime, count: i64, text: &[u8]) -> Result<View> {
    match *text {
        [byte, ..] if byte.is_ascii() || !runtime.strings_are_utf8() => {
            repeat_code(count, byte.into())
        }
        _ => repeat_character(count, split_columns(text, 1, true).0),
    }
}

#[inline(never)]
fn repeat_character(count: i64, character: &[u8]) -> Result<View> {
    if character.is_empty() {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("STRING$ of an empty string"));
    }
    let count: usize = check_range("a length", count, 0..=i64::MAX)?;
    let result = scratch().allocate(count.saturating_mul(character.len()))?;
    result.chunks_exact_mut(character.len()).for_each(|chunk| chunk.copy_from_slice(character));
    Ok(result)
}

/// The width of `text` in columns: one for each character or invalid byte.
#[inline]
pub fn count_columns(text: &[u8], utf8: bool) -> usize {
    if !utf8 || text.is_ascii() {
        return text.len();
    }
    text.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum()
}

/// Splits `text` after at most `count` columns.
pub fn split_columns(text: &[u8], count: usize, utf8: bool) -> (&[u8], &[u8]) {
    let cut = text.split_at(count.min(text.len()));
    if !utf8 || cut.0.is_ascii() {
        return cut;
    }
    let prefix = &text[..count.saturating_mul(4).min(text.len())];
    let sizes = prefix.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1))
    });
    text.split_at(sizes.take(count).sum())
}

/// Converts a BASIC string to the host's encoding, for a name, a command or the environment.
pub fn to_host(runtime: &Runtime, text: &[u8]) -> OsString {
    match runtime.strings_are_utf8() {
        true => OsStr::from_bytes(text).into(),
        false => runtime.manifest.code_page.table().decode_lossy(text).into_owned().into(),
    }
}

/// Converts host text to a BASIC string. A character that the code page lacks becomes `?`.
pub fn from_host(runtime: &Runtime, text: &OsStr) -> Vec<u8> {
    match runtime.strings_are_utf8() {
        true => text.as_bytes().into(),
        false => {
            runtime.manifest.code_page.table().encode_lossy(&text.to_string_lossy(), b'?').into()
        }
    }
}

#[inline]
pub fn val(runtime: &mut Runtime, text: &[u8]) -> Result<f64> {
    f64::from_number(numeral::parse_prefix(text, runtime.dialect().numeral_syntax()))
}

pub fn format_integer_in_radix<const DIGIT_BITS: u32>(
    runtime: &mut Runtime,
    value: i32,
) -> NumberText {
    format_in_radix(value.into(), runtime.integer_bits(), DIGIT_BITS)
}

pub fn format_long_in_radix<const DIGIT_BITS: u32>(
    runtime: &mut Runtime,
    value: i64,
) -> NumberText {
    format_in_radix(value, 2 * runtime.integer_bits(), DIGIT_BITS)
}

/// `value` is rounded, and must fit the bits of a LONG, or of an INTEGER if the dialect has no
/// LONG.
pub fn format_float_in_radix<const DIGIT_BITS: u32>(
    runtime: &mut Runtime,
    value: f64,
) -> Result<NumberText> {
    let value = conversion::convert_number::<i64>(runtime, Number::Double(value))?;
    let width = runtime.integer_bits();
    let max_bits = if runtime.dialect().has_long_integers { 2 * width } else { width };
    match value >> (max_bits - 1) {
        -1..=1 => Ok(format_in_radix(value, width, DIGIT_BITS)),
        _ => Err(BasicError::OVERFLOW),
    }
}

/// HEX$ and OCT$. A negative number shows its two's complement in `width` bits, or in twice as
/// many if it does not fit.
#[inline]
fn format_in_radix(value: i64, width: u32, digit_bits: u32) -> NumberText {
    let unused_bits = 64 - if value >> (width - 1) == -1 { width } else { (2 * width).min(64) };
    let bits = if value < 0 { (value as u64) << unused_bits >> unused_bits } else { value as u64 };
    write_digits(bits, digit_bits)
}

/// The digits of `bits` in the radix `2 ^ digit_bits`, of which there must be at most `N`.
#[inline]
pub fn write_digits<const N: usize>(bits: u64, digit_bits: u32) -> arrayvec::ArrayVec<u8, N> {
    let count = (u64::BITS - bits.leading_zeros()).div_ceil(digit_bits).max(1);
    let digit = |index: u32| (bits >> (index * digit_bits)) as usize & ((1 << digit_bits) - 1);
    (0..count).rev().map(|index| b"0123456789ABCDEF"[digit(index)]).collect()
}

/// LSET and RSET: the target keeps its length, and what does not fit is cut from the right.
#[inline]
pub fn justify(target: &mut [u8], text: &[u8], right: bool) {
    let length = text.len().min(target.len());
    let (before, rest) = target.split_at_mut(if right { target.len() - length } else { 0 });
    let (field, after) = rest.split_at_mut(length);
    field.copy_from_slice(&text[..length]);
    if right { before } else { after }.fill(b' ');
}

/// `MID$(a$, start) = a$`. Bytes are copied forwards one at a time, so the string's prefix repeats.
pub fn overwrite_with_itself(text: &mut [u8], start: i64, count: Option<i64>) -> Result<()> {
    let skipped = check_range::<usize>("a position", start, 1..=text.len() as i64)? - 1;
    for index in (skipped..text.len()).take(count.map_or(usize::MAX, |count| count as usize)) {
        text[index] = text[index - skipped];
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_number_uses_the_narrowest_width() {
        let hex =
            |value, width| String::from_utf8(format_in_radix(value, width, 4).to_vec()).unwrap();
        assert_eq!([hex(0, 16), hex(-2, 16), hex(-2, 32)], ["0", "FFFE", "FFFFFFFE"]);
        assert_eq!([hex(-70_000, 16), hex(65_536, 16)], ["FFFEEE90", "10000"]);
        assert_eq!(format_in_radix(-1, 64, 3).as_slice(), b"1777777777777777777777");
    }

    #[test]
    fn each_character_or_invalid_byte_takes_one_column() {
        let text = b"\xC3\xA9\xDBx";
        assert_eq!((count_columns(text, true), count_columns(text, false)), (3, 4));
        assert_eq!(split_columns(text, 2, true).1, b"x");
        assert_eq!(split_columns(text, 9, true).1, b"");
    }
}
