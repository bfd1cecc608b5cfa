//! Source files, and places in them.
//!
//! Past this module a source is UTF-8 text whose lines end in a line feed, however it was saved.
//! Nothing here reads a disk: `$INCLUDE` files arrive through [`Includes`].

mod binary;
mod format;

use std::collections::BTreeMap;
use std::ops::{Index, Range};
use std::sync::Arc;

pub use binary::{Binary, Unlistable, Untokenizable, tokenize};
pub(crate) use binary::{gw_words, has_double_digits};
use cranelift_entity::PrimaryMap;
pub use format::{Document, Encoding, Format, LineEnd, MAX_BYTES, Unencodable, Unreadable, decode};

/// The largest line number of GW-BASIC.
pub const LAST_LINE: u32 = 65529;

crate::hir::ids! {
    /// A file of one analysis.
    FileId "file"
}

impl FileId {
    /// The program's main file.
    pub const MAIN: Self = Self(0);
}

/// A range of bytes in a file's [`SourceFile::text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.start), ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as people count it: the physical line and the character in it, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// As messages show it.
    pub name: String,
    /// How the file is stored, which helps to settle what the program's strings hold.
    pub encoding: Encoding,
    /// The form that the text was listed from, if the file is not text.
    pub binary: Option<Binary>,
    /// Why the text is empty, if the bytes were not BASIC text. Analysis reports it.
    pub unreadable: Option<Unreadable>,
    text: Arc<str>,
    line_starts: Arc<[u32]>,
}

impl SourceFile {
    /// A file as it is on disk. `named` is the encoding that `basic.toml` gives, if any.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8], named: Option<Encoding>) -> Self {
        match decode(bytes, named) {
            Ok(Document { text, format }) => {
                Self { binary: format.binary, ..Self::from_text(name, text, format.encoding) }
            }
            Err(why) => Self::refused(name, why),
        }
    }

    /// An editor's text, whose lines end in a line feed, and the encoding that it is saved in.
    pub fn from_text(name: impl Into<String>, text: impl Into<String>, encoding: Encoding) -> Self {
        let text = text.into();
        if text.len() > MAX_BYTES {
            return Self::refused(name, Unreadable::TooLarge);
        }
        let after_line_feeds = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(after_line_feeds).collect();
        Self {
            name: name.into(),
            encoding,
            binary: None,
            unreadable: None,
            text: text.into(),
            line_starts,
        }
    }

    fn refused(name: impl Into<String>, why: Unreadable) -> Self {
        Self { unreadable: Some(why), ..Self::from_text(name, "", Encoding::Utf8) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    /// The text after a final line feed counts as a line, even if it is empty.
    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The bytes of a line, counted from 1, without its line feed; empty past the last line.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let start_of = |index: u32| self.line_starts.get(index as usize).map(|&at| at as usize);
        let start = start_of(line.max(1) - 1).unwrap_or(self.text.len());
        start..start_of(line.max(1)).map_or(self.text.len(), |next| next - 1)
    }

    pub fn line(&self, line: u32) -> &str {
        &self.text[self.line_range(line)]
    }

    /// The line that holds an offset, from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let before = &self.text[self.line_range(line).start..offset as usize];
        Position { line, column: before.chars().count() as u32 + 1 }
    }

    /// The offset of a position, or of the end of its line if that is shorter.
    pub fn offset(&self, position: Position) -> u32 {
        let range = self.line_range(position.line);
        let mut characters = self.text[range.clone()].char_indices();
        let found = characters.nth(position.column.saturating_sub(1) as usize);
        found.map_or(range.end, |(at, _)| range.start + at) as u32
    }
}

/// Every file of a program: the main one, its modules, then what they include.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: PrimaryMap<FileId, SourceFile>,
    /// The contents of each file that `$EMBED` names, by its handle.
    pub(crate) embedded_files: BTreeMap<String, Arc<[u8]>>,
}

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> FileId {
        self.files.push(file)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter()
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Position {
        self[span.file].position(span.start)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }
}

/// Where `$INCLUDE` finds its files.
pub trait Includes {
    /// Reads the file that `from` calls `name`, a DOS path as written, or says why it cannot.
    /// One file must always get the same [`SourceFile::name`], by which a cycle is found.
    fn read(&self, name: &str, from: &SourceFile) -> Result<SourceFile, String>;

    /// As [`Self::read`], for `$EMBED`. Of a file over [`MAX_BYTES`], one byte more is enough.
    fn read_bytes(&self, name: &str, from: &SourceFile) -> Result<Vec<u8>, String> {
        Ok(self.read(name, from)?.text().into())
    }
}

/// For a program that has no folder. The built-in `QB.BI` is still there.
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&self, _name: &str, _from: &SourceFile) -> Result<SourceFile, String> {
        Err("this program has no folder to look in".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_come_back_to_their_offsets() {
        let file = SourceFile::from_text("a.bas", "CLS\n? \"é\"; x\n", Encoding::Utf8);
        let offset = file.text().find('x').unwrap() as u32;
        assert_eq!(file.position(offset), Position { line: 2, column: 8 });
        assert_eq!(file.offset(Position { line: 2, column: 8 }), offset);
        assert_eq!(file.offset(Position { line: 1, column: 80 }), 3);
        assert_eq!([file.line(1), file.line(3), file.line(9)], ["CLS", "", ""]);
    }
}
