//! Live range splitting at the boundaries of innermost loops, and exit value rewriting.
//!
//! The register allocator weighs a value over its whole live range, so one that is also live across
//! other loops and calls can be spilled inside this loop. A copy is live only here. Both passes
//! visit each loop and the blocks that its exits dominate.

use rustc_hash::FxHashMap;

use crate::mir::{Binary, Block, BlockData, Cfg, Function, Op, Ty, Unary, Value};
use crate::opt::analysis::induction::InductionLoop;
use crate::opt::util::cfg_edit;

pub fn split_live_ranges(f: &mut Function) {
    let cfg = cfg_edit::insert_preheaders(f);
    let (def_blocks, loops) = (cfg.compute_def_blocks(f), cfg.find_innermost_loops(f));
    let has_register_pressure =
        loops.len() > 2 || cfg.order.iter().any(|&block| f.makes_calls(block));
    for natural_loop in loops.iter().filter(|_| has_register_pressure) {
        if let Some(induction) = InductionLoop::new(f, &cfg, &def_blocks, natural_loop)
            .filter(|_| !natural_loop.makes_calls(f))
        {
            copy_inputs(f, &induction);
            copy_results(f, &induction);
        }
    }
}

/// Exit value rewriting: where a counter's old value is used after the loop, recomputes it from the
/// incremented one. The counter can then be incremented in place.
pub fn rewrite_exit_values(f: &mut Function) {
    let cfg = Cfg::new(f);
    let def_blocks = cfg.compute_def_blocks(f);
    for natural_loop in cfg.find_innermost_loops(f) {
        let Some(induction) = InductionLoop::new(f, &cfg, &def_blocks, &natural_loop) else {
            continue;
        };
        let steps = Vec::from_iter(
            induction.add_recurrences(f).filter(|it| induction.is_defined_outside(it.step)),
        );
        substitute_after_exits(
            f,
            &induction,
            |_| true,
            |f, from, exit_block, value| {
                let sum = steps.iter().find(|it| it.parameter == value)?;
                cfg.dominates(induction.def_block(sum.next)?, from).then(|| {
                    f.append(
                        exit_block,
                        Op::Binary(Binary::Subtract),
                        Ty::Int,
                        &[sum.next, sum.step],
                    )
                })
            },
        );
    }
}

fn emit_copy(f: &mut Function, block: Block, value: Value) -> Option<Value> {
    let needs_register =
        f.ty(value) == Ty::Int && !matches!(f.op(value), Op::Test(_) | Op::Constant(_));
    needs_register.then(|| f.append(block, Op::Unary(Unary::Copy), Ty::Int, &[value]))
}

/// Replaces each use in `blocks` by the value, if any, that `emit` appends to `def_block` for it.
fn substitute_uses(
    f: &mut Function,
    blocks: &[Block],
    def_block: Block,
    emit: impl Fn(&mut Function, Value) -> Option<Value>,
) {
    let mut emitted = FxHashMap::default();
    let mut replace = |f: &mut Function, used: &mut Value| {
        if let Some(other) = emitted.get(used).copied().or_else(|| emit(f, *used)) {
            emitted.insert(std::mem::replace(used, other), other);
        }
    };
    for &block in blocks {
        for value in if block == def_block { Vec::new() } else { f.blocks[block].insts.clone() } {
            let mut args = f.values[value].args.clone();
            args.iter_mut().for_each(|arg| replace(f, arg));
            f.values[value].args = args;
        }
        let mut terminator = f.blocks[block].terminator.clone();
        terminator.uses_mut().for_each(|used| replace(f, used));
        f.blocks[block].terminator = terminator;
    }
}

fn copy_inputs(f: &mut Function, induction: &InductionLoop) {
    let preheader = induction.preheader;
    let copy = |f: &mut Function, value| {
        let def_block =
            induction.def_block(value).filter(|_| induction.is_defined_outside(value))?;
        (def_block != preheader).then(|| emit_copy(f, preheader, value))?
    };
    substitute_uses(f, &[preheader], preheader, copy);
    substitute_uses(f, &induction.natural_loop.blocks, preheader, copy);
}

fn copy_results(f: &mut Function, induction: &InductionLoop) {
    substitute_after_exits(
        f,
        induction,
        |to| !to.is_cold,
        |f, _, exit_block, value| {
            (!induction.is_defined_outside(value)).then(|| emit_copy(f, exit_block, value))?
        },
    );
}

/// Substitutes uses after each exit edge whose target `is_selected`. `emit` receives the exiting
/// block, and a new block on the edge.
fn substitute_after_exits(
    f: &mut Function,
    induction: &InductionLoop,
    is_selected: fn(&BlockData) -> bool,
    emit: impl Fn(&mut Function, Block, Block, Value) -> Option<Value>,
) {
    let cfg = induction.cfg;
    for &from in &induction.natural_loop.blocks {
        for index in 0..f.blocks[from].terminator.edges.len() {
            let edge = f.blocks[from].terminator.edges[index].clone();
            if cfg.is_in_loop(induction.natural_loop, edge.to) || !is_selected(&f.blocks[edge.to]) {
                continue;
            }
            let is_sole_edge = cfg.predecessors(edge.to).len() == 1;
            let later = if is_sole_edge { cfg.dominated(edge.to) } else { &[] };
            let exit_block = cfg_edit::split_edge(f, edge);
            let blocks = [&[exit_block], later].concat();
            substitute_uses(f, &blocks, exit_block, |f, value| emit(f, from, exit_block, value));
            if !f.blocks[exit_block].insts.is_empty() {
                f.blocks[from].terminator.edges[index] = exit_block.into();
            }
        }
    }
}
