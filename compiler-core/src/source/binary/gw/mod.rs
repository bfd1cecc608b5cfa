//! GW-BASIC's tokenized files, which SAVE writes, and its protected ones, from `SAVE ,P`.
//!
//! After the first byte, each line is the address of the next, its number, its tokens and a NUL.
//! An address of zero ends the program. GW-BASIC works the addresses out afresh when it loads a
//! file, so other tools write any value there, and nothing here relies on them.

mod foreign;
mod list;
mod scan;
mod tokenize;
mod tokens;

use foreign::Evidence;
use scan::Piece;
pub use tokenize::{Untokenizable, tokenize};
pub use tokens::words;

use super::reader::Reader;
use super::{Binary, Listing, Unlistable};

pub const TOKENIZED: u8 = 0xFF;
pub const PROTECTED: u8 = 0xFE;
const CONTROL_Z: u8 = 0x1A;
/// A program lives in one segment, so whatever a file holds past this is no part of it.
const MAX_PROGRAM: usize = 1 << 16;
/// A program has at least so many lines for each that is cut off, misnumbered or has an unknown token.
const LINES_PER_IRREGULAR_LINE: usize = 5;

pub fn list_tokenized(program: &[u8]) -> Result<Listing, Unlistable> {
    if foreign::is_color_computer(program) {
        return Err(Unlistable::OtherMachine);
    }
    list(Binary::GwTokenized, &program[..program.len().min(MAX_PROGRAM)])
}

pub fn list_protected(program: &[u8]) -> Result<Listing, Unlistable> {
    let plain: Vec<_> =
        (0..MAX_PROGRAM).zip(program).map(|(at, &byte)| decipher(at, byte)).collect();
    list(Binary::GwProtected, &plain)
}

/// The cipher of protected files, as Paul Kocher published it in 1994.
fn decipher(at: usize, byte: u8) -> u8 {
    const FIRST: [u8; 11] = [0x1E, 0x1D, 0xC4, 0x77, 0x26, 0x97, 0xE0, 0x74, 0x59, 0x88, 0x7C];
    const SECOND: [u8; 13] =
        [0xA9, 0x84, 0x8D, 0xCD, 0x75, 0x83, 0x43, 0x63, 0x24, 0x83, 0x19, 0xF7, 0x9A];
    let (first, second) = (at % FIRST.len(), at % SECOND.len());
    let mixed = byte.wrapping_sub((FIRST.len() - first) as u8) ^ FIRST[first] ^ SECOND[second];
    mixed.wrapping_add((SECOND.len() - second) as u8)
}

/// GW-BASIC loaded any bytes, and found an error only on reaching it. So a file is refused only if
/// too many of its lines are irregular for it to be a program.
fn list(form: Binary, program: &[u8]) -> Result<Listing, Unlistable> {
    let mut bytes = Reader(program);
    let mut listing = Listing::new();
    let mut evidence = Evidence::default();
    let (mut last_number, mut first_damage, mut irregular_count) = (None, None, 0);
    while !matches!(bytes.0, [] | [0] | [0, 0, ..] | [CONTROL_Z] | [0, CONTROL_Z]) {
        let number = bytes.word().and_then(|_next_line| bytes.word());
        let Some((number, pieces)) = number.and_then(|it| Some((it, scan::line(&mut bytes)?)))
        else {
            first_damage.get_or_insert(Unlistable::CutShort(form));
            irregular_count += 1;
            let number = number.filter(|&number| Some(number) > last_number);
            listing.extend(number.map(|number| list::line(number, &[Piece::Unknown])));
            break;
        };
        if last_number.replace(number) >= Some(number) || pieces.contains(&Piece::Unknown) {
            first_damage.get_or_insert(Unlistable::Damaged { form, lines: listing.len() });
            irregular_count += 1;
        }
        evidence.weigh(&pieces);
        listing.push(list::line(number, &pieces));
    }
    // Another machine's file has unknown tokens too, but is sound to its end.
    if evidence.is_foreign() && matches!(bytes.0, [0, 0, ..]) {
        return Err(Unlistable::OtherMachine);
    }
    match first_damage {
        Some(damage) if irregular_count * LINES_PER_IRREGULAR_LINE > listing.len() => Err(damage),
        _ if listing.is_empty() && !bytes.0.starts_with(&[0, 0]) => {
            Err(Unlistable::Damaged { form, lines: 0 })
        }
        _ => Ok(listing),
    }
}

#[cfg(test)]
pub(super) mod tests;
