//! Line numbers as the interpreters kept them: in order, and the last line of each number.

use std::collections::BTreeMap;
use std::ops::Range;

use super::ast::{Lines, Stmt, StmtKind};
use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};

/// The number that a line starts with, and where its digits are.
pub fn leading_number(line: &str) -> Option<(u32, Range<usize>)> {
    let start = line.len() - line.trim_start().len();
    let (mut number, mut end) = (0_u32, start);
    for digit in line.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_digit()) {
        number = number.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?;
        end += 1;
    }
    (end > start).then_some((number, start..end))
}

fn number(statement: &Stmt) -> Option<u32> {
    if let StmtKind::Label(name) = statement.kind {
        Some(leading_number(name.word.0)?.0)
    } else {
        None
    }
}

/// A program's lines by number. A line with none stays after the one above it.
#[derive(Default)]
pub struct Listing<'s, 'a>(BTreeMap<Option<u32>, &'s [Stmt<'a>]>);

impl<'s, 'a> Listing<'s, 'a> {
    /// Whether entering these statements would leave them as they are.
    pub fn is_in_order(statements: &[Stmt]) -> bool {
        statements.iter().filter_map(number).is_sorted_by(|earlier, later| earlier < later)
    }

    /// Enters a file's lines, and warns of each that a later one of the same file replaces.
    pub fn enter(&mut self, statements: &'s [Stmt<'a>], warnings: &mut Vec<Diagnostic>) {
        for line in statements.chunk_by(|_, next| number(next).is_none()) {
            let replaced = self.0.insert(number(&line[0]), line);
            if let Some([old, ..]) = replaced.filter(|old| old[0].span.file == line[0].span.file) {
                let warning = Diagnostic::new(
                    Severity::Warning,
                    DiagnosticCode::DuplicateLineNumber,
                    old.span,
                );
                let warning = warning.detail("this line is no part of the program");
                warnings.push(warning.label(line[0].span, "this one replaces it"));
            }
        }
    }

    pub fn delete(&mut self, Lines { first, last }: Lines) {
        self.0.retain(|number, _| number.is_none_or(|it| !(first..=last).contains(&it)));
    }

    pub fn statements(self) -> Vec<Stmt<'a>> {
        self.0.into_values().flatten().copied().collect()
    }
}
