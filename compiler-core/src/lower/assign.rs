//! Lowering of assignment, SWAP and the MID$ statement.
//!
//! Small copies are inlined, and a concatenation is built in its target's buffer where aliasing
//! permits.

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::storage;
use qbide_abi::layout::StringDescriptor;
use qbide_abi::tables::Fault;

use super::Lowerer;
use super::places::{Location, Operand};
use super::strings::StringValue;
use crate::hir::{Expr, ExprKind, Place, Type};
use crate::layout::{is_owning_record, size_of_type};
use crate::mir::{AliasSet, Binary, Comparison, Effects, Op, Terminator, Test, Ty, Value, Width};

/// The most bytes that are copied, swapped or cleared without a call.
const MAX_INLINE_BYTES: u32 = 64;

/// The loads that cover `size` bytes.
fn split_into_words(size: u32) -> impl Iterator<Item = (i32, Width)> + Clone {
    let word =
        move |offset: u32| (offset < size).then(|| (offset, Width::largest_within(size - offset)));
    let words = std::iter::successors(word(0), move |(offset, width)| word(offset + width.bytes()));
    words.map(|(offset, width)| (offset as i32, width))
}

fn is_same_place(a: &Place, b: &Place) -> bool {
    use crate::hir::Root::{Element, Member, Variable};
    let (left, right) = (a.root.subscripts(), b.root.subscripts());
    let is_same_storage = match (&a.root, &b.root) {
        _ if a.offset != b.offset || left.len() != right.len() => false,
        (Variable(a), Variable(b)) => a == b,
        (Element(a, _), Element(b, _)) => a == b,
        (Member(a), Member(b)) => is_same_place(&a.array, &b.array),
        _ => false,
    };
    is_same_storage && left.iter().zip(right).all(|(a, b)| is_same_value(a, b))
}

/// Whether two subscripts are plainly the same, and evaluating one in place of both is enough.
fn is_same_value(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Integer(a), ExprKind::Integer(b)) => a == b,
        (ExprKind::Float(a), ExprKind::Float(b)) => a == b,
        (ExprKind::Load(a), ExprKind::Load(b)) => is_same_place(a, b),
        (ExprKind::Convert(left), ExprKind::Convert(right)) => {
            a.ty == b.ty && is_same_value(left, right)
        }
        (ExprKind::Binary(op, a, b), ExprKind::Binary(other, c, d)) => {
            op == other && is_same_value(a, c) && is_same_value(b, d)
        }
        _ => false,
    }
}

impl Lowerer<'_> {
    /// QuickBASIC evaluates the value before the subscripts, and an interpreter after them.
    pub(super) fn lower_assign(&mut self, place: &Place, value: &Expr) {
        let later = self.collect_writes(place.root.subscripts());
        let is_target_first =
            self.dialect().is_interpreted() && !place.root.subscripts().is_empty();
        let (source, target) = match (&value.kind, place.ty) {
            (ExprKind::Concat(parts), Type::String)
                if !is_target_first || later == AliasSet::NONE =>
            {
                if is_target_first {
                    // The subscripts have no side effect, and GVN removes their second check.
                    self.locate(place);
                }
                return self.lower_concat_assign(place, parts, later);
            }
            (ExprKind::String(bytes), Type::FixedString(length @ ..=MAX_INLINE_BYTES))
                if self.is_hot() =>
            {
                return self.lower_padded_assign(place, bytes, length);
            }
            (ExprKind::Load(source), Type::Record(_)) => {
                let subscripts = [source, place].map(|place| self.lower_subscripts(place));
                (self.load_place(source, &subscripts[0]), self.locate_with(place, &subscripts[1]))
            }
            _ if is_target_first => {
                let target = self.locate(place);
                match place.ty {
                    Type::Num(_) => (self.lower_operand(value), target),
                    _ => (Operand::StringValue(self.lower_strings([value], later)[0]), target),
                }
            }
            (_, Type::Num(_)) => (self.lower_operand(value), self.locate(place)),
            _ => (Operand::StringValue(self.lower_strings([value], later)[0]), self.locate(place)),
        };
        match source {
            Operand::StringValue(string) if self.is_character(place) => {
                let code = self.emit_first_code(string);
                self.store_character(target, code);
            }
            _ => self.store_operand(target, place.ty, source),
        }
    }

    /// Concatenates in the target's buffer, and appends or prepends in place if the target is the
    /// first or last operand.
    fn lower_concat_assign(&mut self, place: &Place, parts: &[Expr], later: AliasSet) {
        let alias_set = self.get_alias_set(self.info.objects.root(&place.root));
        let is_target =
            |part: &Expr| matches!(&part.kind, ExprKind::Load(it) if is_same_place(it, place));
        let is_kept = is_target(&parts[0])
            && !self
                .collect_writes(parts)
                .overlaps(alias_set | self.collect_reads(place.root.subscripts()));
        if let Some((_, before)) =
            parts.split_last().filter(|(last, _)| !is_kept && is_target(last))
        {
            return self.lower_prepend(place, before, alias_set);
        }
        let mut strings = self.lower_strings(&parts[usize::from(is_kept)..], later);
        if strings.len() > 4
            || strings[1..].iter().any(|string| string.alias_set().overlaps(alias_set))
        {
            strings = [self.emit_concatenation(&strings)].into_iter().collect();
        }
        let target = self.locate(place);
        self.require_string_length(is_kept.then_some(target), &strings);
        for (index, string) in strings.into_iter().enumerate() {
            self.store_string(target, string, is_kept || index > 0);
        }
    }

    fn lower_padded_assign(&mut self, place: &Place, bytes: &[u8], length: u32) {
        let (target, mut padded) = (self.locate(place).as_bytes(), bytes.to_vec());
        padded.resize(length as usize, b' ');
        for (offset, width) in split_into_words(length) {
            let word = self.bytes_as_number(&padded[offset as usize..], width);
            self.store(target.plus(offset), width, word);
        }
    }

    fn lower_prepend(&mut self, place: &Place, parts: &[Expr], alias_set: AliasSet) {
        let strings = self.lower_strings(parts, AliasSet::NONE);
        let string = self.emit_concatenation(&strings);
        let (string, target) = (self.copy_if_clobbered(string, alias_set), self.locate(place));
        self.require_string_length(Some(target), &[string]);
        let (descriptor, view) = (self.emit_address(target), self.emit_view(string));
        let words = [descriptor, view.start, view.length];
        self.call_runtime(&storage::PREPEND, &words, Effects::changing(target.alias_set));
    }

    pub(super) fn store_operand(&mut self, target: Location, ty: Type, source: Operand) {
        match (ty, source) {
            (Type::Num(number), Operand::Number(value)) => self.store_number(target, number, value),
            (Type::String, Operand::StringValue(string)) => {
                self.store_string(target, string, false)
            }
            (Type::FixedString(1), Operand::StringValue(StringValue::Character(code))) => {
                let (is_empty, space) = (
                    self.builder.compare_imm(Comparison::Less, code, 0),
                    self.builder.int(b' '.into()),
                );
                let byte = self.builder.emit(Op::Select, Ty::Int, &[is_empty, space, code]);
                self.store(target.as_bytes(), Width::U8, byte);
            }
            (Type::FixedString(length), Operand::StringValue(string)) => {
                let target_words = [self.emit_address(target), self.builder.int(length.into())];
                self.overwrite_bytes(target_words, string, true, target.alias_set);
            }
            (Type::Record(id), Operand::Memory(source))
                if is_owning_record(self.info.program, ty) =>
            {
                self.copy_owning_record(target, source, id)
            }
            (Type::Record(_), Operand::Memory(source)) => {
                self.move_bytes(target, source, size_of_type(self.info.program, ty), false)
            }
            _ => unreachable!("the checker gives a place a value of its own type"),
        }
    }

    fn overwrite_bytes(
        &mut self,
        [start, length]: [Value; 2],
        string: StringValue,
        pad: bool,
        alias_set: AliasSet,
    ) {
        let (source, pad) = (self.emit_view(string), self.builder.int(pad.into()));
        let words = [start, length, source.start, source.length, pad];
        self.call_runtime(&storage::OVERWRITE, &words, Effects::changing(alias_set));
    }

    /// Copies `size` bytes of a record or a fixed string, and with `swap` also the other way.
    pub(super) fn move_bytes(&mut self, target: Location, source: Location, size: u32, swap: bool) {
        let sides = [target, source].map(Location::as_bytes);
        if size > MAX_INLINE_BYTES {
            let (runtime_function, pad): (&RuntimeFunction, _) =
                if swap { (&storage::SWAP_BYTES, 0) } else { (&storage::OVERWRITE, 1) };
            let ([to, from], size) =
                (sides.map(|side| self.emit_address(side)), self.builder.int(size.into()));
            let words = [to, size, from, size, self.builder.int(0)];
            self.call_runtime(
                runtime_function,
                &words[..4 + pad],
                Effects::changing(target.alias_set | source.alias_set),
            );
            return;
        }
        for (offset, width) in split_into_words(size) {
            let [target, source] = sides.map(|side| side.plus(offset));
            let (old, new) = (swap.then(|| self.load(target, width)), self.load(source, width));
            self.store(target, width, new);
            old.into_iter().for_each(|old| self.store(source, width, old));
        }
    }

    pub(super) fn clear_bytes(&mut self, target: Location, size: u32) {
        let zero = self.builder.int(0);
        if size > MAX_INLINE_BYTES {
            let words = [self.emit_address(target), self.builder.int(size.into())];
            self.call_runtime(&storage::ZERO, &words, Effects::writing(target.alias_set));
        } else {
            split_into_words(size).for_each(|(offset, width)| {
                self.store(target.as_bytes().plus(offset), width, zero)
            });
        }
    }

    fn store_string(&mut self, target: Location, string: StringValue, append: bool) {
        match string {
            StringValue::Character(code) if self.builder.as_int(code) == Some(-1) => {
                if !append {
                    let zero = self.builder.int(0);
                    self.store_length(target, zero);
                }
            }
            StringValue::Character(code) if self.is_hot() => {
                self.store_character_string(target, code, append)
            }
            _ => {
                let (descriptor, view) = (self.emit_address(target), self.emit_view(string));
                let runtime_function = if append { &storage::APPEND } else { &storage::ASSIGN };
                self.call_runtime(
                    runtime_function,
                    &[descriptor, view.start, view.length],
                    Effects::changing(target.alias_set),
                );
            }
        }
    }

    fn store_character_string(&mut self, target: Location, code: Value, append: bool) {
        let kept = if append { self.load_length(target) } else { self.builder.int(0) };
        let has_capacity = |this: &mut Self| {
            let capacity = this.load_word(target.plus(StringDescriptor::CAPACITY));
            this.builder.compare(Comparison::Less, kept, capacity)
        };
        let fits = has_capacity(self);
        self.emit_cold_unless(fits, |this| {
            let descriptor = this.emit_address(target);
            this.call_preserving(
                &storage::RESERVE,
                &[descriptor],
                Effects::changing(target.alias_set),
                None,
            );
            let fits = has_capacity(this);
            this.require(fits, Fault::Pending);
        });
        let start = self.load_word(target.plus(StringDescriptor::START));
        self.store_byte(start, kept, code);
        let added = self.emit_length(StringValue::Character(code));
        let length = self.builder.binary(Binary::Add, kept, added);
        self.store_length(target, length);
    }

    fn store_byte(&mut self, start: Value, index: Value, code: Value) {
        let (address, byte) = (
            self.builder.binary(Binary::Add, start, index),
            self.builder.binary_imm(Binary::And, code, 0xFF),
        );
        self.store(Location::indirect(address, AliasSet::STRING_DATA), Width::U8, byte);
    }

    pub(super) fn lower_swap(&mut self, first: &Place, second: &Place) {
        let places = [first, second];
        let subscripts = places.map(|place| self.lower_subscripts(place));
        let [a, b] = [0, 1].map(|side| self.locate_with(places[side], &subscripts[side]));
        match first.ty {
            Type::String if second.ty == Type::String => {
                // A jump out of a procedure frees its records, so no store of a buffer's address may
                // be left out or delayed, as one to a slot can be.
                let may_be_freed = self.dialect().syntax.has_owning_records;
                let [a, b] =
                    [a, b].map(|it| Location { is_direct: it.is_direct && !may_be_freed, ..it });
                let words = [a, b].map(|descriptor| {
                    let [start, capacity] = [StringDescriptor::START, StringDescriptor::CAPACITY]
                        .map(|offset| self.load_word(descriptor.plus(offset)));
                    (start, self.load_length(descriptor), capacity)
                });
                for (descriptor, (start, length, capacity)) in [b, a].into_iter().zip(words) {
                    self.store_word(descriptor.plus(StringDescriptor::START), start);
                    self.store_length(descriptor, length);
                    self.store_word(descriptor.plus(StringDescriptor::CAPACITY), capacity);
                }
            }
            Type::Record(_) | Type::FixedString(_) if first.ty == second.ty => {
                self.move_bytes(a, b, size_of_type(self.info.program, first.ty), true)
            }
            _ => {
                let old = match self.load_operand(a, first.ty) {
                    Operand::StringValue(string) => {
                        Operand::StringValue(self.copy_if_clobbered(string, AliasSet::ALL))
                    }
                    number => number,
                };
                let new = self.load_operand(b, second.ty);
                self.store_operand(a, first.ty, new);
                self.store_operand(b, second.ty, old);
            }
        }
    }

    /// The MID$ statement.
    pub(super) fn lower_mid_statement(
        &mut self,
        place: &Place,
        start: &Expr,
        count: Option<&Expr>,
        value: &Expr,
    ) {
        let (position, count) =
            (self.lower_number(start), count.map(|count| self.lower_number(count)));
        let string = self.lower_strings([value], self.collect_writes(place.root.subscripts()))[0];
        let location = self.locate(place);
        let (start, length) = match place.ty {
            Type::FixedString(length) => {
                (self.emit_address(location), self.builder.int(length.into()))
            }
            _ => {
                (self.load_word(location.plus(StringDescriptor::START)), self.load_length(location))
            }
        };
        let clips = self.dialect().clips_substrings;
        let is_byte = matches!(string, StringValue::Character(_)) && self.is_hot();
        let (mut string, mut count, mut skipped) =
            (string, count, self.builder.add_imm(position, -1));
        if clips && !is_byte {
            // The bytes that would land before the start are dropped.
            let offset = self.builder.binary_imm(Binary::Max, skipped, 0);
            let clipped = self.builder.binary(Binary::Subtract, offset, skipped);
            count = count.map(|count| self.builder.binary(Binary::Subtract, count, clipped));
            let mut view = self.emit_view(string);
            let dropped = self.builder.binary(Binary::Min, clipped, view.length);
            view.start = self.builder.binary(Binary::Add, view.start, dropped);
            view.length = self.builder.binary(Binary::Subtract, view.length, dropped);
            string = StringValue::StringView(view);
            skipped = self.builder.binary(Binary::Min, offset, length);
        }
        let is_inside = self.builder.test(Test::Below, &[skipped, length]);
        if !clips {
            self.require(is_inside, Fault::BadPosition);
        }
        let mut available_length = self.builder.binary(Binary::Subtract, length, skipped);
        let count = count.map(|count| self.limit_below(count, 0, Fault::NegativeCount));
        if let Some(count) = count {
            available_length = self.builder.binary(Binary::Min, available_length, count);
        }
        match string {
            StringValue::Character(code) if self.is_hot() => {
                let done = self.builder.create_block();
                if clips {
                    self.builder.continue_if(is_inside, done);
                }
                for amount in [self.emit_length(string)].into_iter().chain(count) {
                    let is_some = self.builder.compare_imm(Comparison::NotEqual, amount, 0);
                    self.builder.continue_if(is_some, done);
                }
                self.store_byte(start, skipped, code);
                self.builder.terminate(Terminator::jump(done));
                self.builder.switch_to(done);
            }
            _ => {
                let start = self.builder.binary(Binary::Add, start, skipped);
                self.overwrite_bytes([start, available_length], string, false, AliasSet::NONE);
            }
        }
    }
}
