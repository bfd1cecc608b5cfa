//! The interpreted dialects, in which declarations take effect when they are executed.
//!
//! A dataflow analysis over the statement-level control-flow graph finds, for each statement, the
//! DEFtypes, arrays and DEF FNs that may be in effect, and which loops are entered only through
//! their FOR. Where the answer is unique, the statement compiles as in QuickBASIC. Elsewhere hidden
//! variables and the runtime's loop stack decide at run time. An error becomes an operation that
//! raises it.

mod arguments;
mod arrays;
mod block_pairs;
mod cfg;
mod commands;
mod def_fn;
mod default_types;
pub mod deferred_errors;
mod dynamic_loops;
mod jumps;
mod loops;
mod raise;
mod reaching_declarations;
mod resumption;
mod stepwise;

use std::fmt::Display;

use qbide_abi::functions::interpreted;

use self::arrays::ArrayDeclarations;
use self::block_pairs::BlockPairs;
use self::cfg::Cfg;
use self::def_fn::Functions;
use self::default_types::DefaultTypes;
use self::loops::Loops;
use self::reaching_declarations::ReachingDeclarations;
use self::resumption::Resumption;
use self::stepwise::EvaluatedExpressions;
use super::resolve::scope::{ScopeLevel, significant_prefix};
use super::types::{integer_constant, load, variable_place};
use super::{Checker, Phase};
use crate::dialect::{LoopPairing, Platform};
use crate::hir::{Comparison, Expr, LabelId, Op, Place};
use crate::source::{Sources, Span};
use crate::syntax::ast::{Block, Declaration, DeclarationKind, Jump, Setting, Stmt, StmtKind};
use crate::syntax::leading_number;

/// The analyses of the body that is being checked. Its fields are private to this module tree.
#[derive(Default)]
pub struct InterpretedState<'a> {
    statements: &'a [Stmt<'a>],
    /// The index of the current statement.
    index: usize,
    pairs: BlockPairs,
    cfg: Cfg,
    /// For arrays, OPTION BASE and DEF FN. In a session every state is assumed possible.
    declarations: ReachingDeclarations,
    default_types: DefaultTypes,
    arrays: ArrayDeclarations<'a>,
    functions: Functions<'a>,
    loops: Loops,
    resumption: Resumption,
    /// Present while a statement is checked step by step.
    evaluated: Option<EvaluatedExpressions>,
    /// The index of the first COMMON that has a parse error.
    malformed_common: Option<usize>,
}

impl InterpretedState<'_> {
    pub fn truncate_arrays(&mut self, array_count: usize) {
        self.arrays.truncate(array_count);
    }

    /// Whether a colon stands between the statement at `index` and the one before it.
    fn follows_colon(&self, index: usize, sources: &Sources) -> bool {
        let [.., before, statement] = &self.statements[..=index] else { return false };
        let start = before.span.end.min(statement.span.start);
        sources.text(Span { start, end: statement.span.start, ..statement.span }).contains(':')
    }

    /// Whether the statement at `index` is a COMMON that CHAIN finds. It scanned as READ did for
    /// DATA, and missed one that directly follows THEN or ELSE.
    fn is_effective_common(&self, index: usize, sources: &Sources) -> bool {
        let is_branch = |before: &Stmt| {
            matches!(before.kind, StmtKind::Block(Block::If { .. } | Block::Else { .. }))
        };
        is_common(&self.statements[index])
            && (!self.statements[..index].last().is_some_and(is_branch)
                || self.follows_colon(index, sources))
    }
}

fn is_common(statement: &Stmt) -> bool {
    matches!(
        statement.kind,
        StmtKind::Declare(Declaration { kind: DeclarationKind::Common(_), .. })
    )
}

impl<'a> Checker<'a> {
    pub fn check_interpreted_body(&mut self, statements: &'a [Stmt<'a>]) {
        self.analyze_flow(statements);
        for (index, statement) in statements.iter().enumerate() {
            if self.diagnostics.is_aborted() {
                return;
            }
            self.interpreted.index = index;
            self.begin_statement(statement);
            self.symbols.context_mut().apply(statement);
            self.apply_default_types();
            self.unreachable_code.visit(statement, &mut self.diagnostics);
            self.emit_resume_labels();
            let statement_count = self.hir.statements_mut().len();
            self.check_interpreted_statement(statement);
            self.end_statement(None);
            self.set_resume_target(statement_count);
        }
        self.diagnostics.set_muted(false);
        self.close_all_blocks();
        self.emit_loop_dispatcher();
        self.end_statement(None);
        self.finalize_interpreted_arrays();
        self.clear_default_types();
        self.interpreted.declarations = ReachingDeclarations::default();
    }

    fn analyze_flow(&mut self, statements: &'a [Stmt<'a>]) {
        let pairs = BlockPairs::new(
            statements,
            self.pairs_loops_dynamically().then_some(|word| significant_prefix(self.config, word)),
        );
        let cfg = Cfg::new(statements, &pairs, &|line| self.symbols.label_statement_index(line));
        (self.interpreted.statements, self.interpreted.pairs, self.interpreted.cfg) =
            (statements, pairs, cfg);
        self.interpreted.resumption = Resumption::new(statements);
        self.interpreted.malformed_common = (0..statements.len()).find(|&index| {
            statements[index].parse_error.is_some()
                && self.interpreted.is_effective_common(index, &self.sources)
        });
        if self.phase == Phase::Program {
            self.analyze_default_types();
            self.collect_array_declarations();
            self.collect_function_definitions();
            self.interpreted.declarations.solve(&self.interpreted.cfg);
        }
        self.classify_dynamic_loops();
    }

    fn check_interpreted_statement(&mut self, statement: &'a Stmt<'a>) {
        match statement.kind {
            StmtKind::Block(Block::For(header)) => self.check_interpreted_for(header),
            StmtKind::Block(Block::Next(named)) => self.check_interpreted_next(named),
            StmtKind::Block(Block::While(condition)) => self.check_interpreted_while(condition),
            StmtKind::Block(Block::Wend) => self.check_interpreted_wend(),
            StmtKind::Block(block) => self.check_block_statement(block),
            StmtKind::Label(name) => self.emit_label(&name),
            _ => self.with_deferred_errors(&|checker| checker.check_simple_statement(statement)),
        }
    }

    fn check_simple_statement(&mut self, statement: &'a Stmt<'a>) {
        self.check_preconditions(statement);
        match statement.kind {
            StmtKind::Setting(Setting::DefaultType(scalar, letters)) => {
                self.check_deftype(scalar, letters);
            }
            StmtKind::Setting(Setting::Base(base)) => self.check_option_base(base),
            StmtKind::Call(call) => self.check_machine_call(call),
            StmtKind::Jump(jump @ Jump::Gosub(_)) => {
                self.with_loop_stack_marker(|checker| checker.check_jump(jump))
            }
            StmtKind::Jump(Jump::On { selector, targets, gosub }) => {
                self.check_interpreted_on(selector, targets, *gosub);
            }
            _ if is_common(statement)
                && !self.interpreted.is_effective_common(self.interpreted.index, &self.sources) => {
            }
            StmtKind::Chain(chain) if let Some(index) = self.interpreted.malformed_common => {
                self.check_string(&chain.file);
                self.attribute_error_to(index);
                let parse_error = self.interpreted.statements[index].parse_error;
                parse_error.into_iter().for_each(|parse_error| self.raise_parsed(parse_error));
            }
            StmtKind::Jump(Jump::Return(Some(line)))
                if self.symbols.module().find_label(line.word).is_none() =>
            {
                self.check_return_to_undefined_line(line);
            }
            _ => self.dispatch_statement(statement),
        }
    }

    /// Makes ERL the line of the statement at `index`, for an error in the current statement.
    fn attribute_error_to(&mut self, index: usize) {
        let Stmt { span, position, .. } = self.interpreted.statements[index];
        let line = self.sources[span.file].line(position.line);
        self.hir.set_error_line(leading_number(line).map(|(number, _)| number));
    }

    /// CLEAR and RUN also empty the runtime's loop stack.
    pub fn emit_loop_reset(&mut self) {
        if self.config.is_interpreted() {
            self.emit_runtime_call(&interpreted::LOOP_RESET, []);
        }
    }

    pub fn is_tandy_8_bit(&self) -> bool {
        self.config.platform == Platform::Tandy8Bit
    }

    pub fn pairs_loops_dynamically(&self) -> bool {
        self.config.loop_pairing == LoopPairing::Dynamic
    }

    /// A variable for interpreter state. It has a name, which no program can spell, so that CLEAR
    /// resets it and edit and continue preserves it.
    pub fn new_hidden_variable(&mut self, purpose: impl Display) -> Place {
        let ty = integer_constant(0).ty;
        variable_place(self.new_variable(ScopeLevel::Module, format!("({purpose})"), ty), ty)
    }

    pub fn emit_set_hidden(&mut self, hidden: &Place, number: usize) {
        self.hir.emit(Op::Assign { place: hidden.clone(), value: integer_constant(number as i64) });
    }

    /// Jumps to the returned label unless `value` equals `number`.
    pub fn emit_jump_unless_equal(&mut self, value: Expr, number: usize) -> LabelId {
        let condition =
            self.exprs.compare(Comparison::Equal, value, integer_constant(number as i64));
        let target = self.hir.new_label();
        self.hir.emit(Op::Branch { condition, when: false, target });
        target
    }

    /// Emits one branch, by calling `case`, for each of the `numbers` that `hidden` may hold.
    pub fn emit_cases(
        &mut self,
        hidden: &Place,
        numbers: &[usize],
        case: &dyn Fn(&mut Self, usize),
    ) {
        let Some((&last, others)) = numbers.split_last() else { return };
        let end = self.hir.new_label();
        for &number in others {
            let next = self.emit_jump_unless_equal(load(hidden.clone()), number);
            case(self, number);
            self.hir.emit_all([Op::Goto(end), Op::Label(next)]);
        }
        case(self, last);
        self.hir.emit(Op::Label(end));
    }
}
