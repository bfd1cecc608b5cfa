//! Classifies the loops that poll the keyboard, the mouse, the clock or a port, and selects the
//! statements whose execution the runtime's throttle is told of.
//!
//! The analysis runs on the [idle graph](idle_graph), whose cycles are what the program does while
//! nobody touches it. It makes a constant number of passes, and none beyond the first if the program
//! has no use for it. Its results are a class and costs for some nodes, so the code of a function
//! does not depend on where the function is.

mod activity;
mod classify;
mod costs;
mod idle_graph;
mod statements;
mod steering;
mod summaries;
#[cfg(test)]
mod tests;

use qbide_abi::settings::Speed;
use rustc_hash::FxHashMap;

use self::activity::Activity;
use self::idle_graph::IdleGraph;
use self::statements::PolledVariables;
use super::LinearCfg;
use crate::analysis::loop_forest::LoopForest;
use crate::hir::Program;

/// What each iteration of a loop reports to the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopClass {
    /// It only polls, and perhaps counts its polls. It is for input if nothing else can end it.
    Wait { is_for_input: bool },
    /// It only polls, a limited number of times.
    CountedWait,
    /// It draws. A game is steered, or erases what it drew. A counted one is a FOR loop.
    Frame { is_game: bool, is_counted: bool },
    /// Any other loop. It reports only where [`Metering::AllStatements`] applies.
    Computation,
}

/// Which statements add their cost to `VmContext::statement_cost`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metering {
    /// Those that frames execute, apart from their inner computations.
    #[default]
    Frames,
    AllStatements,
}

impl From<Option<Speed>> for Metering {
    fn from(speed: Option<Speed>) -> Self {
        match speed {
            Some(Speed::Xt | Speed::I386 | Speed::I486) => Self::AllStatements,
            Some(Speed::Auto | Speed::Full) | None => Self::Frames,
        }
    }
}

/// Each map is keyed by node index.
#[derive(Default)]
pub struct Throttling {
    pub metering: Metering,
    /// One node of each loop that reports, which every iteration executes.
    pub classes: FxHashMap<usize, LoopClass>,
    /// The cost of the basic block that starts at a node.
    pub block_costs: FxHashMap<usize, u32>,
    /// The cost of one iteration of a FOR loop that is charged in full when it starts.
    pub iteration_costs: FxHashMap<usize, u32>,
}

impl Throttling {
    pub fn new(program: &Program, cfg: &LinearCfg, metering: Metering) -> Self {
        let mut throttling = Self { metering, ..Self::default() };
        if may_throttle(cfg) {
            let dialect = program.manifest.dialect.config();
            let variables = PolledVariables::new(program, cfg);
            let graph = IdleGraph::new(cfg, &variables);
            let forest = LoopForest::new(&graph.successors, &graph.predecessors);
            let loops = classify::classify_loops(
                cfg,
                &graph,
                &forest,
                &variables,
                dialect.is_interpreted(),
            );
            throttling.classes =
                loops.iter().filter_map(|it| Some((it.anchor, it.class?))).collect();
            if metering == Metering::Frames && dialect.default_speed != Speed::Full {
                throttling.meter_frames(cfg, &graph, &forest, &loops);
            }
        }
        if metering == Metering::AllStatements {
            throttling.meter_all_statements(cfg);
        }
        throttling
    }
}

fn may_throttle(cfg: &LinearCfg) -> bool {
    let is_relevant = |call: &&crate::hir::Expr| {
        activity::get_call_activity(call).intersects(Activity::POLLS | Activity::MOVES)
    };
    let mut calls = cfg.nodes.iter().flat_map(|node| &node.calls);
    !cfg.event_handlers.is_empty() || calls.any(is_relevant)
}
