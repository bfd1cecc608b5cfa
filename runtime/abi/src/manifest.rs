//! What the compiler settles about a program and the runtime needs to know.

use serde::{Deserialize, Serialize};

pub use crate::dialect::Dialect;

/// The section of an executable that names the build of its runtime.
pub const VERSION_SECTION: &str = ".qb_version";

/// A single-byte code page of DOS or Windows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CodePage {
    #[default]
    Cp437,
    Cp850,
    Cp852,
    Cp866,
    Cp1252,
}

impl CodePage {
    pub fn table(self) -> &'static dyn yore::CodePage {
        use yore::code_pages::{CP437, CP850, CP852, CP866, CP1252};
        match self {
            Self::Cp437 => &CP437,
            Self::Cp850 => &CP850,
            Self::Cp852 => &CP852,
            Self::Cp866 => &CP866,
            Self::Cp1252 => &CP1252,
        }
    }
}

/// What the program's strings hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strings {
    /// UTF-8; a stray byte shows as its code-page glyph.
    #[default]
    Utf8,
    /// One byte a character. The terminal is translated; pipes only if `translate_pipes`.
    CodePage { translate_pipes: bool },
}

/// What `$CONSOLE` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConsoleMode {
    #[default]
    Absent,
    /// The program has a console beside its screen.
    Shown,
    /// The program has a console and no screen.
    Only,
}

/// What `$RESIZE` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResizeMode {
    #[default]
    Unset,
    Off,
    On,
    Stretch,
    Smooth,
}

/// Stored in each executable. Large parts are borrowed, so that start-up does not grow with them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest<'a> {
    pub dialect: Dialect,
    pub strings: Strings,
    pub code_page: CodePage,
    /// The program cannot learn what it has printed, as it could by SCREEN() or PEEK.
    pub ignores_screen: bool,
    /// The program asks which keys are held.
    pub needs_key_releases: bool,
    /// A `coco` program is for the TRS-80's 64 columns, and not the Color Computer's 32.
    pub is_trs80: bool,
    pub console: ConsoleMode,
    /// `$SCREENHIDE`: the window is hidden until `_SCREENSHOW`.
    pub starts_hidden: bool,
    pub resize: ResizeMode,
    /// The text of each DATA statement after its keyword, in order, each ended by a line feed.
    /// RESTORE takes an offset into it.
    #[serde(borrow)]
    pub data: std::borrow::Cow<'a, [u8]>,
    /// In `gw` and `coco`, the line number of each of them, in two bytes with the low one first.
    #[serde(borrow)]
    pub data_lines: std::borrow::Cow<'a, [u8]>,
}

/// How GW-BASIC's CHAIN enters a program, which is compiled to take variables and start at a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChainEntryPoint {
    pub line: Option<u16>,
}
