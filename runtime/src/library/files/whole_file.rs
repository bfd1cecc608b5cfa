//! Files that are read or written whole, by BLOAD, BSAVE, the commands of DOS and QB64's functions.

use std::io::Read;
use std::path::Path;

use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;

use super::names;
use crate::library::Runtime;

/// Larger than any image of a memory segment.
const MAX_IMAGE_SIZE: u64 = 1 << 20;

/// BLOAD's file.
pub fn read_image(runtime: &mut Runtime, name: &[u8]) -> Result<Vec<u8>> {
    let path = names::resolve(runtime, name, Intent::Read)?;
    let drives = runtime.library.drives();
    let path = match drives.exists(&path) && !drives.is_directory(&path) {
        true => names::prepare(runtime, &path, Intent::Read)?,
        false => names::locate_image(runtime, name, Intent::Read)?,
    };
    read_start(runtime, name, &path, MAX_IMAGE_SIZE)
}

/// Up to `max_size` bytes of the file at the host `path`, which the program calls `name`.
fn read_start(runtime: &mut Runtime, name: &[u8], path: &Path, max_size: u64) -> Result<Vec<u8>> {
    runtime.console.files.flush()?;
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(max_size).read_to_end(&mut bytes))
        .map_err(|error| {
            names::add_location_hint(runtime, name, names::convert_io_error(error, path))
        })?;
    Ok(bytes)
}

/// The contents of the file `name`, which is an error if it has more than `max_size` bytes.
pub fn read_file(runtime: &mut Runtime, name: &[u8], max_size: u64) -> Result<Vec<u8>> {
    let path = names::locate(runtime, name, Intent::Read)?;
    // A device or a pipe has no length in its metadata.
    if !path.metadata().is_ok_and(|metadata| metadata.len() > max_size)
        && let bytes = read_start(runtime, name, &path, max_size + 1)?
        && bytes.len() as u64 <= max_size
    {
        return Ok(bytes);
    }
    let reason = format_args!("it has more than {max_size} bytes");
    Err(names::add_path(BasicError::OUT_OF_MEMORY.because(reason), &path))
}

pub fn write_named_file(runtime: &mut Runtime, name: &[u8], bytes: &[u8]) -> Result<()> {
    let path = names::locate(runtime, name, Intent::Replace)?;
    write_file(runtime, &path, bytes)
}

pub fn write_file(runtime: &mut Runtime, path: &Path, bytes: &[u8]) -> Result<()> {
    runtime.console.files.check_closed(path)?;
    std::fs::write(path, bytes).map_err(|error| names::convert_io_error(error, path))
}
