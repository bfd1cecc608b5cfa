//! GW-BASIC's loops. FOR and WHILE find their terminator by counting forwards in the text.
//!
//! A loop is tracked on the runtime's loop stack if its terminator is reachable while it is
//! inactive, or if a GOSUB may reenter it. Any other is structured, and compiles as in QuickBASIC.

use qbide_abi::BasicError;
use qbide_abi::functions::interpreted;
use rustc_hash::FxHashMap;

use super::InterpretedState;
use super::block_pairs::counter_name;
use super::dynamic_loops::DynamicLoops;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{
    Argument, BinaryOp, Comparison, Expr, ExprKind, LabelId, LoopId, NumType, Op, Place, Type,
    VarId,
};
use crate::sema::expr::fold::{find_error, is_constant};
use crate::sema::resolve::scope::Access;
use crate::sema::types::{integer_constant, load, variable_place};
use crate::sema::{Checker, lints};
use crate::syntax::ast::{self, Block, For, Scalar, StmtKind};

#[derive(Clone, Copy)]
pub struct OpenLoop {
    pub id: LoopId,
    /// The target of the back edge.
    pub top: LabelId,
    pub exit: LabelId,
    /// The loop is on the runtime's loop stack.
    pub is_tracked: bool,
    /// A variable that is zero if RESUME NEXT has entered the body after an error in the FOR.
    pub is_open: Option<VarId>,
}

#[derive(Default)]
pub struct Loops {
    /// Keyed by the statement index of the terminator.
    pub open: FxHashMap<usize, OpenLoop>,
    /// The number of tracked loops in `open`.
    tracked: usize,
    pub dynamic: DynamicLoops,
}

/// The checked operands of a FOR.
pub struct ForOperands {
    pub counter: Place,
    pub start: Expr,
    pub end: Expr,
    pub step: Expr,
}

impl ForOperands {
    /// Whether the operands suit an `Op::For`, which does not support a step of 0.
    pub fn is_structured(&self) -> bool {
        let fails =
            [&self.start, &self.end, &self.step].into_iter().any(|it| find_error(it).is_some());
        !fails && !matches!(self.step.kind, ExprKind::Integer(0) | ExprKind::Float(0.0))
    }

    pub fn into_op(self, id: LoopId, exit: LabelId) -> Op {
        let [start, end, step] = [self.start, self.end, self.step].map(Box::new);
        Op::For { id, counter: self.counter, start, end, step, exit }
    }
}

/// The loop's key on the loop stack. It includes the counter's type, which DEFtype can change.
fn loop_key(id: LoopId, ty: Type) -> Argument {
    integer_constant(2 * i64::from(id.as_u32()) + i64::from(ty == Type::Num(NumType::I16))).into()
}

/// Whether `operand` has an element, a call or a division, which are what fails in practice.
fn may_fail(operand: &ast::Expr) -> bool {
    match operand.kind {
        ast::ExprKind::Number(_) => false,
        ast::ExprKind::Path(path) => path.subscripts.is_some(),
        ast::ExprKind::Group(inner) | ast::ExprKind::Negate(inner) => may_fail(inner),
        ast::ExprKind::Operation(operation) => {
            let is_fallible = |link: &ast::Link| {
                matches!(link.operator, ast::Operator::Binary(op) if !op.is_sum_or_product())
                    || may_fail(&link.operand)
            };
            may_fail(&operation.first) || operation.links.iter().any(is_fallible)
        }
        _ => true,
    }
}

impl<'a> Checker<'a> {
    pub fn new_loop(&mut self, is_tracked: bool) -> OpenLoop {
        OpenLoop {
            id: self.hir.new_loop(),
            top: self.hir.new_label(),
            exit: self.hir.new_label(),
            is_tracked,
            is_open: None,
        }
    }

    pub fn check_counter(&mut self, syntax: &ast::Expr<'a>) -> Option<Place> {
        let counter = self.check_target(syntax)?;
        let error = match counter.ty {
            _ if counter_name(syntax).is_none() => {
                Diagnostic::error(DiagnosticCode::SyntaxError, syntax.span)
            }
            Type::Num(NumType::I16 | NumType::F32) => return Some(counter),
            _ => Diagnostic::error(DiagnosticCode::TypeMismatch, syntax.span),
        };
        self.report(error.detail("a counter is a plain INTEGER or SINGLE variable"));
        None
    }

    pub fn check_for_header(&mut self, syntax: &For<'a>) -> Option<ForOperands> {
        let counter = self.check_counter(&syntax.counter);
        let ty =
            counter.as_ref().map_or(self.exprs.scalar_type(Scalar::Single), |counter| counter.ty);
        let mut check_operand = |operand: &ast::Expr<'a>| {
            let value = self.check_expr_as(operand, ty);
            self.finish_step(value)
        };
        let (start, end) = (check_operand(&syntax.start), check_operand(&syntax.end));
        let step = syntax.step.as_ref().map(check_operand);
        let step = step.unwrap_or_else(|| self.exprs.convert(integer_constant(1), ty));
        self.require_complete_statement();
        Some(ForOperands { counter: counter?, start, end, step })
    }

    pub fn check_interpreted_for(&mut self, syntax: &'a For<'a>) {
        if self.pairs_loops_dynamically() {
            return self.check_dynamic_for(syntax);
        }
        lints::lint_loop_direction(syntax, &mut self.diagnostics);
        let index = self.interpreted.index;
        let Some(next) = self.interpreted.pairs.partner(index) else {
            return self.with_deferred_errors(&|checker| {
                checker.check_for_header(syntax);
                checker.report_unpaired(
                    DiagnosticCode::ForWithoutNext,
                    "no NEXT below is left for this",
                );
            });
        };
        let has_side_entry = self.interpreted.cfg.has_side_entry(index, next);
        let may_be_skipped = self.may_resume_next()
            && [Some(syntax.start), Some(syntax.end), syntax.step].iter().flatten().any(may_fail);
        let flag = may_be_skipped.then(|| self.new_hidden_variable(format_args!("FOR {index}")));
        let is_open = flag.as_ref().and_then(|flag| flag.root.as_variable());
        let open = OpenLoop { is_open, ..self.new_loop(true) };
        self.with_deferred_errors(&|checker| {
            flag.iter().for_each(|flag| checker.emit_set_hidden(flag, 0));
            let Some(mut header) = checker.check_for_header(syntax) else { return };
            if !checker.check_next_counter(&syntax.counter, next) {
                return;
            }
            if has_side_entry || !checker.can_be_structured(&header, &syntax.counter, next) {
                return checker.emit_tracked_for(header, open);
            }
            if let Some(flag) = &flag {
                let [start, end, step] =
                    [header.start, header.end, header.step].map(|value| checker.spill(value));
                header = ForOperands { counter: header.counter, start, end, step };
                checker.emit_set_hidden(flag, 1);
            }
            checker.hir.emit(header.into_op(open.id, open.exit));
        });
        let is_tracked = !self.has_structured_for();
        self.hir.emit(Op::Label(open.top));
        self.interpreted.add_open_loop(next, OpenLoop { is_tracked, ..open });
    }

    /// Whether the current statement has been compiled to an `Op::For`.
    pub fn has_structured_for(&self) -> bool {
        self.hir.pending_ops().iter().any(|op| matches!(op, Op::For { .. }))
    }

    fn report_unpaired(&mut self, code: DiagnosticCode, detail: &str) {
        self.report(Diagnostic::error(code, self.span()).detail(detail));
    }

    /// If the NEXT names another variable, the FOR raises the error, with the NEXT's line number.
    fn check_next_counter(&mut self, counter: &ast::Expr<'a>, next: usize) -> bool {
        let identity =
            |expr| counter_name(expr).map(|name| (name.word, self.symbols.implied_type(&name)));
        let Some(named) =
            self.interpreted.next_operand(next).filter(|&it| identity(it) != identity(counter))
        else {
            return true;
        };
        if !self.deferred_errors.has_failed() && self.is_unambiguous() {
            self.attribute_error_to(next);
        }
        if let Some(parse_error) =
            self.interpreted.statements[next].parse_error.filter(|it| !it.is_trailing)
        {
            self.raise_parsed(parse_error);
            return false;
        }
        let error = Diagnostic::error(DiagnosticCode::NextWithoutFor, named.span);
        let error = error.detail("the nearest open FOR counts another variable");
        self.report(error.label(counter.span, "it counts this one"));
        false
    }

    fn can_be_structured(
        &mut self,
        header: &ForOperands,
        counter: &ast::Expr<'a>,
        next: usize,
    ) -> bool {
        let keeps_type = |name| {
            let types = self.interpreted.possible_types(&name, next);
            name.suffix.is_some()
                || types == self.interpreted.possible_types(&name, self.interpreted.index)
        };
        let mut names = [Some(counter), self.interpreted.next_operand(next)]
            .into_iter()
            .flatten()
            .filter_map(counter_name);
        let has_limits = !is_constant(&header.end) || !is_constant(&header.step);
        header.is_structured()
            && self.is_unambiguous()
            && names.all(|name: ast::Name<'a>| keeps_type(name))
            && !(has_limits && self.interpreted.cfg.is_recursive(self.interpreted.index, next))
    }

    fn emit_tracked_for(
        &mut self,
        ForOperands { counter, start, end, step }: ForOperands,
        open: OpenLoop,
    ) {
        let start = self.spill(start);
        self.emit_runtime_call(
            &interpreted::LOOP_OPEN,
            [loop_key(open.id, counter.ty), integer_constant(0).into(), end.into(), step.into()],
        );
        self.hir.emit(Op::Assign { place: counter.clone(), value: start });
        self.emit_tracked_test(counter, false, open.exit);
    }

    /// Jumps to `target` if the continuation test of the innermost tracked loop equals `when`.
    fn emit_tracked_test(&mut self, counter: Place, when: bool, target: LabelId) {
        let condition =
            self.exprs.runtime_call(&interpreted::LOOP_CONTINUES, [load(counter).into()]);
        self.hir.emit(Op::Branch { condition, when, target });
    }

    /// Steps the innermost tracked loop, and jumps to `top` if it continues.
    pub fn emit_tracked_next(&mut self, counter: Place, top: LabelId) {
        let step = self.exprs.runtime_call(&interpreted::LOOP_STEP, []);
        let sum = self.exprs.binary(BinaryOp::Add, load(counter.clone()), step);
        self.emit_assignment(counter.clone(), sum, self.span());
        self.emit_tracked_test(counter, true, top);
    }

    pub fn check_interpreted_next(&mut self, named: Option<&'a ast::Expr<'a>>) {
        let Some(open) = self.interpreted.take_open_loop() else {
            return match self.pairs_loops_dynamically() {
                true => self.check_dynamic_next(named),
                false => self.with_deferred_errors(&|it| {
                    it.report_unpaired(
                        DiagnosticCode::NextWithoutFor,
                        "no FOR above is left for this",
                    )
                }),
            };
        };
        let opener = self
            .interpreted
            .pairs
            .partner(self.interpreted.index)
            .map(|index| self.interpreted.statements[index].kind);
        let Some(StmtKind::Block(Block::For(header))) = opener else { return };
        self.with_deferred_errors(&|checker| {
            if !open.is_tracked {
                named.into_iter().for_each(|named| drop(checker.check_place(named, Access::Write)));
                if let Some(flag) = open.is_open {
                    let zero = integer_constant(0);
                    let flag = load(variable_place(flag, zero.ty));
                    let is_closed = checker.exprs.compare(Comparison::Equal, flag, zero);
                    checker.raise_if(is_closed, &BasicError::NEXT_WITHOUT_FOR);
                }
                return checker.hir.emit(Op::Next(open.id));
            }
            let counter = checker.check_target(named.unwrap_or(&header.counter));
            match counter.filter(|it| matches!(it.ty, Type::Num(NumType::I16 | NumType::F32))) {
                Some(counter) => {
                    checker.hir.emit_eval(checker.exprs.find_tracked_loop(
                        loop_key(open.id, counter.ty),
                        &BasicError::NEXT_WITHOUT_FOR,
                    ));
                    checker.emit_tracked_next(counter, open.top);
                }
                None => checker.raise(&BasicError::NEXT_WITHOUT_FOR),
            }
        });
        self.hir.emit(Op::Label(open.exit));
    }

    pub fn check_interpreted_while(&mut self, condition: &'a ast::Expr<'a>) {
        let Some(wend) = self.interpreted.pairs.partner(self.interpreted.index) else {
            return self.with_deferred_errors(&|checker| {
                checker.report_unpaired(
                    DiagnosticCode::WhileWithoutWend,
                    "no WEND below is left for this",
                );
                checker.check_number(condition);
            });
        };
        let is_tracked = self.interpreted.cfg.has_side_entry(self.interpreted.index, wend);
        let open = self.new_loop(is_tracked);
        let is_inverted = self.is_tested_at_wend(self.interpreted.index);
        self.hir.emit_all((!is_inverted).then_some(Op::Label(open.top)));
        self.with_deferred_errors(&|checker| checker.emit_while_test(condition, open));
        self.hir.emit_all(is_inverted.then_some(Op::Label(open.top)));
        self.interpreted.add_open_loop(wend, open);
    }

    /// Leaves the loop unless `condition` holds.
    fn emit_while_test(&mut self, condition: &ast::Expr<'a>, open: OpenLoop) {
        let condition = self.check_number(condition);
        self.hir.emit(Op::Branch { condition, when: false, target: open.exit });
        if open.is_tracked {
            let unused = || integer_constant(0).into();
            self.emit_runtime_call(
                &interpreted::LOOP_OPEN,
                [loop_key(open.id, Type::Void), unused(), unused(), unused()],
            );
        }
    }

    /// Whether the WHILE at `index` has a copy of its test at its WEND. The interpreter evaluated
    /// the condition there, so RESUME NEXT after an error in it leaves the loop.
    fn is_tested_at_wend(&self, index: usize) -> bool {
        let opener = &self.interpreted.statements[index];
        let StmtKind::Block(Block::While(condition)) = opener.kind else { return false };
        self.may_resume_next()
            && opener
                .parse_error
                .map_or(may_fail(condition), |parse_error| !parse_error.is_trailing)
    }

    /// Repeats the test of the WHILE at `index`, whose line number its errors have.
    fn emit_while_test_at_wend(&mut self, index: usize, open: OpenLoop) {
        let opener = &self.interpreted.statements[index];
        let StmtKind::Block(Block::While(condition)) = opener.kind else { return };
        if !open.is_tracked {
            self.attribute_error_to(index);
        }
        let wend = self.hir.current_statement();
        let was_paused = self.symbols.cross_references().set_paused(true);
        self.hir.begin_statement(opener);
        self.with_deferred_errors(&|checker| checker.emit_while_test(condition, open));
        wend.into_iter().for_each(|wend| self.hir.begin_statement(wend));
        self.symbols.cross_references().set_paused(was_paused);
    }

    pub fn check_interpreted_wend(&mut self) {
        let Some(open) = self.interpreted.take_open_loop() else {
            return self.with_deferred_errors(&|it| {
                it.report_unpaired(
                    DiagnosticCode::WendWithoutWhile,
                    "no WHILE above is left for this",
                )
            });
        };
        self.with_deferred_errors(&|checker| {
            if open.is_tracked {
                checker.hir.emit_eval(checker.exprs.find_tracked_loop(
                    loop_key(open.id, Type::Void),
                    &BasicError::WEND_WITHOUT_WHILE,
                ));
                checker.emit_runtime_call(&interpreted::LOOP_CLOSE, []);
            }
        });
        let opener = self.interpreted.pairs.partner(self.interpreted.index);
        if let Some(index) = opener.filter(|&index| self.is_tested_at_wend(index)) {
            self.emit_while_test_at_wend(index, open);
        }
        self.hir.emit(Op::Goto(open.top));
        self.hir.emit(Op::Label(open.exit));
    }

    /// Brackets a GOSUB with markers, so that its subroutine cannot see the caller's tracked loops.
    pub fn with_loop_stack_marker(&mut self, gosub: impl FnOnce(&mut Self)) {
        if self.interpreted.loops.tracked == 0 && !self.interpreted.loops.dynamic.is_irregular() {
            return gosub(self);
        }
        let site = integer_constant(self.hir.new_label().as_u32().into());
        self.emit_runtime_call(&interpreted::LOOP_CALL, [site.clone().into()]);
        gosub(self);
        self.emit_runtime_call(&interpreted::LOOP_RETURN, [site.into()]);
    }
}

impl<'a> InterpretedState<'a> {
    fn add_open_loop(&mut self, terminator: usize, open: OpenLoop) {
        self.loops.tracked += usize::from(open.is_tracked);
        self.loops.open.insert(terminator, open);
    }

    /// Removes the loop that the current statement terminates.
    fn take_open_loop(&mut self) -> Option<OpenLoop> {
        let open = self.loops.open.remove(&self.index)?;
        self.loops.tracked -= usize::from(open.is_tracked);
        Some(open)
    }

    fn next_operand(&self, next: usize) -> Option<&'a ast::Expr<'a>> {
        let StmtKind::Block(Block::Next(named)) = self.statements[next].kind else {
            return None;
        };
        named
    }
}
