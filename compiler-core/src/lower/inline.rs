//! The inliner: its cost thresholds, and the expansion of a call.
//!
//! A budget per function and a depth limit bound the growth.

use std::mem::take;

use super::Lowerer;
use super::calls::BoundArgument;
use super::debug::OperandCheckpoint;
use super::places::Operand;
use crate::analysis::ProgramSize;
use crate::hir::{Expr, ProcId};
use crate::mir::FunctionId;

/// The costs up to which hot code inlines any callee, a recursive one, and one with no other
/// caller.
const MAX_INLINE_COST: usize = 160;
const MAX_RECURSIVE_INLINE_COST: usize = 70;
pub const MAX_SINGLE_CALLER_INLINE_COST: usize = 1200;
/// How many calls may be inlined one inside another, and how many of them recursive.
const MAX_INLINE_DEPTH: usize = 8;
const MAX_RECURSIVE_INLINE_DEPTH: usize = 2;

/// A call that may be inlined, with its arguments evaluated.
pub struct Candidate<'e> {
    pub call: &'e Expr,
    pub callee: ProcId,
    /// The operands that its node had read before the arguments.
    pub before: OperandCheckpoint,
    pub copies_back: bool,
}

/// How much cost inlining may still add to one function.
pub struct InlineBudget(usize);

impl InlineBudget {
    pub fn new(size: ProgramSize) -> Self {
        Self(if size == ProgramSize::Small { 2500 } else { 500 })
    }

    /// Subtracts `cost` and returns true, unless the budget is too small.
    fn try_spend(&mut self, cost: usize) -> bool {
        self.0.checked_sub(cost).map(|remaining| self.0 = remaining).is_some()
    }
}

impl Lowerer<'_> {
    /// Returns whether to inline, and if so subtracts `cost` from the budget.
    pub(super) fn try_reserve_inlining(&mut self, function_id: FunctionId, cost: usize) -> bool {
        let callers = self.info.callers(function_id);
        let size = if self.is_hot() { self.info.hot_size } else { self.info.size };
        let limit = match self.is_hot() {
            _ if !self.info.optimize => 0,
            _ if callers.is_recursive => {
                MAX_RECURSIVE_INLINE_COST * usize::from(Some(function_id) == self.function_id)
            }
            _ if callers.count == 1 && size == ProgramSize::Small => MAX_SINGLE_CALLER_INLINE_COST,
            true => MAX_INLINE_COST,
            false => 0,
        };
        cost <= limit && self.inline_budget.try_spend(cost)
    }

    pub(super) fn should_inline(&mut self, candidate: &Candidate) -> bool {
        let (info, id) = (self.info, candidate.callee);
        let depth = self.builder.inline_depth();
        let is_recursive = info.callers(FunctionId::Procedure(id)).is_recursive;
        depth < if is_recursive { MAX_RECURSIVE_INLINE_DEPTH } else { MAX_INLINE_DEPTH }
            && !info.regions.dispatched.contains(id)
            && self.is_inlining_debuggable(candidate)
            && self.try_reserve_inlining(FunctionId::Procedure(id), info.inlined_cost(id))
    }

    pub(super) fn inline_call(
        &mut self,
        candidate: &Candidate,
        arguments: Vec<BoundArgument>,
    ) -> Option<Operand> {
        let id = candidate.callee;
        let (site, is_hot) = (self.builder.add_site(None), self.is_hot());
        self.begin_inlined_call(candidate, site);
        let (outer_frame, suspended) = (take(&mut self.frame), self.suspend_node());
        self.emit_prologue(id, arguments, Some(site));
        let result_location = self.find_observable_result(id);
        self.lower_body(id, is_hot);
        let result = self.load_result(id);
        self.emit_epilogue(id);
        self.frame = outer_frame;
        self.resume_node(suspended);
        self.end_inlined_call(candidate, site, result_location);
        result
    }
}
