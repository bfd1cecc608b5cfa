//! Entities, and the scopes that bind names to them.
//!
//! `a`, `a$` and `a()` are distinct entities with the same word, unless an AS clause reserves the
//! unsuffixed name for one of them. A scope therefore maps a word to a short list of bindings.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::symbol_table::CallableId;
use crate::dialect::DialectConfig;
use crate::hir::{ArrayId, Expr, Storage, Type, VarId};
use crate::source::Span;
use crate::symbols::SymbolId;
use crate::syntax::ast::{Name, Word};

crate::hir::ids! {
    EntityId "entity"
}

/// What a name in an expression can refer to.
pub struct Entity<'a> {
    /// The declaration, or the first occurrence if there is none.
    pub name: Name<'a>,
    /// For an array the element type, and for a function the result type.
    pub ty: Type,
    pub kind: EntityKind,
    /// Visible in procedures without a SHARED statement.
    pub is_global: bool,
    pub usage: Usage,
    pub symbol: Option<SymbolId>,
}

#[derive(Clone)]
pub enum EntityKind {
    Variable(VarId),
    Array(ArrayId),
    Constant(Box<Expr>),
    Function(CallableId),
}

impl EntityKind {
    /// Whether a name with or without parentheses can refer to an entity of this kind.
    pub fn matches_syntax(&self, has_parentheses: bool) -> bool {
        match self {
            Self::Variable(_) | Self::Constant(_) => !has_parentheses,
            Self::Array(_) => has_parentheses,
            Self::Function(_) => true,
        }
    }

    pub fn has_storage(&self) -> bool {
        matches!(self, Self::Variable(_) | Self::Array(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Passed by reference, so possibly read and possibly written.
    Reference,
}

/// A flow-insensitive summary of the accesses to an entity, for the variable lints.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// By DIM, STATIC or a parameter list.
    pub is_declared: bool,
    pub first_read: Option<Span>,
    pub is_assigned: bool,
    /// Possibly read, or assigned by a statement that has other side effects.
    pub is_used: bool,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub entity: EntityId,
    /// The unsuffixed name refers to `entity`, regardless of DEFtype.
    pub claims_name: bool,
}

#[derive(Default)]
pub struct Scope<'a>(FxHashMap<Word<'a>, SmallVec<Binding, 2>>);

impl<'a> Scope<'a> {
    pub fn bind(&mut self, word: Word<'a>, binding: Binding) {
        let bindings = self.0.entry(word).or_default();
        bindings.retain(|known| known.entity != binding.entity);
        bindings.insert(if binding.claims_name { 0 } else { bindings.len() }, binding);
    }

    pub fn unbind(&mut self, word: Word<'a>, entity: EntityId) {
        if let Some(bindings) = self.0.get_mut(&word) {
            bindings.retain(|known| known.entity != entity);
        }
    }

    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.0.values().flatten().map(|binding| binding.entity)
    }

    pub fn get(&self, word: Word<'a>) -> &[Binding] {
        self.0.get(&word).map_or(&[], |bindings| bindings)
    }
}

/// The scope that receives a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeLevel {
    Module,
    /// The current procedure's, with the storage class of the new variable.
    Procedure(Storage),
}

/// The prefix of `word` that distinguishes it from other names in the dialect.
pub fn significant_prefix<'a>(config: &DialectConfig, word: Word<'a>) -> Word<'a> {
    config.significant_letters.and_then(|length| word.0.get(..length)).map_or(word, Word)
}

/// Splits `hero.pos.x` into `hero` and `pos.x`.
pub fn split_at_dot<'a>(name: &Name<'a>) -> Option<(Name<'a>, Name<'a>)> {
    let dot = name.word.0.bytes().position(|byte| byte == b'.')?;
    let middle = name.span.start + dot as u32;
    let (head, rest) = (Word(&name.word.0[..dot]), Word(&name.word.0[dot + 1..]));
    Some((
        Name { word: head, suffix: None, span: Span { end: middle, ..name.span } },
        Name { word: rest, suffix: name.suffix, span: Span { start: middle + 1, ..name.span } },
    ))
}
