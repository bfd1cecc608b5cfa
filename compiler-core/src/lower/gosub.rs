//! Lowering of GOSUB and RETURN: inlined wholly or partly, as a machine call, or through the
//! runtime's label stack.

use std::mem::offset_of;

use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;

use super::Lowerer;
use super::frame_allocator::WORD;
use super::places::Location;
use super::scope::CoreExit;
use crate::mir::{AliasSet, Block, Comparison, Edge, FunctionId, Terminator, Value};

impl Lowerer<'_> {
    pub(super) fn lower_gosub(&mut self, start: usize, node_index: usize) {
        let partial_routines = &self.info.partial_routines;
        let core = match self.scope.unpushed_count() {
            0 => partial_routines.get_inlined_core(node_index, start),
            _ => partial_routines.get_core(start),
        };
        if let Some(core) = core {
            return self.inline_core(start, &core.nodes, node_index + 1);
        }
        let is_dispatched =
            self.frame.procedure().is_some_and(|id| self.info.regions.dispatched.contains(id));
        let Some(routine) = self.info.routines.get(&start).filter(|_| !is_dispatched) else {
            let top = self.check_gosub_capacity();
            self.push_label(top, node_index + 1);
            self.record_return_target(start, node_index + 1);
            return self.jump_to_node(start);
        };
        // Only module code keeps all its variables where another function can reach them.
        if self.frame.procedure().is_some()
            || self.try_reserve_inlining(FunctionId::Routine(start), routine.cost)
        {
            self.inline_routine(start);
        } else {
            let (effects, site) = (
                self.info.summaries.routine(start).effects,
                self.is_frame_observable().then(|| self.builder.current_site()),
            );
            self.call_function(FunctionId::Routine(start), &[], &[], effects, site);
        }
        self.jump_to_node(node_index + 1);
    }

    /// Inlines the `nodes` of a core. A path that leaves them pushes the label of `return_node`.
    fn inline_core(&mut self, start: usize, nodes: &[usize], return_node: usize) {
        self.check_gosub_capacity();
        let after = self.builder.create_warm_block();
        let gosub = self.is_frame_observable().then(|| self.builder.current_site());
        let scope = self.scope.for_core(nodes, after, self.is_hot());
        let exits = self.lower_scope(scope, gosub, start, after).core_exits;
        self.jump_to_node(return_node);
        for mut exit in exits {
            exit.return_nodes.push(return_node);
            if self.scope.unpushed_count() > 0 {
                self.scope.core_exits.push(exit);
                continue;
            }
            self.builder.switch_to(exit.block);
            self.builder.mark_cold();
            for &node_index in exit.return_nodes.iter().rev() {
                let top = self.load_context(offset_of!(VmContext, gosub_top));
                self.push_label(top, node_index);
            }
            self.jump_to_node(exit.target);
        }
    }

    /// Continues from `block`, which is empty, at a `target` node that is outside the scope.
    pub(super) fn leave_scope(&mut self, block: Block, target: usize) {
        match self.scope.unpushed_count() {
            0 => self.return_to_dispatcher(target),
            _ => self.scope.core_exits.push(CoreExit { block, target, return_nodes: Vec::new() }),
        }
    }

    /// Fails as a GOSUB does if the stack is full, counting the labels that inlined cores have not
    /// pushed. Returns the top of the stack.
    fn check_gosub_capacity(&mut self) -> Value {
        let top = self.load_context(offset_of!(VmContext, gosub_top));
        let limit = self.load_context(offset_of!(VmContext, gosub_limit));
        let next = match self.scope.unpushed_count() as i64 {
            0 => top,
            count => self.builder.add_imm(top, count * i64::from(WORD)),
        };
        let has_capacity = self.builder.compare(Comparison::Less, next, limit);
        self.require(has_capacity, Fault::OutOfStack);
        top
    }

    fn push_label(&mut self, top: Value, node_index: usize) {
        let (label, above) = (self.emit_label(node_index), self.builder.add_imm(top, WORD.into()));
        self.store_word(Location::indirect(top, AliasSet::RUNTIME), label);
        self.store_context(offset_of!(VmContext, gosub_top), above);
    }

    pub(super) fn lower_return(&mut self) {
        if let Some(after) = self.scope.return_block() {
            return self.builder.terminate(Terminator::jump(after));
        }
        if !self.scope.is_dispatched() {
            return self.emit_raise(Fault::ReturnWithoutGosub);
        }
        let top = self.load_context(offset_of!(VmContext, gosub_top));
        let top = self.builder.add_imm(top, -i64::from(WORD));
        let label = self.load_word(Location::indirect(top, AliasSet::RUNTIME));
        let is_pending = self.builder.compare_imm(Comparison::NotEqual, label, 0);
        self.require(is_pending, Fault::ReturnWithoutGosub);
        self.store_context(offset_of!(VmContext, gosub_top), top);
        match self.return_dispatch() {
            Some(to) => self
                .builder
                .terminate(Terminator::jump(Edge { to, args: [label, top].into_iter().collect() })),
            None => self.builder.terminate(Terminator::returning(&[label])),
        }
    }
}
