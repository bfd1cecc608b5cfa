//! Shows diagnostics and run-time errors, in the error pane and as underlines in the text.
//!
//! Underlines are set only from an analysis of the current revision, and then follow edits as
//! marks.

use std::path::Path;

use qbide_abi::BasicError;
use qbide_abi::error::Report;

use crate::editor::model::{Context, Editor, Mark, MarkKind, Problem};
use crate::editor::text::TextRange;

/// More than anyone reads, and few enough to follow through every edit.
const MAX_PROBLEMS: usize = 1000;

impl Editor {
    pub fn collect_diagnostics(&self) -> Vec<Problem> {
        let Some(analysis) = self.program.checked.as_ref().map(|checked| &checked.analysis) else {
            return Vec::new();
        };
        let (errors, warnings): (Vec<_>, Vec<_>) =
            analysis.diagnostics.iter().partition(|diagnostic| diagnostic.is_error());
        let problem = |diagnostic: &qbide_compiler_core::diagnostic::Diagnostic| {
            let path = self.program.path(diagnostic.span.file).unwrap_or(&self.program.main);
            Problem::of_diagnostic(diagnostic, path.to_owned(), analysis)
        };
        errors.into_iter().chain(warnings).take(MAX_PROBLEMS).map(problem).collect()
    }

    /// The text of each line that has an error.
    fn error_lines(&self) -> impl Iterator<Item = String> {
        let errors = self.program.diagnostics.iter().filter(|problem| problem.is_error);
        errors.map(|error| {
            let document = self.workspace.find(&error.path).map(|at| &self.workspace.documents[at]);
            let line = document.map(|document| document.buffer().line(error.range.start.line));
            line.unwrap_or(&error.message).to_owned()
        })
    }

    /// Whether errors keep the program from running. GW-BASIC found them only on reaching them, so
    /// there they do so until the user has been shown them.
    pub fn is_blocked_by_errors(&self) -> bool {
        !self.program.can_run
            || self.error_lines().any(|line| !self.program.acknowledged_errors.contains(&line))
    }

    /// Opens up the error pane and goes to the first error. Keys meant for the program are dropped.
    pub fn show_errors(&mut self) {
        self.discard_program_input();
        self.dismiss_run();
        self.problems.expanded = true;
        self.panes.maximized = false;
        self.show_diagnostics();
        let first = self
            .problems
            .all
            .iter()
            .position(|problem| self.program.diagnostics.first() == Some(problem));
        self.problems.list.select(first.unwrap_or(0));
        go_to_problem(self);
        let way_on = match self.settings.keymap.label(Context::Editing, "run.start") {
            Some(key) if self.program.can_run => format!("; {key} again runs it as it is"),
            _ => String::new(),
        };
        self.set_status(format!("The program has {}{way_on}", self.problems.format_summary()));
        self.program.acknowledged_errors = self.error_lines().collect();
    }

    pub fn refresh_problems(&mut self) {
        let settings = self
            .settings
            .load_error
            .iter()
            .chain(&self.settings.errors)
            .map(|error| Problem::of_settings(error, &*self.files));
        let is_shown =
            self.options().syntax_check || self.problems.expanded && self.program.has_errors();
        // A run's error has the pane to itself.
        let is_shown = is_shown && self.run_error.is_none();
        let diagnostics = self.program.diagnostics.iter().filter(|_| is_shown).cloned();
        let all = self.run_error.clone().into_iter().chain(settings).chain(diagnostics).collect();
        self.problems.set(all, self.advice_width(), &*self.files);
    }

    /// Lists the problems, and underlines them if the analysis is of the current revision.
    pub fn show_diagnostics(&mut self) {
        self.refresh_problems();
        if !self.program.is_current() {
            return;
        }
        for document in &mut self.workspace.documents {
            document.take_marks(|mark| matches!(mark.kind, MarkKind::Error | MarkKind::Warning));
            for problem in self.problems.all.iter().filter(|problem| problem.path == document.path)
            {
                let kind = if problem.is_error { MarkKind::Error } else { MarkKind::Warning };
                document.marks.push(Mark { kind, range: problem.range });
            }
        }
    }

    /// Lists the error that has paused or ended the program.
    pub fn show_failure(&mut self, failure: &Report) {
        self.run_error = self.convert_failure(failure);
        self.panes.maximized = false;
        self.show_diagnostics();
        self.problems.list.select(0);
    }

    fn convert_failure(&self, failure: &Report) -> Option<Problem> {
        let frame = failure.frames.first()?;
        let position = self.resolve_run_position(Path::new(&frame.file), frame.line, frame.column);
        let callers =
            failure.frames.iter().skip(1).take(3).map(|caller| format!("called from {caller}"));
        let hints: Vec<_> = failure.hint.iter().cloned().chain(callers).collect();
        Some(Problem {
            is_error: true,
            message: failure.message.clone(),
            help_topic: Some(BasicError { number: failure.number, detail: None }.message()),
            detail: failure.detail.clone(),
            hint: (!hints.is_empty()).then(|| hints.join("; ")),
            range: self.statement_at(&position).unwrap_or(TextRange::at(position.pos)),
            path: position.path,
            column: frame.column as usize,
        })
    }

    pub fn clear_failure(&mut self) {
        if self.run_error.take().is_some() {
            self.show_diagnostics();
        }
    }
}

/// Puts the cursor on the problem that is selected in the error pane.
pub fn go_to_problem(editor: &mut Editor) {
    let position = editor.problems.selected().map(|problem| problem.get_position());
    match position.filter(|position| {
        editor.files.is_file(&position.path) || editor.workspace.find(&position.path).is_some()
    }) {
        Some(position) => editor.go_to_position(&position),
        None => editor.focus_editor(),
    }
}
