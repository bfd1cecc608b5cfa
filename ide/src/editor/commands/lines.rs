//! Changes to whole lines: those that the selection touches, or else the cursor's.

use qbide_compiler_core::services::{Highlight, highlight, line_number};

use super::{edit, text};
use crate::editor::model::{Command, Editor};
use crate::editor::text::{Edit, Intent, Pos, Selection, TextRange, motion};

pub static COMMANDS: &[Command] = &[
    text("edit.indent", "Indent", "Indents the selected lines, or types a tab", indent_lines),
    text("edit.outdent", "Outdent", "Takes one level of indentation from the lines", outdent_lines),
    text(
        "edit.comment",
        "Co&mment Lines",
        "Makes the lines comments, or code again",
        toggle_comment,
    ),
    text(
        "edit.duplicate-lines",
        "Duplicate Lines",
        "Repeats the lines below themselves",
        duplicate_lines,
    ),
    text("edit.move-lines-up", "Move Lines Up", "Swaps the lines with the one above", |editor| {
        move_lines(editor, false)
    }),
    text(
        "edit.move-lines-down",
        "Move Lines Down",
        "Swaps the lines with the one below",
        |editor| move_lines(editor, true),
    ),
];

/// The lines that are not blank, with their numbers.
fn list_nonblank_lines(editor: &Editor) -> impl Iterator<Item = (usize, &str)> + Clone {
    let document = editor.document();
    document
        .selected_range()
        .lines()
        .map(|line| (line, document.buffer().line(line)))
        .filter(|(_, text)| !text.trim().is_empty())
}

fn change_lines(editor: &mut Editor, edit: impl Fn(usize, &str) -> Edit) {
    let edits: Vec<_> = list_nonblank_lines(editor).map(|(line, text)| edit(line, text)).collect();
    let Selection { anchor, cursor } = editor.document().view_state.selection;
    let document = editor.document_mut();
    document.change(edits, Intent::Command);
    // A selection of whole lines stays one.
    let kept = |old: Pos, new: Pos| if old.column == 0 && anchor != cursor { old } else { new };
    let carried = document.view_state.selection;
    document.select(Selection {
        anchor: kept(anchor, carried.anchor),
        cursor: kept(cursor, carried.cursor),
    });
}

fn indent_lines(editor: &mut Editor) {
    if editor.document().selected_range().is_empty() {
        return edit::insert_tab(editor);
    }
    let spaces = " ".repeat(editor.tab_width());
    change_lines(editor, |line, text| {
        Edit::insert(Pos::new(line, 0), if text.starts_with('\t') { "\t" } else { &spaces })
    });
}

fn outdent_lines(editor: &mut Editor) {
    let tab_width = editor.tab_width();
    let level = move |text: &str| match text.starts_with('\t') {
        true => 1,
        false => text.bytes().take(tab_width).take_while(|&byte| byte == b' ').count(),
    };
    if list_nonblank_lines(editor).next().is_some() {
        return change_lines(editor, |line, text| {
            Edit::delete(TextRange::on_line(line, 0..level(text)))
        });
    }
    let range = TextRange::on_line(
        editor.document().cursor().line,
        0..level(editor.document().cursor_line()),
    );
    editor.document_mut().change([Edit::delete(range)], Intent::Erasing);
}

/// Where a line's code starts. Its number stays outside the comment, since jumps may lead to it.
fn find_code_start(text: &str) -> usize {
    let unnumbered = &text[line_number(text).map_or(0, |(_, digits)| digits.end)..];
    text.len() - unnumbered.trim_start_matches([' ', '\t']).len()
}

fn toggle_comment(editor: &mut Editor) {
    let mark = if editor.document().has_extension(&["toml"]) { "#" } else { "'" };
    // `'$INCLUDE` is live code, which needs a second mark to put it out of action.
    let is_metacommand = |code: &str| {
        highlight(code, Default::default()).iter().any(|(_, it)| *it == Highlight::Metacommand)
    };
    let is_comment = |text: &str| {
        let code = &text[find_code_start(text)..];
        code.starts_with(mark) && !is_metacommand(code)
    };
    if list_nonblank_lines(editor).all(|(_, text)| is_comment(text)) {
        return change_lines(editor, |line, text| {
            let start = find_code_start(text);
            Edit::delete(TextRange::on_line(
                line,
                start..start + 1 + usize::from(text[start + 1..].starts_with(' ')),
            ))
        });
    }
    let margin =
        list_nonblank_lines(editor).map(|(_, text)| find_code_start(text)).min().unwrap_or(0);
    change_lines(editor, |line, text| {
        let is_numbered = find_code_start(text) > motion::indentation(text).len();
        Edit::insert(
            Pos::new(line, if is_numbered { find_code_start(text) } else { margin }),
            &format!("{mark} "),
        )
    });
}

/// The lines without their last line end, and their text.
fn get_selected_lines(editor: &Editor) -> (TextRange, String) {
    let (buffer, lines) = (editor.document().buffer(), editor.document().selected_range().lines());
    let range = TextRange::between(Pos::new(*lines.start(), 0), buffer.line_end(*lines.end()));
    (range, buffer.slice(range))
}

fn duplicate_lines(editor: &mut Editor) {
    let (range, text) = get_selected_lines(editor);
    editor.document_mut().change([Edit::insert(range.start, &(text + "\n"))], Intent::Command);
}

/// It is the neighbour that moves, so the marks on the lines stay with them.
fn move_lines(editor: &mut Editor, down: bool) {
    let (TextRange { start, end }, _) = get_selected_lines(editor);
    let Some(neighbour) = (if down { Some(end.line + 1) } else { start.line.checked_sub(1) })
    else {
        return;
    };
    if !editor.visible_lines(editor.workspace.active()).contains(&neighbour) {
        return;
    }
    let document = editor.document_mut();
    let text = document.buffer().line(neighbour);
    let edits = match down {
        true => [
            Edit::delete(TextRange::between(end, Pos::new(neighbour, text.len()))),
            Edit::insert(start, &format!("{text}\n")),
        ],
        false => [
            Edit::insert(end, &format!("\n{text}")),
            Edit::delete(TextRange::between(Pos::new(neighbour, 0), start)),
        ],
    };
    let moved = |pos: Pos| Pos { line: if down { pos.line + 1 } else { pos.line - 1 }, ..pos };
    let Selection { anchor, cursor } = document.view_state.selection;
    document.change_and_select(
        edits,
        Intent::Command,
        Some(Selection { anchor: moved(anchor), cursor: moved(cursor) }),
    );
}
