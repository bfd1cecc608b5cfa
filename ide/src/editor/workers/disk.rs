//! The real file system: it answers the model's queries and performs its file effects.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use qbide_compiler_core::source;

use super::settings::KEYMAPS;
use super::{recent, recovery};
use crate::atomic;
use crate::driver::{MakFile, is_mak_file};
use crate::editor::config::{Depth, THEMES};
use crate::editor::model::{Editor, FileEffect, FileReader, Settings};
use crate::project::{self, Project, SettingsError};

pub struct Disk {
    pub working_directory: PathBuf,
    /// The user's settings file. Themes and keymaps are in directories beside it.
    pub user_file: Option<PathBuf>,
    /// It holds the recent files and the recovery copies.
    pub state_directory: Option<PathBuf>,
    /// Themes are reduced to it as they are loaded.
    pub color_depth: Depth,
}

impl Disk {
    pub fn from_environment() -> Self {
        Self {
            working_directory: std::env::current_dir().unwrap_or_default(),
            user_file: project::get_user_settings_path(),
            state_directory: project::get_state_directory(),
            color_depth: Depth::of_terminal(),
        }
    }

    pub fn get_config_directory(&self) -> Option<&Path> {
        self.user_file.as_deref()?.parent()
    }

    pub fn get_recovery_directory(&self) -> Option<PathBuf> {
        Some(self.state_directory.as_ref()?.join("recovery"))
    }

    pub fn perform(&self, effect: FileEffect, editor: &mut Editor) {
        match effect {
            FileEffect::Write { path, bytes, then } => then(editor, atomic::write(&path, &bytes)),
            FileEffect::WriteOptions { project_file, options, then } => {
                then(editor, self.write_options(project_file.as_deref(), options))
            }
            FileEffect::CreateDirectory(path, then) => {
                then(editor, project::create_private_directory(&path))
            }
            FileEffect::AddRecentFile(path) => {
                self.state_directory.iter().for_each(|directory| recent::add_file(directory, &path))
            }
            FileEffect::RemoveRecoveryCopy(path) => recovery::remove_copy(&path),
        }
    }
}

/// The paths of the entries of `directory`; none if it cannot be read.
pub fn list_directory(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl FileReader for Disk {
    fn get_working_directory(&self) -> &Path {
        &self.working_directory
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match fs::metadata(path)? {
            kind if kind.is_dir() => return Err(io::Error::other("it is a directory")),
            kind if !kind.is_file() => return Err(io::Error::other("it is not a regular file")),
            _ => {}
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(source::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_directory(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn is_same_file(&self, a: &Path, b: &Path) -> bool {
        project::is_same_file(a, b)
    }

    fn is_executable(&self, path: &Path) -> bool {
        qbide_host::launch::is_executable(path)
    }

    fn canonicalize(&self, path: PathBuf) -> PathBuf {
        path.canonicalize().unwrap_or(path)
    }

    fn list_directory(&self, directory: &Path) -> Vec<PathBuf> {
        list_directory(directory)
    }

    fn load_project(&self, directory: &Path) -> Result<Project, SettingsError> {
        Project::load_with(self.user_file.as_deref(), directory)
    }

    fn find_main_module(&self, path: &Path) -> Option<PathBuf> {
        if !is_mak_file(path) {
            return None;
        }
        let project = self.load_project(atomic::get_parent_directory(path)).unwrap_or_default();
        Some(MakFile::read(path, project.encoding).ok()?.get_main().to_owned())
    }

    fn load_settings(&self, directory: &Path, project: Result<Project, SettingsError>) -> Settings {
        self.read_settings(directory, project)
    }

    fn list_themes(&self) -> Vec<String> {
        THEMES.list_names(self.get_config_directory())
    }

    fn list_keymaps(&self) -> Vec<String> {
        KEYMAPS.list_names(self.get_config_directory())
    }

    fn list_recent_files(&self) -> Vec<PathBuf> {
        self.state_directory.as_deref().map(recent::list_files).unwrap_or_default()
    }
}
