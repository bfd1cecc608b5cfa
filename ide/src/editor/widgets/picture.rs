//! A running program's graphics, in a part of the IDE's screen.
//!
//! Block characters go through the frame's buffer like any other widget's. Real pixels cannot: the
//! buffer gets blanks, and [`PictureView::draw`] gives the bytes that lay the picture over them.

use qbide_abi::settings::Display;
use qbide_display::frame::{Area, Frame, Painter, TerminalCapabilities, render_blocks};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};

use crate::editor::config::Depth;

pub struct PictureView {
    painter: Painter,
    abilities: TerminalCapabilities,
    depth: Depth,
    /// Where it was drawn last, unless it has been hidden since.
    area: Option<Area>,
    /// Counts the areas that it has had.
    moves: u8,
}

impl PictureView {
    pub fn new(display: Display, abilities: TerminalCapabilities) -> Self {
        let (painter, depth) = (Painter::new(display, true), Depth::of_terminal());
        Self { painter, abilities, depth, area: None, moves: 0 }
    }

    /// Draws the cells, and returns what to write to the terminal after them.
    pub fn draw(&mut self, picture: &Frame, rect: Rect, buffer: &mut Buffer) -> Vec<u8> {
        let (corner, size) =
            ((rect.x.into(), rect.y.into()), (rect.width.into(), rect.height.into()));
        let area = self.abilities.make_area(corner, size).with_shape_of(picture);
        self.moves = self.moves.wrapping_add((self.area.replace(area) != Some(area)).into());
        let color = |[red, green, blue]: [u8; 3]| self.depth.fit(Color::Rgb(red, green, blue));
        if !self.painter.sends_pixels() {
            for (position, block) in rect.positions().zip(render_blocks(picture, area)) {
                let style = Style::reset().fg(color(block.foreground)).bg(color(block.background));
                buffer[position].set_char(block.character).set_style(style);
            }
            return Vec::new();
        }
        // Pixels stay until their cells are written again. These blanks are like no others, so
        // whatever takes their position is a change that gets written.
        let unique = Style::reset().fg(Color::Indexed(self.moves)).add_modifier(Modifier::HIDDEN);
        for position in rect.positions() {
            buffer[position].set_char(' ').set_style(unique.bg(color([0; 3])));
        }
        let mut out = Vec::new();
        self.painter.paint(picture, area, &mut out);
        // The cursor is saved and restored around them.
        if out.is_empty() { out } else { [b"\x1B7", &out[..], b"\x1B8"].concat() }
    }

    /// What to write when something else covers the picture.
    pub fn hide(&mut self) -> Vec<u8> {
        let mut out = Vec::new();
        self.painter.erase(&mut out);
        self.area = None;
        out
    }

    /// How far across and down the picture a cell of the terminal is.
    pub fn get_fraction_at(&self, column: u16, row: u16) -> Option<(f32, f32)> {
        Some(self.painter.get_image_area(self.area?).normalize_position(column.into(), row.into()))
    }
}

#[cfg(test)]
mod tests {
    use qbide_abi::manifest::Manifest;
    use qbide_machine::Machine;
    use qbide_machine::graphics::Mode;

    use super::*;

    const PANEL: Rect = Rect::new(0, 0, 40, 15);

    fn score() -> Frame {
        let mut machine = Machine::new(&Manifest::default());
        machine.set_video_mode(Mode::from_screen(13));
        machine.write(b"Score 10");
        Frame::capture(&machine)
    }

    #[test]
    fn cells_need_no_escapes_and_keep_the_text() {
        let mut view = PictureView::new(Display::Cells, TerminalCapabilities::default());
        let mut buffer = Buffer::empty(PANEL);
        assert!(view.draw(&score(), PANEL, &mut buffer).is_empty());
        let text: String = buffer.content.iter().map(|cell| cell.symbol()).collect();
        assert!(text.contains("Score 10"));
    }

    #[test]
    fn pixels_are_sent_once_and_again_after_being_hidden() {
        let mut view = PictureView::new(Display::Kitty, TerminalCapabilities::default());
        let draw = |view: &mut PictureView| view.draw(&score(), PANEL, &mut Buffer::empty(PANEL));
        let first = draw(&mut view);
        assert!(!first.is_empty() && draw(&mut view).is_empty());
        assert!(view.hide().starts_with(b"\x1B_Ga=d"));
        assert_eq!(draw(&mut view).len(), first.len());
    }
}
