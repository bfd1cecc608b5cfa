//! CFG simplification: propagates coldness, bypasses empty blocks, and merges a block into its only
//! predecessor. Each step is one linear pass.

use crate::mir::{Block, Cfg, Edge, Function, Terminator, TerminatorKind};

pub fn propagate_coldness(f: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order[1..] {
        let mut predecessor_count =
            cfg.predecessors(block).iter().filter(|&&from| !cfg.dominates(block, from));
        f.blocks[block].is_cold |= predecessor_count.all(|&from| f.blocks[from].is_cold);
    }
}

/// Later blocks are processed first, so that a chain of empty blocks is bypassed in one step.
pub fn bypass_empty_blocks(f: &mut Function, blocks: &[Block]) {
    for &block in blocks.iter().rev() {
        let mut terminator = std::mem::take(&mut f.blocks[block].terminator);
        for edge in &mut terminator.edges {
            let next = &f.blocks[edge.to];
            if let (true, true, [successor]) =
                (next.parameters.is_empty(), next.insts.is_empty(), &next.terminator.edges[..])
                && next.is_cold <= f.blocks[successor.to].is_cold
            {
                *edge = successor.clone();
            }
        }
        if terminator.edges.len() > 1
            && terminator.edges.iter().all(|edge| *edge == terminator.edges[0])
        {
            terminator = Terminator::jump(terminator.edges.swap_remove(0));
        }
        f.blocks[block].terminator = terminator;
    }
}

pub fn merge_blocks(f: &mut Function) {
    let mut predecessor_count = f.new_block_map(0);
    let (mut blocks, mut visited) = (vec![Function::ENTRY], 0);
    while let Some(&block) = blocks.get(visited) {
        visited += 1;
        for to in f.blocks[block].terminator.targets() {
            predecessor_count[to] += 1;
            blocks.extend((predecessor_count[to] == 1).then_some(to));
        }
    }
    for block in blocks {
        while let (TerminatorKind::Jump, [Edge { to, args }]) =
            (f.blocks[block].terminator.kind, &f.blocks[block].terminator.edges[..])
            && args.is_empty()
            && predecessor_count[*to] == 1
        {
            let to = *to;
            let next = std::mem::take(&mut f.blocks[to]);
            let data = &mut f.blocks[block];
            data.insts.extend(next.insts);
            (data.terminator, data.is_cold) =
                (next.terminator, data.is_cold || next.is_cold && block != Function::ENTRY);
        }
    }
}
