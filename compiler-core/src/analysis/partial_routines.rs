//! Partial inlining of the GOSUB routines that cannot be procedures, because a GOTO leaves them.
//!
//! A routine's core is the code near its label from which a RETURN can be reached. A GOSUB in a loop
//! gets a copy of the core, and pushes its return label only on the paths that leave the copy. That
//! is correct for any choice of core. A shared budget bounds the growth.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dataflow::find_ancestors;
use super::gosub_routines::{Routines, returns_after_nonlocal_jump};
use super::linear_cfg::LinearCfg;
use crate::hir::Op;

/// The maximum cost of a core, with the cores that it calls.
const MAX_CORE_COST: usize = 400;
/// How many cores may be inlined one inside another.
const MAX_DEPTH: usize = 3;
/// The total cost of all copies.
const INLINE_BUDGET: usize = 4000;

pub struct PartialRoutine {
    /// Sorted.
    pub nodes: Vec<usize>,
    cost: usize,
    /// The nodes at which control leaves it, or a core that it calls.
    pub exits: Vec<usize>,
    /// The nodes after its own inlined GOSUBs, whose labels an exit may push.
    pub inner_returns: Vec<usize>,
    /// A RETURN may follow an exit, and so use the labels that the exit pushed.
    pub may_return_after_exit: bool,
}

#[derive(Default)]
pub struct PartialRoutines {
    /// By their starts. `None` for a routine that has no core, or that is being analysed.
    cores: FxHashMap<usize, Option<PartialRoutine>>,
    /// The pairs of a GOSUB and its target that are inlined where they occur in a region.
    inlined_calls: FxHashSet<(usize, usize)>,
}

struct Finder<'a> {
    cfg: &'a LinearCfg<'a>,
    routines: &'a Routines,
    /// The nodes from which a RETURN can be reached without entering a routine.
    returning_nodes: FxHashSet<usize>,
    found: PartialRoutines,
}

impl PartialRoutines {
    pub fn new(cfg: &LinearCfg, routines: &Routines) -> Self {
        let in_loops = cfg.main.clone().filter(|&node_index| cfg.nodes[node_index].loop_depth > 0);
        let calls = in_loops
            .flat_map(|call| cfg.gosub_targets(call).into_iter().map(move |start| (call, start)));
        let mut calls: Vec<_> = calls.filter(|(_, start)| !routines.contains_key(start)).collect();
        if calls.is_empty() || returns_after_nonlocal_jump(cfg) {
            return Self::default();
        }
        let returning_nodes = find_returning_nodes(cfg, cfg.main.clone());
        let mut finder = Finder { cfg, routines, returning_nodes, found: Self::default() };
        calls.sort_by_key(|&(call, _)| std::cmp::Reverse(cfg.nodes[call].loop_depth));
        let mut budget = INLINE_BUDGET;
        for (call, start) in calls {
            let cost = finder.find_core(start, 1).map(|core| core.cost);
            if let Some(remaining) = cost.and_then(|cost| budget.checked_sub(cost)) {
                budget = remaining;
                finder.found.inlined_calls.insert((call, start));
            }
        }
        finder.found
    }

    /// The core of the routine at `start`. A GOSUB to it within another core is always inlined.
    pub fn get_core(&self, start: usize) -> Option<&PartialRoutine> {
        self.cores.get(&start)?.as_ref()
    }

    /// The core that replaces the GOSUB from node `call` of a region to `start`.
    pub fn get_inlined_core(&self, call: usize, start: usize) -> Option<&PartialRoutine> {
        self.get_core(start).filter(|_| self.inlined_calls.contains(&(call, start)))
    }
}

fn iter_edges(cfg: &LinearCfg, node_index: usize) -> impl Iterator<Item = usize> + use<> {
    cfg.successors(node_index).into_iter().chain(cfg.resume_targets(node_index))
}

/// Those of `nodes` that reach a RETURN among `nodes`.
fn find_returning_nodes(
    cfg: &LinearCfg,
    nodes: impl Iterator<Item = usize> + Clone,
) -> FxHashSet<usize> {
    let returns = nodes.clone().filter(|&it| matches!(cfg.nodes[it].op, Op::Return(None)));
    find_ancestors(returns, nodes.flat_map(|from| iter_edges(cfg, from).map(move |to| (from, to))))
}

impl Finder<'_> {
    fn find_core(&mut self, start: usize, depth: usize) -> Option<&PartialRoutine> {
        if depth <= MAX_DEPTH && !self.found.cores.contains_key(&start) {
            self.found.cores.insert(start, None);
            let core = self.build_core(start, depth);
            self.found.cores.insert(start, core);
        }
        self.found.get_core(start)
    }

    /// What `node_index` adds to a core, or `None` if no core can hold it.
    fn get_node_cost(&mut self, node_index: usize, depth: usize) -> Option<usize> {
        let node = &self.cfg.nodes[node_index];
        let is_eligible =
            self.returning_nodes.contains(&node_index) && !matches!(node.op, Op::Clear);
        let mut cost = is_eligible.then_some(node.cost.max(1))?;
        for callee in self.cfg.gosub_targets(node_index) {
            if !self.routines.contains_key(&callee) {
                cost += self.find_core(callee, depth + 1)?.cost;
            }
        }
        Some(cost)
    }

    fn build_core(&mut self, start: usize, depth: usize) -> Option<PartialRoutine> {
        let cfg = self.cfg;
        let (mut pending, mut seen) = (VecDeque::from([start]), FxHashSet::from_iter([start]));
        let (mut nodes, mut cost) = (Vec::new(), 0);
        while let Some(node_index) = pending.pop_front() {
            let total = self.get_node_cost(node_index, depth).map(|added| cost + added);
            if let Some(total @ ..=MAX_CORE_COST) = total {
                cost = total;
                nodes.push(node_index);
                pending.extend(iter_edges(cfg, node_index).filter(|&to| seen.insert(to)));
            }
        }
        let members = find_returning_nodes(cfg, nodes.iter().copied());
        nodes.retain(|node_index| members.contains(node_index));
        nodes.sort_unstable();
        let successors = nodes.iter().flat_map(|&node_index| iter_edges(cfg, node_index));
        let mut exits: Vec<_> = successors.filter(|to| !members.contains(to)).collect();
        let mut inner_returns = Vec::new();
        for &call in &nodes {
            for callee in
                cfg.gosub_targets(call).into_iter().filter_map(|it| self.found.get_core(it))
            {
                exits.extend(&callee.exits);
                inner_returns.extend(callee.inner_returns.iter().copied().chain([call + 1]));
            }
        }
        let may_return_after_exit = exits.iter().any(|exit| self.returning_nodes.contains(exit));
        members.contains(&start).then_some(PartialRoutine {
            nodes,
            cost,
            exits,
            inner_returns,
            may_return_after_exit,
        })
    }
}
