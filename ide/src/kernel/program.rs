//! The program that runs a cell: what earlier cells declared, and then the cell.
//!
//! Each cell is a whole program, and the debuggee keeps the variables by name. So running a cell
//! again replaces its procedures for all their callers, which appending code could not do.

use std::ops::Range;
use std::rc::Rc;

use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::services::{Declaration, DeclarationKind as Kind, find_declarations};

/// Module code to start at, whatever comes next. An earlier cell's handler is gone with its text.
const FIRST_STATEMENT: &str = "ON ERROR GOTO 0";

pub struct Cell {
    /// The execution count.
    pub number: usize,
    pub code: String,
}

/// A line of a cell, from 0.
#[derive(Clone)]
pub struct Origin {
    pub cell: Rc<Cell>,
    pub line: usize,
}

/// A declaration as a statement of its own, which does nothing when it is passed.
#[derive(Clone)]
struct Retained {
    kind: Kind,
    name: String,
    text: String,
    origin: Origin,
}

/// What the cells so far have declared, in the order in which it is compiled.
#[derive(Clone, Default)]
pub struct Declared(Vec<Retained>);

#[derive(Default)]
pub struct Program {
    pub text: String,
    /// For each line of the text that a cell wrote.
    origins: Vec<Option<Origin>>,
    /// The line of the text that the cell begins on, from 0.
    pub first_line: usize,
    /// The arrays that the cell dimensions anew.
    pub redimensioned: Vec<String>,
    /// What is declared once the cell has compiled.
    pub declared: Declared,
}

impl Declared {
    pub fn program(&self, cell: Cell, dialect: Dialect) -> Program {
        let cell = Rc::new(cell);
        let found = find_declarations(&cell.code, dialect);
        let mut new = Retained::all(&found, &cell);
        new.retain(|new| {
            new.kind != Kind::Redim || !self.0.iter().any(|old| old.is_array(&new.name))
        });
        let (definitions, others): (Vec<_>, Vec<_>) =
            new.into_iter().partition(|new| new.kind == Kind::Definition);

        let mut earlier = self.0.clone();
        let replaced = earlier.extract_if(.., |old| others.iter().any(|new| new.replaces(old)));
        let arrays = replaced.filter(|old| matches!(old.kind, Kind::Array | Kind::Redim));
        let mut program =
            Program { redimensioned: arrays.map(|old| old.name).collect(), ..Program::default() };
        hoist(definitions, &mut earlier);

        program.add(FIRST_STATEMENT, None);
        for retained in &earlier {
            program.add(&retained.text, Some(&retained.origin));
        }
        if others.iter().any(|new| new.kind == Kind::Data) {
            program.add("RESTORE", None);
        }
        program.first_line = program.origins.len();
        program.add(&blank_definitions(&cell.code, &found), Some(&Origin { cell, line: 0 }));
        // Running off the end would close the files.
        program.add("STOP", None);
        earlier.extend(others);
        // An interpreter's array that may be erased is laid out alike in every cell's program.
        for array in
            earlier.iter().filter(|it| it.kind == Kind::Array && dialect.config().is_interpreted())
        {
            program.add(&format!("IF 0 THEN ERASE {}", array.name), None);
        }
        Program { declared: Self(earlier), ..program }
    }
}

/// A constant or a TYPE that is defined again stays above what uses it, and so do those that stand
/// above it in its cell.
fn hoist(definitions: Vec<Retained>, earlier: &mut Vec<Retained>) {
    let mut index = earlier.len();
    for new in definitions.into_iter().rev() {
        let is_old =
            |old: &Retained| new.replaces(old) && !Rc::ptr_eq(&old.origin.cell, &new.origin.cell);
        if let Some(old) = earlier.iter().position(is_old) {
            earlier.remove(old);
            index = index.min(old);
        }
        earlier.insert(index, new);
    }
}

/// All else keeps its line and its offset.
fn blank_definitions(code: &str, found: &[Declaration]) -> String {
    let mut code = code.as_bytes().to_vec();
    for Declaration { head, body, .. } in found.iter().filter(|it| it.kind == Kind::Definition) {
        let start = if Range::is_empty(head) { body.start } else { head.start };
        code[start..body.end]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&code).into_owned()
}

impl Retained {
    fn all(found: &[Declaration], cell: &Rc<Cell>) -> Vec<Self> {
        let line_ends: Vec<_> = cell.code.match_indices('\n').map(|(index, _)| index).collect();
        let retain = |Declaration { kind, name, head, body, allocates }: Declaration| {
            let origin = Origin {
                cell: cell.clone(),
                line: line_ends.partition_point(|&end| end < body.start),
            };
            let (head, body) = (&cell.code[head], &cell.code[body]);
            let text = format!("{}{head} {body}", if allocates { "IF 0 THEN " } else { "" });
            Self { kind, name, text, origin }
        };
        found.iter().cloned().map(retain).collect()
    }

    fn is_array(&self, name: &str) -> bool {
        matches!(self.kind, Kind::Array | Kind::Redim) && self.name == name
    }

    fn replaces(&self, old: &Self) -> bool {
        let is_successor = matches!(
            (self.kind, old.kind),
            (Kind::Procedure, Kind::Prototype) | (Kind::Array, Kind::Redim)
        );
        (is_successor || self.kind == old.kind) && self.name == old.name
    }
}

impl Program {
    fn add(&mut self, text: &str, first: Option<&Origin>) {
        for (index, line) in text.split('\n').enumerate() {
            self.text.extend([line, "\n"]);
            self.origins
                .push(first.map(|first| Origin { line: first.line + index, ..first.clone() }));
        }
    }

    /// Of a line of the text, counted from 1.
    pub fn origin(&self, line: u32) -> Option<&Origin> {
        self.origins.get((line as usize).checked_sub(1)?)?.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_program(cells: &[&str]) -> Program {
        cells.iter().zip(1..).fold(Program::default(), |last, (&code, number)| {
            last.declared.program(Cell { number, code: code.into() }, Dialect::Qb45)
        })
    }

    fn lines(program: &Program) -> Vec<&str> {
        program.text.lines().skip(1).map(str::trim).filter(|line| !line.is_empty()).collect()
    }

    #[test]
    fn only_declarations_last_and_each_knows_its_cell() {
        let program = last_program(&["x = 1\nDIM a(x), b", "SUB S\nBEEP\nEND SUB", "S"]);
        assert_eq!(
            lines(&program),
            ["IF 0 THEN DIM a(x)", "DIM b", "SUB S", "BEEP", "END SUB", "S", "STOP"]
        );
        let origin = program.origin(5).unwrap();
        assert_eq!((origin.cell.number, origin.line), (2, 1));
    }

    #[test]
    fn a_cell_that_is_run_again_replaces_what_it_declared() {
        let cell = "DIM a(5): DATA 1\nSUB S: END SUB";
        let program = last_program(&[cell, cell]);
        assert_eq!(lines(&program), ["RESTORE", "DIM a(5): DATA 1", "SUB S: END SUB", "STOP"]);
        assert_eq!(program.redimensioned, ["A"]);
    }

    #[test]
    fn a_constant_stays_above_what_uses_it() {
        let program = last_program(&["CONST n = 1", "DIM a(n)", "CONST m = 2, n = m"]);
        assert_eq!(lines(&program), ["CONST m = 2", "CONST n = m", "IF 0 THEN DIM a(n)", "STOP"]);
    }
}
