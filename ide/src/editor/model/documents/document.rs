//! One open text, with its undo history and the selections, marks and breakpoints in it.
//!
//! Every change is an [`Edit`] that goes through one function, which maps all positions through it
//! and gives the document a new version.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use qbide_compiler_core::source::Format;

use crate::editor::model::{Breakpoints, Digest};
use crate::editor::text::{Buffer, Edit, History, Intent, Journal, Pos, Selection, TextRange};

/// How far into a line, in bytes, it is read for colours, completions and the form of a call.
/// Those are worked out at every key.
pub const MAX_ANALYSED_COLUMNS: usize = 10_000;

/// What one window shows of a document.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewState {
    pub selection: Selection,
    /// The first line and the first cell in view.
    pub top: usize,
    pub left: usize,
    /// The cell that Up and Down aim for, across shorter lines.
    pub goal: Option<usize>,
    /// The cursor has moved, so the window must show it. The wheel may leave it out of view.
    pub moved: bool,
    /// The window's height when it was last fitted.
    pub rows: u16,
    /// How far shrinking has scrolled it, which growing takes back.
    pub pushed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Bookmark(Option<u8>),
    /// The line that is being typed in, to be formatted when the cursor leaves it.
    Typed,
    /// A formatted line whose names wait for the next analysis to get their capitals.
    PendingRecase,
    /// A new line that has been given a number, which goes again if the line stays empty.
    Numbered,
    Error,
    Warning,
    /// The start of the statement at which the program is paused.
    Next,
    /// The same for the frame that the user has selected.
    Caller,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    pub range: TextRange,
}

pub struct Document {
    /// Absolute. For a document that has no file, only a name to tell it by.
    pub path: PathBuf,
    /// Whether the user has named its file.
    pub has_path: bool,
    pub format: Format,
    /// In the active editor window, and in the other half of a split.
    pub view_state: ViewState,
    pub other_view_state: ViewState,
    pub marks: Vec<Mark>,
    pub breakpoints: Breakpoints,
    pub journal: Journal,
    /// What the file held when it was last read, written or reported as changed.
    pub on_disk: Option<Digest>,
    /// The state of the history in which there is nothing to save.
    pub saved: Option<u64>,
    /// Its file has been deleted, so this is the only copy.
    pub is_orphaned: bool,
    /// The text does not derive from `on_disk`, so saving it would discard another program's change.
    pub has_diverged: bool,
    /// The state of the history just after a reload. Undoing that step makes the text diverge.
    pub reloaded_state: Option<u64>,
    buffer: Buffer,
    pub history: History,
    version: u64,
}

/// Greater than the version of every text so far, and less than that of any to come.
pub fn new_version() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Document {
    pub fn untitled(path: PathBuf, text: &str) -> Self {
        let history = History::default();
        Self {
            path,
            has_path: false,
            format: Format::default(),
            view_state: ViewState::default(),
            other_view_state: ViewState::default(),
            marks: Vec::new(),
            breakpoints: Breakpoints::default(),
            journal: Journal::default(),
            on_disk: None,
            saved: Some(history.state()),
            buffer: Buffer::new(text),
            history,
            is_orphaned: false,
            has_diverged: false,
            reloaded_state: None,
            version: new_version(),
        }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Its name, with a star if it is not saved.
    pub fn title(&self) -> String {
        self.name() + if self.is_modified() { "*" } else { "" }
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        self.path
            .extension()
            .is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
    }

    /// Old programs have every extension, so only what is known to be something else is left plain.
    pub fn is_basic(&self) -> bool {
        !self.has_extension(&["toml", "txt", "md", "csv", "dat", "json", "ini", "cfg", "mak"])
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub fn cursor(&self) -> Pos {
        self.view_state.selection.cursor
    }

    pub fn cursor_line(&self) -> &str {
        self.buffer.line(self.cursor().line)
    }

    pub fn selected_range(&self) -> TextRange {
        self.view_state.selection.range()
    }

    pub fn select(&mut self, Selection { anchor, cursor }: Selection) {
        let selection =
            Selection { anchor: self.buffer.clamp(anchor), cursor: self.buffer.clamp(cursor) };
        self.view_state = ViewState { selection, goal: None, moved: true, ..self.view_state };
    }

    /// Moves the cursor, and either drops the selection or extends it.
    pub fn move_to(&mut self, cursor: Pos, extend: bool) {
        self.select(Selection {
            anchor: if extend { self.view_state.selection.anchor } else { cursor },
            cursor,
        });
    }

    /// Whether closing it would lose text.
    pub fn is_modified(&self) -> bool {
        self.is_edited() || self.is_orphaned
    }

    pub fn is_edited(&self) -> bool {
        self.saved != Some(self.history.state())
    }

    pub fn mark_saved(&mut self) {
        self.history.close_step();
        self.saved = Some(self.history.state());
        self.take_marks(|mark| mark.kind == MarkKind::PendingRecase);
        (self.is_orphaned, self.has_diverged) = (false, false);
    }

    /// Changes with the text, its path and its encoding. No two documents ever have the same.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn renew_version(&mut self) {
        self.version = new_version();
    }

    /// Makes the edits in order, as one step. The selection follows its text.
    pub fn change(&mut self, edits: impl IntoIterator<Item = Edit>, intent: Intent) {
        self.change_and_select(edits, intent, None);
    }

    pub fn change_and_select(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
        intent: Intent,
        then: Option<Selection>,
    ) {
        let before = self.view_state.selection;
        let acts = |edit: &Edit| !(edit.range.is_empty() && edit.text.is_empty());
        let inverses: Vec<_> =
            edits.into_iter().filter(acts).map(|edit| self.apply(&edit)).collect();
        if intent != Intent::Consequence {
            self.select(then.unwrap_or(self.view_state.selection));
        }
        if !inverses.is_empty() {
            self.history.record(inverses, intent, before, self.view_state.selection);
        }
    }

    /// Replaces a range as typing does: the cursor goes after the new text.
    pub fn replace(&mut self, range: TextRange, text: &str, intent: Intent) {
        let edit = Edit::replace(range, text);
        let end = edit.end();
        let is_within_line = range.start.line == range.end.line && range.start.line == end.line;
        let acts = !(range.is_empty() && text.is_empty());
        self.change_and_select([edit], intent, Some(Selection::at(end)));
        if acts && is_within_line {
            // Set anew, as text typed at the very start of the line has pushed the old mark along.
            self.take_marks(|mark| mark.kind == MarkKind::Typed && mark.line() == end.line);
            self.mark_line(end.line, MarkKind::Typed);
        }
    }

    /// Makes the text `text`, as one step that leaves alone what is the same at either end.
    pub fn replace_text(&mut self, text: &str) {
        let edit = self.buffer.edit_to(text);
        if self.buffer.slice(edit.range) != edit.text {
            self.take_marks(Mark::is_for_formatting);
            self.change([edit], Intent::Command);
        }
    }

    fn apply(&mut self, edit: &Edit) -> Edit {
        self.breakpoints.map_through_edit(&self.buffer, edit);
        let (TextRange { start, end }, inverse) = (edit.range, self.buffer.apply(edit));
        if start.line != end.line {
            // The mark of a line that is gone must not get its neighbour formatted.
            self.take_marks(|mark| {
                mark.is_for_formatting() && (start..=end).contains(&mark.range.start)
            });
        }
        let map_position = |pos: &mut Pos| {
            *pos = self.buffer.clamp(edit.range.map_position(*pos, inverse.range.end))
        };
        for view_state in [&mut self.view_state, &mut self.other_view_state] {
            map_position(&mut view_state.selection.anchor);
            map_position(&mut view_state.selection.cursor);
        }
        let mut top = Pos::new(self.other_view_state.top, 0);
        map_position(&mut top);
        self.other_view_state.top = top.line;
        let moves_lines = start.line != end.line || start.line != inverse.range.end.line;
        let is_touched = |mark: &&mut Mark| {
            moves_lines || [mark.line(), mark.range.end.line].contains(&start.line)
        };
        for mark in self.marks.iter_mut().filter(is_touched) {
            map_position(&mut mark.range.start);
            map_position(&mut mark.range.end);
        }
        self.renew_version();
        self.journal.record(self.version, inverse.clone());
        inverse
    }

    /// Undoes a step, or with `forward` redoes one.
    pub fn step(&mut self, forward: bool) {
        let Some(step) = self.history.take(forward) else { return };
        self.has_diverged |= !forward && self.reloaded_state == Some(self.history.state());
        // Formatting what was brought back would be a new edit, and the end of redo.
        self.take_marks(Mark::is_for_formatting);
        let selection = self.view_state.selection;
        let inverses = step.edits.iter().rev().map(|edit| self.apply(edit)).collect();
        self.history.record_step(forward, &step, inverses, selection);
        self.has_diverged &= self.is_edited() || self.reloaded_state != self.saved;
        self.select(step.selection);
    }

    /// Brings back the text as it was at `version`, as one step that can be undone.
    pub fn revert_to_version(&mut self, version: u64) {
        self.take_marks(Mark::is_for_formatting);
        self.change(self.journal.list_inverse_edits(version), Intent::Command);
    }

    pub fn can_step(&self, forward: bool) -> bool {
        self.history.can_step(forward)
    }

    pub fn mark_line(&mut self, line: usize, kind: MarkKind) {
        self.marks.push(Mark { kind, range: TextRange::at(Pos::new(line, 0)) });
    }

    pub fn mark_on(&self, line: usize, kind: MarkKind) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.kind == kind && mark.line() == line)
    }

    /// Whether the user has typed in the cursor's line, and not left it since.
    pub fn is_being_typed(&self) -> bool {
        self.mark_on(self.cursor().line, MarkKind::Typed).is_some()
    }

    pub fn take_marks(&mut self, predicate: impl Fn(&Mark) -> bool) -> Vec<Mark> {
        self.marks.extract_if(.., |mark| predicate(mark)).collect()
    }
}

impl Mark {
    pub fn line(&self) -> usize {
        self.range.start.line
    }

    fn is_for_formatting(&self) -> bool {
        matches!(self.kind, MarkKind::Typed | MarkKind::PendingRecase | MarkKind::Numbered)
    }

    pub fn is_bookmark(&self) -> bool {
        matches!(self.kind, MarkKind::Bookmark(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> Document {
        let mut document = Document::untitled("a.bas".into(), "");
        for c in text.chars() {
            let intent = if c == ' ' { Intent::Spacing } else { Intent::Typing };
            document.replace(document.selected_range(), &c.to_string(), intent);
        }
        document
    }

    #[test]
    fn undo_goes_word_by_word_back_to_the_saved_text() {
        let mut document = typed("one two");
        document.step(false);
        assert_eq!(document.buffer().text(), "one ");
        document.step(false);
        assert!(!document.is_modified());
        document.step(true);
        document.step(true);
        assert_eq!((document.buffer().text().as_str(), document.cursor().column), ("one two", 7));
    }

    /// Makes one change at random, which may be several edits, an undo or a redo.
    fn apply_random_edit(document: &mut Document, random: &mut fastrand::Rng) {
        use Intent::{Command, Consequence, Erasing, Spacing, Typing};
        let mut pick_position =
            || document.buffer().clamp(Pos::new(random.usize(..6), random.usize(..9)));
        let (a, b, cursor) = (pick_position(), pick_position(), document.cursor());
        let range = TextRange::between(a, b);
        let text = random.choice(["", "a", " ", "漢é", "\n", "x\n\ty\n", "e\u{301}"]).unwrap();
        let intent = random.choice([Typing, Spacing, Erasing, Command, Consequence]).unwrap();
        match random.u8(..8) {
            0 => document.step(random.bool()),
            1 => document.replace_text(text),
            2 => document.change([Edit::insert(range.end, text), Edit::delete(range)], intent),
            3 | 4 => document.replace(range, text, intent),
            _ => document.replace(TextRange::at(cursor), text, intent),
        }
    }

    #[test]
    fn undo_and_redo_restore_any_run_of_edits() {
        const FIRST: &str = "one\ntwö\n\nfour";
        let go_all_the_way = |document: &mut Document, forward| {
            while document.can_step(forward) {
                document.step(forward);
            }
            document.buffer().text()
        };
        for seed in 0..300 {
            let mut document = Document::untitled("a.bas".into(), FIRST);
            let (mut random, version) = (fastrand::Rng::with_seed(seed), new_version());
            (0..40).for_each(|_| apply_random_edit(&mut document, &mut random));
            let last = go_all_the_way(&mut document, true);
            assert_eq!(go_all_the_way(&mut document, false), FIRST, "seed {seed}");
            assert!(!document.is_modified(), "seed {seed}");
            assert_eq!(go_all_the_way(&mut document, true), last, "seed {seed}");
            document.revert_to_version(version);
            assert_eq!(document.buffer().text(), FIRST, "seed {seed}");
        }
    }

    #[test]
    fn a_bookmark_stays_with_its_line() {
        let mut document = typed("x");
        document.mark_line(0, MarkKind::Bookmark(None));
        document.change([Edit::insert(Pos::default(), "a\nb\n")], Intent::Command);
        assert!(document.mark_on(2, MarkKind::Bookmark(None)).is_some());
    }
}
