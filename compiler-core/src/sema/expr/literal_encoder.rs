//! Encodes string literals, and gathers the evidence from which the string encoding is inferred.

use qbide_abi::manifest::CodePage;

use super::fold;
use crate::hir::{Expr, ExprKind, Type};
use crate::source::Encoding;

#[derive(Default)]
pub struct LiteralEncoder {
    encoding: Encoding,
    has_non_ascii: bool,
    /// A literal has a character that the default code page lacks.
    exceeds_code_page: bool,
    /// A literal has a box-drawing character, or CHR$ may get a code above 127.
    has_pc_characters: bool,
    /// The total length of the string constants that have been substituted for their names.
    copied_bytes: usize,
}

impl LiteralEncoder {
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, ..Self::default() }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn set_encoding(&mut self, encoding: Encoding) {
        self.encoding = encoding;
    }

    pub fn has_non_ascii(&self) -> bool {
        self.has_non_ascii
    }

    /// Whether strings should hold code page bytes rather than UTF-8.
    pub fn needs_code_page(&self) -> bool {
        self.has_pc_characters && !self.exceeds_code_page
    }

    /// The error value is the first character that the encoding lacks.
    pub fn encode(&mut self, text: &str) -> Result<Vec<u8>, char> {
        if text.is_ascii() {
            return Ok(text.into());
        }
        self.has_non_ascii = true;
        self.exceeds_code_page |= Encoding::Dos(CodePage::default()).encode(text).is_err();
        self.has_pc_characters |= text.contains(|c| ('\u{2500}'..='\u{25A0}').contains(&c));
        self.encoding.encode(text)
    }

    /// Records that the program converts `code` to a character.
    pub fn note_character_code(&mut self, code: &Expr) {
        let is_ascii = fold::as_integer(code).is_some_and(|code| code < 128);
        self.has_pc_characters |= code.ty != Type::String && !is_ascii;
    }

    /// Counts one use of the named constant `value`. Returns the total bytes copied so far.
    pub fn count_copy(&mut self, value: &Expr) -> usize {
        if let ExprKind::String(bytes) = &value.kind {
            self.copied_bytes += bytes.len();
        }
        self.copied_bytes
    }
}
