//! The source formatter. It formats each line alone, as QuickBASIC did when the cursor left it.
//!
//! It works on tokens and never on meaning. Indentation, strings, comments and DATA keep their
//! bytes, and a line that would not lex again as the same tokens is left alone.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::casing::KeywordCase;
use super::spacing::{Gap, ends_value, gap};
use super::{View, bare, line};
use crate::dialect::Dialect;
use crate::source::{Encoding, NoIncludes, SourceFile};
use crate::symbols::Symbols;
use crate::syntax::{Keyword, Token, TokenKind, lex};
use crate::{Request, analyze, builtins};

/// A line with its keywords in the file's case, its spacing regular and its missing punctuation
/// supplied. With a view, its names get the capitals of their definitions.
pub fn format_line(text: &str, dialect: Dialect, view: Option<View>) -> String {
    let spellings = view.map(|view| Spellings::new(text, dialect, &view.analysis.symbols));
    let case = KeywordCase::detect(view.map(|view| view.source().text()), dialect);
    format_with_spellings(text, dialect, &spellings.unwrap_or_default(), case).into_owned()
}

/// Formats every line of a file. It is idempotent.
pub fn format(text: &str, dialect: Dialect) -> String {
    let file = SourceFile::from_text("", text, Encoding::Utf8);
    let request = Request { symbols: true, dialect: Some(dialect), ..Request::new(file) };
    let symbols = analyze(request, &NoIncludes).symbols;
    let spellings = Spellings::new(text, dialect, &symbols);
    let case = KeywordCase::detect(Some(text), dialect);
    text.split('\n')
        .map(|line| format_with_spellings(line, dialect, &spellings, case))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A typed line as LIST shows it: its words in capitals, `?` spelt out, and its spacing kept.
pub fn format_as_listed(text: &str, dialect: Dialect) -> String {
    let mut listed = String::with_capacity(text.len());
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    for token in lex(text, dialect) {
        let original = &text[token.range()];
        match token.kind {
            TokenKind::Keyword(_) if original == "?" => {
                listed += if listed.ends_with(is_in_word) { " PRINT" } else { "PRINT" };
                listed += if text[token.range().end..].starts_with(is_in_word) { " " } else { "" };
            }
            TokenKind::Keyword(_) | TokenKind::Name | TokenKind::Number => {
                listed += &original.to_ascii_uppercase();
            }
            TokenKind::Comment | TokenKind::Metacommand => {
                listed += &format_remark(original, KeywordCase::Upper)
            }
            _ => listed += original,
        }
    }
    listed
}

fn format_remark(original: &str, case: KeywordCase) -> Cow<'_, str> {
    if !original.starts_with(['R', 'r']) {
        return original.into();
    }
    let (keyword, text) = original.split_at("REM".len());
    case.spell(keyword) + text
}

fn format_with_spellings<'a>(
    text: &'a str,
    dialect: Dialect,
    spellings: &Spellings,
    case: KeywordCase,
) -> Cow<'a, str> {
    let tokens = line::tokens(text, dialect);
    if tokens.is_empty() || tokens.iter().any(|it| it.kind == TokenKind::Unknown) {
        return text.into();
    }
    let mut writer =
        Writer { text, dialect, spellings, case, output: String::new(), kinds: Vec::new() };
    writer.write_line(&tokens);
    let is_same =
        line::tokens(&writer.output, dialect).iter().map(|token| token.kind).eq(writer.kinds);
    if is_same { writer.output.into() } else { text.into() }
}

struct Writer<'a> {
    text: &'a str,
    dialect: Dialect,
    spellings: &'a Spellings<'a>,
    case: KeywordCase,
    output: String,
    /// What `output` must lex as.
    kinds: Vec<TokenKind>,
}

impl Writer<'_> {
    fn write_line(&mut self, tokens: &[Token]) {
        let first = tokens.len() - line::unnumbered(tokens).len();
        let (mut statement, mut depth, mut end) = (first, 0, 0);
        for (index, &token) in tokens.iter().enumerate() {
            let original = &self.text[end..token.range().start];
            let before = &tokens[statement.min(index)..index];
            if lacks_semicolon(before, token.kind, depth) {
                self.push(TokenKind::Semicolon, ";");
            }
            self.output += match gap(before, token.kind, depth) {
                _ if index == 0 => original,
                _ if before.is_empty() && token.kind == TokenKind::Colon => {
                    collapse_space(original)
                }
                Gap::None => "",
                Gap::One => " ",
                Gap::OneIfAny => collapse_space(original),
                Gap::Aligned => keep_alignment(original),
            };
            // In a TYPE, `name AS STRING` declares a field, though NAME is a keyword.
            let next = tokens.get(index + 1).map(|next| next.kind);
            if before.is_empty() && next == Some(TokenKind::Keyword(Keyword::AS)) {
                self.push(token.kind, &self.text[token.range()]);
            } else if line::is_lib(self.text, &tokens[statement.min(index)..=index]) {
                self.push(token.kind, "LIB");
            } else if before.is_empty()
                && next != Some(TokenKind::Equal)
                && self.is_library_sub(token)
            {
                self.push(token.kind, &self.case.spell(&self.text[token.range()]));
            } else {
                self.write_token(token, before);
            }
            end = token.range().end;
            depth += line::nesting(token.kind);
            if line::ends_statement(token.kind) {
                (statement, depth) = (index + 1, 0);
            }
        }
    }

    /// Whether a name that the program does not define is that of a built-in SUB, such as SORT.
    fn is_library_sub(&self, token: Token) -> bool {
        let original = &self.text[token.range()];
        token.kind == TokenKind::Name
            && builtins::library_procedure(original)
                .is_some_and(|row| row.builtin.is_in(self.dialect))
            && !self.spellings.is_defined(original)
    }

    fn write_token(&mut self, token: Token, before: &[Token]) {
        let original = &self.text[token.range()];
        let text: Cow<str> = match token.kind {
            TokenKind::Keyword(Keyword::ENDIF) => {
                self.push(Keyword::END.into(), &(self.case.spell(&original[..3]) + " "));
                return self.push(Keyword::IF.into(), &self.case.spell(&original[3..]));
            }
            TokenKind::Keyword(Keyword::USR) => original.to_ascii_uppercase().into(),
            TokenKind::Keyword(keyword) => {
                // `?` and `GO TO` are spelt out.
                let is_regular = original.eq_ignore_ascii_case(keyword.text());
                self.case.spell(if is_regular { original } else { keyword.text() })
            }
            TokenKind::Name if line::is_constant(original, self.dialect) => {
                original.to_ascii_uppercase().into()
            }
            TokenKind::Name => self.format_name(original, before),
            TokenKind::Number => original.to_ascii_uppercase().into(),
            TokenKind::String if original.matches('"').count() % 2 == 1 => {
                format!("{original}\"").into()
            }
            TokenKind::Comment | TokenKind::Metacommand => format_remark(original, self.case),
            TokenKind::NotEqual => "<>".into(),
            TokenKind::LessOrEqual => "<=".into(),
            TokenKind::GreaterOrEqual => ">=".into(),
            _ => original.into(),
        };
        self.push(token.kind, &text);
    }

    fn format_name<'a>(&self, original: &'a str, before: &[Token]) -> Cow<'a, str> {
        let Some(TokenKind::Keyword(head)) = before.first().map(|token| token.kind) else {
            return self.spellings.respell(original);
        };
        if super::spacing::takes_letters(head) {
            original.to_ascii_uppercase().into()
        } else if !is_contextual_keyword(head, original) {
            self.spellings.respell(original)
        } else if self.spellings.is_defined(original) {
            original.into()
        } else if original.len() <= "BF".len() {
            original.to_ascii_uppercase().into()
        } else {
            self.case.spell(original)
        }
    }

    fn push(&mut self, kind: TokenKind, text: &str) {
        self.kinds.push(kind);
        self.output += text;
    }
}

fn collapse_space(original: &str) -> &str {
    if original.is_empty() { "" } else { " " }
}

fn keep_alignment(original: &str) -> &str {
    if original.is_empty() { " " } else { original }
}

/// Whether a statement's forms have this unreserved word, as LINE's have BF.
fn is_contextual_keyword(statement: Keyword, name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    builtins::starting_with(statement).any(|builtin| {
        builtin.signature().split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == name)
    })
}

/// In `PRINT "Score" n`, a string that touches another item is followed as if by a semicolon.
fn lacks_semicolon(before: &[Token], next: TokenKind, depth: i32) -> bool {
    use TokenKind as T;
    let [head, second, ..] = before else { return false };
    let last = before[before.len() - 1].kind;
    let starts_value = next != T::Close && ends_value(next);
    let is_using = |token: &Token| token.kind == T::Keyword(Keyword::USING);
    matches!(head.kind, T::Keyword(Keyword::PRINT | Keyword::LPRINT))
        && depth == 0
        && (last == T::String && starts_value || ends_value(last) && next == T::String)
        && second.kind != T::Hash
        && !is_using(second)
        && !before.last_chunk::<2>().is_some_and(|[using, _]| is_using(using))
}

/// How the names in some text are defined, by their lower-case form.
#[derive(Default)]
struct Spellings<'a>(FxHashMap<String, Spelling<'a>>);

#[derive(Clone, Copy)]
enum Spelling<'a> {
    Undefined,
    One(&'a str),
    /// `ball AS Ball`: the capitals tell two things apart, so they stay as typed.
    Several,
}

impl<'a> Spellings<'a> {
    fn new(text: &str, dialect: Dialect, symbols: &'a Symbols) -> Self {
        let names = lex(text, dialect).filter(|token| token.kind == TokenKind::Name);
        let mut spellings: FxHashMap<_, _> = names
            .map(|token| bare(&text[token.range()]))
            .flat_map(|name| name.split('.').chain([name]))
            .map(|name| (name.to_ascii_lowercase(), Spelling::Undefined))
            .collect();
        let mut key = String::new();
        for name in symbols.all.values().map(|symbol| bare(&symbol.name)) {
            key.replace_range(.., name);
            key.make_ascii_lowercase();
            if let Some(spelling) = spellings.get_mut(&key) {
                *spelling = match *spelling {
                    Spelling::Undefined => Spelling::One(name),
                    Spelling::One(known) if known == name => Spelling::One(name),
                    Spelling::One(_) | Spelling::Several => Spelling::Several,
                };
            }
        }
        Self(spellings)
    }

    fn get(&self, name: &str) -> Spelling<'a> {
        self.0.get(&name.to_ascii_lowercase()).copied().unwrap_or(Spelling::Undefined)
    }

    fn is_defined(&self, name: &str) -> bool {
        !matches!(self.get(bare(name)), Spelling::Undefined)
    }

    /// `typed` may be one name with dots in it, or a variable and its fields.
    fn respell<'t>(&self, original: &'t str) -> Cow<'t, str> {
        let (name, suffix) = original.split_at(bare(original).len());
        let spell = |part: &str| match self.get(part) {
            Spelling::One(defined) => defined.to_owned(),
            Spelling::Undefined | Spelling::Several => part.to_owned(),
        };
        let name = match self.is_defined(name) {
            true => spell(name),
            false => name.split('.').map(spell).collect::<Vec<_>>().join("."),
        };
        (name + suffix).into()
    }
}
