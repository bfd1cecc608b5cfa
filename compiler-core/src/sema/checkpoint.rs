//! Rolls back the declarations of a watch, or of an immediate statement that has an error.
//!
//! Each part restores its own state. The parts without a checkpoint of their own only hold data
//! about entities and arrays, and drop what refers to the removed ones.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::Checker;
use super::hir_builder::HirCheckpoint;
use super::resolve::symbol_table::SymbolCheckpoint;

pub struct Checkpoint {
    symbols: SymbolCheckpoint,
    hir: HirCheckpoint,
}

impl Checker<'_> {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { symbols: self.symbols.checkpoint(), hir: self.hir.checkpoint() }
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.symbols.roll_back(checkpoint.symbols);
        self.hir.roll_back(checkpoint.hir);
        self.commons.truncate(self.symbols.entity_ids().len());
        self.arrays.truncate(self.hir.array_count());
        self.interpreted.truncate_arrays(self.hir.array_count());
    }
}

/// Keeps the first `length` entries. Linear in `length` if there are more, and constant otherwise.
pub fn truncate_map<K: EntityRef, V>(map: &mut PrimaryMap<K, V>, length: usize) {
    if map.len() > length {
        *map = std::mem::take(map).into_iter().map(|(_, value)| value).take(length).collect();
    }
}
