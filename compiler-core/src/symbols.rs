//! Every name in a program and where it is used: what the editor's services are built on.
//!
//! Broken programs have symbols too. A span covers the bare name, with no type suffix, and in
//! `hero.x` the variable and the field each have their own.

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use crate::source::{FileId, Span};

crate::hir::ids! {
    SymbolId "symbol"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Variable,
    Array,
    Constant,
    Sub,
    /// A FUNCTION or a DEF FN.
    Function,
    Type,
    Field,
    /// A label or a line number.
    Label,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// As its definition writes it, with the suffix if that has one.
    pub name: Box<str>,
    pub kind: SymbolKind,
    /// How it is declared: `count AS INTEGER`, `SUB Move (x, y)`. A label has only its name.
    pub declaration: Option<Box<str>>,
    /// Where it is declared, else where it first appears.
    pub definition: Span,
    /// Every mention in source order, the definition included.
    pub references: SmallVec<Span, 1>,
    /// The procedure that it is local to, or the TYPE that it is a field of.
    pub parent: Option<SymbolId>,
    /// The TYPE of a record variable, array or field.
    pub record: Option<SymbolId>,
    /// It has no parent, and procedures see it without a SHARED statement.
    pub global: bool,
    /// A procedure or a TYPE, from its first word to the end of its END.
    pub extent: Option<Span>,
}

impl Symbol {
    /// For a hover or a signature hint.
    pub fn description(&self) -> &str {
        self.declaration.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub all: PrimaryMap<SymbolId, Symbol>,
    /// Every reference, in source order.
    mentions: Vec<(Span, SymbolId)>,
}

impl Symbols {
    pub(crate) fn new(mut all: PrimaryMap<SymbolId, Symbol>) -> Self {
        let mut mentions = Vec::with_capacity(all.values().map(|it| it.references.len()).sum());
        for (id, symbol) in &mut all {
            symbol.references.sort_unstable();
            symbol.references.dedup();
            symbol.references.shrink_to_fit();
            mentions.extend(symbol.references.iter().map(|&span| (span, id)));
        }
        mentions.sort_unstable();
        Self { all, mentions }
    }

    /// The mention that holds an offset, or ends at it.
    pub fn at(&self, file: FileId, offset: u32) -> Option<(Span, SymbolId)> {
        let after = self.mentions.partition_point(|(at, _)| (at.file, at.start) <= (file, offset));
        let last = self.mentions[..after].last().copied();
        last.filter(|(span, _)| span.file == file && offset <= span.end)
    }
}
