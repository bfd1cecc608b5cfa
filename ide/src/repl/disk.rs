//! The files of LOAD, MERGE and SAVE.

use std::io;
use std::path::{Path, PathBuf};

use qbide_abi::manifest::CodePage;
use qbide_abi::{BasicError, Result};
use qbide_compiler_core::source::{self, Document, Encoding, Format};
use qbide_host::drives::{Drives, Intent};
use qbide_host::paths;
use qbide_host::paths::Case;

use super::listing::Listing;
use crate::project::shorten_path;
use crate::{atomic, driver};

/// The nominal path of a DOS name, from the program's `current` directory. A name with no dot gets `.BAS`, in
/// its own letter case.
pub fn locate(name: &str, current: &Path, drive: &Path) -> Result<PathBuf> {
    let last = name.trim().rsplit(['\\', '/', ':']).next().unwrap_or_default();
    if last.is_empty() || paths::has_wildcards(name.as_bytes()) || name.contains(char::is_control) {
        return Err(BasicError::BAD_FILE_NAME);
    }
    let extension = match last {
        _ if last.contains('.') => "",
        _ if last.contains(char::is_lowercase) => ".bas",
        _ => ".BAS",
    };
    paths::invalidate_listing();
    let name = format!("{}{extension}", name.trim());
    if paths::split_drive(name.as_bytes()).0.is_none() {
        return Ok(paths::resolve(name, current, drive));
    }
    Ok(Drives::new(drive).resolve(name.as_ref(), Case::Insensitive))
}

/// The drives of direct mode, whose `C:` is the directory that it started in.
fn get_drives() -> Drives {
    Drives::new(Path::new("."))
}

pub fn load(path: &Path, named: Option<Encoding>) -> Result<(Listing, Format)> {
    let Document { text, format } = read(path, named)?;
    Ok((Listing::default().merged(&text)?, format))
}

pub fn read(path: &Path, named: Option<Encoding>) -> Result<Document> {
    let path = &get_drives().find_stored(path);
    if !path.exists() {
        return Err(BasicError::FILE_NOT_FOUND);
    }
    let bytes = driver::read(path)
        .map_err(|why| BasicError::PATH_FILE_ACCESS_ERROR.because(format_args!("{why:#}")))?;
    source::decode(&bytes, named).map_err(|why| BasicError::BAD_FILE_MODE.because(why))
}

/// In the format that the program was loaded in, or in UTF-8 if it has outgrown that.
pub fn as_text(text: &str, format: &Format) -> Vec<u8> {
    format.encode(text).unwrap_or_else(|_| text.into())
}

pub fn as_tokens(text: &str, encoding: Encoding) -> Result<Vec<u8>> {
    let refuse = |line: u32, why: &dyn std::fmt::Display| {
        let line = text.lines().nth(line as usize - 1).unwrap_or_default();
        BasicError::BAD_FILE_MODE.because(format_args!("{why}; SAVE it with ,A\n{line:.70}"))
    };
    let mut plain = Format::default();
    plain.encoding =
        if encoding == Encoding::Utf8 { Encoding::Dos(CodePage::Cp437) } else { encoding };
    let bytes = plain.encode(text).map_err(|why| {
        refuse(why.line, &format_args!("{} has no {:?}", why.encoding.name(), why.character))
    })?;
    source::tokenize(&bytes).map_err(|why| refuse(why.line, &why))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let prepared = get_drives().prepare(path, Intent::Replace);
    prepared.and_then(|path| atomic::write(&path, bytes)).map_err(|error| {
        let why = format!("{}: {error}", shorten_path(path).display());
        match error.kind() {
            io::ErrorKind::NotFound => BasicError::PATH_NOT_FOUND,
            _ => BasicError::from(error).because(why),
        }
    })
}
