//! Loop vectorization with 128-bit SIMD, for elementwise loops and min/max reductions of floats.
//!
//! The vector loop runs first, behind run-time overlap checks, and stores nothing until all checks
//! of an iteration have passed. It always leaves the last iteration, and any that would fail, to
//! the scalar loop, which therefore determines every final value and error as before. Overlap
//! checks are quadratic in the number of accesses, which `MAX_ACCESSES` bounds.

use rustc_hash::FxHashMap;

use crate::mir::{
    Binary, Block, Comparison, Edge, Effects, Function, Op, Terminator, Test, Ty, Unary,
    VECTOR_BYTES, Value, Values, Width,
};
use crate::opt::analysis::induction::{InductionLoop, InductionVariable, MAX_EXPR_DEPTH};
use crate::opt::util::cfg_edit;

/// Every store is tested against every other access to its array.
const MAX_ACCESSES: usize = 12;
/// The maximum depth of a vectorized expression.
const MAX_VECTOR_EXPR_DEPTH: u32 = 10;

struct Vectorizer<'a> {
    induction: &'a InductionLoop<'a>,
    counter: InductionVariable,
    /// 1 or -1.
    step: i64,
    /// The width of every element that the loop accesses.
    width: Width,
    /// The loads and stores, in order.
    accesses: Vec<Value>,
    /// The tests for overflow.
    checks: Vec<Value>,
    /// The stores to variables that a failed check could read.
    slot_stores: Vec<Value>,
    reductions: Vec<MinMaxReduction>,
}

/// A float that each iteration replaces by `candidate` if `comparison` holds between them. It never
/// does for a NaN, so the order of the iterations does not matter.
#[derive(Clone, Copy)]
struct MinMaxReduction {
    parameter: Value,
    candidate: Value,
    comparison: Comparison,
}

impl MinMaxReduction {
    fn match_select(f: &Function, parameter: Value, next: Value) -> Option<Self> {
        let [condition, candidate, _] =
            f.match_op(next, Op::Select).filter(|it| it[2] == parameter)?;
        let comparison = match f.match_float_less_than(condition)? {
            pair if pair == [candidate, parameter] => Comparison::Less,
            pair if pair == [parameter, candidate] => Comparison::Greater,
            _ => return None,
        };
        Some(Self { parameter, candidate, comparison })
    }

    fn emit_select(self, f: &mut Function, block: Block, best: Value, candidate: Value) -> Value {
        let test = Op::Test(Test::Compare(self.comparison));
        let is_better = f.append(block, test, Ty::Int, &[candidate, best]);
        f.append(block, Op::Select, f.ty(best), &[is_better, candidate, best])
    }
}

pub fn vectorize_loops(f: &mut Function) -> bool {
    let cfg = cfg_edit::insert_preheaders(f);
    let (def_blocks, mut is_changed) = (cfg.compute_def_blocks(f), false);
    for natural_loop in cfg.find_innermost_loops(f) {
        let Some(induction) = InductionLoop::new(f, &cfg, &def_blocks, &natural_loop) else {
            continue;
        };
        if let Some(vectorizer) = Vectorizer::new(f, &induction).filter(|it| it.is_legal(f)) {
            vectorizer.emit_vector_loop(f);
            is_changed = true;
        }
    }
    is_changed
}

fn width_of(f: &Function, value: Value) -> Option<Width> {
    let (Op::Load(access, _) | Op::Store(access, _)) = f.op(value) else { return None };
    Some(f.accesses[access].width)
}

fn get_stored_value(f: &Function, access: Value) -> Option<Value> {
    f.values[access].args.get(1).copied()
}

impl<'a> Vectorizer<'a> {
    /// Accepts a loop with straight-line control flow, whose only phis are its counter and
    /// reductions.
    fn new(f: &Function, induction: &'a InductionLoop<'a>) -> Option<Self> {
        let (natural_loop, (counter, step)) =
            (induction.natural_loop, induction.find_constant_step_variable(f)?);
        let (mut accesses, mut checks, mut slot_stores) = (Vec::new(), Vec::new(), Vec::new());
        let others =
            induction.loop_carried_values(f).filter(|&(parameter, _)| parameter != counter.value);
        let reductions = others
            .map(|(it, next)| MinMaxReduction::match_select(f, it, next))
            .collect::<Option<_>>()?;
        for &block in &natural_loop.blocks {
            let data = &f.blocks[block];
            let successor =
                data.terminator.targets().filter(|&to| induction.cfg.is_in_loop(natural_loop, to));
            if successor.count() != 1 || block != natural_loop.header && !data.parameters.is_empty()
            {
                return None;
            }
            if let Some(&condition) =
                data.terminator.args.first().filter(|&&it| it != counter.condition)
            {
                let continues = induction.cfg.is_in_loop(natural_loop, data.terminator.edges[0].to);
                let is_overflow_check =
                    matches!(f.op(condition), Op::Test(Test::Finite | Test::WithinMbf));
                checks.push((continues && is_overflow_check).then_some(condition)?);
            }
        }
        for value in natural_loop.insts(f) {
            match f.op(value) {
                Op::Load(..) | Op::Store(..) => accesses.push(value),
                Op::StoreSlot(_) => slot_stores.push(value),
                _ if f.is_speculatable(value) => {}
                _ => return None,
            }
        }
        slot_stores.retain(|_| !checks.is_empty() && !failures_terminate_unobserved(f, induction));
        let width = width_of(f, *accesses.first()?)?;
        Some(Self { induction, counter, step, width, accesses, checks, slot_stores, reductions })
    }

    fn is_legal(&self, f: &Function) -> bool {
        let size = i64::from(self.width.bytes());
        let is_adjacent = |&access: &Value| {
            width_of(f, access) == Some(self.width)
                && self.compute_stride(f, f.values[access].args[0], MAX_EXPR_DEPTH) == Some(size)
        };
        let is_store_unaliased = |set: Value| {
            let is_aliased = |&it: &Value| f.effects(it).reads.overlaps(f.effects(set).writes);
            !matches!(f.op(set), Op::StoreSlot(_)) || !self.accesses.iter().any(is_aliased)
        };
        let results = self.accesses.iter().filter_map(|&it| get_stored_value(f, it));
        let results = results.chain(self.reductions.iter().map(|it| it.candidate));
        self.step.abs() == 1
            && results.clone().next().is_some()
            && self.accesses.len() <= MAX_ACCESSES
            && self.accesses.iter().all(is_adjacent)
            && results.chain(self.checks.iter().map(|&it| f.values[it].args[0])).all(|it| {
                !self.is_split(f, it) && self.is_vectorizable(f, it, MAX_VECTOR_EXPR_DEPTH)
            })
            && self.induction.natural_loop.insts(f).all(is_store_unaliased)
            && self
                .slot_stores
                .iter()
                .all(|&it| self.compute_stride(f, f.values[it].args[0], MAX_EXPR_DEPTH).is_some())
    }

    /// How much an integer grows when the counter grows by one.
    fn compute_stride(&self, f: &Function, value: Value, depth: u32) -> Option<i64> {
        if value == self.counter.value || self.induction.is_invariant(f, value, depth) {
            return Some((value == self.counter.value).into());
        }
        let [a, b] = f.match_op(value, f.op(value)).filter(|_| depth > 0)?;
        let slope = |operand| self.compute_stride(f, operand, depth - 1);
        match f.op(value) {
            Op::Binary(Binary::Add) => slope(a)?.checked_add(slope(b)?),
            Op::Binary(Binary::Subtract) => slope(a)?.checked_sub(slope(b)?),
            Op::Binary(Binary::Multiply) => slope(a)?.checked_mul(f.as_int(b)?),
            _ => None,
        }
    }

    /// The low bits of these integer operations depend only on the low bits of their operands.
    /// Among SINGLEs, an intermediate DOUBLE takes two vectors.
    fn is_vectorizable(&self, f: &Function, value: Value, depth: u32) -> bool {
        use Binary::{Add, And, Divide, Multiply, Or, Subtract, Xor};
        let is_lanewise = match f.op(value) {
            _ if f.ty(value) != self.width.ty() && !self.is_split(f, value) => return false,
            _ if self.induction.is_invariant(f, value, MAX_EXPR_DEPTH) => return true,
            Op::Load(..) => return true,
            Op::Unary(Unary::ToFloat) => self.width == Width::F32,
            Op::Binary(Add | Subtract | Divide | And | Or | Xor) => true,
            Op::Binary(Multiply) => self.width.bytes() > 1,
            Op::Unary(Unary::Wrap(width)) => width.bytes() >= self.width.bytes(),
            Op::Unary(Unary::Abs | Unary::Negate) => f.ty(value) != Ty::Int,
            _ => false,
        };
        is_lanewise
            && depth > 0
            && f.values[value].args.iter().all(|&it| self.is_vectorizable(f, it, depth - 1))
    }

    fn is_split(&self, f: &Function, value: Value) -> bool {
        self.width == Width::F32 && f.ty(value) == Ty::F64
    }

    fn lane_count(&self) -> i64 {
        (VECTOR_BYTES / self.width.bytes()).into()
    }

    fn emit_vector_loop(&self, f: &mut Function) {
        let (induction, ty) = (self.induction, Ty::Vector(self.width));
        let scalar_entry = f.blocks[induction.preheader].terminator.edges[0].clone();
        // The scalar loop's new preheader receives the values to continue from.
        let scalar_entry =
            Edge { to: cfg_edit::add_forwarding_block(f, scalar_entry.to), ..scalar_entry };
        let mut entry = induction.preheader;
        let (limit, wraps) = self.emit_limit(f, entry);
        for hazard in wraps.into_iter().chain(self.emit_overlap_checks(f, entry)) {
            let next = f.add_block(false);
            f.blocks[entry].terminator = Terminator::branch(hazard, scalar_entry.clone(), next);
            entry = next;
        }
        let mut first = Values::from([self.counter.initial]);
        for reduction in &self.reductions {
            let best = induction.initial_value(f, reduction.parameter);
            first.push(f.append(entry, Op::Unary(Unary::Splat), ty, &[best]));
        }
        let [vector_body, done] = [(); 2].map(|()| f.add_block(false));
        let [state, last] = [vector_body, done].map(|block| {
            Values::from_iter(first.iter().map(|&it| f.add_parameter(block, f.ty(it))))
        });
        f.blocks[done].terminator = Terminator::jump(Edge {
            to: scalar_entry.to,
            args: self.emit_reductions(f, done, &last),
        });
        let emitted = FxHashMap::default();
        let mut iteration = VectorIteration {
            vectorizer: self,
            entry,
            block: vector_body,
            counter: state[0],
            emitted,
            halves: FxHashMap::default(),
        };
        let next = iteration.emit_iteration(f, Edge { to: done, args: state });

        let leave = Edge { to: done, args: next.clone() };
        for (block, args, leave) in [(entry, first, scalar_entry), (iteration.block, next, leave)] {
            let has_full_vector = f.append(
                block,
                Op::Test(Test::Compare(self.loop_comparison())),
                Ty::Int,
                &[args[0], limit],
            );
            f.blocks[block].terminator =
                Terminator::branch(has_full_vector, Edge { to: vector_body, args }, leave);
        }
    }

    /// The last counter value at which a vector iteration may start, and a test for whether
    /// computing it wrapped.
    fn emit_limit(&self, f: &mut Function, block: Block) -> (Value, Option<Value>) {
        let end = self.induction.rematerialize(f, block, self.counter.limit, &[]);
        let ahead = f.int(self.counter.limit_offset - self.step * self.lane_count());
        let limit = f.append_folded(block, Binary::Add, end, ahead);
        let beyond = Op::Test(Test::Compare(self.loop_comparison().negated()));
        let is_small = f.as_int(end).is_some_and(|end| i32::try_from(end).is_ok());
        (limit, (!is_small).then(|| f.append(block, beyond, Ty::Int, &[limit, end])))
    }

    /// The relation of the counter to its limit while the loop continues.
    fn loop_comparison(&self) -> Comparison {
        if self.step > 0 { Comparison::LessOrEqual } else { Comparison::GreaterOrEqual }
    }

    /// The arguments of the scalar loop, from those of the vector loop: the counter, and then the
    /// reductions.
    fn emit_reductions(&self, f: &mut Function, block: Block, vector_body: &[Value]) -> Values {
        let mut reductions = self.reductions.iter().zip(&vector_body[1..]);
        let parameters = f.blocks[self.induction.natural_loop.header].parameters.clone();
        let narrow = |parameter: Value| {
            let Some((reduction, &vector)) =
                (parameter != self.counter.value).then(|| reductions.next()).flatten()
            else {
                return vector_body[0];
            };
            let lane = |f: &mut Function, index: i64| {
                f.append(block, Op::Unary(Unary::Lane(index as u8)), self.width.ty(), &[vector])
            };
            (1..self.lane_count()).fold(lane(f, 0), |best, index| {
                let candidate = lane(f, index);
                reduction.emit_select(f, block, best, candidate)
            })
        };
        parameters.into_iter().map(narrow).collect()
    }

    /// Conditions that hold if a vector iteration, which loads before it stores, would violate a
    /// dependence.
    fn emit_overlap_checks(&self, f: &mut Function, block: Block) -> Vec<Value> {
        let substitutions = [(self.counter.value, self.counter.initial)];
        let (max_distance, mut tests) = (VECTOR_BYTES as i32 - 1, Vec::new());
        let address = |f: &mut Function, access: Value| {
            let (Op::Load(_, offset) | Op::Store(_, offset)) = f.op(access) else { unreachable!() };
            let base =
                self.induction.rematerialize(f, block, f.values[access].args[0], &substitutions);
            let offset = f.int(offset.into());
            f.append_folded(block, Binary::Add, base, offset)
        };
        for (index, &store) in self.accesses.iter().enumerate() {
            for (other_index, &other) in self.accesses.iter().enumerate().filter(|it| it.0 != index)
            {
                let Effects { reads, writes } = f.effects(other);
                if f.effects(store).writes.overlaps(reads | writes) {
                    let mut pair = [store, other].map(|it| address(f, it));
                    pair.rotate_left(usize::from(self.step < 0));
                    let distance = f.append_folded(block, Binary::Subtract, pair[0], pair[1]);
                    let least =
                        i32::from(other_index < index || get_stored_value(f, other).is_some());
                    tests.push(f.append(
                        block,
                        Op::Test(Test::Within(least, max_distance)),
                        Ty::Int,
                        &[distance],
                    ));
                }
            }
        }
        tests
    }
}

/// Whether every failed check of a loop ends the program with its variables unread.
fn failures_terminate_unobserved(f: &Function, induction: &InductionLoop) -> bool {
    let exits = induction
        .natural_loop
        .blocks
        .iter()
        .flat_map(|&block| f.blocks[block].terminator.targets());
    exits.filter(|&to| f.blocks[to].is_cold).all(|to| f.terminates_unobserved(to))
}

/// The body of the vector loop, under construction.
struct VectorIteration<'a> {
    vectorizer: &'a Vectorizer<'a>,
    /// Its preheader.
    entry: Block,
    block: Block,
    counter: Value,
    emitted: FxHashMap<Value, Value>,
    halves: FxHashMap<(Value, bool), Value>,
}

impl VectorIteration<'_> {
    /// Returns the arguments of the next iteration. `failed` passes on those of this one.
    fn emit_iteration(&mut self, f: &mut Function, failed: Edge) -> Values {
        let vectorizer = self.vectorizer;
        let stores =
            vectorizer.accesses.iter().filter_map(|&it| Some((it, get_stored_value(f, it)?)));
        let stores = Vec::from_iter(stores);
        let results = Vec::from_iter(stores.iter().map(|&(_, value)| self.emit_vector(f, value)));
        let candidates = Vec::from_iter(
            vectorizer.reductions.iter().map(|it| self.emit_vector(f, it.candidate)),
        );
        for &check in &vectorizer.checks {
            let checked = self.emit_vector(f, f.values[check].args[0]);
            let (holds, passed) =
                (f.append_clone(self.block, check, &[checked]), f.add_block(false));
            f.blocks[self.block].terminator = Terminator::branch(holds, passed, failed.clone());
            self.block = passed;
        }
        for ((store, _), result) in stores.into_iter().zip(results) {
            let address = self.emit_lowest_address(f, store);
            f.append_clone(self.block, store, &[address, result]);
        }
        for &set in &vectorizer.slot_stores {
            let value = self.emit_scalar(f, f.values[set].args[0], vectorizer.lane_count() - 1);
            f.append_clone(self.block, set, &[value]);
        }
        let mut next =
            Values::from([self.emit_scalar(f, vectorizer.counter.value, vectorizer.lane_count())]);
        for ((reduction, &best), candidate) in
            vectorizer.reductions.iter().zip(&failed.args[1..]).zip(candidates)
        {
            next.push(reduction.emit_select(f, self.block, best, candidate));
        }
        next
    }

    /// The value of an integer `iteration_offset` scalar iterations after the start of the vector
    /// iteration.
    fn emit_scalar(&self, f: &mut Function, value: Value, iteration_offset: i64) -> Value {
        let moved = f.int(iteration_offset * self.vectorizer.step);
        let counter = f.append_folded(self.block, Binary::Add, self.counter, moved);
        self.vectorizer.induction.rematerialize(
            f,
            self.block,
            value,
            &[(self.vectorizer.counter.value, counter)],
        )
    }

    fn emit_lowest_address(&self, f: &mut Function, access: Value) -> Value {
        let iteration_offset =
            if self.vectorizer.step < 0 { self.vectorizer.lane_count() - 1 } else { 0 };
        self.emit_scalar(f, f.values[access].args[0], iteration_offset)
    }

    /// The DOUBLE `value` in the low or the high half of the lanes.
    fn emit_half(&mut self, f: &mut Function, value: Value, is_high: bool) -> Value {
        let (induction, ty) = (self.vectorizer.induction, Ty::Vector(Width::F64));
        let is_invariant = induction.is_invariant(f, value, MAX_EXPR_DEPTH);
        let key = (value, is_high && !is_invariant);
        if let Some(&emitted) = self.halves.get(&key) {
            return emitted;
        }
        let emitted = if is_invariant {
            self.emit_splat(f, value, ty)
        } else if let Some([single]) = f.match_op(value, Op::Unary(Unary::ToFloat)) {
            let vector = self.emit_vector(f, single);
            f.append(self.block, Op::Unary(Unary::PromoteHalf { is_high }), ty, &[vector])
        } else {
            let args = f.values[value].args.clone().into_iter();
            let args = Values::from_iter(args.map(|it| self.emit_half(f, it, is_high)));
            f.append(self.block, f.op(value), ty, &args)
        };
        *self.halves.entry(key).or_insert(emitted)
    }

    fn emit_splat(&self, f: &mut Function, invariant: Value, ty: Ty) -> Value {
        let scalar = self.vectorizer.induction.rematerialize(f, self.entry, invariant, &[]);
        f.append(self.entry, Op::Unary(Unary::Splat), ty, &[scalar])
    }

    fn emit_vector(&mut self, f: &mut Function, value: Value) -> Value {
        if let Some(&emitted) = self.emitted.get(&value) {
            return emitted;
        }
        let (induction, ty) = (self.vectorizer.induction, Ty::Vector(self.vectorizer.width));
        let emitted = if induction.is_invariant(f, value, MAX_EXPR_DEPTH) {
            self.emit_splat(f, value, ty)
        } else if let Some([double]) = f.match_op(value, Op::Unary(Unary::ToFloat)) {
            let halves = [false, true].map(|is_high| {
                let half = self.emit_half(f, double, is_high);
                f.append(self.block, Op::Unary(Unary::DemoteToHalf { is_high }), ty, &[half])
            });
            f.append(self.block, Op::Binary(Binary::Or), ty, &halves)
        } else if let Op::Unary(Unary::Wrap(_)) = f.op(value) {
            // A lane has no bits above those that the wrap keeps.
            let operand = f.values[value].args[0];
            self.emit_vector(f, operand)
        } else {
            let args: Vec<_> = match f.op(value) {
                Op::Load(..) => vec![self.emit_lowest_address(f, value)],
                _ => f.values[value]
                    .args
                    .clone()
                    .into_iter()
                    .map(|it| self.emit_vector(f, it))
                    .collect(),
            };
            f.append(self.block, f.op(value), ty, &args)
        };
        *self.emitted.entry(value).or_insert(emitted)
    }
}
