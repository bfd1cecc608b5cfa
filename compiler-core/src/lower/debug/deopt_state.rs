//! Deoptimization state for a node that is in the middle of an inlined FUNCTION call.
//!
//! A fragment cannot enter an expression in the middle. So before the call, AOT code spills to its
//! frame each number that the node has read. The fragment then executes the node from its start,
//! and restores those numbers and the function's result instead of evaluating them again. A
//! function with no side effects needs none of this, since its node is simply re-executed.
//!
//! Only nodes that call a function are tracked, at a cost linear in their size.

use rustc_hash::FxHashMap;

use crate::analysis::visit::ExprNumbering;
use crate::analysis::{Node, is_pure};
use crate::hir::{Expr, ExprKind, ProcId, Type};
use crate::lower::Lowerer;
use crate::lower::inline::{Candidate, MAX_SINGLE_CALLER_INLINE_COST};
use crate::lower::places::{Location, Operand};
use crate::mir::{AliasSet, ExprId, SiteId, Value};

/// The numbers that the current node has read from variables and received from calls.
pub struct SpilledOperands {
    numbering: ExprNumbering,
    numbers: Vec<(ExprId, OperandLocation)>,
    /// The node has also read something that is not spilled, such as a string.
    has_unspillable: bool,
}

#[derive(Clone, Copy)]
enum OperandLocation {
    Register(Value, Type),
    /// At this offset in the frame.
    Spilled(i32),
}

/// An earlier state of [`SpilledOperands`].
#[derive(Clone, Copy, Default)]
pub struct OperandCheckpoint {
    count: usize,
    has_unspillable: bool,
}

/// The operands that a fragment reads from the AOT frame whose node it finishes.
pub struct RestoredOperands {
    aot_frame: Value,
    numbering: ExprNumbering,
    offsets: FxHashMap<ExprId, i32>,
}

impl SpilledOperands {
    /// Returns `None` unless `node` calls a function.
    pub fn new(node: &Node) -> Option<Self> {
        node.calls_function().then(|| Self {
            numbering: ExprNumbering::new(node.op),
            numbers: Vec::new(),
            has_unspillable: false,
        })
    }

    /// The value of `expr` subsumes the operands it was computed from, which follow `before`.
    fn push(&mut self, before: OperandCheckpoint, expr: &Expr, location: OperandLocation) {
        let id = self.numbering.get_id(expr);
        self.numbers.truncate(before.count);
        self.numbers.push((id, location));
        self.has_unspillable = before.has_unspillable;
    }
}

impl RestoredOperands {
    pub fn new(node: &Node, aot_frame: Value, offsets: &[(ExprId, i32)]) -> Self {
        let offsets = offsets.iter().copied().collect();
        Self { aot_frame, numbering: ExprNumbering::new(node.op), offsets }
    }
}

impl Lowerer<'_> {
    fn spilled_operands(&mut self) -> Option<&mut SpilledOperands> {
        self.debug.as_mut()?.node.operands.as_mut()
    }

    /// The hook before an expression is evaluated.
    pub fn checkpoint_operands(&mut self) -> OperandCheckpoint {
        self.spilled_operands().map_or_default(|operands| OperandCheckpoint {
            count: operands.numbers.len(),
            has_unspillable: operands.has_unspillable,
        })
    }

    /// The hook after `expr` has been evaluated to `result`.
    pub fn record_operand(
        &mut self,
        before: OperandCheckpoint,
        expr: &Expr,
        result: Option<Operand>,
    ) {
        use ExprKind::{Call, Load, Native, Runtime};
        let Some(debug) = &mut self.debug else { return };
        debug.node.has_side_effects |=
            matches!(expr.kind, Runtime(..) | Native(..)) && !is_pure(expr);
        let is_read = matches!(expr.kind, Load(_) | Call(..) | Runtime(..) | Native(..));
        let Some(operands) = debug.node.operands.as_mut().filter(|_| is_read) else { return };
        match (result, operands.numbers.last()) {
            // The result of an inlined call has been recorded already.
            (_, Some(&(last, _))) if last == operands.numbering.get_id(expr) => {}
            (Some(Operand::Number(value)), _) => {
                operands.push(before, expr, OperandLocation::Register(value, expr.ty));
            }
            _ => operands.has_unspillable = true,
        }
    }

    /// The hook after a read of state that the callee may change, such as ERR or UBOUND.
    pub fn record_unspillable_read(&mut self) {
        if let Some(operands) = self.spilled_operands() {
            operands.has_unspillable = true;
        }
    }

    /// In a fragment that finishes a node, the value that AOT code spilled for `expr`.
    pub fn restore_operand(&mut self, expr: &Expr) -> Option<Operand> {
        let restored = self.debug.as_ref()?.fragment.as_ref()?.restored_operands()?;
        let offset = *restored.offsets.get(&restored.numbering.find_id(expr)?)?;
        let location = Location::indirect(restored.aot_frame, AliasSet::NONE).plus(offset);
        Some(self.load_operand(location, expr.ty))
    }

    /// Whether the debugger permits inlining: a fragment must be able to take over inside the
    /// callee. After a SUB it continues at the next node; after a function it finishes this one.
    pub fn is_inlining_debuggable(&self, candidate: &Candidate) -> bool {
        let can_resume = match candidate.call.ty {
            Type::Void => true,
            Type::Num(_) => !candidate.before.has_unspillable,
            _ => false,
        };
        self.debug.is_none()
            || !candidate.copies_back
                && !self.may_have_paused()
                && (can_resume || self.can_reexecute(candidate.callee))
    }

    /// Whether a fragment can re-execute the node, so that the locals of `callee` need no stores.
    fn can_reexecute(&self, callee: ProcId) -> bool {
        self.is_frame_observable()
            && self.debug.as_ref().is_some_and(|debug| !debug.node.has_side_effects)
            && self.info.inlined_cost(callee) <= MAX_SINGLE_CALLER_INLINE_COST
            && self.info.is_reexecutable(callee)
    }

    /// The hook before the call at `site` is inlined. Spills what was read before its arguments.
    pub fn begin_inlined_call(&mut self, candidate: &Candidate, site: SiteId) {
        let reexecuted_call = self.can_reexecute(candidate.callee).then_some(site);
        let Some(debug) = &mut self.debug else { return };
        debug.reexecuted_call = reexecuted_call;
        if reexecuted_call.is_some() || candidate.call.ty == Type::Void {
            return;
        }
        let Some(mut operands) = debug.node.operands.take() else { return };
        for (_, operand) in &mut operands.numbers[..candidate.before.count] {
            if let OperandLocation::Register(value, ty) = *operand {
                let location = self.allocate_words(1);
                self.store_operand(location, ty, Operand::Number(value));
                *operand = OperandLocation::Spilled(location.offset);
            }
        }
        if let Some(debug) = &mut self.debug {
            debug.node.operands = Some(operands);
        }
    }

    /// Where the inlined `callee` keeps its result, if a fragment may have to restore it.
    pub fn find_observable_result(&mut self, callee: ProcId) -> Option<Location> {
        let variable =
            self.info.program.procedures[callee].result.filter(|_| self.is_frame_observable())?;
        Some(self.get_location(self.info.objects.variable(variable)))
    }

    /// The hook after the call at `site` has been inlined. Records what a fragment needs in order
    /// to finish the node. `result` is from [`Self::find_observable_result`].
    pub fn end_inlined_call(
        &mut self,
        candidate: &Candidate,
        site: SiteId,
        result: Option<Location>,
    ) {
        let Some(debug) = &mut self.debug else { return };
        debug.reexecuted_call = None;
        let Some((result, operands)) = result.zip(debug.node.operands.as_mut()) else { return };
        operands.push(candidate.before, candidate.call, OperandLocation::Spilled(result.offset));
        let offsets = operands.numbers.iter().map(|&(id, location)| match location {
            OperandLocation::Spilled(offset) => (id, offset),
            OperandLocation::Register(..) => unreachable!("{id} was spilled before the call"),
        });
        self.builder.record_spilled_operands(site, offsets.collect());
        debug.node.has_side_effects = true;
    }
}
