//! Resolves the name in a file statement to a device or a host path. Every file statement, DOS
//! command and interrupt does so through this module.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_host::paths;
use qbide_host::paths::Case;

use crate::library::Runtime;
use crate::library::strings::text::to_host;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Screen,
    Keyboard,
    /// The keyboard or the screen, depending on the mode.
    Console,
    /// With its number, from 1.
    Printer(u8),
    Null,
    StandardError,
    /// With its number, from 1.
    Serial(u8),
}

pub fn parse_device(name: &[u8]) -> Option<Device> {
    let name = name.trim_ascii();
    // A serial port's settings follow its colon.
    let word = &name[..memchr::memchr(b':', name).map_or(name.len(), |colon| colon + 1)];
    let word = word.to_ascii_uppercase();
    Some(match word.strip_suffix(b":").unwrap_or(&word) {
        _ if matches!(&*word, b"SCRN:" | b"CONS:") || name == b"/dev/stdout" => Device::Screen,
        _ if name == b"/dev/stderr" => Device::StandardError,
        _ if word == b"KYBD:" => Device::Keyboard,
        b"CON" => Device::Console,
        b"PRN" => Device::Printer(1),
        [b'L', b'P', b'T', digit @ b'1'..=b'3'] => Device::Printer(digit - b'0'),
        b"NUL" => Device::Null,
        b"AUX" => Device::Serial(1),
        [b'C', b'O', b'M', digit @ b'1'..=b'4'] => Device::Serial(digit - b'0'),
        _ => return None,
    })
}

/// The device that `name` gives with an extension or a directory, unless a file has that name. As
/// in DOS, the directory must exist, which is how programs test for one.
pub fn find_qualified_device(runtime: &mut Runtime, name: &[u8]) -> Result<Option<Device>> {
    let file_name = name.rsplit(|byte| b"\\/:".contains(byte)).next().unwrap_or(name);
    let is_dos_name = runtime.dialect().files.has_qualified_devices && !name.starts_with(b"/");
    let Some(device) = parse_device(paths::split_extension(file_name).0).filter(|_| is_dos_name)
    else {
        return Ok(None);
    };
    let path = resolve(runtime, name, Intent::Read)?;
    let drives = runtime.library.drives();
    match path.parent() {
        Some(directory) if !drives.is_directory(directory) => {
            Err(add_path(BasicError::PATH_NOT_FOUND, &path))
        }
        _ => Ok((!drives.exists(&path)).then_some(device)),
    }
}

pub fn get_case(runtime: &Runtime, intent: Intent) -> Case {
    match intent == Intent::Read || runtime.dialect().files.folds_case_for_writes {
        true => Case::Insensitive,
        false => Case::Sensitive,
    }
}

/// The nominal path of `name`, whose last part may hold wildcards.
pub fn resolve_pattern(runtime: &mut Runtime, name: &[u8], intent: Intent) -> Result<PathBuf> {
    // A fixed-length string is padded with NULs until it is first assigned.
    let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
    if name.trim_ascii().is_empty() {
        return Err(BasicError::BAD_FILE_NAME.because("the name is empty"));
    }
    let (name, case) = (to_host(runtime, name), get_case(runtime, intent));
    let drives = runtime.library.drives();
    let path = drives.resolve(&name, case);
    if let (Some(_), rest) | (None, rest @ [b'\\', ..]) = paths::split_drive(name.as_bytes()) {
        let names_directory = rest.ends_with(b"\\") || rest.ends_with(b"/");
        drives.assume_directory(path.parent().filter(|_| !names_directory).unwrap_or(&path));
    }
    Ok(path)
}

/// The nominal path of one file or directory.
pub fn resolve(runtime: &mut Runtime, name: &[u8], intent: Intent) -> Result<PathBuf> {
    let path = resolve_pattern(runtime, name, intent)?;
    if paths::has_wildcards(name) || name.iter().any(|byte| (1..b' ').contains(byte)) {
        return Err(add_path(BasicError::BAD_FILE_NAME, &path));
    }
    // Version 0.1.0 stored `C:NAME` in the drive's root directory even after a CHDIR.
    if let (Some(letter), rest) = paths::split_drive(name)
        && intent != Intent::Replace
        && !runtime.library.drives().exists(&path)
    {
        let in_root = resolve_pattern(runtime, &[&[letter, b':', b'\\'], rest].concat(), intent)?;
        if runtime.library.drives().find_stored(&in_root).is_file() {
            return Ok(in_root);
        }
    }
    Ok(path)
}

/// The host path to open for a nominal path.
pub fn prepare(runtime: &mut Runtime, path: &Path, intent: Intent) -> Result<PathBuf> {
    let prepared = runtime.library.drives().prepare(path, intent);
    let host_path = prepared.map_err(|error| add_path(error.into(), path))?;
    runtime.console.files.switch_to_overlay_copies()?;
    Ok(host_path)
}

/// The host path to open for `name`.
pub fn locate(runtime: &mut Runtime, name: &[u8], intent: Intent) -> Result<PathBuf> {
    let path = resolve(runtime, name, intent)?;
    prepare(runtime, &path, intent)
}

/// Adds a hint to a not-found `error` if the file is in the program's directory, where the IDE
/// would have found it.
pub fn add_location_hint(runtime: &Runtime, name: &[u8], error: BasicError) -> BasicError {
    let is_missing = [BasicError::FILE_NOT_FOUND, BasicError::PATH_NOT_FOUND]
        .iter()
        .any(|missing| missing.number == error.number);
    let directory = runtime.library.program_directory();
    match error.detail.clone() {
        Some(path)
            if is_missing
                && paths::split_drive(name).0.is_none()
                && paths::resolve(to_host(runtime, name), directory, directory).is_file() =>
        {
            error.because(format_args!(
                "{path}; it is beside the program, so start that in its own folder"
            ))
        }
        _ => error,
    }
}

fn is_parent_missing(path: &Path) -> bool {
    path.parent().is_some_and(|directory| !Path::new(".").join(directory).is_dir())
}

/// The host path for BSAVE or BLOAD. A `name` with no extension gets the dialect's default.
pub fn locate_image(runtime: &mut Runtime, name: &[u8], intent: Intent) -> Result<PathBuf> {
    let lacks_extension = !name.contains(&b'.') && !name.trim_ascii().is_empty();
    let extension = if lacks_extension { runtime.dialect().files.image_extension } else { "" };
    locate(runtime, &[name.trim_ascii_end(), extension.as_bytes()].concat(), intent)
}

/// Adds `path` to the detail of `error`.
pub fn add_path(error: BasicError, path: &Path) -> BasicError {
    let name = path.display();
    match error.detail.clone() {
        Some(detail) => error.because(format_args!("{name}: {detail}")),
        None => error.because(name),
    }
}

/// The BASIC error for an I/O `error` on `path`. DOS distinguishes a missing directory from a
/// missing file.
pub fn convert_io_error(error: io::Error, path: &Path) -> BasicError {
    match error.kind() {
        io::ErrorKind::NotFound if is_parent_missing(path) => {
            add_path(BasicError::PATH_NOT_FOUND, path)
        }
        _ => add_path(error.into(), path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn device_names_ignore_case_and_an_optional_colon() {
        assert_eq!(parse_device(b"lpt2:"), Some(Device::Printer(2)));
        assert_eq!(parse_device(b"PRN "), Some(Device::Printer(1)));
        assert_eq!(parse_device(b"COM2:9600,N,8"), Some(Device::Serial(2)));
        assert_eq!(
            [parse_device(b"scrn"), parse_device(b"C:con"), parse_device(b"console")],
            [None; 3]
        );
    }
}
