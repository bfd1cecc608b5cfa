//! Passes that apply to any code, whether or not it is in a loop.

pub mod check_merging;
pub mod code_motion;
pub mod dce;
pub mod div_rem_pairs;
pub mod dse;
mod float_to_int;
pub mod gvn;
pub mod if_conversion;
pub mod jump_threading;
pub mod mem2reg;
mod peephole;
pub mod safepoints;
pub mod simplify_cfg;
pub mod switch_conversion;
mod wrapping;
