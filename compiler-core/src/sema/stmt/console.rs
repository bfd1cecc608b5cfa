//! PRINT, LPRINT, WRITE, INPUT and LINE INPUT, lowered to one runtime call per item.

use qbide_abi::RuntimeFunction;
use qbide_abi::data::ItemType;
use qbide_abi::functions::input::{self, INPUT_DOUBLE, INPUT_INTEGER, INPUT_SINGLE, INPUT_TEXT};
use qbide_abi::functions::interpreted::FileUse;
use qbide_abi::functions::print::{
    self, PRINT_DOUBLE, PRINT_INTEGER, PRINT_SINGLE, PRINT_TEXT, USING_DOUBLE, USING_INTEGER,
    USING_SINGLE, USING_TEXT, WRITE_DOUBLE, WRITE_INTEGER, WRITE_SINGLE, WRITE_TEXT,
};
use qbide_abi::functions::qb64::numbers;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, Expr, NumType, Op, Place, Type};
use crate::sema::Checker;
use crate::sema::expr::fold::as_integer;
use crate::sema::types::{flag_argument, integer_constant, is_integer, load, string_constant};
use crate::source::Span;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Input, Print, PrintItem, Scalar};

/// The size of the Color Computer's screen. A larger PRINT @ position implies a TRS-80.
const COCO_CELLS: i64 = 32 * 16;

/// The runtime functions for a string, an integer, a SINGLE and a DOUBLE.
type Overloads = [&'static RuntimeFunction; 4];

/// The counterpart of `function`, an overload for integers, for unsigned ones of 64 bits.
fn select_unsigned_overload(function: &'static RuntimeFunction) -> &'static RuntimeFunction {
    let pairs = [
        (&PRINT_INTEGER, &numbers::PRINT_UNSIGNED),
        (&WRITE_INTEGER, &numbers::WRITE_UNSIGNED),
        (&USING_INTEGER, &numbers::USING_UNSIGNED),
    ];
    pairs.into_iter().find(|pair| pair.0 == function).map_or(function, |pair| pair.1)
}

const INPUT_OVERLOADS: Overloads = [&INPUT_TEXT, &INPUT_INTEGER, &INPUT_SINGLE, &INPUT_DOUBLE];

/// The format of a PRINT USING, and the variable that holds the current offset in it.
struct Using {
    format: Expr,
    offset: Place,
}

impl<'a> Checker<'a> {
    fn select_by_type(
        &mut self,
        overloads: Overloads,
        ty: Type,
        span: Span,
    ) -> Option<&'static RuntimeFunction> {
        match ty {
            Type::String | Type::FixedString(_) => Some(overloads[0]),
            Type::Num(number) if number.is_single() => Some(overloads[2]),
            Type::Num(number) if !number.is_integer() => Some(overloads[3]),
            Type::Num(number) if number.prints_unsigned_64() => {
                Some(select_unsigned_overload(overloads[1]))
            }
            Type::Num(_) => Some(overloads[1]),
            Type::Invalid => None,
            Type::Record(_) | Type::Void => {
                let detail = format!(
                    "expected a number or a string, found {}",
                    self.symbols.describe_type(ty)
                );
                self.report(self.type_mismatch_error(Type::String, ty, span).detail(detail));
                None
            }
        }
    }

    pub fn check_file_number(&mut self, expr: &ast::Expr<'a>, file_use: FileUse) -> Expr {
        let number = self.check_expr_as(expr, self.exprs.scalar_type(Scalar::Integer));
        let number = self.require_byte(number);
        let number = self.spill(number);
        self.require_file(&number, file_use);
        number
    }

    pub fn check_print(&mut self, print: &Print<'a>) {
        let file = match &print.file {
            Some(file) => self.check_file_number(file, FileUse::Output).into(),
            None if print.keyword == Keyword::LPRINT => integer_constant(print::PRINTER).into(),
            None => Argument::Omitted,
        };
        if print.keyword == Keyword::WRITE {
            return self.check_write(&file, print.items);
        }
        let mut ends_line =
            matches!(print.items.last(), None | Some(PrintItem::Value(_) | PrintItem::At(_)));
        let mut using = None;
        for (index, item) in print.items.iter().enumerate() {
            match item {
                PrintItem::Value(expr) => match (self.check_expr(expr), &using) {
                    (value, Some(using)) => {
                        self.emit_print_formatted(&file, using, value, expr.span)
                    }
                    (value, None) if index + 1 == print.items.len() && value.ty == Type::String => {
                        self.emit_runtime_call(&print::PRINT_LINE, [file.clone(), value.into()]);
                        ends_line = false;
                    }
                    (value, None) => self.emit_print_value(&file, value, expr.span),
                },
                PrintItem::Tab(column) => {
                    self.check_print_spacing(&print::PRINT_TAB, &file, column)
                }
                PrintItem::Spaces(count) => {
                    self.check_print_spacing(&print::PRINT_SPC, &file, count)
                }
                PrintItem::Comma if using.is_none() => {
                    self.emit_runtime_call(&print::PRINT_ZONE, [file.clone()])
                }
                PrintItem::Comma | PrintItem::Semicolon => {}
                PrintItem::At(position) => self.check_print_at(position),
                PrintItem::Using(format) => {
                    using = Some(self.check_print_using(format, using.is_some()))
                }
            }
        }
        if let Some(Using { format, offset }) = using {
            self.emit_runtime_call(
                &print::USING_END,
                [file.clone(), load(offset).into(), format.into()],
            );
        }
        if ends_line {
            self.emit_runtime_call(&print::PRINT_NEWLINE, [file]);
        }
    }

    fn emit_print_value(&mut self, file: &Argument, value: Expr, span: Span) {
        let overloads = [&PRINT_TEXT, &PRINT_INTEGER, &PRINT_SINGLE, &PRINT_DOUBLE];
        if let Some(function) = self.select_by_type(overloads, value.ty, span) {
            self.emit_runtime_call(function, [file.clone(), value.into()]);
        }
    }

    fn check_print_spacing(
        &mut self,
        function: &'static RuntimeFunction,
        file: &Argument,
        size: &ast::Expr<'a>,
    ) {
        let size = self.check_number(size);
        self.emit_runtime_call(function, [file.clone(), size.into()]);
    }

    fn check_print_at(&mut self, position: &ast::Expr<'a>) {
        let position = self.check_integer(position);
        self.hir.mark_trs80_if(as_integer(&position) >= Some(COCO_CELLS));
        self.emit_runtime_call(&print::PRINT_AT, [position.into()]);
    }

    fn check_print_using(&mut self, expr: &ast::Expr<'a>, is_second: bool) -> Using {
        if is_second {
            let error = Diagnostic::error(DiagnosticCode::SyntaxError, expr.span);
            self.report(error.detail("a PRINT has only one USING"));
        }
        let format = self.check_string(expr);
        let offset = self.new_temporary(self.exprs.scalar_type(Scalar::Long));
        self.emit_assignment(offset.clone(), integer_constant(0), expr.span);
        Using { format: self.spill(format), offset }
    }

    fn emit_print_formatted(&mut self, file: &Argument, using: &Using, value: Expr, span: Span) {
        let overloads = [&USING_TEXT, &USING_INTEGER, &USING_SINGLE, &USING_DOUBLE];
        let Some(function) = self.select_by_type(overloads, value.ty, span) else { return };
        let (offset, format) = (load(using.offset.clone()), using.format.clone());
        let next = self
            .exprs
            .runtime_call(function, [file.clone(), offset.into(), format.into(), value.into()]);
        self.hir.emit(Op::Assign { place: using.offset.clone(), value: next });
    }

    fn check_write(&mut self, file: &Argument, items: &[PrintItem<'a>]) {
        let value = |item| if let &PrintItem::Value(expr) = item { Some(expr) } else { None };
        let mut values = items.iter().filter_map(value).peekable();
        if values.peek().is_none() {
            self.emit_runtime_call(&print::PRINT_NEWLINE, [file.clone()]);
        }
        while let Some(expr) = values.next() {
            let value = self.check_expr(&expr);
            let overloads = [&WRITE_TEXT, &WRITE_INTEGER, &WRITE_SINGLE, &WRITE_DOUBLE];
            if let Some(function) = self.select_by_type(overloads, value.ty, expr.span) {
                self.emit_runtime_call(
                    function,
                    [file.clone(), value.into(), flag_argument(values.peek().is_none())],
                );
            }
        }
    }

    pub fn check_input(&mut self, input: &Input<'a>) {
        let file = input.file.map(|file| self.check_file_number(&file, FileUse::Input));
        let prompt = input.prompt.map_or(string_constant([]), |prompt| self.check_string(&prompt));
        match &file {
            Some(file) if !input.whole_line => return self.check_file_input(file, input.targets),
            Some(_) => {}
            None => self.emit_input_prefix(input),
        }
        let targets = input.targets.iter().filter_map(|it| Some((self.check_target(it)?, it.span)));
        let mut targets: Vec<_> = targets.collect();
        if input.whole_line {
            let line = match file {
                Some(file) => self.exprs.runtime_call(&input::LINE_INPUT_FILE, [file.into()]),
                None => self
                    .exprs
                    .runtime_call(&input::LINE_INPUT, [prompt.into(), flag_argument(input.stay)]),
            };
            match targets.pop() {
                Some((Place { ty: ty @ Type::Num(_), .. }, span)) => {
                    self.report_type_mismatch(Type::String, ty, span);
                }
                Some((place, span)) => self.emit_assignment(place, line, span),
                None => {}
            }
            return;
        }
        let kinds = targets.iter().map(|(place, _)| encode_item_type(place.ty));
        let kinds = string_constant(Vec::from_iter(kinds));
        let flags = [flag_argument(input.question_mark), flag_argument(input.stay)];
        self.emit_runtime_call(
            &input::INPUT_ASK,
            [prompt.into(), kinds.into()].into_iter().chain(flags),
        );
        for (place, span) in targets {
            self.emit_read_value(place, INPUT_OVERLOADS, Some(Argument::Omitted), span);
        }
    }

    fn check_file_input(&mut self, file: &Expr, targets: &[ast::Expr<'a>]) {
        for target in targets {
            let Some(place) = self.check_target(target) else { continue };
            self.emit_read_value(place, INPUT_OVERLOADS, Some(file.clone().into()), target.span);
        }
    }

    /// Assigns to `place` the result of the function in `overloads` for its type.
    pub fn emit_read_value(
        &mut self,
        place: Place,
        overloads: Overloads,
        from: Option<Argument>,
        span: Span,
    ) {
        let Some(function) = self.select_by_type(overloads, place.ty, span) else { return };
        // A conversion that wraps would not report an overflow, so then the runtime does.
        let value = if is_integer(place.ty) && self.exprs.wraps() {
            let function =
                if from.is_some() { &numbers::INPUT_SIZED } else { &numbers::READ_SIZED };
            let item_type = integer_constant(encode_item_type(place.ty).into()).into();
            self.exprs.runtime_call(function, from.into_iter().chain([item_type]))
        } else {
            self.exprs.runtime_call(function, from)
        };
        self.emit_assignment(place, value, span);
    }
}

fn encode_item_type(ty: Type) -> u8 {
    let item_type = match ty {
        Type::Num(number) if number.is_integer() => {
            ItemType::Integer { bit_count: number.bit_count(), is_unsigned: number.is_unsigned() }
        }
        Type::Num(NumType::F32) => ItemType::Single,
        Type::Num(_) => ItemType::Double,
        _ => ItemType::Text,
    };
    item_type.encode()
}
