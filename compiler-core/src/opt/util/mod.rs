//! Data structures and IR edits that several passes share.

pub mod cfg_edit;
pub mod clone_blocks;
pub mod replacements;
pub mod scoped_map;
