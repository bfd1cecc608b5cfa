//! A document's breakpoints, mapped through each edit. One whose line is deleted returns if the
//! same text is inserted again.

use std::collections::{BTreeMap, HashMap};

use crate::editor::text::{Buffer, Edit, TextRange};

/// The expression that must be true for a pause; empty for always.
pub type Condition = String;

#[derive(Default)]
pub struct Breakpoints {
    by_line: BTreeMap<usize, Condition>,
    /// Those whose lines were deleted, by their text. Undo, a paste or a reload may bring it back.
    lost: HashMap<String, Vec<(usize, Condition)>>,
}

impl Breakpoints {
    pub fn all(&self) -> impl Iterator<Item = (usize, &Condition)> {
        self.by_line.iter().map(|(line, condition)| (*line, condition))
    }

    pub fn on(&self, line: usize) -> Option<&Condition> {
        self.by_line.get(&line)
    }

    pub fn set(&mut self, line: usize, condition: Condition) {
        self.by_line.insert(line, condition);
    }

    /// Returns whether there was one.
    pub fn clear(&mut self, line: usize) -> bool {
        self.by_line.remove(&line).is_some()
    }

    /// Follows an edit that is about to be made to `buffer`.
    pub fn map_through_edit(&mut self, buffer: &Buffer, edit: &Edit) {
        let (TextRange { start, end }, new_last) = (edit.range, edit.end().line);
        if start.line == end.line && start.line == new_last {
            return;
        }
        let head = buffer.line(start.line).get(..start.column).unwrap_or_default();
        let tail = buffer.line(end.line).get(end.column..).unwrap_or_default();
        for (line, condition) in self.by_line.split_off(&start.line) {
            if line == start.line && !head.trim().is_empty() {
                self.set(line, condition);
            } else if line > end.line || line == end.line && !tail.trim().is_empty() {
                self.set(line - end.line + new_last, condition);
            } else {
                let text = buffer.line(line).trim().to_owned();
                self.lost.entry(text).or_default().push((line, condition));
            }
        }
        if !self.lost.is_empty() {
            self.find_lost(start.line, &edit.text);
        }
    }

    /// Each lost breakpoint goes to the nearest of the new lines that has its text.
    fn find_lost(&mut self, first: usize, text: &str) {
        let mut matches: HashMap<&str, Vec<usize>> = HashMap::new();
        for (text, line) in text.split('\n').map(str::trim).zip(first..) {
            if !text.is_empty() && self.lost.contains_key(text) {
                matches.entry(text).or_default().push(line);
            }
        }
        for (text, lines) in matches {
            for (old, condition) in self.lost.remove(text).unwrap_or_default() {
                let nearest = lines.iter().min_by_key(|line| line.abs_diff(old));
                self.set(*nearest.expect("a line matched"), condition);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::text::Pos;

    /// A line and a column, twice, and the text that replaces what lies between.
    type Change<'a> = ([usize; 4], &'a str);

    /// The lines that have a breakpoint after the changes, when `  two` had one before.
    fn marked(changes: &[Change]) -> Vec<String> {
        let (mut buffer, mut breakpoints) =
            (Buffer::new("one\n  two\nend"), Breakpoints::default());
        breakpoints.set(1, Condition::new());
        for &([a, b, c, d], text) in changes {
            let edit = Edit::replace(TextRange::between(Pos::new(a, b), Pos::new(c, d)), text);
            breakpoints.map_through_edit(&buffer, &edit);
            buffer.apply(&edit);
        }
        breakpoints.all().map(|(line, _)| buffer.line(line).to_owned()).collect()
    }

    #[test]
    fn a_breakpoint_stays_with_its_statement() {
        assert_eq!(marked(&[([0, 0, 0, 0], "new\n")]), ["  two"]);
        assert_eq!(marked(&[([1, 2, 1, 2], "\n")]), ["two"]);
        assert_eq!(marked(&[([1, 5, 1, 5], "\nnew")]), ["  two"]);
        assert_eq!(marked(&[([0, 3, 1, 0], ":")]), ["one:  two"]);
        assert_eq!(marked(&[([0, 0, 1, 0], "")]), ["  two"]);
    }

    #[test]
    fn it_goes_with_a_deleted_line_and_comes_back_with_it() {
        let cut = ([1, 0, 2, 0], "");
        assert!(marked(&[cut]).is_empty());
        assert_eq!(marked(&[cut, ([0, 0, 0, 0], "  two\n")]), ["  two"]);
        assert_eq!(marked(&[([0, 0, 2, 3], "zero\n1\ntwo\n3")]), ["two"]);
    }
}
