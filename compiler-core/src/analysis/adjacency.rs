//! A graph's edges in compressed sparse rows.

/// The edges of each node.
pub struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Adjacency {
    pub fn new(node_count: usize, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; node_count + 1];
        edges.clone().for_each(|(from, _)| starts[from] += 1);
        (1..=node_count).for_each(|index| starts[index] += starts[index - 1]);
        let mut targets = vec![0; starts[node_count] as usize];
        for (from, to) in edges {
            starts[from] -= 1;
            targets[starts[from] as usize] = to as u32;
        }
        Self { starts, targets }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, node_index: usize) -> impl Iterator<Item = usize> + Clone {
        let row = self.starts[node_index] as usize..self.starts[node_index + 1] as usize;
        self.targets[row].iter().map(|&to| to as usize)
    }
}
