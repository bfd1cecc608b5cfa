//! Numeric literals. Without a suffix, a literal has the narrowest type that represents it.

use super::ExprBuilder;
use crate::hir::{Expr, ExprKind, NumType, Type};
use crate::sema::expr::fold;
use crate::sema::types::as_number;
use crate::source::has_double_digits;
use crate::syntax::ast::Scalar;

/// `text` is what follows the `&` of a literal.
fn parse_radix_digits(text: &str) -> Option<u64> {
    let (radix, digits) = match text.as_bytes().first().map(u8::to_ascii_uppercase) {
        Some(b'H') => (16, &text[1..]),
        Some(b'O') => (8, &text[1..]),
        Some(b'B') => (2, &text[1..]),
        _ => (8, text),
    };
    if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, radix).ok() }
}

impl ExprBuilder {
    /// The candidate types of an integer literal, narrowest first.
    fn integer_literal_types(&self, suffix: Option<Scalar>) -> impl Iterator<Item = Type> {
        let scalars = [Scalar::Integer, Scalar::Long].into_iter();
        let scalars = scalars.take(if self.config.is_interpreted() { 1 } else { 2 });
        let allowed = scalars.filter(move |&scalar| suffix.is_none_or(|suffix| suffix == scalar));
        allowed.map(|scalar| self.scalar_type(scalar))
    }

    pub fn parse_integer(&self, digits: &str, suffix: Option<Scalar>) -> Option<Expr> {
        let value = digits.parse().ok()?;
        let typed = |ty| Some(Expr { kind: fold::from_integer(value, ty).ok()?, ty });
        self.integer_literal_types(suffix).find_map(typed)
    }

    /// Parses a hexadecimal or octal literal. `&HFFFF` fills a 16-bit INTEGER, so it is -1.
    pub fn parse_bit_pattern(&self, digits: &str, suffix: Option<Scalar>) -> Option<Expr> {
        let bits = parse_radix_digits(digits)?;
        self.integer_literal_types(suffix).find_map(|ty| {
            let unused = u64::BITS
                - self.config.integer_bits
                    * if ty == self.scalar_type(Scalar::Integer) { 1 } else { 2 };
            let kind = ExprKind::Integer((bits << unused) as i64 >> unused);
            (bits.leading_zeros() >= unused).then_some(Expr { kind, ty })
        })
    }

    /// Parses a literal by QB64's rules, in which the value of a decimal one wraps to its suffix.
    pub fn parse_wrapping_literal(&self, digits: &str, suffix: Option<Scalar>) -> Option<Expr> {
        use NumType::{I16, I32, I64, U64};
        let ty = suffix.and_then(|suffix| as_number(self.literal_type(suffix)));
        let (ty, value) = match (digits.strip_prefix('&'), digits.parse::<u64>()) {
            (Some(digits), _) => {
                let bits = parse_radix_digits(digits)?;
                let holds = |ty: &NumType| bits.unbounded_shr(ty.bit_count()) == 0;
                (ty.or([I16, I32, I64].into_iter().find(holds)).filter(holds)?, bits as i64)
            }
            (None, Ok(value)) if ty.is_none_or(NumType::is_integer) => {
                let holds = |ty: &NumType| value >> (ty.bit_count() - 1) == 0;
                (ty.or([I16, I32, I64].into_iter().find(holds)).unwrap_or(U64), value as i64)
            }
            (None, _) => return self.parse_wide_float(digits, ty),
        };
        Some(Expr { kind: ExprKind::Integer(ty.wrap(value)), ty: Type::Num(ty) })
    }

    /// A SINGLE literal keeps the digits of a DOUBLE. Zeros at either end do not count as digits.
    fn parse_wide_float(&self, digits: &str, ty: Option<NumType>) -> Option<Expr> {
        let numeral = format!("0{}", digits.replace(['D', 'd', 'F', 'f'], "E"));
        let value = numeral.parse::<f64>().ok()?;
        // A _FLOAT of QB64 may be far larger than a DOUBLE.
        let is_float = ty == Some(NumType::Float) || digits.contains(['F', 'f']);
        let value = (value.is_finite() || is_float).then_some(value.min(f64::MAX))?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digit_count = match whole.trim_start_matches('0') {
            "" => fraction.trim_matches('0').len(),
            whole => whole.len() + fraction.trim_end_matches('0').len(),
        };
        let letter = digits.bytes().find(u8::is_ascii_alphabetic).map(|it| it.to_ascii_uppercase());
        let ty = ty.unwrap_or(match (letter, digit_count) {
            (Some(b'E'), _) | (None, ..=7) => NumType::WideF32,
            (Some(b'D'), _) | (None, ..=16) => NumType::F64,
            _ => NumType::Float,
        });
        let literal = Expr { kind: ExprKind::Float(value), ty: Type::Num(NumType::F64) };
        Some(self.convert(literal, Type::Num(ty)))
    }

    pub fn parse_float(&self, digits: &str, suffix: Option<Scalar>) -> Option<Expr> {
        let mantissa = digits.split(char::is_alphabetic).next().unwrap_or_default();
        let is_double = digits.contains(['D', 'd'])
            || has_double_digits(mantissa, self.config.is_interpreted());
        let numeral = format!("0{}", digits.replace(['D', 'd'], "E"));
        let single = numeral.parse::<f32>().ok().filter(|value| value.is_finite());
        let fits_single = !is_double && single.is_some();
        let scalar = suffix.unwrap_or(if fits_single { Scalar::Single } else { Scalar::Double });
        let value = if scalar == Scalar::Single { single?.into() } else { numeral.parse().ok()? };
        let ty = self.scalar_type(scalar);
        Some(Expr { kind: fold::from_float(value, ty).ok()?, ty })
    }
}
