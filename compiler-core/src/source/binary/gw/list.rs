//! A line's pieces as text, spaced as LIST spaces them.
//!
//! A GW-BASIC line may hold line feeds, and a line of text may not. One in a string expression
//! becomes CHR$(10), so that the program does the same; any other becomes a blank.

use super::scan::Piece;
use super::tokens;

pub fn line(number: u16, pieces: &[Piece]) -> Vec<u8> {
    let mut text = number.to_string().into_bytes();
    match pieces.first() {
        Some(Piece::Char(b'\t')) => {}
        // Only line 0 keeps the blank that was typed after its number.
        Some(Piece::Char(b' ')) if number == 0 => {}
        _ => text.push(b' '),
    }
    let mut last_word = "";
    for (index, piece) in pieces.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &pieces[index]);
        if before.is_some_and(|before| would_run_together(before, piece)) {
            text.push(b' ');
        }
        match piece {
            Piece::Word(word) => {
                text.extend(word.bytes());
                last_word = word;
            }
            Piece::Name(name) => {
                text.extend(*name);
                let rest = &pieces[index + 1..];
                if is_reserved(name, rest.first()) && is_variable(last_word, rest) {
                    text.push(b'.');
                }
            }
            Piece::Number(number) => text.extend(number.bytes()),
            Piece::Quoted(string) if last_word != "INPUT" => append_string(&mut text, string),
            Piece::Quoted(plain) | Piece::Verbatim(plain) => text.extend(plain.iter().map(blanked)),
            Piece::Char(b':') => {
                text.push(b':');
                last_word = "";
            }
            Piece::Char(byte) => text.push(blanked(byte)),
            // No statement has this character, so it is a syntax error as the token was.
            Piece::Unknown => text.push(b'~'),
        }
    }
    text
}

/// An early BASICA program may have a variable such as VIEW, which later became a reserved word.
/// It goes on working while it is tokenized, but in text it needs another name.
fn is_reserved(name: &[u8], next: Option<&Piece>) -> bool {
    let dollar: &[u8] = if next == Some(&Piece::Char(b'$')) { b"$" } else { b"" };
    let has_token = |word: &[u8]| tokens::token(&word.to_ascii_uppercase()).is_some();
    !tokens::is_tandy_only(name) && (has_token(name) || has_token(&[name, dollar].concat()))
}

/// Else it is a statement that was typed into a BASIC too old to know it.
fn is_variable(last_word: &str, rest: &[Piece]) -> bool {
    let mut statement = rest.iter().take_while(|&piece| *piece != Piece::Char(b':'));
    !matches!(last_word, "" | "THEN" | "ELSE") || statement.any(|piece| *piece == Piece::Word("="))
}

/// Tokens need no blank between them, where their words do.
fn would_run_together(left: &Piece, right: &Piece) -> bool {
    let is_word = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic());
    match (left, right) {
        (Piece::Word("FN" | "USR" | "TAB(" | "SPC(" | "REM"), _) => false,
        (Piece::Word(left), right) if is_word(left) => match right {
            Piece::Word(right) => is_word(right),
            Piece::Name(_) | Piece::Number(_) => true,
            Piece::Char(byte) => byte.is_ascii_digit(),
            Piece::Verbatim(data) => data.first().is_some_and(|byte| !b" \t\",".contains(byte)),
            Piece::Quoted(_) | Piece::Unknown => false,
        },
        (Piece::Name(_) | Piece::Char(b'0'..=b'9'), Piece::Word(right)) => is_word(right),
        (Piece::Number(left), Piece::Word(right)) => !left.ends_with(['!', '#']) && is_word(right),
        _ => false,
    }
}

fn append_string(text: &mut Vec<u8>, string: &[u8]) {
    for &byte in string {
        match byte {
            b'\n' | b'\r' => text.extend(format!("\"+CHR$({byte})+\"").bytes()),
            _ => text.push(byte),
        }
    }
}

fn blanked(byte: &u8) -> u8 {
    if matches!(byte, b'\n' | b'\r') { b' ' } else { *byte }
}
