//! Built-in statements that are parsed from their table row, but need their own checking.

use qbide_abi::BasicError;
use qbide_abi::functions::interpreted::FileUse;
use qbide_abi::functions::{files, input, storage, system, text};

use crate::builtins::SpecialStatement;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, ExprKind, LabelId, Op, Place, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{flag_argument, integer_constant, is_string, loaded_type};
use crate::syntax::ast::{self, Actual, ActualValue};

impl<'a> Checker<'a> {
    pub fn check_special_statement(&mut self, statement: SpecialStatement, actuals: &[Actual<'a>]) {
        let values = actuals.iter().filter_map(|actual| match &actual.value {
            ActualValue::Expr(expr) => Some(expr),
            ActualValue::Label(_) | ActualValue::Setting(_) => None,
        });
        let values: Vec<_> = values.collect();
        match statement {
            SpecialStatement::Swap => self.check_swap(values[0], values[1]),
            SpecialStatement::Overwrite => self.check_mid_assignment(&values),
            SpecialStatement::Justify { right } => self.check_justify(values[0], values[1], right),
            SpecialStatement::Erase => values.into_iter().for_each(|array| self.check_erase(array)),
            SpecialStatement::Clear => self.check_clear(&values),
            SpecialStatement::Read => self.check_read(&values),
            SpecialStatement::Restore => {
                self.check_restore(actuals.first().map(|actual| actual.value))
            }
            SpecialStatement::Close => self.check_close(&values),
            SpecialStatement::Field => self.check_field_statement(values[0], &values[1..]),
            SpecialStatement::Run => self.check_run(values.first().copied()),
            SpecialStatement::RunKeepingFiles => self.check_load_and_run(values[0]),
            SpecialStatement::Chain => self.check_chain(values[0]),
            SpecialStatement::Trace(on) => {
                self.emit_runtime_call(&system::TRACE_SWITCH, [flag_argument(on)])
            }
        }
    }

    fn check_swap(&mut self, left: &ast::Expr<'a>, right: &ast::Expr<'a>) {
        let places =
            (self.check_place(left, Access::Reference), self.check_place(right, Access::Reference));
        let (Some(first), Some(second)) = places else { return };
        if loaded_type(first.ty) == loaded_type(second.ty) {
            return self.hir.emit(Op::Swap(first, second));
        }
        let error = Diagnostic::error(DiagnosticCode::TypeMismatch, right.span)
            .detail(format!("this is {}", self.symbols.format_type(second.ty)))
            .label(left.span, format!("this is {}", self.symbols.format_type(first.ty)));
        self.report(error.hint("SWAP needs two variables of the same type"));
    }

    pub fn check_string_place(&mut self, expr: &ast::Expr<'a>, access: Access) -> Option<Place> {
        let place = self.check_place(expr, access)?;
        if !is_string(place.ty) {
            self.report_type_mismatch(Type::String, place.ty, expr.span);
            return None;
        }
        Some(place)
    }

    fn check_mid_assignment(&mut self, values: &[&ast::Expr<'a>]) {
        let [target, start, count @ .., value] = values else { return };
        let place = self.check_string_place(target, Access::Reference);
        let start = self.check_integer(start);
        let start = Box::new(self.require_range(start, 1..=255));
        let count = count.first().map(|count| self.check_integer(count));
        let count = count.map(|count| Box::new(self.require_byte(count)));
        let value = Box::new(self.check_string(value));
        if let (Some(place), ExprKind::Load(source)) = (&place, &value.kind)
            && self.config.overwrites_in_place
            && place.root.as_variable().is_some_and(|it| source.root.as_variable() == Some(it))
        {
            let count = count.map_or(Argument::Omitted, |count| (*count).into());
            return self.emit_runtime_call(
                &text::OVERWRITE_WITH_ITSELF,
                [Argument::Place(place.clone()), (*start).into(), count],
            );
        }
        self.hir.emit_all(place.map(|place| Op::Overwrite { place, start, count, value }));
    }

    /// Checks LSET or RSET. LSET also copies a record over one of any type.
    fn check_justify(&mut self, target: &ast::Expr<'a>, source: &ast::Expr<'a>, right: bool) {
        let Some(place) = self.check_place(target, Access::Reference) else { return };
        if is_string(place.ty) {
            let function = if right { &text::RSET } else { &text::LSET };
            let value = self.check_string(source);
            return self.emit_runtime_call(function, [Argument::Place(place), value.into()]);
        }
        match (place.ty, self.check_place_or_value(source, Access::Read)) {
            (Type::Record(_), Ok(from @ Place { ty: Type::Record(_), .. })) if !right => {
                self.require_plain_record(place.ty, target.span);
                self.require_plain_record(from.ty, source.span);
                let arguments =
                    [Argument::Place(place), Argument::Place(from), flag_argument(false)];
                self.emit_runtime_call(&storage::OVERWRITE, arguments);
            }
            (Type::Record(_), from) if !right => {
                self.report_type_mismatch(
                    place.ty,
                    from.map_or_else(|it| it.ty, |it| it.ty),
                    source.span,
                );
            }
            _ => drop(self.report_type_mismatch(Type::String, place.ty, target.span)),
        }
    }

    /// The sizes were for DOS's memory layout. They are type-checked and ignored.
    fn check_clear(&mut self, sizes: &[&ast::Expr<'a>]) {
        for size in sizes {
            self.check_number(size);
        }
        if self.symbols.in_procedure() {
            return self.hir.emit_eval(self.exprs.error_call(&BasicError::ILLEGAL_FUNCTION_CALL));
        }
        self.emit_runtime_call(&system::CLEAR, []);
        self.emit_loop_reset();
        self.hir.emit(Op::Clear);
    }

    /// Each module has its own DATA and its own read position.
    fn emit_select_data(&mut self) {
        if self.module_count > 1 {
            let ends = [self.symbols.data_range().start, self.symbols.data_range().end];
            self.emit_runtime_call(
                &input::SELECT_DATA,
                ends.map(|end| integer_constant(end as i64).into()),
            );
        }
    }

    fn check_read(&mut self, targets: &[&ast::Expr<'a>]) {
        use input::{READ_DOUBLE, READ_INTEGER, READ_SINGLE, READ_TEXT};
        for target in targets {
            let Some(place) = self.check_target(target) else { continue };
            let overloads = [&READ_TEXT, &READ_INTEGER, &READ_SINGLE, &READ_DOUBLE];
            self.emit_select_data();
            self.emit_malformed_read(&place);
            self.emit_read_value(place, overloads, None, target.span);
        }
    }

    fn check_restore(&mut self, actuals: Option<ActualValue<'a>>) {
        let offset = match actuals {
            Some(ActualValue::Label(name)) => {
                let owner = self.symbols.find_data_label_owner(name.word);
                let label = self.resolve_label(&name, owner);
                label.map_or(0, |label| label.data_offset)
            }
            _ => self.symbols.data_range().start,
        };
        self.emit_select_data();
        self.emit_runtime_call(&input::RESTORE, [integer_constant(offset as i64).into()]);
    }

    fn check_close(&mut self, files: &[&ast::Expr<'a>]) {
        if files.is_empty() {
            self.emit_runtime_call(&files::CLOSE_ALL, []);
        }
        for file in files {
            let file = self.check_number(file);
            let file = self.require_byte(file);
            self.emit_runtime_call(&files::CLOSE, [file.into()]);
        }
    }

    fn check_field_statement(&mut self, file: &ast::Expr<'a>, fields: &[&ast::Expr<'a>]) {
        let file = self.check_file_number(file, FileUse::Any);
        self.emit_runtime_call(&files::FIELD_START, [file.clone().into()]);
        for &[width, variable] in fields.as_chunks().0 {
            let width = self.check_number(width);
            let width = self.require_byte(width);
            match self.check_string_place(variable, Access::Reference) {
                Some(place @ Place { ty: Type::String, .. }) => {
                    let arguments = [file.clone().into(), width.into(), Argument::Place(place)];
                    self.emit_runtime_call(&files::FIELD_ADD, arguments);
                }
                Some(_) => {
                    let error =
                        Diagnostic::error(DiagnosticCode::FixedLengthStringIllegal, variable.span);
                    self.report(error.detail("FIELD needs a variable-length string"));
                }
                None => {}
            }
        }
    }

    fn check_run(&mut self, target: Option<&ast::Expr<'a>>) {
        let label: Option<LabelId> = match target.map(|it| (it, self.symbols.as_label(it))) {
            Some((file, None)) => {
                let name = self.check_program_name(file);
                return self.emit_runtime_call(&system::RUN_FILE, [name.into()]);
            }
            Some((_, Some(name))) => self.resolve_label(&name, None).map(|label| label.id),
            None => None,
        };
        self.emit_runtime_call(&system::RUN_AGAIN, []);
        self.emit_loop_reset();
        self.hir.emit_all([Op::Clear, Op::Restart(label)]);
    }
}
