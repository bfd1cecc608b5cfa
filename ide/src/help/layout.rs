//! Lays a page out as lines of a given width.
//!
//! A link is never broken, so it is always one span. Examples and syntax are never wrapped.

use unicode_width::UnicodeWidthStr;

use super::page::{Block, Page, Span, Style};

const INDENT: &str = "    ";
const COLUMN_GAP: usize = 2;

/// One row of the help window.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub spans: Vec<Span>,
    /// The example that this line belongs to, as an index into [`Page::examples`].
    pub example: Option<usize>,
}

impl Page {
    /// The page's body, without its title, wrapped at `width` columns.
    pub fn lines(&self, width: usize) -> Vec<Line> {
        let mut lines = Vec::new();
        for block in &self.blocks {
            if !lines.is_empty() {
                lines.push(Line::default());
            }
            let (rows, example) = match block {
                Block::Text(spans) => (wrap(spans, width), None),
                Block::List(items) => (list(items, width), None),
                Block::Table(rows) => (table(rows, width), None),
                Block::Verbatim(style, text) => (verbatim(text, *style), None),
                &Block::Example(n) => (verbatim(&self.examples[n].code, Style::Example), Some(n)),
            };
            lines.extend(rows.into_iter().map(|spans| Line { spans, example }));
        }
        lines
    }
}

fn plain(text: impl Into<String>) -> Span {
    Span::new(text, Style::Plain)
}

fn width_of(spans: &[Span]) -> usize {
    spans.iter().map(|span| span.text.width()).sum()
}

fn verbatim(text: &str, style: Style) -> Vec<Vec<Span>> {
    text.lines().map(|line| vec![plain(INDENT), Span::new(line, style)]).collect()
}

fn list(items: &[Vec<Span>], width: usize) -> Vec<Vec<Span>> {
    items.iter().flat_map(|item| hang(vec![plain("• ")], item, width)).collect()
}

/// Every column is as wide as its widest cell, and the last one wraps in what is left.
fn table(rows: &[Vec<Vec<Span>>], width: usize) -> Vec<Vec<Span>> {
    let widest = |column: usize| rows.iter().map(|row| width_of(&row[column])).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (last, cells) in rows.iter().filter_map(|row| row.split_last()) {
        let mut lead = vec![plain(" ".repeat(COLUMN_GAP))];
        for (column, cell) in cells.iter().enumerate() {
            lead.extend_from_slice(cell);
            lead.push(plain(" ".repeat(widest(column) - width_of(cell) + COLUMN_GAP)));
        }
        lines.extend(hang(lead, last, width));
    }
    lines
}

/// Wraps `spans` to the right of `lead`.
fn hang(mut lead: Vec<Span>, spans: &[Span], width: usize) -> Vec<Vec<Span>> {
    let margin = width_of(&lead);
    let mut lines = wrap(spans, width.saturating_sub(margin));
    for line in &mut lines {
        line.splice(..0, std::mem::replace(&mut lead, vec![plain(" ".repeat(margin))]));
    }
    lines
}

fn wrap(spans: &[Span], width: usize) -> Vec<Vec<Span>> {
    let mut lines = Vec::new();
    let mut line = Vec::new();
    for word in words(spans) {
        let trailing_space = word.last().is_some_and(|span| span.text.ends_with(' '));
        let needed = width_of(&line) + width_of(&word) - usize::from(trailing_space);
        if needed > width && !line.is_empty() {
            lines.push(std::mem::take(&mut line));
        }
        line.extend(word);
    }
    lines.push(line);
    lines
}

/// The runs that stay on one line, each with the space that follows it.
fn words(spans: &[Span]) -> Vec<Vec<Span>> {
    let mut words = Vec::new();
    let mut word = Vec::new();
    for span in spans {
        if matches!(span.style, Style::Link | Style::Code) {
            word.push(span.clone());
            continue;
        }
        for piece in span.text.split_inclusive(' ') {
            word.push(Span::new(piece, span.style));
            if piece.ends_with(' ') {
                words.push(std::mem::take(&mut word));
            }
        }
    }
    words.push(word);
    words
}

#[cfg(test)]
mod tests {
    use super::super::markdown;

    fn check(text: &str, width: usize, expected: &[&str]) {
        let lines = markdown::pages(&format!("## T\n{text}"))[0].lines(width);
        let shown = lines.iter().map(|line| {
            line.spans.iter().map(|span| &*span.text).collect::<String>().trim_end().to_owned()
        });
        assert_eq!(shown.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_link_and_its_comma_stay_together() {
        check("See [LINE INPUT], then go.", 12, &["See", "LINE INPUT,", "then go."]);
    }

    #[test]
    fn lists_and_tables_hang() {
        check("- one two three", 9, &["• one two", "  three"]);
        check("a | b\n-|-\nlong | one two", 12, &["  a     b", "  long  one", "        two"]);
    }

    #[test]
    fn a_window_with_no_room_still_shows_every_word() {
        check("- one two", 0, &["• one", "  two"]);
    }
}
