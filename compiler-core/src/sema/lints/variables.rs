//! Variables that are never assigned, never used or not shared, from their flow-insensitive
//! [`Usage`]. The pass is linear in the entities; each warning compares a bounded number of names.

use super::warning;
use crate::diagnostic::{
    Diagnostic, DiagnosticCode, MAX_SUGGESTION_WORDS, Severity, find_closest_word,
};
use crate::dialect::DialectConfig;
use crate::hir::Type;
use crate::sema::diagnostic_sink::DiagnosticSink;
use crate::sema::is_included;
use crate::sema::resolve::scope::{Entity, EntityKind, Usage};
use crate::sema::resolve::symbol_table::SymbolTable;
use crate::source::Span;
use crate::syntax::ast::{Name, Word};
use crate::syntax::{equivalent, foreign_word};

/// The number of entities that are candidates for a spelling suggestion.
const MAX_CANDIDATES: usize = 10_000;
/// Names up to this length are all similar to each other, so they get no suggestion.
const SHORT_NAME_LENGTH: usize = 3;

struct VariableLints<'s, 'a> {
    symbols: &'s SymbolTable<'a>,
    config: &'static DialectConfig,
}

/// Does nothing if there are errors, since a statement that failed to parse hides its uses.
pub fn lint_variables(
    symbols: &SymbolTable,
    config: &'static DialectConfig,
    module_count: usize,
    diagnostics: &mut DiagnosticSink,
) {
    if diagnostics.has_errors() {
        return;
    }
    let lints = VariableLints { symbols, config };
    let typos = lints.find_possible_typos();
    for entity in symbols.entities() {
        let is_linted = entity.kind.has_storage() && !is_included(entity.name.span, module_count);
        match entity.usage {
            _ if !is_linted || !diagnostics.accepts_warnings() => {}
            Usage { first_read: Some(span), is_assigned: false, .. } => {
                diagnostics.add(lints.never_assigned_warning(entity, span));
            }
            Usage { is_used: false, .. } if !is_read_with_typo(entity, &typos) => {
                diagnostics.add(lints.never_used_warning(entity));
            }
            _ => {}
        }
    }
}

/// Whether one of `typos` is a misspelling of `entity`. That read already has a warning.
fn is_read_with_typo(entity: &Entity, typos: &[Word]) -> bool {
    let name = entity.name.word;
    let is_similar = |typo: &Word| *typo != name && find_closest_word(name.0, [typo.0]).is_some();
    entity.usage.is_assigned && name.0.len() > SHORT_NAME_LENGTH && typos.iter().any(is_similar)
}

impl<'a> VariableLints<'_, 'a> {
    fn never_assigned_warning(&self, entity: &Entity, span: Span) -> Diagnostic {
        let name = entity.name.to_string();
        let value = if matches!(entity.ty, Type::Num(_)) { "always 0" } else { "always empty" };
        let warning = warning(DiagnosticCode::VariableNeverAssigned, span);
        let warning = warning.detail(format!("nothing gives `{name}` a value, so it is {value}"));
        if entity.usage.is_declared {
            return warning;
        }
        let is_array = matches!(entity.kind, EntityKind::Array(_));
        let variable = self.suggest_variable(&entity.name, |usage| usage.is_assigned);
        let hint = equivalent(&name)
            .filter(|_| is_array || ["TRUE", "PI"].map(Word).contains(&entity.name.word));
        // Old programs have many harmless typos, so `run` reports only the certain ones.
        let is_certain = !self.config.is_interpreted()
            && (is_array || hint.is_some() || variable.is_some() && self.config.expects_assignment);
        let function = || {
            self.symbols
                .suggest_function(&entity.name)
                .filter(|_| is_array || entity.name.word.0.len() > SHORT_NAME_LENGTH)
        };
        let mut warning = warning
            .suggest(variable.or_else(function).as_deref())
            .override_hint(foreign_word(&name))
            .override_hint(hint);
        if is_array {
            warning = warning
                .detail(format!("there is no function `{name}`, and as an array it is {value}"));
        }
        Diagnostic {
            severity: if is_certain { Severity::Caution } else { Severity::Warning },
            ..warning
        }
    }

    /// The names that are read, but neither assigned nor declared.
    fn find_possible_typos(&self) -> Vec<Word<'a>> {
        let is_typo =
            |usage: Usage| usage.first_read.is_some() && !usage.is_assigned && !usage.is_declared;
        let known = self.symbols.entities().take(MAX_CANDIDATES);
        known
            .filter(|it| is_typo(it.usage))
            .map(|it| it.name.word)
            .take(MAX_SUGGESTION_WORDS)
            .collect()
    }

    fn never_used_warning(&self, entity: &Entity) -> Diagnostic {
        let Entity { name, usage, .. } = entity;
        let what =
            if usage.is_assigned { "is assigned, but never read" } else { "is only declared" };
        let warning = warning(DiagnosticCode::VariableNeverUsed, name.span)
            .detail(format!("`{name}` {what}"));
        let suggestion =
            (!usage.is_declared).then(|| self.suggest_variable(name, |usage| usage.is_used));
        warning.suggest(suggestion.flatten().as_deref())
    }

    /// The closest name among the constants and the variables whose usage satisfies `predicate`.
    fn suggest_variable(&self, name: &Name, predicate: impl Fn(Usage) -> bool) -> Option<String> {
        let predicate =
            |it: &&Entity| predicate(it.usage) || matches!(it.kind, EntityKind::Constant(_));
        let others = || {
            let known = self.symbols.entities().take(MAX_CANDIDATES).filter(predicate);
            known.map(|other| &other.name).filter(|other| other.word != name.word)
        };
        let words = others().map(|other| other.word.0);
        let suggestion = (name.word.0.len() > SHORT_NAME_LENGTH)
            .then(|| find_closest_word(name.word.0, words))??;
        others().find(|other| other.word.0 == suggestion).map(Name::to_string)
    }
}

/// For a procedure that reads its own unassigned `name`, while the module has the variable `outer`.
pub fn unshared_variable_warning(name: &Name, is_array: bool, outer: &Entity) -> Diagnostic {
    let listed = format!("{name}{}", if is_array { "()" } else { "" });
    Diagnostic::new(Severity::Caution, DiagnosticCode::VariableNotShared, name.span)
        .detail(format!("this `{name}` is the procedure's own, and has no value yet"))
        .label(outer.name.span, "the module's is another variable")
        .hint(format!(
            "write SHARED {listed} in the procedure, or use the dialect basic64, where \
             procedures see the module's variables"
        ))
}
