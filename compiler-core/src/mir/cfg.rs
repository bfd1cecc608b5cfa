//! The control flow graph of a function: predecessors, dominator tree and natural loops.
//!
//! Dominators come from the iterative algorithm of Cooper, Harvey and Kennedy, which is near linear
//! in practice. Blocks are then numbered in dominator-tree preorder, so a dominance query is O(1).
//! Irreducible cycles are not loops.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{Block, Function, Value};

/// Covers the blocks reachable from the entry, and is valid until an edge changes.
pub struct Cfg {
    /// A dominator-tree preorder in which each block also follows its predecessors, except along
    /// retreating edges.
    pub order: Vec<Block>,
    nodes: SecondaryMap<Block, BlockInfo>,
    /// The source of each edge, grouped by target.
    predecessors: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct BlockInfo {
    /// The start of its range in `predecessors`.
    first_predecessor: u32,
    predecessor_count: u32,
    dominator: Option<Block>,
    index: u32,
    /// How many blocks it dominates, itself included.
    subtree_size: u32,
}

pub struct Loop {
    pub header: Block,
    /// In the graph's order, so the header is first.
    pub blocks: Vec<Block>,
}

impl Loop {
    pub fn insts(&self, function: &Function) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|&block| &function.blocks[block].insts).copied()
    }

    pub fn warm_blocks(&self, function: &Function) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied().filter(|&block| !function.blocks[block].is_cold)
    }

    /// How many instructions its warm blocks have.
    pub fn warm_inst_count(&self, function: &Function) -> usize {
        self.warm_blocks(function).map(|block| function.blocks[block].insts.len()).sum()
    }

    pub fn makes_calls(&self, function: &Function) -> bool {
        self.blocks.iter().any(|&block| function.makes_calls(block))
    }
}

/// For each block, the header of its innermost loop, and its loop depth.
#[derive(Default)]
pub struct LoopInfo(SecondaryMap<Block, (Option<Block>, u32)>);

impl LoopInfo {
    pub fn new(loops: &[Loop]) -> Self {
        let mut loop_info = Self::default();
        for natural_loop in loops {
            natural_loop.blocks.iter().for_each(|&block| {
                loop_info.0[block] = (Some(natural_loop.header), loop_info.depth(block) + 1)
            });
        }
        loop_info
    }

    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.0[block].0
    }

    pub fn is_innermost(&self, natural_loop: &Loop) -> bool {
        natural_loop.blocks.iter().all(|&block| self.innermost(block) == Some(natural_loop.header))
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.0[block].1
    }
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let mut nodes = function.new_block_map(BlockInfo::default());
        let forward = reverse_postorder(function);
        let mut count = 0;
        for (index, &block) in forward.iter().enumerate() {
            nodes[block].index = index as u32;
            function.blocks[block]
                .terminator
                .targets()
                .for_each(|to| nodes[to].predecessor_count += 1);
        }
        for &block in &forward {
            count += nodes[block].predecessor_count;
            nodes[block].first_predecessor = count;
        }
        // Each range is filled from its end.
        let mut sources = vec![Function::ENTRY; count as usize];
        for &block in forward.iter().rev() {
            for to in function.blocks[block].terminator.targets() {
                nodes[to].first_predecessor -= 1;
                sources[nodes[to].first_predecessor as usize] = block;
            }
        }
        let mut cfg = Self { order: forward, nodes, predecessors: sources };
        cfg.find_dominators();
        cfg.order_by_dominators(function);
        cfg
    }

    /// By the iteration of Cooper, Harvey and Kennedy, while `order` is a reverse postorder.
    fn find_dominators(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.order[1..] {
                let nodes = &self.nodes;
                let common = |mut a: Block, mut b: Block| {
                    while a != b {
                        let later = if nodes[a].index > nodes[b].index { &mut a } else { &mut b };
                        *later = nodes[*later].dominator.unwrap_or(Function::ENTRY);
                    }
                    a
                };
                let is_processed =
                    |&other: &Block| other == Function::ENTRY || nodes[other].dominator.is_some();
                let processed = self.predecessors(block).iter().rev().copied().filter(is_processed);
                let dominator = processed.reduce(common);
                changed |=
                    std::mem::replace(&mut self.nodes[block].dominator, dominator) != dominator;
            }
        }
    }

    fn order_by_dominators(&mut self, function: &Function) {
        let nodes = &mut self.nodes;
        for &block in self.order.iter().rev() {
            nodes[block].subtree_size += 1;
            if let Some(dominator) = nodes[block].dominator {
                nodes[dominator].subtree_size += nodes[block].subtree_size;
            }
        }
        let mut used_size = function.new_block_map(0);
        for block in self.order.clone() {
            if let Some(dominator) = nodes[block].dominator {
                nodes[block].index = nodes[dominator].index + 1 + used_size[dominator];
                used_size[dominator] += nodes[block].subtree_size;
            }
            self.order[nodes[block].index as usize] = block;
        }
    }

    /// One for each edge.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        let BlockInfo { first_predecessor: first_source, predecessor_count, .. } =
            self.nodes[block];
        &self.predecessors[first_source as usize..][..predecessor_count as usize]
    }

    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.nodes[block].dominator
    }

    /// From the block itself up to the entry.
    pub fn dominators(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.immediate_dominator(block))
    }

    /// The block itself, and those that it dominates.
    pub fn dominated(&self, block: Block) -> &[Block] {
        let BlockInfo { index, subtree_size: size, .. } = self.nodes[block];
        &self.order[index as usize..][..size as usize]
    }

    pub fn dominates(&self, ancestor: Block, descendant: Block) -> bool {
        let ancestor = &self.nodes[ancestor];
        self.nodes[descendant].index.wrapping_sub(ancestor.index) < ancestor.subtree_size
    }

    /// The dominance frontier of each block.
    pub fn compute_dominance_frontiers(&self) -> SecondaryMap<Block, SmallVec<Block, 4>> {
        let mut frontiers = SecondaryMap::<_, SmallVec<_, _>>::new();
        for &join in &self.order {
            for &from in self.predecessors(join) {
                for block in self.dominators(from) {
                    if Some(block) == self.immediate_dominator(join)
                        || frontiers[block].last() == Some(&join)
                    {
                        break;
                    }
                    frontiers[block].push(join);
                }
            }
        }
        frontiers
    }

    /// Whether the edge leads to a block that is no later in `order`.
    pub fn is_retreating_edge(&self, from: Block, to: Block) -> bool {
        self.nodes[to].index <= self.nodes[from].index
    }

    /// The natural loop of `header`, if it has a back edge from a warm block.
    fn find_loop_at(
        &self,
        function: &Function,
        header: Block,
        seen: &mut LoopMarks,
    ) -> Option<Loop> {
        let latches =
            self.predecessors(header).iter().filter(|&&from| self.dominates(header, from));
        latches.clone().find(|&&latch| !function.blocks[latch].is_cold)?;
        let (mut blocks, mut pending): (_, Vec<_>) = (vec![header], latches.copied().collect());
        seen[header] = Some(header);
        while let Some(block) = pending.pop() {
            if seen[block].replace(header) != Some(header) {
                blocks.push(block);
                pending.extend(self.predecessors(block));
            }
        }
        blocks.sort_unstable_by_key(|&block| self.nodes[block].index);
        Some(Loop { header, blocks })
    }

    /// Every natural loop, each before the loops nested in it.
    pub fn find_loops(&self, function: &Function) -> Vec<Loop> {
        let mut seen = LoopMarks::new();
        self.order
            .iter()
            .filter_map(|&block| self.find_loop_at(function, block, &mut seen))
            .collect()
    }

    pub fn find_innermost_loops(&self, function: &Function) -> Vec<Loop> {
        let mut loops = self.find_loops(function);
        let loop_info = LoopInfo::new(&loops);
        loops.retain(|natural_loop| loop_info.is_innermost(natural_loop));
        loops
    }

    /// The block that defines each value; none for a constant.
    pub fn compute_def_blocks(&self, function: &Function) -> SecondaryMap<Value, Option<Block>> {
        let mut def_blocks = function.new_value_map(None);
        for &block in &self.order {
            let data = &function.blocks[block];
            data.parameters.iter().chain(&data.insts).for_each(|&it| def_blocks[it] = Some(block));
        }
        def_blocks
    }

    pub fn is_in_loop(&self, natural_loop: &Loop, block: Block) -> bool {
        let index = |&block: &Block| self.nodes[block].index;
        natural_loop.blocks.binary_search_by_key(&index(&block), index).is_ok()
    }

    /// The only predecessor of the header outside the loop, if it has no other successor.
    pub fn find_preheader(&self, function: &Function, natural_loop: &Loop) -> Option<Block> {
        let from = self.predecessors(natural_loop.header).iter();
        let mut outside = from.filter(|&&from| !self.dominates(natural_loop.header, from));
        let first = *outside.next()?;
        (outside.next().is_none() && function.blocks[first].terminator.edges.len() == 1)
            .then_some(first)
    }
}

/// The last loop that each block was found in.
type LoopMarks = SecondaryMap<Block, Option<Block>>;

fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut seen = function.new_block_map(false);
    let targets = |block: Block| function.blocks[block].terminator.targets().rev();
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut path = Vec::with_capacity(function.blocks.len());
    path.push((Function::ENTRY, targets(Function::ENTRY)));
    while let Some((block, rest)) = path.last_mut() {
        match rest.next() {
            Some(next) if !std::mem::replace(&mut seen[next], true) => {
                path.push((next, targets(next)));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
