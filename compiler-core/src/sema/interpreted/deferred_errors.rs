//! Tracks where a statement of an interpreted dialect fails.
//!
//! An interpreter performed the effects that precede an error, and nothing after it. The checker
//! emits the whole statement, with an operation that raises the first error, and this state then
//! tells which operations to discard. All positions are indices into the pending operations.

use crate::hir::Op;
use crate::sema::hir_builder::HirBuilder;

#[derive(Clone, Copy, Default)]
pub struct DeferredErrors {
    /// `None` outside a statement of an interpreted dialect, where errors are not deferred.
    statement: Option<StatementState>,
}

#[derive(Clone, Copy, Default)]
struct StatementState {
    /// The position just after the operation that raises the first error.
    failure_end: Option<usize>,
    /// The operations before this position run even if the rest of the statement failed to parse.
    committed_end: Option<usize>,
    /// Errors are not reported, since they occur in only some of the statement's typings.
    is_quiet: bool,
}

impl DeferredErrors {
    pub fn begin_statement(&mut self, is_quiet: bool) {
        self.statement = Some(StatementState { is_quiet, ..StatementState::default() });
    }

    pub fn end_statement(&mut self) {
        self.statement = None;
    }

    pub fn is_active(&self) -> bool {
        self.statement.is_some()
    }

    pub fn is_quiet(&self) -> bool {
        self.statement.is_some_and(|state| state.is_quiet)
    }

    pub fn set_quiet(&mut self, is_quiet: bool) {
        self.statement.iter_mut().for_each(|state| state.is_quiet = is_quiet);
    }

    pub fn has_failed(&self) -> bool {
        self.statement.is_some_and(|state| state.failure_end.is_some())
    }

    /// Emits `raise`, unless the statement has failed already.
    pub fn fail(&mut self, hir: &mut HirBuilder, raise: Op) {
        if let Some(StatementState { failure_end: end @ None, .. }) = &mut self.statement {
            hir.emit(raise);
            *end = Some(hir.op_count());
        }
    }

    /// Keeps the operations so far, even if the rest of the statement failed to parse.
    pub fn commit(&mut self, hir: &HirBuilder) {
        self.statement.iter_mut().for_each(|state| state.committed_end = Some(hir.op_count()));
    }

    /// For a statement that begins at `start` and has a parse error: discards its uncommitted
    /// operations, unless it has failed already.
    pub fn discard_uncommitted(&mut self, hir: &mut HirBuilder, start: usize) {
        if let Some(StatementState { failure_end: None, committed_end, .. }) = self.statement {
            hir.discard_ops(committed_end.unwrap_or(start));
        }
    }

    /// Starts a scope that fails independently. Returns the value for [`Self::leave_scope`].
    pub fn enter_scope(&mut self) -> Option<usize> {
        self.statement.as_mut()?.failure_end.take()
    }

    /// Discards the operations after the scope's failure, and restores the outer scope's.
    pub fn leave_scope(&mut self, hir: &mut HirBuilder, outer: Option<usize>) {
        if let Some(state) = &mut self.statement
            && let Some(end) = std::mem::replace(&mut state.failure_end, outer)
        {
            hir.discard_ops(end);
        }
    }
}
