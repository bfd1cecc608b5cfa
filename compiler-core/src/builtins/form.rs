//! The little language in which a built-in's syntax is written.
//!
//! | Piece | Means |
//! |---|---|
//! | `STEP`, `(`, `#`, `-`, `=` | That word or mark |
//! | `row`, `text$` | An argument for the entry's parameter of that name; `$` marks a string |
//! | `color/tile$` | The same, where the row's entries call it by different names |
//! | `image()` | An array's storage, from its start or from an element |
//! | `,` | A comma. It may be left out when nothing follows |
//! | `[a]`, `[a\|b]`, `{a\|b}` | At most one of these; exactly one of these |
//! | `[, a]...` | Any number of times; only in a row that is checked by hand |
//! | `STEP:step`, `BF:shape=2` | The word, which sets that parameter to 1 or to the number |
//! | `:shape=0` | Sets the parameter with no word. The last setting counts |
//!
//! A parameter's kind says what its argument is: a value, a variable, an array or a label. One
//! that is given nothing must be an `Option`, or a `bool`, which is then false. The label 0 counts
//! as nothing. A function's form is a list of arguments; those that a call gives beyond the
//! required ones fill the optional ones in order.

use qbide_abi::Kind;

use super::{Builtin, Meaning};

/// A parameter of this name is given the size of an element of the array argument.
pub(crate) const ELEMENT_SIZE: &str = "element_size";

#[derive(Debug)]
pub(crate) struct Form {
    pub pieces: Vec<Piece>,
    /// The arguments and settings, in order.
    pub slots: Vec<Slot>,
    /// It has `...`.
    repeats: bool,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Word(&'static str),
    Mark(&'static str),
    Comma,
    Value(Slot),
    Label(Slot),
    Setting(Slot, i32),
    Choice {
        /// What stands between its brackets.
        text: &'static str,
        branches: Vec<Vec<Piece>>,
        optional: bool,
        repeats: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub names: &'static str,
    pub optional: bool,
    /// Written with `()`.
    pub is_array: bool,
    /// The number that the form itself gives it, if it is not an argument.
    pub setting: Option<i32>,
}

impl Slot {
    /// Whether it takes only a string.
    pub fn is_text(&self) -> bool {
        self.names.ends_with('$') && !self.names.contains('/')
    }

    pub fn is_named(&self, parameter: &str) -> bool {
        self.names.split('/').any(|name| name.trim_end_matches('$') == parameter)
    }
}

impl Form {
    pub(super) fn read(builtin: &'static Builtin) -> Self {
        let mut reader = Reader { builtin, rest: builtin.form, slots: Vec::new() };
        let pieces = reader.sequence(false);
        assert!(reader.rest.is_empty(), "unbalanced form: {}", builtin.form);
        Self { pieces, slots: reader.slots, repeats: builtin.form.contains("...") }
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.setting.is_none())
    }

    /// Whether a function of this form can be given so many arguments.
    pub fn takes(&self, count: usize) -> bool {
        count >= self.count_required() && (self.repeats || count <= self.arguments().count())
    }

    pub fn count_required(&self) -> usize {
        self.arguments().filter(|slot| !slot.optional).count()
    }
}

struct Reader {
    builtin: &'static Builtin,
    rest: &'static str,
    slots: Vec<Slot>,
}

impl Reader {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, predicate: impl Fn(char) -> bool) -> &'static str {
        let length = self.rest.find(|c| !predicate(c)).unwrap_or(self.rest.len());
        self.take_bytes(length)
    }

    fn take_bytes(&mut self, length: usize) -> &'static str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn sequence(&mut self, optional: bool) -> Vec<Piece> {
        let mut pieces = Vec::new();
        loop {
            self.take(|c| c == ' ');
            pieces.push(match self.rest.chars().next() {
                None | Some(']' | '}' | '|') => return pieces,
                Some('[' | '{') => self.choice(optional),
                Some('A'..='Z' | '_') => Piece::Word(self.take(is_in_word)),
                Some('a'..='z') => self.argument(optional),
                Some(':') => self.setting(optional),
                Some(_) => match self.take_bytes(1) {
                    "," => Piece::Comma,
                    mark => Piece::Mark(mark),
                },
            });
        }
    }

    fn choice(&mut self, inside_optional: bool) -> Piece {
        let optional = self.take_bytes(1) == "[";
        let start = self.rest;
        let mut branches = vec![self.sequence(inside_optional || optional)];
        while self.eat("|") {
            branches.push(self.sequence(inside_optional || optional));
        }
        let text = &start[..start.len() - self.rest.len()];
        assert!(self.eat(if optional { "]" } else { "}" }), "unbalanced: {}", self.builtin.form);
        Piece::Choice { text, branches, optional, repeats: self.eat("...") }
    }

    fn slot(&mut self, optional: bool) -> Slot {
        let names = self.take(is_in_name);
        Slot { names, optional, is_array: self.eat("()"), setting: None }
    }

    fn argument(&mut self, optional: bool) -> Piece {
        let slot = self.slot(optional);
        self.slots.push(slot);
        let is_label = match self.builtin.meaning {
            Meaning::Entries(entries) => (entries.iter().flat_map(|entry| entry.parameters))
                .any(|parameter| parameter.kind == Kind::Label && slot.is_named(parameter.name)),
            Meaning::Special(_) | Meaning::Grammar => {
                slot.is_named("label") || slot.is_named("sub")
            }
        };
        if is_label { Piece::Label(slot) } else { Piece::Value(slot) }
    }

    fn setting(&mut self, optional: bool) -> Piece {
        self.eat(":");
        let slot = self.slot(optional);
        let number = if self.eat("=") { self.take(|c| c.is_ascii_digit()) } else { "1" };
        let number = number.parse().expect("a setting is a number");
        self.slots.push(Slot { setting: Some(number), ..slot });
        Piece::Setting(slot, number)
    }
}

fn is_in_word(c: char) -> bool {
    matches!(c, 'A'..='Z' | '0'..='9' | '_' | '$')
}

/// The words of `form` that start with `_`.
pub(super) fn find_underscore_words(form: &str) -> impl Iterator<Item = &str> {
    let words = form.split(|c| !is_in_word(c));
    words.filter(|word| matches!(word.as_bytes(), [b'_', b'A'..=b'Z', ..]))
}

fn is_in_name(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '_' | '/' | '$')
}

pub(crate) fn without_bindings(form: &str) -> String {
    let mut parts = form.split(':');
    let mut shown = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        shown.truncate(shown.trim_end().len());
        shown += part.trim_start_matches(|c| is_in_name(c) || c == '=');
    }
    shown
}
