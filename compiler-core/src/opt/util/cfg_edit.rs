//! CFG edits that preserve SSA form: preheader insertion and edge splitting.

use crate::mir::{Block, Cfg, Edge, Function, Terminator};

/// Gives each loop a preheader, and returns the resulting CFG.
pub fn insert_preheaders(f: &mut Function) -> Cfg {
    let cfg = Cfg::new(f);
    let mut loops = cfg.find_loops(f);
    loops.retain(|natural_loop| cfg.find_preheader(f, natural_loop).is_none());
    for natural_loop in &loops {
        let preheader = add_forwarding_block(f, natural_loop.header);
        for &from in cfg
            .predecessors(natural_loop.header)
            .iter()
            .filter(|&&it| !cfg.dominates(natural_loop.header, it))
        {
            f.blocks[from].terminator.redirect(natural_loop.header, preheader);
        }
    }
    if loops.is_empty() { cfg } else { Cfg::new(f) }
}

/// Returns a new block that only takes `edge`. The caller redirects the edge's source to it.
pub fn split_edge(f: &mut Function, edge: Edge) -> Block {
    let block = f.add_block(f.blocks[edge.to].is_cold);
    f.blocks[block].terminator = Terminator::jump(edge);
    block
}

/// Returns a new block that passes its parameters on to `to`.
pub fn add_forwarding_block(f: &mut Function, to: Block) -> Block {
    let block = f.add_block(f.blocks[to].is_cold);
    let parameters = f.blocks[to].parameters.clone();
    let args = parameters.iter().map(|&it| f.add_parameter(block, f.ty(it))).collect();
    f.blocks[block].terminator = Terminator::jump(Edge { to, args });
    block
}
