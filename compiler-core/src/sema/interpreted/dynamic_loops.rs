//! FOR loops with dynamic pairing, as in the 8-bit BASICs. The body always runs once, and NEXT
//! continues the innermost active loop with its counter, or the innermost of all if it names none.
//!
//! If every pairing is evident from the text, all loops are structured. Otherwise only those
//! without side entries or exits are, and the runtime tracks the rest on its loop stack.

use qbide_abi::BasicError;
use qbide_abi::functions::interpreted;
use rustc_hash::FxHashSet;

use super::InterpretedState;
use super::loops::{ForOperands, OpenLoop};
use crate::hir::{Argument, BinaryOp, Comparison, LabelId, Op, Place};
use crate::sema::Checker;
use crate::sema::expr::fold::{compare, is_constant};
use crate::sema::types::{integer_constant, load};
use crate::syntax::ast::{self, Block, For, StmtKind};

const MAX_JUMP_TARGETS: usize = 255;

/// Shared code that every tracked NEXT jumps to. It steps the loop that the runtime has found.
struct Dispatcher {
    start: LabelId,
    /// A 1-based index into `loops`.
    site: Place,
    /// A 1-based index into `continuations`.
    caller: Place,
    /// The counter of each loop, and the start of its body.
    loops: Vec<(Place, LabelId)>,
    /// The label after each NEXT.
    continuations: Vec<LabelId>,
}

#[derive(Default)]
pub struct DynamicLoops {
    /// The indices of the FOR statements that need no tracking.
    structured: FxHashSet<usize>,
    dispatcher: Option<Dispatcher>,
}

impl DynamicLoops {
    pub fn is_irregular(&self) -> bool {
        self.dispatcher.is_some()
    }
}

fn loop_key(counter: &Place) -> Argument {
    integer_constant(counter.root.as_variable().map_or(0, |variable| variable.as_u32().into()))
        .into()
}

fn has_zero_step(header: &For) -> bool {
    header.step.is_some_and(|step| matches!(step.kind, ast::ExprKind::Number("0")))
}

impl<'a> Checker<'a> {
    pub fn classify_dynamic_loops(&mut self) {
        if !self.pairs_loops_dynamically() {
            return;
        }
        let (mut is_irregular, mut last_unsealed) = (false, None);
        let (mut paired, mut sealed) = (FxHashSet::default(), FxHashSet::default());
        for (index, statement) in self.interpreted.statements.iter().enumerate() {
            let (named, first) = match (statement.kind, self.interpreted.pairs.partner(index)) {
                (StmtKind::Block(Block::Next(named)), Some(first)) => (named, first),
                (StmtKind::Block(Block::For(_) | Block::Next(_)), None) => {
                    (is_irregular, last_unsealed) = (true, Some(index));
                    continue;
                }
                _ => continue,
            };
            let holds_unsealed = last_unsealed > Some(first);
            let is_odd = !self.interpreted.has_structured_header(first)
                || self.interpreted.cfg.has_side_entry(first, index);
            is_irregular |= is_odd || holds_unsealed && named.is_none();
            paired.insert(first);
            match is_odd || holds_unsealed || self.interpreted.cfg.has_side_exit(first, index) {
                true => last_unsealed = Some(index),
                false => drop(sealed.insert(first)),
            }
        }
        let dispatcher = is_irregular.then(|| {
            let (start, site, caller) = (
                self.hir.new_label(),
                self.new_hidden_variable("FOR"),
                self.new_hidden_variable("NEXT"),
            );
            Dispatcher { start, site, caller, loops: Vec::new(), continuations: Vec::new() }
        });
        self.interpreted.loops.dynamic =
            DynamicLoops { structured: if is_irregular { sealed } else { paired }, dispatcher };
    }

    pub fn check_dynamic_for(&mut self, syntax: &'a For<'a>) {
        let (index, open) = (self.interpreted.index, self.new_loop(false));
        let is_structured = self.interpreted.loops.dynamic.structured.contains(&index);
        self.with_deferred_errors(&|checker| {
            let Some(header) = checker.check_for_header(syntax) else { return };
            let header = checker.initialize_counter(header);
            if is_structured {
                let exit = if always_runs(&header) { open.exit } else { open.top };
                return checker.hir.emit(header.into_op(open.id, exit));
            }
            let Some(dispatcher) = &mut checker.interpreted.loops.dynamic.dispatcher else {
                return;
            };
            dispatcher.loops.push((header.counter.clone(), open.top));
            let site = integer_constant(dispatcher.loops.len() as i64).into();
            checker.hir.emit(Op::Assign { place: header.counter.clone(), value: header.start });
            checker.emit_runtime_call(
                &interpreted::LOOP_OPEN,
                [loop_key(&header.counter), site, header.end.into(), header.step.into()],
            );
        });
        let is_written = self.has_structured_for();
        self.hir.emit(Op::Label(open.top));
        if let Some(next) = self.interpreted.pairs.partner(index).filter(|_| is_written) {
            self.interpreted.loops.open.insert(next, OpenLoop { is_tracked: false, ..open });
        }
    }

    /// The counter is assigned before the end and the step are evaluated.
    fn initialize_counter(&mut self, header: ForOperands) -> ForOperands {
        if is_constant(&header.end) && is_constant(&header.step) {
            return header;
        }
        let start = self.spill(header.start);
        self.hir.emit(Op::Assign { place: header.counter.clone(), value: start.clone() });
        ForOperands { start, ..header }
    }

    pub fn check_dynamic_next(&mut self, named: Option<&'a ast::Expr<'a>>) {
        let continuation = self.hir.new_label();
        self.with_deferred_errors(&|checker| {
            let counter = named.and_then(|named| checker.check_counter(named));
            let key = counter.as_ref().map_or(Argument::Omitted, loop_key);
            let value = checker.exprs.find_tracked_loop(key, &BasicError::NEXT_WITHOUT_FOR);
            let Some(dispatcher) = &mut checker.interpreted.loops.dynamic.dispatcher else {
                return checker.raise(&BasicError::NEXT_WITHOUT_FOR);
            };
            dispatcher.continuations.push(continuation);
            let caller = integer_constant(dispatcher.continuations.len() as i64);
            checker.hir.emit_all([
                Op::Assign { place: dispatcher.site.clone(), value },
                Op::Assign { place: dispatcher.caller.clone(), value: caller },
                Op::Goto(dispatcher.start),
            ]);
        });
        self.hir.emit(Op::Label(continuation));
    }

    pub fn emit_loop_dispatcher(&mut self) {
        let Some(dispatcher) = self.interpreted.loops.dynamic.dispatcher.take() else { return };
        let (back, end) = (self.hir.new_label(), self.hir.new_label());
        self.hir.emit_all([Op::Goto(end), Op::Label(dispatcher.start)]);
        let steps: Vec<_> = dispatcher.loops.iter().map(|_| self.hir.new_label()).collect();
        self.emit_jump_table(&dispatcher.site, &steps);
        for (step, (counter, top)) in steps.into_iter().zip(dispatcher.loops) {
            self.hir.emit(Op::Label(step));
            self.emit_tracked_next(counter, top);
            self.hir.emit(Op::Goto(back));
            self.end_statement(None);
        }
        self.hir.emit(Op::Label(back));
        self.emit_jump_table(&dispatcher.caller, &dispatcher.continuations);
        self.hir.emit(Op::Label(end));
    }

    /// Jumps to the element of `labels` that `hidden` selects, counting from 1.
    fn emit_jump_table(&mut self, hidden: &Place, labels: &[LabelId]) {
        for (index, labels) in labels.chunks(MAX_JUMP_TARGETS).enumerate() {
            let skipped = integer_constant((index * MAX_JUMP_TARGETS) as i64);
            let number = self.exprs.binary(BinaryOp::Subtract, load(hidden.clone()), skipped);
            let selector = self.exprs.convert(number, hidden.ty);
            let condition = self.exprs.compare(
                Comparison::Greater,
                selector.clone(),
                integer_constant(MAX_JUMP_TARGETS as i64),
            );
            let (target, targets) =
                (self.hir.new_label(), labels.iter().copied().map(Some).collect());
            self.hir.emit(Op::Branch { condition, when: true, target });
            self.hir.emit_all([Op::On { selector, targets, gosub: false }, Op::Label(target)]);
        }
    }
}

/// Whether constant limits prove that the body runs at least once, as in QuickBASIC.
fn always_runs(ForOperands { start, end, step, .. }: &ForOperands) -> bool {
    use crate::hir::ExprKind::{Float, Integer};
    let comparison = match step.kind {
        Integer(0..) | Float(0.0..) => Comparison::LessOrEqual,
        Integer(_) | Float(_) => Comparison::GreaterOrEqual,
        _ => return false,
    };
    matches!(compare(comparison, start, end), Some(Integer(-1)))
}

impl InterpretedState<'_> {
    fn has_structured_header(&self, index: usize) -> bool {
        let StmtKind::Block(Block::For(header)) = self.statements[index].kind else {
            return false;
        };
        !has_zero_step(header) && !self.has_ambiguous_types(index)
    }
}
