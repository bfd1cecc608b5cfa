//! The formatter of PRINT USING. It parses one field at a time, appends to a buffer, and does no
//! I/O.

use std::iter::repeat_n;

use qbide_abi::decimal::{Digits, Number};
use qbide_abi::dialect::Dialect;
use qbide_abi::manifest::{Manifest, Strings};
use qbide_abi::{BasicError, Result};

use super::text::{count_columns, split_columns};

const MAX_DIGITS: i32 = 24;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a [u8]),
    Number(Number),
}

enum Field {
    /// `!` or `\  \` with its width, or `&`.
    Text(Option<usize>),
    Number(NumberField),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Sign {
    #[default]
    MinusBefore,
    AlwaysBefore,
    MinusAfter,
    AlwaysAfter,
}

#[derive(Default)]
struct NumberField {
    width: usize,
    /// The digit positions before the point, including commas and fill characters.
    integer_digits: i32,
    /// The digit positions after the point, if there is one.
    fraction_digits: Option<i32>,
    exponent_digits: Option<usize>,
    sign: Sign,
    stars: bool,
    dollar: bool,
    commas: bool,
}

/// A format string, and the offset that the statement has reached in it.
pub struct Format<'a> {
    pub text: &'a [u8],
    pub offset: usize,
    pub utf8: bool,
    pub dialect: Dialect,
}

impl<'a> Format<'a> {
    pub fn new(text: &'a [u8], manifest: &Manifest) -> Self {
        Self { text, offset: 0, utf8: manifest.strings == Strings::Utf8, dialect: manifest.dialect }
    }

    /// Appends the literal text up to the next field, wrapping around at the end, then `value`.
    pub fn append(&mut self, out: &mut Vec<u8>, value: Value) -> Result<()> {
        let is_at_start = self.offset == 0;
        let field = self.next_field(out).or_else(|| {
            self.offset = 0;
            (!is_at_start).then(|| self.next_field(out))?
        });
        match (field, value) {
            (Some(Field::Text(None)), Value::Text(text)) => out.extend(text),
            (Some(Field::Text(Some(width))), Value::Text(text)) => {
                let shown = split_columns(text, width, self.utf8).0;
                out.extend(shown);
                out.extend(repeat_n(b' ', width - count_columns(shown, self.utf8)));
            }
            (Some(Field::Number(field)), Value::Number(number)) => {
                field.append(out, number, self.dialect)?
            }
            (Some(Field::Text(_)), Value::Number(_)) => {
                return Err(BasicError::TYPE_MISMATCH.because("the USING field is for a string"));
            }
            (Some(Field::Number(_)), Value::Text(_)) => {
                return Err(BasicError::TYPE_MISMATCH.because("the USING field is for a number"));
            }
            (None, _) => {
                return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("the format has no field"));
            }
        }
        Ok(())
    }

    /// Appends the literal text that follows the last value.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.next_field(out);
    }

    fn next_field(&mut self, literal: &mut Vec<u8>) -> Option<Field> {
        loop {
            let (field, length) = match self.text.get(self.offset..)? {
                [] => return None,
                [b'&', ..] => (Some(Field::Text(None)), 1),
                [b'!', ..] => (Some(Field::Text(Some(1))), 1),
                [b'_', escaped, ..] => {
                    literal.push(*escaped);
                    (None, 2)
                }
                rest @ [delimiter, ..]
                    if *delimiter == self.dialect.config().print.string_field_delimiter
                        && let Some(width) = get_string_field_width(rest) =>
                {
                    (Some(Field::Text(Some(width))), width)
                }
                rest @ [b'#' | b'.' | b'+' | b'*' | b'$', ..]
                    if let Some(field) = NumberField::parse(rest) =>
                {
                    let width = field.width;
                    (Some(Field::Number(field)), width)
                }
                [byte, ..] => {
                    literal.push(*byte);
                    (None, 1)
                }
            };
            self.offset += length;
            if field.is_some() {
                return field;
            }
        }
    }
}

/// The width of a `\  \` field, which the Color Computer writes as `%  %`.
fn get_string_field_width(text: &[u8]) -> Option<usize> {
    let (delimiter, inside) = text.split_first()?;
    let blanks = inside.iter().position(|&byte| byte != b' ')?;
    (inside[blanks] == *delimiter).then_some(blanks + 2)
}

impl NumberField {
    /// `[+] [** | $$ | **$] {# | ,} [. {#}] [^^^^[^]] [+ | -]`
    fn parse(text: &[u8]) -> Option<Self> {
        let mut rest = text;
        let mut eat =
            |delimiter: &[u8]| rest.strip_prefix(delimiter).map(|tail| rest = tail).is_some();
        let mut field = Self::default();
        if eat(b"+") {
            field.sign = Sign::AlwaysBefore;
        }
        field.stars = eat(b"**");
        field.dollar = eat(if field.stars { b"$" } else { b"$$" });
        field.integer_digits = if field.stars { 2 } else { field.dollar.into() };
        loop {
            if field.integer_digits > 0 && eat(b",") {
                field.commas = true;
            } else if !eat(b"#") {
                break;
            }
            field.integer_digits += 1;
        }
        field.fraction_digits = eat(b".").then(|| (0..).take_while(|_| eat(b"#")).count() as i32);
        if field.integer_digits + field.fraction_digits.unwrap_or(0) == 0 {
            return None;
        }
        field.exponent_digits = eat(b"^^^^").then(|| 2 + usize::from(eat(b"^")));
        if field.sign == Sign::MinusBefore && eat(b"+") {
            field.sign = Sign::AlwaysAfter;
        } else if field.sign == Sign::MinusBefore && eat(b"-") {
            field.sign = Sign::MinusAfter;
        }
        field.width = text.len() - rest.len();
        Some(field)
    }

    /// A number wider than the field is printed in full, after a percent sign.
    fn append(&self, out: &mut Vec<u8>, number: Number, dialect: Dialect) -> Result<()> {
        if self.integer_digits + self.fraction_digits.unwrap_or(0) > MAX_DIGITS {
            let reason = format_args!("a USING field holds at most {MAX_DIGITS} digits");
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
        if !number.as_double().is_finite() {
            return Err(BasicError::OVERFLOW);
        }
        let start = out.len();
        let (sign_before, sign_after) = self.get_signs(number.as_double() < 0.0);
        out.extend(sign_before.into_iter().chain(self.dollar.then_some(b'$')));
        let digits_start = out.len();
        match self.exponent_digits {
            Some(count) => self.append_scaled(out, number, count, dialect),
            None => self.append_fixed(out, number.all_digits(dialect)),
        }
        let is_below_one = out.get(digits_start).is_none_or(|&first| first == b'.');
        out.extend(sign_after);
        if is_below_one && self.integer_digits > 0 && out.len() - start < self.width {
            out.insert(digits_start, b'0');
        }
        let fill = if self.stars { b'*' } else { b' ' };
        let end = out.len();
        let (fill, count) =
            self.width.checked_sub(end - start).map_or((b'%', 1), |padding| (fill, padding));
        out.resize(end + count, fill);
        out.copy_within(start..end, start + count);
        out[start..start + count].fill(fill);
        Ok(())
    }

    fn get_signs(&self, negative: bool) -> (Option<u8>, Option<u8>) {
        let sign = |positive| Some(if negative { b'-' } else { positive });
        match self.sign {
            Sign::MinusBefore => (negative.then_some(b'-'), None),
            Sign::AlwaysBefore => (sign(b'+'), None),
            Sign::MinusAfter => (None, sign(b' ')),
            Sign::AlwaysAfter => (None, sign(b'+')),
        }
    }

    fn append_fixed(&self, out: &mut Vec<u8>, digits: Digits) {
        let significant = digits.point + self.fraction_digits.unwrap_or(0);
        let digits = digits.rounded(significant);
        for left in (0..digits.point).rev() {
            out.push(digits.at(digits.point - 1 - left));
            out.extend((self.commas && left > 0 && left % 3 == 0).then_some(b','));
        }
        self.append_fraction(out, &digits, digits.point);
    }

    /// The digits start at the left of the field, except for one position reserved for a sign.
    fn append_scaled(
        &self,
        out: &mut Vec<u8>,
        number: Number,
        exponent_digits: usize,
        dialect: Dialect,
    ) {
        let fraction_digits = self.fraction_digits.unwrap_or(0);
        let min_digits =
            if fraction_digits == 0 { dialect.config().print.min_mantissa_digits } else { 0 };
        let integer_count =
            (self.integer_digits - i32::from(self.sign == Sign::MinusBefore)).max(min_digits);
        let digits = number.all_digits(dialect).rounded((integer_count + fraction_digits).max(1));
        let (integer_count, exponent) = if digits.is_zero() {
            (integer_count.min(1), 0)
        } else {
            (integer_count, digits.point - integer_count)
        };
        out.extend((0..integer_count).map(|index| digits.at(index)));
        self.append_fraction(out, &digits, integer_count);
        out.extend([number.exponent_letter(), if exponent < 0 { b'-' } else { b'+' }]);
        let mut buffer = itoa::Buffer::new();
        let exponent = buffer.format(exponent.unsigned_abs());
        out.extend(repeat_n(b'0', exponent_digits.saturating_sub(exponent.len())));
        out.extend(exponent.bytes());
    }

    fn append_fraction(&self, out: &mut Vec<u8>, digits: &Digits, first: i32) {
        if let Some(fraction_digits) = self.fraction_digits {
            out.push(b'.');
            out.extend((first..first + fraction_digits).map(|index| digits.at(index)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_values(format: &str, values: &[Value]) -> Result<String> {
        let (mut format, mut out) = (Format::new(format.as_bytes(), &Manifest::default()), vec![]);
        values.iter().try_for_each(|&value| format.append(&mut out, value))?;
        format.finish(&mut out);
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn numbers_fill_their_fields() {
        for (format, value, expected) in [
            // Microsoft's article Q28164 gives these: a SINGLE is rounded as it is stored.
            ("#.##", 0.245, "0.25"),
            ("#.##", 0.255, "0.25"),
            ("#.##", 0.285, "0.28"),
            ("#.#########", 1.0 / 3.0, "0.333333343"),
            ("##.##", -0.75, "-0.75"),
            ("#.##", -0.75, "-.75"),
            ("#.##", 0.004, "0.00"),
            ("#.##", 0.006, "0.01"),
            ("#.####", 0.000_001, "0.0000"),
            ("###", 0.4, "  0"),
            ("##.", 9.5, "10."),
            (".##", 0.999, "%1.00"),
            ("##", -15.0, "%-15"),
            ("+## ", 7.0, " +7 "),
            ("##.#-", 7.3, " 7.3 "),
            ("##+", -7.0, " 7-"),
            ("$$#,###.##", -1234.5, "-$1,234.50"),
            ("**$##.##", 2.34, "***$2.34"),
            ("$#. _#", 5.0, "$5. #"),
            ("##,###.", 1e6, "%1,000,000."),
            ("##.##^^^^", 999.9, " 1.00E+03"),
            ("##.##^^^^", 0.0, " 0.00E+00"),
            ("#.###^^^^", 1.1, "0.110E+01"),
            ("+.##^^^^^", 0.00123, "+.12E-002"),
            ("#^^^^", 2.0, "2E+00"),
            ("#", -0.4, "-"),
            ("#^^^", 1.0, "1^^^"),
        ] {
            let shown = format_values(format, &[Value::Number(Number::Single(value))]);
            assert_eq!(shown.as_deref(), Ok(expected), "{format}");
        }
    }

    #[test]
    fn a_format_repeats_and_stops_at_a_field_with_no_value() {
        let values = ["één", "twee", "drie"].map(|text| Value::Text(text.as_bytes()));
        assert_eq!(format_values("<\\  \\|!> \\x ", &values).unwrap(), "<één |t> \\x <drie|");
    }

    #[test]
    fn a_value_needs_a_field_of_its_own_kind() {
        let number = |format| format_values(format, &[Value::Text(b"x")]).unwrap_err().number;
        assert_eq!([number("##"), number("none"), number("")], [13, 5, 5]);
    }
}
