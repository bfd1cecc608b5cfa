//! The range of each SSA value at a program point, refined by the dominating branches.
//!
//! A client visits blocks in dominator order, and refinements are undone on leaving a subtree. A
//! refinement propagates backwards through at most `MAX_REFINEMENT_DEPTH` operands, so each
//! operation is O(1).

use cranelift_entity::SecondaryMap;

use super::interval_arithmetic::{self, MAX_ROUNDABLE, exact_limit};
use crate::mir::{
    Binary, Block, Cfg, Comparison, Constant, Function, MAX_EXACT_SINGLE, Op, Range, Terminator,
    TerminatorKind, Test, Ty, Unary, Value,
};
use crate::opt::util::scoped_map::ScopedMap;

/// Through how many operands a refinement propagates backwards.
const MAX_REFINEMENT_DEPTH: u32 = 4;

/// An empty range means that the program point is unreachable.
pub struct RangeContext(ScopedMap<Value, Range>);

impl RangeContext {
    pub fn new(f: &Function) -> Self {
        Self(ScopedMap::new(f.new_value_map(Range::EMPTY)))
    }

    /// Advances to `block`, which is next in `cfg.order`.
    pub fn enter_block(&mut self, f: &Function, cfg: &Cfg, block: Block) {
        self.0.enter_block(cfg, block);
        if let [from] = *cfg.predecessors(block) {
            let terminator = &f.blocks[from].terminator;
            self.assume_edge(
                f,
                terminator,
                terminator.targets().position(|to| to == block).unwrap_or(0),
            );
        }
    }

    pub fn define(&mut self, value: Value, range: Range) {
        self.0.define(value, range);
    }

    /// The range of each value where it is defined.
    pub fn into_definitions(mut self, f: &Function) -> SecondaryMap<Value, Range> {
        self.0.roll_back(0);
        let mut ranges = f.new_value_map(Range::EMPTY);
        f.values.keys().for_each(|value| ranges[value] = self.get_range(f, value));
        ranges
    }

    pub fn get_range(&self, f: &Function, value: Value) -> Range {
        match f.op(value) {
            Op::Constant(Constant::Int(int)) => {
                interval_arithmetic::integer_range(int as f64, int as f64)
            }
            Op::Constant(Constant::Float(bits)) if f64::from_bits(bits).is_finite() => {
                Range::constant(f64::from_bits(bits))
            }
            Op::Constant(_) => Range::any(f.ty(value)),
            // A later refinement of the operand holds for the result too.
            Op::Unary(op @ (Unary::AsSingle { .. } | Unary::ToFloat))
                if !self.0[value].is_empty() =>
            {
                let operand = self.get_range(f, f.values[value].args[0]);
                self.0[value].meet(interval_arithmetic::evaluate_unary(op, operand, f.ty(value)))
            }
            // Peepholes move a check on a sum to its base, and it must still refine the sum.
            Op::Binary(Binary::Add) => {
                let (base, offset) = f.split_offset(value);
                let (sum, base) = (self.0[value], self.0[base]);
                if offset == 0 || base.is_empty() {
                    return sum;
                }
                let offset = interval_arithmetic::integer_range(offset as f64, offset as f64);
                sum.meet(interval_arithmetic::evaluate_binary(
                    Binary::Add,
                    base,
                    offset,
                    Ty::Int,
                    false,
                ))
            }
            _ => self.0[value],
        }
    }

    pub fn evaluate(&self, f: &Function, op: Op, ty: Ty, args: &[Value]) -> Range {
        let operand =
            |index: usize| args.get(index).map_or(Range::FLAG, |&arg| self.get_range(f, arg));
        let (a, b) = match op {
            Op::LoadSlot(slot) => return f.slot_access(slot).range,
            Op::Load(access, _) => return f.accesses[access].range,
            Op::Call(call) => return f.calls[call].range,
            Op::SecondResult => {
                return Range::integral(-1.0, qbide_abi::layout::MAX_STRING_LENGTH as f64);
            }
            _ if !op.is_pure() => return Range::any(ty),
            _ => (operand(0), operand(1)),
        };
        match op {
            _ if a.is_empty() || b.is_empty() => Range::EMPTY,
            Op::Unary(op) => interval_arithmetic::evaluate_unary(op, a, ty),
            Op::Binary(op) => {
                interval_arithmetic::evaluate_binary(op, a, b, ty, args[0] == args[1])
            }
            Op::Test(test) => interval_arithmetic::evaluate_test(
                test,
                a,
                b,
                args.first().map_or(Ty::Int, |&arg| f.ty(arg)),
            ),
            _ if a.as_constant() == Some(0.0) => operand(2),
            _ if !a.contains(0.0) => b,
            _ => b.join(operand(2)),
        }
    }

    /// Runs `visit` with the condition of `edge` assumed, if that edge is feasible.
    pub fn with_edge_assumed<T>(
        &mut self,
        f: &Function,
        terminator: &Terminator,
        edge: usize,
        visit: impl FnOnce(&Self) -> T,
    ) -> Option<T> {
        let mark = self.0.checkpoint();
        let result = self.assume_edge(f, terminator, edge).then(|| visit(self));
        self.0.roll_back(mark);
        result
    }

    /// Whether `edge` is feasible, judging only by the range of the condition.
    pub fn is_edge_feasible(&self, f: &Function, terminator: &Terminator, edge: usize) -> bool {
        let Some(range) = terminator.args.first().map(|&arg| self.get_range(f, arg)) else {
            return true;
        };
        match (terminator.kind, edge) {
            _ if range.is_empty() => false,
            (TerminatorKind::Branch, 0) => range.as_constant() != Some(0.0),
            (TerminatorKind::Branch, _) => range.contains(0.0),
            _ if edge + 1 < terminator.edges.len() => range.contains(edge as f64),
            _ => !Range::integral(0.0, edge as f64 - 1.0).contains_range(range),
        }
    }

    fn assume_edge(&mut self, f: &Function, terminator: &Terminator, edge: usize) -> bool {
        let is_allowed = self.is_edge_feasible(f, terminator, edge);
        match terminator.kind {
            TerminatorKind::Branch => {
                self.assume_condition(f, terminator.args[0], edge == 0) && is_allowed
            }
            TerminatorKind::Switch if edge + 1 < terminator.edges.len() => {
                self.narrow(
                    f,
                    terminator.args[0],
                    Range::constant(edge as f64),
                    MAX_REFINEMENT_DEPTH,
                ) && is_allowed
            }
            _ => is_allowed,
        }
    }

    fn assume_condition(&mut self, f: &Function, condition: Value, holds: bool) -> bool {
        let Op::Test(test) = f.op(condition) else {
            return holds || self.narrow(f, condition, Range::constant(0.0), MAX_REFINEMENT_DEPTH);
        };
        self.0.set(condition, Range::constant(holds.into()));
        let args = f.values[condition].args.as_slice();
        let [a, b] =
            [0, 1].map(|index| args.get(index).map_or(Range::EMPTY, |&arg| self.get_range(f, arg)));
        let narrowed = match test {
            Test::Compare(comparison) => {
                let comparison = if holds { comparison } else { comparison.negated() };
                // A NaN fails every comparison except inequality, so a failed one implies nothing.
                let excludes_nan = holds && comparison != Comparison::NotEqual;
                if f.ty(args[0]) != Ty::Int && !excludes_nan && !(a.is_finite() && b.is_finite()) {
                    return true;
                }
                [
                    interval_arithmetic::refine_by_comparison(comparison, a, b),
                    interval_arithmetic::refine_by_comparison(comparison.swapped(), b, a),
                ]
            }
            Test::Within(low, high) if holds => [Range::integral(low.into(), high.into()), b],
            Test::Below if holds => {
                [Range::integral(0.0, b.high - 1.0), Range::integral(a.low.max(0.0) + 1.0, b.high)]
            }
            Test::Finite | Test::WithinMbf if holds => {
                [Range::passing_test(test, f.ty(args[0])), b]
            }
            _ => return true,
        };
        args.iter()
            .zip(narrowed)
            .all(|(&arg, range)| self.narrow(f, arg, range, MAX_REFINEMENT_DEPTH))
    }

    /// Returns false if `value` cannot be in `range`.
    pub fn narrow(&mut self, f: &Function, value: Value, range: Range, depth: u32) -> bool {
        let before = self.get_range(f, value);
        let range = before.meet(range);
        if range == before || range.is_empty() || f.is_constant(value) {
            return !range.is_empty();
        }
        self.0.set(value, range);
        match self.infer_operand_range(f, value, range).filter(|_| depth > 0) {
            Some((operand, range)) => self.narrow(f, operand, range, depth - 1),
            None => true,
        }
    }

    /// The range that `value` being in `range` implies for its first operand.
    fn infer_operand_range(
        &self,
        f: &Function,
        value: Value,
        range: Range,
    ) -> Option<(Value, Range)> {
        let inst = &f.values[value];
        let operand = *inst.args.first()?;
        let before = self.get_range(f, operand);
        let limit = if inst.ty == Ty::Int { MAX_ROUNDABLE } else { exact_limit(inst.ty) };
        let (low, high) = match inst.op {
            Op::Unary(Unary::Round | Unary::RoundAway) if range.magnitude() < MAX_ROUNDABLE => {
                (range.low - 0.5, range.high + 0.5)
            }
            // Rounding can take a value to the limit, but never back below it.
            _ if !before.is_integral || !before.is_finite() || range.magnitude() >= limit => {
                return None;
            }
            Op::Unary(Unary::ToFloat | Unary::AsSingle { .. })
                if range.magnitude() < MAX_EXACT_SINGLE =>
            {
                (range.low, range.high)
            }
            Op::Binary(op @ (Binary::Add | Binary::Subtract)) => {
                let other = self.get_range(f, inst.args[1]);
                let other = other.as_constant().filter(|_| other.is_integral_within(limit))?;
                let back = if op == Binary::Add { -other } else { other };
                (range.low + back, range.high + back)
            }
            _ => return None,
        };
        Some((operand, Range::real(low, high)))
    }
}
