//! The symbol table: what each name refers to, and what is known about the referent.
//!
//! BASIC has separate namespaces for variables, procedures, types and labels; each has a submodule.
//! There are at most two scopes, the module's and a procedure's, so a lookup is at most two hash
//! probes. Entities, callables and records are append-only, so a checkpoint is their counts.

mod implicit_types;
mod labels;
mod procedures;
mod records;
mod variables;

use std::cell::Cell;
use std::ops::Range;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

pub use self::implicit_types::{Context, initial_letter};
use self::labels::LabelScope;
pub use self::labels::{Label, LabelOwner};
pub use self::procedures::{Callable, CallableId, Formal};
use self::records::RecordTable;
use super::cross_references::CrossReferences;
use super::scope::{Entity, EntityId, Scope};
use crate::dialect::DialectConfig;
use crate::hir::RecordId;
use crate::source::Span;
use crate::symbols::Symbols;
use crate::syntax::ast::Word;

pub struct SymbolTable<'a> {
    config: &'static DialectConfig,
    entities: PrimaryMap<EntityId, Entity<'a>>,
    callables: PrimaryMap<CallableId, Callable<'a>>,
    /// The SUBs and FUNCTIONs that any module defines.
    definitions: FxHashMap<Word<'a>, CallableId>,
    records: RecordTable<'a>,
    module: ModuleScope<'a>,
    locals: LocalScope<'a>,
    context: Context,
    /// A bit for each letter whose default type depends on which DEFtype statements have run.
    ambiguous_letters: u32,
    /// The first of `ambiguous_letters` that a lookup has depended on.
    ambiguous_use: Cell<Option<usize>>,
    cross_references: CrossReferences,
}

/// The names that one module declares.
#[derive(Default)]
pub struct ModuleScope<'a> {
    scope: Scope<'a>,
    types: FxHashMap<Word<'a>, (RecordId, Span)>,
    labels: LabelScope<'a>,
    /// The first DECLARE of each name.
    prototypes: FxHashMap<Word<'a>, CallableId>,
    /// The number of members that the module has listed for each COMMON block.
    common_counts: FxHashMap<Word<'a>, usize>,
    /// The module's part of the program's DATA.
    data: Range<usize>,
    /// The module has a DECLARE or a SHARED, so its author knows QuickBASIC's scope rules.
    uses_explicit_scoping: bool,
}

/// The names that one procedure declares. The default is for module-level code, which has none.
#[derive(Default)]
pub struct LocalScope<'a> {
    scope: Scope<'a>,
    callable: Option<CallableId>,
    /// Its variables keep their values between calls.
    is_static: bool,
    /// Every module variable is visible, and undeclared names are module variables.
    inherits_module: bool,
}

impl LocalScope<'_> {
    pub fn for_procedure(callable: CallableId, is_static: bool, inherits_module: bool) -> Self {
        Self { scope: Scope::default(), callable: Some(callable), is_static, inherits_module }
    }

    /// Gives static storage to later declarations, since the procedure's frame layout is final.
    pub fn freeze_frame(&mut self) {
        self.is_static = true;
    }
}

pub struct SymbolCheckpoint {
    entity_count: usize,
    callable_count: usize,
    record_count: usize,
    context: Context,
}

impl<'a> SymbolTable<'a> {
    pub fn new(config: &'static DialectConfig, collects_references: bool) -> Self {
        Self {
            config,
            entities: PrimaryMap::new(),
            callables: PrimaryMap::new(),
            definitions: FxHashMap::default(),
            records: RecordTable::default(),
            module: ModuleScope::default(),
            locals: LocalScope::default(),
            context: Context::default(),
            ambiguous_letters: 0,
            ambiguous_use: Cell::new(None),
            cross_references: CrossReferences::new(collects_references),
        }
    }

    pub fn module(&self) -> &ModuleScope<'a> {
        &self.module
    }

    pub fn replace_module(&mut self, module: ModuleScope<'a>) -> ModuleScope<'a> {
        std::mem::replace(&mut self.module, module)
    }

    pub fn replace_locals(&mut self, locals: LocalScope<'a>) -> LocalScope<'a> {
        std::mem::replace(&mut self.locals, locals)
    }

    /// `None` in module-level code.
    pub fn current_callable(&self) -> Option<CallableId> {
        self.locals.callable
    }

    pub fn in_procedure(&self) -> bool {
        self.locals.callable.is_some()
    }

    pub fn data_range(&self) -> Range<usize> {
        self.module.data.clone()
    }

    pub fn set_data_range(&mut self, range: Range<usize>) {
        self.module.data = range;
    }

    pub fn uses_explicit_scoping(&self) -> bool {
        self.module.uses_explicit_scoping
    }

    pub fn mark_explicit_scoping(&mut self) {
        self.module.uses_explicit_scoping = true;
    }

    /// Returns the position of the module's next member of the COMMON `block`, and advances it.
    pub fn next_common_position(&mut self, block: Word<'a>) -> usize {
        let count = self.module.common_counts.entry(block).or_default();
        std::mem::replace(count, *count + 1)
    }

    pub fn cross_references(&mut self) -> &mut CrossReferences {
        &mut self.cross_references
    }

    pub fn into_editor_symbols(self) -> Symbols {
        self.cross_references.finish()
    }

    pub fn checkpoint(&self) -> SymbolCheckpoint {
        SymbolCheckpoint {
            entity_count: self.entities.len(),
            callable_count: self.callables.len(),
            record_count: self.records.count(),
            context: self.context,
        }
    }

    pub fn roll_back(&mut self, checkpoint: SymbolCheckpoint) {
        self.truncate_entities(checkpoint.entity_count);
        self.truncate_callables(checkpoint.callable_count);
        self.truncate_records(checkpoint.record_count);
        self.context = checkpoint.context;
    }
}
