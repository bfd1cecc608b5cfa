//! Block cloning with SSA repair.
//!
//! After cloning, each use is rewritten to the definition that reaches it. Phis are inserted on
//! demand at the iterated dominance frontier of a block and its clones. `finish` is one pass over
//! the function, with a walk up the dominator tree for each use of a cloned value.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::mir::{Block, Cfg, Function, Value};

/// The clone of each block.
pub type BlockMap = FxHashMap<Block, Block>;

/// Until `finish`, clones use the original values, and edges may be redirected freely between a
/// block and its clones.
#[derive(Default)]
pub struct BlockCloner {
    /// The defining block of each value that has been cloned.
    def_blocks: SecondaryMap<Value, Option<Block>>,
    /// The clones of each block.
    clones: SecondaryMap<Block, Vec<Block>>,
    /// The definition of an original value in a block.
    definitions: FxHashMap<(Value, Block), Value>,
}

impl BlockCloner {
    /// Edges among `blocks` become edges among their clones.
    pub fn clone_blocks(&mut self, f: &mut Function, blocks: &[Block]) -> BlockMap {
        let block_map: BlockMap =
            blocks.iter().map(|&it| (it, f.add_block(f.blocks[it].is_cold))).collect();
        for &old in blocks {
            let (mut data, new) = (f.blocks[old].clone(), block_map[&old]);
            for value in data.parameters {
                let clone = f.add_parameter(new, f.ty(value));
                self.record_clone((value, old), (clone, new));
            }
            for value in data.insts {
                let clone = f.append_clone(new, value, &f.values[value].args.clone());
                self.record_clone((value, old), (clone, new));
            }
            for edge in &mut data.terminator.edges {
                edge.to = block_map.get(&edge.to).copied().unwrap_or(edge.to);
            }
            f.blocks[new].terminator = data.terminator;
            self.clones[old].push(new);
        }
        block_map
    }

    fn record_clone(
        &mut self,
        (original, def_block): (Value, Block),
        (clone, block): (Value, Block),
    ) {
        self.def_blocks[original] = Some(def_block);
        self.definitions.extend([((original, def_block), original), ((original, block), clone)]);
    }

    /// Repairs SSA form. Returns whether anything was cloned.
    pub fn finish(self, f: &mut Function) -> bool {
        if self.clones.is_empty() {
            return false;
        }
        let cfg = Cfg::new(f);
        let (frontiers, phi_blocks) = (cfg.compute_dominance_frontiers(), FxHashMap::default());
        let mut updater = SsaUpdater { cloner: self, cfg: &cfg, frontiers, phi_blocks };
        for &block in &cfg.order {
            for value in f.blocks[block].insts.clone() {
                for index in 0..f.values[value].args.len() {
                    f.values[value].args[index] =
                        updater.find_reaching_value(f, f.values[value].args[index], block);
                }
            }
            let uses = Vec::from_iter(f.blocks[block].terminator.uses());
            let definitions = FxHashMap::from_iter(
                uses.into_iter().map(|it| (it, updater.find_reaching_value(f, it, block))),
            );
            f.blocks[block]
                .terminator
                .uses_mut()
                .for_each(|used| *used = *definitions.get(used).unwrap_or(used));
        }
        true
    }
}

struct SsaUpdater<'a> {
    cloner: BlockCloner,
    cfg: &'a Cfg,
    frontiers: SecondaryMap<Block, SmallVec<Block, 4>>,
    /// For each cloned block, the iterated dominance frontier of it and its clones.
    phi_blocks: FxHashMap<Block, FxHashSet<Block>>,
}

impl SsaUpdater<'_> {
    /// The definition of `value` that reaches the end of `block`.
    fn find_reaching_value(&mut self, f: &mut Function, value: Value, block: Block) -> Value {
        let Some(def_block) = self.cloner.def_blocks[value] else { return value };
        for ancestor in self.cfg.dominators(block) {
            if let Some(&definition) = self.cloner.definitions.get(&(value, ancestor)) {
                return definition;
            }
            if self.iterated_frontier(def_block).contains(&ancestor) {
                return self.insert_phi(f, value, ancestor);
            }
        }
        unreachable!("{value} is defined on every path to {block}")
    }

    fn iterated_frontier(&mut self, def_block: Block) -> &FxHashSet<Block> {
        self.phi_blocks.entry(def_block).or_insert_with(|| {
            let mut phi_blocks = FxHashSet::default();
            let mut pending = [&[def_block], &self.cloner.clones[def_block][..]].concat();
            while let Some(block) = pending.pop() {
                pending
                    .extend(self.frontiers[block].iter().filter(|&&join| phi_blocks.insert(join)));
            }
            phi_blocks
        })
    }

    fn insert_phi(&mut self, f: &mut Function, value: Value, join: Block) -> Value {
        let parameter = f.add_parameter(join, f.ty(value));
        self.cloner.definitions.insert((value, join), parameter);
        for same in self.cfg.predecessors(join).chunk_by(|a, b| a == b) {
            let arg = self.find_reaching_value(f, value, same[0]);
            let edges = f.blocks[same[0]].terminator.edges.iter_mut();
            edges.filter(|edge| edge.to == join).for_each(|edge| edge.args.push(arg));
        }
        parameter
    }
}
