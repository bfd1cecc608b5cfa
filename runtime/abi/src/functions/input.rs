//! INPUT, LINE INPUT, INPUT$ and READ, an entry for each variable.

use crate::function::prelude::*;

declare_functions! {
    input_functions:
    /// Asks until a line suits `kinds`, which has a type suffix for each variable.
    State INPUT_ASK(prompt: &[u8], kinds: &[u8], question: bool, stay: bool) -> Result<()>;
    /// The next value of a file, or with no file of the line that was asked for.
    State INPUT_TEXT(file: Option<i64>) -> Result<View>;
    State INPUT_INTEGER(file: Option<i64>) -> Result<i64>;
    State INPUT_SINGLE(file: Option<i64>) -> Result<f32>;
    State INPUT_DOUBLE(file: Option<i64>) -> Result<f64>;
    State LINE_INPUT(prompt: &[u8], stay: bool) -> Result<Vec<u8>>;
    State LINE_INPUT_FILE(file: i64) -> Result<View>;
    State INPUT_BYTES(count: i64, file: Option<i32>) -> Result<View>;

    State READ_TEXT() -> Result<View>;
    State READ_INTEGER() -> Result<i64>;
    State READ_SINGLE() -> Result<f32>;
    State READ_DOUBLE() -> Result<f64>;
    /// Takes an offset into the manifest's data.
    State RESTORE(offset: i64) -> ();
    /// Until the next call, READ and RESTORE are those of the module with that part of the data.
    State SELECT_DATA(start: i64, end: i64) -> ();
}
