//! A list with one selected row, which a filter can narrow.

use std::ops::Range;

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::{Canvas, Scroll, row};
use crate::editor::config::{Key, Role};
use crate::editor::text::cells;

#[derive(Clone)]
pub struct Item {
    pub label: String,
    /// A second column.
    pub detail: String,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into() }
    }
}

#[derive(Clone, Default)]
pub struct List {
    items: Vec<Item>,
    /// The indices of the items that pass the filter.
    shown: Vec<usize>,
    /// An index into `shown`.
    at: usize,
    filter: String,
    label_width: usize,
    /// The rows that the last frame showed.
    visible_rows: Range<usize>,
}

impl List {
    pub fn new(items: impl IntoIterator<Item = Item>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        let label_width = items.iter().map(|item| cells::width(&item.label)).max().unwrap_or(0);
        Self { shown: (0..items.len()).collect(), items, label_width, ..Self::default() }
    }

    pub fn of_labels(labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(labels.into_iter().map(|label| Item::new(label, "")))
    }

    pub fn starting_at(mut self, row: usize) -> Self {
        self.select(row);
        self
    }

    /// The selected item's index among all the items.
    pub fn selected(&self) -> Option<usize> {
        self.shown.get(self.at).copied()
    }

    pub fn selected_label(&self) -> Option<&str> {
        Some(&self.items[self.selected()?].label)
    }

    pub fn rows(&self) -> usize {
        self.shown.len()
    }

    /// The selected row and the last, for a scroll bar.
    pub fn position(&self) -> (usize, usize) {
        (self.at, self.rows().saturating_sub(1))
    }

    /// The columns that show every item whole.
    pub fn width(&self) -> usize {
        let details = self.items.iter().map(|item| cells::width(&item.detail)).max().unwrap_or(0);
        self.label_width + if details == 0 { 2 } else { details + 4 }
    }

    pub fn select(&mut self, row: usize) {
        self.at = row.min(self.position().1);
    }

    /// Records the `rows` that a frame has shown, if it has shown any.
    pub fn set_visible_rows(&mut self, rows: Option<Range<usize>>) {
        self.visible_rows = rows.unwrap_or(self.visible_rows.clone());
    }

    pub fn scroll(&mut self, scroll: Scroll) {
        self.at = scroll.apply(self.at, self.position().1);
    }

    /// Keeps the items that hold every word of `text`. A match in the label comes first, and a
    /// match at the start of one of its words before that.
    pub fn filter(&mut self, text: &str) {
        let text = text.trim().to_lowercase();
        if std::mem::replace(&mut self.filter, text.clone()) == text {
            return;
        }
        let rank = |item: &Item| {
            let (label, detail) = (item.label.to_lowercase(), item.detail.to_lowercase());
            let ranks = [
                text.is_empty() || label.split(' ').any(|word| word == text),
                label.starts_with(&text) || label.contains(&format!(" {text}")),
                text.split(' ').all(|word| label.contains(word)),
                text.split(' ').all(|word| label.contains(word) || detail.contains(word)),
            ];
            ranks.iter().position(|&matches| matches)
        };
        let mut ranked: Vec<_> = self
            .items
            .iter()
            .zip(0..)
            .filter_map(|(item, index)| Some((rank(item)?, index)))
            .collect();
        ranked.sort_unstable();
        self.shown = ranked.into_iter().map(|(_, index)| index).collect();
        self.at = 0;
    }

    /// Returns whether it consumed `key`. A letter goes to the next item that starts with it.
    pub fn handle_key(&mut self, key: Key) -> bool {
        match (key.plain(), Scroll::of_key(key, self.visible_rows.len())) {
            (_, Some(scroll)) => self.scroll(scroll),
            (Some(KeyCode::Char(letter)), _) => {
                let starts = |&row: &usize| {
                    self.items[self.shown[row]]
                        .label
                        .starts_with(|c: char| c.eq_ignore_ascii_case(&letter))
                };
                self.at =
                    (self.at + 1..self.rows()).chain(0..self.at).find(starts).unwrap_or(self.at);
            }
            _ => return false,
        }
        true
    }

    /// Draws the rows around the selected one, which gets the second role and has `gap` free rows
    /// below it. Returns its area.
    pub fn draw<T>(
        &self,
        canvas: &mut Canvas<T>,
        area: Rect,
        gap: usize,
        [plain, selected]: [Role; 2],
        target: impl Fn(usize) -> T,
    ) -> Rect {
        let height = usize::from(area.height).saturating_sub(gap).max(1);
        let top = self.visible_rows.start.min(self.rows().saturating_sub(height));
        let top = top.clamp((self.at + 1).saturating_sub(height), self.at);
        let detail_x = (self.label_width + 2).min(usize::from(area.width) * 2 / 3) as u16;
        for (index, &item) in self.shown.iter().enumerate().skip(top).take(height) {
            let line = row(area, index - top + if index > self.at { gap } else { 0 });
            let Item { label, detail } = &self.items[item];
            let role = if index == self.at { selected } else { plain };
            canvas.fill(line, " ", role);
            let inside = canvas.text(line, " ", role);
            let rest = canvas.text(inside, label, role);
            let x = (rest.x + 1).max(inside.x + detail_x).min(line.right());
            canvas.text(Rect { x, width: line.right() - x, ..line }, detail, role);
            canvas.target(line, target(index));
        }
        row(area, self.at - top)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_puts_the_closest_match_first() {
        let items =
            [("Restart", ""), ("Stop", "End what was started"), ("Run: Start", ""), ("Exit", "")];
        let mut list = List::new(items.map(|(label, detail)| Item::new(label, detail)));
        list.filter("START");
        assert_eq!(list.shown, [2, 0, 1]);
        list.filter("no such");
        assert_eq!(list.selected(), None);
    }
}
