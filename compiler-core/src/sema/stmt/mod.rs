//! Statement checking. Each statement is checked once, in source order, and appended to the current
//! body as operations. Structured control flow becomes labels and jumps.

mod arrays;
pub mod block_stack;
mod branches;
mod chain;
mod console;
mod jumps;
mod loops;
pub mod senders;
mod special;

use self::block_stack::{BlockKind, BlockState, OpenBlock};
use super::Checker;
use super::expr::contains_call;
use super::hir_builder::BodyBuilder;
use super::resolve::collect_declarations::Segment;
use super::resolve::scope::Access;
use super::resolve::symbol_table::LocalScope;
use super::types::is_string;
use crate::hir::{Expr, LabelId, Op, Place, SourceLocation, Statement, Type};
use crate::source::Span;
use crate::syntax::ast::{self, ModuleItem, Scalar, Stmt, StmtKind};

/// The per-body state of the symbol table and of the HIR builder.
#[derive(Default)]
pub struct Body<'a> {
    pub locals: LocalScope<'a>,
    pub builder: BodyBuilder<'a>,
}

impl<'a> Checker<'a> {
    /// Makes `body` current, with no open blocks, and returns the previous one.
    pub fn replace_body(&mut self, body: Body<'a>) -> Body<'a> {
        (self.blocks, self.unreachable_code) = Default::default();
        let locals = self.symbols.replace_locals(body.locals);
        Body { locals, builder: self.hir.replace_body(body.builder) }
    }

    pub fn check_body(&mut self, segments: &[Segment<'a>]) {
        self.hir
            .statements_mut()
            .reserve(segments.iter().map(|segment| segment.statements.len()).sum());
        for segment in segments {
            *self.symbols.context_mut() = segment.context;
            if self.config.is_interpreted() {
                return self.check_interpreted_body(segment.statements);
            }
            for statement in segment.statements {
                if self.diagnostics.is_aborted() {
                    return;
                }
                self.begin_statement(statement);
                self.check_statement(statement);
                self.end_statement(None);
            }
        }
        self.diagnostics.set_muted(false);
        self.close_all_blocks();
        self.spill_entered_loop_limits();
    }

    fn check_statement(&mut self, statement: &'a Stmt<'a>) {
        self.symbols.context_mut().apply(statement);
        self.blocks.require_case(statement, &mut self.diagnostics);
        self.unreachable_code.visit(statement, &mut self.diagnostics);
        self.dispatch_statement(statement);
    }

    pub fn dispatch_statement(&mut self, statement: &'a Stmt<'a>) {
        match statement.kind {
            StmtKind::Label(name) => self.emit_label(&name),
            StmtKind::Assign(target, value) => self.check_assignment(target, value),
            StmtKind::Call(call) => self.check_call_statement(call, statement),
            StmtKind::Builtin(call) => self.check_builtin_statement(call),
            StmtKind::Function(function) => self.check_def_fn(function),
            StmtKind::Chain(chain) => self.check_interpreted_chain(chain),
            StmtKind::Command(command) => self.check_command(command),
            StmtKind::Print(print) => self.check_print(print),
            StmtKind::Input(input) => self.check_input(input),
            StmtKind::Block(block) => self.check_block_statement(block),
            StmtKind::Jump(jump) => self.check_jump(jump),
            StmtKind::Declare(declaration) => self.check_declaration(declaration),
            // A debugger stops at the END of a procedure.
            StmtKind::ModuleItem(ModuleItem::EndProcedure(_)) if self.symbols.in_procedure() => {
                self.hir.emit(Op::Exit)
            }
            StmtKind::Const(constants) if self.symbols.in_procedure() => {
                self.check_constants(constants)
            }
            StmtKind::Const(_)
            | StmtKind::Setting(_)
            | StmtKind::Directive(_)
            | StmtKind::ModuleItem(_)
            | StmtKind::Broken => {}
        }
    }

    fn check_assignment(&mut self, target: &ast::Expr<'a>, source: &ast::Expr<'a>) {
        if self.check_array_assignment(target, source) {
            return;
        }
        let value = match target.kind {
            ast::ExprKind::Path(path) if self.config.is_interpreted() => {
                self.check_interpreted_assigned_value(source, path)
            }
            ast::ExprKind::Path(path) => {
                self.check_assigned_value(source, self.symbols.predict_type(path))
            }
            _ => self.check_expr(source),
        };
        let Some(place) = self.check_place(target, Access::Write) else { return };
        if contains_call(&value) {
            self.symbols.mark_used(target);
        }
        if let (Type::Num(_), true, ast::ExprKind::Path(path)) =
            (place.ty, is_string(value.ty), target.kind)
        {
            let error = self.type_mismatch_error(place.ty, value.ty, source.span);
            let error =
                error.label(target.span, format!("this is {}", self.symbols.format_type(place.ty)));
            let plain =
                path.name.suffix.is_none() && place.ty == self.exprs.scalar_type(Scalar::Single);
            let hint = format!("a string variable ends in $, as in {}$", path.name);
            return self.report(if plain { error.hint(hint) } else { error });
        }
        self.emit_assignment(place, value, source.span);
    }

    pub fn emit_assignment(&mut self, place: Place, value: Expr, span: Span) {
        let value = self.coerce(value, place.ty, span);
        self.hir.emit(Op::Assign { place, value });
    }

    pub fn begin_statement(&mut self, statement: &'a Stmt<'a>) {
        self.hir.begin_statement(statement);
        self.diagnostics.set_muted(statement.parse_error.is_some());
    }

    /// The span of the current statement.
    pub fn span(&self) -> Span {
        self.hir.span()
    }

    pub fn location(&self) -> SourceLocation {
        self.hir.location(self.symbols.context().line_number)
    }

    /// See [`HirBuilder::end_statement`].
    pub fn end_statement(&mut self, resume_next: Option<LabelId>) {
        self.hir.end_statement(self.symbols.context().line_number, resume_next);
    }

    pub fn end_body(&mut self) -> Vec<Statement> {
        self.hir.end_body(self.symbols.context().line_number)
    }

    pub fn open_block(&mut self, kind: BlockKind, end: LabelId, state: BlockState<'a>) {
        self.blocks.push(kind, end, state, self.span(), &mut self.diagnostics);
    }

    pub fn close_block(&mut self, kind: BlockKind) -> Option<OpenBlock<'a>> {
        self.blocks.pop(kind, self.span(), &mut self.diagnostics)
    }

    /// Reports the blocks that are still open at the end of the body.
    pub fn close_all_blocks(&mut self) {
        let end = self.symbols.in_procedure().then(|| self.span());
        self.blocks.abandon_above(0, end, &mut self.diagnostics);
    }
}
