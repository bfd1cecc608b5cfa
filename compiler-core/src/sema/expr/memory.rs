//! VARPTR, VARSEG, SADD and CALL ABSOLUTE, which give variables addresses in the virtual PC.

use qbide_abi::functions::memory;

use crate::builtins::Address;
use crate::hir::{Argument, Expr, Place, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{INVALID, integer_constant, load};
use crate::syntax::ast::{self, Scalar};

impl<'a> Checker<'a> {
    pub fn check_address(&mut self, address: Address, expr: &ast::Expr<'a>) -> Expr {
        if address == Address::Text {
            return self.check_sadd(expr);
        }
        if let (ast::ExprKind::ByValue(_), true) = (expr.kind, self.config.is_interpreted()) {
            self.emit_unavailable("VARPTR of a file");
            return integer_constant(0);
        }
        let Some(place) = self.check_place(expr, Access::Reference) else { return INVALID };
        if place.ty == Type::String {
            let function = match address {
                Address::Offset => &memory::VARPTR_STRING,
                Address::Segment => &memory::VARSEG_STRING,
                Address::Reference | Address::Text => &memory::VARPTR_TEXT_STRING,
            };
            return self.exprs.runtime_call(function, [Argument::Place(place)]);
        }
        let type_code = integer_constant(self.exprs.varptr_type_code(place.ty)).into();
        let [whole, part, is_array] = self.make_address_arguments(place);
        match address {
            Address::Offset => self.exprs.runtime_call(&memory::VARPTR, [whole, part, is_array]),
            Address::Segment => self.exprs.runtime_call(&memory::VARSEG, [whole, part, is_array]),
            Address::Reference | Address::Text => {
                self.exprs.runtime_call(&memory::VARPTR_TEXT, [whole, part, is_array, type_code])
            }
        }
    }

    /// The arguments `whole`, `part` and `is_array` of a runtime function that maps `place`.
    fn make_address_arguments(&mut self, place: Place) -> [Argument; 3] {
        self.require_plain_record(place.ty, self.span());
        let whole =
            self.find_plain_container(&place).unwrap_or_else(|| Argument::Place(place.clone()));
        let is_array = matches!(whole, Argument::Tail(..));
        [whole, Argument::Place(place), integer_constant(is_array.into()).into()]
    }

    fn check_sadd(&mut self, expr: &ast::Expr<'a>) -> Expr {
        match self.check_place_or_value(expr, Access::Reference) {
            Ok(place) if place.ty == Type::String => {
                self.exprs.runtime_call(&memory::SADD, [Argument::Place(place)])
            }
            other => {
                let text =
                    self.coerce(other.map_or_else(|value| value, load), Type::String, expr.span);
                self.exprs.runtime_call(&memory::SADD_TEXT, [text.into()])
            }
        }
    }

    /// Pushes every argument but the last, which is the offset of the machine code.
    pub fn check_call_absolute(&mut self, arguments: &[ast::Expr<'a>]) -> Expr {
        let Some((offset, pushed)) = arguments.split_last() else { return INVALID };
        let offset = self.check_integer(offset);
        self.call_machine_code(pushed, offset)
    }

    pub fn call_machine_code(&mut self, pushed: &[ast::Expr<'a>], offset: Expr) -> Expr {
        for expr in pushed {
            self.push_machine_argument(expr);
        }
        self.exprs.runtime_call(&memory::ABSOLUTE, [offset.into()])
    }

    fn push_machine_argument(&mut self, expr: &ast::Expr<'a>) {
        if let ast::ExprKind::ByValue(_) = expr.kind {
            let value = self.check_number(expr);
            let is_word =
                value.ty == self.exprs.scalar_type(Scalar::Integer) || self.exprs.is_count(&value);
            let bytes = if is_word { 2 } else { 4 };
            return self.emit_runtime_call(
                &memory::ABSOLUTE_VALUE,
                [value.into(), integer_constant(bytes).into()],
            );
        }
        if let Some(name) = self.symbols.as_array_name(expr) {
            // An array of strings is not one block of memory, so the routine gets zeros.
            if let Some(entity) = self.symbols.find(name, true)
                && self.symbols[entity].ty == Type::String
            {
                self.symbols.record_access(entity, name, Access::Reference);
                let zero = integer_constant(0).into();
                return self.emit_runtime_call(&memory::ABSOLUTE_TEMPORARY, [zero]);
            }
            let Some(storage) = self.check_array_slice(expr) else { return };
            let arguments = [storage.clone(), storage, integer_constant(1).into()];
            return self.emit_runtime_call(&memory::ABSOLUTE_VARIABLE, arguments);
        }
        let place = match self.check_place_or_value(expr, Access::Reference) {
            Ok(place) => place,
            Err(value @ Expr { ty: Type::Num(_), .. }) => {
                return self.emit_runtime_call(&memory::ABSOLUTE_TEMPORARY, [value.into()]);
            }
            Err(value) => {
                let copy = self.new_temporary(Type::String);
                self.emit_assignment(copy.clone(), value, expr.span);
                copy
            }
        };
        if place.ty == Type::String {
            return self.emit_runtime_call(&memory::ABSOLUTE_STRING, [Argument::Place(place)]);
        }
        let arguments = self.make_address_arguments(place);
        self.emit_runtime_call(&memory::ABSOLUTE_VARIABLE, arguments);
    }
}
