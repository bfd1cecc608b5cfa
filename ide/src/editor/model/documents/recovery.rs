//! Recovery copies of unsaved text: when to store them, and offering them after a crash.
//!
//! Only a document whose version has changed is copied, at most once in [`STORE_DELAY`].

use std::any::Any;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use crate::editor::model::{
    Dialog, Digest, Document, Editor, Effect, FileEffect, FileReader, Timer,
};

/// How old the newest copy may be, apart from the time that writing it takes.
const STORE_DELAY: Duration = Duration::from_millis(400);

/// What the text of a copy derives from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextBase {
    Untitled,
    /// The file, when it had contents with this digest.
    Contents(Digest),
    /// Nothing that the file is known to hold: it was missing, or had changed already.
    Unrelated,
}

impl TextBase {
    fn of(document: &Document) -> Self {
        match document.has_path {
            true => document.base_digest().map_or(Self::Unrelated, Self::Contents),
            false => Self::Untitled,
        }
    }
}

pub struct UnsavedText {
    pub path: PathBuf,
    pub base: TextBase,
    pub text: String,
}

/// A recovery copy whose IDE has died.
pub struct Orphan {
    pub copy: PathBuf,
    pub unsaved: UnsavedText,
    /// While it is held, no other IDE offers the copy.
    pub _lock: Rc<dyn Any>,
}

impl UnsavedText {
    /// Whether the file holds a change that this text lacks.
    fn is_stale(&self, files: &dyn FileReader) -> bool {
        match (self.base, Digest::of_file(files, &self.path)) {
            (TextBase::Untitled, _) | (_, None) => false,
            (TextBase::Contents(base), Some(current)) => base != current,
            (TextBase::Unrelated, Some(_)) => true,
        }
    }
}

pub struct RecoverySnapshot {
    /// Every unsaved document, by version, with its text unless that has been stored already.
    pub documents: Vec<(u64, Option<UnsavedText>)>,
    /// An orphan's copy, to be removed once this snapshot holds its text.
    pub adopted_copy: Option<PathBuf>,
}

impl Editor {
    fn list_unsaved_documents(&self) -> impl Iterator<Item = &Document> {
        self.workspace
            .documents
            .iter()
            .filter(|document| document.is_modified() && !self.is_quitting)
    }

    pub fn sync_recovery(&mut self) {
        if self.list_unsaved_documents().count() < self.stored_versions.len() {
            self.store_recovery();
        } else if self
            .list_unsaved_documents()
            .map(Document::version)
            .ne(self.stored_versions.iter().copied())
        {
            self.timers.set(Timer::Recovery, STORE_DELAY);
        }
    }

    pub fn store_recovery(&mut self) {
        self.send_snapshot(None);
    }

    fn send_snapshot(&mut self, adopted_copy: Option<PathBuf>) {
        let entry = |document: &Document| {
            let unsaved = || UnsavedText {
                path: document.path.clone(),
                base: TextBase::of(document),
                text: document.buffer().text(),
            };
            (
                document.version(),
                (!self.stored_versions.contains(&document.version())).then(unsaved),
            )
        };
        let documents: Vec<_> = self.list_unsaved_documents().map(entry).collect();
        self.stored_versions = documents.iter().map(|(version, _)| *version).collect();
        self.emit(Effect::StoreRecovery(RecoverySnapshot { documents, adopted_copy }));
    }

    pub fn offer_recovery(&mut self, orphans: Vec<Orphan>) {
        for orphan in orphans.into_iter().map(Rc::new) {
            let UnsavedText { path, base, .. } = &orphan.unsaved;
            let name = if *base != TextBase::Untitled {
                self.files.shorten(path).as_os_str()
            } else {
                path.file_name().unwrap_or_default()
            };
            let warning = if orphan.unsaved.is_stale(&*self.files) {
                " The file is newer: another program has changed it since."
            } else {
                ""
            };
            let text = format!(
                "qbide ended with unsaved text in {}.{warning} Recover it?",
                name.display()
            );
            let discarded = Rc::clone(&orphan);
            let dialog = Dialog::new("Unsaved Text")
                .with_text(text)
                .button("&Recover", move |editor, _| editor.recover(&orphan));
            // Discard cannot be undone, so it has no letter.
            self.notify(
                dialog
                    .button("Discard", move |editor, _| {
                        editor.emit(Effect::File(FileEffect::RemoveRecoveryCopy(
                            discarded.copy.clone(),
                        )))
                    })
                    .closing_button("&Later"),
                None,
            );
        }
    }

    /// The recovered text is an edit to the file as it is now, so Undo shows that.
    fn recover(&mut self, orphan: &Orphan) {
        let Orphan { copy, unsaved, .. } = orphan;
        let is_edited = self
            .workspace
            .find(&unsaved.path)
            .is_some_and(|index| self.workspace.documents[index].is_edited());
        let has_file = unsaved.base != TextBase::Untitled && !is_edited && self.open(&unsaved.path);
        if !has_file {
            let name = unsaved.path.file_name().unwrap_or_default().to_string_lossy();
            self.open_untitled(&name, "");
        }
        let is_stale = has_file && unsaved.is_stale(&*self.files);
        self.document_mut().restore(&unsaved.text, is_stale);
        self.send_snapshot(Some(copy.clone()));
    }
}
