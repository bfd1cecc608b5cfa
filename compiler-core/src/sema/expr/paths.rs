//! Names in expressions: variables, elements, fields, constants and function calls.

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Expr, ExprKind, Place, Root, Type};
use crate::sema::resolve::scope::{Access, EntityId, EntityKind};
use crate::sema::resolve::symbol_table::CallableId;
use crate::sema::types::{INVALID, load};
use crate::sema::{Checker, Phase};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Path};

impl<'a> Checker<'a> {
    /// The result is a `Load` if `path` is a place.
    pub fn check_path(&mut self, path: &Path<'a>, access: Access, span: Span) -> Expr {
        if self.config.is_interpreted()
            && let Some(value) = self.check_function_path(path, span)
        {
            return value;
        }
        if self.options.color_names.is_some()
            && let Some(value) = self.check_color_name(path, access, span)
        {
            return value;
        }
        let record = self.symbols.find_record_variable(path);
        let path =
            &record.map_or(*path, |(_, name, _)| Path { name, subscripts: None, field: None });
        let (entity, field) = match record {
            Some((entity, head, rest)) => {
                (self.symbols.record_access(entity, &head, access), Some(rest))
            }
            None => match self.find_or_declare(&path.name, path.subscripts.is_some(), access) {
                Some(entity) => {
                    (self.symbols.record_access(entity, &path.name, access), path.field.copied())
                }
                None => return self.check_muted(path.subscripts.unwrap_or_default()),
            },
        };
        let ty = self.symbols[entity].ty;
        let root = match self.symbols[entity].kind {
            EntityKind::Variable(variable) => Some(Root::Variable(variable)),
            EntityKind::Array(array) if self.config.is_interpreted() => {
                self.check_interpreted_element(array, path, span)
            }
            EntityKind::Array(array) => self.check_element(array, path, span),
            EntityKind::Function(callable) if self.is_result_variable(callable, path, access) => {
                self.hir.result_variable().map(Root::Variable)
            }
            EntityKind::Function(callable) if access != Access::Write && field.is_none() => {
                return self.check_function_call(
                    callable,
                    path.subscripts.unwrap_or_default(),
                    span,
                );
            }
            EntityKind::Function(callable)
                if access != Access::Write && matches!(ty, Type::Record(_)) =>
            {
                match self.check_call(callable, path.subscripts.unwrap_or_default(), span).kind {
                    ExprKind::Load(result) => Some(result.root),
                    _ => None,
                }
            }
            EntityKind::Constant(_) if self.diagnostics.is_aborted() => None,
            EntityKind::Constant(ref value) if access != Access::Write => {
                let suffix = path.name.suffix.filter(|_| matches!(value.ty, Type::Num(_)));
                let ty = suffix.map_or(value.ty, |suffix| self.exprs.literal_type(suffix));
                return self.copy_constant(self.exprs.convert((**value).clone(), ty));
            }
            EntityKind::Constant(_) | EntityKind::Function(_) => {
                self.report_not_assignable(&path.name, entity)
            }
        };
        let place = root.map(|root| Place { root, offset: 0, ty });
        match (place, field) {
            (Some(place), Some(field)) => {
                self.check_field_path(place, &field, access).unwrap_or(INVALID)
            }
            (place, _) => place.filter(|place| place.ty != Type::Invalid).map_or(INVALID, load),
        }
    }

    /// In a function's own body its bare name is the result variable, unless it can be a call.
    fn is_result_variable(&self, function: CallableId, path: &Path, access: Access) -> bool {
        let takes_arguments =
            || self.symbols[function].header.parameters.is_some_and(|it| !it.is_empty());
        Some(function) == self.symbols.current_callable()
            && path.subscripts.is_none()
            && (access == Access::Write
                || self.phase != Phase::Program
                || access == Access::Reference && takes_arguments())
    }

    fn report_not_assignable(&mut self, name: &Name, entity: EntityId) -> Option<Root> {
        let hint = match self.symbols[entity].kind {
            EntityKind::Function(_) => "only the function's own body assigns to its bare name",
            _ => "a constant cannot change; make it a variable, or choose another name",
        };
        self.report(self.symbols.duplicate_definition_error(name, entity).hint(hint));
        None
    }

    /// Checks a variable, an array element or a field.
    pub fn check_place(&mut self, expr: &ast::Expr<'a>, access: Access) -> Option<Place> {
        let value = match self.check_place_or_value(expr, access) {
            Ok(place) => return Some(place),
            Err(value) => value,
        };
        if value.ty != Type::Invalid {
            let error = Diagnostic::error(DiagnosticCode::VariableRequired, expr.span);
            self.report(error.detail("this is only a value"));
        }
        None
    }

    /// Checks a place that a statement such as READ assigns, and exempts it from the unused
    /// warning.
    pub fn check_target(&mut self, expr: &ast::Expr<'a>) -> Option<Place> {
        let place = self.check_place(expr, Access::Write)?;
        self.symbols.mark_used(expr);
        Some(place)
    }

    pub fn check_place_or_value(
        &mut self,
        expr: &ast::Expr<'a>,
        access: Access,
    ) -> Result<Place, Expr> {
        let ast::ExprKind::Path(path) = expr.kind else { return Err(self.check_expr(expr)) };
        let is_call = self.config.is_interpreted() && path.name.after_fn().is_some();
        match self.check_path(path, access, expr.span) {
            Expr { kind: ExprKind::Load(place), .. } if !is_call => Ok(place),
            value => Err(value),
        }
    }
}
