//! QuickBASIC's `.MAK` files, which list a program's modules: one path a line, the main one first.
//!
//! Makefiles have the same extension, so a file applies only if every line is a path and the first
//! names the program's main file. That file is always beside the `.MAK` file, so that a downloaded
//! one cannot move a build's default output to another directory.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use qbide_compiler_core::source::{Encoding, SourceFile};
use qbide_host::paths::split_drive;

use super::files::{Files, Modules, locate, read};
use crate::atomic::get_parent_directory;
use crate::project::{Identity, is_foreign_in_public_directory, is_same_file, shorten_path};

/// Bounds the search for a missing module, which lists directories.
const MAX_MODULES: usize = 1000;
const MAX_PATH_LENGTH: usize = 260;
/// Bounds what a large directory adds to the start of every program in it.
const MAX_SCANNED_ENTRIES: usize = 256;
/// Files of a project that are not modules.
const IGNORED_EXTENSIONS: [&str; 6] = ["bi", "doc", "lib", "obj", "qlb", "txt"];

pub fn is_mak_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mak"))
}

#[derive(Debug)]
pub struct MakFile {
    path: PathBuf,
    /// The main module, which may not exist.
    main: PathBuf,
    /// The DOS paths of the other modules.
    entries: Vec<String>,
}

impl MakFile {
    /// Reads the file at `path`. Fails unless it is a module list whose main module exists.
    pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let name = shorten_path(path).display();
        ensure!(path.is_file() || !path.exists(), "{name} is not a regular file");
        let source = SourceFile::from_bytes("", &read(path)?, encoding);
        let mak = Self::parse(path, source.text()).with_context(|| {
            format!("{name} is not a QuickBASIC module list, which has one file name a line")
        })?;
        let main = shorten_path(&mak.main).display();
        ensure!(mak.main.is_file(), "{name} lists the main module {main}, which does not exist");
        Ok(mak)
    }

    /// The valid module lists in `directory`, in order of their names.
    pub fn read_all(directory: &Path, encoding: Option<Encoding>) -> Vec<Self> {
        let mut paths: Vec<_> = list_mak_files(directory, usize::MAX).collect();
        paths.sort();
        paths.iter().flat_map(|path| Self::read(path, encoding)).collect()
    }

    fn parse(path: &Path, text: &str) -> Option<Self> {
        // A file that was padded to a whole sector may have stale text after its end.
        let text = text.split(['\0', '\x1A']).next()?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let entries = lines.take(MAX_MODULES + 1).map(parse_entry);
        let mut entries = entries.collect::<Option<Vec<_>>>()?;
        if !(1..=MAX_MODULES).contains(&entries.len()) {
            return None;
        }
        let first = entries.remove(0);
        let main = locate(first.rsplit(['\\', '/', ':']).next()?, get_parent_directory(path));
        entries.retain(|entry| {
            let extension = Path::new(entry).extension().unwrap_or_default();
            !IGNORED_EXTENSIONS.iter().any(|ignored| extension.eq_ignore_ascii_case(ignored))
        });
        Some(Self { path: path.to_owned(), main: shorten_path(&main).to_owned(), entries })
    }

    /// The module list of the program whose main file is `main`: one of `open_paths`, else the
    /// `.MAK` file of the same name.
    pub(super) fn find<'a>(
        main: &Path,
        open_paths: impl Iterator<Item = &'a Path>,
        files: &Files,
    ) -> Option<Self> {
        let open = open_paths.filter(|path| is_mak_file(path)).map(Path::to_owned);
        let usual = ["MAK", "mak"].map(|extension| main.with_extension(extension));
        usual.iter().for_each(|path| files.add_dependency(path));
        let stem = main.file_stem()?;
        let in_other_case = list_mak_files(get_parent_directory(main), MAX_SCANNED_ENTRIES)
            .filter(|path| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem)));
        let stored = usual.into_iter().chain(in_other_case);
        let stored = stored.filter(|path| path.is_file() && !is_foreign_in_public_directory(path));
        open.chain(stored).find_map(|path| {
            let mak = Self::parse(&path, files.load(&path).ok()?.text())?;
            is_same_file(&mak.main, main).then_some(mak)
        })
    }

    pub fn get_main(&self) -> &Path {
        &self.main
    }

    /// Whether `file` is one of the modules other than the main one.
    pub fn has_module(&self, file: &Path) -> bool {
        let mut candidates = self.entries.iter().flat_map(|entry| self.list_candidates(entry));
        candidates.any(|path| is_same_file(&path, file))
    }

    /// Finds the modules other than the main one, each once.
    pub(super) fn locate_modules(&self, files: &Files) -> Modules {
        let mut modules = Modules::default();
        let mut seen = HashSet::from([Identity::of(&self.main)]);
        for entry in &self.entries {
            match self.list_candidates(entry).find(|path| files.exists(path)) {
                Some(path) if seen.insert(Identity::of(&path)) => modules.paths.push(path),
                Some(_) => {}
                None => {
                    self.list_candidates(entry).for_each(|path| files.add_dependency(&path));
                    let list_name = shorten_path(&self.path).display().to_string();
                    modules.missing.push((entry.clone(), list_name));
                }
            }
        }
        modules
    }

    /// Where the module `entry` may be: at that path, then at each shorter suffix of it, since the
    /// directories of the author's disk are gone.
    fn list_candidates(&self, entry: &str) -> impl Iterator<Item = PathBuf> {
        let suffixes = entry.match_indices(['\\', '/']).map(|(index, _)| &entry[index + 1..]);
        let directory = get_parent_directory(&self.path);
        [entry].into_iter().chain(suffixes).map(|name| locate(name, directory))
    }
}

/// The path on `line`, with `.BAS` added if it has no extension. `None` for a makefile's syntax.
fn parse_entry(line: &str) -> Option<String> {
    let (_, path) = split_drive(line.as_bytes());
    let is_makefile_syntax = |byte: &u8| b":=(*?<>|\"".contains(byte) || byte.is_ascii_control();
    let name = line.rsplit(['\\', '/']).next()?;
    let is_path = !name.is_empty()
        && line.len() <= MAX_PATH_LENGTH
        && !line.starts_with("# ")
        && !path.starts_with(b" ")
        && !path.iter().any(is_makefile_syntax);
    is_path.then(|| if name.contains('.') { line.to_owned() } else { format!("{line}.BAS") })
}

/// The `.MAK` files among the first `max_entries` entries of `directory`.
fn list_mak_files(directory: &Path, max_entries: usize) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().take(max_entries).flatten();
    entries.map(|entry| entry.path()).filter(|path| is_mak_file(path))
}
