//! Calls of SUBs and FUNCTIONs: argument counts, types and passing modes.

use qbide_abi::BasicError;

use crate::builtins;
use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::{Argument, Expr, NumType, Place, Type};
use crate::layout::is_owning_record;
use crate::sema::hir_builder::HirBuilder;
use crate::sema::resolve::scope::Access;
use crate::sema::resolve::symbol_table::{Callable, CallableId, Formal, SymbolTable};
use crate::sema::types::{INVALID, is_returned_by_reference, is_string, load};
use crate::sema::{Checker, is_included};
use crate::source::{Sources, Span};
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Call, Header, Name, ProcKind, Stmt};

impl<'a> Checker<'a> {
    pub fn check_call_statement(&mut self, call: &Call<'a>, statement: &Stmt<'a>) {
        let word = call.name.word;
        let defined = self.symbols.find_definition(word);
        let callable = defined.or_else(|| self.symbols.find_prototype(word));
        let is_native = callable.is_some_and(|id| self.symbols[id].header.library.is_some());
        let library = builtins::library_procedure(word.0).filter(|row| {
            row.builtin.is_in(self.config.dialect) && defined.is_none() && !is_native
        });
        let is_sub = callable.is_some_and(|id| self.symbols[id].header.kind == ProcKind::Sub);
        let is_known = is_sub || library.is_some() || word.0.is_empty();
        match statement.parse_error {
            Some(parse_error) if is_known => {
                self.diagnostics.add_unsuppressed(parse_error.to_diagnostic())
            }
            None if is_known || self.diagnostics.is_suppressing() => {}
            _ => {
                let error =
                    self.symbols.unknown_statement_error(call, callable, statement, &self.sources);
                self.diagnostics.add_unsuppressed(error);
                self.blocks.recover_from_typo(Keyword::nearest_statement(word.0));
            }
        }
        self.symbols.add_reference(callable.and_then(|id| self.symbols[id].symbol), call.name.span);
        let value = match (library, callable) {
            (Some(row), _) => self.check_builtin_call(row, call.arguments, statement.span),
            (None, Some(callable)) if is_sub => {
                self.check_call(callable, call.arguments, statement.span)
            }
            _ => self.check_muted(call.arguments),
        };
        self.hir.emit_eval(value);
    }

    pub fn check_call(&mut self, id: CallableId, arguments: &[ast::Expr<'a>], span: Span) -> Expr {
        let callable = &self.symbols[id];
        let header = callable.header;
        let Some(procedure) = callable.procedure else {
            return match header.library.is_some() || header.is_cdecl {
                true => self.check_native_call(id, arguments, span),
                false => self.check_undefined_call(id, arguments, span),
            };
        };
        let Some(count) = callable.formals.as_ref().map(Vec::len) else {
            return self.check_muted(arguments);
        };
        if !self.check_argument_count(header, count, arguments.len(), span) {
            return self.check_muted(arguments);
        }
        self.check_procedure_call(id, procedure, arguments)
    }

    pub fn check_argument_count(
        &mut self,
        header: &Header,
        count: usize,
        actual_count: usize,
        span: Span,
    ) -> bool {
        if count != actual_count {
            let error = Diagnostic::error(DiagnosticCode::ArgumentCountMismatch, span);
            let error = error.detail(format!("this gives {}", format_argument_count(actual_count)));
            self.report(
                error.label(header.span, format!("this takes {}", format_argument_count(count))),
            );
        }
        count == actual_count
    }

    /// Reports the first call of a procedure that is only declared. For a library routine it is a
    /// warning, since the program may never reach the call.
    pub fn check_undefined_call(
        &mut self,
        id: CallableId,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let Callable { header, result, .. } = self.symbols[id];
        let is_library = header.is_foreign || is_included(header.span, self.module_count);
        let code = match header.kind {
            ProcKind::Sub => DiagnosticCode::SubprogramNotDefined,
            ProcKind::Function | ProcKind::DefFn => DiagnosticCode::FunctionNotDefined,
        };
        let (severity, outcome) = match is_library {
            true => (Severity::Caution, ", so a call raises error 73"),
            false => (Severity::Error, ""),
        };
        if !self.diagnostics.is_muted() && self.symbols.mark_reported(id) {
            let diagnostic = Diagnostic::new(severity, code, span)
                .detail(format!("no module defines `{}`{outcome}", header.name))
                .label(header.span, "it is only declared")
                .hint("if another file defines it, list that in a .MAK file, or under `modules` in basic.toml");
            self.report(diagnostic);
        }
        for expr in arguments {
            match self.symbols.as_array_name(expr) {
                Some(name) => drop(self.find_or_declare(name, true, Access::Reference)),
                None => drop(self.check_place_or_value(expr, Access::Reference)),
            }
            self.symbols
                .find_root(expr)
                .into_iter()
                .for_each(|it| self.symbols.exempt_from_lints(it));
        }
        let failure = self.exprs.error_call(&BasicError::FEATURE_UNAVAILABLE);
        if result == Type::Void {
            return failure;
        }
        self.hir.emit_eval(failure);
        match is_returned_by_reference(result) {
            true => load(self.new_temporary(result)),
            false => self.exprs.zero_value(result),
        }
    }

    pub fn check_argument(
        &mut self,
        callable: CallableId,
        index: usize,
        expr: &ast::Expr<'a>,
    ) -> Argument {
        let formal = self.symbols[callable].formals.as_deref().unwrap_or_default()[index];
        let array = self.symbols.as_array_name(expr);
        let checked = match array {
            Some(name) => self.check_array_argument(name, formal),
            None => self.check_scalar_argument(expr, formal),
        };
        let found = match checked {
            Ok(argument) => return argument,
            Err(ty) => Formal { ty, is_array: array.is_some(), ..formal },
        };
        if found.ty != Type::Invalid && formal.ty != Type::Invalid {
            let parameters = self.symbols[callable].header.parameters.unwrap_or_default();
            let parameter = parameters[index].declared.name.span;
            self.report(
                self.symbols
                    .parameter_mismatch_error(&self.sources, formal, found, expr.span)
                    .label(parameter, "for this"),
            );
        }
        Argument::Value(INVALID)
    }

    /// Whether a variable of another type `ty` is passed to `formal` by reference.
    fn can_reinterpret(&self, ty: Type, formal: Formal) -> bool {
        let is_whole_bytes = |ty: NumType| ty.is_integer() && ty.bit_count() == 8 * ty.size();
        match (ty, formal.ty) {
            (Type::Num(own), Type::Num(expected)) if self.config.converts_arguments => {
                is_whole_bytes(own) && is_whole_bytes(expected) && own.size() == expected.size()
            }
            _ => is_any_compatible(&self.hir, ty, formal),
        }
    }

    /// The error value is the element type.
    fn check_array_argument(&mut self, name: &Name<'a>, formal: Formal) -> Result<Argument, Type> {
        self.find_or_declare(name, true, Access::Reference).ok_or(Type::Invalid)?;
        let array = self.resolve_array(name, Access::Reference).ok_or(Type::Invalid)?;
        self.arrays.mark_escaping(array);
        let element = self.hir.array(array).element;
        let fits = element == formal.ty
            || self.can_reinterpret(element, formal)
                && self.hir.size_of(element) == self.hir.size_of(formal.ty);
        if formal.is_array && fits { Ok(Argument::Array(array)) } else { Err(element) }
    }

    /// The error value is the argument's type.
    fn check_scalar_argument(
        &mut self,
        expr: &ast::Expr<'a>,
        formal: Formal,
    ) -> Result<Argument, Type> {
        let access = if formal.by_value { Access::Read } else { Access::Reference };
        let value = match self.check_place_or_value(expr, access) {
            Ok(place) if formal.is_array => return Err(place.ty),
            Ok(place) if formal.by_value => load(place),
            Ok(place) if place.ty == formal.ty || is_string(place.ty) && is_string(formal.ty) => {
                return Ok(Argument::Place(place));
            }
            Ok(place) if self.can_reinterpret(place.ty, formal) => {
                return Ok(Argument::Place(Place { ty: formal.ty, ..place }));
            }
            Ok(place @ Place { ty: Type::Num(_), .. }) if self.config.converts_arguments => {
                load(place)
            }
            Ok(place) => return Err(place.ty),
            Err(value) => value,
        };
        match (value.ty, formal.ty) {
            _ if formal.is_array => Err(value.ty),
            (found, expected) if found == expected => Ok(Argument::Value(value)),
            (Type::Num(_), Type::Num(_)) => {
                Ok(Argument::Value(self.coerce(value, formal.ty, expr.span)))
            }
            (found, _) => Err(found),
        }
    }
}

pub fn format_argument_count(arguments: usize) -> String {
    match arguments {
        0 => "no arguments".into(),
        1 => "1 argument".into(),
        _ => format!("{arguments} arguments"),
    }
}

impl SymbolTable<'_> {
    fn parameter_mismatch_error(
        &self,
        sources: &Sources,
        expected: Formal,
        found: Formal,
        span: Span,
    ) -> Diagnostic {
        let detail = format!(
            "expected {}, found {}",
            self.describe_formal(expected),
            self.describe_formal(found)
        );
        let error = Diagnostic::error(DiagnosticCode::ParameterTypeMismatch, span).detail(detail);
        let text = sources.text(span);
        match (expected.ty, found.ty) {
            _ if expected.is_array && !found.is_array => error.hint("an array is passed as name()"),
            (Type::Num(_), Type::Num(_)) if !found.is_array => error.hint(format!(
                "a variable is passed by reference, so it needs the same type; ({text:.40}) passes a copy"
            )),
            _ => error,
        }
    }
}

/// AS ANY accepts a record of another type, which is memory-safe if it is at least as large.
fn is_any_compatible(hir: &HirBuilder, ty: Type, formal: Formal) -> bool {
    let are_records = matches!((ty, formal.ty), (Type::Record(_), Type::Record(_)));
    let are_plain = ![ty, formal.ty].into_iter().any(|it| is_owning_record(hir.program(), it));
    formal.any && are_records && are_plain && hir.size_of(ty) >= hir.size_of(formal.ty)
}
