//! Lowering of nodes, and of the jumps between them.
//!
//! Nodes are lowered from the scope's worklist, and a run of nodes with no other predecessor shares
//! a block.

use std::mem::offset_of;

use qbide_abi as abi;
use qbide_abi::functions::{flow, system};
use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;

use super::Lowerer;
use crate::analysis::{Mode, ProgramSize};
use crate::hir::{Expr, ExprKind, LabelId, Op, Resume};
use crate::mir::{
    self, AliasSet, Block, Comparison, Edge, Effects, OptLevel, Symbol, Terminator, Ty, Value,
};

impl Lowerer<'_> {
    pub(super) fn get_node_block(&mut self, node_index: usize) -> Block {
        self.scope.get_or_create_block(node_index, &mut self.builder)
    }

    pub(super) fn get_label_block(&mut self, label: LabelId) -> Block {
        self.get_node_block(self.info.cfg.labels[label])
    }

    pub(super) fn jump_to_node(&mut self, node_index: usize) {
        let block = self.get_node_block(node_index);
        self.builder.terminate(Terminator::jump(block));
    }

    pub(super) fn lower_pending(&mut self) {
        while let Some((node_index, block)) = self.scope.pop_pending() {
            self.builder.switch_to(block);
            if self.scope.contains(node_index) {
                self.lower_from(node_index)
            } else {
                self.leave_scope(block, node_index)
            }
        }
    }

    /// Lowers a node, and the following nodes that have no other predecessor.
    pub(super) fn lower_from(&mut self, mut node_index: usize) {
        while self.lower_node(node_index) {
            node_index += 1;
            if self.info.cfg.nodes[node_index].is_target || !self.scope.contains(node_index) {
                return self.jump_to_node(node_index);
            }
        }
    }

    /// Returns whether control falls through to the next node; if not, the block has been
    /// terminated.
    fn lower_node(&mut self, node_index: usize) -> bool {
        let node = &self.info.cfg.nodes[node_index];
        self.begin_node(Some(node_index));
        if self.is_hot() {
            let is_nested = self.scope.is_hot()
                || node.loop_depth > 1
                || self.info.hot_size < ProgramSize::Large;
            self.builder.raise_opt_level(if is_nested { OptLevel::Full } else { OptLevel::Normal });
        }
        // AOT code has already passed the safepoint of a node that a continuation finishes.
        let has_begun = self.is_continuation();
        if !has_begun {
            self.emit_throttling(node_index);
        }
        if node.polls_events && !has_begun {
            self.emit_event_poll();
        }
        if (node.polls_events || node.is_safepoint) && !has_begun {
            self.emit_safepoint(Fault::Safepoint);
        }
        match node.op {
            _ if node.has_breakpoint => return self.trap_to_runtime(Fault::Repeat),
            Op::Label(_) => {}
            Op::Assign { place, value } => self.lower_assign(place, value),
            Op::Swap(first, second) => self.lower_swap(first, second),
            Op::Overwrite { place, start, count, value } => {
                self.lower_mid_statement(place, start, count.as_deref(), value);
            }
            Op::Eval(Expr { kind: ExprKind::Runtime(runtime_function, _), .. })
                if **runtime_function == system::STOP
                    && (self.info.mode != Mode::Plain || self.dialect().is_interpreted()) =>
            {
                return self.trap_to_runtime(Fault::Stop);
            }
            Op::Eval(call @ Expr { kind: ExprKind::Runtime(runtime_function, _), .. })
                if runtime_function.effects == abi::Effects::Exits =>
            {
                self.lower_expr(call);
                return false;
            }
            Op::Eval(call) => _ = self.lower_expr(call),
            Op::Dim { array, bounds, mode } => self.lower_dim(*array, bounds, *mode),
            Op::Erase(array) => self.lower_erase(*array),
            Op::OnError(handler) => {
                let handler = self.emit_optional_label(*handler);
                self.call_runtime(&flow::ON_ERROR, &[handler], Effects::default());
            }
            Op::Clear => {
                _ = self.call_runtime(
                    &flow::CLEAR_VARIABLES,
                    &[],
                    Effects::changing(AliasSet::STATIC),
                )
            }
            op => {
                self.lower_control_transfer(op, node_index);
                return false;
            }
        }
        self.free_temporaries();
        true
    }

    /// Terminates the block with a trap that is not an error. Returns false, as control does not
    /// fall through.
    fn trap_to_runtime(&mut self, fault: Fault) -> bool {
        let site = self.builder.current_site();
        self.emit_trap(fault, site);
        false
    }

    fn lower_control_transfer(&mut self, op: &Op, node_index: usize) {
        let labels = &self.info.cfg.labels;
        match *op {
            Op::Goto(label) => self.lower_goto(node_index, labels[label]),
            Op::Branch { ref condition, when, target } => {
                let targets = [self.get_node_block(node_index + 1), self.get_label_block(target)];
                self.lower_branch(
                    condition,
                    targets[usize::from(when)],
                    targets[usize::from(!when)],
                );
            }
            Op::For { .. } => self.lower_for(node_index),
            Op::Next(id) => self.lower_next(id, node_index),
            Op::Gosub(label) => self.lower_gosub(labels[label], node_index),
            Op::Return(None) => self.lower_return(),
            Op::Return(Some(label)) => {
                let address = self.emit_label(labels[label]);
                self.call_runtime(&flow::RETURN_TO, &[address], Effects::reading(AliasSet::STATIC));
                self.builder.terminate(Terminator::returning(&[address]));
            }
            Op::On { ref selector, ref targets, gosub } => {
                self.lower_on(selector, targets, gosub, node_index)
            }
            Op::Resume(Resume::At(label)) => {
                let label = self.emit_label(labels[label]);
                self.call_nonlocal_jump(&flow::RESUME_AT, &[label]);
            }
            Op::Resume(how) => {
                let next = self.builder.int((how == Resume::Next).into());
                self.call_nonlocal_jump(&flow::RESUME, &[next]);
            }
            Op::Restart(label) => {
                let label = self.emit_label(label.map_or(0, |label| labels[label]));
                self.call_nonlocal_jump(&flow::RESTART, &[label]);
            }
            Op::Exit => match self.frame.exit_block() {
                Some(exit) => self.builder.terminate(Terminator::jump(exit)),
                None => self.call_noreturn(&flow::FINISH, &[], Effects::default()),
            },
            _ => unreachable!("{op:?} runs on"),
        }
    }

    /// Calls a runtime function that continues in other compiled code.
    fn call_nonlocal_jump(
        &mut self,
        runtime_function: &'static abi::RuntimeFunction,
        args: &[Value],
    ) {
        self.call_noreturn(runtime_function, args, Effects::reading(AliasSet::STATIC));
    }

    fn emit_optional_label(&mut self, label: Option<LabelId>) -> Value {
        match label {
            Some(label) => self.emit_label(self.info.cfg.labels[label]),
            None => self.builder.int(0),
        }
    }

    /// Loop rotation: a jump back to a loop's test gets a copy of the test, so an iteration takes
    /// one branch.
    fn lower_goto(&mut self, from: usize, to: usize) {
        const MAX_DUPLICATED_TEST_COST: usize = 40;
        let nodes = &self.info.cfg.nodes;
        let first = (to..from).find(|&node_index| !matches!(nodes[node_index].op, Op::Label(_)));
        let is_copyable = |&node_index: &usize| {
            let is_test = matches!(nodes[node_index].op, Op::Branch { .. })
                && nodes[node_index].cost <= MAX_DUPLICATED_TEST_COST;
            is_test
                && self.is_hot()
                && self.scope.contains(to)
                && self.scope.contains(node_index)
                && !nodes[to].polls_events
                && !(to..node_index).any(|it| self.info.throttling.classes.contains_key(&it))
        };
        match first.filter(is_copyable) {
            Some(test) => {
                if test != to {
                    self.emit_safepoint_at(to);
                }
                self.lower_node(test);
            }
            None => self.jump_to_node(to),
        }
    }

    fn emit_event_poll(&mut self) {
        let is_due =
            self.builder.emit(mir::Op::Volatile(offset_of!(VmContext, poll) as i32), Ty::Int, &[]);
        let is_quiet = self.builder.compare_imm(Comparison::Equal, is_due, 0);
        self.emit_cold_unless(is_quiet, |this| {
            let site = Some(this.builder.current_site());
            this.call_preserving(&flow::POLL, &[], this.info.summaries.handlers.effects, site);
        });
    }

    /// ON ... GOTO and ON ... GOSUB.
    fn lower_on(
        &mut self,
        selector: &Expr,
        targets: &[Option<LabelId>],
        gosub: bool,
        node_index: usize,
    ) {
        let selector = self.lower_number(selector);
        self.free_temporaries();
        self.require_within(selector, 0, 255, Fault::BadSelector);
        let (from, next) = (self.builder.current_block(), self.get_node_block(node_index + 1));
        let listed = targets.iter().map(|target| match *target {
            Some(label) if gosub => {
                let call = self.builder.create_warm_block();
                self.builder.switch_to(call);
                self.lower_gosub(self.info.cfg.labels[label], node_index);
                call
            }
            Some(label) => self.get_label_block(label),
            None => next,
        });
        let edges = [next].into_iter().chain(listed).chain([next]).map(Edge::from);
        let terminator = Terminator::switch(selector, edges);
        self.builder.set_terminator(from, terminator);
    }

    /// Returns from a fragment or a region, for the dispatcher to continue at a node.
    pub(super) fn return_to_dispatcher(&mut self, node_index: usize) {
        let label = self.emit_label(node_index);
        self.builder.terminate(Terminator::returning(&[label]));
    }

    pub(super) fn emit_label(&mut self, node_index: usize) -> Value {
        match self.info.mode {
            Mode::Fragment => self.builder.int(self.info.program_point(node_index).0 as i64),
            Mode::Plain | Mode::Debuggable => {
                self.builder.symbol_address(Symbol::Label(node_index))
            }
        }
    }
}
