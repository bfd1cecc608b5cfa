//! Text to a tokenized file, as GW-BASIC's LOAD and SAVE would make it.
//!
//! Like them it checks no syntax, sorts the lines, and lets a line replace an earlier one with the
//! same number. Unlike them it never cuts or changes what does not fit: that is an error.

use std::collections::BTreeMap;
use std::fmt;

use qbide_abi::mbf;
use qbide_abi::numeral;

use super::{CONTROL_Z, TOKENIZED, scan, tokens};
use crate::source::binary::reader::Reader;
use crate::source::{LAST_LINE, has_double_digits};

const MAX_LINE_LENGTH: usize = 255;
/// Where GW-BASIC 3.23 keeps the first line.
const FIRST_ADDRESS: usize = 0x126E;
/// After these, numbers are line numbers, which RENUM mends.
const BEFORE_LINE_NUMBERS: &str =
    "AUTO DELETE EDIT ELSE ERL GOSUB GOTO LIST LLIST RENUM RESTORE RESUME RETURN RUN THEN";

/// Text that a tokenized file cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Untokenizable {
    /// The physical line, from 1.
    pub line: u32,
    fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    Unnumbered,
    LineNumber,
    LongLine,
    Overflow,
    Character,
    LongProgram,
}

impl fmt::Display for Untokenizable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.fault {
            Fault::Unnumbered => "this line has no number, and GW-BASIC needs one on every line",
            Fault::LineNumber => "GW-BASIC's line numbers end at 65529",
            Fault::LongLine => "this line is longer than the 255 characters that GW-BASIC allows",
            Fault::Overflow => "a number on this line is too large for GW-BASIC",
            Fault::Character => "a character on this line would be taken for a token",
            Fault::LongProgram => "the program is too large for GW-BASIC's 64 KB from this line on",
        })
    }
}

impl std::error::Error for Untokenizable {}

/// Tokenizes text in a DOS code page, whose lines end in a line feed.
pub fn tokenize(text: &[u8]) -> Result<Vec<u8>, Untokenizable> {
    let mut lines = BTreeMap::new();
    for (text, line) in text.split(|&byte| byte == b'\n').zip(1..) {
        if !text.trim_ascii().is_empty() {
            let (number, tokens) = numbered(text).map_err(|fault| Untokenizable { line, fault })?;
            lines.insert(number, (line, tokens));
        }
    }
    // A number alone deletes its line.
    lines.retain(|_, (_, tokens)| !tokens.trim_ascii().is_empty());
    let mut file = vec![TOKENIZED];
    for (number, (line, tokens)) in lines {
        let next = u16::try_from(FIRST_ADDRESS + file.len() + 4 + tokens.len());
        let next = next.map_err(|_| Untokenizable { line, fault: Fault::LongProgram })?;
        file.extend([&next.to_le_bytes()[..], &number.to_le_bytes(), &tokens, &[0]].concat());
    }
    file.extend([0, 0, CONTROL_Z]);
    Ok(file)
}

fn numbered(text: &[u8]) -> Result<(u16, Vec<u8>), Fault> {
    let rest = Reader(text.trim_ascii_start());
    let mut line = Line { rest, tokens: Vec::new(), digits: Digits::Constant };
    let number = line.line_number()?;
    if text.len() > MAX_LINE_LENGTH {
        return Err(Fault::LongLine);
    }
    if number != 0 {
        line.rest.eat(b" ");
    }
    while let Some(next) = line.rest.peek() {
        line.piece(next)?;
    }
    Ok((number, line.tokens))
}

/// What digits would mean at this point of a line.
#[derive(Clone, Copy, PartialEq)]
enum Digits {
    Constant,
    LineNumber,
    /// After a name they stay as typed, which is how OPTION BASE 1 is stored.
    Plain,
}

struct Line<'a> {
    rest: Reader<'a>,
    tokens: Vec<u8>,
    digits: Digits,
}

impl Line<'_> {
    fn piece(&mut self, next: u8) -> Result<(), Fault> {
        match (next, self.digits) {
            (b'"', _) => self.tokens.extend(scan::quoted(&mut self.rest)),
            (b'&', _) => self.radix_constant()?,
            (b'0'..=b'9', Digits::LineNumber) => {
                let number = self.line_number()?;
                self.push(tokens::LINE_NUMBER, &number.to_le_bytes());
            }
            (b'0'..=b'9' | b'.', Digits::Constant) => self.decimal_constant()?,
            (b'A'..=b'Z' | b'a'..=b'z', _) => self.word(),
            (b'\t' | b' '..=b'~', _) => self.symbol(next),
            _ => return Err(Fault::Character),
        }
        Ok(())
    }

    fn symbol(&mut self, symbol: u8) {
        self.rest.byte();
        match symbol {
            b'?' => return self.reserved(b"PRINT"),
            b'\'' => return self.reserved(b"'"),
            _ => self.tokens.push(tokens::token(&[symbol]).map_or(symbol, |token| token as u8)),
        }
        self.digits = match (symbol, self.digits) {
            (b' ' | b'\t', digits) => digits,
            (b'0'..=b'9' | b'.' | b'$' | b'%' | b'!', _) => Digits::Plain,
            (b':', _) | (_, Digits::Plain) => Digits::Constant,
            (_, digits) => digits,
        };
    }

    fn word(&mut self) {
        // These are reserved even when more letters follow.
        if let Some(word) = [&b"FN"[..], b"USR"].into_iter().find(|word| self.rest.eat(word)) {
            return self.reserved(word);
        }
        let mut name = scan::name(&mut self.rest).to_ascii_uppercase();
        let mut after = self.rest;
        let more = match &name[..] {
            b"GO" => {
                after.take_while(|byte| byte == b' ');
                scan::name(&mut after)
            }
            _ => after.take(1).unwrap_or_default(),
        };
        // GO TO and GO SUB, and the words that end in `$` or `(`.
        let longer = [&name[..], more].concat().to_ascii_uppercase();
        if tokens::token(&longer).is_some() {
            (name, self.rest) = (longer, after);
        }
        // A variable cannot begin a statement that assigns nothing.
        let statement = self.rest.0.split(|&byte| byte == b':').next().unwrap_or_default();
        let is_free =
            tokens::is_tandy_only(&name) && (statement.contains(&b'=') || !self.is_at_statement());
        if tokens::token(&name).is_some() && !is_free {
            return self.reserved(&name);
        }
        self.tokens.extend(name);
        self.digits = Digits::Plain;
    }

    fn is_at_statement(&self) -> bool {
        self.tokens.trim_ascii_end().last().is_none_or(|&last| {
            last == b':' || matches!(tokens::word(last.into()), Some("THEN" | "ELSE"))
        })
    }

    fn reserved(&mut self, word: &[u8]) {
        let stored: &[&[u8]] = match word {
            b"'" => &[b":", b"REM", word],
            b"ELSE" => &[b":", word],
            b"WHILE" => &[word, b"+"],
            _ => &[word],
        };
        for part in stored {
            match tokens::token(part) {
                Some(token) => {
                    self.tokens.extend(token.to_be_bytes().iter().filter(|&&byte| byte != 0))
                }
                None => self.tokens.extend(*part),
            }
        }
        match word {
            b"REM" | b"'" => self.tokens.extend(scan::remark(&mut self.rest)),
            b"DATA" => self.tokens.extend(scan::data(&mut self.rest)),
            _ => {}
        }
        let takes_lines = BEFORE_LINE_NUMBERS.split(' ').any(|one| one.as_bytes() == word);
        self.digits = if takes_lines { Digits::LineNumber } else { Digits::Constant };
    }

    fn line_number(&mut self) -> Result<u16, Fault> {
        let digits = self.rest.take_while(|byte| byte.is_ascii_digit());
        if digits.is_empty() {
            return Err(Fault::Unnumbered);
        }
        value_of(digits, 10)
            .filter(|&number| u32::from(number) <= LAST_LINE)
            .ok_or(Fault::LineNumber)
    }

    /// `&H digits | &[O] digits`
    fn radix_constant(&mut self) -> Result<(), Fault> {
        let (token, radix) =
            if self.rest.eat(b"&H") { (tokens::HEXADECIMAL, 16) } else { (tokens::OCTAL, 8) };
        if radix == 8 && !self.rest.eat(b"&O") {
            self.rest.byte();
        }
        let digits = self.rest.take_while(|byte| char::from(byte).is_digit(radix));
        self.push(token, &value_of(digits, radix).ok_or(Fault::Overflow)?.to_le_bytes());
        Ok(())
    }

    /// `digits [. digits] [(E | D) [sign] digits] [% | ! | #]`
    fn decimal_constant(&mut self) -> Result<(), Fault> {
        let start = self.rest.0;
        let digits = |rest: &mut Reader| rest.take_while(|byte| byte.is_ascii_digit()).len();
        let whole = digits(&mut self.rest);
        if self.rest.eat(b".") {
            digits(&mut self.rest);
        }
        let mantissa = &start[..start.len() - self.rest.0.len()];
        let mut after = self.rest;
        let letter = after.byte().map(|byte| byte.to_ascii_uppercase());
        let _signed = after.eat(b"+") || after.eat(b"-");
        let letter = letter.filter(|letter| b"ED".contains(letter) && digits(&mut after) > 0);
        if letter.is_some() {
            self.rest = after;
        }
        let text = &start[..start.len() - self.rest.0.len()];
        let suffix = b"%!#".iter().find(|&&suffix| self.rest.eat(&[suffix]));
        let value =
            numeral::parse_prefix(text, numeral::Syntax::Classic { integer_bits: 16 }).as_double();
        let is_double =
            letter == Some(b'D') || has_double_digits(&String::from_utf8_lossy(mantissa), true);
        match suffix {
            Some(b'%') if value.round() > f64::from(i16::MAX) => return Err(Fault::Overflow),
            Some(b'%') => self.integer(value.round() as u16),
            None if whole == text.len() && value <= f64::from(i16::MAX) => {
                self.integer(value as u16)
            }
            Some(b'#') => self.float::<8>(tokens::DOUBLE, value)?,
            None if is_double => self.float::<8>(tokens::DOUBLE, value)?,
            _ => self.float::<4>(tokens::SINGLE, (value as f32).into())?,
        }
        Ok(())
    }

    fn integer(&mut self, value: u16) {
        match u8::try_from(value) {
            Ok(small @ ..10) => self.push(tokens::ZERO + small, &[]),
            Ok(byte) => self.push(tokens::BYTE, &[byte]),
            Err(_) => self.push(tokens::INTEGER, &value.to_le_bytes()),
        }
    }

    fn float<const N: usize>(&mut self, token: u8, value: f64) -> Result<(), Fault> {
        self.push(token, &mbf::encode::<N>(value).map_err(|_| Fault::Overflow)?);
        Ok(())
    }

    fn push(&mut self, token: u8, value: &[u8]) {
        self.tokens.push(token);
        self.tokens.extend(value);
    }
}

fn value_of(digits: &[u8], radix: u32) -> Option<u16> {
    digits.iter().try_fold(0u16, |value, &digit| {
        let digit = char::from(digit).to_digit(radix)?;
        u16::try_from(u32::from(value) * radix + digit).ok()
    })
}
