//! Mem2reg: promotes slots to SSA values.
//!
//! A load is removed where the slot's value is available on every path, and then dead stores are
//! removed. Phis are placed by Cytron's algorithm, pruned by liveness, on bit sets of all slots at
//! once. A slot is loaded lazily after the entry or a call, except in a preheader and on a cold
//! path. The cost is that of three bit-vector dataflow problems.

use cranelift_entity::SecondaryMap;

use super::dse;
use crate::mir::{Block, Cfg, Function, LoopInfo, Op, OptLevel, Slot, Value};
use crate::opt::analysis::liveness::{self, BlockSummaries, BlockSummary};
use crate::opt::analysis::slot_set::{Liveness, SlotAliases, SlotSet, Transfer};
use crate::opt::util::cfg_edit;
use crate::opt::util::replacements::replace_uses;
use crate::opt::util::scoped_map::ScopedMap;

/// The maximum number of slots that are reloaded after a cold call.
const MAX_RELOADS: usize = 8;

struct Promoter<'f> {
    f: &'f mut Function,
    cfg: Cfg,
    aliases: SlotAliases,
    /// The slots whose values each block does not inherit from its predecessors.
    dropped: SecondaryMap<Block, SlotSet>,
}

pub fn promote_slots(f: &mut Function) {
    let (cfg, mut aliases) = (cfg_edit::insert_preheaders(f), SlotAliases::default());
    let mut summaries = liveness::summarize_blocks(f, &cfg, &mut aliases);
    let dropped = find_dropped_slots(f, &cfg, &summaries);
    let live = liveness::compute_liveness(f, &cfg, &summaries, |block| Transfer {
        upward_exposed: summaries[block].upward_exposed,
        killed: summaries[block].stored | dropped[block],
    });
    let mut promoter = Promoter { f, cfg, aliases, dropped };
    promoter.load_in_preheaders(&mut summaries, &live);
    promoter.reload_in_cold_blocks(&mut summaries, &live);
    let available = promoter.compute_availability(&summaries);
    let phis = promoter.place_phis(&summaries, &available, &live);
    promoter.rename_slots(&available, &phis);
    dse::eliminate_dead_stores_with(promoter.f, &promoter.cfg, &mut promoter.aliases);
}

/// After RESUME NEXT, a variable whose assignment failed keeps its old value. That is loaded on the
/// cold path, so that it is not live in a register.
fn find_dropped_slots(
    f: &Function,
    cfg: &Cfg,
    summaries: &BlockSummaries,
) -> SecondaryMap<Block, SlotSet> {
    let mut dropped = SecondaryMap::new();
    if f.opt_level == OptLevel::Full && f.has_resumable_raise() {
        let live = liveness::compute_warm_liveness(f, cfg, summaries);
        for &block in cfg.order.iter().filter(|&&it| f.blocks[it].is_cold) {
            if let Some(&from) = cfg.predecessors(block).iter().find(|&&it| !f.blocks[it].is_cold) {
                dropped[block] =
                    SlotSet::ALL - live.live_out(f, from) - summaries[block].upward_exposed;
            }
        }
    }
    dropped
}

impl Promoter<'_> {
    fn append_loads(&mut self, block: Block, slots: SlotSet, summary: &mut BlockSummary) {
        for slot in slots.iter() {
            self.f.append(block, Op::LoadSlot(slot), self.f.slot_access(slot).width.ty(), &[]);
        }
        summary.upward_exposed =
            summary.upward_exposed | (slots - summary.stored - summary.clobbered);
        summary.generated = summary.generated | slots;
    }

    fn load_in_preheaders(&mut self, summaries: &mut BlockSummaries, live: &Liveness) {
        let loops = self.cfg.find_loops(self.f);
        let loop_info = LoopInfo::new(&loops);
        for natural_loop in &loops {
            let (mut required, mut clobbered_slots) = (SlotSet::default(), SlotSet::default());
            for block in natural_loop.warm_blocks(self.f) {
                clobbered_slots =
                    clobbered_slots | (summaries[block].clobbered - summaries[block].generated);
                if loop_info.innermost(block) == Some(natural_loop.header) {
                    required = required | summaries[block].upward_exposed;
                }
            }
            if let Some(preheader) = self.cfg.find_preheader(self.f, natural_loop) {
                self.append_loads(
                    preheader,
                    (required - clobbered_slots) & live.live_in(natural_loop.header),
                    &mut summaries[preheader],
                );
            }
        }
    }

    fn reload_in_cold_blocks(&mut self, summaries: &mut BlockSummaries, live: &Liveness) {
        for block in self.cfg.order.clone() {
            if self.f.blocks[block].is_cold {
                let it = &mut summaries[block];
                let required = live.live_out(self.f, block) - it.generated;
                let clobbered_slots =
                    Some(it.clobbered & required).filter(|it| it.iter().nth(MAX_RELOADS).is_none());
                let dropped = (self.dropped[block] - it.clobbered) & required;
                it.clobbered = it.clobbered | self.dropped[block];
                self.append_loads(block, clobbered_slots.unwrap_or_default() | dropped, it);
            }
        }
    }

    /// The slots whose values are available at the start of each block.
    fn compute_availability(&self, summaries: &BlockSummaries) -> SecondaryMap<Block, SlotSet> {
        let mut before = self.f.new_block_map(SlotSet::ALL);
        before[Function::ENTRY] = SlotSet::default();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.cfg.order[1..] {
                let after = |&from: &Block| {
                    (before[from] - summaries[from].clobbered) | summaries[from].generated
                };
                let common =
                    self.cfg.predecessors(block).iter().map(after).fold(SlotSet::ALL, |a, b| a & b);
                changed |= std::mem::replace(&mut before[block], common) != common;
            }
        }
        before
    }

    /// The slots for which each block needs a phi.
    fn place_phis(
        &self,
        summaries: &BlockSummaries,
        available: &SecondaryMap<Block, SlotSet>,
        live: &Liveness,
    ) -> SecondaryMap<Block, SlotSet> {
        let frontiers = self.cfg.compute_dominance_frontiers();
        let pairs =
            frontiers.iter().flat_map(|(block, joins)| joins.iter().map(move |&it| (block, it)));
        let frontiers = Vec::from_iter(pairs);
        let (mut phis, mut changed) = (self.f.new_block_map(SlotSet::default()), true);
        while std::mem::take(&mut changed) {
            for &(block, join) in &frontiers {
                let BlockSummary { stored: set, clobbered, generated, .. } = summaries[block];
                let defined = set | (generated - (available[block] - clobbered)) | phis[block];
                let required = phis[join] | (defined & available[join] & live.live_in(join));
                changed |= std::mem::replace(&mut phis[join], required) != required;
            }
        }
        phis
    }

    fn rename_slots(
        &mut self,
        available: &SecondaryMap<Block, SlotSet>,
        phis: &SecondaryMap<Block, SlotSet>,
    ) {
        let f = &mut *self.f;
        let mut current = ScopedMap::<Slot, Option<Value>>::new(SecondaryMap::new());
        let mut replacements = f.new_value_map(None);
        for &block in &self.cfg.order {
            current.enter_block(&self.cfg, block);
            for slot in phis[block].iter() {
                current.set(slot, Some(f.add_parameter(block, f.slot_access(slot).width.ty())));
            }
            let (mut in_registers, mut insts) = (
                available[block] - self.dropped[block],
                std::mem::take(&mut f.blocks[block].insts),
            );
            insts.retain(|&value| {
                in_registers = in_registers - self.aliases.writes(f, value);
                let (slot, slot_value) = match f.op(value) {
                    Op::LoadSlot(slot)
                        if in_registers.contains(slot) && current[slot].is_some() =>
                    {
                        replacements[value] = current[slot];
                        return false;
                    }
                    Op::LoadSlot(slot) => (slot, value),
                    Op::StoreSlot(slot) => (slot, f.values[value].args[0]),
                    _ => return true,
                };
                current.set(slot, Some(slot_value));
                in_registers = in_registers | SlotSet::singleton(slot);
                true
            });
            f.blocks[block].insts = insts;
            for edge in &mut f.blocks[block].terminator.edges {
                edge.args.extend(
                    phis[edge.to].iter().map(|slot| current[slot].expect("it is available")),
                );
            }
        }
        replace_uses(f, &self.cfg.order, &replacements);
    }
}
