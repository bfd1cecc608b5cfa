//! Lowering of array indexing, bounds checks, LBOUND and UBOUND, DIM and ERASE.
//!
//! Bounds that are constant for a whole alias class are compiled in; others are loaded from the
//! descriptor.

use std::mem::offset_of;

use cranelift_entity::EntityRef;
use qbide_abi::functions::qb64::records;
use qbide_abi::functions::storage;
use qbide_abi::layout::ArrayHeader;
use qbide_abi::layout::Dimension;
use qbide_abi::layout::VmContext;
use qbide_abi::tables::{Fault, Subscript};
use smallvec::SmallVec;

use super::Lowerer;
use super::frame_allocator::WORD;
use super::places::Location;
use super::storage::StorageLocation;
use crate::hir::{ArrayId, DimMode, Expr};
use crate::layout::{encode_owner_array_type, encode_owner_type, size_of_type};
use crate::mir::{AliasSet, Binary, Comparison, Effects, Range, Test, Value, Values, Width};

#[derive(Clone, Copy)]
pub struct ArrayStorage {
    pub descriptor: Location,
    /// Has the alias set and class of the elements. Its address is theirs only if the array is
    /// `fixed`.
    pub elements: Location,
    /// The array whose constant bounds these elements have.
    pub fixed: Option<ArrayId>,
}

const COUNT: i32 = offset_of!(Dimension, count) as i32;

impl<'a> Lowerer<'a> {
    pub(super) fn get_array_storage(&mut self, array: ArrayId) -> ArrayStorage {
        match self.get_storage(self.info.objects.array(array)) {
            StorageLocation::Array(storage) => storage,
            StorageLocation::Memory(_) | StorageLocation::StringValue(_) => {
                unreachable!("{array} is an array")
            }
        }
    }

    fn constant_bounds(&self, storage: ArrayStorage) -> Option<&'a [(i32, i32)]> {
        self.info.program.arrays[storage.fixed?].bounds.as_deref()
    }

    fn emit_rank(&mut self, array: ArrayId) -> Value {
        match self.info.objects.class_of(self.info.objects.array(array)).rank() {
            Some(rank) => self.builder.int(rank.into()),
            None => {
                let descriptor = self.get_array_storage(array).descriptor;
                // The word that holds the rank is written as a whole, so this is not a slot.
                self.load(
                    Location { is_direct: false, ..descriptor.plus(ArrayHeader::RANK) },
                    Width::U8,
                )
            }
        }
    }

    /// The lower bound and the number of elements, from the descriptor's `dimension`.
    pub(super) fn load_dimension(&mut self, dimension: Location) -> (Value, Value) {
        let lower = self.load_ranged(dimension, Width::I64, Range::of_width(Width::I32));
        let counts = Range::integral(0.0, f64::from(u32::MAX) + 1.0);
        (lower, self.load_ranged(dimension.plus(COUNT), Width::I64, counts))
    }

    fn emit_extent(&mut self, array: ArrayId, position: usize) -> (Value, Value) {
        let storage = self.get_array_storage(array);
        let class = self.info.objects.class_of(self.info.objects.array(array));
        let bounds = self.constant_bounds(storage).or(class.bounds());
        if let Some(&(lower, upper)) = bounds.and_then(|it| it.get(position)) {
            let Dimension { lower, count } = Dimension::from_to(lower.into(), upper.into());
            return (self.builder.int(lower), self.builder.int(count));
        }
        let (lower, count) =
            self.load_dimension(storage.descriptor.plus(ArrayHeader::dimension_offset(position)));
        (class.lower_bound(position).map_or(lower, |lower| self.builder.int(lower)), count)
    }

    pub(super) fn locate_element(&mut self, array: ArrayId, subscripts: &[Value]) -> Location {
        let rank = self.emit_rank(array);
        let is_right_rank =
            self.builder.compare_imm(Comparison::Equal, rank, subscripts.len() as i32);
        self.require(is_right_rank, Fault::WrongRank);

        let mut axes = SmallVec::<_, 4>::new();
        for (position, &subscript) in subscripts.iter().enumerate() {
            let (lower, count) = self.emit_extent(array, position);
            let index = match self.builder.as_int(lower) {
                Some(lower) => self.builder.add_imm(subscript, -lower),
                None => self.builder.binary(Binary::Subtract, subscript, lower),
            };
            let (array, rank) = (array.index() as u32, subscripts.len() as u8);
            let named = Subscript { array, position: position as u8, rank, bounds: None };
            self.require_index(index, lower, count, named);
            axes.push((index, count));
        }
        if self.info.is_row_major(array) {
            axes.reverse();
        }
        self.locate_by_indexes(array, &axes)
    }

    /// The location of an element, given its index and the element count along each axis. The first
    /// axis varies fastest.
    fn locate_by_indexes(&mut self, array: ArrayId, axes: &[(Value, Value)]) -> Location {
        let size = size_of_type(self.info.program, self.info.program.arrays[array].element);
        let terms = self.emit_index_terms(size, axes);
        let first = self.locate_first_element(array);
        self.add_index_terms(first, &terms)
    }

    /// What each of `axes` adds to the address of an element of `size` bytes.
    pub(super) fn emit_index_terms(&mut self, size: u32, axes: &[(Value, Value)]) -> Values {
        let (mut stride, mut terms) = (self.builder.int(size.into()), Values::new());
        for (position, &(index, count)) in axes.iter().enumerate() {
            terms.push(self.builder.binary(Binary::Multiply, index, stride));
            if position + 1 < axes.len() {
                stride = self.builder.binary(Binary::Multiply, stride, count);
            }
        }
        terms
    }

    /// The outer subscripts are added first, since they are more often loop-invariant.
    pub(super) fn add_index_terms(&mut self, mut element: Location, terms: &[Value]) -> Location {
        for &term in terms.iter().rev() {
            match self.builder.as_int(term) {
                Some(offset @ 0..0x100_0000) => element = element.plus(offset as i32),
                _ => element.base = self.builder.binary(Binary::Add, element.base, term),
            }
        }
        element
    }

    fn locate_first_element(&mut self, array: ArrayId) -> Location {
        let ArrayStorage { descriptor, mut elements, fixed } = self.get_array_storage(array);
        if fixed.is_none() {
            (elements.base, elements.offset) =
                (self.load_word(descriptor.plus(ArrayHeader::ELEMENTS)), 0);
        }
        elements
    }

    fn require_index(&mut self, index: Value, lower: Value, count: Value, mut named: Subscript) {
        let known = self.builder.as_int(lower).zip(self.builder.as_int(count));
        named.bounds = known.map(|(lower, count)| (lower as i32, (lower + count - 1) as i32));
        let is_inside = match named.bounds {
            Some((lower, upper)) => self.builder.test(Test::Within(0, upper - lower), &[index]),
            None => self.builder.test(Test::Below, &[index, count]),
        };
        self.require_or(is_inside, |this| {
            let words = [index, lower, count].into_iter().take(if known.is_some() { 1 } else { 3 });
            for (position, word) in words.enumerate() {
                this.store_context(
                    offset_of!(VmContext, subscript) + position * WORD as usize,
                    word,
                );
            }
            let site = this.builder.add_site(Some(named));
            this.emit_raise_at(Fault::Subscript, site);
        });
    }

    /// The start and length of an array's storage, from an element or from its beginning.
    pub(super) fn emit_array_tail(&mut self, array: ArrayId, subscripts: &[Value]) -> [Value; 2] {
        let (descriptor, effects) = self.emit_descriptor_argument(array);
        let size = self
            .call_runtime(&storage::ARRAY_SIZE, &[descriptor], Effects::reading(effects.reads))
            .0;
        let first = self.locate_first_element(array);
        let from =
            if subscripts.is_empty() { first } else { self.locate_element(array, subscripts) };
        let [first, from] = [first, from].map(|location| self.emit_address(location));
        let skipped = self.builder.binary(Binary::Subtract, from, first);
        [from, self.builder.binary(Binary::Subtract, size, skipped)]
    }

    pub(super) fn lower_array_bound(
        &mut self,
        array: ArrayId,
        dimension: &Expr,
        upper: bool,
    ) -> Value {
        let (dimension, rank) = (self.lower_number(dimension), self.emit_rank(array));
        let position = self.builder.add_imm(dimension, -1);
        let exists = self.builder.test(Test::Below, &[position, rank]);
        self.require(exists, Fault::NoSuchDimension);
        let (lower, count) = match self.builder.as_int(position) {
            Some(position @ 0..60) => self.emit_extent(array, position as usize),
            _ => {
                let descriptor = self.get_array_storage(array).descriptor;
                let skipped = self.builder.binary_imm(
                    Binary::Multiply,
                    position,
                    size_of::<Dimension>() as i64,
                );
                let base = self.builder.binary(Binary::Add, descriptor.base, skipped);
                let found = Location { base, is_direct: false, ..descriptor };
                self.load_dimension(found.plus(ArrayHeader::dimension_offset(0)))
            }
        };
        let is_dimensioned = self.builder.compare_imm(Comparison::NotEqual, count, 0);
        self.require(is_dimensioned, Fault::NotDimensioned);
        let last = self.builder.add_imm(count, -1);
        if upper { self.builder.binary(Binary::Add, lower, last) } else { lower }
    }

    pub(super) fn lower_dim(&mut self, array: ArrayId, bounds: &[(Expr, Expr)], mode: DimMode) {
        let bounds = bounds.iter().flat_map(|(lower, upper)| [lower, upper]);
        let bounds: Vec<_> = bounds.map(|bound| self.lower_number(bound)).collect();
        if mode != DimMode::IfMissing {
            return self.emit_allocation(array, &bounds, mode);
        }
        let descriptor = self.get_array_storage(array).descriptor;
        let elements = self.load_word(descriptor.plus(ArrayHeader::ELEMENTS));
        let exists = self.builder.compare_imm(Comparison::NotEqual, elements, 0);
        self.emit_cold_unless(exists, |this| this.emit_allocation(array, &bounds, mode));
    }

    /// `bounds` holds the lower and the upper of each dimension.
    pub(super) fn emit_allocation(&mut self, array: ArrayId, bounds: &[Value], mode: DimMode) {
        for (position, &bound) in bounds.iter().enumerate() {
            self.store_context(offset_of!(VmContext, bounds) + position * WORD as usize, bound);
        }
        let (descriptor, effects) = self.emit_descriptor_argument(array);
        let [rank, mode] = [bounds.len() as i64 / 2, mode as i64].map(|int| self.builder.int(int));
        match encode_owner_type(self.info.program, self.info.program.arrays[array].element) {
            None => self.call_runtime(&storage::DIMENSION, &[descriptor, rank, mode], effects),
            Some(element) => {
                let [start, length] = self.emit_type_descriptor(&element);
                self.call_runtime(
                    &records::DIMENSION_RECORDS,
                    &[descriptor, rank, mode, start, length],
                    effects,
                )
            }
        };
    }

    pub(super) fn lower_erase(&mut self, array: ArrayId) {
        let (descriptor, effects) = self.emit_descriptor_argument(array);
        match encode_owner_array_type(self.info.program, &self.info.program.arrays[array]) {
            None => self.call_runtime(&storage::ERASE, &[descriptor], effects),
            Some(ty) => {
                let [start, length] = self.emit_type_descriptor(&ty);
                self.call_runtime(&records::ERASE_ELEMENTS, &[descriptor, start, length], effects)
            }
        };
    }

    /// The address of the descriptor, and the effects of a runtime function that may resize the
    /// array.
    pub(super) fn emit_descriptor_argument(&mut self, array: ArrayId) -> (Value, Effects) {
        let storage = self.get_array_storage(array);
        (
            self.emit_address(storage.descriptor),
            Effects::changing(AliasSet::DESCRIPTORS | storage.elements.alias_set),
        )
    }
}
