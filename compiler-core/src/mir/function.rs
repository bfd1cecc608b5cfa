//! A MIR function: its storage, and the operations that create and query its values.
//!
//! Values and blocks are never deleted; one that the entry block does not reach is dead. Constants
//! are interned and belong to no block.

use std::hash::Hash;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use rustc_stable_hash::{FromStableHash, SipHasher128Hash, StableSipHasher128};
use smallvec::SmallVec;

use super::{
    Access, AccessId, AliasSet, Binary, Block, BlockData, Call, CallId, Comparison, Constant,
    Effects, Inst, Op, Range, SiteId, Slot, SlotData, TerminatorKind, Test, Ty, Value, Values,
};

/// The optimization tier of a function: how much compile time it is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OptLevel {
    /// It runs a few times at most.
    #[default]
    Quick,
    /// It has a loop.
    Normal,
    /// It has a loop inside another, or runs in one, or is part of a program that is not large.
    Full,
}

/// Block 0 is the entry: its parameters are the function's, and no edge leads to it.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub values: PrimaryMap<Value, Inst>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub slots: PrimaryMap<Slot, SlotData>,
    pub accesses: PrimaryMap<AccessId, Access>,
    pub calls: PrimaryMap<CallId, Call>,
    /// What [`Op::Raise`] may do.
    pub handler_effects: Effects,
    /// The range of each parameter.
    pub parameter_ranges: Vec<Range>,
    pub results: SmallVec<Ty, 2>,
    pub frame_size: u32,
    /// How many string variables it has.
    pub string_count: u32,
    pub opt_level: OptLevel,
    /// The early passes have run.
    pub is_promoted: bool,
    /// For line tables, the statement that each value came from.
    pub sites: SecondaryMap<Value, Option<SiteId>>,
    /// The statement that new values get.
    pub current_site: Option<SiteId>,
    constants: FxHashMap<(Constant, Ty), Value>,
}

/// A 128-bit hash of a function: its key in the cache of machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest([u64; 2]);

impl FromStableHash for Digest {
    type Hash = SipHasher128Hash;

    fn from(hash: SipHasher128Hash) -> Self {
        Self(hash.0)
    }
}

fn new_filled_map<K: EntityRef, T: Clone>(default: T, length: usize) -> SecondaryMap<K, T> {
    let mut map = SecondaryMap::with_default(default);
    map.resize(length);
    map
}

impl Function {
    pub const ENTRY: Block = Block(0);

    pub fn compute_digest(&self) -> Digest {
        let mut hasher = StableSipHasher128::new();
        (&self.values, &self.blocks, &self.slots, &self.accesses, &self.calls).hash(&mut hasher);
        (
            self.handler_effects,
            &self.parameter_ranges,
            &self.results,
            self.frame_size,
            self.string_count,
            self.opt_level,
        )
            .hash(&mut hasher);
        self.sites.values().for_each(|site| site.hash(&mut hasher));
        hasher.finish()
    }

    pub fn new_block_map<T: Clone>(&self, default: T) -> SecondaryMap<Block, T> {
        new_filled_map(default, self.blocks.len())
    }

    pub fn new_value_map<T: Clone>(&self, default: T) -> SecondaryMap<Value, T> {
        new_filled_map(default, self.values.len())
    }

    /// A new instruction, which is in no block yet.
    pub fn create_inst(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let value = self.values.push(Inst { op, ty, args: Values::from(args) });
        if self.current_site.is_some() {
            self.sites[value] = self.current_site;
        }
        value
    }

    pub fn append(&mut self, block: Block, op: Op, ty: Ty, args: &[Value]) -> Value {
        let value = self.create_inst(op, ty, args);
        self.blocks[block].insts.push(value);
        value
    }

    /// Appends an instruction like `original`, with other arguments.
    pub fn append_clone(&mut self, block: Block, original: Value, args: &[Value]) -> Value {
        self.current_site = self.sites[original];
        self.append(block, self.op(original), self.ty(original), args)
    }

    /// As [`Self::append`], but a sum or product with an obvious result takes no instruction.
    pub fn append_folded(&mut self, block: Block, op: Binary, a: Value, b: Value) -> Value {
        match (op, self.as_int(a), self.as_int(b)) {
            (Binary::Add | Binary::Subtract, _, Some(0)) | (Binary::Multiply, _, Some(1)) => a,
            (Binary::Add, Some(0), _) | (Binary::Multiply, Some(1), _) => b,
            (Binary::Multiply, Some(0), _) | (Binary::Multiply, _, Some(0)) => self.int(0),
            (Binary::Add, Some(a), Some(b)) => self.int(a.wrapping_add(b)),
            (Binary::Multiply, Some(a), Some(b)) => self.int(a.wrapping_mul(b)),
            _ => self.append(block, Op::Binary(op), self.ty(a), &[a, b]),
        }
    }

    pub fn add_block(&mut self, cold: bool) -> Block {
        self.blocks.push(BlockData { is_cold: cold, ..BlockData::default() })
    }

    pub fn add_parameter(&mut self, block: Block, ty: Ty) -> Value {
        let value = self.create_inst(Op::Parameter, ty, &[]);
        self.blocks[block].parameters.push(value);
        value
    }

    pub fn constant(&mut self, constant: Constant, ty: Ty) -> Value {
        let inst = || Inst { op: Op::Constant(constant), ty, args: Values::new() };
        *self.constants.entry((constant, ty)).or_insert_with(|| self.values.push(inst()))
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.constant(Constant::Int(value), Ty::Int)
    }

    /// `value` is exact in that type.
    pub fn number(&mut self, value: f64, ty: Ty) -> Value {
        match ty {
            Ty::Int => self.int(value as i64),
            _ => self.constant(Constant::Float(value.to_bits()), ty),
        }
    }

    pub fn op(&self, value: Value) -> Op {
        self.values[value].op
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.values[value].ty
    }

    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Constant(_))
    }

    pub fn as_int(&self, value: Value) -> Option<i64> {
        if let Op::Constant(Constant::Int(int)) = self.op(value) { Some(int) } else { None }
    }

    pub fn as_float(&self, value: Value) -> Option<f64> {
        if let Op::Constant(Constant::Float(bits)) = self.op(value) {
            Some(f64::from_bits(bits))
        } else {
            None
        }
    }

    /// The arguments of `value`, if it is an `op`.
    pub fn match_op<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        let inst = &self.values[value];
        if inst.op == op { inst.args.as_slice().try_into().ok() } else { None }
    }

    /// `value` as another integer plus a constant, which may be 0.
    pub fn split_offset(&self, value: Value) -> (Value, i64) {
        let sum = self.match_op(value, Op::Binary(Binary::Add));
        sum.and_then(|[base, offset]| Some((base, self.as_int(offset)?))).unwrap_or((value, 0))
    }

    /// The lesser and the greater, if a condition says that one float is less than another.
    pub fn match_float_less_than(&self, condition: Value) -> Option<[Value; 2]> {
        let operands = |how| self.match_op(condition, Op::Test(Test::Compare(how)));
        let pair =
            operands(Comparison::Less).or(operands(Comparison::Greater).map(|[a, b]| [b, a]));
        pair.filter(|&[first, _]| self.ty(first) != Ty::Int)
    }

    pub fn slot_access(&self, slot: Slot) -> &Access {
        &self.accesses[self.slots[slot].access]
    }

    /// For a branch in a warm block with exactly one cold target, the index of the other edge.
    pub fn likely_edge(&self, block: Block) -> Option<usize> {
        let data = &self.blocks[block];
        let [yes, no] = data.terminator.edges.as_slice() else { return None };
        let [yes, no] = [yes, no].map(|edge| self.blocks[edge.to].is_cold);
        (data.terminator.kind == TerminatorKind::Branch && !data.is_cold && yes != no)
            .then_some(yes.into())
    }

    /// Whether the function has, or once had, a check after which RESUME can continue.
    pub fn has_resumable_raise(&self) -> bool {
        self.values.values().any(|inst| matches!(inst.op, Op::Raise { resumes: true, .. }))
    }

    /// Whether `block` ends the program with no handler that could read variables first.
    pub fn terminates_unobserved(&self, block: Block) -> bool {
        self.blocks[block].terminator.kind == TerminatorKind::Unreachable
            && self.handler_effects == Effects::default()
    }

    /// Whether a block that is not cold has a call.
    pub fn makes_calls(&self, block: Block) -> bool {
        let data = &self.blocks[block];
        !data.is_cold && data.insts.iter().any(|&value| matches!(self.op(value), Op::Call(_)))
    }

    /// The memory that an instruction may read and write.
    pub fn effects(&self, value: Value) -> Effects {
        match self.op(value) {
            Op::LoadSlot(slot) => Effects::reading(self.slot_access(slot).alias_set),
            Op::StoreSlot(slot) => Effects::writing(self.slot_access(slot).alias_set),
            Op::Load(access, _) => Effects::reading(self.accesses[access].alias_set),
            Op::Store(access, _) => Effects::writing(self.accesses[access].alias_set),
            Op::Call(call) => self.calls[call].effects,
            Op::Raise { .. } => self.handler_effects,
            _ => Effects::default(),
        }
    }

    /// Whether `call` is of SIN or the like: one or two float arguments, no writes and no failure.
    pub fn is_pure_math_call(&self, call: CallId, args: &[Value]) -> bool {
        let Call { effects, results, .. } = &self.calls[call];
        let are_floats =
            matches!(args.len(), 1 | 2) && args.iter().all(|&it| self.ty(it) != Ty::Int);
        are_floats && results.len() == 1 && effects.writes == AliasSet::NONE
    }

    /// Whether `value` may be executed on paths where the program would not execute it.
    pub fn is_speculatable(&self, value: Value) -> bool {
        let inst = &self.values[value];
        match inst.op {
            Op::Binary(Binary::Quotient(_) | Binary::Remainder(_)) => {
                self.as_int(inst.args[1]).is_some_and(|divisor| divisor > 0)
            }
            Op::Binary(Binary::UnsignedQuotient | Binary::UnsignedRemainder) => false,
            op => op.is_pure(),
        }
    }
}
