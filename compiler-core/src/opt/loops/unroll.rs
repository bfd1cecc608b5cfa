//! Full unrolling of innermost loops with a small constant trip count.
//!
//! All iterations but the last are peeled, and the loop itself remains for the last, so the result
//! is correct whatever the real trip count. VRP then removes the back edge. Growth is bounded per
//! loop and per function.

use crate::mir::Function;
use crate::opt::analysis::induction::InductionLoop;
use crate::opt::scalar::safepoints;
use crate::opt::util::cfg_edit;
use crate::opt::util::clone_blocks::BlockCloner;

const MAX_TRIP_COUNT: i64 = 16;
/// The maximum number of warm instructions in all iterations together.
const MAX_UNROLLED_SIZE: usize = 320;
/// The maximum number of instructions in all unrolled loops of a function.
const GROWTH_BUDGET: usize = 1200;

pub fn unroll_loops(f: &mut Function) -> bool {
    let cfg = cfg_edit::insert_preheaders(f);
    let (def_blocks, mut cloner, mut budget) =
        (cfg.compute_def_blocks(f), BlockCloner::default(), GROWTH_BUDGET);
    for natural_loop in
        cfg.find_innermost_loops(f).iter().filter(|it| !it.makes_calls(f)).collect::<Vec<_>>()
    {
        let Some(induction) = InductionLoop::new(f, &cfg, &def_blocks, natural_loop) else {
            continue;
        };
        let Some(trip_count) = compute_trip_count(f, &induction) else { continue };
        let growth = natural_loop.insts(f).count() * trip_count;
        if natural_loop.warm_inst_count(f) * trip_count <= MAX_UNROLLED_SIZE && growth <= budget {
            budget -= growth;
            safepoints::remove_loop_safepoints(f, natural_loop);
            peel_iterations(f, &induction, trip_count - 1, &mut cloner);
        }
    }
    cloner.finish(f)
}

fn compute_trip_count(f: &Function, induction: &InductionLoop) -> Option<usize> {
    let (counter, step) = induction.find_constant_step_variable(f)?;
    let [(start, first), (end, last)] =
        [counter.initial, counter.limit].map(|it| match f.as_int(it) {
            Some(constant) => (None, constant),
            None => (Some(f.split_offset(it).0), f.split_offset(it).1),
        });
    let distance =
        last.checked_add(counter.limit_offset)?.checked_sub(first).filter(|_| start == end)?;
    let trip_count = distance.checked_div(step)?.checked_add(1)?;
    (2..=MAX_TRIP_COUNT).contains(&trip_count).then_some(trip_count as usize)
}

fn peel_iterations(
    f: &mut Function,
    induction: &InductionLoop,
    trip_count: usize,
    cloner: &mut BlockCloner,
) {
    let (header, blocks) = (induction.natural_loop.header, induction.collect_blocks_to_clone(f));
    let mut next = header;
    for _ in 0..trip_count {
        let block_map = cloner.clone_blocks(f, &blocks);
        block_map
            .values()
            .for_each(|&clone| f.blocks[clone].terminator.redirect(block_map[&header], next));
        next = block_map[&header];
    }
    f.blocks[induction.preheader].terminator.redirect(header, next);
}
