//! FOR, WHILE and DO.

use rustc_hash::FxHashMap;

use super::block_stack::{BlockKind, BlockState, OpenBlock};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Expr, LabelId, NumType, Op, Statement, Type};
use crate::sema::expr::fold::{as_integer, is_constant};
use crate::sema::resolve::scope::Access;
use crate::sema::types::{as_number, integer_constant, is_integer, load};
use crate::sema::{Checker, lints};
use crate::syntax::ast::{self, For, LoopTest, Scalar};

impl<'a> Checker<'a> {
    pub fn check_for(&mut self, header: &'a For<'a>) {
        lints::lint_loop_direction(header, &mut self.diagnostics);
        let (id, exit) = (self.hir.new_loop(), self.hir.new_label());
        self.open_block(BlockKind::For, exit, BlockState::For { id, counter: &header.counter });
        let counter = self.check_target(&header.counter);
        let ty = match counter.as_ref().map_or(Type::Invalid, |counter| counter.ty) {
            ty @ Type::Num(_) => ty,
            ty => {
                self.report_type_mismatch(
                    self.exprs.scalar_type(Scalar::Single),
                    ty,
                    header.counter.span,
                )
                .ty
            }
        };
        let exprs = [Some(header.start), Some(header.end), header.step];
        let values = exprs.map(|expr| match expr {
            Some(expr) if self.exprs.wraps() => self.check_number(&expr),
            Some(expr) => self.check_expr_as(&expr, ty),
            None => integer_constant(1),
        });
        if let (Some(counter), Type::Num(own_type)) = (counter, ty) {
            let ty =
                if self.exprs.wraps() { select_counting_type(own_type, &values) } else { own_type };
            let [start, end, step] =
                values.map(|it| Box::new(self.exprs.convert(it, Type::Num(ty))));
            self.hir.emit(Op::For { id, counter, start, end, step, exit });
        }
    }

    pub fn check_next(&mut self, named: Option<&ast::Expr<'a>>) {
        let counts = |checker: &Self, open: &OpenBlock<'a>, named| match open.state {
            BlockState::For { counter, .. } => checker.symbols.is_same_variable(counter, named),
            _ => false,
        };
        if let Some(named) = named {
            self.check_place(named, Access::Write);
            let open = self.blocks.as_slice().iter();
            let mut loops =
                open.enumerate().rev().take_while(|(_, it)| it.kind != BlockKind::OneLineIf);
            if let Some((depth, _)) = loops.find(|(_, open)| counts(self, open, named)) {
                self.blocks.abandon_above(depth + 1, Some(self.span()), &mut self.diagnostics);
            } else if self.blocks.consume_abandoned(BlockKind::For) {
                return;
            }
        }
        let Some(open) = self.close_block(BlockKind::For) else { return };
        let BlockState::For { id, counter } = open.state else { return };
        if let Some(named) = named.filter(|named| !open.has_error && !counts(self, &open, named)) {
            let error = Diagnostic::error(DiagnosticCode::NextWithoutFor, named.span);
            let error = error.detail("no open loop counts this variable");
            self.report(error.label(counter.span, "the innermost loop counts this one"));
        }
        self.hir.emit_all([Op::Next(id), Op::Label(open.end)]);
    }

    pub fn open_loop(&mut self, kind: BlockKind, test: Option<LoopTest<'a>>) {
        let (top, end) = (self.hir.new_label(), self.hir.new_label());
        self.hir.emit(Op::Label(top));
        if let Some(test) = test {
            self.check_condition(test.condition, test.until, end);
        }
        self.open_block(kind, end, BlockState::Loop { top, is_tested: test.is_some() });
    }

    pub fn close_loop(&mut self, kind: BlockKind, test: Option<LoopTest<'a>>) {
        let Some(OpenBlock { end, span, state: BlockState::Loop { top, is_tested }, .. }) =
            self.close_block(kind)
        else {
            self.check_muted(test.map(|test| *test.condition).as_slice());
            return;
        };
        match test {
            Some(test) if is_tested => {
                let error = Diagnostic::error(DiagnosticCode::SyntaxError, test.condition.span);
                let error = error.detail("a loop has its test at the top or at the bottom");
                self.report(
                    error.label(span, "this loop has one here").hint("use EXIT DO for one"),
                );
            }
            Some(test) => self.check_condition(test.condition, !test.until, top),
            None => self.hir.emit(Op::Goto(top)),
        }
        self.hir.emit(Op::Label(end));
    }

    /// A jump into a FOR loop sees the end and step that its FOR last stored, or 0 if it never ran.
    /// Such a loop's constant limits therefore move to variables.
    pub fn spill_entered_loop_limits(&mut self) {
        if !self.blocks.has_nested_label() {
            return;
        }
        let mut statements = std::mem::take(self.hir.statements_mut());
        for index in find_entered_loops(&statements) {
            for mut op in std::mem::take(&mut statements[index].ops) {
                if let Op::For { end, step, .. } = &mut op {
                    for limit in [end, step].into_iter().filter(|limit| is_constant(limit)) {
                        let place = self.new_temporary(limit.ty);
                        let value = std::mem::replace(&mut **limit, load(place.clone()));
                        statements[index].ops.push(Op::Assign { place, value });
                    }
                }
                statements[index].ops.push(op);
            }
        }
        *self.hir.statements_mut() = statements;
    }
}

/// QB64 counts in a type that is wider than the `counter`'s, so that a loop up to the largest value
/// ends. The counter's own type is faster, and is kept where the start, end and step in `values`
/// make it equivalent.
fn select_counting_type(counter: NumType, values: &[Expr; 3]) -> NumType {
    let fits = |value: &Expr| match (as_integer(value), as_number(value.ty)) {
        (Some(number), _) => counter.wrap(number) == number,
        (None, ty) => ty.is_some_and(|ty| ty.is_integer() && counter.contains(ty)),
    };
    let [start, end, step] = values;
    match counter {
        // A SINGLE counts exactly from one integer to the next.
        NumType::F32 => {
            let is_exact = is_integer(start.ty)
                && is_integer(step.ty)
                && (is_integer(end.ty) || end.ty == Type::Num(counter));
            if is_exact { counter } else { NumType::F64 }
        }
        _ if !counter.is_integer() => NumType::F64,
        _ if counter.bit_count() < 64 && values.iter().all(fits) => counter,
        _ if counter.bit_count() <= 16 => NumType::I32,
        _ => NumType::I64,
    }
}

/// The statement indices of the FORs whose loops have a side entry. Linear in `statements`.
fn find_entered_loops(statements: &[Statement]) -> Vec<usize> {
    let ops = || {
        statements
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.ops.iter().map(move |op| (index, op)))
    };
    let union = |a: (usize, usize), b: (usize, usize)| (a.0.min(b.0), a.1.max(b.1));
    // For each label, and then for each open loop, the index range of the jumps into it.
    let mut sources: FxHashMap<LabelId, (usize, usize)> = FxHashMap::default();
    for (index, op) in ops() {
        let mut note = |label: &LabelId| {
            sources.entry(*label).and_modify(|(_, last)| *last = index).or_insert((index, index));
        };
        match op {
            Op::Goto(label) | Op::Gosub(label) => note(label),
            Op::On { targets, .. } => targets.iter().flatten().for_each(note),
            _ => {}
        }
    }
    let (mut open, mut entered) = (Vec::new(), Vec::new());
    for (index, op) in ops() {
        let jump_range = match op {
            Op::For { .. } => {
                open.push((index, (index, index)));
                None
            }
            Op::Next(_) => open.pop().map(|(start, jump_range @ (first, last))| {
                entered.extend((first < start || last > index).then_some(start));
                jump_range
            }),
            Op::Label(label) => sources.get(label).copied(),
            _ => None,
        };
        if let (Some(jump_range), Some((_, outer))) = (jump_range, open.last_mut()) {
            *outer = union(*outer, jump_range);
        }
    }
    entered
}
