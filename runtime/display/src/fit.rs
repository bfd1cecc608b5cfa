//! Selects the screen rows to show in a terminal that has too few.
//!
//! The common case is one row short, 25 in 24. Nearly every screen has a row that is blank or equal
//! to its neighbour, and omitting that row loses nothing. Otherwise the terminal is a viewport that
//! scrolls to the cursor or to the changed row.

use qbide_machine::text::Row;

#[derive(Default)]
pub struct RowSelector {
    top: usize,
    omitted_row: Option<usize>,
}

/// The number of rows up to the last that is not blank.
pub fn count_used_rows(rows: &[Row]) -> usize {
    rows.iter().rposition(|row| !is_blank(row)).map_or(0, |last| last + 1)
}

fn is_blank(row: &Row) -> bool {
    row.iter().all(|cell| cell.is_empty())
}

impl RowSelector {
    /// Makes the next selection with a cursor hide rows at the top, as far as the cursor allows.
    pub fn scroll_to_bottom(&mut self) {
        self.top = usize::MAX;
    }

    /// Returns the indices of at most `capacity` rows, including row `cursor`, or else row
    /// `changed`.
    pub fn select_rows(
        &mut self,
        rows: &[Row],
        capacity: usize,
        cursor: Option<usize>,
        changed: Option<usize>,
    ) -> Vec<usize> {
        let needed = count_used_rows(rows).max(cursor.map_or(0, |row| row + 1));
        let is_redundant = |&row: &usize| {
            let repeats = |other: usize| rows.get(other) == Some(&rows[row]);
            cursor != Some(row)
                && (is_blank(&rows[row]) || repeats(row + 1) || repeats(row.wrapping_sub(1)))
        };
        // The omitted row is kept while it qualifies, since changing it shifts the rows in between.
        let candidates = self.omitted_row.into_iter().chain((0..needed).rev());
        self.omitted_row =
            candidates.filter(|&row| needed == capacity + 1 && row < needed).find(is_redundant);

        let focus = cursor.or(changed).unwrap_or(self.top);
        let following = self.top.clamp((focus + 1).saturating_sub(capacity), focus);
        let hidden = needed.saturating_sub(capacity + usize::from(self.omitted_row.is_some()));
        self.top = following.min(hidden);
        (self.top..rows.len()).filter(|&row| Some(row) != self.omitted_row).take(capacity).collect()
    }
}

#[cfg(test)]
mod tests {
    use qbide_machine::charset::Glyph;
    use qbide_machine::text::{Cell, DEFAULT_ATTRIBUTE};

    use super::*;

    /// Each character of `screen` is a row.
    fn select_rows(
        selector: &mut RowSelector,
        screen: &str,
        cursor: Option<usize>,
        changed: Option<usize>,
    ) -> String {
        let row = |byte| Row::from([Cell::new(Glyph::Byte(byte), DEFAULT_ATTRIBUTE)]);
        let rows: Vec<_> = screen.bytes().map(row).collect();
        selector
            .select_rows(&rows, 4, cursor, changed)
            .iter()
            .map(|&row| &screen[row..=row])
            .collect()
    }

    #[test]
    fn one_row_short_hides_nothing() {
        let selector = &mut RowSelector::default();
        assert_eq!(select_rows(selector, "abcd ", None, None), "abcd");
        assert_eq!(select_rows(selector, "a cde", None, Some(4)), "acde");
        assert_eq!(select_rows(selector, "abbde", None, None), "abde");
        assert_eq!(select_rows(selector, "a  d ", Some(4), None), "a d ");
    }

    #[test]
    fn the_viewport_follows_the_cursor_or_the_change() {
        let selector = &mut RowSelector::default();
        assert_eq!(select_rows(selector, "abcdefg", None, Some(5)), "cdef");
        assert_eq!(select_rows(selector, "abcdefg", None, Some(3)), "cdef");
        assert_eq!(select_rows(selector, "abcdefg", Some(1), Some(6)), "bcde");
        assert_eq!(select_rows(selector, "ab     ", None, None), "ab  ");
    }
}
