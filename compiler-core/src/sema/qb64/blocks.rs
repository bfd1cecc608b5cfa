//! SELECT EVERYCASE, `_CONTINUE`, and the EXITs that QuickBASIC lacks.

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{NumType, Op, Place, Type};
use crate::sema::Checker;
use crate::sema::stmt::block_stack::{BlockKind, BlockState};
use crate::sema::types::{integer_constant, load, variable_place};
use crate::syntax::ast;

const LOOPS: [BlockKind; 3] = [BlockKind::For, BlockKind::While, BlockKind::Do];
const FLAG_TYPE: Type = Type::Num(NumType::I32);

impl<'a> Checker<'a> {
    /// A `selector` that is a variable is read again by each CASE, so an earlier one can change it.
    pub fn check_select_every(&mut self, selector: &ast::Expr<'a>) {
        self.check_select(selector, true);
        let flag = self.new_temporary(FLAG_TYPE);
        if let Some(block) = self.blocks.find_innermost(&[BlockKind::Select]) {
            block.has_matched = flag.root.as_variable();
        }
        self.store_has_matched(false);
    }

    /// The flag of the innermost block, if that is a SELECT EVERYCASE.
    fn find_matched_flag(&self) -> Option<Place> {
        Some(variable_place(self.blocks.as_slice().last()?.has_matched?, FLAG_TYPE))
    }

    pub fn store_has_matched(&mut self, has_matched: bool) {
        let value = integer_constant(has_matched.into());
        self.hir.emit_all(self.find_matched_flag().map(|place| Op::Assign { place, value }));
    }

    /// CASE ELSE of SELECT EVERYCASE runs only if no CASE has.
    pub fn skip_if_matched(&mut self) {
        if let Some((flag, block)) = self.find_matched_flag().zip(self.blocks.as_slice().last()) {
            self.hir.emit(Op::Branch { condition: load(flag), when: true, target: block.end });
        }
    }

    pub(super) fn check_continue(&mut self) {
        let Some(block) = self.blocks.find_innermost(&LOOPS) else {
            return self.report_jump_outside(&LOOPS);
        };
        let label = *block.continuation.get_or_insert_with(|| self.hir.new_label());
        self.hir.emit(Op::Goto(label));
    }

    /// Places the target of `_CONTINUE`, before the statement that closes the innermost loop.
    pub fn emit_continuation(&mut self) {
        let label = self.blocks.find_innermost(&LOOPS).and_then(|it| it.continuation.take());
        self.hir.emit_all(label.map(Op::Label));
    }

    /// With `leaves_case`, SELECT EVERYCASE goes on with the test of its next CASE.
    pub(super) fn check_exit_block(&mut self, kind: BlockKind, leaves_case: bool) {
        let Some(block) = self.blocks.find_innermost(&[kind]) else {
            return self.report_jump_outside(&[kind]);
        };
        self.hir.emit(Op::Goto(match block.state {
            BlockState::Branches { next: Some(next), .. }
                if leaves_case && block.has_matched.is_some() =>
            {
                next
            }
            _ => block.end,
        }));
    }

    fn report_jump_outside(&mut self, kinds: &[BlockKind]) {
        if !kinds.iter().any(|&kind| self.blocks.has_abandoned(kind)) {
            let statement = self.sources.text(self.span()).to_ascii_uppercase();
            let error = Diagnostic::error(DiagnosticCode::JumpOutsideBlock, self.span());
            self.report(error.argument(statement).detail("no such block is open here"));
        }
    }
}
