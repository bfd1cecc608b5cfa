//! The watch expressions and watchpoints, each a root of one value tree.

use crate::debugger::{Row, Value};
use crate::editor::model::{Page, Tree};

#[derive(Clone, Default)]
pub struct Watch {
    pub text: String,
    /// It is a watchpoint: the program pauses when it turns true.
    pub pauses: bool,
}

#[derive(Default)]
pub struct Watches {
    all: Vec<Watch>,
    /// A row at the top for each.
    pub tree: Tree,
}

impl Watches {
    pub fn all(&self) -> &[Watch] {
        &self.all
    }

    pub fn watchpoints(&self) -> impl Iterator<Item = &String> {
        self.all.iter().filter(|watch| watch.pauses).map(|watch| &watch.text)
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Vec<Watch>)) {
        change(&mut self.all);
        self.clear_values();
    }

    pub fn clear_values(&mut self) {
        let blank = |watch: &Watch| Row {
            name: watch.text.clone(),
            ty: String::new(),
            value: Value::Error(String::new()),
        };
        let whole = Page { path: Vec::new(), range: 0..self.all.len() };
        self.tree.fill(&whole, self.all.iter().map(blank).collect(), self.all.len());
        self.tree.invalidate();
    }

    /// Takes the values of a page. A watchpoint's is true or false.
    pub fn fill(&mut self, page: &Page, mut rows: Vec<Row>, total: usize) {
        if !page.path.is_empty() {
            return self.tree.fill(page, rows, total);
        }
        for (row, watch) in rows.iter_mut().zip(self.all.iter().skip(page.range.start)) {
            if let (Value::Number(number), true) = (&mut row.value, watch.pauses) {
                *number = if number == "0" { "false" } else { "true" }.to_owned();
                row.ty = "watchpoint".to_owned();
            }
        }
        self.tree.fill(page, rows, self.all.len());
    }
}
