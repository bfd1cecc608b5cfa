//! Warnings about code that is legal but probably wrong. No lint depends on the checker or changes
//! the program.
//!
//! The variable lints are a pass over the finished symbol table. The others need spans and literal
//! spellings, which the HIR does not keep, so the checker passes them syntax nodes as it visits
//! them.

mod syntax;
mod unreachable_code;
mod variables;

pub use self::syntax::{lint_chained_comparison, lint_loop_direction, lint_rnd_argument};
pub use self::unreachable_code::{UnreachableCodeLint, lint_branch_after_else};
pub use self::variables::{lint_variables, unshared_variable_warning};
use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::source::Span;

fn warning(code: DiagnosticCode, span: Span) -> Diagnostic {
    Diagnostic::new(Severity::Warning, code, span)
}
