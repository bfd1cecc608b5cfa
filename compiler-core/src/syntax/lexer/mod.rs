//! Text to tokens. Every byte is in exactly one token, and nothing carries over from one line to
//! the next, so a line alone lexes as it does in its file.

mod interpreted;

use std::ops::Range;

use self::interpreted::Head;
use super::Keyword;
use crate::builtins::Scalar;
use crate::dialect::{Dialect, DialectConfig};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Space,
    Newline,
    /// An underscore that ends its line, and so joins the next to it.
    Continuation,
    /// From `'` or REM to the end of the line.
    Comment,
    /// A comment that starts with `$`.
    Metacommand,
    /// A whole line that starts with `$`, where the dialect has those.
    Directive,
    /// `?` is PRINT.
    Keyword(Keyword),
    /// With its dots and its type suffix.
    Name,
    Number,
    /// With its quotes; the end of the line may stand for the closing one.
    String,
    /// All that follows DATA in its statement, spaces included.
    Data,
    Plus,
    Minus,
    Star,
    Slash,
    Backslash,
    Caret,
    Equal,
    /// This and the next two may be written reversed, or with spaces inside.
    NotEqual,
    LessOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
    /// `(` or `[`
    Open,
    /// `)` or `]`
    Close,
    Comma,
    Semicolon,
    Colon,
    Hash,
    Dot,
    /// In `PRINT @`.
    At,
    /// One character that BASIC has no use for.
    Unknown,
}

impl TokenKind {
    pub fn keyword(self) -> Option<Keyword> {
        if let Self::Keyword(keyword) = self { Some(keyword) } else { None }
    }
}

impl From<Keyword> for TokenKind {
    fn from(keyword: Keyword) -> Self {
        Self::Keyword(keyword)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The tokens of a line, or of many.
pub fn lex(text: &str, dialect: Dialect) -> Lexer<'_> {
    let (config, last) = (dialect.config(), TokenKind::Newline);
    Lexer { text, config, at: 0, last, before: last, head: Head::Line, saw_quickbasic_word: false }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    config: &'static DialectConfig,
    at: usize,
    last: TokenKind,
    /// The last token that is not a space. This and the next are kept only for an interpreter.
    before: TokenKind,
    head: Head,
    /// An interpreter's name so far is a word that tells of QuickBASIC.
    pub(super) saw_quickbasic_word: bool,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let start = self.at;
        let first = *self.text.as_bytes().get(start)?;
        let is_data = self.last == TokenKind::Keyword(Keyword::DATA) && !b":\n".contains(&first);
        self.last = if is_data { self.data() } else { self.token(first) };
        if self.config.is_interpreted() && self.last != TokenKind::Space {
            (self.before, self.head) = (self.last, self.head.after(self.last));
        }
        Some(Token { kind: self.last, start: start as u32, end: self.at as u32 })
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0 | 0x0B | 0x0C)
}

/// Whether only spaces precede `offset` on its line.
pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    text.as_bytes()[..offset].iter().rfind(|&&byte| !is_space(byte)).is_none_or(|&it| it == b'\n')
}

impl Lexer<'_> {
    /// The next token, after any plain spaces: most of a parser's tokens follow one.
    #[inline(always)]
    pub(super) fn next_past_spaces(&mut self) -> Option<Token> {
        if self.peek(0) == b' '
            && !matches!(self.last, TokenKind::Keyword(Keyword::DATA) | TokenKind::Close)
        {
            self.eat_while(|byte| byte == b' ');
        }
        self.next()
    }

    /// For a text that starts no line, so that a number there is not a line's.
    pub(super) fn start_in_expression(&mut self) {
        self.head = Head::Token(TokenKind::Open);
    }

    /// The byte that far ahead; the end of the text reads as the end of a line.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(b'\n')
    }

    fn eat_while(&mut self, predicate: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| !predicate(byte)).unwrap_or(rest.len());
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        let found = any_of.contains(&self.peek(0));
        self.at += usize::from(found);
        found
    }

    fn after_spaces(&self) -> Self {
        let mut ahead = self.clone();
        ahead.eat_while(is_space);
        ahead
    }

    #[inline(always)]
    fn token(&mut self, first: u8) -> TokenKind {
        use TokenKind::*;
        let (start, second) = (self.at, self.peek(1));
        self.at += 1;
        let is_interpreted = self.config.is_interpreted();
        match first {
            b'A'..=b'Z' | b'a'..=b'z' if is_interpreted => self.interpreted_word(start),
            b'0'..=b'9' | b'.' if is_interpreted => self.interpreted_number(start),
            b'_' if is_interpreted => Unknown,
            b'#' if start == 0 && second == b'!' => self.comment(),
            b'@' if self.config.undelimited_keywords => At,
            // The TRS-80's arrow has the code of `[`.
            b'[' if self.config.undelimited_keywords => Caret,
            b'_' if self.after_spaces().peek(0) == b'\n' => Continuation,
            b'A'..=b'Z' | b'a'..=b'z' | b'_' => self.word(start),
            _ if is_space(first) => {
                self.eat_while(is_space);
                Space
            }
            b'0'..=b'9' => self.decimal(start),
            b'.' if second.is_ascii_alphabetic() && self.last == Close => Dot,
            b'.' => self.decimal(start),
            b'&' if matches!(second, b'H' | b'h' | b'O' | b'o' | b'0'..=b'7') => self.radix(),
            b'&' if matches!(second, b'B' | b'b') && self.config.has_sized_types => self.radix(),
            b'"' => self.string(),
            b'\'' => self.comment(),
            b'<' | b'=' | b'>' => self.comparison(first),
            b'?' => Keyword(super::Keyword::PRINT),
            b'\n' => Newline,
            b'+' => Plus,
            b'-' => Minus,
            b'*' => Star,
            b'/' => Slash,
            b'\\' => Backslash,
            b'^' => Caret,
            b'(' | b'[' => Open,
            b')' | b']' => Close,
            b',' => Comma,
            b';' => Semicolon,
            b':' => Colon,
            b'#' => Hash,
            b'$' if self.config.syntax.has_directives && starts_line(self.text, start) => {
                self.eat_while(|byte| byte != b'\n');
                Directive
            }
            _ => {
                self.at = self.text.ceil_char_boundary(self.at);
                match &self.text[start..self.at] {
                    "↑" if self.config.undelimited_keywords => Caret,
                    other if other.starts_with(char::is_whitespace) => Space,
                    _ => Unknown,
                }
            }
        }
    }

    fn word(&mut self, start: usize) -> TokenKind {
        self.eat_while(|byte| byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_');
        if self.text.as_bytes()[self.at - 1] == b'_' && self.after_spaces().peek(0) == b'\n' {
            self.at -= 1;
        }
        let word = &self.text[start..self.at];
        let is_field = self.last == TokenKind::Dot;
        if !is_field
            && let [b'R' | b'r', b'E' | b'e', b'M' | b'm', rest @ ..] = word.as_bytes()
            && matches!(rest, [] | [b'.' | b'_'] | [b'.', b'.', ..] | [b'_', b'_', ..])
        {
            self.at = start + 3;
            return self.comment();
        }
        let has_dollar = self.eat(b"$");
        let keyword = Keyword::find(&self.text[start..self.at])
            .filter(|keyword| !is_field && keyword.is_in(self.config.dialect));
        // `PRINT#1` and `AND&H7F` hold keywords; `name$` and `width%` are names.
        let is_suffix = match self.peek(0) {
            _ if has_dollar => false,
            b'%' | b'!' => true,
            b'#' => keyword.is_none(),
            b'&' => keyword.is_none() || !self.peek(1).is_ascii_alphanumeric(),
            b'~' | b'`' => self.config.has_sized_types,
            _ => false,
        };
        if self.config.has_sized_types && (is_suffix || has_dollar && keyword.is_none()) {
            self.at -= usize::from(has_dollar);
            self.eat_suffix();
        } else {
            self.at += usize::from(is_suffix);
        }
        keyword.filter(|_| !is_suffix).map_or(TokenKind::Name, TokenKind::Keyword)
    }

    fn decimal(&mut self, start: usize) -> TokenKind {
        self.at = start;
        self.eat_while(|byte| byte.is_ascii_digit());
        if self.eat(b".") {
            self.eat_while(|byte| byte.is_ascii_digit());
        }
        let sign = usize::from(matches!(self.peek(1), b'+' | b'-'));
        let letters: &[u8] = if self.config.has_sized_types { b"EeDdFf" } else { b"EeDd" };
        // In QB64 an exponent needs no digits.
        let is_empty = self.config.has_sized_types && !self.peek(1).is_ascii_alphabetic();
        if letters.contains(&self.peek(0)) && (self.peek(1 + sign).is_ascii_digit() || is_empty) {
            self.at += 1 + sign;
            self.eat_while(|byte| byte.is_ascii_digit());
        }
        match self.config.has_sized_types && self.peek(0) != b'$' {
            true => self.eat_suffix(),
            false => _ = self.eat(b"%&!#"),
        }
        TokenKind::Number
    }

    /// Takes any of QB64's type suffixes.
    fn eat_suffix(&mut self) {
        self.at += Scalar::parse_suffix(&self.text[self.at..]).map_or(0, |(_, length)| length);
    }

    fn radix(&mut self) -> TokenKind {
        if self.eat(b"Hh") {
            self.eat_while(|byte| byte.is_ascii_hexdigit());
        } else if self.eat(b"Bb") {
            self.eat_while(|byte| matches!(byte, b'0' | b'1'));
        } else {
            self.eat(b"Oo");
            self.eat_while(|byte| matches!(byte, b'0'..=b'7'));
        }
        if self.config.has_sized_types && b"%&~`".contains(&self.peek(0)) {
            self.eat_suffix();
        } else if !self.config.is_interpreted() {
            self.eat(b"%&");
        }
        TokenKind::Number
    }

    fn string(&mut self) -> TokenKind {
        loop {
            self.eat_while(|byte| byte != b'"' && byte != b'\n');
            let may_double = !self.config.is_interpreted() && self.config.has_doubled_quotes;
            if !(self.eat(b"\"") && may_double && self.eat(b"\"")) {
                return TokenKind::String;
            }
        }
    }

    fn comment(&mut self) -> TokenKind {
        let ahead = self.after_spaces();
        let is_command = ahead.peek(0) == b'$' && ahead.peek(1).is_ascii_alphabetic();
        self.eat_while(|byte| byte != b'\n');
        if is_command { TokenKind::Metacommand } else { TokenKind::Comment }
    }

    fn data(&mut self) -> TokenKind {
        loop {
            self.eat_while(|byte| !b"\":\n".contains(&byte));
            if !self.eat(b"\"") {
                return TokenKind::Data;
            }
            self.eat_while(|byte| byte != b'"' && byte != b'\n');
            self.eat(b"\"");
        }
    }

    fn comparison(&mut self, first: u8) -> TokenKind {
        let ahead = self.after_spaces();
        let pair = match (first, ahead.peek(0)) {
            (b'<', b'>') | (b'>', b'<') => TokenKind::NotEqual,
            (b'<', b'=') | (b'=', b'<') => TokenKind::LessOrEqual,
            (b'>', b'=') | (b'=', b'>') => TokenKind::GreaterOrEqual,
            (b'<', _) => return TokenKind::Less,
            (b'>', _) => return TokenKind::Greater,
            _ => return TokenKind::Equal,
        };
        self.at = ahead.at + 1;
        pair
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` is the tokens between bars, without spaces and with keywords in angle brackets.
    #[track_caller]
    fn check(line: &str, expected: &str) {
        check_in(Dialect::Qb45, line, expected);
    }

    #[track_caller]
    fn check_in(dialect: Dialect, line: &str, expected: &str) {
        let lex = |line| lex(line, dialect);
        assert_eq!(lex(line).map(|token| &line[token.range()]).collect::<String>(), line);
        let shown = lex(line).filter_map(|token| match token.kind {
            TokenKind::Space => None,
            TokenKind::Keyword(keyword) => Some(format!("<{keyword:?}>")),
            _ => Some(line[token.range()].to_owned()),
        });
        assert_eq!(shown.collect::<Vec<_>>().join("|"), expected);
    }

    #[test]
    fn keywords_may_touch_their_neighbours() {
        check(r#"if k$=""then?"no"#, r#"<IF>|k$|=|""|<THEN>|<PRINT>|"no"#);
        check("PRINT#1,x#>1D+9else&HFF&", "<PRINT>|#|1|,|x#|>|1D+9|<ELSE>|&HFF&");
        check("REM*** a: b", "REM*** a: b");
        check("REM___ a: b", "REM___ a: b");
    }

    #[test]
    fn names_may_hold_keywords() {
        check("fork=data$+end.game(1).next", "fork|=|data$|+|end.game|(|1|)|.|next");
    }

    #[test]
    fn data_runs_to_a_colon_outside_quotes() {
        check(r#"DATA it's,"a:b","": END"#, r#"<DATA>| it's,"a:b",""|:|<END>"#);
    }

    #[test]
    fn gw_has_words_of_its_own() {
        let check = |line, expected| check_in(Dialect::Gw, line, expected);
        check("10 loop=tab+do:new", "10|loop|=|tab|+|do|:|<NEW>");
        check("key$=inkey$+GOTO10", "<KEY>|$|=|<INKEY$>|+|GOTO10");
        check("noise 1:noise(2)=term", "<NOISE>|1|:|noise|(|2|)|=|term");
        check("10 remarkable 1:x", "10|remarkable 1:x");
        check("remark(1)=2:?1 remark noise", "remark|(|1|)|=|2|:|<PRINT>|1|remark|noise");
        check("go  to 1:go sub 2:x=usr0(go)", "<GOTO>|1|:|<GOSUB>|2|:|x|=|<USR>|(|go|)");
        check("field 1,as asa$:ash=1", "<FIELD>|1|,|as|<AS>|a$|:|ash|=|1");
        check(r#"10E=1 000+.e:?"a""b"1else"#, r#"10|E|=|1 000|+|.e|:|<PRINT>|"a"|"b"|1|<ELSE>"#);
    }

    #[test]
    fn coco_finds_keywords_inside_names() {
        let check = |line, expected| check_in(Dialect::Coco, line, expected);
        check("FORI=ATOBSTEP2[C", "<FOR>|I|=|A|<TO>|B|<STEP>|2|[|C");
        check("IFA$=INKEY$THEN20ELSEPRINT@X", "<IF>|A$|=|<INKEY$>|<THEN>|20|<ELSE>|<PRINT>|@|X");
        check("PLAYER=PLAYS:PLAYA$:REMARK", "PLAYER|=|PLAYS|:|<PLAY>|A$|:|REMARK");
    }

    #[test]
    fn qb64_has_longer_suffixes() {
        let check = |line, expected| check_in(Dialect::Qb64, line, expected);
        check("a~%%=b&&+c`3*&B101~&-1F5+2##", "a~%%|=|b&&|+|c`3|*|&B101~&|-|1F5|+|2##");
        check("PRINT#1,a$12;LEFT$(b$,o%&)", "<PRINT>|#|1|,|a$12|;|<LEFT$>|(|b$|,|o%&|)");
    }

    #[test]
    fn odd_spellings_are_one_token() {
        check(r#"a < > b => "x""y" é _"#, r#"a|< >|b|=>|"x""y"|é|_"#);
    }
}
