//! DIM, REDIM and ERASE of arrays.

use qbide_abi::BasicError;

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::{DimMode, Expr, Op};
use crate::sema::Checker;
use crate::sema::resolve::array_table::Allocation;
use crate::sema::resolve::scope::{Access, EntityId, EntityKind};
use crate::sema::types::integer_constant;
use crate::syntax::ast::{self, Bounds, Name};

impl<'a> Checker<'a> {
    /// Checks the bounds in a DIM or REDIM of the declared array `entity`.
    pub fn check_array_dim(
        &mut self,
        entity: EntityId,
        name: &Name<'a>,
        bounds: &[Bounds<'a>],
        mode: DimMode,
    ) {
        let EntityKind::Array(array) = self.symbols[entity].kind else { return };
        if bounds.is_empty() {
            let error = Diagnostic::error(DiagnosticCode::SyntaxError, name.span);
            return self
                .report(error.detail("expected the bounds of this array").hint("DIM a(10)"));
        }
        if self.config.is_interpreted() {
            return self.check_interpreted_dim(array, name, bounds);
        }
        let bounds: Vec<_> = bounds.iter().map(|bounds| self.check_bounds(bounds)).collect();
        let kind = self.arrays.allocation(array);
        if matches!(kind, Allocation::Implicit | Allocation::Static | Allocation::Deferred(_)) {
            let mut error = self.arrays.already_dimensioned_error(array, name, mode);
            if self.config.syntax.has_lenient_bounds {
                error.severity = Severity::Caution;
                self.hir.emit_eval(self.exprs.error_call(&BasicError::DUPLICATE_DEFINITION));
            }
            return self.report(error);
        }
        let mode = match (mode, kind) {
            (DimMode::Dim, Allocation::Common) => DimMode::IfMissing,
            // A notebook's cell may be run again.
            (DimMode::Dim, Allocation::OnDemand) => DimMode::Redim,
            _ => mode,
        };
        let is_dynamic = self.symbols.context().has_dynamic_arrays;
        if self.check_rank(array, bounds.len(), name.span)
            && let Some(mode) =
                self.arrays.allocate(&mut self.hir, array, &bounds, mode, is_dynamic)
        {
            self.hir.emit(Op::Dim { array, bounds, mode });
        }
    }

    pub fn check_bounds(&mut self, bounds: &Bounds<'a>) -> (Expr, Expr) {
        let lower = bounds.lower.map(|lower| self.check_integer(&lower));
        let is_zero = matches!(bounds.upper.kind, ast::ExprKind::Number("0"))
            && self.config.syntax.has_lenient_bounds;
        let base = if is_zero { 0 } else { self.symbols.context().array_base };
        (lower.unwrap_or(integer_constant(base.into())), self.check_integer(&bounds.upper))
    }

    pub fn check_erase(&mut self, expr: &ast::Expr<'a>) {
        if self.symbols.predict_member_element(expr).is_some() {
            return self.check_member_erase(expr);
        }
        let Some(array) = self.check_array_operand(expr, Access::Write) else { return };
        if self.config.is_interpreted() {
            return self.check_interpreted_erase(array);
        }
        self.arrays.mark_escaping(array);
        self.hir.emit(Op::Erase(array));
        if let Allocation::Deferred(bounds) = self.arrays.allocation(array) {
            let bounds = bounds
                .iter()
                .map(|&(low, high)| (integer_constant(low), integer_constant(high)))
                .collect();
            self.hir.emit(Op::Dim { array, bounds, mode: DimMode::Dim });
        }
    }
}
