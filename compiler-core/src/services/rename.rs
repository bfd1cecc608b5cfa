//! Renaming a symbol everywhere. A name that could change what the program means is refused.

use super::spacing::takes_letters;
use super::{Location, Position, View, bare, line, same_name, starts_with_ignoring_case};
use crate::dialect::Dialect;
use crate::symbols::{Symbol, SymbolId, SymbolKind};
use crate::syntax::script::{Mention, all_mentions};
use crate::syntax::{Keyword, Token, TokenKind, lex};

/// Text that replaces what is at a location.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub location: Location,
    pub text: String,
}

impl View<'_> {
    /// The edits, in order, that rename the symbol at a position, or why there can be none.
    /// Each mention keeps its type suffix.
    pub fn rename(self, position: Position, new_name: &str) -> Result<Vec<Edit>, String> {
        let id = self.symbol_at(position).ok_or("There is no name here to rename")?;
        let symbol = self.symbol(id);
        let name = checked_name(symbol, new_name.trim(), self.dialect())?;
        if let Some((_, other)) =
            self.symbols().find(|&other| self.clashes((id, symbol), name, other))
        {
            let (sources, at) = (&self.analysis.sources, other.definition);
            let (file, line) = (&sources[at.file].name, sources.position(at).line);
            return Err(format!("{} is already in use, at {file}:{line}", other.name));
        }
        if self.names_c_function(symbol) {
            return Err("This is also its name in C: give it an ALIAS first".into());
        }
        if self.is_found_by_name(symbol) {
            return Err("CHAIN, DRAW or PLAY finds this variable by its name".into());
        }
        if self.is_typed_by_initial(symbol) && self.initials_differ(&symbol.name, name) {
            return Err(format!("{name} would get another type from its first letter"));
        }
        let edit = |&span| Edit { location: Location::of(span, self.analysis), text: name.into() };
        Ok(symbol.references.iter().map(edit).collect())
    }

    /// Whether giving a symbol `name` could hide, capture or repeat `other`.
    fn clashes(
        self,
        (id, symbol): (SymbolId, &Symbol),
        name: &str,
        (other_id, other): (SymbolId, &Symbol),
    ) -> bool {
        use SymbolKind::{Field, Label, Sub, Type};
        // `a.b` cannot be a name of its own beside a record called `a`.
        let is_field_of = |dotted: &str, record: &str| {
            dotted.split_once('.').is_some_and(|(head, _)| same_name(head, record))
        };
        let letters = self.dialect().config().significant_letters;
        let is_alike = same_name(significant(&other.name, letters), significant(name, letters))
            || symbol.record.is_some() && is_field_of(&other.name, name)
            || other.record.is_some() && is_field_of(name, &other.name);
        let may_meet = match (symbol.kind, other.kind) {
            (Field, Field) => symbol.parent == other.parent,
            (Type, Type) | (Label, Label | Sub) | (Sub, Label) => true,
            (Field | Type | Label, _) | (_, Field | Type | Label) => false,
            _ => symbol.parent == other.parent || symbol.parent.is_none() || other.parent.is_none(),
        };
        id != other_id && is_alike && may_meet
    }

    fn names_c_function(self, symbol: &Symbol) -> bool {
        let after =
            &self.analysis.sources[symbol.definition.file].text()[symbol.definition.end as usize..];
        let is_option =
            |kind| !matches!(kind, TokenKind::Open | TokenKind::Newline | TokenKind::Colon);
        let options = lex(after, self.dialect()).take_while(|token| is_option(token.kind));
        let options: Vec<_> = options.map(|token| &after[token.range()]).collect();
        let says = |word: &str| options.iter().any(|option| option.eq_ignore_ascii_case(word));
        // Only a procedure of a library block has neither a DECLARE nor an END.
        let extent = symbol.extent.map_or("", |extent| self.analysis.sources.text(extent));
        let is_outside =
            |token: Token| matches!(token.kind.keyword(), Some(Keyword::DECLARE | Keyword::END));
        let is_in_library = || {
            self.dialect().config().syntax.has_library_blocks
                && !lex(extent, self.dialect()).any(is_outside)
        };
        matches!(symbol.kind, SymbolKind::Sub | SymbolKind::Function)
            && (says("CDECL") || says("LIB") || is_in_library())
            && !says("ALIAS")
    }

    /// Whether an interpreter would pass a variable to another program, or find it in a string.
    fn is_found_by_name(self, symbol: &Symbol) -> bool {
        let (text, name) = (self.source().text(), bare(&symbol.name));
        let is_variable = matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Array);
        if !is_variable || !self.dialect().config().is_interpreted() {
            return false;
        }
        let is_mentioned = |(mention, is_array): Mention| {
            same_name(&String::from_utf8_lossy(&mention), name)
                && is_array == (symbol.kind == SymbolKind::Array)
        };
        if all_mentions(text, self.dialect()).any(is_mentioned) {
            return true;
        }
        let tokens = line::tokens(text, self.dialect());
        let ends = |token: &Token| line::ends_statement(token.kind);
        let on_one_line = |a: &Token, _: &Token| a.kind != TokenKind::Newline;
        let lines = tokens.chunk_by(on_one_line).map(line::unnumbered);
        lines.flat_map(|tokens| tokens.split(ends)).any(|statement| {
            statement.iter().any(|token| {
                match (statement[0].kind, token.kind, &text[token.range()]) {
                    (TokenKind::Keyword(Keyword::COMMON), TokenKind::Name, item) => {
                        same_name(item, name)
                    }
                    (TokenKind::Keyword(Keyword::CHAIN), TokenKind::Name, word) => {
                        same_name(word, "ALL")
                    }
                    _ => false,
                }
            })
        })
    }

    /// Whether DEFINT and its kin decide the type of some mention.
    fn is_typed_by_initial(self, symbol: &Symbol) -> bool {
        let after =
            |at: crate::source::Span| &self.analysis.sources[at.file].text()[at.end as usize..];
        let has_suffix = |&at| after(at).get(..1).is_some_and(|next| bare(next).is_empty());
        let mut depth = 0;
        let declared = lex(after(symbol.definition), self.dialect()).find(|token| {
            depth += line::nesting(token.kind);
            depth <= 0 && !matches!(token.kind, TokenKind::Space | TokenKind::Close)
        });
        matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Array | SymbolKind::Function)
            && declared.is_none_or(|token| token.kind != TokenKind::Keyword(Keyword::AS))
            && !symbol.references.iter().all(has_suffix)
    }

    /// Whether any DEFtype statement covers the initial of only one of two names.
    fn initials_differ(self, old: &str, new: &str) -> bool {
        let lines = self.analysis.sources.iter().flat_map(|(_, file)| file.text().lines());
        lines.into_iter().any(|text| {
            let tokens = line::tokens(text, self.dialect());
            let mut statements = line::unnumbered(&tokens).split(|t| line::ends_statement(t.kind));
            statements.any(|statement| covers(statement, text, old) != covers(statement, text, new))
        })
    }
}

/// Whether `statement` is a DEFtype statement that gives `name` its type.
fn covers(statement: &[Token], text: &str, name: &str) -> bool {
    let [Token { kind: TokenKind::Keyword(keyword), .. }, ranges @ ..] = statement else {
        return false;
    };
    let letter = |word: &str| word.bytes().next().map(|byte| byte.to_ascii_uppercase());
    let initial = letter(if is_fn(name) { &name["FN".len()..] } else { name });
    takes_letters(*keyword)
        && ranges.split(|token| token.kind == TokenKind::Comma).any(|range| {
            let names = range.iter().filter(|token| token.kind == TokenKind::Name);
            let letters = names.map(|token| letter(&text[token.range()]));
            letters.clone().min() <= Some(initial) && Some(initial) <= letters.max()
        })
}

/// The part of a name that tells it from others.
fn significant(name: &str, letters: Option<usize>) -> &str {
    let prefix = if is_fn(name) { "FN".len() } else { 0 };
    letters.and_then(|letters| name.get(..prefix + letters)).unwrap_or(name)
}

fn is_fn(name: &str) -> bool {
    starts_with_ignoring_case(name, "FN")
}

/// The new name without its suffix, if the symbol may have it.
fn checked_name<'a>(
    symbol: &Symbol,
    new_name: &'a str,
    dialect: Dialect,
) -> Result<&'a str, String> {
    let (old, name) = (bare(&symbol.name), bare(new_name));
    let (old_suffix, suffix) = (&symbol.name[old.len()..], &new_name[name.len()..]);
    let is_name_in = |dialect, word| lex(word, dialect).map(|it| it.kind).eq([TokenKind::Name]);
    let is_name = |word| is_name_in(dialect, word);
    let syntax = &dialect.config().syntax;
    let is_reserved = |word: &str| Keyword::find(word).is_some_and(|it| it.is_in(dialect));
    if old.starts_with(|c: char| c.is_ascii_digit()) {
        Err("A line number cannot be renamed".into())
    } else if is_reserved(name) || is_reserved(&format!("{name}$")) {
        Err(format!("{} is a reserved word", new_name.to_ascii_uppercase()))
    } else if !is_name(name) && is_name_in(Dialect::Gw, name) {
        Err(format!("{name} has a reserved word in it"))
    } else if name.starts_with('_') && !(syntax.has_underscore_names && name.starts_with("__")) {
        Err("A name cannot start with one underscore".into())
    } else if !is_name(name) || bare(name) != name || name.contains('.') && !old.contains('.') {
        Err("A name is a letter followed by letters, digits and underscores".into())
    } else if !suffix.is_empty() && suffix != old_suffix {
        Err("Renaming keeps the type: leave out the suffix".into())
    } else if is_fn(old) && symbol.description().starts_with("DEF") && !is_fn(name) {
        Err("The name of a DEF FN function starts with FN".into())
    } else if is_fn(name) && !is_fn(old) && syntax.reserves_fn_prefix {
        Err("Only the name of a DEF FN function starts with FN".into())
    } else {
        Ok(name)
    }
}
