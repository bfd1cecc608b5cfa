//! The optimiser. Most of its work is removing checks. Cranelift's own is disabled: it has less
//! information, takes as long, and rematerializes cheap arithmetic inside loops.
//!
//! `pipeline` lists the passes. They are in `scalar`, `loops` and `ipo` (interprocedural), and are
//! built on `analysis` and `util`.
//!
//! No pass may change a result, an error, or the order of errors and output. The one freedom is the
//! sign of a floating-point zero, which lowering clears wherever it would be observable.

mod analysis;
mod ipo;
mod loops;
mod pipeline;
mod scalar;
mod util;

pub use self::ipo::interprocedural_ranges::{propagate_ranges, select_hot_units};
pub use self::pipeline::{optimize, run_early_passes};
