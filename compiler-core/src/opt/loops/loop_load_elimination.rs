//! Loop load elimination: store-to-load forwarding across iterations, as in `a(i) = a(i - 1) + x`.
//!
//! Addresses are compared as polynomials in the induction variable. A load becomes a header phi if
//! it executes in every iteration and the loop's only aliasing store wrote its address in the
//! previous one. The cost is the loop's size for each candidate load.

use std::collections::BTreeMap;

use crate::mir::{Binary, Block, Cfg, Function, Op, TerminatorKind, Ty, Value};
use crate::opt::analysis::induction::InductionLoop;
use crate::opt::util::cfg_edit;
use crate::opt::util::replacements::{Replacements, replace_uses};

const MAX_DEPTH: u32 = 6;

/// The coefficient of each product of values.
type Polynomial = BTreeMap<Vec<Value>, i64>;

/// A loop whose parameter `counter` grows by `step`.
#[derive(Clone, Copy)]
struct Iteration<'a> {
    induction: &'a InductionLoop<'a>,
    counter: Value,
    step: i64,
}

pub fn eliminate_loop_loads(f: &mut Function) {
    let cfg = cfg_edit::insert_preheaders(f);
    let (def_blocks, mut replacements) = (cfg.compute_def_blocks(f), Replacements::new());
    for natural_loop in cfg.find_innermost_loops(f) {
        let Some(induction) = InductionLoop::new(f, &cfg, &def_blocks, &natural_loop) else {
            continue;
        };
        let Some((counter, step)) = induction.constant_steps(f).next() else { continue };
        let iteration = Iteration { induction: &induction, counter, step };
        for load in iteration.find_unconditional_loads(f) {
            if let Some(stored) = iteration.find_forwarded_value(f, &cfg, load) {
                let first = induction.rematerialize(
                    f,
                    induction.preheader,
                    load,
                    &[(counter, induction.initial_value(f, counter))],
                );
                replacements[load] = Some(induction.add_header_parameter(f, first, |_, _| stored));
            }
        }
    }
    if !replacements.is_empty() {
        replace_uses(f, &cfg.order, &replacements);
    }
}

fn sum_terms(terms: impl IntoIterator<Item = (Vec<Value>, i64)>) -> Polynomial {
    let mut sum = Polynomial::new();
    for (mut factors, coefficient) in terms {
        factors.sort_unstable();
        let total = sum.entry(factors).or_default();
        *total = total.wrapping_add(coefficient);
    }
    sum.retain(|_, coefficient| *coefficient != 0);
    sum
}

impl Iteration<'_> {
    /// `value` in terms of loop invariants and of the counter `iteration_offset` iterations later.
    fn to_polynomial(
        self,
        f: &Function,
        value: Value,
        iteration_offset: i64,
        depth: u32,
    ) -> Option<Polynomial> {
        let operand = |index: usize| {
            self.to_polynomial(f, f.values[value].args[index], iteration_offset, depth - 1)
        };
        Some(match (f.op(value), f.as_int(value)) {
            (_, Some(int)) => sum_terms([(vec![], int)]),
            _ if value == self.counter => {
                sum_terms([(vec![value], 1), (vec![], self.step.wrapping_mul(iteration_offset))])
            }
            (Op::Binary(Binary::Add), _) if depth > 0 && f.ty(value) == Ty::Int => {
                sum_terms(operand(0)?.into_iter().chain(operand(1)?))
            }
            (Op::Binary(Binary::Multiply), _) if depth > 0 && f.ty(value) == Ty::Int => {
                let (left, right) = (operand(0)?, operand(1).filter(|right| right.len() <= 2)?);
                sum_terms(left.iter().flat_map(|(a, m)| {
                    right.iter().map(move |(b, n)| ([&a[..], b].concat(), m.wrapping_mul(*n)))
                }))
            }
            _ if self.induction.is_defined_outside(value) => sum_terms([(vec![value], 1)]),
            _ => return None,
        })
    }

    fn address_polynomial(
        self,
        f: &Function,
        access: Value,
        iteration_offset: i64,
    ) -> Option<Polynomial> {
        let (Op::Load(_, offset) | Op::Store(_, offset)) = f.op(access) else { return None };
        Some(sum_terms(
            self.to_polynomial(f, f.values[access].args[0], iteration_offset, MAX_DEPTH)?
                .into_iter()
                .chain([(vec![], offset.into())]),
        ))
    }

    /// The loads that precede any store, and any branch that may guard their address.
    fn find_unconditional_loads(self, f: &Function) -> Vec<Value> {
        let next_block = |&block: &Block| {
            let terminator = Some(&f.blocks[block].terminator)
                .filter(|terminator| terminator.kind == TerminatorKind::Branch)?;
            let [tested, limits @ ..] = f.values[terminator.args[0]].args.as_slice() else {
                return None;
            };
            let tests_loaded_value =
                limits.iter().all(|&it| f.is_constant(it)) && self.is_loaded(f, *tested);
            let next = terminator.edges[0].to;
            let is_check = self.induction.cfg.predecessors(next).len() == 1
                && f.blocks[terminator.edges[1].to].is_cold;
            (tests_loaded_value && is_check && matches!(f.op(terminator.args[0]), Op::Test(_)))
                .then_some(next)
        };
        let blocks = std::iter::successors(Some(self.induction.natural_loop.header), next_block);
        let insts = blocks.flat_map(|block| f.blocks[block].insts.iter().copied());
        insts
            .take_while(|&it| matches!(f.op(it), Op::StoreSlot(_)) || !f.op(it).has_side_effects())
            .filter(|&it| matches!(f.op(it), Op::Load(..)))
            .collect()
    }

    /// Whether a value is an element, or a sum with one.
    fn is_loaded(self, f: &Function, value: Value) -> bool {
        let is_load = |&it: &Value| {
            matches!(f.op(it), Op::Load(..)) && !self.induction.is_defined_outside(it)
        };
        f.ty(value) != Ty::Int
            || is_load(&value)
            || matches!(f.op(value), Op::Binary(_)) && f.values[value].args.iter().any(is_load)
    }

    /// The value that the previous iteration stored at the address of `load`, if no other write in
    /// the loop may alias it.
    fn find_forwarded_value(self, f: &Function, cfg: &Cfg, load: Value) -> Option<Value> {
        let blocks = self.induction.natural_loop.blocks.iter();
        let insts = blocks
            .flat_map(|&block| f.blocks[block].insts.iter().map(move |&value| (block, value)));
        let mut writes =
            insts.filter(|&(_, it)| f.effects(it).writes.overlaps(f.effects(load).reads));
        let ((block, store), None) = (writes.next()?, writes.next()) else { return None };
        let (Op::Load(read, _), Op::Store(written, _)) = (f.op(load), f.op(store)) else {
            return None;
        };
        let is_next = read == written
            && self.address_polynomial(f, load, 1)? == self.address_polynomial(f, store, 0)?;
        (is_next && cfg.dominates(block, self.induction.latch?)).then(|| f.values[store].args[1])
    }
}
