//! The edits that a text has had since a program was compiled from it. It maps positions between
//! the running program and the editor, in time linear in the number of edits.

use super::{Edit, Pos, TextRange};

/// Each edit's inverse, with the version of the text that the edit made. Oldest first.
#[derive(Default)]
pub struct Journal(Vec<(u64, Edit)>);

impl Journal {
    pub fn record(&mut self, version: u64, inverse: Edit) {
        self.0.push((version, inverse));
    }

    pub fn truncate_before(&mut self, version: u64) {
        self.0.drain(..self.0.partition_point(|(made, _)| *made < version));
    }

    fn since(&self, version: u64) -> impl DoubleEndedIterator<Item = &Edit> {
        let first = self.0.partition_point(|(made, _)| *made < version);
        self.0[first..].iter().map(|(_, inverse)| inverse)
    }

    /// Where a position in the text at `version` is now.
    pub fn forward(&self, version: u64, pos: Pos) -> Pos {
        self.since(version).fold(pos, |pos, inverse| {
            TextRange::between(inverse.range.start, inverse.end())
                .map_position(pos, inverse.range.end)
        })
    }

    /// Which line a line was at `version`. None if it is newer.
    pub fn line_at(&self, version: u64, line: usize) -> Option<usize> {
        self.since(version).rev().try_fold(line, |line, inverse| {
            let (made, start) = (inverse.range, Pos::new(line, 0));
            let is_new =
                made.contains(start) && line < made.end.line + usize::from(start > made.start);
            (!is_new).then(|| made.map_position(start, inverse.end()).line)
        })
    }

    /// The edits that bring back the text at `version`.
    pub fn list_inverse_edits(&self, version: u64) -> Vec<Edit> {
        self.since(version).rev().cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::text::Buffer;

    #[test]
    fn places_map_both_ways_and_the_old_text_comes_back() {
        let (mut buffer, mut journal) = (Buffer::new("a\nb\nc"), Journal::default());
        journal.record(1, buffer.apply(&Edit::insert(Pos::new(0, 0), "old\n")));
        journal.record(5, buffer.apply(&Edit::insert(Pos::new(1, 1), "\nnew")));
        journal.record(6, buffer.apply(&Edit::insert(Pos::new(4, 0), "x: ")));

        assert_eq!(journal.forward(5, Pos::new(3, 0)), Pos::new(4, 3));
        assert_eq!([1, 2, 4].map(|line| journal.line_at(5, line)), [Some(1), None, Some(3)]);
        journal.list_inverse_edits(5).iter().for_each(|edit| drop(buffer.apply(edit)));
        assert_eq!(buffer.text(), "old\na\nb\nc");
    }
}
