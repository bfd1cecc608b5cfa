//! Built-in functions that become HIR intrinsics or conversions instead of runtime calls.

use qbide_abi::functions::storage;

use crate::builtins::{Row, SpecialFunction};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, Expr, ExprKind, Intrinsic, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{INVALID, integer_constant, is_integer, load};
use crate::syntax::ast::{self, Scalar};

impl<'a> Checker<'a> {
    /// The caller has checked the number of `arguments`.
    pub fn check_special_function(
        &mut self,
        row: &Row,
        function: SpecialFunction,
        arguments: &[ast::Expr<'a>],
    ) -> Expr {
        match function {
            SpecialFunction::Intrinsic(Intrinsic::Abs | Intrinsic::Int)
                if self.passes_string(&arguments[0]) =>
            {
                self.check_expr(&arguments[0])
            }
            SpecialFunction::Intrinsic(Intrinsic::Len) if !self.config.is_interpreted() => {
                self.check_len(&arguments[0])
            }
            SpecialFunction::Numeric(function) => self.check_numeric_function(function, arguments),
            SpecialFunction::Intrinsic(intrinsic) => {
                self.check_intrinsic(row, intrinsic, arguments)
            }
            SpecialFunction::Convert(scalar) => {
                self.check_expr_as(&arguments[0], self.exprs.scalar_type(scalar))
            }
            SpecialFunction::Bound { upper } => {
                self.check_bound(upper, &arguments[0], arguments.get(1))
            }
            SpecialFunction::Embedded => self.check_embedded_file(&arguments[0]),
            SpecialFunction::Address(address) => self.check_address(address, &arguments[0]),
        }
    }

    fn check_intrinsic(
        &mut self,
        row: &Row,
        intrinsic: Intrinsic,
        operands: &[ast::Expr<'a>],
    ) -> Expr {
        let operands = match operands {
            [ast::Expr { kind: ast::ExprKind::Empty, .. }, rest @ ..]
                if intrinsic == Intrinsic::Instr && rest.len() == 2 =>
            {
                rest
            }
            _ => operands,
        };
        let mut arguments = Vec::with_capacity(operands.len() + 1);
        if intrinsic == Intrinsic::Instr && operands.len() == 2 {
            arguments.push(integer_constant(1));
        }
        for (slot, expr) in row.form().arguments().skip(arguments.len()).zip(operands) {
            let mut argument = self.check_intrinsic_argument(intrinsic, arguments.len(), expr);
            if is_integer(argument.ty) {
                argument = self.check_interpreted_operand(row.builtin, slot, argument, expr.span);
            }
            arguments.push(argument);
        }
        if arguments.iter().any(|argument| argument.ty == Type::Invalid) {
            return INVALID;
        }
        let ty = match intrinsic {
            Intrinsic::Int | Intrinsic::Fix if is_integer(arguments[0].ty) => {
                return arguments.swap_remove(0);
            }
            Intrinsic::Abs | Intrinsic::Int | Intrinsic::Fix | Intrinsic::Sqr => arguments[0].ty,
            Intrinsic::Sgn | Intrinsic::Asc | Intrinsic::Err | Intrinsic::Within => {
                self.exprs.integer_type()
            }
            Intrinsic::Len | Intrinsic::Instr | Intrinsic::Erl => {
                self.exprs.scalar_type(Scalar::Long)
            }
            Intrinsic::Chr | Intrinsic::Left | Intrinsic::Right | Intrinsic::Mid => Type::String,
            _ => unreachable!("{intrinsic:?} has no row"),
        };
        Expr { kind: ExprKind::Intrinsic(intrinsic, arguments), ty }
    }

    fn check_intrinsic_argument(
        &mut self,
        of: Intrinsic,
        index: usize,
        expr: &ast::Expr<'a>,
    ) -> Expr {
        match (of, index) {
            (Intrinsic::Abs, _) => {
                let value = self.check_number(expr);
                self.exprs.widen_for_negation(value)
            }
            (Intrinsic::Int | Intrinsic::Fix | Intrinsic::Sgn, _) => self.check_number(expr),
            (Intrinsic::Sqr, _) => {
                let value = self.check_number(expr);
                let value = self.exprs.round_to_declared(value);
                let ty = self.exprs.float_type(&value);
                self.exprs.convert(value, ty)
            }
            (Intrinsic::Chr, _) => {
                let code = self.check_integer(expr);
                self.literals.note_character_code(&code);
                code
            }
            (Intrinsic::Instr, 0) => self.check_integer(expr),
            (Intrinsic::Instr, _) | (_, 0) => self.check_string(expr),
            _ => self.check_integer(expr),
        }
    }

    /// The length of a string, or the size of any other variable.
    fn check_len(&mut self, expr: &ast::Expr<'a>) -> Expr {
        if self.config.has_sized_types && self.symbols.as_array_name(expr).is_some() {
            return self.check_array_length(expr);
        }
        if let Some(size) = self.check_array_len(expr) {
            return size;
        }
        let is_string = self.symbols.is_string_expression(expr);
        let value = match self
            .check_place_or_value(expr, if is_string { Access::Read } else { Access::Reference })
        {
            Ok(place) if place.ty == Type::String => load(place),
            Ok(place) if !self.require_plain_record(place.ty, expr.span) => return INVALID,
            Ok(place) => {
                let size = integer_constant(self.hir.size_of(place.ty).into());
                let narrow = self.exprs.convert(size.clone(), self.exprs.integer_type());
                let fits = matches!(narrow.kind, ExprKind::Integer(_));
                return if fits {
                    narrow
                } else {
                    self.exprs.convert(size, self.exprs.scalar_type(Scalar::Long))
                };
            }
            Err(value) => value,
        };
        match value.ty {
            Type::String => {
                let kind = ExprKind::Intrinsic(Intrinsic::Len, vec![value]);
                Expr { kind, ty: self.exprs.scalar_type(Scalar::Long) }
            }
            Type::Invalid => INVALID,
            _ => {
                let error = Diagnostic::error(DiagnosticCode::VariableRequired, expr.span);
                let error = error.detail("LEN takes a string, or a variable to give the size of");
                self.report(error.hint("LEN(STR$(number)) counts a number's characters"));
                INVALID
            }
        }
    }

    /// `LEN(array())`: the size of all its elements.
    fn check_array_length(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let Some(Argument::Tail(array, _)) = self.check_array_slice(expr) else { return INVALID };
        self.exprs.runtime_call(&storage::ARRAY_SIZE, [Argument::Array(array)])
    }

    fn check_bound(
        &mut self,
        upper: bool,
        array: &ast::Expr<'a>,
        which: Option<&ast::Expr<'a>>,
    ) -> Expr {
        if self.symbols.predict_member_element(array).is_some() {
            return self.check_member_bound(upper, array, which);
        }
        let array = self.check_array_operand(array, Access::Reference);
        let dimension =
            Box::new(which.map_or(integer_constant(1), |which| self.check_integer(which)));
        let ty = self.exprs.scalar_type(Scalar::Long);
        array
            .map_or(INVALID, |array| Expr { kind: ExprKind::Bound { upper, array, dimension }, ty })
    }
}
