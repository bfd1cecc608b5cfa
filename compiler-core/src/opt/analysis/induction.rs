//! Induction variable analysis of one natural loop that has a preheader.
//!
//! It recognises add recurrences among the header's phis, and the one that the exit test bounds.
//! Queries are pattern matches of bounded depth, computed on demand.

use cranelift_entity::SecondaryMap;

use super::range_analysis::LatchCondition;
use crate::mir::{Binary, Block, Cfg, Comparison, Function, Loop, Op, Range, Ty, Unary, Value};

/// The maximum depth of an expression that is rematerialized in a preheader.
pub const MAX_EXPR_DEPTH: u32 = 8;

pub type DefBlocks = SecondaryMap<Value, Option<Block>>;

pub struct InductionLoop<'a> {
    pub cfg: &'a Cfg,
    def_blocks: &'a DefBlocks,
    pub natural_loop: &'a Loop,
    pub preheader: Block,
    /// The block with the only edge back to the header, if there is just one.
    pub latch: Option<Block>,
}

/// A header phi that moves monotonically from `initial` to at most `limit + limit_offset`.
#[derive(Clone, Copy)]
pub struct InductionVariable {
    pub value: Value,
    pub initial: Value,
    pub step: Value,
    pub limit: Value,
    pub limit_offset: i64,
    /// The test that ends the loop.
    pub condition: Value,
}

/// In the next iteration the header phi `parameter` is `next`, which is itself plus `step`.
pub struct AddRecurrence {
    pub parameter: Value,
    pub step: Value,
    pub next: Value,
}

/// What is rounded, if `value` is a rounding to a SINGLE.
pub fn strip_single_rounding(f: &Function, value: Value) -> Value {
    if matches!(f.op(value), Op::Unary(Unary::AsSingle { .. })) {
        f.values[value].args[0]
    } else {
        value
    }
}

impl<'a> InductionLoop<'a> {
    pub fn new(
        f: &Function,
        cfg: &'a Cfg,
        def_blocks: &'a DefBlocks,
        natural_loop: &'a Loop,
    ) -> Option<Self> {
        let preheader = cfg.find_preheader(f, natural_loop)?;
        let latch = match *cfg.predecessors(natural_loop.header) {
            [a, b] => Some(if a == preheader { b } else { a }),
            _ => None,
        };
        Some(Self { cfg, def_blocks, natural_loop, preheader, latch })
    }

    pub fn def_block(&self, value: Value) -> Option<Block> {
        self.def_blocks[value]
    }

    pub fn is_defined_outside(&self, value: Value) -> bool {
        self.def_block(value)
            .is_none_or(|def_block| !self.cfg.is_in_loop(self.natural_loop, def_block))
    }

    /// Whether `value` is loop-invariant, and can be computed in the preheader.
    pub fn is_invariant(&self, f: &Function, value: Value, depth: u32) -> bool {
        let is_computable =
            || f.values[value].args.iter().all(|&arg| self.is_invariant(f, arg, depth - 1));
        self.is_defined_outside(value) || depth > 0 && f.is_speculatable(value) && is_computable()
    }

    /// The loop's blocks, and the cold blocks without successors that only it leads to.
    pub fn collect_blocks_to_clone(&self, f: &Function) -> Vec<Block> {
        let exits =
            self.natural_loop.blocks.iter().flat_map(|&block| f.blocks[block].terminator.targets());
        let is_dead_end = |&to: &Block| {
            let data = &f.blocks[to];
            data.is_cold && data.terminator.edges.is_empty() && self.cfg.predecessors(to).len() == 1
        };
        self.natural_loop.blocks.iter().copied().chain(exits.filter(is_dead_end)).collect()
    }

    /// `range` returns the range of a step.
    pub fn find_induction_variable(
        &self,
        f: &Function,
        range: impl Fn(Value) -> Range,
    ) -> Option<InductionVariable> {
        let header = self.natural_loop.header;
        let latches = self.cfg.predecessors(header).iter().filter(|&&it| it != self.preheader);
        let edges = latches.flat_map(|&from| {
            f.blocks[from]
                .terminator
                .edges
                .iter()
                .enumerate()
                .map(move |(index, it)| (from, index, it))
        });
        let back: Vec<_> = edges.filter(|(.., edge)| edge.to == header).collect();
        f.blocks[header].parameters.iter().enumerate().find_map(|(position, &value)| {
            let mut changing = back.iter().filter(|(.., edge)| edge.args[position] != value);
            let (&(from, index, edge), None) = (changing.next()?, changing.next()) else {
                return None;
            };
            let (next, latch) =
                (edge.args[position], LatchCondition::find(f, self.cfg, from, index)?);
            let [base, step] =
                f.match_op(strip_single_rounding(f, next), Op::Binary(Binary::Add))?;
            let ((comparison, limit), steps) = (latch.limit_of(next)?, range(step));
            let limit_offset = match comparison {
                Comparison::LessOrEqual if steps.low >= 0.0 => 0,
                Comparison::GreaterOrEqual if steps.high <= 0.0 => 0,
                Comparison::Less if steps.low >= 0.0 => -1,
                Comparison::Greater if steps.high <= 0.0 => 1,
                _ => return None,
            };
            let (first, condition) = (self.initial_value(f, value), latch.condition);
            let is_simple = f.ty(value) == Ty::Int && base == value && steps.is_finite();
            let counter =
                InductionVariable { value, initial: first, step, limit, limit_offset, condition };
            (is_simple && self.is_invariant(f, limit, MAX_EXPR_DEPTH)).then_some(counter)
        })
    }

    /// A counter whose step is a constant, and that step.
    pub fn find_constant_step_variable(&self, f: &Function) -> Option<(InductionVariable, i64)> {
        let range =
            |step| f.as_int(step).map_or(Range::any(Ty::Int), |it| Range::constant(it as f64));
        let counter = self.find_induction_variable(f, range)?;
        Some((counter, f.as_int(counter.step).filter(|&step| step != 0)?))
    }

    /// The bound on the final value of `counter`, computed in `block`.
    pub fn emit_final_value(
        &self,
        f: &mut Function,
        block: Block,
        counter: InductionVariable,
    ) -> Value {
        let (limit, limit_offset) =
            (self.rematerialize(f, block, counter.limit, &[]), f.int(counter.limit_offset));
        f.append_folded(block, Binary::Add, limit, limit_offset)
    }

    /// The value of a header phi in the first iteration.
    pub fn initial_value(&self, f: &Function, parameter: Value) -> Value {
        let position =
            f.blocks[self.natural_loop.header].parameters.iter().position(|&it| it == parameter);
        f.blocks[self.preheader].terminator.edges[0].args
            [position.expect("a parameter of the header")]
    }

    /// Each parameter of the header and its value for the next iteration, if the loop has one
    /// latch.
    pub fn loop_carried_values(&self, f: &Function) -> impl Iterator<Item = (Value, Value)> {
        let edges = self.latch.iter().flat_map(|&latch| &f.blocks[latch].terminator.edges);
        let next =
            edges.filter(|edge| edge.to == self.natural_loop.header).flat_map(|edge| &edge.args);
        f.blocks[self.natural_loop.header].parameters.iter().copied().zip(next.copied())
    }

    /// Each integer header phi to which every iteration adds a value.
    pub fn add_recurrences(&self, f: &Function) -> impl Iterator<Item = AddRecurrence> {
        self.loop_carried_values(f).filter_map(|(parameter, next)| {
            let [base, step] = f.match_op(next, Op::Binary(Binary::Add))?;
            (base == parameter && f.ty(next) == Ty::Int).then_some(AddRecurrence {
                parameter,
                step,
                next,
            })
        })
    }

    /// Each parameter of the header that every iteration adds a constant to, and that constant.
    pub fn constant_steps(&self, f: &Function) -> impl Iterator<Item = (Value, i64)> {
        self.add_recurrences(f).filter_map(|sum| Some((sum.parameter, f.as_int(sum.step)?)))
    }

    /// Computes `value` in `block`, outside the loop, with `substitutions` for some header phis.
    pub fn rematerialize(
        &self,
        f: &mut Function,
        block: Block,
        value: Value,
        substitutions: &[(Value, Value)],
    ) -> Value {
        if let Some(&(_, replacement)) = substitutions.iter().find(|pair| pair.0 == value) {
            return replacement;
        }
        if self.is_defined_outside(value) {
            return value;
        }
        let inst = f.values[value].clone();
        let args: Vec<_> =
            inst.args.iter().map(|&arg| self.rematerialize(f, block, arg, substitutions)).collect();
        f.append_clone(block, value, &args)
    }

    /// Adds a header phi. `next` receives it, and returns its value for the next iteration.
    pub fn add_header_parameter(
        &self,
        f: &mut Function,
        first: Value,
        next: impl FnOnce(&mut Function, Value) -> Value,
    ) -> Value {
        let (header, latch) =
            (self.natural_loop.header, self.latch.expect("the loop has one latch"));
        let parameter = f.add_parameter(header, f.ty(first));
        let next = next(f, parameter);
        for (from, arg) in [(self.preheader, first), (latch, next)] {
            let edges = f.blocks[from].terminator.edges.iter_mut();
            edges.filter(|edge| edge.to == header).for_each(|edge| edge.args.push(arg));
        }
        parameter
    }
}
