//! Memory, ports, interrupts and machine code.

use crate::function::prelude::*;

declare_functions! {
    memory_functions:
    State DEF_SEG(segment: Option<i64>) -> Result<()>;
    Memory PEEK(offset: i64) -> Result<i32>;
    Memory POKE(offset: i64, byte: i32) -> Result<()>;
    Memory BSAVE(file: &[u8], offset: i64, length: i64) -> Result<()>;
    Memory BLOAD(file: &[u8], offset: Option<i64>) -> Result<()>;

    /// `whole` is the variable or the array that contains `part`.
    Retains VARPTR(whole: RawBytes, part: RawBytes, is_array: bool) -> Result<i32>;
    Retains VARSEG(whole: RawBytes, part: RawBytes, is_array: bool) -> Result<i32>;
    /// Precedes a call that passes a field of `record` to a parameter whose address is taken.
    Retains MAP_RECORD(record: RawBytes) -> ();
    Retains VARPTR_STRING(variable: &mut Str) -> Result<i32>;
    State VARSEG_STRING(variable: &mut Str) -> i32;
    Retains SADD(variable: &mut Str) -> Result<i32>;
    State SADD_TEXT(text: &[u8]) -> Result<i32>;
    /// VARPTR$. The kind is 2 for INTEGER, 20 for LONG, 4 for SINGLE, 8 for DOUBLE, 3 for a string.
    Retains VARPTR_TEXT(whole: RawBytes, part: RawBytes, is_array: bool, kind: i32) -> Result<Vec<u8>>;
    Retains VARPTR_TEXT_STRING(variable: &mut Str) -> Result<Vec<u8>>;

    State INP(port: i64) -> Result<i32>;
    State OUT(port: i64, byte: i32) -> Result<()>;
    State WAIT(port: i64, mask: i32, flip: Option<i32>) -> Result<()>;

    Memory INTERRUPT(number: i32, before: RawBytes, after: RawBytes) -> Result<()>;
    Memory INTERRUPTX(number: i32, before: RawBytes, after: RawBytes) -> Result<()>;

    /// These pass the arguments of CALL ABSOLUTE, in order.
    State ABSOLUTE_VALUE(value: i64, bytes: i32) -> ();
    Retains ABSOLUTE_VARIABLE(whole: RawBytes, part: RawBytes, is_array: bool) -> Result<()>;
    Retains ABSOLUTE_STRING(variable: &mut Str) -> Result<()>;
    State ABSOLUTE_TEMPORARY(value: i64) -> Result<()>;
    Memory ABSOLUTE(offset: i64) -> Result<()>;
    State DEF_USR(offset: i64) -> Result<()>;
    State USR_NUMBER(number: f64) -> Result<f32>;
    State USR_TEXT(string: &[u8]) -> Result<View>;
}
