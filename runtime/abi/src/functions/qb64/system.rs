//! QB64's files, directories, environment, command line and console.

use crate::function::prelude::*;

declare_functions! {
    qb64_system_functions:
    State FILE_EXISTS(path: &[u8]) -> bool;
    State DIRECTORY_EXISTS(path: &[u8]) -> bool;
    State GET_FILE_LENGTH(path: &[u8]) -> Result<i64>;
    State GET_FILE_ATTRIBUTES(path: &[u8]) -> Result<i32>;
    State GET_FILE_TIME(path: &[u8]) -> Result<String>;
    State GET_FULL_PATH(path: &[u8]) -> Result<Vec<u8>>;
    State GET_NEXT_FILE(pattern: Option<&[u8]>) -> Result<Vec<u8>>;
    State GET_CURRENT_DIRECTORY() -> Vec<u8>;
    State GET_START_DIRECTORY() -> Vec<u8>;
    State GET_KNOWN_DIRECTORY(kind: &[u8]) -> Vec<u8>;
    State READ_WHOLE_FILE(path: &[u8]) -> Result<Vec<u8>>;
    State WRITE_WHOLE_FILE(path: &[u8], contents: &[u8]) -> Result<()>;
    State GET_ARGUMENT(index: i32) -> Vec<u8>;
    State COUNT_ARGUMENTS() -> i32;
    State COUNT_ENVIRONMENT_VARIABLES() -> i32;
    Pure GET_OPERATING_SYSTEM() -> View;
    Pure GET_COMPILER_VERSION() -> View;
    /// The date, or else the time, at which the executable was written.
    State GET_BUILD_TIME(is_date: bool) -> Result<String>;
    /// `_HIDE` has no effect, since a command has no window.
    State START_COMMAND(command: Option<&[u8]>, is_background: bool, is_hidden: bool) -> Result<()>;
    State GET_COMMAND_STATUS(command: &[u8]) -> Result<i32>;
}
