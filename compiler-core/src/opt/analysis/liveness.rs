//! Per-block gen and kill sets of slots, and the liveness of slot values in registers.
//!
//! Summaries take one linear pass, and liveness is a backward bit-vector dataflow problem.

use cranelift_entity::SecondaryMap;

use super::slot_set::{Liveness, SlotAliases, SlotSet, Transfer};
use crate::mir::{Block, Cfg, Function, Op, Slot, Value};

/// What a block does to the slots.
#[derive(Clone, Copy, Default)]
pub struct BlockSummary {
    /// Read before anything in the block sets or clobbers them.
    pub upward_exposed: SlotSet,
    pub stored: SlotSet,
    pub clobbered: SlotSet,
    /// Available at its end, whatever was available at its start.
    pub generated: SlotSet,
}

pub type BlockSummaries = SecondaryMap<Block, BlockSummary>;

pub fn summarize_blocks(f: &Function, cfg: &Cfg, aliases: &mut SlotAliases) -> BlockSummaries {
    let mut summaries = f.new_block_map(BlockSummary::default());
    for &block in &cfg.order {
        let it = &mut summaries[block];
        let insts = &f.blocks[block].insts;
        for (index, &value) in insts.iter().enumerate() {
            let clobbered = aliases.writes(f, value);
            (it.clobbered, it.generated) = (it.clobbered | clobbered, it.generated - clobbered);
            match f.op(value) {
                Op::LoadSlot(slot) => {
                    it.upward_exposed =
                        it.upward_exposed | (SlotSet::singleton(slot) - it.stored - it.clobbered);
                    it.generated = it.generated | SlotSet::singleton(slot);
                }
                Op::StoreSlot(slot) if !is_redundant_store(f, slot, &insts[..=index]) => {
                    (it.stored, it.generated) = (
                        it.stored | SlotSet::singleton(slot),
                        it.generated | SlotSet::singleton(slot),
                    )
                }
                _ => {}
            }
        }
    }
    summaries
}

/// Whether `insts` ends by storing to `slot` the value just loaded from it.
fn is_redundant_store(f: &Function, slot: Slot, insts: &[Value]) -> bool {
    matches!(*insts, [.., get, set] if f.op(get) == Op::LoadSlot(slot) && f.values[set].args[0] == get)
}

/// Where slot values are live in registers. `in_cold` returns the transfer function of a cold
/// block.
pub fn compute_liveness(
    f: &Function,
    cfg: &Cfg,
    summaries: &BlockSummaries,
    in_cold: impl Fn(Block) -> Transfer,
) -> Liveness {
    let mut transfers = f.new_block_map(Transfer::default());
    for &block in &cfg.order {
        let BlockSummary { upward_exposed, stored: set, clobbered, .. } = summaries[block];
        transfers[block] = match f.blocks[block].is_cold {
            true => in_cold(block),
            false => Transfer { upward_exposed, killed: set | clobbered },
        };
    }
    Liveness::new(f, cfg, &transfers)
}

/// Liveness on the assumption that no cold block is entered.
pub fn compute_warm_liveness(f: &Function, cfg: &Cfg, summaries: &BlockSummaries) -> Liveness {
    compute_liveness(f, cfg, summaries, |_| Transfer {
        upward_exposed: SlotSet::default(),
        killed: SlotSet::ALL,
    })
}
