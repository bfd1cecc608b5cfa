//! Worklist propagation and cycle detection over edge lists, for the whole-program analyses.
//!
//! After sorting the edges, propagation costs their number times the height of the lattice.

use std::ops::BitOr;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::linear_cfg::LinearCfg;

/// Joins the value at each edge's source into that at its target, until a fixpoint.
pub fn propagate<K: EntityRef, T: Copy + Eq + BitOr<Output = T>>(
    values: &mut [T],
    edges: impl IntoIterator<Item = (K, K)>,
) {
    let mut edges = Vec::from_iter(edges.into_iter().map(|(from, to)| (from.index(), to.index())));
    edges.sort_unstable();
    edges.dedup();
    let mut pending: Vec<_> = edges.chunk_by(|a, b| a.0 == b.0).map(|group| group[0].0).collect();
    while let Some(from) = pending.pop() {
        for to in successors(&edges, from) {
            let joined = values[to] | values[from];
            if std::mem::replace(&mut values[to], joined) != joined {
                pending.push(to);
            }
        }
    }
}

/// The nodes that a topological sort leaves over: those on a cycle or reachable from one.
pub fn find_reachable_from_cycles(
    count: usize,
    edges: &mut [(usize, usize)],
) -> impl Iterator<Item = usize> + use<> {
    edges.sort_unstable();
    let mut incoming = vec![0; count];
    edges.iter().for_each(|&(_, to)| incoming[to] += 1);
    let mut free: Vec<_> = (0..count).filter(|&node| incoming[node] == 0).collect();
    while let Some(from) = free.pop() {
        for to in successors(edges, from) {
            incoming[to] -= 1;
            free.extend((incoming[to] == 0).then_some(to));
        }
    }
    (0..count).filter(move |&node| incoming[node] > 0)
}

/// The nodes from which one of `targets` can be reached, those included.
pub fn find_ancestors(
    targets: impl IntoIterator<Item = usize>,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> FxHashSet<usize> {
    let mut reversed = Vec::from_iter(edges.into_iter().map(|(from, to)| (to, from)));
    reversed.sort_unstable();
    LinearCfg::collect_reachable(targets, |node| successors(&reversed, node))
}

/// `edges` must be sorted.
fn successors(edges: &[(usize, usize)], from: usize) -> impl Iterator<Item = usize> {
    let rest = &edges[edges.partition_point(|edge| edge.0 < from)..];
    rest.iter().take_while(move |edge| edge.0 == from).map(|edge| edge.1)
}
