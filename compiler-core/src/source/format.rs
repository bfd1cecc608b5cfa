//! The one place that decides which format a source file is in.
//!
//! Decoding keeps all that the text leaves out, so that text which was not edited encodes to the
//! bytes that it came from.

use std::fmt;
use std::str::FromStr;

use imara_diff::{Algorithm, Diff, InternedInput};
use qbide_abi::manifest::CodePage;

use super::binary::{self, Binary, Unlistable};

pub const MAX_BYTES: usize = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const CONTROL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Plain ASCII counts as this.
    #[default]
    Utf8,
    Dos(CodePage),
}

impl Encoding {
    pub const ALL: [Self; 6] = [
        Self::Utf8,
        Self::Dos(CodePage::Cp437),
        Self::Dos(CodePage::Cp850),
        Self::Dos(CodePage::Cp852),
        Self::Dos(CodePage::Cp866),
        Self::Dos(CodePage::Cp1252),
    ];

    /// As `basic.toml` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Dos(CodePage::Cp437) => "cp437",
            Self::Dos(CodePage::Cp850) => "cp850",
            Self::Dos(CodePage::Cp852) => "cp852",
            Self::Dos(CodePage::Cp866) => "cp866",
            Self::Dos(CodePage::Cp1252) => "cp1252",
        }
    }

    /// The bytes of some text, or the first character that has none.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let Self::Dos(page) = self else { return Ok(text.into()) };
        let lacks = |&c: &char| page.table().encode(c.encode_utf8(&mut [0; 4])).is_err();
        let encoded = page.table().encode(text).map(Into::into);
        encoded.map_err(|_| text.chars().find(lacks).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

impl FromStr for Encoding {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name)).ok_or(())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineEnd {
    #[default]
    Lf,
    CrLf,
    Cr,
}

impl LineEnd {
    fn bytes(self) -> &'static [u8] {
        match self {
            Self::Lf => b"\n",
            Self::CrLf => b"\r\n",
            Self::Cr => b"\r",
        }
    }
}

/// How text is stored. The default suits a new file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub encoding: Encoding,
    /// The commonest in the file, which new lines get.
    pub line_end: LineEnd,
    /// The form of a file that is not text. Only text is ever encoded, so ask before it replaces
    /// such a file.
    pub binary: Option<Binary>,
    byte_order_mark: bool,
    /// In a file that mixes them: each line with its end.
    mixed_ends: Vec<(String, LineEnd)>,
    /// Ctrl-Z and whatever follows it, or NUL padding.
    tail: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// Every line end is a line feed.
    pub text: String,
    pub format: Format,
}

/// Bytes that are not BASIC text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Binary(Unlistable),
    Utf16,
    NotUtf8,
    TooLarge,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Binary(why) => return why.fmt(f),
            Self::Utf16 => "this file is in UTF-16; save it as UTF-8",
            Self::NotUtf8 => "this file is marked or named as UTF-8, but is not valid UTF-8",
            Self::TooLarge => "this file is larger than the 64 MB that a source may be",
        })
    }
}

impl std::error::Error for Unreadable {}

/// A character that a file's encoding cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unencodable {
    pub character: char,
    /// From 1.
    pub line: u32,
    pub encoding: Encoding,
}

impl fmt::Display for Unencodable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { character, line, encoding } = self;
        write!(f, "{} has no {character:?}, which line {line} holds", encoding.name())
    }
}

impl std::error::Error for Unencodable {}

/// Reads a source file. Text is UTF-8 if it has a byte order mark; else it is what `named` says;
/// else it is UTF-8 if it is valid as that, and otherwise code page 437.
pub fn decode(bytes: &[u8], named: Option<Encoding>) -> Result<Document, Unreadable> {
    match bytes {
        _ if bytes.len() > MAX_BYTES => return Err(Unreadable::TooLarge),
        [0xFF, 0xFE, _, 0, _, 0, ..] | [0xFE, 0xFF, 0, _, 0, ..] => return Err(Unreadable::Utf16),
        _ => {}
    }
    if let Some(listed) = binary::list(bytes) {
        let (form, listing) = listed.map_err(Unreadable::Binary)?;
        return Ok(listed_document(form, &listing, named));
    }
    let unmarked = bytes.strip_prefix(BYTE_ORDER_MARK);
    let named = unmarked.map_or(named, |_| Some(Encoding::Utf8));
    let bytes = unmarked.unwrap_or(bytes);
    let (body, tail) = bytes.split_at(text_length(bytes));
    let dos = |page: CodePage| (Encoding::Dos(page), page.table().decode_lossy(body));
    let (encoding, text) = match (named, std::str::from_utf8(body)) {
        (Some(Encoding::Dos(page)), _) => dos(page),
        (_, Ok(text)) => (Encoding::Utf8, text.into()),
        (Some(Encoding::Utf8), Err(_)) => return Err(Unreadable::NotUtf8),
        (None, Err(_)) => dos(CodePage::Cp437),
    };
    let byte_order_mark = unmarked.is_some();
    let mut format = Format { encoding, byte_order_mark, tail: tail.into(), ..Format::default() };
    let text = format.take_line_ends(&text);
    Ok(Document { text, format })
}

/// The listing of a binary file is DOS text, whatever encoding the project's text files have.
fn listed_document(form: Binary, listing: &[u8], named: Option<Encoding>) -> Document {
    let page = if let Some(Encoding::Dos(page)) = named { page } else { CodePage::Cp437 };
    let (encoding, binary) = (Encoding::Dos(page), Some(form));
    let format = Format { encoding, line_end: LineEnd::CrLf, binary, ..Format::default() };
    Document { text: page.table().decode_lossy(listing).into(), format }
}

/// Where the text stops: at Ctrl-Z or at padding. Inside a string or a comment of a line that
/// ends properly, Ctrl-Z is only the arrow glyph.
fn text_length(bytes: &[u8]) -> usize {
    let mut line_end = 0;
    let mut end = bytes.len();
    for at in memchr::memchr_iter(CONTROL_Z, bytes) {
        if at < line_end {
            continue;
        }
        let start = memchr::memrchr2(b'\r', b'\n', &bytes[..at]).map_or(0, |end| end + 1);
        let before = &bytes[start..at];
        let is_glyph = before.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
            || before.contains(&b'\'')
            || before.windows(4).any(|word| word.eq_ignore_ascii_case(b"REM "));
        match memchr::memchr2(b'\r', b'\n', &bytes[at..]) {
            Some(length) if is_glyph => line_end = at + length,
            _ => {
                end = at;
                break;
            }
        }
    }
    bytes[..end].iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)
}

impl Format {
    /// Notes how the lines end, and gives the text with line feeds.
    fn take_line_ends(&mut self, mut text: &str) -> String {
        let mut plain = String::with_capacity(text.len());
        let mut lines = Vec::new();
        while let Some(at) = memchr::memchr2(b'\r', b'\n', text.as_bytes()) {
            let end = match text.as_bytes()[at..] {
                [b'\r', b'\n', ..] => LineEnd::CrLf,
                [b'\r', ..] => LineEnd::Cr,
                _ => LineEnd::Lf,
            };
            lines.push((&text[..at], end));
            plain.extend([&text[..at], "\n"]);
            text = &text[at + end.bytes().len()..];
        }
        let count = |end: &LineEnd| lines.iter().filter(|line| line.1 == *end).count();
        let ends = [LineEnd::Cr, LineEnd::CrLf, LineEnd::Lf];
        self.line_end = ends.into_iter().max_by_key(count).unwrap_or_default();
        if count(&self.line_end) < lines.len() {
            self.mixed_ends = lines.into_iter().map(|(line, end)| (line.into(), end)).collect();
        }
        plain + text
    }

    /// In a file that mixes ends, that of each line of its edited text. A line that was changed
    /// keeps the end of the one that it replaces.
    fn own_ends(&self, text: &str) -> Vec<LineEnd> {
        if self.mixed_ends.is_empty() {
            return Vec::new();
        }
        let mut lines = InternedInput::default();
        lines.update_before(self.mixed_ends.iter().map(|(line, _)| line.as_str()));
        lines.update_after(text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')));
        let (mut old, mut ends) = (self.mixed_ends.iter().map(|&(_, end)| end), Vec::new());
        for hunk in Diff::compute(Algorithm::Myers, &lines).hunks() {
            ends.extend(old.by_ref().take(hunk.after.start as usize - ends.len()));
            ends.extend(old.by_ref().take(hunk.before.len()));
            ends.resize(hunk.after.end as usize, self.line_end);
        }
        ends.extend(old);
        ends
    }

    /// The bytes to save for text whose lines end in a line feed.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Unencodable> {
        let mut bytes = Vec::with_capacity(text.len() + self.tail.len());
        if self.byte_order_mark && self.encoding == Encoding::Utf8 {
            bytes.extend(BYTE_ORDER_MARK);
        }
        let mut own_ends = self.own_ends(text).into_iter();
        let mut last_end = None;
        for (piece, number) in text.split_inclusive('\n').zip(1..) {
            let line = piece.strip_suffix('\n');
            let refuse =
                |character| Unencodable { character, line: number, encoding: self.encoding };
            bytes.extend(self.encoding.encode(line.unwrap_or(piece)).map_err(refuse)?);
            let Some(line) = line else { break };
            let mut end = own_ends.next().unwrap_or(self.line_end);
            // A bare LF straight after a bare CR would read back as one line end.
            if line.is_empty() && (last_end, end) == (Some(LineEnd::Cr), LineEnd::Lf) {
                end = LineEnd::CrLf;
            }
            bytes.extend(end.bytes());
            last_end = Some(end);
        }
        bytes.extend(&self.tail);
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(bytes: &[u8], text: &str) {
        let document = decode(bytes, None).unwrap();
        assert_eq!(document.text, text);
        assert_eq!(document.format.encode(text).unwrap(), bytes);
    }

    #[test]
    fn files_as_people_save_them_read_clean_and_write_back_unchanged() {
        check(b"", "");
        check(b"CLS\r\nEND\r\n\x1A", "CLS\nEND\n");
        check(b"CLS\rEND", "CLS\nEND");
        check(b"CLS\r\nCLS\nCLS\r\r\nEND\n", "CLS\nCLS\nCLS\n\nEND\n");
        check(b"\xEF\xBB\xBF? \"\xC3\xA9\"\n", "? \"é\"\n");
        check(b"? \"\xC9\xCD\"\r\n\x1Astale \xFF\r\n", "? \"╔═\"\n");
        check(b"END\x1Astale\n", "END");
        check(b"END\r\n\0\0\0", "END\n");
    }

    #[test]
    fn control_z_in_a_string_or_comment_is_a_glyph() {
        check(b"? \"\x1A\x1A\"\n' \x1A\nEND\n\x1A", "? \"\x1A\x1A\"\n' \x1A\nEND\n");
    }

    #[test]
    fn a_named_code_page_settles_bytes_that_are_also_utf8() {
        let named = Some(Encoding::Dos(CodePage::Cp437));
        assert_eq!(decode(b"'\xC4\xBF", named).unwrap().text, "'─┐");
    }

    #[test]
    fn an_edit_keeps_the_other_lines_ends() {
        let format = decode(b"a\r\nb\nc\r\n", None).unwrap().format;
        assert_eq!(format.encode("new\na\nb\nc\n").unwrap(), b"new\r\na\r\nb\nc\r\n");
        let format = decode(b"a\nb\r\na\rc\r\n", None).unwrap().format;
        assert_eq!(format.encode("edited\nb\na\nc\n").unwrap(), b"edited\nb\r\na\rc\r\n");
        assert_eq!(format.encode("b\na\n").unwrap(), b"b\r\na\r");
    }

    #[test]
    fn what_cannot_be_read_or_written_is_named() {
        assert_eq!(decode(b"\xFD\0\xB8", None), Err(Unreadable::Binary(Unlistable::MemoryImage)));
        assert_eq!(decode(b"\xFF\xFEC\0L\0S\0", None), Err(Unreadable::Utf16));
        let error = decode(b"'\xC9", None).unwrap().format.encode("CLS\n'ж").unwrap_err();
        assert_eq!(error.to_string(), "cp437 has no 'ж', which line 2 holds");
    }
}
