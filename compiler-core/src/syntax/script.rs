//! The variables that the strings of an interpreter's DRAW and PLAY name.

use qbide_abi::layout::SHORT_STRING_LENGTH;
use qbide_abi::macro_language::scan_name;

use super::{TokenKind, lex};
use crate::dialect::Dialect;

/// No string is longer, so no name with its subscripts is.
const LONGEST_REFERENCE: usize = SHORT_STRING_LENGTH;

/// A name in capitals as the runtime will ask for it, and whether it has subscripts.
pub type Mention = (Vec<u8>, bool);

/// What any string or DATA item of a program mentions, since any of them may become a script.
pub fn all_mentions(text: &str, dialect: Dialect) -> impl Iterator<Item = Mention> {
    let literals =
        lex(text, dialect).filter(|it| matches!(it.kind, TokenKind::String | TokenKind::Data));
    literals.flat_map(|token| mentions(text[token.range()].as_bytes()))
}

/// The names in each `Xname;` and `=name;`, with those of their subscripts.
pub fn mentions(script: &[u8]) -> Vec<Mention> {
    let (script, mut found) = (script.to_ascii_uppercase(), Vec::new());
    for command in script.split_inclusive(|&byte| byte == b';').filter(|it| it.ends_with(b";")) {
        let ends_name = |byte: &u8| !byte.is_ascii_alphanumeric() && !b".$%!#()[], ".contains(byte);
        let command = &command[..command.len() - 1];
        let start = command.iter().rposition(ends_name).unwrap_or(0);
        let tail = &command[start.max(command.len().saturating_sub(LONGEST_REFERENCE))..];
        let Some(first) = tail.iter().position(|byte| b"X=".contains(byte)) else { continue };
        for at in (first..tail.len()).filter(|&at| b"X=([,".contains(&tail[at])) {
            let rest = tail[at + 1..].trim_ascii_start();
            let name = scan_name(rest);
            let after = rest[name.len()..].trim_ascii_start().first();
            if name.first().is_some_and(u8::is_ascii_alphabetic) {
                found.push((name.into(), matches!(after, Some(b'(' | b'['))));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_mentions_what_follows_an_x_or_an_equals_sign() {
        let shown = |(name, is_array): Mention| {
            format!("{}{}", name.escape_ascii(), if is_array { "()" } else { "" })
        };
        let found =
            mentions(b"bm10,20 xshape$(i, j%); M+=dx;,=y(2); u5; total; x").into_iter().map(shown);
        assert_eq!(found.collect::<Vec<_>>(), ["SHAPE$()", "I", "J%", "DX", "Y()"]);
    }
}
