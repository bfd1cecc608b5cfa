//! Interprocedural optimization.

pub mod interprocedural_ranges;
