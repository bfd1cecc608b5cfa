//! Reading one settings file, and saying exactly where it is wrong.
//!
//! It walks the parsed TOML rather than deriving `Deserialize`, so that layers apply key by key
//! and a mistake can be answered with the nearest spelling or the right section.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{KEYS, Key};
use super::{PROJECT_FILE, Project};
use crate::printable::printable;

/// A settings file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingsError {
    pub path: PathBuf,
    /// The line and the column, both from 1.
    pub position: Option<(usize, usize)>,
    pub message: String,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.path.to_string_lossy()))?;
        if let Some((line, column)) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", printable(&self.message))
    }
}

impl std::error::Error for SettingsError {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    User,
    Project,
}

pub struct Mistake {
    span: Range<usize>,
    message: String,
}

/// Sets in `project` each key that the file at `path` gives.
pub fn apply(project: &mut Project, path: &Path, layer: Layer) -> Result<(), SettingsError> {
    let error = |position, message| SettingsError { path: path.to_owned(), position, message };
    let bytes = std::fs::read(path).map_err(|cause| error(None, cause.to_string()))?;
    let text = str::from_utf8(&bytes).map_err(|cause| {
        let at = position(&String::from_utf8_lossy(&bytes), cause.valid_up_to());
        error(Some(at), "this is not UTF-8; save the file in that encoding".into())
    })?;
    let text = split_marks(text).1;
    apply_text(project, text, path.parent().unwrap_or(Path::new("")), layer)
        .map_err(|mistake| error(Some(position(text, mistake.span.start)), mistake.message))
}

/// Splits a file into its byte order mark, its TOML and its DOS end-of-file mark.
pub fn split_marks(text: &str) -> (&str, &str, &str) {
    let (prefix, rest) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let (body, suffix) = rest.split_at(rest.trim_end_matches('\x1a').len());
    (prefix, body, suffix)
}

fn apply_text(project: &mut Project, text: &str, at: &Path, layer: Layer) -> Result<(), Mistake> {
    let document = DeTable::parse(text).map_err(|error| unparsable(text, &error))?;
    for (section, contents) in document.get_ref() {
        let mistake = |message| Mistake { span: section.span(), message };
        let section = section.get_ref().as_ref();
        let Some(table) = contents.get_ref().as_table() else {
            return Err(mistake(misplaced_key(section, None)));
        };
        if KEYS.iter().all(|key| key.section != section) {
            let nearest = nearest(section, KEYS, |key| key.section).section;
            return Err(mistake(format!("unknown section [{section}]; did you mean [{nearest}]?")));
        }
        for (name, value) in table {
            let key = find_key(section, name.get_ref(), layer)
                .map_err(|message| Mistake { span: name.span(), message })?;
            (key.set)(project, Value { key: key.name, value, folder: at })?;
        }
    }
    Ok(())
}

/// A web page's spaces and a word processor's quotes look right, so the message must name them.
fn unparsable(text: &str, error: &toml::de::Error) -> Mistake {
    let span = error.span().unwrap_or_default();
    let line = text.lines().nth(position(text, span.start).0 - 1).unwrap_or_default();
    let message = if line.contains('\u{a0}') {
        "this line has a no-break space; type a plain one"
    } else if line.contains(['“', '”', '‘', '’']) {
        "this line has curly quotes; type plain ones"
    } else {
        error.message()
    };
    Mistake { span, message: message.into() }
}

fn find_key(section: &str, name: &str, layer: Layer) -> Result<&'static Key, String> {
    match KEYS.iter().find(|key| key.section == section && key.name == name) {
        Some(key) if key.project_only && layer == Layer::User => {
            Err(format!("`{name}` describes one program; put it in that program's {PROJECT_FILE}"))
        }
        Some(key) => Ok(key),
        None => Err(misplaced_key(name, Some(section))),
    }
}

fn misplaced_key(name: &str, found_in: Option<&str>) -> String {
    let Key { section, name: nearest, .. } = *nearest(name, KEYS, |key| key.name);
    if KEYS.iter().any(|key| key.section == name) {
        format!("`{name}` is a section: write [{name}] on a line of its own")
    } else if nearest == name {
        format!("`{name}` belongs under [{section}]")
    } else if found_in == Some(section) {
        format!("unknown key `{name}`; did you mean `{nearest}`?")
    } else {
        format!("unknown key `{name}`; did you mean `{nearest}`, under [{section}]?")
    }
}

/// The row whose name is most like `given`. There must be a row.
pub fn nearest<'a, T>(given: &str, rows: &'a [T], name: impl Fn(&T) -> &str) -> &'a T {
    let given = given.to_lowercase();
    let likeness = |row: &&T| strsim::jaro_winkler(&given, name(row));
    let best = rows.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.expect("every table of names has a row")
}

/// The line and the column of an offset, both from 1.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// What a key was set to, before its type is known.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    /// Paths are relative to this.
    folder: &'a Path,
}

impl<'a> Value<'a> {
    fn takes(self, what: impl fmt::Display) -> Mistake {
        Mistake { span: self.value.span(), message: format!("`{}` takes {what}", self.key) }
    }

    pub fn text(self) -> Result<String, Mistake> {
        let text = self.value.get_ref().as_str().filter(|text| !text.contains('\0'));
        text.map(str::to_owned).ok_or_else(|| self.takes("text in quotes"))
    }

    pub fn path(self) -> Result<PathBuf, Mistake> {
        let name = self.text().ok().filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| self.takes("a path in quotes"))?.replace('\\', "/");
        Ok(match name.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((name, home)) => home.join(name),
            None => self.folder.join(name),
        })
    }

    pub fn switch(self) -> Result<bool, Mistake> {
        self.value.get_ref().as_bool().ok_or_else(|| self.takes("true or false, without quotes"))
    }

    pub fn number(self, range: RangeInclusive<u8>) -> Result<u8, Mistake> {
        let number = self.value.get_ref().as_integer();
        number
            .and_then(|number| u8::from_str_radix(number.as_str(), number.radix()).ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                self.takes(format!("a whole number from {} to {}", range.start(), range.end()))
            })
    }

    pub fn choice<T, N: ToString>(self, rows: &[T], name: impl Fn(&T) -> N) -> Result<&T, Mistake> {
        let named: Vec<_> = rows.iter().map(|row| (name(row).to_string(), row)).collect();
        let all: Vec<_> = named.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        let all = all.join(", ");
        let given = self.text().map_err(|_| self.takes(format!("one of {all}")))?;
        let (name, row) = nearest(&given, &named, |(name, _)| name);
        if name.eq_ignore_ascii_case(&given) {
            return Ok(row);
        }
        Err(self.takes(format!("one of {all}, not \"{given}\"; did you mean \"{name}\"?")))
    }

    pub fn list<T>(self, item: impl Fn(Self) -> Result<T, Mistake>) -> Result<Vec<T>, Mistake> {
        let items = self.value.get_ref().as_array();
        let items = items.ok_or_else(|| self.takes("a list, such as [\"one\", \"two\"]"))?;
        items.iter().map(|value| item(Self { value, ..self })).collect()
    }
}
