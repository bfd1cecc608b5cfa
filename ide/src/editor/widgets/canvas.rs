//! One frame being drawn, and what a click on each part of it means.
//!
//! All text reaches the screen through here. It is clipped, and a control character is shown as a
//! glyph, so that nothing in a source, a file name or a message can act on the terminal.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use yore::code_pages::CP437G;

use crate::editor::config::{Role, Theme};
use crate::editor::text::cells::{self, Glyph};
use crate::printable::is_control;

/// `T` names what can be clicked.
pub struct Canvas<'a, T> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
    pub cursor: Option<Position>,
    /// A later one lies over an earlier.
    pub targets: Vec<(Rect, T)>,
}

impl<'a, T> Canvas<'a, T> {
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme) -> Self {
        Self { buffer, theme, cursor: None, targets: Vec::new() }
    }

    pub fn target(&mut self, area: Rect, target: T) {
        self.targets.push((area, target));
    }

    pub fn put(&mut self, x: u16, y: u16, symbol: &str, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.reset();
            cell.set_symbol(symbol).set_style(style);
        }
    }

    pub fn fill(&mut self, area: Rect, symbol: &str, role: Role) {
        for at in area.positions() {
            self.put(at.x, at.y, symbol, self.theme[role]);
        }
    }

    pub fn glyph(&mut self, x: u16, y: u16, glyph: Glyph, style: Style) {
        match glyph.text.chars().next() {
            Some('\t') | None => {
                (0..glyph.width as u16).for_each(|n| self.put(x + n, y, " ", style))
            }
            Some(c) if is_control(c) || cells::combines(c) => {
                let shown = if c.is_ascii() {
                    code_page_glyph(c as u8)
                } else {
                    char::REPLACEMENT_CHARACTER
                };
                self.put(x, y, shown.encode_utf8(&mut [0; 4]), style);
            }
            Some(_) => self.put(x, y, glyph.text, style),
        }
    }

    /// Writes as much of `text` as fits the top row of `area`, and returns the rest of that row.
    pub fn text(&mut self, area: Rect, text: &str, role: Role) -> Rect {
        let available = if area.height == 0 { 0 } else { area.width.into() };
        let mut used = 0;
        for glyph in
            cells::glyphs(text, 0, 1).take_while(|glyph| glyph.cell + glyph.width <= available)
        {
            self.glyph(area.x + used, area.y, glyph, self.theme[role]);
            used += glyph.width as u16;
        }
        Rect { x: area.x + used, width: area.width - used, ..area }
    }

    /// Like [`Self::text`], for text that can be clicked.
    pub fn link(&mut self, area: Rect, text: &str, role: Role, target: T) -> Rect {
        let rest = self.text(area, text, role);
        self.target(Rect { width: area.width - rest.width, ..row(area, 0) }, target);
        rest
    }

    /// Like [`Self::text`], with the letter after `&` in the second role.
    pub fn label(&mut self, area: Rect, label: &str, [plain, key]: [Role; 2]) -> Rect {
        let (before, marked) = label.split_once('&').unwrap_or((label, ""));
        let (letter, after) = marked.split_at(marked.ceil_char_boundary(1));
        let rest = self.text(area, before, plain);
        let rest = self.text(rest, letter, key);
        self.text(rest, after, plain)
    }

    /// Writes at the right end of the top row of `area`, and returns what is left before it.
    pub fn right(&mut self, area: Rect, text: &str, role: Role) -> Rect {
        let width = cells::width(text).min(area.width.into()) as u16;
        self.text(Rect { x: area.right() - width, width, ..area }, text, role);
        Rect { width: area.width - width, ..area }
    }

    pub fn centered(&mut self, area: Rect, text: &str, role: Role) {
        let indent = (usize::from(area.width).saturating_sub(cells::width(text)) / 2) as u16;
        self.text(Rect { x: area.x + indent, width: area.width - indent, ..area }, text, role);
    }

    /// A line across the top row of `area`, between two corners.
    pub fn rule(&mut self, area: Rect, [left, right]: [&str; 2], role: Role) {
        let line = row(area, 0);
        self.fill(line, "─", role);
        self.text(line, left, role);
        self.right(line, right, role);
    }

    /// Draws an empty box and returns its inside.
    pub fn frame(&mut self, area: Rect, role: Role) -> Rect {
        let inside = area.inner(Margin::new(1, 1));
        self.cut_wide_glyphs(area);
        self.fill(area, "│", role);
        self.fill(inside, " ", role);
        self.rule(area, ["┌", "┐"], role);
        self.rule(row(area, area.height.saturating_sub(1).into()), ["└", "┘"], role);
        inside
    }

    /// Blanks each wide glyph that reaches into `area` from the left, as it would hide the edge.
    fn cut_wide_glyphs(&mut self, area: Rect) {
        let beside = Rect { x: area.x.saturating_sub(1), width: 1, ..area };
        for at in beside.positions() {
            if let Some(cell) = self.buffer.cell_mut(at).filter(|it| cells::width(it.symbol()) > 1)
            {
                cell.set_char(' ');
            }
        }
    }

    /// Darkens what lies two columns right of `area` and one row below.
    pub fn shadow(&mut self, area: Rect) {
        let behind = Rect { x: area.x + 2, y: area.y + 1, ..area };
        self.buffer.set_style(behind, self.theme[Role::Shadow]);
    }
}

/// One row of `area`; empty past its last.
pub fn row(area: Rect, index: usize) -> Rect {
    let index = index.min(area.height.into()) as u16;
    Rect { y: area.y + index, height: (index < area.height).into(), ..area }
}

/// What a PC's screen shows for a byte.
pub fn code_page_glyph(code: u8) -> char {
    CP437G.decode(&[code]).chars().find(|c| !c.is_control()).unwrap_or('␀')
}

/// The letter after `&`, in lower case.
pub fn access_letter(label: &str) -> Option<char> {
    label.split_once('&')?.1.chars().next().map(|c| c.to_ascii_lowercase())
}

pub fn without_marker(label: &str) -> String {
    label.replacen('&', "", 1)
}

pub fn label_width(label: &str) -> u16 {
    cells::width(&without_marker(label)) as u16
}
