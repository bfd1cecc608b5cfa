//! Loop versioning: removes bounds and overflow checks from counted loops.
//!
//! A check that is linear in the induction variable holds in every iteration if it holds at both
//! ends. So guards test the ends in the preheader, and the loop runs without those checks. If a
//! guard fails, a clone with all the checks runs, and raises any error in the right iteration. Each
//! innermost loop of bounded size is cloned at most once. Roundings to a SINGLE, and the wraps in
//! the operands of those checks, are removed in the same way.

use rustc_hash::FxHashSet;

use crate::mir::{
    Binary, Block, Comparison, Function, MAX_EXACT_SINGLE, Op, Range, Terminator, Test, Ty, Unary,
    Value, Width,
};
use crate::opt::analysis::induction::{
    InductionLoop, InductionVariable, MAX_EXPR_DEPTH, strip_single_rounding,
};
use crate::opt::analysis::range_analysis::{Ranges, analyze_ranges};
use crate::opt::scalar::safepoints::{self, MAX_ITERATIONS_WITHOUT_SAFEPOINT};
use crate::opt::util::cfg_edit;
use crate::opt::util::clone_blocks::BlockCloner;

/// The maximum number of warm instructions in a loop that is cloned.
pub const MAX_CLONED_LOOP_SIZE: usize = 400;
/// No linear expression may come near wrapping, whichever end it is evaluated at.
const MAX_LINEAR_MAGNITUDE: f64 = (1_u64 << 61) as f64;
/// An expression that varies by less, and fits 32 bits at both ends, fits them throughout: it cannot
/// have gone round all of 64 bits in between.
const MAX_WRAPPED_VARIATION: f64 = (3_u64 << 62) as f64;

struct Candidate<'a> {
    induction: InductionLoop<'a>,
    ranges: &'a Ranges,
    counter: Option<InductionVariable>,
}

/// What can be removed from a loop once its guards have passed.
struct RemovableChecks {
    /// Each with the edge that it takes when it holds.
    checks: Vec<(Block, usize)>,
    roundings: Vec<Value>,
    wraps: Vec<(Value, Width)>,
    safepoints: bool,
}

pub fn version_loops(f: &mut Function) -> bool {
    let cfg = cfg_edit::insert_preheaders(f);
    let mut loops = cfg.find_innermost_loops(f);
    loops.retain(|natural_loop| {
        let checks = natural_loop.blocks.iter().any(|&block| f.likely_edge(block).is_some());
        natural_loop.warm_inst_count(f) <= MAX_CLONED_LOOP_SIZE
            && (checks || natural_loop.insts(f).any(|it| strip_single_rounding(f, it) != it))
    });
    if loops.is_empty() {
        return false;
    }
    let (def_blocks, ranges) = (cfg.compute_def_blocks(f), analyze_ranges(f, &cfg, |_, _| {}));
    let mut cloner = BlockCloner::default();
    for natural_loop in &loops {
        let Some(induction) = InductionLoop::new(f, &cfg, &def_blocks, natural_loop) else {
            continue;
        };
        let counter = induction.find_induction_variable(f, |step| ranges[step]);
        Candidate { induction, ranges: &ranges, counter }.version_loop(f, &mut cloner);
    }
    cloner.finish(f)
}

impl Candidate<'_> {
    /// A bound on the magnitude of `value` at either end, if it is linear in the counter.
    fn bound_magnitude(&self, f: &Function, value: Value, depth: u32) -> Option<f64> {
        if self.induction.is_invariant(f, value, depth) {
            return Some(self.ranges[value].magnitude());
        }
        let counter = self.counter?;
        if value == counter.value {
            return Some(
                self.ranges[counter.initial].join(self.ranges[counter.limit]).magnitude() + 1.0,
            );
        }
        if let Op::Unary(Unary::Wrap(Width::I16 | Width::I32 | Width::U32)) = f.op(value) {
            let operand = f.values[value].args[0];
            let variation = self.bound_variation(f, operand, depth.checked_sub(1)?)?;
            return (variation < MAX_WRAPPED_VARIATION).then_some(u32::MAX.into());
        }
        let value = strip_single_rounding(f, value);
        let [a, b] = f.match_op(value, f.op(value)).filter(|_| depth > 0)?;
        let sizes = || {
            Some((self.bound_magnitude(f, a, depth - 1)?, self.bound_magnitude(f, b, depth - 1)?))
        };
        match f.op(value) {
            Op::Binary(Binary::Add | Binary::Subtract) => sizes().map(|(a, b)| a + b),
            Op::Binary(Binary::Multiply)
                if [a, b].iter().any(|&it| self.induction.is_invariant(f, it, depth - 1)) =>
            {
                sizes().map(|(a, b)| a * b)
            }
            _ => None,
        }
    }

    /// A bound on the difference between the values at the two ends, if `value` is linear in the
    /// counter. Unlike a magnitude, it does not depend on an invariant term such as `y * width`.
    fn bound_variation(&self, f: &Function, value: Value, depth: u32) -> Option<f64> {
        let is_invariant = |value| self.induction.is_invariant(f, value, depth);
        let variation = |operand| self.bound_variation(f, operand, depth.checked_sub(1)?);
        match (f.op(value), f.match_op(value, f.op(value))) {
            _ if is_invariant(value) => Some(0.0),
            (Op::Binary(Binary::Add | Binary::Subtract), Some([a, b])) => {
                Some(variation(a)? + variation(b)?)
            }
            (Op::Binary(Binary::Multiply), Some([a, b])) => {
                let (factor, term) = if is_invariant(a) { (a, b) } else { (b, a) };
                is_invariant(factor).then_some(variation(term)? * self.ranges[factor].magnitude())
            }
            _ => Some(
                2.0 * self
                    .bound_magnitude(f, value, depth)
                    .filter(|&it| it < MAX_LINEAR_MAGNITUDE)?,
            ),
        }
    }

    fn is_linear(&self, f: &Function, value: Value) -> bool {
        f.ty(value) == Ty::Int
            && self
                .bound_magnitude(f, value, MAX_EXPR_DEPTH)
                .is_some_and(|it| it < MAX_LINEAR_MAGNITUDE)
    }

    /// Whether the iterations in which `condition` takes `edge` are contiguous.
    fn is_convex(&self, f: &Function, condition: Value, edge: usize) -> bool {
        let is_interval = match f.op(condition) {
            Op::Test(Test::Within(..) | Test::Below) => edge == 0,
            Op::Test(Test::Compare(it)) => !matches!(it, Comparison::Equal | Comparison::NotEqual),
            _ => false,
        };
        is_interval && f.values[condition].args.iter().all(|&it| self.is_linear(f, it))
    }

    /// Whether a condition on the counter skips `block` in some iterations, in which its check may
    /// well fail.
    fn is_guarded_by_counter(&self, f: &Function, block: Block) -> bool {
        let InductionLoop { cfg, natural_loop, .. } = self.induction;
        let mut inside = cfg.dominators(block).take_while(|&it| it != natural_loop.header);
        inside.any(|it| match *cfg.predecessors(it) {
            [from] if f.likely_edge(from).is_none() => {
                let args = f.blocks[from].terminator.args.iter().flat_map(|&it| &f.values[it].args);
                let mut operands =
                    args.filter(|&&it| !self.induction.is_invariant(f, it, MAX_EXPR_DEPTH));
                operands.any(|&it| self.is_linear(f, it))
            }
            _ => false,
        })
    }

    fn find_removable(&self, f: &Function) -> RemovableChecks {
        let natural_loop = self.induction.natural_loop;
        let checks =
            natural_loop.blocks.iter().filter_map(|&block| Some((block, f.likely_edge(block)?)));
        let checks = checks.filter(|&(block, edge)| {
            let condition = f.blocks[block].terminator.args[0];
            (self.induction.is_invariant(f, condition, MAX_EXPR_DEPTH)
                || self.is_convex(f, condition, edge) && !self.is_guarded_by_counter(f, block))
                && self.counter.is_none_or(|it| it.condition != condition)
        });
        let roundings = natural_loop
            .insts(f)
            .filter(|&it| strip_single_rounding(f, it) != it && self.is_linear(f, it));
        let moves = self
            .counter
            .is_some_and(|it| !self.ranges[it.step].contains(0.0) && self.is_linear(f, it.value));
        let safepoints = moves && safepoints::has_removable_safepoints(f, natural_loop);
        let (checks, roundings): (Vec<_>, Vec<_>) = (checks.collect(), roundings.collect());
        let conditions = checks.iter().map(|&(block, _)| f.blocks[block].terminator.args[0]);
        let wraps = self.collect_wraps(f, conditions.chain(roundings.iter().copied()).collect());
        RemovableChecks { checks, roundings, wraps, safepoints }
    }

    /// The wraps that the `pending` values depend on, which are linear only if none of them wraps.
    fn collect_wraps(&self, f: &Function, mut pending: Vec<Value>) -> Vec<(Value, Width)> {
        let (mut wraps, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if seen.insert(value) && !self.induction.is_invariant(f, value, MAX_EXPR_DEPTH) {
                if let Op::Unary(Unary::Wrap(width)) = f.op(value) {
                    wraps.push((value, width));
                }
                pending.extend(&f.values[value].args);
            }
        }
        wraps
    }

    fn version_loop(&self, f: &mut Function, cloner: &mut BlockCloner) {
        let removable = self.find_removable(f);
        if removable.checks.is_empty() && removable.roundings.is_empty() && !removable.safepoints {
            return;
        }
        let (header, failed) = (self.induction.natural_loop.header, f.add_block(false));
        let checked_header =
            cloner.clone_blocks(f, &self.induction.collect_blocks_to_clone(f))[&header];
        f.blocks[failed].terminator = f.blocks[self.induction.preheader].terminator.clone();
        f.blocks[failed].terminator.redirect(header, checked_header);
        self.emit_guards(f, &removable, failed);
        for (block, edge) in removable.checks {
            f.blocks[block].terminator =
                Terminator::jump(f.blocks[block].terminator.edges.swap_remove(edge));
        }
        if removable.safepoints {
            safepoints::remove_loop_safepoints(f, self.induction.natural_loop);
        }
        for value in removable.roundings.into_iter().chain(removable.wraps.iter().map(|it| it.0)) {
            f.values[value].op = Op::Unary(Unary::Copy);
        }
    }

    fn emit_guards(&self, f: &mut Function, removable: &RemovableChecks, failed: Block) {
        let (induction, mut block) = (&self.induction, self.induction.preheader);
        let passed = f.blocks[block].terminator.clone();
        let ends = self.counter.map_or([None; 2], |counter| {
            [counter.initial, induction.emit_final_value(f, block, counter)]
                .map(|it| Some((counter.value, it)))
        });
        let mut require =
            |f: &mut Function, edge, condition: &dyn Fn(&mut Function, Block) -> Value| {
                let (condition, next) = (condition(f, block), f.add_block(false));
                let [yes, no] = if edge == 0 { [next, failed] } else { [failed, next] };
                f.blocks[block].terminator = Terminator::branch(condition, yes, no);
                block = next;
            };
        if let ([Some((_, first)), Some((_, last))], true) = (ends, removable.safepoints) {
            require(f, 0, &|f, block| {
                let distance = f.append_folded(block, Binary::Subtract, last, first);
                emit_magnitude_check(f, block, distance, MAX_ITERATIONS_WITHOUT_SAFEPOINT)
            });
        }
        for (&rounding, end) in removable.roundings.iter().flat_map(|it| ends.map(|end| (it, end)))
        {
            require(f, 0, &|f, block| {
                let value = induction.rematerialize(f, block, rounding, end.as_slice());
                emit_magnitude_check(f, block, value, MAX_EXACT_SINGLE as i32 - 1)
            });
        }
        for (&(wrap, width), end) in removable.wraps.iter().flat_map(|it| ends.map(|end| (it, end)))
        {
            // The conversions saturate, which only makes the guard of an unsigned wrap stricter.
            let Range { low, high, .. } = Range::of_width(width);
            require(f, 0, &|f, block| {
                let operand = f.values[wrap].args[0];
                let value = induction.rematerialize(f, block, operand, end.as_slice());
                f.append(block, Op::Test(Test::Within(low as i32, high as i32)), Ty::Int, &[value])
            });
        }
        for (&(check, edge), end) in
            removable.checks.iter().flat_map(|it| ends.map(|end| (it, end)))
        {
            let condition = f.blocks[check].terminator.args[0];
            require(f, edge, &|f, block| {
                induction.rematerialize(f, block, condition, end.as_slice())
            });
        }
        f.blocks[block].terminator = passed;
    }
}

fn emit_magnitude_check(f: &mut Function, block: Block, value: Value, limit: i32) -> Value {
    f.append(block, Op::Test(Test::Within(-limit, limit)), Ty::Int, &[value])
}
