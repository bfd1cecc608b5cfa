//! The rows of the error pane: errors in settings, a run's error, and the compiler's diagnostics.

use std::path::PathBuf;

use qbide_compiler_core::Analysis;
use qbide_compiler_core::diagnostic::Diagnostic;
use qbide_compiler_core::services::Location;

use crate::editor::model::{FilePosition, FileReader};
use crate::editor::text::{Pos, TextRange, cells, format_count};
use crate::editor::widgets::{Item, List};
use crate::project::SettingsError;

/// How many problems have a say in the pane's height.
const MAX_MEASURED_PROBLEMS: usize = 100;
const MAX_ADVICE_ROWS: usize = 3;
/// The most that the list leaves between a position and its message.
const LOCATION_GAP: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub is_error: bool,
    pub message: String,
    /// The title of its help page.
    pub help_topic: Option<&'static str>,
    /// What is wrong here in particular.
    pub detail: Option<String>,
    pub hint: Option<String>,
    pub path: PathBuf,
    pub range: TextRange,
    /// As people count it: in characters, from 1.
    pub column: usize,
}

impl Problem {
    pub fn of_diagnostic(diagnostic: &Diagnostic, path: PathBuf, analysis: &Analysis) -> Self {
        Self {
            is_error: diagnostic.is_error(),
            message: diagnostic.message.clone(),
            help_topic: Some(diagnostic.code.help_topic()),
            detail: diagnostic.detail.clone(),
            hint: diagnostic.hint.clone(),
            path,
            range: Location::of(diagnostic.span, analysis).into(),
            column: analysis.sources.position(diagnostic.span).column as usize,
        }
    }

    pub fn of_settings(error: &SettingsError, files: &dyn FileReader) -> Self {
        let (line, column) = error.position.unwrap_or((1, 1));
        Self {
            is_error: true,
            message: "Wrong setting".to_owned(),
            help_topic: None,
            detail: Some(error.message.clone()),
            hint: None,
            path: files.make_absolute(&error.path),
            range: TextRange::at(Pos::new(line - 1, column - 1)),
            column,
        }
    }

    pub fn get_position(&self) -> FilePosition {
        FilePosition { path: self.path.clone(), pos: self.range.start }
    }

    /// `FILE:LINE:COLUMN`, with the file's name alone if it lies elsewhere.
    fn format_location(&self, files: &dyn FileReader) -> String {
        let path = Some(files.shorten(&self.path)).filter(|path| path.is_relative());
        let name = path.map(|path| path.as_os_str()).or(self.path.file_name()).unwrap_or_default();
        format!("{}:{}:{}", name.display(), self.range.start.line + 1, self.column)
    }

    /// Whether its row has room for the detail.
    fn fits(&self, width: usize, files: &dyn FileReader) -> bool {
        cells::width(&self.format_location(files))
            + cells::width(&self.format_headline(true))
            + LOCATION_GAP
            <= width
    }

    fn format_headline(&self, in_detail: bool) -> String {
        let severity = if self.is_error { "" } else { "Warning: " };
        let detail = self
            .detail
            .as_ref()
            .filter(|_| in_detail)
            .map(|detail| format!(": {detail}"))
            .unwrap_or_default();
        format!("{severity}{}{detail}", self.message)
    }

    /// The rows below its own: the hint, after the detail if its own row has no room for that.
    pub fn format_advice(&self, width: usize, files: &dyn FileReader) -> Vec<String> {
        let parts = self.detail.iter().filter(|_| !self.fits(width, files)).chain(&self.hint);
        parts.flat_map(|part| cells::wrap(part, width)).take(MAX_ADVICE_ROWS).collect()
    }
}

#[derive(Default)]
pub struct Problems {
    pub all: Vec<Problem>,
    /// A row for each.
    pub list: List,
    /// The rows that the pane keeps for advice, so that it does not jump as the choice moves.
    pub advice_rows: usize,
    /// A failed F5 has asked for room to show them.
    pub expanded: bool,
    width: usize,
}

impl Problems {
    pub fn set(&mut self, all: Vec<Problem>, width: usize, files: &dyn FileReader) {
        self.expanded &= all.iter().any(|problem| problem.is_error);
        if (&all, width) == (&self.all, self.width) {
            return;
        }
        self.width = width;
        let item = |problem: &Problem| {
            Item::new(
                problem.format_location(files),
                problem.format_headline(problem.fits(width, files)),
            )
        };
        self.list = List::new(all.iter().map(item)).starting_at(self.list.position().0);

        self.advice_rows = all
            .iter()
            .take(MAX_MEASURED_PROBLEMS)
            .map(|problem| problem.format_advice(width, files).len())
            .max()
            .unwrap_or(0);
        self.all = all;
    }

    pub fn selected(&self) -> Option<&Problem> {
        self.all.get(self.list.selected()?)
    }

    /// The problem on the line of `position`: the selected one if it is there, else the first.
    pub fn on_line(&self, position: &FilePosition) -> Option<usize> {
        let is_there = |problem: &Problem| {
            problem.range.start.line == position.pos.line && problem.path == position.path
        };
        let selected = self.list.selected().filter(|&index| is_there(&self.all[index]));
        selected.or_else(|| self.all.iter().position(is_there))
    }

    /// `2 errors, 1 warning`
    pub fn format_summary(&self) -> String {
        let errors = self.all.iter().filter(|problem| problem.is_error).count();
        let counts = [(errors, "error"), (self.all.len() - errors, "warning")];
        let parts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|&(count, noun)| format_count(count, noun));
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl From<Location> for TextRange {
    fn from(Location { start, end, .. }: Location) -> Self {
        Self::between(Pos::new(start.line, start.column), Pos::new(end.line, end.column))
    }
}
