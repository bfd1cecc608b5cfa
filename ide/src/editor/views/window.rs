//! A window's frame and title, and the contents of the help and error windows.

use qbide_compiler_core::services;
use ratatui::layout::{Margin, Rect};

use super::{Canvas, debugger, editor, output};
use crate::editor::config::Role;
use crate::editor::model::{Editor, HelpWindow, Owner, Pane, Target};
use crate::editor::text::cells;
use crate::editor::widgets::{Axis, row};

/// What the corners and the maximize button take of a title row, on each side.
const TITLE_MARGIN: u16 = 5;

pub fn draw(canvas: &mut Canvas, editor: &Editor, pane: Pane, area: Rect, is_first: bool) {
    if area.is_empty() {
        return;
    }
    draw_title(canvas, editor, pane, area, is_first);
    let body = Rect { y: area.y + 1, height: area.height - 1, ..area };
    let inside = editor.get_inner_area(pane);
    canvas.fill(body, "│", Role::Frame);
    canvas.fill(inside, " ", if pane == Pane::Help { Role::Help } else { Role::Editor });
    canvas.target(inside, Target::Body(pane));
    let position = match (pane, &editor.help) {
        (Pane::Upper | Pane::Lower, _) => {
            editor::draw(canvas, editor, pane);
            editor.scroll_position(pane, Axis::Vertical)
        }
        (Pane::Help, Some(help)) => {
            draw_help(canvas, help, inside.inner(Margin::new(1, 0)));
            help.position()
        }
        (Pane::Errors, _) => {
            draw_errors(canvas, editor, inside);
            editor.problems.list.position()
        }
        (Pane::Watches | Pane::Variables, _) => {
            debugger::draw_tree(canvas, editor, pane, inside);
            editor.tree(pane).position()
        }
        (Pane::Immediate, _) => return debugger::draw_immediate(canvas, editor, inside),
        _ => return output::draw(canvas, editor),
    };
    let bar = |axis| Target::Bar(Owner::Pane(pane), axis);
    if editor.options().scroll_bars
        && (pane == editor.panes.focus || pane == editor.workspace.active())
    {
        let right_edge = Rect { x: inside.right(), width: 1, ..inside };
        canvas.scroll_bar(right_edge, Axis::Vertical, position, bar(Axis::Vertical));
    }
    if editor.has_bottom_bar(pane, area) {
        let bottom_edge = Rect { y: inside.bottom(), height: 1, ..inside };
        canvas.scroll_bar(
            bottom_edge,
            Axis::Horizontal,
            editor.scroll_position(pane, Axis::Horizontal),
            bar(Axis::Horizontal),
        );
    }
}

/// The names in a title, each with what a click on it means and whether it names what is shown.
fn list_names(editor: &Editor, pane: Pane) -> Vec<(String, Target, bool)> {
    let title = match (pane, &editor.help, &editor.run) {
        (Pane::Help, Some(help), _) => format!("Help: {}", help.page.title),
        (Pane::Output, _, Some(run)) => format!("{}: {}", run.get_title(), run.format_summary()),
        (Pane::Watches, ..) => "Watches".to_owned(),
        (Pane::Immediate, ..) => "Immediate".to_owned(),
        (Pane::Variables, ..) => {
            let frame = editor.debugger.stack.as_ref().and_then(|it| it.frames.get(it.selected));
            format!("Variables: {}", frame.map_or("", |frame| &frame.name))
        }
        (Pane::Errors, ..) if editor.problems.all.is_empty() => "Errors".to_owned(),
        (Pane::Errors, ..) if editor.run_error.is_some() => "Run-time error".to_owned(),
        (Pane::Errors, ..) => editor.problems.format_summary(),
        _ => return file_names(editor, pane),
    };
    vec![(title, Target::Title(pane), true)]
}

fn file_names(editor: &Editor, pane: Pane) -> Vec<(String, Target, bool)> {
    let (shown, (document, view_state)) =
        (editor.workspace.shown_in(pane), editor.workspace.window(pane));
    let documents = editor.workspace.documents.iter().enumerate();
    let mut names: Vec<_> = documents
        .map(|(index, document)| (document.title(), Target::File(pane, index), index == shown))
        .collect();
    names[shown].1 = Target::Title(pane);
    if editor.options().procedure_view
        && let (_, Some(opener)) =
            services::find_section(document.buffer().lines(), view_state.selection.cursor.line)
    {
        names[shown].0 +=
            &format!(":{}", services::find_procedure_name(document.buffer().line(opener)));
    }
    names
}

fn draw_title(canvas: &mut Canvas, editor: &Editor, pane: Pane, area: Rect, is_first: bool) {
    let line = row(area, 0);
    canvas.rule(line, if is_first { ["┌", "┐"] } else { ["├", "┤"] }, Role::Frame);
    canvas.target(line, Target::Title(pane));
    let available = line.inner(Margin::new(TITLE_MARGIN, 0));
    let mut names = list_names(editor, pane);
    let width = |names: &[(String, Target, bool)]| {
        names.iter().map(|(name, ..)| cells::width(name) + 3).sum::<usize>() - 1
    };
    // The files furthest from the one in view give way.
    while names.len() > 1 && width(&names) > available.width.into() {
        let shown = names.iter().position(|&(.., is_shown)| is_shown).unwrap_or(0);
        names.remove(if shown * 2 >= names.len() { 0 } else { names.len() - 1 });
    }
    let indent = (usize::from(available.width).saturating_sub(width(&names)) / 2) as u16;
    let mut rest = Rect { x: available.x + indent, width: available.width - indent, ..available };
    for (name, target, is_shown) in &names {
        let role = match (is_shown, pane == editor.panes.focus) {
            (true, true) => Role::ActiveTitle,
            (true, false) if names.len() > 1 => Role::Keyword,
            _ => Role::Frame,
        };
        rest = canvas.link(rest, &format!(" {name} "), role, *target);
        rest = canvas.text(rest, "─", Role::Frame);
    }
    if pane == editor.panes.focus {
        let button = Rect { x: available.right(), width: 3, ..line };
        canvas.link(button, "┤ ├", Role::Frame, Target::Maximize(pane));
        canvas.centered(button, if editor.panes.maximized { "↕" } else { "↑" }, Role::ActiveTitle);
    }
}

fn draw_help(canvas: &mut Canvas, help: &HelpWindow, area: Rect) {
    for (index, spans) in help.rows.iter().skip(help.top).take(area.height.into()).enumerate() {
        spans.iter().fold(row(area, index), |rest, piece| match piece.link {
            Some(link) if help.selected == piece.link => {
                canvas.link(rest, &piece.text, Role::HelpSelected, Target::Link(link))
            }
            Some(link) => canvas.link(rest, &piece.text, piece.role, Target::Link(link)),
            None => canvas.text(rest, &piece.text, piece.role),
        });
    }
}

fn draw_errors(canvas: &mut Canvas, editor: &Editor, area: Rect) {
    let Some(problem) = editor.problems.selected() else {
        canvas.text(area, " No errors", Role::Gutter);
        return;
    };
    let advice = problem.format_advice(editor.advice_width(), &*editor.files);
    let severity = if problem.is_error { Role::Error } else { Role::Warning };
    let roles =
        [Role::Editor, if editor.panes.focus == Pane::Errors { Role::Selection } else { severity }];
    let target = |row| Target::Row(Owner::Pane(Pane::Errors), row);
    let selected = editor.problems.list.draw(canvas, area, advice.len(), roles, target);
    for (line, index) in advice.iter().zip(usize::from(selected.bottom() - area.y)..) {
        canvas.text(row(area, index), &format!("   {line}"), Role::Comment);
    }
}
