//! Finds where each key, control sequence and control string of the terminal's input ends.
//!
//! The syntax is ECMA-48's, so a reply that nothing here recognises is still skipped whole.

pub const ESCAPE: u8 = 0x1B;
const BELL: u8 = 0x07;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A key, a mouse report or a reply, of this length in bytes.
    Complete(usize),
    /// This many bytes are a sequence that was cut off, or invalid UTF-8.
    Invalid(usize),
    /// A whole key (Esc, or Alt and a character) that is also the start of a longer sequence.
    Ambiguous,
    Incomplete,
}

/// The token at the start of `bytes`, which must not be empty.
pub fn find_token(bytes: &[u8]) -> Token {
    match bytes {
        [ESCAPE] | [ESCAPE, b'[' | b'O' | b'P' | b'_' | b']'] => Token::Ambiguous,
        [ESCAPE, ESCAPE, ..] => Token::Complete(1),
        // The Linux console's F1 to F5, and an X10 mouse report.
        [ESCAPE, b'[', b'[', ..] => require_length(bytes, 4),
        [ESCAPE, b'[', b'M', ..] => require_length(bytes, 6),
        [ESCAPE, b'[' | b'O', ..] => find_final_byte(bytes),
        // DCS, APC and OSC, as replies begin. Before any other byte these are keys with Alt.
        [ESCAPE, b'P', b'0'..=b'9' | b'>' | b'!', ..]
        | [ESCAPE, b'_', b'G', ..]
        | [ESCAPE, b']', b'0'..=b'9' | b'l' | b'L', ..] => find_string_terminator(bytes),
        [ESCAPE, character @ ..] => match find_character_end(character) {
            Token::Complete(length) => Token::Complete(length + 1),
            Token::Invalid(_) => Token::Complete(1),
            incomplete => incomplete,
        },
        _ => find_character_end(bytes),
    }
}

fn require_length(bytes: &[u8], length: usize) -> Token {
    if bytes.len() < length { Token::Incomplete } else { Token::Complete(length) }
}

fn find_character_end(bytes: &[u8]) -> Token {
    let length = (bytes[0].leading_ones() as usize).clamp(1, 4);
    match str::from_utf8(&bytes[..length.min(bytes.len())]) {
        Ok(_) => Token::Complete(length),
        Err(error) => error.error_len().map_or(Token::Incomplete, Token::Invalid),
    }
}

fn find_final_byte(bytes: &[u8]) -> Token {
    for (index, byte) in bytes.iter().enumerate().skip(2) {
        match byte {
            // rxvt ends a shifted key with an intermediate byte.
            b'$' if bytes[2..index].iter().all(u8::is_ascii_digit) => {
                return Token::Complete(index + 1);
            }
            b' '..=b'?' => {}
            b'@'..=b'~' => return Token::Complete(index + 1),
            _ => return Token::Invalid(index),
        }
    }
    Token::Incomplete
}

/// A control character cancels the string, so one that never ends cannot block the keyboard.
fn find_string_terminator(bytes: &[u8]) -> Token {
    let Some(index) = (2..bytes.len()).find(|&index| bytes[index].is_ascii_control()) else {
        return Token::Incomplete;
    };
    match bytes[index..] {
        [ESCAPE] => Token::Incomplete,
        [ESCAPE, b'\\', ..] => Token::Complete(index + 2),
        [BELL, ..] => Token::Complete(index + 1),
        _ => Token::Invalid(index),
    }
}
