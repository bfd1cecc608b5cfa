//! Selects the program's main file, and builds the compiler's job from the open documents.

use std::path::{Path, PathBuf};
use std::time::Duration;

use qbide_abi::dialect::Dialect;
use qbide_compiler_core::services::View;
use qbide_compiler_core::source::{FileId, SourceFile};

use crate::atomic::get_parent_directory;
use crate::driver::Job;
use crate::editor::model::{Document, Editor};
use crate::project::SettingsError;

impl Editor {
    pub fn view(&self) -> Option<View<'_>> {
        self.program.view(&self.document().path)
    }

    /// The dialect of a document, as far as it is known yet.
    pub fn get_dialect(&self, document: &Document) -> Dialect {
        let checked = self.program.view(&document.path).and(self.program.checked.as_ref());
        let named = self.program.dialect.or(self.settings.project.dialect);
        checked.map(|checked| checked.analysis.dialect).or(named).unwrap_or_default()
    }

    /// An included file or a module keeps its program; any other BASIC file is a program itself.
    pub fn select_main_file(&mut self) {
        let (document, program, project) = (self.document(), &self.program, &self.settings.project);
        let is_read = program.path(FileId::MAIN) == Some(&program.main)
            && program.view(&document.path).is_some();
        let is_part = is_read || !document.is_basic();
        let has_main =
            self.workspace.find(&program.main).is_some() || self.files.is_file(&program.main);
        let main = match &program.pinned {
            Some(pinned) => pinned,
            None if is_part && has_main => &program.main,
            None if !document.is_basic() || document.has_extension(&["bi", "bm"]) => {
                project.main.as_deref().unwrap_or(&document.path)
            }
            None => project.main_for(&document.path),
        };
        let main = self.normalize_path(main);
        if main != self.program.main {
            self.program.main = main;
            self.invalidate();
            self.analyse_after(Duration::ZERO);
        }
    }

    /// A file's absolute path, spelt as its document spells it if it is open.
    pub fn normalize_path(&self, path: &Path) -> PathBuf {
        match self.workspace.find(path) {
            Some(index) => self.workspace.documents[index].path.clone(),
            None => self.files.make_absolute(path),
        }
    }

    pub fn main_is_basic(&self) -> bool {
        let mut documents = self.workspace.documents.iter();
        documents.all(|document| document.path != self.program.main || document.is_basic())
    }

    /// The program with the text of the open documents.
    pub fn create_job(&self) -> Result<Job, SettingsError> {
        let main = self.program.main.clone();
        let project = match &self.settings.load_error {
            _ if get_parent_directory(&main) != self.settings.directory => {
                self.files.load_project(get_parent_directory(&main))?
            }
            Some(error) => return Err(error.clone()),
            None => self.settings.project.clone(),
        };
        let buffer = |document: &Document| {
            let mut file =
                SourceFile::from_text("", document.buffer().text(), document.format.encoding);
            file.binary = document.format.binary;
            (document.path.clone(), file)
        };
        let buffers = self.workspace.documents.iter().map(buffer).collect();
        Ok(Job { main, project, dialect: self.program.dialect, buffers, fixed_modules: None })
    }

    /// Whether the program reads this file from the disk.
    pub fn reads_from_disk(&self, path: &Path) -> bool {
        let mut read = self.program.checked.iter().flat_map(|checked| checked.paths());
        self.workspace.find(path).is_none() && read.any(|own| self.files.is_same_file(own, path))
    }
}
