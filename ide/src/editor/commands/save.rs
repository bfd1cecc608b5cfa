//! Saving. Whatever would cost the user something, text or a file, is asked about first.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use qbide_compiler_core::source::{Encoding, Unencodable};

use super::browse::Browser;
use super::{file, global};
use crate::editor::model::{
    Command, Dialog, Digest, Editor, Effect, FileEffect, OnDisk, Topic, format_typed_lines,
    recase_formatted_lines,
};
use crate::editor::text::{Selection, TextRange};

pub static COMMANDS: &[Command] = &[
    global("file.save", "&Save", "Writes the file to the disk", |editor| {
        save_document(editor, None)
    }),
    global("file.save-as", "Save &As...", "Writes the file under another name", |editor| {
        save_as(editor, None)
    }),
    global("file.save-all", "Sa&ve All", "Writes every file that has changed", |editor| {
        save_all(editor, editor.workspace.current)
    }),
];

/// What follows a successful save that is a step of a longer interaction.
type Continuation = Option<Rc<dyn Fn(&mut Editor)>>;

pub fn save_then(editor: &mut Editor, then: impl Fn(&mut Editor) + 'static) {
    save_document(editor, Some(Rc::new(then)));
}

fn save_document(editor: &mut Editor, then: Continuation) {
    let document = editor.document();
    if document.has_path {
        check_and_write(editor, document.path.clone(), then)
    } else {
        save_as(editor, then)
    }
}

/// Users type on after a plain Save, so its questions are notices. Any other save is modal.
fn show_question(editor: &mut Editor, dialog: Dialog, is_modal: bool) {
    match is_modal {
        true => editor.dialogs.push(dialog),
        false => editor.notify_now(dialog),
    }
}

fn save_all(editor: &mut Editor, back_to: usize) {
    let next = editor.workspace.documents.iter().position(|document| document.is_modified());
    file::show_document(editor, next.unwrap_or(back_to));
    if next.is_some() {
        save_then(editor, move |editor| save_all(editor, back_to));
    }
}

fn save_as(editor: &mut Editor, then: Continuation) {
    let document = editor.document();
    let name = match document.format.binary {
        Some(_) => format!("{}-text.bas", document.path.file_stem().unwrap_or_default().display()),
        None if document.has_path || document.path.extension().is_some() => document.name(),
        None => String::new(),
    };
    let then = then.or_else(|| Some(Rc::new(|_| {})));
    Browser::saving(editor, &name, move |editor, path| {
        check_and_write(editor, path.to_owned(), then.clone())
    });
}

fn check_and_write(editor: &mut Editor, path: PathBuf, then: Continuation) {
    let (document, name) = (editor.document(), editor.files.shorten(&path).display().to_string());
    let is_own = document.has_path && editor.files.is_same_file(&path, &document.path);
    if !is_own
        && editor.workspace.find(&path).is_some_and(|index| index != editor.workspace.current)
    {
        return editor.alert(format!(
            "{name} is open in another window. Close it first, or choose another name."
        ));
    }
    let (question, replace) = match document.format.binary {
        _ if is_own && document.has_save_conflict(&*editor.files) => (
            format!("Another program has changed {name}.\nYour text lacks that change."),
            "&Replace",
        ),
        Some(binary) if is_own => {
            (format!("{name} is a {binary} file, and qbide saves text."), "&Replace with Text")
        }
        _ if !is_own && editor.files.exists(&path) => {
            (format!("{name} already exists."), "&Replace")
        }
        _ => return write_document(editor, &path, then),
    };
    let (is_modal, elsewhere) = (then.is_some(), then.clone());
    let dialog = Dialog::new("")
        .with_text(question)
        .button("Save &As...", move |editor, _| save_as(editor, elsewhere.clone()))
        .button(replace, move |editor, _| write_document(editor, &path, then.clone()));
    show_question(editor, dialog.cancel(), is_modal);
}

fn write_document(editor: &mut Editor, path: &Path, then: Continuation) {
    editor.sync_documents();
    format_typed_lines(editor, None);
    recase_formatted_lines(editor);
    let path = path.to_owned();
    let bytes = match editor.document().encode() {
        Ok(bytes) => bytes,
        Err(unencodable) => return offer_utf8(editor, unencodable, path, then),
    };
    let (digest, written_path) = (Digest::of(&bytes), path.clone());
    let finish = move |editor: &mut Editor, result| match result {
        Ok(()) => on_saved(editor, written_path, digest, then),
        Err(error) => on_save_failed(editor, &written_path, &error, then),
    };
    editor.emit(Effect::File(FileEffect::Write { path, bytes, then: Box::new(finish) }));
}

fn on_saved(editor: &mut Editor, path: PathBuf, digest: Digest, then: Continuation) {
    let old_path = editor.document().path.clone();
    editor.document_mut().mark_written(&path, digest);
    editor.notices.withdraw(&Topic::File(old_path.clone()));
    editor.update_paths_after_rename(&old_path, &path);
    editor.set_status(format!("Saved {}", editor.files.shorten(&path).display()));
    editor.emit(Effect::File(FileEffect::AddRecentFile(path)));
    then.iter().for_each(|then| then(editor));
}

fn on_save_failed(editor: &mut Editor, path: &Path, error: &io::Error, then: Continuation) {
    let (name, is_modal) = (editor.files.shorten(path).display(), then.is_some());
    let text = format!(
        "Cannot save {name}: {error}.\nThe file is as it was, and your text is still here."
    );
    let dialog =
        Dialog::message(text).button("Save &As...", move |editor, _| save_as(editor, then.clone()));
    show_question(editor, dialog, is_modal);
}

fn offer_utf8(editor: &mut Editor, unencodable: Unencodable, path: PathBuf, then: Continuation) {
    let (line, character, is_modal) =
        (unencodable.line as usize - 1, unencodable.character, then.is_some());
    let dialog = Dialog::new("")
        .with_text(format!("This file's encoding cannot hold its text: {unencodable}."))
        .button("&Edit the Line", move |editor, _| {
            let start = editor.document().buffer().line(line).find(character).unwrap_or(0);
            let range = TextRange::on_line(line, start..start + character.len_utf8());
            editor.document_mut().select(Selection::of(range));
        })
        .button("Save as &UTF-8", move |editor, _| {
            editor.document_mut().convert_to(Encoding::Utf8);
            // The file may have changed while this question was open.
            match editor.document().on_disk(&*editor.files) {
                OnDisk::Changed => check_and_write(editor, path.clone(), then.clone()),
                OnDisk::Same | OnDisk::Gone => write_document(editor, &path, then.clone()),
            }
        });
    show_question(editor, dialog, is_modal);
}
