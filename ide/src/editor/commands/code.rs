//! Refactorings: formatting a file, renaming a symbol, and adding a procedure.

use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::services::{self, format_line};

use super::{complete, is_basic, text, undo};
use crate::editor::model::{Command, Dialog, Document, Editor};
use crate::editor::text::{Edit, Intent, Pos, Selection, TextRange, format_count, motion};

pub static COMMANDS: &[Command] = &[
    text(
        "code.complete",
        "Complete &Word",
        "Lists the words that can go at the cursor",
        complete::request_completion,
    )
    .when(is_basic),
    text(
        "code.rename",
        "Re&name...",
        "Gives a name another spelling wherever it is used",
        |editor| editor.when_analysed(prompt_for_name),
    )
    .when(is_basic),
    text("code.format", "Tid&y All Lines", "Tidies every line, as qbide fmt does", |editor| {
        editor.when_analysed(format_file)
    })
    .when(is_basic),
    text("code.new-sub", "New &SUB...", "Adds a SUB at the end of the file", |editor| {
        new_procedure(editor, "SUB")
    })
    .when(is_basic),
    text(
        "code.new-function",
        "New &FUNCTION...",
        "Adds a FUNCTION at the end of the file",
        |editor| new_procedure(editor, "FUNCTION"),
    )
    .when(is_basic),
];

/// Gives each line the text of that line of `text`, as one step. Returns how many have changed.
pub fn rewrite_lines(document: &mut Document, text: &str) -> usize {
    let pairs = document.buffer().lines().iter().zip(text.split('\n')).enumerate();
    let edits: Vec<_> =
        pairs.filter_map(|(line, (old, new))| Edit::of_line(line, old, new)).collect();
    let count = edits.len();
    document.change(edits, Intent::Command);
    count
}

fn format_file(editor: &mut Editor) {
    let text = editor.document().buffer().text();
    let formatted = match editor.view().and(editor.program.checked.as_ref()) {
        Some(checked) => checked.format_text(&text),
        None => Ok(services::format(&text, editor.get_dialect(editor.document()))),
    };
    let formatted = match formatted {
        Ok(formatted) => formatted,
        Err(error) => return editor.alert(format!("Cannot tidy this file: {error}")),
    };
    let count = rewrite_lines(editor.document_mut(), &formatted);
    editor.set_status(format!("Tidied {}", format_count(count, "line")));
}

fn prompt_for_name(editor: &mut Editor) {
    let cursor = editor.document().cursor();
    let mentions = editor.view().map(|view| view.references(cursor.into())).unwrap_or_default();
    let is_here = |range: &TextRange| range.start.line == cursor.line && range.start <= cursor;
    let in_file = mentions
        .into_iter()
        .filter(|at| editor.program.path(at.file) == Some(&editor.document().path));
    let Some(name) = in_file.map(TextRange::from).rfind(is_here) else {
        return editor.set_status("There is no name at the cursor to rename");
    };
    editor.dialogs.push(build_rename_dialog(&editor.document().buffer().slice(name)));
}

fn build_rename_dialog(name: &str) -> Dialog {
    Dialog::prompt("Rename", "&New name:", name, |editor, name| {
        let name = name.to_owned();
        editor.when_analysed(move |editor| rename_symbol(editor, &name));
    })
}

fn rename_symbol(editor: &mut Editor, name: &str) {
    let Some(view) = editor.view() else { return };
    let edits = match view.rename(editor.document().cursor().into(), name) {
        Ok(edits) => edits,
        Err(reason) => {
            editor.dialogs.push(build_rename_dialog(name));
            return editor.alert(reason);
        }
    };
    let by_file = edits.chunk_by(|a, b| a.location.file == b.location.file);
    let Some(paths) = by_file
        .clone()
        .map(|edits| Some(editor.program.path(edits[0].location.file)?.to_owned()))
        .collect::<Option<Vec<_>>>()
    else {
        return editor.alert("That name belongs to a built-in include file");
    };
    // Every file is opened before any is changed, so that it is done everywhere or nowhere.
    let here = editor.get_cursor_position();
    if paths.iter().all(|path| editor.open(path)) {
        let convert = |edit: &services::Edit| Edit::replace(edit.location.into(), &edit.text);
        let edits_by_file = by_file.map(|edits| edits.iter().map(convert).collect());
        undo::apply_transaction(editor, paths.iter().cloned().zip(edits_by_file).collect());
        editor.set_status(format!(
            "Renamed {} in {}",
            format_count(edits.len(), "mention"),
            format_count(paths.len(), "file")
        ));
    }
    editor.open(&here.path);
}

fn new_procedure(editor: &mut Editor, keyword: &'static str) {
    let line = editor.document().cursor_line();
    let word = &line[motion::word_at(line, editor.document().cursor().column)];
    let dialog = Dialog::prompt(&format!("New {keyword}"), "&Name:", word, move |editor, name| {
        let header = format_line(&format!("{keyword} {}", name.trim()), Dialect::Qb45, None);
        if services::find_block_terminator(&header).is_none() {
            return editor.alert(format!("A {keyword} cannot be called \"{name}\""));
        }
        let (indent, buffer) = (" ".repeat(editor.tab_width()), editor.document().buffer());
        let blank_lines =
            buffer.lines().iter().rev().take(2).take_while(|line| line.trim().is_empty()).count();
        let gap = if buffer.full_range().is_empty() { 0 } else { 2 - blank_lines };
        let edit = Edit::insert(
            buffer.full_range().end,
            &format!("{}{header}\n{indent}\nEND {keyword}\n", "\n".repeat(gap)),
        );
        let body = Selection::at(Pos::new(buffer.last_line() + gap + 1, indent.len()));
        editor.jump_list.push(editor.get_cursor_position());
        editor.document_mut().change_and_select([edit], Intent::Command, Some(body));
    });
    editor.dialogs.push(dialog);
}
