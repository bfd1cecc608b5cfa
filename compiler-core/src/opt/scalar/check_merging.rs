//! Check merging: replaces the overflow checks of a chain of float operations by one.
//!
//! An infinity or a NaN propagates through every sum and product. So the checks are deferred to the
//! end of the chain, where one test of the sum of its results implies them all. If that fails, a
//! cold path repeats them in their original order. Stores that an error handler could observe are
//! deferred with them, and a chain ends before any other observable effect. Linear in the
//! function's size, since chains are bounded.

use rustc_hash::FxHashSet;

use crate::mir::{
    Binary, Block, Cfg, Comparison, Edge, Function, Op, Terminator, Test, Ty, Unary, Value,
};
use crate::opt::analysis::alias_analysis::may_clobber;

/// Each deferred check keeps a register live.
const MAX_CHAIN_LENGTH: usize = 14;

/// A block that ends in a check.
struct Check {
    block: Block,
    terminator: Terminator,
    /// The float that is checked, unless the check is of another kind.
    tested: Option<(Test, Value)>,
    /// Its stores, if they must be deferred until the earlier checks have passed.
    deferred_stores: Vec<Value>,
}

pub fn merge_checks(f: &mut Function) -> bool {
    let cfg = Cfg::new(f);
    let (mut seen, mut is_changed) = (f.new_block_map(false), false);
    for &start in &cfg.order {
        if !seen[start] {
            let chain = collect_chain(f, &cfg, start);
            chain.iter().for_each(|check| seen[check.block] = true);
            is_changed |= merge_chain(f, &chain);
        }
    }
    is_changed
}

fn match_check(f: &Function, cfg: &Cfg, block: Block) -> Option<Check> {
    let terminator = (f.likely_edge(block) == Some(0)).then_some(&f.blocks[block].terminator)?;
    let tested = match (f.op(terminator.args[0]), f.values[terminator.args[0]].args.as_slice()) {
        (Op::Test(Test::Finite), &[value]) => Some((Test::Finite, value)),
        (Op::Test(test), &[value, zero]) if f.as_float(zero) == Some(0.0) => {
            (!constrains_integer(f, value)).then_some((test, value))
        }
        _ => None,
    };
    let has_sole_predecessor = cfg.predecessors(terminator.edges[0].to).len() == 1;
    has_sole_predecessor.then(|| Check {
        block,
        terminator: terminator.clone(),
        tested,
        deferred_stores: Vec::new(),
    })
}

/// Whether a check on `float` may be what proved some integer to be a valid subscript.
fn constrains_integer(f: &Function, float: Value) -> bool {
    let operand = |&value: &Value| match f.op(value) {
        Op::Unary(Unary::ToFloat) | Op::Binary(Binary::Add | Binary::Subtract) => {
            Some(f.values[value].args[0])
        }
        _ => None,
    };
    std::iter::successors(Some(float), operand).any(|it| f.ty(it) == Ty::Int)
}

/// The chain starts and ends with a check on a float.
fn collect_chain(f: &Function, cfg: &Cfg, start: Block) -> Vec<Check> {
    let mut chain =
        Vec::from_iter(match_check(f, cfg, start).filter(|first| first.tested.is_some()));
    while let Some(last) = chain.last().filter(|_| chain.len() < MAX_CHAIN_LENGTH)
        && let Some(next) = match_check(f, cfg, last.terminator.edges[0].to)
        && let Some(deferred_stores) = collect_deferred_stores(f, &chain, &next)
    {
        chain.push(Check { deferred_stores, ..next });
    }
    while chain.pop_if(|last| !matches!(last.tested, Some((Test::Finite, _)))).is_some() {}
    chain
}

/// The stores to defer, or `None` if `next` cannot execute before the checks of `chain`.
fn collect_deferred_stores(f: &Function, chain: &[Check], next: &Check) -> Option<Vec<Value>> {
    let is_observed = chain.iter().any(|it| !f.terminates_unobserved(it.terminator.edges[1].to));
    let (data, mut deferred_stores) = (&f.blocks[next.block], Vec::new());
    let can_speculate = |&value: &Value| match f.op(value) {
        // Without a conversion from a float, no address can depend on a deferred check.
        Op::Unary(
            Unary::Round | Unary::RoundAway | Unary::RoundWrapping | Unary::Saturate | Unary::Limit,
        ) => false,
        Op::Test(_) => {
            let is_of_integers = f.values[value].args.iter().all(|&it| f.ty(it) == Ty::Int);
            value == next.terminator.args[0] && (next.tested.is_some() || is_of_integers)
        }
        Op::LoadSlot(_) | Op::Load(..) => {
            let mut stores =
                chain.iter().flat_map(|it| &it.deferred_stores).chain(&deferred_stores);
            !stores.any(|&store| may_clobber(f, store, value))
        }
        Op::StoreSlot(_) | Op::Store(..) => {
            deferred_stores.extend(is_observed.then_some(value));
            true
        }
        _ => f.is_speculatable(value),
    };
    (data.parameters.is_empty() && data.insts.iter().all(can_speculate)).then_some(deferred_stores)
}

/// Adds the checks that must have held if `value` is finite.
fn collect_implied_checks(f: &Function, value: Value, covered: &mut FxHashSet<(Test, Value)>) {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if f.ty(value) == Ty::Int || !covered.insert((Test::Finite, value)) {
            continue;
        }
        let args = &f.values[value].args;
        match f.op(value) {
            Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply) => pending.extend(args),
            Op::Binary(Binary::Divide) => {
                covered.insert((Test::Compare(Comparison::NotEqual), args[1]));
                pending.push(args[0]);
            }
            Op::Unary(op) => {
                covered.extend(
                    (op == Unary::Sqrt)
                        .then_some((Test::Compare(Comparison::GreaterOrEqual), args[0])),
                );
                pending.push(args[0]);
            }
            _ => {}
        }
    }
}

fn merge_chain(f: &mut Function, chain: &[Check]) -> bool {
    let Some((last, Some((_, final_value)))) = chain.last().map(|last| (last, last.tested)) else {
        return false;
    };
    let (mut covered, mut terms) = (FxHashSet::default(), Vec::new());
    for tested @ (test, value) in chain.iter().rev().filter_map(|check| check.tested) {
        if test == Test::Finite && f.ty(value) == f.ty(final_value) && !covered.contains(&tested) {
            collect_implied_checks(f, value, &mut covered);
            terms.push(value);
        }
    }
    let is_deferred = |check: &Check| check.tested.is_some_and(|tested| covered.contains(&tested));
    if chain.iter().filter(|it| is_deferred(it)).count() < 2 {
        return false;
    }
    for (index, check) in chain.iter().enumerate() {
        f.blocks[check.block].insts.retain(|it| !check.deferred_stores.contains(it));
        if is_deferred(check) {
            f.blocks[check.block].terminator = Terminator::jump(check.terminator.edges[0].clone());
        } else {
            let failure = check.terminator.edges[1].clone();
            f.blocks[check.block].terminator.edges[1] =
                emit_deferred_checks(f, &chain[..=index], is_deferred, failure).into();
        }
    }
    let (successor, passed) = (last.terminator.edges[0].clone(), f.add_block(false));
    let failed = emit_deferred_checks(f, chain, is_deferred, successor.clone());
    f.blocks[passed].insts.extend(chain.iter().flat_map(|it| &it.deferred_stores));
    f.blocks[passed].terminator = Terminator::jump(successor);
    let sum = emit_sum(f, last.block, &terms);
    let is_finite = f.append(last.block, Op::Test(Test::Finite), Ty::Int, &[sum]);
    f.blocks[last.block].terminator = Terminator::branch(is_finite, passed, failed);
    true
}

/// As a balanced tree, for instruction-level parallelism.
fn emit_sum(f: &mut Function, block: Block, terms: &[Value]) -> Value {
    let (left, right) = terms.split_at(terms.len() / 2);
    if left.is_empty() {
        return right[0];
    }
    let halves = [right, left].map(|half| emit_sum(f, block, half));
    f.append(block, Op::Binary(Binary::Add), f.ty(halves[0]), &halves)
}

/// Returns the first of a sequence of cold blocks that perform the deferred stores and checks.
fn emit_deferred_checks(
    f: &mut Function,
    checks: &[Check],
    is_deferred: impl Fn(&Check) -> bool,
    end: Edge,
) -> Block {
    let first = f.add_block(true);
    let mut block = first;
    for check in checks {
        for &store in &check.deferred_stores {
            f.append_clone(block, store, &f.values[store].args.clone());
        }
        if is_deferred(check) {
            let next = f.add_block(true);
            f.blocks[block].terminator = Terminator::branch(
                check.terminator.args[0],
                next,
                check.terminator.edges[1].clone(),
            );
            block = next;
        }
    }
    f.blocks[block].terminator = Terminator::jump(end);
    first
}
