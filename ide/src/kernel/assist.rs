//! The requests that help with writing a cell. They use the editor's services.

use jupyter_protocol::{
    CodeMirrorMode, CompleteReply, InspectReply, IsCompleteReply, KernelInfoReply, LanguageInfo,
    Media, MediaType, ReplyStatus,
};
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::services::{Position, View, has_open_block};
use qbide_compiler_core::source::FileId;

use super::Kernel;
use crate::help::{self, Page};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const HELP_WIDTH: usize = 78;

pub fn kernel_info(dialect: Dialect) -> KernelInfoReply {
    let dialect = dialect.config().name;
    KernelInfoReply {
        status: ReplyStatus::Ok,
        protocol_version: "5.3".into(),
        implementation: "qbide".into(),
        implementation_version: VERSION.into(),
        language_info: LanguageInfo {
            name: "basic".into(),
            version: dialect.into(),
            mimetype: Some("text/x-vb".into()),
            file_extension: Some(".bas".into()),
            pygments_lexer: Some("qbasic".into()),
            codemirror_mode: Some(CodeMirrorMode::Simple("vb".into())),
            nbconvert_exporter: None,
        },
        banner: format!("qbide {VERSION}, dialect {dialect}"),
        help_links: Vec::new(),
        debugger: false,
        error: None,
    }
}

/// The line that holds a cursor, and the cursor's place. Jupyter counts characters.
fn locate(code: &str, cursor: usize) -> (&str, Position) {
    let before = &code[..code.char_indices().nth(cursor).map_or(code.len(), |(at, _)| at)];
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let position = Position { line: before.matches('\n').count(), column: before.len() - start };
    (code[start..].lines().next().unwrap_or_default(), position)
}

fn page_text(page: &Page) -> String {
    let lines = page.lines(HELP_WIDTH).into_iter();
    let lines = lines.map(|line| line.spans.into_iter().map(|span| span.text).collect::<String>());
    format!("{}\n\n{}", page.title, lines.collect::<Vec<_>>().join("\n"))
}

impl Kernel {
    /// Asks about a place in a cell, with the earlier cells' declarations in sight.
    fn ask<T>(
        &self,
        code: &str,
        at: Position,
        question: impl FnOnce(View, Position) -> T,
    ) -> Option<T> {
        let (program, job) = self.build_program(code);
        let analysis = job.analyze(true).ok()?.analysis;
        let at = Position { line: program.first_line + at.line, ..at };
        Some(question(View::new(&analysis, FileId::MAIN), at))
    }

    pub(super) fn complete(&self, code: &str, cursor: usize) -> CompleteReply {
        let cursor = cursor.min(code.chars().count());
        let (line, at) = locate(code, cursor);
        let found = self.ask(code, at, |view, at| view.complete(line, at)).unwrap_or_default();
        let typed = line.get(found.start_column..at.column).unwrap_or_default().chars().count();
        CompleteReply {
            matches: found.items.into_iter().map(|item| item.text).collect(),
            cursor_start: cursor - typed,
            cursor_end: cursor,
            ..Default::default()
        }
    }

    /// A name's declaration, or a keyword's help page.
    pub(super) fn inspect(&self, code: &str, cursor: usize) -> InspectReply {
        let (line, at) = locate(code, cursor);
        let declaration = self.ask(code, at, |view, at| view.describe(at)).flatten();
        let text = declaration.or_else(|| help::at_cursor(line, at.column).map(page_text));
        let found = text.is_some();
        InspectReply {
            found,
            data: Media::new(Vec::from_iter(text.map(MediaType::Plain))),
            ..Default::default()
        }
    }

    /// A console asks, to learn whether Enter runs the cell.
    pub(super) fn is_complete(&self, code: &str) -> IsCompleteReply {
        if has_open_block(code, self.launcher.dialect) {
            IsCompleteReply::incomplete("    ".into())
        } else {
            IsCompleteReply::complete()
        }
    }
}
