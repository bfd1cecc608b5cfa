//! Table-driven built-ins. The arguments are checked once, and overload resolution then selects the
//! row's runtime function with the lowest total conversion cost.

use qbide_abi::functions::text;
use qbide_abi::{Kind, RuntimeFunction};
use smallvec::SmallVec;

use super::builder::runtime_calls::{Operand, parameter_for, scalar_for};
use super::calls::format_argument_count;
use crate::builtins::form::Slot;
use crate::builtins::{self, Builtin, ConstantFold, Fold, Meaning, Role, Row, Special};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, ArrayId, Expr, ExprKind, Place, Root, Type};
use crate::sema::resolve::scope::Access;
use crate::sema::types::{INVALID, flag_argument, integer_constant, is_string, load};
use crate::sema::{Checker, lints};
use crate::source::Span;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Actual, ActualValue, BuiltinCall, Path};

/// The value of `call`, if its arguments are integer constants.
fn fold_call(fold: Fold, call: &Expr) -> Option<Expr> {
    let ExprKind::Runtime(_, arguments) = &call.kind else { return None };
    let values = arguments.iter().flat_map(Argument::expressions).map(super::fold::as_integer);
    let value = fold(&values.collect::<Option<SmallVec<_, 4>>>()?);
    Some(Expr { kind: ExprKind::Integer(value), ty: call.ty })
}

/// The value of `call` in a CONST, if the arguments that it has are integer constants.
fn fold_constant_call(fold: ConstantFold, call: &Expr) -> Option<Expr> {
    let ExprKind::Runtime(_, arguments) = &call.kind else { return None };
    let values = arguments.iter().map(|argument| match argument {
        Argument::Value(value) => super::fold::as_integer(value).map(Some),
        _ => Some(None),
    });
    let value = fold(&values.collect::<Option<Vec<_>>>()?)?;
    Some(Expr { kind: ExprKind::Integer(value), ty: call.ty })
}

impl<'a> Checker<'a> {
    pub fn emit_runtime_call(
        &mut self,
        function: &'static RuntimeFunction,
        arguments: impl IntoIterator<Item = Argument>,
    ) {
        self.hir.emit_eval(self.exprs.runtime_call(function, arguments));
    }

    /// The first of `call` and its alternatives whose string arguments are strings, or the last.
    pub fn select_alternative<'c>(&self, mut call: &'c BuiltinCall<'a>) -> &'c BuiltinCall<'a> {
        let suits = |actual: &Actual<'a>| match actual.value {
            ActualValue::Expr(expr) if actual.slot.is_text() => {
                self.symbols.is_string_expression(&expr)
            }
            _ => true,
        };
        while let Some(other) = call.alternative.filter(|_| !call.actuals.iter().all(suits)) {
            call = other;
        }
        call
    }

    pub fn check_builtin_statement(&mut self, call: &BuiltinCall<'a>) {
        let BuiltinCall { row, actuals, .. } = *self.select_alternative(call);
        if let Meaning::Special(Special::BlockStatement(statement)) = row.builtin.meaning {
            return self.check_block_access(statement, actuals);
        }
        if let Meaning::Special(Special::Statement(statement)) = row.builtin.meaning {
            return self.check_special_statement(statement, actuals);
        }
        if let Meaning::Special(Special::Extension(extension)) = row.builtin.meaning {
            return self.check_extension_statement(row, extension, actuals);
        }
        let value = self.resolve_overload(row.builtin, actuals.iter().copied(), self.span());
        self.send_macro_variables(&value);
        self.hir.emit_eval(value);
    }

    pub fn check_builtin_function(
        &mut self,
        keyword: Keyword,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        if matches!(keyword, Keyword::_ANDALSO | Keyword::_ORELSE | Keyword::_NEGATE) {
            return self.check_logical_operator(keyword, arguments);
        }
        let dialect = self.config.dialect;
        lints::lint_rnd_argument(self.config, keyword, arguments, &mut self.diagnostics);
        let rows = builtins::rows(keyword).iter();
        let rows =
            rows.filter(|row| row.builtin.role == Role::Function && row.builtin.is_in(dialect));
        let fitting = rows.clone().find(|row| row.form().takes(arguments.len()));
        let row = fitting.or_else(|| rows.clone().next());
        let Some(row) = row else {
            let error = Diagnostic::error(DiagnosticCode::SyntaxError, span);
            self.report(error.detail(format!("{} is not a function", keyword.text())));
            return self.check_muted(arguments);
        };
        if self.config.is_interpreted() && self.report_malformed_arguments(row, arguments, span) {
            return INVALID;
        }
        self.check_builtin_call(row, arguments, span)
    }

    /// Checks a built-in whose arguments are a comma-separated list.
    pub fn check_builtin_call(
        &mut self,
        row: &'static Row,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let form = row.form();
        match row.builtin.meaning {
            Meaning::Special(Special::Absolute) if !arguments.is_empty() => {
                self.check_call_absolute(arguments)
            }
            Meaning::Special(Special::Using) if arguments.len() > 1 => {
                self.check_using_function(&arguments[0], &arguments[1..])
            }
            _ if !form.takes(arguments.len()) => {
                let (name, actuals) = (row.builtin.name(), format_argument_count(arguments.len()));
                let error = Diagnostic::error(DiagnosticCode::ArgumentCountMismatch, span);
                let error = error.detail(format!("this gives {name} {actuals}"));
                self.report(error.hint(format!("write it as {}", row.builtin.signature())));
                self.check_muted(arguments)
            }
            Meaning::Special(Special::Extension(extension)) => {
                self.check_extension_function(row, extension, arguments, span)
            }
            Meaning::Special(Special::BlockFunction(function)) => {
                self.check_block_function(function, arguments)
            }
            Meaning::Special(Special::Sort) => self.check_sort(arguments),
            Meaning::Special(Special::Function(function)) => {
                self.check_special_function(row, function, arguments)
            }
            _ => {
                let mut optional_count = arguments.len() - form.count_required();
                let mut arguments = arguments.iter();
                let actuals = form.slots.iter().filter_map(|slot| {
                    if let Some(number) = slot.setting {
                        return Some(Actual { slot, value: ActualValue::Setting(number) });
                    }
                    optional_count = optional_count.checked_sub(slot.optional.into())?;
                    let expr = *arguments.next()?;
                    let is_omitted = slot.optional && matches!(expr.kind, ast::ExprKind::Empty);
                    (!is_omitted).then_some(Actual { slot, value: ActualValue::Expr(expr) })
                });
                self.resolve_overload(row.builtin, actuals, span)
            }
        }
    }

    /// Checks the arguments, and calls the runtime function with the lowest conversion cost.
    fn resolve_overload(
        &mut self,
        builtin: &Builtin,
        actuals: impl Iterator<Item = Actual<'a>>,
        span: Span,
    ) -> Expr {
        let Meaning::Entries(functions) = builtin.meaning else { return INVALID };
        let mut operands: SmallVec<_, 4> =
            actuals.map(|it| self.check_operand(builtin, functions, it)).collect();
        let is_invalid =
            |it: &Operand| matches!(&it.argument, Argument::Value(it) if it.ty == Type::Invalid);
        if operands.iter().any(is_invalid) {
            return INVALID;
        }

        let costs = functions.iter().filter_map(|&function| {
            Some((function, self.exprs.overload_cost(function, &operands)?))
        });
        let Some((function, _)) = costs.min_by_key(|&(_, cost)| cost) else {
            self.report(self.no_overload_error(builtin, functions[0], &operands, span));
            return INVALID;
        };
        if function == &text::REPEAT_CODE
            && let Some(Operand { argument: Argument::Value(code), .. }) = operands.last()
        {
            self.literals.note_character_code(code);
        }
        let element_size = operands.iter().find_map(|operand| match operand.argument {
            Argument::Tail(array, _) => Some(self.hir.size_of(self.hir.array(array).element)),
            Argument::Place(Place { ty, .. }) => {
                Some(self.hir.size_of(self.hir.program().as_member_array(ty)?.element))
            }
            _ => None,
        });
        let arguments = function.parameters.iter().map(|parameter| {
            let operand = operands.iter_mut().rfind(|it| it.slot.is_named(parameter.name));
            match operand.map(|it| std::mem::replace(&mut it.argument, Argument::Omitted)) {
                Some(Argument::Place(place)) if scalar_for(parameter.kind).is_some() => {
                    load(place).into()
                }
                Some(argument) => argument,
                None if parameter.optional => Argument::Omitted,
                None if parameter.kind == Kind::Flag => flag_argument(false),
                None => integer_constant(element_size.unwrap_or_default().into()).into(),
            }
        });
        let call = self.exprs.runtime_call(function, arguments);
        if let Some(fold) = builtin.constant_fold.filter(|_| self.exprs.is_in_constant()) {
            return fold_constant_call(fold, &call).unwrap_or(call);
        }
        builtin.fold.and_then(|fold| fold_call(fold, &call)).unwrap_or(call)
    }

    fn check_operand(
        &mut self,
        builtin: &Builtin,
        functions: &[&RuntimeFunction],
        Actual { slot, value }: Actual<'a>,
    ) -> Operand {
        let (argument, span) = match value {
            ActualValue::Setting(number) => {
                (Some(integer_constant(number.into()).into()), self.span())
            }
            ActualValue::Label(name) => (
                Some(self.resolve_handler_label(&name).map_or(Argument::Omitted, Argument::Label)),
                name.span,
            ),
            ActualValue::Expr(expr) => (self.check_operand_expr(functions, slot, &expr), expr.span),
        };
        let argument = match argument {
            Some(Argument::Value(value)) if slot.setting.is_none() => {
                self.check_interpreted_operand(builtin, slot, value, span).into()
            }
            argument => argument.unwrap_or(INVALID.into()),
        };
        Operand { slot, argument, span }
    }

    fn check_operand_expr(
        &mut self,
        functions: &[&RuntimeFunction],
        slot: &Slot,
        expr: &ast::Expr<'a>,
    ) -> Option<Argument> {
        let accepts = |kind| {
            let mut parameters = functions.iter().flat_map(|function| function.parameters);
            parameters.any(|parameter| parameter.kind == kind && slot.is_named(parameter.name))
        };
        if accepts(Kind::Array) {
            return self.check_array_operand(expr, Access::Reference).map(Argument::Array);
        }
        if !accepts(Kind::Bytes) && !accepts(Kind::String) {
            return Some(self.check_expr(expr).into());
        }
        if slot.is_array || self.symbols.as_array_name(expr).is_some() {
            return self.check_array_slice(expr);
        }
        match self.check_place_or_value(expr, Access::Reference) {
            Ok(place) => {
                self.require_plain_record(place.ty, expr.span).then_some(Argument::Place(place))
            }
            Err(value) => Some(value.into()),
        }
    }

    /// Checks a reference to an array's storage, from its start or from an element.
    pub fn check_array_slice(&mut self, expr: &ast::Expr<'a>) -> Option<Argument> {
        if self.symbols.predict_member_element(expr).is_some() {
            let member = self.check_place(expr, Access::Reference)?;
            return self
                .require_plain_record(member.ty, expr.span)
                .then_some(Argument::Place(member));
        }
        let (array, subscripts): (ArrayId, _) = match expr.kind {
            ast::ExprKind::Path(Path { subscripts: Some([_, ..]), field: None, .. }) => {
                match self.check_place(expr, Access::Reference)?.root {
                    Root::Element(array, subscripts) => (array, subscripts.into()),
                    Root::Variable(_) | Root::Member(_) => {
                        let error = Diagnostic::error(DiagnosticCode::ArrayNotDefined, expr.span);
                        self.report(
                            error.detail(
                                "expected an array, or an element of one that is not a field",
                            ),
                        );
                        return None;
                    }
                }
            }
            _ => (self.check_array_operand(expr, Access::Reference)?, Vec::new()),
        };
        if self.hir.array(array).element == Type::String {
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, expr.span);
            self.report(error.detail("an array of strings is not one block of memory"));
            return None;
        }
        let is_plain = self.require_plain_record(self.hir.array(array).element, expr.span);
        is_plain.then_some(Argument::Tail(array, subscripts))
    }

    fn no_overload_error(
        &self,
        builtin: &Builtin,
        function: &RuntimeFunction,
        operands: &[Operand],
        span: Span,
    ) -> Diagnostic {
        let errors = operands.iter().filter_map(|operand| {
            let kind = parameter_for(function, operand)?.kind;
            let found = match &operand.argument {
                argument if self.exprs.conversion_cost(kind, argument).is_some() => return None,
                Argument::Value(value) => value.ty,
                Argument::Place(place) => place.ty,
                _ => return None,
            };
            Some(match scalar_for(kind) {
                Some(expected) => {
                    self.type_mismatch_error(self.exprs.scalar_type(expected), found, operand.span)
                }
                None if matches!(operand.argument, Argument::Place(_)) && !is_string(found) => {
                    self.type_mismatch_error(Type::String, found, operand.span)
                }
                None => Diagnostic::error(DiagnosticCode::VariableRequired, operand.span),
            })
        });
        let mut error = { errors }
            .next()
            .unwrap_or_else(|| Diagnostic::error(DiagnosticCode::TypeMismatch, span));
        error.add_hint(&format!("write it as {}", builtin.signature()));
        error
    }
}
