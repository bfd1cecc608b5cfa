//! Reports an edit that changes the inferred dialect or string encoding, and so what the rest of
//! the program means, and offers to pin the previous one with a metacommand.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source::{Encoding, FileId};
use qbide_compiler_core::syntax::{declared_dialect, declared_strings, has_code};

use crate::editor::model::{Dialog, Editor, Topic};
use crate::editor::text::{Edit, Intent, Pos};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Semantics {
    dialect: Dialect,
    strings: Encoding,
}

#[derive(Clone, Copy)]
struct Entry {
    /// What the program had when it was opened, or the user has agreed to since.
    accepted: Semantics,
    latest: Semantics,
}

/// By main file. A program that has no code has no entry, since it has no meaning to keep.
#[derive(Default)]
pub struct SemanticsByProgram(HashMap<PathBuf, Entry>);

impl Editor {
    /// Compares the current analysis with the last. Does nothing while a line is half typed.
    pub fn sync_semantics(&mut self) {
        let program = &self.program;
        let is_stable =
            program.is_current() && !(self.document().is_being_typed() && program.has_errors());
        // The text as it was opened counts, even if an edit has come before its analysis.
        let is_first = !self.semantics.0.contains_key(&program.main)
            && program.path(FileId::MAIN) == Some(&program.main);
        let Some(checked) = program.checked.as_ref().filter(|_| is_stable || is_first) else {
            return;
        };
        let (analysis, main) = (&checked.analysis, program.main.clone());
        let (source, topic) = (&analysis.sources[FileId::MAIN], Topic::Semantics(main.clone()));
        let latest = Semantics { dialect: analysis.dialect, strings: analysis.encoding };
        if !source.text().lines().any(has_code) {
            self.semantics.0.remove(&main);
            return self.notices.withdraw(&topic);
        }
        let entry = self.semantics.0.entry(main.clone());
        let entry = entry.or_insert(Entry { accepted: latest, latest });
        if std::mem::replace(&mut entry.latest, latest) == latest {
            return;
        }
        let is_declared = match entry.accepted.dialect == latest.dialect {
            true => matches!(declared_strings(source), Ok(Some(_))),
            false => matches!(declared_dialect(source), Ok(Some(_))),
        };
        if is_declared || entry.accepted == latest {
            entry.accepted = latest;
            return self.notices.withdraw(&topic);
        }
        let dialog = build_dialog(main, *entry);
        self.notify(dialog, Some(topic));
        // It follows an edit, so the next Enter is the end of that line.
        self.notices.disarm();
    }

    /// Accepts whatever the next analyses find, because the settings have selected it.
    pub fn reset_semantics(&mut self) {
        for (main, _) in self.semantics.0.drain() {
            self.notices.withdraw(&Topic::Semantics(main));
        }
    }

    /// Adds `line` at the top of the file `main`, below a `#!` line.
    fn insert_metacommand(&mut self, main: &Path, line: &str) {
        if self.open(main) {
            let document = self.document_mut();
            let start = Pos::new(document.buffer().line(0).starts_with("#!").into(), 0);
            document.change([Edit::insert(start, &format!("{line}\n"))], Intent::Command);
        }
    }
}

fn build_dialog(main: PathBuf, Entry { accepted, latest }: Entry) -> Dialog {
    let (title, keyword, effect, [old, new]) = match accepted.dialect == latest.dialect {
        true => (
            "What strings hold has changed",
            "STRINGS",
            "lengths, character codes and text in files",
            [accepted, latest].map(|it| it.strings.name()),
        ),
        false => (
            "The dialect has changed",
            "DIALECT",
            "arithmetic and the format of data files",
            [accepted, latest].map(|it| it.dialect.config().name),
        ),
    };
    let metacommand = format!("'${keyword}: {old}");
    let text = format!(
        "It was {old} and is now {new}, which changes {effect}. The line {metacommand} pins {old}."
    );
    let pinned_main = main.clone();
    Dialog::new(title)
        .with_text(text)
        .button("P&in the Old One", move |editor, _| {
            editor.insert_metacommand(&pinned_main, &metacommand)
        })
        .closing_button("&Use the New One")
        .on_cancel(move |editor, _| {
            editor.semantics.0.insert(main.clone(), Entry { accepted: latest, latest });
        })
}
