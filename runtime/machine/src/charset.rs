//! Converts between the bytes of a program's strings, screen glyphs and Unicode, for a code page or
//! for UTF-8.

use arrayvec::ArrayVec;
use qbide_abi::manifest::{CodePage, Strings};
use unicode_width::UnicodeWidthChar;
use yore::code_pages::{CP437, CP437G, CP850, CP852, CP866, CP1252};

/// One character of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    /// One of the code page's 256.
    Byte(u8),
    /// A character that the code page lacks.
    Other(char),
    /// The right half of a double-width character.
    Tail,
}

impl Glyph {
    /// The arrow that stands for Enter in a function key's text.
    pub const ENTER: u8 = 27;

    pub fn columns(self) -> usize {
        match self {
            Self::Byte(_) => 1,
            Self::Other(character) => character.width().unwrap_or(0),
            Self::Tail => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Charset {
    page: CodePage,
    strings: Strings,
}

impl Charset {
    pub fn new(page: CodePage, strings: Strings) -> Self {
        Self { page, strings }
    }

    pub fn with_utf8_strings(self) -> Self {
        Self { strings: Strings::Utf8, ..self }
    }

    pub fn is_utf8(self) -> bool {
        self.strings == Strings::Utf8
    }

    /// Whether pipes carry UTF-8 although strings hold the code page.
    pub fn translates_pipes(self) -> bool {
        self.strings == Strings::CodePage { translate_pipes: true }
    }

    /// Whether each byte is one glyph, is not a control character, and goes to a pipe untranslated.
    #[inline(always)]
    pub fn is_plain(self, text: &[u8]) -> bool {
        let is_raw = self.strings == Strings::CodePage { translate_pipes: false };
        let span = if is_raw { 0xFF } else { 0x7F } - b' ';
        match text {
            [byte] => byte.wrapping_sub(b' ') <= span,
            _ if text.len() >= 16 => all_within::<16>(text, span),
            _ if text.len() >= 4 => all_within::<4>(text, span),
            _ => all_within::<1>(text, span),
        }
    }

    /// The character that a terminal displays for `glyph`. It is never a control character.
    pub fn to_display_character(self, glyph: Glyph) -> char {
        match glyph {
            Glyph::Byte(0) | Glyph::Tail => ' ',
            Glyph::Byte(byte @ ..0x80) => CP437G.decode_byte(byte),
            Glyph::Byte(byte) => match self.decode(byte) {
                // A terminal gives the soft hyphen no width.
                '\u{AD}' => '-',
                // The five codes that code page 1252 leaves unassigned.
                character if character.is_control() => ' ',
                character => character,
            },
            Glyph::Other(character) if character.is_control() => char::REPLACEMENT_CHARACTER,
            Glyph::Other(character) => character,
        }
    }

    pub fn decode(self, byte: u8) -> char {
        match self.page {
            CodePage::Cp437 => CP437.decode_byte(byte),
            CodePage::Cp850 => CP850.decode_byte(byte),
            CodePage::Cp852 => CP852.decode_byte(byte),
            CodePage::Cp866 => CP866.decode_byte(byte),
            CodePage::Cp1252 => CP1252.decode_byte(byte),
        }
    }

    /// Decodes `glyphs`. Control characters are preserved.
    pub fn decode_glyphs(self, glyphs: impl Iterator<Item = Glyph>) -> String {
        let character = |glyph| match glyph {
            Glyph::Byte(byte) => Some(self.decode(byte)),
            Glyph::Other(character) => Some(character),
            Glyph::Tail => None,
        };
        glyphs.filter_map(character).collect()
    }

    pub fn encode(self, character: char) -> Option<u8> {
        match self.page {
            CodePage::Cp437 => CP437.encode_char(character),
            CodePage::Cp850 => CP850.encode_char(character),
            CodePage::Cp852 => CP852.encode_char(character),
            CodePage::Cp866 => CP866.encode_char(character),
            CodePage::Cp1252 => CP1252.encode_char(character),
        }
    }

    /// The bytes that a string holds for `character`; none if it cannot hold it.
    pub fn encode_character(self, character: char) -> ArrayVec<u8, 4> {
        if self.is_utf8() {
            character.encode_utf8(&mut [0; 4]).bytes().collect()
        } else {
            self.encode(character).into_iter().collect()
        }
    }

    /// Converts the host's UTF-8 to the encoding of the program's strings. An invalid byte is kept.
    pub fn encode_text(self, text: Vec<u8>) -> Vec<u8> {
        if self.is_utf8() || text.is_ascii() {
            return text;
        }
        let bytes = text.utf8_chunks().flat_map(|chunk| {
            let valid =
                chunk.valid().chars().map(|character| self.encode(character).unwrap_or(b'?'));
            valid.chain(chunk.invalid().iter().copied())
        });
        bytes.collect()
    }

    /// The glyphs of a string. In UTF-8, an invalid byte is its code-page glyph.
    pub fn glyphs(self, mut text: &[u8]) -> impl Iterator<Item = Glyph> {
        std::iter::from_fn(move || {
            let (glyph, length) = self.first_glyph(text)?;
            text = &text[length..];
            Some(glyph)
        })
    }

    /// The glyph that `text` begins with, and its length in bytes.
    #[inline]
    pub fn first_glyph(self, text: &[u8]) -> Option<(Glyph, usize)> {
        let &byte = text.first()?;
        if byte.is_ascii() || !self.is_utf8() {
            return Some((Glyph::Byte(byte), 1));
        }
        let valid = text[..text.len().min(4)].utf8_chunks().next()?.valid();
        Some(valid.chars().next().map_or((Glyph::Byte(byte), 1), |character| {
            let glyph = self.encode(character).map_or(Glyph::Other(character), Glyph::Byte);
            (glyph, character.len_utf8())
        }))
    }

    /// How many columns of the screen `text` takes.
    #[inline]
    pub fn count_columns(self, text: &[u8]) -> usize {
        if !self.is_utf8() || text.is_ascii() {
            return text.len();
        }
        self.glyphs(text).map(Glyph::columns).sum()
    }

    /// How many bytes at the end of `text` begin a character without completing it.
    #[inline]
    pub fn count_incomplete_bytes(self, text: &[u8]) -> usize {
        if !self.is_utf8() || text.last().is_none_or(u8::is_ascii) {
            return 0;
        }
        let is_incomplete = |&length: &usize| {
            let error = str::from_utf8(&text[text.len() - length..]).err();
            error.is_some_and(|error| error.error_len().is_none())
        };
        (1..=text.len().min(3)).find(is_incomplete).unwrap_or(0)
    }
}

/// Whether every byte is at most `span` above a space. The last chunk of `N` overlaps the others,
/// which avoids a scalar remainder loop.
#[inline(always)]
fn all_within<const N: usize>(text: &[u8], span: u8) -> bool {
    let is_within = |bytes: &[u8; N]| {
        bytes.iter().fold(true, |within, byte| within & (byte.wrapping_sub(b' ') <= span))
    };
    text.as_chunks().0.iter().all(is_within) && text.last_chunk().is_none_or(is_within)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOS: Strings = Strings::CodePage { translate_pipes: false };

    fn render_text(strings: Strings, text: &[u8]) -> String {
        let charset = Charset::new(CodePage::Cp437, strings);
        charset.glyphs(text).map(|glyph| charset.to_display_character(glyph)).collect()
    }

    #[test]
    fn a_code_page_program_shows_a_glyph_for_each_byte() {
        assert_eq!(render_text(DOS, b"\xDB\xC3\xA9\x01\x1B"), "█├⌐☺←");
    }

    #[test]
    fn utf8_is_kept_and_an_invalid_byte_is_its_glyph() {
        assert_eq!(render_text(Strings::Utf8, b"\xC3\xA9\xD0\xAF\xDB!"), "éЯ█!");
        assert_eq!(Charset::default().count_columns("é漢e\u{301}".as_bytes()), 4);
    }

    #[test]
    fn nothing_shows_as_a_control_character() {
        let every_byte: Vec<u8> = (0..=255).collect();
        assert!(!render_text(DOS, &every_byte).contains(char::is_control));
        let windows = Charset::new(CodePage::Cp1252, DOS);
        assert_eq!(
            [0x80, 0x81].map(|it| windows.to_display_character(Glyph::Byte(it))),
            ['€', ' ']
        );
        assert!(!render_text(Strings::Utf8, "\u{9B}\u{85}".as_bytes()).contains(char::is_control));
    }

    #[test]
    fn a_byte_that_is_not_plain_is_found_anywhere() {
        for (length, index) in
            (1..40).flat_map(|length| (0..length).map(move |index| (length, index)))
        {
            let mut text = vec![b'x'; length];
            assert!(Charset::default().is_plain(&text));
            text[index] = 0x80;
            assert!(!Charset::default().is_plain(&text), "{index} of {length}");
            assert!(Charset::new(CodePage::Cp437, DOS).is_plain(&text));
        }
    }

    #[test]
    fn an_incomplete_character_is_detected() {
        let charset = Charset::default();
        let cuts =
            [1, 2, 3].map(|length| charset.count_incomplete_bytes(&"漢".as_bytes()[..length]));
        assert_eq!(cuts, [1, 2, 0]);
    }
}
