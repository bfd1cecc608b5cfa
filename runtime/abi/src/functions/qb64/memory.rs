//! QB64's runtime functions for `_MEM`.
//!
//! A `block` is a whole [`MemRecord`](crate::layout::MemRecord), and a `key` is its field.

use crate::function::prelude::*;

/// No address in a process is above this, which is one less than a power of two.
pub const MAX_ADDRESS: i64 = (1 << 52) - 1;

/// The bits of the field TYPE, besides the size of a number.
pub mod type_flags {
    pub const INTEGER: i64 = 128;
    pub const FLOAT: i64 = 256;
    pub const STRING: i64 = 512;
    pub const UNSIGNED: i64 = 1024;
    pub const PIXEL: i64 = 2048;
    pub const MEM: i64 = 4096;
    pub const OFFSET: i64 = 8192;
    pub const UNTYPED: i64 = 16384;
    pub const RECORD: i64 = 32768;
    pub const ARRAY: i64 = 65536;
}

declare_functions! {
    qb64_memory_functions:
    State NEW_BLOCK(block: &mut [u8], size: i64) -> Result<()>;
    State FREE_BLOCK(block: &mut [u8]) -> Result<()>;
    State BLOCK_EXISTS(key: i64) -> bool;
    State LEND_IMAGE(block: &mut [u8], image: Option<i32>) -> Result<()>;
    /// `_MEM(offset, size)`
    State VIEW_BLOCK(block: &mut [u8], offset: i64, size: i64) -> Result<()>;
    /// The block reaches from the start of `first` to the end of `last`.
    Retains LEND_VARIABLE(first: RawBytes, last: RawBytes, block: &mut [u8], type_code: i64, element_size: i64)
        -> Result<()>;
    /// The block reaches from the start of `first`, or else of the member array, to the array's end.
    Retains LEND_MEMBER(block: &mut [u8], descriptor: View, first: Option<RawBytes>, array: RawValue, type_code: i64)
        -> Result<()>;
    /// `whole` is the variable or the array that contains `part`.
    Retains OFFSET_OF(whole: RawBytes, part: RawBytes) -> Result<i64>;
    Retains OFFSET_IN_MEMBER(array: RawValue, descriptor: View, part: Option<RawBytes>) -> Result<i64>;
    Retains OFFSET_OF_STRING(variable: &mut Str) -> Result<i64>;

    Memory READ_BLOCK(key: i64, offset: i64, target: RawBytes) -> Result<()>;
    Memory WRITE_BLOCK(key: i64, offset: i64, source: RawBytes) -> Result<()>;
    Memory FILL_BLOCK(key: i64, offset: i64, size: i64, pattern: RawBytes) -> Result<()>;
    Memory COPY_BLOCK(source_key: i64, source: i64, size: i64, target_key: i64, target: i64) -> Result<()>;
    /// Fails with the error of an access that an inline check has rejected.
    Exits REPORT_ACCESS(key: i64, offset: i64, size: i64) -> Result<()>;
}

/// A function that the compiler always expands in place. Its row only gives its effects.
const fn inline_access(symbol: &'static str) -> RuntimeFunction {
    RuntimeFunction {
        symbol,
        effects: Effects::Memory,
        parameters: &[],
        result: None,
        can_fail: true,
    }
}

/// Takes a key and an offset, and gives a number of the call's type.
pub static LOAD_NUMBER: RuntimeFunction = inline_access("qb_LOAD_NUMBER");
/// Takes a key, an offset and a number.
pub static STORE_NUMBER: RuntimeFunction = inline_access("qb_STORE_NUMBER");
