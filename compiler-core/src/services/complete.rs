//! What may be typed next: keywords, names in scope, and the fields of a record.

use super::casing::KeywordCase;
use super::{Position, View, line, same_name, starts_with_ignoring_case};
use crate::builtins::{self, Role};
use crate::dialect::Dialect;
use crate::symbols::{Symbol, SymbolId, SymbolKind};
use crate::syntax::ast::Scalar;
use crate::syntax::{DIRECTIVES, Keyword, Token, TokenKind, constants};

/// More than anyone scrolls through; another letter narrows the list.
const MAX_ITEMS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// An item replaces the bytes of the line from here to the cursor.
    pub start_column: usize,
    /// Local names, then the other names, then keywords.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    /// A declaration or a signature.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Symbol(SymbolKind),
}

/// What belongs at the cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Statement,
    Value,
    Type,
    Label,
    Sub,
    /// A name that is being made up, or the inside of a string or comment.
    Nothing,
}

impl<'a> View<'a> {
    /// The completions at a position in `text`, which is that line as it stands now.
    pub fn complete(self, text: &str, position: Position) -> Completions {
        let text = &text[..text.floor_char_boundary(position.column)];
        let tokens = line::tokens(text, self.dialect());
        if let [Token { kind: TokenKind::Directive, start, .. }] = tokens[..] {
            let items = list_directives(&text[start as usize..], self.detect_case());
            return Completions { start_column: start as usize, items };
        }
        let (before, word) = split_word(&tokens, text);
        let scope = self.scope(position);
        let (path, start) = word.rsplit_once('.').unwrap_or(("", word));
        let is_field = word.contains('.') || ends_with_dot(before, text);
        if let Some(record) = is_field.then(|| self.record(before, path, text, scope)).flatten() {
            let fields = self.symbols().map(|(_, symbol)| symbol).filter(|field| {
                field.parent == Some(record) && starts_with_ignoring_case(&field.name, start)
            });
            let items = fields.take(MAX_ITEMS).map(of_symbol).collect();
            return Completions { start_column: text.len() - start.len(), items };
        }
        let wanted = if ends_with_dot(before, text) { Wanted::Nothing } else { wanted(before) };
        let mut items = self.names(word, wanted, scope, position);
        items.extend(keywords(word, wanted, self.dialect(), self.detect_case()));
        if wanted == Wanted::Value && word.starts_with('_') && Keyword::_BIT.is_in(self.dialect()) {
            items.extend(list_constants(word));
        }
        Completions { start_column: text.len() - word.len(), items }
    }

    fn detect_case(self) -> KeywordCase {
        KeywordCase::detect(Some(self.source().text()), self.dialect())
    }

    fn names(
        self,
        word: &str,
        wanted: Wanted,
        scope: Option<SymbolId>,
        at: Position,
    ) -> Vec<Completion> {
        // Analysis makes a variable of the half-typed word itself.
        let start = self.offset(Position { column: at.column.saturating_sub(word.len()), ..at });
        let is_being_typed = |symbol: &Symbol| matches!(symbol.references[..], [only] if only.file == self.file && only.start == start);
        let mut names: Vec<_> = self
            .visible(scope)
            .filter(|symbol| starts_with_ignoring_case(&symbol.name, word))
            .filter(|symbol| fits(symbol.kind, wanted) && !is_being_typed(symbol))
            .collect();
        names.sort_by_key(|symbol| symbol.parent.is_none());
        names.truncate(MAX_ITEMS);
        names.sort_by_cached_key(|symbol| {
            (symbol.parent.is_none(), symbol.name.to_ascii_lowercase())
        });
        names.into_iter().map(of_symbol).collect()
    }

    /// The TYPE of the place that ends in the dotted `path`: `hero.home`, or `crew(2).home`.
    fn record(
        self,
        before: &[Token],
        path: &str,
        text: &str,
        scope: Option<SymbolId>,
    ) -> Option<SymbolId> {
        let elements = match ends_with_dot(before, text) {
            true => line::find_subscripted_names(&before[..before.len() - 1]),
            false => Vec::new(),
        };
        let parts = elements.iter().map(|name| &text[name.range()]);
        let is_array = parts.clone().next().is_some_and(|first| !first.contains('.'));
        let kinds =
            [if is_array { SymbolKind::Array } else { SymbolKind::Variable }, SymbolKind::Function];
        let mut names =
            parts.chain([path]).flat_map(|it| it.split('.')).filter(|it| !it.is_empty());
        let variable = self.resolve(names.next()?, scope, |symbol| kinds.contains(&symbol.kind))?;
        names.try_fold(variable.record?, |record, name| {
            let mut fields = self.symbols().filter(|(_, field)| field.parent == Some(record));
            fields.find(|(_, field)| same_name(&field.name, name))?.1.record
        })
    }
}

/// The word that `text` ends in, and the tokens before it.
fn split_word<'t>(tokens: &'t [Token], text: &'t str) -> (&'t [Token], &'t str) {
    match tokens.split_last() {
        Some((last, before))
            if last.range().end == text.len()
                && matches!(last.kind, TokenKind::Name | TokenKind::Keyword(_))
                && !text.ends_with('?') =>
        {
            (before, &text[last.range()])
        }
        _ => (tokens, ""),
    }
}

/// Until a letter follows it, the dot in `crew(2).` lexes as a number.
fn ends_with_dot(tokens: &[Token], text: &str) -> bool {
    matches!(tokens, [.., close, dot] if close.kind == TokenKind::Close && &text[dot.range()] == ".")
}

fn wanted(before: &[Token]) -> Wanted {
    use TokenKind as T;
    let statement = line::last_statement(before);
    let is_list_item = |token: &&Token| matches!(token.kind, T::Name | T::Number | T::Comma);
    let keyword =
        statement.iter().rfind(|token| !is_list_item(token)).and_then(|it| it.kind.keyword());
    match statement.last().map(|token| token.kind) {
        None => Wanted::Statement,
        Some(T::Comment | T::Metacommand | T::Data | T::String | T::Keyword(Keyword::DATA)) => {
            Wanted::Nothing
        }
        Some(T::Keyword(Keyword::SUB | Keyword::FUNCTION | Keyword::TYPE | Keyword::CONST)) => {
            Wanted::Nothing
        }
        Some(T::Keyword(Keyword::AS)) if !is_file_statement(statement) => Wanted::Type,
        Some(T::Keyword(Keyword::CALL)) => Wanted::Sub,
        Some(T::Keyword(_) | T::Comma) if keyword.is_some_and(line::takes_label) => Wanted::Label,
        Some(_) => Wanted::Value,
    }
}

fn is_file_statement(statement: &[Token]) -> bool {
    matches!(statement[0].kind, TokenKind::Keyword(head) if head.has_file_as())
}

fn fits(kind: SymbolKind, wanted: Wanted) -> bool {
    use SymbolKind::*;
    match wanted {
        Wanted::Statement => matches!(kind, Variable | Array | Sub | Function),
        Wanted::Value => matches!(kind, Variable | Array | Constant | Function),
        Wanted::Type => kind == Type,
        Wanted::Label => kind == Label,
        Wanted::Sub => kind == Sub,
        Wanted::Nothing => false,
    }
}

fn keywords(word: &str, wanted: Wanted, dialect: Dialect, case: KeywordCase) -> Vec<Completion> {
    let role = if wanted == Wanted::Statement { Role::Statement } else { Role::Function };
    let rows = |keyword| builtins::starting_with(keyword).filter(move |row| row.is_in(dialect));
    let has_role = |keyword, role| rows(keyword).any(|row| row.role == role);
    let fits = |&keyword: &Keyword| match wanted {
        Wanted::Statement => {
            has_role(keyword, Role::Statement) || !has_role(keyword, Role::Function)
        }
        // Statement words come later in a statement too: LINE INPUT, END SELECT, FOR OUTPUT.
        Wanted::Value => true,
        Wanted::Type => {
            Scalar::named().any(|it| it.name().split(' ').any(|it| it == keyword.text()))
        }
        Wanted::Label | Wanted::Sub | Wanted::Nothing => false,
    };
    let matching =
        Keyword::of(dialect).filter(|keyword| starts_with_ignoring_case(keyword.text(), word));
    let mut found: Vec<_> = matching.filter(fits).collect();
    found.sort_by_key(|&keyword| (!has_role(keyword, role), keyword.text()));
    let completion = |keyword: Keyword| {
        let row = rows(keyword).min_by_key(|builtin| builtin.role != role);
        let detail = row.map(|builtin| builtin.signature()).unwrap_or_default();
        Completion {
            text: case.spell(keyword.text()).into(),
            kind: CompletionKind::Keyword,
            detail,
        }
    };
    found.into_iter().map(completion).collect()
}

fn list_directives(word: &str, case: KeywordCase) -> Vec<Completion> {
    let matching = DIRECTIVES.iter().filter(|(name, _)| starts_with_ignoring_case(name, word));
    let make_item = |&(name, usage): &(&str, &str)| {
        let text = if case == KeywordCase::Mixed { name.into() } else { name.to_ascii_uppercase() };
        Completion { text, kind: CompletionKind::Keyword, detail: usage.into() }
    };
    matching.map(make_item).collect()
}

fn list_constants(word: &str) -> Vec<Completion> {
    let mut names: Vec<_> =
        constants::list_constants().filter(|name| starts_with_ignoring_case(name, word)).collect();
    names.sort_unstable();
    let kind = CompletionKind::Symbol(SymbolKind::Constant);
    let make_item = |name: &str| Completion { text: name.into(), kind, detail: String::new() };
    names.into_iter().map(make_item).collect()
}

fn of_symbol(symbol: &Symbol) -> Completion {
    let kind = CompletionKind::Symbol(symbol.kind);
    Completion { text: symbol.name.to_string(), kind, detail: symbol.description().to_owned() }
}
