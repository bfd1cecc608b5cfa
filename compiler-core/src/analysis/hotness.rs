//! Static call counts and hotness, which drive inlining and the choice of optimization level.
//!
//! A function is hot if it is called from a loop, from hot code, or recursively. Hotness propagates
//! along the call graph in linear time.

use std::cmp::Reverse;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::dataflow::{find_reachable_from_cycles, propagate};
use super::gosub_routines::Routines;
use super::linear_cfg::LinearCfg;
use super::mod_ref::get_callee;
use super::regions::Regions;
use crate::hir::{ProcId, Program};
use crate::mir::FunctionId;

#[derive(Clone, Copy, Default)]
pub struct Callers {
    pub count: usize,
    /// One of them is in a loop, or in code that is itself called from one.
    pub is_hot: bool,
    pub is_recursive: bool,
}

/// The code that is in a loop, or is called from one.
#[derive(Clone, Copy)]
pub struct HotCode {
    pub cost: usize,
    /// It has long loops inside one another, directly or through a call, or recursion.
    pub is_intensive: bool,
}

pub fn analyze_callers(
    program: &Program,
    cfg: &LinearCfg,
    routines: &Routines,
    regions: &Regions,
) -> (FxHashMap<FunctionId, Callers>, HotCode) {
    let mut callers = FxHashMap::<FunctionId, Callers>::default();
    let mut is_hot: Vec<_> = cfg.nodes.iter().map(|node| node.loop_depth > 0).collect();
    for region in regions.list.iter().filter(|region| region.has_stacked_routine) {
        region.spans.iter().for_each(|span| is_hot[span.clone()].fill(true));
    }
    let record_gosubs =
        |node_index: usize, count: usize, is_hot: bool, callers: &mut FxHashMap<_, Callers>| {
            for start in cfg.gosub_targets(node_index) {
                let callers = callers.entry(FunctionId::Routine(start)).or_default();
                (callers.count, callers.is_hot) = (callers.count + count, callers.is_hot || is_hot);
            }
        };
    (0..cfg.nodes.len())
        .for_each(|node_index| record_gosubs(node_index, 1, is_hot[node_index], &mut callers));
    let mut is_intensive = cfg.nodes.iter().any(|node| node.is_intensive);
    let mut outermost_first = Vec::from_iter(routines);
    outermost_first.sort_unstable_by_key(|(_, routine)| Reverse(routine.rank));
    for (&start, routine) in outermost_first {
        if callers[&FunctionId::Routine(start)].is_hot {
            for &node_index in &routine.nodes {
                is_hot[node_index] = true;
                is_intensive |= cfg.nodes[node_index].is_repeated;
                record_gosubs(node_index, 0, true, &mut callers);
            }
        }
    }

    let (mut hot, mut edges) = (vec![false; program.procedures.len()], Vec::new());
    for (node, &is_hot) in cfg.nodes.iter().zip(&is_hot) {
        for id in node.calls.iter().filter_map(|call| get_callee(call)) {
            let callers = callers.entry(FunctionId::Procedure(id)).or_default();
            callers.count += 1;
            callers.is_recursive |= node.procedure == Some(id);
            hot[id.index()] |= is_hot;
            edges.extend(node.procedure.map(|caller| (caller.index(), id.index())));
        }
    }
    find_reachable_from_cycles(hot.len(), &mut edges).for_each(|index| hot[index] = true);
    propagate(&mut hot, edges.iter().map(|&(from, to)| (ProcId::new(from), ProcId::new(to))));
    let hot_nodes = (0..cfg.nodes.len()).filter(|&node_index| {
        is_hot[node_index] || cfg.nodes[node_index].procedure.is_some_and(|id| hot[id.index()])
    });
    is_intensive |= callers.values().any(|it| it.is_recursive)
        || cfg
            .nodes
            .iter()
            .any(|node| node.is_repeated && node.procedure.is_some_and(|id| hot[id.index()]));
    let hot_code = HotCode { cost: cfg.total_cost(hot_nodes), is_intensive };
    for (index, hot) in hot.into_iter().enumerate() {
        callers.entry(FunctionId::Procedure(ProcId::new(index))).or_default().is_hot = hot;
    }
    (callers, hot_code)
}
