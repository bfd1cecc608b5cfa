//! The lines of one text. How they end on disk is the business of the file's format.
//!
//! tui-textarea holds the lines and nothing else: its cursor, undo and drawing are not used.

use tui_textarea::{CursorMove, TextArea};

use super::{Edit, Pos, TextRange};

pub struct Buffer {
    area: TextArea<'static>,
}

impl Buffer {
    pub fn new(text: &str) -> Self {
        let mut area = TextArea::new(text.split('\n').map(str::to_owned).collect());
        area.set_max_histories(0);
        Self { area }
    }

    /// Never empty.
    pub fn lines(&self) -> &[String] {
        self.area.lines()
    }

    /// Empty past the last line.
    pub fn line(&self, index: usize) -> &str {
        self.lines().get(index).map_or("", String::as_str)
    }

    pub fn last_line(&self) -> usize {
        self.lines().len() - 1
    }

    pub fn line_end(&self, line: usize) -> Pos {
        Pos::new(line, self.line(line).len())
    }

    pub fn full_range(&self) -> TextRange {
        TextRange::between(Pos::default(), self.line_end(self.last_line()))
    }

    /// Lines `first` to `last` with the line end that follows them, if there is one.
    pub fn whole_lines(&self, first: usize, last: usize) -> TextRange {
        TextRange::between(Pos::new(first, 0), self.clamp(Pos::new(last + 1, 0)))
    }

    /// The nearest position that exists.
    pub fn clamp(&self, pos: Pos) -> Pos {
        match self.lines().get(pos.line) {
            Some(line) => Pos::new(pos.line, line.floor_char_boundary(pos.column)),
            None => self.full_range().end,
        }
    }

    pub fn text(&self) -> String {
        self.lines().join("\n")
    }

    /// The text of `range`, with `\n` between its lines.
    pub fn slice(&self, range: TextRange) -> String {
        let (start, end) = (self.clamp(range.start), self.clamp(range.end));
        let mut parts: Vec<&str> =
            self.lines()[start.line..=end.line].iter().map(String::as_str).collect();
        parts[end.line - start.line] = &parts[end.line - start.line][..end.column];
        parts[0] = &parts[0][start.column..];
        parts.join("\n")
    }

    /// Makes the edit and returns the one that takes it back.
    ///
    /// Whole lines are replaced, as tui-textarea reaches a column past 65,535 only step by step.
    pub fn apply(&mut self, edit: &Edit) -> Edit {
        let (start, end) = (self.clamp(edit.range.start), self.clamp(edit.range.end));
        let removed = self.slice(edit.range);
        let (head, tail) =
            (&self.line(start.line)[..start.column], &self.line(end.line)[end.column..]);
        let lines = [head, &edit.text, tail].concat();
        self.seek(start.line);
        self.area.start_selection();
        self.seek(end.line);
        self.area.move_cursor(CursorMove::End);
        self.area.insert_str(lines);
        Edit { range: TextRange::between(start, start.after(&edit.text)), text: removed }
    }

    /// Puts tui-textarea's own cursor at the start of a line. Its jumps are 16-bit.
    fn seek(&mut self, line: usize) {
        self.area.move_cursor(
            u16::try_from(line).map_or(CursorMove::Head, |line| CursorMove::Jump(line, 0)),
        );
        let row = self.area.cursor().0;
        let step = if row < line { CursorMove::Down } else { CursorMove::Up };
        (0..row.abs_diff(line)).for_each(|_| self.area.move_cursor(step));
    }

    /// One edit for each line that `edits` change. They are in order, and each is within a line.
    pub fn by_lines(&self, edits: &[Edit]) -> Vec<Edit> {
        let join = |on_line: &[Edit]| {
            let mut joined = on_line[0].clone();
            for edit in &on_line[1..] {
                let kept = joined.range.end.column..edit.range.start.column;
                joined.text.extend([&self.line(edit.range.start.line)[kept], &edit.text]);
                joined.range.end = edit.range.end;
            }
            joined
        };
        edits.chunk_by(|a, b| a.range.start.line == b.range.start.line).map(join).collect()
    }

    /// The edit that turns this text into `text`, leaving alone the lines at either end that agree.
    pub fn edit_to(&self, text: &str) -> Edit {
        let (old, new) = (self.lines(), text.split('\n').collect::<Vec<_>>());
        let maximum = old.len().min(new.len()) - 1;
        let head = old.iter().zip(&new).take(maximum).take_while(|(a, b)| a == *b).count();
        let from_the_end = old.iter().rev().zip(new.iter().rev()).take(maximum - head);
        let tail = from_the_end.take_while(|(a, b)| a == *b).count();
        let range = TextRange::between(Pos::new(head, 0), self.line_end(self.last_line() - tail));
        Edit::replace(range, &new[head..new.len() - tail].join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "one\ntwö\nthree\nfour\n";

    #[test]
    fn every_edit_is_taken_back_byte_for_byte() {
        let places: Vec<Pos> =
            (0..5).flat_map(|line| (0..6).map(move |column| Pos::new(line, column))).collect();
        for (&a, &b) in places.iter().flat_map(|a| places.iter().map(move |b| (a, b))) {
            for text in ["", "é", "x\ny\n"] {
                let mut buffer = Buffer::new(TEXT);
                let inverse = buffer.apply(&Edit::replace(TextRange::between(a, b), text));
                buffer.apply(&inverse);
                assert_eq!(buffer.text(), TEXT, "{a:?} to {b:?} with {text:?}");
            }
        }
    }

    #[test]
    fn places_past_sixteen_bits_can_be_edited() {
        let mut buffer = Buffer::new(&("ab\n".repeat(70_000) + &"c".repeat(70_000)));
        buffer.apply(&Edit::insert(Pos::new(69_000, 1), "-"));
        buffer.apply(&Edit::insert(Pos::new(70_000, 69_999), "-"));
        assert_eq!(buffer.line(69_000), "a-b");
        assert!(buffer.line(70_000).ends_with("c-c"));
    }

    #[test]
    fn any_text_can_be_turned_into_any_other() {
        let texts = ["", "a", "a\n", "a\nb\na\n", "b\na\n", "a\na\na", TEXT];
        for (old, new) in texts.iter().flat_map(|old| texts.iter().map(move |new| (old, new))) {
            let mut buffer = Buffer::new(old);
            buffer.apply(&buffer.edit_to(new));
            assert_eq!(buffer.text(), *new, "from {old:?}");
        }
    }
}
