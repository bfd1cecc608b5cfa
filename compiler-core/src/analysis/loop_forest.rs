//! The loop nesting forest of a graph, by Tarjan's algorithm in near-linear time.
//!
//! The target of each back edge of a depth-first search is a header, so every cycle has one. The
//! side entries of an irreducible loop are ignored.

use smallvec::SmallVec;

use super::adjacency::Adjacency;

pub struct Loop {
    pub header: usize,
    pub parent: Option<usize>,
    /// The nodes that jump back to the header.
    pub latches: SmallVec<usize, 2>,
}

#[derive(Default)]
pub struct LoopForest {
    /// A loop precedes its parent.
    pub loops: Vec<Loop>,
    /// For each node, the index of the innermost loop that contains it.
    innermost: Vec<Option<u32>>,
}

impl LoopForest {
    pub fn new(successors: &Adjacency, predecessors: &Adjacency) -> Self {
        let (preorder, intervals) = search_depth_first(successors);
        let mut forest = Self { loops: Vec::new(), innermost: vec![None; preorder.len()] };
        // Union-find: the header of the outermost loop so far that contains each node.
        let mut representatives = Vec::from_iter(0..preorder.len());
        let mut pending = Vec::new();
        for &header in preorder.iter().rev() {
            let (first, end) = intervals[header];
            let is_descendant = |node: &usize| (first..end).contains(&intervals[*node].0);
            pending.extend(predecessors.get(header).filter(is_descendant));
            if pending.is_empty() {
                continue;
            }
            let loop_index = forest.loops.len();
            forest.loops.push(Loop {
                header,
                parent: None,
                latches: pending.iter().copied().collect(),
            });
            forest.innermost[header] = Some(loop_index as u32);
            while let Some(mut node) = pending.pop() {
                while representatives[node] != node {
                    representatives[node] = representatives[representatives[node]];
                    node = representatives[node];
                }
                if node == header {
                    continue;
                }
                representatives[node] = header;
                match forest.get_innermost(node) {
                    Some(inner) => forest.loops[inner].parent = Some(loop_index),
                    None => forest.innermost[node] = Some(loop_index as u32),
                }
                pending.extend(predecessors.get(node).filter(is_descendant));
            }
        }
        forest
    }

    pub fn get_innermost(&self, node_index: usize) -> Option<usize> {
        self.innermost[node_index].map(|loop_index| loop_index as usize)
    }

    /// Whether a node is in that loop or in a child of it, which is as deep as a jump can enter.
    pub fn is_inside(&self, node_index: usize, loop_index: usize) -> bool {
        self.get_innermost(node_index).is_some_and(|inner| {
            inner == loop_index || self.loops[inner].parent == Some(loop_index)
        })
    }
}

/// Returns the nodes in preorder, and for each node the range of its descendants in that order.
fn search_depth_first(edges: &Adjacency) -> (Vec<usize>, Vec<(u32, u32)>) {
    const UNVISITED: u32 = u32::MAX;
    let node_count = edges.node_count();
    let mut preorder = Vec::with_capacity(node_count);
    let mut intervals = vec![(UNVISITED, 0); node_count];
    let mut stack = Vec::new();
    for root in 0..node_count {
        let mut next = Some(root).filter(|&root| intervals[root].0 == UNVISITED);
        loop {
            if let Some(node) = next {
                intervals[node].0 = preorder.len() as u32;
                preorder.push(node);
                stack.push((node, edges.get(node)));
            }
            let Some((node, successors)) = stack.last_mut() else { break };
            next = successors.find(|&to| intervals[to].0 == UNVISITED);
            if next.is_none() {
                intervals[*node].1 = preorder.len() as u32;
                stack.pop();
            }
        }
    }
    (preorder, intervals)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_headers(successors: &[&[usize]]) -> Vec<Option<usize>> {
        let edges = successors
            .iter()
            .enumerate()
            .flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
        let reversed = edges.clone().map(|(from, to)| (to, from));
        let forest = LoopForest::new(
            &Adjacency::new(successors.len(), edges),
            &Adjacency::new(successors.len(), reversed),
        );
        (0..successors.len())
            .map(|node| Some(forest.loops[forest.get_innermost(node)?].header))
            .collect()
    }

    #[test]
    fn a_loop_holds_only_the_nodes_on_its_cycles() {
        // 4 and 1 form a loop, around the self-loop 5. The text between them runs once.
        let headers = find_headers(&[&[2], &[5], &[3], &[4], &[1, 6], &[5, 4], &[]]);
        assert_eq!(headers, [None, Some(4), None, None, Some(4), Some(5), None]);
    }

    #[test]
    fn a_loop_with_two_entries_has_one_header() {
        assert_eq!(find_headers(&[&[1, 2], &[2], &[1]]), [None, Some(2), Some(2)]);
    }
}
