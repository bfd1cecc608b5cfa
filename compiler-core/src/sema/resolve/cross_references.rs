//! Collects the definitions and references of each name as [`Symbols`], for the editor's services.
//! In a build it is disabled, and every method is a no-op.

use cranelift_entity::PrimaryMap;

use crate::source::{Sources, Span};
use crate::symbols::{Symbol, SymbolId, SymbolKind, Symbols};
use crate::syntax::ast::{Header, Name, ProcKind};

pub struct CrossReferences {
    symbols: Option<PrimaryMap<SymbolId, Symbol>>,
    is_paused: bool,
}

impl CrossReferences {
    pub fn new(is_enabled: bool) -> Self {
        Self { symbols: is_enabled.then(PrimaryMap::new), is_paused: false }
    }

    pub fn is_enabled(&self) -> bool {
        self.symbols.is_some()
    }

    pub fn define(
        &mut self,
        name: &Name,
        kind: SymbolKind,
        parent: Option<SymbolId>,
    ) -> Option<SymbolId> {
        let symbols = self.symbols.as_mut().filter(|_| !name.word.0.is_empty())?;
        Some(symbols.push(Symbol {
            name: name.to_string().into(),
            declaration: None,
            kind,
            definition: name.span,
            references: [name.span].into(),
            parent,
            record: None,
            global: false,
            extent: None,
        }))
    }

    /// Defines a global symbol whose declaration is the text of `header`.
    pub fn define_procedure(&mut self, header: &Header, sources: &Sources) -> Option<SymbolId> {
        let kind =
            if header.kind == ProcKind::Sub { SymbolKind::Sub } else { SymbolKind::Function };
        let id = self.define(&header.name, kind, None);
        let symbol = self.get_mut(id)?;
        symbol.declaration = Some(sources.text(header.span).into());
        symbol.global = true;
        id
    }

    pub fn get_mut(&mut self, symbol: Option<SymbolId>) -> Option<&mut Symbol> {
        self.symbols.as_mut()?.get_mut(symbol?)
    }

    /// While paused, [`Self::add_reference`] does nothing. Returns the previous value.
    pub fn set_paused(&mut self, is_paused: bool) -> bool {
        std::mem::replace(&mut self.is_paused, is_paused)
    }

    pub fn add_reference(&mut self, symbol: Option<SymbolId>, span: Span) {
        if let Some(symbol) = self.get_mut(symbol.filter(|_| !self.is_paused)) {
            symbol.references.push(span);
        }
    }

    pub fn finish(self) -> Symbols {
        Symbols::new(self.symbols.unwrap_or_default())
    }
}
