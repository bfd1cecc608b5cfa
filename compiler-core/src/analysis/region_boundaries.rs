//! Partitions the nodes of a body into the node sets of regions.
//!
//! The nodes are first ordered so that each loop is contiguous, which moves out the text that only
//! lies between its parts. That sequence is then cut greedily through as few loops as possible, at
//! content-defined boundaries, so that an edit moves only the boundaries next to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::gosub_routines::MAX_FUNCTION_COST;
use super::linear_cfg::{LinearCfg, is_pure};

/// The range of costs within which a boundary is normally chosen.
const REGION_COST: Range<usize> = 800..2400;
/// The cost up to which a region grows in order to keep a tight loop whole.
const MAX_TIGHT_LOOP_COST: usize = 32_000;
/// A loop is tight if an iteration can cost less than this. Any other hardly notices the dispatcher.
const MAX_TIGHT_ITERATION_COST: usize = 300;
/// What a call with side effects, or a GOSUB, adds to an iteration.
const CALL_COST: usize = 100;

#[derive(Clone, Copy)]
struct OrderedNode {
    index: usize,
    /// The index of the innermost loop that contains both it and the previous node.
    shared_loop: Option<usize>,
}

/// `nodes` is sorted. Each part holds some of them.
pub fn partition_nodes(cfg: &LinearCfg, nodes: &[usize]) -> Vec<Vec<usize>> {
    let mut remaining_cost = cfg.total_cost(nodes.iter().copied());
    if remaining_cost <= MAX_FUNCTION_COST {
        return vec![nodes.to_vec()];
    }
    let (order, mut tight_loops) = (order_by_loops(cfg, nodes), FxHashMap::default());
    let (mut remaining, mut parts) = (order.as_slice(), Vec::new());
    while !remaining.is_empty() {
        let count = match remaining_cost <= REGION_COST.end {
            true => remaining.len(),
            false => choose_boundary(cfg, remaining, &mut tight_loops),
        };
        let part = parts.push_mut(Vec::from_iter(remaining[..count].iter().map(|node| node.index)));
        (remaining, remaining_cost) =
            (&remaining[count..], remaining_cost - cfg.total_cost(part.iter().copied()));
    }
    parts
}

/// Each loop takes the position of its first node in the text.
fn order_by_loops(cfg: &LinearCfg, nodes: &[usize]) -> Vec<OrderedNode> {
    enum Member {
        Node(usize),
        Loop(usize),
    }
    let mut members = FxHashMap::<Option<usize>, Vec<Member>>::default();
    for &node_index in nodes {
        let (mut loop_index, mut member) =
            (cfg.loop_forest.get_innermost(node_index), Member::Node(node_index));
        loop {
            let siblings = members.entry(loop_index).or_default();
            siblings.push(member);
            let Some(new_loop) = loop_index.filter(|_| siblings.len() == 1) else { break };
            (loop_index, member) = (cfg.loop_forest.loops[new_loop].parent, Member::Loop(new_loop));
        }
    }
    let mut take_members =
        |loop_index| (loop_index, members.remove(&loop_index).unwrap_or_default().into_iter());
    let (mut stack, mut order, mut shared_loop) = (vec![take_members(None)], Vec::new(), None);
    while let Some((loop_index, remaining)) = stack.last_mut() {
        match remaining.next() {
            Some(Member::Node(index)) => {
                order.push(OrderedNode { index, shared_loop });
                shared_loop = *loop_index;
            }
            Some(Member::Loop(inner)) => stack.push(take_members(Some(inner))),
            None => {
                stack.pop();
                shared_loop = stack.last().and_then(|outer| outer.0);
            }
        }
    }
    order
}

/// How many of `nodes` the next region takes.
fn choose_boundary(
    cfg: &LinearCfg,
    nodes: &[OrderedNode],
    tight_loops: &mut FxHashMap<usize, bool>,
) -> usize {
    let get_cut_header =
        |count: usize| Some(cfg.loop_forest.loops[nodes.get(count)?.shared_loop?].header);
    let get_cut_depth =
        |count: usize| get_cut_header(count).map_or(0, |header| cfg.nodes[header].loop_depth);
    // Each number of nodes that costs at least a region's minimum, with the cost before its last.
    let candidates = (1..=nodes.len()).scan(0, |cost, count| {
        let previous_cost = *cost;
        *cost += cfg.nodes[nodes[count - 1].index].cost;
        Some((count, previous_cost, *cost))
    });
    let candidates = candidates.filter(|&(.., cost)| cost >= REGION_COST.start);
    let nearby =
        candidates.clone().take_while(|&(_, previous_cost, _)| previous_cost < REGION_COST.end);
    let best = nearby.map(|(count, ..)| count).min_by_key(|&count| {
        let [before, after] =
            [count - 1, count.min(nodes.len() - 1)].map(|it| &cfg.nodes[nodes[it].index]);
        let content = (before.cost, after.cost, after.origin.number, after.origin.column);
        (get_cut_depth(count), FxBuildHasher.hash_one(content))
    });
    let Some(best) = best else { return nodes.len() };
    let Some(header) = get_cut_header(best) else { return best };
    let is_tight = tight_loops.entry(header).or_insert_with(|| is_tight_loop(cfg, header));
    let mut distant = candidates.take_while(|&(.., cost)| *is_tight && cost <= MAX_TIGHT_LOOP_COST);
    let end =
        distant.find(|&(count, ..)| count > best && get_cut_depth(count) < get_cut_depth(best));
    // A loop that is too large is cut everywhere.
    *is_tight = false;
    end.map_or(best, |(count, ..)| count)
}

/// Searches for a cheap cycle through `header`, by Dijkstra's algorithm.
fn is_tight_loop(cfg: &LinearCfg, header: usize) -> bool {
    let (mut pending, mut seen) = (BinaryHeap::from([(Reverse(0), header)]), FxHashSet::default());
    while let Some((Reverse(cost), node_index)) = pending.pop() {
        if seen.insert(node_index) {
            let node = &cfg.nodes[node_index];
            let call_count = node.calls.iter().filter(|call| !is_pure(call)).count();
            let gosub_count = cfg.gosub_targets(node_index).len().min(1);
            let cost = cost + node.cost.min(CALL_COST) + (call_count + gosub_count) * CALL_COST;
            let successors =
                cfg.successors(node_index).into_iter().filter(|_| cost < MAX_TIGHT_ITERATION_COST);
            pending.extend(successors.map(|successor| (Reverse(cost), successor)));
        } else if node_index == header {
            return cfg.nodes[header].is_repeated || cfg.nodes[header].procedure.is_some();
        }
    }
    false
}
