//! The sizes of types, variables and arrays, for the type checker and the back end alike.
//!
//! Records are packed, except around what they own. An array is a descriptor and its elements; a variable-length string is a
//! [`StringDescriptor`] and a heap buffer. Every query is O(1), or O(rank) for an array.

use std::ops::RangeInclusive;

use qbide_abi::layout::{ArrayHeader, StringDescriptor};
use qbide_abi::type_descriptor::{self, ArrayKind, TypeDescriptor};

use crate::hir::{Array, MemberArray, Program, Storage, Type};

/// The size of a string variable that holds at most one character: debuggable code keeps a
/// [`StringDescriptor`], followed by the character that it points to.
pub const CHARACTER_SIZE: u32 = size_of::<StringDescriptor>() as u32 + 8;

/// The size of a variable of type `ty`. For a variable-length string, that of its descriptor.
pub fn size_of_type(program: &Program, ty: Type) -> u32 {
    match ty {
        Type::Num(number) => number.size(),
        Type::String => size_of::<StringDescriptor>() as u32,
        Type::FixedString(length) => length,
        Type::Record(record) => program.records[record].size,
        Type::Void | Type::Invalid => 0,
    }
}

/// The size of the descriptor of `array`: the header, and the bounds of each dimension.
pub fn size_of_descriptor(array: &Array) -> u32 {
    ArrayHeader::dimension_offset(array.rank.into()) as u32
}

/// The total size of the elements of `array`, if its bounds are constant.
pub fn size_of_elements(program: &Program, array: &Array) -> Option<u64> {
    Some(size_of_bounded(program, array.element, array.bounds.as_ref()?))
}

fn size_of_bounded(program: &Program, element: Type, bounds: &[(i32, i32)]) -> u64 {
    let counts = bounds.iter().map(|&(lower, upper)| u64::from(upper.abs_diff(lower)) + 1);
    counts.fold(size_of_type(program, element).into(), u64::saturating_mul)
}

/// The size of the descriptor of `array`, plus its elements if it is static with constant bounds.
pub fn size_of_array(program: &Program, array: &Array) -> u32 {
    let elements = size_of_elements(program, array).filter(|_| array.storage == Storage::Static);
    size_of_descriptor(array) + elements.unwrap_or(0) as u32
}

/// The immutable word of the descriptor of `array`: its element size, rank and flags.
pub fn encode_shape(program: &Program, array: &Array) -> u64 {
    let size = size_of_type(program, array.element);
    ArrayHeader::shape(size, array.rank, array.element == Type::String, array.bounds.is_some())
}

/// The type descriptor of `ty`.
pub fn encode_type(program: &Program, ty: Type) -> Vec<u8> {
    match ty {
        Type::String => type_descriptor::encode_string(),
        Type::Record(record) => program.records[record].descriptor.clone(),
        _ => type_descriptor::encode_plain(size_of_type(program, ty)),
    }
}

/// The type descriptor of an array variable of `element`.
pub fn encode_array_type(program: &Program, element: Type) -> Vec<u8> {
    type_descriptor::encode_array(0, ArrayKind::Variable, &[], &encode_type(program, element))
}

/// Whether `ty` is a record or a member array that owns strings or arrays.
pub fn is_owning_record(program: &Program, ty: Type) -> bool {
    matches!(ty, Type::Record(id) if TypeDescriptor(&program.records[id].descriptor).owns_storage())
}

/// The type descriptor of `ty`, if it is a record that owns storage.
pub fn encode_owner_type(program: &Program, ty: Type) -> Option<Vec<u8>> {
    is_owning_record(program, ty).then(|| encode_type(program, ty))
}

/// The type descriptor of `array`, if its elements are records that own storage.
pub fn encode_owner_array_type(program: &Program, array: &Array) -> Option<Vec<u8>> {
    is_owning_record(program, array.element).then(|| encode_array_type(program, array.element))
}

/// The type descriptor of `ty`, if it is a string or a record that owns storage.
pub fn encode_owning_type(program: &Program, ty: Type) -> Option<Vec<u8>> {
    (ty == Type::String || is_owning_record(program, ty)).then(|| encode_type(program, ty))
}

/// The numbers of dimensions that `array` can have. REDIM may change that of a dynamic one.
pub fn get_member_ranks(array: &MemberArray) -> RangeInclusive<usize> {
    const MIN_DYNAMIC_CAPACITY: usize = 4;
    let rank = array.bounds.len();
    if array.is_dynamic { 1..=rank.max(MIN_DYNAMIC_CAPACITY) } else { rank..=rank }
}

/// The size of a field that is `array`.
pub fn size_of_member(program: &Program, array: &MemberArray) -> u64 {
    match array.is_dynamic {
        true => ArrayHeader::dimension_offset(*get_member_ranks(array).end()) as u64,
        false => size_of_bounded(program, array.element, &array.bounds),
    }
}

/// The type descriptor of a field that is `array`.
pub fn encode_member_type(program: &Program, array: &MemberArray) -> Vec<u8> {
    let kind = if array.is_dynamic { ArrayKind::Dynamic } else { ArrayKind::Inline };
    let (size, element) =
        (size_of_member(program, array) as u32, encode_type(program, array.element));
    type_descriptor::encode_array(size, kind, &array.bounds, &element)
}
