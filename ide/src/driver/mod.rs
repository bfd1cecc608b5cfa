//! From files to a running or a built program: the one road for the command line and the IDE.

mod chain;
mod checked;
mod files;
mod launcher;
mod mak;
mod make;
mod output;

use std::path::{Path, PathBuf};

use anyhow::Result;
use qbide_abi::manifest::ChainEntryPoint;
use qbide_compiler_core::Request;
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::session::Session;
use qbide_compiler_core::source::SourceFile;
use qbide_compiler_core::syntax::Lines;

pub use self::checked::{Checked, first_error};
use self::files::{Files, Modules};
pub use self::files::{is_named_as_source, read};
pub use self::launcher::Launcher;
pub use self::mak::{MakFile, is_mak_file};
use crate::atomic::get_parent_directory;
use crate::project::{Project, SettingsError, is_same_file};

/// One program, and all that decides how it is compiled.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// It need not exist, if one of the `buffers` stands for it.
    pub main: PathBuf,
    pub project: Project,
    /// From `--dialect`.
    pub dialect: Option<Dialect>,
    /// An editor's text, which is used instead of the file at its path. A `.MAK` file among them
    /// that lists `main` first applies, whatever its name.
    pub buffers: Vec<(PathBuf, SourceFile)>,
    /// The other modules, in place of those that `basic.toml` or a `.MAK` file lists.
    pub fixed_modules: Option<Vec<PathBuf>>,
}

/// What an interpreter's CHAIN asks of the program that it reaches.
#[derive(Debug, Default)]
pub struct ChainEntry {
    /// Absent after RUN, and after QuickBASIC's CHAIN.
    pub entrance: Option<ChainEntryPoint>,
    /// Each file that has been merged into it, and the lines that were deleted first.
    pub merges: Vec<(PathBuf, Option<Lines>)>,
}

impl Job {
    /// The file as it is on disk, under the settings of its folder.
    pub fn new(main: &Path, dialect: Option<Dialect>) -> Result<Self, SettingsError> {
        let project = Project::of_file(main)?;
        Ok(Self { main: main.to_owned(), project, dialect, ..Self::default() })
    }

    /// The program whose modules the `.MAK` file at `path` lists.
    pub fn from_mak_file(path: &Path, dialect: Option<Dialect>) -> Result<Self> {
        let project = Project::of_file(path)?;
        let main = MakFile::read(path, project.encoding)?.get_main().to_owned();
        let buffers =
            vec![(path.into(), SourceFile::from_bytes("", &read(path)?, project.encoding))];
        Ok(Self { main, project, dialect, buffers, fixed_modules: None })
    }

    /// The directory of `basic.toml`, else that of the main file.
    pub fn get_root(&self) -> &Path {
        get_parent_directory(self.project.file.as_deref().unwrap_or(&self.main))
    }

    /// Fails only if the main file or a module cannot be read. `symbols` are for the editor.
    pub fn analyze(&self, symbols: bool) -> Result<Checked> {
        self.analyze_as(symbols, &ChainEntry::default())
    }

    /// The program as a CHAIN reaches it.
    pub fn analyze_chained(&self, arrival: &ChainEntry) -> Result<Checked> {
        self.analyze_as(false, arrival)
    }

    fn analyze_as(&self, symbols: bool, arrival: &ChainEntry) -> Result<Checked> {
        let files = Files::new(self);
        let request = Request { symbols, ..self.request(&files, arrival)? };
        let module_count = 1 + request.modules.len();
        let analysis = qbide_compiler_core::analyze(request, &files);
        Ok(Checked {
            analysis,
            module_count,
            paths: files.into_paths(),
            root: self.get_root().to_owned(),
        })
    }

    /// Lets `work` check more code against the program. If that cannot run, fails with its first
    /// error.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> Result<T> {
        let files = Files::new(self);
        let request = self.request(&files, &ChainEntry::default())?;
        request.with_session(&files, work).map_err(|analysis| first_error(&analysis))
    }

    fn request(&self, files: &Files, arrival: &ChainEntry) -> Result<Request> {
        let main = files.load(&self.main)?;
        let overlays =
            arrival.merges.iter().map(|(path, deleted)| Ok((files.load(path)?, *deleted)));
        let modules = self.find_modules(files);
        Ok(Request {
            modules: modules.paths.iter().map(|path| files.load(path)).collect::<Result<_>>()?,
            missing_modules: modules.missing,
            overlays: overlays.collect::<Result<_>>()?,
            entrance: arrival.entrance,
            dialect: self.dialect,
            project_dialect: self.project.dialect,
            encoding: self.project.encoding,
            ..Request::new(main)
        })
    }

    /// The program's modules other than the main one.
    pub fn list_modules(&self) -> Vec<PathBuf> {
        self.find_modules(&Files::new(self)).paths
    }

    /// The modules that `basic.toml` gives this program, else those of its `.MAK` file.
    fn find_modules(&self, files: &Files) -> Modules {
        let is_listed = !self.project.modules.is_empty() && self.project.is_main(&self.main);
        let listed = self.fixed_modules.as_ref().or(is_listed.then_some(&self.project.modules));
        if let Some(listed) = listed {
            let paths = listed.iter().filter(|path| !is_same_file(path, &self.main)).cloned();
            return Modules { paths: paths.collect(), missing: Vec::new() };
        }
        if self.dialect.is_some_and(|dialect| dialect.config().is_interpreted()) {
            return Modules::default();
        }
        let open_paths = self.buffers.iter().map(|(path, _)| path.as_path());
        let mak = MakFile::find(&self.main, open_paths, files);
        mak.map(|mak| mak.locate_modules(files)).unwrap_or_default()
    }
}
