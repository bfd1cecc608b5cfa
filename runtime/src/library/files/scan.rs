//! The scanner for lines and fields in a text file, where a line ends at CR, LF or both.
//!
//! A token that lies within the buffer is converted in place. Only one that crosses the buffer's
//! end is copied.

use std::io::BufRead;

use qbide_abi::decimal::Number;
use qbide_abi::{BasicError, Result, numeral};

use super::disk::Disk;
use super::scan_limited;
use crate::library::strings::text::trim_end;
use crate::value::{View, check_length, scratch};

pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub enum Source<'a> {
    Disk(&'a mut Disk),
    /// A record or an input line, and the offset of its first unread byte.
    Memory(&'a [u8], &'a mut usize),
}

/// The `TextSyntax` of one open file.
#[derive(Clone, Copy)]
pub enum Style {
    Delimited,
    /// As `Delimited`, and two quotes within quotes stand for one.
    Csv,
    /// With the byte that ends a line.
    LengthLimited(u8),
}

fn find_quote(text: &[u8]) -> Option<usize> {
    memchr::memchr(b'"', text)
}

/// Whether `start` has a UTF-16 byte order mark, or begins with eight ASCII characters in UTF-16.
fn is_utf16(start: &[u8]) -> bool {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let has_ascii_at = |index: usize| {
        let units = start.as_chunks::<2>().0.get(..8);
        units.is_some_and(|units| units.iter().all(|it| is_text(it[index]) && it[1 - index] == 0))
    };
    matches!(start, [0xFF, 0xFE, rest @ ..] | [0xFE, 0xFF, rest @ ..] if rest.contains(&0))
        || has_ascii_at(0)
        || has_ascii_at(1)
}

/// Parses a field that is not a plain numeral. Text with no digit is 0. Thousands separators are
/// taken only where the comma cannot be a decimal mark.
#[cold]
fn parse_formatted_number(text: &[u8], syntax: numeral::Syntax) -> Result<Number> {
    if !text.iter().any(u8::is_ascii_digit) {
        return Ok(Number::Integer(0));
    }
    let unsigned = text.trim_ascii().strip_prefix(b"-").unwrap_or(text.trim_ascii());
    let point = memchr::memchr(b'.', unsigned);
    let (integer_part, fraction) = unsigned.split_at(point.unwrap_or(unsigned.len()));
    let groups: Vec<_> = integer_part.split(|&byte| byte == b',').collect();
    let is_grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let is_ambiguous = groups.len() == 2 && point.is_none();
    let digits: Vec<_> = text.iter().copied().filter(|&byte| byte != b',').collect();
    // In a spreadsheet, a final % is no type suffix.
    let is_valid =
        is_grouped && !is_ambiguous && !fraction.contains(&b',') && !text.contains(&b'%');
    let number = numeral::parse_exact(&digits, syntax).filter(|_| is_valid);
    number.ok_or_else(|| get_number_error(text))
}

#[cold]
fn get_number_error(text: &[u8]) -> BasicError {
    let problem = match text.contains(&b',') {
        true => "has a comma, which may be a thousands separator or a decimal mark",
        false => "is not a plain number",
    };
    BasicError::TYPE_MISMATCH.because(format_args!(
        "the field \"{:.40}\" {problem}; save it in the form 1250.5, or read it into a string",
        String::from_utf8_lossy(text)
    ))
}

impl Source<'_> {
    /// The buffered unread bytes, which are empty only at the end.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Result<&[u8]> {
        match self {
            Self::Disk(disk) => Ok(disk.fill_buf()?),
            Self::Memory(bytes, offset) => Ok(&bytes[**offset..]),
        }
    }

    #[inline(always)]
    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.peek()?.is_empty())
    }

    /// EOF. An editor saves an empty file as a byte order mark alone.
    #[inline(always)]
    pub fn has_no_text(&mut self) -> Result<bool> {
        Ok(self.is_at_end()? || self.is_at_start() && self.peek()? == BYTE_ORDER_MARK)
    }

    #[inline(always)]
    fn is_at_start(&self) -> bool {
        matches!(self, Self::Disk(disk) if disk.position() == 0)
    }

    /// Whether exactly `count` bytes remain.
    pub(super) fn ends_after(&mut self, count: usize) -> Result<bool> {
        let Self::Disk(disk) = self else { return Ok(self.peek()?.len() == count) };
        let start = disk.position();
        disk.seek(start + count as u64)?;
        let is_drained = disk.fill_buf()?.is_empty();
        disk.seek(start)?;
        Ok(is_drained)
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, count: usize) {
        match self {
            Self::Disk(disk) => disk.consume(count),
            Self::Memory(_, offset) => **offset += count,
        }
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, expected: u8) -> Result<bool> {
        let found = self.peek()?.first() == Some(&expected);
        self.advance(found.into());
        Ok(found)
    }

    /// Returns the byte after the blanks, if there is one.
    #[inline(always)]
    fn skip_blanks(&mut self) -> Result<Option<u8>> {
        loop {
            match self.peek()?.first() {
                Some(b' ' | b'\t' | 0) => self.advance(1),
                other => return Ok(other.copied()),
            }
        }
    }

    #[inline(always)]
    fn skip_line_end(&mut self) -> Result<()> {
        self.eat(b'\r')?;
        self.eat(b'\n').map(drop)
    }

    /// Converts the text up to the index that `find` returns, or up to the end.
    #[inline]
    fn convert_until<T>(
        &mut self,
        find: impl Fn(&[u8]) -> Option<usize>,
        convert: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let unread = self.peek()?;
        let Some(end) = find(unread) else { return convert(&self.collect_until(&find)?) };
        let value = convert(&unread[..end]);
        self.advance(end);
        value
    }

    #[inline(never)]
    fn collect_until(&mut self, find: &dyn Fn(&[u8]) -> Option<usize>) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            let unread = self.peek()?;
            let part = &unread[..find(unread).unwrap_or(unread.len())];
            let count = part.len();
            if count == 0 {
                return Ok(text);
            }
            check_length(text.len() + count)?;
            text.try_reserve(count).map_err(|_| BasicError::OUT_OF_STRING_SPACE)?;
            text.extend_from_slice(part);
            self.advance(count);
        }
    }

    /// LINE INPUT #
    #[inline]
    pub fn read_line(&mut self, style: Style) -> Result<View> {
        self.skip_byte_order_mark()?;
        if self.is_at_end()? {
            return Err(BasicError::INPUT_PAST_END);
        }
        if let Style::LengthLimited(line_end) = style {
            return scratch().copy(&scan_limited::read_line(self, line_end)?);
        }
        let last_terminator = if let Style::Delimited = style { 0 } else { b'\n' };
        let mut line = self.convert_until(
            |text| memchr::memchr3(b'\r', b'\n', last_terminator, text),
            |line| scratch().copy(line),
        )?;
        if !self.eat(b'\r')? && self.peek()?.first() == Some(&0) {
            line = self.finish_line_without_nuls(line)?;
        }
        self.eat(b'\n')?;
        Ok(line)
    }

    /// QuickBASIC drops the NUL bytes of a line. `start` is the text before the first.
    #[cold]
    fn finish_line_without_nuls(&mut self, start: View) -> Result<View> {
        let mut line = start.to_vec();
        line.extend(self.collect_until(&|text| memchr::memchr2(b'\r', b'\n', text))?);
        line.retain(|&byte| byte != 0);
        self.eat(b'\r')?;
        scratch().copy(&line)
    }

    #[inline(always)]
    pub(super) fn skip_byte_order_mark(&mut self) -> Result<()> {
        if self.is_at_start() { self.check_encoding() } else { Ok(()) }
    }

    /// Skips a UTF-8 byte order mark, and rejects UTF-16, whose NUL bytes would cut every value.
    #[cold]
    fn check_encoding(&mut self) -> Result<()> {
        let start = self.peek()?;
        if is_utf16(start) {
            let reason = "the file is UTF-16 text; save it as UTF-8, or open it FOR BINARY";
            return Err(BasicError::BAD_FILE_MODE.because(reason));
        }
        let length = if start.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        self.advance(length);
        Ok(())
    }

    /// Converts one field, and skips the separator after it. A quoted field may hold commas and
    /// line ends. Otherwise `find_end` locates its end, and `convert` is passed `true`.
    #[inline]
    fn read_field<T>(
        &mut self,
        style: Style,
        find_end: impl Fn(&[u8]) -> Option<usize>,
        convert: impl Fn(&[u8], bool) -> Result<T>,
    ) -> Result<T> {
        self.skip_byte_order_mark()?;
        let value = if self.skip_blanks()?.ok_or(BasicError::INPUT_PAST_END)? == b'"' {
            self.advance(1);
            match style {
                Style::Csv => convert(&self.read_csv_quoted()?, false),
                Style::Delimited | Style::LengthLimited(_) => {
                    let value = self.convert_until(find_quote, |text| convert(text, false));
                    self.eat(b'"').and(value)
                }
            }
        } else {
            self.convert_until(find_end, |text| convert(text, true))
        };
        match self.skip_blanks()? {
            Some(b',') => self.advance(1),
            _ => self.skip_line_end()?,
        }
        value
    }

    /// The text after an opening quote, up to a quote that is not doubled.
    fn read_csv_quoted(&mut self) -> Result<Vec<u8>> {
        let mut text = self.collect_until(&find_quote)?;
        while self.eat(b'"')? && self.eat(b'"')? {
            text.push(b'"');
            text.extend(self.collect_until(&find_quote)?);
            check_length(text.len())?;
        }
        Ok(text)
    }

    /// INPUT # of a string.
    #[inline]
    pub fn read_string(&mut self, style: Style) -> Result<View> {
        if let Style::LengthLimited(line_end) = style {
            return scratch().copy(&scan_limited::read_field(self, line_end, false)?);
        }
        self.read_field(
            style,
            |text| memchr::memchr3(b',', b'\r', b'\n', text),
            |text, is_bare| scratch().copy(if is_bare { trim_end(text) } else { text }),
        )
    }

    /// INPUT # of a number, which a blank ends too. As in QuickBASIC, an unquoted field gives the
    /// number that it starts with, or 0. A quoted field, and any in `Style::Csv`, is never cut short.
    #[inline]
    pub fn read_number(&mut self, style: Style, syntax: numeral::Syntax) -> Result<Number> {
        if let Style::LengthLimited(line_end) = style {
            let text = scan_limited::read_field(self, line_end, true)?;
            // GW-BASIC has no quoted numbers, so a comma between quotes has split this field.
            if let [b'"', field @ .., last] = &*text
                && last.is_ascii_digit()
                && numeral::parse_exact(field, syntax).is_some()
            {
                return Err(get_number_error(&[&text[1..], b",..."].concat()));
            }
            return Ok(numeral::parse_prefix(&text, syntax));
        }
        self.read_field(
            style,
            |text| text.iter().position(|byte| matches!(byte, b' ' | b'\t' | b',' | b'\r' | b'\n')),
            |text, is_bare| match numeral::parse_with_terminator(text, syntax) {
                (number, None) => Ok(number),
                (number, _) if is_bare && matches!(style, Style::Delimited) => Ok(number),
                _ => parse_formatted_number(text, syntax),
            },
        )
    }

    /// INPUT$. Returns fewer than `count` bytes only at the end.
    #[inline]
    pub fn read_bytes(&mut self, count: usize) -> Result<View> {
        let (destination, mut filled) = (scratch().allocate(count)?, 0);
        while filled < count {
            let unread = self.peek()?;
            let part = unread.len().min(count - filled);
            if part == 0 {
                break;
            }
            destination[filled..filled + part].copy_from_slice(&unread[..part]);
            self.advance(part);
            filled += part;
        }
        Ok(&destination[..filled])
    }
}
