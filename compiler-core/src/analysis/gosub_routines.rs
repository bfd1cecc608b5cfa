//! Finds the GOSUB routines that can be compiled as procedures.
//!
//! A routine is all the code reachable from its label before a RETURN. If that is small, not
//! recursive, and calls only such routines, a GOSUB to it is a machine call or is inlined; code
//! that two routines share is compiled in each. Every other GOSUB pushes a label, and its RETURN
//! goes through the dispatcher. A shared budget keeps the search linear.

use rustc_hash::FxHashMap;

use super::linear_cfg::{LinearCfg, NodeIndexes};
use crate::hir::Op;

/// The maximum cost of a body or routine that is compiled as one function.
pub const MAX_FUNCTION_COST: usize = 4000;

pub struct Routine {
    /// Sorted.
    pub nodes: Vec<usize>,
    /// The cost of its own nodes.
    pub cost: usize,
    /// With every routine that it calls inlined.
    pub expanded_cost: usize,
    /// It calls only routines with a lower rank.
    pub rank: usize,
}

pub type Routines = FxHashMap<usize, Routine>;

pub fn find_routines(cfg: &LinearCfg) -> Routines {
    let main_needs_stack = returns_after_nonlocal_jump(cfg);
    let mut starts: Vec<_> =
        (0..cfg.nodes.len()).flat_map(|node_index| cfg.gosub_targets(node_index)).collect();
    starts.retain(|start| !(main_needs_stack && cfg.main.contains(start)));
    starts.sort_unstable();
    starts.dedup();
    // The budget keeps the search linear when many routines fall through into one another.
    let mut budget = 3 * cfg.total_cost(0..cfg.nodes.len()) + 4 * MAX_FUNCTION_COST;
    let scanned = starts
        .into_iter()
        .filter_map(|start| Some((start, collect_routine_nodes(cfg, start, &mut budget)?)));
    keep_non_recursive(cfg, scanned.collect())
}

/// Whether a RETURN can follow a nonlocal jump, which discards machine frames but keeps pending
/// GOSUBs.
pub fn returns_after_nonlocal_jump(cfg: &LinearCfg) -> bool {
    let is_return = |node_index: &usize| matches!(cfg.nodes[*node_index].op, Op::Return(_));
    let in_handlers = LinearCfg::collect_reachable(cfg.handlers.iter().copied(), |node_index| {
        cfg.successors(node_index)
    });
    let nonlocal_targets = cfg.nonlocal_targets.iter().copied().filter(|_| cfg.is_interruptible());
    let afterwards = LinearCfg::collect_reachable(nonlocal_targets, |node_index| {
        cfg.successors(node_index).into_iter().chain(cfg.resume_targets(node_index))
    });
    in_handlers.iter().chain(&afterwards).any(is_return)
}

fn collect_routine_nodes(cfg: &LinearCfg, start: usize, budget: &mut usize) -> Option<Vec<usize>> {
    let (mut cost, mut is_eligible) = (0, true);
    let nodes = LinearCfg::collect_reachable([start], |node_index| {
        let node = &cfg.nodes[node_index];
        cost += node.cost.max(1);
        is_eligible &= cost <= MAX_FUNCTION_COST.min(*budget);
        is_eligible &= !matches!(node.op, Op::Return(Some(_)) | Op::Clear);
        match is_eligible && !matches!(node.op, Op::Return(None)) {
            true => cfg
                .successors(node_index)
                .into_iter()
                .chain(cfg.resume_targets(node_index))
                .collect(),
            false => NodeIndexes::new(),
        }
    });
    *budget = budget.saturating_sub(cost);
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_unstable();
    is_eligible.then_some(nodes)
}

/// Keeps, in topological order, the routines that GOSUB only to routines that were kept.
fn keep_non_recursive(cfg: &LinearCfg, mut scanned: FxHashMap<usize, Vec<usize>>) -> Routines {
    let callees = |nodes: &[usize]| {
        nodes.iter().flat_map(|&node_index| cfg.gosub_targets(node_index)).collect::<Vec<_>>()
    };
    let mut callers = FxHashMap::<usize, Vec<usize>>::default();
    let (mut pending_callee_counts, mut ready) = (FxHashMap::default(), Vec::new());
    for (&start, nodes) in &scanned {
        let callees = callees(nodes);
        ready.extend(callees.is_empty().then_some(start));
        pending_callee_counts.insert(start, callees.len());
        callees.into_iter().for_each(|callee| callers.entry(callee).or_default().push(start));
    }
    let mut routines = Routines::default();
    while let Some((start, nodes)) = ready.pop().and_then(|start| scanned.remove_entry(&start)) {
        let cost = cfg.total_cost(nodes.iter().copied());
        let expanded = callees(&nodes).into_iter().map(|callee| routines[&callee].expanded_cost);
        let expanded_cost = expanded.fold(cost, usize::saturating_add);
        routines.insert(start, Routine { nodes, cost, expanded_cost, rank: routines.len() });
        for caller in callers.remove(&start).unwrap_or_default() {
            pending_callee_counts.entry(caller).and_modify(|count| *count -= 1);
            ready.extend((pending_callee_counts[&caller] == 0).then_some(caller));
        }
    }
    routines
}
