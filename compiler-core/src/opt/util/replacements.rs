//! Replaces all uses of a set of values, in one linear pass.

use cranelift_entity::SecondaryMap;

use crate::mir::{Block, Function, Value};

/// The value that replaces each value. Chains are followed, and must be acyclic.
pub type Replacements = SecondaryMap<Value, Option<Value>>;

fn resolve_replacement(replacements: &Replacements, mut value: Value) -> Value {
    while let Some(replacement) = replacements[value] {
        value = replacement;
    }
    value
}

pub fn replace_uses(f: &mut Function, blocks: &[Block], replacements: &Replacements) {
    let update = |used: &mut Value| *used = resolve_replacement(replacements, *used);
    for &block in blocks {
        let data = &mut f.blocks[block];
        data.insts.iter().for_each(|&value| f.values[value].args.iter_mut().for_each(update));
        data.terminator.uses_mut().for_each(update);
    }
}
