//! Switch conversion: turns a chain of comparisons of one integer with constants, as SELECT CASE
//! produces, into a jump table.
//!
//! Each entry is found by interpreting the chain, so the cost is entries times tests. Only dense
//! chains are converted.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mir::{
    Binary, Block, Cfg, Comparison, Edge, Function, Op, Range, Terminator, TerminatorKind, Test,
    Ty, Value,
};
use crate::opt::analysis::range_analysis::analyze_ranges;

const MIN_TESTS: usize = 5;
/// The maximum number of table entries for each test that the table replaces.
const MAX_ENTRIES_PER_TEST: usize = 16;

/// A branch on how a value compares with a constant.
fn match_constant_test(f: &Function, block: Block) -> Option<(Value, Comparison, i64)> {
    let terminator = &f.blocks[block].terminator;
    let condition = *terminator
        .args
        .first()
        .filter(|_| terminator.kind == TerminatorKind::Branch && !f.blocks[block].is_cold)?;
    let Op::Test(Test::Compare(comparison)) = f.op(condition) else { return None };
    let [value, constant] = f.match_op(condition, f.op(condition))?;
    Some((value, comparison, f.as_int(constant).filter(|it| it.unsigned_abs() < 1 << 28)?))
}

pub fn convert_to_switches(f: &mut Function) -> bool {
    if !has_many_tests(f) {
        return false;
    }
    let (cfg, mut absorbed) = (Cfg::new(f), f.new_block_map(false));
    let mut tables = Vec::new();
    for &head in &cfg.order {
        let Some((value, ..)) = match_constant_test(f, head).filter(|_| !absorbed[head]) else {
            continue;
        };
        let chain = collect_test_chain(f, &cfg, head, value);
        chain.iter().for_each(|&block| absorbed[block] = true);
        let constants = chain
            .iter()
            .filter_map(|&block| match_constant_test(f, block))
            .map(|(.., constant)| constant);
        let (low, high) = (constants.clone().min().unwrap_or(0), constants.max().unwrap_or(0));
        if chain.len() >= MIN_TESTS && (high - low) as usize <= MAX_ENTRIES_PER_TEST * chain.len() {
            tables.push((chain, value, low..=high));
        }
    }
    if tables.is_empty() {
        return false;
    }
    let ranges = analyze_ranges(f, &cfg, |_, _| {});
    for (chain, value, cases) in tables {
        emit_jump_table(f, &chain, value, cases, ranges[value]);
    }
    true
}

/// Whether any one value is tested often enough.
fn has_many_tests(f: &Function) -> bool {
    let mut counts = FxHashMap::<Value, usize>::default();
    let tests = f.blocks.keys().filter_map(|block| match_constant_test(f, block));
    tests.for_each(|(value, ..)| *counts.entry(value).or_default() += 1);
    counts.values().any(|&count| count >= MIN_TESTS)
}

/// `head`, and the blocks that only continue testing `value`.
fn collect_test_chain(f: &Function, cfg: &Cfg, head: Block, value: Value) -> Vec<Block> {
    let (mut chain, mut members, mut visited) = (vec![head], FxHashSet::from_iter([head]), 0);
    while let Some(&block) = chain.get(visited) {
        visited += 1;
        for next in f.blocks[block].terminator.targets() {
            let data = &f.blocks[next];
            let only_tests =
                data.parameters.is_empty() && data.insts.iter().all(|&it| f.is_speculatable(it));
            let has_sole_predecessor =
                cfg.predecessors(next).iter().all(|from| members.contains(from));
            if only_tests
                && has_sole_predecessor
                && match_constant_test(f, next).is_some_and(|it| it.0 == value)
                && members.insert(next)
            {
                chain.push(next);
            }
        }
    }
    chain
}

/// Outside `cases`, which holds every constant, there is one outcome on each side.
fn emit_jump_table(
    f: &mut Function,
    chain: &[Block],
    value: Value,
    cases: RangeInclusive<i64>,
    range: Range,
) {
    let (head, members) = (chain[0], FxHashSet::from_iter(chain[1..].iter().copied()));
    let outcome = |case: i64| {
        let mut edge = Edge::from(head);
        while let Some((_, comparison, constant)) = match_constant_test(f, edge.to) {
            let fails = !comparison.holds(case.cmp(&constant));
            edge = f.blocks[edge.to].terminator.edges[usize::from(fails)].clone();
            if !members.contains(&edge.to) {
                break;
            }
        }
        edge
    };
    let (low, high) = (*cases.start(), *cases.end());
    let (mut edges, below, above) =
        (Vec::from_iter(cases.map(outcome)), outcome(low - 1), outcome(high + 1));
    for &block in &chain[1..] {
        let insts = std::mem::take(&mut f.blocks[block].insts);
        f.blocks[head].insts.extend(insts);
    }
    let mut block = head;
    let is_wide = range.magnitude() > f64::from(1 << 30);
    let needs_below = is_wide || below != above && range.low < low as f64;
    let sides = [
        (needs_below, Comparison::Less, low, below),
        (is_wide, Comparison::Greater, high, above.clone()),
    ];
    for (_, comparison, limit, outside) in sides.into_iter().filter(|side| side.0) {
        let (args, rest) = ([value, f.int(limit)], f.add_block(false));
        let is_outside = f.append(block, Op::Test(Test::Compare(comparison)), Ty::Int, &args);
        f.blocks[block].terminator = Terminator::branch(is_outside, outside, rest);
        block = rest;
    }
    edges.push(above);
    let args = [value, f.int(-low)];
    let index =
        if low == 0 { value } else { f.append(block, Op::Binary(Binary::Add), Ty::Int, &args) };
    f.blocks[block].terminator = Terminator::switch(index, edges);
}
