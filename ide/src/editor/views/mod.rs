//! Draws the model: each view is a `fn(&mut Canvas, &Editor)` that changes only the canvas.
//!
//! A view also records the hit region of what it draws, so the mouse needs no geometry of its own.
//! The cost of a frame depends on the size of the screen, not on that of the text.

mod debugger;
mod dialog;
mod editor;
mod menu;
mod output;
mod status;
mod window;

use crate::editor::config::Role;
use crate::editor::model::{Editor, MIN_SIZE, Target};
use crate::editor::text::cells;
use crate::editor::widgets::{self, row};

type Canvas<'a> = widgets::Canvas<'a, Target>;

/// All that lies below a running program's picture.
pub fn draw_windows(canvas: &mut Canvas, editor: &Editor) {
    if editor.is_too_small() {
        let message = format!(
            "The terminal is too small: qbide needs {}x{}",
            MIN_SIZE.width, MIN_SIZE.height
        );
        for (index, line) in cells::wrap(&message, editor.screen.width.into()).iter().enumerate() {
            canvas.text(row(editor.screen, index), line, Role::Editor);
        }
    } else if editor.output_fills_screen() {
        output::draw(canvas, editor);
    } else {
        for (index, (pane, area)) in editor.compute_layout().into_iter().enumerate() {
            window::draw(canvas, editor, pane, area, index == 0);
        }
    }
}

pub fn draw_overlays(canvas: &mut Canvas, editor: &Editor) {
    if editor.is_too_small() {
        return;
    }
    editor::draw_completion(canvas, editor);
    if editor.menu.is_some() || !editor.output_fills_screen() {
        menu::draw(canvas, editor);
    }
    for dialog in &editor.dialogs {
        dialog::draw_modal(canvas, editor, dialog);
    }
    if let Some(notice) = editor.visible_notice() {
        dialog::draw_notice(canvas, editor, notice);
    }
    status::draw(canvas, editor);
}
