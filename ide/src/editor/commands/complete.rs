//! The list of completions below the cursor.
//!
//! One that opens by itself never changes what typing does: only Tab takes from it, until an
//! arrow key shows that the user is looking at it.

use crossterm::event::KeyCode;

use crate::editor::config::Key;
use crate::editor::model::{Completion, Editor, MIN_COMPLETION_PREFIX, refresh_completion};
use crate::editor::text::{Intent, TextRange, motion};

pub fn request_completion(editor: &mut Editor) {
    editor.completion = Some(Completion { is_requested: true, ..Default::default() });
    editor.when_analysed(|editor| {
        refresh_completion(editor);
        match editor.completion.as_ref().map_or(0, |completion| completion.list.rows()) {
            0 => editor.set_status("Nothing is known that could go here"),
            1 => accept_completion(editor, None),
            _ => {}
        }
    });
}

pub fn after_typing(editor: &mut Editor, typed: char) {
    let (line, column) = (editor.document().cursor_line(), editor.document().cursor().column);
    let word = motion::word_at(line, column);
    let is_long = word.len() >= MIN_COMPLETION_PREFIX
        && word.end == column
        && !line[word.start..].starts_with(|c: char| c.is_ascii_digit());
    let is_field = typed == '.'
        && line[..column - 1].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')');
    let opens =
        editor.options().auto_complete && editor.document().is_basic() && (is_long || is_field);
    let stays = editor.completion.take().filter(|_| motion::is_word(typed));
    editor.completion = stays.or_else(|| opens.then(Completion::default));
    refresh_completion(editor);
}

/// Whether an open list has a use for the key.
pub fn handle_completion_key(editor: &mut Editor, key: Key) -> bool {
    let Some(completion) =
        editor.completion.as_mut().filter(|completion| completion.list.rows() > 0)
    else {
        return false;
    };
    match key.plain().filter(|_| !key.shift()) {
        Some(KeyCode::Esc) => editor.completion = None,
        Some(KeyCode::Tab) => accept_completion(editor, None),
        Some(KeyCode::Enter) if completion.is_requested => accept_completion(editor, None),
        Some(KeyCode::Up | KeyCode::Down | KeyCode::PageUp | KeyCode::PageDown) => {
            completion.is_requested = completion.list.handle_key(key)
        }
        _ => return false,
    }
    true
}

/// Takes a row, or else the selected one.
pub fn accept_completion(editor: &mut Editor, row: Option<usize>) {
    let Some(mut completion) = editor.completion.take() else { return };
    row.into_iter().for_each(|row| completion.list.select(row));
    if let Some(text) = completion.list.selected_label() {
        let cursor = editor.document().cursor();
        let word =
            TextRange::on_line(cursor.line, completion.start.min(cursor.column)..cursor.column);
        editor.document_mut().replace(word, text, Intent::Command);
    }
}
