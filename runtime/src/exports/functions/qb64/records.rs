//! QB64's runtime functions for records that own strings and arrays, and for whole arrays.

use qbide_abi::Result;

use crate::exec::debuggee::watches;
use crate::exec::typed_value::TypedArray;
use crate::exec::{arrays, temporary_records};
use crate::exports::marshal::wrap_value;
use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::value::{Array, RawValue, View, scratch};

qbide_abi::qb64_records_functions!(export_functions {
    COPY_RECORD = |runtime, target, source, ty| wrap_value(target, ty).copy_from(runtime, wrap_value(source, ty));
    RESET_RECORD = |runtime, record, ty| wrap_value(record, ty).reset(runtime);
    REGISTER_OWNER = |_, variable, ty| arrays::register_owner(wrap_value(variable, ty));
    COPY_TO_TEMPORARY = |runtime, slot, source, ty| {
        temporary_records::copy_to_slot(runtime, slot, wrap_value(source, ty), ty)
    };
    DIMENSION_RECORDS = arrays::dimension_records;
    ERASE_ELEMENTS = |runtime, array, ty| wrap_value(array, ty).as_array().erase(runtime);
    CREATE_MEMBER = |runtime, array, ty| create_member(runtime, array, ty).map(drop);
    REDIM_MEMBER = |runtime, array, ty, bounds, mode| {
        arrays::redimension_member(runtime, wrap_value(array, ty).as_array(), bounds, mode)
    };
    ENCODE_INTEGER = |integer: i64| scratch().copy(&integer.to_le_bytes());
    MEMBER_BOUND = |runtime, array, ty, dimension, upper| {
        arrays::get_bound(&create_member(runtime, array, ty)?.dimensions(), dimension, upper)
    };
    MEMBER_SIZE = |runtime, array, ty| Ok(create_member(runtime, array, ty)?.storage().length as i64);
    COPY_ARRAY = |runtime, target, target_type, source, source_type, resizes| {
        let source = wrap_value(source, source_type).as_array();
        wrap_value(target, target_type).as_array().copy_from(runtime, source, resizes)
    };
    COPY_REGION = |runtime: &mut Runtime, target, target_type, source, source_type, ranges, starts| {
        let target = create_member(runtime, target, target_type)?;
        let source = create_member(runtime, source, source_type)?;
        arrays::copy_region(runtime, target, source, ranges, starts)
    };
    WATCH_MEMBER_BOUNDS = |runtime, array, ty| {
        create_member(runtime, array, ty).map(|array| watches::record_dimensions(&array.dimensions()))
    };
});

pub(super) fn create_member(
    runtime: &mut Runtime,
    array: RawValue,
    descriptor: View,
) -> Result<TypedArray<'static>> {
    let array = wrap_value(array, descriptor).as_array();
    array.create(runtime).map(|()| array)
}
