//! A scoped map for traversals in dominator order: what a block sets is undone on leaving its
//! subtree. An undo log makes each operation amortized O(1).

use std::ops::Index;

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::mir::{Block, Cfg};

pub struct ScopedMap<K: EntityRef, V: Clone> {
    map: SecondaryMap<K, V>,
    undo: Vec<(K, V)>,
    /// The dominators of the current block, each with the length that `undo` had before it.
    open: Vec<(Block, usize)>,
}

impl<K: EntityRef, V: Clone> ScopedMap<K, V> {
    pub fn new(map: SecondaryMap<K, V>) -> Self {
        Self { map, undo: Vec::new(), open: Vec::new() }
    }

    pub fn enter_block(&mut self, cfg: &Cfg, block: Block) {
        let is_finished =
            |&mut (open, _): &mut (Block, usize)| open == block || !cfg.dominates(open, block);
        while let Some((_, checkpoint)) = self.open.pop_if(is_finished) {
            self.roll_back(checkpoint);
        }
        self.open.push((block, self.checkpoint()));
    }

    pub fn set(&mut self, key: K, value: V) {
        self.undo.push((key, std::mem::replace(&mut self.map[key], value)));
    }

    /// Sets a value that is never undone.
    pub fn define(&mut self, key: K, value: V) {
        self.map[key] = value;
    }

    pub fn checkpoint(&self) -> usize {
        self.undo.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        self.undo.drain(checkpoint..).rev().for_each(|(key, value)| self.map[key] = value);
    }
}

impl<K: EntityRef, V: Clone> Index<K> for ScopedMap<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.map[key]
    }
}
