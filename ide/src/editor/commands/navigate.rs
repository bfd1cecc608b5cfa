//! Going to a line, a label, a procedure, a definition, a use, or an error; and back.

use qbide_compiler_core::services::{self, Location};
use qbide_compiler_core::symbols::SymbolKind;

use super::{global, is_basic, text};
use crate::editor::model::{Command, Dialog, Editor, FilePosition, go_to_problem};
use crate::editor::text::{Pos, TextRange, format_count, motion};
use crate::editor::widgets::Item;

pub static COMMANDS: &[Command] = &[
    text("view.subs", "&SUBs...", "Lists the program's procedures", |editor| {
        editor.when_analysed(list_procedures)
    })
    .when(is_basic),
    text("view.next-sub", "N&ext SUB", "Goes to the next procedure", |editor| {
        step_procedure(editor, true)
    }),
    text("view.previous-sub", "Previous SUB", "Goes to the procedure before", |editor| {
        step_procedure(editor, false)
    }),
    text(
        "search.go-to",
        "&Go to Line or Label...",
        "Goes to a line of the file, a line number or a label",
        prompt_for_target,
    ),
    text(
        "search.definition",
        "Go to &Definition",
        "Goes to where the name at the cursor is defined",
        go_to_definition,
    )
    .when(is_basic),
    text(
        "search.references",
        "Find &Uses...",
        "Lists every use of the name at the cursor",
        |editor| editor.when_analysed(list_uses),
    )
    .when(is_basic),
    text("search.back", "Go &Back", "Returns to where the last jump began", go_back)
        .when(|editor| !editor.jump_list.is_empty()),
    global("search.next-error", "&Next Error", "Goes to the next error or warning", |editor| {
        next_problem(editor, true)
    }),
    global(
        "search.previous-error",
        "&Previous Error",
        "Goes to the error or warning before",
        |editor| next_problem(editor, false),
    ),
];

/// More than anyone reads through.
const MAX_USES: usize = 2000;

fn jump_to_line(editor: &mut Editor, line: usize) {
    let line = line.min(editor.document().buffer().last_line());
    let pos = Pos::new(line, motion::indentation(editor.document().buffer().line(line)).len());
    editor.jump_to_position(&FilePosition { pos, ..editor.get_cursor_position() });
}

fn resolve_location(editor: &Editor, location: Location) -> Option<FilePosition> {
    Some(FilePosition {
        path: editor.program.path(location.file)?.to_owned(),
        pos: TextRange::from(location).start,
    })
}

fn open_position_picker(editor: &mut Editor, title: String, rows: Vec<(Item, FilePosition)>) {
    let (items, positions): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let here = editor.get_cursor_position();
    let nearest = positions
        .iter()
        .rposition(|position| position.path == here.path && position.pos <= here.pos);
    let mut dialog = Dialog::picker(title, items, move |editor, index| {
        editor.jump_to_position(&positions[index])
    });
    dialog.list_mut(0).select(nearest.unwrap_or(0));
    editor.dialogs.push(dialog);
}

/// Each file of the program, with its procedures below it.
fn list_procedures(editor: &mut Editor) {
    let mut rows = Vec::new();
    for path in editor.program.paths() {
        let at = |line| FilePosition { path: path.to_owned(), pos: Pos::new(line, 0) };
        rows.push((Item::new(path.file_name().unwrap_or_default().to_string_lossy(), ""), at(0)));
        let outline = editor.program.view(path).map(services::View::outline).unwrap_or_default();
        let procedures = outline
            .into_iter()
            .filter(|item| matches!(item.kind, SymbolKind::Sub | SymbolKind::Function));
        rows.extend(procedures.map(|item| {
            (Item::new(format!("  {}", item.name), item.description), at(item.first_line))
        }));
    }
    open_position_picker(editor, "SUBs".to_owned(), rows);
}

/// It goes round, and the module's own code is one of the stops.
fn step_procedure(editor: &mut Editor, forward: bool) {
    let buffer = editor.document().buffer();
    let (lines, _) = services::find_section(buffer.lines(), editor.document().cursor().line);
    let count = buffer.lines().len();
    let (lines, opener) = services::find_section(
        buffer.lines(),
        (if forward { lines.end() + 1 } else { lines.start() + count - 1 }) % count,
    );
    let document = editor.document_mut();
    document.move_to(Pos::new(opener.unwrap_or(0), 0), false);
    document.view_state.top = *lines.start();
}

fn prompt_for_target(editor: &mut Editor) {
    editor.dialogs.push(Dialog::prompt("Go To", "&Line or label:", "", |editor, target| {
        let target = target.trim().trim_end_matches(':').to_owned();
        match target.strip_prefix(':').map(str::parse::<usize>) {
            Some(Ok(line)) => jump_to_line(editor, line.saturating_sub(1)),
            _ if target.is_empty() => {}
            _ if is_basic(editor) => {
                editor.when_analysed(move |editor| go_to_target(editor, &target))
            }
            _ => go_to_target(editor, &target),
        }
    }));
}

/// A number is a BASIC line number if the program has it, as that is what its errors name.
fn go_to_target(editor: &mut Editor, target: &str) {
    let outline = editor.view().map(services::View::outline).unwrap_or_default();
    let is_named = |item: &&services::Item| {
        item.name.trim_end_matches(['$', '%', '&', '!', '#']).eq_ignore_ascii_case(target)
            || item.name.eq_ignore_ascii_case(target)
    };
    match (outline.iter().find(is_named), target.parse::<usize>()) {
        (Some(item), number) => {
            jump_to_line(editor, item.first_line);
            if number.is_ok() {
                editor.set_status(format!(
                    "Line number {target}; :{target} goes to that line of the file"
                ));
            }
        }
        (None, Ok(line)) => jump_to_line(editor, line.saturating_sub(1)),
        (None, Err(_)) => editor.set_status(format!("Label not found: {target}")),
    }
}

pub fn go_to_definition(editor: &mut Editor) {
    editor.when_analysed(|editor| {
        let (cursor, view) = (editor.document().cursor().into(), editor.view());
        let position = view
            .and_then(|view| view.definition(cursor))
            .and_then(|location| resolve_location(editor, location));
        let description = view.and_then(|view| view.describe(cursor));
        editor
            .set_status(description.unwrap_or_else(|| "There is no name at the cursor".to_owned()));
        position.iter().for_each(|position| editor.jump_to_position(position));
    });
}

fn list_uses(editor: &mut Editor) {
    let uses = editor
        .view()
        .map(|view| view.references(editor.document().cursor().into()))
        .unwrap_or_default();
    let Some(checked) = editor.program.checked.as_ref().filter(|_| !uses.is_empty()) else {
        return editor.set_status("There is no name at the cursor");
    };
    let row = |&location: &Location| {
        let (source, line) = (&checked.analysis.sources[location.file], location.start.line + 1);
        let text: String = source.line(line as u32).trim().chars().take(100).collect();
        let position = resolve_location(editor, location)?;
        Some((
            Item::new(format!("{}:{line}", position.path.file_name()?.display()), text),
            position,
        ))
    };
    let rows = uses.iter().take(MAX_USES).filter_map(row).collect();
    open_position_picker(editor, format_count(uses.len(), "Use"), rows);
}

fn go_back(editor: &mut Editor) {
    if let Some(position) = editor.jump_list.pop() {
        editor.go_to_position(&position);
    }
}

fn next_problem(editor: &mut Editor, forward: bool) {
    match editor.settings.load_error.is_none() && is_basic(editor) {
        true => editor.when_analysed(move |editor| step_problem(editor, forward)),
        false => step_problem(editor, forward),
    }
}

/// The first press goes to the selected problem, if the cursor is not there yet.
fn step_problem(editor: &mut Editor, forward: bool) {
    editor.show_diagnostics();
    let Some(selected) = editor.problems.selected() else {
        return editor.set_status("There are no errors");
    };
    if selected.get_position() == editor.get_cursor_position() {
        let (count, (at, _)) = (editor.problems.all.len(), editor.problems.list.position());
        editor.problems.list.select((at + if forward { 1 } else { count - 1 }) % count);
    }
    go_to_problem(editor);
}
