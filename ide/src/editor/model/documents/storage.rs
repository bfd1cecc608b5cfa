//! The relation of a document to its file: decoding, encoding and conflict detection.
//!
//! Contents are compared by digest, never by time stamp, so the editor's own save is not a change.

use std::hash::{DefaultHasher, Hasher};
use std::io::ErrorKind;
use std::path::Path;

use qbide_compiler_core::source::{self, Encoding, Unencodable};

use crate::atomic;
use crate::editor::model::{Document, FileReader};

/// Stands for the bytes of a file, so that a save of our own is not taken for another program's.
///
/// Recovery copies store it. If a later Rust hashes differently, the file only counts as changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    pub fn of_file(files: &dyn FileReader, path: &Path) -> Option<Self> {
        files.read(path).ok().map(|bytes| Self::of(&bytes))
    }

    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self(hasher.finish())
    }
}

/// How a file compares with what was last read from it or written to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnDisk {
    Same,
    Changed,
    Gone,
}

/// The encoding that the project of `path` specifies.
fn find_project_encoding(files: &dyn FileReader, path: &Path) -> Option<Encoding> {
    files.load_project(atomic::get_parent_directory(path)).ok()?.encoding
}

impl Document {
    /// Reads a file. One that does not exist yet is empty, if its directory exists.
    pub fn open(files: &dyn FileReader, path: &Path) -> anyhow::Result<Self> {
        let path = files.make_absolute(path);
        let encoding = find_project_encoding(files, &path);
        let bytes = match files.read(&path) {
            Err(error)
                if error.kind() == ErrorKind::NotFound
                    && files.is_directory(atomic::get_parent_directory(&path)) =>
            {
                None
            }
            bytes => Some(bytes?),
        };
        let source::Document { text, format } =
            source::decode(bytes.as_deref().unwrap_or_default(), encoding)?;
        let mut document = Self::untitled(path, &text);
        (document.has_path, document.format) = (true, format);
        document.on_disk = bytes.as_deref().map(Digest::of);
        Ok(document)
    }

    pub fn has_file(&self) -> bool {
        self.on_disk.is_some()
    }

    /// Takes the file's text, as a step that can be undone.
    pub fn reload(&mut self, files: &dyn FileReader) -> anyhow::Result<()> {
        let (bytes, encoding) = (files.read(&self.path)?, find_project_encoding(files, &self.path));
        let source::Document { text, format } = source::decode(&bytes, encoding)?;
        let previous_state = self.history.state();
        self.replace_text(&text);
        if self.history.state() != previous_state {
            self.reloaded_state = Some(self.history.state());
        }
        self.format = format;
        self.renew_version();
        self.on_disk = Some(Digest::of(&bytes));
        self.mark_saved();
        Ok(())
    }

    pub fn on_disk(&self, files: &dyn FileReader) -> OnDisk {
        if !self.has_path {
            return OnDisk::Same;
        }
        match files.read(&self.path) {
            Ok(bytes) if self.on_disk != Some(Digest::of(&bytes)) => OnDisk::Changed,
            Err(error) if error.kind() == ErrorKind::NotFound && self.has_file() => OnDisk::Gone,
            _ => OnDisk::Same,
        }
    }

    pub fn convert_to(&mut self, encoding: Encoding) {
        self.format.encoding = encoding;
        self.renew_version();
    }

    pub fn orphan(&mut self) {
        (self.on_disk, self.is_orphaned) = (None, true);
    }

    /// Keeps the text although the file has changed. The document becomes modified, and a save will
    /// ask.
    pub fn mark_diverged(&mut self, files: &dyn FileReader) {
        self.on_disk = Digest::of_file(files, &self.path);
        self.mark_saved();
        (self.saved, self.has_diverged) = (None, true);
    }

    /// The digest of the file contents that the text derives from, if the file held them last.
    pub fn base_digest(&self) -> Option<Digest> {
        self.on_disk.filter(|_| !self.has_diverged)
    }

    /// Takes recovered `text`, as an edit. `is_stale` says that the file has changed since.
    pub fn restore(&mut self, text: &str, is_stale: bool) {
        self.replace_text(text);
        self.has_diverged |= is_stale && self.is_edited();
    }

    /// Whether saving would overwrite contents that the text does not derive from.
    pub fn has_save_conflict(&self, files: &dyn FileReader) -> bool {
        match self.on_disk(files) {
            OnDisk::Changed => true,
            OnDisk::Same => self.has_diverged && self.has_file(),
            OnDisk::Gone => false,
        }
    }

    /// The bytes that a save writes.
    pub fn encode(&self) -> Result<Vec<u8>, Unencodable> {
        self.format.encode(&self.buffer().text())
    }

    /// Records that the text has been written to `path`, which becomes its file.
    pub fn mark_written(&mut self, path: &Path, digest: Digest) {
        if self.path != path {
            self.renew_version();
        }
        (self.path, self.has_path) = (path.to_owned(), true);
        (self.format.binary, self.reloaded_state) = (None, None);
        self.on_disk = Some(digest);
        self.mark_saved();
    }
}
