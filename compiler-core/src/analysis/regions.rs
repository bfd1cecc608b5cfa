//! Splits module code, and procedures that are too large for one function, into regions.
//!
//! Register allocation is superlinear in a function's size, and a small function recompiles quickly
//! after an edit. A region exits by returning a label to the runtime's dispatcher.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use super::gosub_routines::{MAX_FUNCTION_COST, Routines};
use super::linear_cfg::{LinearCfg, NodeIndexes};
use super::partial_routines::PartialRoutines;
use super::region_boundaries::partition_nodes;
use crate::hir::ProcId;

#[derive(Clone, Default)]
pub struct Region {
    pub procedure: Option<ProcId>,
    /// Its nodes; sorted.
    pub spans: Vec<Range<usize>>,
    /// The nodes that have a label, by whose index the dispatcher enters. Only the first
    /// `live_entry_count` are ever entered: the others are pushed, but no RETURN follows.
    pub entries: Vec<usize>,
    pub live_entry_count: usize,
    /// It has part of a routine whose GOSUB pushes a label, and which may run often.
    pub has_stacked_routine: bool,
}

#[derive(Default)]
pub struct Regions {
    pub list: Vec<Region>,
    /// The procedures that run as regions. Their GOSUBs all push labels.
    pub dispatched: EntitySet<ProcId>,
    /// The cost of each procedure, with its GOSUBs inlined.
    pub costs: SecondaryMap<ProcId, usize>,
    /// The nodes that only an error handler reaches, where a second error is fatal.
    pub handler_only: FxHashSet<usize>,
}

impl Regions {
    pub fn new(cfg: &LinearCfg, routines: &Routines, partial_routines: &PartialRoutines) -> Self {
        let mut regions = Self::default();
        let roots = [&cfg.event_handlers, &cfg.nonlocal_targets, &cfg.restarts]
            .into_iter()
            .flatten()
            .copied();
        let roots = roots.chain([0]).collect();
        regions.add_body(cfg, None, roots, partial_routines, |start| routines.contains_key(&start));
        for (id, body) in cfg.procedures.iter().filter(|(_, body)| !body.is_empty()) {
            let inlined = |start| routines.get(&start).map_or(usize::MAX, |r| r.expanded_cost);
            let gosubs =
                body.clone().flat_map(|node_index| cfg.gosub_targets(node_index)).map(inlined);
            regions.costs[id] = gosubs.fold(cfg.total_cost(body.clone()), usize::saturating_add);
            if regions.costs[id] > MAX_FUNCTION_COST {
                regions.dispatched.insert(id);
                regions.add_body(
                    cfg,
                    Some(id),
                    vec![body.start],
                    &PartialRoutines::default(),
                    |_| false,
                );
            }
        }
        regions
    }

    fn add_body(
        &mut self,
        cfg: &LinearCfg,
        procedure: Option<ProcId>,
        mut entries: Vec<usize>,
        partial_routines: &PartialRoutines,
        is_routine: impl Fn(usize) -> bool,
    ) {
        let stacked_calls = |call| {
            let starts = cfg.gosub_targets(call).into_iter().filter(|&start| !is_routine(start));
            starts.map(move |start| (start, partial_routines.get_inlined_core(call, start)))
        };
        let normal_edges = |node_index| {
            let mut edges = cfg.successors(node_index);
            for (start, core) in stacked_calls(node_index) {
                edges.extend(core.map_or(&[start][..], |core| &core.exits).iter().copied());
                edges.extend(
                    core.iter()
                        .filter(|it| it.may_return_after_exit)
                        .flat_map(|it| &it.inner_returns)
                        .copied(),
                );
            }
            edges
        };
        let mut reachable = LinearCfg::collect_reachable(entries.clone(), |node_index| {
            normal_edges(node_index).into_iter().chain(cfg.resume_targets(node_index))
        });
        if procedure.is_none() {
            entries.extend(&cfg.handlers);
            let is_unreached = |node_index: &usize| !reachable.contains(node_index);
            let handlers = cfg.handlers.iter().copied().filter(is_unreached);
            self.handler_only = LinearCfg::collect_reachable(handlers, |node_index| {
                normal_edges(node_index).into_iter().filter(is_unreached)
            });
            reachable.extend(&self.handler_only);
        }
        let body = cfg.body(procedure);
        let reachable: Vec<_> =
            body.clone().filter(|node_index| reachable.contains(node_index)).collect();
        let region_indexes = self.add_regions(cfg, procedure, &reachable);
        let get_region_index = |node_index: usize| region_indexes[node_index - body.start];

        let (mut dead_entries, mut stacked_starts) = (Vec::new(), Vec::new());
        for &node_index in &reachable {
            let recoveries = match self.handler_only.contains(&node_index) {
                true => NodeIndexes::new(),
                false => cfg.resume_targets(node_index),
            };
            let edges = normal_edges(node_index).into_iter().chain(recoveries);
            entries
                .extend(edges.filter(|&to| get_region_index(to) != get_region_index(node_index)));
            for (start, core) in stacked_calls(node_index) {
                let may_return = core.is_none_or(|core| core.may_return_after_exit);
                let inner_returns = core.iter().flat_map(|core| &core.inner_returns).copied();
                if may_return { &mut entries } else { &mut dead_entries }
                    .extend(inner_returns.chain([node_index + 1]));
                stacked_starts.extend(may_return.then_some(start));
            }
        }
        for node_index in LinearCfg::collect_reachable(stacked_starts, normal_edges) {
            self.list[get_region_index(node_index)].has_stacked_routine = true;
        }
        let mut labelled = FxHashSet::default();
        for (mut nodes, is_live) in [(entries, true), (dead_entries, false)] {
            nodes.sort_unstable();
            for node_index in nodes.into_iter().filter(|&it| labelled.insert(it)) {
                let region = &mut self.list[get_region_index(node_index)];
                region.entries.push(node_index);
                region.live_entry_count += usize::from(is_live);
            }
        }
    }

    /// Returns the index of the region of each node of the body. One that is not `reachable` is in
    /// the region of the previous node.
    fn add_regions(
        &mut self,
        cfg: &LinearCfg,
        procedure: Option<ProcId>,
        reachable: &[usize],
    ) -> Vec<usize> {
        let body = cfg.body(procedure);
        let mut assigned = vec![None; body.len()];
        for part in partition_nodes(cfg, reachable) {
            part.into_iter()
                .for_each(|node_index| assigned[node_index - body.start] = Some(self.list.len()));
            self.list.push(Region { procedure, ..Region::default() });
        }
        let mut region_index = self.list.len() - 1;
        let assign = |(node_index, assigned): (usize, Option<usize>)| {
            region_index = assigned.unwrap_or(region_index);
            let spans = &mut self.list[region_index].spans;
            match spans.last_mut() {
                Some(span) if span.end == node_index => span.end += 1,
                _ => spans.push(node_index..node_index + 1),
            }
            region_index
        };
        body.zip(assigned).map(assign).collect()
    }
}
