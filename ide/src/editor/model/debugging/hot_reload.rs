//! Edit and continue: sends the current text to a debuggee that is paused or has ended.
//!
//! The debugger accepts or refuses the text as a whole, so a refusal leaves the run unchanged.

use crate::debugger::{Command, Event, Frame, Location, Refusal};
use crate::editor::model::{Context, Dialog, Editor, format_typed_lines, new_version};

type Relocation = Result<Vec<Frame>, Refusal>;

impl Editor {
    /// Checks the files on disk, then calls `then` with whether the run lacks any edit.
    fn check_for_edits(&mut self, then: impl FnOnce(&mut Self, bool) + 'static) {
        self.check_disk(|editor| {
            let is_edited = editor.run.as_ref().is_some_and(|run| run.is_stale);
            then(editor, is_edited)
        });
    }

    /// Runs `then` once the paused program has the edits, or else shows why it cannot have them.
    /// If the text has become a different program, ends the run and calls `start_afresh`.
    pub fn when_patched(
        &mut self,
        then: impl FnOnce(&mut Self) + 'static,
        start_afresh: fn(&mut Self),
    ) {
        self.check_for_edits(move |editor, is_edited| match is_edited {
            true => editor.require_patch(then, start_afresh),
            false => then(editor),
        });
    }

    fn require_patch(
        &mut self,
        then: impl FnOnce(&mut Self) + 'static,
        start_afresh: fn(&mut Self),
    ) {
        format_typed_lines(self, None);
        self.when_analysed(move |editor| match editor.is_blocked_by_errors() {
            true => editor.show_errors(),
            false => editor.patch(move |editor, outcome| match outcome {
                Ok(()) => then(editor),
                Err(refusal) if refusal.is_new_program => {
                    editor.terminate_run();
                    start_afresh(editor);
                }
                Err(refusal) => editor.offer_restart(refusal),
            }),
        });
    }

    /// Runs `then` with the edits if they apply, and otherwise with the program as it was.
    pub fn try_patch(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.check_for_edits(|editor, is_edited| match is_edited {
            true => editor.attempt_patch(then),
            false => then(editor),
        });
    }

    fn attempt_patch(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.when_analysed(|editor| match editor.program.can_run {
            true => editor.patch(|editor, outcome| {
                if let Err(Refusal { message: reason, .. }) = outcome {
                    editor.set_status(format!("Your edits are not in the program: {reason}"));
                }
                then(editor)
            }),
            false => then(editor),
        });
    }

    fn patch(&mut self, then: impl FnOnce(&mut Self, Result<(), Refusal>) + 'static) {
        let (Ok(job), version) = (self.create_job(), new_version()) else { return };
        self.request_relocation(Command::Replace(job.into()), move |editor, moved| {
            if let Some(run) = editor.run.as_mut().filter(|_| moved.is_ok()) {
                (run.version, run.is_stale) = (version, false);
                run.is_patched |= run.is_paused();
                run.connection.invalidate_breakpoints();
                editor.sync_breakpoints();
            }
            let outcome = editor.take_frames(moved);
            then(editor, outcome);
        });
    }

    /// Says that a run which has continued with an edit did not run that text from its start.
    pub fn announce_patch(&mut self) {
        if self.run.as_ref().is_some_and(|run| run.is_patched) {
            let key = self.settings.keymap.label(Context::Editing, "run.restart");
            let key = key.as_deref().unwrap_or("Run > Restart");
            self.set_status(format!(
                "Continued after your edit; {key} restarts from the beginning"
            ));
        }
    }

    /// Sends `command` and queues input until its reply, which may take as long as a build.
    fn request_relocation(
        &mut self,
        command: Command,
        then: impl FnOnce(&mut Self, Relocation) + 'static,
    ) {
        let Some(run) = self.run.as_mut().filter(|run| run.accepts_requests()) else { return };
        self.input_queue.awaits_debuggee = true;
        run.connection.request(command, |editor, answer| {
            editor.stop_waiting();
            if let Event::Relocated(moved) = answer {
                then(editor, moved);
            }
        });
    }

    fn take_frames(&mut self, moved: Relocation) -> Result<(), Refusal> {
        let (frames, selected) = (moved?, self.debugger.frame());
        self.set_stack(self.paused_run().map(|_| frames));
        self.select_frame(selected);
        Ok(())
    }

    /// Makes the statement at `location` the next to run.
    pub fn set_next(&mut self, location: Location) {
        self.request_relocation(Command::SetNextStatement(location), |editor, moved| match editor
            .take_frames(moved)
        {
            Ok(()) => {
                editor.clear_failure();
                editor.show_frame(0);
            }
            Err(refusal) => editor.alert(refusal.message),
        });
    }

    fn offer_restart(&mut self, Refusal { message: reason, .. }: Refusal) {
        self.discard_program_input();
        let dialog = Dialog::new("The program cannot go on with this edit")
            .with_text(reason)
            .button("&Restart", |editor, _| editor.restart())
            .button("&Take It Back", |editor, _| editor.revert_edits());
        self.dialogs.push(dialog.cancel());
    }

    fn revert_edits(&mut self) {
        let Some(version) = self.run.as_ref().map(|run| run.version) else { return };
        let paths: Vec<_> = self.program.paths().map(ToOwned::to_owned).collect();
        let documents = self.workspace.documents.iter_mut();
        for document in documents.filter(|document| paths.contains(&document.path)) {
            document.revert_to_version(version);
        }
        self.show_frame(0);
        self.set_status("The text is as the program has it; Undo brings your edit back");
    }
}
