//! One-line DEF FNs in a program that traps errors.
//!
//! Such a function has no statement of its own, so its errors belong to the calling statement: ERL
//! gives the caller's line, and RESUME NEXT skips the rest of that statement. Each call is
//! therefore checked as a copy of the body. Beyond the limits below, a call stays a call.

use rustc_hash::FxHashMap;

use crate::hir::{Expr, Root};
use crate::sema::resolve::collect_declarations::Definition;
use crate::sema::resolve::symbol_table::{CallableId, Context, LocalScope};
use crate::sema::{Checker, Phase};
use crate::source::Span;
use crate::syntax::ast::{self, ProcKind, StmtKind};

const MAX_DEPTH: usize = 8;
/// The limit on the total length of the copied bodies' source text.
const MAX_INLINED_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct OneLineFunctions<'a> {
    /// The program has an ON ERROR statement.
    pub has_error_handler: bool,
    /// Each expression, with the default types at its DEF.
    bodies: FxHashMap<CallableId, (&'a ast::Expr<'a>, Context)>,
    depth: usize,
    inlined_bytes: usize,
}

impl<'a> OneLineFunctions<'a> {
    /// Records `definition` if it is a one-line DEF FN, which the parser expands to an assignment
    /// whose target is the name in the header.
    pub fn add(&mut self, definition: &Definition<'a>) {
        let Definition { header, segment, callable } = *definition;
        if let (ProcKind::DefFn, [_, statement, _]) = (header.kind, segment.statements)
            && let (StmtKind::Assign(target, body), None) = (statement.kind, statement.parse_error)
            && target.span == header.name.span
        {
            self.bodies.insert(callable, (body, segment.context));
        }
    }

    /// The body of `callable`, if one more copy of it is needed and within the limits.
    fn reserve_copy(&mut self, callable: CallableId) -> Option<(&'a ast::Expr<'a>, Context)> {
        let is_allowed = self.depth < MAX_DEPTH && self.inlined_bytes < MAX_INLINED_BYTES;
        let &(body, context) =
            self.bodies.get(&callable).filter(|_| self.has_error_handler && is_allowed)?;
        self.inlined_bytes += body.span.range().len();
        Some((body, context))
    }
}

impl<'a> Checker<'a> {
    pub fn check_function_call(
        &mut self,
        callable: CallableId,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        self.inline_one_line_function(callable, arguments)
            .unwrap_or_else(|| self.check_call(callable, arguments, span))
    }

    fn inline_one_line_function(
        &mut self,
        callable: CallableId,
        arguments: &[ast::Expr<'a>],
    ) -> Option<Expr> {
        if self.phase != Phase::Program {
            return None;
        }
        let (body, context) = self.one_line_functions.reserve_copy(callable)?;
        let formals = self.symbols[callable].formals.clone().filter(|formals| {
            formals.len() == arguments.len() && formals.iter().all(|it| it.by_value && !it.is_array)
        })?;
        let mut temporaries = Vec::with_capacity(formals.len());
        for (formal, argument) in formals.iter().zip(arguments) {
            let value = self.check_assigned_value(argument, formal.ty);
            let temporary = self.new_temporary(formal.ty);
            self.emit_assignment(temporary.clone(), value, argument.span);
            temporaries.push(temporary);
        }

        let outer_scope =
            self.symbols.replace_locals(LocalScope::for_procedure(callable, false, true));
        let outer_context = std::mem::replace(self.symbols.context_mut(), context);
        let parameters = self.symbols[callable].header.parameters.unwrap_or_default();
        for (parameter, temporary) in parameters.iter().zip(temporaries) {
            if let Root::Variable(variable) = temporary.root {
                self.symbols.bind_temporary(&parameter.declared, variable, temporary.ty);
            }
        }
        // The check of the definition reports the body's errors and records its references.
        let was_muted = self.diagnostics.set_muted(true);
        let was_paused = self.symbols.cross_references().set_paused(true);
        self.one_line_functions.depth += 1;
        let value = self.check_expr_as(body, self.symbols[callable].result);
        self.one_line_functions.depth -= 1;
        self.symbols.cross_references().set_paused(was_paused);
        self.diagnostics.set_muted(was_muted);
        *self.symbols.context_mut() = outer_context;
        self.symbols.replace_locals(outer_scope);
        Some(self.spill(value))
    }
}
