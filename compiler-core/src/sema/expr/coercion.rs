//! Checks expressions against an expected type, and explains mismatches.

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::dialect::Dialect;
use crate::hir::{Expr, Type};
use crate::sema::Checker;
use crate::sema::types::{INVALID, is_integer, loaded_type};
use crate::source::Span;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Scalar, Word};

/// The hint for a number where a string is expected, chosen by its source text.
fn number_as_string_hint(text: &str) -> String {
    const EXTENSIONS: [&str; 4] = ["BAS", "CSV", "DAT", "TXT"];
    let is_file = text
        .split_once('.')
        .is_some_and(|(_, extension)| EXTENSIONS.map(Word).contains(&Word(extension)));
    match Keyword::find(&format!("{text}$")) {
        Some(function) => format!("did you mean `{}`?", function.text()),
        None if is_file => format!("a file's name stands in quotes: \"{text:.40}\""),
        None => "STR$(number) gives a number as a string".into(),
    }
}

impl<'a> Checker<'a> {
    pub fn type_mismatch_error(&self, expected: Type, found: Type, span: Span) -> Diagnostic {
        let detail = format!(
            "expected {}, found {}",
            self.symbols.describe_type(expected),
            self.symbols.describe_type(found)
        );
        let error = Diagnostic::error(DiagnosticCode::TypeMismatch, span).detail(detail);
        match (loaded_type(expected), loaded_type(found)) {
            (Type::Num(_), Type::String) => error.hint("VAL(text$) gives the number in a string"),
            (Type::String, Type::Num(_)) => {
                error.hint(number_as_string_hint(self.sources.text(span)))
            }
            (Type::Num(_) | Type::String, Type::Record(_)) => error.hint("name one of its fields"),
            _ => error,
        }
    }

    /// Suggests a wider type, and the dialect in which `ty` is wider.
    pub fn overflow_error(&self, ty: Type, span: Span) -> Diagnostic {
        let detail = format!("this does not fit the type {}", self.symbols.format_type(ty));
        let error = Diagnostic::error(DiagnosticCode::Overflow, span).detail(detail);
        let wider = match self.exprs.scalar_of(ty) {
            _ if self.config.is_interpreted() => return error,
            Some(Scalar::Integer) => Scalar::Long,
            Some(Scalar::Long | Scalar::Single) => Scalar::Double,
            _ => return error,
        };
        let mut hint = format!("the suffix {} makes a {}", wider.suffix(), wider.name());
        if is_integer(ty) && self.config.integer_bits < Dialect::Basic64.config().integer_bits {
            hint += "; in the dialect basic64, integers have twice the bits";
        }
        error.hint(hint)
    }

    pub fn report_type_mismatch(&mut self, expected: Type, found: Type, span: Span) -> Expr {
        if expected != Type::Invalid && found != Type::Invalid {
            self.report(self.type_mismatch_error(expected, found, span));
        }
        INVALID
    }

    /// Converts `value` as an assignment to a place of type `ty` does.
    pub fn coerce(&mut self, value: Expr, ty: Type, span: Span) -> Expr {
        match (value.ty, loaded_type(ty)) {
            (Type::Num(_), Type::Num(_)) => self.exprs.convert(value, ty),
            (found, expected) if found == expected => value,
            (found, expected) => self.report_type_mismatch(expected, found, span),
        }
    }

    pub fn check_expr_as(&mut self, expr: &ast::Expr<'a>, ty: Type) -> Expr {
        let value = self.check_assigned_value(expr, ty);
        self.coerce(value, ty, expr.span)
    }

    pub fn check_string(&mut self, expr: &ast::Expr<'a>) -> Expr {
        self.check_expr_as(expr, Type::String)
    }

    /// Checks an expression of any numeric type.
    pub fn check_number(&mut self, expr: &ast::Expr<'a>) -> Expr {
        match self.check_expr(expr) {
            value @ Expr { ty: Type::Num(_), .. } => value,
            other => self.report_type_mismatch(
                self.exprs.scalar_type(Scalar::Single),
                other.ty,
                expr.span,
            ),
        }
    }

    /// Checks a subscript, count or position. The result is an integer of any width.
    pub fn check_integer(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let value = self.check_number(expr);
        if is_integer(value.ty) {
            value
        } else {
            self.exprs.convert(value, self.exprs.scalar_type(Scalar::Long))
        }
    }
}
