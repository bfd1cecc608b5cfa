//! Tail duplication of a loop's latch, for an iteration that skips most of the body.
//!
//! That iteration then takes one jump instead of two. The others take one more, which is a far
//! smaller share of their time. At most one small block is cloned per loop.

use crate::mir::{Block, Cfg, Function, Loop, TerminatorKind};
use crate::opt::util::clone_blocks::BlockCloner;

/// The maximum number of instructions in a duplicated latch.
const MAX_LATCH_SIZE: usize = 6;
/// The skipped code must be this many times as long as the rest.
const MIN_SKIPPED_RATIO: usize = 2;

pub fn duplicate_latches(f: &mut Function) {
    let (cfg, mut cloner) = (Cfg::new(f), BlockCloner::default());
    let skip_edges = Vec::from_iter(
        cfg.find_loops(f).iter().filter_map(|natural_loop| find_skip_edge(f, &cfg, natural_loop)),
    );
    for (from, latch) in skip_edges {
        let clone = cloner.clone_blocks(f, &[latch])[&latch];
        f.blocks[from].terminator.redirect(latch, clone);
    }
    cloner.finish(f);
}

/// The block that may branch straight to the latch, and that latch.
fn find_skip_edge(f: &Function, cfg: &Cfg, natural_loop: &Loop) -> Option<(Block, Block)> {
    let latch = natural_loop
        .warm_blocks(f)
        .find(|it| cfg.predecessors(natural_loop.header).contains(it))?;
    let from = cfg.immediate_dominator(latch).filter(|_| latch != natural_loop.header)?;
    let terminator =
        Some(&f.blocks[from].terminator).filter(|it| it.kind == TerminatorKind::Branch)?;
    let arm = match [0, 1].map(|edge| terminator.edges[edge].to) {
        [to, arm] | [arm, to] if to == latch && cfg.predecessors(arm) == [from] => arm,
        _ => return None,
    };
    let skipped = natural_loop.warm_blocks(f).filter(|&it| cfg.dominates(arm, it));
    let skipped: usize = skipped.map(|it| f.blocks[it].insts.len()).sum();
    let is_small = f.blocks[latch].insts.len() <= MAX_LATCH_SIZE && !f.makes_calls(latch);
    (is_small && skipped >= MIN_SKIPPED_RATIO * (natural_loop.warm_inst_count(f) - skipped))
        .then_some((from, latch))
}
