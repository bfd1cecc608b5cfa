//! A lazily loaded tree of variables or watches, in which arrays and records expand.
//!
//! Only the pages that come into view are requested, so the cost depends on the number of expanded
//! nodes and not on an array's size.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crossterm::event::KeyCode;

use crate::debugger::{Row, Value};
use crate::editor::config::Key;
use crate::editor::widgets::Scroll;

const PAGE_SIZE: usize = 64;

/// The rows at the top, or the parts of one row.
#[derive(Default)]
struct Branch {
    count: usize,
    /// Each with whether it differs from what it was before.
    rows: BTreeMap<usize, (Row, bool)>,
    /// The pages that have been asked for since the values last changed.
    requested_pages: BTreeSet<usize>,
    open: BTreeMap<usize, Branch>,
}

impl Branch {
    fn height(&self) -> usize {
        self.count + self.open.values().map(Self::height).sum::<usize>()
    }

    /// Adds to `path` the indices that lead to one of the lines that it shows.
    fn locate(&self, mut line: usize, path: &mut Vec<usize>) -> &Self {
        for (&index, branch) in &self.open {
            let Some(below) = line.checked_sub(index + 1) else { break };
            if below < branch.height() {
                path.push(index);
                return branch.locate(below, path);
            }
            line -= branch.height();
        }
        path.push(line);
        self
    }

    fn descend(&mut self, path: &[usize]) -> Option<&mut Self> {
        path.iter().try_fold(self, |branch, index| branch.open.get_mut(index))
    }

    fn invalidate(&mut self) {
        self.requested_pages.clear();
        self.open.values_mut().for_each(Self::invalidate);
    }

    fn set_count(&mut self, count: usize) {
        self.count = count;
        drop((self.rows.split_off(&count), self.open.split_off(&count)));
    }

    fn set_row(&mut self, index: usize, row: Row) {
        let old = self.rows.remove(&index).map(|(old, _)| old).filter(|old| old.name == row.name);
        match (self.open.get_mut(&index), &row.value) {
            (Some(branch), Value::Aggregate(count)) if old.is_some() => branch.set_count(*count),
            _ => drop(self.open.remove(&index)),
        }
        let has_changed = old.is_some_and(|old| old.ty == row.ty && old.value != row.value);
        self.rows.insert(index, (row, has_changed));
    }
}

/// A value as BASIC would write it. What has parts is shown by its type.
pub fn value_text(row: &Row) -> String {
    match &row.value {
        Value::Number(text) | Value::Error(text) => text.clone(),
        Value::String { start, length } if start.len() < *length => {
            format!("\"{start}\"... ({length} bytes)")
        }
        Value::String { start, .. } => format!("\"{start}\""),
        Value::Aggregate(_) => row.ty.clone(),
    }
}

/// Some of the parts of the row that `path` leads to.
pub struct Page {
    pub path: Vec<usize>,
    pub range: Range<usize>,
}

pub struct Line<'a> {
    pub number: usize,
    pub depth: usize,
    /// None until its page has come.
    pub row: Option<&'a Row>,
    pub has_changed: bool,
    pub is_open: bool,
}

#[derive(Default)]
pub struct Tree {
    root: Branch,
    /// The selected line.
    at: usize,
    in_view: Range<usize>,
}

impl Tree {
    pub fn height(&self) -> usize {
        self.root.height()
    }

    /// The selected line and the last, for a scroll bar.
    pub fn position(&self) -> (usize, usize) {
        (self.at, self.height().saturating_sub(1))
    }

    /// The index of the row at the top that the selected line belongs to.
    pub fn selected_root(&self) -> Option<usize> {
        self.locate(self.at).map(|(_, path)| path[0])
    }

    fn locate(&self, line: usize) -> Option<(&Branch, Vec<usize>)> {
        let mut path = Vec::new();
        (line < self.height()).then(|| (self.root.locate(line, &mut path), path))
    }

    pub fn lines_in_view(&self) -> impl Iterator<Item = Line<'_>> {
        self.in_view.clone().map_while(|number| {
            let (branch, path) = self.locate(number)?;
            let (index, above) = path.split_last()?;
            let known = branch.rows.get(index);
            Some(Line {
                number,
                depth: above.len(),
                row: known.map(|(row, _)| row),
                has_changed: known.is_some_and(|(_, has_changed)| *has_changed),
                is_open: branch.open.contains_key(index),
            })
        })
    }

    /// Brings the selected line into a view of that many rows.
    pub fn fit(&mut self, rows: usize) {
        self.scroll(Scroll::By(0));
        let top = self.in_view.start.min(self.height().saturating_sub(rows));
        let top = top.clamp((self.at + 1).saturating_sub(rows.max(1)), self.at);
        self.in_view = top..top + rows;
    }

    /// The old values stay in view until the new ones come.
    pub fn invalidate(&mut self) {
        self.root.invalidate();
    }

    /// The pages in view that are missing or outdated, which count as asked for from now.
    pub fn take_missing_pages(&mut self) -> Vec<Page> {
        let in_view = self.in_view.clone().map_while(|line| Some(self.locate(line)?.1));
        // The first page is what tells how many rows there are.
        let paths: Vec<_> = [vec![0]].into_iter().chain(in_view).collect();
        let claim_page = |mut path: Vec<usize>| {
            let page = path.pop()? / PAGE_SIZE;
            let is_new = self.root.descend(&path)?.requested_pages.insert(page);
            is_new.then(|| Page { path, range: page * PAGE_SIZE..(page + 1) * PAGE_SIZE })
        };
        paths.into_iter().filter_map(claim_page).collect()
    }

    pub fn fill(&mut self, page: &Page, rows: Vec<Row>, total: usize) {
        if let Some(branch) = self.root.descend(&page.path) {
            page.range.clone().zip(rows).for_each(|(index, row)| branch.set_row(index, row));
            branch.set_count(total);
        }
    }

    pub fn scroll(&mut self, scroll: Scroll) {
        self.at = scroll.apply(self.at, self.position().1);
    }

    pub fn select(&mut self, line: usize) {
        self.at = line.min(self.position().1);
    }

    /// Opens or closes the selected line. Returns whether it is one that could be.
    fn set_open(&mut self, open: bool) -> bool {
        let Some((_, mut path)) = self.locate(self.at) else { return false };
        let (Some(index), Some(branch)) = (path.pop(), self.root.descend(&path)) else {
            return false;
        };
        match branch.rows.get(&index) {
            _ if !open => branch.open.remove(&index).is_some(),
            Some(&(Row { value: Value::Aggregate(count), .. }, _)) => {
                let is_new = !branch.open.contains_key(&index);
                branch.open.entry(index).or_insert(Branch { count, ..Branch::default() });
                is_new
            }
            _ => false,
        }
    }

    /// Returns whether the selected line has parts.
    pub fn toggle(&mut self) -> bool {
        self.set_open(false) || self.set_open(true)
    }

    fn go_to_parent(&mut self) {
        let Some((branch, path)) = self.locate(self.at) else { return };
        if let [.., _, index] = path[..] {
            let opened: usize = branch.open.range(..index).map(|(_, open)| open.height()).sum();
            self.at -= index + opened + 1;
        }
    }

    /// Returns whether it consumed `key`.
    pub fn handle_key(&mut self, key: Key) -> bool {
        match (key.plain(), Scroll::of_key(key, self.in_view.len())) {
            (_, Some(scroll)) => self.scroll(scroll),
            (Some(KeyCode::Enter | KeyCode::Char(' ')), _) => return self.toggle(),
            (Some(KeyCode::Right), _) => _ = self.set_open(true),
            (Some(KeyCode::Left), _) if self.set_open(false) => {}
            (Some(KeyCode::Left), _) => self.go_to_parent(),
            _ => return false,
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ELEMENTS: usize = 1_000_000;

    /// Answers as a program of two large arrays would, and says how many rows that took.
    fn answer(tree: &mut Tree) -> usize {
        tree.fit(3);
        let mut sent = 0;
        for page in tree.take_missing_pages() {
            let total = if page.path.is_empty() { 2 } else { ELEMENTS };
            let row = |index: usize| Row {
                name: format!("{:?}{index}", page.path),
                ty: String::new(),
                value: Value::Aggregate(ELEMENTS),
            };
            let rows: Vec<_> = (page.range.start..page.range.end.min(total)).map(row).collect();
            sent += rows.len();
            tree.fill(&page, rows, total);
        }
        sent
    }

    #[test]
    fn only_what_is_in_view_is_asked_for() {
        let mut tree = Tree::default();
        assert_eq!(answer(&mut tree), 2);
        assert!(tree.toggle());
        tree.scroll(Scroll::To(1.0));
        assert_eq!([answer(&mut tree), answer(&mut tree)], [PAGE_SIZE, 0]);
        let names: Vec<_> = tree.lines_in_view().map(|line| &line.row.unwrap().name).collect();
        assert_eq!(names, ["[0]999998", "[0]999999", "[]1"]);

        tree.scroll(Scroll::By(-1));
        tree.go_to_parent();
        assert_eq!(tree.position(), (0, ELEMENTS + 1));
    }
}
