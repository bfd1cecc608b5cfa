//! Where RESUME NEXT continues: after the next colon, or else on the next line.
//!
//! That is the following statement, except after the condition of an IF, whose THEN is no colon,
//! and in `NEXT J, I`, which the parser splits.

use qbide_abi::functions::interpreted;
use rustc_hash::FxHashMap;

use crate::hir::{LabelId, Op, Place, Type};
use crate::sema::Checker;
use crate::syntax::ast::{Block, Jump, Stmt, StmtKind};

#[derive(Default)]
pub struct Resumption {
    has_resume_next: bool,
    /// The labels to emit before later statements, by statement index.
    labels: FxHashMap<usize, LabelId>,
}

impl Resumption {
    pub fn new(statements: &[Stmt]) -> Self {
        let is_resume_next = |it: &Stmt| matches!(it.kind, StmtKind::Jump(Jump::ResumeNext));
        Self { has_resume_next: statements.iter().any(is_resume_next), ..Self::default() }
    }
}

impl Checker<'_> {
    pub(super) fn may_resume_next(&self) -> bool {
        self.interpreted.resumption.has_resume_next
    }

    /// Before a READ of `place`, assigns the number that a malformed item starts with. Only a
    /// program that goes on after the error pays for this.
    pub fn emit_malformed_read(&mut self, place: &Place) {
        if !self.may_resume_next() || place.ty == Type::String {
            return;
        }
        let condition = self.exprs.runtime_call(&interpreted::DATA_IS_MALFORMED, []);
        let (target, prefix) =
            (self.hir.new_label(), self.exprs.runtime_call(&interpreted::DATA_PREFIX, []));
        self.hir.emit(Op::Branch { condition, when: false, target });
        self.emit_assignment(place.clone(), prefix, self.span());
        self.hir.emit(Op::Label(target));
    }

    pub(super) fn emit_resume_labels(&mut self) {
        let label = self.interpreted.resumption.labels.remove(&self.interpreted.index);
        self.hir.emit_all(label.map(Op::Label));
    }

    /// Sets where RESUME NEXT continues after the current statement, which is the HIR statement at
    /// `hir_index`.
    pub(super) fn set_resume_target(&mut self, hir_index: usize) {
        if !self.may_resume_next() || hir_index >= self.hir.statements_mut().len() {
            return;
        }
        let Some(target) = self.find_resume_target() else { return };
        let labels = &mut self.interpreted.resumption.labels;
        let label = *labels.entry(target).or_insert_with(|| self.hir.new_label());
        self.hir.statements_mut()[hir_index].resume_next = Some(label);
    }

    /// The index of the statement after the next colon, unless the default target is right.
    fn find_resume_target(&self) -> Option<usize> {
        /// A line of the interpreter held at most so many statements.
        const MAX_DISTANCE: usize = 128;
        let (statements, current) = (self.interpreted.statements, self.interpreted.index);
        let mut later = (current + 1..statements.len()).take(MAX_DISTANCE);
        let follows_colon = |index| self.interpreted.follows_colon(index, &self.sources);
        let is_on_line =
            |index: usize| statements[index].position.line == statements[current].position.line;
        match statements[current].kind {
            // ELSE was stored with a colon before it, and skips the rest of the line.
            StmtKind::Block(Block::If { .. }) => later
                .take_while(|&index| {
                    !matches!(
                        statements[index].kind,
                        StmtKind::Block(Block::Else { .. } | Block::EndIf { .. })
                    )
                })
                .find(|&index| follows_colon(index)),
            StmtKind::Block(Block::Next(_)) => later
                .find(|&index| {
                    !matches!(statements[index].kind, StmtKind::Block(Block::Next(_)))
                        || !is_on_line(index)
                        || follows_colon(index)
                })
                .filter(|&index| index > current + 1),
            _ => None,
        }
    }
}
