//! Changing one key of a settings file. Every other byte stays: comments, the byte order mark,
//! each line's terminator, and a DOS end-of-file mark.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Value};

use super::create_private_directory;
use super::read::split_marks;
use crate::atomic;

/// Whether the file at `path` is readable and sets `key`.
pub fn has_setting(path: &Path, section: &str, key: &str) -> bool {
    let text = fs::read_to_string(path).unwrap_or_default();
    let document = split_marks(&text).1.parse::<DocumentMut>();
    document.is_ok_and(|it| it.get(section).is_some_and(|section| section.get(key).is_some()))
}

/// Sets `key` in the file at `path`, which is created if it is missing.
pub fn write_setting(path: &Path, section: &str, key: &str, value: Value) -> Result<()> {
    let old_text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text?,
    };
    let new_text = set_key(&old_text, section, key, value)?;
    create_private_directory(atomic::get_parent_directory(path))?;
    Ok(atomic::write(path, new_text.as_bytes())?)
}

fn set_key(text: &str, section: &str, key: &str, mut value: Value) -> Result<String> {
    let (prefix, body, suffix) = split_marks(text);
    let mut document: DocumentMut = body.parse()?;
    let table = document.entry(section).or_insert_with(toml_edit::table).as_table_like_mut();
    let table = table.with_context(|| format!("`{section}` is not a section"))?;
    let item = table.entry(key).or_insert(Item::None);
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
    Ok([prefix, &restore_terminators(body, &document.to_string()), suffix].concat())
}

/// `toml_edit` ends every line with LF. Gives each line of `new` the terminator that it has in
/// `old`, and an inserted line that of the first line.
fn restore_terminators(old: &str, new: &str) -> String {
    let old_lines: Vec<_> = old.lines().zip(old.split_inclusive('\n')).collect();
    let new_lines: Vec<_> = new.lines().collect();
    let get_terminator =
        |index: usize| old_lines.get(index).map(|(text, line)| &line[text.len()..]);
    let default = get_terminator(0).filter(|it| !it.is_empty()).unwrap_or("\n");
    let common_count = old_lines.iter().zip(&new_lines).take_while(|(old, new)| old.0 == **new);
    let start = common_count.count();
    let inserted = start..start + new_lines.len().saturating_sub(old_lines.len());
    let mut text = String::new();
    for (index, line) in new_lines.iter().enumerate() {
        let terminator = match index {
            _ if index < inserted.start => get_terminator(index),
            _ if index < inserted.end => None,
            _ => get_terminator(index - inserted.len()),
        };
        let is_last = index + 1 == new_lines.len();
        text.extend([line, terminator.filter(|it| is_last || !it.is_empty()).unwrap_or(default)]);
    }
    text
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn only_the_value_changes() {
        for old in [
            "# mine\n[editor]\n# why\ntidy = true  # for now\n",
            "\u{feff}[editor]\r\ntidy = true\r\n\r\n[run]\r\nargs = [\r\n'a',\r\n]\r\n\x1a",
            "[editor]\r\ntheme = 'dark'\ntidy = true",
        ] {
            let new = set_key(old, "editor", "tidy", false.into()).unwrap();
            assert_eq!(new, old.replace("true", "false"));
        }
    }

    #[test]
    fn a_new_line_ends_as_the_first_does() {
        let add_key = |old| set_key(old, "editor", "tidy", false.into()).unwrap();
        assert_eq!(add_key("[editor]\r\n[run]\n"), "[editor]\r\ntidy = false\r\n[run]\n");
        assert_eq!(add_key("[run]\r\n[editor]"), "[run]\r\n[editor]\r\ntidy = false\r\n");
    }

    #[test]
    fn missing_directories_are_created_private() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join(".config/qbide/settings.toml");
        write_setting(&path, "editor", "tidy", false.into()).unwrap();
        assert!(has_setting(&path, "editor", "tidy"));
        for directory in path.ancestors().skip(1).take(2) {
            assert_eq!(directory.metadata().unwrap().mode() & 0o777, 0o700);
        }
    }
}
