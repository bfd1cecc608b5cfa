//! Global value numbering, in one pass over the dominator tree.
//!
//! Each instruction is re-emitted through the peephole rules and a hash table of available
//! expressions, in which loads are keyed by memory version. Constants and branches are folded from
//! ranges. Fed with the result of range analysis, the same pass is value range propagation (VRP).
//! Linear in the function's size.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::float_to_int;
use crate::mir::{
    Block, Cfg, Constant, Edge, Function, LoopInfo, Op, Range, Terminator, Ty, Value,
};
use crate::opt::analysis::alias_analysis::MemoryLocation;
use crate::opt::analysis::induction::DefBlocks;
use crate::opt::analysis::memory_versions::MemoryVersions;
use crate::opt::analysis::range_analysis::{Ranges, analyze_ranges};
use crate::opt::analysis::range_context::RangeContext;
use crate::opt::util::replacements::Replacements;

/// An operation, its operands, and for a load its memory version.
#[derive(PartialEq, Eq, Hash)]
struct Key(Op, Ty, [Option<Value>; 3], u32);

pub struct ValueNumbering<'f> {
    pub f: &'f mut Function,
    cfg: &'f Cfg,
    pub context: RangeContext,
    /// The result of range analysis, in VRP.
    analyzed_ranges: Option<Ranges>,
    block: Block,
    loop_info: LoopInfo,
    /// The defining block of each emitted value.
    def_blocks: DefBlocks,
    replacements: Replacements,
    /// The float phi that each integer phi replaces.
    pub replaced_floats: SecondaryMap<Value, Option<Value>>,
    computed: FxHashMap<Key, (Value, Block)>,
    writes: MemoryVersions,
    has_freed_float: bool,
    reached: SecondaryMap<Block, bool>,
}

/// GVN, with only the ranges that follow from operands and dominating branches.
pub fn number_values(f: &mut Function) {
    rewrite_function(f, &Cfg::new(f), None);
}

/// VRP: GVN with the ranges of loop phis. Returns whether a float phi was removed, in which case
/// another run may find tighter ranges.
pub fn propagate_value_ranges(f: &mut Function) -> bool {
    let cfg = Cfg::new(f);
    let analyzed_ranges = analyze_ranges(f, &cfg, |_, _| {});
    rewrite_function(f, &cfg, Some(analyzed_ranges))
}

fn rewrite_function(f: &mut Function, cfg: &Cfg, analyzed_ranges: Option<Ranges>) -> bool {
    f.values.reserve(f.values.len());
    let mut numbering = ValueNumbering {
        context: RangeContext::new(f),
        reached: f.new_block_map(false),
        replacements: f.new_value_map(None),
        computed: FxHashMap::with_capacity_and_hasher(f.blocks.len() * 4, Default::default()),
        loop_info: LoopInfo::new(&cfg.find_loops(f)),
        def_blocks: f.new_value_map(None),
        f,
        cfg,
        analyzed_ranges,
        block: Function::ENTRY,
        replaced_floats: SecondaryMap::new(),
        writes: MemoryVersions::default(),
        has_freed_float: false,
    };
    for &block in &cfg.order[1..] {
        numbering.choose_integer_parameters(block);
    }
    numbering.reached[Function::ENTRY] = true;
    for &block in &cfg.order {
        let is_entered_later =
            |&from: &Block| cfg.is_retreating_edge(from, block) && !cfg.dominates(block, from);
        let may_be_reached = cfg.immediate_dominator(block).is_some_and(|it| numbering.reached[it])
            && cfg.predecessors(block).iter().any(is_entered_later);
        if numbering.reached[block] || may_be_reached {
            numbering.rewrite_block(block);
        }
    }
    numbering.has_freed_float
}

impl ValueNumbering<'_> {
    pub fn range(&self, value: Value) -> Range {
        self.context.get_range(self.f, value)
    }

    /// Whether the current block is in a loop, and `value` is defined before that loop.
    pub fn is_invariant(&self, value: Value) -> bool {
        let header = self.loop_info.innermost(self.block);
        header.is_some_and(|header| {
            self.def_blocks[value].is_none_or(|def_block| !self.cfg.dominates(header, def_block))
        })
    }

    /// The range that range analysis found for a value of the input function.
    pub fn analyzed_range(&self, value: Value) -> Range {
        let analyzed = self.analyzed_ranges.as_ref().map(|analyzed_ranges| analyzed_ranges[value]);
        analyzed.filter(|range| !range.is_empty()).unwrap_or(Range::any(self.f.ty(value)))
    }

    /// The value that replaces `old`, a value of the input function.
    fn resolve_value(&mut self, old: Value) -> Value {
        let value = self.strip_exact_rounding(self.replacements[old].unwrap_or(old));
        match self.range(value).as_constant().filter(|_| !self.f.is_constant(value)) {
            Some(only) => self.f.number(only + 0.0, self.f.ty(value)),
            None => value,
        }
    }

    fn rewrite_block(&mut self, block: Block) {
        self.reached[block] = true;
        self.block = block;
        self.context.enter_block(self.f, self.cfg, block);
        self.writes.enter_block(self.f, self.cfg, block);
        let insts = &mut self.f.blocks[block].insts;
        let insts = std::mem::replace(insts, Vec::with_capacity(insts.len()));
        self.define_parameters(block);
        for old in insts {
            let (op, ty) = (self.f.op(old), self.f.ty(old));
            let mut args = std::mem::take(&mut self.f.values[old].args);
            // A second result refers to its call, even if the first result is a known constant.
            let resolve_call = |this: &Self, arg: Value| this.replacements[arg].unwrap_or(arg);
            args.iter_mut().for_each(|arg| {
                *arg = if op == Op::SecondResult {
                    resolve_call(self, *arg)
                } else {
                    self.resolve_value(*arg)
                }
            });
            self.f.current_site = self.f.sites[old];
            let new = self.emit(op, ty, &args);
            self.context.narrow(self.f, new, self.analyzed_range(old), 0);
            self.replacements[old] = Some(new);
        }
        let terminator = std::mem::take(&mut self.f.blocks[block].terminator);
        self.f.blocks[block].terminator = self.rewrite_terminator(terminator);
    }

    /// If only one incoming edge is feasible, its arguments replace the phis.
    fn define_parameters(&mut self, block: Block) {
        let only = self.find_sole_incoming_edge(block).map(|edge| edge.args.clone());
        for index in 0..self.f.blocks[block].parameters.len() {
            let parameter = self.f.blocks[block].parameters[index];
            let old = self.replaced_floats[parameter].unwrap_or(parameter);
            let (ty, analyzed) = (self.f.ty(old), self.analyzed_range(old));
            self.context.define(parameter, analyzed);
            self.def_blocks[parameter] = Some(block);
            let argument = only.as_ref().map_or(parameter, |args| args[index]);
            self.context.narrow(self.f, argument, analyzed, 0);
            self.has_freed_float |= only.is_some() && self.f.ty(argument) != Ty::Int;
            let argument =
                if self.f.ty(argument) == ty { argument } else { self.emit_to_float(argument, ty) };
            self.replacements[old] = Some(argument);
        }
    }

    fn find_sole_incoming_edge(&self, block: Block) -> Option<&Edge> {
        let from = self.cfg.predecessors(block);
        let is_join = !self.f.blocks[block].parameters.is_empty()
            && from.iter().all(|&from| !self.cfg.is_retreating_edge(from, block));
        let reached = from.iter().filter(|&&from| is_join && self.reached[from]);
        let edges = reached.flat_map(|&from| &self.f.blocks[from].terminator.edges);
        let mut incoming_edges = edges.filter(|edge| edge.to == block);
        incoming_edges.next().filter(|_| incoming_edges.next().is_none())
    }

    fn rewrite_terminator(&mut self, mut terminator: Terminator) -> Terminator {
        terminator.uses_mut().for_each(|used| *used = self.resolve_value(*used));
        let allowed = (0..terminator.edges.len())
            .filter(|&edge| self.context.is_edge_feasible(self.f, &terminator, edge));
        match allowed.take(2).collect::<smallvec::SmallVec<usize, 2>>()[..] {
            [] if !terminator.edges.is_empty() => terminator = Terminator::default(),
            [only] => terminator = Terminator::jump(terminator.edges.swap_remove(only)),
            _ => {}
        }
        for edge in &mut terminator.edges {
            self.reached[edge.to] = true;
            for (index, arg) in edge.args.iter_mut().enumerate() {
                if self.f.ty(*arg) != self.f.ty(self.f.blocks[edge.to].parameters[index]) {
                    *arg = self.emit_exact_integer(*arg);
                }
            }
        }
        terminator
    }

    /// Appends an instruction to the current block, or returns an equal value that is simpler or
    /// available.
    pub fn emit(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let range = self.context.evaluate(self.f, op, ty, args);
        if let Some(only) =
            range.as_constant().filter(|_| !op.has_side_effects() && op != Op::SecondResult)
        {
            return self.f.number(only + 0.0, ty);
        }
        let value = self
            .simplify_instruction(op, ty, args)
            .unwrap_or_else(|| self.reuse_or_append(op, ty, args, range));
        if op.is_pure() {
            self.context.narrow(self.f, value, range, 0);
        }
        value
    }

    fn reuse_or_append(&mut self, op: Op, ty: Ty, args: &[Value], range: Range) -> Value {
        let key = self.compute_key(op, ty, args);
        let found = key.as_ref().and_then(|key| self.computed.get(key));
        if let Some(&(value, _)) =
            found.filter(|(_, def_block)| self.cfg.dominates(*def_block, self.block))
        {
            return value;
        }
        let value = self.f.append(self.block, op, ty, args);
        self.context.define(value, range);
        self.def_blocks[value] = Some(self.block);
        self.writes
            .record_write(self.f.effects(value).writes, MemoryLocation::of_access(self.f, value));
        let (key, result) = match op {
            Op::Store(access, offset) => (
                self.compute_key(Op::Load(access, offset), self.f.ty(args[1]), &args[..1]),
                args[1],
            ),
            _ => (key, value),
        };
        self.computed.extend(key.map(|key| (key, (result, self.block))));
        value
    }

    /// Returns `None` if the instruction cannot be reused.
    fn compute_key(&self, op: Op, ty: Ty, args: &[Value]) -> Option<Key> {
        let f = &*self.f;
        let (op, version) = match op {
            Op::Load(access, offset) => {
                let location = MemoryLocation::new(f, access, args[0], offset);
                (op, self.writes.find_version(f, f.accesses[access].alias_set, Some(location)))
            }
            Op::Call(call) if f.is_pure_math_call(call, args) => {
                (Op::Constant(Constant::Address(f.calls[call].callee)), 0)
            }
            _ if op.is_pure() => (op, 0),
            _ => return None,
        };
        Some(Key(op, ty, std::array::from_fn(|index| args.get(index).copied()), version))
    }

    fn choose_integer_parameters(&mut self, block: Block) {
        for index in 0..self.f.blocks[block].parameters.len() {
            let old = self.f.blocks[block].parameters[index];
            if float_to_int::prefers_integer(self.analyzed_range(old), self.f.ty(old)) {
                let new = self.f.create_inst(Op::Parameter, Ty::Int, &[]);
                self.f.blocks[block].parameters[index] = new;
                self.replaced_floats[new] = Some(old);
            }
        }
    }
}
