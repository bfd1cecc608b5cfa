//! Lowering for the debugger: safepoints, stack maps and deoptimization state.
//!
//! `Lowerer::debug` is `None` in a plain build, and then every hook here does nothing. Debuggable
//! AOT code keeps these invariants, on which deoptimization relies:
//!
//! - At a safepoint or a failed check, every variable is in memory, at a recorded location.
//! - After a call, during which the debugger may have changed anything, the rest of the node
//!   reloads memory and trusts no interprocedural range.
//! - A call is inlined only if a fragment can take over from inside it: see [`deopt_state`].

mod deopt_state;
mod fragment;

use std::mem::offset_of;

use qbide_abi::debugger::LocalLocation;
use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;
use rustc_hash::FxHashMap;

pub use self::deopt_state::OperandCheckpoint;
use self::deopt_state::SpilledOperands;
use self::fragment::FragmentState;
pub use self::fragment::{Fragment, lower_fragment};
use super::Lowerer;
use super::frame_allocator::WORD;
use super::places::Location;
use super::storage::StorageLocation;
use crate::analysis::Node;
use crate::mir::{AliasClassId, AliasSet, Comparison, Constant, Function, Op, SiteId, Ty, Value};

#[derive(Default)]
pub struct DebugLowering {
    /// `None` in AOT code.
    fragment: Option<FragmentState>,
    /// Inside an inlined function whose calling node is re-executed if a check fails: that call.
    reexecuted_call: Option<SiteId>,
    /// The frame offset at which each address that the procedure was passed has been saved.
    saved_addresses: FxHashMap<Value, i32>,
    node: DebugNodeState,
}

/// What the code for the current node has done so far.
#[derive(Default)]
pub struct DebugNodeState {
    /// `None` unless the node calls a function.
    operands: Option<SpilledOperands>,
    /// The node cannot be re-executed.
    has_side_effects: bool,
    /// The node has made a call during which the debugger may have changed anything.
    may_have_paused: bool,
}

impl DebugLowering {
    /// `node` is `None` in a prologue or an epilogue.
    pub fn begin_node(&mut self, node: Option<&Node>) {
        let operands = node.filter(|_| self.is_frame_observable()).and_then(SpilledOperands::new);
        self.node = DebugNodeState { operands, ..DebugNodeState::default() };
    }

    pub fn replace_node_state(&mut self, state: DebugNodeState) -> DebugNodeState {
        std::mem::replace(&mut self.node, state)
    }

    fn is_frame_observable(&self) -> bool {
        self.fragment.is_none() && self.reexecuted_call.is_none()
    }
}

impl Lowerer<'_> {
    /// Whether the debugger can stop in the AOT frame that is being lowered.
    pub fn is_frame_observable(&self) -> bool {
        self.debug.as_ref().is_some_and(DebugLowering::is_frame_observable)
    }

    /// The inlined call whose node is re-executed in a fragment if a check fails here.
    pub fn reexecuted_call(&self) -> Option<SiteId> {
        self.debug.as_ref()?.reexecuted_call
    }

    pub fn may_have_paused(&self) -> bool {
        self.debug.as_ref().is_some_and(|debug| debug.node.may_have_paused)
    }

    /// The hook after a call of a procedure that is not inlined.
    pub fn record_call(&mut self) {
        if let Some(debug) = &mut self.debug {
            debug.node.may_have_paused = debug.is_frame_observable();
        }
    }

    /// The hook before a load or a store. Returns whether what the analyses found still holds.
    pub fn record_access(&mut self, class: Option<AliasClassId>) -> bool {
        let may_have_paused = self.may_have_paused();
        if may_have_paused && let Some(class) = class {
            self.builder.record_use_after_call(class);
        }
        !may_have_paused
    }

    /// Traps with `fault` if the debugger has invalidated this code by advancing the epoch.
    pub fn emit_safepoint(&mut self, fault: Fault) {
        let Some(debug) = &self.debug else { return };
        let expected = debug.fragment.as_ref().map_or(self.builder.int(0), FragmentState::epoch);
        let load = Op::Volatile(offset_of!(VmContext, epoch) as i32);
        let epoch = self.builder.emit(load, Ty::Int, &[]);
        let is_current = self.builder.compare(Comparison::Equal, epoch, expected);
        self.require_or(is_current, |this| {
            let site = this.builder.current_site();
            this.emit_trap(fault, site);
        });
    }

    /// Emits a safepoint that resumes at the node with that `index`.
    pub fn emit_safepoint_at(&mut self, index: usize) {
        self.begin_node(Some(index));
        self.emit_safepoint(Fault::Safepoint);
    }

    /// Records the stack map of the current frame, and saves each address that it refers to.
    pub fn record_stack_map(&mut self) {
        let Some(debug) = self.debug.as_ref().filter(|debug| debug.is_frame_observable()) else {
            return;
        };
        // The function's own parameters have been saved before any call that it has inlined.
        let mut saved_addresses = debug.saved_addresses.clone();
        let locals = self.frame.locals().map(|(object, storage)| match storage {
            StorageLocation::Memory(location) => (object, location),
            StorageLocation::Array(array) => (object, array.descriptor),
            StorageLocation::StringValue(_) => {
                unreachable!("debuggable code passes strings by address")
            }
        });
        let mut locals = Vec::from_iter(locals);
        locals.sort_unstable_by_key(|&(object, _)| object);
        let locals = locals.into_iter().map(|(object, Location { base, offset, .. })| {
            let location = match self.builder.op(base) {
                Op::Constant(Constant::Data) => LocalLocation::Data(offset),
                Op::Constant(Constant::Frame) => LocalLocation::Frame(offset),
                _ => LocalLocation::Indirect {
                    saved: *saved_addresses.entry(base).or_insert_with(|| self.spill_word(base)),
                    offset,
                },
            };
            (object, location)
        });
        let locals = locals.collect();
        self.builder.record_frame(locals);
        if let Some(debug) = self.debug.as_mut().filter(|_| self.builder.inline_depth() == 0) {
            debug.saved_addresses = saved_addresses;
        }
    }

    /// Makes the finished function begin by saving the address of its string locals.
    pub fn record_strings_address(&mut self) {
        if self.is_frame_observable() && self.allocator.string_count() > 0 {
            self.builder.switch_to(Function::ENTRY);
            let saved = self.spill_word(self.allocator.strings_base());
            self.builder.record_strings_location(LocalLocation::Indirect { saved, offset: 0 });
            self.builder.move_last_to_front();
        }
    }

    /// Stores `word` in the frame, and returns its offset.
    fn spill_word(&mut self, word: Value) -> i32 {
        let location = self.allocate_words(1);
        self.store_word(location, word);
        location.offset
    }

    /// Frame memory that the runtime may read.
    fn allocate_words(&mut self, count: usize) -> Location {
        let (base, offset) = self.allocator.allocate_bytes(count as u32 * WORD);
        Location::indirect(base, AliasSet::RUNTIME).plus(offset)
    }
}
