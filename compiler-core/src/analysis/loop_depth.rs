//! The loop depth of each node, and an estimate of its trip count.
//!
//! Each jump back to a header counts as a loop, since nested GOTO loops often share their header.

use super::adjacency::Adjacency;
use super::linear_cfg::LinearCfg;
use super::loop_forest::LoopForest;
use crate::hir::{ExprKind, Op};

/// The base-2 logarithm of the trip count that makes a loop worth optimising.
const LOG2_HOT_TRIP_COUNT: i64 = 9;

impl LinearCfg<'_> {
    pub(super) fn measure_loops(&mut self) {
        let node_count = self.nodes.len();
        let get_edges = |from| self.successors(from).into_iter().map(move |to| (from, to));
        let edges = Vec::from_iter((0..node_count).flat_map(get_edges));
        let forest = LoopForest::new(
            &Adjacency::new(node_count, edges.iter().copied()),
            &Adjacency::new(node_count, edges.iter().map(|&(from, to)| (to, from))),
        );
        let estimate_log2_trip_count = |&latch: &usize| {
            self.constant_trip_count(latch).map_or(LOG2_HOT_TRIP_COUNT, |trip_count| {
                trip_count.max(1.0).log2().ceil().min(64.0) as i64
            })
        };
        // For each loop, its depth and the total of the estimates of it and its ancestors.
        let mut measures = vec![(0, 0); forest.loops.len()];
        for (loop_index, it) in forest.loops.iter().enumerate().rev() {
            let (depth, outer) = it.parent.map_or((0, 0), |parent| measures[parent]);
            let own: i64 = it.latches.iter().map(estimate_log2_trip_count).sum();
            measures[loop_index] = (depth + it.latches.len() as u32, outer + own);
        }
        for (node_index, node) in self.nodes.iter_mut().enumerate() {
            let (depth, log2_trip_count) =
                forest.get_innermost(node_index).map_or((0, 0), |it| measures[it]);
            (node.loop_depth, node.is_repeated) = (depth, log2_trip_count >= LOG2_HOT_TRIP_COUNT);
            node.is_intensive = log2_trip_count >= 2 * LOG2_HOT_TRIP_COUNT;
        }
        self.loop_forest = forest;
    }

    /// Whether the FOR at that node has no statement before its NEXT.
    pub fn is_empty_loop(&self, node_index: usize) -> bool {
        let mut body = self.nodes[node_index + 1..].iter().map(|node| node.op);
        let first = body.find(|op| !matches!(op, Op::Label(_)));
        matches!(first, Some(Op::Next(id)) if self.loops[*id] == node_index)
    }

    /// The trip count of the loop that a node closes, if that is a FOR with constant limits.
    pub(super) fn constant_trip_count(&self, node_index: usize) -> Option<f64> {
        let Op::Next(id) = self.nodes[node_index].op else { return None };
        let Op::For { start, end, step, .. } = self.nodes[self.loops[*id]].op else { return None };
        let [start, end, step] = [start, end, step].map(|value| match value.kind {
            ExprKind::Integer(int) => Some(int as f64),
            ExprKind::Float(float) => Some(float),
            _ => None,
        });
        Some((end? - start?) / step? + 1.0)
    }
}
