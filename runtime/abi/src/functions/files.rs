//! Opening and closing files, records, positions, and the statements on names and folders.

use crate::function::prelude::*;

declare_functions! {
    files_functions:
    /// `mode` is what FILEATTR gives. In `access` and `lock`, reading is 1 and writing is 2.
    State OPEN(name: &[u8], file: i32, mode: Option<i32>, access: Option<i32>, lock: Option<i32>, size: Option<i64>)
        -> Result<()>;
    State OPEN_BY_LETTER(letter: &[u8], name: &[u8], file: i32, size: Option<i64>) -> Result<()>;
    /// Closing a file empties its FIELD variables.
    Memory CLOSE(file: i32) -> Result<()>;
    Memory CLOSE_ALL() -> Result<()>;
    State FREEFILE() -> Result<i32>;
    State FILEATTR(file: i32, what: i32) -> Result<i64>;

    State EOF(file: i32) -> Result<bool>;
    State LOF(file: i32) -> Result<i64>;
    State LOC(file: i32) -> Result<i64>;
    State SEEK_TELL(file: i32) -> Result<i64>;
    State SEEK(file: i32, position: i64) -> Result<()>;
    State LOCK(file: i32, first: Option<i64>, last: Option<i64>) -> Result<()>;
    State UNLOCK(file: i32, first: Option<i64>, last: Option<i64>) -> Result<()>;

    State FIELD_START(file: i32) -> Result<()>;
    Retains FIELD_ADD(file: i32, width: i32, variable: &mut Str) -> Result<()>;
    Memory GET_FIELDS(file: i32, position: Option<i64>) -> Result<()>;
    Memory PUT_FIELDS(file: i32, position: Option<i64>) -> Result<()>;
    State GET_STRING(file: i32, position: Option<i64>, variable: &mut Str) -> Result<()>;
    State PUT_STRING(file: i32, position: Option<i64>, variable: &mut Str) -> Result<()>;
    State GET_BYTES(file: i32, position: Option<i64>, variable: &mut [u8]) -> Result<()>;
    State PUT_BYTES(file: i32, position: Option<i64>, variable: &mut [u8]) -> Result<()>;

    State KILL(pattern: &[u8]) -> Result<()>;
    State NAME(old: &[u8], new: &[u8]) -> Result<()>;
    State FILES(pattern: Option<&[u8]>) -> Result<()>;
    State MKDIR(folder: &[u8]) -> Result<()>;
    State CHDIR(folder: &[u8]) -> Result<()>;
    State RMDIR(folder: &[u8]) -> Result<()>;
}
