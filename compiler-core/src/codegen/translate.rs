//! Translation of MIR control flow and calls to Cranelift IR, in one pass in dominator order.
//!
//! A branch to a block that only raises becomes a conditional trap.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, ExtFuncData, InstBuilder, JumpTableData, Signature, SourceLoc,
    StackSlotData, StackSlotKind, TrapCode, types,
};
use cranelift_codegen::isa::CallConv;
use cranelift_entity::SecondaryMap;
use qbide_abi::layout::StringDescriptor;
use qbide_abi::layout::VmContext;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::TightLoop;
use super::{Target, TrapOrCallSite, align};
use crate::mir::{
    Block, Call, Cfg, Edge, Function, LoopInfo, Op, OptLevel, SlotData, TerminatorKind, Ty,
    VECTOR_BYTES, Value, Width,
};

/// The runtime tells one trap from another by its address.
const TRAP: TrapCode = TrapCode::unwrap_user(1);

const STRINGS_TOP: usize = offset_of!(VmContext, strings_top);

pub struct Translator<'a> {
    pub f: &'a Function,
    cfg: Cfg,
    pub loop_info: LoopInfo,
    pub out: FuncCursor<'a>,
    /// The block that is being emitted.
    pub current: Block,
    values: SecondaryMap<Value, Option<ir::Value>>,
    blocks: SecondaryMap<Block, Option<ir::Block>>,
    pub frame: ir::StackSlot,
    /// The address of the data, if this block has used it since its last call.
    pub data: Option<ir::Value>,
    /// By their headers.
    pub tight_loops: FxHashMap<Block, TightLoop>,
    /// The preheader of each loop that is to be aligned, by its header.
    aligned: FxHashMap<Block, Block>,
    pub strings: Option<ir::Value>,
    callees: FxHashMap<Target, ir::FuncRef>,
    pub addresses: FxHashMap<Target, ir::GlobalValue>,
    sites: Vec<TrapOrCallSite>,
}

pub fn register_type(ty: Ty) -> ir::Type {
    let scalar = memory_type(Width::widest(ty));
    match ty {
        Ty::Vector(width) => {
            scalar.by(VECTOR_BYTES / width.bytes()).expect("x86-64 has this vector")
        }
        _ => scalar,
    }
}

pub fn memory_type(width: Width) -> ir::Type {
    match width {
        Width::I8 | Width::U8 => types::I8,
        Width::I16 | Width::U16 => types::I16,
        Width::I32 | Width::U32 => types::I32,
        Width::I64 => types::I64,
        Width::F32 => types::F32,
        Width::F64 => types::F64,
    }
}

fn signature(convention: CallConv, f: &Function, arguments: &[Value], results: &[Ty]) -> Signature {
    let word = |ty| AbiParam::new(register_type(ty));
    Signature {
        params: arguments.iter().map(|&argument| word(f.ty(argument))).collect(),
        returns: results.iter().copied().map(word).collect(),
        call_conv: convention,
    }
}

/// Returns the table that the source locations of `out` index.
pub fn translate(f: &Function, out: &mut ir::Function) -> Vec<TrapOrCallSite> {
    out.signature =
        signature(CallConv::SystemV, f, &f.blocks[Function::ENTRY].parameters, &f.results);
    // The one check on the stack then covers the stack of strings too.
    let size = f.frame_size.max(f.string_count * size_of::<StringDescriptor>() as u32);
    let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3);
    let frame = out.create_sized_stack_slot(slot);
    out.params.ensure_base_srcloc(SourceLoc::new(0));
    let mut translator = Translator::new(f, FuncCursor::new(out), frame);
    translator.get_block(Function::ENTRY);
    for block in translator.cfg.order.clone() {
        // A block that no jump has named became a trap, or the rest of its predecessor.
        if let Some(started) = translator.blocks[block] {
            translator.start_block(started, f.blocks[block].is_cold);
            translator.data = None;
            if translator.aligned.contains_key(&block) {
                align::emit_marker(&mut translator.out);
            }
            if block == Function::ENTRY {
                translator.emit_prologue();
            }
            std::iter::successors(Some(block), |&block| translator.emit_block(block))
                .for_each(drop);
        }
    }
    translator.sites
}

impl<'a> Translator<'a> {
    fn new(f: &'a Function, out: FuncCursor<'a>, frame: ir::StackSlot) -> Self {
        let cfg = Cfg::new(f);
        let loops = if f.opt_level > OptLevel::Quick { cfg.find_loops(f) } else { Vec::new() };
        let loop_info = LoopInfo::new(&loops);
        let (mut tight_loops, mut aligned) = (FxHashMap::default(), FxHashMap::default());
        for natural_loop in loops.iter().filter(|natural_loop| !natural_loop.makes_calls(f)) {
            let Some(preheader) = cfg.find_preheader(f, natural_loop) else { continue };
            if loop_info.is_innermost(natural_loop) {
                tight_loops.insert(natural_loop.header, TightLoop::new(preheader));
            }
            if f.opt_level == OptLevel::Full {
                aligned.insert(natural_loop.header, preheader);
            }
        }
        Self {
            f,
            cfg,
            loop_info,
            out,
            current: Function::ENTRY,
            values: f.new_value_map(None),
            blocks: f.new_block_map(None),
            frame,
            data: None,
            tight_loops,
            aligned,
            strings: None,
            callees: FxHashMap::default(),
            addresses: FxHashMap::default(),
            sites: Vec::new(),
        }
    }

    fn get_block(&mut self, block: Block) -> ir::Block {
        *self.blocks[block].get_or_insert_with(|| {
            let dfg = &mut self.out.func.dfg;
            let emitted = dfg.make_block();
            for &parameter in &self.f.blocks[block].parameters {
                self.values[parameter] =
                    Some(dfg.append_block_param(emitted, register_type(self.f.ty(parameter))));
            }
            emitted
        })
    }

    pub fn start_block(&mut self, block: ir::Block, cold: bool) {
        self.out.func.layout.append_block(block);
        if cold {
            self.out.func.layout.set_cold(block);
        }
        self.out.goto_bottom(block);
    }

    fn emit_prologue(&mut self) {
        if self.f.string_count > 0 {
            let strings = self.load_context(STRINGS_TOP);
            let size = i64::from(self.f.string_count) * size_of::<StringDescriptor>() as i64;
            let top = self.out.ins().iadd_imm_s(strings, size);
            self.store_context(STRINGS_TOP, top);
            self.strings = Some(strings);
        }
    }

    /// Constants and tests are made where they are used, where they become part of the instruction.
    pub fn emit_value(&mut self, value: Value) -> ir::Value {
        match self.f.op(value) {
            Op::Constant(constant) => self.emit_constant(constant, self.f.ty(value)),
            Op::Test(_) => {
                let flag = self.emit_condition(value, true);
                self.out.ins().uextend(types::I64, flag)
            }
            _ => self.values[value].expect("a value is defined before it is used"),
        }
    }

    /// Returns an integer of any width that is nonzero if `value != 0` equals `holds`.
    pub fn emit_condition(&mut self, value: Value, holds: bool) -> ir::Value {
        if let Op::Test(test) = self.f.op(value) {
            return self.emit_test(test, &self.f.values[value].args, holds);
        }
        let value = self.emit_value(value);
        if holds { value } else { self.out.ins().icmp_imm_s(IntCC::Equal, value, 0) }
    }

    /// Emits a block, and returns the successor that is to be emitted as the rest of it.
    fn emit_block(&mut self, block: Block) -> Option<Block> {
        self.current = block;
        let data = &self.f.blocks[block];
        for &value in &data.insts {
            self.mark_line(value);
            self.values[value] = self.emit_instruction(value).or(self.values[value]);
        }
        let terminator = &data.terminator;
        if let Some(&test) =
            terminator.args.first().filter(|&&it| matches!(self.f.op(it), Op::Test(_)))
        {
            self.mark_line(test);
        }
        match (terminator.kind, terminator.edges.as_slice()) {
            (TerminatorKind::Jump, [edge]) => return self.emit_jump_or_fall_through(block, edge),
            (TerminatorKind::Branch, [yes, no]) => {
                return self.emit_branch(block, terminator.args[0], yes, no);
            }
            (TerminatorKind::Switch, edges) => self.emit_switch(terminator.args[0], edges),
            (TerminatorKind::Return, _) => {
                self.strings
                    .into_iter()
                    .for_each(|strings| self.store_context(STRINGS_TOP, strings));
                let results = self.emit_values(&terminator.args);
                self.out.ins().return_(&results);
            }
            _ => {
                let point = data.insts.last().and_then(|&last| self.as_trap_site(last));
                self.emit_with_site(point, |out| out.ins().trap(TRAP));
            }
        }
        None
    }

    fn mark_line(&mut self, value: Value) {
        if let Some(site) = self.f.sites[value] {
            self.out.set_srcloc(super::line_mark(site));
        }
    }

    fn emit_values(&mut self, values: &[Value]) -> SmallVec<ir::Value, 8> {
        values.iter().map(|&value| self.emit_value(value)).collect()
    }

    fn emit_edge(&mut self, edge: &Edge) -> (ir::Block, SmallVec<BlockArg, 8>) {
        (
            self.get_block(edge.to),
            self.emit_values(&edge.args).into_iter().map(BlockArg::from).collect(),
        )
    }

    fn emit_jump_or_fall_through(&mut self, from: Block, edge: &Edge) -> Option<Block> {
        let is_as_warm = self.f.blocks[edge.to].is_cold == self.f.blocks[from].is_cold;
        if edge.args.is_empty() && self.cfg.predecessors(edge.to).len() == 1 && is_as_warm {
            return Some(edge.to);
        }
        if self.aligned.get(&edge.to) == Some(&from) {
            align::reserve_padding(&mut self.out);
        }
        let jump = self.emit_jump(edge);
        if let Some(natural_loop) =
            self.tight_loops.get_mut(&edge.to).filter(|it| it.preheader == from)
        {
            natural_loop.entry = Some(jump);
        }
        None
    }

    fn emit_jump(&mut self, edge: &Edge) -> ir::Inst {
        let (block, args) = self.emit_edge(edge);
        self.out.ins().jump(block, &args)
    }

    fn as_trap_site(&self, value: Value) -> Option<TrapOrCallSite> {
        match self.f.op(value) {
            Op::Raise { fault, site, resumes: false } => {
                Some(TrapOrCallSite { site, fault: Some(fault) })
            }
            _ => None,
        }
    }

    fn emit_branch(
        &mut self,
        from: Block,
        condition: Value,
        yes: &Edge,
        no: &Edge,
    ) -> Option<Block> {
        let only_raises = |edge: &Edge| match self.f.blocks[edge.to].insts[..] {
            [only] => self.as_trap_site(only),
            _ => None,
        };
        let (if_yes, if_no) = (only_raises(yes), only_raises(no));
        if if_no.is_some() || if_yes.is_some() {
            let flag = self.emit_condition(condition, true);
            self.emit_with_site(if_no.or(if_yes), |out| match if_no {
                Some(_) => out.ins().trapz(flag, TRAP),
                None => out.ins().trapnz(flag, TRAP),
            });
            return self.emit_jump_or_fall_through(from, if if_no.is_some() { yes } else { no });
        }
        // Cranelift lays the second target out first, and returns a loop's extent from that order.
        let holds = self.layout_priority(yes.to) < self.layout_priority(no.to);
        let sides = if holds { [yes, no] } else { [no, yes] };
        // Constants, and the moves on an exit edge, get their own block so that they are not in the
        // loop.
        let edge_blocks = sides.map(|edge| {
            let leaves = self.loop_info.depth(edge.to) < self.loop_info.depth(from)
                && self.cfg.predecessors(edge.to).len() > 1;
            (leaves || edge.args.iter().any(|&it| self.f.is_constant(it)))
                .then(|| self.out.func.dfg.make_block())
        });
        let [first, second] = [0, 1].map(|side| {
            edge_blocks[side]
                .map_or_else(|| self.emit_edge(sides[side]), |it| (it, SmallVec::new()))
        });
        let flag = self.emit_condition(condition, holds);
        self.out.ins().brif(flag, first.0, &first.1, second.0, &second.1);
        for (edge, edge_block) in sides.into_iter().zip(edge_blocks) {
            if let Some(edge_block) = edge_block {
                self.start_block(
                    edge_block,
                    self.f.blocks[from].is_cold || self.f.blocks[edge.to].is_cold,
                );
                self.emit_jump(edge);
            }
        }
        None
    }

    /// The target of a branch with the greater priority becomes its fall-through.
    fn layout_priority(&self, block: Block) -> impl Ord + use<> {
        let data = &self.f.blocks[block];
        let has_sole_predecessor = self.cfg.predecessors(block).len() == 1;
        let is_latch =
            data.terminator.targets().any(|to| Some(to) == self.loop_info.innermost(block));
        (!data.is_cold, self.loop_info.depth(block), has_sole_predecessor, is_latch)
    }

    fn emit_switch(&mut self, index: Value, edges: &[Edge]) {
        let calls = edges.iter().map(|edge| {
            let (block, args) = self.emit_edge(edge);
            self.out.func.dfg.block_call(block, &args)
        });
        let calls = Vec::from_iter(calls);
        let (&default, listed) = calls.split_last().expect("a switch has a default");
        let table = self.out.func.create_jump_table(JumpTableData::new(default, listed));
        let index = self.emit_value(index);
        let index = self.out.ins().ireduce(types::I32, index);
        self.out.ins().br_table(index, table);
    }

    fn emit_with_site(
        &mut self,
        point: Option<TrapOrCallSite>,
        emit: impl FnOnce(&mut FuncCursor) -> ir::Inst,
    ) -> ir::Inst {
        let inst = emit(&mut self.out);
        if let Some(point) = point {
            self.out.func.set_srcloc(inst, SourceLoc::new(self.sites.len() as u32));
            self.sites.push(point);
        }
        inst
    }

    fn emit_instruction(&mut self, value: Value) -> Option<ir::Value> {
        let (f, inst) = (self.f, &self.f.values[value]);
        let args = inst.args.as_slice();
        Some(match inst.op {
            Op::Constant(_) | Op::Parameter | Op::Test(_) | Op::Raise { resumes: false, .. } => {
                return None;
            }
            Op::Unary(op) => self.emit_unary(op, args[0], inst.ty),
            Op::Binary(op) => self.emit_binary(op, args[0], args[1]),
            Op::Select => self.emit_select(args[0], args[1], args[2]),
            Op::LoadSlot(slot) => {
                let SlotData { base, offset, access } = f.slots[slot];
                self.emit_load(inst.ty, f.accesses[access].width, base, offset)
            }
            Op::Load(access, offset) => {
                self.emit_load(inst.ty, f.accesses[access].width, args[0], offset)
            }
            Op::StoreSlot(slot) => {
                let SlotData { base, offset, access } = f.slots[slot];
                self.emit_store(args[0], f.accesses[access].width, base, offset);
                return None;
            }
            Op::Store(access, offset) => {
                self.emit_store(args[1], f.accesses[access].width, args[0], offset);
                return None;
            }
            Op::Volatile(offset) => self.load_context(offset as usize),
            Op::SecondResult => {
                let (first, dfg) = (self.emit_value(args[0]), &self.out.func.dfg);
                dfg.inst_results(dfg.value_def(first).unwrap_inst())[1]
            }
            Op::Call(call) => {
                let Call { callee, preserves_registers: preserves, ref results, site, .. } =
                    f.calls[call];
                let point = site.map(|site| TrapOrCallSite { site, fault: None });
                return self.emit_call(Target::Symbol(callee), preserves, args, results, point);
            }
            Op::Raise { fault, site, resumes: true } => {
                let point = TrapOrCallSite { site, fault: Some(fault) };
                return self.emit_call(Target::Raise, true, &[], &[], Some(point));
            }
        })
    }

    fn emit_call(
        &mut self,
        target: Target,
        preserves: bool,
        arguments: &[Value],
        results: &[Ty],
        point: Option<TrapOrCallSite>,
    ) -> Option<ir::Value> {
        let name = self.declare_name(target);
        let callee = *self.callees.entry(target).or_insert_with(|| {
            let convention = if preserves { CallConv::PreserveAll } else { CallConv::SystemV };
            let signature =
                self.out.func.import_signature(signature(convention, self.f, arguments, results));
            self.out.func.import_function(ExtFuncData {
                name,
                signature,
                colocated: true,
                patchable: false,
            })
        });
        let arguments = self.emit_values(arguments);
        let call = self.emit_with_site(point, |out| out.ins().call(callee, &arguments));
        self.data = self.data.filter(|_| preserves);
        self.out.func.dfg.inst_results(call).first().copied()
    }
}
