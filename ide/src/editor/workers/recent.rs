//! The list of recently used files, shared by every running IDE: NUL-separated paths, latest first.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use crate::project::create_private_directory;

const FILE_NAME: &str = "recent";
const MAX_FILES: usize = 20;

/// Those that still exist.
pub fn list_files(state_directory: &Path) -> Vec<PathBuf> {
    let bytes = fs::read(state_directory.join(FILE_NAME)).unwrap_or_default();
    let paths = bytes.split(|&byte| byte == 0).map(|path| PathBuf::from(OsStr::from_bytes(path)));
    paths.filter(|path| path.is_file()).collect()
}

/// The list is a convenience, so it is not synced to the disk and a failure is ignored.
pub fn add_file(state_directory: &Path, path: &Path) {
    let old_paths = list_files(state_directory);
    let others = old_paths.iter().map(PathBuf::as_path).filter(|other| *other != path);
    let paths = [path].into_iter().chain(others).take(MAX_FILES);
    let paths: Vec<_> = paths.map(|path| path.as_os_str().as_bytes()).collect();
    let _ = write_list(state_directory, &paths.join(&0));
}

fn write_list(state_directory: &Path, bytes: &[u8]) -> io::Result<()> {
    create_private_directory(state_directory)?;
    let path = state_directory.join(FILE_NAME);
    File::options().create(true).truncate(true).write(true).mode(0o600).open(path)?.write_all(bytes)
}
