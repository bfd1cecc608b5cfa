//! Opens files, and applies the changes that other programs make to them and to the settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::atomic::get_parent_directory;
use crate::editor::model::{
    Dialog, Document, Editor, Effect, FileEffect, FilePosition, OnDisk, Settings, Timer, Topic,
};
use crate::project::Project;

/// Long enough for another editor to finish a save that takes several steps.
const DISK_CHECK_DELAY: Duration = Duration::from_millis(50);

impl Editor {
    /// Reads a file that is not open, or tells the user why it cannot be.
    pub fn read(&mut self, path: &Path) -> Option<Document> {
        let document = Document::open(&*self.files, path);
        document
            .map_err(|error| {
                self.alert(format!("Cannot open {}: {error:#}", self.files.shorten(path).display()))
            })
            .ok()
    }

    /// Shows a file in the editor. Returns whether it could.
    pub fn open(&mut self, path: &Path) -> bool {
        if let Some(index) = self.workspace.find(path) {
            self.workspace.current = index;
        } else if let Some(document) = self.read(path) {
            if document.has_file() {
                self.emit(Effect::File(FileEffect::AddRecentFile(document.path.clone())));
            } else {
                self.set_status(format!("{} is a new file", document.name()));
            }
            self.workspace.add(document);
        } else {
            return false;
        }
        self.focus_editor();
        true
    }

    /// Shows a text that has no file, under a name that no file has.
    pub fn open_untitled(&mut self, name: &str, text: &str) {
        self.workspace.add(Document::untitled(self.workspace.unused_path(name), text));
        self.focus_editor();
    }

    /// Replaces every stored reference to the path `old` by `new`, after a Save As.
    pub fn update_paths_after_rename(&mut self, old: &Path, new: &Path) {
        let changes = self.workspace.transactions.iter_mut().flatten().map(|it| &mut it.path);
        let paths = self.jump_list.iter_mut().map(|position| &mut position.path).chain(changes);
        let mains = self.run.iter_mut().map(|run| &mut run.main).chain(&mut self.program.pinned);
        paths.chain(mains).filter(|path| *path == old).for_each(|path| new.clone_into(path));
    }

    pub fn go_to_position(&mut self, position: &FilePosition) {
        if self.open(&position.path) {
            self.document_mut().move_to(position.pos, false);
        }
    }

    /// Visits a position in a way that Back can undo.
    pub fn jump_to_position(&mut self, position: &FilePosition) {
        let here = self.get_cursor_position();
        if here != *position {
            self.jump_list.push(here);
        }
        self.go_to_position(position);
    }

    /// The settings are those of the directory of the file in view.
    pub fn sync_settings_directory(&mut self) {
        let directory = get_parent_directory(&self.document().path);
        if directory != self.settings.directory {
            self.settings = Settings::load(&*self.files, directory);
        }
    }

    fn reload_settings(&mut self) {
        let new = Settings::load(&*self.files, &self.settings.directory);
        let old = std::mem::replace(&mut self.settings, new);
        if old.project.encoding != self.settings.project.encoding {
            for document in
                self.workspace.documents.iter_mut().filter(|document| !document.is_modified())
            {
                // A file that the new encoding does not fit stays as it was read.
                let _ = document.reload(&*self.files);
            }
        }
        let only_looks_differ = old.load_error == self.settings.load_error
            && Project { editor: self.options().clone(), ..old.project } == self.settings.project;
        if !only_looks_differ {
            self.reset_semantics();
            self.mark_run_stale();
            self.invalidate();
            self.select_main_file();
        }
        self.show_diagnostics();
    }

    pub fn watch_files(&mut self) {
        let open = self
            .workspace
            .documents
            .iter()
            .filter(|document| document.has_path)
            .map(|document| document.path.as_path());
        let read = self.program.checked.iter().flat_map(|checked| checked.paths());
        let sources = open.chain(read).map(|path| self.files.make_absolute(path));
        let paths = sources.chain(self.settings.dependencies.iter().cloned()).collect();
        self.emit(Effect::Watch(paths));
    }

    pub fn on_disk_activity(&mut self) {
        self.timers.set(Timer::Disk, DISK_CHECK_DELAY);
    }

    /// Applies the changes that other programs have made to the watched files, then calls `then`.
    pub fn check_disk(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.emit(Effect::CheckWatched(Box::new(|editor, changed| {
            editor.apply_disk_changes(&changed);
            then(editor);
        })));
    }

    fn apply_disk_changes(&mut self, changed: &[PathBuf]) {
        if self.settings.dependencies.iter().any(|path| changed.contains(path)) {
            self.reload_settings();
        }
        if changed.iter().any(|path| self.reads_from_disk(path)) {
            self.mark_run_stale();
            self.invalidate();
        }
        for index in 0..self.workspace.documents.len() {
            let document = &self.workspace.documents[index];
            // The watcher cannot report a file that was deleted before it was watched.
            let is_deleted = document.has_file() && !self.files.exists(&document.path);
            if is_deleted || changed.contains(&document.path) {
                self.sync_document_with_disk(index);
            }
        }
        // Even with no change: a new directory may be on the way to a file that is missing.
        self.watch_files();
    }

    fn sync_document_with_disk(&mut self, index: usize) {
        let document = &mut self.workspace.documents[index];
        let (name, path) = (document.name(), document.path.clone());
        match document.on_disk(&*self.files) {
            OnDisk::Same => {}
            OnDisk::Gone => {
                document.orphan();
                self.set_status(format!("{name} has been deleted or moved; saving puts it back"));
            }
            OnDisk::Changed if !document.is_edited() => self.reload(&path),
            OnDisk::Changed => {
                document.mark_diverged(&*self.files);
                let (title, topic) = (format!("{name} has changed"), Topic::File(path.clone()));
                let question = "Another program has changed this file, and you have unsaved changes. If you load it, Undo brings yours back.";
                let dialog = Dialog::new(title).with_text(question).closing_button("&Keep Mine");
                self.notify(
                    dialog.button("&Load It", move |editor, _| editor.reload(&path)),
                    Some(topic),
                );
            }
        }
    }

    fn reload(&mut self, path: &Path) {
        let Some(index) = self.workspace.find(path) else { return };
        let document = &mut self.workspace.documents[index];
        let name = document.name();
        match document.reload(&*self.files) {
            Ok(()) => {
                self.mark_run_stale();
                self.set_status(format!(
                    "{name} was changed by another program, and has been reloaded"
                ))
            }
            Err(error) => {
                self.set_status(format!("{name} has changed, but cannot be reloaded: {error:#}"))
            }
        }
    }
}
