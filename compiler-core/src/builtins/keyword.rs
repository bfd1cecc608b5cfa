//! The reserved words: those of the grammar, the first word of every built-in, and those of the
//! interpreters. Each dialect reserves a subset. A lookup is one hash probe on the word packed into
//! a `u128`. QB64's words that start with `_` have a table of their own, which is built only for a
//! program that has one.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::vocabulary::{self, Reserved};
use super::{Builtin, Role, Scalar, form};
use crate::diagnostic::find_closest_word;
use crate::dialect::{self, Dialect, Vocabulary};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Keyword(u16);

/// The bit that marks an index into [`UNDERSCORE_WORDS`].
const UNDERSCORE_BIT: u16 = 1 << 15;
const MAX_UNDERSCORE_WORD_LENGTH: usize = 32;

macro_rules! named_words {
    ($($grammar:ident)*; $($other:ident)*; $($underscore:ident)*) => {
        #[allow(clippy::upper_case_acronyms)]
        enum Index { $($grammar,)* $($other),* }

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum UnderscoreIndex { $($underscore),* }

        impl Keyword {
            $(pub const $grammar: Self = Self(Index::$grammar as u16);)*
            $(pub const $other: Self = Self(Index::$other as u16);)*
            $(pub const $underscore: Self =
                Self(UNDERSCORE_BIT | UnderscoreIndex::$underscore as u16);)*
        }

        const GRAMMAR_WORDS: &[&str] = &[$(stringify!($grammar)),*];
        const OTHER_WORDS: &[&str] = &[$(stringify!($other)),*];
        const UNDERSCORE_GRAMMAR_WORDS: &[&str] = &[$(stringify!($underscore)),*];
    };
}

// QuickBASIC's grammar, the other words that code names, and QB64's grammar.
named_words! {
    ACCESS ALIAS AND ANY APPEND AS BASE BINARY BYVAL CALL CALLS CASE CDECL COMMON CONST DATA DECLARE
    DEF DEFDBL DEFINT DEFLNG DEFSNG DEFSTR DIM DO DOUBLE ELSE ELSEIF END ENDIF EQV ERROR EXIT FOR
    FUNCTION GOSUB GOTO IF IMP INPUT INTEGER IS LET LINE LIST LOCAL LONG LOOP LPRINT MOD NEXT NOT OFF ON
    OPTION OR OUTPUT PRINT RANDOM REDIM REM RESUME RETURN RUN SEG SELECT SHARED SINGLE SPC STATIC
    STEP STRING SUB TAB THEN TO TYPE UNTIL USING WEND WHILE WRITE XOR;
    AUTO CHAIN CLOAD CONT CSAVE DEL DELETE EDIT ERL FIELD GET LLIST LOAD MERGE NAME NEW OPEN PUT READ
    RENUM RESTORE SAVE USR;
    _ANDALSO _BIT _BYTE _CONTINUE _DEFINE _EXPLICIT _EXPLICITARRAY _FLOAT _GL _IIF _INTEGER64 _LASTHANDLER
    _MEM _NEGATE _NEWHANDLER _OFFSET _ORELSE _PRESERVE _RETAIN _STATIC _DYNAMIC _UNSIGNED
}

#[derive(Default)]
struct Words {
    texts: Vec<&'static str>,
    /// By keyword, then by dialect.
    reserved: Vec<[Reserved; dialect::ALL.len()]>,
    by_key: FxHashMap<u128, Keyword>,
}

impl Words {
    fn add(&mut self, text: &'static str) -> &mut [Reserved] {
        let keyword =
            self.by_key.entry(key(text).expect("keywords are short")).or_insert_with(|| {
                self.texts.push(text);
                self.reserved.push(Default::default());
                Keyword(self.texts.len() as u16 - 1)
            });
        &mut self.reserved[keyword.index()]
    }
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::default();
    for text in GRAMMAR_WORDS.iter().chain(OTHER_WORDS) {
        words.add(text);
    }
    for config in dialect::ALL {
        let reserve = |(text, reserved)| words.add(text)[config.dialect as usize] = reserved;
        match config.vocabulary {
            Vocabulary::QuickBasic | Vocabulary::Extended | Vocabulary::Qb64 => {
                let rows = super::all().filter(|row| {
                    !row.has_underscore && row.role != Role::Procedure && row.is_in(config.dialect)
                });
                let absent: &[&str] = match config.vocabulary {
                    Vocabulary::Extended => &["CALLS"],
                    Vocabulary::Qb64 => &["CALLS", "LOCAL"],
                    _ => &[],
                };
                let grammar = GRAMMAR_WORDS.iter().filter(|word| !absent.contains(word));
                let texts = grammar.copied().chain(rows.map(Builtin::first_word));
                texts.map(|text| (text, Reserved::Everywhere)).for_each(reserve);
            }
            Vocabulary::GwBasic => vocabulary::gw().for_each(reserve),
            Vocabulary::ColorComputer => vocabulary::coco().for_each(reserve),
        }
    }
    words
});

#[derive(Default)]
struct UnderscoreWords {
    texts: Vec<&'static str>,
    by_text: FxHashMap<&'static [u8], Keyword>,
}

/// Those of the grammar, and those anywhere in a form.
static UNDERSCORE_WORDS: LazyLock<UnderscoreWords> = LazyLock::new(|| {
    let mut words = UnderscoreWords::default();
    let in_forms = super::all().flat_map(|row| form::find_underscore_words(row.form));
    for text in UNDERSCORE_GRAMMAR_WORDS.iter().copied().chain(in_forms) {
        words.by_text.entry(text.as_bytes()).or_insert_with(|| {
            words.texts.push(text);
            Keyword(UNDERSCORE_BIT | (words.texts.len() as u16 - 1))
        });
    }
    words
});

#[inline(never)]
fn find_underscore_word(word: &str) -> Option<Keyword> {
    let mut buffer = [0; MAX_UNDERSCORE_WORD_LENGTH];
    let upper = buffer.get_mut(..word.len())?;
    upper.copy_from_slice(word.as_bytes());
    upper.make_ascii_uppercase();
    UNDERSCORE_WORDS.by_text.get(&*upper).copied()
}

/// Packs a word of up to 16 bytes into an integer, in upper case.
fn key(word: &str) -> Option<u128> {
    let push = |key, byte: u8| key << 8 | u128::from(byte.to_ascii_uppercase());
    (word.len() <= size_of::<u128>()).then(|| word.bytes().fold(0, push))
}

impl Keyword {
    /// The keyword with this spelling in any letter case, `$` included, of any dialect.
    pub fn find(word: &str) -> Option<Self> {
        // No keyword is a single letter, and many names are.
        if word.len() < 2 {
            return None;
        }
        if word.starts_with('_') {
            return find_underscore_word(word);
        }
        WORDS.by_key.get(&key(word)?).copied()
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::list(false).chain(Self::list(true))
    }

    /// The keywords that start with `_`, or the others.
    pub(super) fn list(has_underscore: bool) -> impl Iterator<Item = Self> {
        let (first, count) = match has_underscore {
            true => (UNDERSCORE_BIT, UNDERSCORE_WORDS.texts.len()),
            false => (0, WORDS.texts.len()),
        };
        (first..first + count as u16).map(Self)
    }

    /// Whether it starts with `_`.
    pub fn has_underscore(self) -> bool {
        self.0 & UNDERSCORE_BIT != 0
    }

    /// The keywords of `dialect`.
    pub fn of(dialect: Dialect) -> impl Iterator<Item = Self> {
        let underscore_words = Self::_BIT.is_in(dialect).then(|| Self::list(true));
        let others = Self::list(false).filter(move |keyword| keyword.is_in(dialect));
        others.chain(underscore_words.into_iter().flatten())
    }

    pub fn is_in(self, dialect: Dialect) -> bool {
        self.reserved_in(dialect) != Reserved::Nowhere
    }

    pub(crate) fn reserved_in(self, dialect: Dialect) -> Reserved {
        match self.has_underscore() {
            false => WORDS.reserved[self.index()][dialect as usize],
            true if dialect.config().vocabulary == Vocabulary::Qb64 => Reserved::Everywhere,
            true => Reserved::Nowhere,
        }
    }

    pub(crate) fn is_grammar(self) -> bool {
        let words = if self.has_underscore() { UNDERSCORE_GRAMMAR_WORDS } else { GRAMMAR_WORDS };
        self.index() < words.len()
    }

    /// Whether this QuickBASIC keyword can parse as a name in an interpreted dialect, which makes
    /// it evidence for dialect detection.
    pub(crate) fn indicates_quickbasic(self) -> bool {
        let is_function = |row: &Builtin| row.role == Role::Function && row.is_in(Dialect::Qb45);
        self == Self::BINARY || super::starting_with(self).any(is_function)
    }

    /// In upper case.
    pub fn text(self) -> &'static str {
        let texts = if self.has_underscore() { &UNDERSCORE_WORDS.texts } else { &WORDS.texts };
        texts[self.index()]
    }

    /// The statement keyword of which `word` is most likely a misspelling.
    pub(crate) fn nearest_statement(word: &str) -> Option<Self> {
        Self::nearest_statement_of(Dialect::Qb45, word)
    }

    pub(crate) fn nearest_statement_of(dialect: Dialect, word: &str) -> Option<Self> {
        let is_statement = |row: &Builtin| row.role == Role::Statement && row.is_in(dialect);
        let words = Self::of(dialect).filter(|&it| super::starting_with(it).any(is_statement));
        Self::find(find_closest_word(word, words.map(Self::text))?)
    }

    /// Whether it separates the parts of a statement, and so cannot start an operand.
    pub(crate) fn is_connective(self) -> bool {
        use Keyword as K;
        [K::THEN, K::ELSE, K::TO, K::GOTO, K::GOSUB, K::AS, K::AND, K::OR, K::XOR, K::MOD]
            .contains(&self)
    }

    /// Whether the AS in its statement is followed by a file, a name or a variable instead of a
    /// type.
    pub(crate) fn has_file_as(self) -> bool {
        matches!(self, Self::OPEN | Self::FIELD | Self::NAME)
    }

    /// The default type that it sets, if it is a DEFtype keyword.
    pub(crate) fn default_type(self) -> Option<Scalar> {
        let words = [Self::DEFINT, Self::DEFLNG, Self::DEFSNG, Self::DEFDBL, Self::DEFSTR];
        words.iter().position(|&word| word == self).map(|at| Scalar::CLASSIC[at])
    }

    /// Its index in [`Keyword::list`].
    pub(super) fn index(self) -> usize {
        (self.0 & !UNDERSCORE_BIT).into()
    }
}

impl fmt::Debug for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text())
    }
}
