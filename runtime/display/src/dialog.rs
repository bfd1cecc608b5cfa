//! A message box or an input box, laid out as text cells to be drawn over the program's screen.

use std::ops::Range;

use qbide_machine::charset::Glyph;
use qbide_machine::text::Cell;

/// Black on grey.
const BODY_ATTRIBUTE: u8 = 0x70;
/// White on blue: the field and the selected button.
const FOCUS_ATTRIBUTE: u8 = 0x1F;
/// Black on cyan.
const CURSOR_ATTRIBUTE: u8 = 0x30;
/// The columns of text, where the screen has that many.
const MAX_WIDTH: usize = 72;
const MIN_FIELD_WIDTH: usize = 48;
/// The border and a blank column, on each side.
const MARGIN: usize = 2;
const SPACE: Glyph = Glyph::Byte(b' ');
/// Box-drawing characters that every code page has: the top corners, the bottom corners, and the
/// horizontal and vertical lines.
const BORDER: ([u8; 2], [u8; 2], u8, u8) = ([218, 191], [192, 217], 196, 179);

#[derive(Clone, Debug, Default)]
pub struct Dialog {
    pub title: Vec<Glyph>,
    /// A line feed starts a new line.
    pub message: Vec<Glyph>,
    /// The text that is being typed, and the cursor's index in it.
    pub field: Option<(Vec<Glyph>, usize)>,
    /// A dialog with none is a notification, and is shown in a corner.
    pub buttons: &'static [&'static str],
    pub selected_button: usize,
}

/// The cells of a dialog on a screen.
pub struct DialogLayout {
    top: usize,
    left: usize,
    rows: Vec<Vec<Cell>>,
    /// The columns of each button, counted from the first column of text.
    button_columns: Vec<Range<usize>>,
}

impl Dialog {
    /// For a screen of `columns` by `rows`. Text that does not fit is cut off.
    pub fn lay_out(&self, (columns, rows): (usize, usize)) -> DialogLayout {
        let max_width = columns.saturating_sub(2 * MARGIN).clamp(1, MAX_WIDTH);
        let (button_row, button_columns) = self.lay_out_buttons();
        let mut lines = wrap_text(&self.message, max_width);
        let control_count = usize::from(self.field.is_some()) + usize::from(!button_row.is_empty());
        lines.truncate(rows.saturating_sub(2 + 2 * control_count));
        let field_width = if self.field.is_some() { MIN_FIELD_WIDTH } else { 1 };
        let widths = [self.title.len() + 2, button_row.len(), field_width];
        let width =
            lines.iter().map(|line| line.len()).chain(widths).max().unwrap_or(1).min(max_width);

        let mut body: Vec<_> = lines.iter().map(|line| make_cells(line, BODY_ATTRIBUTE)).collect();
        if let Some((text, cursor)) = &self.field {
            let start = (cursor + 1).saturating_sub(width);
            let mut cells = make_cells(&text[start..], FOCUS_ATTRIBUTE);
            cells.resize(width, Cell::blank(FOCUS_ATTRIBUTE));
            cells[cursor - start] = Cell::new(cells[cursor - start].glyph(), CURSOR_ATTRIBUTE);
            body.extend([Vec::new(), cells]);
        }
        if !button_row.is_empty() {
            body.extend([Vec::new(), button_row]);
        }
        let framed = self.add_border(body, width);
        let (free_columns, free_rows) =
            (columns.saturating_sub(width + 2 * MARGIN), rows.saturating_sub(framed.len()));
        let (left, top) = match self.buttons {
            [] => (free_columns, 0),
            _ => (free_columns / 2, free_rows / 2),
        };
        let clip = |row: Vec<Cell>| row.into_iter().take(columns).collect();
        DialogLayout {
            top,
            left,
            rows: framed.into_iter().take(rows).map(clip).collect(),
            button_columns,
        }
    }

    fn lay_out_buttons(&self) -> (Vec<Cell>, Vec<Range<usize>>) {
        let (mut cells, mut button_columns) = (Vec::new(), Vec::new());
        for (index, label) in self.buttons.iter().enumerate() {
            cells.extend((index > 0).then_some(Cell::blank(BODY_ATTRIBUTE)));
            let is_selected = index == self.selected_button;
            let attribute = if is_selected { FOCUS_ATTRIBUTE } else { BODY_ATTRIBUTE };
            let start = cells.len();
            cells.extend(
                format!("< {label} >").bytes().map(|it| Cell::new(Glyph::Byte(it), attribute)),
            );
            button_columns.push(start..cells.len());
        }
        (cells, button_columns)
    }

    /// Pads or cuts each row of `body` to `width`, and surrounds it with the border and the title.
    fn add_border(&self, body: Vec<Vec<Cell>>, width: usize) -> Vec<Vec<Cell>> {
        let (top_corners, bottom_corners, horizontal, vertical) = BORDER;
        let enclose = |mut cells: Vec<Cell>, ends: [u8; 2], fill: u8| {
            let [left, right, fill] =
                [ends[0], ends[1], fill].map(|it| Cell::new(Glyph::Byte(it), BODY_ATTRIBUTE));
            cells.resize(width, fill);
            [&[left, fill], &cells[..], &[fill, right]].concat()
        };
        let title = if self.title.is_empty() {
            vec![]
        } else {
            [&[SPACE], &self.title[..], &[SPACE]].concat()
        };
        let top = enclose(make_cells(&title, BODY_ATTRIBUTE), top_corners, horizontal);
        let sides = body.into_iter().map(|row| enclose(row, [vertical; 2], b' '));
        [top]
            .into_iter()
            .chain(sides)
            .chain([enclose(vec![], bottom_corners, horizontal)])
            .collect()
    }
}

impl DialogLayout {
    /// Each cell, after its row and column on the screen.
    pub fn list_cells(&self) -> impl Iterator<Item = (usize, usize, Cell)> {
        (self.top..).zip(&self.rows).flat_map(|(row, cells)| {
            (self.left..).zip(cells).map(move |(column, &cell)| (row, column, cell))
        })
    }

    fn get_cell(&self, row: usize, column: usize) -> Option<Cell> {
        self.rows.get(row.checked_sub(self.top)?)?.get(column.checked_sub(self.left)?).copied()
    }

    pub fn contains(&self, row: usize, column: usize) -> bool {
        self.get_cell(row, column).is_some()
    }

    /// Whether that cell of the screen is a line or a corner.
    pub fn is_border(&self, row: usize, column: usize) -> bool {
        self.get_cell(row, column).is_some_and(|cell| (179..=218).contains(&cell.byte()))
    }

    /// The index of the button in that cell of the screen.
    pub fn find_button(&self, row: usize, column: usize) -> Option<usize> {
        let column = column.checked_sub(self.left + MARGIN)?;
        let index = self.button_columns.iter().position(|range| range.contains(&column))?;
        (row + 2 == self.top + self.rows.len()).then_some(index)
    }
}

/// A control character becomes a space, and a glyph that is not one column wide a question mark.
fn make_cells(glyphs: &[Glyph], attribute: u8) -> Vec<Cell> {
    let make_cell = |&glyph: &Glyph| match glyph {
        Glyph::Byte(b'\t' | b'\n' | b'\r') => Cell::blank(attribute),
        _ if glyph.columns() != 1 => Cell::new(Glyph::Byte(b'?'), attribute),
        _ => Cell::new(glyph, attribute),
    };
    glyphs.iter().map(make_cell).collect()
}

/// Breaks `text` into lines of at most `width`, at a space where there is one.
fn wrap_text(text: &[Glyph], width: usize) -> Vec<&[Glyph]> {
    let mut lines = Vec::new();
    for mut rest in text.split(|&glyph| glyph == Glyph::Byte(b'\n')) {
        while rest.len() > width {
            let space = rest[..=width].iter().rposition(|&glyph| glyph == SPACE);
            lines.push(&rest[..space.unwrap_or(width)]);
            rest = &rest[space.map_or(width, |index| index + 1)..];
        }
        lines.push(rest);
    }
    lines
}

#[cfg(test)]
mod tests {
    use qbide_machine::charset::Charset;

    use super::*;

    fn make_dialog() -> Dialog {
        let to_glyphs = |text: &str| text.bytes().map(Glyph::Byte).collect();
        let (title, message) = (to_glyphs("Quit"), to_glyphs("Leave the game now?\nUnsaved."));
        Dialog { title, message, buttons: &["Yes", "No"], ..Dialog::default() }
    }

    #[test]
    fn a_message_wraps_and_its_buttons_can_be_found() {
        let layout = make_dialog().lay_out((20, 9));
        let to_character = |cell: &Cell| Charset::default().to_display_character(cell.glyph());
        let rows: Vec<String> =
            layout.rows.iter().map(|it| it.iter().map(to_character).collect()).collect();
        let expected = [
            "┌─ Quit ─────────┐",
            "│ Leave the game │",
            "│ now?           │",
            "│ Unsaved.       │",
            "│                │",
            "│ < Yes > < No > │",
            "└────────────────┘",
        ];
        assert_eq!(rows, expected);
        let buttons =
            [(6, 3), (6, 10), (6, 11), (5, 3)].map(|(row, column)| layout.find_button(row, column));
        assert_eq!(buttons, [Some(0), None, Some(1), None]);
    }

    #[test]
    fn a_dialog_stays_within_any_screen() {
        let dialog = Dialog { field: Some((vec![SPACE; 99], 99)), ..make_dialog() };
        for (columns, rows) in [(1, 1), (5, 3), (40, 6), (200, 60)] {
            let layout = dialog.lay_out((columns, rows));
            assert!(layout.list_cells().all(|(row, column, _)| row < rows && column < columns));
        }
    }
}
