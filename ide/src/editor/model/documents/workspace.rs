//! The open documents, and which of them the one or two editor windows show.

use std::mem::swap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::editor::model::{Document, FileReader, Pane, ViewState};
use crate::editor::text::Pos;

/// A position in a file that may not be open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePosition {
    pub path: PathBuf,
    pub pos: Pos,
}

/// One file's part of a transaction. The texts serve if the file is closed and loses its history.
#[derive(Clone)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

pub struct Workspace {
    /// Never empty.
    pub documents: Vec<Document>,
    /// The document in the active editor window.
    pub current: usize,
    /// The changes that span files and are undone together, indexed by transaction id.
    pub transactions: Vec<Vec<FileChange>>,
    /// The document in the other editor window, while the view is split.
    other: Option<usize>,
    /// [`Pane::Upper`] or [`Pane::Lower`].
    active: Pane,
    files: Rc<dyn FileReader>,
}

impl Workspace {
    pub fn new(files: Rc<dyn FileReader>, documents: Vec<Document>) -> Self {
        let mut workspace = Self {
            documents,
            current: 0,
            transactions: Vec::new(),
            other: None,
            active: Pane::Upper,
            files,
        };
        workspace.ensure_not_empty();
        workspace
    }

    fn ensure_not_empty(&mut self) {
        if self.documents.is_empty() {
            self.documents.push(Document::untitled(self.unused_path("Untitled"), ""));
        }
    }

    /// A path in the current directory that neither a file nor an open document has.
    pub fn unused_path(&self, name: &str) -> PathBuf {
        let directory = self.files.get_working_directory();
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let numbered = (2..).map(|number| format!("{stem}{number}{extension}"));
        let mut paths =
            [name.to_owned()].into_iter().chain(numbered).map(|name| directory.join(name));
        paths
            .find(|path| !self.files.exists(path) && self.find(path).is_none())
            .expect("the numbers never end")
    }

    pub fn find(&self, path: &Path) -> Option<usize> {
        let exactly = self.documents.iter().position(|document| document.path == path);
        exactly.or_else(|| {
            self.documents.iter().position(|document| self.files.is_same_file(&document.path, path))
        })
    }

    /// Shows a document. It takes the place of an empty one that was never used.
    pub fn add(&mut self, document: Document) {
        let old = &self.documents[self.current];
        let is_unused = !old.has_path
            && !old.can_step(false)
            && !old.can_step(true)
            && old.buffer().full_range().is_empty();
        if is_unused && !old.is_modified() {
            self.documents[self.current] = document;
        } else {
            self.current = self.documents.len();
            self.documents.push(document);
        }
    }

    pub fn close(&mut self, index: usize) -> Document {
        let closed = self.documents.remove(index);
        self.ensure_not_empty();
        for shown in self.other.iter_mut().chain([&mut self.current]) {
            *shown -= usize::from(*shown >= index.max(1));
        }
        closed
    }

    pub fn active(&self) -> Pane {
        self.active
    }

    pub fn is_split(&self) -> bool {
        self.other.is_some()
    }

    pub fn toggle_split(&mut self) {
        self.active = Pane::Upper;
        self.other = self.other.xor(Some(self.current));
        for document in &mut self.documents {
            document.view_state.moved = true;
            document.other_view_state = document.view_state;
        }
    }

    /// Makes an editor window the active one.
    pub fn activate(&mut self, pane: Pane) {
        let Some(other) = self.other.as_mut().filter(|_| pane != self.active) else { return };
        swap(other, &mut self.current);
        self.active = pane;
        for document in &mut self.documents {
            swap(&mut document.view_state, &mut document.other_view_state);
        }
    }

    /// The index of the document in an editor window.
    pub fn shown_in(&self, pane: Pane) -> usize {
        self.other.filter(|_| pane != self.active).unwrap_or(self.current)
    }

    pub fn window(&self, pane: Pane) -> (&Document, &ViewState) {
        let document = &self.documents[self.shown_in(pane)];
        (
            document,
            if pane == self.active { &document.view_state } else { &document.other_view_state },
        )
    }

    pub fn view_state_mut(&mut self, pane: Pane) -> &mut ViewState {
        let index = self.shown_in(pane);
        let document = &mut self.documents[index];
        if pane == self.active { &mut document.view_state } else { &mut document.other_view_state }
    }
}
