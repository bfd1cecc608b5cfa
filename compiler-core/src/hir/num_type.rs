//! The numeric types.

use qbide_abi::arithmetic::wrap_integer;

/// The type of a number. Which of these INTEGER and LONG are is up to the dialect.
///
/// Floats follow integers, and each type from `I32` on is at least as wide as those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NumType {
    /// An integer of 1 to 64 bits. It is stored as the narrowest other integer that holds it.
    Bit(u8),
    UnsignedBit(u8),
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    /// As `I64`, but arithmetic with a float gives an `Offset` again.
    Offset,
    /// The result of an operation on a signed integer and a `U64`. It is unsigned in further
    /// operations, and prints as signed. No declaration has this type.
    MixedU64,
    U64,
    UnsignedOffset,
    F32,
    /// A SINGLE that has not been rounded yet, and is held as an `F64`. No declaration has this
    /// type.
    WideF32,
    F64,
    /// QB64's _FLOAT: an `F64` that is padded to 32 bytes.
    Float,
}

impl NumType {
    /// The narrowest of the classic integer types with at least `bit_count` bits.
    pub fn integer_with_bits(bit_count: u32) -> Self {
        match bit_count {
            ..=16 => Self::I16,
            17..=32 => Self::I32,
            _ => Self::I64,
        }
    }

    pub fn is_integer(self) -> bool {
        self < Self::F32
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::UnsignedBit(_) | Self::U8 | Self::U16 | Self::U32)
            || (Self::MixedU64..Self::F32).contains(&self)
    }

    /// Whether it has values beyond `i64::MAX`, whose bits are those of negative `i64` values.
    pub fn is_unsigned_64(self) -> bool {
        self.is_unsigned() && self.bit_count() == 64
    }

    pub fn prints_unsigned_64(self) -> bool {
        self.is_unsigned_64() && self != Self::MixedU64
    }

    /// Whether it is a SINGLE, rounded or not.
    pub fn is_single(self) -> bool {
        matches!(self, Self::F32 | Self::WideF32)
    }

    /// The number of bits that its value occupies.
    pub fn bit_count(self) -> u32 {
        match self {
            Self::Bit(count) | Self::UnsignedBit(count) => count.into(),
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            _ => 64,
        }
    }

    /// The number of bytes that a variable occupies.
    pub fn size(self) -> u32 {
        if self == Self::Float { 32 } else { self.bit_count().div_ceil(8).next_power_of_two() }
    }

    /// Whether this integer type has every value of the integer type `other`.
    pub fn contains(self, other: Self) -> bool {
        match (self.is_unsigned(), other.is_unsigned()) {
            (true, false) => false,
            (false, true) => self.bit_count() > other.bit_count(),
            _ => self.bit_count() >= other.bit_count(),
        }
    }

    /// The value of this integer type that has the low bits of `value`.
    pub fn wrap(self, value: i64) -> i64 {
        wrap_integer(value, self.bit_count(), self.is_unsigned())
    }

    /// The declarable type that an expression of this type prints as.
    pub fn to_declared(self) -> Self {
        match self {
            Self::WideF32 => Self::F32,
            Self::MixedU64 => Self::I64,
            _ => self,
        }
    }
}
