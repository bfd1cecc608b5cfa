//! The completion list below the cursor. It is refilled after each key and each analysis.

use qbide_compiler_core::services;

use crate::editor::model::{Editor, MAX_ANALYSED_COLUMNS};
use crate::editor::text::Pos;
use crate::editor::widgets::{Item, List};

/// The letters of a word after which the list opens by itself.
pub const MIN_COMPLETION_PREFIX: usize = 3;

#[derive(Default)]
pub struct Completion {
    /// Empty while nothing fits, and then not shown.
    pub list: List,
    /// The byte of the line at which the word starts.
    pub start: usize,
    /// The user asked for it or has moved in it, so Enter takes from it too.
    pub is_requested: bool,
}

/// Fills an open list for the line as it stands.
pub fn refresh_completion(editor: &mut Editor) {
    let Some(old) = editor.completion.take() else { return };
    let (line, cursor) = (editor.document().cursor_line(), editor.document().cursor());
    let view = editor.view().filter(|_| cursor.column <= MAX_ANALYSED_COLUMNS);
    let found = view.map(|view| view.complete(line, cursor.into())).unwrap_or_default();
    let typed = line.get(found.start_column..cursor.column).unwrap_or_default();
    let is_whole = found.items.iter().any(|item| item.text.eq_ignore_ascii_case(typed));
    let is_field = line[..found.start_column.min(line.len())].ends_with('.');
    let is_quiet = !old.is_requested
        && (is_whole || typed.len() < MIN_COMPLETION_PREFIX && !is_field || typed.contains('.'));
    let items = if is_quiet { Vec::new() } else { found.items };
    let kept = items
        .iter()
        .position(|item| old.is_requested && Some(item.text.as_str()) == old.list.selected_label());
    let list = List::new(items.iter().map(to_list_item)).starting_at(kept.unwrap_or(0));
    editor.completion = Some(Completion { list, start: found.start_column, ..old });
}

/// The detail leaves out the word itself: `rocket  AS Ship`.
fn to_list_item(item: &services::Completion) -> Item {
    Item::new(&item.text, item.detail.strip_prefix(&item.text).unwrap_or(&item.detail).trim_start())
}

impl From<Pos> for qbide_compiler_core::services::Position {
    fn from(Pos { line, column }: Pos) -> Self {
        Self { line, column }
    }
}
