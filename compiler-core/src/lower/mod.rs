//! Lowering from HIR to MIR, one function at a time and in any order.
//!
//! Variables are loaded and stored in memory and every check is emitted; the optimiser removes what
//! it can. Inlining happens here, because a reference parameter is then simply its argument. The
//! cost is linear in the function's size after inlining.

mod arrays;
mod assign;
mod builder;
mod calls;
mod checks;
mod conditions;
mod control;
mod debug;
mod dialect_limits;
mod fast_paths;
mod floats;
mod frame;
mod frame_allocator;
mod gosub;
mod inline;
mod loops;
mod native;
mod numbers;
mod places;
mod records;
mod runtime_calls;
mod scope;
mod storage;
mod strings;
mod throttling;

use qbide_abi::functions::flow;
use qbide_abi::tables::LABEL_FINISHED;

use self::builder::{FunctionBuilder, SourcePosition};
use self::debug::{DebugLowering, DebugNodeState};
pub use self::debug::{Fragment, lower_fragment};
use self::frame::Frame;
use self::frame_allocator::FrameAllocator;
use self::inline::InlineBudget;
use self::scope::Scope;
use crate::analysis::{Mode, ProgramInfo, ProgramSize};
use crate::hir::ProcId;
use crate::mir::{
    self, AliasSet, Block, Constant, Effects, Function, FunctionId, FunctionMetadata, MirUnit,
    OptLevel, SiteId, Terminator, Ty, Value,
};

/// Translates HIR to MIR. Its methods hold BASIC's semantics, and its parts hold the state.
struct Lowerer<'a> {
    info: &'a ProgramInfo<'a>,
    /// `None` for a fragment.
    function_id: Option<FunctionId>,
    builder: FunctionBuilder,
    allocator: FrameAllocator,
    frame: Frame,
    scope: Scope,
    node: NodeState,
    inline_budget: InlineBudget,
    /// `None` in a plain build.
    debug: Option<DebugLowering>,
}

/// The node that is being lowered.
#[derive(Default)]
struct NodeState {
    /// `None` in a prologue or an epilogue, where RESUME cannot continue.
    index: Option<usize>,
    /// The top of the scratch stack before the node made its first temporary string.
    scratch_mark: Option<Value>,
}

/// A node whose lowering waits for that of an inlined call or GOSUB.
struct SuspendedNode {
    state: NodeState,
    position: SourcePosition,
    debug: Option<DebugNodeState>,
}

pub fn lower_function(info: &ProgramInfo, function_id: FunctionId) -> MirUnit {
    let mut lowerer = Lowerer::new(info, Some(function_id));
    lowerer.scope = Scope::for_body(info.callers(function_id).is_hot);
    match function_id {
        FunctionId::Region(index) => lowerer.lower_region(index),
        FunctionId::Routine(start) => {
            lowerer.inline_routine(start);
            lowerer.builder.terminate(Terminator::returning(&[]));
        }
        FunctionId::Procedure(id) => lowerer.lower_procedure(id),
    }
    let (mut function, metadata) = lowerer.finish();
    if info.optimize && info.size == ProgramSize::Small {
        function.opt_level = OptLevel::Full;
    }
    MirUnit { function_id, function, metadata }
}

impl<'a> Lowerer<'a> {
    fn new(info: &'a ProgramInfo<'a>, function_id: Option<FunctionId>) -> Self {
        let is_debuggable = info.mode != Mode::Plain;
        let mut handler = Effects::reading(AliasSet::ALL.when(is_debuggable));
        if !info.cfg.handlers.is_empty() {
            handler |= info.summaries.handlers.effects | runtime_calls::RUNTIME_EFFECTS;
        }
        let mut builder = FunctionBuilder::new(handler, is_debuggable, info.has_line_tables);
        let [frame_base, strings_base] =
            [Constant::Frame, Constant::Strings].map(|base| builder.constant(base, Ty::Int));
        Self {
            info,
            function_id,
            builder,
            allocator: FrameAllocator::new(frame_base, strings_base),
            frame: Frame::default(),
            scope: Scope::default(),
            node: NodeState::default(),
            inline_budget: InlineBudget::new(info.hot_size),
            debug: is_debuggable.then(DebugLowering::default),
        }
    }

    fn finish(mut self) -> (Function, FunctionMetadata) {
        self.record_strings_address();
        self.builder.finish(self.allocator.frame_size(), self.allocator.string_count())
    }

    /// Starts the node with that `index`, or with `None` a prologue or an epilogue.
    fn begin_node(&mut self, index: Option<usize>) {
        let node = index.map(|index| &self.info.cfg.nodes[index]);
        let heading = || Some(self.info.program.procedures[self.frame.procedure()?].location);
        let origin = node.map(|node| node.origin).or_else(heading).unwrap_or_default();
        self.builder.set_node(index, origin);
        self.node = NodeState { index, scratch_mark: None };
        if let Some(debug) = &mut self.debug {
            debug.begin_node(node);
        }
    }

    fn suspend_node(&mut self) -> SuspendedNode {
        SuspendedNode {
            state: std::mem::take(&mut self.node),
            position: self.builder.source_position(),
            debug: self.debug.as_mut().map(|debug| debug.replace_node_state(Default::default())),
        }
    }

    fn resume_node(&mut self, suspended: SuspendedNode) {
        self.node = suspended.state;
        self.builder.restore_source_position(suspended.position);
        if let Some((debug, state)) = self.debug.as_mut().zip(suspended.debug) {
            debug.replace_node_state(state);
        }
    }

    /// `fn(frame, entry) -> label`
    fn lower_region(&mut self, index: usize) {
        let region = &self.info.regions.list[index];
        let [outer, entry] = [Ty::Int; 2].map(|ty| self.builder.add_function_parameter(ty));
        self.builder.add_function_result(Ty::Int);
        let is_hot = region.has_stacked_routine
            || region
                .procedure
                .is_some_and(|id| self.info.callers(FunctionId::Procedure(id)).is_hot);
        self.scope = Scope::for_spans(region.spans.clone(), Vec::new(), is_hot);
        if let Some(id) = region.procedure {
            self.reconstruct_frame(id, outer);
            self.add_dispatcher_exit();
        }
        let edges: Vec<_> = region.entries[..region.live_entry_count]
            .iter()
            .map(|&node_index| self.get_node_block(node_index).into())
            .collect();
        self.builder.terminate(match edges.as_slice() {
            [only] => Terminator::jump(mir::Edge::clone(only)),
            _ => Terminator::switch(entry, edges),
        });
        self.lower_pending();
    }

    /// Makes the end of the body return `LABEL_FINISHED` to the dispatcher.
    fn add_dispatcher_exit(&mut self) {
        let (exit, finished) =
            (self.builder.create_warm_block(), self.builder.int(LABEL_FINISHED as i64));
        self.builder.set_terminator(exit, Terminator::returning(&[finished]));
        self.frame.set_exit_block(exit);
    }

    fn lower_procedure(&mut self, id: ProcId) {
        let words: Vec<_> = self
            .parameter_word_types(id)
            .into_iter()
            .map(|ty| self.builder.add_function_parameter(ty))
            .collect();
        let is_dispatched = self.info.regions.dispatched.contains(id);
        if is_dispatched {
            self.save_parameter_words(&words);
        }
        let arguments = self.bind_parameter_words(id, &words);
        self.emit_prologue(id, arguments, None);
        self.emit_safepoint_at(self.info.cfg.procedures[id].start);
        self.begin_node(None);
        if is_dispatched {
            let frame = self.builder.constant(Constant::Frame, Ty::Int);
            let start = self.emit_label(self.info.cfg.procedures[id].start);
            self.call_runtime(
                &flow::RUN_REGIONS,
                &[frame, start],
                Effects::changing(AliasSet::ALL),
            );
        } else {
            self.lower_body(id, self.scope.is_hot());
        }
        let results = self.emit_result_words(id);
        self.emit_epilogue(id);
        for &result in &results {
            self.builder.add_function_result(self.builder.ty(result));
        }
        self.builder.terminate(Terminator::returning(&results));
    }

    /// Lowers a copy of the nodes reachable from `start`, and then continues in `after`. Returns
    /// the finished `scope`.
    fn lower_scope(
        &mut self,
        scope: Scope,
        gosub: Option<SiteId>,
        start: usize,
        after: Block,
    ) -> Scope {
        let (outer, suspended) = (std::mem::replace(&mut self.scope, scope), self.suspend_node());
        self.builder.set_inlined_gosub(gosub);
        self.jump_to_node(start);
        self.lower_pending();
        self.resume_node(suspended);
        self.builder.switch_to(after);
        std::mem::replace(&mut self.scope, outer)
    }

    fn lower_body(&mut self, id: ProcId, is_hot: bool) {
        let exit = self.builder.create_warm_block();
        self.frame.set_exit_block(exit);
        self.lower_scope(Scope::for_body(is_hot), None, self.info.cfg.procedures[id].start, exit);
    }

    fn inline_routine(&mut self, start: usize) {
        let after = self.builder.create_warm_block();
        let gosub = (self.is_frame_observable() && self.node.index.is_some())
            .then(|| self.builder.current_site());
        self.lower_scope(Scope::for_routine(after, self.is_hot()), gosub, start, after);
    }

    /// Whether the current node is worth larger code that is faster.
    fn is_hot(&self) -> bool {
        let node = self.node.index.map(|node_index| &self.info.cfg.nodes[node_index]);
        let in_loop = node.is_some_and(|node| {
            node.is_repeated || self.info.hot_size == ProgramSize::Small && node.loop_depth > 0
        });
        self.info.optimize && (self.scope.is_hot() || in_loop)
    }
}
