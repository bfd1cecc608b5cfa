//! The statements on file names and directories: KILL, NAME, FILES, MKDIR, CHDIR and RMDIR.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use qbide_abi::dialect::ListingStyle;
use qbide_abi::{BasicError, Result};
use qbide_host::drives::{Drives, Intent};
use qbide_host::paths;
use qbide_host::paths::Case;

use super::names::{self, add_path, convert_io_error};
use crate::library::Runtime;
use crate::library::strings::text::{count_columns, from_host, to_host};
use crate::sys::fs::get_free_space;

/// The width of each column that FILES prints.
const COLUMN_WIDTH: usize = 18;

/// The nominal paths of the files that `pattern` matches. There is at least one.
pub fn find_files(runtime: &mut Runtime, pattern: &[u8], intent: Intent) -> Result<Vec<PathBuf>> {
    let (path, case) =
        (names::resolve_pattern(runtime, pattern, intent)?, names::get_case(runtime, intent));
    let drives = runtime.library.drives();
    let mut files = drives.expand(&path, case).map_err(|error| add_path(error.into(), &path))?;
    files.retain(|file| !drives.is_directory(file));
    if files.is_empty() {
        return Err(add_path(BasicError::FILE_NOT_FOUND, &path));
    }
    if intent != Intent::Read && paths::has_wildcards(pattern) {
        check_wildcard_scope(runtime, pattern, &files)?;
    }
    Ok(files)
}

/// Fails if `files`, which a wildcard is about to delete, rename or replace in the directory that
/// `name` gives, are not the program's. A DOS name was written for another computer's directories.
pub fn check_wildcard_scope(runtime: &mut Runtime, name: &[u8], files: &[PathBuf]) -> Result<()> {
    let name = to_host(runtime, name.trim_ascii());
    let (letter, bytes) = paths::split_drive(name.as_bytes());
    let is_confined = runtime.dialect().files.confines_wildcards;
    let drives = runtime.library.drives();
    let is_exact_host_path = |file: &Path| {
        bytes.starts_with(b"/")
            && file.parent().is_some_and(|directory| Path::new(&name).starts_with(directory))
    };
    let has_dos_syntax = letter.is_some() || bytes.contains(&b'\\');
    let is_allowed = |file: &&PathBuf| {
        !has_dos_syntax && (!is_confined || is_exact_host_path(file))
            || drives.is_owned_by_program(file)
    };
    files.iter().find(|file| !is_allowed(file)).map_or(Ok(()), |file| {
        let reason = "a wildcard cannot change files outside the program's directory; \
                      name each file, or give an absolute path that starts with /";
        Err(add_path(BasicError::PERMISSION_DENIED.because(reason), file))
    })
}

pub fn kill(runtime: &mut Runtime, pattern: &[u8]) -> Result<()> {
    let files = find_files(runtime, pattern, Intent::Replace)?;
    remove_files(runtime, &files)
}

/// Removes none of `files` if one of them is open.
pub fn remove_files(runtime: &mut Runtime, files: &[PathBuf]) -> Result<()> {
    for path in files {
        let host_path = names::prepare(runtime, path, Intent::Replace)?;
        runtime.console.files.check_closed(&host_path)?;
    }
    let drives = runtime.library.drives();
    files.iter().try_for_each(|path| {
        drives.remove_file(path).map_err(|error| convert_io_error(error, path))
    })
}

/// NAME. With no drive letter, `new` is on the drive of `old`.
pub fn rename(runtime: &mut Runtime, old: &[u8], new: &[u8]) -> Result<()> {
    let old = names::resolve(runtime, old, Intent::Replace)?;
    let new = match (runtime.library.drives().split_overlay(&old), paths::split_drive(new)) {
        (Some((letter, _)), (None, rest @ [first, ..])) if *first != b'/' => {
            [&[letter, b':'], rest].concat()
        }
        _ => new.to_vec(),
    };
    let new = names::resolve(runtime, &new, Intent::Replace)?;
    move_file(runtime, &old, &new)
}

/// Fails unless `name` is that of a file or a directory.
pub fn require_existing(runtime: &mut Runtime, name: &[u8]) -> Result<()> {
    let path = names::resolve(runtime, name, Intent::Replace)?;
    check_exists(runtime, &path)
}

fn check_exists(runtime: &mut Runtime, path: &Path) -> Result<()> {
    let matches = runtime.library.drives().expand(path, Case::Sensitive);
    matches.map(drop).map_err(|error| add_path(error.into(), path))
}

/// Never replaces a file.
pub fn move_file(runtime: &mut Runtime, old: &Path, new: &Path) -> Result<()> {
    check_exists(runtime, old)?;
    let drives = runtime.library.drives();
    let host_path = match drives.is_relocated(old) {
        true => names::prepare(runtime, old, Intent::Read)?,
        false if drives.is_on_overlay(old) => old.to_owned(),
        false => names::prepare(runtime, old, Intent::Replace)?,
    };
    runtime.console.files.check_closed(&host_path)?;
    runtime.library.drives().rename(old, new).map_err(|error| match error.kind() {
        ErrorKind::NotFound => convert_io_error(error, new),
        _ => add_path(error.into(), new),
    })
}

fn apply_to_directory(
    runtime: &mut Runtime,
    name: &[u8],
    intent: Intent,
    action: fn(&mut Drives, &Path) -> io::Result<()>,
) -> Result<()> {
    let path = names::resolve(runtime, name, intent)?;
    action(runtime.library.drives(), &path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => add_path(BasicError::PATH_NOT_FOUND, &path),
        ErrorKind::AlreadyExists | ErrorKind::InvalidInput => {
            add_path(BasicError::PATH_FILE_ACCESS_ERROR, &path)
        }
        _ => convert_io_error(error, &path),
    })
}

pub fn create_directory(runtime: &mut Runtime, name: &[u8]) -> Result<()> {
    apply_to_directory(runtime, name, Intent::Replace, Drives::create_directory)
}

pub fn remove_directory(runtime: &mut Runtime, name: &[u8]) -> Result<()> {
    apply_to_directory(runtime, name, Intent::Replace, Drives::remove_directory)
}

pub fn change_directory(runtime: &mut Runtime, name: &[u8]) -> Result<()> {
    apply_to_directory(runtime, name, Intent::Read, Drives::change_directory)
}

/// A directory entry, as FILES and DIR show it.
pub struct DirectoryEntry {
    /// In the program's encoding.
    pub name: Vec<u8>,
    pub metadata: fs::Metadata,
}

/// The directory that contains `pattern`, and the entries that match. A directory expands to its
/// contents if `expands_directory`, or if `pattern` does not end in its name.
pub fn list_entries(
    runtime: &mut Runtime,
    pattern: &[u8],
    expands_directory: bool,
) -> Result<(PathBuf, Vec<DirectoryEntry>)> {
    runtime.console.files.flush()?;
    let expands_directory =
        expands_directory || pattern.last().is_none_or(|last| b"\\/:.".contains(last));
    let pattern = if pattern.is_empty() { b"." } else { pattern };
    let mut pattern = names::resolve_pattern(runtime, pattern, Intent::Read)?;
    let drives = runtime.library.drives();
    if expands_directory && drives.is_directory(&pattern) {
        pattern.push("*.*");
    }
    let expanded = drives.expand(&pattern, Case::Insensitive);
    let matches = expanded.map_err(|error| add_path(error.into(), &pattern))?;
    let directory = drives.find_stored(pattern.parent().unwrap_or(&pattern));
    let entries = matches.iter().filter_map(|path| {
        let metadata = runtime.library.drives().get_metadata(path).ok()?;
        Some(DirectoryEntry { name: from_host(runtime, path.file_name()?), metadata })
    });
    Ok((Path::new(".").join(directory).canonicalize()?, entries.collect()))
}

impl DirectoryEntry {
    /// The name in eight columns, `separator`, and the extension in three. A longer name is not
    /// truncated.
    pub fn format_name(&self, separator: u8) -> Vec<u8> {
        let (stem, extension) = paths::split_extension(&self.name);
        if stem.len() > 8 || extension.len() > 3 || !self.name.is_ascii() {
            let mut name = self.name.clone();
            name.resize(name.len().max(12), b' ');
            return name;
        }
        let mut padded = vec![b' '; 12];
        padded[..stem.len()].copy_from_slice(stem);
        padded[8] = if extension.is_empty() { b' ' } else { separator };
        padded[9..9 + extension.len()].copy_from_slice(extension);
        padded
    }
}

/// FILES
pub fn print_listing(runtime: &mut Runtime, pattern: Option<&[u8]>) -> Result<()> {
    let is_upper_case = runtime.dialect().files.listing_style == ListingStyle::UpperCase;
    if is_upper_case && pattern.is_some_and(<[u8]>::is_empty) {
        return Err(BasicError::BAD_FILE_NAME.because("the name is empty"));
    }
    let (directory, entries) =
        list_entries(runtime, pattern.unwrap_or_default().trim_ascii(), false)?;
    if runtime.console.column() > 0 {
        runtime.console.newline()?;
    }
    runtime.console.print(&from_host(runtime, directory.as_os_str()))?;
    runtime.console.newline()?;
    for entry in entries {
        let mut text = entry.format_name(b'.');
        if is_upper_case {
            text.make_ascii_uppercase();
        }
        text.extend(if entry.metadata.is_dir() { &b"<DIR>"[..] } else { &[] });
        let text_width = count_columns(&text, runtime.strings_are_utf8());
        let width = (text_width + 1).next_multiple_of(COLUMN_WIDTH);
        text.resize(text.len() + width - text_width, b' ');
        if runtime.console.column() > 0
            && runtime.console.column() + width > runtime.console.width()
        {
            runtime.console.newline()?;
        }
        runtime.console.print(&text)?;
    }
    runtime.console.newline()?;
    runtime.console.print(format!(" {} Bytes free", get_free_space(&directory)).as_bytes())?;
    runtime.console.newline()?;
    if is_upper_case { runtime.console.newline() } else { Ok(()) }
}
