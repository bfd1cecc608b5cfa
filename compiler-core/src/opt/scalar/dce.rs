//! Dead code elimination, and removal of trivial phis.
//!
//! Mark and sweep from side effects and terminators, through phis, so dead cycles are removed too.
//! Linear in the size of the function.

use rustc_hash::FxHashMap;

use crate::mir::{Block, Function, Op, Value, Values};
use crate::opt::util::replacements::replace_uses;

/// Replaces each phi whose inputs are all one value, or the phi itself, by that value.
pub fn remove_trivial_phis(f: &mut Function, blocks: &[Block]) {
    let (mut replacements, mut any) = (f.new_value_map(None), false);
    let mut incoming = f.new_value_map(None::<Option<Value>>);
    for edge in blocks.iter().flat_map(|&block| &f.blocks[block].terminator.edges) {
        for (&parameter, &arg) in
            f.blocks[edge.to].parameters.iter().zip(&edge.args).filter(|(a, b)| a != b)
        {
            incoming[parameter] =
                Some(incoming[parameter].map_or(Some(arg), |only| only.filter(|&it| it == arg)));
        }
    }
    for &parameter in blocks.iter().flat_map(|&block| &f.blocks[block].parameters) {
        replacements[parameter] = incoming[parameter].flatten();
        any |= replacements[parameter].is_some();
    }
    if any {
        replace_uses(f, blocks, &replacements);
    }
}

pub fn eliminate_dead_code(f: &mut Function, blocks: &[Block]) {
    let mut pending = f.blocks[Function::ENTRY].parameters.to_vec();
    let mut phi_inputs = FxHashMap::<Value, Values>::default();
    for data in blocks.iter().map(|&block| &f.blocks[block]) {
        pending.extend(
            data.insts
                .iter()
                .filter(|&&value| f.op(value).has_side_effects())
                .chain(&data.terminator.args),
        );
        for edge in &data.terminator.edges {
            let pairs = f.blocks[edge.to].parameters.iter().zip(&edge.args);
            pairs.for_each(|(&parameter, &arg)| phi_inputs.entry(parameter).or_default().push(arg));
        }
    }
    let mut used = f.new_value_map(false);
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut used[value], true) {
            let incoming = (f.op(value) == Op::Parameter).then(|| phi_inputs.get(&value)).flatten();
            pending.extend_from_slice(incoming.unwrap_or(&f.values[value].args));
        }
    }
    for &block in blocks {
        let mut terminator = std::mem::take(&mut f.blocks[block].terminator);
        for edge in &mut terminator.edges {
            let mut parameters = f.blocks[edge.to].parameters.iter();
            edge.args.retain(|_| parameters.next().is_some_and(|&parameter| used[parameter]));
        }
        f.blocks[block].terminator = terminator;
    }
    for &block in blocks {
        f.blocks[block].parameters.retain(|parameter| used[*parameter]);
        f.blocks[block].insts.retain(|&value| used[value]);
    }
}
