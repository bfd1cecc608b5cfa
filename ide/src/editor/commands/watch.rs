//! Watches, watchpoints and instant watch.

use crossterm::event::KeyCode;
use qbide_compiler_core::services::expression_at;

use super::{global, text};
use crate::debugger::{self, Row, Value};
use crate::editor::config::Key;
use crate::editor::model::{Command, Control, Dialog, Editor, Watch, value_text};
use crate::editor::widgets::{Item, List};

/// How many parts of an array or a record Instant Watch lists. A watch opens them all.
const MAX_INSTANT_WATCH_ROWS: usize = 256;

pub static COMMANDS: &[Command] = &[
    global("watch.add", "&Add Watch...", "Shows an expression's value at every pause", |editor| {
        prompt_for_watch(
            editor,
            None,
            Watch { text: get_expression_at_cursor(editor), pauses: false },
        )
    }),
    text("watch.instant", "&Instant Watch...", "Shows the value at the cursor", show_instant_watch),
    global(
        "watch.point",
        "&Watchpoint...",
        "Pauses the program when an expression turns true",
        |editor| {
            prompt_for_watch(
                editor,
                None,
                Watch { text: get_expression_at_cursor(editor), pauses: true },
            )
        },
    ),
    global(
        "watch.delete",
        "De&lete Watch...",
        "Takes away one watch or watchpoint",
        open_delete_picker,
    )
    .when(has_watches),
    global(
        "watch.delete-all",
        "Delete All Watc&hes",
        "Takes away every watch and watchpoint",
        |editor| editor.debugger.watches.change(Vec::clear),
    )
    .when(has_watches),
];

fn has_watches(editor: &Editor) -> bool {
    !editor.debugger.watches.all().is_empty()
}

/// The selection, or else the name at the cursor with its subscripts.
fn get_expression_at_cursor(editor: &Editor) -> String {
    let (document, selected) = (editor.document(), editor.document().selected_range());
    if selected.is_empty() || selected.start.line != selected.end.line {
        let line = document.cursor_line();
        return line[expression_at(line, editor.get_dialect(document), document.cursor().column)]
            .into();
    }
    document.buffer().slice(selected).trim().to_owned()
}

/// Asks for a new watch, or for one in place of the one at `index`.
fn prompt_for_watch(editor: &mut Editor, index: Option<usize>, Watch { text, pauses }: Watch) {
    let (title, label) =
        if pauses { ("Watchpoint", "&Pause when:") } else { ("Watch", "&Expression:") };
    editor.dialogs.push(Dialog::prompt(title, label, &text, move |editor, text| {
        let new = Some(Watch { text: text.trim().to_owned(), pauses });
        editor.debugger.watches.change(|all| {
            let old = index.map_or(all.len()..all.len(), |index| index..index + 1);
            all.splice(old, new.filter(|watch| !watch.text.is_empty()));
        });
    }));
}

fn remove_watch(editor: &mut Editor, index: usize) {
    editor.debugger.watches.change(|all| drop(all.remove(index)));
}

fn open_delete_picker(editor: &mut Editor) {
    let items = editor.debugger.watches.all().iter().map(|watch| Item::new(&watch.text, ""));
    editor.dialogs.push(Dialog::picker("Delete Watch", items, remove_watch));
}

/// Returns whether it consumed `key` for the selected watch.
pub fn handle_watch_key(editor: &mut Editor, key: Key) -> bool {
    let watches = &editor.debugger.watches;
    match (key.plain(), watches.tree.selected_root()) {
        (Some(KeyCode::Delete | KeyCode::Backspace), Some(index)) => remove_watch(editor, index),
        (Some(KeyCode::Enter), Some(index)) => {
            prompt_for_watch(editor, Some(index), watches.all()[index].clone())
        }
        (Some(KeyCode::Insert), _) => prompt_for_watch(editor, None, Watch::default()),
        _ => return false,
    }
    true
}

fn show_instant_watch(editor: &mut Editor) {
    let text = get_expression_at_cursor(editor);
    if text.is_empty() {
        return editor.set_status("Put the cursor on a variable, or select an expression");
    } else if !editor.can_evaluate() {
        return editor.set_status("Values can be seen once the program is paused or has ended");
    }
    editor.evaluate(&text.clone(), move |editor, row| {
        let Value::Aggregate(_) = row.value else { return show_value(editor, text, &row, &[]) };
        let (frame, range) = (editor.debugger.frame(), 0..MAX_INSTANT_WATCH_ROWS);
        let open =
            debugger::Command::Expand { frame, text: Some(text.clone()), path: Vec::new(), range };
        editor.await_values(open, move |editor, parts| show_value(editor, text, &row, &parts));
    });
}

fn show_value(editor: &mut Editor, text: String, row: &Row, parts: &[Row]) {
    let dialog = Dialog::new("Instant Watch");
    let dialog = match &row.value {
        Value::Error(reason) => dialog.with_text(format!("{text}\n\n{reason}")),
        Value::Aggregate(_) => {
            let list = List::new(parts.iter().map(|part| Item::new(&part.name, value_text(part))));
            let rows = parts.len().clamp(1, 12) as u16;
            dialog
                .with_width(56)
                .with_text(format!("{text} AS {}", row.ty))
                .with("", Control::List(list, rows))
        }
        _ => dialog.with_text(format!("{text} = {}", value_text(row))),
    };
    let add = move |editor: &mut Editor, _| {
        editor.debugger.watches.change(|all| all.push(Watch { text: text.clone(), pauses: false }))
    };
    let dialog = dialog.button("&Add Watch", add).closing_button("Close");
    editor.dialogs.push(Dialog { avoids_cursor: true, ..dialog });
}
