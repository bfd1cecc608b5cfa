//! The editor's open documents, and the programs that they are parts of.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gen_lsp_types::{self as lsp, Uri};
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::services::{Location, View};
use qbide_compiler_core::source::{Encoding, FileId, SourceFile};

use super::capabilities::ClientCapabilities;
use super::places::{self, Ruler};
use crate::atomic::get_parent_directory;
use crate::driver::{self, Checked, Job, MakFile};
use crate::project::{
    Identity, PROJECT_FILE, Project, Stamp, get_user_settings_path, is_same_file,
};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// Why it is checked by itself, without its project.
    pub trouble: Option<String>,
    path: PathBuf,
    source: SourceFile,
}

pub struct Workspace {
    /// From `--dialect`.
    dialect: Option<Dialect>,
    pub documents: Vec<Document>,
    /// After a refresh, one of them holds each document.
    pub programs: Vec<Checked>,
    pub client: ClientCapabilities,
    /// Of the source and settings files that `programs` depend on.
    stamps: HashMap<PathBuf, Stamp>,
}

/// A file of a checked program.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub checked: &'a Checked,
    pub file: FileId,
}

impl<'a> Part<'a> {
    pub fn view(self) -> View<'a> {
        View::new(&self.checked.analysis, self.file)
    }

    pub fn source(self) -> &'a SourceFile {
        &self.checked.analysis.sources[self.file]
    }

    pub fn dialect(self) -> Dialect {
        self.checked.analysis.dialect
    }
}

impl Workspace {
    pub fn new(dialect: Option<Dialect>) -> Self {
        let (documents, programs, client, stamps) = Default::default();
        Self { dialect, documents, programs, client, stamps }
    }

    pub fn set(&mut self, uri: Uri, version: i32, text: &str) {
        self.close(&uri);
        let path = places::path(&uri);
        self.programs.retain(|program| !program.paths().any(|read| is_same_file(read, &path)));
        // Loading would drop a byte order mark, which the editor's columns count.
        let text = text.strip_prefix('\u{FEFF}').map_or(text.into(), |rest| format!(" {rest}"));
        let source = SourceFile::from_bytes("", text.as_bytes(), Some(Encoding::Utf8));
        self.documents.push(Document { uri, version, trouble: None, path, source });
    }

    pub fn close(&mut self, uri: &Uri) {
        let Some(index) = self.documents.iter().position(|open| open.uri == *uri) else { return };
        let path = self.documents.remove(index).path;
        self.programs.retain(|program| file_in(program, &path).is_none());
    }

    /// For when a file on the disk may have changed.
    pub fn forget_programs(&mut self) {
        self.programs.clear();
        self.stamps.clear();
    }

    /// Checks what has changed. Include files come last, as a program may turn out to hold them.
    pub fn refresh(&mut self) {
        // Not every client watches files, and none watches those outside its workspace.
        if self.stamps.iter().any(|(path, stamp)| Stamp::read(path) != *stamp) {
            self.forget_programs();
        }
        self.documents.sort_by_key(|document| is_include(&document.path));
        for index in 0..self.documents.len() {
            let path = &self.documents[index].path;
            if self.part_at(path).is_some() {
                continue;
            }
            let (checked, trouble) = match self.check_in_project(path) {
                Ok(checked) => (Ok(checked), None),
                Err(why) => (self.check(path, Project::default()), Some(format!("{why:#}"))),
            };
            self.documents[index].trouble = trouble;
            if let Ok(checked) = checked {
                self.record_stamps(&checked);
                // A file that was opened first may prove to be included by this one.
                let is_held = |main: &Path| file_in(&checked, main).is_some();
                self.programs.retain(|other| !other.path(FileId::MAIN).is_some_and(is_held));
                self.programs.push(checked);
            }
        }
    }

    fn record_stamps(&mut self, checked: &Checked) {
        let main = checked.path(FileId::MAIN).unwrap_or(Path::new(""));
        let settings = main.ancestors().skip(1).map(|directory| directory.join(PROJECT_FILE));
        for path in
            checked.paths().map(Path::to_owned).chain(settings).chain(get_user_settings_path())
        {
            self.stamps.entry(path).or_insert_with_key(|path| Stamp::read(path));
        }
    }

    /// Checks the closed programs that may share a file with `program`: its project's main file,
    /// the main modules of `.MAK` files, and the sources beside any of its files that have an `$INCLUDE`.
    pub fn check_neighbours(&self, program: &Checked) -> Vec<Checked> {
        let directories: BTreeSet<_> = program.paths().map(get_parent_directory).collect();
        let entries = directories.iter().flat_map(fs::read_dir).flatten().flatten();
        let has_include = |path: &PathBuf| {
            let is_include_word = |word: &[u8]| word.eq_ignore_ascii_case(b"$INCLUDE");
            driver::read(path).is_ok_and(|bytes| bytes.windows(8).any(is_include_word))
        };
        let sources = entries
            .map(|entry| entry.path())
            .filter(|path| driver::is_named_as_source(path) && !is_include(path) && path.is_file())
            .filter(has_include);
        let mains = directories.iter().filter_map(|it| Project::load(it).ok()?.main);
        let maks = directories.iter().flat_map(|directory| MakFile::read_all(directory, None));
        let mut neighbours: Vec<Checked> = Vec::new();
        for path in mains.chain(maks.map(|mak| mak.get_main().to_owned())).chain(sources) {
            let mut known = self.programs.iter().chain(&neighbours);
            if !known.any(|checked| file_in(checked, &path).is_some()) {
                neighbours.extend(self.check_in_project(&path));
            }
        }
        neighbours
    }

    /// False for a location after non-ASCII text in a closed file that is not UTF-8: the client may
    /// decode that text to another length.
    pub fn has_reliable_column(&self, checked: &Checked, location: Location) -> bool {
        let Some(path) = checked.path(location.file) else { return true };
        let line = places::line(&checked.analysis.sources[location.file], location.start.line);
        line.as_bytes()[..location.start.column.min(line.len())].is_ascii()
            || self.documents.iter().any(|document| is_same_file(&document.path, path))
            || driver::read(path).is_ok_and(|bytes| str::from_utf8(&bytes).is_ok())
    }

    fn check_in_project(&self, path: &Path) -> Result<Checked> {
        let project = Project::of_file(path)?;
        let main = project.main.as_deref().filter(|_| is_include(path));
        let maks = MakFile::read_all(get_parent_directory(path), project.encoding);
        let is_main = maks.iter().any(|mak| is_same_file(mak.get_main(), path));
        let mak = maks.iter().find(|mak| !is_main && mak.has_module(path));
        let main = main.or(mak.filter(|_| project.modules.is_empty()).map(MakFile::get_main));
        let checked = self.check(main.unwrap_or(project.main_for(path)), project.clone())?;
        if file_in(&checked, path).is_some() { Ok(checked) } else { self.check(path, project) }
    }

    fn check(&self, main: &Path, project: Project) -> Result<Checked> {
        let buffers =
            self.documents.iter().map(|it| (it.path.clone(), it.source.clone())).collect();
        let job =
            Job { main: main.into(), project, dialect: self.dialect, buffers, fixed_modules: None };
        job.analyze(true)
    }

    fn part_at(&self, path: &Path) -> Option<Part<'_>> {
        self.programs
            .iter()
            .find_map(|checked| Some(Part { checked, file: file_in(checked, path)? }))
    }

    pub fn part(&self, document: &lsp::TextDocumentIdentifier) -> Result<Part<'_>> {
        self.part_at(&places::path(&document.uri)).context("that document is not open")
    }

    pub fn locator<'a>(&'a self, checked: &'a Checked) -> Locator<'a> {
        Locator { documents: &self.documents, checked, files: HashMap::new() }
    }
}

/// Gives places in one program their names in the protocol.
pub struct Locator<'a> {
    documents: &'a [Document],
    checked: &'a Checked,
    files: HashMap<FileId, (Uri, Ruler)>,
}

impl Locator<'_> {
    /// A built-in include file has none, and no editor shows the listing of a binary one.
    pub fn locate(&mut self, at: Location) -> Option<lsp::Location> {
        let source = &self.checked.analysis.sources[at.file];
        let path = self.checked.path(at.file).filter(|_| source.binary.is_none())?;
        let (uri, ruler) = self.files.entry(at.file).or_insert_with(|| {
            let open = self.documents.iter().find(|document| is_same_file(&document.path, path));
            (open.map_or_else(|| places::uri(path), |it| it.uri.clone()), Ruler::default())
        });
        Some(lsp::Location::new(uri.clone(), ruler.range(source, at)))
    }
}

fn file_in(program: &Checked, path: &Path) -> Option<FileId> {
    let wanted = Identity::of(path);
    let mut files = program.analysis.sources.iter().map(|(file, _)| file);
    files.find(|&file| program.path(file).is_some_and(|read| Identity::of(read) == wanted))
}

fn is_include(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["bi", "bm"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
