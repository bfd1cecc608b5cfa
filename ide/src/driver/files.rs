//! Reading a program's files, from the editor's buffers or from the disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use qbide_compiler_core::source::{Includes, MAX_BYTES, SourceFile};
use qbide_host::paths;

use super::Job;
use crate::atomic::get_parent_directory;
use crate::project::{Identity, shorten_path};

/// The bytes of a source file. Of one that is too large, only enough to show that it is.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || -> io::Result<_> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let plain = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => io::Error::other("there is no such file"),
        ErrorKind::IsADirectory => io::Error::other("it is a folder"),
        kind @ ErrorKind::PermissionDenied => kind.into(),
        _ => error,
    };
    read().map_err(plain).with_context(|| format!("cannot read {}", shorten_path(path).display()))
}

pub fn is_named_as_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["bas", "bi", "bm"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Where a DOS path leads from a folder.
pub(super) fn locate(name: &str, folder: &Path) -> PathBuf {
    paths::resolve(name, folder, folder)
}

/// A program's modules other than the main one.
#[derive(Default)]
pub(super) struct Modules {
    pub paths: Vec<PathBuf>,
    /// See [`qbide_compiler_core::Request::missing_modules`].
    pub missing: Vec<(String, String)>,
}

pub(super) struct Files<'a> {
    job: &'a Job,
    buffers: HashMap<Identity, &'a SourceFile>,
    /// The name that messages give each file that was asked for.
    names: RefCell<HashMap<Identity, String>>,
    /// By those names.
    paths: RefCell<BTreeMap<String, PathBuf>>,
}

impl<'a> Files<'a> {
    pub fn new(job: &'a Job) -> Self {
        paths::invalidate_listing();
        let buffers = job.buffers.iter().map(|(path, file)| (Identity::of(path), file)).collect();
        Self { job, buffers, names: RefCell::default(), paths: RefCell::default() }
    }

    pub fn into_paths(self) -> BTreeMap<String, PathBuf> {
        self.paths.into_inner()
    }

    pub fn load(&self, path: &Path) -> Result<SourceFile> {
        let name = self.name(path);
        let Some(buffer) = self.buffer(path) else {
            return Ok(SourceFile::from_bytes(name, &read(path)?, self.job.project.encoding));
        };
        let mut file = buffer.clone();
        file.name = name;
        Ok(file)
    }

    pub fn exists(&self, path: &Path) -> bool {
        path.is_file() || self.buffer(path).is_some()
    }

    /// Records that creating or changing the file at `path` would change the program.
    pub fn add_dependency(&self, path: &Path) {
        self.name(path);
    }

    fn buffer(&self, path: &Path) -> Option<&SourceFile> {
        self.buffers.get(&Identity::of(path)).copied()
    }

    /// A file has one name, by whichever path it is reached.
    fn name(&self, path: &Path) -> String {
        let first_name = || {
            let name = shorten_path(path).to_string_lossy().into_owned();
            self.paths.borrow_mut().insert(name.clone(), path.to_owned());
            name
        };
        self.names.borrow_mut().entry(Identity::of(path)).or_insert_with(first_name).clone()
    }

    /// Beside the including file, beside the main file, then in the `include` folders.
    fn folders(&self, from: &SourceFile) -> Vec<PathBuf> {
        let paths = self.paths.borrow();
        let including = paths.get(&from.name).into_iter();
        let beside =
            including.chain([&self.job.main]).map(|path| get_parent_directory(path).to_owned());
        let mut folders: Vec<_> = beside.chain(self.job.project.include.clone()).collect();
        folders.dedup();
        folders
    }

    /// The file that `from` calls `name`, or why there is none.
    fn find_named_file(&self, name: &str, from: &SourceFile) -> Result<PathBuf, String> {
        let folders = self.folders(from);
        // Old programs name the folders of their author's disk, so the bare name is tried too.
        let bare = name.rsplit(['\\', '/', ':']).next().unwrap_or(name);
        // QB64 also takes a name that starts with a separator as relative.
        let names = [name, &format!("{name}.BAS"), bare, name.trim_start_matches(['\\', '/'])];
        let mut paths = names.iter().flat_map(|name| folders.iter().map(|at| locate(name, at)));
        if let Some(path) = paths.find(|path| self.exists(path)) {
            return Ok(path);
        }
        for folder in &folders {
            self.add_dependency(&locate(name, folder));
        }
        let shown = |folder: &PathBuf| match shorten_path(folder).to_string_lossy() {
            here if here.is_empty() => "the current folder".into(),
            other => other.into_owned(),
        };
        Err(format!("it is not in {}", folders.iter().map(shown).collect::<Vec<_>>().join(" or ")))
    }
}

impl Includes for Files<'_> {
    fn read(&self, name: &str, from: &SourceFile) -> Result<SourceFile, String> {
        self.load(&self.find_named_file(name, from)?).map_err(|error| format!("{error:#}"))
    }

    fn read_bytes(&self, name: &str, from: &SourceFile) -> Result<Vec<u8>, String> {
        let path = self.find_named_file(name, from)?;
        self.add_dependency(&path);
        read(&path).map_err(|error| format!("{error:#}"))
    }
}
