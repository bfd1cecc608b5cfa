//! The MIR verifier, which debug builds run after each pass.
//!
//! It checks single assignment, that definitions dominate uses, and types, in one linear pass.

use cranelift_entity::SecondaryMap;

use super::{Block, Cfg, Function, Op, Test, Ty, Value, Width};

/// Every value is defined before its uses, and types agree.
pub fn verify(function: &Function) -> Result<(), String> {
    let cfg = Cfg::new(function);
    let mut def_blocks = SecondaryMap::<Value, Option<Block>>::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let check_use = |def_blocks: &SecondaryMap<_, Option<_>>, used: Value| {
            let is_visible =
                def_blocks[used].is_some_and(|def_block| cfg.dominates(def_block, block));
            require(is_visible || function.is_constant(used), block, used, "is not defined")
        };
        for &value in data.parameters.iter().chain(&data.insts) {
            function.values[value].args.iter().try_for_each(|&arg| check_use(&def_blocks, arg))?;
            require(has_valid_types(function, value), block, value, "has a wrong type")?;
            require(def_blocks[value].replace(block).is_none(), block, value, "is defined twice")?;
        }
        data.terminator.uses().try_for_each(|used| check_use(&def_blocks, used))?;
        let types = |values: &[Value]| values.iter().map(|&v| function.ty(v)).collect::<Vec<_>>();
        for edge in &data.terminator.edges {
            let expected = types(&function.blocks[edge.to].parameters);
            require(types(&edge.args) == expected, block, edge.to, "is given wrong arguments")?;
        }
    }
    Ok(())
}

fn has_valid_types(function: &Function, value: Value) -> bool {
    let inst = &function.values[value];
    let arg = |index: usize| function.ty(inst.args[index]);
    let fits = |width: Width, ty| ty == width.ty() || ty == Ty::Vector(width);
    match inst.op {
        Op::Binary(_) => arg(0) == inst.ty && arg(1) == inst.ty,
        Op::Test(Test::Compare(_) | Test::Below | Test::UnsignedLess | Test::Fits(_)) => {
            arg(0) == arg(1)
        }
        Op::Select => arg(0) == Ty::Int && arg(1) == inst.ty && arg(2) == inst.ty,
        Op::LoadSlot(slot) => function.slot_access(slot).width.ty() == inst.ty,
        Op::StoreSlot(slot) => function.slot_access(slot).width.ty() == arg(0),
        Op::Load(access, _) => fits(function.accesses[access].width, inst.ty),
        Op::Store(access, _) => fits(function.accesses[access].width, arg(1)),
        _ => true,
    }
}

fn require(holds: bool, block: Block, entity: impl ToString, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("in {block}, {} {problem}", entity.to_string())) }
}
