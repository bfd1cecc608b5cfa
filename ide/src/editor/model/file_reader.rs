//! The model's read-only view of the file system.

use std::io;
use std::path::{Path, PathBuf};

use crate::editor::model::Settings;
use crate::project::{Project, SettingsError};

pub trait FileReader {
    fn get_working_directory(&self) -> &Path;

    /// Reads a source file. Fails for anything but a regular file, since a pipe could block.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    fn exists(&self, path: &Path) -> bool;
    fn is_file(&self, path: &Path) -> bool;
    fn is_directory(&self, path: &Path) -> bool;
    fn is_same_file(&self, a: &Path, b: &Path) -> bool;
    /// Whether `path` is an executable, which Make EXE may replace.
    fn is_executable(&self, path: &Path) -> bool;
    /// Resolves symbolic links and `..`, or returns `path` if that fails.
    fn canonicalize(&self, path: PathBuf) -> PathBuf;
    /// The paths of the entries of `directory`; none if it cannot be read.
    fn list_directory(&self, directory: &Path) -> Vec<PathBuf>;

    /// The project that applies to the files in `directory`.
    fn load_project(&self, directory: &Path) -> Result<Project, SettingsError>;
    /// The main module that `path` lists, if it is a QuickBASIC `.MAK` file.
    fn find_main_module(&self, path: &Path) -> Option<PathBuf>;
    /// Loads the theme and the keymap that `project` names, or the defaults if it is an error.
    fn load_settings(&self, directory: &Path, project: Result<Project, SettingsError>) -> Settings;
    fn list_themes(&self) -> Vec<String>;
    fn list_keymaps(&self) -> Vec<String>;
    /// Those that still exist, the latest first.
    fn list_recent_files(&self) -> Vec<PathBuf>;

    fn make_absolute(&self, path: &Path) -> PathBuf {
        self.get_working_directory().join(path).components().collect()
    }

    /// `path` as messages show it: relative to the working directory, if it is inside that.
    fn shorten<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.get_working_directory()).unwrap_or(path)
    }
}
