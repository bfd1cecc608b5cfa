//! What an interpreter did as it went, where the compiler cannot settle it beforehand.

use crate::function::prelude::*;

declare_functions! {
    interpreted_functions:
    /// A mistake in the source has been reached.
    Exits RAISE_DEFERRED_ERROR(number: i32, detail: &[u8]) -> Result<()>;
    /// Looks up a file before the rest of its statement is read. `file_use` is a [`FileUse`].
    State REQUIRE_FILE(file: i32, file_use: i32) -> Result<()>;
    /// NAME looks up the old name before it reads the new one.
    State REQUIRE_PATH(path: &[u8]) -> Result<()>;
    /// READ assigned what it could of an item that is not a number, and then raised the error.
    State DATA_IS_MALFORMED() -> bool;
    State DATA_PREFIX() -> f64;

    /// A number that may have overflowed, in code that is better small than fast.
    State BOUNDED_SINGLE(value: f32) -> Result<f32>;

    State LOOP_OPEN(key: i64, site: i64, end: f32, step: f32) -> Result<()>;
    /// Makes a loop the innermost, and gives its site. `missing` is the error if it is not open.
    State LOOP_FIND(key: Option<i64>, missing: i32) -> Result<i64>;
    State LOOP_STEP() -> f32;
    State LOOP_CONTINUES(counter: f32) -> bool;
    State LOOP_CLOSE() -> ();
    State LOOP_CALL(site: i64) -> Result<()>;
    State LOOP_RETURN(site: i64) -> ();
    State LOOP_RESET() -> ();
}

/// What a statement needs a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    Any,
    /// INPUT # and LINE INPUT #
    Input,
    /// PRINT # and WRITE #
    Output,
    /// INPUT$
    Bytes,
    /// GET and PUT
    Records,
}

impl FileUse {
    /// Indexed by discriminant.
    pub const ALL: [Self; 5] = [Self::Any, Self::Input, Self::Output, Self::Bytes, Self::Records];
}
