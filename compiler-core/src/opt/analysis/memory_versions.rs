//! Memory versions along the dominator tree, by which value numbering reuses loads.
//!
//! The version of a load is the last write that may alias it. A join counts as a write of
//! everything written below its dominator, and a loop header as a write of all memory. A query
//! scans at most `MAX_WRITES_SCANNED` writes.

use super::alias_analysis::MemoryLocation;
use crate::mir::{AliasSet, Block, Cfg, Function};

/// How many writes a query scans for one that may alias.
const MAX_WRITES_SCANNED: usize = 32;

struct Write {
    alias_set: AliasSet,
    location: Option<MemoryLocation>,
    number: u32,
}

/// A block that dominates the current one.
struct OpenBlock {
    block: Block,
    /// The length that the list of writes had before it.
    mark: usize,
    /// What the blocks that it dominates have written so far.
    subtree_writes: AliasSet,
}

#[derive(Default)]
pub struct MemoryVersions {
    list: Vec<Write>,
    count: u32,
    open: Vec<OpenBlock>,
}

impl MemoryVersions {
    /// At a join, anything written since the immediate dominator may have been written.
    pub fn enter_block(&mut self, f: &Function, cfg: &Cfg, block: Block) {
        while let Some(finished) = self.open.pop_if(|open| !cfg.dominates(open.block, block)) {
            let written = self
                .list
                .drain(finished.mark..)
                .fold(finished.subtree_writes, |all, it| all | it.alias_set);
            let continues = !f.blocks[finished.block].terminator.edges.is_empty();
            if let Some(parent) = self.open.last_mut().filter(|_| continues) {
                parent.subtree_writes |= written;
            }
        }
        let (from, mark) = (cfg.predecessors(block), self.list.len());
        if from.iter().any(|&from| cfg.is_retreating_edge(from, block)) {
            self.record_write(AliasSet::ALL, None);
        } else if let (Some(parent), 2..) = (self.open.last(), from.len()) {
            self.record_write(parent.subtree_writes, None);
        }
        self.open.push(OpenBlock { block, mark, subtree_writes: AliasSet::NONE });
    }

    pub fn record_write(&mut self, alias_set: AliasSet, location: Option<MemoryLocation>) {
        if alias_set != AliasSet::NONE {
            self.count += 1;
            self.list.push(Write { alias_set, location, number: self.count });
        }
    }

    /// The number of the last write that may alias the read.
    pub fn find_version(
        &self,
        f: &Function,
        alias_set: AliasSet,
        location: Option<MemoryLocation>,
    ) -> u32 {
        let recent = &self.list[self.list.len().saturating_sub(MAX_WRITES_SCANNED)..];
        let may_alias = |it: &&Write| {
            it.alias_set.overlaps(alias_set)
                && it.location.zip(location).is_none_or(|(a, b)| !a.is_disjoint(f, b))
        };
        let oldest = recent.first().filter(|_| recent.len() == MAX_WRITES_SCANNED);
        recent.iter().rfind(may_alias).or(oldest).map_or(0, |it| it.number)
    }
}
