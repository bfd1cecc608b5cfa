//! Errors for names that resolve to no SUB or function, with suggestions by edit distance.

use super::symbol_table::{CallableId, SymbolTable};
use crate::builtins::{self, Role};
use crate::diagnostic::{Diagnostic, DiagnosticCode, find_closest_word};
use crate::hir::Comparison;
use crate::source::Sources;
use crate::syntax::ast::{Call, Expr, ExprKind, Name, Operation, Operator, ProcKind, Stmt};
use crate::syntax::{Keyword, equivalent, foreign_word};

impl<'a> SymbolTable<'a> {
    /// The error for a `call` whose name is not a SUB. `function` is the FUNCTION of that name.
    pub fn unknown_statement_error(
        &self,
        call: &Call<'a>,
        function: Option<CallableId>,
        statement: &Stmt,
        sources: &Sources,
    ) -> Diagnostic {
        let name = &call.name;
        let syntax_error = Diagnostic::error(DiagnosticCode::SyntaxError, name.span);
        if let Some(function) = function {
            let error = syntax_error.detail(format!("`{name}` is a FUNCTION, not a SUB"));
            let error = error.label(self[function].header.span, "it is defined here");
            return error.hint(format!("use its value: result = {name}(...)"));
        }
        if let Some(detail) = foreign_word(&name.to_string()).filter(|_| !call.explicit) {
            return syntax_error.detail(detail).override_hint(equivalent(name.word.0));
        }
        let error = Diagnostic::error(DiagnosticCode::SubprogramNotDefined, name.span);
        let error = error.detail(format!("there is no SUB `{name}`"));
        let subs = self.definitions().map(|id| self[id].header);
        let subs = subs.filter(|header| header.kind == ProcKind::Sub).map(|it| it.name.word.0);
        if let Some(suggestion) = find_closest_word(name.word.0, subs) {
            return error.suggest(Some(suggestion));
        }
        if self.has_label(self.current_callable(), name.word) {
            return error.hint(format!("`{name}` is a label; write GOTO {name} or GOSUB {name}"));
        }
        let is_variable = self.find(name, false).or(self.find(name, true)).is_some();
        let keyword = Keyword::nearest_statement(&name.to_string()).filter(|_| !is_variable);
        let syntax_error = syntax_error.detail(format!("`{name}` is not a statement or a SUB"));
        let text = sources.text(statement.span);
        match (keyword, statement.parse_error) {
            _ if call.explicit => error,
            _ if let Some(advice) = equivalent(name.word.0) => syntax_error.hint(advice),
            _ if text.ends_with("++") || text.ends_with("--") => {
                syntax_error.hint(format!("write {name} = {name} {} 1", &text[text.len() - 1..]))
            }
            (Some(_), _) if name.word.0.len() > 1 => {
                syntax_error.suggest(keyword.map(Keyword::text))
            }
            (_, Some(parse_error)) if text.contains('=') => parse_error.to_diagnostic(),
            _ if assigns_to_two_words(call) => syntax_error.hint("a name has no spaces in it"),
            _ if is_variable || name.suffix.is_some() => {
                syntax_error.hint(format!("to assign to it, write {name} = value"))
            }
            (_, Some(_)) => syntax_error,
            (_, None) => error,
        }
    }

    /// The user-defined or built-in function whose name is closest to `name`.
    pub fn suggest_function(&self, name: &Name) -> Option<String> {
        let headers = self.callables().map(|callable| callable.header);
        let own = headers.filter(|it| it.kind != ProcKind::Sub).map(|it| it.name.word.0);
        let rows = builtins::all().filter(|row| row.role == Role::Function);
        let suggestion =
            find_closest_word(name.word.0, own).filter(|suggestion| *suggestion != name.word.0);
        suggestion
            .or_else(|| find_closest_word(&name.to_string(), rows.map(|row| row.name())))
            .map(Into::into)
    }
}

/// Whether `call` looks like an assignment to a name with a space, as in `my score = 5`.
fn assigns_to_two_words(call: &Call) -> bool {
    let [Expr { kind: ExprKind::Operation(Operation { first, links }), .. }] = call.arguments
    else {
        return false;
    };
    matches!(first.kind, ExprKind::Path(_))
        && links[0].operator == Operator::Compare(Comparison::Equal)
}
