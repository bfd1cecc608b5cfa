//! The help window: a page laid out for its width, the selected link, and the pages visited.

use crossterm::event::KeyCode;

use crate::editor::config::{Key, Role};
use crate::editor::widgets::Scroll;
use crate::help::{self, Page, Span, Style};

#[derive(Clone, Copy)]
pub enum Link {
    Page(&'static Page),
    Back,
    Insert(&'static str),
    Run(&'static str),
}

pub struct HelpSpan {
    pub text: String,
    pub role: Role,
    /// An index into the window's links.
    pub link: Option<usize>,
}

pub struct HelpWindow {
    pub page: &'static Page,
    pub rows: Vec<Vec<HelpSpan>>,
    pub top: usize,
    pub selected: Option<usize>,
    /// Each link, with the row that it is on and its text.
    links: Vec<(Link, usize, String)>,
    /// Pages to go back to, with their `top` and `selected`.
    jump_list: Vec<(&'static Page, usize, Option<usize>)>,
    width: usize,
    height: usize,
}

impl HelpWindow {
    pub fn new(page: &'static Page) -> Self {
        let (rows, links, jump_list) = Default::default();
        Self { page, rows, top: 0, selected: None, links, jump_list, width: 0, height: 0 }
    }

    pub fn open(&mut self, page: &'static Page) {
        if !std::ptr::eq(page, self.page) {
            self.jump_list.push((self.page, self.top, self.selected));
            (self.page, self.top, self.selected) = (page, 0, None);
            self.lay_out();
        }
    }

    pub fn back(&mut self) {
        if let Some(earlier) = self.jump_list.pop() {
            (self.page, self.top, self.selected) = earlier;
            self.lay_out();
        }
    }

    pub fn resize(&mut self, width: usize, height: usize) {
        self.height = height;
        if std::mem::replace(&mut self.width, width) != width {
            self.lay_out();
        }
        self.scroll(Scroll::By(0));
    }

    fn lay_out(&mut self) {
        (self.rows, self.links) = Default::default();
        self.buttons(
            0,
            &[
                ("Contents", Link::Page(help::contents())),
                ("Index", Link::Page(help::index())),
                ("Back", Link::Back),
            ],
        );
        self.rows.push(Vec::new());
        let lines = self.page.lines(self.width);
        for (index, line) in lines.iter().enumerate() {
            let row = line.spans.iter().map(|span| self.convert_span(span)).collect();
            self.rows.push(row);
            let ends = |example: &usize| {
                lines.get(index + 1).is_none_or(|next| next.example != Some(*example))
            };
            if let Some(example) = line.example.filter(ends) {
                let code = &self.page.examples[example].code;
                self.buttons(4, &[("Run", Link::Run(code)), ("Insert", Link::Insert(code))]);
            }
        }
    }

    fn convert_span(&mut self, span: &Span) -> HelpSpan {
        match (span.link.as_deref().and_then(help::find), span.style) {
            (Some(page), _) => self.link(span.text.clone(), Link::Page(page)),
            (None, style) => {
                let role = match style {
                    Style::Plain | Style::Link | Style::Output => Role::Help,
                    Style::Heading | Style::Emphasis => Role::HelpStrong,
                    Style::Code | Style::Example => Role::HelpCode,
                };
                HelpSpan { text: span.text.clone(), role, link: None }
            }
        }
    }

    /// A link on the row that is being made.
    fn link(&mut self, text: String, link: Link) -> HelpSpan {
        self.links.push((link, self.rows.len(), text.clone()));
        HelpSpan { text, role: Role::HelpLink, link: Some(self.links.len() - 1) }
    }

    fn buttons(&mut self, indent: usize, buttons: &[(&str, Link)]) {
        let gap = |width| HelpSpan { text: " ".repeat(width), role: Role::Help, link: None };
        let mut row = vec![gap(indent)];
        for &(label, link) in buttons {
            row.extend([self.link(format!("◄{label}►"), link), gap(2)]);
        }
        self.rows.push(row);
    }

    pub fn selected_link(&self) -> Option<Link> {
        Some(self.links.get(self.selected?)?.0)
    }

    /// The first row in view and the furthest that it can be, for a scroll bar.
    pub fn position(&self) -> (usize, usize) {
        (self.top, self.rows.len().saturating_sub(self.height))
    }

    pub fn scroll(&mut self, scroll: Scroll) {
        self.top = scroll.apply(self.top, self.position().1);
    }

    /// Chooses the next link that is `predicate`, from the selected one if that is in view.
    fn select_next_link(&mut self, forward: bool, predicate: impl Fn(&str) -> bool) {
        let count = self.links.len();
        let in_view =
            |&link: &usize| (self.top..self.top + self.height).contains(&self.links[link].1);
        let first = match self.selected.filter(in_view) {
            Some(selected) => selected + if forward { 1 } else { count - 1 },
            None => self.links.partition_point(|link| link.1 < self.top),
        };
        let mut order =
            (0..count).map(|n| (if forward { first + n } else { first + count - n }) % count);
        if let Some(link) = order.find(|&link| predicate(&self.links[link].2)) {
            let row = self.links[link].1;
            self.top = self.top.max((row + 1).saturating_sub(self.height)).min(row);
            self.selected = Some(link);
        }
    }

    /// Returns whether it consumed `key`. A letter goes to the next link that starts with it.
    pub fn handle_key(&mut self, key: Key) -> bool {
        let page = self.height.saturating_sub(1).max(1) as isize;
        match key.plain() {
            Some(KeyCode::Up) => self.scroll(Scroll::By(-1)),
            Some(KeyCode::Down) => self.scroll(Scroll::By(1)),
            Some(KeyCode::PageUp) => self.scroll(Scroll::By(-page)),
            Some(KeyCode::PageDown | KeyCode::Char(' ')) => self.scroll(Scroll::By(page)),
            Some(KeyCode::Home) => self.scroll(Scroll::To(0.0)),
            Some(KeyCode::End) => self.scroll(Scroll::To(1.0)),
            Some(KeyCode::Tab) => self.select_next_link(!key.shift(), |_| true),
            Some(KeyCode::Left) => self.select_next_link(false, |_| true),
            Some(KeyCode::Right) => self.select_next_link(true, |_| true),
            Some(KeyCode::Backspace) => self.back(),
            Some(KeyCode::Char(letter)) => {
                self.select_next_link(true, |text| {
                    text.trim_start_matches('◄')
                        .starts_with(|c: char| c.eq_ignore_ascii_case(&letter))
                });
            }
            _ => return false,
        }
        true
    }
}
