//! If-conversion: turns a diamond or a triangle into selects, which cannot be mispredicted.
//!
//! It applies to a choice between cheap integers, and to the minimum or maximum of two floats. Arms
//! must be speculatable and small. One linear pass.

use crate::mir::{
    Binary, Block, Cfg, Edge, Function, Op, Terminator, TerminatorKind, Ty, Unary, Value,
};

const MAX_ARM_INSTRUCTIONS: usize = 2;
const MAX_SELECTS: usize = 2;

/// One side of a branch, including its target if that has only a few cheap instructions.
struct Arm {
    successor: Edge,
    insts: Vec<Value>,
    /// Its slot stores of values that it also passes to the join.
    slot_stores: Vec<Value>,
}

pub fn convert_branches(f: &mut Function) -> bool {
    let cfg = Cfg::new(f);
    cfg.order.iter().rev().filter_map(|&block| convert_branch(f, &cfg, block)).count() > 0
}

fn analyze_arm(f: &Function, cfg: &Cfg, edge: &Edge) -> Arm {
    let data = &f.blocks[edge.to];
    let is_cheap = |&value: &Value| {
        let is_slow = matches!(
            f.op(value),
            Op::Binary(Binary::Quotient(_) | Binary::Remainder(_)) | Op::Unary(_)
        );
        let is_wrap = matches!(f.op(value), Op::Unary(Unary::Wrap(_)));
        f.is_speculatable(value) && f.ty(value) == Ty::Int && (is_wrap || !is_slow)
    };
    let is_forwarded_store = |&value: &Value| {
        matches!(f.op(value), Op::StoreSlot(_))
            && data.terminator.uses().any(|it| it == f.values[value].args[0])
    };
    let (slot_stores, insts): (Vec<_>, Vec<_>) =
        data.insts.iter().copied().partition(is_forwarded_store);
    let is_small = insts.len() <= MAX_ARM_INSTRUCTIONS && insts.iter().all(is_cheap);
    let has_sole_predecessor =
        cfg.predecessors(edge.to).len() == 1 && data.parameters.is_empty() && !data.is_cold;
    match &data.terminator.edges[..] {
        [successor] if is_small && has_sole_predecessor => {
            Arm { successor: successor.clone(), insts, slot_stores }
        }
        _ => Arm { successor: edge.clone(), insts: Vec::new(), slot_stores: Vec::new() },
    }
}

fn convert_branch(f: &mut Function, cfg: &Cfg, block: Block) -> Option<()> {
    let terminator = Some(&f.blocks[block].terminator)
        .filter(|terminator| terminator.kind == TerminatorKind::Branch)?;
    let (condition, [yes, no]) =
        (terminator.args[0], [0, 1].map(|it| analyze_arm(f, cfg, &terminator.edges[it])));
    let pairs = yes.successor.args.iter().zip(&no.successor.args).map(|(&a, &b)| [a, b]);
    let mut differing = pairs.clone().filter(|[a, b]| a != b);
    let is_selectable = |[a, b]: [Value; 2]| {
        f.ty(a) == Ty::Int
            || f.match_float_less_than(condition).is_some_and(|it| it == [a, b] || it == [b, a])
    };
    if yes.successor.to != no.successor.to
        || differing.clone().count() > MAX_SELECTS
        || !differing.all(is_selectable)
    {
        return None;
    }
    f.blocks[block].insts.extend(yes.insts.iter().chain(&no.insts));
    let select = |f: &mut Function, [a, b]: [Value; 2]| {
        if a == b { a } else { f.append(block, Op::Select, f.ty(a), &[condition, a, b]) }
    };
    let args = pairs.map(|pair| select(f, pair)).collect();
    for (side, arm) in [&yes, &no].into_iter().enumerate() {
        for &set in &arm.slot_stores {
            let (Op::StoreSlot(slot), value) = (f.op(set), f.values[set].args[0]) else { continue };
            let mut pair = [f.append(block, Op::LoadSlot(slot), f.ty(value), &[]); 2];
            pair[side] = value;
            let selected = select(f, pair);
            f.append_clone(block, set, &[selected]);
        }
    }
    f.blocks[block].terminator = Terminator::jump(Edge { to: yes.successor.to, args });
    Some(())
}
