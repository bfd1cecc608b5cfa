//! Floating-point constants as source text, which must give back their type as well as their value.

use qbide_abi::decimal::Number;

/// Whether a number has more digits than a SINGLE, and so is a DOUBLE unless a suffix says
/// otherwise. The interpreters did not count the zeros that end a fraction.
pub fn has_double_digits(mantissa: &str, is_interpreted: bool) -> bool {
    const SINGLE_DIGITS: usize = 7;
    let is_trimmed = is_interpreted && mantissa.contains('.');
    let digits = if is_trimmed { mantissa.trim_end_matches('0') } else { mantissa };
    digits.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).count() > SINGLE_DIGITS
}

/// As the original lists it: 7 digits of a SINGLE and 16 of a DOUBLE. The 16th is left out where
/// it is only the noise of binary fractions, as in `7.000000000000001D-02`.
pub fn listed(number: Number) -> String {
    let shown: String = number.text().iter().map(|&byte| char::from(byte)).collect();
    let (shown, shortest) = (shown.trim_start(), shortest(number));
    let is_noisy = matches!(number, Number::Double(_)) && shortest.len() < shown.len();
    typed(number, if is_noisy { &shortest } else { shown })
}

/// As [`listed`], with more digits if those would read back as another value.
pub fn exact(number: Number) -> String {
    let listed = listed(number);
    let plain = listed.trim_end_matches(['!', '#']).replace('D', "E");
    let reads_back = match number {
        Number::Single(value) => plain.parse() == Ok(value),
        Number::Double(value) => plain.parse() == Ok(value),
        Number::Integer(_) | Number::Unsigned(_) => true,
    };
    if reads_back { listed } else { typed(number, &shortest(number)) }
}

/// The fewest digits that tell the number from its neighbours.
fn shortest(number: Number) -> String {
    let text = match number {
        Number::Single(value) => format!("{value:?}").replace('e', "E"),
        Number::Double(value) => format!("{value:?}").replace('e', "D"),
        Number::Integer(value) => value.to_string(),
        Number::Unsigned(value) => value.to_string(),
    };
    let text = text.strip_suffix(".0").unwrap_or(&text);
    let text = text.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(text);
    // A listing's exponent always has a sign.
    match text.find(['E', 'D']) {
        Some(at) if !text[at..].contains('-') => [&text[..=at], &text[at + 1..]].join("+"),
        _ => text.into(),
    }
}

/// Adds the suffix, unless the form of the digits already tells the type.
fn typed(number: Number, digits: &str) -> String {
    let suffix = match number {
        _ if digits.contains(['E', 'D']) => "",
        Number::Single(_) if !digits.contains('.') || has_double_digits(digits, false) => "!",
        Number::Double(_) => "#",
        _ => "",
    };
    [digits, suffix].concat()
}

#[cfg(test)]
mod tests {
    use super::Number::{Double, Single};
    use super::*;

    #[test]
    fn a_constant_keeps_its_type() {
        for (number, text) in [
            (Single(0.0), "0!"),
            (Single(32768.0), "32768!"),
            (Single(0.5), ".5"),
            (Single(1e10), "1E+10"),
            (Double(2.0), "2#"),
            (Double(0.07), ".07#"),
            (Double(1e20), "1D+20"),
        ] {
            assert_eq!([listed(number), exact(number)], [text; 2]);
        }
    }

    #[test]
    fn an_exact_constant_may_need_more_digits_than_a_listing() {
        let pi = Single(std::f32::consts::PI);
        assert_eq!([listed(pi), exact(pi)], ["3.141593", "3.1415927!"]);
        assert_eq!(exact(Double(0.1 + 0.2)), ".30000000000000004#");
        assert_eq!(exact(Single(f32::MAX)), "3.4028235E+38");
    }
}
