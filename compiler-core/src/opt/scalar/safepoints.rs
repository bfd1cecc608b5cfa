//! Safepoint elimination in debuggable code.
//!
//! A safepoint that follows a call must stay, since the debugger may have changed the program
//! during the call. Any other may be removed, provided that the latency of a pause stays bounded.
//! One linear pass in dominator order.

use qbide_abi::tables::Fault;

use crate::mir::{AliasSet, Block, Cfg, Function, Loop, Op, Terminator};

/// A loop with at most this trip count needs no safepoint.
pub const MAX_ITERATIONS_WITHOUT_SAFEPOINT: i32 = 1 << 24;

fn is_safepoint(f: &Function, block: Block) -> bool {
    let is_safepoint_trap =
        |&value| matches!(f.op(value), Op::Raise { fault: Fault::Safepoint, .. });
    let failure =
        f.blocks[block].terminator.edges.get(1).filter(|_| f.likely_edge(block) == Some(0));
    failure.is_some_and(|edge| f.blocks[edge.to].insts.last().is_some_and(is_safepoint_trap))
}

fn may_pause(f: &Function, block: Block) -> bool {
    let pauses = |&value| {
        matches!(f.op(value), Op::Call(_)) && f.effects(value).writes.overlaps(AliasSet::RUNTIME)
    };
    f.blocks[block].insts.iter().any(pauses)
}

/// Whether the loop has safepoints, and needs none if its trip count is small.
pub fn has_removable_safepoints(f: &Function, natural_loop: &Loop) -> bool {
    natural_loop.blocks.iter().any(|&it| is_safepoint(f, it))
        && !natural_loop.blocks.iter().any(|&it| may_pause(f, it))
}

fn remove_safepoint(f: &mut Function, block: Block) {
    f.blocks[block].terminator = Terminator::jump(f.blocks[block].terminator.edges.swap_remove(0));
}

/// For a loop whose trip count is known to be small.
pub fn remove_loop_safepoints(f: &mut Function, natural_loop: &Loop) {
    let are_removable = has_removable_safepoints(f, natural_loop);
    for &block in &natural_loop.blocks {
        if are_removable && is_safepoint(f, block) {
            remove_safepoint(f, block);
        }
    }
}

/// Removes each safepoint that follows another with no call and no loop header between them.
pub fn remove_redundant_safepoints(f: &mut Function) -> bool {
    if !f.blocks.keys().any(|block| is_safepoint(f, block)) {
        return false;
    }
    let cfg = Cfg::new(f);
    let mut follows_safepoint = f.new_block_map(false);
    for &block in &cfg.order {
        // A latch has not been visited yet, and so counts as following no safepoint.
        let from = cfg.predecessors(block);
        follows_safepoint[block] = !from.is_empty()
            && !may_pause(f, block)
            && from.iter().all(|&it| follows_safepoint[it]);
        if is_safepoint(f, block) && std::mem::replace(&mut follows_safepoint[block], true) {
            remove_safepoint(f, block);
        }
    }
    true
}
