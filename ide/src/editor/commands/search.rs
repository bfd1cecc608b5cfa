//! Find and Change.

use super::text;
use crate::editor::model::{Command, Control, Dialog, Editor};
use crate::editor::text::{Edit, Intent, Pos, Search, Selection, TextRange, format_count, motion};

pub static COMMANDS: &[Command] = &[
    text("search.find", "&Find...", "Looks for some text", open_find_dialog),
    text(
        "search.selected",
        "&Selected Text",
        "Looks for the selection, or the word at the cursor",
        find_selected,
    ),
    text("search.next", "&Repeat Last Find", "Goes to the next match", |editor| {
        repeat_search(editor, true)
    }),
    text("search.previous", "Find Back&ward", "Goes to the match before", |editor| {
        repeat_search(editor, false)
    }),
    text("search.change", "&Change...", "Replaces some text with another", open_change_dialog),
];

/// The selection if it is within a line, else the word at the cursor.
fn find_search_seed(editor: &Editor) -> TextRange {
    let (document, selected) = (editor.document(), editor.document().selected_range());
    let Pos { line, column } = document.cursor();
    match !selected.is_empty() && selected.start.line == selected.end.line {
        true => selected,
        false => TextRange::on_line(line, motion::word_at(document.cursor_line(), column)),
    }
}

fn build_search_dialog(editor: &Editor, title: &str, replacement: Option<&str>) -> Dialog {
    let seed = editor.document().buffer().slice(find_search_seed(editor));
    let mut dialog = Dialog::new(title)
        .with_width(58)
        .with_field("&Find What:", if seed.is_empty() { &editor.search.text } else { &seed });
    if let Some(replacement) = replacement {
        dialog = dialog.with_field("Change &To:", replacement);
    }
    dialog
        .with("&Match Upper/Lowercase", Control::Check(editor.search.match_case))
        .beside("&Whole Word", Control::Check(editor.search.whole_word))
}

fn take_search(editor: &mut Editor, dialog: &Dialog) {
    editor.search = Search {
        text: dialog.field(0).to_owned(),
        match_case: dialog.checked(0),
        whole_word: dialog.checked(1),
    };
}

fn open_find_dialog(editor: &mut Editor) {
    let dialog = build_search_dialog(editor, "Find", None).button("OK", |editor, dialog| {
        take_search(editor, &dialog);
        go_to_match(editor, true);
    });
    editor.dialogs.push(dialog.cancel());
}

fn find_selected(editor: &mut Editor) {
    let range = find_search_seed(editor);
    editor.search.text = editor.document().buffer().slice(range);
    editor.document_mut().select(Selection::of(range));
    repeat_search(editor, true);
}

fn repeat_search(editor: &mut Editor, forward: bool) {
    if editor.search.text.is_empty() {
        open_find_dialog(editor)
    } else {
        go_to_match(editor, forward)
    }
}

fn go_to_match(editor: &mut Editor, forward: bool) {
    let (search, buffer, from) =
        (&editor.search, editor.document().buffer(), editor.document().selected_range());
    let found =
        if forward { search.next(buffer, from.end) } else { search.previous(buffer, from.start) };
    let Some(found) = found else { return report_no_match(editor) };
    if forward && found.start < from.end || !forward && found.start >= from.start {
        editor.set_status(if found == from {
            "This is the only match"
        } else {
            "The search has gone round to the other end"
        });
    }
    editor.document_mut().select(Selection::of(found));
}

fn report_no_match(editor: &mut Editor) {
    editor.set_status(format!("Match not found: {}", editor.search.text));
}

fn open_change_dialog(editor: &mut Editor) {
    let start = |editor: &mut Editor, dialog: &Dialog| {
        take_search(editor, dialog);
        editor.replacement = dialog.field(1).to_owned();
    };
    let dialog = build_search_dialog(editor, "Change", Some(&editor.replacement))
        .button("Find and &Verify", move |editor, dialog| {
            start(editor, &dialog);
            let from = find_search_seed(editor).start;
            ReplaceSession { from, stop: from, has_wrapped: false, seen: 0, changed: 0 }
                .prompt_next(editor);
        })
        .button("&Change All", move |editor, dialog| {
            start(editor, &dialog);
            let matches = editor.search.all(editor.document().buffer()).collect();
            replace_matches(editor, matches, 0);
        });
    editor.dialogs.push(dialog.cancel());
}

/// Changes `matches`, which are in order, in one step.
fn replace_matches(editor: &mut Editor, matches: Vec<TextRange>, changed_before: usize) {
    if matches.len() + changed_before == 0 {
        return report_no_match(editor);
    }
    let edits: Vec<_> =
        matches.iter().map(|&found| Edit::replace(found, &editor.replacement)).collect();
    let document = editor.document_mut();
    document.change(document.buffer().by_lines(&edits), Intent::Command);
    editor.set_status(format!("Made {}", format_count(matches.len() + changed_before, "change")));
}

/// One trip round the text from the cursor, asking at each match.
#[derive(Clone, Copy)]
struct ReplaceSession {
    from: Pos,
    stop: Pos,
    has_wrapped: bool,
    seen: usize,
    changed: usize,
}

impl ReplaceSession {
    fn is_ahead(self, found: TextRange) -> bool {
        match self.has_wrapped {
            true => found.start >= self.from && found.end <= self.stop,
            false => found.start >= self.from || found.end <= self.stop,
        }
    }

    fn prompt_next(self, editor: &mut Editor) {
        let Some(found) = editor
            .search
            .next(editor.document().buffer(), self.from)
            .filter(|found| self.is_ahead(*found))
        else {
            return if self.seen == 0 {
                report_no_match(editor)
            } else {
                editor.set_status(format!("Made {}", format_count(self.changed, "change")))
            };
        };
        editor.document_mut().select(Selection::of(found));
        let here = Self {
            from: found.start,
            has_wrapped: self.has_wrapped || found.start < self.from,
            seen: self.seen + 1,
            ..self
        };
        // The selection follows its text if the file is reloaded meanwhile.
        let dialog = Dialog::new("Change")
            .button("&Change", move |editor, _| here.change(editor))
            .button("&Skip", move |editor, _| {
                Self { from: editor.document().selected_range().end, ..here }.prompt_next(editor)
            })
            .button("Change &All", move |editor, _| {
                let rest = editor
                    .search
                    .all(editor.document().buffer())
                    .filter(|found| here.is_ahead(*found))
                    .collect();
                replace_matches(editor, rest, here.changed);
            });
        editor.dialogs.push(Dialog { avoids_cursor: true, ..dialog.cancel() });
    }

    fn change(self, editor: &mut Editor) {
        let edit = Edit::replace(editor.document().selected_range(), &editor.replacement);
        let from = edit.end();
        let stop =
            if self.has_wrapped { edit.range.map_position(self.stop, from) } else { self.stop };
        editor.document_mut().change_and_select([edit], Intent::Command, Some(Selection::at(from)));
        Self { from, stop, changed: self.changed + 1, ..self }.prompt_next(editor);
    }
}
