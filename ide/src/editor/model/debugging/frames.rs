//! Maps the debuggee's source locations to editor positions, and marks the selected stack frame.
//!
//! A location refers to the text that was compiled, so it is mapped through each document's
//! journal, in time linear in the number of edits since.

use std::path::Path;

use qbide_compiler_core::services::statement_at;

use crate::debugger::{Frame, Location};
use crate::editor::model::{Editor, FilePosition, Mark, MarkKind, Stack};
use crate::editor::text::{Pos, TextRange};

impl Editor {
    /// Where a line and a character of the running text, both from 1, are after the edits since.
    pub fn resolve_run_position(&self, file: &Path, line: u32, column: u32) -> FilePosition {
        let path = self.normalize_path(file);
        let mut pos = Pos::new(line.saturating_sub(1) as usize, column.saturating_sub(1) as usize);
        if let Some((index, run)) = self.workspace.find(&path).zip(self.run.as_ref()) {
            let document = &self.workspace.documents[index];
            let now = |pos| document.journal.forward(run.version, pos);
            let text = document.buffer().line(now(pos).line);
            pos.column = text.char_indices().nth(pos.column).map_or(pos.column, |(at, _)| at);
            pos = document.buffer().clamp(now(pos));
        }
        FilePosition { path, pos }
    }

    pub fn resolve_location(&self, location: &Location) -> FilePosition {
        self.resolve_run_position(&location.file, location.line, location.column)
    }

    /// The statement at a position in an open file, or the next on its line.
    pub fn statement_at(&self, position: &FilePosition) -> Option<TextRange> {
        let document = &self.workspace.documents[self.workspace.find(&position.path)?];
        let text = document.buffer().line(position.pos.line);
        let columns = statement_at(text, self.get_dialect(document), position.pos.column);
        (!columns.is_empty()).then(|| TextRange::on_line(position.pos.line, columns))
    }

    /// The location of the cursor's statement in the current text, or of its line's last statement
    /// if the cursor is past them all.
    pub fn cursor_location(&self) -> Location {
        let position = self.get_cursor_position();
        let from = |pos| self.statement_at(&FilePosition { pos, path: position.path.clone() });
        let all =
            std::iter::successors(from(Pos::new(position.pos.line, 0)), |last| from(last.end));
        let start = from(position.pos).or_else(|| all.last()).map_or(0, |found| found.start.column);
        let column = self.document().cursor_line()[..start].chars().count();
        Location {
            file: position.path,
            line: position.pos.line as u32 + 1,
            column: column as u32 + 1,
        }
    }

    pub fn set_stack(&mut self, frames: Option<Vec<Frame>>) {
        self.debugger.stack = frames.map(|frames| Stack { frames, selected: 0 });
        self.select_frame(0);
    }

    fn resolve_frame_position(&self, frame: usize) -> Option<FilePosition> {
        Some(
            self.resolve_location(
                self.debugger.stack.as_ref()?.frames.get(frame)?.location.as_ref()?,
            ),
        )
    }

    pub fn select_frame(&mut self, frame: usize) {
        if let Some(stack) = &mut self.debugger.stack {
            stack.selected = frame.min(stack.frames.len().saturating_sub(1));
        }
        self.invalidate_values();
        self.mark_statements();
    }

    /// Chooses a frame, and puts the cursor on its statement.
    pub fn show_frame(&mut self, frame: usize) {
        let focus = self.panes.focus;
        let is_there = |position: &FilePosition| {
            self.workspace.find(&position.path).is_some() || self.files.is_file(&position.path)
        };
        match self.resolve_frame_position(frame).filter(is_there) {
            Some(position) => self.go_to_program_position(&position),
            None => self.focus_editor(),
        }
        if focus.is_tree() {
            self.focus(focus);
        }
        self.select_frame(frame);
    }

    /// Opening one of the program's own files is no edit.
    fn go_to_program_position(&mut self, position: &FilePosition) {
        let is_new = self.workspace.find(&position.path).is_none();
        self.go_to_position(position);
        if is_new {
            self.sync_documents();
        }
    }

    fn mark_statements(&mut self) {
        let is_ours = |mark: &Mark| matches!(mark.kind, MarkKind::Next | MarkKind::Caller);
        self.workspace.documents.iter_mut().for_each(|document| _ = document.take_marks(is_ours));
        for (frame, kind) in [(0, MarkKind::Next), (self.debugger.frame(), MarkKind::Caller)] {
            if let Some(position) = self.resolve_frame_position(frame)
                && let Some(index) = self.workspace.find(&position.path)
            {
                let mark = Mark { kind, range: TextRange::at(position.pos) };
                self.workspace.documents[index].marks.push(mark);
            }
        }
    }

    /// A frame's name, and its file and line.
    pub fn describe_frame(&self, frame: &Frame) -> (String, String) {
        let description = frame.location.as_ref().map(|location| {
            let FilePosition { path, pos } = self.resolve_location(location);
            format!("{}:{}", path.file_name().unwrap_or_default().display(), pos.line + 1)
        });
        (frame.name.clone(), description.unwrap_or_default())
    }
}
