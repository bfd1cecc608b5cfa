//! Union-find with path halving, in near-linear time.

use cranelift_entity::EntityRef;

/// For each of `count` nodes, the lowest node that the edges connect it with.
pub fn find_components<K: EntityRef>(
    count: usize,
    edges: impl IntoIterator<Item = (K, K)>,
) -> Vec<usize> {
    let mut parents = Vec::from_iter(0..count);
    for (a, b) in edges {
        let [a, b] = [a.index(), b.index()].map(|mut node| {
            while parents[node] != node {
                parents[node] = parents[parents[node]];
                node = parents[node];
            }
            node
        });
        parents[a.max(b)] = a.min(b);
    }
    for node in 0..count {
        parents[node] = parents[parents[node]];
    }
    parents
}
