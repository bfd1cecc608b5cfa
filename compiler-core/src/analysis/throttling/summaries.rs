//! Adds to the activity of each node that of the procedures and GOSUB routines that it calls.
//!
//! The summary of a callee is the union over the idle paths from its entry that return, so a routine
//! that jumps back to the menu does not include the whole program. A backward worklist computes it,
//! and visits a node at most once for each flag.

use super::activity::Activity;
use super::idle_graph::IdleGraph;
use crate::analysis::LinearCfg;
use crate::analysis::adjacency::Adjacency;
use crate::analysis::mod_ref::get_callee;

/// The entry nodes of the procedures and routines that a node calls.
pub fn iter_callees(cfg: &LinearCfg, node_index: usize) -> impl Iterator<Item = usize> {
    let procedures = cfg.nodes[node_index].calls.iter().filter_map(|call| get_callee(call));
    procedures.map(|id| cfg.procedures[id].start).chain(cfg.gosub_targets(node_index))
}

/// `get_exported` gives the flags of a node that the callers of its body may see.
pub fn add_callee_activities(
    cfg: &LinearCfg,
    graph: &IdleGraph,
    activities: &mut [Activity],
    get_exported: impl Fn(usize) -> Activity,
) {
    let node_count = activities.len();
    let calls = (0..node_count).flat_map(|from| iter_callees(cfg, from).map(move |to| (to, from)));
    let calls = Vec::from_iter(calls);
    let callers = Adjacency::new(node_count, calls.iter().copied());
    // What the paths from each node to a return do. It is empty if there is no such path.
    let mut summaries = Vec::from_iter(activities.iter().map(|&it| it & Activity::RETURNS));
    let mut pending = Vec::from_iter((0..node_count).filter(|&it| !summaries[it].is_empty()));
    while let Some(node_index) = pending.pop() {
        let summary = summaries[node_index] | activities[node_index] & get_exported(node_index);
        for predecessor in graph.predecessors.get(node_index) {
            if !summaries[predecessor].contains(summary) {
                summaries[predecessor] |= summary;
                pending.push(predecessor);
            }
        }
        for caller in callers.get(node_index) {
            if !activities[caller].contains(summary - Activity::RETURNS) {
                activities[caller] |= summary - Activity::RETURNS;
                pending.extend((!summaries[caller].is_empty()).then_some(caller));
            }
        }
    }
}
