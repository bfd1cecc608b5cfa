//! Typing, erasing and the clipboard.

use crossterm::event::KeyCode;
use qbide_compiler_core::services::{self, find_block_terminator, line_number};

use super::{complete, global, numbers, text};
use crate::editor::config::Key;
use crate::editor::model::{
    Clipboard, Command, Control, Dialog, Document, Editor, Effect, MarkKind, Pane,
    drop_unused_numbers,
};
use crate::editor::text::{Edit, Intent, Pos, Selection, TextRange, cells, motion};
use crate::editor::widgets::code_page_glyph;

pub static COMMANDS: &[Command] = &[
    text("edit.cut", "Cu&t", "Moves the selection, or the line, to the clipboard", |editor| {
        cut_range(editor, selection_or_line(editor))
    }),
    text("edit.copy", "&Copy", "Copies the selection, or the line, to the clipboard", |editor| {
        copy_range(editor, selection_or_line(editor))
    }),
    text("edit.paste", "&Paste", "Inserts what was last cut or copied", paste_clipboard)
        .when(|editor| !editor.clipboard.text.is_empty()),
    text("edit.clear", "Cl&ear", "Deletes the selection, or the next character", |editor| {
        erase_text(editor, true, motion::next)
    }),
    text("edit.select-all", "Select &All", "Selects all the text", select_all),
    text("edit.cut-line", "Cut Line", "Moves the line to the clipboard", |editor| {
        cut_range(editor, whole_line(editor))
    }),
    text(
        "edit.cut-to-line-end",
        "Cut to Line End",
        "Moves the rest of the line to the clipboard",
        cut_to_line_end,
    ),
    text("edit.backspace", "Backspace", "Deletes the character before the cursor", erase_backward),
    text(
        "edit.delete-word-left",
        "Delete Word Left",
        "Deletes back to the start of the word",
        |editor| erase_text(editor, false, motion::word_start),
    ),
    text("edit.delete-word-right", "Delete Word Right", "Deletes up to the next word", |editor| {
        erase_text(editor, true, motion::next_word_start)
    }),
    text(
        "edit.new-line",
        "New Line",
        "Breaks the line, keeping its indentation",
        insert_line_break,
    ),
    text("edit.open-line", "Open Line", "Breaks the line, and stays before the break", open_line),
    text("edit.overwrite", "Overwrite", "Switches between inserting and typing over", |editor| {
        editor.keyboard.overwrite ^= true
    }),
    text("edit.literal", "Control Character", "Types the next Ctrl key as a character", |editor| {
        editor.keyboard.literal = true
    }),
    text(
        "edit.ascii-chart",
        "ASCII C&hart...",
        "Inserts any character of the PC, or its code",
        open_ascii_chart,
    ),
    global(
        "edit.cancel",
        "Cancel",
        "Closes help and old output, and drops the selection",
        cancel_mode,
    ),
];

pub fn type_character(editor: &mut Editor, character: char) {
    let line = editor.document().cursor().line;
    // Someone who types a line's number wants that one, not the one that was supplied.
    drop_unused_numbers(editor.document_mut(), |at| at == line && character.is_ascii_digit());
    let (document, overwrite) = (editor.document(), editor.keyboard.overwrite);
    let mut range = document.selected_range();
    if overwrite && range.is_empty() {
        range.end.column = motion::next(document.cursor_line(), range.end.column);
    }
    let intent = if character == ' ' { Intent::Spacing } else { Intent::Typing };
    editor.document_mut().replace(range, character.encode_utf8(&mut [0; 4]), intent);
    remove_repeated_terminator(editor.document_mut());
    complete::after_typing(editor, character);
}

/// Someone who copies a listing types its END SUB, though Enter has supplied one below.
fn remove_repeated_terminator(document: &mut Document) {
    let (line, buffer) = (document.cursor().line, document.buffer());
    let below = buffer.line(line + 1).trim();
    let is_repeated = !below.is_empty() && buffer.line(line).trim().eq_ignore_ascii_case(below);
    let mut above = buffer.lines()[..line].iter().rev();
    if is_repeated && above.find_map(|text| find_block_terminator(text)) == Some(below) {
        document.change([Edit::delete(buffer.whole_lines(line, line))], Intent::Consequence);
        document.move_to(document.buffer().line_end(line), false);
    }
}

/// Ctrl+A is character 1, and so on. A line end cannot be part of a line.
pub fn type_literal(editor: &mut Editor, key: Key) {
    let character = match key.code {
        KeyCode::Char(c) if key.control() && c.is_ascii() => char::from(c as u8 & 0x1F),
        KeyCode::Char(c) => c,
        KeyCode::Tab => '\t',
        KeyCode::Esc => '\x1b',
        _ => return,
    };
    if !matches!(character, '\r' | '\n' | '\0') {
        type_character(editor, character);
    }
}

pub fn insert(editor: &mut Editor, text: &str) {
    let document = editor.document_mut();
    document.replace(document.selected_range(), text, Intent::Command);
}

/// One edit, which is neither indented nor formatted.
pub fn paste_text(editor: &mut Editor, text: &str) {
    let is_numbered = line_number(text).is_some();
    drop_unused_numbers(editor.document_mut(), |_| is_numbered);
    let edit = Edit::replace(
        editor.document().selected_range(),
        &text.replace("\r\n", "\n").replace('\r', "\n"),
    );
    let end = Selection::at(edit.end());
    editor.document_mut().change_and_select([edit], Intent::Command, Some(end));
}

fn paste_clipboard(editor: &mut Editor) {
    let (text, selected) = (editor.clipboard.text.clone(), editor.document().selected_range());
    if editor.clipboard.is_line && selected.is_empty() {
        editor
            .document_mut()
            .change([Edit::insert(Pos::new(selected.start.line, 0), &text)], Intent::Command);
    } else {
        paste_text(editor, &text);
    }
}

/// What to cut or copy, and whether it counts as a whole line.
type Clip = (TextRange, bool);

fn whole_line(editor: &Editor) -> Clip {
    let line = editor.document().cursor().line;
    (editor.document().buffer().whole_lines(line, line), true)
}

fn selection_or_line(editor: &Editor) -> Clip {
    let selected = editor.document().selected_range();
    if selected.is_empty() { whole_line(editor) } else { (selected, false) }
}

fn copy_range(editor: &mut Editor, (range, is_line): Clip) {
    let mut text = editor.document().buffer().slice(range);
    if text.is_empty() {
        return;
    }
    if is_line && !text.ends_with('\n') {
        text.push('\n');
    }
    editor.emit(Effect::Copy(text.clone()));
    editor.clipboard = Clipboard { text, is_line };
}

fn cut_range(editor: &mut Editor, clip: Clip) {
    copy_range(editor, clip);
    editor.document_mut().replace(clip.0, "", Intent::Command);
}

fn cut_to_line_end(editor: &mut Editor) {
    let cursor = editor.document().cursor();
    cut_range(
        editor,
        (TextRange::between(cursor, editor.document().buffer().line_end(cursor.line)), false),
    );
}

fn select_all(editor: &mut Editor) {
    let lines = editor.visible_lines(editor.workspace.active());
    let document = editor.document_mut();
    document.select(Selection {
        anchor: Pos::new(*lines.start(), 0),
        cursor: document.buffer().line_end(*lines.end()),
    });
}

fn erase_text(editor: &mut Editor, forward: bool, step: fn(&str, usize) -> usize) {
    let along = if forward { motion::forward } else { motion::back };
    let document = editor.document_mut();
    match document.selected_range() {
        at if at.is_empty() => document.replace(
            TextRange::between(at.start, along(document.buffer(), at.start, step)),
            "",
            Intent::Erasing,
        ),
        selected => document.replace(selected, "", Intent::Command),
    }
}

/// Within the spaces that indent a line, it goes back to the last tab stop.
fn erase_backward(editor: &mut Editor) {
    let (document, tab_width) = (editor.document(), editor.tab_width());
    let Pos { line, column } = document.cursor();
    if column == 0
        || !document.selected_range().is_empty()
        || document.cursor_line()[..column].contains(|c| c != ' ')
    {
        return erase_text(editor, false, motion::previous);
    }
    editor.document_mut().replace(
        TextRange::on_line(line, (column - 1) / tab_width * tab_width..column),
        "",
        Intent::Erasing,
    );
}

fn insert_line_break(editor: &mut Editor) {
    drop_unused_numbers(editor.document_mut(), |_| true);
    let (document, options) = (editor.document(), editor.options());
    let mut range = document.selected_range();
    let line = document.buffer().line(range.start.line);
    let before = &line[..range.start.column];
    let indent = if options.auto_indent { motion::indentation(before) } else { "" };
    let is_at_end = range.end == document.buffer().line_end(range.end.line);
    let end = find_block_terminator(before).filter(|end| {
        is_at_end
            && document.is_basic()
            && !services::is_library_prototype(document.buffer().lines(), range.end.line)
            && !services::is_block_closed(document.buffer().lines(), range.end.line, end)
    });
    let number = (options.auto_number && is_at_end && range.is_empty() && document.is_basic())
        .then(|| numbers::next_number(document.buffer(), range.end.line))
        .flatten();
    let deeper = if end.is_some() && options.auto_indent { editor.tab_width() } else { 0 };
    let opening = format!(
        "\n{indent}{:deeper$}{}",
        "",
        number.map(|it| format!("{it} ")).unwrap_or_default()
    );
    // The indentation that the last Enter supplied is not left behind on an empty line.
    if is_at_end && before == indent {
        range.start.column = 0;
    }
    let cursor = Selection::at(Pos::new(range.start.line + 1, opening.len() - 1));
    let closing = end.map(|end| format!("\n{indent}{end}")).unwrap_or_default();
    editor.document_mut().change_and_select(
        [Edit::replace(range, &(opening + &closing))],
        Intent::Command,
        Some(cursor),
    );
    if number.is_some() {
        editor.document_mut().mark_line(cursor.cursor.line, MarkKind::Numbered);
    }
}

fn open_line(editor: &mut Editor) {
    let cursor = editor.document().cursor();
    editor.document_mut().change_and_select(
        [Edit::insert(cursor, "\n")],
        Intent::Command,
        Some(Selection::at(cursor)),
    );
}

/// Spaces up to the next tab stop.
pub fn insert_tab(editor: &mut Editor) {
    let (document, tab_width) = (editor.document(), editor.tab_width());
    let selected = document.selected_range();
    let cell = cells::cell_of(document.cursor_line(), selected.start.column, tab_width);
    let was_typed = document.is_being_typed();
    let document = editor.document_mut();
    document.replace(selected, &" ".repeat(tab_width - cell % tab_width), Intent::Spacing);
    // Indenting a line is no reason to format it.
    document.take_marks(|mark| mark.kind == MarkKind::Typed && !was_typed);
}

fn cancel_mode(editor: &mut Editor) {
    if editor.help.take().is_none()
        && (editor.panes.focus.is_editor() || editor.panes.focus == Pane::Output)
    {
        let cursor = editor.document().cursor();
        editor.document_mut().move_to(cursor, false);
        editor.problems.expanded = false;
        if editor.active_run().is_none() {
            editor.dismiss_run();
        }
        editor.show_diagnostics();
    }
    editor.panes.maximized &= editor.panes.focus.is_editor();
    editor.focus_editor();
}

fn open_ascii_chart(editor: &mut Editor) {
    let code =
        |editor: &mut Editor, dialog: Dialog| insert(editor, &format!("CHR$({})", dialog.chart()));
    let dialog = Dialog::new("ASCII Chart").with_width(67).with("", Control::Chart(b'A'));
    let dialog = dialog.button("&Character", move |editor, dialog| match dialog.chart() {
        // A string cannot hold these as they are.
        0..32 | 127 => code(editor, dialog),
        other => insert(editor, code_page_glyph(other).encode_utf8(&mut [0; 4])),
    });
    editor.dialogs.push(dialog.button("C&HR$", code).cancel());
}
