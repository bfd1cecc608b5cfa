//! The namespace of TYPEs and their fields, and the spelling of types in messages.

use std::mem::offset_of;

use cranelift_entity::{EntityRef, PrimaryMap};
use qbide_abi::layout::MemRecord;
use qbide_abi::type_descriptor::{self, TypeDescriptor};
use rustc_hash::FxHashMap;

use super::SymbolTable;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Field, MemberArray, NumType, Record, RecordId, Type};
use crate::layout::encode_member_type;
use crate::sema::checkpoint::truncate_map;
use crate::sema::hir_builder::HirBuilder;
use crate::sema::types::{loaded_type, scalar_of, scalar_type};
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Name, Word};

/// Indexed by the same [`RecordId`]s as the HIR's records.
#[derive(Default)]
pub(super) struct RecordTable<'a> {
    entries: PrimaryMap<RecordId, RecordEntry<'a>>,
    fields: FxHashMap<(RecordId, Word<'a>), FieldEntry>,
    /// The first TYPE of each name in any module.
    first_by_name: FxHashMap<Word<'a>, RecordId>,
    member_arrays: FxHashMap<MemberArray, RecordId>,
    /// `_MEM`, once the program has needed it.
    mem_record: Option<RecordId>,
}

/// The name, the type and the offset of each visible field of `_MEM`.
const MEM_FIELDS: [(&str, NumType, usize); 6] = [
    ("OFFSET", NumType::Offset, offset_of!(MemRecord, offset)),
    ("SIZE", NumType::Offset, offset_of!(MemRecord, size)),
    ("TYPE", NumType::Offset, offset_of!(MemRecord, type_code)),
    ("ELEMENTSIZE", NumType::Offset, offset_of!(MemRecord, element_size)),
    ("IMAGE", NumType::I32, offset_of!(MemRecord, image)),
    ("SOUND", NumType::I32, offset_of!(MemRecord, sound)),
];

struct RecordEntry<'a> {
    name: Name<'a>,
    /// For a member array, that of its elements.
    symbol: Option<SymbolId>,
    /// The type of its elements, if it is a member array.
    element: Option<Type>,
}

#[derive(Clone, Copy)]
struct FieldEntry {
    index: usize,
    ty: Type,
    offset: u32,
    symbol: Option<SymbolId>,
}

impl RecordTable<'_> {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn symbol(&self, ty: Type) -> Option<SymbolId> {
        if let Type::Record(record) = ty { self.entries[record].symbol } else { None }
    }
}

impl<'a> SymbolTable<'a> {
    /// The module's TYPE named `word`, and the span of its name.
    pub fn find_record(&self, word: Word<'a>) -> Option<(RecordId, Span)> {
        self.module.types.get(&word).copied()
    }

    /// As [`Self::find_record`], and records the reference.
    pub fn use_record(&mut self, name: &Name<'a>) -> Option<Type> {
        let ty = Type::Record(self.find_record(name.word)?.0);
        self.add_reference(self.records.symbol(ty), name.span);
        Some(ty)
    }

    pub fn record_names(&self) -> impl Iterator<Item = &'a str> {
        self.module.types.keys().map(|word| word.0)
    }

    /// Binds `name` in the module. An equivalent TYPE from another module is the same type.
    pub fn define_record(
        &mut self,
        hir: &mut HirBuilder,
        name: &Name<'a>,
        record: Record,
        extent: Span,
    ) -> RecordId {
        let first = self.records.first_by_name.get(&name.word).copied();
        let equivalent = first.filter(|&id| are_equivalent(&hir.program().records[id], &record));
        let id =
            equivalent.unwrap_or_else(|| self.add_record(hir.add_record(record), name, extent));
        self.module.types.insert(name.word, (id, name.span));
        self.add_reference(self.records.entries[id].symbol, name.span);
        id
    }

    fn add_record(&mut self, id: RecordId, name: &Name<'a>, extent: Span) -> RecordId {
        let symbol = self.cross_references.define(name, SymbolKind::Type, None);
        if let Some(symbol) = self.cross_references.get_mut(symbol) {
            symbol.declaration = Some(format!("TYPE {name}").into());
            (symbol.global, symbol.extent) = (true, Some(extent));
        }
        self.records.first_by_name.entry(name.word).or_insert(id);
        debug_assert_eq!(self.records.entries.next_key(), id);
        self.records.entries.push(RecordEntry { name: *name, symbol, element: None })
    }

    /// The type of a field that is `array`. `name` is that of the field.
    pub fn intern_member_array(
        &mut self,
        hir: &mut HirBuilder,
        name: &Name<'a>,
        array: MemberArray,
    ) -> Type {
        let (element, symbol) = (Some(array.element), self.records.symbol(array.element));
        let id = self.records.member_arrays.entry(array).or_insert_with_key(|array| {
            let descriptor = encode_member_type(hir.program(), array);
            let (size, array) = (TypeDescriptor(&descriptor).size() as u32, Some(array.clone()));
            self.records.entries.push(RecordEntry { name: *name, symbol, element });
            hir.add_record(Record {
                name: String::new(),
                fields: Vec::new(),
                size,
                array,
                descriptor,
            })
        });
        Type::Record(*id)
    }

    /// The type of the elements, if `ty` is that of a member array.
    pub(super) fn find_element_type(&self, ty: Type) -> Option<Type> {
        if let Type::Record(record) = ty { self.records.entries[record].element } else { None }
    }

    pub fn is_mem_type(&self, ty: Type) -> bool {
        self.records.mem_record.map(Type::Record) == Some(ty)
    }

    /// The type `_MEM`, which is first needed at `span`. Its symbols have no references, so that
    /// they are completed but never renamed.
    pub fn get_or_define_mem_type(&mut self, hir: &mut HirBuilder, span: Span) -> Type {
        if let Some(id) = self.records.mem_record {
            return Type::Record(id);
        }
        let to_name = |text| Name { word: Word(text), suffix: None, span };
        let to_field = |(name, ty, offset): (&str, _, _)| Field {
            name: name.into(),
            ty: Type::Num(ty),
            offset: offset as u32,
        };
        let (fields, size) = (MEM_FIELDS.map(to_field).into(), size_of::<MemRecord>() as u32);
        let descriptor = type_descriptor::encode_plain(size);
        let id =
            hir.add_record(Record { name: "_MEM".into(), fields, size, array: None, descriptor });
        self.records.mem_record = Some(self.add_record(id, &to_name("_MEM"), span));
        let mut symbols = vec![self.records.entries[id].symbol];
        for (index, (name, ..)) in MEM_FIELDS.into_iter().enumerate() {
            self.define_field(hir, id, index, &to_name(name));
            symbols
                .extend(self.records.fields.get_mut(&(id, Word(name))).map(|it| it.symbol.take()));
        }
        for symbol in symbols {
            if let Some(symbol) = self.cross_references.get_mut(symbol) {
                (symbol.global, symbol.extent) = (false, None);
                symbol.references.clear();
            }
        }
        Type::Record(id)
    }

    /// Binds `name` to field `index` of `record`. Returns the error if another field has the name.
    pub fn define_field(
        &mut self,
        hir: &HirBuilder,
        record: RecordId,
        index: usize,
        name: &Name<'a>,
    ) -> Option<Diagnostic> {
        match self.records.fields.get(&(record, name.word)).copied() {
            Some(field) if field.index == index => self.add_reference(field.symbol, name.span),
            Some(_) => {
                let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, name.span);
                return Some(error.detail("this TYPE has a field of that name already"));
            }
            None => {
                let Field { ty, offset, .. } = hir.program().records[record].fields[index];
                let parent = self.records.entries[record].symbol;
                let symbol = self.cross_references.define(name, SymbolKind::Field, parent);
                let type_name = self.format_type(ty);
                if let Some(symbol) = self.cross_references.get_mut(symbol) {
                    symbol.declaration = Some(format!("{name} AS {type_name}").into());
                    symbol.record = self.records.symbol(ty);
                }
                let field = FieldEntry { index, ty, offset, symbol };
                self.records.fields.insert((record, name.word), field);
            }
        }
        None
    }

    fn find_field(&self, ty: Type, word: Word<'a>) -> Option<FieldEntry> {
        let Type::Record(record) = ty else { return None };
        self.records.fields.get(&(record, word)).copied()
    }

    pub(super) fn field_type(&self, ty: Type, word: Word<'a>) -> Option<Type> {
        self.find_field(ty, word).map(|field| field.ty)
    }

    /// Resolves a field of `ty` to its type and offset, and records the reference. A suffix on
    /// `name` must match the field's type.
    pub fn use_field(&mut self, ty: Type, name: &Name<'a>) -> Option<(Type, u32)> {
        let FieldEntry { ty, offset, symbol, .. } = self.find_field(ty, name.word)?;
        let matches_type = |suffix| {
            let ty = self.find_element_type(ty).unwrap_or(ty);
            [ty, loaded_type(ty)].contains(&scalar_type(self.config, suffix)) || ty == Type::Invalid
        };
        name.suffix.is_none_or(matches_type).then(|| {
            self.add_reference(symbol, name.span);
            (ty, offset)
        })
    }

    /// The spelling of `ty` after AS.
    pub fn format_type(&self, ty: Type) -> String {
        if let Some(element) = self.find_element_type(ty) {
            return format!("{}()", self.format_type(element));
        }
        match ty {
            Type::FixedString(length) => format!("STRING * {length}"),
            Type::Record(record) => self.records.entries[record].name.to_string(),
            _ => scalar_of(self.config, ty).map_or("ANY".into(), |scalar| scalar.name().into()),
        }
    }

    /// A noun phrase for `ty`, such as "a number".
    pub fn describe_type(&self, ty: Type) -> String {
        match ty {
            Type::Num(_) => "a number".into(),
            Type::String | Type::FixedString(_) => "a string".into(),
            Type::Record(_) if self.find_element_type(ty).is_some() => "a whole array".into(),
            Type::Record(_) => format!("a record of type {}", self.format_type(ty)),
            Type::Void | Type::Invalid => "no value".into(),
        }
    }

    pub(super) fn truncate_records(&mut self, count: usize) {
        if self.records.count() > count {
            self.module.types.retain(|_, (record, _)| record.index() < count);
            self.records.fields.retain(|(record, _), _| record.index() < count);
            self.records.first_by_name.retain(|_, record| record.index() < count);
            self.records.member_arrays.retain(|_, record| record.index() < count);
            self.records.mem_record.take_if(|record| record.index() >= count);
            truncate_map(&mut self.records.entries, count);
        }
    }
}

/// Whether two records have the same field names and types, in the same order.
fn are_equivalent(left: &Record, right: &Record) -> bool {
    let are_equal = |(a, b): (&Field, &Field)| a.ty == b.ty && Word(&a.name) == Word(&b.name);
    left.fields.len() == right.fields.len() && left.fields.iter().zip(&right.fields).all(are_equal)
}
