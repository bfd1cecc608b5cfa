//! Reads one subject's Markdown into pages.
//!
//! A link's topic is its reference label, as in `[LEN]` or `[length][LEN]`. The definitions at
//! the foot of a file serve Markdown viewers only, and a link works here without one.

use std::mem::take;

use pulldown_cmark::{
    BrokenLink, CodeBlockKind, CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd,
};

use super::page::{Block, Example, Page, Span, Style};

/// The pages of `text`: one for each heading of the first or second level.
pub(super) fn pages(text: &str) -> Vec<Page> {
    let undefined = |_: BrokenLink| Some((CowStr::Borrowed(""), CowStr::Borrowed("")));
    let mut reader = Reader::default();
    for event in
        Parser::new_with_broken_link_callback(text, Options::ENABLE_TABLES, Some(undefined))
    {
        match event {
            Event::Start(tag) => reader.open(tag),
            Event::End(tag) => reader.close(tag),
            Event::Text(text) => reader.write(&text, reader.style.unwrap_or(Style::Plain)),
            Event::Code(text) => reader.write(&text, reader.style.unwrap_or(Style::Code)),
            Event::SoftBreak => reader.write(" ", reader.style.unwrap_or(Style::Plain)),
            Event::Html(comment) => reader.add_names(&comment),
            _ => {}
        }
    }
    reader.pages
}

#[derive(Default)]
struct Reader {
    pages: Vec<Page>,
    spans: Vec<Span>,
    /// The finished items of a list, or cells of a row.
    parts: Vec<Vec<Span>>,
    rows: Vec<Vec<Vec<Span>>>,
    style: Option<Style>,
    link: Option<String>,
    /// What follows the opening fence of a code block.
    fence: String,
}

impl Reader {
    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::TableHead => self.style = Some(Style::Heading),
            Tag::Emphasis | Tag::Strong => self.style = Some(Style::Emphasis),
            Tag::Link { id, .. } => {
                self.style = Some(Style::Link);
                self.link = Some(id.to_string());
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(fence)) => self.fence = fence.to_string(),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        let block = match tag {
            TagEnd::Heading(HeadingLevel::H1 | HeadingLevel::H2) => self.start_page(),
            TagEnd::Heading(_) | TagEnd::Paragraph => Some(Block::Text(take(&mut self.spans))),
            TagEnd::CodeBlock => self.code_block(),
            TagEnd::List(_) => Some(Block::List(take(&mut self.parts))),
            TagEnd::Table => Some(Block::Table(take(&mut self.rows))),
            TagEnd::Item | TagEnd::TableCell => return self.parts.push(take(&mut self.spans)),
            TagEnd::TableHead | TagEnd::TableRow => {
                self.rows.push(take(&mut self.parts));
                None
            }
            _ => None,
        };
        (self.style, self.link) = (None, None);
        if let Some(page) = self.pages.last_mut() {
            page.blocks.extend(block);
        }
    }

    fn write(&mut self, text: &str, style: Style) {
        match self.spans.last_mut() {
            Some(last) if last.style == style && last.link == self.link => last.text.push_str(text),
            _ => self.spans.push(Span { link: self.link.clone(), ..Span::new(text, style) }),
        }
    }

    fn take_text(&mut self) -> String {
        self.spans.drain(..).map(|span| span.text).collect()
    }

    fn start_page(&mut self) -> Option<Block> {
        let title = self.take_text();
        // A title in capitals lists keywords; any other is a phrase, which may have commas.
        let is_phrase = title.contains(char::is_lowercase);
        let names = if is_phrase { vec![&*title] } else { title.split(", ").collect() };
        let names = names.into_iter().map(String::from).collect();
        self.pages.push(Page { title, names, ..Page::default() });
        None
    }

    /// `<!-- also: THEN, ELSE -->`
    fn add_names(&mut self, comment: &str) {
        let list = comment.trim().strip_prefix("<!-- also: ").and_then(|c| c.strip_suffix(" -->"));
        if let (Some(list), Some(page)) = (list, self.pages.last_mut()) {
            page.names.extend(list.split(", ").map(String::from));
        }
    }

    fn code_block(&mut self) -> Option<Block> {
        let text = self.take_text();
        let examples = &mut self.pages.last_mut()?.examples;
        Some(match take(&mut self.fence).as_str() {
            fence @ ("basic" | "basic faulty") => {
                examples.push(Example { code: text, output: None, faulty: fence != "basic" });
                Block::Example(examples.len() - 1)
            }
            "output" => {
                examples.last_mut()?.output = Some(text.clone());
                Block::Verbatim(Style::Output, text)
            }
            _ => Block::Verbatim(Style::Code, text),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_has_names_links_and_examples() {
        let text = "## A, B\n<!-- also: C -->\n\nSee [D] and [this\none][E].\n\n\
                    ```basic\nPRINT 1\n```\n\n```output\n 1\n```\n\n[D]: other.md#d\n";
        let [page] = &pages(text)[..] else { panic!("one page") };
        assert_eq!(page.names, ["A", "B", "C"]);
        assert_eq!(page.links().collect::<Vec<_>>(), ["D", "E"]);
        let output = Some(" 1\n".into());
        assert_eq!(page.examples, [Example { code: "PRINT 1\n".into(), output, faulty: false }]);
    }
}
