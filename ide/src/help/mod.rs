//! The help pages: finding one by keyword, message or error number, and laying it out as text.
//!
//! The pages are the Markdown files in `ide/help/`, which are also the manual's language
//! reference; `ide/help/README.md` gives their form. They are embedded, and parsed at the first
//! look-up, so start-up pays nothing. Nothing here knows about the terminal.

mod layout;
mod library;
#[cfg(test)]
mod manual;
mod markdown;
mod page;

use std::sync::LazyLock;

pub use layout::Line;
use library::Library;
pub use library::Subject;
pub use page::{Block, Example, Page, Span, Style};
use qbide_compiler_core::services::find_help_topic;

static LIBRARY: LazyLock<Library> = LazyLock::new(Library::load);

/// The page for a keyword, a classic message, a title or a link's topic, in any letter case.
pub fn find(topic: &str) -> Option<&'static Page> {
    let phrase: Vec<_> = library::words(topic).map(|(_, word)| word).collect();
    LIBRARY.find(&phrase).or_else(|| find_related(phrase.first()?))
}

/// The page that covers a word of QB64 which is not among its names.
fn find_related(word: &str) -> Option<&'static Page> {
    let phrase: Vec<_> = library::words(find_help_topic(word)?).map(|(_, word)| word).collect();
    LIBRARY.find(&phrase)
}

/// The page for the keyword or operator at byte `offset` of a line of BASIC, or just before it.
/// A phrase wins over its words: on either word of `LINE INPUT`, this is not the page of `LINE`.
pub fn at_cursor(line: &str, offset: usize) -> Option<&'static Page> {
    const LONGEST_PHRASE: usize = 3;
    let (starts, words): (Vec<usize>, Vec<&str>) = library::words(line).unzip();
    let around = |at: usize| {
        let page = (1..=LONGEST_PHRASE).rev().find_map(|length| {
            (at.saturating_sub(length - 1)..=at)
                .find_map(|first| LIBRARY.find(words.get(first..first + length)?))
        });
        page.or_else(|| find_related(words.get(at)?))
    };
    let at = starts.partition_point(|&start| start <= offset).saturating_sub(1);
    let after_name = at > 0
        && starts[at] == offset
        && starts[at - 1] + words[at - 1].len() == offset
        && words[at - 1].starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    after_name.then(|| around(at - 1)).flatten().or_else(|| around(at))
}

/// Every subject, with a link to each of its pages.
pub fn contents() -> &'static Page {
    LIBRARY.known(library::CONTENTS)
}

/// Every keyword, from A to Z.
pub fn index() -> &'static Page {
    LIBRARY.known(library::INDEX)
}

pub fn help_on_help() -> &'static Page {
    LIBRARY.known("Help on help")
}

/// The subjects in reading order: one for each Markdown file.
pub fn subjects() -> &'static [Subject] {
    &LIBRARY.subjects
}

#[cfg(test)]
mod tests {
    use super::*;

    fn title_at(marked: &str) -> Option<&'static str> {
        let offset = marked.find('‸').unwrap();
        at_cursor(&marked.replace('‸', ""), offset).map(|page| page.title.as_str())
    }

    #[test]
    fn the_cursor_finds_the_longest_phrase() {
        assert_eq!(title_at("li‸ne input a$"), Some("LINE INPUT"));
        assert_eq!(title_at("LINE ‸INPUT a$"), Some("LINE INPUT"));
        assert_eq!(title_at("‸LINE (0, 0)-(9, 9)"), Some("LINE"));
        assert_eq!(title_at("G‸ET #1, 5"), Some("GET, PUT"));
        assert_eq!(title_at("G‸ET (0, 0)-(9, 9), a"), Some("GET (graphics)"));
        assert_eq!(title_at("END‸ IF"), Some("IF"));
        assert_eq!(title_at("'$DYN‸AMIC"), Some("$STATIC, $DYNAMIC"));
    }

    #[test]
    fn the_cursor_may_stand_just_after_a_keyword() {
        assert_eq!(title_at("x = LEN‸(a$)"), Some("LEN"));
        assert_eq!(title_at("CLS‸"), Some("CLS"));
    }

    #[test]
    fn a_word_of_qb64_finds_the_page_that_covers_it() {
        assert_eq!(title_at("IF k = _key_‸up THEN"), Some("Built-in constants"));
        assert_eq!(title_at("_glBe‸gin 4"), Some("Keywords that are not available"));
        assert_eq!(title_at("_GLRENDER _ON‸TOP"), Some("Keywords that are not available"));
        assert_eq!(title_at("$Else‸If WIN Then"), Some("$IF, $LET"));
        assert_eq!(title_at("x = _IIf‸(a, b, c)"), Some("_IIF"));
    }

    #[test]
    fn a_name_that_starts_with_a_keyword_has_no_page() {
        assert_eq!(title_at("pr‸inter = 1"), None);
        assert_eq!(title_at("‸"), None);
        assert_eq!(title_at("é‸é"), None);
    }
}
