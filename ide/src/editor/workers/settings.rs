//! Loads themes and keymaps, and stores `[editor]` options.

use std::path::Path;

use anyhow::Context as _;
use toml_edit::Value;

use super::disk::{Disk, list_directory};
use crate::editor::commands;
use crate::editor::config::{Entry, Key, Kind, THEMES, Theme};
use crate::editor::model::{Binding, Context, FileReader, Keymap, Settings};
use crate::project::{PROJECT_FILE, Project, SettingsError, has_setting, nearest, write_setting};

const SECTION: &str = "editor";

pub const KEYMAPS: Kind = Kind {
    noun: "keymap",
    directory: "keymaps",
    built_in: &[
        ("default", include_str!("../../../../keymaps/default.toml")),
        ("classic", include_str!("../../../../keymaps/classic.toml")),
    ],
    sections: &["keys", "running"],
};

impl Disk {
    pub(super) fn read_settings(
        &self,
        directory: &Path,
        project: Result<Project, SettingsError>,
    ) -> Settings {
        let (load_error, project) = (project.as_ref().err().cloned(), project.unwrap_or_default());
        let config_directory = self.get_config_directory();
        let (theme, mut errors) =
            Theme::load(&project.editor.theme, config_directory, self.color_depth);
        let (keymap, keymap_errors) = load_keymap(&project.editor.keymap, config_directory);
        errors.extend(keymap_errors);
        let mut paths = vec![directory.join(PROJECT_FILE)];
        paths.extend(self.user_file.iter().chain(&project.file).cloned());
        paths.extend(load_error.as_ref().map(|error| error.path.clone()));
        for config_directory in config_directory.iter() {
            for subdirectory in [THEMES, KEYMAPS].map(|kind| config_directory.join(kind.directory))
            {
                paths.extend(list_directory(&subdirectory));
                paths.push(subdirectory);
            }
        }
        Settings {
            directory: directory.to_owned(),
            user_file: self.user_file.clone(),
            dependencies: paths.iter().map(|path| self.make_absolute(path)).collect(),
            project,
            theme,
            keymap,
            load_error,
            errors,
        }
    }

    /// Writes each key where it takes effect: in `project_file` if that sets it, else in the user's.
    pub(super) fn write_options(
        &self,
        project_file: Option<&Path>,
        options: Vec<(&str, Value)>,
    ) -> anyhow::Result<()> {
        options.into_iter().try_for_each(|(key, value)| {
            let path = project_file.filter(|path| has_setting(path, SECTION, key));
            let path = path.or(self.user_file.as_deref()).context("there is no home directory")?;
            write_setting(path, SECTION, key, value)
        })
    }
}

fn load_keymap(name: &str, config_directory: Option<&Path>) -> (Keymap, Vec<SettingsError>) {
    let (mut layers, mut keymap) = (KEYMAPS.load(name, config_directory), Keymap::default());
    for entry in layers.files.iter().rev().flatten() {
        match parse_binding(entry) {
            Ok(binding) => keymap.push(binding),
            Err(message) => layers.errors.push(entry.error(message)),
        }
    }
    (keymap, layers.errors)
}

fn parse_binding(entry: &Entry) -> Result<Binding, String> {
    let keys: Vec<Key> = entry.key.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let (first, second) = match keys[..] {
        [first] => (first, None),
        [first, second] => (first, Some(second.as_second())),
        _ => return Err("bind one key, or a chord of two".to_owned()),
    };
    let command = commands::find(&entry.value);
    if command.is_none() && entry.value != "none" {
        let all: Vec<_> = commands::all().collect();
        let nearest = nearest(&entry.value, &all, |command| command.id).id;
        return Err(format!("unknown command `{}`; did you mean `{nearest}`?", entry.value));
    }
    let context = if entry.section == "running" { Context::Running } else { Context::Editing };
    Ok(Binding { context, first, second, command })
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode;

    use super::*;

    fn find_bound_command(
        keymap: &Keymap,
        first: &str,
        second: Option<&str>,
    ) -> Option<&'static str> {
        let second = second.map(|key| key.parse().unwrap());
        keymap.command(Context::Editing, first.parse().unwrap(), second).map(|command| command.id)
    }

    #[test]
    fn every_function_key_has_a_second_binding() {
        for (name, _) in KEYMAPS.built_in {
            let (keymap, errors) = load_keymap(name, None);
            assert_eq!(errors, []);
            let is_function = |binding: &&Binding| matches!(binding.first.code, KeyCode::F(_));
            for binding in [Context::Editing, Context::Running]
                .into_iter()
                .flat_map(|it| keymap.in_context(it))
                .filter(is_function)
            {
                let id = |binding: &Binding| binding.command.map(|command| command.id);
                let mut others =
                    keymap.in_context(binding.context).filter(|other| !is_function(other));
                assert!(
                    others.any(|other| id(other) == id(binding)),
                    "{} in {name}",
                    binding.label()
                );
            }
        }
    }

    #[test]
    fn a_chord_takes_over_its_first_key_and_ignores_a_held_ctrl() {
        let (classic, _) = load_keymap("classic", None);
        assert_eq!(find_bound_command(&classic, "ctrl+q", None), None);
        assert_eq!(find_bound_command(&classic, "ctrl+q", Some("ctrl+d")), Some("cursor.line-end"));
        assert_eq!(find_bound_command(&classic, "f5", None), Some("run.start"));
    }
}
