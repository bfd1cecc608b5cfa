//! Everything that settings files determine. It is reloaded whenever one of them changes.

use std::path::{Path, PathBuf};

use crate::editor::config::Theme;
use crate::editor::model::{Editor, FileReader, Keymap};
use crate::project::{Project, SettingsError};

pub type EditorOptions = crate::project::Editor;

pub struct Settings {
    /// The directory whose `basic.toml` applies.
    pub directory: PathBuf,
    pub project: Project,
    pub theme: Theme,
    pub keymap: Keymap,
    /// Why `project` holds only the defaults. Nothing is built meanwhile: it could be built wrongly.
    pub load_error: Option<SettingsError>,
    /// The entries of the theme and the keymap that were skipped.
    pub errors: Vec<SettingsError>,
    /// The user's own settings file, which may not exist.
    pub user_file: Option<PathBuf>,
    /// The absolute paths of the files and directories that these settings depend on. Some do not
    /// exist yet.
    pub dependencies: Vec<PathBuf>,
}

impl Settings {
    pub fn load(files: &dyn FileReader, directory: &Path) -> Self {
        files.load_settings(directory, files.load_project(directory))
    }
}

impl Editor {
    /// Applies `options`, with the theme and the keymap that they name, without saving them.
    pub fn apply_options(&mut self, options: EditorOptions) {
        let project = Project { editor: options, ..self.settings.project.clone() };
        let load_error = self.settings.load_error.take();
        let mut settings = self.files.load_settings(&self.settings.directory, Ok(project));
        settings
            .dependencies
            .extend(load_error.iter().map(|it| self.files.make_absolute(&it.path)));
        self.settings = Settings { load_error, ..settings };
        self.document_mut().view_state.moved = true;
        self.show_diagnostics();
    }
}
