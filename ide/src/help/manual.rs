//! Tests that the pages cover the language, and that what is made from them is current:
//! `docs/language.md`, and the link definitions at the foot of each file.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use qbide_compiler_core::builtins;
use qbide_compiler_core::syntax::Keyword;

use super::{Block, Page, Style, Subject, find, subjects};

const PAGES_FROM_DOCS: &str = "../ide/help/";
const REFERENCE_FROM_PAGES: &str = "../../docs/language.md";
const FOOT: &str = "\n<!-- Link definitions, made by a test: see README.md -->\n";
const INTRODUCTION: &str = "# Language reference

These are the pages that F1 shows in the IDE: each has the syntax, the rules and an example that
runs. They describe the default dialect, `qb45`; [dialects.md](dialects.md) has the differences.
This list is [made from the pages](../ide/help/README.md).
";

fn pages() -> impl Iterator<Item = &'static Page> {
    subjects().iter().flat_map(|subject| &subject.pages)
}

#[track_caller]
fn check_pages_exist<'a>(topics: impl Iterator<Item = &'a str>) {
    assert_eq!(topics.filter(|topic| find(topic).is_none()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_keyword_built_in_and_error_has_a_page() {
    let keywords = Keyword::all().map(Keyword::text);
    let errors = qbide_abi::error::MESSAGES.iter().map(|&(_, message)| message);
    check_pages_exist(keywords.chain(builtins::all().map(|row| row.name())).chain(errors));
}

#[test]
fn every_link_leads_to_a_page() {
    check_pages_exist(pages().chain([super::contents(), super::index()]).flat_map(Page::links));
}

#[test]
fn no_two_pages_share_a_name() {
    for page in pages() {
        for name in &page.names {
            assert_eq!(find(name).unwrap().title, page.title, "both are called {name}");
        }
    }
}

#[test]
fn the_reference_and_the_link_definitions_are_current() {
    let addresses = addresses();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    check_current(&root.join("docs/language.md"), &reference(&addresses));
    for subject in subjects() {
        let path = root.join("ide/help").join(subject.file);
        let text = fs::read_to_string(&path).unwrap();
        let body = text.split(FOOT).next().unwrap();
        check_current(&path, &format!("{body}{FOOT}{}", definitions(subject, body, &addresses)));
    }
}

fn check_current(path: &Path, expected: &str) {
    if env::var_os("QBIDE_UPDATE").is_some() {
        fs::write(path, expected).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|text| text == expected);
    assert!(is_current, "{} is stale: run this test with QBIDE_UPDATE=1", path.display());
}

/// Each page's file and the anchor that GitHub gives its heading, by title.
fn addresses() -> HashMap<&'static str, String> {
    let mut addresses = HashMap::new();
    for subject in subjects() {
        let mut uses = HashMap::<String, usize>::new();
        for page in &subject.pages {
            let kept = page.title.chars().filter(|&c| c.is_alphanumeric() || " -".contains(c));
            let anchor = kept.collect::<String>().to_lowercase().replace(' ', "-");
            let earlier = uses.entry(anchor.clone()).and_modify(|count| *count += 1).or_default();
            let number = if *earlier > 0 { format!("-{earlier}") } else { String::new() };
            addresses.insert(&*page.title, format!("{}#{anchor}{number}", subject.file));
        }
    }
    addresses
}

fn definitions(subject: &Subject, body: &str, addresses: &HashMap<&str, String>) -> String {
    // The subject's own page lists the others, which its file does not.
    let links = subject.pages.iter().flat_map(Page::links);
    let is_written = |topic: &&str| body.contains(&format!("[{topic}]"));
    let address = |topic| find(topic).and_then(|page| addresses.get(&*page.title));
    let targets: BTreeMap<_, _> = links.filter(is_written).map(|it| (it, address(it))).collect();
    targets.into_iter().fold(String::new(), |mut text, (topic, address)| {
        let address = address.map_or(REFERENCE_FROM_PAGES, String::as_str);
        write!(text, "\n[{topic}]: {address}").unwrap();
        text
    }) + "\n"
}

fn reference(addresses: &HashMap<&str, String>) -> String {
    let mut text = INTRODUCTION.to_owned();
    for (own, pages) in subjects().iter().filter_map(|subject| subject.pages.split_first()) {
        write!(text, "\n## {}\n\n| Page | In short |\n|---|---|\n", own.title).unwrap();
        for page in pages {
            let (title, address) = (&page.title, &addresses[&*page.title]);
            writeln!(text, "| [{title}]({PAGES_FROM_DOCS}{address}) | {} |", summary(page))
                .unwrap();
        }
    }
    text
}

/// The first sentence; after "Error 5.", the second too.
fn summary(page: &Page) -> String {
    let paragraph = page.blocks.iter().find_map(|block| match block {
        Block::Text(spans) => Some(spans),
        _ => None,
    });
    let spans = paragraph.into_iter().flatten().map(|span| match span.style {
        Style::Code => format!("`{}`", span.text),
        _ => span.text.clone(),
    });
    let text = spans.collect::<String>().replace('|', "\\|");
    let sentences = if text.starts_with("Error ") { 2 } else { 1 };
    let summary: String = text.split_inclusive(". ").take(sentences).collect();
    summary.trim_end_matches([' ', '.', ':']).to_owned()
}
