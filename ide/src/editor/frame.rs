//! Composes one frame from the views and the running program's picture.
//!
//! The views only read the model. What drawing finds out, the hit regions and what has been shown
//! of the program, is stored back here.

use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::model::Editor;
use super::views;
use super::widgets::Canvas;

/// What the terminal needs besides the cells.
#[derive(Default)]
pub struct Frame {
    pub cursor: Option<Position>,
    /// Escape sequences that erase pixels, to be written before the cells.
    pub prologue: Vec<u8>,
    /// Escape sequences that paint pixels, to be written after the cells.
    pub overlay: Vec<u8>,
}

pub fn compose_frame(editor: &mut Editor, buffer: &mut Buffer) -> Frame {
    let mut frame = Frame::default();
    let is_covered =
        editor.menu.is_some() || !editor.dialogs.is_empty() || editor.visible_notice().is_some();
    let picture_area = editor.output_area().filter(|_| !is_covered);
    let mut canvas = Canvas::new(buffer, &editor.settings.theme);
    // Even if the output is out of view, or frames would be requested without end.
    editor.run.iter().for_each(|run| run.screen.mark_drawn());
    views::draw_windows(&mut canvas, editor);
    if let Some(run) = &mut editor.run
        && let Some(pictures) = &mut run.pictures
    {
        match picture_area {
            Some(area) => frame.overlay = pictures.draw(area, canvas.buffer),
            None => frame.prologue = pictures.hide(),
        }
    }
    views::draw_overlays(&mut canvas, editor);
    let Canvas { cursor, targets, .. } = canvas;
    editor.set_hit_regions(targets);
    Frame { cursor, ..frame }
}
