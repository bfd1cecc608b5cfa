//! Comparing paths, and showing them.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What is equal for all the paths that lead to one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    Stored {
        device: u64,
        inode: u64,
    },
    /// A file that is not saved yet is only itself.
    Unsaved(PathBuf),
}

impl Identity {
    pub fn of(path: &Path) -> Self {
        match fs::metadata(path) {
            Ok(file) => Self::Stored { device: file.dev(), inode: file.ino() },
            Err(_) => Self::Unsaved(std::path::absolute(path).unwrap_or_default()),
        }
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    Identity::of(a) == Identity::of(b)
}

/// Whether `path` exists and, with every symbolic link resolved, is below `directory`.
pub fn is_within(path: &Path, directory: &Path) -> bool {
    let directory = directory.canonicalize();
    path.canonicalize().is_ok_and(|path| directory.is_ok_and(|it| path.starts_with(it)))
}

/// `path` as messages show it: from the current folder, if it lies within that.
pub fn shorten_path(path: &Path) -> &Path {
    let within = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    within.or_else(|| path.strip_prefix(".").ok()).unwrap_or(path)
}
