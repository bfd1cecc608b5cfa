//! QuickBASIC's "fast load and save" files, which are a dump of the editor's own p-code.
//!
//! A header and a table of names come first, then the module's code, then each procedure's. Code
//! is 16-bit opcodes in postfix order. It keeps the parentheses, the indentation and the columns
//! of comments, so listing it takes a stack of strings and no knowledge of precedence.

mod declarations;
mod line;
mod opcodes;
mod statements;
mod version;

use declarations::Defaults;
use line::Line;
use version::Version;

use super::reader::Reader;
use super::{Binary, Listing, Unlistable};

pub const MARK: u8 = 0xFC;
const CUT_SHORT: Unlistable = Unlistable::CutShort(Binary::FastLoad);
/// More than DOS had memory for.
const MAX_FILE: usize = 1 << 20;

/// A few bytes can ask for thousands of blanks, so the listing has a limit of its own.
const MAX_LISTING: usize = 8 * MAX_FILE;

/// The module's code, or one procedure's with the comments above it.
struct Section<'a> {
    /// Empty for the module.
    name: &'a [u8],
    is_static: bool,
    code: &'a [u8],
    line_count: u16,
}

pub fn list(file: &[u8]) -> Result<Listing, Unlistable> {
    let damaged = |lines| Unlistable::Damaged { form: Binary::FastLoad, lines };
    let version = match file[1..] {
        _ if file.len() > MAX_FILE => return Err(damaged(0)),
        [0x13, 0x00, ..] => Version::QuickBasic40,
        [0x00, 0x01, ..] => Version::QuickBasic45,
        [0x01 | 0x02, 0x01, ..] => Version::Pds7,
        [0x08, 0x01, ..] => return Err(Unlistable::OtherVersion("Visual Basic for DOS")),
        _ => return Err(damaged(0)),
    };
    let (names, mut sections) = split(Reader(file), version).ok_or(CUT_SHORT)?;
    // QuickBASIC writes the procedures of a text file in this order.
    sections.sort_by_cached_key(|section| section.name.to_ascii_uppercase());
    let mut lister = Lister {
        version,
        names,
        listing: Listing::new(),
        room: MAX_LISTING,
        defaults: Defaults::default(),
    };
    for section in &sections {
        lister.section(section).ok_or_else(|| match version {
            Version::Pds7 => Unlistable::OtherVersion("BASIC PDS 7"),
            _ => damaged(lister.listing.len()),
        })?;
    }
    Ok(lister.listing)
}

fn split(mut file: Reader<'_>, version: Version) -> Option<(Names<'_>, Vec<Section<'_>>)> {
    file.take(version.header_size())?;
    let names = Names(file.counted()?);
    let mut sections = vec![section(&mut file, b"", false)?];
    // Copying a file as text may leave a line end or padding after it.
    while !file.0.iter().all(|byte| b"\0\n\r\x1A".contains(byte)) {
        file.byte()?;
        let name = file.counted()?;
        let [_, _, flags] = file.array()?;
        sections.push(section(&mut file, name, flags & 0x80 != 0)?);
    }
    Some((names, sections))
}

fn section<'a>(file: &mut Reader<'a>, name: &'a [u8], is_static: bool) -> Option<Section<'a>> {
    let code = file.counted()?;
    let trailer: [u8; 16] = file.array()?;
    Some(Section {
        name,
        is_static,
        code,
        line_count: u16::from_le_bytes([trailer[8], trailer[9]]),
    })
}

/// Code refers to a name or a line number by the offset of its entry in this table.
#[derive(Clone, Copy)]
struct Names<'a>(&'a [u8]);

impl Names<'_> {
    /// Stands for the 0 of `ON ERROR GOTO 0`, and elsewhere for no name.
    const NONE: u16 = 0xFFFF;

    fn get(self, offset: u16) -> Option<Vec<u8>> {
        if offset == Self::NONE {
            return Some(b"0".into());
        }
        let mut entry = Reader(self.0.get(offset.into()..)?);
        let [_, _, flags, length] = entry.array()?;
        match entry.take(length.into())? {
            &[low, high] if flags & 2 != 0 => {
                Some(u16::from_le_bytes([low, high]).to_string().into())
            }
            name if is_name(name) => Some(name.into()),
            _ => None,
        }
    }
}

fn is_name(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'.')
}

struct Lister<'a> {
    version: Version,
    names: Names<'a>,
    listing: Listing,
    /// How many more bytes the lines may have.
    room: usize,
    /// Those in force at the end of the listing.
    defaults: Defaults,
}

/// What the lines of a section have declared so far.
#[derive(Default)]
struct Scope {
    defaults: Defaults,
    is_static: bool,
    /// SUB or FUNCTION, once its header has been seen.
    procedure: Option<&'static str>,
}

impl Lister<'_> {
    /// Each procedure starts from SINGLE and `$STATIC`, and has hidden lines above it that give its
    /// DEFtype settings. In text a procedure inherits them, so what differs is written out instead.
    fn section(&mut self, section: &Section) -> Option<()> {
        if self.listing.last().is_some_and(|line| !line.trim_ascii().is_empty()) {
            self.listing.push(Vec::new());
        }
        let mut above = (!section.name.is_empty()).then_some(self.listing.len());
        let mut scope = Scope { is_static: section.is_static, ..Scope::default() };
        let mut code = Reader(section.code);
        for _ in 0..section.line_count {
            let defaults_above = scope.defaults;
            let line = Line::read(&mut code, self.version, self.names, &mut scope)?;
            self.room = self.room.checked_sub(line.text.len())?;
            if let Some(at) = above.take_if(|_| scope.procedure.is_some()) {
                self.listing.splice(at..at, defaults_above.changes_from(self.defaults));
            }
            let is_hidden =
                above.is_some() && line.text.starts_with(b"DEF") && !line.text.contains(&b'\'');
            if !is_hidden && !line.is_included {
                self.listing.push(line.text);
            }
        }
        self.defaults = scope.defaults;
        Line::is_last(code, self.version).then_some(())
    }
}

#[cfg(test)]
pub(super) mod tests;
