//! The menu bar. Items are command names; their titles and shortcuts are looked up when shown.

use super::find;
use crate::editor::model::Command;

pub struct Menu {
    /// `&` precedes the access letter.
    pub title: &'static str,
    /// The groups have a rule between them.
    groups: &'static [&'static [&'static str]],
}

impl Menu {
    /// The rows of the drop-down; `None` is a rule.
    pub fn rows(&self) -> Vec<Option<&'static Command>> {
        let group = |ids: &&[&str]| ids.iter().map(|id| find(id)).collect::<Vec<_>>();
        self.groups.iter().map(group).collect::<Vec<_>>().join(&None)
    }
}

pub const MENUS: &[Menu] = &[
    Menu {
        title: "&File",
        groups: &[
            &["file.new", "file.open", "file.recent", "file.samples", "file.merge"],
            &["file.save", "file.save-as", "file.save-all"],
            &["file.switch", "file.close"],
            &["file.exit"],
        ],
    },
    Menu {
        title: "&Edit",
        groups: &[
            &["edit.undo", "edit.redo"],
            &["edit.cut", "edit.copy", "edit.paste", "edit.clear", "edit.select-all"],
            &["edit.comment", "code.complete", "code.rename", "code.renumber", "code.format"],
            &["code.new-sub", "code.new-function", "edit.ascii-chart"],
        ],
    },
    Menu {
        title: "&View",
        groups: &[
            &["view.subs", "view.next-sub", "view.split", "view.next-window", "view.maximize"],
            &["view.next-statement", "view.calls", "view.variables", "view.immediate"],
            &["view.output", "view.errors"],
            &["view.palette"],
        ],
    },
    Menu {
        title: "&Search",
        groups: &[
            &["search.find", "search.selected", "search.next", "search.previous", "search.change"],
            &["search.go-to", "search.definition", "search.references", "search.back"],
            &["search.next-error", "search.previous-error"],
            &["bookmark.toggle", "bookmark.next"],
        ],
    },
    Menu {
        title: "&Run",
        groups: &[
            &["run.start", "run.restart", "run.break", "run.stop"],
            &["run.arguments", "run.speed"],
            &["run.make-exe"],
            &["run.set-main"],
        ],
    },
    Menu {
        title: "&Debug",
        groups: &[
            &["debug.step", "debug.step-over", "debug.step-out", "debug.run-to-cursor"],
            &["watch.add", "watch.instant", "watch.point", "watch.delete", "watch.delete-all"],
            &["debug.breakpoint", "debug.condition", "debug.clear-breakpoints"],
            &["debug.trace", "debug.break-on-errors", "debug.set-next"],
        ],
    },
    Menu {
        title: "&Options",
        groups: &[
            &["options.display", "options.edit-settings"],
            &[
                "options.syntax-check",
                "options.tidy",
                "options.line-numbers",
                "options.procedure-view",
                "options.auto-number",
            ],
        ],
    },
    Menu {
        title: "&Help",
        groups: &[
            &["help.index", "help.contents", "help.topic", "help.on-help"],
            &["help.keys", "help.about"],
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::widgets::access_letter;

    #[test]
    fn every_item_is_a_command_with_its_own_access_letter() {
        for menu in MENUS {
            let mut letters = Vec::new();
            for id in menu.groups.concat() {
                let letter = find(id).and_then(|command| access_letter(command.title));
                assert!(letter.is_some() && !letters.contains(&letter), "{id}");
                letters.push(letter);
            }
        }
    }
}
