//! Lowering of records that own strings and arrays.
//!
//! The runtime copies and frees one by its type descriptor. Hot code copies a record of a few
//! strings field by field instead.

mod blocks;
mod members;

use qbide_abi::functions::qb64::records;
use qbide_abi::type_descriptor::{TypeDescriptor, TypeKind};

use super::Lowerer;
use super::places::Location;
use crate::hir::{RecordId, Type};
use crate::mir::{AliasSet, Effects, Symbol, Value};

/// The most strings in a record that is copied without its descriptor.
const MAX_INLINE_STRINGS: usize = 6;

/// The offsets of the fields that own storage, if there are few and all are strings.
fn find_string_offsets(descriptor: TypeDescriptor) -> Option<Vec<u32>> {
    let TypeKind::Record(fields) = descriptor.kind() else { return None };
    let as_string = |(offset, field): (usize, TypeDescriptor)| {
        matches!(field.kind(), TypeKind::String).then_some(offset as u32)
    };
    let offsets: Vec<_> = fields.map(as_string).collect::<Option<_>>()?;
    (offsets.len() <= MAX_INLINE_STRINGS).then_some(offsets)
}

impl Lowerer<'_> {
    /// The argument words for an encoded type `descriptor`.
    pub(super) fn emit_type_descriptor(&mut self, descriptor: &[u8]) -> [Value; 2] {
        let start = self.builder.symbol_address(Symbol::Literal(descriptor.into()));
        [start, self.builder.int(descriptor.len() as i64)]
    }

    /// The argument words for the value at `location`, and for its type `descriptor`.
    pub(super) fn emit_typed_value(&mut self, location: Location, descriptor: &[u8]) -> [Value; 3] {
        let [start, length] = self.emit_type_descriptor(descriptor);
        [self.emit_address(location), start, length]
    }

    pub(super) fn copy_owning_record(&mut self, target: Location, source: Location, id: RecordId) {
        let record = &self.info.program.records[id];
        let offsets = find_string_offsets(TypeDescriptor(&record.descriptor));
        let Some(offsets) = offsets.filter(|_| self.is_hot()) else {
            let (to, from) =
                (self.emit_address(target), self.emit_typed_value(source, &record.descriptor));
            let effects = Effects::reading(source.alias_set) | Effects::changing(target.alias_set);
            self.call_runtime(&records::COPY_RECORD, &[&[to], from.as_slice()].concat(), effects);
            return;
        };
        let mut copied = 0;
        for offset in offsets {
            self.move_bytes(
                target.plus(copied as i32),
                source.plus(copied as i32),
                offset - copied,
                false,
            );
            let string = self.load_operand(source.plus(offset as i32), Type::String);
            self.store_operand(target.plus(offset as i32), Type::String, string);
            copied = offset + crate::layout::size_of_type(self.info.program, Type::String);
        }
        self.move_bytes(
            target.plus(copied as i32),
            source.plus(copied as i32),
            record.size - copied,
            false,
        );
    }

    /// Returns the address of a copy of the record at `source`, which the runtime owns.
    pub(super) fn copy_to_temporary_record(
        &mut self,
        source: Location,
        id: RecordId,
        alias_set: AliasSet,
    ) -> Value {
        let (base, offset) = self.allocator.allocate_string();
        let slot = self.builder.add_imm(base, offset.into());
        let words = self.emit_typed_value(source, &self.info.program.records[id].descriptor);
        let effects = Effects::reading(source.alias_set) | Effects::changing(alias_set);
        self.call_runtime(
            &records::COPY_TO_TEMPORARY,
            &[&[slot], words.as_slice()].concat(),
            effects,
        )
        .0
    }

    /// Has the runtime free what the local at `location` owns, however its procedure ends.
    pub(super) fn register_owner(&mut self, location: Location, descriptor: &[u8]) {
        let words = self.emit_typed_value(location, descriptor);
        self.call_runtime(&records::REGISTER_OWNER, &words, Effects::changing(location.alias_set));
    }
}
