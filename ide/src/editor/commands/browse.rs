//! The file browser: a name to type, and lists of the files and the directories at hand.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::atomic::get_parent_directory;
use crate::editor::model::{Control, Dialog, Editor, FileReader};
use crate::editor::widgets::{Field, List};

/// The endings that are listed until the user types a pattern.
const SOURCE_EXTENSIONS: [&str; 4] = [".bas", ".bi", ".bm", ".toml"];
const LIST_ROWS: u16 = 16;
/// The parts of the dialog that are its lists.
const LISTS: [usize; 2] = [2, 3];

type OnSelect = Rc<dyn Fn(&mut Editor, &Path)>;

#[derive(Clone)]
pub struct Browser {
    title: &'static str,
    directory: PathBuf,
    /// In lower case, with `*` for any text.
    pattern: Option<String>,
    is_saving: bool,
    selected: OnSelect,
    files: Rc<dyn FileReader>,
}

impl Browser {
    pub fn opening(
        editor: &mut Editor,
        title: &'static str,
        selected: impl Fn(&mut Editor, &Path) + 'static,
    ) {
        Self::new(editor, title, Rc::new(selected)).show(editor, "");
    }

    pub fn saving(
        editor: &mut Editor,
        name: &str,
        selected: impl Fn(&mut Editor, &Path) + 'static,
    ) {
        Self { is_saving: true, ..Self::new(editor, "Save As", Rc::new(selected)) }
            .show(editor, name);
    }

    fn new(editor: &Editor, title: &'static str, selected: OnSelect) -> Self {
        Self {
            title,
            directory: get_parent_directory(&editor.document().path).to_owned(),
            pattern: None,
            is_saving: false,
            selected,
            files: Rc::clone(&editor.files),
        }
    }

    /// What the directory holds, by name as it is shown, in order.
    fn entries(&self) -> Vec<(String, PathBuf)> {
        let entries = self.files.list_directory(&self.directory).into_iter();
        let mut entries: Vec<_> = entries
            .map(|path| (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path))
            .collect();
        entries.sort_by_cached_key(|(name, _)| name.to_lowercase());
        entries
    }

    fn lists(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        match &self.pattern {
            Some(pattern) => matches(pattern, &name),
            None => SOURCE_EXTENSIONS.iter().any(|ending| name.ends_with(ending)),
        }
    }

    fn show(self, editor: &mut Editor, name: &str) {
        let visible = self.entries().into_iter().filter(|(name, _)| !name.starts_with('.'));
        let (directories, files): (Vec<_>, Vec<_>) =
            visible.partition(|(_, path)| self.files.is_directory(path));
        let files = List::of_labels(
            files.into_iter().map(|(name, _)| name).filter(|name| self.lists(name)),
        );
        let parent = self.directory.parent().map(|_| "..".to_owned());
        let directories = List::of_labels(
            parent
                .into_iter()
                .chain(directories.into_iter().map(|(name, _)| name))
                .map(|name| name + "/"),
        );
        let dialog = Dialog::new(self.title)
            .with_width(65)
            .with_field("File &Name:", name)
            .with_text(
                self.directory.join(self.pattern.as_deref().unwrap_or("*.bas")).to_string_lossy(),
            )
            .with("&Files", Control::List(files, LIST_ROWS))
            .beside("F&olders", Control::List(directories, LIST_ROWS))
            .on_change(|_, dialog| {
                let list = LISTS.iter().position(|&part| part == dialog.focus);
                if let Some(name) = list.and_then(|list| dialog.list(list).selected_label()) {
                    dialog.parts[0].control = Control::Field(Field::new(name));
                }
            });
        editor.dialogs.push(
            dialog.button("OK", move |editor, dialog| self.clone().answer(editor, dialog)).cancel(),
        );
    }

    fn answer(self, editor: &mut Editor, dialog: Dialog) {
        let name = dialog.field(0).trim();
        let path = self.resolve(name);
        if name.is_empty() {
            editor.dialogs.push(dialog);
        } else if self.files.is_directory(&path) {
            Self { directory: self.files.canonicalize(path), ..self }.show(editor, "");
        } else if name.contains('*') && !self.files.exists(&path) {
            let pattern = path
                .file_name()
                .map(|pattern| pattern.to_string_lossy().to_lowercase().replace("*.*", "*"));
            Self { directory: get_parent_directory(&path).to_owned(), pattern, ..self }
                .show(editor, "");
        } else {
            (self.selected)(editor, &path);
        }
    }

    /// A name may leave out `.bas`, and when opening have any letter case.
    fn resolve(&self, name: &str) -> PathBuf {
        let home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let typed = home.unwrap_or_else(|| self.directory.join(name));
        let complete = if typed.extension().is_none() && !name.contains('*') {
            typed.with_extension("bas")
        } else {
            typed.clone()
        };
        // `stars` beside `stars.bas` is its executable, which is neither to open nor to replace.
        if self.files.is_directory(&typed)
            || !self.is_saving && self.files.exists(&typed) && !self.files.exists(&complete)
        {
            return typed;
        }
        let is_meant = |shown: &str| {
            let alike = |other: &str| !self.is_saving && shown.eq_ignore_ascii_case(other);
            shown == name.trim_end_matches('/') && !self.is_saving
                || alike(name)
                || alike(&format!("{name}.bas"))
        };
        let listed = self
            .entries()
            .into_iter()
            .find(|(shown, _)| !self.files.exists(&complete) && is_meant(shown));
        listed.map_or(complete, |(_, path)| path)
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    between
        .and_then(|between| {
            middle.split('*').try_fold(between, |left, part| Some(left.split_once(part)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(
            ["*", "*.txt", "no*", "*t*s*", "notes.txt"]
                .iter()
                .all(|pattern| matches(pattern, "notes.txt"))
        );
        assert!(
            !["*.bas", "notes", "*s*o*", "notes.t*.txt"]
                .iter()
                .any(|pattern| matches(pattern, "notes.txt"))
        );
    }
}
