//! `_MEM` and `_OFFSET`.
//!
//! A function that gives a `_MEM` record has the runtime fill in a temporary variable. An access
//! passes only the record's key, so that the record itself can stay in registers.

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::qb64::memory::{self, type_flags};
use qbide_abi::layout::MemRecord;

use crate::builtins::{BlockFunction, BlockStatement};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, Expr, ExprKind, NumType, Op, Place, Root, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{INVALID, integer_constant, load, variable_place};
use crate::source::Span;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Actual, ActualValue, Path, TypeName};

/// The key of a block, and an offset in it.
type Address = [Argument; 2];

fn make_inline_access(
    function: &'static RuntimeFunction,
    arguments: impl IntoIterator<Item = Argument>,
    ty: Type,
) -> Expr {
    Expr { kind: ExprKind::Runtime(function, arguments.into_iter().collect()), ty }
}

impl<'a> Checker<'a> {
    /// The caller has checked the number of `arguments`.
    pub fn check_block_function(
        &mut self,
        function: BlockFunction,
        arguments: &[ast::Expr<'a>],
    ) -> Expr {
        let value = match (function, arguments) {
            (BlockFunction::Variable, [variable]) => self.check_lent_variable(variable, true),
            (BlockFunction::Element, [variable]) => self.check_lent_variable(variable, false),
            (BlockFunction::Source(source), _) => Some(self.check_block_source(source, arguments)),
            (BlockFunction::Exists, [block]) => self
                .check_key(block)
                .map(|key| self.exprs.runtime_call(&memory::BLOCK_EXISTS, [key])),
            (BlockFunction::Get, [block, offset, ty]) => self.check_get_function(block, offset, ty),
            (BlockFunction::Offset, [variable]) => {
                self.check_offset(variable).map(|it| Expr { ty: Type::Num(NumType::Offset), ..it })
            }
            _ => unreachable!("the form of {function:?} takes other arguments"),
        };
        value.unwrap_or(INVALID)
    }

    pub fn check_block_access(&mut self, statement: BlockStatement, actuals: &[Actual<'a>]) {
        let values = actuals.iter().filter_map(|actual| match actual.value {
            ActualValue::Expr(expr) => Some(expr),
            ActualValue::Label(_) | ActualValue::Setting(_) => None,
        });
        let op = match (statement, &*Vec::from_iter(values)) {
            (BlockStatement::CopyArray, values) => {
                let is_target = |actual: &Actual| actual.slot.is_named("target_array");
                let (source, target) =
                    values.split_at(actuals.iter().position(is_target).unwrap_or(1));
                self.check_array_copy(source, target).map(Op::Eval)
            }
            (BlockStatement::Free, [block]) => self.check_block(block).map(|block| {
                Op::Eval(self.exprs.runtime_call(&memory::FREE_BLOCK, [Argument::Place(block)]))
            }),
            (BlockStatement::Get, [block, offset, variable]) => {
                self.check_get(block, offset, variable)
            }
            (BlockStatement::Put, [block, offset, value, ty @ ..]) => {
                self.check_put([block, offset, value], ty.first())
            }
            (BlockStatement::Fill, [block, offset, size, value, ty @ ..]) => {
                self.check_fill([block, offset, size, value], ty.first())
            }
            (BlockStatement::Copy, [source, from, size, target, to]) => {
                self.check_copy([source, from, size, target, to])
            }
            _ => unreachable!("the form of {statement:?} takes other arguments"),
        };
        self.hir.emit_all(op);
    }

    fn check_block(&mut self, expr: &ast::Expr<'a>) -> Option<Place> {
        let expected = self.symbols.get_or_define_mem_type(&mut self.hir, expr.span);
        match self.check_expr_as(expr, expected).kind {
            ExprKind::Load(place) => Some(place),
            _ => None,
        }
    }

    fn check_key(&mut self, block: &ast::Expr<'a>) -> Option<Argument> {
        let Place { root, offset, .. } = self.check_block(block)?;
        Some(
            load(Place { root, offset: offset + MemRecord::KEY, ty: Type::Num(NumType::I64) })
                .into(),
        )
    }

    fn check_wide_integer(&mut self, expr: &ast::Expr<'a>) -> Argument {
        self.check_expr_as(expr, Type::Num(NumType::I64)).into()
    }

    fn check_block_address(
        &mut self,
        block: &ast::Expr<'a>,
        offset: &ast::Expr<'a>,
    ) -> Option<Address> {
        let (key, offset) = (self.check_key(block), self.check_wide_integer(offset));
        Some([key?, offset])
    }

    /// Has `source` fill in a new record, given the `arguments` that follow its first parameter.
    fn check_block_source(
        &mut self,
        source: &'static RuntimeFunction,
        arguments: &[ast::Expr<'a>],
    ) -> Expr {
        let numbers = Vec::from_iter(arguments.iter().map(|it| self.check_number(it).into()));
        let block = self.new_block();
        let arguments = [Argument::Place(block.clone())].into_iter().chain(numbers);
        self.emit_runtime_call(source, arguments.chain(std::iter::repeat(Argument::Omitted)));
        load(block)
    }

    fn new_block(&mut self) -> Place {
        let span = self.span();
        let ty = self.symbols.get_or_define_mem_type(&mut self.hir, span);
        self.new_temporary(ty)
    }

    /// As [`Self::require_plain_data`], and also rejects a `_BIT`, for which not all bytes are valid.
    fn require_addressable(&mut self, ty: Type, span: Span) -> Option<Type> {
        if matches!(ty, Type::Num(NumType::Bit(_) | NumType::UnsignedBit(_))) {
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, span);
            self.report(error.detail("a _BIT has no bytes of its own"));
            return None;
        }
        self.require_plain_data(ty, span).then_some(ty)
    }

    /// The field TYPE of a block whose elements have type `ty`.
    fn make_type_code(&self, ty: Type, is_array: bool) -> Argument {
        let code = match ty {
            Type::Num(number) if number.is_integer() => {
                let is_offset = matches!(number, NumType::Offset | NumType::UnsignedOffset);
                let flags = type_flags::UNSIGNED * i64::from(number.is_unsigned())
                    + type_flags::OFFSET * i64::from(is_offset);
                type_flags::INTEGER + flags + i64::from(number.size())
            }
            Type::Num(number) => type_flags::FLOAT + i64::from(number.size()),
            _ if self.symbols.is_mem_type(ty) => type_flags::MEM,
            Type::Record(_) => type_flags::RECORD,
            _ => type_flags::STRING,
        };
        integer_constant(code + type_flags::ARRAY * i64::from(is_array)).into()
    }

    /// `_MEM(variable)`. With `reaches_end`, the block of an element extends to the end of its array.
    fn check_lent_variable(&mut self, expr: &ast::Expr<'a>, reaches_end: bool) -> Option<Expr> {
        if self.symbols.as_array_name(expr).is_some() {
            let array = self.check_array_operand(expr, Access::Reference)?;
            let ty = self.require_addressable(self.hir.array(array).element, expr.span)?;
            let whole = Argument::Tail(array, Vec::new());
            return Some(self.lend_range([whole.clone(), whole], ty, true));
        }
        let place = self.check_place(expr, Access::Reference)?;
        let ty = self.require_addressable(self.hir.program().element_type(place.ty), expr.span)?;
        let place = self.spill_subscripts(place);
        let first = Argument::Place(place.clone());
        Some(match place.root {
            _ if ty != place.ty => self.lend_member(place, Argument::Omitted, ty),
            Root::Element(array, _) if self.hir.array(array).element == ty => {
                let last =
                    if reaches_end { Argument::Tail(array, Vec::new()) } else { first.clone() };
                self.lend_range([first, last], ty, true)
            }
            Root::Member(element) if self.hir.program().element_type(element.array.ty) == ty => {
                match reaches_end {
                    true => self.lend_member(element.array, first, ty),
                    false => self.lend_range([first.clone(), first], ty, true),
                }
            }
            _ => self.lend_range([first.clone(), first], ty, false),
        })
    }

    fn lend_range(&mut self, ends: [Argument; 2], element: Type, is_array: bool) -> Expr {
        let (block, size) = (self.new_block(), integer_constant(self.hir.size_of(element).into()));
        let rest =
            [Argument::Place(block.clone()), self.make_type_code(element, is_array), size.into()];
        self.emit_runtime_call(&memory::LEND_VARIABLE, ends.into_iter().chain(rest));
        load(block)
    }

    fn lend_member(&mut self, member: Place, first: Argument, element: Type) -> Expr {
        let (block, descriptor) = (self.new_block(), self.make_type_argument(member.ty));
        let code = self.make_type_code(element, true);
        let arguments =
            [Argument::Place(block.clone()), descriptor, first, Argument::Place(member), code];
        self.emit_runtime_call(&memory::LEND_MEMBER, arguments);
        load(block)
    }

    /// `_OFFSET(variable)`, which exposes as much around the variable as is plain data.
    fn check_offset(&mut self, expr: &ast::Expr<'a>) -> Option<Expr> {
        if self.symbols.as_array_name(expr).is_some() {
            let whole = self.check_array_slice(expr)?;
            return Some(self.exprs.runtime_call(&memory::OFFSET_OF, [whole.clone(), whole]));
        }
        let place = self.check_place(expr, Access::Reference)?;
        if place.ty == Type::String {
            return Some(
                self.exprs.runtime_call(&memory::OFFSET_OF_STRING, [Argument::Place(place)]),
            );
        }
        let ty = self.require_addressable(self.hir.program().element_type(place.ty), expr.span)?;
        if ty != place.ty {
            let arguments = self.describe_member(place).into_arguments().chain([Argument::Omitted]);
            return Some(self.exprs.runtime_call(&memory::OFFSET_IN_MEMBER, arguments));
        }
        if let Some(whole) = self.find_plain_container(&place) {
            return Some(
                self.exprs.runtime_call(&memory::OFFSET_OF, [whole, Argument::Place(place)]),
            );
        }
        let place = self.spill_subscripts(place);
        let part = Argument::Place(place.clone());
        Some(match place.root {
            Root::Member(element)
                if !self.is_owning_record(self.hir.program().element_type(element.array.ty)) =>
            {
                let arguments = self.describe_member(element.array).into_arguments().chain([part]);
                self.exprs.runtime_call(&memory::OFFSET_IN_MEMBER, arguments)
            }
            _ => self.exprs.runtime_call(&memory::OFFSET_OF, [part.clone(), part]),
        })
    }

    /// The storage of the variable or the array that contains `place`, unless that owns storage.
    pub fn find_plain_container(&self, place: &Place) -> Option<Argument> {
        let (whole, ty) = match *place.root.outermost() {
            Root::Element(array, _) => {
                (Argument::Tail(array, Vec::new()), self.hir.array(array).element)
            }
            Root::Variable(variable) => {
                let ty = self.hir.program().variables[variable].ty;
                (Argument::Place(variable_place(variable, ty)), ty)
            }
            Root::Member(_) => unreachable!("a member is inside a variable"),
        };
        (!self.is_owning_record(ty)).then_some(whole)
    }

    /// The type that an argument names. The name of a TYPE parses as a variable.
    fn check_accessed_type(&mut self, expr: &ast::Expr<'a>) -> Option<Type> {
        let ty = match expr.kind {
            ast::ExprKind::Type(name) => self.resolve_type(name),
            ast::ExprKind::Builtin(Keyword::_MEM, []) => {
                self.resolve_type(&TypeName::Mem(expr.span))
            }
            ast::ExprKind::Path(&Path { name, subscripts: None, field: None }) => {
                self.resolve_type(&TypeName::Record(name))
            }
            _ => {
                let error = Diagnostic::error(DiagnosticCode::TypeNotDefined, expr.span);
                self.report(error.detail("expected the name of a type"));
                return None;
            }
        };
        self.require_addressable(ty, expr.span)
    }

    fn check_get_function(
        &mut self,
        block: &ast::Expr<'a>,
        offset: &ast::Expr<'a>,
        ty: &ast::Expr<'a>,
    ) -> Option<Expr> {
        let (address, ty) =
            (self.check_block_address(block, offset), self.check_accessed_type(ty)?);
        if let Type::Num(_) = ty {
            return Some(make_inline_access(&memory::LOAD_NUMBER, address?, ty));
        }
        let copy = self.new_temporary(ty);
        self.emit_runtime_call(
            &memory::READ_BLOCK,
            address?.into_iter().chain([Argument::Place(copy.clone())]),
        );
        Some(load(copy))
    }

    /// A variable, a whole array or a value that is accessed as bytes. A string is its text.
    fn check_transferred(&mut self, expr: &ast::Expr<'a>) -> Option<Argument> {
        if self.symbols.as_array_name(expr).is_some() {
            return self.check_array_slice(expr);
        }
        let (argument, ty) = match self.check_place_or_value(expr, Access::Reference) {
            Ok(place) | Err(Expr { kind: ExprKind::Load(place), ty: Type::Record(_) }) => {
                (Argument::Place(place.clone()), place.ty)
            }
            Err(value) => (value.clone().into(), value.ty),
        };
        (ty == Type::String || self.require_addressable(ty, expr.span).is_some())
            .then_some(argument)
    }

    fn check_get(
        &mut self,
        block: &ast::Expr<'a>,
        offset: &ast::Expr<'a>,
        variable: &ast::Expr<'a>,
    ) -> Option<Op> {
        let address = self.check_block_address(block, offset);
        Some(match self.check_transferred(variable)? {
            Argument::Place(place @ Place { ty: Type::Num(_), .. }) => Op::Assign {
                value: make_inline_access(&memory::LOAD_NUMBER, address?, place.ty),
                place,
            },
            Argument::Value(_) => {
                let error = Diagnostic::error(DiagnosticCode::VariableRequired, variable.span);
                self.report(error.detail("this is only a value"));
                return None;
            }
            target => Op::Eval(
                self.exprs.runtime_call(&memory::READ_BLOCK, address?.into_iter().chain([target])),
            ),
        })
    }

    /// `value [AS ty]`. A number is returned as a value of a declarable type.
    fn check_stored(
        &mut self,
        value: &ast::Expr<'a>,
        ty: Option<&ast::Expr<'a>>,
    ) -> Option<Argument> {
        let Some(ty) = ty else {
            return Some(match self.check_transferred(value)? {
                Argument::Place(place @ Place { ty: Type::Num(_) | Type::String, .. }) => {
                    load(place).into()
                }
                Argument::Value(value @ Expr { ty: Type::Num(number), .. }) => {
                    self.exprs.convert(value, Type::Num(number.to_declared())).into()
                }
                other => other,
            });
        };
        let ty = self.check_accessed_type(ty).unwrap_or(Type::Invalid);
        let value = self.check_expr_as(value, ty);
        Some(if let Type::Num(_) = ty { value.into() } else { self.store_in_temporary(value, ty) })
    }

    fn store_in_temporary(&mut self, value: Expr, ty: Type) -> Argument {
        let place = self.new_temporary(ty);
        self.hir.emit(Op::Assign { place: place.clone(), value });
        Argument::Place(place)
    }

    fn check_put(
        &mut self,
        [block, offset, value]: [&ast::Expr<'a>; 3],
        ty: Option<&ast::Expr<'a>>,
    ) -> Option<Op> {
        let (address, stored) =
            (self.check_block_address(block, offset), self.check_stored(value, ty)?);
        let is_number = matches!(stored, Argument::Value(Expr { ty: Type::Num(_), .. }));
        let arguments = address?.into_iter().chain([stored]);
        Some(Op::Eval(match is_number {
            true => make_inline_access(&memory::STORE_NUMBER, arguments, Type::Void),
            false => self.exprs.runtime_call(&memory::WRITE_BLOCK, arguments),
        }))
    }

    fn check_fill(
        &mut self,
        [block, offset, size, value]: [&ast::Expr<'a>; 4],
        ty: Option<&ast::Expr<'a>>,
    ) -> Option<Op> {
        let (address, size) =
            (self.check_block_address(block, offset), self.check_wide_integer(size));
        let pattern = match self.check_stored(value, ty)? {
            Argument::Value(value @ Expr { ty: ty @ Type::Num(_), .. }) => {
                self.store_in_temporary(value, ty)
            }
            other => other,
        };
        Some(Op::Eval(
            self.exprs
                .runtime_call(&memory::FILL_BLOCK, address?.into_iter().chain([size, pattern])),
        ))
    }

    fn check_copy(&mut self, [source, from, size, target, to]: [&ast::Expr<'a>; 5]) -> Option<Op> {
        let (source, size) =
            (self.check_block_address(source, from), self.check_wide_integer(size));
        let target = self.check_block_address(target, to)?;
        let arguments = source?.into_iter().chain([size]).chain(target);
        Some(Op::Eval(self.exprs.runtime_call(&memory::COPY_BLOCK, arguments)))
    }
}
