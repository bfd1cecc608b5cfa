//! Cold path splitting: keeps a loop's cold calls from rejoining its body.
//!
//! RESUME, an event trap and string growth all rejoin the loop in mid-iteration, with any variable
//! changed. After this pass they finish the iteration in a cold clone and re-enter through the
//! preheader, so later passes see them as exits. Each innermost loop of bounded size is cloned at
//! most once.

use super::loop_versioning::MAX_CLONED_LOOP_SIZE;
use crate::mir::{Block, Function, Op};
use crate::opt::analysis::induction::InductionLoop;
use crate::opt::util::cfg_edit;
use crate::opt::util::clone_blocks::BlockCloner;

pub fn split_cold_paths(f: &mut Function) -> bool {
    let cfg = cfg_edit::insert_preheaders(f);
    let (def_blocks, mut cloner) = (cfg.compute_def_blocks(f), BlockCloner::default());
    for natural_loop in cfg.find_innermost_loops(f) {
        let cold_calls =
            Vec::from_iter(natural_loop.blocks.iter().copied().filter(|&it| has_cold_call(f, it)));
        let is_worthwhile = !cold_calls.is_empty()
            && !natural_loop.makes_calls(f)
            && natural_loop.warm_inst_count(f) <= MAX_CLONED_LOOP_SIZE;
        if let Some(induction) =
            InductionLoop::new(f, &cfg, &def_blocks, &natural_loop).filter(|_| is_worthwhile)
        {
            redirect_to_cold_clone(f, &induction, &cold_calls, &mut cloner);
        }
    }
    cloner.finish(f)
}

fn has_cold_call(f: &Function, block: Block) -> bool {
    let calls = |&value| matches!(f.op(value), Op::Call(_) | Op::Raise { .. });
    f.blocks[block].is_cold && f.blocks[block].insts.iter().any(calls)
}

fn redirect_to_cold_clone(
    f: &mut Function,
    induction: &InductionLoop,
    cold_calls: &[Block],
    cloner: &mut BlockCloner,
) {
    let header = induction.natural_loop.header;
    let (block_map, entry) = (
        cloner.clone_blocks(f, &induction.collect_blocks_to_clone(f)),
        cfg_edit::add_forwarding_block(f, header),
    );
    f.blocks[induction.preheader].terminator.redirect(header, entry);
    for &clone in block_map.values() {
        f.blocks[clone].is_cold = true;
        f.blocks[clone].terminator.redirect(block_map[&header], entry);
    }
    for &cold_call in cold_calls {
        for &from in induction.cfg.predecessors(cold_call) {
            f.blocks[from].terminator.redirect(cold_call, block_map[&cold_call]);
        }
    }
}
