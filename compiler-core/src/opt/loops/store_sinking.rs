//! Store sinking: moves a loop's stores to variables onto its exit edges and cold paths.
//!
//! The pass only inserts stores of what a slot already holds, which cannot change behaviour.
//! `mem2reg` then finds their values in registers, and the loop's own stores become dead. It costs
//! one liveness analysis, and adds at most `MAX_EXIT_STORES` stores per loop.

use rustc_hash::FxHashMap;

use crate::mir::{Block, Cfg, Effects, Function, Loop, LoopInfo, Op, TerminatorKind, Ty};
use crate::opt::analysis::liveness::{self, BlockSummaries};
use crate::opt::analysis::slot_set::{SlotAliases, SlotSet};
use crate::opt::util::cfg_edit;

/// The maximum number of stores on all the exit edges of one loop.
const MAX_EXIT_STORES: usize = 400;

/// A block, and the index of one of its edges.
type ExitEdge = (Block, usize);

pub fn sink_stores(f: &mut Function) {
    let cfg = Cfg::new(f);
    let loops = cfg.find_loops(f);
    if loops.is_empty() {
        return;
    }
    let (loop_info, mut aliases) = (LoopInfo::new(&loops), SlotAliases::default());
    let summaries = liveness::summarize_blocks(f, &cfg, &mut aliases);
    let (live, mut inserted) = (liveness::compute_warm_liveness(f, &cfg, &summaries), Vec::new());
    for natural_loop in &loops {
        let (carried, mut deferred) = (live.live_in(natural_loop.header), SlotSet::default());
        if loop_info.is_innermost(natural_loop) && !natural_loop.makes_calls(f) {
            let exit_edges = collect_exit_edges(f, &cfg, natural_loop);
            let available = carried
                | find_slots_stored_before_exits(f, &cfg, natural_loop, &summaries, &exit_edges);
            let slots = find_unaliased_slots(f, natural_loop, &summaries, &mut aliases) & available;
            if (1..=MAX_EXIT_STORES).contains(&(exit_edges.len() * slots.iter().count())) {
                inserted.extend(exit_edges.into_iter().map(|exit_edge| (exit_edge, slots)));
                deferred = slots;
            }
        }
        // The latch is then a branch straight to the header, with no block on the edge.
        insert_redundant_stores(
            f,
            natural_loop.header,
            (find_slots_stored_in_latches(f, &cfg, natural_loop) & carried) - deferred,
        );
    }
    for ((from, index), slots) in inserted {
        let between = cfg_edit::split_edge(f, f.blocks[from].terminator.edges[index].clone());
        f.blocks[from].terminator.edges[index] = between.into();
        insert_redundant_stores(f, between, slots);
    }
}

/// Starts a block by storing in each slot what it holds.
fn insert_redundant_stores(f: &mut Function, block: Block, slots: SlotSet) {
    let rest = std::mem::take(&mut f.blocks[block].insts);
    for slot in slots.iter() {
        let value = f.append(block, Op::LoadSlot(slot), f.slot_access(slot).width.ty(), &[]);
        f.append(block, Op::StoreSlot(slot), Ty::Int, &[value]);
    }
    f.blocks[block].insts.extend(rest);
}

/// The edges from a loop's warm blocks to where its variables may be read from memory.
fn collect_exit_edges(f: &Function, cfg: &Cfg, natural_loop: &Loop) -> Vec<ExitEdge> {
    let is_exit = |to: Block| match f.blocks[to].is_cold {
        true => !f.terminates_unobserved(to),
        false => !cfg.is_in_loop(natural_loop, to),
    };
    let edges = natural_loop.warm_blocks(f).flat_map(|from| {
        f.blocks[from].terminator.targets().enumerate().map(move |(index, to)| ((from, index), to))
    });
    edges.filter_map(|(edge, to)| is_exit(to).then_some(edge)).collect()
}

/// The slots that a loop stores to, and that no other access in its warm blocks may alias.
fn find_unaliased_slots(
    f: &Function,
    natural_loop: &Loop,
    summaries: &BlockSummaries,
    aliases: &mut SlotAliases,
) -> SlotSet {
    let (mut set, mut aliased) = (SlotSet::default(), SlotSet::default());
    for block in natural_loop.warm_blocks(f) {
        (set, aliased) = (set | summaries[block].stored, aliased | summaries[block].clobbered);
        aliased = f.blocks[block].insts.iter().fold(aliased, |all, &it| all | aliases.reads(f, it));
    }
    set - aliased
}

/// The slots that an iteration has stored to on every path to an exit. Empty if an error handler
/// reads variables, since storing a temporary is cheaper than keeping it live until the last check.
fn find_slots_stored_before_exits(
    f: &Function,
    cfg: &Cfg,
    natural_loop: &Loop,
    summaries: &BlockSummaries,
    exit_edges: &[ExitEdge],
) -> SlotSet {
    let mut set = FxHashMap::default();
    let common = |set: &FxHashMap<Block, SlotSet>, all, block| {
        all & set.get(&block).copied().unwrap_or_default()
    };
    for &block in natural_loop.blocks.iter().filter(|_| f.handler_effects == Effects::default()) {
        let before =
            cfg.predecessors(block).iter().fold(SlotSet::ALL, |all, &it| common(&set, all, it));
        set.insert(block, before | summaries[block].stored);
    }
    exit_edges.iter().fold(SlotSet::ALL, |all, &(from, _)| common(&set, all, from))
}

/// The slots stored by latches that contain nothing but stores.
fn find_slots_stored_in_latches(f: &Function, cfg: &Cfg, natural_loop: &Loop) -> SlotSet {
    let latches = cfg
        .predecessors(natural_loop.header)
        .iter()
        .filter(|&&it| cfg.is_in_loop(natural_loop, it));
    let only_stores = |&latch: &Block| {
        let data = Some(&f.blocks[latch])
            .filter(|it| it.terminator.kind == TerminatorKind::Jump && !it.is_cold)?;
        data.insts.iter().try_fold(SlotSet::default(), |all, &value| match f.op(value) {
            Op::StoreSlot(slot) => Some(all | SlotSet::singleton(slot)),
            _ => None,
        })
    };
    latches.filter_map(only_stores).fold(SlotSet::default(), |all, it| all | it)
}
