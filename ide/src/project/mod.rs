//! `basic.toml`, laid over the user's own settings. Loading reads two files and runs nothing.

mod directories;
mod keys;
mod paths;
mod read;
mod watcher;
mod write;

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use qbide_abi::settings::Settings;
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source::Encoding;
use rustix::fs::Mode;
use rustix::process::geteuid;

pub use self::directories::{create_private_directory, get_config_directory, get_state_directory};
pub use self::paths::{Identity, is_same_file, is_within, shorten_path};
use self::read::Layer;
pub use self::read::{SettingsError, nearest, position};
pub use self::watcher::{Stamp, Watcher};
pub use self::write::{has_setting, write_setting};
use crate::atomic::get_parent_directory;

pub const PROJECT_FILE: &str = "basic.toml";
const USER_FILE: &str = "settings.toml";

/// The settings in force. Paths are usable as they are, from the current folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    /// The `basic.toml` that was found.
    pub file: Option<PathBuf>,
    pub name: Option<String>,
    pub main: Option<PathBuf>,
    pub dialect: Option<Dialect>,
    pub modules: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub encoding: Option<Encoding>,
    pub output: Option<PathBuf>,
    pub args: Vec<OsString>,
    /// The speed, the display and the serial ports.
    pub settings: Settings,
    pub editor: Editor,
}

/// The `[editor]` section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Editor {
    pub theme: String,
    pub keymap: String,
    pub tab_width: u8,
    pub line_numbers: bool,
    pub scroll_bars: bool,
    pub auto_indent: bool,
    pub tidy: bool,
    pub syntax_check: bool,
    pub auto_complete: bool,
    pub procedure_view: bool,
    pub auto_number: bool,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            theme: "quickbasic".into(),
            keymap: "default".into(),
            tab_width: 4,
            line_numbers: false,
            scroll_bars: true,
            auto_indent: true,
            tidy: true,
            syntax_check: true,
            auto_complete: true,
            procedure_view: false,
            auto_number: true,
        }
    }
}

impl Project {
    /// The settings for the files in `folder`: those of the nearest `basic.toml` there or above,
    /// over the user's.
    pub fn load(folder: &Path) -> Result<Self, SettingsError> {
        Self::load_with(get_user_settings_path().as_deref(), folder)
    }

    /// As [`Self::load`], with `user_file` in place of the one that the environment selects.
    pub fn load_with(user_file: Option<&Path>, directory: &Path) -> Result<Self, SettingsError> {
        Self::from_files(user_file, find_project_file(directory))
    }

    /// The settings for one source file, which need not exist yet.
    pub fn of_file(file: &Path) -> Result<Self, SettingsError> {
        Self::load(get_parent_directory(file))
    }

    fn from_files(user: Option<&Path>, file: Option<PathBuf>) -> Result<Self, SettingsError> {
        let mut project = Self::default();
        if let Some(user) = user.filter(|user| user.exists()) {
            read::apply(&mut project, user, Layer::User)?;
        }
        if let Some(file) = &file {
            read::apply(&mut project, file, Layer::Project)?;
        }
        Ok(Self { file, ..project })
    }

    /// The files whose changes change these settings. The user's may not exist yet.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        get_user_settings_path().into_iter().chain(self.file.clone()).collect()
    }

    /// Whether `modules` and `args` are meant for `file`. Other programs may share the folder.
    pub fn is_main(&self, file: &Path) -> bool {
        match &self.main {
            Some(main) => is_same_file(main, file),
            None => !self.is_module(file),
        }
    }

    /// The main file of the program that `file` is part of.
    pub fn main_for<'a>(&'a self, file: &'a Path) -> &'a Path {
        self.main.as_deref().filter(|_| self.is_module(file)).unwrap_or(file)
    }

    fn is_module(&self, file: &Path) -> bool {
        self.modules.iter().any(|module| is_same_file(module, file))
    }
}

/// The user's own settings, which have the form of a `basic.toml`.
pub fn get_user_settings_path() -> Option<PathBuf> {
    Some(get_config_directory()?.join(USER_FILE))
}

fn find_project_file(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let mut files = folder.ancestors().map(|at| at.join(PROJECT_FILE));
    Some(
        shorten_path(&files.find(|file| file.exists() && !is_foreign_in_public_directory(file))?)
            .to_owned(),
    )
}

/// Whether another user left `file` in a directory such as /tmp. Such a file must not add modules
/// to this user's programs.
pub fn is_foreign_in_public_directory(file: &Path) -> bool {
    let (Ok(file), Ok(folder)) = (file.symlink_metadata(), get_parent_directory(file).metadata())
    else {
        return false;
    };
    let is_public = Mode::from_raw_mode(folder.mode()).contains(Mode::SVTX | Mode::WOTH);
    is_public && ![geteuid().as_raw(), folder.uid()].contains(&file.uid())
}

#[cfg(test)]
mod tests;
