//! A tokenized line, cut into pieces.

use qbide_abi::decimal::Number;
use qbide_abi::mbf;

use super::tokens;
use crate::source::binary::literal;
use crate::source::binary::reader::Reader;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'a> {
    /// A reserved word or an operator.
    Word(&'static str),
    /// A constant or a line number, as it lists.
    Number(String),
    /// A string, with its opening quote and the closing one if it has any.
    Quoted(&'a [u8]),
    /// What follows REM or DATA.
    Verbatim(&'a [u8]),
    /// Without its type suffix.
    Name(&'a [u8]),
    /// Punctuation or a blank.
    Char(u8),
    /// A byte that GW-BASIC never writes.
    Unknown,
}

/// The pieces up to the NUL that ends a line, or `None` if the bytes end first.
pub fn line<'a>(bytes: &mut Reader<'a>) -> Option<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    while !bytes.eat(&[0]) {
        match piece(bytes)? {
            // An apostrophe is stored as `:REM'`, ELSE as `:ELSE` and WHILE as `WHILE+`.
            Piece::Word("REM") if pieces.last() == Some(&Piece::Char(b':')) && eat(bytes, "'") => {
                pieces.pop();
                pieces.extend([Piece::Word("'"), Piece::Verbatim(remark(bytes))]);
            }
            word @ Piece::Word("REM" | "'") => {
                pieces.extend([word, Piece::Verbatim(remark(bytes))])
            }
            word @ Piece::Word("DATA") => pieces.extend([word, Piece::Verbatim(data(bytes))]),
            word @ Piece::Word("ELSE") => {
                pieces.pop_if(|last| *last == Piece::Char(b':'));
                pieces.push(word);
            }
            word @ Piece::Word("WHILE") => {
                eat(bytes, "+");
                pieces.push(word);
            }
            other => pieces.push(other),
        }
    }
    Some(pieces)
}

/// Moves past the one-byte token of `word`, if it comes next.
fn eat(bytes: &mut Reader, word: &str) -> bool {
    bytes.peek().and_then(|byte| tokens::word(byte.into())) == Some(word) && bytes.byte().is_some()
}

fn piece<'a>(bytes: &mut Reader<'a>) -> Option<Piece<'a>> {
    let word = |token| tokens::word(token).map_or(Piece::Unknown, Piece::Word);
    match bytes.peek()? {
        b'"' => return Some(Piece::Quoted(quoted(bytes))),
        b'A'..=b'Z' | b'a'..=b'z' => return Some(Piece::Name(name(bytes))),
        _ => {}
    }
    Some(Piece::Number(match bytes.byte()? {
        tokens::OCTAL => format!("&O{:o}", bytes.word()?),
        tokens::HEXADECIMAL => format!("&H{:X}", bytes.word()?),
        tokens::LINE_NUMBER => bytes.word()?.to_string(),
        tokens::BYTE => bytes.byte()?.to_string(),
        small @ tokens::ZERO..=tokens::TEN => (small - tokens::ZERO).to_string(),
        tokens::INTEGER => bytes.word()?.cast_signed().to_string(),
        tokens::SINGLE => literal::listed(Number::Single(mbf::decode::<4>(bytes.array()?) as f32)),
        tokens::DOUBLE => literal::listed(Number::Double(mbf::decode::<8>(bytes.array()?))),
        // The tokens start at 81.
        plain @ (b'\t' | b'\n' | b' '..=0x80) => return Some(Piece::Char(plain)),
        prefix if tokens::is_prefix(prefix) && bytes.peek()? != 0 => {
            return Some(word(u16::from_be_bytes([prefix, bytes.byte()?])));
        }
        token => return Some(word(token.into())),
    }))
}

// Text holds these just as a tokenized line does.

pub fn name<'a>(bytes: &mut Reader<'a>) -> &'a [u8] {
    bytes.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
}

pub fn quoted<'a>(bytes: &mut Reader<'a>) -> &'a [u8] {
    let mut quotes = 0;
    bytes.take_while(|byte| {
        let is_inside = quotes < 2 && byte != 0;
        quotes += usize::from(byte == b'"');
        is_inside
    })
}

pub fn remark<'a>(bytes: &mut Reader<'a>) -> &'a [u8] {
    bytes.take_while(|byte| byte != 0)
}

pub fn data<'a>(bytes: &mut Reader<'a>) -> &'a [u8] {
    let mut is_quoted = false;
    bytes.take_while(|byte| {
        is_quoted ^= byte == b'"';
        byte != 0 && (is_quoted || byte != b':')
    })
}
