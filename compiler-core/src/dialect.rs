//! The dialect table, which the compiler shares with the runtime.

pub use qbide_abi::dialect::*;
