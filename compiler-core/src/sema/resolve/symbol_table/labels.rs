//! The namespace of labels and line numbers. Each body has its own.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{CallableId, ModuleScope, SymbolTable};
use crate::diagnostic::{Diagnostic, DiagnosticCode, find_closest_word};
use crate::hir::LabelId;
use crate::sema::hir_builder::HirBuilder;
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{self, Name, Word};
use crate::syntax::line_number;

/// The procedure that contains a label, or `None` for module-level code.
pub type LabelOwner = Option<CallableId>;

#[derive(Clone, Copy)]
pub struct Label {
    pub id: LabelId,
    /// The length of the DATA that precedes it, for RESTORE.
    pub data_offset: usize,
    span: Span,
    /// Within its module or immediate input.
    statement_index: usize,
    symbol: Option<SymbolId>,
}

type LabelMap<'a> = FxHashMap<(LabelOwner, Word<'a>), Label>;

#[derive(Default)]
pub(super) struct LabelScope<'a> {
    /// The labels of the module, or of the current immediate input.
    inner: LabelMap<'a>,
    /// The labels of the module, once a session has started.
    outer: Option<LabelMap<'a>>,
}

impl<'a> LabelScope<'a> {
    fn get(&self, owner: LabelOwner, word: Word<'a>) -> Option<&Label> {
        self.inner.get(&(owner, word)).or_else(|| self.outer.as_ref()?.get(&(owner, word)))
    }
}

impl<'a> ModuleScope<'a> {
    /// Looks `word` up among the labels of module-level code.
    pub fn find_label(&self, word: Word<'a>) -> Option<LabelId> {
        self.labels.get(None, word).map(|label| label.id)
    }
}

impl<'a> SymbolTable<'a> {
    pub fn reserve_labels(&mut self, count: usize) {
        self.module.labels.inner.reserve(count);
    }

    /// Drops the labels of the previous immediate input. New ones shadow the module's.
    pub fn reset_session_labels(&mut self) {
        let LabelScope { inner, outer } = &mut self.module.labels;
        outer.get_or_insert(std::mem::take(inner));
    }

    /// Returns the error if `owner` has the label already.
    pub fn define_label(
        &mut self,
        hir: &mut HirBuilder,
        name: &Name<'a>,
        owner: LabelOwner,
        statement_index: usize,
    ) -> Option<Diagnostic> {
        let (id, data_offset) = (hir.new_label(), hir.data_length());
        match self.module.labels.inner.entry((owner, name.word)) {
            Entry::Vacant(vacant) => {
                let parent = owner.and_then(|callable| self.callables[callable].symbol);
                let symbol = self.cross_references.define(name, SymbolKind::Label, parent);
                vacant.insert(Label { id, data_offset, span: name.span, statement_index, symbol });
                None
            }
            Entry::Occupied(first) => {
                let error = Diagnostic::error(DiagnosticCode::DuplicateLabel, name.span);
                Some(error.label(first.get().span, "it is here too"))
            }
        }
    }

    pub fn find_label(&self, owner: LabelOwner, word: Word<'a>) -> Option<Label> {
        self.module.labels.get(owner, word).copied()
    }

    pub fn has_label(&self, owner: LabelOwner, word: Word<'a>) -> bool {
        self.module.labels.get(owner, word).is_some()
    }

    /// The owner of the label that RESTORE means by `word`: the module's code, the current
    /// procedure, or if the dialect allows that, the first procedure that has it.
    pub fn find_data_label_owner(&self, word: Word<'a>) -> LabelOwner {
        let others = self.callables.keys().filter(|_| self.config.syntax.has_loose_declarations);
        let mut owners = [None, self.current_callable()].into_iter().chain(others.map(Some));
        owners.find(|&owner| self.has_label(owner, word)).flatten()
    }

    /// As [`Self::find_label`], and records the reference.
    pub fn use_label(&mut self, owner: LabelOwner, name: &Name<'a>) -> Option<Label> {
        let label = self.find_label(owner, name.word)?;
        self.add_reference(label.symbol, name.span);
        Some(label)
    }

    /// The index of a module-level label among the statements that are being checked.
    pub fn label_statement_index(&self, word: Word<'a>) -> Option<usize> {
        self.module.labels.inner.get(&(None, word)).map(|label| label.statement_index)
    }

    /// Interprets the operand of RUN as a label, if it is one.
    pub fn as_label(&self, expr: &ast::Expr<'a>) -> Option<Name<'a>> {
        match expr.kind {
            ast::ExprKind::Number(digits) => {
                Some(Name { word: line_number(digits), suffix: None, span: expr.span })
            }
            ast::ExprKind::Path(path)
                if path.subscripts.is_none() && !self.is_string_expression(expr) =>
            {
                Some(path.name).filter(|name| self.has_label(None, name.word))
            }
            _ => None,
        }
    }

    pub fn undefined_label_error(&self, name: &Name<'a>, owner: LabelOwner) -> Diagnostic {
        let error = Diagnostic::error(DiagnosticCode::LabelNotDefined, name.span);
        let LabelScope { inner, outer } = &self.module.labels;
        let labels = || inner.iter().chain(outer.iter().flatten());
        if let Some((_, label)) = labels().find(|((_, word), _)| *word == name.word) {
            let detail = match owner == self.current_callable() {
                true => "a jump cannot enter or leave a procedure",
                false => "this needs a label in the module's own code",
            };
            return error.detail(detail).label(label.span, "the label is here");
        }
        if name.is_line_number() {
            return error.detail(format!("no line has the number {name}"));
        }
        let error = error.detail(format!("no line starts with `{name}:`"));
        if self.definitions.contains_key(&name.word) {
            return error.hint(format!("`{name}` is a procedure; write CALL {name}"));
        }
        let known = labels().filter(|((other, _), _)| *other == owner).map(|((_, word), _)| word.0);
        error.suggest(find_closest_word(name.word.0, known))
    }
}
