//! Unreachable code, found without a control-flow graph: a statement is unreachable if it follows a
//! terminator, such as GOTO or END, with no label or block boundary in between.

use super::warning;
use crate::diagnostic::DiagnosticCode;
use crate::sema::diagnostic_sink::DiagnosticSink;
use crate::source::Span;
use crate::syntax::ast::{self, Jump, Stmt, StmtKind};

#[derive(Default)]
pub struct UnreachableCodeLint {
    /// The preceding statement, if control does not fall through it.
    terminator: Option<Span>,
}

impl UnreachableCodeLint {
    /// Takes the statements of a body in order, and reports the first of each unreachable run.
    pub fn visit(&mut self, statement: &Stmt, diagnostics: &mut DiagnosticSink) {
        use ast::Block::{Do, For, If, Select, While};
        let is_terminator = match statement.kind {
            StmtKind::Jump(jump) => {
                !matches!(jump, Jump::Gosub(_) | Jump::On { .. } | Jump::OnError(_))
            }
            StmtKind::Builtin(call) => call.row.builtin.ends_program(),
            StmtKind::Assign(..) | StmtKind::Call(_) | StmtKind::Print(_) | StmtKind::Input(_) => {
                false
            }
            StmtKind::Block(If { .. } | Select(_) | For(_) | While(_) | Do(_)) => false,
            StmtKind::Label(_) | StmtKind::Block(_) | StmtKind::Broken => {
                self.terminator = None;
                return;
            }
            StmtKind::Declare(_)
            | StmtKind::Const(_)
            | StmtKind::Setting(_)
            | StmtKind::Directive(_)
            | StmtKind::Function(_)
            | StmtKind::Chain(_)
            | StmtKind::Command(_)
            | StmtKind::ModuleItem(_) => return,
        };
        let terminator =
            (is_terminator && statement.parse_error.is_none()).then_some(statement.span);
        if let Some(cause) = std::mem::replace(&mut self.terminator, terminator)
            && !is_terminator
        {
            let warning =
                warning(DiagnosticCode::UnreachableCode, statement.span).detail("this never runs");
            diagnostics
                .add(warning.label(cause, "nothing comes back from here, and no label follows"));
        }
    }
}

/// For the branch at `span`, which follows an ELSE or a CASE ELSE.
pub fn lint_branch_after_else(span: Span, diagnostics: &mut DiagnosticSink) {
    if !diagnostics.has_errors() {
        let warning =
            warning(DiagnosticCode::UnreachableCode, span).detail("this branch is never taken");
        diagnostics.add(warning.hint("the ELSE above takes all that is left, so it belongs last"));
    }
}
