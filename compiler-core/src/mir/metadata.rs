//! Per-function metadata: symbols, sites and debug information.
//!
//! It is kept out of [`Function`], so that moving a line or renaming a variable does not invalidate
//! cached machine code.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use qbide_abi::RuntimeFunction;
use qbide_abi::debugger::LocalLocation;
use qbide_abi::tables::Subscript;

use super::{AccessId, AliasClassId, ExprId, Function, ObjectId, SiteId, SymbolId};
use crate::hir::{ProcId, SourceLocation};

/// Identifies a part of the program that is compiled to one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionId {
    /// The index of a region, which the runtime's dispatcher calls.
    Region(usize),
    /// The GOSUB routine of module code that starts at this node.
    Routine(usize),
    Procedure(ProcId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    FunctionId(FunctionId),
    RuntimeFunction(&'static RuntimeFunction),
    /// The variant of a runtime function that saves every register.
    PreservingRuntimeFunction(&'static RuntimeFunction),
    Literal(Box<[u8]>),
    /// The record through which the dispatcher enters a region at this node.
    Label(usize),
}

/// A statement that can fail or call, or one of its subscripts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub origin: SourceLocation,
    pub procedure: Option<ProcId>,
    /// The call that the procedure was inlined into.
    pub caller: Option<SiteId>,
    pub subscript: Option<Subscript>,
    /// `None` in a prologue or an epilogue.
    pub node: Option<u32>,
    /// In debuggable code, the GOSUB that its routine was inlined into.
    pub gosub: Option<SiteId>,
    /// In debuggable code, the index of its procedure's stack map in [`FunctionMetadata::frames`].
    pub frame: u32,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionMetadata {
    pub symbols: PrimaryMap<SymbolId, Symbol>,
    pub sites: PrimaryMap<SiteId, Site>,
    /// The alias class of each access, if only compiled code stores to that class.
    pub classes: SecondaryMap<AccessId, Option<AliasClassId>>,
    /// A debugger may read its variables, and give its calls any result.
    pub is_debuggable: bool,
    /// The classes that it accesses after a call in the same node, and so perhaps after a pause.
    pub classes_used_after_call: Vec<AliasClassId>,
    /// A stack map for each activation that it contains, inlined or not. A frame offset is relative
    /// to the function's locals.
    pub frames: Vec<Vec<(ObjectId, LocalLocation)>>,
    /// For each inlined function call in debuggable code, the frame offset of each operand that its
    /// node has spilled, including the call's result.
    pub spilled_operands: SecondaryMap<SiteId, Vec<(ExprId, i32)>>,
    /// The address of its string locals.
    pub strings_location: Option<LocalLocation>,
}

pub struct MirUnit {
    pub function_id: FunctionId,
    pub function: Function,
    pub metadata: FunctionMetadata,
}

impl FunctionMetadata {
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.symbols.values().filter_map(|symbol| match symbol {
            Symbol::FunctionId(function_id) => Some(*function_id),
            _ => None,
        })
    }
}
