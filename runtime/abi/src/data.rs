//! The items of DATA statements. READ parses them at run time, and the optimiser parses them to
//! bound the values that READ can assign.

use crate::arithmetic::wrap_integer;
use crate::decimal::Number;
use crate::dialect::Dialect;
use crate::manifest::Manifest;
use crate::{BasicError, Result, numeral};

/// One of the comma-separated items of a DATA statement or of a line typed at INPUT.
#[derive(Debug, PartialEq, Eq)]
pub struct Item<'a> {
    pub text: &'a [u8],
    pub quoted: bool,
    /// The offset of the comma or line end that terminates it.
    pub end: usize,
}

impl<'a> Item<'a> {
    /// The first item of `text`, or `None` if something follows its closing quote. With
    /// `inner_quotes`, a quote within an unquoted item hides commas, as it does in DATA.
    pub fn first(text: &'a [u8], inner_quotes: bool) -> Option<Self> {
        let find = |from: usize, predicate: &mut dyn FnMut(u8) -> bool| {
            let found = text[from..].iter().position(|&byte| byte == b'\n' || predicate(byte));
            found.map_or(text.len(), |index| from + index)
        };
        let after_blanks = |from| find(from, &mut |byte| byte != b' ' && byte != b'\t');
        let start = after_blanks(0);
        if text.get(start) != Some(&b'"') {
            let mut hidden = false;
            let end = find(start, &mut |byte| {
                hidden ^= inner_quotes && byte == b'"';
                byte == b',' && !hidden
            });
            return Some(Self {
                text: trim_trailing_spaces(&text[start..end]),
                quoted: false,
                end,
            });
        }
        let close = find(start + 1, &mut |byte| byte == b'"');
        let end = after_blanks(close + usize::from(text.get(close) == Some(&b'"')));
        matches!(text.get(end), None | Some(b',' | b'\n')).then(|| Self {
            text: &text[start + 1..close],
            quoted: true,
            end,
        })
    }

    /// To the interpreters an exponent alone, such as `E`, is 0.
    pub fn number(&self, dialect: Dialect) -> Option<Number> {
        let parse = |text: &[u8]| numeral::parse_exact(text, dialect.config().numeral_syntax());
        match self.text {
            _ if self.quoted => None,
            [b'D' | b'E' | b'd' | b'e', ..] if dialect.config().is_interpreted() => {
                parse(&[b"0", self.text].concat())
            }
            text => parse(text),
        }
    }
}

/// The type of a variable that INPUT or READ assigns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemType {
    Text,
    Single,
    Double,
    Integer { bit_count: u32, is_unsigned: bool },
}

impl ItemType {
    const INTEGER_FLAG: u8 = 0x80;
    const UNSIGNED_FLAG: u8 = 0x40;

    /// One byte: the suffix of a string or a float, or two flags and the index of the highest bit.
    pub fn encode(self) -> u8 {
        match self {
            Self::Text => b'$',
            Self::Single => b'!',
            Self::Double => b'#',
            Self::Integer { bit_count, is_unsigned } => {
                Self::INTEGER_FLAG
                    | (Self::UNSIGNED_FLAG * u8::from(is_unsigned))
                    | (bit_count as u8 - 1)
            }
        }
    }

    #[inline]
    pub fn decode(code: u8) -> Self {
        match code {
            b'$' => Self::Text,
            b'!' => Self::Single,
            b'#' => Self::Double,
            _ => Self::Integer {
                bit_count: u32::from(code % Self::UNSIGNED_FLAG) + 1,
                is_unsigned: code & Self::UNSIGNED_FLAG != 0,
            },
        }
    }

    /// The bits of `number` in this type, if it is an integer type that holds `number`. A signed
    /// type also takes the bit pattern of `&H` digits.
    #[inline]
    pub fn convert_integer(self, number: Number) -> Result<i64> {
        let Self::Integer { bit_count, is_unsigned } = self else {
            return Err(BasicError::TYPE_MISMATCH);
        };
        let (value, is_pattern) = match number {
            Number::Integer(value) => (value.into(), false),
            Number::Unsigned(value) => (value.into(), bit_count < 64),
            float => (float.as_double().round_ties_even() as i128, false),
        };
        let fits = i128::from(wrap_integer(value as i64, bit_count, false)) == value
            && !is_unsigned
            || value >> bit_count == 0 && (is_unsigned || is_pattern);
        if fits { Ok(value as i64) } else { Err(BasicError::OVERFLOW) }
    }
}

impl Manifest<'_> {
    /// Every number that READ can give. For an item that is not a number, an interpreter assigns the
    /// number that it starts with, or 0.
    pub fn data_numbers(&self) -> impl Iterator<Item = f64> {
        let items = self.data.split_inclusive(|&byte| byte == b'\n').flat_map(|mut rest| {
            std::iter::from_fn(move || {
                let item = Item::first(rest, true).filter(|_| !rest.is_empty())?;
                rest = rest.get(item.end + 1..).unwrap_or_default();
                Some(item)
            })
        });
        let config = self.dialect.config();
        let parse_prefix = move |text: &[u8]| {
            config.is_interpreted().then(|| numeral::parse_prefix(text, config.numeral_syntax()))
        };
        let numbers = items
            .filter_map(move |item| item.number(self.dialect).or_else(|| parse_prefix(item.text)));
        numbers.chain(parse_prefix(b"")).map(Number::as_double)
    }
}

fn trim_trailing_spaces(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| byte != b' ').map_or(0, |index| index + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_ends_at_a_comma_outside_quotes_or_at_its_line() {
        let first = |text: &'static str, inner_quotes| {
            let item = Item::first(text.as_bytes(), inner_quotes)?;
            Some((str::from_utf8(item.text).unwrap(), item.end))
        };
        assert_eq!(first("  two words ,x", true), Some(("two words", 12)));
        assert_eq!(first(" \" a,b\" ,x", true), Some((" a,b", 8)));
        assert_eq!(first("\"open, \nx", true), Some(("open, ", 7)));
        assert_eq!(first("a\"b,c\",d", true), Some(("a\"b,c\"", 6)));
        assert_eq!(first("5\" nail,d", false), Some(("5\" nail", 7)));
        assert_eq!(first("\"a\"b", true), None);
    }
}
