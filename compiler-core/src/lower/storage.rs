//! Where each variable is stored: in the data section, in the frame, or behind an argument.

use super::Lowerer;
use super::arrays::ArrayStorage;
use super::places::Location;
use super::strings::StringValue;
use crate::analysis::Usage;
use crate::hir::{ArrayId, Type};
use crate::layout::{size_of_descriptor, size_of_type};
use crate::mir::{AliasSet, Constant, Function, FunctionId, ObjectId, Ty, Value};

#[derive(Clone, Copy)]
pub enum StorageLocation {
    Memory(Location),
    /// A string parameter that nothing changes.
    StringValue(StringValue),
    Array(ArrayStorage),
}

impl Lowerer<'_> {
    pub(super) fn get_storage(&mut self, object: ObjectId) -> StorageLocation {
        let offset = self.info.objects[object].offset;
        let base = match offset {
            Some(_) => self.builder.constant(Constant::Data, Ty::Int),
            None => match self.load_local_address(object) {
                Some(address) => address,
                None => return self.frame.get_local(object).expect("a local has been allocated"),
            },
        };
        let location = self.locate_at(base, object).plus(offset.unwrap_or(0) as i32);
        match self.info.objects.as_array(object) {
            Some(array) => {
                StorageLocation::Array(self.locate_array_at(location, array, offset.is_some()))
            }
            None => StorageLocation::Memory(location),
        }
    }

    pub(super) fn get_location(&mut self, object: ObjectId) -> Location {
        match self.get_storage(object) {
            StorageLocation::Memory(location) => location,
            StorageLocation::StringValue(_) | StorageLocation::Array(_) => {
                unreachable!("{object} is a variable in memory")
            }
        }
    }

    pub(super) fn is_in_memory(&self, object: ObjectId) -> bool {
        !matches!(self.frame.get_local(object), Some(StorageLocation::StringValue(_)))
    }

    pub(super) fn get_alias_set(&self, object: ObjectId) -> AliasSet {
        match self.frame.get_local(object) {
            None => self.info.objects[object].alias_set,
            Some(StorageLocation::Memory(location)) => location.alias_set,
            Some(StorageLocation::StringValue(string)) => string.alias_set(),
            Some(StorageLocation::Array(storage)) => storage.elements.alias_set,
        }
    }

    pub(super) fn locate_at(&self, base: Value, object: ObjectId) -> Location {
        let is_direct = self.builder.is_constant(base)
            || self.builder.blocks[Function::ENTRY].parameters.contains(&base);
        let object = self.info.objects[object];
        Location {
            base,
            offset: 0,
            alias_set: object.alias_set,
            class: Some(object.class),
            is_direct,
        }
    }

    /// With `inline`, an array with constant bounds has its elements right after its descriptor.
    pub(super) fn locate_array_at(
        &self,
        location: Location,
        id: ArrayId,
        inline: bool,
    ) -> ArrayStorage {
        let array = &self.info.program.arrays[id];
        ArrayStorage {
            descriptor: Location { alias_set: AliasSet::DESCRIPTORS, class: None, ..location },
            elements: Location {
                is_direct: false,
                ..location.plus(size_of_descriptor(array) as i32)
            },
            fixed: (inline && array.bounds.is_some()).then_some(id),
        }
    }

    /// A number that is never passed by reference cannot be aliased, and so needs no alias set.
    pub(super) fn allocate_variable(&mut self, object: ObjectId, ty: Type) -> Location {
        let location = self.allocate_local(object, ty);
        let is_passed = self.info.objects[object].usage.contains(Usage::PASSED);
        let is_for_regions = matches!(self.function_id, Some(FunctionId::Procedure(id)) if self.info.regions.dispatched.contains(id));
        if is_passed || is_for_regions || !matches!(ty, Type::Num(_)) {
            return location;
        }
        self.allocator.release_alias_set();
        // A safepoint reads every alias set, but not the empty one.
        Location { alias_set: AliasSet::own_local(0).when(self.is_frame_observable()), ..location }
    }

    /// Frame memory for `object`, or for a temporary that is passed to it.
    pub(super) fn allocate_local(&mut self, object: ObjectId, ty: Type) -> Location {
        if ty != Type::String {
            return self.allocate_bytes(object, size_of_type(self.info.program, ty));
        }
        let address = self.allocator.allocate_string();
        self.locate_local(address, object)
    }

    pub(super) fn allocate_bytes(&mut self, object: ObjectId, size: u32) -> Location {
        let address = self.allocator.allocate_bytes(size);
        self.locate_local(address, object)
    }

    fn locate_local(&mut self, (base, offset): (Value, i32), object: ObjectId) -> Location {
        let escapes = self.info.objects[object].usage.contains(Usage::ESCAPES);
        let alias_set = self.allocator.allocate_alias_set() | AliasSet::ESCAPES.when(escapes);
        Location { alias_set, ..self.locate_at(base, object).plus(offset) }
    }
}
