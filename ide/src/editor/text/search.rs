//! Finds literal text within lines.

use std::ops::Range;

use super::{Buffer, Pos, TextRange};

#[derive(Clone, Debug, Default)]
pub struct Search {
    pub text: String,
    pub match_case: bool,
    pub whole_word: bool,
}

impl Search {
    /// The matches in one line, which do not overlap.
    pub fn in_line<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found =
                line[from..].char_indices().find_map(|(at, _)| self.match_at(line, from + at))?;
            from = found.end;
            Some(found)
        })
    }

    fn match_at(&self, line: &str, start: usize) -> Option<Range<usize>> {
        let mut end = start;
        for expected in self.text.chars() {
            let found = line[end..].chars().next()?;
            if found != expected && (self.match_case || !are_alike(found, expected)) {
                return None;
            }
            end += found.len_utf8();
        }
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let cuts_a_word = || line[..start].ends_with(in_name) || line[end..].starts_with(in_name);
        (end > start && !(self.whole_word && cuts_a_word())).then_some(start..end)
    }

    pub fn all<'a>(&'a self, buffer: &'a Buffer) -> impl Iterator<Item = TextRange> + 'a {
        (0..=buffer.last_line()).flat_map(|line| self.on_line(buffer, line))
    }

    fn on_line<'a>(
        &'a self,
        buffer: &'a Buffer,
        line: usize,
    ) -> impl Iterator<Item = TextRange> + 'a {
        self.in_line(buffer.line(line)).map(move |columns| TextRange::on_line(line, columns))
    }

    /// The first match that starts at or after `from`, going round from the end to the start.
    pub fn next(&self, buffer: &Buffer, from: Pos) -> Option<TextRange> {
        let below = (from.line..=buffer.last_line()).flat_map(|line| self.on_line(buffer, line));
        below.filter(|found| found.start >= from).chain(self.all(buffer)).next()
    }

    /// The last match that starts before `from`, going round from the start to the end.
    pub fn previous(&self, buffer: &Buffer, from: Pos) -> Option<TextRange> {
        let above = |line| self.on_line(buffer, line).filter(|found| found.start < from).last();
        let anywhere = |line| self.on_line(buffer, line).last();
        (0..=from.line)
            .rev()
            .find_map(above)
            .or_else(|| (0..=buffer.last_line()).rev().find_map(anywhere))
    }
}

/// Whether two characters differ at most in case.
fn are_alike(a: char, b: char) -> bool {
    if a.is_ascii() { a.eq_ignore_ascii_case(&b) } else { a.to_lowercase().eq(b.to_lowercase()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(text: &str, match_case: bool, whole_word: bool) -> Vec<usize> {
        let search = Search { text: text.to_owned(), match_case, whole_word };
        search.in_line("Été été étés").map(|found| found.start).collect()
    }

    #[test]
    fn case_and_whole_word_narrow_a_search() {
        assert_eq!(starts("été", false, false), [0, 6, 12]);
        assert_eq!(starts("été", true, false), [6, 12]);
        assert_eq!(starts("été", false, true), [0, 6]);
        assert_eq!(starts("", false, false), [0; 0]);
    }

    #[test]
    fn a_search_goes_round_in_both_directions() {
        let (buffer, search) =
            (Buffer::new("x\n\nx x"), Search { text: "x".to_owned(), ..Search::default() });
        assert_eq!(search.next(&buffer, Pos::new(2, 3)), Some(TextRange::on_line(0, 0..1)));
        assert_eq!(search.previous(&buffer, Pos::new(0, 0)), Some(TextRange::on_line(2, 2..3)));
    }
}
