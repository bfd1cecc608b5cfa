//! The editor's questions, with plain data in and out.
//!
//! Half-typed code is the normal input. What is asked on every keystroke needs only the line
//! itself, or takes the line as it stands now beside an analysis that may be a moment old.

mod casing;
mod complete;
mod declarations;
pub mod direct_mode;
mod extent;
mod format;
mod help_topic;
mod highlight;
mod line;
mod navigate;
mod rename;
mod renumber;
mod sections;
mod signature;
mod spacing;

pub use complete::{Completion, CompletionKind, Completions};
pub use declarations::{Declaration, DeclarationKind, find_declarations, has_open_block};
pub use extent::{expression_at, statement_at};
pub use format::{format, format_as_listed, format_line};
pub use help_topic::find_help_topic;
pub use highlight::{Highlight, highlight};
pub use navigate::Item;
pub use rename::Edit;
pub use renumber::{Renumbered, Renumbering, Undefined, renumber};
pub use sections::{
    find_block_terminator, find_procedure_name, find_section, is_block_closed, is_library_prototype,
};
pub use signature::Signature;

pub use crate::syntax::leading_number as line_number;

use crate::Analysis;
use crate::dialect::Dialect;
use crate::source::{FileId, SourceFile, Span};
use crate::symbols::{Symbol, SymbolId, SymbolKind};
use crate::syntax::ast::Scalar;

/// A place as an editor counts it: the line and the byte in it, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: FileId,
    pub start: Position,
    pub end: Position,
}

impl Location {
    pub fn of(span: Span, analysis: &Analysis) -> Self {
        let source = &analysis.sources[span.file];
        let position = |offset: u32| {
            let line = source.line_of(offset);
            Position {
                line: line as usize - 1,
                column: offset as usize - source.line_range(line).start,
            }
        };
        Self { file: span.file, start: position(span.start), end: position(span.end) }
    }
}

/// One file of an analysis that was made with symbols. It costs nothing to make.
#[derive(Clone, Copy)]
pub struct View<'a> {
    analysis: &'a Analysis,
    file: FileId,
}

impl<'a> View<'a> {
    pub fn new(analysis: &'a Analysis, file: FileId) -> Self {
        Self { analysis, file }
    }

    fn dialect(self) -> Dialect {
        self.analysis.dialect
    }

    fn source(self) -> &'a SourceFile {
        &self.analysis.sources[self.file]
    }

    fn symbols(self) -> impl Iterator<Item = (SymbolId, &'a Symbol)> {
        self.analysis.symbols.all.iter()
    }

    fn symbol(self, id: SymbolId) -> &'a Symbol {
        &self.analysis.symbols.all[id]
    }

    /// The offset of a position, or of the nearest place to it that the file has.
    fn offset(self, position: Position) -> u32 {
        let number = u32::try_from(position.line).unwrap_or(u32::MAX).saturating_add(1);
        let line = self.source().line_range(number);
        (line.start + position.column.min(line.len())) as u32
    }

    /// The procedure that holds a position.
    fn scope(self, position: Position) -> Option<SymbolId> {
        let offset = self.offset(position);
        let holds =
            |span: Span| span.file == self.file && (span.start..=span.end).contains(&offset);
        let mut procedures = self.symbols().filter(|(_, symbol)| symbol.kind != SymbolKind::Type);
        procedures.find(|(_, symbol)| symbol.extent.is_some_and(holds)).map(|(id, _)| id)
    }

    /// The symbols that code in a procedure, or at module level, can name without a dot.
    fn visible(self, scope: Option<SymbolId>) -> impl Iterator<Item = &'a Symbol> {
        let extent = scope.and_then(|scope| self.symbol(scope).extent);
        // A module's variable that the procedure mentions is one that it shares.
        let is_shared = move |symbol: &Symbol| {
            extent.is_some_and(|extent| {
                let before = |at: &Span| (at.file, at.start) < (extent.file, extent.start);
                let first = symbol.references.get(symbol.references.partition_point(before));
                first.is_some_and(|at| at.file == extent.file && at.end <= extent.end)
            })
        };
        self.symbols().map(|(_, symbol)| symbol).filter(move |symbol| match symbol.kind {
            SymbolKind::Field => false,
            SymbolKind::Sub | SymbolKind::Function | SymbolKind::Type => true,
            _ if symbol.parent.is_some() => symbol.parent == scope,
            _ => scope.is_none() || symbol.global || is_shared(symbol),
        })
    }

    /// What `name` means in a scope, among the symbols that are `wanted`. A local hides a global.
    fn resolve(
        self,
        name: &str,
        scope: Option<SymbolId>,
        wanted: impl Fn(&Symbol) -> bool,
    ) -> Option<&'a Symbol> {
        let named = self.visible(scope).filter(|symbol| same_name(&symbol.name, name));
        named.filter(|symbol| wanted(symbol)).min_by_key(|symbol| symbol.parent.is_none())
    }
}

/// A name without its type suffix.
fn bare(name: &str) -> &str {
    Scalar::split(name).0
}

fn same_name(a: &str, b: &str) -> bool {
    bare(a).eq_ignore_ascii_case(bare(b))
}

fn starts_with_ignoring_case(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

#[cfg(test)]
mod tests;
