//! Fragments: ranges of nodes that the JIT compiles for a running program.
//!
//! A fragment assumes nothing about the rest of the program. It reaches each local through a table
//! of addresses, inlines nothing, and calls procedures through the runtime. It returns the program
//! point at which the dispatcher continues.

use std::mem::offset_of;
use std::ops::Range;

use qbide_abi::functions::flow;
use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;

use super::DebugLowering;
use super::deopt_state::RestoredOperands;
use crate::analysis::{self, ProgramInfo};
use crate::hir::ProcId;
use crate::lower::Lowerer;
use crate::lower::calls::BoundArgument;
use crate::lower::frame_allocator::WORD;
use crate::lower::places::{Location, Operand};
use crate::lower::scope::Scope;
use crate::mir::{
    AliasSet, Block, Cfg, Comparison, Effects, ExprId, Function, FunctionMetadata, ObjectId,
    OptLevel, Terminator, Test, Ty, Value,
};

/// The nodes within `span` that are reachable from `start` without passing any of `stops`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Fragment {
    pub start: usize,
    pub span: Range<usize>,
    /// Sorted. `start` is executed once even if it is among them.
    pub stops: Vec<usize>,
    /// If the fragment finishes a node of AOT code: the offset in that code's frame of each
    /// spilled operand.
    pub spilled_operands: Vec<(ExprId, i32)>,
}

pub struct FragmentState {
    /// The table of the addresses of the locals.
    cells: Value,
    /// The epoch at which the dispatcher entered the fragment.
    epoch: Value,
    restored_operands: Option<RestoredOperands>,
    /// The target of RETURN. Its parameters are the popped label and the new top of the stack.
    return_dispatch: Block,
    /// The label and the block that follow each GOSUB within the fragment.
    return_targets: Vec<(Value, Block)>,
}

impl FragmentState {
    pub fn epoch(&self) -> Value {
        self.epoch
    }

    pub fn restored_operands(&self) -> Option<&RestoredOperands> {
        self.restored_operands.as_ref()
    }
}

/// Returns a function with the signature `fn(cells, epoch, AOT frame) -> label`.
pub fn lower_fragment(info: &ProgramInfo, fragment: &Fragment) -> (Function, FunctionMetadata) {
    let mut lowerer = Lowerer::new(info, None);
    let node = &info.cfg.nodes[fragment.start];
    let [cells, epoch] = [Ty::Int; 2].map(|ty| lowerer.builder.add_function_parameter(ty));
    let restored_operands = (!fragment.spilled_operands.is_empty()).then(|| {
        RestoredOperands::new(
            node,
            lowerer.builder.add_function_parameter(Ty::Int),
            &fragment.spilled_operands,
        )
    });
    lowerer.builder.add_function_result(Ty::Int);
    lowerer.scope = Scope::for_spans(vec![fragment.span.clone()], fragment.stops.clone(), true);
    lowerer.begin_frame(node.procedure.filter(|_| !node.is_immediate), None);
    if node.is_immediate || node.procedure.is_some() {
        lowerer.add_dispatcher_exit();
    }
    let gosub_base = lowerer.load_context(offset_of!(VmContext, gosub_top));
    let [first, return_dispatch] = [(); 2].map(|()| lowerer.builder.create_block());
    let return_targets = Vec::new();
    let state = FragmentState { cells, epoch, restored_operands, return_dispatch, return_targets };
    lowerer.debug = Some(DebugLowering { fragment: Some(state), ..DebugLowering::default() });
    lowerer.builder.terminate(Terminator::jump(first));
    lowerer.builder.switch_to(first);
    lowerer.lower_from(fragment.start);
    lowerer.lower_pending();
    lowerer.emit_return_dispatch(return_dispatch, gosub_base);
    let (mut f, metadata) = lowerer.finish();
    f.opt_level =
        if Cfg::new(&f).find_loops(&f).is_empty() { OptLevel::Quick } else { OptLevel::Full };
    (f, metadata)
}

impl Lowerer<'_> {
    fn fragment_state(&self) -> Option<&FragmentState> {
        self.debug.as_ref()?.fragment.as_ref()
    }

    fn return_targets(&mut self) -> Option<&mut Vec<(Value, Block)>> {
        Some(&mut self.debug.as_mut()?.fragment.as_mut()?.return_targets)
    }

    /// Whether this is a fragment that finishes a node which AOT code has begun.
    pub fn is_continuation(&self) -> bool {
        self.fragment_state().is_some_and(|state| state.restored_operands.is_some())
    }

    /// In a fragment, the target of a RETURN that has popped its label.
    pub fn return_dispatch(&self) -> Option<Block> {
        Some(self.fragment_state()?.return_dispatch)
    }

    /// The hook after a GOSUB to node `start` has pushed the label of node `return_index`.
    pub fn record_return_target(&mut self, start: usize, return_index: usize) {
        if self.fragment_state().is_some() && self.scope.contains(start) {
            let target = (self.emit_label(return_index), self.get_node_block(return_index));
            self.return_targets().into_iter().for_each(|targets| targets.push(target));
        }
    }

    /// A RETURN to a GOSUB of this fragment stays within it. Any other goes through the
    /// dispatcher, since a step-over or step-out may be waiting for it.
    fn emit_return_dispatch(&mut self, block: Block, gosub_base: Value) {
        let targets = self.return_targets().map_or_default(std::mem::take);
        let builder = &mut self.builder;
        builder.switch_to(block);
        let [label, top] = [Ty::Int; 2].map(|ty| builder.add_block_parameter(block, ty));
        let is_own = builder.compare(Comparison::GreaterOrEqual, top, gosub_base);
        let exit_block = builder.create_block();
        builder.continue_if(is_own, exit_block);
        for (target_label, target) in targets {
            let is_other = builder.compare(Comparison::NotEqual, label, target_label);
            builder.continue_if(is_other, target);
        }
        builder.terminate(Terminator::jump(exit_block));
        builder.set_terminator(exit_block, Terminator::returning(&[label]));
    }

    /// In a fragment, the address of the local `object`.
    pub fn load_local_address(&mut self, object: ObjectId) -> Option<Value> {
        let cells = self.fragment_state()?.cells;
        let Some(analysis::StableLocation::Cell(cell)) = self.info.jit_layout.locations[object]
        else {
            unreachable!("{object} is a local")
        };
        Some(self.load_word(Location::indirect(cells, AliasSet::NONE).plus((cell * WORD) as i32)))
    }

    /// A fragment has the runtime make the callee's frame, and gives it a place for the result.
    pub fn call_from_fragment(
        &mut self,
        id: ProcId,
        arguments: &[BoundArgument],
    ) -> Option<Operand> {
        let result = self.info.program.procedures[id].result.map(|variable| {
            let ty = self.info.program.variables[variable].ty;
            let location = self.allocate_local(self.info.objects.variable(variable), ty);
            self.clear_variable(location, ty);
            (location, ty)
        });
        let given = arguments.iter().map(|argument| match argument {
            BoundArgument::Operand(Operand::Memory(location)) => *location,
            BoundArgument::Array(storage) => storage.descriptor,
            BoundArgument::Operand(_) => unreachable!("a fragment passes everything by address"),
        });
        let given: Vec<_> = given.chain(result.map(|(location, _)| location)).collect();
        let list = self.allocate_words(given.len());
        for (index, &location) in given.iter().enumerate() {
            let address = self.emit_address(location);
            self.store_word(list.plus(index as i32 * WORD as i32), address);
        }
        let has_capacity = self.builder.test(Test::HasStackSpace, &[]);
        self.require(has_capacity, Fault::OutOfStack);
        let words = [
            self.builder.int(self.info.jit_layout.procedures[id].into()),
            self.emit_label(self.info.cfg.procedures[id].start),
            self.emit_address(list),
            self.builder.int(given.len() as i64),
        ];
        let (value, _) =
            self.call_runtime(&flow::CALL_JIT, &words, Effects::changing(AliasSet::ALL));
        self.builder.attach_call_site(value);
        result.map(|(location, ty)| self.load_operand(location, ty))
    }
}
