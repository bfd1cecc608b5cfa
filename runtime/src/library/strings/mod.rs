//! String functions, packed numbers, PRINT USING and SORT.

pub mod encodings;
pub mod packed;
pub mod search;
pub mod sort;
pub mod text;
pub mod using;
pub mod using_text;
