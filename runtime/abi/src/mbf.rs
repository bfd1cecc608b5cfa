//! Microsoft Binary Format, in which data files held floating point before IEEE 754.
//!
//! From the last byte down: an exponent biased by 129, of which 0 means zero; the sign; and the
//! fraction after an implied 1. A number is 4 or 8 bytes.

use crate::{BasicError, Result};

/// What GW-BASIC goes on with after an overflow: 1.701412E+38.
pub const LARGEST: f32 = f32::from_bits(0x7EFF_FFFF);

/// The IEEE DOUBLE's exponent less MBF's.
const BIAS_GAP: u64 = 1023 - 129;

/// Exact for any DOUBLE in 8 bytes and any SINGLE in 4. What is too small becomes zero.
pub fn encode<const N: usize>(value: f64) -> Result<[u8; N]> {
    let bits = value.to_bits();
    let word = match ((bits >> 52) & 0x7FF).saturating_sub(BIAS_GAP) {
        0 => 0,
        exponent @ ..=255 => exponent << 56 | (bits >> 63) << 55 | (bits << 12) >> 9,
        _ => return Err(BasicError::OVERFLOW),
    };
    Ok(std::array::from_fn(|index| word.to_le_bytes()[8 - N + index]))
}

pub fn decode<const N: usize>(bytes: [u8; N]) -> f64 {
    let word = bytes.iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56);
    let (exponent, sign) = (word >> 56, (word >> 55) & 1);
    if exponent == 0 {
        return 0.0;
    }
    let mantissa = word & ((1 << 55) - 1) | 1 << 55;
    mantissa as f64 * f64::from_bits(sign << 63 | (exponent + BIAS_GAP - 55) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_numbers_go_both_ways() {
        assert_eq!(encode(-10.0), Ok([0, 0, 0xA0, 0x84]));
        assert_eq!(decode([0, 0, 0x48, 0x87]), 100.0);
        assert_eq!(decode([1, 2, 3, 0]), 0.0);
        assert_eq!(encode::<8>(0.1).map(decode), Ok(0.1));
        assert_eq!(encode(1e-60), Ok([0; 8]));
        assert_eq!(encode::<4>(2e38), Err(BasicError::OVERFLOW));
    }
}
