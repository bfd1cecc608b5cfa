//! Name resolution: the symbol table, and the declarations that fill it.

pub mod array_table;
pub mod collect_declarations;
pub mod common_blocks;
mod cross_references;
mod declarations;
pub mod directives;
mod procedures;
mod records;
pub mod scope;
mod suggestions;
pub mod symbol_table;
