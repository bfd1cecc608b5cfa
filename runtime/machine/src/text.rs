//! The text screen: pages of cells, the cursor and the rows that scroll.
//!
//! Rows and columns count from 0. Each row is its own allocation, so scrolling moves pointers.

use std::collections::VecDeque;
use std::ops::Range;

use crate::charset::Glyph;

/// Light grey on black.
pub const DEFAULT_ATTRIBUTE: u8 = 7;
const MAX_HISTORY: usize = 10_000;

/// A glyph and its attribute, packed so that a row fills and compares quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u32);

impl Cell {
    const FIRST_OTHER: u32 = 256;
    const TAIL: u32 = 0x7F_FFFF;
    const WRAPS: u32 = 1 << 31;

    #[inline]
    pub fn new(glyph: Glyph, attribute: u8) -> Self {
        let code = match glyph {
            Glyph::Byte(byte) => byte.into(),
            Glyph::Other(character) => Self::FIRST_OTHER + u32::from(character),
            Glyph::Tail => Self::TAIL,
        };
        Self(code << 8 | u32::from(attribute))
    }

    pub fn blank(attribute: u8) -> Self {
        Self::new(Glyph::Byte(b' '), attribute)
    }

    pub fn glyph(self) -> Glyph {
        match (self.0 & !Self::WRAPS) >> 8 {
            code @ ..Self::FIRST_OTHER => Glyph::Byte(code as u8),
            code => char::from_u32(code - Self::FIRST_OTHER).map_or(Glyph::Tail, Glyph::Other),
        }
    }

    /// The code that SCREEN() and PEEK give, and that a bitmap font draws.
    pub fn byte(self) -> u8 {
        match self.glyph() {
            Glyph::Byte(byte) => byte,
            Glyph::Other(_) => b'?',
            Glyph::Tail => b' ',
        }
    }

    /// Blink, three bits of background and four of foreground; in graphics, just the colour.
    pub fn attribute(self) -> u8 {
        self.0 as u8
    }

    /// The code and then the attribute, as video memory holds them.
    pub fn to_word(self) -> u16 {
        u16::from_le_bytes([self.byte(), self.attribute()])
    }

    /// Marks the last cell of a row whose line continues in the next.
    pub fn with_wrap_flag(self) -> Self {
        Self(self.0 | Self::WRAPS)
    }

    pub fn wraps(self) -> bool {
        self.0 & Self::WRAPS != 0
    }

    /// Whether nothing but black shows here.
    pub fn is_empty(self) -> bool {
        matches!(self.glyph(), Glyph::Byte(0 | b' ' | 255)) && self.attribute() & 0x70 == 0
    }
}

pub type Row = Box<[Cell]>;

#[derive(Clone, Debug)]
pub struct TextScreen {
    columns: usize,
    rows: usize,
    /// A page has no rows until it is first used.
    pages: Vec<Vec<Row>>,
    active: usize,
    visible: usize,
    pub row: usize,
    /// Equal to the width after a full row: the cursor wraps only when more is printed.
    pub column: usize,
    /// The columns of this line that earlier rows hold.
    pub(super) wrapped_columns: usize,
    pub attribute: u8,
    /// The scrolling region that VIEW PRINT set.
    pub view: Option<Range<usize>>,
    /// Set by LOCATE. The cursor also shows while a line is being read.
    pub cursor_visible: bool,
    pub cursor_is_block: bool,
    /// Whether the attribute's top bit blinks; otherwise it brightens the background.
    pub blinks: bool,
    /// Whether the bottom row lists the function keys.
    pub key_line: bool,
    /// The characters are also drawn, in a graphics mode or on an image.
    pub has_pixels: bool,
    /// The font is proportional, and each column is a pixel.
    pub is_proportional: bool,
    /// If the cells can be neither displayed nor read, printing only moves the cursor.
    pub is_observable: bool,
    /// The rows that scrolled off the top, if they are to be printed on the terminal at exit.
    pub history: Option<VecDeque<Row>>,
}

impl Default for TextScreen {
    fn default() -> Self {
        Self::new(80, 25, 8)
    }
}

impl TextScreen {
    pub fn new(columns: usize, rows: usize, pages: usize) -> Self {
        let mut screen = Self {
            columns: 0,
            rows: 0,
            pages: Vec::new(),
            active: 0,
            visible: 0,
            row: 0,
            column: 0,
            wrapped_columns: 0,
            attribute: DEFAULT_ATTRIBUTE,
            view: None,
            cursor_visible: false,
            cursor_is_block: false,
            blinks: true,
            key_line: false,
            has_pixels: false,
            is_proportional: false,
            is_observable: true,
            history: None,
        };
        screen.set_size(columns, rows, pages);
        screen
    }

    /// Columns, then rows.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        (self.columns, self.rows)
    }

    /// Resets the screen, as a change of video mode does.
    pub fn set_size(&mut self, columns: usize, rows: usize, pages: usize) {
        (self.columns, self.rows) = (columns, rows);
        self.pages = vec![Vec::new(); pages];
        self.move_to(0, 0);
        self.view = None;
        (self.attribute, self.blinks) = (DEFAULT_ATTRIBUTE, true);
        self.history.iter_mut().for_each(VecDeque::clear);
        self.select_pages(0, 0);
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The page that is written, and the page that is shown.
    pub fn selected_pages(&self) -> (usize, usize) {
        (self.active, self.visible)
    }

    /// Both must be below [`Self::page_count`].
    pub fn select_pages(&mut self, active: usize, visible: usize) {
        self.page(active);
        self.page(visible);
        (self.active, self.visible) = (active, visible);
    }

    pub fn copy_page(&mut self, from: usize, to: usize) {
        self.pages[to] = self.page(from).to_vec();
    }

    pub fn page(&mut self, number: usize) -> &mut [Row] {
        let page = &mut self.pages[number];
        if page.is_empty() {
            *page = vec![vec![Cell::blank(DEFAULT_ATTRIBUTE); self.columns].into(); self.rows];
        }
        page
    }

    #[inline]
    pub fn active_rows(&mut self) -> &mut [Row] {
        &mut self.pages[self.active]
    }

    pub fn visible_rows(&self) -> &[Row] {
        &self.pages[self.visible]
    }

    pub fn visible_row(&self, row: usize) -> &[Cell] {
        &self.visible_rows()[row]
    }

    /// The row and column at which to show a cursor.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        (self.cursor_visible && self.active == self.visible)
            .then(|| (self.row, self.column.min(self.columns - 1)))
    }

    /// The row and column that the next character goes to, as CSRLIN and POS give them.
    pub fn position(&self) -> (usize, usize) {
        if self.column < self.columns {
            (self.row, self.column)
        } else if self.row + 1 < self.scrolling_rows().end {
            (self.row + 1, 0)
        } else {
            (self.row, 0)
        }
    }

    /// The position must be on the screen.
    #[inline]
    pub fn move_to(&mut self, row: usize, column: usize) {
        (self.row, self.column, self.wrapped_columns) = (row, column, 0);
    }

    /// The cursor's column, had the line not wrapped.
    #[inline]
    pub fn line_column(&self) -> usize {
        self.wrapped_columns + self.column
    }

    /// The bottom row does not scroll unless VIEW PRINT includes it.
    #[inline]
    pub fn scrolling_rows(&self) -> Range<usize> {
        self.view.clone().unwrap_or(0..self.rows - 1)
    }

    /// Moves `rows` up by one, and fills the last with `blank`.
    pub(super) fn scroll(&mut self, rows: Range<usize>, blank: Cell) {
        let from_the_top = rows.start == 0 && self.active == self.visible;
        let rows = &mut self.pages[self.active][rows];
        if let Some(history) = self.history.as_mut().filter(|_| from_the_top) {
            if history.len() == MAX_HISTORY {
                history.pop_front();
            }
            history.push_back(rows[0].clone());
        }
        rows[0].fill(blank);
        rows.rotate_left(1);
    }
}
