//! Files and columns as the protocol names them: by URI, and in UTF-16 code units.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use qbide_compiler_core::services::{Location, Position};
use qbide_compiler_core::source::SourceFile;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A document that is not a file, such as an untitled one, gets a name in the current folder.
pub fn path(uri: &Uri) -> PathBuf {
    let Some(path) = uri.0.strip_prefix("file:") else { return uri.0.replace('/', "-").into() };
    // The host is optional: `file:/a`, `file:///a` and `file://localhost/a` are one file.
    let path = path.strip_prefix("//").map_or(path, |it| it.trim_start_matches(|c| c != '/'));
    OsString::from_vec(percent_decode_str(path).collect()).into()
}

/// With no `..`, by which an editor would take a file that it has open for another.
pub fn uri(path: &Path) -> Uri {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Uri(format!("file://{}", percent_encode(path.as_os_str().as_bytes(), ESCAPED)))
}

/// The text of a line, counted from 0.
pub fn line(file: &SourceFile, line: usize) -> &str {
    file.line(u32::try_from(line + 1).unwrap_or(u32::MAX))
}

pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// A column past the end of its line means the end.
pub fn position(file: &SourceFile, at: lsp::Position) -> Position {
    let (text, mut units) = (line(file, at.line as usize), 0);
    let found = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > at.character as usize
    });
    Position { line: at.line as usize, column: found.map_or(text.len(), |(column, _)| column) }
}

pub fn point(file: &SourceFile, at: Position) -> lsp::Position {
    Ruler::default().point(file, at)
}

/// Measures on from the last place in a file, so that many on one long line cost its length once.
#[derive(Default)]
pub struct Ruler {
    column: usize,
    last: lsp::Position,
}

impl Ruler {
    pub fn range(&mut self, file: &SourceFile, at: Location) -> lsp::Range {
        lsp::Range::new(self.point(file, at.start), self.point(file, at.end))
    }

    fn point(&mut self, file: &SourceFile, at: Position) -> lsp::Position {
        let text = line(file, at.line);
        let column = text.floor_char_boundary(at.column);
        if self.last.line as usize != at.line || self.column > column {
            (self.column, self.last) = (0, lsp::Position::new(at.line as u32, 0));
        }
        self.last.character += units(&text[self.column..column]);
        self.column = column;
        self.last
    }
}

/// From the start of one line to the end of another.
pub fn whole_lines(file: &SourceFile, first: usize, last: usize) -> lsp::Range {
    let end = point(file, Position { line: last, column: usize::MAX });
    lsp::Range::new(lsp::Position::new(first as u32, 0), end)
}
