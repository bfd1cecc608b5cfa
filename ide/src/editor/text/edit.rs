//! Positions and ranges in a text, and [`Edit`], the invertible value through which the text
//! changes.

/// A position between two characters. Both parts count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pos {
    pub line: usize,
    /// In bytes from the start of the line.
    pub column: usize,
}

impl Pos {
    pub const fn new(line: usize, column: usize) -> Self {
        Self { line, column }
    }

    /// Where `text` ends if it starts here.
    pub(super) fn after(self, text: &str) -> Self {
        match text.rfind('\n') {
            Some(last) => Self::new(self.line + text.matches('\n').count(), text.len() - last - 1),
            None => Self::new(self.line, self.column + text.len()),
        }
    }
}

/// The text from `start` up to `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextRange {
    pub start: Pos,
    pub end: Pos,
}

impl TextRange {
    pub fn between(a: Pos, b: Pos) -> Self {
        Self { start: a.min(b), end: a.max(b) }
    }

    pub fn at(pos: Pos) -> Self {
        Self { start: pos, end: pos }
    }

    pub fn on_line(line: usize, columns: std::ops::Range<usize>) -> Self {
        Self { start: Pos::new(line, columns.start), end: Pos::new(line, columns.end) }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, pos: Pos) -> bool {
        self.start <= pos && pos < self.end
    }

    /// The lines that hold some of it. A last line of which it holds nothing does not count.
    pub fn lines(self) -> std::ops::RangeInclusive<usize> {
        let stops_short = self.end.column == 0 && self.end.line > self.start.line;
        self.start.line..=self.end.line - usize::from(stops_short)
    }
}

/// A cursor, and the text between it and where the selecting began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: Pos,
    pub cursor: Pos,
}

impl Selection {
    pub fn at(pos: Pos) -> Self {
        Self { anchor: pos, cursor: pos }
    }

    pub fn of(range: TextRange) -> Self {
        Self { anchor: range.start, cursor: range.end }
    }

    pub fn range(self) -> TextRange {
        TextRange::between(self.anchor, self.cursor)
    }
}

/// Replaces a range with some text. Applying one to a buffer gives its inverse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: TextRange,
    /// Its lines are separated by `\n` alone.
    pub text: String,
}

impl Edit {
    pub fn replace(range: TextRange, text: &str) -> Self {
        Self { range, text: text.to_owned() }
    }

    pub fn insert(pos: Pos, text: &str) -> Self {
        Self::replace(TextRange::at(pos), text)
    }

    pub fn delete(range: TextRange) -> Self {
        Self::replace(range, "")
    }

    /// The smallest edit that turns `old`, the text of line `line`, into `new`.
    pub fn of_line(line: usize, old: &str, new: &str) -> Option<Self> {
        if old == new {
            return None;
        }
        let same = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
        let head: usize = old.chars().zip(new.chars()).map_while(same).sum();
        let tail: usize =
            old[head..].chars().rev().zip(new[head..].chars().rev()).map_while(same).sum();
        Some(Self::replace(
            TextRange::on_line(line, head..old.len() - tail),
            &new[head..new.len() - tail],
        ))
    }

    /// Where the new text ends.
    pub fn end(&self) -> Pos {
        self.range.start.after(&self.text)
    }
}

impl TextRange {
    /// Where `pos` is once this range has been replaced by text that ends at `new_end`.
    pub fn map_position(self, pos: Pos, new_end: Pos) -> Pos {
        if pos < self.start || (pos == self.start && !self.is_empty()) {
            pos
        } else if pos < self.end {
            pos.min(new_end)
        } else if pos.line == self.end.line {
            Pos::new(new_end.line, new_end.column + pos.column - self.end.column)
        } else {
            Pos::new(pos.line - self.end.line + new_end.line, pos.column)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_follow_their_text_through_an_edit() {
        let edit = Edit::replace(TextRange::between(Pos::new(1, 2), Pos::new(2, 3)), "a\nb\ncd");
        let map_position =
            |line, column| edit.range.map_position(Pos::new(line, column), edit.end());
        assert_eq!(map_position(1, 1), Pos::new(1, 1));
        assert_eq!(map_position(2, 5), Pos::new(3, 4));
        assert_eq!(map_position(7, 5), Pos::new(8, 5));
    }

    #[test]
    fn a_line_edit_leaves_out_what_is_unchanged() {
        let edit = Edit::of_line(3, "é=1 'é", "é = 1 'é").unwrap();
        assert_eq!((edit.range, edit.text.as_str()), (TextRange::on_line(3, 2..3), " = "));
    }
}
