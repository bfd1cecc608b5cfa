//! Collects what each loop does, and decides its class.

use qbide_abi::functions::{interpreted, machine};
use rustc_hash::FxHashSet;

use super::LoopClass;
use super::activity::Activity;
use super::idle_graph::IdleGraph;
use super::statements::{PolledVariables, calls_any, get_step};
use super::steering::Steering;
use super::summaries::add_callee_activities;
use crate::analysis::loop_forest::LoopForest;
use crate::analysis::{LinearCfg, visit};
use crate::hir::{Op, VarId};

/// A FOR loop that polls this many times measures the cost of a poll, and is no delay.
const MAX_WAIT_TRIP_COUNT: f64 = 1e6;

/// The flags that a loop keeps to itself unless it `exports_polls`.
const LOCAL_ACTIVITY: Activity = Activity::POLLS.union(Activity::STEERS);

#[derive(Clone, Default)]
pub struct LoopSummary {
    /// The node at which an iteration reports.
    pub anchor: usize,
    /// `None` for a computation.
    pub class: Option<LoopClass>,
    /// Including that of inner loops and callees.
    pub activity: Activity,
    is_for_loop: bool,
    /// It is a FOR loop, or one of its exits tests a variable that it steps.
    is_bounded: bool,
    /// Its polls are also those of the code around it. They are not if all it does is wait for them.
    exports_polls: bool,
    /// How many of its own nodes count.
    counter_count: usize,
    has_exit: bool,
    trip_count: Option<f64>,
}

/// The event traps that a program sets. Their polls are implicit in every loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Traps {
    None,
    Input,
    Other,
}

/// Returns a summary for each loop of `forest`, in the same order.
pub fn classify_loops(
    cfg: &LinearCfg,
    graph: &IdleGraph,
    forest: &LoopForest,
    variables: &PolledVariables,
    is_interpreted: bool,
) -> Vec<LoopSummary> {
    let (mut loops, exit_variables) = find_bounds(cfg, graph, forest, variables);
    let mut activities = Vec::from_iter(cfg.nodes.iter().map(|it| variables.get_node_activity(it)));
    for (node_index, activity) in activities.iter().enumerate() {
        let Some(summary) = forest.get_innermost(node_index).map(|it| &mut loops[it]) else {
            continue;
        };
        summary.counter_count += usize::from(activity.contains(Activity::COUNTS));
        summary.exports_polls |= summary.is_bounded || activity.contains(Activity::WORKS);
    }
    let mut is_exported = vec![true; loops.len()];
    for (index, it) in forest.loops.iter().enumerate().rev() {
        is_exported[index] =
            loops[index].exports_polls && it.parent.is_none_or(|it| is_exported[it]);
    }
    let get_exported = |node_index| match forest.get_innermost(node_index) {
        Some(loop_index) if !is_exported[loop_index] => !LOCAL_ACTIVITY,
        _ => Activity::all(),
    };
    add_callee_activities(cfg, graph, &mut activities, get_exported);
    collect_activities(forest, &activities, &mut loops);

    // These flags depend on the first round, and a second takes them to the callers.
    let steering = Steering {
        cfg,
        graph,
        forest,
        variables,
        activities: &activities,
        exit_variables: &exit_variables,
    };
    steering.find_branches().into_iter().for_each(|it| activities[it] |= Activity::STEERS);
    for (it, summary) in forest.loops.iter().zip(&loops) {
        let as_inner_loop = summary.get_activity_as_inner_loop();
        graph
            .predecessors
            .get(it.header)
            .filter(|&from| forest.get_innermost(from) == it.parent)
            .for_each(|from| activities[from] |= as_inner_loop);
    }
    add_callee_activities(cfg, graph, &mut activities, get_exported);
    collect_activities(forest, &activities, &mut loops);

    let traps = find_traps(cfg);
    loops.iter_mut().for_each(|summary| summary.class = summary.classify(traps, is_interpreted));
    loops
}

fn find_traps(cfg: &LinearCfg) -> Traps {
    let input_traps = [&machine::ON_KEY, &machine::ON_STRIG, &machine::ON_PEN];
    if cfg.event_handlers.is_empty() {
        Traps::None
    } else if cfg.called_runtime_functions().any(|function| input_traps.contains(&function)) {
        Traps::Input
    } else {
        Traps::Other
    }
}

/// Also returns each loop's index with each variable that one of its exits tests.
fn find_bounds(
    cfg: &LinearCfg,
    graph: &IdleGraph,
    forest: &LoopForest,
    variables: &PolledVariables,
) -> (Vec<LoopSummary>, FxHashSet<(usize, VarId)>) {
    let summarize = |header| LoopSummary { anchor: header, ..LoopSummary::default() };
    let mut loops = Vec::from_iter(forest.loops.iter().map(|it| summarize(it.header)));
    let (mut exit_variables, mut stepped_variables) = (FxHashSet::default(), Vec::new());
    for (node_index, node) in cfg.nodes.iter().enumerate() {
        let Some(loop_index) = forest.get_innermost(node_index) else { continue };
        let summary = &mut loops[loop_index];
        let is_exit = graph.successors.get(node_index).any(|to| !forest.is_inside(to, loop_index));
        summary.has_exit |= is_exit;
        match node.op {
            Op::Next(id) if cfg.loops[*id] == forest.loops[loop_index].header => {
                (summary.anchor, summary.is_for_loop) = (node_index, true);
                summary.trip_count = cfg.constant_trip_count(node_index);
            }
            _ if calls_any(node, &[&interpreted::LOOP_CONTINUES]) => summary.is_for_loop = true,
            Op::Branch { condition, .. } if is_exit => visit::visit_expr(condition, &mut |expr| {
                let tested = visit::used_places(expr).filter_map(|it| it.root.as_variable());
                exit_variables.extend(tested.map(|variable| (loop_index, variable)));
            }),
            Op::Assign { place, value } => {
                let is_stepped = |&variable: &VarId| {
                    get_step(variable, value).is_some()
                        && !variables.get_polls(value).contains(Activity::POLLS_CLOCK)
                };
                let variable = place.root.as_variable().filter(is_stepped);
                stepped_variables.extend(variable.map(|variable| (loop_index, variable)));
            }
            _ => {}
        }
        summary.is_bounded = summary.is_for_loop;
    }
    for key in stepped_variables {
        loops[key.0].is_bounded |= exit_variables.contains(&key);
    }
    (loops, exit_variables)
}

fn collect_activities(forest: &LoopForest, activities: &[Activity], loops: &mut [LoopSummary]) {
    for (node_index, &activity) in activities.iter().enumerate() {
        if let Some(loop_index) = forest.get_innermost(node_index) {
            loops[loop_index].activity |= activity;
        }
    }
    for (index, it) in forest.loops.iter().enumerate() {
        let Some(parent) = it.parent else { continue };
        let (inner, as_inner_loop) = (&loops[index], loops[index].get_activity_as_inner_loop());
        let visible =
            if inner.exports_polls { inner.activity } else { inner.activity - LOCAL_ACTIVITY };
        loops[parent].activity |= visible | as_inner_loop;
    }
}

impl LoopSummary {
    /// Whether it has no effect on any device.
    pub fn is_pure(&self) -> bool {
        !self.activity.intersects(Activity::POLLS | Activity::OUTPUTS | Activity::WAITS)
    }

    fn get_activity_as_inner_loop(&self) -> Activity {
        if self.activity.contains(Activity::MOVES) {
            Activity::REDRAWS
        } else if self.is_pure() && self.activity.intersects(Activity::WORKS | Activity::ASSIGNS) {
            Activity::COMPUTES | Activity::WORKS
        } else {
            Activity::empty()
        }
    }

    fn classify(&self, traps: Traps, is_interpreted: bool) -> Option<LoopClass> {
        let has = |flags| self.activity.intersects(flags);
        let is_animation = has(Activity::MOVES) && has(Activity::ERASES);
        let frame = |is_game| LoopClass::Frame { is_game, is_counted: self.is_for_loop };
        if !has(Activity::POLLS_INPUT | Activity::POLLS_CLOCK) {
            let is_idle = !has(Activity::WORKS | Activity::ASSIGNS | Activity::OUTPUTS);
            return if self.is_bounded || has(Activity::WAITS) {
                None
            } else if is_idle && (has(Activity::POLLS_STATUS) || traps != Traps::None) {
                Some(LoopClass::Wait { is_for_input: false })
            } else {
                (is_animation && (traps == Traps::Input || !self.has_exit)).then_some(frame(true))
            };
        }
        // A status line, such as a clock, may be redrawn while waiting.
        let has_changing_output = has(Activity::MOVES)
            || has(Activity::PRINTS) && (!has(Activity::LOCATES) || has(Activity::COUNTS));
        // A wait for a key may both count and call RND, but a timed loop that does so measures them.
        let works = has(Activity::WORKS) || self.counter_count > 1 && !has(Activity::POLLS_INPUT);
        if !works && !has_changing_output {
            return if !self.is_bounded {
                Some(LoopClass::Wait {
                    is_for_input: !has(Activity::POLLS_CLOCK | Activity::POLLS_STATUS)
                        && traps == Traps::None,
                })
            } else {
                let is_benchmark = self.trip_count.is_some_and(|it| it >= MAX_WAIT_TRIP_COUNT);
                let counts_iterations = self.is_for_loop && has(Activity::COUNTS);
                (!is_benchmark && !counts_iterations).then_some(LoopClass::CountedWait)
            };
        }
        let (polls_input, computes) = (has(Activity::POLLS_INPUT), has(Activity::COMPUTES));
        let is_steered = polls_input && has(Activity::STEERS) && has(Activity::OUTPUTS);
        if self.is_bounded {
            let is_game =
                if computes { is_steered && is_animation } else { is_steered || is_animation };
            return (polls_input && is_game).then_some(frame(true));
        }
        if is_animation || is_steered && (has(Activity::MOVES) || !computes) {
            return Some(frame(true));
        }
        // An interpreter's games search and compute too, and few of its computations were endless.
        let draws = has(Activity::MOVES) && is_interpreted
            || has(Activity::MOVES | Activity::LOCATES) && !computes
            || has(Activity::REDRAWS);
        (polls_input && draws).then_some(frame(false))
    }
}
