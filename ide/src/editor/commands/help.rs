//! The help window, and what the IDE says about itself.

use super::{global, view};
use crate::editor::model::{Command, Context, Dialog, Editor, HelpWindow, Link, Pane};
use crate::editor::text::{Edit, Intent, Pos};
use crate::editor::widgets::Item;
use crate::help::{self, Page};

pub static COMMANDS: &[Command] = &[
    global("help.index", "&Index", "Lists every keyword", |editor| {
        show_page(editor, help::index())
    }),
    global("help.contents", "&Contents", "Lists the subjects and the lessons", |editor| {
        show_page(editor, help::contents())
    }),
    global(
        "help.topic",
        "&Topic",
        "Explains the keyword or the error at the cursor",
        help_on_topic,
    ),
    global("help.on-help", "&Help on Help", "Explains how to use help", |editor| {
        show_page(editor, help::help_on_help())
    }),
    global("help.back", "Back", "Returns to the help page before", |editor| {
        editor.help.iter_mut().for_each(HelpWindow::back)
    })
    .when(|editor| editor.help.is_some()),
    global("help.keys", "&Keys...", "Lists what every key does", open_key_list),
    global("help.about", "&About...", "Shows the version", show_about),
];

fn show_page(editor: &mut Editor, page: &'static Page) {
    editor.help.get_or_insert_with(|| HelpWindow::new(page)).open(page);
    editor.focus(Pane::Help);
}

pub fn help_on_topic(editor: &mut Editor) {
    if editor.panes.focus == Pane::Help {
        return follow_link(editor);
    }
    let (position, document) = (editor.get_cursor_position(), editor.document());
    let on_line = editor.problems.on_line(&position).map(|index| &editor.problems.all[index]);
    let problem =
        if editor.panes.focus == Pane::Errors { editor.problems.selected() } else { on_line };
    // Just where F5 has put the cursor the error is the topic; elsewhere a keyword is.
    let is_on_error = editor.panes.focus == Pane::Errors
        || problem.is_some_and(|problem| {
            problem.get_position() == position
                && (editor.problems.expanded || editor.run_error.is_some())
        });
    let error = problem.and_then(|problem| help::find(problem.help_topic?));
    let keyword = help::at_cursor(document.cursor_line(), position.pos.column);
    let description = editor.view().and_then(|view| view.describe(position.pos.into()));
    match (if is_on_error { error.or(keyword) } else { keyword.or(error) }, description) {
        (Some(page), _) => show_page(editor, page),
        (None, Some(description)) => editor.set_status(description),
        (None, None) => show_page(editor, help::contents()),
    }
}

pub fn follow_link(editor: &mut Editor) {
    let Some((link, window)) =
        editor.help.as_mut().and_then(|window| Some((window.selected_link()?, window)))
    else {
        return;
    };
    match link {
        Link::Page(page) => window.open(page),
        Link::Back => window.back(),
        Link::Insert(code) => {
            editor.help = None;
            editor.focus_editor();
            let start = Pos::new(editor.document().cursor().line, 0);
            editor
                .document_mut()
                .change([Edit::insert(start, &format!("{}\n", code.trim_end()))], Intent::Command);
        }
        Link::Run(code) => {
            editor.help = None;
            editor.program.pinned = None;
            editor.open_untitled("example.bas", code);
            editor.restart();
        }
    }
}

fn open_key_list(editor: &mut Editor) {
    let keymap = &editor.settings.keymap;
    let rows = [(Context::Editing, ""), (Context::Running, " (while running)")]
        .into_iter()
        .flat_map(|(context, note)| {
            super::all().filter_map(move |command| {
                let keys: Vec<_> = keymap.labels(context, command.id).collect();
                (!keys.is_empty()).then(|| {
                    (Item::new(view::full_title(command) + note, keys.join(", ")), command)
                })
            })
        });
    let (items, commands): (Vec<_>, Vec<_>) = rows.unzip();
    editor
        .dialogs
        .push(Dialog::picker("Keys", items, move |editor, index| editor.execute(commands[index])));
}

fn show_about(editor: &mut Editor) {
    editor.alert(concat!(
        "qbide ",
        env!("CARGO_PKG_VERSION"),
        "\n\n",
        env!("CARGO_PKG_DESCRIPTION"),
        "\n\nLicence: ",
        env!("CARGO_PKG_LICENSE")
    ));
}
