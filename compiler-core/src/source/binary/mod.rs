//! Programs that GW-BASIC and QuickBASIC saved in their own binary forms, listed as text.
//!
//! A listing is in the file's own code page, and nothing past this module sees a token. A file is
//! listed whole or refused: part of a program, or a guess at it, would run wrongly and could be
//! saved over the rest.

mod fast_load;
mod gw;
mod literal;
mod reader;

use std::fmt;

pub(crate) use gw::words as gw_words;
pub use gw::{Untokenizable, tokenize};
pub(crate) use literal::has_double_digits;

/// A binary form of source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    GwTokenized,
    GwProtected,
    FastLoad,
}

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::GwTokenized => "tokenized GW-BASIC",
            Self::GwProtected => "protected GW-BASIC",
            Self::FastLoad => "QuickBASIC fast-load",
        })
    }
}

/// Why a binary file has no listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlistable {
    /// The file ends in the middle of the program.
    CutShort(Binary),
    /// It makes no sense past that many lines.
    Damaged {
        form: Binary,
        lines: usize,
    },
    /// Laid out as GW-BASIC's files are, with other tokens.
    OtherMachine,
    /// A fast-load file of the product named, which has opcodes that are not known.
    OtherVersion(&'static str),
    MemoryImage,
}

impl fmt::Display for Unlistable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::CutShort(form) => write!(f, "this {form} file is damaged: its end is missing"),
            Self::Damaged { form, lines: 0 } => {
                write!(f, "this begins as a {form} file does, but is damaged or is not a program")
            }
            Self::Damaged { form, lines: 1 } => {
                write!(f, "this {form} file is damaged after its first line")
            }
            Self::Damaged { form, lines } => {
                write!(f, "this {form} file is damaged after its first {lines} lines")
            }
            Self::OtherMachine => f.write_str(
                "this is a tokenized program of another machine, such as a TRS-80, not of \
                 GW-BASIC; save it as text there, with SAVE \"NAME\",A",
            ),
            Self::OtherVersion(product) => write!(
                f,
                "this is a binary file of {product} that cannot be read; save it as text there"
            ),
            Self::MemoryImage => {
                f.write_str("this is a memory image that BSAVE wrote, not a program")
            }
        }
    }
}

/// A program's lines. None holds a line end.
type Listing = Vec<Vec<u8>>;

/// Lists a binary source, each line ended by a line feed. `None` means that the bytes are text.
pub(super) fn list(bytes: &[u8]) -> Option<Result<(Binary, Vec<u8>), Unlistable>> {
    let (form, listing) = match bytes {
        [gw::TOKENIZED, program @ ..] => (Binary::GwTokenized, gw::list_tokenized(program)),
        [gw::PROTECTED, program @ ..] => (Binary::GwProtected, gw::list_protected(program)),
        [fast_load::MARK, ..] => (Binary::FastLoad, fast_load::list(bytes)),
        [0xFD, ..] => return Some(Err(Unlistable::MemoryImage)),
        _ => return None,
    };
    let text =
        |lines: Listing| lines.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect();
    Some(listing.map(|lines| (form, text(lines))))
}

#[cfg(test)]
mod tests;
