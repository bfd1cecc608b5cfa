//! The dialect table. The compiler and the runtime read named properties of a [`DialectConfig`]
//! and never test which dialect they have, so adding a dialect is adding a row to `dialects!`.

mod properties;
mod table;

pub use self::properties::*;
pub use self::table::{ALL, Dialect};
use crate::settings::Speed;

/// Every property in which dialects differ.
#[derive(Debug)]
pub struct DialectConfig {
    pub dialect: Dialect,
    /// As `--dialect`, `$DIALECT` and `basic.toml` spell it.
    pub name: &'static str,
    /// Other accepted spellings of `name`.
    pub aliases: &'static [&'static str],
    /// As a message names it.
    pub title: &'static str,

    /// The reserved words and built-ins.
    pub vocabulary: Vocabulary,
    /// A keyword is recognised wherever its letters occur, even inside a name.
    pub undelimited_keywords: bool,
    /// How many leading letters distinguish a name, if not all.
    pub significant_letters: Option<usize>,
    pub error_timing: ErrorTiming,
    pub loop_pairing: LoopPairing,
    /// A parameter that says neither BYVAL nor BYREF is passed by reference.
    pub by_reference: bool,
    /// A procedure sees the module's variables without SHARED.
    pub global_variables: bool,
    /// Reading a variable that is never assigned is reported before every run, not only by `check`.
    pub expects_assignment: bool,

    /// The width of INTEGER. LONG has twice as many bits.
    pub integer_bits: u32,
    pub arithmetic: Arithmetic,
    /// It has `_BYTE`, `_UNSIGNED` and the like, their suffixes, `&B` and `DIM AS type names`.
    pub has_sized_types: bool,
    /// A name that is declared with AS cannot be used with the suffix of another type.
    pub as_excludes_suffixes: bool,
    /// A numeric variable of another type than its parameter is passed as a converted copy, or by
    /// reference if only its signedness differs. Otherwise it is an error.
    pub converts_arguments: bool,
    /// The operators of a SINGLE expression are evaluated as DOUBLE, as a coprocessor would. The
    /// result is rounded where it is stored, passed, compared or printed as a SINGLE.
    pub defers_single_rounding: bool,
    /// How a float is converted to an integer.
    pub rounding: Rounding,
    pub float_overflow: FloatOverflow,
    pub number_format: NumberFormat,
    pub random_argument: RandomArgument,
    pub random: RandomRules,
    /// There is a LONG type, so HEX$ and OCT$ accept a float in its range.
    pub has_long_integers: bool,

    /// In bytes.
    pub max_string_length: usize,
    /// Strings hold UTF-8 whatever characters the program uses.
    pub always_utf8: bool,
    /// In a compiled dialect, two quotes in a string literal stand for one.
    pub has_doubled_quotes: bool,
    /// A position before a string's start or a negative count is clipped, and is not an error.
    pub clips_substrings: bool,
    /// Unary minus, ABS and INT return a string operand unchanged.
    pub unary_passes_strings: bool,
    /// `MID$(a$, start) = a$` copies forwards in place, and so rereads bytes that it has written.
    pub overwrites_in_place: bool,
    /// A DRAW or PLAY string may refer to a variable by name.
    pub macro_variables: bool,

    /// The machine whose screen, keyboard and sound the program has.
    pub platform: Platform,
    /// The speed of a run that chooses none.
    pub default_speed: Speed,
    /// The machine whose time a frame takes at the speed `auto`.
    pub period_speed: Speed,
    pub line_wrap: LineWrap,
    /// F1 to F10 start as the interpreter's commands, which the REPL shows on the last row.
    pub has_command_keys: bool,
    /// `CHR$(27)` reaches the terminal, instead of showing as a glyph.
    pub passes_escape: bool,
    /// SCREEN 1 and 2 have several pages, as on the Tandy 1000.
    pub has_cga_pages: bool,
    /// The Tandy 1000's SCREEN 3 to 6, WIDTH 20, sound voices, and KEY 11 and 12.
    pub has_tandy_extensions: bool,

    pub variable_layout: VariableLayout,
    /// PEEK and POKE reach the interpreter's cursor, colour and scrolling variables.
    pub has_screen_workspace: bool,
    /// COMMON variables that CHAIN also sent by name are received by name, not by position.
    pub receives_common_by_name: bool,
    /// `ENVIRON$("")` is an error.
    pub requires_environ_name: bool,
    /// KEY(n), STRIG(n), COM(0) and `KEY n, code$` do nothing if there is no such trap, and ON
    /// STRIG rejects an odd button.
    pub ignores_unknown_traps: bool,
    /// Programs can load images, fonts and sound, and compress data.
    pub has_codecs: bool,

    pub syntax: SyntaxRules,
    pub print: PrintRules,
    pub input: InputRules,
    pub files: FileRules,
    pub screen: ScreenRules,
    pub sound: SoundRules,
    pub window: WindowRules,
}

impl DialectConfig {
    /// Whether the dialect has the semantics of a line-numbered interpreter.
    #[inline]
    pub fn is_interpreted(&self) -> bool {
        self.error_timing == ErrorTiming::RunTime
    }
}
