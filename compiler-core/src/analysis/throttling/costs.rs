//! Selects the nodes that count their cost, and sums it over each basic block.
//!
//! A node's cost is its number of operators and operands, which is what an interpreter's time was
//! proportional to. A loop that only computes is never instrumented for a frame, so it is optimised
//! as usual: a FOR loop is charged for its trip count when it starts.

use super::classify::LoopSummary;
use super::idle_graph::IdleGraph;
use super::summaries::iter_callees;
use super::{LoopClass, Throttling};
use crate::analysis::LinearCfg;
use crate::analysis::loop_forest::LoopForest;
use crate::hir::Op;

impl Throttling {
    pub(super) fn meter_frames(
        &mut self,
        cfg: &LinearCfg,
        graph: &IdleGraph,
        forest: &LoopForest,
        loops: &[LoopSummary],
    ) {
        let mut is_in_frame = vec![false; loops.len()];
        for (index, it) in forest.loops.iter().enumerate().rev() {
            is_in_frame[index] = matches!(
                loops[index].class,
                Some(LoopClass::Frame { .. } | LoopClass::CountedWait)
            ) || it.parent.is_some_and(|parent| is_in_frame[parent]);
        }
        let get_loop = |node_index| forest.get_innermost(node_index).map(|it| &loops[it]);
        let is_exempt = |node_index| {
            get_loop(node_index)
                .is_some_and(|it| it.is_pure() || matches!(it.class, Some(LoopClass::Wait { .. })))
        };
        let is_root =
            |node_index| forest.get_innermost(node_index).is_some_and(|it| is_in_frame[it]);
        let mut is_reached = Vec::from_iter((0..cfg.nodes.len()).map(is_root));
        let roots = (0..cfg.nodes.len()).filter(|&it| is_reached[it] && !is_exempt(it));
        let mut pending = Vec::from_iter(roots.flat_map(|it| iter_callees(cfg, it)));
        while let Some(node_index) = pending.pop() {
            if !std::mem::replace(&mut is_reached[node_index], true) {
                pending.extend(graph.successors.get(node_index));
                pending.extend(iter_callees(cfg, node_index).filter(|_| !is_exempt(node_index)));
            }
        }
        self.sum_blocks(cfg, |it| is_reached[it] && !is_exempt(it));
        for (node_index, node) in cfg.nodes.iter().enumerate().filter(|(it, _)| is_reached[*it]) {
            let Some(index) = forest.get_innermost(node_index) else { continue };
            let (header, parent) = (forest.loops[index].header, forest.loops[index].parent);
            let is_outermost =
                loops[index].is_pure() && parent.is_none_or(|it| !loops[it].is_pure());
            if is_outermost
                && node_index != header
                && matches!(cfg.nodes[header].op, Op::For { .. })
            {
                *self.iteration_costs.entry(header).or_default() += node.cost as u32;
            }
        }
    }

    /// Every loop reports, so that one which has no visible effect still takes its time.
    pub(super) fn meter_all_statements(&mut self, cfg: &LinearCfg) {
        let mut is_metered = vec![true; cfg.nodes.len()];
        for (from, node) in cfg.nodes.iter().enumerate() {
            // The runtime is told the trip count of an empty loop.
            if matches!(*node.op, Op::Next(id) if cfg.is_empty_loop(cfg.loops[id])) {
                is_metered[from] = false;
            } else if cfg.successors(from).into_iter().any(|to| to <= from) {
                self.classes.entry(from).or_insert(LoopClass::Computation);
            }
        }
        self.sum_blocks(cfg, |node_index| is_metered[node_index]);
    }

    fn sum_blocks(&mut self, cfg: &LinearCfg, is_metered: impl Fn(usize) -> bool) {
        let mut leader = None;
        for (node_index, node) in cfg.nodes.iter().enumerate() {
            leader.take_if(|_| node.is_target);
            if is_metered(node_index) && node.cost > 0 {
                *self.block_costs.entry(*leader.get_or_insert(node_index)).or_default() +=
                    node.cost as u32;
            }
            leader.take_if(|_| cfg.successors(node_index)[..] != [node_index + 1]);
        }
    }
}
