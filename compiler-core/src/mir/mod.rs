//! The mid-level IR: functions of basic blocks, in SSA form with block parameters as phis.
//!
//! Nothing of BASIC is left but the kinds of fault. A check is a branch to a cold block that
//! raises, and after RESUME that block jumps back into the function, so a pass that preserves the
//! semantics of the CFG preserves those of ON ERROR.
//!
//! A [`Function`] names no line, no variable and no other function; those are in its
//! [`FunctionMetadata`]. Equal functions therefore have equal machine code, which is what is
//! cached.

mod alias_set;
mod cfg;
mod function;
mod metadata;
mod op;
mod print;
mod range;
mod verify;

use smallvec::SmallVec;

pub use self::alias_set::{AliasSet, Effects};
pub use self::cfg::{Cfg, Loop, LoopInfo};
pub use self::function::{Digest, Function, OptLevel};
pub use self::metadata::{FunctionId, FunctionMetadata, MirUnit, Site, Symbol};
pub use self::op::{
    Binary, Constant, MAX_EXACT_DOUBLE, MAX_EXACT_SINGLE, MAX_LOOP_LIMIT, Op, OperandBounds, Test,
    Ty, Unary, VECTOR_BYTES, Width,
};
pub use self::range::Range;
pub use self::verify::verify;
pub use crate::hir::Comparison;
use crate::hir::ids;

ids! {
    /// An instruction, and its result if it has one.
    Value "v"
    Block "b"
    /// A variable in memory that is always valid to read, and so may be promoted to SSA values.
    Slot "s"
    AccessId "m"
    CallId "call"
    SymbolId "symbol"
    SiteId "site"
    /// A variable, an array, or the end or step of a FOR loop.
    ObjectId "object"
    /// A set of objects that may be the same memory.
    AliasClassId "class"
    /// An expression, by its preorder index within its HIR operation.
    ExprId "expr"
}

pub type Values = SmallVec<Value, 4>;

#[derive(Clone, Debug, Hash)]
pub struct Inst {
    pub op: Op,
    pub ty: Ty,
    pub args: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub width: Width,
    pub alias_set: AliasSet,
    /// The range of every value that is ever stored there.
    pub range: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotData {
    /// A constant, or one of the function's parameters.
    pub base: Value,
    pub offset: i32,
    pub access: AccessId,
}

#[derive(Clone, Debug, Hash)]
pub struct Call {
    pub callee: SymbolId,
    /// The callee saves every register, so that a cold call forces no spills in its loop.
    pub preserves_registers: bool,
    pub results: SmallVec<Ty, 2>,
    /// The range of the first result.
    pub range: Range,
    pub effects: Effects,
    /// Set for a call that appears in stack traces.
    pub site: Option<SiteId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub to: Block,
    pub args: Values,
}

impl From<Block> for Edge {
    fn from(to: Block) -> Self {
        Self { to, args: Values::new() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TerminatorKind {
    Jump,
    /// Takes the first edge if the argument is not 0, else the second.
    Branch,
    /// Takes the edge whose index is the argument, or else the last. The argument fits in 32 bits.
    Switch,
    Return,
    /// Control never gets here.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Terminator {
    pub kind: TerminatorKind,
    pub args: Values,
    pub edges: SmallVec<Edge, 2>,
}

impl Terminator {
    pub fn jump(edge: impl Into<Edge>) -> Self {
        Self {
            kind: TerminatorKind::Jump,
            args: Values::new(),
            edges: SmallVec::from([edge.into()]),
        }
    }

    pub fn branch(condition: Value, yes: impl Into<Edge>, no: impl Into<Edge>) -> Self {
        let edges = SmallVec::from([yes.into(), no.into()]);
        Self { kind: TerminatorKind::Branch, args: SmallVec::from([condition]), edges }
    }

    pub fn switch(index: Value, edges: impl IntoIterator<Item = Edge>) -> Self {
        Self {
            kind: TerminatorKind::Switch,
            args: SmallVec::from([index]),
            edges: edges.into_iter().collect(),
        }
    }

    pub fn returning(results: &[Value]) -> Self {
        Self { kind: TerminatorKind::Return, args: results.into(), edges: SmallVec::new() }
    }

    pub fn targets(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.edges.iter().map(|edge| edge.to)
    }

    pub fn redirect(&mut self, old: Block, new: Block) {
        self.edges.iter_mut().filter(|edge| edge.to == old).for_each(|edge| edge.to = new);
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct BlockData {
    pub parameters: Values,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
    pub is_cold: bool,
}
