//! QB64's runtime functions for records that own strings and arrays, and for whole arrays.
//!
//! Each `View` is an encoded [`TypeDescriptor`](crate::type_descriptor::TypeDescriptor). A
//! `RawValue` is the address of a record, of a member array or of an array's descriptor.

use crate::function::prelude::*;

declare_functions! {
    qb64_records_functions:
    State COPY_RECORD(target: RawValue, source: RawValue, descriptor: View) -> Result<()>;
    /// Gives a record the value that it starts with.
    State RESET_RECORD(record: RawValue, descriptor: View) -> ();
    /// As `REGISTER_ARRAY`, for a procedure's record or array of records.
    State REGISTER_OWNER(variable: RawValue, descriptor: View) -> ();
    /// Copies an argument, and returns the address of the copy. The next call with the same `slot`
    /// frees it.
    State COPY_TO_TEMPORARY(slot: i64, source: RawValue, descriptor: View) -> Result<i64>;
    /// As `DIMENSION`.
    State DIMENSION_RECORDS(array: Array, rank: i64, mode: i64, element: View) -> Result<()>;
    /// ERASE of a member array or of an array of records.
    State ERASE_ELEMENTS(array: RawValue, descriptor: View) -> ();
    /// Gives a dynamic member its declared bounds, unless it has been created.
    State CREATE_MEMBER(array: RawValue, descriptor: View) -> Result<()>;
    /// `bounds` lists the lower and the upper bound of each dimension.
    State REDIM_MEMBER(array: RawValue, descriptor: View, bounds: &[u8], mode: i64) -> Result<()>;
    /// A list of integers is passed as the concatenation of these.
    Pure ENCODE_INTEGER(integer: i64) -> Result<View>;
    State MEMBER_BOUND(array: RawValue, descriptor: View, dimension: i64, upper: bool) -> Result<i64>;
    /// Of its elements, in bytes.
    State MEMBER_SIZE(array: RawValue, descriptor: View) -> Result<i64>;
    /// Without `resizes`, a `target` that has elements must have the bounds of `source`.
    State COPY_ARRAY(target: RawValue, target_type: View, source: RawValue, source_type: View, resizes: bool)
        -> Result<()>;
    /// `ranges` lists the lower and upper subscripts in `source`, and `starts` the first in `target`.
    /// If it is empty, `ranges` is all of `source`, and `starts` is the lower subscripts.
    State COPY_REGION(target: RawValue, target_type: View, source: RawValue, source_type: View, ranges: &[u8], starts: &[u8])
        -> Result<()>;
    /// As `WATCH_BOUNDS`.
    State WATCH_MEMBER_BOUNDS(array: RawValue, descriptor: View) -> Result<()>;
}
