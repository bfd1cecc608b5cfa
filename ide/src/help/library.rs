//! All the pages, the table that finds them, and the pages that only list others.

use std::collections::{BTreeMap, HashMap};

use super::markdown;
use super::page::{Block, Page, Span, Style};

pub(super) const CONTENTS: &str = "Help contents";
pub(super) const INDEX: &str = "Help index";

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../help/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "guides.md" "variables.md" "maths.md" "strings.md" "flow.md" "procedures.md" "console.md"
    "files.md" "graphics.md" "events.md" "system.md" "numbered.md" "errors.md" "qb64-types.md" "qb64-syntax.md" "qb64-memory.md" "qb64-system.md"
    "qb64-images.md" "qb64-window.md" "qb64-sound.md" "messages.md"
};

/// One Markdown file.
pub struct Subject {
    pub file: &'static str,
    /// The subject's own page, which lists the rest, and then the rest.
    pub pages: Vec<Page>,
}

pub(super) struct Library {
    pub subjects: Vec<Subject>,
    /// The contents and the index.
    lists: [Page; 2],
    /// From a name's key to its page's place in [`Self::pages`].
    places: HashMap<String, usize>,
}

impl Library {
    pub fn load() -> Self {
        let subjects: Vec<_> = FILES.iter().map(|&(file, text)| subject(file, text)).collect();
        let lists = [contents(&subjects), index(&subjects)];
        let mut library = Self { subjects, lists, places: HashMap::new() };
        let names = library.pages().enumerate().flat_map(|(place, page)| {
            let names = page.names.iter().chain([&page.title]);
            names.map(move |name| (key(words(name).map(|(_, word)| word)), place))
        });
        library.places = names.collect();
        library
    }

    fn pages(&self) -> impl Iterator<Item = &Page> {
        self.lists.iter().chain(self.subjects.iter().flat_map(|subject| &subject.pages))
    }

    pub fn find(&self, phrase: &[&str]) -> Option<&Page> {
        self.pages().nth(*self.places.get(&key(phrase.iter().copied()))?)
    }

    /// A page that the tests show to exist.
    pub fn known(&self, topic: &str) -> &Page {
        let phrase: Vec<_> = words(topic).map(|(_, word)| word).collect();
        self.find(&phrase).unwrap_or(&self.lists[0])
    }
}

/// Splits text into names and single marks, each with its offset, so that spacing does not count.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let in_name = |c: char| c.is_alphanumeric() || "$_.".contains(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let first = rest.chars().next()?;
        let length = rest.find(|c| !in_name(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let start = text.len() - rest.len();
        end = start + length;
        Some((start, &rest[..length]))
    })
}

fn key<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.collect::<Vec<_>>().join(" ").to_ascii_uppercase()
}

fn subject(file: &'static str, text: &str) -> Subject {
    let mut pages = markdown::pages(text);
    if let Some((own, others)) = pages.split_first_mut() {
        own.blocks.push(Block::List(others.iter().map(|p| vec![Span::link(&p.title)]).collect()));
    }
    Subject { file, pages }
}

fn contents(subjects: &[Subject]) -> Page {
    let row = |page: &Page| {
        let summary = match page.blocks.first() {
            Some(Block::Text(spans)) => spans.clone(),
            _ => Vec::new(),
        };
        vec![vec![Span::link(&page.title)], summary]
    };
    let rows = subjects.iter().filter_map(|subject| subject.pages.first()).map(row).collect();
    let others = Block::Text(links([INDEX, "Help on help"]));
    Page { title: CONTENTS.into(), blocks: vec![Block::Table(rows), others], ..Page::default() }
}

/// Keywords are the names that are written in capitals.
fn index(subjects: &[Subject]) -> Page {
    let names = subjects.iter().flat_map(|subject| &subject.pages).flat_map(|page| &page.names);
    let mut by_letter = BTreeMap::<char, Vec<&str>>::new();
    for name in names.filter(|name| !name.contains(|c: char| c.is_lowercase() || c == '(')) {
        if let Some(initial) =
            name.chars().next().filter(|&c| c.is_alphabetic() || "$_".contains(c))
        {
            by_letter.entry(initial).or_default().push(name);
        }
    }
    let rows = by_letter.into_iter().map(|(initial, mut names)| {
        names.sort_unstable();
        vec![vec![Span::new(initial, Style::Heading)], links(names)]
    });
    Page { title: INDEX.into(), blocks: vec![Block::Table(rows.collect())], ..Page::default() }
}

fn links<'a>(topics: impl IntoIterator<Item = &'a str>) -> Vec<Span> {
    let gap = || Span::new(", ", Style::Plain);
    topics.into_iter().flat_map(|topic| [gap(), Span::link(topic)]).skip(1).collect()
}
