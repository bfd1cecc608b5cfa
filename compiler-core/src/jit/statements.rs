//! Maps between nodes and source statements, for breakpoints and stepping.

use super::version::Version;
use crate::hir::{Op, ProcId, SourceLocation};
use crate::source::{FileId, Position};

impl Version<'_, '_> {
    fn is_label(&self, node_index: usize) -> bool {
        matches!(self.info.cfg.nodes[node_index].op, Op::Label(_))
    }

    /// The first node from this one on that does something.
    pub fn skip_labels(&self, node: usize) -> usize {
        (node..).find(|&node_index| !self.is_label(node_index)).expect("a body ends with a step")
    }

    /// A label does nothing, and nor does the jump by which ELSE or CASE ends the branch before it.
    fn is_invisible(&self, node_index: usize) -> bool {
        let opens_branch = |SourceLocation { file, line, column, .. }| {
            let source = &self.session.sources()[FileId::from_u32(file)];
            let text = &source.text()[source.offset(Position { line, column }) as usize..];
            ["ELSE", "CASE"]
                .iter()
                .any(|word| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)))
        };
        match self.info.cfg.nodes[node_index].op {
            Op::Goto(_) => self.origin(node_index).is_some_and(opens_branch),
            _ => self.is_label(node_index),
        }
    }

    /// The checker may make several statements of one, and adds one to the end of each body.
    pub fn starts_statement(&self, node_index: usize) -> bool {
        let nodes = &self.info.cfg.nodes;
        let node = &nodes[node_index];
        let before =
            || (0..node_index).rev().find(|&it| !self.is_invisible(it)).map(|it| &nodes[it]);
        !self.is_invisible(node_index)
            && self.origin(node_index).is_some()
            && node.resume_next != node_index
            && before().is_none_or(|it| (it.origin, it.procedure) != (node.origin, node.procedure))
    }

    /// The first statement that starts at or after a character, unless a procedure starts between.
    pub fn find_statement(&self, file: &str, line: u32, column: u32) -> Option<usize> {
        let file = self.source_program.files.iter().position(|name| name == file)? as u32;
        let position =
            |origin: SourceLocation| (origin.file == file).then_some((origin.line, origin.column));
        let nodes = self.info.cfg.nodes.iter().enumerate();
        let later =
            nodes.filter_map(|(node_index, node)| Some((position(node.origin)?, node_index)));
        let later = later.filter(|&(start, node_index)| {
            start >= (line, column) && self.starts_statement(node_index)
        });
        let (start, found) = later.min()?;
        let mut headings =
            self.source_program.procedures.values().filter_map(|it| position(it.location));
        (!headings.any(|heading| heading.0 > line && heading < start)).then_some(found)
    }

    /// The first statement of each error handler.
    pub fn handlers(&self) -> impl Iterator<Item = usize> {
        self.info.cfg.handlers.iter().map(|&node_index| self.skip_labels(node_index))
    }

    /// As a run-time error names it.
    pub fn title(&self, procedure: ProcId) -> &str {
        &self.info.program.procedures[procedure].title
    }

    pub fn file(&self, origin: SourceLocation) -> &str {
        &self.source_program.files[origin.file as usize]
    }
}
