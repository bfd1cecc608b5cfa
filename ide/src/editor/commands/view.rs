//! Windows, the menu bar and the command palette.

use super::global;
use crate::editor::model::{Command, Context, Dialog, Editor, Kind, OpenMenu, OutputMode, Pane};
use crate::editor::widgets::{Item, without_marker};

pub static COMMANDS: &[Command] = &[
    global("view.split", "S&plit", "Shows two editor windows, or one again", toggle_split)
        .on_if(|editor| editor.workspace.is_split()),
    global(
        "view.next-window",
        "Next &Window",
        "Gives the keyboard to the window below",
        |editor| editor.focus_next(true),
    ),
    global(
        "view.previous-window",
        "Previous Window",
        "Gives the keyboard to the window above",
        |editor| editor.focus_next(false),
    ),
    global(
        "view.maximize",
        "&Maximize",
        "Gives the window all the room, or gives it back",
        |editor| editor.panes.maximized ^= true,
    )
    .on_if(|editor| editor.panes.maximized),
    global("view.grow", "Grow Window", "Makes the window one row taller", |editor| {
        resize_pane(editor, 1)
    }),
    global("view.shrink", "Shrink Window", "Makes the window one row shorter", |editor| {
        resize_pane(editor, -1)
    }),
    global(
        "view.output",
        "O&utput Screen",
        "Shows the program's output on the whole screen",
        toggle_output,
    ),
    global("view.errors", "E&rrors", "Gives the keyboard to the list of errors", focus_errors)
        .when(|editor| !editor.problems.all.is_empty()),
    global("view.palette", "&Command Palette...", "Finds any command by its name", open_palette),
    global("view.menu", "Menu Bar", "Gives the keyboard to the menu bar", |editor| {
        editor.menu = Some(OpenMenu::BAR)
    }),
];

fn toggle_split(editor: &mut Editor) {
    editor.workspace.toggle_split();
    editor.panes.maximized = false;
    editor.focus_editor();
}

/// The rows come from the editor, or for the editor from the window next to it.
fn resize_pane(editor: &mut Editor, rows: i16) {
    let layout = editor.compute_layout();
    let find = |pane| layout.iter().position(|(shown, _)| *shown == pane);
    let (Some(grown), Some(upper)) = (find(editor.panes.focus), find(Pane::Upper)) else { return };
    if let Some(&from) = layout.get(if grown == upper { upper + 1 } else { upper }) {
        editor.panes.transfer(from, layout[grown], rows);
    }
}

fn toggle_output(editor: &mut Editor) {
    let is_interactive = editor.active_run().is_some()
        && editor.panel_holds_run()
        && editor.panes.focus == Pane::Output;
    let Some(run) = &mut editor.run else {
        return editor.set_status("No program has been run yet");
    };
    match run.shown {
        OutputMode::Screen if is_interactive => run.shown = OutputMode::Panel,
        OutputMode::Screen => editor.leave_output(),
        OutputMode::Hidden | OutputMode::Panel => {
            run.shown = OutputMode::Screen;
            editor.focus(Pane::Output);
        }
    }
}

fn focus_errors(editor: &mut Editor) {
    editor.problems.expanded = true;
    editor.focus(Pane::Errors);
}

/// `Run: Start`
pub fn full_title(command: &Command) -> String {
    let (initial, rest) = command.id.split('.').next().unwrap_or_default().split_at(1);
    format!(
        "{}{rest}: {}",
        initial.to_uppercase(),
        without_marker(command.title).trim_end_matches("...")
    )
}

fn open_palette(editor: &mut Editor) {
    let commands: Vec<_> = super::all()
        .filter(|command| command.kind != Kind::Motion && (command.enabled)(editor))
        .collect();
    let item = |command: &&Command| {
        let key = editor.settings.keymap.label(Context::Editing, command.id).unwrap_or_default();
        Item::new(full_title(command), key)
    };
    let items: Vec<_> = commands.iter().map(item).collect();
    editor.dialogs.push(Dialog::picker("Command Palette", items, move |editor, index| {
        editor.execute(commands[index])
    }));
}
