//! A dialog in QuickBASIC's look: a box with a shadow, and its buttons below a rule.

use ratatui::layout::{Margin, Position, Rect, Size};

use super::{Canvas, editor};
use crate::editor::config::Role;
use crate::editor::model::{CHART_COLUMNS, Context, Control, Dialog, Editor, Owner, Part, Target};
use crate::editor::text::cells;
use crate::editor::widgets::{
    Axis, List, access_letter, code_page_glyph, label_width, row, without_marker,
};

const LABEL: [Role; 2] = [Role::Dialog, Role::DialogKey];
/// The widest that a message runs before it wraps.
const TEXT_COLUMNS: usize = 62;
/// The top and bottom edges, the rule and the buttons.
const FRAME_ROWS: u16 = 4;
/// One row in a box.
const BOX_ROWS: u16 = 3;
const BUTTON_GAP: u16 = 3;
const CHART_ROWS: u16 = 256 / CHART_COLUMNS as u16;

pub fn draw_modal(canvas: &mut Canvas, editor: &Editor, dialog: &Dialog) {
    canvas.cursor = None;
    canvas.target(editor.screen, Target::Inert);
    draw(canvas, editor, dialog, true);
}

/// The cursor stays in the text, and the bottom edge names the keys that answer.
pub fn draw_notice(canvas: &mut Canvas, editor: &Editor, dialog: &Dialog) {
    let area = draw(canvas, editor, dialog, false);
    let letters = dialog.buttons.iter().filter_map(|(label, _)| access_letter(label));
    let keys: Vec<_> = letters.map(|letter| format!("Alt+{}", letter.to_uppercase())).collect();
    let focus_key = editor.settings.keymap.label(Context::Editing, "view.next-window");
    let hint = match focus_key {
        _ if keys.is_empty() => " Esc closes ".to_owned(),
        Some(key) => format!(" {} or Esc; {key} selects ", keys.join(", ")),
        None => format!(" {} or Esc ", keys.join(", ")),
    };
    let edge = row(area.inner(Margin::new(1, 0)), usize::from(area.height).saturating_sub(1));
    canvas.centered(edge, &hint, Role::Dialog);
}

/// Returns the dialog's area.
fn draw(canvas: &mut Canvas, editor: &Editor, dialog: &Dialog, has_focus: bool) -> Rect {
    let screen = editor.screen;
    let width = inner_width(dialog).min((screen.width - 4).min(screen.width.max(80) - 8));
    let rows: Vec<&[Part]> = dialog.parts.chunk_by(|_, next| next.beside).collect();
    let heights = compute_row_heights(dialog, &rows, width, screen.height - 1 - FRAME_ROWS);
    let height = heights.iter().sum::<u16>() + FRAME_ROWS - u16::from(rows.is_empty());
    let area = compute_area(editor, dialog, Size::new(width + 4, height.min(screen.height - 1)));
    canvas.target(area, Target::Inert);
    canvas.shadow(area);
    let inside = canvas.frame(area, Role::Dialog).inner(Margin::new(1, 0));
    if !dialog.title.is_empty() {
        let title = format!(" {} ", dialog.title);
        canvas.centered(area.inner(Margin::new(1, 0)), &title, Role::Dialog);
    }
    let body = Rect { height: inside.height.saturating_sub(2), ..inside };
    draw_rows(canvas, dialog, &rows, &heights, body);
    if !rows.is_empty() {
        canvas.rule(Rect { y: body.bottom(), ..area }, ["├", "┤"], Role::Dialog);
    }
    let button_row = row(inside, usize::from(inside.height).saturating_sub(1));
    draw_buttons(canvas, dialog, button_row, has_focus);
    area
}

/// If they do not all fit, the first are left out until the one with the focus does.
fn draw_rows(canvas: &mut Canvas, dialog: &Dialog, rows: &[&[Part]], heights: &[u16], body: Rect) {
    let parts_before = |row: usize| rows[..row].iter().map(|parts| parts.len()).sum::<usize>();
    let focused = (0..rows.len()).find(|&row| dialog.focus < parts_before(row + 1)).unwrap_or(0);
    let fits = |&first: &usize| heights[first..=focused].iter().sum::<u16>() <= body.height;
    let first = (0..focused).find(fits).unwrap_or(focused);
    let (mut y, mut index) = (body.y, parts_before(first));
    for (parts, &height) in rows.iter().zip(heights).skip(first) {
        let share = (body.width + 1) / parts.len() as u16;
        for (column, part) in (0..).zip(*parts) {
            let area = Rect::new(body.x + column * share, y, share - 1, height).intersection(body);
            draw_part(canvas, dialog, part, index, area);
            index += 1;
        }
        y += height;
    }
}

/// In the middle of the screen, or in the half that the editor's cursor is not in.
fn compute_area(editor: &Editor, dialog: &Dialog, Size { width, height }: Size) -> Rect {
    let (screen, slack) = (editor.screen, editor.screen.height - height);
    let cursor = editor::cell_of(editor, editor.workspace.active(), editor.document().cursor());
    let y = match cursor.filter(|_| dialog.avoids_cursor) {
        Some(cursor) if cursor.y < screen.height / 2 => slack.saturating_sub(2),
        Some(_) => (slack - 1).min(2),
        None => slack / 2,
    };
    Rect::new((screen.width - width) / 2, y, width, height)
}

fn buttons_width(dialog: &Dialog) -> u16 {
    dialog.buttons.iter().map(|(label, _)| label_width(label) + 4).sum()
}

fn inner_width(dialog: &Dialog) -> u16 {
    let texts = dialog
        .parts
        .iter()
        .filter_map(|part| if let Control::Text(text) = &part.control { Some(text) } else { None });
    let widest = texts
        .flat_map(|text| cells::wrap(text, TEXT_COLUMNS))
        .map(|line| cells::width(&line))
        .max()
        .unwrap_or(0);
    let buttons = buttons_width(dialog) + BUTTON_GAP * (dialog.buttons.len() as u16 + 1);
    let title = cells::width(&dialog.title).min(TEXT_COLUMNS) as u16;
    dialog.width.unwrap_or(widest as u16 + 4).max(buttons).max(title)
}

/// A dialog that is only a message shows it centred, with air around it.
fn is_message(dialog: &Dialog) -> bool {
    dialog.width.is_none()
}

/// The height of each row of parts. Until all fit in `available`, fields lose their boxes if lists cannot
/// give way enough.
fn compute_row_heights(dialog: &Dialog, rows: &[&[Part]], width: u16, available: u16) -> Vec<u16> {
    let height = |parts: &[Part], field_rows| match &parts[0].control {
        Control::Text(text) if is_message(dialog) => {
            cells::wrap(text, TEXT_COLUMNS.min(width.into())).len().min(available.into()) as u16 + 2
        }
        Control::Text(_) | Control::Check(_) => 1,
        Control::Field(_) => field_rows,
        Control::List(..) => BOX_ROWS,
        Control::Chart(_) => CHART_ROWS + BOX_ROWS,
    };
    let minimum = |field_rows| rows.iter().map(move |parts| height(parts, field_rows));
    let field_rows = if minimum(BOX_ROWS).sum::<u16>() <= available { BOX_ROWS } else { 1 };
    // A row stays free for the shadow.
    let slack = available.saturating_sub(minimum(field_rows).sum::<u16>() + 1);
    let grown = |(parts, minimum): (&&[Part], u16)| match parts[0].control {
        Control::List(_, requested) => minimum + slack.min(requested - 1),
        _ => minimum,
    };
    rows.iter().zip(minimum(field_rows)).map(grown).collect()
}

fn draw_part(canvas: &mut Canvas, dialog: &Dialog, part: &Part, index: usize, area: Rect) {
    let is_focused = dialog.focus == index;
    match &part.control {
        Control::Text(text) if is_message(dialog) => draw_message(canvas, text, area),
        Control::Text(text) => {
            let excess = cells::width(text).saturating_sub(area.width.into());
            canvas.text(area, &text[cells::column_at(text, excess, 1)..], Role::Dialog);
        }
        Control::Field(field) => {
            let inside = draw_field_box(canvas, dialog, part.label, area);
            field.draw(canvas, inside, [Role::Dialog, Role::DialogSelected], is_focused);
            canvas.target(inside, Target::Part(index));
        }
        Control::Check(is_on) => {
            let label = format!("[{}] {}", if *is_on { "X" } else { " " }, part.label);
            let rest = canvas.label(area, &label, LABEL);
            canvas.target(Rect { width: area.width - rest.width, ..area }, Target::Part(index));
            focus_at(canvas, is_focused, area, 1);
        }
        Control::List(list, _) => {
            // The browser's lists only offer names for its field, so they choose nothing until used.
            let only_offers = !part.label.is_empty() && !dialog.parts[0].is_list();
            let selected =
                draw_list(canvas, list, part.label, index, area, is_focused || !only_offers);
            focus_at(canvas, is_focused, selected, 0);
        }
        Control::Chart(code) => draw_chart(canvas, *code, index, area),
    }
}

fn draw_message(canvas: &mut Canvas, text: &str, area: Rect) {
    let lines = cells::wrap(text, TEXT_COLUMNS.min(area.width.into()));
    let padding = usize::from(lines.len() < area.height.into());
    for (line, index) in lines.iter().zip(padding..) {
        canvas.centered(row(area, index), line, Role::Dialog);
    }
}

/// Draws a label and a box, or brackets if there is only one row. Returns the inside.
fn draw_field_box(canvas: &mut Canvas, dialog: &Dialog, label: &str, area: Rect) -> Rect {
    let fields = dialog.parts.iter().filter(|part| matches!(part.control, Control::Field(_)));
    let widest = fields.map(|part| label_width(part.label)).max().unwrap_or(0);
    let indent = (widest + 1).min(area.width);
    let outside = Rect { x: area.x + indent, width: area.width - indent, ..area };
    canvas.label(row(area, (area.height / 2).into()), label, LABEL);
    if area.height == BOX_ROWS {
        return canvas.frame(outside, Role::Dialog);
    }
    let rest = canvas.text(outside, "[", Role::Dialog);
    canvas.right(rest, "]", Role::Dialog)
}

fn focus_at(canvas: &mut Canvas, is_focused: bool, area: Rect, offset: u16) {
    if is_focused && !area.is_empty() {
        canvas.cursor = Some(Position::new(area.x + offset, area.y));
    }
}

/// Returns the area of the selected row.
fn draw_list(
    canvas: &mut Canvas,
    list: &List,
    label: &str,
    index: usize,
    area: Rect,
    shows_selection: bool,
) -> Rect {
    let inside = canvas.frame(area, Role::Dialog);
    if !label.is_empty() {
        canvas.label(row(area.inner(Margin::new(1, 0)), 0), &format!(" {label} "), LABEL);
    }
    canvas.target(inside, Target::Part(index));
    if list.rows() > inside.height.into() {
        let edge = Rect { x: inside.right(), width: 1, ..inside };
        canvas.scroll_bar(
            edge,
            Axis::Vertical,
            list.position(),
            Target::Bar(Owner::Part(index), Axis::Vertical),
        );
    }
    let selected = if shows_selection { Role::DialogSelected } else { Role::Dialog };
    list.draw(canvas, inside, 0, [Role::Dialog, selected], |row| {
        Target::Row(Owner::Part(index), row)
    })
}

fn draw_chart(canvas: &mut Canvas, selected: u8, index: usize, area: Rect) {
    let inside = canvas.frame(Rect { height: area.height.saturating_sub(1), ..area }, Role::Dialog);
    // In a small terminal the characters lose their gaps, and the rows scroll.
    let pitch = if inside.width > 2 * u16::from(CHART_COLUMNS) { 2 } else { 1 };
    let top = u16::from(selected / CHART_COLUMNS + 1).saturating_sub(inside.height.max(1));
    for code in top as u8 * CHART_COLUMNS..=u8::MAX {
        let (column, line) = (u16::from(code % CHART_COLUMNS), u16::from(code / CHART_COLUMNS));
        let cell = Rect::new(inside.x + 1 + pitch * column, inside.y + line - top, pitch, 1);
        let cell = cell.intersection(inside);
        canvas.text(
            cell,
            &code_page_glyph(code).to_string(),
            if code == selected { Role::DialogSelected } else { Role::Dialog },
        );
        canvas.target(cell, Target::Row(Owner::Part(index), code.into()));
    }
    let caption = format!("{}   CHR$({selected})   &H{selected:02X}", code_page_glyph(selected));
    canvas.centered(row(area, usize::from(area.height).saturating_sub(1)), &caption, Role::Dialog);
}

fn draw_buttons(canvas: &mut Canvas, dialog: &Dialog, line: Rect, has_focus: bool) {
    let count = dialog.buttons.len() as u16;
    let slack = line.width.saturating_sub(buttons_width(dialog));
    let gap = slack / (count + 1);
    let mut x = line.x + gap + slack % (count + 1) / 2;
    for (index, (label, _)) in dialog.buttons.iter().enumerate() {
        let area = Rect { x, width: label_width(label) + 4, ..line }.intersection(line);
        let is_focused = has_focus && dialog.focus == dialog.parts.len() + index;
        if is_focused {
            canvas.text(area, &format!("< {} >", without_marker(label)), Role::DialogSelected);
        } else {
            let brackets = if has_focus && index == dialog.default_button() {
                Role::DialogKey
            } else {
                Role::Dialog
            };
            let rest = canvas.text(area, "< ", brackets);
            let rest = canvas.label(rest, label, LABEL);
            canvas.text(rest, " >", brackets);
        }
        canvas.target(area, Target::Button(index));
        x += area.width + gap;
    }
}
