//! The form of the call or statement that the cursor is in, and the argument that is due.

use std::ops::Range;

use super::{Position, View, line};
use crate::builtins::{self, Builtin, Role};
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::{Keyword, Token, TokenKind};

/// How many enclosing parentheses are tried, from the innermost out.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub text: String,
    /// The bytes of `text` that show the argument at the cursor.
    pub active: Option<Range<usize>>,
}

/// A list of arguments that is still open at the cursor.
struct List {
    /// How many tokens of the statement precede its parenthesis.
    start: usize,
    commas: usize,
}

impl View<'_> {
    /// The hint at a position in `text`, which is that line as it stands now.
    pub fn signature(self, text: &str, position: Position) -> Option<Signature> {
        let text = &text[..text.floor_char_boundary(position.column)];
        let tokens = line::tokens(text, self.dialect());
        let statement = line::last_statement(&tokens);
        let last = statement.last()?;
        if matches!(last.kind, TokenKind::Comment | TokenKind::Metacommand) {
            return None;
        }
        let scope = self.scope(position);
        let (commas, lists) = open_lists(statement);
        let mut calls = lists.iter().rev().take(MAX_DEPTH);
        calls
            .find_map(|list| self.of_call(&statement[..list.start], list.commas, text, scope))
            .or_else(|| {
                let is_typing_head = statement.len() == 1 && last.range().end == text.len();
                if is_typing_head {
                    None
                } else {
                    self.of_statement(statement, commas, text, scope)
                }
            })
    }

    /// `before` ends with what is called.
    fn of_call(
        self,
        before: &[Token],
        commas: usize,
        text: &str,
        scope: Option<SymbolId>,
    ) -> Option<Signature> {
        let (callee, earlier) = before.split_last()?;
        let after_call =
            earlier.last().is_some_and(|t| t.kind == TokenKind::Keyword(Keyword::CALL));
        let forms = match callee.kind {
            TokenKind::Keyword(keyword) => {
                let role = if earlier.is_empty() { Role::Statement } else { Role::Function };
                let rows = self.builtins(keyword).filter(|row| row.role == role);
                let is_call = |form: &String| {
                    form[keyword.text().len()..].trim_start_matches('[').starts_with('(')
                };
                let mut forms = Vec::from_iter(rows.map(Builtin::signature).filter(is_call));
                // A dialect may have its own row for a function, with the same form.
                forms.dedup();
                forms
            }
            TokenKind::Name => {
                let kind = if after_call { SymbolKind::Sub } else { SymbolKind::Function };
                self.described(&text[callee.range()], kind, scope)
            }
            _ => Vec::new(),
        };
        best(forms, |form| parenthesized(form, commas))
    }

    fn of_statement(
        self,
        statement: &[Token],
        commas: usize,
        text: &str,
        scope: Option<SymbolId>,
    ) -> Option<Signature> {
        let head = statement.first()?;
        let TokenKind::Keyword(keyword) = head.kind else {
            let forms = self.described(&text[head.range()], SymbolKind::Sub, scope);
            return best(forms, |form| parenthesized(form, commas));
        };
        let is_typed = |row: &&Builtin| {
            let mut typed = statement.iter().map(|token| &text[token.range()]).skip(1);
            let mut words = row.name().split(' ').skip(1);
            words.all(|word| typed.next().is_some_and(|typed| typed.eq_ignore_ascii_case(word)))
        };
        let rows = self.builtins(keyword).filter(|row| row.role == Role::Statement);
        let rows: Vec<_> = rows.filter(is_typed).collect();
        let name = rows.iter().map(|row| row.name()).max_by_key(|name| name.len())?;
        let forms = rows.iter().filter(|row| row.name() == name).map(|row| row.signature());
        best(forms.collect(), |form| argument(form, name.len(), commas))
    }

    fn builtins(self, keyword: Keyword) -> impl Iterator<Item = &'static Builtin> {
        let dialect = self.dialect();
        builtins::starting_with(keyword).filter(move |builtin| builtin.is_in(dialect))
    }

    fn described(self, name: &str, kind: SymbolKind, scope: Option<SymbolId>) -> Vec<String> {
        let symbol = self.resolve(name, scope, |symbol| symbol.kind == kind);
        symbol.map(|symbol| symbol.description().to_owned()).into_iter().collect()
    }
}

/// The commas outside all parentheses, and the lists left open, outermost first.
fn open_lists(statement: &[Token]) -> (usize, Vec<List>) {
    let (mut commas, mut lists) = (0, Vec::<List>::new());
    for (start, token) in statement.iter().enumerate() {
        match token.kind {
            TokenKind::Open => lists.push(List { start, commas: 0 }),
            TokenKind::Close => drop(lists.pop()),
            TokenKind::Comma => *lists.last_mut().map_or(&mut commas, |list| &mut list.commas) += 1,
            _ => {}
        }
    }
    (commas, lists)
}

/// The first form that has room for the argument, else the first form.
fn best(forms: Vec<String>, active: impl Fn(&str) -> Option<Range<usize>>) -> Option<Signature> {
    let signatures = forms.into_iter().map(|text| Signature { active: active(&text), text });
    signatures.min_by_key(|signature| signature.active.is_none())
}

fn parenthesized(form: &str, commas: usize) -> Option<Range<usize>> {
    argument(form, form.find('(')? + 1, commas)
}

/// The argument after that many commas, in the list that starts at byte `start` of a form.
fn argument(form: &str, mut start: usize, commas: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    let list = form[start..].split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == ',' || depth < 0
    });
    for (index, piece) in list.enumerate() {
        if index == commas {
            let is_padding = |c| matches!(c, ' ' | '[' | ']');
            let rest = piece.trim_start_matches(is_padding);
            let start = start + piece.len() - rest.len();
            let end = start + rest.trim_end_matches(is_padding).len();
            return (start < end).then_some(start..end);
        }
        start += piece.len() + 1;
        if form[..start.min(form.len())].ends_with(')') && start <= form.len() {
            break;
        }
    }
    None
}
