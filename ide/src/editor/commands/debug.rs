//! Steps, breakpoints and the call stack.

use super::{global, is_basic, text};
use crate::debugger::ResumeMode;
use crate::editor::model::{Breakpoints, Command, Dialog, Editor, FilePosition, Pane};
use crate::editor::text::Pos;
use crate::editor::widgets::Item;

pub static COMMANDS: &[Command] = &[
    global("debug.step", "&Step", "Runs one statement, going into any call", |editor| {
        step_program(editor, ResumeMode::StepInto)
    }),
    global(
        "debug.step-over",
        "Step &Over",
        "Runs one statement, with all that it calls",
        |editor| step_program(editor, ResumeMode::StepOver),
    ),
    global(
        "debug.step-out",
        "Step O&ut",
        "Runs until the procedure or the GOSUB returns",
        |editor| step_program(editor, ResumeMode::StepOut),
    )
    .when(Editor::can_continue),
    text(
        "debug.run-to-cursor",
        "&Run to Cursor",
        "Runs up to the cursor's statement",
        run_to_cursor,
    )
    .when(|editor| editor.active_run().is_none()),
    text(
        "debug.set-next",
        "Set &Next Statement",
        "Makes the cursor's statement the next to run",
        |editor| {
            editor.when_patched(|editor| editor.set_next(editor.cursor_location()), start_paused)
        },
    )
    .when(Editor::can_continue),
    text(
        "debug.breakpoint",
        "Toggle &Breakpoint",
        "Pauses the program at this line, or no longer",
        toggle_breakpoint,
    )
    .when(is_basic),
    text(
        "debug.condition",
        "Breakpoint Con&dition...",
        "Pauses the program at this line when an expression is true",
        prompt_for_condition,
    )
    .when(is_basic),
    global(
        "debug.clear-breakpoints",
        "&Clear All Breakpoints",
        "Takes away the breakpoints of every file",
        clear_breakpoints,
    ),
    global("debug.trace", "&Trace On", "Runs in slow motion, marking each statement", |editor| {
        editor.debugger.options.traces ^= true
    })
    .on_if(|editor| editor.debugger.options.traces),
    global(
        "debug.break-on-errors",
        "Break on &Errors",
        "Pauses at the start of the error handler",
        |editor| editor.debugger.options.breaks_on_errors ^= true,
    )
    .on_if(|editor| editor.debugger.options.breaks_on_errors),
    global(
        "view.next-statement",
        "&Next Statement",
        "Goes to where the program is paused",
        |editor| editor.show_frame(0),
    )
    .when(is_paused),
    global(
        "view.calls",
        "C&alls...",
        "Lists the calls in progress, to choose one",
        open_call_picker,
    )
    .when(is_paused),
    global(
        "view.variables",
        "&Variables",
        "Lists the variables whenever the program is paused",
        |editor| editor.debugger.options.hides_variables ^= true,
    )
    .on_if(|editor| !editor.debugger.options.hides_variables),
    global(
        "view.immediate",
        "&Immediate",
        "Goes to the window that runs a line at once",
        |editor| editor.focus(Pane::Immediate),
    )
    .when(|editor| editor.active_run().is_none()),
];

fn is_paused(editor: &Editor) -> bool {
    editor.paused_run().is_some()
}

/// The first step of a program is to its first statement, and that of a running one is a pause.
fn step_program(editor: &mut Editor, mode: ResumeMode) {
    if editor.can_continue() {
        editor.when_patched(|editor| editor.resume(mode), start_paused);
    } else if editor.active_run().is_some() {
        editor.break_run();
    } else {
        start_paused(editor);
    }
}

fn start_paused(editor: &mut Editor) {
    editor.when_built(|editor| editor.launch_paused(None));
}

fn run_to_cursor(editor: &mut Editor) {
    if editor.can_continue() {
        editor.when_patched(
            |editor| editor.resume(ResumeMode::RunTo(editor.cursor_location())),
            run_to_cursor,
        );
    } else {
        editor.when_built(|editor| editor.launch_paused(Some(editor.cursor_location())));
    }
}

/// The cursor's line, unless the user must be told that nothing can pause there.
fn find_breakable_line(editor: &mut Editor) -> Option<usize> {
    let line = editor.document().cursor().line;
    let statement = editor
        .statement_at(&FilePosition { pos: Pos::new(line, 0), ..editor.get_cursor_position() });
    if statement.is_none() {
        editor.set_status("This line has no statement to pause at");
    }
    statement.map(|_| line)
}

pub fn toggle_breakpoint(editor: &mut Editor) {
    // The user now expects a pause, and the cursor to go to it.
    editor.keyboard.last_text_key_time = None;
    let line = editor.document().cursor().line;
    if !editor.document_mut().breakpoints.clear(line) && find_breakable_line(editor).is_some() {
        editor.document_mut().breakpoints.set(line, String::new());
    }
}

fn prompt_for_condition(editor: &mut Editor) {
    let Some(line) = find_breakable_line(editor) else { return };
    let old = editor.document().breakpoints.on(line).cloned().unwrap_or_default();
    editor.dialogs.push(Dialog::prompt(
        "Breakpoint Condition",
        "&Pause if:",
        &old,
        |editor, condition| {
            let line = editor.document().cursor().line;
            editor.document_mut().breakpoints.set(line, condition.trim().to_owned());
        },
    ));
}

fn clear_breakpoints(editor: &mut Editor) {
    for document in &mut editor.workspace.documents {
        document.breakpoints = Breakpoints::default();
    }
}

fn open_call_picker(editor: &mut Editor) {
    let Some(stack) = &editor.debugger.stack else { return };
    let rows = stack.frames.iter().map(|frame| editor.describe_frame(frame));
    let items = rows.map(|(name, location)| Item::new(name, location));
    let mut dialog = Dialog::picker("Calls", items, Editor::show_frame);
    dialog.list_mut(0).select(stack.selected);
    editor.dialogs.push(dialog);
}
