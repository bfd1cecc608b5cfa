//! From a name to its definition and its uses, and the outline of a file.

use super::{Location, Position, View};
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};

/// A procedure, a TYPE or a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub kind: SymbolKind,
    pub name: String,
    /// As a signature hint shows it.
    pub description: String,
    /// From 0, as in a [`Position`].
    pub first_line: usize,
    pub last_line: usize,
}

impl View<'_> {
    /// The symbol whose name is at a position, or whose suffix is just before it.
    pub(super) fn symbol_at(self, position: Position) -> Option<SymbolId> {
        let (symbols, offset) = (&self.analysis.symbols, self.offset(position));
        let after_suffix = || {
            let before = self.source().text().get(..offset as usize)?;
            symbols.at(self.file, super::bare(before).len() as u32)
        };
        symbols.at(self.file, offset).or_else(after_suffix).map(|(_, id)| id)
    }

    pub fn definition(self, position: Position) -> Option<Location> {
        let symbol = self.symbol(self.symbol_at(position)?);
        Some(Location::of(symbol.definition, self.analysis))
    }

    /// What the name at a position is: `count AS INTEGER`.
    pub fn describe(self, position: Position) -> Option<String> {
        Some(self.symbol(self.symbol_at(position)?).description().to_owned())
    }

    /// Every mention of the name at a position, in all the program's files, in order.
    pub fn references(self, position: Position) -> Vec<Location> {
        let spans = self.symbol_at(position).map(|id| &self.symbol(id).references);
        spans.into_iter().flatten().map(|&span| Location::of(span, self.analysis)).collect()
    }

    /// This file's procedures, TYPEs and labels, in order.
    pub fn outline(self) -> Vec<Item> {
        let item = |symbol: &crate::symbols::Symbol| {
            let label = (symbol.kind == SymbolKind::Label).then_some(symbol.definition);
            let span: Span = symbol.extent.or(label).filter(|span| span.file == self.file)?;
            let Location { start, end, .. } = Location::of(span, self.analysis);
            Some(Item {
                kind: symbol.kind,
                name: symbol.name.to_string(),
                description: symbol.description().to_owned(),
                first_line: start.line,
                last_line: end.line,
            })
        };
        let mut items: Vec<_> = self.symbols().filter_map(|(_, symbol)| item(symbol)).collect();
        items.sort_by_key(|item| item.first_line);
        items
    }
}
