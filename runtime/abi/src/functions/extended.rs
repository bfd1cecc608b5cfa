//! SORT and USING$.

use crate::function::prelude::*;

declare_functions! {
    extended_functions:
    /// `kind` is an [`ElementKind`].
    State SORT(array: Array, kind: i32, descending: bool, first: Option<i64>, last: Option<i64>) -> Result<()>;

    /// `values` is what the entries below give, joined.
    State USING(format: &[u8], values: &[u8]) -> Result<Vec<u8>>;
    Pure PACK_INTEGER(value: i64) -> Result<View>;
    Pure PACK_SINGLE(value: f32) -> Result<View>;
    Pure PACK_DOUBLE(value: f64) -> Result<View>;
    Pure PACK_TEXT(value: &[u8]) -> Result<View>;
}

/// What an array's descriptor does not tell of its elements.
#[derive(Clone, Copy)]
pub enum ElementKind {
    Integer,
    Float,
    Text,
}

impl ElementKind {
    pub const ALL: [Self; 3] = [Self::Integer, Self::Float, Self::Text];
}
