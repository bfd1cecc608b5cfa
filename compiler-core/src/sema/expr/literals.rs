//! Literals and named constants in expressions.

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::Expr;
use crate::sema::Checker;
use crate::sema::types::{INVALID, string_constant};
use crate::source::{MAX_BYTES, Span};
use crate::syntax::ast::{self, Scalar};

impl<'a> Checker<'a> {
    /// Encodes source text as the program's strings store it.
    pub fn encode_text(&mut self, text: &str, span: Span) -> Vec<u8> {
        self.literals.encode(text).unwrap_or_else(|character| {
            let detail = format!("{} has no {character:?}", self.literals.encoding().name());
            let error =
                Diagnostic::error(DiagnosticCode::CharacterNotInCodePage, span).detail(detail);
            self.report(error.hint("set encoding = \"utf-8\" in basic.toml"));
            Vec::new()
        })
    }

    /// Each use of a string constant copies its text, so the total is limited.
    pub fn copy_constant(&mut self, value: Expr) -> Expr {
        if self.literals.count_copy(&value) <= MAX_BYTES {
            return value;
        }
        let detail = format!("all uses of string constants may come to {} MB", MAX_BYTES >> 20);
        let error = Diagnostic::error(DiagnosticCode::OutOfMemory, self.span()).detail(detail);
        self.diagnostics.abort(error.hint("keep long text in a variable"));
        INVALID
    }

    /// Checks the right side of a CONST whose name has `suffix`.
    pub fn check_constant_value(&mut self, expr: &ast::Expr<'a>, suffix: Option<Scalar>) -> Expr {
        self.exprs.set_in_constant(true);
        let value = match suffix.map(|suffix| self.exprs.literal_type(suffix)) {
            Some(ty) => self.check_expr_as(expr, ty),
            None => {
                let value = self.check_expr(expr);
                match self.exprs.wraps() {
                    true => self.exprs.widen_constant(value),
                    false => self.exprs.round_to_declared(value),
                }
            }
        };
        self.exprs.set_in_constant(false);
        value
    }

    pub fn check_string_literal(&mut self, text: &str, span: Span) -> Expr {
        if text.contains('"') {
            return string_constant(self.encode_text(&text.replace("\"\"", "\""), span));
        }
        string_constant(self.encode_text(text, span))
    }

    /// `_EMBEDDED$(handle)`
    pub fn check_embedded_file(&mut self, handle: &ast::Expr<'a>) -> Expr {
        let files = &self.sources.embedded_files;
        let contents = match handle.kind {
            ast::ExprKind::String(name) => files.get(name),
            _ => None,
        };
        if let Some(contents) = contents {
            return self.copy_constant(string_constant(&**contents));
        }
        let error = Diagnostic::error(DiagnosticCode::FileNotFound, handle.span);
        let error = error.detail("_EMBEDDED$ takes the handle of an $EMBED line, in quotes");
        self.report(error.hint("write $EMBED:'file','handle' and _EMBEDDED$(\"handle\")"));
        INVALID
    }

    pub fn check_number_literal(&mut self, text: &str, span: Span) -> Expr {
        let (digits, suffix) = Scalar::split(text);
        self.hir.mark_trs80_if(suffix.is_some() && self.is_tandy_8_bit());
        let value = match digits.strip_prefix('&') {
            _ if self.exprs.wraps() => self.exprs.parse_wrapping_literal(digits, suffix),
            Some(digits) => self.exprs.parse_bit_pattern(digits, suffix),
            None => self
                .exprs
                .parse_integer(digits, suffix)
                .or_else(|| self.exprs.parse_float(digits, suffix)),
        };
        if self.config.is_interpreted() && !text.starts_with('&') && suffix != Some(Scalar::Integer)
        {
            let is_double = digits.contains(['D', 'd']) || suffix == Some(Scalar::Double);
            return value.and_then(|it| self.exprs.limit_literal(it)).unwrap_or_else(|| {
                let caution = Diagnostic::new(Severity::Caution, DiagnosticCode::Overflow, span);
                self.report(caution.detail("the largest number is 1.701412E+38"));
                self.exprs.make_overflowed_literal(is_double)
            });
        }
        value.unwrap_or_else(|| {
            let widest = match text.starts_with('&') {
                true if self.exprs.wraps() => Scalar::Integer64,
                true => Scalar::Long,
                false => Scalar::Double,
            };
            self.report(
                self.overflow_error(self.exprs.scalar_type(suffix.unwrap_or(widest)), span),
            );
            INVALID
        })
    }
}
