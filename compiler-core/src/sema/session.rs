//! Incremental checking of more code against a checked program: an immediate statement, a watch
//! expression or a notebook cell.
//!
//! The checker's state is retained, so the cost is proportional to the new code only. Its
//! declarations are appended to the program with static storage, and are visible to later input.
//! Input with an error is rolled back completely.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::diagnostic_sink::DiagnosticSink;
use super::resolve::scope::{Access, EntityId, EntityKind};
use super::resolve::symbol_table::{Context, ModuleScope};
use super::stmt::Body;
use super::{Checked, Checker, Phase};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::dialect::Dialect;
use crate::hir::{ArrayId, Expr, ExprKind, Op, Place, ProcId, Program, Statement, Type, VarId};
use crate::load::Loader;
use crate::source::{Encoding, FileId, Includes, SourceFile, Sources};
use crate::syntax::ast::{self, Name, Stmt};
use crate::syntax::parse_expression;

/// The file name of session input in messages.
const IMMEDIATE_FILE_NAME: &str = "Immediate";
/// The value of ERL for an error in an interpreter's direct mode.
const DIRECT_MODE_LINE: u32 = 65535;

/// The scope at the end of a body.
struct RetainedBody<'a> {
    module_index: usize,
    body: Body<'a>,
    context: Context,
}

/// The scopes that a session needs and a build discards.
#[derive(Default)]
pub(super) struct RetainedScopes<'a> {
    modules: Vec<ModuleScope<'a>>,
    bodies: FxHashMap<Option<ProcId>, RetainedBody<'a>>,
}

impl<'a> RetainedScopes<'a> {
    /// Adds a module after all of its bodies.
    pub fn add_module(&mut self, module: ModuleScope<'a>) {
        self.modules.push(module);
    }

    pub fn main_module(&self) -> Option<&ModuleScope<'a>> {
        self.modules.first()
    }

    fn add_body(&mut self, mut body: Body<'a>, context: Context) {
        body.locals.freeze_frame();
        let module_index = self.modules.len();
        let entry = self.bodies.entry(body.builder.procedure());
        entry.or_insert(RetainedBody { module_index, body, context });
    }

    /// Exchanges the retained scopes of `procedure` with the checker's current ones.
    fn swap(&mut self, procedure: Option<ProcId>, checker: &mut Checker<'a>) {
        let retained = self.bodies.get_mut(&procedure).expect("module-level code is retained");
        let module = &mut self.modules[retained.module_index];
        *module = checker.symbols.replace_module(std::mem::take(module));
        retained.body = checker.replace_body(std::mem::take(&mut retained.body));
        std::mem::swap(checker.symbols.context_mut(), &mut retained.context);
    }
}

#[derive(Clone, Debug)]
pub enum Watched {
    /// A number or a string.
    Value(Expr),
    Record(Place),
    Array(ArrayId),
}

/// A variable or an array that is visible in a scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VisibleVariable {
    /// Its spelling in a watch in that scope, without an array's parentheses.
    pub name: String,
    pub storage: VariableRef,
    /// It is a module variable, and the scope is a procedure.
    pub is_outer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableRef {
    Variable(VarId),
    Array(ArrayId),
}

/// A checked program that accepts more code. Initially its HIR is identical to that of `analyze`,
/// since AOT code refers to operations by index. A `scope` is a procedure, or `None` for the main
/// module's own code.
pub struct Session<'a> {
    checker: Checker<'a>,
    retained: RetainedScopes<'a>,
    arena: &'a Bump,
    includes: &'a dyn Includes,
    diagnostics: Vec<Diagnostic>,
    /// A cache of parsed watches, which are checked again at every step.
    watches: FxHashMap<&'a str, ast::Expr<'a>>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        Checked(mut checker): Checked<'a>,
        arena: &'a Bump,
        includes: &'a dyn Includes,
    ) -> Self {
        let retained = checker.retained.take().unwrap_or_default();
        let diagnostics = std::mem::take(&mut checker.diagnostics).into_sorted();
        checker.hir.add_session_file(IMMEDIATE_FILE_NAME);
        Self { checker, retained, arena, includes, diagnostics, watches: FxHashMap::default() }
    }

    /// The last of its `files` represents all session input.
    pub fn program(&self) -> &Program {
        self.checker.hir.program()
    }

    /// The program's files, followed by each session input.
    pub fn sources(&self) -> &Sources {
        &self.checker.sources
    }

    /// The diagnostics of the original program.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn dialect(&self) -> Dialect {
        self.checker.config.dialect
    }

    /// The encoding of string values.
    pub fn encoding(&self) -> Encoding {
        self.checker.literals.encoding()
    }

    /// The spelling of `ty` after AS.
    pub fn format_type(&self, ty: Type) -> String {
        self.checker.symbols.format_type(ty)
    }

    /// The files that CHAIN and RUN name by a string literal.
    pub fn chained_files(&self) -> &[String] {
        self.checker.hir.chained_files()
    }

    /// Checks any number of lines. Their labels shadow the program's, and their procedures and DATA
    /// are appended to it.
    pub fn check_statements(
        &mut self,
        scope: Option<ProcId>,
        text: &str,
    ) -> Result<Vec<Statement>, Vec<Diagnostic>> {
        let statements = self.parse(text)?;
        self.check_in_scope(scope, Phase::Immediate, |checker| checker.check_immediate(statements))
    }

    /// Checks a watch or a condition, which declares nothing.
    pub fn check_watch(
        &mut self,
        scope: Option<ProcId>,
        text: &str,
    ) -> Result<Watched, Vec<Diagnostic>> {
        let watch = self.watches.get(text).copied().map_or_else(|| self.parse_watch(text), Ok)?;
        self.check_in_scope(scope, Phase::Watch, |checker| checker.check_watch(&watch))
    }

    /// The visible variables: locals first, then in declaration order.
    pub fn list_variables(&mut self, scope: Option<ProcId>) -> Vec<VisibleVariable> {
        self.check_in_scope(scope, Phase::Watch, |checker| checker.visible_variables())
            .unwrap_or_default()
    }

    fn add_source(&mut self, text: &str) -> FileId {
        self.checker.sources.add(SourceFile::from_text(IMMEDIATE_FILE_NAME, text, Encoding::Utf8))
    }

    fn parse_watch(&mut self, text: &str) -> Result<ast::Expr<'a>, Vec<Diagnostic>> {
        let file = self.add_source(text);
        let text = self.arena.alloc_str(self.checker.sources[file].text());
        match parse_expression(file, text, self.arena, self.dialect()) {
            (_, Some(parse_error)) => Err(vec![parse_error.to_diagnostic()]),
            (watch, None) => Ok(*self.watches.entry(text).or_insert(watch)),
        }
    }

    fn parse(&mut self, text: &str) -> Result<&'a [Stmt<'a>], Vec<Diagnostic>> {
        let (file, mut errors) = (self.add_source(text), Vec::new());
        let sources = &mut self.checker.sources;
        let statements = Loader::new(self.arena, sources, self.includes, &mut errors)
            .module(file, self.checker.config.dialect);
        if errors.is_empty() { Ok(self.arena.alloc_slice_copy(&statements)) } else { Err(errors) }
    }

    fn check_in_scope<T>(
        &mut self,
        scope: Option<ProcId>,
        phase: Phase,
        check: impl FnOnce(&mut Checker<'a>) -> T,
    ) -> Result<T, Vec<Diagnostic>> {
        let scope = scope.filter(|_| self.retained.bodies.contains_key(&scope));
        self.retained.swap(scope, &mut self.checker);
        let checker = &mut self.checker;
        (checker.phase, checker.diagnostics) = (phase, DiagnosticSink::default());
        let checkpoint = checker.checkpoint();
        let checked = check(checker);
        let mut errors = std::mem::take(&mut checker.diagnostics).into_sorted();
        errors.retain(Diagnostic::is_error);
        if phase == Phase::Watch || !errors.is_empty() {
            checker.roll_back(checkpoint);
        }
        self.retained.swap(scope, &mut self.checker);
        if errors.is_empty() { Ok(checked) } else { Err(errors) }
    }
}

impl<'a> Checker<'a> {
    /// Saves the scope of the finished body, if a session will follow.
    pub fn retain_body(&mut self) {
        if let Some(mut retained) = self.retained.take() {
            retained.add_body(self.replace_body(Body::default()), *self.symbols.context());
            self.retained = Some(retained);
        }
    }

    fn check_immediate(&mut self, statements: &'a [Stmt<'a>]) -> Vec<Statement> {
        self.hir.reopen_body();
        let line_number = if self.config.is_interpreted() { DIRECT_MODE_LINE } else { 0 };
        self.symbols.context_mut().line_number = line_number;
        self.symbols.reset_session_labels();
        let items = self.collect_declarations(statements);
        let context = *self.symbols.context();
        self.check_prototypes(&items.prototypes);
        self.check_body(&items.main);
        let statements = self.end_body();

        let body = self.replace_body(Body::default());
        self.phase = Phase::Program;
        items.definitions.iter().for_each(|definition| self.check_procedure(definition));
        self.replace_body(Body::default());
        self.arrays.finalize_implicit(&mut self.hir, &mut self.diagnostics);
        self.emit_senders();
        self.symbols.reset_session_labels();
        self.replace_body(body);
        *self.symbols.context_mut() = context;
        statements
    }

    fn check_watch(&mut self, expr: &ast::Expr<'a>) -> Watched {
        if let Some(name) =
            self.symbols.as_array_name(expr).or_else(|| self.symbols.as_bare_array_name(expr))
            && let Some(array) = self.resolve_array(name, Access::Read)
        {
            return Watched::Array(array);
        }
        self.hir.reopen_body();
        let value = self.check_expr(expr);
        let needs_setup = self.hir.split_off_ops(0).iter().any(|op| !matches!(op, Op::Dim { .. }));
        if needs_setup && !self.diagnostics.has_errors() {
            let error = Diagnostic::error(DiagnosticCode::ExpressionTooComplex, expr.span);
            self.report(error.detail("this cannot be watched"));
        }
        match value {
            Expr { kind: ExprKind::Load(place), ty: Type::Record(_) } => Watched::Record(place),
            value => Watched::Value(value),
        }
    }

    /// A watch cannot declare variables, so an unknown `name` is an error.
    pub fn reject_in_watch(&self, name: &Name) -> Option<Diagnostic> {
        (self.phase == Phase::Watch).then(|| {
            let error = Diagnostic::error(DiagnosticCode::VariableNotDefined, name.span);
            error.detail(format!("no `{name}` is in sight here"))
        })
    }

    fn visible_variables(&self) -> Vec<VisibleVariable> {
        let in_procedure = self.symbols.in_procedure();
        let entities = self.symbols.entities_in_scope();
        let result = self.hir.result_variable().map(|result| VisibleVariable {
            name: self.hir.program().variables[result].name.clone(),
            storage: VariableRef::Variable(result),
            is_outer: false,
        });
        let named =
            entities.into_iter().filter_map(|entity| self.describe_variable(entity, in_procedure));
        let mut names: Vec<_> = result.into_iter().chain(named).collect();
        names.sort_by_key(|named| named.is_outer);
        names
    }

    /// `None` if the variable is shadowed under every spelling of its name.
    fn describe_variable(&self, id: EntityId, in_procedure: bool) -> Option<VisibleVariable> {
        let entity = &self.symbols[id];
        let (storage, owner) = match entity.kind {
            EntityKind::Variable(id) => {
                (VariableRef::Variable(id), self.hir.program().variables[id].owner)
            }
            EntityKind::Array(id) => (VariableRef::Array(id), self.hir.array(id).owner),
            EntityKind::Constant(_) | EntityKind::Function(_) => return None,
        };
        let spellings =
            [entity.name, Name { suffix: self.exprs.scalar_of(entity.ty), ..entity.name }];
        let is_array = matches!(storage, VariableRef::Array(_));
        let name =
            spellings.into_iter().find(|name| self.symbols.find(name, is_array) == Some(id))?;
        Some(VisibleVariable {
            name: name.to_string(),
            storage,
            is_outer: in_procedure && owner.is_none(),
        })
    }
}
