//! Undo and redo. A transaction, which is one change to several files, is a single step in all.

use std::path::PathBuf;

use super::text;
use crate::editor::model::{Command, Dialog, Editor, FileChange};
use crate::editor::text::{Edit, Intent, format_count};

pub static COMMANDS: &[Command] = &[
    text("edit.undo", "&Undo", "Takes back the last change", |editor| step_history(editor, false))
        .when(|editor| editor.document().can_step(false)),
    text("edit.redo", "&Redo", "Makes the change that was last undone", |editor| {
        step_history(editor, true)
    })
    .when(|editor| editor.document().can_step(true)),
];

/// Applies each list of single-line edits to the open document at its path, as one undo step.
pub fn apply_transaction(editor: &mut Editor, files: Vec<(PathBuf, Vec<Edit>)>) {
    let id = (files.len() > 1).then_some(editor.workspace.transactions.len());
    let mut changes = Vec::new();
    for (path, edits) in files {
        let Some(index) = editor.workspace.find(&path) else { continue };
        let document = &mut editor.workspace.documents[index];
        let before = document.buffer().text();
        document.change(document.buffer().by_lines(&edits), Intent::Command);
        id.into_iter().for_each(|id| document.history.set_transaction(id));
        changes.push(FileChange { path, before, after: document.buffer().text() });
    }
    editor.workspace.transactions.extend(id.map(|_| changes));
}

fn step_history(editor: &mut Editor, forward: bool) {
    let Some(id) = editor.document().history.next_transaction(forward) else {
        return editor.document_mut().step(forward);
    };
    let (current_path, changes) =
        (editor.document().path.clone(), editor.workspace.transactions[id].clone());
    let (mut ready, mut conflicting_names) = (Vec::new(), Vec::new());
    for FileChange { path, before, after } in changes {
        if !editor.open(&path) {
            continue;
        }
        let (document, text) = (editor.document(), editor.document().buffer().text());
        let (expected, result) = if forward { (before, after) } else { (after, before) };
        if document.history.next_transaction(forward) == Some(id) || text == expected {
            ready.push((path, result));
        } else if text != result {
            conflicting_names.push(document.name());
        }
    }
    editor.open(&current_path);
    let apply = move |editor: &mut Editor| step_files(editor, id, &ready, forward);
    if conflicting_names.is_empty() {
        return apply(editor);
    }
    let text = format!(
        "This step changes several files, and there have been later changes to {}. Undo those first to keep the files consistent.",
        conflicting_names.join(", ")
    );
    let dialog = Dialog::new("").with_text(text).cancel();
    editor.dialogs.push(dialog.button("&Only the Other Files", move |editor, _| apply(editor)));
}

/// Steps each of `files` through the transaction `id`, or gives it the resulting text.
fn step_files(editor: &mut Editor, id: usize, files: &[(PathBuf, String)], forward: bool) {
    for (path, result) in files {
        let Some(index) = editor.workspace.find(path) else { continue };
        let document = &mut editor.workspace.documents[index];
        match document.history.next_transaction(forward) == Some(id) {
            true => document.step(forward),
            false => document.replace_text(result),
        }
    }
    let verb = if forward { "Redone" } else { "Undone" };
    editor.set_status(format!("{verb} in {}", format_count(files.len(), "file")));
}
