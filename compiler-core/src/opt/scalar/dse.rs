//! Dead store elimination for slots, by backward liveness of their memory.
//!
//! A slot outside the frame is live at a return, and a call or an error handler reads every slot in
//! its alias set. The cost is one bit-vector dataflow problem.

use cranelift_entity::EntityRef;

use crate::mir::{Block, Cfg, Constant, Function, Op, TerminatorKind, Value};
use crate::opt::analysis::slot_set::{Liveness, MAX_TRACKED_SLOTS, SlotAliases, SlotSet, Transfer};

pub fn eliminate_dead_stores(f: &mut Function) {
    eliminate_dead_stores_with(f, &Cfg::new(f), &mut SlotAliases::default());
}

pub fn eliminate_dead_stores_with(f: &mut Function, cfg: &Cfg, aliases: &mut SlotAliases) {
    let live_at_return =
        SlotSet::matching(f, |slot| f.op(f.slots[slot].base) != Op::Constant(Constant::Frame));
    let at_exit = |f: &Function, block: Block| match f.blocks[block].terminator.kind {
        TerminatorKind::Return => live_at_return,
        _ => SlotSet::default(),
    };
    let mut transfer = |f: &Function, value: Value| match f.op(value) {
        Op::StoreSlot(slot) => {
            Transfer { upward_exposed: SlotSet::default(), killed: SlotSet::singleton(slot) }
        }
        Op::LoadSlot(slot) => Transfer {
            upward_exposed: SlotSet::singleton(slot) | aliases.reads(f, value),
            killed: SlotSet::default(),
        },
        _ => Transfer { upward_exposed: aliases.reads(f, value), killed: SlotSet::default() },
    };

    let mut transfers = f.new_block_map(Transfer::default());
    for &block in &cfg.order {
        let mut block_transfer =
            Transfer { upward_exposed: at_exit(f, block), killed: SlotSet::default() };
        for Transfer { upward_exposed, killed } in
            f.blocks[block].insts.iter().rev().map(|&it| transfer(f, it))
        {
            block_transfer = Transfer {
                upward_exposed: (block_transfer.upward_exposed - killed) | upward_exposed,
                killed: block_transfer.killed | killed,
            };
        }
        transfers[block] = block_transfer;
    }
    let liveness = Liveness::new(f, cfg, &transfers);
    for &block in &cfg.order {
        let mut live = liveness.live_out(f, block) | at_exit(f, block);
        let mut insts = std::mem::take(&mut f.blocks[block].insts);
        insts.reverse();
        insts.retain(|&value| {
            let is_dead = matches!(f.op(value), Op::StoreSlot(slot) if slot.index() < MAX_TRACKED_SLOTS && !live.contains(slot));
            let Transfer { upward_exposed, killed } = transfer(f, value);
            live = (live - killed) | upward_exposed;
            !is_dead
        });
        insts.reverse();
        f.blocks[block].insts = insts;
    }
}
