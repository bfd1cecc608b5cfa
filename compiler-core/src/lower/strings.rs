//! Lowering of string expressions.
//!
//! An expression never owns its bytes: it is a view, or one character in a register. Temporaries
//! are on the scratch stack, which is reset at the end of the node.

use std::cmp::Reverse;
use std::mem::offset_of;

use qbide_abi::functions::storage;
use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;
use smallvec::SmallVec;

use super::Lowerer;
use super::places::{Location, Operand};
use crate::analysis::as_integer;
use crate::hir::{Expr, ExprKind, Intrinsic};
use crate::mir::{AliasSet, Binary, Comparison, Effects, Symbol, Test, Value, Width};

#[derive(Clone, Copy)]
pub struct StringView {
    pub start: Value,
    pub length: Value,
    /// The variables that it may be part of; none for a literal or a temporary.
    pub alias_set: AliasSet,
}

#[derive(Clone, Copy)]
pub enum StringValue {
    StringView(StringView),
    /// The code of one character, or -1 for none.
    Character(Value),
}

pub type StringValues = SmallVec<StringValue, 4>;

impl StringValue {
    pub fn alias_set(self) -> AliasSet {
        if let Self::StringView(view) = self { view.alias_set } else { AliasSet::NONE }
    }
}

impl Lowerer<'_> {
    pub(super) fn lower_string(&mut self, expr: &Expr) -> StringValue {
        match &expr.kind {
            ExprKind::String(bytes) => match **bytes {
                [] => StringValue::Character(self.builder.int(-1)),
                [byte] => StringValue::Character(self.builder.int(byte.into())),
                _ => StringValue::StringView(self.emit_literal(bytes)),
            },
            ExprKind::Concat(operands) => {
                let strings = self.lower_strings(operands, AliasSet::NONE);
                self.require_string_length(None, &strings);
                self.emit_concatenation(&strings)
            }
            ExprKind::Intrinsic(Intrinsic::Chr, operands) => {
                let code = self.lower_number(&operands[0]);
                self.require_within(code, 0, 255, Fault::BadCharacterCode);
                StringValue::Character(code)
            }
            ExprKind::Intrinsic(intrinsic, operands) => {
                self.lower_substring(*intrinsic, &operands[0], &operands[1..])
            }
            _ => match self.lower_operand(expr) {
                Operand::StringValue(string) => string,
                Operand::Number(_) | Operand::Memory(_) => unreachable!("{expr:?} is not a string"),
            },
        }
    }

    /// Evaluates strings in the dialect's order. Each stays valid through the later ones, and
    /// through a write to `afterwards`.
    pub(super) fn lower_strings<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e Expr, IntoIter: DoubleEndedIterator + Clone>,
        afterwards: AliasSet,
    ) -> StringValues {
        let operands = operands.into_iter();
        if !self.dialect().syntax.calls_operands_backwards
            || self.collect_writes(operands.clone()) == AliasSet::NONE
        {
            return self.lower_strings_in_order(operands, afterwards);
        }
        // A variable is read after every call, wherever it stands.
        let mut order = Vec::from_iter(operands.enumerate());
        order.sort_by_key(|&(index, it)| (matches!(it.kind, ExprKind::Load(_)), Reverse(index)));
        let strings = self.lower_strings_in_order(order.iter().map(|&(_, it)| it), afterwards);
        let mut indexed = Vec::from_iter(order.iter().map(|&(index, _)| index).zip(strings));
        indexed.sort_by_key(|&(index, _)| index);
        indexed.into_iter().map(|(_, string)| string).collect()
    }

    fn lower_strings_in_order<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e Expr, IntoIter: DoubleEndedIterator + Clone>,
        mut afterwards: AliasSet,
    ) -> StringValues {
        let operands = operands.into_iter();
        let later = operands.clone().rev().map(|operand| {
            let with_own = afterwards | self.collect_writes([operand]);
            std::mem::replace(&mut afterwards, with_own)
        });
        let later: SmallVec<AliasSet, 4> = later.collect();
        let protected = operands.zip(later.into_iter().rev()).map(|(operand, later)| {
            let string = self.lower_string(operand);
            self.copy_if_clobbered(string, later)
        });
        protected.collect()
    }

    /// Copies string that a write to `writes` could change or move.
    pub(super) fn copy_if_clobbered(
        &mut self,
        string: StringValue,
        writes: AliasSet,
    ) -> StringValue {
        if string.alias_set().overlaps(writes) { self.emit_temporary(&[string]) } else { string }
    }

    pub(super) fn emit_literal(&mut self, bytes: &[u8]) -> StringView {
        let start = self.builder.symbol_address(Symbol::Literal(bytes.into()));
        StringView {
            start,
            length: self.builder.int(bytes.len() as i64),
            alias_set: AliasSet::NONE,
        }
    }

    /// What a load of that width would find at the start of `bytes`.
    pub(super) fn bytes_as_number(&mut self, bytes: &[u8], width: Width) -> Value {
        let (mut word, size) = ([0; 8], width.bytes() as usize);
        word[8 - size..].copy_from_slice(&bytes[..size]);
        let extended = i64::from_le_bytes(word) >> (64 - 8 * size);
        self.builder.int(if width == Width::U8 { extended & 0xFF } else { extended })
    }

    pub(super) fn emit_view(&mut self, string: StringValue) -> StringView {
        match string {
            StringValue::StringView(view) => view,
            StringValue::Character(code) => match self.builder.as_int(code) {
                Some(known) => self.emit_literal(u8::try_from(known).ok().as_slice()),
                None => {
                    let every_byte = self.emit_literal(&Vec::from_iter(0..=u8::MAX)).start;
                    let start = self.builder.binary(Binary::Add, every_byte, code);
                    StringView {
                        start,
                        length: self.emit_length(string),
                        alias_set: AliasSet::NONE,
                    }
                }
            },
        }
    }

    pub(super) fn emit_string_words(
        &mut self,
        strings: impl IntoIterator<Item = StringValue>,
    ) -> SmallVec<Value, 8> {
        let views = strings.into_iter().map(|string| self.emit_view(string));
        views.flat_map(|view| [view.start, view.length]).collect()
    }

    pub(super) fn emit_length(&mut self, string: StringValue) -> Value {
        match string {
            StringValue::StringView(view) => view.length,
            StringValue::Character(code) => {
                self.builder.compare_imm(Comparison::GreaterOrEqual, code, 0)
            }
        }
    }

    /// The code of the first character, or -1.
    pub(super) fn emit_first_code(&mut self, string: StringValue) -> Value {
        match string {
            StringValue::Character(code) => code,
            StringValue::StringView(view) => {
                let first = self.builder.int(0);
                self.emit_code_at(view, first, |_| {})
            }
        }
    }

    /// The code of the character at offset `skipped`, or -1 after `outside` has run.
    fn emit_code_at(
        &mut self,
        view: StringView,
        skipped: Value,
        outside: impl FnOnce(&mut Self),
    ) -> Value {
        let is_inside = self.builder.test(Test::Below, &[skipped, view.length]);
        let none = self.builder.int(-1);
        self.emit_fast_and_slow_paths(
            &[is_inside],
            |this| this.load_byte(view.start, skipped),
            |this| {
                outside(this);
                none
            },
        )
    }

    fn load_byte(&mut self, start: Value, index: Value) -> Value {
        let address = self.builder.binary(Binary::Add, start, index);
        self.load(Location::indirect(address, AliasSet::STRING_DATA), Width::U8)
    }

    /// ASC
    pub(super) fn lower_asc(&mut self, string: &Expr) -> Value {
        let string = self.lower_string(string);
        let length = self.emit_length(string);
        let has_text = match string {
            StringValue::StringView(_) => self.builder.compare_imm(Comparison::NotEqual, length, 0),
            StringValue::Character(_) => length,
        };
        self.require(has_text, Fault::EmptyString);
        match string {
            StringValue::Character(code) => code,
            StringValue::StringView(view) => {
                self.load(Location::indirect(view.start, AliasSet::STRING_DATA), Width::U8)
            }
        }
    }

    pub(super) fn require_at_least(&mut self, value: Value, least: i32, fault: Fault) {
        let is_enough = self.builder.compare_imm(Comparison::GreaterOrEqual, value, least);
        self.require(is_enough, fault);
    }

    /// A position or a count that is at least `least`: clipped if the dialect does that, and
    /// otherwise checked.
    pub(super) fn limit_below(&mut self, value: Value, least: i32, fault: Fault) -> Value {
        if self.dialect().clips_substrings {
            return self.builder.binary_imm(Binary::Max, value, least.into());
        }
        self.require_at_least(value, least, fault);
        value
    }

    /// LEFT$, RIGHT$ and MID$.
    fn lower_substring(
        &mut self,
        intrinsic: Intrinsic,
        source: &Expr,
        operands: &[Expr],
    ) -> StringValue {
        // A variable is read last, so that a call among the numbers never forces a copy of it.
        let is_variable =
            matches!(&source.kind, ExprKind::Load(place) if place.root.as_variable().is_some());
        let early =
            (!is_variable).then(|| self.lower_strings([source], self.collect_writes(operands))[0]);
        let numbers: SmallVec<Value, 2> = operands.iter().map(|it| self.lower_number(it)).collect();
        let source = early.unwrap_or_else(|| self.lower_string(source));
        let view = self.emit_view(source);

        let (position, mut count) = match intrinsic {
            Intrinsic::Mid => (numbers[0], numbers.get(1).copied()),
            _ => (self.builder.int(1), Some(numbers[0])),
        };
        if count.is_some() && operands.last().and_then(as_integer) == Some(1) && self.is_hot() {
            let last = if intrinsic == Intrinsic::Right { view.length } else { position };
            let skipped = self.builder.add_imm(last, -1);
            let check = |this: &mut Self| _ = this.limit_below(position, 1, Fault::BadPosition);
            return StringValue::Character(self.emit_code_at(view, skipped, check));
        }
        let StringView { mut start, mut length, alias_set } = view;
        if intrinsic == Intrinsic::Mid {
            let first = self.limit_below(position, 1, Fault::BadPosition);
            if first != position {
                let clipped = self.builder.binary(Binary::Subtract, first, position);
                count = count.map(|count| self.builder.binary(Binary::Subtract, count, clipped));
            }
            let skipped = self.builder.add_imm(first, -1);
            let skipped = self.builder.binary(Binary::Min, skipped, length);
            start = self.builder.binary(Binary::Add, start, skipped);
            length = self.builder.binary(Binary::Subtract, length, skipped);
        }
        if let Some(count) = count {
            let count = self.limit_below(count, 0, Fault::NegativeCount);
            length = self.builder.binary(Binary::Min, length, count);
        }
        if intrinsic == Intrinsic::Right {
            let skipped = self.builder.binary(Binary::Subtract, view.length, length);
            start = self.builder.binary(Binary::Add, start, skipped);
        }
        StringValue::StringView(StringView { start, length, alias_set })
    }

    /// INSTR
    pub(super) fn lower_instr(&mut self, start: &Expr, string: &Expr, pattern: &Expr) -> Value {
        let position = self.lower_number(start);
        let strings = self.lower_strings([string, pattern], AliasSet::NONE);
        let position = self.limit_below(position, 1, Fault::BadPosition);
        if let (Some(1), ExprKind::String(set), StringValue::Character(code)) =
            (as_integer(start), &string.kind, strings[1])
            && (1..=255).contains(&set.len())
        {
            // A table of answers, which starts with that for an empty pattern.
            let answer = |byte| {
                set.iter().position(|&other| other == byte).map_or(0, |index| index as u8 + 1)
            };
            let answers: Vec<_> = [1].into_iter().chain((0..=u8::MAX).map(answer)).collect();
            let (table, index) = (self.emit_literal(&answers).start, self.builder.add_imm(code, 1));
            return self.load_byte(table, index);
        }
        let mut words = self.emit_string_words(strings);
        words.insert(0, position);
        self.call_runtime(&storage::FIND, &words, Effects::default()).0
    }

    pub(super) fn emit_concatenation(&mut self, strings: &[StringValue]) -> StringValue {
        if strings.len() <= 4 {
            return if let [only] = strings { *only } else { self.emit_temporary(strings) };
        }
        let joined: StringValues =
            strings.chunks(4).map(|chunk| self.emit_concatenation(chunk)).collect();
        self.emit_concatenation(&joined)
    }

    /// A temporary that holds one to four strings.
    fn emit_temporary(&mut self, strings: &[StringValue]) -> StringValue {
        self.mark_scratch_stack();
        StringValue::StringView(self.copy_to_scratch(strings))
    }

    pub(super) fn copy_to_scratch(&mut self, strings: &[StringValue]) -> StringView {
        let runtime_function =
            [&storage::COPY, &storage::JOIN2, &storage::JOIN3, &storage::JOIN4][strings.len() - 1];
        let words = self.emit_string_words(strings.iter().copied());
        let (start, length) = self.call_runtime(runtime_function, &words, Effects::default());
        StringView { start, length, alias_set: AliasSet::NONE }
    }

    /// Called before anything that leaves a string on the scratch stack.
    pub(super) fn mark_scratch_stack(&mut self) {
        if self.node.scratch_mark.is_none() {
            self.node.scratch_mark = Some(self.load_context(offset_of!(VmContext, scratch_top)));
        }
    }

    pub(super) fn free_temporaries(&mut self) {
        if let Some(mark) = self.node.scratch_mark {
            self.store_context(offset_of!(VmContext, scratch_top), mark);
        }
    }
}
