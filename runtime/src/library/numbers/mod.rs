//! Numeric conversions that depend on the dialect, and RND.

pub mod conversion;
pub mod qb64_text;
pub mod random;
