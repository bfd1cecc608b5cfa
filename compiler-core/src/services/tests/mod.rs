//! Each service, asked at the `‸` in a small program.

mod hints;
mod lines;
mod names;
mod numbers;

use super::{Position, View};
use crate::source::{Encoding, FileId, NoIncludes, SourceFile};
use crate::{Request, analyze};

/// Gives `question` the program's view, the cursor's line and the cursor.
fn ask<T>(marked: &str, question: impl FnOnce(View, &str, Position) -> T) -> T {
    let (before, _) = marked.split_once('‸').expect("a cursor");
    let column = before.rsplit('\n').next().unwrap().len();
    let position = Position { line: before.matches('\n').count(), column };
    let text = marked.replace('‸', "");
    let file = SourceFile::from_text("a.bas", &text, Encoding::Utf8);
    let analysis = analyze(Request { symbols: true, ..Request::new(file) }, &NoIncludes);
    let line = text.split('\n').nth(position.line).unwrap();
    question(View::new(&analysis, FileId::MAIN), line, position)
}
