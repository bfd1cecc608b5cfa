//! The `[editor]` settings. A change applies at once, and is written to the settings file.

use toml_edit::Value;

use super::global;
use crate::atomic::get_parent_directory;
use crate::editor::model::EditorOptions;
use crate::editor::model::{Command, Control, Dialog, Editor, Effect, FileEffect, Settings};
use crate::editor::widgets::List;

pub static COMMANDS: &[Command] = &[
    global(
        "options.display",
        "&Display...",
        "Chooses the theme, the keys and the width of a tab",
        open_display_dialog,
    ),
    global(
        "options.edit-settings",
        "&Edit Settings File",
        "Opens basic.toml, or else your own settings",
        edit_settings,
    ),
    global("options.syntax-check", "&Syntax Checking", "Shows errors while you type", |editor| {
        toggle_option(editor, |it| &mut it.syntax_check)
    })
    .on_if(|editor| editor.options().syntax_check),
    global(
        "options.tidy",
        "&Tidy Lines",
        "Tidies a changed line when the cursor leaves it",
        |editor| toggle_option(editor, |it| &mut it.tidy),
    )
    .on_if(|editor| editor.options().tidy),
    global(
        "options.line-numbers",
        "&Line Numbers",
        "Numbers the lines of the file in the margin",
        |editor| toggle_option(editor, |it| &mut it.line_numbers),
    )
    .on_if(|editor| editor.options().line_numbers),
    global(
        "options.procedure-view",
        "&One Procedure at a Time",
        "Shows only the cursor's procedure, as QuickBASIC did",
        |editor| toggle_option(editor, |it| &mut it.procedure_view),
    )
    .on_if(|editor| editor.options().procedure_view),
    global(
        "options.auto-number",
        "&Auto Line Numbering",
        "Gives a number to a new line below a numbered one",
        |editor| toggle_option(editor, |it| &mut it.auto_number),
    )
    .on_if(|editor| editor.options().auto_number),
];

fn list_option_values(options: &EditorOptions) -> [(&'static str, Value); 11] {
    [
        ("theme", options.theme.as_str().into()),
        ("keymap", options.keymap.as_str().into()),
        ("tab-width", i64::from(options.tab_width).into()),
        ("line-numbers", options.line_numbers.into()),
        ("scroll-bars", options.scroll_bars.into()),
        ("auto-indent", options.auto_indent.into()),
        ("tidy", options.tidy.into()),
        ("syntax-check", options.syntax_check.into()),
        ("auto-complete", options.auto_complete.into()),
        ("procedure-view", options.procedure_view.into()),
        ("auto-number", options.auto_number.into()),
    ]
}

/// Applies `new`, and saves the keys in which it differs from `old`.
fn save_options(editor: &mut Editor, old: &EditorOptions, new: EditorOptions) {
    let differing = list_option_values(&new)
        .into_iter()
        .zip(list_option_values(old))
        .filter(|((_, new), (_, old))| new.to_string() != old.to_string());
    let options = differing.map(|(option, _)| option).collect();
    let report = |editor: &mut Editor, result: anyhow::Result<()>| {
        if let Err(error) = result {
            editor.alert(format!("The change holds for now, but could not be saved: {error:#}"));
        }
    };
    editor.apply_options(new);
    let (project_file, then) = (editor.settings.project.file.clone(), Box::new(report));
    editor.emit(Effect::File(FileEffect::WriteOptions { project_file, options, then }));
}

fn toggle_option(editor: &mut Editor, switch: fn(&mut EditorOptions) -> &mut bool) {
    let (old, mut new) = (editor.options().clone(), editor.options().clone());
    *switch(&mut new) ^= true;
    save_options(editor, &old, new);
}

fn open_display_dialog(editor: &mut Editor) {
    let old = editor.options().clone();
    let choice = |names: Vec<String>, current: &str| {
        let row = names.iter().position(|name| name == current).unwrap_or(0);
        Control::List(List::of_labels(names).starting_at(row), 6)
    };
    let dialog = Dialog::new("Display")
        .with_width(55)
        .with("&Theme", choice(editor.files.list_themes(), &old.theme))
        .beside("&Keys", choice(editor.files.list_keymaps(), &old.keymap))
        .with("&Line Numbers", Control::Check(old.line_numbers))
        .beside("Auto &Indent", Control::Check(old.auto_indent))
        .with("&Scroll Bars", Control::Check(old.scroll_bars))
        .beside("Auto &Complete", Control::Check(old.auto_complete))
        .with_field("Tab &Width (1 to 16):", &old.tab_width.to_string())
        .on_change(|editor, dialog| editor.apply_options(read_options(editor.options(), dialog)));
    let kept = old.clone();
    let dialog = dialog.button("OK", move |editor, dialog| match tab_width(&dialog) {
        Some(_) => save_options(editor, &old, read_options(&old, &dialog)),
        None => {
            editor.dialogs.push(dialog);
            editor.alert("The tab width is a number from 1 to 16");
        }
    });
    editor
        .dialogs
        .push(dialog.cancel().on_cancel(move |editor, _| editor.apply_options(kept.clone())));
}

fn tab_width(dialog: &Dialog) -> Option<u8> {
    dialog.field(0).trim().parse().ok().filter(|width| (1..=16).contains(width))
}

fn read_options(old: &EditorOptions, dialog: &Dialog) -> EditorOptions {
    let name = |list| dialog.list(list).selected_label().unwrap_or_default().to_owned();
    EditorOptions {
        theme: name(0),
        keymap: name(1),
        line_numbers: dialog.checked(0),
        auto_indent: dialog.checked(1),
        scroll_bars: dialog.checked(2),
        auto_complete: dialog.checked(3),
        tab_width: tab_width(dialog).unwrap_or(old.tab_width),
        ..old.clone()
    }
}

fn edit_settings(editor: &mut Editor) {
    let Settings { load_error, project, user_file, .. } = &editor.settings;
    let load_error = load_error.as_ref().map(|error| &error.path);
    let Some(path) = load_error.or(project.file.as_ref()).or(user_file.as_ref()).cloned() else {
        return editor.alert("There is no home directory to keep settings in");
    };
    let directory = get_parent_directory(&path).to_owned();
    // If the directory cannot be created, opening the file reports the cause.
    let open = Box::new(move |editor: &mut Editor, _| _ = editor.open(&path));
    editor.emit(Effect::File(FileEffect::CreateDirectory(directory, open)));
}
