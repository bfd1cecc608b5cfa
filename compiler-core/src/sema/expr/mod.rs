//! Expression checking: a recursive descent over the syntax that resolves names, reports type
//! errors, and builds typed HIR expressions bottom-up with [`ExprBuilder`].

mod arrays;
mod basic64_builtins;
pub mod builder;
mod builtins;
mod calls;
mod coercion;
pub mod def_fn_inlining;
pub mod fold;
mod intrinsics;
pub mod literal_encoder;
mod literals;
mod memory;
mod native_calls;
mod numeric;
mod operators;
mod paths;

use qbide_abi::BasicError;

use self::operators::Precision;
use super::resolve::scope::{Access, ScopeLevel};
use super::types::{INVALID, load, variable_place};
use super::{Checker, Phase};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Expr, ExprKind, Op, Place, Storage, Type};
use crate::syntax::ast;

/// A longer string constant is spilled to a variable instead of being duplicated.
const MAX_DUPLICATED_LENGTH: usize = 256;

impl<'a> Checker<'a> {
    pub fn check_expr(&mut self, expr: &ast::Expr<'a>) -> Expr {
        match self.is_stepwise() {
            true => self.check_expr_stepwise(expr),
            false => self.check_expr_by_kind(expr),
        }
    }

    pub fn check_expr_by_kind(&mut self, expr: &ast::Expr<'a>) -> Expr {
        match expr.kind {
            ast::ExprKind::Number(text) => self.check_number_literal(text, expr.span),
            ast::ExprKind::String(text) => self.check_string_literal(text, expr.span),
            ast::ExprKind::Path(path) => self.check_path(path, Access::Read, expr.span),
            ast::ExprKind::Builtin(keyword, arguments) => {
                self.check_builtin_function(keyword, arguments, expr.span)
            }
            ast::ExprKind::Group(inner) | ast::ExprKind::ByValue(inner) => self.check_expr(inner),
            ast::ExprKind::Negate(operand) => self.check_negation(operand),
            ast::ExprKind::Not(operand) => self.check_not(operand),
            ast::ExprKind::Operation(operation) => {
                self.check_operation(operation, Precision::OfOperands)
            }
            ast::ExprKind::Empty => {
                let error = Diagnostic::error(DiagnosticCode::SyntaxError, expr.span);
                self.report(error.detail("this argument is required"));
                INVALID
            }
            ast::ExprKind::Type(_) => {
                let error = Diagnostic::error(DiagnosticCode::TypeMismatch, expr.span);
                self.report(error.detail("expected a value, found the name of a type"));
                INVALID
            }
            ast::ExprKind::Missing => {
                if self.config.is_interpreted() {
                    self.raise_parse_error();
                }
                INVALID
            }
        }
    }

    /// Returns `value` if it is a constant, and otherwise reports why it is not.
    pub fn require_constant(&mut self, value: Expr, expr: &ast::Expr) -> Expr {
        if fold::is_constant(&value) || value.ty == Type::Invalid {
            return value;
        }
        self.report(match fold::find_error(&value) {
            Some((error, ty)) if error == BasicError::OVERFLOW => {
                self.overflow_error(ty, expr.span)
            }
            Some((error, _)) => {
                Diagnostic::error(DiagnosticCode::from_runtime_error(&error), expr.span)
                    .detail("this has no value")
            }
            None => Diagnostic::error(DiagnosticCode::InvalidConstant, expr.span)
                .detail("this is not known until the program runs")
                .hint("a constant may use literals, operators and earlier constants"),
        });
        INVALID
    }

    /// Checks the operands of an erroneous construct for their uses, without reporting errors.
    pub fn check_muted(&mut self, arguments: &[ast::Expr<'a>]) -> Expr {
        let muted = self.diagnostics.set_muted(true);
        for argument in arguments {
            self.check_expr(argument);
        }
        self.diagnostics.set_muted(muted);
        INVALID
    }

    /// The scope of a temporary variable or array.
    pub fn get_temporary_level(&self) -> ScopeLevel {
        let is_local = self.hir.current_procedure().is_some() && self.phase == Phase::Program;
        if is_local { ScopeLevel::Procedure(Storage::Local) } else { ScopeLevel::Module }
    }

    pub fn new_temporary(&mut self, ty: Type) -> Place {
        variable_place(self.new_variable(self.get_temporary_level(), String::new(), ty), ty)
    }

    /// Evaluates `value` once, into a temporary if needed. The result can be duplicated.
    pub fn spill(&mut self, value: Expr) -> Expr {
        let is_long =
            matches!(&value.kind, ExprKind::String(text) if text.len() > MAX_DUPLICATED_LENGTH);
        if fold::is_constant(&value) && !is_long || value.ty == Type::Invalid {
            return value;
        }
        let place = self.new_temporary(value.ty);
        self.hir.emit(Op::Assign { place: place.clone(), value });
        load(place)
    }
}

/// Whether `value` contains a call, as in `INPUT$(1)`.
pub fn contains_call(value: &Expr) -> bool {
    use ExprKind::{Binary, Call, Convert, Intrinsic, Native, Runtime};
    match &value.kind {
        Call(..) | Native(..) | Runtime(..) => true,
        Convert(inner) => contains_call(inner),
        ExprKind::Conditional(operands) => operands.iter().any(contains_call),
        Binary(_, left, right) => contains_call(left) || contains_call(right),
        Intrinsic(_, arguments) => arguments.iter().any(contains_call),
        _ => false,
    }
}
