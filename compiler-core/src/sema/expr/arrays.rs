//! Array elements and whole arrays as operands.

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{ArrayId, DimMode, Expr, Op, Root, Type};
use crate::sema::Checker;
use crate::sema::resolve::array_table::{Allocation, IMPLICIT_UPPER_BOUND};
use crate::sema::resolve::scope::{Access, EntityKind, ScopeLevel};
use crate::sema::types::integer_constant;
use crate::source::Span;
use crate::syntax::ast::{self, Name, Path};
use crate::syntax::{equivalent, foreign_word};

impl<'a> Checker<'a> {
    pub fn check_element(&mut self, array: ArrayId, path: &Path<'a>, span: Span) -> Option<Root> {
        let operands = path.subscripts.unwrap_or_default();
        if operands.is_empty() {
            let error = Diagnostic::error(DiagnosticCode::WrongNumberOfDimensions, span);
            self.report(error.detail("this is a whole array, where one element is needed"));
            return None;
        }
        let is_undeclared = *self.arrays.allocation(array) == Allocation::Unknown;
        let is_new = is_undeclared || *self.arrays.allocation(array) == Allocation::OnDemand;
        if is_new && self.report_misspelt_function(&path.name, operands) {
            self.check_muted(operands);
            return None;
        }
        let subscripts = operands.iter().map(|subscript| self.check_integer(subscript)).collect();
        if is_undeclared && !self.symbols.in_procedure() {
            self.arrays.set_allocation(array, Allocation::Implicit);
        }
        self.check_rank(array, operands.len(), span).then(|| {
            self.emit_implicit_dim(
                array,
                integer_constant(self.symbols.context().array_base.into()),
            );
            Root::Element(array, subscripts)
        })
    }

    /// Allocates an on-demand `array` if it does not exist when the current statement runs.
    pub fn emit_implicit_dim(&mut self, array: ArrayId, lower: Expr) {
        if *self.arrays.allocation(array) == Allocation::OnDemand {
            let bounds = (lower, integer_constant(IMPLICIT_UPPER_BOUND.into()));
            let bounds = vec![bounds; self.hir.array(array).rank.into()];
            self.hir.emit(Op::Dim { array, bounds, mode: DimMode::IfMissing });
        }
    }

    /// An undeclared array with a string subscript is probably a misspelt function.
    fn report_misspelt_function(&mut self, name: &Name<'a>, subscripts: &[ast::Expr<'a>]) -> bool {
        if !subscripts.iter().any(|subscript| self.symbols.is_string_expression(subscript)) {
            return false;
        }
        let detail = foreign_word(&name.to_string())
            .unwrap_or_else(|| format!("`{name}` is neither a function nor an array"));
        let error = Diagnostic::error(DiagnosticCode::FunctionNotDefined, name.span).detail(detail);
        let error = error.suggest(self.symbols.suggest_function(name).as_deref());
        self.report(error.override_hint(equivalent(&name.to_string())));
        true
    }

    pub fn check_rank(&mut self, array: ArrayId, rank: usize, span: Span) -> bool {
        let error = self.arrays.unify_rank(&mut self.hir, array, rank, span);
        error.map(|error| self.report(error)).is_none()
    }

    /// Checks a reference to a whole array, written with or without `()`.
    pub fn check_array_operand(&mut self, expr: &ast::Expr<'a>, access: Access) -> Option<ArrayId> {
        match expr.kind {
            ast::ExprKind::Path(Path { name, subscripts: None | Some([]), field: None }) => {
                self.resolve_array(name, access)
            }
            _ => self.report_array_required(expr),
        }
    }

    fn report_array_required<T>(&mut self, expr: &ast::Expr<'a>) -> Option<T> {
        if self.check_expr(expr).ty != Type::Invalid {
            let error = Diagnostic::error(DiagnosticCode::ArrayNotDefined, expr.span);
            self.report(error.detail("expected the name of an array"));
        }
        None
    }

    pub fn resolve_array(&mut self, name: &Name<'a>, access: Access) -> Option<ArrayId> {
        let declares = self.config.is_interpreted() || self.config.syntax.has_loose_declarations;
        let entity = match declares {
            true => Some(self.find_or_declare(name, true, access)?),
            false => self.symbols.find(name, true),
        };
        if let Some(entity) = entity
            && let EntityKind::Array(array) = self.symbols[entity].kind
        {
            self.symbols.record_access(entity, name, access);
            return Some(array);
        }
        let error = Diagnostic::error(DiagnosticCode::ArrayNotDefined, name.span);
        let error = error.detail(format!("no DIM above declares an array `{name}`"));
        self.report(match self.symbols.find_in(ScopeLevel::Module, name, true) {
            Some(_) if entity.is_none() => error.hint(format!(
                "to use the module's, write SHARED {name}(), or use the dialect basic64"
            )),
            _ => error,
        });
        None
    }
}
