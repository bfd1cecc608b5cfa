//! The status line: what the keys do now, or a message; then the dialect and the cursor's place.

use crossterm::event::KeyCode;
use qbide_compiler_core::services::Signature;
use qbide_compiler_core::source::Encoding;
use ratatui::layout::Rect;

use super::Canvas;
use crate::editor::commands;
use crate::editor::config::Role::{Status, StatusStrong};
use crate::editor::model::{Context, Editor, MAX_ANALYSED_COLUMNS, Pane, Run, Target};
use crate::editor::text::cells;
use crate::editor::widgets::row;

const EDITING: &[(&str, &str)] = &[
    ("help.topic", "Help"),
    ("view.menu", "Menu"),
    ("run.start", "Run"),
    ("debug.step", "Step"),
    ("view.subs", "Subs"),
    ("view.next-window", "Window"),
    ("view.output", "Output"),
    ("view.palette", "Commands"),
];
const PAUSED: &[(&str, &str)] = &[
    ("run.start", "Continue"),
    ("debug.step", "Step"),
    ("debug.step-over", "Over"),
    ("view.output", "Screen"),
    ("view.next-window", "Window"),
    ("debug.breakpoint", "Breakpoint"),
    ("run.restart", "Restart"),
];
const PAUSED_AFTER_EDIT: &[(&str, &str)] = &[
    ("run.start", "Continue"),
    ("run.restart", "Restart"),
    ("debug.step", "Step"),
    ("debug.step-over", "Over"),
    ("view.output", "Screen"),
    ("view.next-window", "Window"),
];
const WITH_ERRORS: &[(&str, &str)] = &[
    ("help.topic", "Help"),
    ("search.next-error", "Next Error"),
    ("run.start", "Run"),
    ("view.next-window", "Window"),
];
const EDITING_WHILE_RUNNING: &[(&str, &str)] =
    &[("view.next-window", "Window"), ("view.output", "Output"), ("run.restart", "Restart")];
const RUNNING: &[(&str, &str)] = &[
    ("run.break", "Pause"),
    ("view.output", "Screen"),
    ("view.next-window", "Editor"),
    ("run.speed", "Pace"),
    ("run.restart", "Restart"),
];
const AFTER_RUN: &[(&str, &str)] = &[("view.output", "Screen"), ("run.start", "Run Again")];
const IN_HELP: &[(KeyCode, &str)] = &[
    (KeyCode::Esc, "Close"),
    (KeyCode::Tab, "Link"),
    (KeyCode::Enter, "Follow"),
    (KeyCode::Backspace, "Back"),
];
const IN_ERRORS: &[(KeyCode, &str)] =
    &[(KeyCode::Enter, "Go There"), (KeyCode::F(1), "Explain"), (KeyCode::Esc, "Editor")];
const IN_IMMEDIATE: &[(KeyCode, &str)] =
    &[(KeyCode::Enter, "Execute Line"), (KeyCode::Up, "Earlier"), (KeyCode::Esc, "Editor")];
const IN_VARIABLES: &[(KeyCode, &str)] =
    &[(KeyCode::Right, "Open"), (KeyCode::Left, "Close"), (KeyCode::Esc, "Editor")];
const IN_WATCHES: &[(KeyCode, &str)] = &[
    (KeyCode::Right, "Open"),
    (KeyCode::Insert, "Add"),
    (KeyCode::Delete, "Delete"),
    (KeyCode::Esc, "Editor"),
];
const IN_DIALOG: &[(KeyCode, &str)] =
    &[(KeyCode::Enter, "Execute"), (KeyCode::Esc, "Cancel"), (KeyCode::Tab, "Next Field")];
const COMPLETING: &[(KeyCode, &str)] = &[(KeyCode::Tab, "Complete"), (KeyCode::Esc, "Close")];
const ANY_KEY: &str = " Press any key to continue ";

pub fn draw(canvas: &mut Canvas, editor: &Editor) {
    let line = row(editor.screen, usize::from(editor.screen.height) - 1);
    let is_modal = editor.menu.is_some() || !editor.dialogs.is_empty();
    let run = editor.run.as_ref().filter(|_| editor.panes.focus == Pane::Output && !is_modal);
    if let Some(run) = run.filter(|_| editor.output_area() == Some(editor.screen)) {
        // The program has this row too, so as little of it is covered as can be.
        let notice = editor.message.as_ref().map(|message| format!(" {message} "));
        canvas.right(
            line,
            notice.as_deref().unwrap_or(if run.is_running() { "" } else { ANY_KEY }),
            Status,
        );
        return;
    }
    canvas.fill(line, " ", Status);
    if !editor.dialogs.is_empty() {
        draw_keys(canvas, line, IN_DIALOG);
    } else if let Some(menu) = editor.menu {
        let about = menu
            .command()
            .map_or("Choose a menu with the arrow keys or its letter", |command| command.about);
        canvas.text(line, &format!(" {about}"), Status);
    } else if let Some(run) = run {
        draw_for_run(canvas, editor, run, line);
    } else {
        draw_for_editing(canvas, editor, line);
    }
}

fn draw_for_run(canvas: &mut Canvas, editor: &Editor, run: &Run, line: Rect) {
    match &editor.message {
        Some(message) => _ = canvas.text(line, &format!(" {message}"), Status),
        None if editor.program.is_building_for_run() => {
            _ = canvas.text(line, " Compiling...", Status)
        }
        None if run.is_running() => draw_shortcuts(canvas, editor, line, Context::Running, RUNNING),
        None => {
            let rest = canvas.link(line, ANY_KEY, StatusStrong, Target::Key(KeyCode::Esc));
            if editor.output_fills_screen() {
                canvas.right(rest, &format!("{} ", run.format_summary()), Status);
            } else {
                let has_more = run.with_screen(|screen| screen.scrollback_len() > 0);
                let rest = canvas.text(rest, if has_more { " <PgUp=Earlier>" } else { "" }, Status);
                let next = if run.is_paused() { PAUSED } else { AFTER_RUN };
                draw_shortcuts(canvas, editor, rest, Context::Editing, next);
            }
        }
    }
}

fn draw_for_editing(canvas: &mut Canvas, editor: &Editor, line: Rect) {
    let available = canvas.right(line, &format_position(editor), Status);
    if editor.program.is_building_for_run() {
        canvas.text(available, " Compiling...", Status);
    } else if let Some(message) = &editor.message {
        let area = if cells::width(message) < available.width.into() { available } else { line };
        canvas.text(area, &format!(" {message:width$}", width = line.width.into()), Status);
    } else if editor.completion.as_ref().is_some_and(|completion| completion.list.rows() > 0) {
        draw_keys(canvas, available, COMPLETING);
    } else if let Some(signature) = find_signature(editor) {
        draw_signature(canvas, signature, available);
    } else {
        let available =
            canvas.right(available, &format!(" {} ", describe_language(editor)), Status);
        draw_hints(canvas, editor, available);
    }
}

/// The keyboard's modes, and the cursor's line and column.
fn format_position(editor: &Editor) -> String {
    let (cursor, keyboard) = (editor.document().cursor(), &editor.keyboard);
    let cell = cells::cell_of(editor.document().cursor_line(), cursor.column, editor.tab_width());
    let prefix = keyboard.prefix.map(|key| format!(" {key}")).unwrap_or_default();
    let modes = [(keyboard.literal, " ^"), (keyboard.overwrite, " OVR")]
        .map(|(is_on, name)| if is_on { name } else { "" });
    format!("│{prefix}{} {:05}:{:03} ", modes.concat(), cursor.line + 1, cell + 1)
}

/// The form of the call that is being typed.
fn find_signature(editor: &Editor) -> Option<Signature> {
    let (document, cursor) = (editor.document(), editor.document().cursor());
    let is_typing = editor.panes.focus.is_editor() && document.is_being_typed();
    let view = editor.view().filter(|_| is_typing && cursor.column <= MAX_ANALYSED_COLUMNS)?;
    view.signature(document.cursor_line(), cursor.into())
}

/// A long one loses its start, so that the argument that is due stays in view.
fn draw_signature(canvas: &mut Canvas, Signature { text, active }: Signature, available: Rect) {
    let active = active.unwrap_or_default();
    let hidden =
        cells::width(&text[..active.end]).saturating_sub(available.width.saturating_sub(2).into());
    let start = cells::column_at(&text, hidden, 1).min(active.start);
    let parts = [
        (" ", Status),
        (&text[start..active.start], Status),
        (&text[active.clone()], StatusStrong),
        (&text[active.end..], Status),
    ];
    parts.into_iter().fold(available, |rest, (part, role)| canvas.text(rest, part, role));
}

fn draw_hints(canvas: &mut Canvas, editor: &Editor, available: Rect) {
    match editor.panes.focus {
        Pane::Help => draw_keys(canvas, available, IN_HELP),
        Pane::Errors => draw_keys(canvas, available, IN_ERRORS),
        Pane::Immediate => draw_keys(canvas, available, IN_IMMEDIATE),
        Pane::Variables => draw_keys(canvas, available, IN_VARIABLES),
        Pane::Watches => draw_keys(canvas, available, IN_WATCHES),
        _ if editor.debugger.stack.is_some() => {
            let available = canvas.text(available, " Paused", StatusStrong);
            let is_edited = editor.run.as_ref().is_some_and(|run| run.is_stale || run.is_patched);
            let hints = if is_edited { PAUSED_AFTER_EDIT } else { PAUSED };
            draw_shortcuts(canvas, editor, available, Context::Editing, hints)
        }
        _ if editor.active_run().is_some() => {
            draw_shortcuts(canvas, editor, available, Context::Editing, EDITING_WHILE_RUNNING)
        }
        _ if editor.problems.expanded => {
            draw_shortcuts(canvas, editor, available, Context::Editing, WITH_ERRORS)
        }
        _ => draw_shortcuts(canvas, editor, available, Context::Editing, EDITING),
    }
}

/// The dialect, what the program's strings hold, and the form of a file that is not text.
fn describe_language(editor: &Editor) -> String {
    let document = editor.document();
    let analysis = editor
        .program
        .checked
        .as_ref()
        .filter(|_| editor.view().is_some())
        .map(|checked| &checked.analysis);
    let dialect = analysis.map(|analysis| analysis.dialect.config().name.to_owned());
    let encoding = analysis.map_or(document.format.encoding, |analysis| analysis.encoding);
    let parts = [
        document.format.binary.map(|binary| binary.to_string()),
        dialect,
        Some(Encoding::name(encoding).to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// `<KEY=Name>`, as many as fit.
fn draw_hint_list(
    canvas: &mut Canvas,
    mut available: Rect,
    hints: impl Iterator<Item = (String, &'static str, Target)>,
) {
    for (key, name, target) in hints {
        let hint = format!("<{key}={name}>");
        if cells::width(&hint) >= available.width.into() {
            return;
        }
        available = canvas.text(available, " ", Status);
        available = canvas.link(available, &hint, Status, target);
    }
}

fn draw_keys(canvas: &mut Canvas, available: Rect, keys: &[(KeyCode, &'static str)]) {
    draw_hint_list(
        canvas,
        available,
        keys.iter().map(|&(code, name)| (code.to_string(), name, Target::Key(code))),
    );
}

fn draw_shortcuts(
    canvas: &mut Canvas,
    editor: &Editor,
    available: Rect,
    context: Context,
    ids: &[(&str, &'static str)],
) {
    let hint = |&(id, name)| {
        Some((
            editor.settings.keymap.label(context, id)?,
            name,
            Target::Command(commands::find(id)?),
        ))
    };
    draw_hint_list(canvas, available, ids.iter().filter_map(hint));
}
