//! How a line's characters fall on screen cells: tabs, wide characters, combining marks and control characters.

use unicode_width::UnicodeWidthChar;

use crate::printable::is_control;

/// In bytes, and wider than any glyph.
const STRIDE: usize = 128;

/// One character with the marks that combine with it.
#[derive(Clone, Copy, Debug)]
pub struct Glyph<'a> {
    pub text: &'a str,
    /// Its offset in the line, in bytes.
    pub column: usize,
    /// Its first cell.
    pub cell: usize,
    pub width: usize,
}

/// Whether `c` is drawn in the cell of the character before it. Direction overrides are not: they are shown.
pub fn combines(c: char) -> bool {
    c.width() == Some(0) && !is_control(c)
}

/// The glyphs of a line, from some position in it on.
struct Glyphs<'a> {
    line: &'a str,
    tab_width: usize,
    column: usize,
    cell: usize,
}

impl<'a> Iterator for Glyphs<'a> {
    type Item = Glyph<'a>;

    fn next(&mut self) -> Option<Glyph<'a>> {
        let Self { line, tab_width, column, cell } = *self;
        let mut rest = line[column..].chars();
        let first = rest.next()?;
        let marks: usize = rest.take_while(|&c| combines(c)).map(char::len_utf8).sum();
        self.column += first.len_utf8() + marks;
        self.cell += match first {
            '\t' => tab_width - cell % tab_width,
            _ => first.width().unwrap_or(1).clamp(1, 2),
        };
        Some(Glyph { text: &line[column..self.column], column, cell, width: self.cell - cell })
    }
}

impl<'a> Glyphs<'a> {
    /// From a little before the first of a column and a cell. Plain ASCII is passed in strides.
    fn near(line: &'a str, tab_width: usize, column: usize, cell: usize) -> Self {
        let mut at = Self { line, tab_width, column: 0, cell: 0 };
        // The byte after a stride must be plain too, or it might begin a combining mark.
        while at.column + STRIDE <= column
            && at.cell + STRIDE <= cell
            && let Some(ahead) = line.as_bytes().get(at.column..=at.column + STRIDE)
        {
            if ahead.is_ascii() && !ahead.contains(&b'\t') {
                (at.column, at.cell) = (at.column + STRIDE, at.cell + STRIDE);
            } else {
                at.next();
            }
        }
        at
    }
}

/// The glyphs of a line, from the one that covers `cell` on.
pub fn glyphs(line: &str, cell: usize, tab_width: usize) -> impl Iterator<Item = Glyph<'_>> {
    let near = Glyphs::near(line, tab_width, usize::MAX, cell);
    near.skip_while(move |glyph| glyph.cell + glyph.width <= cell)
}

/// The cell at which the byte offset `column` is drawn.
pub fn cell_of(line: &str, column: usize, tab_width: usize) -> usize {
    let mut at = Glyphs::near(line, tab_width, column, usize::MAX);
    while at.column < column && at.next().is_some() {}
    at.cell
}

/// The byte offset of what is drawn at `cell`, or the end of the line.
pub fn column_at(line: &str, cell: usize, tab_width: usize) -> usize {
    glyphs(line, cell, tab_width).next().map_or(line.len(), |glyph| glyph.column)
}

/// The cells that `text` takes where it has no tab stops.
pub fn width(text: &str) -> usize {
    cell_of(text, text.len(), 1)
}

/// Breaks `text` into rows of at most `columns` cells, at spaces where it can.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for mut rest in text.split('\n') {
        loop {
            let fits = column_at(rest, columns.max(2), 1);
            if fits == rest.len() {
                break rows.push(rest.to_owned());
            }
            let space = rest[..rest.ceil_char_boundary(fits + 1)].rfind(' ').filter(|&at| at > 0);
            let (row, more) = rest.split_at(space.unwrap_or(fits));
            rows.push(row.to_owned());
            rest = more.trim_start_matches(' ');
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_at_spaces_and_a_long_word_is_cut() {
        assert_eq!(
            wrap("one two three\n\nunbreakable", 7),
            ["one two", "three", "", "unbreak", "able"]
        );
    }

    #[test]
    fn tabs_wide_characters_and_marks_map_both_ways() {
        let line = "a\t漢e\u{301}\x1bz";
        let cells: Vec<_> = glyphs(line, 0, 4).map(|glyph| (glyph.column, glyph.cell)).collect();
        assert_eq!(cells, [(0, 0), (1, 1), (2, 4), (5, 6), (8, 7), (9, 8)]);
        assert_eq!(cell_of(line, 5, 4), 6);
        assert_eq!([2, 5, 99].map(|cell| column_at(line, cell, 4)), [1, 2, 10]);
    }

    #[test]
    fn strides_arrive_where_single_steps_do() {
        let line =
            ["e\u{301}", "\t", "漢", ""].map(|end| "e".repeat(2 * STRIDE - 1) + end).concat();
        for glyph in (Glyphs { line: &line, tab_width: 8, column: 0, cell: 0 }) {
            assert_eq!(cell_of(&line, glyph.column, 8), glyph.cell);
            assert_eq!(column_at(&line, glyph.cell + glyph.width - 1, 8), glyph.column);
        }
    }
}
