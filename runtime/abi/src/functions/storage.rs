//! Strings and arrays as the compiler's own code uses them.

use crate::function::prelude::*;

declare_functions! {
    storage_functions:
    /// A temporary copy of text, which later assignments cannot change.
    Pure COPY(text: &[u8]) -> Result<View>;
    Pure JOIN2(a: &[u8], b: &[u8]) -> Result<View>;
    Pure JOIN3(a: &[u8], b: &[u8], c: &[u8]) -> Result<View>;
    Pure JOIN4(a: &[u8], b: &[u8], c: &[u8], d: &[u8]) -> Result<View>;
    Pure EQUAL(a: &[u8], b: &[u8]) -> bool;
    /// -1, 0 or 1, by the bytes.
    Pure COMPARE(a: &[u8], b: &[u8]) -> i64;
    /// INSTR, with a start of 1 or more.
    Pure FIND(start: i64, text: &[u8], pattern: &[u8]) -> i64;

    /// In these the source may be part of the target, so it stays a raw pointer.
    State ASSIGN(target: &mut Str, source: RawBytes) -> Result<()>;
    State APPEND(target: &mut Str, source: RawBytes) -> Result<()>;
    /// `target = text + target`, where the text is no part of the target.
    State PREPEND(target: &mut Str, text: &[u8]) -> Result<()>;
    /// Makes sure that the buffer is the variable's own, with room for one more byte.
    State RESERVE(target: &mut Str) -> Result<()>;
    /// Copies as much as fits. A fixed-length string is then padded with spaces.
    State OVERWRITE(target: RawBytes, source: RawBytes, pad: bool) -> ();
    State ZERO(target: &mut [u8]) -> ();
    State SWAP_BYTES(a: RawBytes, b: RawBytes) -> ();

    /// DIM or REDIM, with `rank` bounds in the `VmContext`. `mode` is a [`DimMode`].
    State DIMENSION(array: Array, rank: i64, mode: i64) -> Result<()>;
    /// Of its elements, in bytes.
    Pure ARRAY_SIZE(array: Array) -> i64;
    State ERASE(array: Array) -> ();
    /// Notes a procedure's array, which is freed even if the procedure is abandoned.
    State REGISTER_ARRAY(array: Array) -> ();
    /// Frees the arrays and records that were registered last.
    State RELEASE_ARRAYS(count: i64) -> ();
    /// A local variable whose address was kept is going away.
    State INVALIDATE(variable: RawBytes) -> ();
}

/// How [`DIMENSION`] treats an array that is already dimensioned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DimMode {
    /// Fails if the array is dimensioned already.
    Dim,
    /// Does nothing if the array is dimensioned already.
    IfMissing,
    Redim,
    /// Only the last upper bound may change.
    Preserve,
    /// `_PRESERVE`: elements keep their positions in memory, whatever the bounds.
    KeepPositions,
    /// `_RETAIN`: elements keep their subscripts.
    KeepSubscripts,
}

impl DimMode {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = [
        Self::Dim,
        Self::IfMissing,
        Self::Redim,
        Self::Preserve,
        Self::KeepPositions,
        Self::KeepSubscripts,
    ];

    pub fn keeps_elements(self) -> bool {
        matches!(self, Self::Preserve | Self::KeepPositions | Self::KeepSubscripts)
    }
}
