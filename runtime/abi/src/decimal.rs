//! Numbers as PRINT and STR$ show them.
//!
//! A SINGLE shows 7 significant digits and a DOUBLE 16, rounded from the exact binary value with
//! halves going up. Shortest-digits libraries answer another question, and `core::fmt` is several
//! times slower than the one 128-bit multiplication that everyday magnitudes need.

use std::fmt::Write;

use arrayvec::{ArrayString, ArrayVec};

use crate::dialect::{Dialect, NumberFormat};

/// A sign or a blank, then the number. There is room for one more character.
pub type NumberText = ArrayVec<u8, 32>;

/// A value of any numeric type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    /// Only QB64 has these.
    Unsigned(u64),
    Single(f32),
    Double(f64),
}

/// A magnitude: `0.digits` times ten to the `point`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Digits {
    /// ASCII, with no zero at either end. Zero has none.
    digits: ArrayVec<u8, 20>,
    pub point: i32,
}

const SINGLE_DIGITS: i32 = 7;
const DOUBLE_DIGITS: i32 = 16;
/// The Color Computer writes a number in full from .01 up to so many digits.
const COCO_DIGITS: i32 = 9;
const POWERS_OF_FIVE: [u64; 28] = powers(5);
const POWERS_OF_TEN: [u64; 20] = powers(10);

const fn powers<const N: usize>(base: u64) -> [u64; N] {
    let (mut table, mut index) = ([1; N], 1);
    while index < N {
        table[index] = table[index - 1] * base;
        index += 1;
    }
    table
}

impl Number {
    #[inline]
    pub fn as_double(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    #[inline]
    fn precision(self) -> i32 {
        if matches!(self, Self::Single(_)) { SINGLE_DIGITS } else { DOUBLE_DIGITS }
    }

    pub fn exponent_letter(self) -> u8 {
        if matches!(self, Self::Double(_)) { b'D' } else { b'E' }
    }

    /// The digits that PRINT shows of a finite number.
    fn digits(self, dialect: Dialect) -> Digits {
        let format = dialect.config().number_format;
        match self {
            Self::Integer(value) => Digits::new(value.unsigned_abs(), 0),
            Self::Unsigned(value) => Digits::new(value, 0),
            _ if format == NumberFormat::Qb64 => {
                Digits::without_last_nine(self.as_double().abs(), self.precision())
            }
            Self::Single(value) if format == NumberFormat::GwBasic => {
                Digits::rounded_twice(value.abs())
            }
            Self::Double(value) if format != NumberFormat::QuickBasic => {
                Digits::as_written(value.abs())
            }
            _ => Digits::of_float(self.as_double().abs(), self.precision()),
        }
    }

    /// What PRINT USING rounds, of a finite number. QuickBASIC takes as many digits as a DOUBLE
    /// shows, even of a SINGLE, and QB64 enough to tell any two DOUBLEs apart.
    pub fn all_digits(self, dialect: Dialect) -> Digits {
        match self {
            Self::Single(_) | Self::Double(_)
                if dialect.config().number_format == NumberFormat::Qb64 =>
            {
                return Digits::of_float(self.as_double().abs(), DOUBLE_DIGITS + 1);
            }
            Self::Single(value) if dialect.config().number_format == NumberFormat::QuickBasic => {
                Self::Double(value.into())
            }
            _ => self,
        }
        .digits(dialect)
    }

    /// The magnitude, if it shows as a plain integer.
    #[inline]
    fn as_plain_integer(self) -> Option<u64> {
        match self {
            Self::Integer(value) => return Some(value.unsigned_abs()),
            Self::Unsigned(value) => return Some(value),
            Self::Single(_) | Self::Double(_) => {}
        }
        let (value, limit) = (self.as_double(), POWERS_OF_TEN[self.precision() as usize]);
        let whole = value as i64;
        Some(whole.unsigned_abs()).filter(|&magnitude| whole as f64 == value && magnitude < limit)
    }

    /// What STR$ gives in QuickBASIC.
    #[inline]
    pub fn text(self) -> NumberText {
        self.format_in(Dialect::Qb45)
    }

    #[inline]
    pub fn format_in(self, dialect: Dialect) -> NumberText {
        let mut text = NumberText::new();
        text.push(if self.as_double() < 0.0 { b'-' } else { b' ' });
        match self.as_plain_integer() {
            Some(whole) => append_integer(&mut text, whole),
            None => self.append_float(&mut text, dialect),
        }
        text
    }

    fn append_float(self, text: &mut NumberText, dialect: Dialect) {
        // Outside QB64, only CVS, CVD and GET can make these, out of bytes that were never a number.
        if !self.as_double().is_finite() {
            let names = match dialect.config().number_format {
                NumberFormat::Qb64 => ["inf", "nan"],
                _ => ["1.#INF", "1.#IND"],
            };
            return append(text, names[usize::from(self.as_double().is_nan())].as_bytes());
        }
        let digits = self.digits(dialect);
        let (count, point) = (digits.digits.len() as i32, digits.point);
        let is_scaled = match dialect.config().number_format {
            NumberFormat::ColorComputer => {
                !(-1..=self.precision().max(COCO_DIGITS)).contains(&point)
            }
            _ => point > self.precision() || count - point > self.precision(),
        };
        if is_scaled {
            digits.append_scaled(text, self.exponent_letter());
        } else {
            digits.append_fixed(text);
        }
    }
}

/// _TOSTR$: `value` with at most `precision` digits, as by `%G` in C, but with the exponent `letter`.
pub fn format_general(value: f64, precision: i32, letter: u8) -> NumberText {
    let mut text = NumberText::from_iter((value < 0.0).then_some(b'-'));
    if !value.is_finite() {
        append(&mut text, if value.is_nan() { b"NAN" } else { b"INF" });
        return text;
    }
    let digits = Digits::of_float_to_even(value.abs(), precision);
    if !(-3..=precision).contains(&digits.point) {
        digits.append_scaled(&mut text, letter);
    } else {
        text.extend((digits.point <= 0).then_some(b'0'));
        digits.append_fixed(&mut text);
    }
    text
}

#[inline]
fn append<const N: usize>(text: &mut ArrayVec<u8, N>, more: &[u8]) {
    text.try_extend_from_slice(more).expect("room for the longest number");
}

#[inline]
fn append_integer<const N: usize>(text: &mut ArrayVec<u8, N>, value: u64) {
    append(text, itoa::Buffer::new().format(value).as_bytes());
}

fn append_fraction(text: &mut NumberText, zeros: i32, digits: &[u8]) {
    if !digits.is_empty() {
        text.push(b'.');
        text.extend((0..zeros).map(|_| b'0'));
        append(text, digits);
    }
}

impl Digits {
    /// `value` times ten to the `exponent`.
    fn new(value: u64, exponent: i32) -> Self {
        if value == 0 {
            return Self::default();
        }
        let mut digits = ArrayVec::new();
        append_integer(&mut digits, value);
        let point = digits.len() as i32 + exponent;
        digits.truncate(digits.iter().rposition(|&digit| digit != b'0').map_or(0, |at| at + 1));
        Self { digits, point }
    }

    fn of_float(magnitude: f64, precision: i32) -> Self {
        if magnitude == 0.0 {
            return Self::default();
        }
        Self::by_multiplying(magnitude, precision)
            .unwrap_or_else(|| Self::by_formatting(magnitude, precision))
    }

    /// As [`Self::of_float`], but a half goes to the even digit, as in C.
    fn of_float_to_even(magnitude: f64, precision: i32) -> Self {
        let digits = Self::of_float(magnitude, precision);
        // A half has no more binary places than it has decimal ones, and has rounded up.
        let places = precision + 1 - digits.point;
        let is_odd = digits.at(precision - 1) % 2 == 1;
        if is_odd && (magnitude * 2_f64.powi(places.clamp(0, 64))).fract() == 0.0 {
            return Self::by_formatting_to_even(magnitude, precision);
        }
        digits
    }

    /// QB64 drops a sixteenth digit that is 9, unless it stands before the point.
    fn without_last_nine(magnitude: f64, precision: i32) -> Self {
        let digits = Self::of_float_to_even(magnitude, precision);
        let is_dropped = digits.at(DOUBLE_DIGITS - 1) == b'9' && digits.point != DOUBLE_DIGITS;
        if is_dropped { digits.rounded(DOUBLE_DIGITS - 1) } else { digits }
    }

    /// GW-BASIC scales a SINGLE to seven whole digits, and rounds that to a SINGLE before it
    /// rounds it to an integer. So a third shows as .3333334.
    fn rounded_twice(magnitude: f32) -> Self {
        let scale = SINGLE_DIGITS - Self::of_float(magnitude.into(), DOUBLE_DIGITS).point;
        let scaled = (f64::from(magnitude) * 10f64.powi(scale)).next_up() as f32;
        Self::new(scaled.round() as u64, -scale)
    }

    /// The interpreters' DOUBLE had three more bits, and so showed .07 as it was written.
    fn as_written(magnitude: f64) -> Self {
        let short = Self::of_float(magnitude, DOUBLE_DIGITS - 1);
        let exponent = short.point - short.digits.len() as i32;
        let is_exact = short.is_zero() || parse_scaled(&short.digits, exponent.into()) == magnitude;
        if is_exact { short } else { Self::of_float(magnitude, DOUBLE_DIGITS) }
    }

    /// Exact, for the magnitudes whose power of five fits a word.
    fn by_multiplying(magnitude: f64, precision: i32) -> Option<Self> {
        let bits = magnitude.to_bits();
        let (mantissa, exponent) = (bits & ((1 << 52) - 1) | 1 << 52, (bits >> 52) as i32 - 1023);
        // Twice the value times ten to the `scale`, rounded down.
        let doubled = |scale: i32| {
            let five = *POWERS_OF_FIVE.get(usize::try_from(scale).ok()?)?;
            let shift = u32::try_from(51 - exponent - scale).ok()?;
            Some(((u128::from(mantissa) * u128::from(five)) >> shift) as u64)
        };
        // 1233 / 4096 is log10(2), so this leaves `precision` digits or one more.
        let mut scale = precision - 1 - ((exponent * 1233) >> 12);
        let mut twice = doubled(scale)?;
        if twice >= 2 * POWERS_OF_TEN[precision as usize] {
            (twice, scale) = (twice / 10, scale - 1);
        }
        Some(Self::new(twice.div_ceil(2), -scale))
    }

    #[cold]
    fn by_formatting(magnitude: f64, precision: i32) -> Self {
        // `core::fmt` takes a half to the even digit. The next DOUBLE up never is one, and a
        // SINGLE is too coarse for the step to change any other result.
        let magnitude = if precision == SINGLE_DIGITS { magnitude.next_up() } else { magnitude };
        Self::by_formatting_to_even(magnitude, precision)
    }

    fn by_formatting_to_even(magnitude: f64, precision: i32) -> Self {
        let mut text = ArrayString::<32>::new();
        write!(text, "{magnitude:.*e}", precision as usize - 1).expect("room for 17 digits");
        let (digits, exponent) = text.split_once('e').expect("an exponent");
        let exponent: i32 = exponent.parse().expect("an integer");
        Self::new(value_of(digits.bytes().filter(u8::is_ascii_digit)), exponent + 1 - precision)
    }

    #[inline]
    fn append_scaled(&self, text: &mut NumberText, letter: u8) {
        let exponent = self.point - 1;
        text.push(self.digits[0]);
        append_fraction(text, 0, &self.digits[1..]);
        append(text, &[letter, if exponent >= 0 { b'+' } else { b'-' }]);
        text.extend((exponent.abs() < 10).then_some(b'0'));
        append_integer(text, exponent.unsigned_abs().into());
    }

    #[inline]
    fn append_fixed(&self, text: &mut NumberText) {
        let count = self.digits.len() as i32;
        let (whole, fraction) = self.digits.split_at(self.point.clamp(0, count) as usize);
        append(text, whole);
        text.extend((count..self.point).map(|_| b'0'));
        append_fraction(text, -self.point, fraction);
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The digit at `index` from the first, which is zero outside them.
    pub fn at(&self, index: i32) -> u8 {
        usize::try_from(index).ok().and_then(|at| self.digits.get(at)).map_or(b'0', |&digit| digit)
    }

    /// Keeps `count` significant digits.
    pub fn rounded(self, count: i32) -> Self {
        if count >= self.digits.len() as i32 {
            return self;
        }
        let kept = value_of((0..count).map(|index| self.at(index)));
        Self::new(kept + u64::from(self.at(count) >= b'5'), self.point - count)
    }
}

fn value_of(digits: impl Iterator<Item = u8>) -> u64 {
    digits.fold(0, |value, digit| value * 10 + u64::from(digit - b'0'))
}

/// The DOUBLE nearest to the digits in `text`, as an integer, times ten to the `exponent`.
pub(crate) fn parse_scaled(text: &[u8], exponent: i64) -> f64 {
    let mut plain = String::with_capacity(text.len() + 16);
    plain.extend(text.iter().copied().filter(u8::is_ascii_digit).map(char::from));
    plain.push('e');
    plain.push_str(itoa::Buffer::new().format(exponent));
    plain.parse().expect("digits and an exponent")
}

#[cfg(test)]
mod tests {
    use super::Number::{Double, Integer, Single};
    use super::*;

    #[test]
    fn a_number_is_fixed_while_its_digits_fit_and_scaled_beyond() {
        for (number, expected) in [
            (Integer(i64::MIN), "-9223372036854775808"),
            (Single(-0.0), " 0"),
            (Single(1.0 / 3.0), " .3333333"),
            (Single(9_999_999.0), " 9999999"),
            (Single(1e7), " 1E+07"),
            (Single(12_345_665.0), " 1.234567E+07"),
            (Single(1_048_576.5), " 1048577"),
            (Single(999.99994), " 999.9999"),
            (Single(0.99999994), " .9999999"),
            (Single(1e-7), " .0000001"),
            (Single(-3.7e-7), "-3.7E-07"),
            (Single(f32::MAX), " 3.402823E+38"),
            (Single(1e-45), " 1.401298E-45"),
            (Single(f32::NAN), " 1.#IND"),
            (Double(0.1f32.into()), " .1000000014901161"),
            (Double(0.07), " 7.000000000000001D-02"),
            (Double(99_999.999_999_999_999), " 100000"),
            (Double(1e16), " 1D+16"),
            (Double(f64::MIN), "-1.797693134862316D+308"),
            (Double(5e-324), " 4.940656458412465D-324"),
        ] {
            assert_eq!(str::from_utf8(&number.text()), Ok(expected));
        }
    }

    #[test]
    fn the_interpreters_have_ways_of_their_own() {
        for (dialect, number, expected) in [
            (Dialect::Gw, Single(1.0 / 3.0), " .3333334"),
            (Dialect::Gw, Single(0.99999994), " .9999999"),
            (Dialect::Gw, Single(crate::mbf::LARGEST), " 1.701412E+38"),
            (Dialect::Gw, Double(0.07), " .07"),
            (Dialect::Gw, Double(1.0 / 3.0), " .3333333333333333"),
            (Dialect::Coco, Single(0.01), " .01"),
            (Dialect::Coco, Single(0.005), " 5E-03"),
            (Dialect::Coco, Single(25e7), " 250000000"),
            (Dialect::Coco, Single(1e9), " 1E+09"),
        ] {
            assert_eq!(str::from_utf8(&number.format_in(dialect)), Ok(expected));
        }
    }

    #[test]
    fn the_quick_digits_are_those_of_the_standard_library() {
        let mut bits = 1u64;
        for _ in 0..20_000 {
            bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let double = f64::from_bits(bits >> 12 | (930 + (bits >> 20) % 130) << 52);
            for (value, precision) in [(double, 16), ((double as f32).into(), 7)] {
                let expected = Digits::by_formatting(value, precision);
                assert_eq!(Digits::of_float(value, precision), expected, "{value:e}");
            }
        }
    }
}
