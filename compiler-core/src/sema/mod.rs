//! Semantic analysis: flat statement lists in, a typed [`Program`] and diagnostics out.
//!
//! There are two passes over each module, both linear in its length. The first
//! ([`resolve::collect_declarations`]) defines what may be used before its definition. The second
//! checks module-level code and then each procedure, in QuickBASIC's order, and emits HIR as it
//! goes. An erroneous expression has type `Invalid`, which suppresses further errors about it.
//!
//! [`Checker`] only walks the syntax. All state belongs to parts with private fields, such as
//! [`SymbolTable`], [`HirBuilder`] and [`DiagnosticSink`], none of which knows the checker.

mod checkpoint;
mod diagnostic_sink;
mod expr;
mod hir_builder;
mod interpreted;
mod lints;
mod qb64;
mod records;
mod resolve;
pub mod session;
mod stmt;
#[cfg(test)]
mod tests;
mod types;

use qbide_abi::manifest::{ChainEntryPoint, CodePage, Strings};

use self::diagnostic_sink::DiagnosticSink;
use self::expr::builder::ExprBuilder;
use self::expr::def_fn_inlining::OneLineFunctions;
use self::expr::literal_encoder::LiteralEncoder;
use self::hir_builder::HirBuilder;
use self::interpreted::InterpretedState;
use self::interpreted::deferred_errors::DeferredErrors;
use self::lints::UnreachableCodeLint;
use self::resolve::array_table::ArrayTable;
use self::resolve::collect_declarations::ModuleContents;
use self::resolve::common_blocks::CommonBlocks;
use self::resolve::directives::ProgramOptions;
use self::resolve::symbol_table::{ModuleScope, SymbolTable};
use self::session::RetainedScopes;
use self::stmt::Body;
use self::stmt::block_stack::BlockStack;
use self::stmt::senders::Senders;
use crate::diagnostic::Diagnostic;
use crate::dialect::{Dialect, DialectConfig};
use crate::hir::{LabelId, Op, Program};
use crate::source::{Encoding, Sources, Span};
use crate::symbols::Symbols;
use crate::syntax::ast::Stmt;
use crate::syntax::dialect_detection;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub config: &'static DialectConfig,
    /// The encoding of string values. With `None` it is inferred from the sources.
    pub encoding: Option<Encoding>,
    /// Whether to fill in [`Analysis::symbols`].
    pub collects_symbols: bool,
    /// Whether a [`Session`](session::Session) will follow.
    pub retains_scopes: bool,
    pub entrance: Option<ChainEntryPoint>,
}

#[derive(Clone, Debug)]
pub struct Analysis {
    pub sources: Sources,
    pub dialect: Dialect,
    /// The encoding of string values.
    pub encoding: Encoding,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Present unless there is an error that an interpreted dialect cannot defer to run time.
    pub program: Option<Program>,
    pub symbols: Symbols,
    /// The files that CHAIN and RUN name by a string literal.
    pub chained_files: Vec<String>,
}

/// A checked program, which becomes an [`Analysis`] or a session.
pub(crate) struct Checked<'a>(Checker<'a>);

/// Checks `modules`, of which the first is the main one.
pub(crate) fn check<'a>(
    sources: Sources,
    modules: &'a [Vec<Stmt<'a>>],
    options: Options,
    load_diagnostics: &[Diagnostic],
) -> Checked<'a> {
    let check = |sources, encoding| {
        let mut checker = Checker::new(sources, modules.len(), options, encoding);
        checker.diagnostics = DiagnosticSink::new(load_diagnostics);
        checker.check_program(modules);
        checker
    };
    let stored = sources.iter().map(|(_, file)| file.encoding).find(|&it| it != Encoding::Utf8);
    let fixed =
        options.encoding.or(options.config.always_utf8.then_some(Encoding::Utf8)).or(stored);
    let mut checker = check(sources, fixed.unwrap_or_default());
    if fixed.is_none() && checker.literals.needs_code_page() {
        let code_page = Encoding::Dos(CodePage::default());
        // ASCII literals are the same in every encoding, and need no second pass.
        match checker.literals.has_non_ascii() {
            true => checker = check(checker.sources, code_page),
            false => checker.literals.set_encoding(code_page),
        }
    }
    let translate_pipes = stored.is_none() && checker.literals.has_non_ascii();
    let (strings, code_page) = match checker.literals.encoding() {
        Encoding::Utf8 => (Strings::Utf8, CodePage::default()),
        Encoding::Dos(code_page) => (Strings::CodePage { translate_pipes }, code_page),
    };
    checker.hir.set_string_encoding(strings, code_page);
    Checked(checker)
}

impl Checked<'_> {
    pub fn can_run(&self) -> bool {
        !self.0.diagnostics.has_fatal_errors()
    }

    pub fn into_analysis(self) -> Analysis {
        let can_run = self.can_run();
        let Checker { sources, config, symbols, hir, diagnostics, literals, .. } = self.0;
        let (program, chained) = hir.finish();
        let mut diagnostics = diagnostics.into_sorted();
        dialect_detection::suggest_dialects(&mut diagnostics, &sources, config.dialect);
        Analysis {
            sources,
            dialect: config.dialect,
            encoding: literals.encoding(),
            diagnostics,
            program: can_run.then_some(program),
            symbols: symbols.into_editor_symbols(),
            chained_files: chained,
        }
    }
}

/// The kind of code that is being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Program,
    /// Statements added by a session.
    Immediate,
    Watch,
}

struct Checker<'a> {
    sources: Sources,
    /// The sources from this index on are included files.
    module_count: usize,
    config: &'static DialectConfig,
    /// How an interpreted CHAIN enters the program, if one does.
    entrance: Option<ChainEntryPoint>,
    phase: Phase,
    /// The program has a TRON, so every line number emits a trace call.
    has_tron: bool,
    options: ProgramOptions,

    symbols: SymbolTable<'a>,
    hir: HirBuilder<'a>,
    diagnostics: DiagnosticSink,
    exprs: ExprBuilder,
    literals: LiteralEncoder,
    arrays: ArrayTable,
    blocks: BlockStack<'a>,
    commons: CommonBlocks<'a>,
    senders: Senders,
    one_line_functions: OneLineFunctions<'a>,
    interpreted: InterpretedState<'a>,
    deferred_errors: DeferredErrors,
    unreachable_code: UnreachableCodeLint,
    retained: Option<RetainedScopes<'a>>,
}

impl<'a> Checker<'a> {
    fn new(sources: Sources, module_count: usize, options: Options, encoding: Encoding) -> Self {
        let config = options.config;
        Self {
            hir: HirBuilder::new(&sources, config.dialect),
            sources,
            module_count,
            config,
            entrance: options.entrance.filter(|_| config.is_interpreted()),
            phase: Phase::Program,
            has_tron: false,
            options: ProgramOptions::default(),
            symbols: SymbolTable::new(config, options.collects_symbols),
            diagnostics: DiagnosticSink::default(),
            exprs: ExprBuilder::new(config),
            literals: LiteralEncoder::new(encoding),
            arrays: ArrayTable::default(),
            blocks: BlockStack::default(),
            commons: CommonBlocks::default(),
            senders: Senders::default(),
            one_line_functions: OneLineFunctions::default(),
            interpreted: InterpretedState::default(),
            deferred_errors: DeferredErrors::default(),
            unreachable_code: UnreachableCodeLint::default(),
            retained: options.retains_scopes.then(RetainedScopes::default),
        }
    }

    fn check_program(&mut self, modules: &'a [Vec<Stmt<'a>>]) {
        let collected: Vec<_> =
            modules.iter().map(|module| self.collect_module_declarations(module)).collect();
        // All module-level code forms one body, so each module's part ends with a jump to the end.
        let end = (modules.len() > 1).then(|| self.hir.new_label());
        for (scope, items) in collected {
            self.symbols.replace_module(scope);
            self.check_module(&items, end);
        }
        self.replace_body(Body::default());
        self.hir.emit_all(end.map(Op::Label));
        self.end_module_code();
        self.emit_chain_prologue();
        self.arrays.finalize_implicit(&mut self.hir, &mut self.diagnostics);
        self.hir.deduplicate_chained_files();
        lints::lint_variables(&self.symbols, self.config, self.module_count, &mut self.diagnostics);
    }

    fn check_module(&mut self, items: &ModuleContents<'a>, end: Option<LabelId>) {
        self.import_functions();
        self.check_prototypes(&items.prototypes);
        self.replace_body(Body::default());
        self.check_body(&items.main);
        self.hir.emit_all(end.map(Op::Goto));
        self.end_module_code();
        self.retain_body();
        for definition in &items.definitions {
            self.check_procedure(definition);
            self.retain_body();
        }
        if let Some(retained) = &mut self.retained {
            retained.add_module(self.symbols.replace_module(ModuleScope::default()));
        }
    }

    fn end_module_code(&mut self) {
        let statements = self.end_body();
        self.hir.append_to_main(statements);
    }

    /// Reports `diagnostic`. In an interpreted dialect an error becomes a run-time error.
    fn report(&mut self, diagnostic: Diagnostic) {
        if let Some(diagnostic) = self.defer_error(diagnostic) {
            self.diagnostics.add(diagnostic);
        }
    }
}

/// Whether `span` is in an included file, given the number of modules.
fn is_included(span: Span, module_count: usize) -> bool {
    span.file.as_u32() as usize >= module_count
}
