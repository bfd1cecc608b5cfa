//! Paints the text screen on a terminal. Each frame is compared with the previous one, and each row
//! is rewritten from its first changed cell to its last.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use qbide_machine::Machine;
use qbide_machine::charset::{Charset, Glyph};
use qbide_machine::text::{Cell, DEFAULT_ATTRIBUTE, Row, TextScreen};

use crate::fit::{RowSelector, count_used_rows};
use crate::style;
use crate::style::{Style, write_formatted};
use crate::sys::terminal::{Size, has_true_color};

pub const HIDE_CURSOR: &[u8] = b"\x1B[?25l";
const SHOW_CURSOR: &[u8] = b"\x1B[?25h";

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cursor {
    row: usize,
    column: usize,
    is_block: bool,
}

/// A change in any of these repaints everything.
#[derive(PartialEq, Eq)]
struct RenderConfig {
    terminal: Size,
    screen: (usize, usize),
    style: Style,
}

#[derive(Default)]
pub struct ScreenPainter {
    config: Option<RenderConfig>,
    /// The screen as last painted. `row_map` has the screen row that each terminal row shows.
    painted_rows: Vec<Row>,
    row_map: Vec<usize>,
    /// The columns that a narrow terminal has scrolled past.
    scroll_column: usize,
    cursor: Option<Cursor>,
    row_selector: RowSelector,
}

/// The smallest terminal that shows all of the screen's contents.
pub fn measure_used_size(text: &TextScreen) -> Size {
    let rows = text.visible_rows();
    let columns = rows.iter().map(|row| style::trim_row(row).len()).max().unwrap_or(0);
    Size { columns, rows: count_used_rows(rows) }
}

impl ScreenPainter {
    /// Paints `text` with the palette and the character set of `machine`.
    pub fn paint(
        &mut self,
        machine: &Machine,
        text: &TextScreen,
        terminal: Size,
        out: &mut Vec<u8>,
    ) {
        let start = out.len();
        let colors = machine.graphics.palette.colors();
        let style = Style { colors, blinks: text.blinks, true_color: has_true_color() };
        let config = RenderConfig { terminal, screen: text.size(), style };
        let width = terminal.columns.min(text.size().0);
        let left = text.cursor().map_or(0, |(_, column)| (column + 1).saturating_sub(width));
        if self.config.as_ref() != Some(&config) || left != self.scroll_column {
            self.invalidate(&config, out);
        }

        let rows = text.visible_rows();
        let changed = self.painted_rows.iter().zip(rows).position(|(before, now)| before != now);
        let cursor_row = text.cursor().map(|(row, _)| row);
        if text.key_line && cursor_row.is_some() {
            self.row_selector.scroll_to_bottom();
        }
        let row_map = self.row_selector.select_rows(rows, terminal.rows, cursor_row, changed);
        let mut writer =
            CellWriter { style: &config.style, charset: machine.charset, attribute: None, out };
        for (line, &row) in row_map.iter().enumerate() {
            let before =
                self.row_map.get(line).map(|&row| &self.painted_rows[row][left..][..width]);
            writer.repaint_row(line, before, &rows[row][left..][..width]);
        }

        let cursor = text.cursor().and_then(|(row, column)| {
            let row = row_map.iter().position(|&shown| shown == row)?;
            Some(Cursor { row, column: column - left, is_block: text.cursor_is_block })
        });
        if out.len() > start || cursor != self.cursor {
            self.update_cursor(cursor, start, out);
        }
        rows.clone_into(&mut self.painted_rows);
        (self.config, self.row_map, self.scroll_column) = (Some(config), row_map, left);
    }

    fn invalidate(&mut self, config: &RenderConfig, out: &mut Vec<u8>) {
        self.row_map.clear();
        let sizes = |config: &RenderConfig| (config.terminal, config.screen);
        if self.config.as_ref().map(sizes) != Some(sizes(config)) {
            out.extend(HIDE_CURSOR);
            config.style.write_attribute(DEFAULT_ATTRIBUTE, out);
            out.extend(b"\x1B[2J");
            self.cursor = None;
        }
    }

    /// Hides the cursor during the output from offset `start`, to avoid flicker, and then positions
    /// it.
    fn update_cursor(&mut self, cursor: Option<Cursor>, start: usize, out: &mut Vec<u8>) {
        if self.cursor.is_some() {
            out.splice(start..start, HIDE_CURSOR.iter().copied());
        }
        if let Some(Cursor { row, column, is_block }) = cursor {
            move_to(row, column, out);
            out.extend(if is_block { b"\x1B[1 q" } else { b"\x1B[3 q" });
            out.extend(SHOW_CURSOR);
        }
        self.cursor = cursor;
    }

    /// Maps a terminal cell to screen coordinates from 0 to 1.
    pub fn normalize_position(&self, column: usize, row: usize) -> Option<(f32, f32)> {
        let (columns, rows) = self.config.as_ref()?.screen;
        let row = *self.row_map.get(row).or(self.row_map.last())?;
        let middle = |cell: usize, cells: usize| (cell as f32 + 0.5) / cells as f32;
        Some((middle(column + self.scroll_column, columns), middle(row, rows)))
    }
}

/// Sets the title of the terminal's window. `title` must have no control character.
pub fn set_title(title: &str, out: &mut Vec<u8>) {
    write_formatted(out, format_args!("\x1B]2;{title}\x07"));
}

/// Asks the terminal to put `text` on the clipboard, by OSC 52.
pub fn copy_to_clipboard(text: &str, out: &mut Vec<u8>) {
    write_formatted(out, format_args!("\x1B]52;c;{}\x07", BASE64_STANDARD.encode(text)));
}

pub fn move_to(row: usize, column: usize, out: &mut Vec<u8>) {
    write_formatted(out, format_args!("\x1B[{};{}H", row + 1, column + 1));
}

struct CellWriter<'a> {
    style: &'a Style,
    charset: Charset,
    attribute: Option<u8>,
    out: &'a mut Vec<u8>,
}

impl CellWriter<'_> {
    /// Paints from the first cell that differs to the last.
    fn repaint_row(&mut self, line: usize, before: Option<&[Cell]>, now: &[Cell]) {
        let differs = |&column: &usize| before.is_none_or(|before| before[column] != now[column]);
        let (Some(first), Some(last)) =
            ((0..now.len()).find(differs), (0..now.len()).rfind(differs))
        else {
            return;
        };
        // A neighbour may be the other half of a wide character that is being cut.
        let is_tail = |column: usize| {
            let rows = before.into_iter().chain([now]);
            rows.filter_map(|row| row.get(column)).any(|cell| cell.glyph() == Glyph::Tail)
        };
        let mut column = first.saturating_sub(is_tail(first).into());
        move_to(line, column, self.out);
        while column <= last + usize::from(is_tail(last + 1)) {
            column += self.write_cell(now[column], now.get(column + 1).copied());
        }
    }

    /// Returns how many columns the cell took.
    fn write_cell(&mut self, cell: Cell, next: Option<Cell>) -> usize {
        if self.attribute.replace(cell.attribute()) != Some(cell.attribute()) {
            self.style.write_attribute(cell.attribute(), self.out);
        }
        let is_whole = cell.glyph().columns() < 2 || next.map(Cell::glyph) == Some(Glyph::Tail);
        let glyph = if is_whole { cell.glyph() } else { Glyph::Byte(b' ') };
        self.out.extend(self.charset.to_display_character(glyph).encode_utf8(&mut [0; 4]).bytes());
        glyph.columns().max(1)
    }
}
