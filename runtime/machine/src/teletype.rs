//! Teletype output on the text screen: wrapping, scrolling and control characters.

use std::iter::{once, repeat};
use std::ops::Range;

use qbide_abi::dialect::LineWrap;

use crate::Machine;
use crate::charset::Glyph;
use crate::text::Cell;

const TAB_STOP: usize = 8;
const BELL: u8 = 7;
const HOME: u8 = 11;
const FORM_FEED: u8 = 12;
const RIGHT: u8 = 28;
const LEFT: u8 = 29;
const UP: u8 = 30;
const DOWN: u8 = 31;
const FULL_BLOCK: u8 = 219;

impl Machine {
    /// Whether `byte` is a control character that needs a cursor-addressable display.
    pub fn moves_cursor(byte: u8) -> bool {
        matches!(byte, HOME | FORM_FEED | RIGHT..=DOWN)
    }

    /// Prints on the text screen, if each byte is one glyph and they fit on the cursor's row.
    #[inline(always)]
    pub fn write_plain(&mut self, text: &[u8]) -> bool {
        let fits = self.text.column + text.len() <= self.text.size().0;
        let is_plain = fits && !self.text.has_pixels && self.charset.is_plain(text);
        if is_plain {
            if self.text.is_observable {
                self.fill_cells(text);
            }
            self.text.column += text.len();
        }
        is_plain
    }

    #[inline(never)]
    fn fill_cells(&mut self, text: &[u8]) {
        let (row, column, attribute) = (self.text.row, self.text.column, self.text.attribute);
        for (cell, &byte) in self.text.active_rows()[row][column..].iter_mut().zip(text) {
            *cell = Cell::new(Glyph::Byte(byte), attribute);
        }
    }

    /// Starts a new row if the PRINT item `text` does not fit on this one.
    pub fn wrap_before_item(&mut self, text: &[u8]) {
        let (column, width) = (self.text.column, self.text.size().0);
        if self.text.is_proportional {
            if column > 0 && column + self.measure_teletype_string(text) > width {
                self.wrap();
            }
        } else if column > 0 && column + text.len() > width {
            let is_control = |&byte: &u8| matches!(byte, b'\n' | b'\r') || Self::moves_cursor(byte);
            let first_line = text.split(is_control).next().unwrap_or_default();
            let stays_whole = match self.dialect.config().line_wrap {
                LineWrap::BeforeItem => true,
                LineWrap::BeforePlainItem => {
                    first_line == text && self.text.row + 1 < self.text.size().1
                }
                LineWrap::Never => false,
            };
            if stays_whole && column + self.charset.count_columns(first_line) > width {
                self.wrap();
            }
        }
    }

    /// Prints `text` at the cursor. Returns whether it contained BEL.
    pub fn write(&mut self, mut text: &[u8]) -> bool {
        loop {
            let capacity = self.text.size().0 - self.text.column;
            let (row, rest) = text.split_at(capacity.min(text.len()));
            if !self.write_plain(row) {
                return self.write_glyphs(text);
            }
            if rest.is_empty() {
                return false;
            }
            if !self.charset.is_plain(&rest[..1]) {
                return self.write_glyphs(rest);
            }
            self.wrap();
            text = rest;
        }
    }

    fn write_glyphs(&mut self, text: &[u8]) -> bool {
        let (mut has_bel, mut previous) = (false, None);
        for glyph in self.charset.glyphs(text) {
            match glyph {
                _ if self.images.prints_control_characters => self.put_glyph(glyph),
                Glyph::Byte(BELL) => has_bel = true,
                Glyph::Byte(b'\t') => self.write_tab(),
                Glyph::Byte(b'\n') if previous == Some(Glyph::Byte(b'\r')) => {}
                Glyph::Byte(b'\n' | b'\r') => self.newline(),
                Glyph::Byte(HOME) => self.move_cursor_home(),
                Glyph::Byte(FORM_FEED) => self.clear_view(),
                Glyph::Byte(RIGHT) => self.move_cursor_forward(),
                Glyph::Byte(LEFT) => self.move_cursor_back(),
                Glyph::Byte(UP) => self.move_cursor_vertically(-1),
                Glyph::Byte(DOWN) => self.move_cursor_vertically(1),
                _ => self.put_glyph(glyph),
            }
            previous = Some(glyph);
        }
        has_bel
    }

    /// Prints `glyph`, even if its code is a control character.
    pub fn put_glyph(&mut self, glyph: Glyph) {
        let width =
            if self.text.is_proportional { self.measure_glyph(glyph) } else { glyph.columns() };
        // An image may have a single column.
        let width = width.min(self.text.size().0);
        if self.text.column + width > self.text.size().0 {
            self.wrap();
        }
        for part in once(glyph).chain(repeat(Glyph::Tail)).take(width) {
            self.set_cell(self.text.row, self.text.column, Cell::new(part, self.text.attribute));
            self.text.column += 1;
        }
    }

    /// Changes a cell of the active page, which must have it.
    pub fn set_cell(&mut self, row: usize, column: usize, cell: Cell) {
        self.text.active_rows()[row][column] = cell;
        if !self.has_image_pixels() {
            self.graphics.draw_glyph(row, column, cell);
        } else if !self.text.is_proportional || cell.glyph() != Glyph::Tail {
            self.draw_cell(row, column, cell);
        }
    }

    /// Whether the characters are drawn in the font and the colours of an image.
    #[inline]
    fn has_image_pixels(&self) -> bool {
        self.text.has_pixels && self.images.is_enabled()
    }

    fn wrap(&mut self) {
        let (row, column) = (self.text.row, self.text.column);
        if self.text.is_observable && column == self.text.size().0 {
            let last = &mut self.text.active_rows()[row][column - 1];
            *last = last.with_wrap_flag();
        }
        let wrapped = self.text.line_column();
        self.newline();
        self.text.wrapped_columns = wrapped;
    }

    /// The interpreters leave a row as soon as it is full, so PRINT then makes an empty one.
    #[inline]
    pub fn leave_full_row(&mut self) {
        if self.text.column == self.text.size().0
            && self.dialect.config().line_wrap != LineWrap::BeforeItem
        {
            self.newline();
        }
    }

    #[inline(always)]
    pub fn newline(&mut self) {
        let rows = self.text.scrolling_rows();
        self.text.move_to(self.text.row + 1, 0);
        if self.text.row >= rows.end {
            self.text.row = rows.end - 1;
            if self.text.is_observable || self.text.has_pixels {
                self.scroll(rows);
            }
        }
    }

    #[inline(never)]
    fn scroll(&mut self, rows: Range<usize>) {
        if self.has_image_pixels() {
            self.scroll_pixels(rows.clone());
        } else if self.text.has_pixels {
            self.graphics.scroll_text(rows.start, rows.end - 1);
        }
        self.text.scroll(rows, self.blank_cell());
    }

    pub fn move_cursor_home(&mut self) {
        self.text.move_to(self.text.scrolling_rows().start, 0);
    }

    /// Clears the rows that scroll, and puts the cursor at their top.
    pub fn clear_view(&mut self) {
        self.clear_rows(self.text.scrolling_rows());
        self.move_cursor_home();
    }

    pub fn clear_screen(&mut self) {
        self.clear_rows(0..self.text.size().1);
        self.draw_key_line();
        self.move_cursor_home();
    }

    /// Fills the screen with a colour.
    pub fn fill_with_blocks(&mut self, color: u8) {
        let block = Cell::new(Glyph::Byte(FULL_BLOCK), color);
        self.text.active_rows().iter_mut().for_each(|row| row.fill(block));
    }

    pub fn clear_rows(&mut self, rows: Range<usize>) {
        if let Some(history) = self.text.history.as_mut().filter(|_| rows.start == 0) {
            history.clear();
        }
        let blank = self.blank_cell();
        if self.has_image_pixels() {
            self.erase_cells(rows.clone(), 0..self.text.size().0);
        } else if self.text.has_pixels {
            self.graphics.clear_text(rows.start, rows.end - 1);
        }
        self.text.active_rows()[rows].iter_mut().for_each(|row| row.fill(blank));
    }

    /// Moves the cursor one cell back, over the end of a row too.
    pub fn move_cursor_back(&mut self) {
        if self.text.column > 0 {
            self.text.column -= 1;
        } else if self.text.row > self.text.scrolling_rows().start {
            self.text.row -= 1;
            self.text.wrapped_columns =
                self.text.wrapped_columns.saturating_sub(self.text.size().0);
            self.text.column = self.text.size().0 - 1;
        }
        if self.text.is_proportional {
            let (row, column) = (self.text.row, self.text.column);
            let cells = &self.text.active_rows()[row][..=column];
            self.text.column = cells.iter().rposition(|it| it.glyph() != Glyph::Tail).unwrap_or(0);
        }
    }

    fn move_cursor_forward(&mut self) {
        if self.text.column + 1 < self.text.size().0 {
            self.text.column += 1;
        } else if self.text.row + 1 < self.text.scrolling_rows().end {
            self.text.move_to(self.text.row + 1, 0);
        }
    }

    fn move_cursor_vertically(&mut self, offset: isize) {
        let row = self.text.row.wrapping_add_signed(offset);
        if self.text.scrolling_rows().contains(&row) {
            self.text.row = row;
        }
    }

    fn write_tab(&mut self) {
        if self.text.is_proportional {
            return self.advance_to_stop(TAB_STOP);
        }
        for _ in self.text.column % TAB_STOP..TAB_STOP {
            self.put_glyph(Glyph::Byte(b' '));
        }
    }

    #[inline]
    fn blank_cell(&self) -> Cell {
        Cell::blank(self.text.attribute)
    }
}

#[cfg(test)]
mod tests {
    use qbide_abi::manifest::Manifest;

    use super::*;

    fn make_machine(text: &[u8]) -> Machine {
        let mut machine = Machine::new(&Manifest::default());
        machine.write(text);
        machine
    }

    fn get_row_text(machine: &Machine, row: usize) -> String {
        let glyphs = machine.text.visible_row(row).iter().map(|cell| cell.glyph());
        let glyphs = glyphs.filter(|&glyph| glyph != Glyph::Tail);
        glyphs
            .map(|glyph| machine.charset.to_display_character(glyph))
            .collect::<String>()
            .trim_end()
            .into()
    }

    #[test]
    fn a_full_row_wraps_only_when_more_follows() {
        let mut machine = make_machine(&[b'x'; 80]);
        assert_eq!(machine.text.position(), (1, 0));
        machine.write(b"\ry");
        assert_eq!(get_row_text(&machine, 1), "y");
    }

    #[test]
    fn the_bottom_row_does_not_scroll() {
        let mut machine = make_machine(b"first\nsecond");
        (machine.text.row, machine.text.column) = (24, 74);
        machine.write(b"status");
        assert_eq!(get_row_text(&machine, 0), "first");
        machine.newline();
        assert_eq!(get_row_text(&machine, 0), "second");
        assert_eq!(get_row_text(&machine, 24).trim(), "status");
        assert_eq!(machine.text.position(), (23, 0));
    }

    #[test]
    fn only_the_view_scrolls() {
        let mut machine = make_machine(b"title\n");
        machine.text.view = Some(1..3);
        machine.write(b"a\nb\nc");
        assert_eq!(
            [0, 1, 2, 3].map(|number| get_row_text(&machine, number)),
            ["title", "b", "c", ""]
        );
    }

    #[test]
    fn control_characters_are_interpreted() {
        assert_eq!(get_row_text(&make_machine(b"ab\x1Dc\td"), 0), "ac      d");
        assert_eq!(get_row_text(&make_machine(b"one\r\ntwo\x0B\x1F\x1C!"), 1), "t!o");
        assert_eq!(get_row_text(&make_machine(b"gone\x0Cx\x08"), 0), "x◘");
    }

    #[test]
    fn a_wide_character_is_never_cut_by_the_edge() {
        let mut machine = make_machine(&[b'.'; 79]);
        machine.write("漢x".as_bytes());
        assert_eq!(get_row_text(&machine, 1), "漢x");
        assert_eq!(machine.text.position(), (1, 3));
    }
}
