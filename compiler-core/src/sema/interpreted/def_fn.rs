//! DEF FN, which takes effect when it is executed.
//!
//! Every call is inlined, since an interpreter reparsed the body each time. So an error in the body
//! belongs to the caller, its names have the caller's default types, and parameters are dynamically
//! scoped. The total size of inlined text is limited.

use std::rc::Rc;

use qbide_abi::BasicError;
use rustc_hash::FxHashMap;

use super::reaching_declarations::StateVariable;
use crate::diagnostic::{Diagnostic, DiagnosticCode, find_closest_word};
use crate::dialect::DialectConfig;
use crate::hir::{Expr, ExprKind, Place, Root, Type};
use crate::sema::expr::fold;
use crate::sema::resolve::scope::significant_prefix;
use crate::sema::types::{INVALID, load};
use crate::sema::{Checker, Phase};
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ParseError;
use crate::syntax::ast::{self, Function, Name, Path, Scalar, StmtKind, Word};

/// Limits in bytes of source text: on the calls that are being inlined, and on all inlined calls.
const MAX_NESTED_BYTES: usize = 2000;
const MAX_INLINED_BYTES: usize = 4 << 20;
/// The fixed cost of one call, in addition to the length of the body.
const CALL_SIZE: usize = 40;
const UNDEFINED: usize = 0;

/// The DEF FN statements for one name and type. States and hidden values number them from 1.
struct DefinitionSet<'a> {
    /// Each with its statement index, in ascending order.
    definitions: Vec<(usize, &'a Function<'a>)>,
    variable: StateVariable,
    hidden: Place,
    symbol: Option<SymbolId>,
}

struct Argument<'a> {
    word: Word<'a>,
    value: Expr,
    symbol: Option<SymbolId>,
}

#[derive(Default)]
pub struct Functions<'a> {
    by_key: FxHashMap<(Word<'a>, Scalar), Rc<DefinitionSet<'a>>>,
    /// The functions that are being inlined, innermost last.
    calls: Vec<&'a Function<'a>>,
    arguments: Vec<Argument<'a>>,
    inlined_bytes: usize,
}

impl<'a> Functions<'a> {
    /// The parse error in the body that is being inlined.
    pub fn get_parse_error(&self) -> Option<&'a ParseError<'a>> {
        self.calls.last()?.parse_error
    }
}

fn body_size(function: &Function) -> usize {
    1 + function.body.span.range().len()
}

fn parameter_names<'a>(
    function: &Function<'a>,
) -> impl ExactSizeIterator<Item = &'a Name<'a>> + use<'a> {
    function.header.parameters.unwrap_or_default().iter().map(|parameter| &parameter.declared.name)
}

impl<'a> Checker<'a> {
    fn find_function(&self, name: &Name<'a>) -> Option<Rc<DefinitionSet<'a>>> {
        let scalar = self.exprs.scalar_of(self.symbols.implied_type(name))?;
        self.interpreted.functions.by_key.get(&function_key(self.config, name, scalar)).cloned()
    }

    pub fn collect_function_definitions(&mut self) {
        let mut found = FxHashMap::<_, Vec<_>>::default();
        for (index, statement) in self.interpreted.statements.iter().enumerate() {
            let (StmtKind::Function(function), None) = (statement.kind, statement.parse_error)
            else {
                continue;
            };
            let name = &function.header.name;
            let scalars = self.interpreted.possible_types(name, index);
            for &scalar in &scalars {
                let definitions = found.entry(function_key(self.config, name, scalar)).or_default();
                definitions.push((index, function, scalars.len() == 1));
            }
        }
        for (key, found) in found {
            let variable = self.interpreted.declarations.add_variable(1 + found.len());
            for (state, &(index, _, is_certain)) in (1..).zip(&found) {
                self.interpreted.declarations.add_change(index, variable, state, is_certain);
            }
            let header = &found[0].1.header;
            let symbol = self.symbols.cross_references().define_procedure(header, &self.sources);
            let definitions =
                found.into_iter().map(|(index, function, _)| (index, function)).collect();
            let definition_set = DefinitionSet {
                definitions,
                variable,
                hidden: self.new_hidden_variable(header.name),
                symbol,
            };
            self.interpreted.functions.by_key.insert(key, definition_set.into());
        }
    }

    pub fn check_def_fn(&mut self, function: &'a Function<'a>) {
        let name = &function.header.name;
        if self.phase != Phase::Program {
            let error = Diagnostic::error(DiagnosticCode::IllegalInDirectMode, name.span);
            return self.report(error.detail("a DEF FN belongs in a numbered line"));
        }
        let Some(definition_set) = self.find_function(name) else { return };
        self.symbols.add_reference(definition_set.symbol, name.span);
        let Ok(index) =
            definition_set.definitions.binary_search_by_key(&self.interpreted.index, |it| it.0)
        else {
            return;
        };
        self.emit_set_hidden(&definition_set.hidden, 1 + index);
        match function.parse_error {
            None if self.symbols.cross_references().is_enabled() => {
                self.index_function_body(function, &function.body, definition_set.symbol)
            }
            None => {}
            Some(parse_error) => self.diagnostics.add_deferred(parse_error.to_diagnostic()),
        }
    }

    /// Records the references in a DEF FN body for the editor, even if it is never called.
    fn index_function_body(
        &mut self,
        function: &Function<'a>,
        body: &ast::Expr<'a>,
        parent: Option<SymbolId>,
    ) {
        let (start, deferred_errors) = (self.hir.op_count(), self.deferred_errors);
        for name in parameter_names(function) {
            let symbol = self.symbols.cross_references().define(name, SymbolKind::Variable, parent);
            let value = self.exprs.zero_value(self.symbols.implied_type(name));
            let argument =
                Argument { word: significant_prefix(self.config, name.word), value, symbol };
            self.interpreted.functions.arguments.push(argument);
        }
        self.check_muted(std::slice::from_ref(body));
        self.interpreted.functions.arguments.clear();
        self.hir.truncate_ops(start);
        self.deferred_errors = deferred_errors;
    }

    /// The value of `path` if it is a DEF FN call or a parameter of one that is being inlined.
    pub fn check_function_path(&mut self, path: &Path<'a>, span: Span) -> Option<Expr> {
        let name = &path.name;
        if name.after_fn().is_some() {
            return Some(self.check_def_fn_call(name, path.subscripts.unwrap_or_default(), span));
        }
        let is_named = |argument: &&Argument| {
            argument.word == significant_prefix(self.config, name.word)
                && argument.value.ty == self.symbols.implied_type(name)
        };
        let mut arguments = self.interpreted.functions.arguments.iter();
        let argument = arguments.rfind(is_named).filter(|_| path.subscripts.is_none())?;
        self.symbols.add_reference(argument.symbol, name.span);
        Some(argument.value.clone())
    }

    fn check_def_fn_call(
        &mut self,
        name: &Name<'a>,
        arguments: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let Some(definition_set) = self.find_function(name) else {
            let known = self.interpreted.functions.by_key.values();
            let known =
                known.map(|definition_set| definition_set.definitions[0].1.header.name.word.0);
            let suggestion = find_closest_word(name.word.0, known)
                .filter(|&suggestion| Word(suggestion) != name.word);
            let error = Diagnostic::error(DiagnosticCode::UndefinedUserFunction, name.span);
            self.report(error.detail(format!("there is no DEF {name}")).suggest(suggestion));
            return self.check_muted(arguments);
        };
        self.symbols.add_reference(definition_set.symbol, name.span);
        let mut states: Vec<_> = self
            .interpreted
            .declarations
            .states_at(self.interpreted.index, definition_set.variable)
            .collect();
        // After CHAIN the previous program may have defined it.
        states.retain(|&state| state != UNDEFINED || self.entrance.is_none());
        if states.is_empty() || self.phase == Phase::Watch {
            states = vec![definition_set.definitions.len()];
        }
        let ty = self.symbols.implied_type(name);
        let value = |checker: &mut Self, state: usize| {
            if state != UNDEFINED {
                let function = definition_set.definitions[state - 1].1;
                return checker.with_separate_evaluation(|checker| {
                    checker.inline_function(function, ty, arguments, span)
                });
            }
            checker.raise(
                &BasicError::FUNCTION_NOT_DEFINED.because(format!("DEF {name} has not run")),
            );
            checker.check_muted(arguments)
        };
        if let [state] = states[..] {
            return value(self, state);
        }
        let result = self.new_temporary(ty);
        self.emit_cases(&definition_set.hidden, &states, &|checker, state| {
            checker.with_quiet_error_scope(states.len() > 2, |checker| {
                let value = value(checker, state);
                checker.emit_assignment(result.clone(), value, span);
            });
        });
        load(result)
    }

    fn inline_function(
        &mut self,
        function: &'a Function<'a>,
        ty: Type,
        syntax: &[ast::Expr<'a>],
        span: Span,
    ) -> Expr {
        let arguments = parameter_names(function).zip(syntax).map(|(name, expr)| {
            let value = self.check_expr_as(expr, self.symbols.implied_type(name));
            Argument {
                word: significant_prefix(self.config, name.word),
                value: self.make_duplicable(value),
                symbol: None,
            }
        });
        let arguments: Vec<_> = arguments.collect();
        let parameter_count = parameter_names(function).len();
        self.require_closed(syntax.last().filter(|_| syntax.len() <= parameter_count), span);
        if !self.check_argument_count(&function.header, parameter_count, syntax.len(), span) {
            return self.check_muted(syntax);
        }
        if arguments.iter().any(|it| it.value.ty == Type::Invalid)
            || !self.check_inlining_limits(function, span)
        {
            return INVALID;
        }
        let Functions { calls, arguments: outer, .. } = &mut self.interpreted.functions;
        let kept = outer.len();
        outer.extend(arguments);
        calls.push(function);
        let is_indexing = self.symbols.cross_references().set_paused(true);
        let was_muted = self.diagnostics.is_muted();
        self.diagnostics.set_muted(was_muted || function.parse_error.is_some());
        let value = self.check_expr(&function.body);
        self.diagnostics.set_muted(was_muted);
        let value = match function.parse_error {
            Some(parse_error) => {
                self.raise_parsed(parse_error);
                INVALID
            }
            None => self.coerce(value, ty, function.body.span),
        };
        self.symbols.cross_references().set_paused(is_indexing);
        self.interpreted.functions.calls.pop();
        self.interpreted.functions.arguments.truncate(kept);
        if self.interpreted.functions.calls.is_empty() {
            value
        } else {
            self.make_duplicable(value)
        }
    }

    /// Like `spill`, but a variable needs no copy, since expressions cannot assign. A watch cannot
    /// emit operations, so it duplicates the expression.
    fn make_duplicable(&mut self, value: Expr) -> Expr {
        let is_variable =
            matches!(value.kind, ExprKind::Load(Place { root: Root::Variable(_), .. }));
        let is_watched = self.phase == Phase::Watch && self.interpreted.functions.calls.len() < 2;
        if is_variable || fold::is_constant(&value) || is_watched {
            value
        } else {
            self.spill(value)
        }
    }

    fn check_inlining_limits(&mut self, function: &'a Function<'a>, span: Span) -> bool {
        let Functions { calls, inlined_bytes, .. } = &mut self.interpreted.functions;
        *inlined_bytes += body_size(function) + CALL_SIZE;
        let error = Diagnostic::error(DiagnosticCode::OutOfMemory, span);
        if *inlined_bytes > MAX_INLINED_BYTES && self.phase == Phase::Program {
            let detail = format!(
                "all calls of functions may come to {} MB of text",
                MAX_INLINED_BYTES >> 20
            );
            self.diagnostics.abort(error.detail(detail));
        } else if calls.iter().any(|&call| std::ptr::eq(call, function)) {
            self.report(error.detail("a function that calls itself never ends"));
        } else if calls.iter().map(|call| body_size(call)).sum::<usize>() > MAX_NESTED_BYTES {
            self.report(error.detail("functions call each other too deeply"));
        } else {
            return true;
        }
        false
    }
}

fn function_key<'a>(config: &DialectConfig, name: &Name<'a>, scalar: Scalar) -> (Word<'a>, Scalar) {
    let word = name.word.0.get(2..).unwrap_or_default();
    (significant_prefix(config, Word(word)), scalar)
}
