//! The scanner for `TextSyntax::LengthLimited`, which reads lines and fields as GW-BASIC does.
//!
//! A token is split at the maximum string length, and the rest is left for the next read. A line
//! ends at CR. An LF is part of the line, and escapes a CR after it, unless the file has no CR at
//! all: then LF is the terminator, `line_end`.

use arrayvec::ArrayVec;
use qbide_abi::layout::SHORT_STRING_LENGTH;
use qbide_abi::{BasicError, Result};

use super::scan::Source;

type Text = ArrayVec<u8, SHORT_STRING_LENGTH>;

/// The longest run of final empty lines that is skipped.
const MAX_TRAILING_LINES: usize = 16;

/// The line terminator of a file, detected from its first buffer.
pub fn detect_line_end(source: &mut Source) -> Result<u8> {
    Ok(if source.peek()?.contains(&b'\r') { b'\r' } else { b'\n' })
}

#[inline(always)]
fn read_byte(source: &mut Source) -> Result<Option<u8>> {
    Ok(source.peek()?.first().copied().inspect(|_| source.advance(1)))
}

/// Skips the LF of a CR LF. Line feeds at the end of a file were never lines to GW-BASIC.
#[inline]
fn finish_line(source: &mut Source, line_end: u8) -> Result<()> {
    if line_end == b'\r' {
        return source.eat(b'\n').map(drop);
    }
    let count =
        source.peek()?.iter().take_while(|&&byte| byte == b'\n').take(MAX_TRAILING_LINES).count();
    if count > 0 && source.ends_after(count)? {
        source.advance(count);
    }
    Ok(())
}

/// LINE INPUT #
pub fn read_line(source: &mut Source, line_end: u8) -> Result<Text> {
    let mut line = Text::new();
    while !line.is_full() {
        let unread = source.peek()?;
        let unread = &unread[..unread.len().min(line.remaining_capacity())];
        let part = &unread[..memchr::memchr(line_end, unread).unwrap_or(unread.len())];
        let (count, is_cut) = (part.len(), !unread.is_empty() && part.len() == unread.len());
        line.try_extend_from_slice(part).expect("the part was cut to fit");
        source.advance(count);
        if is_cut {
            continue;
        }
        if !source.eat(line_end)? || line.last() != Some(&b'\n') {
            finish_line(source, line_end)?;
            break;
        }
        line.push(line_end);
    }
    Ok(line)
}

/// INPUT # of one value, and the separator after it.
pub fn read_field(source: &mut Source, line_end: u8, is_number: bool) -> Result<Text> {
    source.skip_byte_order_mark()?;
    let mut skipped = b' ';
    while let Some(&byte @ (b' ' | 0 | b'\n')) =
        source.peek()?.first().filter(|&&it| it != line_end)
    {
        source.advance(1);
        skipped = byte;
        if byte == b'\n' && source.eat(b'\r')? {
            finish_line(source, line_end)?;
        }
    }
    if skipped == b' ' && source.is_at_end()? {
        return Err(BasicError::INPUT_PAST_END);
    }
    let is_quoted = skipped == b' ' && !is_number && source.eat(b'"')?;
    let mut text = Text::new();
    while !text.is_full() {
        match read_byte(source)? {
            None => break,
            Some(0) => {}
            Some(b'"') if is_quoted => return skip_separator(source, line_end).map(|()| text),
            Some(byte) if is_quoted => text.push(byte),
            Some(b' ') if is_number => return skip_separator(source, line_end).map(|()| text),
            Some(b',') => break,
            Some(byte) if byte == line_end => {
                finish_line(source, line_end)?;
                break;
            }
            Some(b'\n') => drop(source.eat(b'\r')?),
            Some(byte) => text.push(byte),
        }
    }
    while !is_quoted && text.last() == Some(&b' ') {
        text.pop();
    }
    Ok(text)
}

fn skip_separator(source: &mut Source, line_end: u8) -> Result<()> {
    while source.eat(b' ')? {}
    if !source.eat(b',')? && source.eat(line_end)? { finish_line(source, line_end) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(text: &str, read: impl Fn(&mut Source, u8) -> Result<Text>) -> Vec<String> {
        let mut offset = 0;
        let mut source = Source::Memory(text.as_bytes(), &mut offset);
        let line_end = detect_line_end(&mut source).unwrap();
        let mut tokens = Vec::new();
        while !source.is_at_end().unwrap() {
            tokens.push(String::from_utf8(read(&mut source, line_end).unwrap().to_vec()).unwrap());
        }
        tokens
    }

    #[test]
    fn a_line_feed_ends_a_line_only_in_a_file_with_no_carriage_return() {
        assert_eq!(read_all("a\nb\r\nc\n\rd\re", read_line), ["a\nb", "c\n\rd", "e"]);
        assert_eq!(read_all("a\n\nb\n", read_line), ["a", "", "b"]);
    }

    #[test]
    fn a_long_line_is_split_at_the_string_limit() {
        let lengths =
            read_all(&"x".repeat(600), read_line).iter().map(String::len).collect::<Vec<_>>();
        assert_eq!(lengths, [255, 255, 90]);
    }

    #[test]
    fn a_blank_ends_a_number_but_not_a_string() {
        let text = " 1 2 ,\" a,b\" \r\n";
        assert_eq!(read_all(text, |source, end| read_field(source, end, false)), ["1 2", " a,b"]);
        assert_eq!(
            read_all("1 2 ,3\r\n", |source, end| read_field(source, end, true)),
            ["1", "2", "3"]
        );
    }
}
