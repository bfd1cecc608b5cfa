//! `FunctionBuilder`: appends instructions and blocks to one MIR function, and fills in its
//! metadata. It knows nothing of BASIC.
//!
//! Symbols, accesses and slots are interned, and trivial integer operations are folded. A site is
//! created when an instruction first needs one, so a node that cannot fail adds none. Every
//! operation is O(1).

use std::ops::Deref;

use qbide_abi::debugger::LocalLocation;
use qbide_abi::tables::Subscript;
use rustc_hash::FxHashMap;

use crate::hir::{ProcId, SourceLocation};
use crate::mir::{
    Access, AccessId, AliasClassId, Binary, Block, Call, Comparison, Constant, Edge, Effects,
    ExprId, Function, FunctionMetadata, ObjectId, Op, OptLevel, Range, Site, SiteId, Slot,
    SlotData, Symbol, SymbolId, Terminator, Test, Ty, Unary, Value,
};

pub struct FunctionBuilder {
    function: Function,
    metadata: FunctionMetadata,
    /// The insertion point is the end of this block.
    block: Block,
    position: SourcePosition,
    /// Every instruction gets a site.
    has_line_tables: bool,
    symbols: FxHashMap<Symbol, SymbolId>,
    accesses: FxHashMap<(Access, Option<AliasClassId>), AccessId>,
    slots: FxHashMap<(Value, i32), Slot>,
}

/// The node that instructions are being emitted for, with its stack of inlined calls.
#[derive(Clone, Copy, Default)]
pub struct SourcePosition {
    site: Site,
    /// The id of `site`, once it has been added to the metadata.
    id: Option<SiteId>,
}

/// Gives read access to the function under construction.
impl Deref for FunctionBuilder {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.function
    }
}

/// Construction, blocks and terminators.
impl FunctionBuilder {
    /// `handler` is what an [`Op::Raise`] may read and write.
    pub fn new(handler: Effects, is_debuggable: bool, has_line_tables: bool) -> Self {
        let mut function = Function::default();
        function.handler_effects = handler;
        Self {
            block: function.add_block(false),
            function,
            metadata: FunctionMetadata { is_debuggable, ..FunctionMetadata::default() },
            position: SourcePosition::default(),
            has_line_tables,
            symbols: FxHashMap::default(),
            accesses: FxHashMap::default(),
            slots: FxHashMap::default(),
        }
    }

    pub fn finish(mut self, frame_size: u32, string_count: u32) -> (Function, FunctionMetadata) {
        (self.function.frame_size, self.function.string_count) = (frame_size, string_count);
        (self.function, self.metadata)
    }

    pub fn add_function_parameter(&mut self, ty: Ty) -> Value {
        self.function.parameter_ranges.push(Range::any(ty));
        self.function.add_parameter(Function::ENTRY, ty)
    }

    pub fn add_function_result(&mut self, ty: Ty) {
        self.function.results.push(ty);
    }

    pub fn raise_opt_level(&mut self, level: OptLevel) {
        self.function.opt_level = self.function.opt_level.max(level);
    }

    pub fn current_block(&self) -> Block {
        self.block
    }

    /// Moves the insertion point to the end of `block`, and returns the block that it was in.
    pub fn switch_to(&mut self, block: Block) -> Block {
        std::mem::replace(&mut self.block, block)
    }

    /// The new block is cold if the current one is.
    pub fn create_block(&mut self) -> Block {
        self.function.add_block(self.function.blocks[self.block].is_cold)
    }

    pub fn create_warm_block(&mut self) -> Block {
        self.function.add_block(false)
    }

    pub fn create_cold_block(&mut self) -> Block {
        self.function.add_block(true)
    }

    pub fn mark_cold(&mut self) {
        self.function.blocks[self.block].is_cold = true;
    }

    pub fn add_block_parameter(&mut self, block: Block, ty: Ty) -> Value {
        self.function.add_parameter(block, ty)
    }

    /// Makes the last instruction of the current block its first.
    pub fn move_last_to_front(&mut self) {
        self.function.blocks[self.block].insts.rotate_right(1);
    }

    pub fn set_terminator(&mut self, block: Block, terminator: Terminator) {
        self.function.blocks[block].terminator = terminator;
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.set_terminator(self.block, terminator);
    }

    pub fn jump_with_value(&mut self, to: Block, value: Value) {
        self.terminate(Terminator::jump(Edge { to, args: [value].into_iter().collect() }));
    }

    /// Continues in a new block if `condition` holds, and branches to `otherwise` if not.
    pub fn continue_if(&mut self, condition: Value, otherwise: Block) {
        let next = self.create_block();
        self.terminate(Terminator::branch(condition, next, otherwise));
        self.block = next;
    }
}

/// Constants and instructions.
impl FunctionBuilder {
    pub fn constant(&mut self, constant: Constant, ty: Ty) -> Value {
        self.function.constant(constant, ty)
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.function.int(value)
    }

    /// `value` must be exact in `ty`.
    pub fn number(&mut self, value: f64, ty: Ty) -> Value {
        self.function.number(value, ty)
    }

    pub fn symbol_address(&mut self, symbol: Symbol) -> Value {
        let symbol = self.intern_symbol(symbol);
        self.constant(Constant::Address(symbol), Ty::Int)
    }

    pub fn emit(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        if self.has_line_tables {
            self.function.current_site = Some(self.current_site());
        }
        self.function.append(self.block, op, ty, args)
    }

    /// Returns the first result of `call`.
    pub fn emit_call(&mut self, call: Call, args: &[Value]) -> Value {
        let ty = call.results.first().copied().unwrap_or(Ty::Int);
        let call = self.function.calls.push(call);
        self.emit(Op::Call(call), ty, args)
    }

    pub fn unary(&mut self, op: Unary, value: Value) -> Value {
        self.emit(Op::Unary(op), self.ty(value), &[value])
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.function.append_folded(self.block, op, a, b)
    }

    pub fn binary_imm(&mut self, op: Binary, value: Value, constant: i64) -> Value {
        let constant = self.int(constant);
        self.binary(op, value, constant)
    }

    pub fn add_imm(&mut self, value: Value, constant: i64) -> Value {
        self.binary_imm(Binary::Add, value, constant)
    }

    pub fn test(&mut self, test: Test, args: &[Value]) -> Value {
        let holds = match (test, args.first().and_then(|&first| self.as_int(first))) {
            (Test::Within(low, high), Some(int)) => (low.into()..=high.into()).contains(&int),
            _ => return self.emit(Op::Test(test), Ty::Int, args),
        };
        self.int(holds.into())
    }

    pub fn compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        match (self.as_int(a), self.as_int(b)) {
            (Some(a), Some(b)) => self.int(comparison.holds(a.cmp(&b)).into()),
            _ => self.test(Test::Compare(comparison), &[a, b]),
        }
    }

    /// `constant` is converted to the type of `value`.
    pub fn compare_imm(&mut self, comparison: Comparison, value: Value, constant: i32) -> Value {
        let constant = self.number(constant.into(), self.ty(value));
        self.compare(comparison, value, constant)
    }

    pub fn intern_symbol(&mut self, symbol: Symbol) -> SymbolId {
        let add = |symbol: &Symbol| self.metadata.symbols.push(symbol.clone());
        *self.symbols.entry(symbol).or_insert_with_key(add)
    }

    /// Unlike [`Self::intern_symbol`], always returns a new id.
    pub fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        self.metadata.symbols.push(symbol)
    }

    pub fn intern_access(&mut self, access: Access, class: Option<AliasClassId>) -> AccessId {
        *self.accesses.entry((access, class)).or_insert_with(|| {
            let id = self.function.accesses.push(access);
            self.metadata.classes[id] = class;
            id
        })
    }

    pub fn intern_slot(&mut self, base: Value, offset: i32, access: AccessId) -> Slot {
        let data = SlotData { base, offset, access };
        *self.slots.entry((base, offset)).or_insert_with(|| self.function.slots.push(data))
    }
}

/// Sites and debug metadata.
impl FunctionBuilder {
    pub fn source_position(&self) -> SourcePosition {
        self.position
    }

    pub fn restore_source_position(&mut self, position: SourcePosition) {
        self.position = position;
    }

    /// `caller` is the call that `procedure` is inlined into.
    pub fn set_procedure(&mut self, procedure: Option<ProcId>, caller: Option<SiteId>) {
        let site = Site { procedure, caller, ..Site::default() };
        self.position = SourcePosition { site, id: None };
    }

    /// `index` is `None` in a prologue or an epilogue.
    pub fn set_node(&mut self, index: Option<usize>, origin: SourceLocation) {
        let site = Site { origin, node: index.map(|index| index as u32), ..self.position.site };
        self.position = SourcePosition { site, id: None };
    }

    /// `gosub` is the GOSUB that the following nodes are inlined into.
    pub fn set_inlined_gosub(&mut self, gosub: Option<SiteId>) {
        self.position.site.gosub = gosub;
    }

    /// The number of inlined calls that enclose the current node.
    pub fn inline_depth(&self) -> usize {
        let get_caller = |&site: &SiteId| self.metadata.sites[site].caller;
        std::iter::successors(self.position.site.caller, get_caller).count()
    }

    pub fn current_site(&mut self) -> SiteId {
        let id = self.position.id.unwrap_or_else(|| self.add_site(None));
        *self.position.id.insert(id)
    }

    /// A new site in the current node.
    pub fn add_site(&mut self, subscript: Option<Subscript>) -> SiteId {
        self.metadata.sites.push(Site { subscript, ..self.position.site })
    }

    /// Makes the call that defines `result` appear in stack traces.
    pub fn attach_call_site(&mut self, result: Value) {
        if let Op::Call(call) = self.op(result) {
            self.function.calls[call].site = Some(self.current_site());
        }
    }

    /// Records where the locals of the current procedure are.
    pub fn record_frame(&mut self, locals: Vec<(ObjectId, LocalLocation)>) {
        self.position.site.frame = self.metadata.frames.len() as u32;
        self.metadata.frames.push(locals);
    }

    pub fn record_strings_location(&mut self, location: LocalLocation) {
        self.metadata.strings_location = Some(location);
    }

    pub fn record_spilled_operands(&mut self, call: SiteId, operands: Vec<(ExprId, i32)>) {
        self.metadata.spilled_operands[call] = operands;
    }

    pub fn record_use_after_call(&mut self, class: AliasClassId) {
        self.metadata.classes_used_after_call.push(class);
    }
}
