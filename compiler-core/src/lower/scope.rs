//! `Scope`: the worklist that maps the nodes of one copy of a body to MIR blocks.
//!
//! A node gets a block when a jump first names it, so unreachable nodes are never lowered, and
//! each reachable node is lowered once per scope. An inlined call or GOSUB has its own scope.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builder::FunctionBuilder;
use crate::mir::Block;

#[derive(Default)]
pub struct Scope {
    /// The nodes of a region, a fragment or a routine's core; sorted. A jump to any other leaves it.
    spans: Option<Vec<Range<usize>>>,
    /// So does a jump to one of these, which are sorted.
    excluded: Vec<usize>,
    blocks: FxHashMap<usize, Block>,
    /// The nodes that have a block and no code yet.
    pending: Vec<(usize, Block)>,
    /// The target of RETURN, in a GOSUB routine.
    return_block: Option<Block>,
    /// Every node is likely to run often.
    is_hot: bool,
    /// In a routine's core, how many inlined GOSUBs have not pushed their labels.
    unpushed_count: usize,
    /// The jumps out of that core.
    pub core_exits: Vec<CoreExit>,
}

pub struct CoreExit {
    /// It has no code yet.
    pub block: Block,
    pub target: usize,
    /// The return nodes of the GOSUBs that it leaves pending, innermost first.
    pub return_nodes: Vec<usize>,
}

impl Scope {
    pub fn for_body(is_hot: bool) -> Self {
        Self { is_hot, ..Self::default() }
    }

    pub fn for_routine(return_block: Block, is_hot: bool) -> Self {
        Self { return_block: Some(return_block), ..Self::for_body(is_hot) }
    }

    /// For a function that the dispatcher calls. `excluded` is sorted.
    pub fn for_spans(spans: Vec<Range<usize>>, excluded: Vec<usize>, is_hot: bool) -> Self {
        Self { spans: Some(spans), excluded, ..Self::for_body(is_hot) }
    }

    /// For the sorted `nodes` of a routine's core that is inlined in this scope.
    pub fn for_core(&self, nodes: &[usize], return_block: Block, is_hot: bool) -> Self {
        let runs = nodes.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len());
        let unpushed_count = self.unpushed_count + 1;
        Self {
            spans: Some(runs.collect()),
            unpushed_count,
            ..Self::for_routine(return_block, is_hot)
        }
    }

    pub fn unpushed_count(&self) -> usize {
        self.unpushed_count
    }

    pub fn is_hot(&self) -> bool {
        self.is_hot
    }

    /// Whether the function returns a label to the dispatcher.
    pub fn is_dispatched(&self) -> bool {
        self.spans.is_some() && self.unpushed_count == 0
    }

    pub fn return_block(&self) -> Option<Block> {
        self.return_block
    }

    pub fn contains(&self, index: usize) -> bool {
        let is_within = |spans: &Vec<Range<usize>>| {
            spans
                .get(spans.partition_point(|span| span.end <= index))
                .is_some_and(|span| span.start <= index)
        };
        self.spans.as_ref().is_none_or(is_within) && self.excluded.binary_search(&index).is_err()
    }

    pub fn get_or_create_block(&mut self, index: usize, builder: &mut FunctionBuilder) -> Block {
        *self.blocks.entry(index).or_insert_with(|| {
            let block = builder.create_warm_block();
            self.pending.push((index, block));
            block
        })
    }

    pub fn pop_pending(&mut self) -> Option<(usize, Block)> {
        self.pending.pop()
    }
}
