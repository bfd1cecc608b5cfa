//! The scalar types, as BASIC spells them: by name and by suffix.

use std::borrow::Cow;

/// The most bits that `_BIT * n` may have.
pub const MAX_BIT_COUNT: u8 = 64;

/// The types that have a suffix. Those after `String` are QB64's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scalar {
    Integer,
    Long,
    #[default]
    Single,
    Double,
    String,
    Byte,
    Integer64,
    Offset,
    Float,
    UnsignedByte,
    UnsignedInteger,
    UnsignedLong,
    UnsignedInteger64,
    UnsignedOffset,
    /// With its number of bits.
    Bit(u8),
    UnsignedBit(u8),
    /// The suffix `$n`, with its length.
    FixedString(u16),
}

/// Each type with its suffix and its name. The last three rows stand for any size.
const SPELLINGS: [(Scalar, &str, &str); 17] = [
    (Scalar::Integer, "%", "INTEGER"),
    (Scalar::Long, "&", "LONG"),
    (Scalar::Single, "!", "SINGLE"),
    (Scalar::Double, "#", "DOUBLE"),
    (Scalar::String, "$", "STRING"),
    (Scalar::Byte, "%%", "_BYTE"),
    (Scalar::Integer64, "&&", "_INTEGER64"),
    (Scalar::Offset, "%&", "_OFFSET"),
    (Scalar::Float, "##", "_FLOAT"),
    (Scalar::UnsignedByte, "~%%", "_UNSIGNED _BYTE"),
    (Scalar::UnsignedInteger, "~%", "_UNSIGNED INTEGER"),
    (Scalar::UnsignedLong, "~&", "_UNSIGNED LONG"),
    (Scalar::UnsignedInteger64, "~&&", "_UNSIGNED _INTEGER64"),
    (Scalar::UnsignedOffset, "~%&", "_UNSIGNED _OFFSET"),
    (Scalar::Bit(1), "`", "_BIT"),
    (Scalar::UnsignedBit(1), "~`", "_UNSIGNED _BIT"),
    (Scalar::FixedString(0), "$", "STRING"),
];

impl Scalar {
    /// The types that every dialect has.
    pub const CLASSIC: [Self; 5] =
        [Self::Integer, Self::Long, Self::Single, Self::Double, Self::String];

    /// Every type that has a name without a size. The classic ones come first.
    pub fn named() -> impl Iterator<Item = Self> {
        SPELLINGS[..SPELLINGS.len() - 1].iter().map(|row| row.0)
    }

    /// Its suffix and its name, and the size that follows them, if any.
    fn get_spelling(self) -> (&'static str, &'static str, Option<u16>) {
        let (key, size) = match self {
            Self::Bit(count @ 2..) => (Self::Bit(1), Some(count.into())),
            Self::UnsignedBit(count @ 2..) => (Self::UnsignedBit(1), Some(count.into())),
            Self::FixedString(length) => (Self::FixedString(0), Some(length)),
            _ => (self, None),
        };
        let row = SPELLINGS.iter().find(|row| row.0 == key).expect("every type has a row");
        (row.1, row.2, size)
    }

    pub fn suffix(self) -> Cow<'static, str> {
        let (suffix, _, size) = self.get_spelling();
        size.map_or(suffix.into(), |size| format!("{suffix}{size}").into())
    }

    /// As it is written after AS.
    pub fn name(self) -> Cow<'static, str> {
        let (_, name, size) = self.get_spelling();
        size.map_or(name.into(), |size| format!("{name} * {size}").into())
    }

    /// The type that `_UNSIGNED` makes of this one, if it is a signed integer.
    pub fn to_unsigned(self) -> Option<Self> {
        Some(match self {
            Self::Bit(count) => Self::UnsignedBit(count),
            Self::Byte => Self::UnsignedByte,
            Self::Integer => Self::UnsignedInteger,
            Self::Long => Self::UnsignedLong,
            Self::Integer64 => Self::UnsignedInteger64,
            Self::Offset => Self::UnsignedOffset,
            _ => return None,
        })
    }

    /// The type that `* size` makes of this one, if it takes a size and `size` is in range.
    pub fn with_size(self, size: u16) -> Option<Self> {
        let bit_count = u8::try_from(size).ok().filter(|count| (1..=MAX_BIT_COUNT).contains(count));
        match self {
            Self::Bit(_) => bit_count.map(Self::Bit),
            Self::UnsignedBit(_) => bit_count.map(Self::UnsignedBit),
            Self::String if size > 0 => Some(Self::FixedString(size)),
            _ => None,
        }
    }

    /// The longest suffix that `text` starts with, and its length.
    pub fn parse_suffix(text: &str) -> Option<(Self, usize)> {
        if !text.as_bytes().first().copied().is_some_and(starts_suffix) {
            return None;
        }
        let rows = SPELLINGS.iter().filter(|row| text.starts_with(row.1));
        // Of equal keys the last is taken, which must be that of `String`.
        let &(scalar, suffix, _) = rows.rev().max_by_key(|row| row.1.len())?;
        let rest = &text[suffix.len()..];
        let digits = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
        let sized = digits.parse().ok().and_then(|size| scalar.with_size(size));
        Some(sized.map_or((scalar, suffix.len()), |sized| (sized, suffix.len() + digits.len())))
    }

    /// Takes the suffix, if there is one, off a name or a number.
    pub fn split(text: &str) -> (&str, Option<Self>) {
        let scalar = match text.as_bytes() {
            [] | [.., b'A'..=b'Z' | b'a'..=b'z'] => return (text, None),
            [.., b'A'..=b'Z' | b'a'..=b'z', b'$'] => Self::String,
            [.., b'A'..=b'Z' | b'a'..=b'z', b'%'] => Self::Integer,
            // The `&` that a number may start with is no suffix.
            [_, rest @ ..] => {
                let start = rest.iter().position(|&byte| starts_suffix(byte));
                let (bare, suffix) = text.split_at(start.map_or(text.len(), |index| index + 1));
                let parsed = Self::parse_suffix(suffix).filter(|it| it.1 == suffix.len());
                return parsed.map_or((text, None), |(scalar, _)| (bare, Some(scalar)));
            }
        };
        (&text[..text.len() - 1], Some(scalar))
    }
}

fn starts_suffix(byte: u8) -> bool {
    matches!(byte, b'%' | b'&' | b'!' | b'#' | b'$' | b'~' | b'`')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_suffix_splits_off_as_its_type() {
        let sized = [Scalar::Bit(7), Scalar::UnsignedBit(64), Scalar::FixedString(12)];
        for scalar in Scalar::named().chain(sized) {
            for bare in ["x", "x1", "&HFF"] {
                let text = format!("{bare}{}", scalar.suffix());
                assert_eq!(Scalar::split(&text), (bare, Some(scalar)));
            }
        }
        assert_eq!(Scalar::split("&H10"), ("&H10", None));
        assert_eq!(Scalar::parse_suffix("`65"), Some((Scalar::Bit(1), 1)));
    }
}
