//! A running program's terminal, in its panel or on the whole screen.

use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier, Style};

use super::Canvas;
use crate::editor::config::{Role, Theme};
use crate::editor::model::{Editor, Pane, Target};
use crate::editor::widgets::row;
use crate::printable::is_control;

pub fn draw(canvas: &mut Canvas, editor: &Editor) {
    let Some((run, area)) = editor.run.as_ref().zip(editor.output_area()) else { return };
    canvas.fill(area, " ", Role::Output);
    canvas.target(area, Target::Body(Pane::Output));
    run.with_screen(|screen| {
        if run.is_drawing() {
            return;
        }
        let (cursor_row, cursor_column) = screen.cursor_position();
        let has_cursor = editor.program_has_keyboard() && !screen.hide_cursor();
        // A screen that is taller than its panel shows the rows up to where it last printed.
        let last = if has_cursor { cursor_row } else { last_row_in_use(screen, cursor_row) };
        let first = (last + 1).saturating_sub(area.height);
        draw_cells(canvas, screen, area, first);
        if screen.scrollback() > 0 {
            canvas.right(row(area, 0), &format!(" ↑ {} ", screen.scrollback()), Role::Status);
        } else if has_cursor {
            canvas.cursor = Some(Position::new(
                area.x + cursor_column.min(area.width - 1),
                area.y + cursor_row - first,
            ));
        }
    });
}

fn last_row_in_use(screen: &vt100::Screen, lowest: u16) -> u16 {
    let rows = screen.rows(0, u16::MAX).zip(0..=lowest);
    rows.filter(|(text, _)| !text.trim().is_empty()).last().map_or(0, |(_, row)| row)
}

fn draw_cells(canvas: &mut Canvas, screen: &vt100::Screen, area: Rect, first_row: u16) {
    for at in area.positions() {
        if let Some(cell) = screen.cell(first_row + at.y - area.y, at.x - area.x) {
            // A mark that reorders text has no width, so it joins the cell before it.
            let text = cell.contents().split(is_control).next().filter(|text| !text.is_empty());
            canvas.put(at.x, at.y, text.unwrap_or(" "), convert_style(cell, canvas.theme));
        }
    }
}

fn convert_style(cell: &vt100::Cell, theme: &Theme) -> Style {
    let plain = theme[Role::Output];
    let color = |color, default| match color {
        vt100::Color::Default => default,
        vt100::Color::Idx(index) => Some(theme.depth.fit(Color::Indexed(index))),
        vt100::Color::Rgb(red, green, blue) => Some(theme.depth.fit(Color::Rgb(red, green, blue))),
    };
    let attributes = [
        (cell.bold(), Modifier::BOLD),
        (cell.dim(), Modifier::DIM),
        (cell.italic(), Modifier::ITALIC),
        (cell.underline(), Modifier::UNDERLINED),
        (cell.inverse(), Modifier::REVERSED),
    ];
    let style =
        Style { fg: color(cell.fgcolor(), plain.fg), bg: color(cell.bgcolor(), plain.bg), ..plain };
    attributes
        .into_iter()
        .filter(|(is_on, _)| *is_on)
        .fold(style, |style, (_, attribute)| style.add_modifier(attribute))
}
