//! Strength reduction: replaces the multiplication of an induction variable by an add recurrence.
//!
//! It applies to addresses in innermost loops whose stride no addressing mode provides. Linear in
//! the size of those loops.

use crate::mir::{Binary, Cfg, Function, Op, Ty, Value};
use crate::opt::analysis::induction::InductionLoop;
use crate::opt::util::replacements::{Replacements, replace_uses};

/// Each recurrence occupies a register.
const MAX_RECURRENCES: usize = 4;

/// `base + (counter + offset) * stride`, where the counter grows by `step`.
struct Product {
    value: Value,
    base: Value,
    counter: Value,
    step: i64,
    offset: i64,
    stride: Value,
}

/// LICM must have run.
pub fn reduce_strength(f: &mut Function) -> bool {
    let cfg = Cfg::new(f);
    let (def_blocks, mut replacements) = (cfg.compute_def_blocks(f), Replacements::new());
    for natural_loop in cfg.find_innermost_loops(f) {
        let Some(induction @ InductionLoop { latch: Some(latch), .. }) =
            InductionLoop::new(f, &cfg, &def_blocks, &natural_loop)
        else {
            continue;
        };
        let blocks = natural_loop.blocks.iter().filter(|&&block| cfg.dominates(block, latch));
        let insts = blocks.flat_map(|&block| &f.blocks[block].insts);
        let products: Vec<_> =
            insts.filter_map(|&value| match_product(f, &induction, value)).collect();
        for product in products.iter().filter(|_| products.len() <= MAX_RECURRENCES) {
            let (start, increment) = emit_start_and_increment(f, &induction, product);
            let next = |f: &mut Function, sum| {
                f.append(latch, Op::Binary(Binary::Add), Ty::Int, &[sum, increment])
            };
            replacements[product.value] = Some(induction.add_header_parameter(f, start, next));
        }
    }
    replace_uses(f, &cfg.order, &replacements);
    !replacements.is_empty()
}

fn match_product(f: &Function, induction: &InductionLoop, value: Value) -> Option<Product> {
    let [base, term] =
        f.match_op(value, Op::Binary(Binary::Add)).filter(|_| f.ty(value) == Ty::Int)?;
    let [index, stride] = f.match_op(term, Op::Binary(Binary::Multiply))?;
    let (index, offset) = f.split_offset(index);
    let (counter, step) = induction.constant_steps(f).find(|&(counter, _)| counter == index)?;
    let is_free = matches!(f.as_int(stride), Some(2 | 4 | 8));
    let is_profitable =
        induction.is_defined_outside(base) && induction.is_defined_outside(stride) && !is_free;
    is_profitable.then_some(Product { value, base, counter, step, offset, stride })
}

/// The initial value of the recurrence, and its increment.
fn emit_start_and_increment(
    f: &mut Function,
    induction: &InductionLoop,
    product: &Product,
) -> (Value, Value) {
    let (first, offset, step) =
        (induction.initial_value(f, product.counter), f.int(product.offset), f.int(product.step));
    let mut compute = |op, a, b| f.append_folded(induction.preheader, op, a, b);
    let index = compute(Binary::Add, first, offset);
    let skipped = compute(Binary::Multiply, index, product.stride);
    (compute(Binary::Add, product.base, skipped), compute(Binary::Multiply, product.stride, step))
}
