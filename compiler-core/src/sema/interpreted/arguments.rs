//! Operands of built-ins, which an interpreter validated one at a time from left to right.

use std::ops::RangeInclusive;

use qbide_abi::functions::interpreted::FileUse;
use qbide_abi::functions::{graphics, input, interpreted};
use qbide_abi::{BasicError, Kind};
use smallvec::SmallVec;

use super::block_pairs::counter_name;
use crate::builtins::evaluation::{CheckTime, Domain, Lookup};
use crate::builtins::form::Slot;
use crate::builtins::{Builtin, Meaning, Row, Special, SpecialFunction};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Comparison, Expr, ExprKind, Intrinsic, Type};
use crate::sema::expr::builder::interpreted::{DOUBLE, SHORT, SINGLE};
use crate::sema::expr::fold;
use crate::sema::resolve::scope::{Access, significant_prefix};
use crate::sema::types::{INVALID, flag_argument, integer_constant, is_integer, string_constant};
use crate::sema::{Checker, Phase};
use crate::source::Span;
use crate::syntax::ast::{self, Input, Word};
use crate::syntax::{TokenKind, lex};

const WORD_RANGE: RangeInclusive<i32> = -0x8000..=0xFFFF;
/// No program of the interpreters was longer.
const MAX_SEARCHED_BYTES: usize = 1 << 17;
const RECORD_RANGE: RangeInclusive<i32> = 1..=1 << 25;

/// Whether `slot` accepts a string if `is_text`, or else a number.
fn accepts(builtin: &Builtin, slot: &Slot, is_text: bool) -> bool {
    let Meaning::Entries(functions) = builtin.meaning else {
        return match builtin.meaning {
            Meaning::Special(Special::Function(
                SpecialFunction::Address(_)
                | SpecialFunction::Intrinsic(Intrinsic::Abs | Intrinsic::Int),
            )) => true,
            _ => slot.names.contains('$') == is_text,
        };
    };
    let parameters = functions.iter().flat_map(|function| function.parameters);
    parameters.filter(|parameter| slot.is_named(parameter.name)).any(|it| match it.kind {
        Kind::Text | Kind::String => is_text,
        Kind::Bytes | Kind::Array => true,
        _ => !is_text,
    })
}

impl<'a> Checker<'a> {
    pub fn check_short_integer(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let value = self.check_number(expr);
        self.convert_to_short(value)
    }

    pub(super) fn convert_to_short(&mut self, value: Expr) -> Expr {
        let value = self.exprs.convert(value, SHORT);
        if let Some((error, ty)) = fold::find_error(&value)
            && error == BasicError::OVERFLOW
            && is_integer(ty)
        {
            self.raise(&error);
        }
        self.finish_step(value)
    }

    pub fn require_byte(&mut self, value: Expr) -> Expr {
        self.require_range(value, 0..=u8::MAX.into())
    }

    /// In an interpreted dialect, checks that `value` is in `range`. A constant outside it raises
    /// its error at once, before any later error in the statement.
    pub fn require_range(&mut self, value: Expr, range: RangeInclusive<i32>) -> Expr {
        if !self.config.is_interpreted() || !matches!(value.ty, Type::Num(_)) {
            return value;
        }
        let value = self.convert_to_short(value);
        let (low, high) = (i64::from(*range.start()), i64::from(*range.end()));
        match fold::as_integer(&value) {
            Some(number) if (low..=high).contains(&number) => value,
            Some(number) => {
                let detail = format!("{number} is not from {low} to {high}");
                self.raise(&BasicError::ILLEGAL_FUNCTION_CALL.because(detail));
                value
            }
            None if low <= i16::MIN.into() && high >= i16::MAX.into() => value,
            None => {
                let operands = vec![value, integer_constant(low), integer_constant(high)];
                self.finish_step(Expr {
                    kind: ExprKind::Intrinsic(Intrinsic::Within, operands),
                    ty: SHORT,
                })
            }
        }
    }

    /// Raises `error` unless the number `value` rounds into `range`.
    fn require_rounded_range(
        &mut self,
        value: Expr,
        range: RangeInclusive<i32>,
        error: &BasicError,
    ) -> Expr {
        let value = self.spill(value);
        let limits = [
            (Comparison::Less, f64::from(*range.start()) - 0.5),
            (Comparison::GreaterOrEqual, f64::from(*range.end()) + 0.5),
        ];
        for (comparison, limit) in limits {
            let limit = Expr { kind: ExprKind::Float(limit), ty: DOUBLE };
            let is_outside = self.exprs.compare(comparison, value.clone(), limit);
            self.raise_if_holds(is_outside, error);
        }
        self.finish_step(value)
    }

    fn require_file_name(&mut self, name: Expr) -> Expr {
        let name = self.spill(name);
        let is_empty = self.exprs.compare(Comparison::Equal, name.clone(), string_constant([]));
        self.raise_if_holds(
            is_empty,
            &BasicError::BAD_FILE_NAME_OR_NUMBER.because("the name is empty"),
        );
        self.finish_step(name)
    }

    /// As `raise_if`, but a constant `condition` is decided now.
    fn raise_if_holds(&mut self, condition: Expr, error: &BasicError) {
        match fold::as_integer(&condition) {
            Some(0) => {}
            Some(_) => self.raise(error),
            None => self.raise_if(condition, error),
        }
    }

    /// Checks that `value` is a string or a number, as `slot` requires, and that it fits an INTEGER
    /// if it is converted to one.
    fn check_operand_type(
        &mut self,
        builtin: &Builtin,
        slot: &Slot,
        value: Expr,
        span: Span,
    ) -> Expr {
        let is_text = value.ty == Type::String;
        if value.ty == Type::Invalid {
            return value;
        }
        if !accepts(builtin, slot, is_text) {
            let error = builtin.get_mismatch_error(slot);
            if error != BasicError::TYPE_MISMATCH && self.deferred_errors.is_active() {
                self.raise(&error);
            }
            self.report_type_mismatch(if is_text { SINGLE } else { Type::String }, value.ty, span);
            return INVALID;
        }
        match builtin.get_domain(slot) {
            _ if is_text => value,
            Domain::Integer(_) => self.convert_to_short(value),
            // The runtime checks this too, but only after it has all operands.
            Domain::Word if self.is_stepwise() || fold::is_constant(&value) => {
                self.require_rounded_range(value, WORD_RANGE, &BasicError::OVERFLOW)
            }
            Domain::Word | Domain::RecordNumber | Domain::Any => value,
        }
    }

    fn check_operand_range(&mut self, builtin: &Builtin, slot: &Slot, value: Expr) -> Expr {
        match builtin.get_domain(slot) {
            _ if value.ty == Type::String && builtin.opens_file_named_by(slot) => {
                self.require_file_name(value)
            }
            _ if !matches!(value.ty, Type::Num(_)) => value,
            Domain::Integer(range) => self.require_range(value, range),
            Domain::RecordNumber if value.ty != SHORT || fold::is_constant(&value) => {
                self.require_rounded_range(value, RECORD_RANGE, &BasicError::BAD_RECORD_NUMBER)
            }
            Domain::Word | Domain::RecordNumber | Domain::Any => value,
        }
    }

    pub fn check_interpreted_operand(
        &mut self,
        builtin: &Builtin,
        slot: &Slot,
        value: Expr,
        span: Span,
    ) -> Expr {
        if !self.config.is_interpreted() {
            return value;
        }
        let value = self.check_operand_type(builtin, slot, value, span);
        self.check_operand_range(builtin, slot, value)
    }

    /// In a statement that is checked step by step, evaluates `operands` from the left and makes
    /// each check when the interpreter did. `require_complete` raises the error of a call that is
    /// malformed.
    pub(super) fn evaluate_operands<'e>(
        &mut self,
        builtin: &Builtin,
        operands: impl Iterator<Item = (&'e Slot, ast::Expr<'a>)>,
        require_complete: impl FnOnce(&mut Self),
    ) {
        let mut evaluated: SmallVec<(&Slot, Expr, Span), 4> = SmallVec::new();
        for (current, expr) in operands.filter(|(slot, _)| !slot.is_array) {
            let value = self.check_expr(&expr);
            evaluated.push((current, value, expr.span));
            let lookup = builtin.get_lookup(current);
            if let Some(Lookup::GraphicsMode) = lookup {
                self.require_graphics_mode();
            }
            for (slot, value, span) in &mut evaluated {
                let is_due = |time| match time {
                    CheckTime::OnRead => std::ptr::eq(*slot, current),
                    CheckTime::After(name) => current.is_named(name),
                    CheckTime::OnCall => false,
                };
                let (type_time, range_time) = builtin.get_check_times(slot);
                if is_due(type_time) {
                    *value = self.check_operand_type(builtin, slot, value.clone(), *span);
                }
                if is_due(range_time) {
                    self.check_operand_range(builtin, slot, value.clone());
                }
            }
            match (lookup, evaluated.last()) {
                (Some(Lookup::File(file_use)), Some((_, file, _))) => {
                    self.require_file(file, file_use)
                }
                (Some(Lookup::Path), Some((_, path, _))) if path.ty == Type::String => {
                    self.emit_runtime_call(&interpreted::REQUIRE_PATH, [path.clone().into()]);
                    self.deferred_errors.commit(&self.hir);
                }
                _ => {}
            }
        }
        require_complete(self);
        for (slot, value, span) in &mut evaluated {
            *value = self.check_operand_type(builtin, slot, value.clone(), *span);
        }
    }

    pub(super) fn require_graphics_mode(&mut self) {
        self.emit_runtime_call(&graphics::REQUIRE_GRAPHICS, []);
        self.deferred_errors.commit(&self.hir);
    }

    /// Raises error 5 if `expr` is a variable that nothing can have created, since its name occurs
    /// nowhere else. VARPTR and the second operand of SWAP need one that exists.
    pub(super) fn require_existing_variable(&mut self, expr: &ast::Expr<'a>) {
        let Some(name) = counter_name(expr) else { return };
        let is_self_contained = self.phase == Phase::Program && self.entrance.is_none();
        let texts = || self.sources.iter().map(|(_, file)| file.text());
        let occurs_earlier = !self.is_stepwise() && self.symbols.find(&name, false).is_some();
        if !is_self_contained
            || occurs_earlier
            || texts().map(str::len).sum::<usize>() > MAX_SEARCHED_BYTES
        {
            return;
        }
        let word = significant_prefix(self.config, name.word);
        let count_occurrences = |text: &str| {
            let names = lex(text, self.config.dialect).filter(|it| it.kind == TokenKind::Name);
            let words =
                names.map(|token| text[token.range()].trim_end_matches(['$', '%', '!', '#']));
            words.filter(|&other| significant_prefix(self.config, Word(other)) == word).count()
        };
        if texts().map(count_occurrences).sum::<usize>() == 1 {
            self.raise(
                &BasicError::ILLEGAL_FUNCTION_CALL.because(format!("{name} has no value yet")),
            );
        }
    }

    /// In a statement that is checked step by step, looks up the file with the number `file`.
    pub fn require_file(&mut self, file: &Expr, file_use: FileUse) {
        if self.is_stepwise() && file.ty != Type::Invalid {
            let arguments = [file.clone().into(), integer_constant(file_use as i64).into()];
            self.emit_runtime_call(&interpreted::REQUIRE_FILE, arguments);
            self.deferred_errors.commit(&self.hir);
        }
    }

    /// Returns whether a parenthesis is missing or the argument count is wrong.
    pub fn report_malformed_arguments(
        &mut self,
        row: &Row,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> bool {
        let mut slots: SmallVec<_, 4> = row.form().arguments().collect();
        let mut required = slots.iter().filter(|slot| !slot.optional).count();
        // INSTR's optional start is omitted if the first argument is a string.
        if slots.len() > 1 && slots[0].optional {
            match arguments.first().is_some_and(|it| self.symbols.is_string_expression(it)) {
                true => drop(slots.remove(0)),
                false => required += 1,
            }
        }
        let is_closed = match arguments.last() {
            Some(last) => last.span.end < span.end,
            None => !self.sources.text(span).ends_with(')'),
        };
        let is_malformed = !is_closed || !(required..=slots.len()).contains(&arguments.len());
        let takes_address = matches!(
            row.builtin.meaning,
            Meaning::Special(Special::Function(SpecialFunction::Address(_)))
        );
        if takes_address && !is_malformed {
            self.require_existing_variable(&arguments[0]);
        }
        let require_complete = |checker: &mut Self| {
            if is_malformed {
                let name = row.builtin.name();
                let error = Diagnostic::error(DiagnosticCode::SyntaxError, span);
                let error = error.detail(format!("these are not the arguments of {name}"));
                checker.report(error.hint(format!("write it as {}", row.builtin.signature())));
            }
        };
        match self.is_stepwise() {
            true => self.evaluate_operands(
                row.builtin,
                slots.into_iter().zip(arguments.iter().copied()),
                require_complete,
            ),
            false => require_complete(self),
        }
        is_malformed
    }

    /// Checks that the array which GET, PUT or PALETTE USING names in `expr` exists. PALETTE USING
    /// takes an element, and not a bare name.
    pub(super) fn check_array_exists(&mut self, builtin: &Builtin, expr: &ast::Expr<'a>) {
        let ast::ExprKind::Path(path) = expr.kind else { return };
        let was_paused = self.symbols.cross_references().set_paused(true);
        let array = self.resolve_array(&path.name, Access::Reference);
        self.symbols.cross_references().set_paused(was_paused);
        array.into_iter().for_each(|array| self.require_allocated(array));
        if path.subscripts.is_none() && builtin.name() == "PALETTE USING" {
            let error = Diagnostic::error(DiagnosticCode::SyntaxError, expr.span);
            self.report(error.detail("expected the element to start at, such as A%(0)"));
        }
    }

    /// A keyboard INPUT with a parse error still shows its prompt and reads a line, since the
    /// interpreter did that before it read the variable list.
    pub fn emit_input_prefix(&mut self, statement: &Input<'a>) {
        let is_malformed = self.hir.parse_error().is_some_and(|it| !it.is_trailing);
        if self.is_stepwise() && is_malformed && statement.prompt.is_none() && !statement.whole_line
        {
            self.emit_runtime_call(
                &input::LINE_INPUT,
                [string_constant(*b"? ").into(), flag_argument(statement.stay)],
            );
            self.deferred_errors.commit(&self.hir);
        }
    }

    /// GW-BASIC's unary minus, ABS and INT return a string operand unchanged.
    pub fn passes_string(&self, operand: &ast::Expr<'a>) -> bool {
        self.config.unary_passes_strings && self.symbols.is_string_expression(operand)
    }

    pub fn check_interpreted_assigned_value(
        &mut self,
        expr: &ast::Expr<'a>,
        target: &ast::Path,
    ) -> Expr {
        self.exprs.set_assigns_double(self.symbols.implied_type(&target.name) == DOUBLE);
        let value = self.check_expr(expr);
        self.exprs.set_assigns_double(false);
        value
    }
}
