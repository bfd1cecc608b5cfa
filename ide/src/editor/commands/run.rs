//! Running the program, and making an executable of it.

use std::ffi::OsString;
use std::path::PathBuf;

use qbide_abi::settings::Speed;
use qbide_compiler_core::backend::Emit;
use qbide_host::channel::ToProgram;

use super::global;
use crate::debugger::ResumeMode;
use crate::driver::Job;
use crate::editor::model::{Command, Dialog, Editor, Pane, Run};
use crate::editor::widgets::{Axis, Scroll};

pub static COMMANDS: &[Command] = &[
    global(
        "run.start",
        "&Start",
        "Runs the program as it stands, or lets it go on",
        start_or_resume,
    ),
    global(
        "run.restart",
        "&Restart",
        "Runs the program afresh, even if it is running",
        Editor::restart,
    ),
    global("run.break", "&Break", "Pauses the running program", Editor::break_run)
        .when(|editor| editor.run.as_ref().is_some_and(Run::is_busy)),
    global("run.stop", "S&top", "Ends the running or paused program", stop_run)
        .when(|editor| is_running(editor) || editor.paused_run().is_some()),
    global(
        "run.arguments",
        "Modify &COMMAND$...",
        "Sets the arguments that the program gets",
        prompt_for_arguments,
    ),
    global(
        "run.speed",
        "Change &Pace",
        "Steps through auto, full, XT, 386 and 486 speed",
        cycle_speed,
    ),
    global("run.make-exe", "Make E&XE File...", "Writes a standalone executable", |editor| {
        editor.when_analysed(prompt_for_executable)
    }),
    global(
        "run.set-main",
        "Set &Main Module",
        "Makes this file the one that runs, whichever is in view",
        set_main,
    )
    .on_if(|editor| editor.program.pinned.is_some()),
    global(
        "run.send-key",
        "Send Next Key",
        "Gives the program a key that the IDE would take",
        |editor| editor.keyboard.literal = true,
    )
    .when(Editor::program_has_keyboard),
    global("output.page-up", "Page Up", "Shows earlier output", |editor| scroll_output(editor, -1))
        .when(is_running),
    global("output.page-down", "Page Down", "Shows later output", |editor| {
        scroll_output(editor, 1)
    })
    .when(is_running),
];

fn is_running(editor: &Editor) -> bool {
    editor.active_run().is_some()
}

fn start_or_resume(editor: &mut Editor) {
    match editor.active_run().filter(|run| !run.is_stale && run.main == editor.program.main) {
        Some(_) => editor.focus_output(),
        None if editor.can_continue() => {
            editor.when_patched(|editor| editor.resume(ResumeMode::Run), Editor::restart)
        }
        None => editor.restart(),
    }
}

fn stop_run(editor: &mut Editor) {
    editor.run.iter_mut().for_each(|run| run.stop());
}

fn scroll_output(editor: &mut Editor, pages: isize) {
    editor.scroll(Pane::Output, Axis::Vertical, Scroll::By(pages * editor.output_page()));
}

fn cycle_speed(editor: &mut Editor) {
    let old = editor.speed.or(editor.settings.project.settings.speed).unwrap_or_default();
    let new = Speed::ALL[(old as usize + 1) % Speed::ALL.len()];
    editor.speed = Some(new);
    // A named machine needs a build that meters every statement.
    editor.invalidate();
    editor.run.iter_mut().for_each(|run| run.forward(ToProgram::Speed(new)));
    editor.set_status(format!("Pace: {new}"));
}

fn prompt_for_arguments(editor: &mut Editor) {
    let quoted = |argument: &OsString| match argument.to_string_lossy() {
        word if word.is_empty() || word.contains(' ') => format!("\"{word}\""),
        word => word.into_owned(),
    };
    let old: Vec<_> = editor
        .arguments
        .as_ref()
        .unwrap_or(&editor.settings.project.args)
        .iter()
        .map(quoted)
        .collect();
    editor.dialogs.push(Dialog::prompt(
        "Modify COMMAND$",
        "&Arguments:",
        &old.join(" "),
        |editor, line| editor.arguments = Some(split_arguments(line)),
    ));
}

/// Splits at spaces that are not within double quotes, as DOS did.
fn split_arguments(line: &str) -> Vec<OsString> {
    let mut is_quoted = false;
    let words = line.split(|c| {
        is_quoted ^= c == '"';
        c == ' ' && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "").into()).collect()
}

fn set_main(editor: &mut Editor) {
    let (path, name) = (editor.document().path.clone(), editor.document().name());
    editor.program.pinned = (editor.program.pinned.as_ref() != Some(&path)).then_some(path);
    editor.set_status(if editor.program.pinned.is_some() {
        format!("{name} is the main module")
    } else {
        "The file in view is the one that runs".to_owned()
    });
    editor.select_main_file();
}

fn prompt_for_executable(editor: &mut Editor) {
    if editor.program.has_errors() {
        return editor.show_errors();
    }
    let Ok(job) = editor.create_job() else { return };
    let output = editor.files.shorten(&job.output(Emit::Exe)).to_string_lossy().into_owned();
    editor.dialogs.push(Dialog::prompt(
        "Make EXE File",
        "EXE File &Name:",
        &output,
        move |editor, name| {
            make_executable(editor, &job, editor.files.make_absolute(name.trim().as_ref()))
        },
    ));
}

fn make_executable(editor: &mut Editor, job: &Job, output: PathBuf) {
    if !editor.files.is_file(&output) || editor.files.is_executable(&output) {
        return editor.make(job.clone(), output);
    }
    editor.alert(format!(
        "{} is not a program, so it has been left alone. Choose another name.",
        editor.files.shorten(&output).display()
    ));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_keep_an_argument_together() {
        assert_eq!(
            split_arguments(r#" one  "two three" "" c:\x"#),
            ["one", "two three", "", r"c:\x"]
        );
    }
}
