//! DECLARE with LIB or CDECL, and calls of the C function that it names.
//!
//! No library is opened here: the symbol is resolved at run time, by the first call.

use qbide_abi::functions::text::{STR_DOUBLE, STR_INTEGER, STR_SINGLE};

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::{Argument, Expr, ExprKind, Native, NumType, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::resolve::symbol_table::{Callable, CallableId, Formal, SymbolTable};
use crate::sema::types::{INVALID, string_constant};
use crate::source::Span;
use crate::syntax::ast::{self, Header};

/// The formal for each argument of a DECLARE without a parameter list.
const UNDECLARED: Formal =
    Formal { ty: Type::Invalid, is_array: false, by_value: false, any: true };

/// The C symbol. CDECL without ALIAS converts the name to lower case, as in QuickBASIC.
fn symbol_name(header: &Header) -> String {
    match header.alias {
        Some(alias) => alias.into(),
        None if header.is_cdecl => header.name.word.0.to_ascii_lowercase(),
        None => header.name.word.0.into(),
    }
}

/// The detail and the hint, if the parameter cannot be passed to C.
fn unsupported_reason(
    formal: &Formal,
    parameter: &ast::Parameter,
) -> Option<(&'static str, &'static str)> {
    match formal.ty {
        Type::String if formal.is_array => Some((
            "an array of strings is not one block of memory",
            "pass the strings one by one, or an array of STRING * n",
        )),
        Type::Record(_) if parameter.by_value == Some(true) => {
            Some(("a record goes to C by its address", "leave BYVAL out"))
        }
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// Checks a DECLARE with LIB. Calls of its name resolve to `target`.
    pub fn check_native_prototype(&mut self, prototype: CallableId, target: CallableId) {
        let header = self.symbols[prototype].header;
        if header.library.is_none() {
            return;
        }
        let Callable { header: other, procedure, .. } = self.symbols[target];
        let is_same = other.library == header.library && other.alias == header.alias;
        if procedure.is_some() || !is_same {
            let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, header.name.span);
            let error = error.detail(format!("there is a procedure `{}` already", header.name));
            self.report(error.label(other.name.span, "it is here"));
        }
        if self.symbols[prototype].library.is_some() {
            return;
        }
        if [header.library, header.alias].contains(&Some("")) {
            let error = Diagnostic::error(DiagnosticCode::SyntaxError, header.span);
            self.report(error.detail("the name after LIB or ALIAS is empty"));
        }
        if let Some(error) = self.symbols.unsupported_parameter_error(prototype) {
            self.report(error);
        }
    }

    pub fn check_native_call(
        &mut self,
        id: CallableId,
        actuals: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let Callable { header, result, .. } = self.symbols[id];
        // A declaration for a DOS C library still compiles, and fails only when it is called.
        if header.library.is_none() && self.symbols.unsupported_parameter_error(id).is_some()
            || self.has_unsupported_signature(id)
        {
            return self.check_undefined_call(id, actuals, span);
        }
        let formals = self.symbols.native_formals(id, actuals.len());
        if !self.check_argument_count(header, formals.len(), actuals.len(), span) {
            return self.check_muted(actuals);
        }
        if header.library.is_none() {
            self.warn_unlinked(id, span);
        }
        let arguments = formals.iter().zip(actuals).enumerate().map(|(index, (formal, expr))| {
            if formal.any {
                return self.check_any_argument(header, formal, expr);
            }
            match self.check_argument(id, index, expr) {
                Argument::Array(array) => Argument::Tail(array, Vec::new()),
                Argument::Value(Expr { ty: Type::Record(_), kind: ExprKind::Load(place) })
                    if formal.by_value =>
                {
                    Argument::Place(place)
                }
                Argument::Value(Expr { ty: Type::Record(_), .. }) => {
                    self.report_record_by_value(expr)
                }
                argument => argument,
            }
        });
        let arguments: Vec<_> = arguments.collect();
        for (argument, expr) in arguments.iter().zip(actuals) {
            match argument {
                Argument::Place(place) => self.require_plain_record(place.ty, expr.span),
                Argument::Tail(array, _) => {
                    self.require_plain_record(self.hir.array(*array).element, expr.span)
                }
                _ => continue,
            };
        }
        let by_value = formals.iter().map(|formal| formal.by_value).collect();
        let native =
            Native { library: header.library.map(Into::into), name: symbol_name(header), by_value };
        match self.symbols[id].library {
            Some(library) => self.make_library_call((id, library), native, arguments, span),
            None => Expr { kind: ExprKind::Native(Box::new(native), arguments), ty: result },
        }
    }

    fn warn_unlinked(&mut self, id: CallableId, span: Span) {
        let header = self.symbols[id].header;
        if !self.diagnostics.is_muted() && self.symbols.mark_reported(id) {
            let code = DiagnosticCode::CFunctionNotLinked;
            let caution = Diagnostic::new(Severity::Caution, code, span)
                .detail(format!("without `{}`, a call raises error 73", symbol_name(header)))
                .label(header.span, "it is only declared")
                .hint("name its shared library with LIB, or use `qbide build --emit obj` and link with cc");
            self.report(caution);
        }
    }

    /// AS ANY passes the address of any variable or array, or with BYVAL the text that PRINT would
    /// show.
    fn check_any_argument(
        &mut self,
        header: &Header,
        formal: &Formal,
        expr: &ast::Expr<'a>,
    ) -> Argument {
        if formal.is_array || self.symbols.as_array_name(expr).is_some() && !formal.by_value {
            return self.check_array_slice(expr).unwrap_or(INVALID.into());
        }
        if formal.by_value {
            return self.check_printed_argument(expr).into();
        }
        match self.check_place_or_value(expr, Access::Reference) {
            Ok(place) => Argument::Place(place),
            Err(Expr { ty: Type::Num(_), .. }) if header.library.is_some() => {
                let error = Diagnostic::error(DiagnosticCode::VariableRequired, expr.span)
                    .detail("AS ANY passes a variable's address")
                    .hint("a parameter that is BYVAL and AS ANY takes any expression, as text");
                self.report(error);
                INVALID.into()
            }
            Err(Expr { ty: Type::Record(_), .. }) => self.report_record_by_value(expr),
            Err(value) => value.into(),
        }
    }

    fn report_record_by_value(&mut self, expr: &ast::Expr) -> Argument {
        let error = Diagnostic::error(DiagnosticCode::VariableRequired, expr.span);
        self.report(error.detail("a record goes to C by its address"));
        INVALID.into()
    }

    fn check_printed_argument(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let value = self.check_expr(expr);
        let function = match value.ty {
            Type::Num(NumType::F32 | NumType::WideF32) => &STR_SINGLE,
            Type::Num(NumType::F64 | NumType::Float) => &STR_DOUBLE,
            Type::Num(_) => &STR_INTEGER,
            _ => return self.coerce(value, Type::String, expr.span),
        };
        let parts = vec![self.exprs.runtime_call(function, [value.into()]), string_constant(*b" ")];
        Expr { kind: ExprKind::Concat(parts), ty: Type::String }
    }
}

impl SymbolTable<'_> {
    fn unsupported_parameter_error(&self, id: CallableId) -> Option<Diagnostic> {
        let Callable { header, formals, .. } = &self[id];
        formals.iter().flatten().zip(header.parameters?).find_map(|(formal, parameter)| {
            let (detail, hint) = unsupported_reason(formal, parameter)?;
            let error = Diagnostic::error(
                DiagnosticCode::ParameterTypeMismatch,
                parameter.declared.name.span,
            );
            Some(error.detail(detail).hint(hint))
        })
    }

    /// Without a parameter list, CDECL accepts any arguments, as in QuickBASIC, and LIB none.
    fn native_formals(&self, id: CallableId, actual_count: usize) -> Vec<Formal> {
        let Callable { header, formals, .. } = &self[id];
        let takes_none = header.parameters.is_none() && header.library.is_some();
        formals
            .clone()
            .unwrap_or_else(|| vec![UNDECLARED; if takes_none { 0 } else { actual_count }])
    }
}
