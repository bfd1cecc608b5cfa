//! Finds the branches at which input changes what a loop goes on to do, instead of only ending it.

use rustc_hash::FxHashSet;

use super::activity::{Activity, get_literal};
use super::idle_graph::{IdleGraph, get_successors, reads_input};
use super::statements::{PolledVariables, get_assignment};
use crate::analysis::loop_forest::LoopForest;
use crate::analysis::{LinearCfg, visit};
use crate::hir::{Op, VarId};

/// How many nodes of the response to one key are searched, which keeps the pass linear.
const MAX_RESPONSE_SIZE: usize = 48;

pub struct Steering<'a> {
    pub cfg: &'a LinearCfg<'a>,
    pub graph: &'a IdleGraph,
    pub forest: &'a LoopForest,
    pub variables: &'a PolledVariables<'a>,
    /// Including those of callees.
    pub activities: &'a [Activity],
    /// Each loop's index, with each variable that one of its exits tests.
    pub exit_variables: &'a FxHashSet<(usize, VarId)>,
}

impl Steering<'_> {
    pub fn find_branches(&self) -> Vec<usize> {
        let decided = self.graph.input_edges.iter().filter(|&&(from, to)| self.responds(from, to));
        let stores = self.find_input_stores();
        let undecided = (0..self.cfg.nodes.len())
            .filter(|&from| self.branches_within_loop(from) && self.tests_new_input(from, &stores));
        decided.map(|&(from, _)| from).chain(undecided).collect()
    }

    /// Each variable that is assigned input, with the loop in which that happens. With `None`, it is
    /// assigned straight from a poll outside any loop, as in a routine that reads a key.
    fn find_input_stores(&self) -> FxHashSet<(Option<usize>, VarId)> {
        let stores = self.cfg.nodes.iter().enumerate().filter_map(|(node_index, node)| {
            let ((place, value), loop_index) =
                (get_assignment(node.op)?, self.forest.get_innermost(node_index));
            let polls = match loop_index {
                Some(_) => self.variables.get_polls(value),
                None => self.activities[node_index],
            };
            polls.contains(Activity::POLLS_INPUT).then_some((loop_index, place.root.as_variable()?))
        });
        stores.collect()
    }

    /// Whether the input that a node tests can change while its loop runs, unlike a menu's choice.
    fn tests_new_input(&self, from: usize, stores: &FxHashSet<(Option<usize>, VarId)>) -> bool {
        let loop_index = self.forest.get_innermost(from);
        let mut is_new =
            loop_index.is_none() || self.activities[from].contains(Activity::POLLS_INPUT);
        visit::visit_op(self.cfg.nodes[from].op, &mut |expr| {
            for variable in visit::used_places(expr).filter_map(|place| place.root.as_variable()) {
                is_new |=
                    stores.contains(&(loop_index, variable)) || stores.contains(&(None, variable));
            }
        });
        is_new
    }

    /// For a test of input whose idle outcome is unknown: whether it is no exit of its loop.
    fn branches_within_loop(&self, from: usize) -> bool {
        let mut successors = self.graph.successors.get(from);
        let is_inside = |to| match self.forest.get_innermost(from) {
            Some(loop_index) => self.forest.is_inside(to, loop_index),
            None => !get_successors(self.cfg, to).is_empty(),
        };
        successors.clone().count() > 1
            && reads_input(self.cfg.nodes[from].op, self.variables)
            && successors.all(is_inside)
    }

    /// Whether the code at `start`, which input leads to from the node `branch`, has an effect and
    /// then continues the loop of `branch`, or outside a loop returns.
    fn responds(&self, branch: usize, start: usize) -> bool {
        let loop_index = self.forest.get_innermost(branch);
        let (mut pending, mut visited) = (vec![(start, false)], Vec::new());
        while let Some(state @ (node_index, has_effect)) = pending.pop() {
            let continues = match loop_index {
                Some(_) => self.forest.get_innermost(node_index) == loop_index,
                None => self.activities[node_index].contains(Activity::RETURNS),
            };
            if continues && has_effect {
                return true;
            }
            if continues || visited.contains(&state) || visited.len() == MAX_RESPONSE_SIZE {
                continue;
            }
            visited.push(state);
            let has_effect = has_effect || self.has_effect(node_index, loop_index);
            let successors = match *self.cfg.nodes[node_index].op {
                Op::For { exit, .. } => [self.cfg.labels[exit]].into(),
                Op::Next(_) => [node_index + 1].into(),
                _ => get_successors(self.cfg, node_index),
            };
            // Entering the loop afresh does not continue it.
            let is_restart = |to: &usize| {
                matches!(self.cfg.nodes[*to].op, Op::For { .. })
                    && self.forest.get_innermost(*to) == loop_index
            };
            pending.extend(
                successors.into_iter().filter(|to| !is_restart(to)).map(|to| (to, has_effect)),
            );
        }
        false
    }

    fn has_effect(&self, node_index: usize, loop_index: Option<usize>) -> bool {
        let sets_exit_flag = match self.cfg.nodes[node_index].op {
            Op::Assign { place, value } => {
                let key = loop_index.zip(place.root.as_variable());
                get_literal(value).is_some()
                    && key.is_some_and(|it| self.exit_variables.contains(&it))
            }
            _ => false,
        };
        !sets_exit_flag
            && self.activities[node_index].intersects(Activity::ASSIGNS | Activity::MOVES)
    }
}
