//! Copies and frees records that own strings and arrays, by interpreting their type descriptors.
//!
//! All zeros is a valid value of every type, and a value can be moved as bytes. A type cannot
//! contain itself, so two values of one type are identical or disjoint.

use arrayvec::ArrayVec;
use qbide_abi::layout::{ArrayHeader, Dimension, MAX_RANK};
use qbide_abi::type_descriptor::{ArrayKind, ArrayType, TypeDescriptor, TypeKind};
use qbide_abi::{BasicError, Result};

use crate::library::Runtime;
use crate::value::{Array, RawBytes, Str};

pub type Dimensions = ArrayVec<Dimension, MAX_RANK>;

/// A value in the program's memory.
#[derive(Clone, Copy)]
pub struct TypedValue<'a> {
    address: *mut u8,
    descriptor: TypeDescriptor<'a>,
}

/// A [`TypedValue`] that is an array.
#[derive(Clone, Copy)]
pub struct TypedArray<'a> {
    value: TypedValue<'a>,
    pub ty: ArrayType<'a>,
}

pub fn invalidate_storage(runtime: &mut Runtime, storage: RawBytes) {
    runtime.invalidate(storage.start.addr()..storage.start.addr() + storage.length);
}

/// Frees what the elements of `array` own, from `first_index` on. They are of type `element`.
#[inline]
pub(super) fn release_elements(
    runtime: &mut Runtime,
    array: &Array,
    first_index: usize,
    element: TypeDescriptor,
) {
    if element.owns_storage() {
        iter_elements(array.storage(), element)
            .skip(first_index)
            .for_each(|it| it.release(runtime));
    }
}

/// Frees the elements of `array`, which are of type `element`.
pub(super) fn free_array(runtime: &mut Runtime, array: &mut Array, element: TypeDescriptor) {
    release_elements(runtime, array, 0, element);
    invalidate_storage(runtime, array.storage());
    array.free();
}

fn iter_elements(
    storage: RawBytes,
    descriptor: TypeDescriptor<'_>,
) -> impl Iterator<Item = TypedValue<'_>> {
    let offsets = (0..storage.length).step_by(descriptor.size());
    offsets
        .map(move |offset| TypedValue { address: storage.start.wrapping_add(offset), descriptor })
}

impl<'a> TypedValue<'a> {
    /// # Safety
    /// `address` holds a value of the type that `descriptor` encodes, for as long as this is used.
    /// It is aligned to a word if the type owns storage.
    pub unsafe fn new(address: *mut u8, descriptor: &'a [u8]) -> Self {
        Self { address, descriptor: TypeDescriptor(descriptor) }
    }

    pub(super) fn address(self) -> usize {
        self.address.addr()
    }

    fn field(self, offset: usize, descriptor: TypeDescriptor<'a>) -> Self {
        Self { address: self.address.wrapping_add(offset), descriptor }
    }

    /// # Panics
    /// If the value is not an array.
    pub fn as_array(self) -> TypedArray<'a> {
        match self.descriptor.kind() {
            TypeKind::Array(ty) => TypedArray { value: self, ty },
            _ => unreachable!("the compiler passes an array"),
        }
    }

    /// Frees its strings and arrays, and leaves their descriptors empty.
    pub fn release(self, runtime: &mut Runtime) {
        match self.descriptor.kind() {
            TypeKind::Plain => {}
            // SAFETY: see `new`.
            TypeKind::String => unsafe { *self.address.cast() = Str::new() },
            TypeKind::Record(fields) => {
                fields.for_each(|(offset, it)| self.field(offset, it).release(runtime))
            }
            TypeKind::Array(ty) => TypedArray { value: self, ty }.release(runtime),
        }
    }

    /// Gives a record or a member array the value that it starts with.
    pub fn reset(self, runtime: &mut Runtime) {
        self.release(runtime);
        // SAFETY: see `new`. It owns nothing now.
        unsafe { self.address.write_bytes(0, self.descriptor.size()) };
    }

    /// Assigns `source`, which has the same type. String buffers are reused.
    pub fn copy_from(self, runtime: &mut Runtime, source: Self) -> Result<()> {
        if self.address == source.address {
            return Ok(());
        }
        let copy_bytes = |start: usize, end: usize| {
            // SAFETY: see `new`. The callers name plain bytes of both values.
            unsafe { self.address.add(start).copy_from(source.address.add(start), end - start) }
        };
        match self.descriptor.kind() {
            TypeKind::Plain => copy_bytes(0, self.descriptor.size()),
            // SAFETY: see `new`. They are two different strings.
            TypeKind::String => unsafe {
                (*self.address.cast::<Str>()).set((*source.address.cast::<Str>()).as_bytes())?
            },
            TypeKind::Record(fields) => {
                let mut copied = 0;
                for (offset, field) in fields {
                    copy_bytes(copied, offset);
                    self.field(offset, field).copy_from(runtime, source.field(offset, field))?;
                    copied = offset + field.size();
                }
                copy_bytes(copied, self.descriptor.size());
            }
            TypeKind::Array(_) if source.as_array().is_pending() => self.release(runtime),
            TypeKind::Array(_) => self.as_array().copy_from(runtime, source.as_array(), true)?,
        }
        Ok(())
    }
}

impl<'a> TypedArray<'a> {
    /// # Panics
    /// If it has no element with that linear `index`.
    pub(super) fn get_element(self, index: usize) -> TypedValue<'a> {
        let (storage, offset) = (self.storage(), index * self.ty.element.size());
        assert!(offset < storage.length);
        TypedValue { address: storage.start.wrapping_add(offset), descriptor: self.ty.element }
    }

    /// The array's descriptor, unless its elements are inline.
    pub(super) fn descriptor(self) -> Option<Array> {
        // SAFETY: see `TypedValue::new`.
        (self.ty.kind != ArrayKind::Inline).then(|| unsafe { Array::from_raw(self.value.address) })
    }

    /// Whether it is a dynamic member that has not been created.
    fn is_pending(self) -> bool {
        self.descriptor().is_some_and(|array| array.header().rank == 0)
    }

    /// Gives a dynamic member its declared bounds, unless it has been created.
    pub fn create(self, runtime: &mut Runtime) -> Result<()> {
        if !self.is_pending() {
            return Ok(());
        }
        self.reallocate(runtime, &Dimensions::from_iter(self.ty.declared_dimensions()))
    }

    /// Empty if it is not dimensioned. A dynamic member must have been created.
    pub fn dimensions(self) -> Dimensions {
        match self.descriptor() {
            None => self.ty.declared_dimensions().collect(),
            Some(array) => {
                array.dimensions().iter().filter(|_| array.is_dimensioned()).copied().collect()
            }
        }
    }

    /// The bytes of the elements.
    pub fn storage(self) -> RawBytes {
        let TypedValue { address: start, descriptor } = self.value;
        let inline = RawBytes { start, length: descriptor.size() };
        self.descriptor().filter(|_| !self.is_pending()).map_or_else(
            || if self.is_pending() { RawBytes { start, length: 0 } } else { inline },
            |array| array.storage(),
        )
    }

    /// Whether its bounds cannot change.
    pub(super) fn is_fixed(self) -> bool {
        self.descriptor().is_none_or(|array| array.header().fixed)
    }

    fn release_elements(self, runtime: &mut Runtime) {
        if self.ty.element.owns_storage() {
            iter_elements(self.storage(), self.ty.element).for_each(|it| it.release(runtime));
        }
    }

    fn set_member_rank(self, rank: usize) {
        let shape = ArrayHeader::shape(self.ty.element.size() as u32, rank as u8, false, false);
        // SAFETY: see `TypedValue::new`. The callers have freed the elements of this descriptor.
        unsafe {
            self.value.address.offset(ArrayHeader::SHAPE as isize).cast::<u64>().write(shape)
        };
    }

    fn release(self, runtime: &mut Runtime) {
        match self.descriptor() {
            None => self.release_elements(runtime),
            Some(_) if self.is_pending() => {}
            Some(mut array) => {
                free_array(runtime, &mut array, self.ty.element);
                if self.ty.kind == ArrayKind::Dynamic {
                    self.set_member_rank(0);
                }
            }
        }
    }

    /// ERASE: resets the elements of a fixed array, and frees those of another.
    pub fn erase(self, runtime: &mut Runtime) {
        if self.is_fixed() {
            self.release_elements(runtime);
            // SAFETY: the elements are live, and own nothing now.
            return unsafe { self.storage().as_slice() }.fill(0);
        }
        let rank = self.descriptor().map_or(0, |array| array.dimensions().len());
        self.release(runtime);
        if self.ty.kind == ArrayKind::Dynamic {
            self.set_member_rank(if rank == 0 {
                self.ty.declared_dimensions().count()
            } else {
                rank
            });
        }
    }

    /// Replaces the elements with new ones. A dynamic member takes any rank that its field holds.
    pub(super) fn reallocate(self, runtime: &mut Runtime, dimensions: &[Dimension]) -> Result<()> {
        let Some(mut array) = self.descriptor().filter(|_| !self.is_fixed()) else {
            return Err(BasicError::SUBSCRIPT_OUT_OF_RANGE
                .because("the array has other bounds, which are constant"));
        };
        let is_member = self.ty.kind == ArrayKind::Dynamic;
        if is_member
            && ArrayHeader::dimension_offset(dimensions.len()) as usize
                > self.value.descriptor.size()
        {
            return Err(BasicError::SUBSCRIPT_OUT_OF_RANGE.because("wrong number of dimensions"));
        }
        self.release(runtime);
        if is_member {
            self.set_member_rank(dimensions.len());
        }
        array.resize(dimensions)
    }

    /// Assigns `source`, which has the same type of element and is not inside one of these
    /// elements. Without `resizes`, an array that is dimensioned must have the bounds of `source`.
    pub fn copy_from(self, runtime: &mut Runtime, source: Self, resizes: bool) -> Result<()> {
        source.create(runtime)?;
        if !resizes {
            self.create(runtime)?;
        }
        let (old, new) = (self.dimensions(), source.dimensions());
        match () {
            _ if new.is_empty() && resizes => {
                self.erase(runtime);
                return Ok(());
            }
            _ if new.is_empty() => {
                return Err(
                    BasicError::SUBSCRIPT_OUT_OF_RANGE.because("the array is not dimensioned")
                );
            }
            _ if old == new => {}
            _ if resizes || old.is_empty() => self.reallocate(runtime, &new)?,
            _ => {
                return Err(
                    BasicError::SUBSCRIPT_OUT_OF_RANGE.because("the arrays have different bounds")
                );
            }
        }
        let (to, from, element) = (self.storage(), source.storage(), self.ty.element);
        if !element.owns_storage() {
            // SAFETY: both have the same bounds and type of element.
            unsafe { to.start.copy_from(from.start, to.length) };
            return Ok(());
        }
        let mut pairs = iter_elements(to, element).zip(iter_elements(from, element));
        pairs.try_for_each(|(target, source)| target.copy_from(runtime, source))
    }
}
