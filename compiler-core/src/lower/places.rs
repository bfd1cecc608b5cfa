//! Lowering of places: address computation, loads and stores.
//!
//! A location with a fixed address becomes a slot, which `mem2reg` can promote.

use qbide_abi::layout::MAX_STRING_LENGTH;
use qbide_abi::layout::StringDescriptor;

use super::Lowerer;
use super::storage::StorageLocation;
use super::strings::{StringValue, StringView};
use crate::analysis::Mode;
use crate::hir::{Expr, ExprKind, NumType, Place, Root, Type};
use crate::mir::{Access, AliasClassId, AliasSet, Constant, Op, Range, Ty, Value, Values, Width};

#[derive(Clone, Copy)]
pub struct Location {
    pub base: Value,
    pub offset: i32,
    pub alias_set: AliasSet,
    /// The alias class of the object that contains it.
    pub class: Option<AliasClassId>,
    /// The address is valid for the whole function, so it can be a slot.
    pub is_direct: bool,
}

/// The value of an expression.
#[derive(Clone, Copy)]
pub enum Operand {
    Number(Value),
    StringValue(StringValue),
    /// A record, which is never in registers.
    Memory(Location),
}

impl Location {
    pub fn indirect(base: Value, alias_set: AliasSet) -> Self {
        Self { base, offset: 0, alias_set, class: None, is_direct: false }
    }

    pub fn plus(self, offset: i32) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    /// The same memory as plain bytes, which may be the characters of a fixed string.
    pub fn as_bytes(self) -> Self {
        Self {
            alias_set: self.alias_set | AliasSet::STRING_DATA,
            class: None,
            is_direct: false,
            ..self
        }
    }
}

/// A character variable holds its code plus one, so that it starts out empty.
const STORED_CODES: Range = Range::integral(0.0, 256.0);

impl Lowerer<'_> {
    pub(super) fn lower_expr(&mut self, expr: &Expr) -> Option<Operand> {
        if let Some(operand) = self.restore_operand(expr) {
            return Some(operand);
        }
        let before = self.checkpoint_operands();
        let operand = match (&expr.kind, expr.ty) {
            (ExprKind::Load(place), _) => {
                let subscripts = self.lower_subscripts(place);
                Some(self.load_place(place, &subscripts))
            }
            (ExprKind::Call(callee, arguments), _) => {
                self.lower_procedure_call(expr, *callee, arguments)
            }
            (ExprKind::Runtime(runtime_function, arguments), _) => {
                self.lower_runtime_call(expr, runtime_function, arguments)
            }
            (ExprKind::Native(native, arguments), _) => {
                self.lower_native_call(expr, native, arguments)
            }
            (ExprKind::Conditional(operands), _) => Some(self.lower_conditional(operands)),
            (ExprKind::Invalid, _) => unreachable!("a mistake raises its error first"),
            (_, Type::Num(_)) => Some(Operand::Number(self.lower_number(expr))),
            _ => Some(Operand::StringValue(self.lower_string(expr))),
        };

        self.record_operand(before, expr, operand);
        operand
    }

    pub(super) fn lower_operand(&mut self, expr: &Expr) -> Operand {
        self.lower_expr(expr).expect("the expression has a value")
    }

    /// Subscripts are evaluated separately from the address, which any call may invalidate.
    pub(super) fn lower_subscripts(&mut self, place: &Place) -> Values {
        place.root.subscripts().iter().map(|subscript| self.lower_subscript(subscript)).collect()
    }

    pub(super) fn locate(&mut self, place: &Place) -> Location {
        let subscripts = self.lower_subscripts(place);
        self.locate_with(place, &subscripts)
    }

    pub(super) fn locate_with(&mut self, place: &Place, subscripts: &[Value]) -> Location {
        let root = match place.root {
            Root::Variable(variable) => self.get_location(self.info.objects.variable(variable)),
            Root::Element(array, _) => self.locate_element(array, subscripts),
            Root::Member(ref element) => self.locate_member_element(element, subscripts),
        };
        root.plus(place.offset as i32)
    }

    pub(super) fn is_character(&self, place: &Place) -> bool {
        place.root.as_variable().is_some_and(|variable| self.info.is_character(variable))
    }

    pub(super) fn load_place(&mut self, place: &Place, subscripts: &[Value]) -> Operand {
        if let StorageLocation::StringValue(string) =
            self.get_storage(self.info.objects.root(&place.root))
        {
            return Operand::StringValue(string);
        }
        let location = self.locate_with(place, subscripts);
        if self.is_character(place) {
            let stored =
                self.load_ranged(self.locate_character_code(location), Width::I16, STORED_CODES);
            return Operand::StringValue(StringValue::Character(self.builder.add_imm(stored, -1)));
        }
        self.load_operand(location, place.ty)
    }

    pub(super) fn load_operand(&mut self, location: Location, ty: Type) -> Operand {
        let (start, length) = match ty {
            Type::Num(number) => return Operand::Number(self.load_number(location, number)),
            Type::String => {
                (self.load_word(location.plus(StringDescriptor::START)), self.load_length(location))
            }
            Type::FixedString(1) => {
                return Operand::StringValue(StringValue::Character(
                    self.load(location.as_bytes(), Width::U8),
                ));
            }
            Type::FixedString(length) => {
                (self.emit_address(location), self.builder.int(length.into()))
            }
            _ => return Operand::Memory(location),
        };
        Operand::StringValue(StringValue::StringView(StringView {
            start,
            length,
            alias_set: location.alias_set,
        }))
    }

    /// Where a character variable has its code.
    fn locate_character_code(&self, variable: Location) -> Location {
        variable.plus(if self.info.mode == Mode::Debuggable {
            size_of::<StringDescriptor>() as i32
        } else {
            0
        })
    }

    /// Keeps a character variable readable as any string is: it borrows a copy of its character.
    fn store_character_descriptor(&mut self, variable: Location, code: Value) {
        let copy = self.locate_character_code(variable).plus(size_of::<i16>() as i32);
        let (start, length) =
            (self.emit_address(copy), self.emit_length(StringValue::Character(code)));
        let zero = self.builder.int(0);
        self.store(copy, Width::I16, code);
        self.store_word(variable.plus(StringDescriptor::START), start);
        self.store_length(variable, length);
        if self.may_have_paused() || self.node.index.is_none() {
            self.store_word(variable.plus(StringDescriptor::CAPACITY), zero);
        }
    }

    pub(super) fn store_character(&mut self, location: Location, code: Value) {
        if self.info.mode == Mode::Debuggable {
            self.store_character_descriptor(location, code);
        }
        let (location, stored) =
            (self.locate_character_code(location), self.builder.add_imm(code, 1));
        self.store_access(
            location,
            Access { width: Width::I16, alias_set: location.alias_set, range: STORED_CODES },
            None,
            stored,
        );
    }

    pub(super) fn emit_address(&mut self, location: Location) -> Value {
        self.builder.add_imm(location.base, location.offset.into())
    }

    /// The class whose every value compiled code stores, as a number of one type.
    fn numeric_class(&self, location: Location) -> Option<AliasClassId> {
        location.class.filter(|&class| {
            let class = &self.info.objects.classes[class];
            !class.is_exposed && !class.has_record
        })
    }

    pub(super) fn load_number(&mut self, location: Location, ty: NumType) -> Value {
        self.load_access(location, plain_access(location, ty.into()), self.numeric_class(location))
    }

    pub(super) fn store_number(&mut self, location: Location, ty: NumType, mut value: Value) {
        let width = Width::from(ty);
        let is_exposed =
            location.class.is_some_and(|class| self.info.objects.classes[class].is_exposed);
        if is_exposed {
            value = self.canonicalize_zero(value);
        }
        self.store_access(
            location,
            plain_access(location, width),
            self.numeric_class(location),
            value,
        );
    }

    pub(super) fn load(&mut self, location: Location, width: Width) -> Value {
        self.load_ranged(location, width, Range::of_width(width))
    }

    pub(super) fn load_ranged(&mut self, location: Location, width: Width, range: Range) -> Value {
        self.load_access(location, Access { width, alias_set: location.alias_set, range }, None)
    }

    pub(super) fn store(&mut self, location: Location, width: Width, value: Value) {
        self.store_access(location, plain_access(location, width), None, value);
    }

    pub(super) fn load_word(&mut self, location: Location) -> Value {
        self.load(location, Width::I64)
    }

    pub(super) fn store_word(&mut self, location: Location, value: Value) {
        self.store(location, Width::I64, value);
    }

    /// The length of the string variable at `descriptor`.
    pub(super) fn load_length(&mut self, descriptor: Location) -> Value {
        self.load_access(descriptor.plus(StringDescriptor::LENGTH), length_access(descriptor), None)
    }

    pub(super) fn store_length(&mut self, descriptor: Location, length: Value) {
        self.store_access(
            descriptor.plus(StringDescriptor::LENGTH),
            length_access(descriptor),
            None,
            length,
        );
    }

    fn locate_context(&mut self, offset: usize) -> Location {
        Location::indirect(self.builder.constant(Constant::Data, Ty::Int), AliasSet::RUNTIME)
            .plus(offset as i32)
    }

    pub(super) fn load_context(&mut self, offset: usize) -> Value {
        let location = self.locate_context(offset);
        self.load_word(location)
    }

    pub(super) fn store_context(&mut self, offset: usize, value: Value) {
        let location = self.locate_context(offset);
        self.store_word(location, value);
    }

    fn load_access(
        &mut self,
        location: Location,
        access: Access,
        class: Option<AliasClassId>,
    ) -> Value {
        // Interprocedural ranges may no longer hold after a pause.
        let is_trusted = self.record_access(class);
        let (ty, access) =
            (access.width.ty(), self.builder.intern_access(access, class.filter(|_| is_trusted)));
        if location.is_direct && is_trusted {
            let slot = self.builder.intern_slot(location.base, location.offset, access);
            self.builder.emit(Op::LoadSlot(slot), ty, &[])
        } else {
            self.builder.emit(Op::Load(access, location.offset), ty, &[location.base])
        }
    }

    fn store_access(
        &mut self,
        location: Location,
        access: Access,
        class: Option<AliasClassId>,
        value: Value,
    ) {
        self.record_access(class);
        let access = self.builder.intern_access(access, class);
        if location.is_direct {
            let slot = self.builder.intern_slot(location.base, location.offset, access);
            self.builder.emit(Op::StoreSlot(slot), Ty::Int, &[value]);
        } else {
            self.builder.emit(Op::Store(access, location.offset), Ty::Int, &[location.base, value]);
        }
    }
}

fn plain_access(location: Location, width: Width) -> Access {
    Access { width, alias_set: location.alias_set, range: Range::of_width(width) }
}

pub const STRING_LENGTHS: Range = Range::integral(0.0, MAX_STRING_LENGTH as f64);

fn length_access(descriptor: Location) -> Access {
    Access { width: Width::I64, alias_set: descriptor.alias_set, range: STRING_LENGTHS }
}
