//! Range analysis: abstract interpretation of one function over intervals.
//!
//! It iterates over the blocks in dominator order until the ranges of loop phis reach a fixpoint.
//! Widening jumps to the loop's own limit or to a threshold, so a few linear iterations suffice,
//! and `MAX_ITERATIONS` bounds them. The result contains every value that can occur at run time.

use cranelift_entity::SecondaryMap;

use super::interval_arithmetic;
use super::range_context::RangeContext;
use crate::mir::{
    Block, Cfg, Comparison, Function, Op, Range, Terminator, TerminatorKind, Test, Ty, Value,
};

/// After this many iterations, loop phis get the full range of their type.
const MAX_ITERATIONS: usize = 24;
/// How often a phi grows exactly before widening starts, and how often it is widened to its loop's
/// limit.
const WIDENING_DELAY: u8 = 2;
const MAX_LIMIT_WIDENINGS: u8 = 4;

#[derive(Clone, Copy)]
struct Incoming {
    /// From forward edges, in this iteration.
    forward: Range,
    /// From retreating edges, as assumed.
    backward: Range,
    /// From retreating edges, in this iteration.
    latest: Range,
    widening_count: u8,
}

#[derive(Clone, Copy, Default)]
struct Reached {
    forward: bool,
    backward: bool,
}

struct RangeAnalysis<'f> {
    f: &'f Function,
    cfg: &'f Cfg,
    context: RangeContext,
    incoming: SecondaryMap<Value, Incoming>,
    reached: SecondaryMap<Block, Reached>,
    changed: bool,
}

/// What the final iteration reports to the observer.
pub enum RangeEvent<'f> {
    Inst(Value),
    Return(&'f [Value]),
}

/// The range of each value where it is defined, which is empty in code that cannot run.
pub type Ranges = SecondaryMap<Value, Range>;

pub fn analyze_ranges(
    f: &Function,
    cfg: &Cfg,
    mut observe: impl FnMut(&RangeContext, RangeEvent),
) -> Ranges {
    let empty = Incoming {
        forward: Range::EMPTY,
        backward: Range::EMPTY,
        latest: Range::EMPTY,
        widening_count: 0,
    };
    let (incoming, reached) = (f.new_value_map(empty), f.new_block_map(Reached::default()));
    let mut analysis =
        RangeAnalysis { f, cfg, context: RangeContext::new(f), incoming, reached, changed: true };
    let has_cycle = cfg
        .order
        .iter()
        .any(|&to| cfg.predecessors(to).iter().any(|&from| cfg.is_retreating_edge(from, to)));
    let has_converged =
        !has_cycle || (0..MAX_ITERATIONS).any(|_| !analysis.run_iteration(&mut |_, _| {}));
    for &block in &cfg.order {
        analysis.reached[block].backward |= !has_converged;
        for &parameter in &f.blocks[block].parameters {
            let it = &mut analysis.incoming[parameter];
            it.backward = if has_converged { it.latest } else { Range::any(f.ty(parameter)) };
        }
    }
    analysis.context = RangeContext::new(f);
    analysis.run_iteration(&mut observe);
    analysis.context.into_definitions(f)
}

impl RangeAnalysis<'_> {
    /// Returns whether any range grew.
    fn run_iteration(&mut self, observe: &mut impl FnMut(&RangeContext, RangeEvent)) -> bool {
        let f = self.f;
        self.changed = false;
        self.reached[Function::ENTRY].forward =
            !f.parameter_ranges.iter().any(|range| range.is_empty());
        for (&parameter, &range) in
            f.blocks[Function::ENTRY].parameters.iter().zip(&f.parameter_ranges)
        {
            self.incoming[parameter].forward = range;
        }
        for &block in &self.cfg.order {
            let reached = &mut self.reached[block];
            if !(std::mem::take(&mut reached.forward) || reached.backward) {
                continue;
            }
            let data = &f.blocks[block];
            self.context.enter_block(f, self.cfg, block);
            for &parameter in &data.parameters {
                let it = &mut self.incoming[parameter];
                self.context.define(parameter, it.forward.join(it.backward));
                (it.forward, it.latest) = (Range::EMPTY, Range::EMPTY);
            }
            for &value in &data.insts {
                let inst = &f.values[value];
                self.context.define(value, self.context.evaluate(f, inst.op, inst.ty, &inst.args));
                observe(&self.context, RangeEvent::Inst(value));
            }
            if data.terminator.kind == TerminatorKind::Return {
                observe(&self.context, RangeEvent::Return(&data.terminator.args));
            }
            (0..data.terminator.edges.len()).for_each(|edge| self.propagate_edge(block, edge));
        }
        self.changed
    }

    fn propagate_edge(&mut self, from: Block, index: usize) {
        let (f, terminator) = (self.f, &self.f.blocks[from].terminator);
        let edge = &terminator.edges[index];
        let is_backward = self.cfg.is_retreating_edge(from, edge.to);
        let is_taken = if edge.args.is_empty() {
            self.context.is_edge_feasible(f, terminator, index)
        } else {
            let latch =
                is_backward.then(|| LatchCondition::find(f, self.cfg, from, index)).flatten();
            let pass = |context: &RangeContext| {
                for (&parameter, &arg) in f.blocks[edge.to].parameters.iter().zip(&edge.args) {
                    let (it, range) = (&mut self.incoming[parameter], context.get_range(f, arg));
                    if is_backward {
                        let limit = latch
                            .and_then(|latch| latch.limit_of(arg))
                            .map(|(comparison, it)| (comparison, context.get_range(f, it)));
                        self.changed |= it.widen(range, limit, f.ty(parameter));
                    } else {
                        it.forward = it.forward.join(range);
                    }
                }
            };
            self.context.with_edge_assumed(f, terminator, index, pass).is_some()
        };
        let reached = &mut self.reached[edge.to];
        if is_taken && is_backward {
            self.changed |= !std::mem::replace(&mut reached.backward, true)
                && !self.cfg.dominates(edge.to, from);
            reached.backward &= !self.cfg.dominates(edge.to, from);
        } else {
            reached.forward |= is_taken;
        }
    }
}

impl Incoming {
    fn widen(&mut self, range: Range, limit: Option<(Comparison, Range)>, ty: Ty) -> bool {
        self.latest = self.latest.join(range);
        if self.backward.contains_range(range) {
            return false;
        }
        self.widening_count = self.widening_count.saturating_add(1);
        let mut both = self.backward.join(range);
        match limit
            .filter(|(_, limit)| limit.is_finite() && self.widening_count <= MAX_LIMIT_WIDENINGS)
        {
            Some((comparison @ (Comparison::Less | Comparison::LessOrEqual), limit)) => {
                let bound = interval_arithmetic::refine_by_comparison(
                    comparison,
                    Range { high: f64::INFINITY, ..both },
                    limit,
                );
                both.high = both.high.max(bound.high);
            }
            Some((comparison @ (Comparison::Greater | Comparison::GreaterOrEqual), limit)) => {
                let bound = interval_arithmetic::refine_by_comparison(
                    comparison,
                    Range { low: f64::NEG_INFINITY, ..both },
                    limit,
                );
                both.low = both.low.min(bound.low);
            }
            _ if self.widening_count > WIDENING_DELAY => {
                both = interval_arithmetic::widen(self.backward, range, ty)
            }
            _ => {}
        }
        self.backward = both;
        true
    }
}

/// The comparison that holds whenever one back edge is taken.
#[derive(Clone, Copy)]
pub struct LatchCondition {
    pub condition: Value,
    comparison: Comparison,
    operands: [Value; 2],
}

impl LatchCondition {
    pub fn find(f: &Function, cfg: &Cfg, from: Block, edge: usize) -> Option<Self> {
        let terminator: &Terminator = &f.blocks[from].terminator;
        if let (TerminatorKind::Jump, &[before]) = (terminator.kind, cfg.predecessors(from)) {
            let edge = f.blocks[before].terminator.targets().position(|to| to == from)?;
            return Self::find(f, cfg, before, edge)
                .filter(|_| f.blocks[before].terminator.kind == TerminatorKind::Branch);
        }
        let condition =
            *terminator.args.first().filter(|_| terminator.kind == TerminatorKind::Branch)?;
        let Op::Test(Test::Compare(comparison)) = f.op(condition) else { return None };
        let operands = f.match_op(condition, f.op(condition))?;
        Some(Self {
            condition,
            comparison: if edge == 0 { comparison } else { comparison.negated() },
            operands,
        })
    }

    /// If `value` is an operand, its relation to the other operand, and that operand.
    pub fn limit_of(self, value: Value) -> Option<(Comparison, Value)> {
        match self.operands {
            [left, right] if left == value => Some((self.comparison, right)),
            [left, right] if right == value => Some((self.comparison.swapped(), left)),
            _ => None,
        }
    }
}
