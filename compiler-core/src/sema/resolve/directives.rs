//! The directives that hold for a whole program. The loader has put them first.

use qbide_abi::manifest::ConsoleMode;

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity, find_closest_word};
use crate::sema::{Checker, Phase};
use crate::syntax::ast::{ColorNames, Directive, Name, Word};

/// The directives that change how the program is checked.
#[derive(Default)]
pub struct ProgramOptions {
    pub requires_declared_variables: bool,
    pub requires_declared_arrays: bool,
    pub checks_assertions: bool,
    pub color_names: Option<ColorNames>,
    /// The unavailable keywords that have had their warning.
    pub reported_keywords: Vec<&'static str>,
}

impl<'a> Checker<'a> {
    /// Reports the first use of an undeclared `name`, under OPTION EXPLICIT.
    pub fn require_declaration(&mut self, name: &Name<'a>, is_array: bool) {
        let (is_required, code) = match is_array {
            true => (self.options.requires_declared_arrays, DiagnosticCode::ArrayNotDefined),
            false => (self.options.requires_declared_variables, DiagnosticCode::VariableNotDefined),
        };
        if !is_required || self.phase != Phase::Program || self.diagnostics.is_full() {
            return;
        }
        let visible = self.symbols.entities_in_scope().into_iter().map(|it| &self.symbols[it]);
        let declared = visible.filter(|entity| entity.usage.is_declared);
        let closest = find_closest_word(name.word.0, declared.map(|entity| entity.name.word.0));
        let error = Diagnostic::error(code, name.span)
            .detail(format!("OPTION EXPLICIT requires a declaration of `{name}`"))
            .hint("declare it with DIM, or in a procedure with SHARED or STATIC");
        self.report(error.suggest(closest.filter(|&it| Word(it) != name.word)));
    }

    pub fn apply_directive(&mut self, directive: Directive) {
        let (span, manifest) = (self.span(), self.hir.manifest_mut());
        match directive {
            Directive::Explicit { arrays_only } => {
                self.options.requires_declared_arrays = true;
                self.options.requires_declared_variables |= !arrays_only;
            }
            Directive::Asserts { console } => {
                self.options.checks_assertions = true;
                if console && manifest.console == ConsoleMode::Absent {
                    manifest.console = ConsoleMode::Shown;
                }
            }
            Directive::Colors(names) => {
                if *self.options.color_names.get_or_insert(names) != names {
                    let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, span);
                    self.report(error.detail("a program has $COLOR:0 or $COLOR:32, not both"));
                }
            }
            Directive::Console(mode) => manifest.console = mode,
            Directive::Screen { is_hidden } => manifest.starts_hidden = is_hidden,
            Directive::Resize(mode) => manifest.resize = mode,
            Directive::UseLibrary(name) => {
                let code = DiagnosticCode::StatementNotAvailable;
                let warning =
                    Diagnostic::new(Severity::Caution, code, span).argument("$USELIBRARY");
                self.report(
                    warning.hint(format!("name the files of {name:.80} in '$INCLUDE lines")),
                );
            }
            _ => {}
        }
    }
}
