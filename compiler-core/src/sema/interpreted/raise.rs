//! Turns compile-time errors into operations that raise them when execution reaches them.

use qbide_abi::BasicError;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Expr, Op};
use crate::sema::Checker;
use crate::syntax::ParseError;
use crate::syntax::ast::{Block, Declaration, DeclarationKind, Jump, Setting, Stmt, StmtKind};

/// When a statement with a parse error raises it.
#[derive(PartialEq, Eq)]
enum Timing {
    Immediately,
    Afterwards,
}

/// `None` if the error is never raised here: an interpreter skipped COMMON, and read the list of ON
/// only up to the selected line.
fn error_timing(statement: &Stmt) -> Option<Timing> {
    let parse_error = statement.parse_error?;
    match statement.kind {
        StmtKind::Declare(Declaration { kind: DeclarationKind::Common(_), .. })
        | StmtKind::Jump(Jump::On { .. }) => None,
        // The letters before the error have taken effect.
        StmtKind::Setting(Setting::DefaultType(..)) => Some(Timing::Afterwards),
        // These look for the end of the statement before they act.
        StmtKind::Block(Block::For(_))
        | StmtKind::Jump(Jump::Resume(_) | Jump::ResumeNext)
        | StmtKind::Call(_)
        | StmtKind::Chain(_)
        | StmtKind::Command(_) => Some(Timing::Immediately),
        _ => Some(if parse_error.is_trailing { Timing::Afterwards } else { Timing::Immediately }),
    }
}

impl<'a> Checker<'a> {
    /// Runs `check`. In an interpreted dialect it runs once per typing, and its errors are
    /// deferred. A statement that is known to fail is checked again, step by step.
    pub fn with_deferred_errors(&mut self, check: &dyn Fn(&mut Self)) {
        if !self.config.is_interpreted() {
            return check(self);
        }
        self.for_each_typing(&|checker, is_quiet| {
            let start = checker.hir.op_count();
            checker.deferred_errors.begin_statement(is_quiet);
            let has_parse_error = checker.hir.parse_error().is_some();
            if !has_parse_error {
                check(checker);
            }
            if has_parse_error || checker.deferred_errors.has_failed() {
                checker.hir.truncate_ops(start);
                checker.deferred_errors.begin_statement(is_quiet);
                checker.with_error_scope(|checker| {
                    checker.run_stepwise(|checker| checker.check_until_parse_error(check))
                });
            }
            checker.deferred_errors.end_statement();
        });
    }

    fn check_until_parse_error(&mut self, check: &dyn Fn(&mut Self)) {
        let start = self.hir.op_count();
        check(self);
        match self.hir.current_statement().and_then(error_timing) {
            Some(Timing::Immediately) => {
                self.deferred_errors.discard_uncommitted(&mut self.hir, start)
            }
            Some(Timing::Afterwards) => {}
            None => return,
        }
        self.raise_parse_error();
    }

    /// Raises the parse error of the current statement, or of the DEF FN that is being inlined.
    pub fn raise_parse_error(&mut self) {
        if let Some(parse_error) =
            self.interpreted.functions.get_parse_error().or(self.hir.parse_error())
        {
            self.raise_parsed(parse_error);
        }
    }

    pub fn raise_parsed(&mut self, parse_error: &ParseError) {
        self.raise(&parse_error.runtime_error().because(parse_error.format_detail()));
    }

    /// Raises the parse error of the current statement, if that prevents the statement from acting.
    pub fn require_complete_statement(&mut self) {
        if self.hir.current_statement().and_then(error_timing) == Some(Timing::Immediately) {
            self.raise_parse_error();
        }
    }

    /// Runs `check`. An error that it raises discards only its own remaining operations.
    pub fn with_error_scope(&mut self, check: impl FnOnce(&mut Self)) {
        let outer = self.deferred_errors.enter_scope();
        check(self);
        self.deferred_errors.leave_scope(&mut self.hir, outer);
    }

    /// Like `with_error_scope`. With `is_quiet`, errors are raised at run time but not reported.
    pub fn with_quiet_error_scope(&mut self, is_quiet: bool, check: impl FnOnce(&mut Self)) {
        let was_quiet = self.deferred_errors.is_quiet();
        self.deferred_errors.set_quiet(was_quiet || is_quiet);
        self.with_error_scope(check);
        self.deferred_errors.set_quiet(was_quiet);
    }

    /// Whether the current statement has one meaning, whichever DEFtype statements have run.
    pub fn is_unambiguous(&self) -> bool {
        !self.symbols.has_ambiguous_use() && !self.deferred_errors.is_quiet()
    }

    /// Ends the current statement with `error` at run time. In a watch, reports it instead.
    pub fn raise(&mut self, error: &BasicError) {
        if !self.deferred_errors.is_active() {
            let diagnostic =
                Diagnostic::error(DiagnosticCode::from_runtime_error(error), self.span());
            self.diagnostics
                .add(error.detail.as_deref().into_iter().fold(diagnostic, Diagnostic::detail));
        }
        self.deferred_errors.fail(&mut self.hir, self.exprs.raise_op(error));
    }

    pub fn raise_if(&mut self, condition: Expr, error: &BasicError) {
        let target = self.hir.new_label();
        let branch = Op::Branch { condition, when: false, target };
        self.hir.emit_all([branch, self.exprs.raise_op(error), Op::Label(target)]);
    }

    /// Turns an error into a run-time error of the current statement. Returns any other diagnostic.
    pub fn defer_error(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        if !self.deferred_errors.is_active() || !diagnostic.is_error() {
            return Some(diagnostic);
        }
        let error = diagnostic.code.runtime_error().unwrap_or(BasicError::SYNTAX_ERROR);
        self.raise(&diagnostic.detail.iter().fold(error, BasicError::because));
        if self.is_unambiguous() && !self.diagnostics.is_muted() {
            self.diagnostics.add_deferred(diagnostic);
        }
        None
    }
}
