//! QB64's statements and functions that become control flow, or calls that no row can describe.

mod blocks;
mod conditional;
mod events;

use qbide_abi::BasicError;
use qbide_abi::functions::qb64::diagnostics;

use super::Checker;
use super::expr::{contains_call, fold};
use super::resolve::scope::Access;
use super::stmt::block_stack::BlockKind;
use super::types::{INVALID, integer_constant, load, string_constant};
use crate::builtins::{Extension, Outcome, Row, SpecialFunction};
use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::{Argument, BinaryOp, Expr, ExprKind, Intrinsic, Op, Root, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Actual, ActualValue, Path, Scalar};
use crate::syntax::constants;

fn make_intrinsic(intrinsic: Intrinsic, operands: Vec<Expr>, ty: Type) -> Expr {
    match operands.iter().any(|operand| operand.ty == Type::Invalid) {
        true => INVALID,
        false => Expr { kind: ExprKind::Intrinsic(intrinsic, operands), ty },
    }
}

/// Whether `value` may contain a call, in a subscript too.
fn may_call(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Load(place) => place.root.subscripts().iter().any(may_call),
        ExprKind::Convert(inner) | ExprKind::Negate(inner) | ExprKind::Not(inner) => {
            may_call(inner)
        }
        ExprKind::Binary(_, left, right) => may_call(left) || may_call(right),
        ExprKind::Intrinsic(_, operands) => operands.iter().any(may_call),
        _ => !fold::is_constant(value),
    }
}

impl<'a> Checker<'a> {
    pub fn check_extension_statement(
        &mut self,
        row: &Row,
        extension: Extension,
        actuals: &[Actual<'a>],
    ) {
        let values = actuals.iter().filter_map(|actual| match actual.value {
            ActualValue::Expr(expr) => Some(expr),
            ActualValue::Label(_) | ActualValue::Setting(_) => None,
        });
        let values: Vec<_> = values.collect();
        match (extension, actuals) {
            (Extension::SetAsc, _) => self.check_asc_assignment(&values),
            (Extension::Assert, _) => self.check_assertion(&values[0], values.get(1)),
            (Extension::Wait(compute_deadline), _) => self.check_wait(compute_deadline, &values[0]),
            (Extension::Continue, _) => self.check_continue(),
            (Extension::ExitWhile, _) => self.check_exit_block(BlockKind::While, false),
            (Extension::ExitSelect, _) => self.check_exit_block(BlockKind::Select, false),
            (Extension::ExitCase, _) => self.check_exit_block(BlockKind::Select, true),
            (Extension::NewHandler, [Actual { value: ActualValue::Label(name), .. }]) => {
                let handler = self.resolve_label(name, None).map(|label| label.id);
                self.emit_runtime_call(&diagnostics::PUSH_ERROR_HANDLER, []);
                self.hir.emit(Op::OnError(handler));
            }
            (Extension::EventCall(kind), _) => self.check_event_call(kind, actuals),
            (Extension::Unavailable(outcome), _) => {
                self.check_unavailable(row, outcome, &values, self.span());
            }
            _ => unreachable!("{extension:?} is not a statement"),
        }
    }

    /// The caller has checked the number of `arguments`.
    pub fn check_extension_function(
        &mut self,
        row: &Row,
        extension: Extension,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        match extension {
            Extension::Asc => {
                let text = self.check_string(&arguments[0]);
                let position = arguments.get(1).map(|it| self.check_integer(it));
                self.make_asc(text, position)
            }
            Extension::Chr => {
                let function = SpecialFunction::Intrinsic(Intrinsic::Chr);
                let call = self.check_special_function(row, function, arguments);
                let ExprKind::Intrinsic(_, operands) = &call.kind else { return call };
                let code = fold::as_integer(&operands[0]).and_then(|it| u8::try_from(it).ok());
                code.map_or(call, |code| string_constant([code]))
            }
            Extension::Conditional => self.check_iif(&arguments[0], &arguments[1], &arguments[2]),
            Extension::Unavailable(outcome) => {
                self.check_unavailable(row, outcome, arguments, span)
            }
            _ => unreachable!("{extension:?} is not a function"),
        }
    }

    /// With a position it is `ASC(MID$(text$, position, 1))`, which lowers to a check and a load.
    fn make_asc(&self, text: Expr, position: Option<Expr>) -> Expr {
        let ty = self.exprs.scalar_type(Scalar::Long);
        let index = position.as_ref().map_or(Some(1), fold::as_integer);
        if let (ExprKind::String(bytes), Some(index @ 1..)) = (&text.kind, index)
            && let Some(&code) = bytes.get(index as usize - 1)
        {
            return self.exprs.convert(integer_constant(code.into()), ty);
        }
        let character = match position {
            Some(position) => {
                let operands = vec![text, position, integer_constant(1)];
                make_intrinsic(Intrinsic::Mid, operands, Type::String)
            }
            None => text,
        };
        make_intrinsic(Intrinsic::Asc, vec![character], ty)
    }

    fn spill_if_impure(&mut self, value: Expr) -> Expr {
        if may_call(&value) { self.spill(value) } else { value }
    }

    /// The MID$ statement ignores a position outside the string, so ASC's own check precedes it.
    fn check_asc_assignment(&mut self, values: &[ast::Expr<'a>]) {
        let [target, position @ .., code] = values else { return };
        let place = self.check_string_place(target, Access::Reference);
        let start = position.first().map_or(integer_constant(1), |it| self.check_integer(it));
        let code = self.check_integer(code);
        let Some(mut place) = place.filter(|_| code.ty != Type::Invalid) else { return };
        // The place and the position are evaluated twice.
        if let Root::Element(_, subscripts) = &mut place.root {
            for subscript in subscripts {
                *subscript = self.spill_if_impure(subscript.clone());
            }
        }
        let (start, code) = (self.spill_if_impure(start), self.spill_if_impure(code));
        let old_code = self.make_asc(load(place.clone()), Some(start.clone()));
        self.hir.emit(Op::Eval(old_code));
        let byte = self.exprs.binary(BinaryOp::And, code, integer_constant(u8::MAX.into()));
        self.literals.note_character_code(&byte);
        let value = Box::new(make_intrinsic(Intrinsic::Chr, vec![byte], Type::String));
        self.hir.emit(Op::Overwrite { place, start: Box::new(start), count: None, value });
    }

    /// Without `$ASSERTS` the operands are checked, but not evaluated.
    fn check_assertion(&mut self, condition: &ast::Expr<'a>, message: Option<&ast::Expr<'a>>) {
        let (op_count, end) = (self.hir.op_count(), self.hir.new_label());
        self.check_condition(condition, true, end);
        let message = message.map_or(Argument::Omitted, |it| self.check_string(it).into());
        self.emit_runtime_call(&diagnostics::FAIL_ASSERTION, [message]);
        self.hir.emit(Op::Label(end));
        if !self.options.checks_assertions {
            self.hir.truncate_ops(op_count);
        }
    }

    /// Warns at the first use of each keyword. The calls among `arguments` are still made.
    fn check_unavailable(
        &mut self,
        row: &Row,
        outcome: Outcome,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        for argument in arguments {
            if let Some(name) = self.symbols.as_array_name(argument) {
                self.find_or_declare(name, true, Access::Reference);
                continue;
            }
            let value = self.check_expr(argument);
            if contains_call(&value) {
                self.hir.emit_eval(value);
            }
        }
        let long = self.exprs.scalar_type(Scalar::Long);
        let make_number = |number: i8| self.exprs.convert(integer_constant(number.into()), long);
        let (value, detail) = match outcome {
            Outcome::Nothing => (INVALID, "it has no effect".into()),
            Outcome::Number(number) => (make_number(number), format!("it returns {number}")),
            Outcome::EmptyString => (string_constant([]), "it returns an empty string".into()),
            Outcome::Error => (make_number(0), "it raises error 73".into()),
        };
        if outcome == Outcome::Error {
            self.hir.emit_eval(self.exprs.error_call(&BasicError::FEATURE_UNAVAILABLE));
        }
        let name = row.builtin.first_word();
        if !self.diagnostics.is_muted() && !self.options.reported_keywords.contains(&name) {
            self.options.reported_keywords.push(name);
            let warning =
                Diagnostic::new(Severity::Caution, DiagnosticCode::StatementNotAvailable, span);
            let subject = if name == "_GL" { "OpenGL" } else { name };
            self.report(warning.argument(subject).detail(detail));
        }
        value
    }

    /// The value of a name from `$COLOR`, unless the program declares that name itself.
    pub fn check_color_name(
        &mut self,
        path: &Path<'a>,
        access: Access,
        span: Span,
    ) -> Option<Expr> {
        let (names, name) = (self.options.color_names?, &path.name);
        let is_plain = path.subscripts.is_none() && name.suffix != Some(Scalar::String);
        let literal = constants::find_color(names, name.word.0).filter(|_| is_plain)?;
        if self.symbols.find(name, false).is_some() {
            return None;
        }
        if access == Access::Write {
            let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, name.span);
            self.report(error.detail(format!("$COLOR makes `{name}` a constant")));
            return Some(INVALID);
        }
        Some(self.check_number_literal(&literal, span))
    }
}
