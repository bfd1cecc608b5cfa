//! Moving the cursor, and scrolling.

use super::motion as command;
use crate::editor::model::{Command, Editor};
use crate::editor::text::{Pos, cells, motion};
use crate::editor::widgets::{Axis, Scroll};

pub static COMMANDS: &[Command] = &[
    command("cursor.left", "Left", |editor| move_sideways(editor, false, motion::previous)),
    command("cursor.right", "Right", |editor| move_sideways(editor, true, motion::next)),
    command("cursor.word-left", "Word Left", |editor| {
        move_by_step(editor, false, motion::word_start)
    }),
    command("cursor.word-right", "Word Right", |editor| {
        move_by_step(editor, true, motion::next_word_start)
    }),
    command("cursor.up", "Up", |editor| move_by_lines(editor, -1)),
    command("cursor.down", "Down", |editor| move_by_lines(editor, 1)),
    command("cursor.page-up", "Page Up", |editor| move_by_pages(editor, -1)),
    command("cursor.page-down", "Page Down", |editor| move_by_pages(editor, 1)),
    command("cursor.home", "First Word of the Line", move_to_indentation),
    command("cursor.line-start", "Start of the Line", |editor| move_to_column(editor, 0)),
    command("cursor.line-end", "End of the Line", |editor| move_to_column(editor, usize::MAX)),
    command("cursor.next-line", "Start of the Next Line", move_to_next_line),
    command("cursor.window-top", "Top of the Window", |editor| {
        move_to_line(editor, get_top_line(editor))
    }),
    command("cursor.window-bottom", "Bottom of the Window", |editor| {
        move_to_line(editor, get_bottom_line(editor))
    }),
    command("cursor.start", "Start of the Text", |editor| move_cursor(editor, Pos::default())),
    command("cursor.end", "End of the Text", |editor| move_cursor(editor, Pos::new(usize::MAX, 0))),
    command("scroll.up", "Scroll Up", |editor| scroll_by_lines(editor, -1)),
    command("scroll.down", "Scroll Down", |editor| scroll_by_lines(editor, 1)),
    command("scroll.left", "Scroll Left", |editor| scroll_sideways(editor, -1)),
    command("scroll.right", "Scroll Right", |editor| scroll_sideways(editor, 1)),
];

type Step = fn(&str, usize) -> usize;

/// Goes as near to `pos` as the lines in view allow.
fn move_cursor(editor: &mut Editor, pos: Pos) {
    let (lines, extend) =
        (editor.visible_lines(editor.workspace.active()), editor.keyboard.extending);
    let document = editor.document_mut();
    let pos = pos.clamp(Pos::new(*lines.start(), 0), document.buffer().line_end(*lines.end()));
    document.move_to(pos, extend);
}

fn move_by_step(editor: &mut Editor, forward: bool, step: Step) {
    let along = if forward { motion::forward } else { motion::back };
    move_cursor(editor, along(editor.document().buffer(), editor.document().cursor(), step));
}

/// Without Shift, Left and Right leave a selection at its own ends.
fn move_sideways(editor: &mut Editor, forward: bool, one: Step) {
    match editor.document().selected_range() {
        selected if selected.is_empty() || editor.keyboard.extending => {
            move_by_step(editor, forward, one)
        }
        selected => move_cursor(editor, if forward { selected.end } else { selected.start }),
    }
}

fn move_to_column(editor: &mut Editor, column: usize) {
    move_cursor(editor, Pos::new(editor.document().cursor().line, column));
}

/// From the first word, it goes on to the first column.
fn move_to_indentation(editor: &mut Editor) {
    let indent = motion::indentation(editor.document().cursor_line()).len();
    move_to_column(editor, if editor.document().cursor().column == indent { 0 } else { indent });
}

fn move_to_next_line(editor: &mut Editor) {
    let line = editor.document().cursor().line + 1;
    move_cursor(
        editor,
        Pos::new(line, motion::indentation(editor.document().buffer().line(line)).len()),
    );
}

fn move_to_line(editor: &mut Editor, line: usize) {
    let (document, lines) = (editor.document(), editor.visible_lines(editor.workspace.active()));
    let line = line.clamp(*lines.start(), *lines.end());
    let here =
        || cells::cell_of(document.cursor_line(), document.cursor().column, editor.tab_width());
    let goal = document.view_state.goal.unwrap_or_else(here);
    move_cursor(
        editor,
        Pos::new(line, cells::column_at(document.buffer().line(line), goal, editor.tab_width())),
    );
    editor.document_mut().view_state.goal = Some(goal);
}

fn move_by_lines(editor: &mut Editor, lines: isize) {
    move_to_line(editor, editor.document().cursor().line.saturating_add_signed(lines));
}

fn get_window_height(editor: &Editor) -> usize {
    editor.text_area(editor.workspace.active()).height.max(1).into()
}

fn get_top_line(editor: &Editor) -> usize {
    editor.document().view_state.top
}

fn get_bottom_line(editor: &Editor) -> usize {
    get_top_line(editor) + get_window_height(editor) - 1
}

fn move_by_pages(editor: &mut Editor, pages: isize) {
    let (pane, lines) =
        (editor.workspace.active(), pages * (get_window_height(editor).max(2) as isize - 1));
    if pages < 0 || get_bottom_line(editor) < *editor.visible_lines(pane).end() {
        editor.scroll(pane, Axis::Vertical, Scroll::By(lines));
    }
    move_by_lines(editor, lines);
}

/// The cursor moves only to stay in view.
fn scroll_by_lines(editor: &mut Editor, lines: isize) {
    editor.scroll(editor.workspace.active(), Axis::Vertical, Scroll::By(lines));
    let line = editor.document().cursor().line;
    if !(get_top_line(editor)..=get_bottom_line(editor)).contains(&line) {
        move_to_line(editor, line.clamp(get_top_line(editor), get_bottom_line(editor)));
    }
}

fn scroll_sideways(editor: &mut Editor, pages: isize) {
    let pane = editor.workspace.active();
    editor.scroll(
        pane,
        Axis::Horizontal,
        Scroll::By(pages * editor.text_area(pane).width as isize / 2),
    );
}
