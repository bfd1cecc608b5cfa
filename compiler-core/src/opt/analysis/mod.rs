//! Analyses of one function. None of them changes it, except to append instructions on request.

pub mod alias_analysis;
pub mod induction;
pub mod interval_arithmetic;
pub mod liveness;
pub mod memory_versions;
pub mod range_analysis;
pub mod range_context;
pub mod slot_set;
