//! Jump threading: an edge that passes a constant to a small block whose branch depends on it, as
//! when an inlined function returns true or false, gets its own clone of that block.
//!
//! Value numbering then folds the clone's branch. Loop headers and latches are excluded, so loops
//! stay reducible. One linear pass.

use rustc_hash::FxHashMap;

use crate::mir::{Block, Cfg, Function, Op, TerminatorKind, Value};
use crate::opt::util::clone_blocks::BlockCloner;

/// The maximum number of instructions in a cloned block.
const MAX_BLOCK_SIZE: usize = 5;

pub fn thread_jumps(f: &mut Function) -> bool {
    let (cfg, mut cloner) = (Cfg::new(f), BlockCloner::default());
    // Earlier blocks are processed last, so that their clones inherit the threaded edges.
    for &join in cfg.order.iter().rev() {
        let Some(position) = find_condition_parameter(f, &cfg, join) else { continue };
        let mut block_map = FxHashMap::<Value, Block>::default();
        for &from in cfg.predecessors(join) {
            for index in 0..f.blocks[from].terminator.edges.len() {
                let edge = &f.blocks[from].terminator.edges[index];
                if edge.to == join && f.is_constant(edge.args[position]) {
                    let clone = block_map.entry(edge.args[position]);
                    let clone = *clone.or_insert_with(|| cloner.clone_blocks(f, &[join])[&join]);
                    f.blocks[from].terminator.edges[index].to = clone;
                }
            }
        }
    }
    cloner.finish(f)
}

/// The index of the phi that the branch of `join` depends on, if `join` is small and neither a loop
/// header nor a latch.
fn find_condition_parameter(f: &Function, cfg: &Cfg, join: Block) -> Option<usize> {
    let data = &f.blocks[join];
    let is_inside_iteration =
        cfg.predecessors(join).iter().all(|&it| !cfg.is_retreating_edge(it, join))
            && data.terminator.targets().all(|to| !cfg.is_retreating_edge(join, to));
    let is_conditional =
        data.terminator.kind == TerminatorKind::Branch && f.likely_edge(join).is_none();
    if !is_conditional || !is_inside_iteration || data.is_cold || data.insts.len() > MAX_BLOCK_SIZE
    {
        return None;
    }
    let mut value = data.terminator.args[0];
    while f.op(value) != Op::Parameter {
        let mut operands = f.values[value].args.iter().filter(|&&it| !f.is_constant(it));
        let (&operand, None) = (operands.next()?, operands.next()) else { return None };
        value = f.op(value).is_pure().then_some(operand)?;
    }
    data.parameters.iter().position(|&it| it == value)
}
