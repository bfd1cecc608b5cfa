//! Words and numbers in the interpreted dialects. Whether a word is a keyword depends on the
//! statement's first token and on a lookahead of at most one line.

use super::{Keyword, Lexer, TokenKind, is_space};
use crate::builtins::Reserved;

const SUFFIXES: &[u8] = b"$%!#";

const MAX_UNDELIMITED_LENGTH: usize = "STRING$".len();
/// The interpreters' line length limit, which bounds the lookahead.
const MAX_LINE_LENGTH: usize = 255;
const MAX_LINE_NUMBER: u32 = 65529;

/// The start of the current statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Head {
    /// At the start of a line.
    Line,
    /// At the start of a statement.
    Statement,
    Token(TokenKind),
}

impl Head {
    pub(super) fn after(self, token: TokenKind) -> Self {
        match (self, token) {
            (_, TokenKind::Newline) => Self::Line,
            (_, TokenKind::Colon | TokenKind::Keyword(Keyword::THEN | Keyword::ELSE)) => {
                Self::Statement
            }
            (Self::Line, TokenKind::Number) => Self::Statement,
            (Self::Line | Self::Statement, _) => Self::Token(token),
            (Self::Token(_), _) => self,
        }
    }

    fn has_file_as(self) -> bool {
        matches!(self, Self::Token(TokenKind::Keyword(head)) if head.has_file_as())
    }

    fn is(self, keyword: Keyword) -> bool {
        self == Self::Token(keyword.into())
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'.'
}

impl Lexer<'_> {
    pub(super) fn interpreted_word(&mut self, start: usize) -> TokenKind {
        // No keyword is a single letter, and most names are.
        if !is_in_name(self.peek(0)) {
            self.eat(SUFFIXES);
            return TokenKind::Name;
        }
        self.at = start;
        let keyword = match self.joined_keyword() {
            None if self.config.undelimited_keywords => self.undelimited_word(),
            None => self.delimited_word(),
            joined => joined,
        };
        match keyword {
            Some(Keyword::REM) => return self.comment(),
            Some(Keyword::USR) => drop(self.eat_past_spaces(|byte| byte.is_ascii_digit())),
            // These have no token of their own for the word with `$`.
            Some(word) if self.past_spaces().1 == b'$' => {
                if let Some(function) = Keyword::find(&format!("{}$", word.text())) {
                    self.eat_past_spaces(|byte| byte == b'$');
                    return TokenKind::Keyword(function);
                }
            }
            Some(_) => {}
            None => drop(self.eat(SUFFIXES)),
        }
        keyword.map_or(TokenKind::Name, TokenKind::Keyword)
    }

    /// Consumes a keyword that need not be delimited, or that contains spaces.
    fn joined_keyword(&mut self) -> Option<Keyword> {
        use TokenKind::{Close, Name, Number, String};
        let (keyword, length) = match self.peek(0).to_ascii_uppercase() {
            b'G' if self.starts_with("GO") => self.split_jump()?,
            // Older BASICs took `REMARK` for REM, and so do listings that came from them.
            b'R' if self.starts_with("REM") && self.starts_statement() && !self.is_assigned() => {
                (Keyword::REM, "REM".len())
            }
            b'U' if self.starts_with("USR") => (Keyword::USR, "USR".len()),
            // AS is not reserved, so it may touch what follows: `AS#1`, `20 ASA$`.
            b'A' if self.starts_with("AS") && self.head.has_file_as() => {
                let modes = [Keyword::INPUT, Keyword::READ, Keyword::WRITE].map(TokenKind::Keyword);
                let follows_operand = matches!(self.before, Name | Number | String | Close);
                (follows_operand || modes.contains(&self.before))
                    .then_some((Keyword::AS, "AS".len()))?
            }
            _ => return None,
        };
        self.at += length;
        Some(keyword)
    }

    /// `GO TO` with any blanks, or `GO SUB` with one, and its length.
    fn split_jump(&self) -> Option<(Keyword, usize)> {
        let rest = &self.text[self.at + "GO".len()..];
        let gap = &rest[..rest.find(|c: char| c == '\n' || !c.is_whitespace())?];
        let ahead = Self { at: self.at + "GO".len() + gap.len(), ..*self };
        let (keyword, word) = match gap.chars().count() {
            0 => return None,
            1 if ahead.starts_with("SUB") => (Keyword::GOSUB, "SUB"),
            _ => (Keyword::GOTO, "TO"),
        };
        let is_whole =
            self.config.undelimited_keywords || !ahead.peek(word.len()).is_ascii_alphabetic();
        (ahead.starts_with(word) && is_whole).then_some((keyword, ahead.at + word.len() - self.at))
    }

    /// The offset and the value of the next byte that is not a space.
    fn past_spaces(&self) -> (usize, u8) {
        let ahead = (0..).find(|&ahead| !is_space(self.peek(ahead))).unwrap_or_default();
        (self.at + ahead, self.peek(ahead))
    }

    fn eat_past_spaces(&mut self, predicate: impl Fn(u8) -> bool) -> bool {
        let (at, byte) = self.past_spaces();
        if predicate(byte) {
            self.at = at + 1;
        }
        predicate(byte)
    }

    fn starts_with(&self, word: &str) -> bool {
        let ahead = self.text.as_bytes().get(self.at..self.at + word.len());
        ahead.is_some_and(|ahead| ahead.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// Consumes a keyword, or a name up to its suffix.
    fn delimited_word(&mut self) -> Option<Keyword> {
        let start = self.at;
        self.eat_while(is_in_name);
        let bare = self.at;
        if self.eat(b"$")
            && let Some(keyword) = self.reserved(start)
        {
            return Some(keyword);
        }
        self.at = bare;
        self.reserved(start)
    }

    /// Like `delimited_word`, but a name ends at the first keyword in it.
    fn undelimited_word(&mut self) -> Option<Keyword> {
        if let Some((keyword, end)) = self.keyword_ahead(true) {
            self.at = end;
            return Some(keyword);
        }
        self.at += 1;
        while self.peek(0).is_ascii_alphanumeric() && self.keyword_ahead(false).is_none() {
            self.at += 1;
        }
        None
    }

    /// The longest keyword that starts here, and its end.
    fn keyword_ahead(&self, starts_token: bool) -> Option<(Keyword, usize)> {
        let is_in_word = |byte: u8| byte.is_ascii_alphabetic() || byte == b'$';
        let letters = (0..MAX_UNDELIMITED_LENGTH).take_while(|&ahead| is_in_word(self.peek(ahead)));
        let head = if starts_token { self.head } else { Head::Token(TokenKind::Name) };
        (self.at + 2..=self.at + letters.count())
            .rev()
            .find_map(|end| Some((Self { at: end, head, ..*self }.reserved(self.at)?, end)))
    }

    /// The keyword from `start` to the current offset, if it is reserved in this position.
    fn reserved(&mut self, start: usize) -> Option<Keyword> {
        let keyword = Keyword::find(&self.text[start..self.at])?;
        let is_reserved = match keyword.reserved_in(self.config.dialect) {
            _ if matches!(keyword, Keyword::TAB | Keyword::SPC) => self.past_spaces().1 == b'(',
            Reserved::Everywhere => true,
            Reserved::AsStatement => self.starts_statement() && !self.is_assigned(),
            Reserved::Nowhere => {
                self.saw_quickbasic_word |=
                    keyword.indicates_quickbasic() && !SUFFIXES.contains(&self.peek(0));
                false
            }
        };
        is_reserved.then_some(keyword)
    }

    fn starts_statement(&self) -> bool {
        use TokenKind::{Close, Number, String};
        // The TRS-80's IF needs no THEN.
        let ends_condition =
            self.head.is(Keyword::IF) && matches!(self.before, Close | Number | String);
        matches!(self.head, Head::Line | Head::Statement)
            || self.config.undelimited_keywords && ends_condition
    }

    /// Whether `[rest of a name] [(...)] =` is ahead.
    fn is_assigned(&self) -> bool {
        let text = &self.text[..self.text.floor_char_boundary(self.at + MAX_LINE_LENGTH)];
        let mut ahead = Self { text, ..*self };
        ahead.eat_while(|byte| is_in_name(byte) || SUFFIXES.contains(&byte));
        ahead.eat_while(is_space);
        let mut depth = 0;
        while ahead.peek(0) == b'(' || depth > 0 && !b":\n".contains(&ahead.peek(0)) {
            depth += i32::from(ahead.peek(0) == b'(') - i32::from(ahead.peek(0) == b')');
            ahead.at += 1;
        }
        ahead.past_spaces().1 == b'='
    }

    /// Blanks may stand among the digits, and an exponent needs none.
    pub(super) fn interpreted_number(&mut self, start: usize) -> TokenKind {
        self.at = start;
        if self.head == Head::Line && self.peek(0) != b'.' {
            self.eat_while(|byte| byte.is_ascii_digit());
            return TokenKind::Number;
        }
        if self.follows_erl() && self.peek(0) != b'.' {
            return self.line_number_after_erl();
        }
        self.spaced_digits();
        if self.eat(b".") {
            self.spaced_digits();
        }
        let is_in_word = |byte: u8| byte.is_ascii_alphabetic() || SUFFIXES.contains(&byte);
        if matches!(self.peek(0), b'E' | b'e' | b'D' | b'd') && !is_in_word(self.peek(1)) {
            self.at += 1;
            self.eat(b"+-");
            self.spaced_digits();
        }
        self.eat(b"%!#");
        TokenKind::Number
    }

    /// Whether only operators and parentheses stand between ERL and the current offset.
    fn follows_erl(&self) -> bool {
        let before = self.text[..self.at].trim_end_matches([' ', '(', '=', '<', '>', '+', '-']);
        match before.as_bytes() {
            [.., other, b'E' | b'e', b'R' | b'r', b'L' | b'l'] => !is_in_name(*other),
            _ => false,
        }
    }

    /// A number after ERL was tokenized as a line number, so that RENUM could change it. It has
    /// only digits, and ends before it would exceed the largest line number.
    fn line_number_after_erl(&mut self) -> TokenKind {
        let mut number = 0;
        while number <= MAX_LINE_NUMBER / 10 && self.peek(0).is_ascii_digit() {
            number = number * 10 + u32::from(self.peek(0) - b'0');
            self.at += 1;
        }
        TokenKind::Number
    }

    fn spaced_digits(&mut self) {
        while self.eat_past_spaces(|byte| byte.is_ascii_digit()) {
            self.eat_while(|byte| byte.is_ascii_digit());
        }
    }
}
