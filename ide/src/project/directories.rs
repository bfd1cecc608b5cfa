//! The user's XDG base directories.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use xdg::BaseDirectories;

const APPLICATION: &str = "qbide";

/// Holds the user's settings, themes and keymaps.
pub fn get_config_directory() -> Option<PathBuf> {
    Some(BaseDirectories::new().config_home?.join(APPLICATION))
}

/// Holds the list of recent files and the recovery copies.
pub fn get_state_directory() -> Option<PathBuf> {
    Some(BaseDirectories::new().state_home?.join(APPLICATION))
}

/// Creates `directory` and its missing parents with mode 0700, as the XDG specification requires.
/// The `xdg` crate's own functions would use 0755.
pub fn create_private_directory(directory: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(directory)
}
