//! Labels, and the statements that jump to them.

use qbide_abi::functions::system;

use super::block_stack::BlockKind;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{LabelId, Op, Resume};
use crate::sema::Checker;
use crate::sema::resolve::symbol_table::{Label, LabelOwner};
use crate::sema::types::integer_constant;
use crate::syntax::GIVE_RESULT;
use crate::syntax::ast::{Jump, Name, ProcKind, Word};

impl<'a> Checker<'a> {
    pub fn emit_label(&mut self, name: &Name<'a>) {
        let label = self.symbols.find_label(self.symbols.current_callable(), name.word);
        self.hir.emit_all(label.map(|label| Op::Label(label.id)));
        self.blocks.note_label();
        self.hir.set_label_name(name.word.0);
        if self.has_tron && name.is_line_number() {
            self.emit_runtime_call(
                &system::TRACE,
                [integer_constant(self.symbols.context().line_number.into()).into()],
            );
        }
    }

    pub fn resolve_label(&mut self, name: &Name<'a>, owner: LabelOwner) -> Option<Label> {
        let label = self.symbols.use_label(owner, name);
        match label {
            Some(_) => {}
            None if self.config.is_interpreted() && name.word.0.is_empty() => {
                self.raise_parse_error()
            }
            None if self.config.is_interpreted() => {
                let error = Diagnostic::error(DiagnosticCode::UndefinedLineNumber, name.span);
                self.report(error.detail(format!("no line has the number {name}")));
            }
            None if self.diagnostics.is_suppressing() => {}
            None => self.report(self.symbols.undefined_label_error(name, owner)),
        }
        label
    }

    /// Looks `word` up in the main module.
    pub fn find_main_label(&self, word: Word) -> Option<LabelId> {
        let retained = self.retained.as_ref().and_then(|retained| retained.main_module());
        retained.unwrap_or(self.symbols.module()).find_label(word)
    }

    fn resolve_local_label(&mut self, name: &Name<'a>) -> Option<LabelId> {
        self.resolve_label(name, self.symbols.current_callable()).map(|label| label.id)
    }

    /// Resolves a label in module-level code. The number 0 means none, even if a line has it.
    pub fn resolve_handler_label(&mut self, name: &Name<'a>) -> Option<LabelId> {
        (name.word != Word("0")).then(|| self.resolve_label(name, None))?.map(|label| label.id)
    }

    pub fn check_jump(&mut self, jump: &Jump<'a>) {
        let op = match jump {
            Jump::Goto(name) => self.resolve_local_label(name).map(Op::Goto),
            Jump::Gosub(name) => self.resolve_local_label(name).map(Op::Gosub),
            Jump::Return(None) => Some(Op::Return(None)),
            Jump::Return(Some(name)) => self.check_return_to_label(name),
            Jump::On { selector, targets, gosub } => {
                let selector = self.check_integer(selector);
                let targets =
                    targets.iter().map(|it| it.and_then(|name| self.resolve_local_label(&name)));
                Some(Op::On { selector, targets: targets.collect(), gosub: *gosub })
            }
            Jump::OnError(name) => Some(Op::OnError(self.resolve_handler_label(name))),
            Jump::Resume(name) => {
                let label = name.and_then(|name| self.resolve_handler_label(&name));
                Some(Op::Resume(label.map_or(Resume::Retry, Resume::At)))
            }
            Jump::ResumeNext => Some(Op::Resume(Resume::Next)),
            Jump::ExitFor => {
                self.check_exit_loop(BlockKind::For, DiagnosticCode::ExitForOutsideLoop)
            }
            Jump::ExitDo => self.check_exit_loop(BlockKind::Do, DiagnosticCode::ExitDoOutsideLoop),
            Jump::ExitProcedure(kind) => self.check_exit_procedure(*kind),
        };
        self.hir.emit_all(op);
    }

    fn check_return_to_label(&mut self, name: &Name<'a>) -> Option<Op> {
        if !self.symbols.in_procedure() {
            return Some(Op::Return(self.resolve_local_label(name)));
        }
        let error = Diagnostic::error(DiagnosticCode::IllegalInProcedure, self.span());
        let error = error.detail("RETURN with a label works only in the module's own code");
        self.report(if self.hir.result_variable().is_some() {
            error.hint(GIVE_RESULT)
        } else {
            error
        });
        None
    }

    fn check_exit_loop(&mut self, kind: BlockKind, code: DiagnosticCode) -> Option<Op> {
        let open = self.blocks.as_slice().iter().rfind(|open| open.kind == kind);
        let jump = open.map(|open| Op::Goto(open.end));
        if jump.is_none() && !self.blocks.has_abandoned(kind) {
            self.report(Diagnostic::error(code, self.span()).detail("no such loop is open here"));
        }
        jump
    }

    /// QuickBASIC's editor rewrites EXIT SUB to EXIT FUNCTION as needed, so either is accepted.
    fn check_exit_procedure(&mut self, kind: ProcKind) -> Option<Op> {
        if !self.symbols.in_procedure() {
            let word = kind.keyword().text();
            let error = Diagnostic::error(DiagnosticCode::IllegalOutsideProcedure, self.span());
            self.report(
                error.detail(format!("this is not in a {word}")).hint("END stops the program"),
            );
        }
        Some(Op::Exit)
    }
}
