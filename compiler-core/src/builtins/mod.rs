//! The one table of built-in statements and functions. It feeds the reserved words, the parser,
//! the checker, completion, signature hints and help.
//!
//! A row is a [form](form) and what the checker makes of it. Most rows name runtime entries, whose
//! parameters give the types, and need no other code in the compiler:
//!
//! ```text
//! statement("LOCATE [row], [column], [cursor]", &[&screen::LOCATE]),
//! statement("PSET [STEP:step] (x, y), [color]", &[&graphics::PSET]),
//! function("SIN(angle)", &[&maths::SIN_SINGLE, &maths::SIN_DOUBLE]),
//! ```
//!
//! Of several entries, the first that best fits the arguments' types is called. Of several rows
//! that start with one word, the first that fits the whole statement is taken.

pub(crate) mod evaluation;
pub(crate) mod form;
mod graphics;
mod interpreted;
mod keyword;
mod language;
mod library;
mod machine;
mod qb64;
mod scalar;
mod vocabulary;

use std::sync::{LazyLock, OnceLock};

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::system;

use self::form::Form;
pub use self::keyword::Keyword;
pub(crate) use self::language::{
    Address, BlockFunction, BlockStatement, Special, SpecialFunction, SpecialStatement,
};
pub(crate) use self::qb64::numbers::NumericFunction;
pub(crate) use self::qb64::syntax::{EventKind, Extension, Outcome};
pub use self::scalar::Scalar;
pub(crate) use self::vocabulary::Reserved;
use crate::dialect::{Dialect, Vocabulary};

const TABLES: &[&[Builtin]] = &[
    qb64::fonts::ROWS,
    qb64::images::ROWS,
    qb64::input::ROWS,
    qb64::memory::ROWS,
    qb64::numbers::ROWS,
    qb64::sound::ROWS,
    qb64::syntax::ROWS,
    qb64::system::ROWS,
    qb64::text::ROWS,
    qb64::timers::ROWS,
    qb64::window::ROWS,
    qb64::unavailable::ROWS,
    interpreted::ROWS,
    language::ROWS,
    library::MATHS,
    library::STRINGS,
    library::FILES,
    library::SYSTEM,
    machine::ROWS,
    graphics::ROWS,
];

/// The rows of `qb64/` precede the others, so that they can extend a statement of QuickBASIC.
const QB64: &[Vocabulary] = &[Vocabulary::Qb64];

/// The vocabularies that have the built-ins which only DOS needed.
const LEGACY: &[Vocabulary] =
    &[Vocabulary::QuickBasic, Vocabulary::GwBasic, Vocabulary::ColorComputer, Vocabulary::Qb64];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Statement,
    Function,
    /// A SUB of QuickBASIC's own library, such as INTERRUPT. Its name is not reserved.
    Procedure,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// A call of one of these.
    Entries(&'static [&'static RuntimeFunction]),
    /// Parsed by its form, and checked by hand.
    Special(Special),
    /// Parsed by hand; the form is only for people.
    Grammar,
}

#[derive(Debug)]
pub struct Builtin {
    pub role: Role,
    form: &'static str,
    /// Its form starts with `_`.
    has_underscore: bool,
    pub(crate) meaning: Meaning,
    /// Those that have it, unless all do.
    vocabularies: Option<&'static [Vocabulary]>,
    pub(crate) fold: Option<Fold>,
    pub(crate) constant_fold: Option<ConstantFold>,
}

/// The value of a pure function of integers, from the arguments of its runtime function that are
/// not omitted, in order.
pub(crate) type Fold = fn(&[i64]) -> i64;

/// The value of a function that means something else in a CONST, from every argument of its
/// runtime function. It is `None` if the arguments are not valid there.
pub(crate) type ConstantFold = fn(&[Option<i64>]) -> Option<i64>;

const fn statement(form: &'static str, entries: &'static [&'static RuntimeFunction]) -> Builtin {
    Builtin::new(Role::Statement, form, Meaning::Entries(entries))
}

const fn function(form: &'static str, entries: &'static [&'static RuntimeFunction]) -> Builtin {
    Builtin::new(Role::Function, form, Meaning::Entries(entries))
}

const fn procedure(form: &'static str, entries: &'static [&'static RuntimeFunction]) -> Builtin {
    Builtin::new(Role::Procedure, form, Meaning::Entries(entries))
}

const fn special(role: Role, form: &'static str, special: Special) -> Builtin {
    Builtin::new(role, form, Meaning::Special(special))
}

const fn grammar(form: &'static str) -> Builtin {
    Builtin::new(Role::Statement, form, Meaning::Grammar)
}

impl Builtin {
    const fn new(role: Role, form: &'static str, meaning: Meaning) -> Self {
        // Only QB64 has keywords that start with an underscore.
        let has_underscore = form.as_bytes()[0] == b'_';
        let vocabularies = if has_underscore { Some(QB64) } else { None };
        Self { role, form, has_underscore, meaning, vocabularies, fold: None, constant_fold: None }
    }

    /// The row, for some vocabularies only.
    pub const fn only(self, vocabularies: &'static [Vocabulary]) -> Self {
        Self { vocabularies: Some(vocabularies), ..self }
    }

    /// The row, with a call whose arguments are constants evaluated at compile time.
    pub(crate) const fn folded_by(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self }
    }

    /// The row, with the value that a call has in a CONST.
    pub(crate) const fn folded_in_constant_by(self, fold: ConstantFold) -> Self {
        Self { constant_fold: Some(fold), ..self }
    }

    pub fn is_in(&self, dialect: Dialect) -> bool {
        self.vocabularies.is_none_or(|list| list.contains(&dialect.config().vocabulary))
    }

    /// Its leading keywords, which name its help topic: `LEFT$`, `LINE INPUT`, `ON TIMER`.
    pub fn name(&self) -> &'static str {
        let is_outside = |c: char| {
            !c.is_ascii_uppercase() && !c.is_ascii_digit() && !matches!(c, '$' | ' ' | '_')
        };
        self.form[..self.form.find(is_outside).unwrap_or(self.form.len())].trim_end()
    }

    /// Whether nothing runs after it.
    pub(crate) fn ends_program(&self) -> bool {
        matches!(self.meaning, Meaning::Entries(&[entry]) if [&system::END, &system::SYSTEM].contains(&entry))
    }

    pub(crate) fn first_word(&self) -> &'static str {
        self.name().split(' ').next().unwrap_or_default()
    }

    /// Whether `keyword`, which starts with `_`, occurs anywhere in the form.
    pub(crate) fn has_word(&self, keyword: Keyword) -> bool {
        form::find_underscore_words(self.form).any(|word| word == keyword.text())
    }

    /// The form as people read it: `PSET [STEP] (x, y), [color]`.
    pub fn signature(&self) -> String {
        form::without_bindings(self.form)
    }
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLES.iter().copied().flatten()
}

/// The rows that start with a keyword, in order.
pub fn starting_with(keyword: Keyword) -> impl Iterator<Item = &'static Builtin> {
    rows(keyword).iter().map(|row| row.builtin)
}

/// A built-in with its form, which is read when a program first uses it.
#[derive(Debug)]
pub(crate) struct Row {
    pub builtin: &'static Builtin,
    form: OnceLock<Form>,
}

impl Row {
    fn new(builtin: &'static Builtin) -> Self {
        Self { builtin, form: OnceLock::new() }
    }

    pub fn form(&self) -> &Form {
        self.form.get_or_init(|| Form::read(self.builtin))
    }
}

pub(crate) fn rows(keyword: Keyword) -> &'static [Row] {
    static BY_KEYWORD: [OnceLock<Vec<Vec<Row>>>; 2] = [OnceLock::new(), OnceLock::new()];
    let has_underscore = keyword.has_underscore();
    let table = BY_KEYWORD[usize::from(has_underscore)].get_or_init(|| {
        let mut rows: Vec<_> = Keyword::list(has_underscore).map(|_| Vec::new()).collect();
        for builtin in all().filter(|builtin| builtin.has_underscore == has_underscore) {
            if let Some(keyword) = Keyword::find(builtin.first_word()) {
                rows[keyword.index()].push(Row::new(builtin));
            }
        }
        rows
    });
    &table[keyword.index()]
}

/// The library SUB of that name, in any letter case.
pub(crate) fn library_procedure(name: &str) -> Option<&'static Row> {
    static ROWS: LazyLock<Vec<Row>> =
        LazyLock::new(|| all().filter(|row| row.role == Role::Procedure).map(Row::new).collect());
    ROWS.iter().find(|row| row.builtin.name().eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use qbide_abi::Kind;

    use super::*;

    #[test]
    fn every_form_agrees_with_its_entries() {
        for builtin in all() {
            let Meaning::Entries(entries) = builtin.meaning else { continue };
            let (text, slots) = (builtin.form, Form::read(builtin).slots);
            for slot in &slots {
                let mut parameters = entries.iter().flat_map(|entry| entry.parameters);
                let is_bound = parameters.any(|parameter| slot.is_named(parameter.name));
                assert!(is_bound, "`{text}`: no entry has a parameter `{}`", slot.names);
            }
            for entry in entries {
                assert!(entry.result.is_some() || builtin.role != Role::Function, "`{text}`");
                for parameter in entry.parameters {
                    let mut named = slots.iter().filter(|slot| slot.is_named(parameter.name));
                    let has_overload_without_it = named.clone().next().is_some()
                        && entries.iter().any(|other| {
                            other.parameters.iter().all(|it| it.name != parameter.name)
                        });
                    let is_given = parameter.optional
                        || has_overload_without_it
                        || parameter.kind == Kind::Flag
                        || parameter.name == form::ELEMENT_SIZE
                        || named.any(|slot| !slot.optional);
                    assert!(is_given, "`{text}` may leave out `{}`", parameter.name);
                }
            }
        }
    }

    #[test]
    fn a_row_gives_its_topic_and_signature() {
        let row = statement("ON TIMER(seconds) {ON:state=1|OFF:state=0} :kind=2", &[]);
        assert_eq!((row.name(), &*row.signature()), ("ON TIMER", "ON TIMER(seconds) {ON|OFF}"));
    }
}
