//! Formats a line when the cursor leaves it, and removes a supplied line number that went unused.

use std::time::Duration;

use qbide_compiler_core::services::{format_line, line_number};

use crate::editor::model::{Document, Editor, Mark, MarkKind};
use crate::editor::text::{Edit, Intent, TextRange};

/// Long enough for the terminal to show a key before the compiler takes a processor.
const PAINT_DELAY: Duration = Duration::from_millis(4);

/// Formats each line that was typed in and that the cursor has now left.
pub fn format_departed_lines(editor: &mut Editor) {
    let typing = (editor.panes.focus.is_editor())
        .then(|| (editor.workspace.current, editor.document().cursor().line));
    if format_typed_lines(editor, typing) && !editor.program.is_awaited() {
        editor.sync_documents();
        editor.analyse_after(PAINT_DELAY);
    }
}

/// Formats the lines that were typed in, apart from `except`: a document index and a line. Returns
/// whether there were any.
pub fn format_typed_lines(editor: &mut Editor, except: Option<(usize, usize)>) -> bool {
    let (is_on, is_current) = (editor.options().tidy, editor.program.is_known());
    let mut any = false;
    for index in 0..editor.workspace.documents.len() {
        let document = &mut editor.workspace.documents[index];
        drop_unused_numbers(document, |line| Some((index, line)) != except);
        let left = document.take_marks(|mark| {
            mark.kind == MarkKind::Typed && Some((index, mark.line())) != except
        });
        let is_enabled = is_on && document.is_basic();
        for line in left.iter().filter(|_| is_enabled).map(|mark| mark.line()) {
            // An older analysis could put back the capitals that were just changed.
            if !format_document_line(editor, index, line, is_current) {
                editor.workspace.documents[index].mark_line(line, MarkKind::PendingRecase);
            }
            any = true;
        }
    }
    any
}

/// Gives the names in newly formatted lines their capitals, now that the analysis knows them.
pub fn recase_formatted_lines(editor: &mut Editor) {
    for index in 0..editor.workspace.documents.len() {
        let document = &mut editor.workspace.documents[index];
        let mut marks = document.take_marks(|mark| mark.kind == MarkKind::PendingRecase);
        marks.retain(|mark| document.mark_on(mark.line(), MarkKind::Typed).is_none());
        marks.iter().for_each(|mark| _ = format_document_line(editor, index, mark.line(), true));
    }
}

/// Formats a line of the document at `index`. With `recases_names`, names get the case of their
/// definitions. Returns whether they did.
fn format_document_line(
    editor: &mut Editor,
    index: usize,
    line: usize,
    recases_names: bool,
) -> bool {
    let document = &editor.workspace.documents[index];
    let (old, view) = (document.buffer().line(line), editor.program.view(&document.path));
    let view = view.filter(|_| recases_names);
    let edit = Edit::of_line(line, old, &format_line(old, editor.get_dialect(document), view));
    editor.workspace.documents[index].change(edit, Intent::Consequence);
    view.is_some()
}

pub fn is_bare(line: &str) -> bool {
    line_number(line).is_some_and(|(_, digits)| line[digits.end..].trim().is_empty())
}

/// Removes each supplied line number that has no text after it, on the lines that satisfy
/// `predicate`.
pub fn drop_unused_numbers(document: &mut Document, predicate: impl Fn(usize) -> bool) {
    let is_selected = |mark: &Mark| mark.kind == MarkKind::Numbered && predicate(mark.line());
    for line in document.take_marks(is_selected).iter().map(Mark::line) {
        let text = document.buffer().line(line);
        if let Some((_, digits)) = line_number(text).filter(|_| is_bare(text)) {
            let number = TextRange::on_line(line, digits.start..text.len());
            document.change([Edit::delete(number)], Intent::Consequence);
        }
    }
}
