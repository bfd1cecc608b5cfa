//! The debugger's windows: watches, variables with the calls beside them, and Immediate.

use ratatui::layout::{Margin, Rect};

use super::Canvas;
use crate::debugger::{Row, Value};
use crate::editor::config::Role;
use crate::editor::model::{Editor, ImmediateResult, Line, Owner, Pane, Target, value_text};
use crate::editor::text::cells;
use crate::editor::widgets::row;

/// The calls are listed only in a window that is twice as wide.
const CALLS_COLUMNS: u16 = 30;
const INDENT: usize = 2;

pub fn draw_tree(canvas: &mut Canvas, editor: &Editor, pane: Pane, inside: Rect) {
    let area = if pane == Pane::Variables { draw_calls(canvas, editor, inside) } else { inside };
    let tree = editor.tree(pane);
    let lines: Vec<_> = tree.lines_in_view().collect();
    let widest = lines.iter().map(|line| cells::width(&format_label(line))).max().unwrap_or(0);
    let value_x = (widest + 2).min(usize::from(area.width) / 2) as u16;
    for (index, line) in lines.iter().enumerate() {
        let is_selected = pane == editor.panes.focus && line.number == tree.position().0;
        draw_line(canvas, line, row(area, index), value_x, is_selected);
        canvas.target(row(area, index), Target::Row(Owner::Pane(pane), line.number));
    }
}

fn format_label(line: &Line) -> String {
    let sign = match line.row.map(|row| &row.value) {
        _ if line.is_open => '▼',
        Some(Value::Aggregate(_)) => '►',
        _ => ' ',
    };
    let name = line.row.map_or("", |row| &row.name);
    format!("{:indent$}{sign}{name}", "", indent = line.depth * INDENT)
}

fn draw_line(canvas: &mut Canvas, line: &Line, area: Rect, value_x: u16, is_selected: bool) {
    let role = |own| if is_selected { Role::Selection } else { own };
    canvas.fill(area, " ", role(Role::Editor));
    let name_role = if line.has_changed { Role::Warning } else { Role::Editor };
    let rest = canvas.text(area, &format_label(line), role(name_role));
    let Some(row) = line.row else { return };
    let x = (rest.x + 1).max(area.x + value_x).min(area.right());
    let value_role = if line.has_changed { Role::Warning } else { role_of(row) };
    let rest = canvas.text(
        Rect { x, width: area.right() - x, ..area },
        &value_text(row),
        role(value_role),
    );
    if !matches!(row.value, Value::Aggregate(_)) && cells::width(&row.ty) + 2 < rest.width.into() {
        canvas.right(rest, &format!("{} ", row.ty), role(Role::Gutter));
    }
}

fn role_of(row: &Row) -> Role {
    match row.value {
        Value::Number(_) => Role::Number,
        Value::String { .. } => Role::String,
        Value::Aggregate(_) | Value::Error(_) => Role::Comment,
    }
}

/// Returns what is left of `area`.
fn draw_calls(canvas: &mut Canvas, editor: &Editor, area: Rect) -> Rect {
    let is_wide = area.width >= 2 * CALLS_COLUMNS;
    let Some(stack) = editor.debugger.stack.as_ref().filter(|it| is_wide && it.frames.len() > 1)
    else {
        return area;
    };
    let rule = Rect { x: area.right() - CALLS_COLUMNS - 1, width: 1, ..area };
    canvas.fill(rule, "│", Role::Frame);
    let calls = Rect { x: rule.right(), width: CALLS_COLUMNS, ..area };
    let rows = usize::from(area.height);
    let first =
        (stack.selected + 2).min(stack.frames.len()).saturating_sub(rows).min(stack.selected);
    for (index, frame) in stack.frames.iter().enumerate().skip(first).take(rows) {
        let (line, (name, location)) = (row(calls, index - first), editor.describe_frame(frame));
        let (sign, role) =
            if index == stack.selected { ('►', Role::Keyword) } else { (' ', Role::Editor) };
        let rest = canvas.text(line, &format!("{sign}{name} "), role);
        if cells::width(&location) < rest.width.into() {
            canvas.right(rest, &format!("{location} "), Role::Gutter);
        }
        canvas.target(line, Target::Frame(index));
    }
    Rect { width: rule.x - area.x, ..area }
}

/// The latest lines and their answers, and the line that is being typed.
pub fn draw_immediate(canvas: &mut Canvas, editor: &Editor, inside: Rect) {
    let (immediate, area) = (&editor.debugger.immediate, inside.inner(Margin::new(1, 0)));
    let is_focused = editor.panes.focus == Pane::Immediate;
    let has_field = is_focused || !immediate.field.text().is_empty();
    let available = usize::from(area.height).saturating_sub(has_field.into());
    let mut rows = Vec::new();
    for entry in &immediate.history[immediate.history.len().saturating_sub(available)..] {
        rows.push((entry.line.clone(), Role::Editor));
        let (text, role) = match &entry.answer {
            Some(ImmediateResult::Value(row)) => (format!("= {}", value_text(row)), role_of(row)),
            Some(ImmediateResult::Error(reason)) => (reason.clone(), Role::Error),
            None => continue,
        };
        let lines = cells::wrap(&text, usize::from(area.width).saturating_sub(INDENT));
        rows.extend(
            lines.iter().take(available).map(|line| (format!("{:INDENT$}{line}", ""), role)),
        );
    }
    let rows = &rows[rows.len().saturating_sub(available)..];
    for (index, (text, role)) in rows.iter().enumerate() {
        canvas.text(row(area, index), text, *role);
    }
    let roles = [Role::Keyword, Role::Selection];
    immediate.field.draw(canvas, row(area, rows.len()), roles, is_focused);
}
