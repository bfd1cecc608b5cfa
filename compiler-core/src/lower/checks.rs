//! Run-time checks and slow paths.
//!
//! A check is a branch to a cold block. That block traps if no RESUME can follow; otherwise it
//! calls the handler and jumps to the RESUME targets, as ordinary CFG edges.

use std::mem::offset_of;

use qbide_abi::layout::VmContext;
use qbide_abi::tables::Fault;

use super::Lowerer;
use crate::hir::NumType;
use crate::mir::{Op, SiteId, Terminator, Test, Ty, Value};

impl Lowerer<'_> {
    pub(super) fn require(&mut self, condition: Value, fault: Fault) {
        self.require_or(condition, |this| this.emit_raise(fault));
    }

    /// Continues if `condition` holds. Otherwise `failure` runs, which must terminate its block.
    pub(super) fn require_or(&mut self, condition: Value, failure: impl FnOnce(&mut Self)) {
        if self.builder.as_int(condition) != Some(1) {
            let cold = self.builder.create_cold_block();
            self.builder.continue_if(condition, cold);
            let next = self.builder.switch_to(cold);
            failure(self);
            self.builder.switch_to(next);
        }
    }

    pub(super) fn require_within(&mut self, value: Value, low: i32, high: i32, fault: Fault) {
        let is_within = self.builder.test(Test::Within(low, high), &[value]);
        self.require(is_within, fault);
    }

    /// Checks that `value`, which was computed in a wider type, fits in `ty`.
    pub(super) fn require_fits(&mut self, value: Value, ty: NumType) -> Value {
        let (test, fault) = match ty {
            NumType::I16 => (Test::Within(i16::MIN.into(), i16::MAX.into()), Fault::OverflowI16),
            NumType::I32 => (Test::Within(i32::MIN, i32::MAX), Fault::OverflowI32),
            NumType::F32 | NumType::WideF32 => (Test::Finite, Fault::OverflowSingle),
            NumType::F64 | NumType::Float => (Test::Finite, Fault::OverflowDouble),
            // A 64-bit operation is checked beforehand, and the other types only wrap.
            _ => return value,
        };
        let fits = self.builder.test(test, &[value]);
        self.require(fits, fault);
        value
    }

    /// Terminates the block with a trap that never returns to this code.
    pub(super) fn emit_trap(&mut self, fault: Fault, site: SiteId) {
        self.builder.mark_cold();
        self.builder.emit(Op::Raise { fault, site, resumes: false }, Ty::Int, &[]);
        self.builder.terminate(Terminator::default());
    }

    /// Ends the block with an error.
    pub(super) fn emit_raise(&mut self, fault: Fault) {
        let site = self.builder.current_site();
        self.emit_raise_at(fault, site);
    }

    pub(super) fn emit_raise_at(&mut self, fault: Fault, site: SiteId) {
        if let Some(call) = self.reexecuted_call() {
            return self.emit_trap(Fault::Repeat, call);
        }
        let in_handler = |node_index: &usize| {
            self.scope.is_dispatched() && self.info.regions.handler_only.contains(node_index)
        };
        let node_index = self.node.index.filter(|node_index| !in_handler(node_index));
        let recoveries = node_index
            .map(|node_index| self.info.cfg.resume_targets(node_index))
            .unwrap_or_default();
        if recoveries.is_empty() {
            return self.emit_trap(fault, site);
        }
        self.builder.mark_cold();
        self.builder.emit(Op::Raise { fault, site, resumes: true }, Ty::Int, &[]);
        self.free_temporaries();
        self.emit_safepoint(Fault::Resumed);
        let targets: Vec<_> = recoveries.into_iter().map(|to| self.get_node_block(to)).collect();
        let exit = match targets[..] {
            [retry, skip] => Terminator::branch(
                self.load_context(offset_of!(VmContext, resumes_next)),
                skip,
                retry,
            ),
            _ => Terminator::jump(targets[0]),
        };
        self.builder.terminate(exit);
    }

    /// The result of `fast_path` if all `conditions` hold, and else of `slow_path`, which is cold.
    pub(super) fn emit_fast_and_slow_paths(
        &mut self,
        conditions: &[Value],
        fast_path: impl FnOnce(&mut Self) -> Value,
        slow_path: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (join, cold) = (self.builder.create_block(), self.builder.create_cold_block());
        conditions.iter().for_each(|&condition| self.builder.continue_if(condition, cold));
        let value = fast_path(self);
        self.builder.jump_with_value(join, value);
        self.builder.switch_to(cold);
        let value = slow_path(self);
        self.builder.jump_with_value(join, value);
        self.builder.switch_to(join);
        self.builder.add_block_parameter(join, self.builder.ty(value))
    }

    /// Runs `slow_path`, in a cold block, if `condition` does not hold.
    pub(super) fn emit_cold_unless(&mut self, condition: Value, slow_path: impl FnOnce(&mut Self)) {
        let cold = self.builder.create_cold_block();
        self.builder.continue_if(condition, cold);
        let join = self.builder.switch_to(cold);
        slow_path(self);
        self.builder.terminate(Terminator::jump(join));
        self.builder.switch_to(join);
    }
}
