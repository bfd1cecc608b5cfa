//! Numbers as the bytes of a string: the MK and CV families of functions.

use qbide_abi::{BasicError, Result};

use crate::value::{View, scratch};

/// The bytes that a CV function converts. More are ignored.
#[inline]
pub fn get_first_bytes<const N: usize>(text: &[u8]) -> Result<[u8; N]> {
    text.first_chunk().copied().ok_or_else(|| get_length_error(N, text.len()))
}

/// CVI and CVL: a little-endian integer of `bits` bits.
#[inline]
pub fn unpack(text: &[u8], bits: u32) -> Result<i64> {
    match bits {
        16 => get_first_bytes(text).map(|bytes| i16::from_le_bytes(bytes).into()),
        32 => get_first_bytes(text).map(|bytes| i32::from_le_bytes(bytes).into()),
        _ => get_first_bytes(text).map(i64::from_le_bytes),
    }
}

/// MKI$ and MKL$.
#[inline]
pub fn pack(value: i64, bits: u32) -> Result<View> {
    // A copy of one fixed size is a single store.
    Ok(&scratch().copy(&value.to_le_bytes())?[..bits as usize / 8])
}

/// _CV: a little-endian integer of `size` bytes, at most 8.
#[inline]
pub fn unpack_unsigned(text: &[u8], size: i32) -> Result<i64> {
    let bytes =
        text.get(..size as usize).ok_or_else(|| get_length_error(size as usize, text.len()))?;
    Ok(bytes.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte)))
}

/// _MK$: a DOUBLE that is padded with zeros to `size` bytes, at most 32.
pub fn pack_padded(value: f64, size: i32) -> Result<View> {
    let mut bytes = [0; 32];
    bytes[..size_of::<f64>()].copy_from_slice(&value.to_le_bytes());
    scratch().copy(&bytes[..size as usize])
}

/// MKS$ and MKD$. BASIC has one zero, so a negative one loses its sign.
#[inline]
pub fn pack_float<T: Default + PartialEq, const N: usize>(
    value: T,
    to_bytes: impl Fn(T) -> [u8; N],
) -> Result<View> {
    scratch().copy(&if value == T::default() { [0; N] } else { to_bytes(value) })
}

#[cold]
fn get_length_error(needed: usize, length: usize) -> BasicError {
    BasicError::ILLEGAL_FUNCTION_CALL
        .because(format_args!("the number takes {needed} bytes, and the string has {length}"))
}
