//! Themes and keymaps are stacks of TOML files, each extending the one below.
//!
//! An error costs only the entry that holds it: it is reported with its line and the rest applies.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::project::{SettingsError, nearest, position};

/// Themes, or keymaps.
pub struct Kind {
    /// What one of them is called in a message.
    pub noun: &'static str,
    /// The directory of the user's own, within their configuration directory.
    pub directory: &'static str,
    /// Names and texts. The first is the default, and what a user's file extends unless it says.
    pub built_in: &'static [(&'static str, &'static str)],
    pub sections: &'static [&'static str],
}

/// One `key = "value"` line.
pub struct Entry {
    pub section: &'static str,
    pub key: String,
    pub value: String,
    path: PathBuf,
    position: (usize, usize),
}

impl Entry {
    pub fn error(&self, message: String) -> SettingsError {
        SettingsError { path: self.path.clone(), position: Some(self.position), message }
    }
}

/// A stack, read.
#[derive(Default)]
pub struct Layers {
    /// The bottom file first, each in the order of its lines.
    pub files: Vec<Vec<Entry>>,
    pub errors: Vec<SettingsError>,
    users_files: Vec<PathBuf>,
}

impl Kind {
    /// The built-in names, then the user's.
    pub fn list_names(&self, config_directory: Option<&Path>) -> Vec<String> {
        let listing = config_directory
            .and_then(|directory| fs::read_dir(directory.join(self.directory)).ok());
        let files = listing.into_iter().flatten().flatten();
        let mut own: Vec<String> = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()))
            .filter(|name| self.text_of(name).is_none())
            .collect();
        own.sort();
        self.built_in.iter().map(|(name, _)| (*name).to_owned()).chain(own).collect()
    }

    fn text_of(&self, name: &str) -> Option<&'static str> {
        self.built_in.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    /// Reads the stack that `name` tops. If there is none, says so and reads the default.
    pub fn load(&self, name: &str, config_directory: Option<&Path>) -> Layers {
        let mut layers = Layers::default();
        if let Err(message) = self.push(name, config_directory, &mut layers) {
            let path = config_directory.unwrap_or(Path::new("")).join(self.directory);
            layers = self.load(self.built_in[0].0, config_directory);
            layers.errors.push(SettingsError { path, position: None, message });
        }
        layers
    }

    fn push(&self, name: &str, user: Option<&Path>, layers: &mut Layers) -> Result<(), String> {
        let own = user.map(|directory| directory.join(self.directory).join(format!("{name}.toml")));
        // Passing over a file that is being read ends a loop, and lets it extend its namesake.
        let own = own.filter(|path| path.exists() && !layers.users_files.contains(path));
        match (own, self.text_of(name)) {
            (Some(path), namesake) => {
                layers.users_files.push(path.clone());
                let text = fs::read_to_string(&path).unwrap_or_else(|error| {
                    let message = error.to_string();
                    layers.errors.push(SettingsError {
                        path: path.clone(),
                        position: None,
                        message,
                    });
                    String::new()
                });
                let base = if namesake.is_some() { name } else { self.built_in[0].0 };
                let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
                self.push_file(&File { path: &path, text }, Some(base), user, layers);
            }
            (None, Some(text)) => {
                self.push_file(&File { path: Path::new(name), text }, None, None, layers)
            }
            (None, None) => {
                let names = self.list_names(user);
                let others: Vec<_> = names.iter().filter(|other| *other != name).collect();
                let nearest = nearest(name, &others, |other| other.as_str());
                return Err(format!("no {} `{name}` to use; did you mean `{nearest}`?", self.noun));
            }
        }
        Ok(())
    }

    fn push_file(&self, file: &File, base: Option<&str>, user: Option<&Path>, layers: &mut Layers) {
        let table = DeTable::parse(file.text).map(Spanned::into_inner).unwrap_or_else(|error| {
            let span = error.span().unwrap_or_default();
            layers.errors.push(file.error(span, error.message().to_owned()));
            DeTable::default()
        });
        let mut extended = false;
        let mut entries = Vec::new();
        for (name, value) in &table {
            let section = self.sections.iter().find(|section| **section == name.get_ref());
            let outcome = match (name.get_ref().as_ref(), section, value.get_ref()) {
                ("extends", _, DeValue::String(base)) => {
                    self.push(base, user, layers).map(|()| extended = true)
                }
                (_, Some(section), DeValue::Table(table)) => {
                    file.read_section(section, table, &mut entries, &mut layers.errors);
                    Ok(())
                }
                (other, ..) => Err(format!(
                    "a {} holds `extends = \"name\"`, [{}], and no `{other}` like this",
                    self.noun,
                    self.sections.join("], [")
                )),
            };
            layers.errors.extend(outcome.err().map(|message| file.error(name.span(), message)));
        }
        if let Some(base) = base.filter(|_| !extended) {
            self.push(base, user, layers).expect("the base is built in");
        }
        entries.sort_by_key(|entry| entry.position);
        layers.files.push(entries);
    }
}

struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

impl File<'_> {
    fn error(&self, span: Range<usize>, message: String) -> SettingsError {
        SettingsError {
            path: self.path.to_owned(),
            position: Some(position(self.text, span.start)),
            message,
        }
    }

    fn read_section(
        &self,
        section: &'static str,
        table: &DeTable,
        entries: &mut Vec<Entry>,
        errors: &mut Vec<SettingsError>,
    ) {
        for (key, value) in table {
            match value.get_ref().as_str() {
                Some(value) => entries.push(Entry {
                    section,
                    key: key.get_ref().to_string(),
                    value: value.to_owned(),
                    path: self.path.to_owned(),
                    position: position(self.text, key.span().start),
                }),
                None => errors.push(
                    self.error(key.span(), "write \"name\" = \"value\", both in quotes".into()),
                ),
            }
        }
    }
}
