//! Opening and closing files, and leaving.

use std::path::Path;

use super::browse::Browser;
use super::{edit, global, save};
use crate::atomic::get_parent_directory;
use crate::editor::model::{Command, Dialog, Editor, Topic};
use crate::editor::widgets::Item;
use crate::samples::SAMPLES;

pub static COMMANDS: &[Command] = &[
    global("file.new", "&New Program", "Starts an empty program", |editor| {
        editor.open_untitled("Untitled", "")
    }),
    global("file.open", "&Open Program...", "Opens a file", |editor| {
        Browser::opening(editor, "Open Program", open_program)
    }),
    global(
        "file.recent",
        "&Recent Files...",
        "Opens a file that was used lately",
        open_recent_picker,
    ),
    global(
        "file.samples",
        "Sam&ples...",
        "Opens a program to try and to take apart",
        open_sample_picker,
    ),
    global("file.merge", "&Merge...", "Inserts a file's text at the cursor", |editor| {
        Browser::opening(editor, "Merge", merge_file)
    }),
    global("file.switch", "S&witch File...", "Lists the open files", open_file_picker),
    global("file.next", "Next File", "Shows the next open file", |editor| {
        cycle_documents(editor, 1)
    }),
    global("file.previous", "Previous File", "Shows the previous open file", |editor| {
        cycle_documents(editor, editor.workspace.documents.len() - 1)
    }),
    global("file.close", "&Close", "Closes the file, asking about unsaved text", close_document),
    global("file.exit", "E&xit", "Leaves qbide, asking about unsaved text", |editor| {
        exit_from(editor, 0)
    }),
];

/// Opens `path`, and then its main module if it is a `.MAK` file.
fn open_program(editor: &mut Editor, path: &Path) {
    if editor.open(path)
        && let Some(main) = editor.files.find_main_module(&editor.document().path)
    {
        editor.open(&editor.files.make_absolute(&main));
    }
}

fn format_directory(editor: &Editor, path: &Path) -> String {
    editor.files.shorten(get_parent_directory(path)).to_string_lossy().into_owned()
}

fn open_recent_picker(editor: &mut Editor) {
    let mut paths = editor.files.list_recent_files();
    // The files that are open already are the least likely to be wanted.
    paths.sort_by_key(|path| editor.workspace.find(path).is_some());
    if paths.is_empty() {
        return editor.set_status("No file has been opened yet");
    }
    let item = |path: &Path| {
        Item::new(
            path.file_name().unwrap_or_default().to_string_lossy(),
            format_directory(editor, path),
        )
    };
    let items: Vec<_> = paths.iter().map(|path| item(path)).collect();
    editor.dialogs.push(Dialog::picker("Recent Files", items, move |editor, index| {
        open_program(editor, &paths[index])
    }));
}

fn open_sample_picker(editor: &mut Editor) {
    let items = SAMPLES.iter().map(|sample| Item::new(sample.title, sample.about));
    editor.dialogs.push(Dialog::picker("Samples", items, |editor, index| {
        editor.open_untitled(SAMPLES[index].file, SAMPLES[index].source)
    }));
}

fn merge_file(editor: &mut Editor, path: &Path) {
    if !editor.files.exists(path) {
        editor.alert(format!("There is no file {}", editor.files.shorten(path).display()));
    } else if let Some(document) = editor.read(path) {
        editor.focus_editor();
        edit::paste_text(editor, &document.buffer().text());
    }
}

pub(super) fn show_document(editor: &mut Editor, index: usize) {
    editor.focus_editor();
    editor.workspace.current = index;
}

fn open_file_picker(editor: &mut Editor) {
    let documents = editor.workspace.documents.iter();
    let items = documents.map(|document| {
        Item::new(
            document.title(),
            if document.has_path {
                format_directory(editor, &document.path)
            } else {
                String::new()
            },
        )
    });
    let mut dialog = Dialog::picker("Switch File", items, show_document);
    dialog.list_mut(0).select(editor.workspace.current);
    editor.dialogs.push(dialog);
}

fn cycle_documents(editor: &mut Editor, step: usize) {
    show_document(editor, (editor.workspace.current + step) % editor.workspace.documents.len());
}

/// Runs `then` once the document in view is saved, or the user has said that it need not be.
fn confirm_discard(editor: &mut Editor, then: impl Fn(&mut Editor) + Clone + 'static) {
    if !editor.document().is_modified() {
        return then(editor);
    }
    editor.focus_editor();
    let (saved, question) =
        (then.clone(), format!("{} is not saved. Save it now?", editor.document().name()));
    let dialog = Dialog::new("")
        .with_text(question)
        .button("&Yes", move |editor, _| save::save_then(editor, saved.clone()));
    editor.dialogs.push(dialog.button("&No", move |editor, _| then(editor)).cancel());
}

fn close_document(editor: &mut Editor) {
    confirm_discard(editor, |editor| {
        let closed = editor.workspace.close(editor.workspace.current);
        editor.notices.withdraw(&Topic::File(closed.path.clone()));
        editor.program.pinned.take_if(|pinned| *pinned == closed.path && !closed.has_file());
        editor.jump_list.retain(|position| position.path != closed.path || closed.has_file());
    });
}

fn exit_from(editor: &mut Editor, first: usize) {
    let documents = &editor.workspace.documents;
    match (first..documents.len()).find(|&index| documents[index].is_modified()) {
        Some(index) => {
            show_document(editor, index);
            confirm_discard(editor, move |editor| exit_from(editor, index + 1));
        }
        None => editor.is_quitting = true,
    }
}
