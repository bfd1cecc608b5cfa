//! Code motion: loop-invariant code motion (LICM), and sinking towards uses.
//!
//! Speculatable instructions are hoisted to preheaders, innermost loop first, as are loads that
//! execute unconditionally and that no write in the loop may clobber. Sinking moves an instruction
//! to the nearest common dominator of its uses, but never into a loop. The cost is the function's
//! size times its loop depth.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use crate::mir::{AliasSet, Binary, Block, Cfg, Function, Loop, LoopInfo, Op, Unary, Value};
use crate::opt::analysis::alias_analysis::may_clobber;
use crate::opt::analysis::induction::DefBlocks;
use crate::opt::util::cfg_edit;

pub fn hoist_and_sink(f: &mut Function) {
    let (cfg, loops) = hoist_loop_invariants(f);
    sink_instructions(f, &cfg, &LoopInfo::new(&loops));
}

/// Whether `f` looks up a `_MEM` block.
pub fn reads_block_table(f: &Function) -> bool {
    f.accesses.values().any(|access| access.alias_set == AliasSet::BLOCK_TABLE)
}

pub fn hoist_loop_invariants(f: &mut Function) -> (Cfg, Vec<Loop>) {
    let cfg = cfg_edit::insert_preheaders(f);
    let (mut def_blocks, loops) = (cfg.compute_def_blocks(f), cfg.find_loops(f));
    loops
        .iter()
        .rev()
        .for_each(|natural_loop| hoist_from_loop(f, &cfg, natural_loop, &mut def_blocks));
    (cfg, loops)
}

fn is_slow(op: Op) -> bool {
    use Binary::{Divide, FloorModulo, Quotient, Remainder};
    matches!(
        op,
        Op::Binary(Divide | FloorModulo | Quotient(_) | Remainder(_))
            | Op::Unary(
                Unary::Sqrt | Unary::Round | Unary::RoundAway | Unary::RoundWrapping | Unary::Limit
            )
            | Op::Call(_)
    )
}

/// Few registers are callee-saved, so only slow operations are hoisted from a loop with a call.
fn hoist_from_loop(f: &mut Function, cfg: &Cfg, natural_loop: &Loop, def_blocks: &mut DefBlocks) {
    let Some(preheader) = cfg.find_preheader(f, natural_loop) else { return };
    let warm = Vec::from_iter(natural_loop.warm_blocks(f));
    let calls = natural_loop.makes_calls(f);
    let writes =
        Vec::from_iter(natural_loop.insts(f).filter(|&it| f.effects(it).writes != AliasSet::NONE));
    let mut is_unconditional = FxHashSet::default();
    for block in warm {
        let is_invariant =
            |value: Value| def_blocks[value].is_some_and(|it| cfg.dominates(it, preheader));
        let above = cfg.immediate_dominator(block).filter(|it| is_unconditional.contains(it));
        if block == natural_loop.header
            || above.is_some_and(|it| !may_guard_invariant_address(f, it, is_invariant))
        {
            is_unconditional.insert(block);
        }
        let mut insts = std::mem::take(&mut f.blocks[block].insts);
        insts.retain(|&value| {
            let is_available = |&arg: &Value| {
                def_blocks[arg].is_none_or(|def_block| cfg.dominates(def_block, preheader))
            };
            let can_move = match f.op(value) {
                Op::Load(..) => {
                    // A character's address is guarded by the string's length, which may change.
                    let is_text = f.effects(value).reads.overlaps(AliasSet::STRING_DATA);
                    let is_safe = block == natural_loop.header
                        || is_unconditional.contains(&block) && !is_text
                        || f.effects(value).reads == AliasSet::BLOCK_TABLE;
                    is_safe
                        && f.values[value].args.iter().all(is_available)
                        && !writes.iter().any(|&write| may_clobber(f, write, value))
                }
                Op::Call(call) => f.is_pure_math_call(call, &f.values[value].args),
                Op::Test(_) => false,
                _ => f.is_speculatable(value),
            };
            let moves = can_move
                && (!calls || is_slow(f.op(value)))
                && f.values[value].args.iter().all(is_available);
            if moves {
                f.blocks[preheader].insts.push(value);
                def_blocks[value] = Some(preheader);
            }
            !moves
        });
        f.blocks[block].insts = insts;
    }
}

/// Whether the branch of `block` may be what guards a loop-invariant address.
fn may_guard_invariant_address(
    f: &Function,
    block: Block,
    is_invariant: impl Fn(Value) -> bool,
) -> bool {
    let args = &f.blocks[block].terminator.args;
    args.iter().flat_map(|&it| f.values[it].args.iter().chain(args)).any(|&it| is_invariant(it))
}

fn sink_instructions(f: &mut Function, cfg: &Cfg, loop_info: &LoopInfo) {
    // The nearest block that dominates every use of a value.
    let mut users = f.new_value_map(None);
    let mut sunk = f.new_block_map(Vec::new());
    let record_use = |users: &mut SecondaryMap<_, Option<Block>>, used: Value, block| {
        let common =
            |common_block| cfg.dominators(common_block).find(|&it| cfg.dominates(it, block));
        users[used] = users[used].map_or(Some(block), common);
    };
    for &block in cfg.order.iter().rev() {
        f.blocks[block].terminator.uses().for_each(|used| record_use(&mut users, used, block));
        let mut insts = std::mem::take(&mut f.blocks[block].insts);
        insts.reverse();
        insts.retain(|&value| {
            let is_not_hotter = |&to: &Block| {
                let is_in_no_later_loop =
                    loop_info.innermost(to).is_none_or(|header| cfg.dominates(header, block));
                to == block || f.blocks[to].is_cold || is_in_no_later_loop
            };
            let latest = users[value].filter(|_| f.is_speculatable(value));
            let def_block =
                latest.and_then(|it| cfg.dominators(it).find(is_not_hotter)).unwrap_or(block);
            f.values[value].args.iter().for_each(|&used| record_use(&mut users, used, def_block));
            sunk[def_block].extend((def_block != block).then_some(value));
            def_block == block
        });
        insts.reverse();
        f.blocks[block].insts = insts;
    }
    for (block, sunk_insts) in sunk.iter() {
        f.blocks[block].insts.splice(..0, sunk_insts.iter().rev().copied());
    }
}

/// Moves each increment that only the terminator uses to the end of its block. The counter can then
/// be incremented in place.
pub fn sink_increments(f: &mut Function) {
    for block in Cfg::new(f).order {
        let mut insts = std::mem::take(&mut f.blocks[block].insts);
        let used = FxHashSet::from_iter(insts.iter().flat_map(|&it| f.values[it].args.clone()));
        let test = f.blocks[block].terminator.args.first().copied();
        let test = test.filter(|it| matches!(f.op(*it), Op::Test(_)) && !used.contains(it));
        let others = insts.iter().filter(|&&it| Some(it) != test);
        let needed = FxHashSet::from_iter(others.flat_map(|&it| f.values[it].args.clone()));
        insts.sort_by_key(|&it| {
            (Some(it) == test, f.split_offset(it).0 != it && !needed.contains(&it))
        });
        f.blocks[block].insts = insts;
    }
}
