//! Loop transformations.

pub mod cold_path_splitting;
pub mod live_range_splitting;
pub mod loop_load_elimination;
pub mod loop_versioning;
pub mod store_sinking;
pub mod strength_reduction;
pub mod tail_duplication;
pub mod unroll;
pub mod vectorize;
