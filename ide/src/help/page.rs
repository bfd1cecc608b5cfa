//! A help page as plain data.

/// One topic.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub title: String,
    /// What the page is found by, apart from its title.
    pub names: Vec<String>,
    pub blocks: Vec<Block>,
    pub examples: Vec<Example>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Block {
    /// A paragraph or a heading within the page.
    Text(Vec<Span>),
    List(Vec<Vec<Span>>),
    /// Rows of cells.
    Table(Vec<Vec<Vec<Span>>>),
    /// Lines that are shown as they are: a statement's syntax, or what an example prints.
    Verbatim(Style, String),
    /// An index into [`Page::examples`].
    Example(usize),
}

/// A complete program.
#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    pub code: String,
    /// What it prints, where that never varies.
    pub output: Option<String>,
    /// It shows how the page's error or warning comes about.
    pub faulty: bool,
}

/// A run of text in one style.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub style: Style,
    /// The topic that it leads to, for [`find`](super::find).
    pub link: Option<String>,
}

/// What a span is, for the theme to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Heading,
    Emphasis,
    /// BASIC within a sentence, and syntax.
    Code,
    Link,
    /// A line of an example.
    Example,
    /// A line that an example prints.
    Output,
}

impl Span {
    pub(super) fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, link: None }
    }

    pub(super) fn link(topic: &str) -> Self {
        Self { link: Some(topic.into()), ..Self::new(topic, Style::Link) }
    }
}

impl Page {
    /// The topics of the page's links, in reading order.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        let runs = self.blocks.iter().flat_map(|block| match block {
            Block::Text(spans) => vec![spans],
            Block::List(items) => items.iter().collect(),
            Block::Table(rows) => rows.iter().flatten().collect(),
            Block::Verbatim(..) | Block::Example(_) => Vec::new(),
        });
        runs.flatten().filter_map(|span| span.link.as_deref())
    }
}
