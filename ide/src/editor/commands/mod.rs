//! Every action of the IDE, by name. Menus, keymaps, the palette and the status line refer to
//! these.
//!
//! A command is a row in its subject's table, and a `fn(&mut Editor)` that changes the model and
//! queues effects.

mod bookmark;
mod browse;
mod code;
mod complete;
mod cursor;
mod debug;
mod edit;
mod file;
mod help;
mod lines;
mod menu_navigation;
mod menus;
mod navigate;
mod numbers;
mod options;
mod run;
mod save;
mod search;
mod undo;
mod view;
mod watch;

use crate::editor::model::{Command, Editor, Kind};

pub use bookmark::toggle_bookmark;
pub use complete::{accept_completion, handle_completion_key};
pub use debug::toggle_breakpoint;
pub use edit::{paste_text, type_character, type_literal};
pub use help::{follow_link, help_on_topic};
pub use menus::MENUS;
pub use navigate::go_to_definition;
pub use watch::handle_watch_key;

const fn global(
    id: &'static str,
    title: &'static str,
    about: &'static str,
    run: fn(&mut Editor),
) -> Command {
    Command { id, title, about, kind: Kind::Global, run, enabled: |_| true, is_on: |_| false }
}

const fn text(
    id: &'static str,
    title: &'static str,
    about: &'static str,
    run: fn(&mut Editor),
) -> Command {
    Command { kind: Kind::Text, ..global(id, title, about, run) }
}

const fn motion(id: &'static str, title: &'static str, run: fn(&mut Editor)) -> Command {
    Command { kind: Kind::Motion, ..global(id, title, "", run) }
}

static TABLES: &[&[Command]] = &[
    file::COMMANDS,
    save::COMMANDS,
    undo::COMMANDS,
    edit::COMMANDS,
    lines::COMMANDS,
    code::COMMANDS,
    numbers::COMMANDS,
    view::COMMANDS,
    search::COMMANDS,
    navigate::COMMANDS,
    run::COMMANDS,
    debug::COMMANDS,
    watch::COMMANDS,
    options::COMMANDS,
    help::COMMANDS,
    bookmark::COMMANDS,
    cursor::COMMANDS,
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    TABLES.iter().copied().flatten()
}

pub fn find(id: &str) -> Option<&'static Command> {
    all().find(|command| command.id == id)
}

fn is_basic(editor: &Editor) -> bool {
    editor.document().is_basic()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_its_own_name_and_is_in_the_manual() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md"))
                .unwrap();
        for command in all() {
            assert_eq!(all().filter(|other| other.id == command.id).count(), 1, "{}", command.id);
            assert!(manual.contains(&format!("`{}`", command.id)), "{}", command.id);
        }
    }
}
