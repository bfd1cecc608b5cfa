//! The pass pipeline: which passes run, in what order, and at which optimization levels.
//!
//! The order is fixed and there is no iteration to a fixpoint, so compile time is a constant
//! number of passes per function. Debug builds run the verifier after each pass that reports a
//! change. Every pass has a snapshot test in `pipeline/tests.rs`.

#[cfg(test)]
mod tests;

use super::loops::{
    cold_path_splitting, live_range_splitting, loop_load_elimination, loop_versioning,
    store_sinking, strength_reduction, tail_duplication, unroll, vectorize,
};
use super::scalar::{
    check_merging, code_motion, dce, div_rem_pairs, dse, gvn, if_conversion, jump_threading,
    mem2reg, safepoints, simplify_cfg, switch_conversion,
};
use crate::mir::OptLevel::{self, Full, Quick};
use crate::mir::{Cfg, Function, verify};

enum Pass {
    Run(&'static str, fn(&mut Function)),
    /// A pass, and the passes that run after it if it returns true.
    RunThen(&'static str, fn(&mut Function) -> bool, &'static [Pass]),
    /// Passes for the functions that satisfy a predicate.
    When(fn(&Function) -> bool, &'static [Pass]),
    /// Passes for the functions at these optimization levels.
    AtLevels(&'static [OptLevel], &'static [Pass]),
}

use Pass::{AtLevels, Run, RunThen, When};

const CLEANUP: Pass = Run("cleanup", clean_up);
const MEM2REG: Pass = Run("mem2reg", mem2reg::promote_slots);
const GVN: Pass = Run("gvn", gvn::number_values);
const VRP: Pass = RunThen("vrp", gvn::propagate_value_ranges, &[]);
const UNROLL_OUTER: Pass = RunThen("unroll", unroll::unroll_loops, &[CLEANUP, VRP, CLEANUP]);

/// SSA construction, which is all that interprocedural range propagation needs.
const LICM: Pass = Run("licm", |f| _ = code_motion::hoist_loop_invariants(f));

const EARLY_PASSES: &[Pass] = &[
    CLEANUP,
    AtLevels(&[Full], &[Run("store_sinking", store_sinking::sink_stores)]),
    MEM2REG,
    // Ranges are tighter after value numbering and idiom recognition. A function at the lowest
    // level gets here only so that the ranges of its stores are known to the others.
    AtLevels(&[Quick, Full], &[GVN, CLEANUP]),
];

/// These restructure loops in order to remove checks from them.
const LOOP_PASSES: &[Pass] = &[
    // Removing the RESUME edges of dead checks lets more stores dominate their loads.
    When(Function::has_resumable_raise, &[MEM2REG, GVN, CLEANUP]),
    RunThen("jump_threading", jump_threading::thread_jumps, &[CLEANUP, GVN, CLEANUP]),
    RunThen("unroll", unroll::unroll_loops, &[CLEANUP, VRP, CLEANUP, UNROLL_OUTER]),
    RunThen("safepoint_elimination", safepoints::remove_redundant_safepoints, &[CLEANUP]),
    RunThen("cold_path_splitting", cold_path_splitting::split_cold_paths, &[CLEANUP, VRP, CLEANUP]),
    // Versioning can remove the checks of a `_MEM` access once its lookup is outside the loop.
    When(code_motion::reads_block_table, &[LICM, CLEANUP]),
    RunThen("loop_versioning", loop_versioning::version_loops, &[CLEANUP, VRP, CLEANUP]),
    Run("dse", dse::eliminate_dead_stores),
    CLEANUP,
];

/// These work on the straight-line code that is left.
const STRAIGHT_LINE_PASSES: &[Pass] = &[
    RunThen("if_conversion", if_conversion::convert_branches, &[CLEANUP, MEM2REG, GVN, CLEANUP]),
    LICM,
    RunThen("vectorize", vectorize::vectorize_loops, &[CLEANUP]),
    Run("loop_load_elimination", loop_load_elimination::eliminate_loop_loads),
    Run("div_rem_pairs", div_rem_pairs::pair_divisions),
    RunThen("check_merging", check_merging::merge_checks, &[CLEANUP]),
];

/// These prepare loops for register allocation and block layout.
const PRE_REGALLOC_PASSES: &[Pass] = &[
    RunThen("strength_reduction", strength_reduction::reduce_strength, &[CLEANUP]),
    Run("increment_sinking", code_motion::sink_increments),
    Run("exit_value_rewriting", live_range_splitting::rewrite_exit_values),
    Run("live_range_splitting", live_range_splitting::split_live_ranges),
    Run("tail_duplication", tail_duplication::duplicate_latches),
];

const LATE_PASSES: &[Pass] = &[
    RunThen(
        "vrp",
        gvn::propagate_value_ranges,
        &[AtLevels(&[Full], &[CLEANUP, GVN, CLEANUP, VRP])],
    ),
    CLEANUP,
    AtLevels(&[Full], LOOP_PASSES),
    RunThen("switch_conversion", switch_conversion::convert_to_switches, &[CLEANUP]),
    AtLevels(&[Full], STRAIGHT_LINE_PASSES),
    Run("code_motion", code_motion::hoist_and_sink),
    AtLevels(&[Full], PRE_REGALLOC_PASSES),
];

/// Dead code elimination and CFG simplification, which share one CFG.
fn clean_up(function: &mut Function) {
    let cfg = Cfg::new(function);
    simplify_cfg::propagate_coldness(function, &cfg);
    dce::remove_trivial_phis(function, &cfg.order);
    dce::eliminate_dead_code(function, &cfg.order);
    simplify_cfg::bypass_empty_blocks(function, &cfg.order);
    simplify_cfg::merge_blocks(function);
}

/// `observe` is called after each pass, with its name.
fn run_passes(
    passes: &[Pass],
    function: &mut Function,
    observe: &mut impl FnMut(&'static str, &Function),
) {
    let assert_valid = |name, function: &Function| {
        debug_assert_eq!(verify(function), Ok(()), "after {name}:\n{function}");
    };
    for pass in passes {
        function.current_site = None;
        match *pass {
            Run(name, run) => {
                run(function);
                assert_valid(name, function);
                observe(name, function);
            }
            RunThen(name, run, followers) => {
                let has_changed = run(function);
                observe(name, function);
                if has_changed {
                    assert_valid(name, function);
                    run_passes(followers, function, observe);
                }
            }
            When(predicate, passes) if predicate(function) => run_passes(passes, function, observe),
            AtLevels(levels, passes) if levels.contains(&function.opt_level) => {
                run_passes(passes, function, observe);
            }
            When(..) | AtLevels(..) => {}
        }
    }
}

/// Promotes the variables of `function` to SSA values, unless that has been done.
pub fn run_early_passes(function: &mut Function) {
    if !std::mem::replace(&mut function.is_promoted, true) {
        run_passes(EARLY_PASSES, function, &mut |_, _| {});
    }
}

/// Runs every pass that the optimization level of `function` calls for.
pub fn optimize(function: &mut Function) {
    debug_assert_eq!(verify(function), Ok(()), "before optimising:\n{function}");
    if function.opt_level > Quick {
        run_early_passes(function);
        run_passes(LATE_PASSES, function, &mut |_, _| {});
    }
}
