//! The menu bar, and the menu that has dropped from it.

use ratatui::layout::Rect;

use super::Canvas;
use crate::editor::commands::MENUS;
use crate::editor::config::Role;
use crate::editor::model::{Command, Context, Editor, Target};
use crate::editor::widgets::{label_width, row};

const PLAIN: [Role; 2] = [Role::Menu, Role::MenuKey];
const SELECTED: [Role; 2] = [Role::MenuSelected, Role::MenuSelectedKey];

pub fn draw(canvas: &mut Canvas, editor: &Editor) {
    let bar = row(editor.screen, 0);
    if editor.menu.is_some() {
        canvas.cursor = None;
        canvas.target(editor.screen, Target::OutsideMenu);
    }
    canvas.fill(bar, " ", Role::Menu);
    // In a narrow terminal the titles share their spaces, and then lose their ends.
    let (mut x, overlap) = if bar.width < 56 { (0, 1) } else { (2, 0) };
    let longest = if bar.width < 46 { "&File".len() } else { usize::MAX };
    for (index, menu) in MENUS.iter().enumerate() {
        let title = menu.title.get(..longest).unwrap_or(menu.title);
        let width = label_width(title) + 2;
        if index + 1 == MENUS.len() {
            x = x.max(bar.width - width - 1);
        }
        let area = Rect { x, width, ..bar }.intersection(bar);
        let open = editor.menu.filter(|open| open.menu == index);
        // As in QuickBASIC, the bar shows its letters only while it waits for one.
        let roles = match editor.menu {
            _ if open.is_some() => SELECTED,
            Some(menu) if menu.row.is_none() => PLAIN,
            _ => [Role::Menu; 2],
        };
        canvas.label(area, &format!(" {title} "), roles);
        canvas.target(area, Target::Menu(index));
        if let Some(selected) = open.and_then(|open| open.row) {
            draw_dropped(canvas, editor, &menu.rows(), x, selected);
        }
        x += width - overlap;
    }
}

fn get_shortcut_label(editor: &Editor, command: &Command) -> String {
    let label = |context| editor.settings.keymap.label(context, command.id);
    label(Context::Editing).or_else(|| label(Context::Running)).unwrap_or_default()
}

fn draw_dropped(
    canvas: &mut Canvas,
    editor: &Editor,
    rows: &[Option<&Command>],
    x: u16,
    selected: usize,
) {
    let item_width = |command: &&Command| {
        label_width(command.title) + get_shortcut_label(editor, command).chars().count() as u16
    };
    let width = rows.iter().flatten().map(item_width).max().unwrap_or(0) + 7;
    let x = x.saturating_sub(1).min(editor.screen.width.saturating_sub(width + 2));
    let area = Rect::new(
        x,
        1,
        width.min(editor.screen.width),
        (rows.len() as u16 + 2).min(editor.screen.height - 2),
    );
    canvas.shadow(area);
    let inside = canvas.frame(area, Role::Menu);
    canvas.target(area, Target::Inert);
    let first = (selected + 1).saturating_sub(inside.height.into());
    for (index, item) in rows.iter().enumerate().skip(first).take(inside.height.into()) {
        let line = row(inside, index - first);
        let Some(command) = item else {
            canvas.rule(Rect { x: area.x, width: area.width, ..line }, ["├", "┤"], Role::Menu);
            continue;
        };
        let roles = match (index == selected, (command.enabled)(editor)) {
            (true, true) => SELECTED,
            (true, false) => [Role::MenuSelected; 2],
            (false, true) => PLAIN,
            (false, false) => [Role::MenuDisabled; 2],
        };
        canvas.fill(line, " ", roles[0]);
        canvas.right(line, &format!("{} ", get_shortcut_label(editor, command)), roles[0]);
        let rest = canvas.text(line, if (command.is_on)(editor) { "•" } else { " " }, roles[0]);
        canvas.label(rest, command.title, roles);
        canvas.target(line, Target::MenuRow(index));
    }
}
