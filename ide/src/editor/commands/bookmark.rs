//! Bookmarks: any number without a name, and QuickBASIC's four with one.

use super::text;
use crate::editor::model::{Command, Editor, FilePosition, Mark, MarkKind};

pub static COMMANDS: &[Command] = &[
    text(
        "bookmark.toggle",
        "&Toggle Bookmark",
        "Marks the line, or takes its mark away",
        toggle_bookmark,
    ),
    text("bookmark.next", "Next Book&mark", "Goes to the next marked line", go_to_next),
    text("bookmark.set-0", "Set Bookmark 0", "", set_numbered::<0>),
    text("bookmark.set-1", "Set Bookmark 1", "", set_numbered::<1>),
    text("bookmark.set-2", "Set Bookmark 2", "", set_numbered::<2>),
    text("bookmark.set-3", "Set Bookmark 3", "", set_numbered::<3>),
    text("bookmark.visit-0", "Go to Bookmark 0", "", go_to_numbered::<0>),
    text("bookmark.visit-1", "Go to Bookmark 1", "", go_to_numbered::<1>),
    text("bookmark.visit-2", "Go to Bookmark 2", "", go_to_numbered::<2>),
    text("bookmark.visit-3", "Go to Bookmark 3", "", go_to_numbered::<3>),
];

fn mark_cursor(editor: &mut Editor, number: Option<u8>) {
    let document = editor.document_mut();
    document.marks.push(Mark {
        kind: MarkKind::Bookmark(number),
        range: crate::editor::text::TextRange::at(document.cursor()),
    });
}

pub fn toggle_bookmark(editor: &mut Editor) {
    let line = editor.document().cursor().line;
    if editor.document_mut().take_marks(|mark| mark.is_bookmark() && mark.line() == line).is_empty()
    {
        mark_cursor(editor, None);
    }
}

fn set_numbered<const NUMBER: u8>(editor: &mut Editor) {
    for document in &mut editor.workspace.documents {
        document.take_marks(|mark| mark.kind == MarkKind::Bookmark(Some(NUMBER)));
    }
    mark_cursor(editor, Some(NUMBER));
}

/// Goes to the first mark that is `predicate` after the cursor's line, round all the open files.
fn go_to_first(editor: &mut Editor, predicate: impl Fn(&Mark) -> bool) {
    let here = (editor.workspace.current, editor.document().cursor().line);
    let documents = editor.workspace.documents.iter().enumerate();
    let marks = documents.flat_map(|(index, document)| {
        document.marks.iter().map(move |mark| ((index, mark.line()), document, mark))
    });
    match marks.filter(|(_, _, mark)| predicate(mark)).min_by_key(|&(key, ..)| (key <= here, key)) {
        Some((_, document, mark)) => editor
            .jump_to_position(&FilePosition { path: document.path.clone(), pos: mark.range.start }),
        None => editor.set_status("There is no such bookmark"),
    }
}

fn go_to_numbered<const NUMBER: u8>(editor: &mut Editor) {
    go_to_first(editor, |mark| mark.kind == MarkKind::Bookmark(Some(NUMBER)));
}

fn go_to_next(editor: &mut Editor) {
    go_to_first(editor, Mark::is_bookmark);
}
