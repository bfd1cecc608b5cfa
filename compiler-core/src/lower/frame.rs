//! Prologues and epilogues: allocation, initialization and release of a procedure's locals.

use qbide_abi::functions::storage;
use qbide_abi::layout::{ArrayHeader, Dimension};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::calls::BoundArgument;
use super::frame_allocator::{FrameAllocator, WORD};
use super::places::{Location, Operand};
use super::storage::StorageLocation;
use super::strings::StringValue;
use crate::analysis::{Mode, Usage, is_literal};
use crate::hir::{ArrayId, DimMode, NumType, Op, Parameter, ProcId, Type};
use crate::layout::{
    CHARACTER_SIZE, encode_owner_array_type, encode_owner_type, encode_shape, is_owning_record,
    size_of_descriptor, size_of_elements, size_of_type,
};
use crate::mir::{AliasSet, Block, Effects, ObjectId, SiteId, Ty, Value, Width};

/// Local arrays are in the frame while its size stays within this many bytes, and else on the heap.
const MAX_FRAME_SIZE_FOR_ARRAYS: u64 = 32 << 10;

/// One activation of a procedure, inlined or not. The default is that of module code.
#[derive(Default)]
pub struct Frame {
    procedure: Option<ProcId>,
    /// The target of EXIT.
    exit_block: Option<Block>,
    locals: FxHashMap<ObjectId, StorageLocation>,
}

impl Frame {
    pub fn procedure(&self) -> Option<ProcId> {
        self.procedure
    }

    pub fn exit_block(&self) -> Option<Block> {
        self.exit_block
    }

    pub fn set_exit_block(&mut self, block: Block) {
        self.exit_block = Some(block);
    }

    pub fn get_local(&self, object: ObjectId) -> Option<StorageLocation> {
        self.locals.get(&object).copied()
    }

    /// In no particular order.
    pub fn locals(&self) -> impl Iterator<Item = (ObjectId, StorageLocation)> {
        self.locals.iter().map(|(&object, &storage)| (object, storage))
    }
}

impl<'a> Lowerer<'a> {
    /// Starts the prologue of `procedure`, which is inlined into the call at `caller`.
    pub(super) fn begin_frame(&mut self, procedure: Option<ProcId>, caller: Option<SiteId>) {
        self.frame = Frame { procedure, ..Frame::default() };
        self.builder.set_procedure(procedure, caller);
        self.begin_node(None);
    }

    /// The objects that are a procedure's own, with their types.
    fn collect_local_objects(&self, id: ProcId) -> Vec<(ObjectId, Type)> {
        let info = self.info;
        let variables = info.locals[id].variables.iter().map(|&variable| {
            let ty = info.program.variables[variable].ty;
            let character = match info.mode {
                Mode::Debuggable => Type::FixedString(CHARACTER_SIZE),
                Mode::Plain | Mode::Fragment => Type::Num(NumType::I16),
            };
            (
                info.objects.variable(variable),
                if info.is_character(variable) { character } else { ty },
            )
        });
        let loops =
            info.cfg.body(Some(id)).filter_map(|location| match info.cfg.nodes[location].op {
                Op::For { id, end, step, .. } => {
                    Some(info.objects.loop_limits(*id).into_iter().zip([end, step]))
                }
                _ => None,
            });
        let limits = loops.flatten().filter(|(_, limit)| !is_literal(limit));
        variables.chain(limits.map(|(object, limit)| (object, limit.ty))).collect()
    }

    /// Allocates every local, and returns the copies that must be made of arguments.
    fn allocate_locals(
        &mut self,
        id: ProcId,
        arguments: Vec<BoundArgument>,
    ) -> Vec<(Location, Type, Operand)> {
        let (program, objects) = (self.info.program, &self.info.objects);
        let mut copies = Vec::new();
        for (&parameter, argument) in program.procedures[id].parameters.iter().zip(arguments) {
            let object = objects.parameter(parameter);
            let is_written = objects[object].usage.contains(Usage::WRITTEN);
            let storage = match (parameter, argument) {
                (_, BoundArgument::Array(storage)) => StorageLocation::Array(storage),
                (_, BoundArgument::Operand(Operand::Memory(location))) => {
                    StorageLocation::Memory(location)
                }
                (_, BoundArgument::Operand(Operand::StringValue(string))) if !is_written => {
                    StorageLocation::StringValue(string)
                }
                (
                    Parameter::Value(variable) | Parameter::Reference(variable),
                    BoundArgument::Operand(value),
                ) => {
                    let ty = program.variables[variable].ty;
                    let location = self.allocate_variable(object, ty);
                    copies.push((location, ty, value));
                    StorageLocation::Memory(location)
                }
                (Parameter::Array(_), BoundArgument::Operand(_)) => {
                    unreachable!("an array is passed as one")
                }
            };
            self.frame.locals.insert(object, storage);
        }
        for (object, ty) in self.collect_local_objects(id) {
            let location = self.allocate_variable(object, ty);
            self.frame.locals.insert(object, StorageLocation::Memory(location));
        }
        for &id in &self.info.locals[id].arrays {
            let (array, object) = (&program.arrays[id], objects.array(id));
            let fits = |&size: &u64| {
                size.saturating_add(self.allocator.frame_size().into()) <= MAX_FRAME_SIZE_FOR_ARRAYS
            };
            let inline = size_of_elements(program, array).filter(fits).filter(|_| {
                array.element != Type::String && !is_owning_record(program, array.element)
            });
            let location =
                self.allocate_bytes(object, size_of_descriptor(array) + inline.unwrap_or(0) as u32);
            self.frame.locals.insert(
                object,
                StorageLocation::Array(self.locate_array_at(location, id, inline.is_some())),
            );
        }
        copies
    }

    pub(super) fn emit_prologue(
        &mut self,
        id: ProcId,
        arguments: Vec<BoundArgument>,
        caller: Option<SiteId>,
    ) {
        self.begin_frame(Some(id), caller);
        let copies = self.allocate_locals(id, arguments);
        self.record_stack_map();
        for (location, ty, value) in copies {
            self.store_operand(location, ty, value);
        }
        for (object, ty) in self.collect_local_objects(id) {
            let (location, variable) =
                (self.get_location(object), self.info.objects.as_variable(object));
            if variable.is_some_and(|it| self.info.is_character(it)) {
                let none = self.builder.int(-1);
                self.store_character(location, none);
            } else {
                self.clear_variable(location, ty);
            }
            if let Some(descriptor) = encode_owner_type(self.info.program, ty) {
                self.register_owner(location, &descriptor);
            }
        }
        self.info.locals[id].arrays.iter().for_each(|&array| self.create_array(array));
    }

    pub(super) fn clear_variable(&mut self, location: Location, ty: Type) {
        match ty {
            Type::Num(number) => {
                // PUT writes the padding of a _FLOAT too.
                if number == NumType::Float {
                    self.clear_bytes(location.plus(size_of::<f64>() as i32), number.size() - 8);
                }
                let zero = self.builder.number(0.0, Width::from(number).ty());
                self.store_number(location, number, zero);
            }
            Type::String => {
                let none = self.builder.int(-1);
                self.store_operand(
                    location,
                    ty,
                    Operand::StringValue(StringValue::Character(none)),
                );
            }
            _ => self.clear_bytes(location, size_of_type(self.info.program, ty)),
        }
    }

    fn create_array(&mut self, id: ArrayId) {
        let (program, storage) = (self.info.program, self.get_array_storage(id));
        let array = &program.arrays[id];
        let shape = encode_shape(program, array) as i64;
        let mut words =
            vec![self.builder.int(0); size_of_descriptor(array).div_ceil(WORD) as usize];
        words[ArrayHeader::SHAPE as usize / WORD as usize] = self.builder.int(shape);
        let bounds =
            array.bounds.iter().flatten().map(|&(lower, upper)| [lower, upper].map(i64::from));
        if storage.fixed.is_some() {
            words[ArrayHeader::ELEMENTS as usize / WORD as usize] =
                self.emit_address(storage.elements);
            let dimensions = bounds.clone().map(|[lower, upper]| Dimension::from_to(lower, upper));
            let first = ArrayHeader::dimension_offset(0) as usize / WORD as usize;
            for (word, int) in
                words[first..].iter_mut().zip(dimensions.flat_map(|it| [it.lower, it.count]))
            {
                *word = self.builder.int(int);
            }
            self.clear_bytes(
                storage.elements,
                size_of_elements(program, array).unwrap_or(0) as u32,
            );
        }
        for (index, word) in words.into_iter().enumerate() {
            let location = storage.descriptor.plus(index as i32 * WORD as i32);
            self.store_word(Location { is_direct: false, ..location }, word);
        }
        if storage.fixed.is_none() {
            if let Some(ty) = encode_owner_array_type(program, array) {
                self.register_owner(storage.descriptor, &ty);
            } else {
                let (descriptor, effects) = self.emit_descriptor_argument(id);
                self.call_runtime(&storage::REGISTER_ARRAY, &[descriptor], effects);
            }
            let bounds: Vec<_> = bounds.flatten().map(|bound| self.builder.int(bound)).collect();
            if !bounds.is_empty() {
                self.emit_allocation(id, &bounds, DimMode::Dim);
            }
        }
    }

    pub(super) fn emit_epilogue(&mut self, id: ProcId) {
        let (program, objects) = (self.info.program, &self.info.objects);
        let parameters = program.procedures[id].parameters.iter().filter_map(|it| match *it {
            Parameter::Value(variable) => {
                Some((objects.variable(variable), program.variables[variable].ty))
            }
            Parameter::Reference(_) | Parameter::Array(_) => None,
        });
        for (object, ty) in parameters.chain(self.collect_local_objects(id)) {
            if objects[object].usage.contains(Usage::ESCAPES) {
                let location = self.get_location(object);
                self.invalidate_address(location, size_of_type(program, ty));
            }
        }
        let types = self.info.locals[id].variables.iter().map(|&it| program.variables[it].ty);
        let mut on_heap = types.filter(|&ty| is_owning_record(program, ty)).count() as i64;
        for &array in &self.info.locals[id].arrays {
            let storage = self.get_array_storage(array);
            match size_of_elements(program, &program.arrays[array])
                .filter(|_| storage.fixed.is_some())
            {
                Some(size) => self.invalidate_address(storage.elements, size as u32),
                None => on_heap += 1,
            }
        }
        if on_heap > 0 {
            let count = self.builder.int(on_heap);
            self.call_runtime(
                &storage::RELEASE_ARRAYS,
                &[count],
                Effects::changing(AliasSet::DESCRIPTORS),
            );
        }
    }

    /// Returns the runtime that a local is dead, if its address may have escaped.
    pub(super) fn invalidate_address(&mut self, location: Location, size: u32) {
        if location.alias_set.overlaps(AliasSet::ESCAPES) {
            let words = [self.emit_address(location), self.builder.int(size.into())];
            self.call_runtime(&storage::INVALIDATE, &words, Effects::changing(AliasSet::ESCAPES));
        }
    }

    /// A procedure that runs as regions starts its frame with what they need to reconstruct its
    /// layout: the address of its strings, and its parameters.
    pub(super) fn save_parameter_words(&mut self, words: &[Value]) {
        for &word in [self.allocator.strings_base()].iter().chain(words) {
            let (base, offset) = self.allocator.allocate_bytes(WORD);
            let location = Location::indirect(base, AliasSet::NONE).plus(offset);
            self.store(location, Width::widest(self.builder.ty(word)), word);
        }
    }

    pub(super) fn reconstruct_frame(&mut self, id: ProcId, outer: Value) {
        let types = [Ty::Int].into_iter().chain(self.parameter_word_types(id));
        let saved = |(index, ty)| {
            (
                Location::indirect(outer, AliasSet::NONE).plus(index as i32 * WORD as i32),
                Width::widest(ty),
            )
        };
        let words: Vec<_> = types
            .enumerate()
            .map(saved)
            .map(|(location, width)| self.load(location, width))
            .collect();
        let mut outer_allocator = FrameAllocator::new(outer, words[0]);
        outer_allocator.allocate_bytes(words.len() as u32 * WORD);
        let mut own = std::mem::replace(&mut self.allocator, outer_allocator);
        let arguments = self.bind_parameter_words(id, &words[1..]);
        self.begin_frame(Some(id), None);
        self.allocate_locals(id, arguments);
        own.skip_alias_sets(&self.allocator);
        self.allocator = own;
        self.record_stack_map();
    }
}
