//! Div-rem pairs: computes a remainder from a dominating quotient of the same operands.
//!
//! One linear pass in dominator order, with a hash table of quotients.

use rustc_hash::FxHashMap;

use crate::mir::{Binary, Block, Cfg, Function, Op, Unary, Value};

pub fn pair_divisions(f: &mut Function) {
    let cfg = Cfg::new(f);
    let mut quotients = FxHashMap::<[Value; 2], (Value, Block)>::default();
    for &block in &cfg.order {
        for value in std::mem::take(&mut f.blocks[block].insts) {
            quotients.extend(match_quotient(f, value).map(|operands| (operands, (value, block))));
            if let Op::Binary(Binary::Remainder(_) | Binary::FloorModulo) = f.op(value)
                && let Some([x, m]) = f.match_op(value, f.op(value))
                && let Some(&(quotient, def_block)) = quotients.get(&[x, m])
                && cfg.dominates(def_block, block)
                && has_weaker_assumptions(f.op(quotient), f.op(value))
            {
                let multiple =
                    f.append(block, Op::Binary(Binary::Multiply), f.ty(x), &[quotient, m]);
                f.values[value].op = Op::Binary(Binary::Subtract);
                f.values[value].args[1] = multiple;
            }
            f.blocks[block].insts.push(value);
        }
    }
}

/// A quotient may have been hoisted above the branch that bounded its operands.
fn has_weaker_assumptions(quotient: Op, remainder: Op) -> bool {
    match (quotient, remainder) {
        (Op::Binary(Binary::Quotient(a)), Op::Binary(Binary::Remainder(b))) => {
            a.bits >= b.bits && a.may_be_negative >= b.may_be_negative
        }
        _ => true,
    }
}

/// The dividend and the divisor of an integral quotient.
fn match_quotient(f: &Function, value: Value) -> Option<[Value; 2]> {
    match f.op(value) {
        op @ Op::Binary(Binary::Quotient(_)) => f.match_op(value, op),
        Op::Unary(Unary::Floor) => f.match_op(f.values[value].args[0], Op::Binary(Binary::Divide)),
        _ => None,
    }
}
