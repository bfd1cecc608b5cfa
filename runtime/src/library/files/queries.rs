//! QB64's functions that describe files and directories.

use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_host::paths;

use super::names::{self, add_path, convert_io_error};
use crate::console::clock::to_local_date_and_time;
use crate::library::Runtime;
use crate::library::process::environment;
use crate::library::process::time::split_time;
use crate::library::strings::text::from_host;

/// The bits of `_GETATTR`.
const READ_ONLY: i32 = 1;
const HIDDEN: i32 = 2;
const DIRECTORY: i32 = 16;
const SYMBOLIC_LINK: i32 = 64;

/// The arguments of `_DIR$`, without spaces and a final S, and the directories that may serve, from
/// the home directory. Any other argument means the desktop.
const KNOWN_DIRECTORIES: &[(&[&str], &[&str])] = &[
    (&["HOME", "USER", "PROFILE", "USERPROFILE"], &[]),
    (&["TEXT", "DOCUMENT", "MYDOCUMENT"], &["Documents"]),
    (&["MUSIC", "MYMUSIC", "AUDIO", "SOUND"], &["Music"]),
    (&["PICTURE", "MYPICTURE", "IMAGE", "PHOTO", "DCIM", "CAMERA", "CAMERAROLL"], &["Pictures"]),
    (&["VIDEO", "MYVIDEO", "MOVIE"], &["Videos"]),
    (&["DOWNLOAD"], &["Downloads"]),
    (&["APPDATA", "APPLICATIONDATA", "DATA"], &[".config"]),
    (&["LOCALAPPDATA", "LOCALAPPLICATIONDATA", "LOCALPROGRAMDATA", "LOCALDATA"], &[".local/share"]),
    (&["PROGRAMDATA", "COMMONPROGRAMDATA"], &[".local/share"]),
    (&["PROGRAMFILE", "PROGRAMFILESX86", "PROGRAMFILES86", "PROGRAMFILES(X86)"], &["/opt"]),
    (&["FONT"], &["/usr/share/fonts", "/usr/local/share/fonts"]),
    (&["USERFONT"], &[".local/share/fonts", ".fonts"]),
    (&["TMP", "TEMP", "TEMPFILE"], &["/var/tmp", "/tmp"]),
];

/// The nominal path of `name`, and the metadata of what it leads to.
fn get_metadata(runtime: &mut Runtime, name: &[u8]) -> Result<(PathBuf, Metadata)> {
    let path = names::resolve(runtime, name, Intent::Read)?;
    let path = if path.as_os_str().is_empty() { ".".into() } else { path };
    runtime.console.files.flush()?;
    let metadata = runtime.library.drives().get_metadata(&path);
    Ok((path.clone(), metadata.map_err(|error| convert_io_error(error, &path))?))
}

pub fn is_file(runtime: &mut Runtime, name: &[u8]) -> bool {
    get_metadata(runtime, name).is_ok_and(|(_, metadata)| metadata.is_file())
}

pub fn is_directory(runtime: &mut Runtime, name: &[u8]) -> bool {
    get_metadata(runtime, name).is_ok_and(|(_, metadata)| metadata.is_dir())
}

pub fn get_length(runtime: &mut Runtime, name: &[u8]) -> Result<i64> {
    match get_metadata(runtime, name)? {
        (path, metadata) if metadata.is_dir() => {
            Err(convert_io_error(ErrorKind::IsADirectory.into(), &path))
        }
        (_, metadata) => Ok(metadata.len() as i64),
    }
}

pub fn get_attributes(runtime: &mut Runtime, name: &[u8]) -> Result<i32> {
    let (path, metadata) = get_metadata(runtime, name)?;
    let attributes = [
        (READ_ONLY, metadata.permissions().readonly()),
        (HIDDEN, path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"."))),
        (DIRECTORY, metadata.is_dir()),
        (SYMBOLIC_LINK, path.is_symlink()),
    ];
    Ok(attributes.into_iter().filter_map(|(bit, is_set)| is_set.then_some(bit)).sum())
}

/// The local date and time of the last change to a file, as DATE$ and TIME$ write them.
pub fn format_modification_time(metadata: &Metadata) -> [String; 2] {
    let (date, seconds) = to_local_date_and_time(metadata.mtime());
    let [hour, minute, second] = split_time(seconds);
    [
        format!("{:02}-{:02}-{}", date.month, date.day, date.year),
        format!("{hour:02}:{minute:02}:{second:02}"),
    ]
}

pub fn get_date_and_time(runtime: &mut Runtime, name: &[u8]) -> Result<String> {
    Ok(format_modification_time(&get_metadata(runtime, name)?.1).join(" "))
}

/// QB64 ends the name of a directory with a slash.
pub fn format_directory(runtime: &Runtime, directory: &Path) -> Vec<u8> {
    from_host(runtime, directory.join("").as_os_str())
}

pub fn get_current_directory(runtime: &mut Runtime) -> Vec<u8> {
    let directory = runtime.library.drives().get_current_directory();
    format_directory(runtime, &directory.components().collect::<PathBuf>())
}

pub fn get_start_directory(runtime: &mut Runtime) -> Vec<u8> {
    match &runtime.library.start_directory {
        Some(directory) => format_directory(runtime, directory),
        None => get_current_directory(runtime),
    }
}

pub fn get_full_path(runtime: &mut Runtime, name: &[u8]) -> Result<Vec<u8>> {
    if name.is_empty() {
        return Ok(Vec::new());
    }
    let path = names::resolve(runtime, name, Intent::Read)?;
    let stored = Path::new(".").join(runtime.library.drives().find_stored(&path));
    let full_path =
        stored.canonicalize().map_err(|_| add_path(BasicError::PATH_NOT_FOUND, &path))?;
    Ok(if full_path.is_dir() {
        format_directory(runtime, &full_path)
    } else {
        from_host(runtime, full_path.as_os_str())
    })
}

/// `_DIR$`. The home directory stands in for one that is missing.
pub fn get_known_directory(runtime: &mut Runtime, kind: &[u8]) -> Vec<u8> {
    let kind = String::from_utf8_lossy(kind).to_ascii_uppercase().replace(' ', "");
    let kind = kind.strip_suffix('S').unwrap_or(&kind);
    let row = KNOWN_DIRECTORIES.iter().find(|(kinds, _)| kinds.contains(&kind));
    let home =
        PathBuf::from(environment::get_value(runtime, OsStr::new("HOME")).unwrap_or(".".into()));
    let mut candidates = row.map_or(&["Desktop"][..], |row| row.1).iter().map(|it| home.join(it));
    format_directory(runtime, &candidates.find(|it| it.is_dir()).unwrap_or(home.clone()))
}

/// The entries that `pattern` matches, in order. Unlike in DOS, `*` also matches a dot.
fn list_matches(runtime: &mut Runtime, pattern: &[u8]) -> Result<Vec<Vec<u8>>> {
    let path = names::resolve_pattern(
        runtime,
        if pattern.is_empty() { b"*" } else { pattern },
        Intent::Read,
    )?;
    let drives = runtime.library.drives();
    let path = if drives.is_directory(&path) { path.join("*") } else { path };
    let (directory, pattern) =
        (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
    let mut names = drives.list_names(directory)?;
    names.extend([".", ".."].map(OsString::from));
    names.retain(|name| paths::matches_whole_name(pattern, name));
    let format_entry =
        |name: OsString| match runtime.library.drives().is_directory(&directory.join(&name)) {
            true => format_directory(runtime, Path::new(&name)),
            false => from_host(runtime, &name),
        };
    Ok(names.into_iter().map(format_entry).collect())
}

/// `_FILES$`. A `pattern` starts a search, which ends with an empty name.
pub fn get_next_match(runtime: &mut Runtime, pattern: Option<&[u8]>) -> Result<Vec<u8>> {
    if let Some(pattern) = pattern {
        runtime.library.file_search =
            Some(list_matches(runtime, pattern).unwrap_or_default().into_iter());
    }
    let reason = "_FILES$ needs a pattern to start a search";
    let search = runtime.library.file_search.as_mut();
    let name = search.ok_or_else(|| BasicError::ILLEGAL_FUNCTION_CALL.because(reason))?.next();
    if name.is_none() {
        runtime.library.file_search = None;
    }
    Ok(name.unwrap_or_default())
}
