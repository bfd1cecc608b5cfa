//! Event traps that call a SUB, and `_DELAY` and `_LIMIT`, during which traps run.

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::machine;
use qbide_abi::functions::qb64::timers;

use crate::builtins::EventKind;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, Expr, ExprKind, LabelId, Op, Statement, Type};
use crate::sema::resolve::symbol_table::Formal;
use crate::sema::{Checker, Phase};
use crate::syntax::ast::{self, Actual, ActualValue, Name, ProcKind};

impl<'a> Checker<'a> {
    /// A loop, at whose back edge events are polled. `compute_deadline` is passed the `argument`.
    pub(super) fn check_wait(
        &mut self,
        compute_deadline: &'static RuntimeFunction,
        argument: &ast::Expr<'a>,
    ) {
        let argument = self.check_number(argument);
        let deadline = self.exprs.runtime_call(compute_deadline, [argument.into()]);
        let (deadline, top) = (self.spill(deadline), self.hir.new_label());
        let condition = self.exprs.runtime_call(&timers::WAIT_FOR_EVENT, [deadline.into()]);
        self.hir.emit_all([Op::Label(top), Op::Branch { condition, when: true, target: top }]);
    }

    /// The trap's handler is a routine of module code that makes the call.
    pub(super) fn check_event_call(&mut self, kind: EventKind, actuals: &[Actual<'a>]) {
        let find_value = |name| actuals.iter().find(|it| it.slot.is_named(name)).map(|it| it.value);
        let Some(ActualValue::Label(name)) = find_value("sub") else { return };
        let function = match kind {
            EventKind::Timer => &timers::SET_TIMER_HANDLER,
            EventKind::Key => &machine::ON_KEY,
            EventKind::Button => &timers::SET_BUTTON_HANDLER,
        };
        let handler = self.hir.new_label();
        let mut check_argument = |name| match find_value(name) {
            Some(ActualValue::Expr(expr)) => self.check_number(&expr).into(),
            _ if name == "label" => Argument::Label(handler),
            _ => Argument::Omitted,
        };
        let arguments: Vec<_> =
            function.parameters.iter().map(|parameter| check_argument(parameter.name)).collect();
        let passed = Some(check_argument("argument")).filter(|it| !matches!(it, Argument::Omitted));
        let Some(call) = self.check_handler_call(&name, passed.is_some()) else { return };
        // The argument is evaluated first, since it could set another trap.
        let passed =
            passed.and_then(|it| it.expressions().first().map(|it| self.spill(it.clone())));
        self.emit_runtime_call(function, arguments);
        if let Some(value) = passed {
            self.emit_runtime_call(&timers::SET_TRAP_ARGUMENT, [value.into()]);
        }
        self.emit_handler(handler, call);
    }

    fn check_handler_call(&mut self, name: &Name<'a>, has_argument: bool) -> Option<Expr> {
        let found = self.symbols.find_definition(name.word).map(|id| &self.symbols[id]);
        let Some(sub) = found.filter(|callable| callable.header.kind == ProcKind::Sub) else {
            let error = Diagnostic::error(DiagnosticCode::SubprogramNotDefined, name.span);
            let error = error.detail(format!("there is no SUB `{name}`"));
            self.report(error.hint("before a label, write GOSUB"));
            return None;
        };
        let (header, procedure, symbol) = (sub.header, sub.procedure?, sub.symbol);
        let formals = sub.formals.clone()?;
        self.symbols.add_reference(symbol, name.span);
        if self.phase != Phase::Program {
            self.report(Diagnostic::error(DiagnosticCode::IllegalInDirectMode, name.span));
            return None;
        }
        if !self.check_argument_count(header, formals.len(), has_argument.into(), name.span) {
            return None;
        }
        let arguments = match formals[..] {
            [] => Vec::new(),
            [Formal { ty: ty @ Type::Num(_), is_array: false, .. }] => {
                let passed = self.exprs.runtime_call(&timers::TRAP_ARGUMENT, []);
                vec![self.exprs.convert(passed, ty).into()]
            }
            _ => {
                let error = Diagnostic::error(DiagnosticCode::ParameterTypeMismatch, name.span);
                self.report(error.detail("an event trap passes a number"));
                return None;
            }
        };
        Some(Expr { kind: ExprKind::Call(procedure, arguments), ty: Type::Void })
    }

    /// Adds the routine at `handler` after the current statement, or in a procedure after the
    /// module's code, with a jump over it.
    fn emit_handler(&mut self, handler: LabelId, call: Expr) {
        let end = self.hir.new_label();
        let routine = [vec![Op::Label(handler), Op::Eval(call)], vec![Op::Return(None)]];
        if !self.symbols.in_procedure() {
            self.hir.emit(Op::Goto(end));
            self.end_statement(Some(end));
            for ops in routine {
                self.hir.emit_all(ops);
                self.end_statement(None);
            }
            return self.hir.emit(Op::Label(end));
        }
        let location = self.hir.program().main.last().map_or(self.location(), |it| it.location);
        let statements =
            [vec![Op::Goto(end)]].into_iter().chain(routine).chain([vec![Op::Label(end)]]);
        let statements = statements.map(|ops| Statement { location, ops, resume_next: None });
        self.hir.append_to_main(statements.collect());
    }
}
